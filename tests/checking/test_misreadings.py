"""Claims that a careless evaluator or reader would prove."""

import pytest

from workbench.checking.claim import check_claim
from workbench.kernel.evaluate import decide
from workbench.kernel.worlds import World
from workbench.language import strictness
from workbench.language.claims import Unreadable
from workbench.language.documents import parse_document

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
    monkeypatch.setattr(strictness, "decide", lambda *_: pytest.fail("a sum was evaluated"))
    text = "claim c\n  show 1 in {1, sum(i in 1..3000: sum(j in 1..3000: log(i + j)))}\n"
    assert not isinstance(parse_document(text, "c.wb").claims[0], Unreadable)
