"""What is said of the usual slips: a typo, a misspelt rule, the base of a logarithm."""

import pytest

from workbench.checking.claim import check_claim
from workbench.checking.library import load
from workbench.faults import InputError
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_claim, read_class

PROOF = "claim a\n  show 1 < 2\n  proof\n    1 < 2 by {}\n"


def test_a_lone_name_draws_a_warning():
    (claim,) = parse_document("claim a\n  assume eps > 0\n  show e*esp + x > x\n", "a.wb").claims
    (warning,) = claim.warnings
    assert warning.startswith("esp occurs once") and warning.endswith("Did you mean eps?")
    assert read_claim("e*esp + x > x", "eps > 0").warnings == (warning,)


@pytest.mark.parametrize("words", ["union bound", "markov, the Union-Bound"])
def test_a_rule_in_several_words(words):
    (claim,) = parse_document(PROOF.format(words), "a.wb").claims
    assert "did you mean `union_bound`?" in claim.fault.message


def test_a_misspelt_rule(tmp_path):
    (tmp_path / "a.wb").write_text(PROOF.format("Hoefding"))
    (entry,) = load([tmp_path])
    assert entry.source.find("Hoefding", entry).endswith("Did you mean hoeffding?")


def test_a_file_in_place_of_a_class():
    with pytest.raises(InputError, match=r'table\("t.csv"\)'):
        read_class("t.csv")


@pytest.mark.parametrize(
    ("formula", "assume", "noted"),
    [
        ("d <= log(K)", "K >= 1; 2^d <= K", True),
        ("2^(-m) <= delta", "0 < delta < 1; m >= log(1/delta)", True),
        ("d < log(K)", "K >= 1; 2^d <= K", False),
        ("x > 1", "x = 0; log(2) < 1", False),
        ("1/(log(2) - 1) = 2/(2*log(2) - 2) and log(2) = 1", "", False),
    ],
)
def test_base_two_is_named_only_where_it_is_proved(formula, assume, noted):
    result = check_claim(read_claim(formula, assume), {}).result
    assert result.verdict == "refuted"
    assert any("base 2" in note for note in result.notes) == noted
