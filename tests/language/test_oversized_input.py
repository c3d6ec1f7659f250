"""Oversized input is refused before it is scanned, which is what makes the refusal quick."""

import pytest

from workbench.classes import answers
from workbench.faults import InputError
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_formula
from workbench.language.syntax import lines

LIMIT = "limit of 200,000 symbols"


@pytest.fixture
def scanned(monkeypatch):
    """The length of each text that reaches the scanner."""
    lengths, scan = [], lines.scan
    monkeypatch.setattr(lines, "scan", lambda text, *rest: lengths.append(len(text)) or scan(text, *rest))
    return lengths


@pytest.mark.parametrize(
    "term",
    ["x + " * 110_000 + "x", ("x + " * 50 + "\n    ") * 2200 + "x", "$" + r"\frac{x}{2} + " * 30_000 + "x$"],
    ids=["one line", "many lines", "LaTeX"],
)
def test_a_long_statement_is_refused_and_leaves_the_next_claim(scanned, term):
    long, short = parse_document(f"claim a\n  show {term} >= 0\nclaim b\n  show 1 > 0\n", "file.wb").claims
    assert LIMIT in long.fault.message
    assert long.fault.place.line == 2
    assert short.show.place.line > 3
    assert 0 < sum(scanned) < 200


def test_a_long_formula_on_its_own_is_refused(scanned):
    with pytest.raises(InputError, match=LIMIT):
        read_formula("x + " * 110_000 + "x > 0")
    assert not scanned


def test_comments_and_digits_are_not_symbols():
    text = f"claim a\n  show {'1' * 90_000} > 0  # {'and so on, ' * 60_000}\n"
    (claim,) = parse_document(text, "file.wb").claims
    assert claim.show.place.line == 2


def test_a_long_list_of_points_is_counted_but_not_read(scanned):
    with pytest.raises(InputError, match="there are 10,001 points, but the limit is 10,000"):
        answers.shatter("discs", "{" + ", ".join(["((1/2), 3)"] * 10_001) + "}")
    assert sum(scanned) < 200
