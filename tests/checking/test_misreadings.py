"""Claims that a careless evaluator or reader would prove."""

import pytest

from workbench.checking.claim import check_claim
from workbench.kernel.evaluate import Evaluator, decide
from workbench.kernel.worlds import World
from workbench.language.documents.drafts import parse_document
from workbench.language.model.claims import Unreadable

LIBRARY = parse_document("define C on R = {{u in R: u >= 0}}\ndefine k = 3\n", "library.wb")
SHARE = (
    "define w(m) on R = under(uniform({0, 1}, {1}): "
    "Pr[under(uniform(1..(m + 0*Rhat({})), {u in R: true}): P[u: y[u]]) = 1/2])\n"
)
INTERVALS = "class C = (x) -> a <= x <= b\n"


def verdict(head, show, given=""):
    claim = parse_document(f"{head}claim c\n  {given}\n  show {show}\n", "c.wb", [LIBRARY]).claims[-1]
    return "error" if isinstance(claim, Unreadable) else check_claim(claim, {}).result.verdict


@pytest.mark.parametrize(
    ("head", "given", "show"),
    [
        (INTERVALS, "given H = C", "forall h in H: h(1)"),
        ("", "", "labelings(thresholds, {u in R: u > 0}) >= labelings(thresholds, {u in R: u > 0})"),
    ],
)
def test_it_is_not_proved(head, given, show):
    assert verdict(head, show, given) in ("unknown", "refuted")


@pytest.mark.parametrize(
    ("head", "given", "show"),
    [
        ("", "", "VCdim((x) -> x >= k) = 1"),
        ("define j = 3\nclass K = (x) -> x >= j\n", "", "VCdim(K) = 1"),
        ("", "", "function(u in R: 1)(1/0) = 1"),
        ("", "let a = function(u in R: 1)", "a[1/0] = 1"),
        ("define fifth(a in sequences) = a[5]\n", "", "fifth(function(i in 1..2: i)) = 5"),
        ("", "", "function(u in R: if 1 > 2 then u else 0)(1/0) = 0"),
        ("", "", "sum(i in 0..1: function(u in R: function(v in R: v))(1/i)(2)) = 4"),
        ("define j(a) = function(u in R: 0)(1/a)\n", "", "j(0) = 0"),
        ("define ray(a) on R = {u in R: u >= a}\n", "", "{} subset ray(1/0)"),
        ("", "", "{} subset {u in R: 1/u > 0}"),
        ("", "", "1 in {u in R: u = 1 or u > 1/0}"),
        ("", "given X = R", "under(uniform({}, {1}): 1 > 2 implies R({}) = 0)"),
        ("define K on R = (x) -> x >= a + log(-1)\n", "", "{1} in K or not {1} in K"),
        ("define K on R = (x) -> x >= a where x > 0\n", "", "not shatters(K, {-1})"),
        ("", "", "VCdim((x) -> x in {a, 1/b}) >= 1"),
        ("", "let q = log(-1)", "1 < 2"),
        ("", "", "1 < 2\n  proof\n    let q = 1/0\n    1 < 2"),
        ("", "", "1/0 in {u in R: 1 > 0}"),
        ("", "", "1/x in {u in R: x = 0 or u*x = 1}"),
        ("", "", "{1} subset {1, 1/0}"),
        ("", "", "{0} subset (1, 1/0)"),
        ("", "", "1 in {u in {1, 1/0}: u > 0}"),
        ("", "let T = {1, 1/0}", "T(1)"),
        ("", "", "{} in {B subset {1/0}: true}"),
        ("", "", "{} in {B subset 1..log(0): true}"),
        ("", "", "{} in {F in {B subset {1/0}: true}: true}"),
        ("", "assume j > 0", "sum(j in 0..2: 1/j) in {u in R: j in 0..2 implies 1/j > 0}"),
        ("define A = {1, 1/0}\n", "", "1 in A"),
        ("define B(t) = 1..1/t\n", "", "1/2 not in B(0)"),
        ("", "", "VCdim((x) -> 1/x > a) <= inf"),
        ("", "assume n >= 2", "log_2n >= 1"),
        ("", "assume x > 1", "log_ex > 0"),
        ("", "given X = R", "under(uniform({u in R: u > 0}, {1}): 1 = 1)"),
    ],
)
def test_it_is_an_error(head, given, show):
    assert verdict(head, show, given) == "error"


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("assume x > 0", "function(u in R: sum(i in 1..2: i*u))(log(x)) = 3*log(x)"),
        ("assume x > 0", "{} in {B subset {1/x}: true}"),
        ("assume x > 0", "function(u in R: if x > 1 then u^2 else 0)(1/x) >= 0"),
        (
            "given H\n  assume h in H; 0 < delta < 1\n  let r = sqrt(log(2/delta)/(2*m))",
            "Pr[R(h) in [Rhat(h) - r, Rhat(h) + r]] >= 1 - delta",
        ),
    ],
)
def test_asking_for_parts_to_be_defined_stands_in_no_proofs_way(given, show):
    assert verdict("", show, given) == "proved"


def test_a_uniform_distribution_counts_each_member_of_a_range_as_long_as_the_sample():
    claim = parse_document(f"{SHARE}claim c\n  show w(3) = 3/4\n", "c.wb").claims[-1]
    assert decide(claim.show.term, World()) is not True
    assert decide(claim.show.term, World(ordered=True)) is False


def test_a_files_own_names_come_first():
    assert verdict(INTERVALS, "VCdim(C) = 2") == "proved"
    assert verdict("", "VCdim((x) -> x >= k where k in R) = 1") == "proved"


def test_reading_works_out_no_long_sum(monkeypatch):
    monkeypatch.setattr(Evaluator, "value", lambda *_: pytest.fail("a sum was evaluated"))
    text = "claim c\n  show 1 in {1, sum(i in 1..3000: sum(j in 1..3000: log(i + j)))}\n"
    assert not isinstance(parse_document(text, "c.wb").claims[0], Unreadable)


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("assume x > 0", "function(u in R: if x > 1 then u else 0)(1/x) > 0"),
        ("given H\n  assume h in H", "h in {g in H: R(g) < 1/m}"),
        ("assume g in R -> R", "g(1) <= 1"),
        ("", "|{1..5}| <= 1"),
    ],
)
def test_it_is_refuted(given, show):
    assert verdict("", show, given) == "refuted"


def test_a_books_name_yields_to_the_files_own():
    own, given = "define L_D(h in hypotheses) = 5*R(h) + 2\n", "given H\n  assume h in H"
    assert [verdict(head, "L_D(h) <= 1", given) for head in ("", own)] == ["proved", "refuted"]
    assert verdict("", "L_p(h) <= 1", f"{given}; L_p in hypotheses -> R") == "refuted"


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("given X\n  assume T subset X; finite(T); |T| >= 3; forall u in X: not u in T", "1 = 2"),
        ("assume a in sequences; forall i in N: a[i] > i; forall i in N: a[i] < 5", "a[7] = 100"),
        ("assume a in sequences; forall i in N: a[i] > exp(i); forall i in N: a[i]^2 < 9", "a[4] = 100"),
        ("assume g in R -> R; forall u: g(u) > u; forall u: g(u) < 0", "forall t > 1: g(t) = 3"),
        (
            "assume a in sequences; forall i in N: a[i] > i; forall i in N: a[i] < 5",
            "a[1] = 9\n  proof\n    have low: a[8] > 8\n    have high: a[8] < 5\n    a[1] = 9  by low, high",
        ),
    ],
)
def test_contradictory_assumptions_prove_nothing(given, show):
    claim = parse_document(f"claim c\n  {given}\n  show {show}\n", "c.wb").claims[0]
    result = check_claim(claim, {}).result
    assert (result.verdict, "contradict" in result.message) == ("error", True)


@pytest.mark.parametrize(
    ("bound", "has_note"), [("forall i in N: a[i] > i", False), ("forall i in N: a[i] > exp(exp(i))", True)]
)
def test_a_proof_says_when_no_example_of_its_assumptions_is_known(bound, has_note):
    claim = parse_document(f"claim c\n  assume a in sequences; {bound}\n  show a[1] > 0\n", "c.wb").claims[0]
    result = check_claim(claim, {}).result
    assert (result.verdict, any("No values" in note for note in result.notes)) == ("proved", has_note)


def test_a_table_with_no_range_has_an_example():
    claim = parse_document(
        "claim c\n  assume a in Z -> Z -> R; x > 1\n  show x + a[1][2]^2 > 0\n", "c.wb"
    ).claims[0]
    result = check_claim(claim, {}).result
    assert (result.verdict, result.notes) == ("proved", ())
