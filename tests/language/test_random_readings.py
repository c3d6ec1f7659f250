"""Claims about random variables assume no more than they say, and are refused where they could be misread."""

import pytest

from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_formula
from workbench.language.model.claims import Claim, Unreadable

_SAMPLES = "given H | assume h in H; Q in distributions | draw V ~ D^n"


def _read(lines):
    text = "claim c\n" + "".join(f"  {line}\n" for line in lines.split(" | "))
    (claim,) = parse_document(text, "c.wb").claims
    return claim


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (f"{_SAMPLES} | show E[under(Q: E[Rhat(h, V) + Rhat(h)])] = 0", "draw it anew"),
        (f"{_SAMPLES} | show under(Q: E[z ~ D: loss(h, z)] - R(h)) = 0", "two readings"),
        (f"{_SAMPLES} | show E[z ~ Q: loss(h, z)] = under(Q: R(h))", None),
        (f"{_SAMPLES} | let gap(T in samples) = Rhat(h, T) | show E[gap(V)] = R(h)", "size of its own"),
        ("random iid U in [0, 1]; V in [0, 2] | show E[U] = E[V]", "one set"),
        ("random iid U in R^d; V in R^k | show E[U[1]] = E[V[1]]", "one set"),
        ("random iid U in [0, 1]; Z[i] in [0, 1] for i in 1..n | show E[U] = E[Z[1]]", None),
        ("draw B ~ bernoulli(p) | show E[B] = E[E[B: B]]", None),
        ("assume U > 0 | random U in R | show Pr[U > 0] = 1", "is used before"),
        ("random U, V in R | show E[U: U] = 0", "cannot be held fixed"),
        ("random U in [0, 1] | show E[V ~ bernoulli(1/2): E[U*V]] = 0", "two readings"),
    ],
)
def test_what_is_refused(lines, words):
    claim = _read(lines)
    if words is None:
        assert isinstance(claim, Claim)
    else:
        assert isinstance(claim, Unreadable) and words in claim.fault.message


@pytest.mark.parametrize(
    ("assumption", "guard"),
    [
        ("c > 0 implies E[U] > 0", "c > 0"),
        ("c = 0 or E[U] > 0", "not c = 0"),
        ("(c > 0 and E[U] > 0) or d = 1", "c > 0"),
        ("(c = 0 or E[U] > 0) implies d = 1", "not c = 0"),
        ("not (c = 0 or E[U] > 0)", None),
    ],
)
def test_a_mean_is_assumed_to_exist_only_where_it_is_needed(assumption, guard):
    claim = _read(f"random U in R | assume {assumption} | show E[U] = E[U]")
    (fact,) = (one.term for one in claim.assumptions if one.is_implied)
    if guard is not None:
        assert fact.name == "implies" and fact.args[0] == read_formula(guard)
    assert (fact if guard is None else fact.args[1]).name == "integrable"


_DEFINITIONS = """
define fit(h in hypotheses, T in samples) = Rhat(h, T)
define first(h in hypotheses, F in R -> samples) = Rhat(h, F(1))
define err(h in hypotheses) = P[u, v: h(u) != v]
define twice(h in hypotheses) = 2*err(h)
define nice(h in hypotheses) = measurable(h)
define size(T subset X) = |T|
define ray(a) on R = {u in R: u >= a}
"""
_LOSS = "given H, loss in [0, 1] | assume h in H; g in H"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (f"{_LOSS} | show h subset g", "used as a set"),
        (f"{_LOSS} | show R(h union g) <= 1", "used as a set"),
        (f"{_LOSS} | show forall u in h: u in g", "used as a set"),
        (f"{_LOSS}; u in h | show R(h) <= 1", "points and labels"),
        (f"{_LOSS} | show finite(h)", "used as a set"),
        (f"{_LOSS} | show |h| >= 0", "used as a set"),
        (f"{_LOSS} | show h != {{}}", "used as a set"),
        (f"{_LOSS} | show R({{u in X: true}}) <= 1", "`X` speaks of points"),
        (f"{_LOSS} | show twice(h) = 2*R(h)", "the definition of `twice`"),
        (f"{_LOSS}; nice(h) | show measurable(h)", "the definition of `nice`"),
        (f"{_LOSS} | show E[Rhat(h, relabelled(S, h))] = 0", "the definition of `relabelled`"),
        (f"{_LOSS}; G subset H | show {{h}} union G subset H and measurable(h)", None),
        (f"{_LOSS} | show E[fit(h, S)] <= size({{1, 2}}) and 1 in ray(0)", None),
        ("given H | assume h in H; g in H | show h subset h union g and twice(h) = 2*R(h)", None),
        ("given H | assume h_i in H | show forall i in 1..n: R(h_i) = 0", "does not vary with `i`"),
        ("let g_i(u) = u*i | show sum(i in 1..n: g_i(1)) = n*g_i(1)", "does not vary with `i`"),
        ("assume g_eps in R -> R | show forall eps > 0: g_eps(1) > 0", "does not vary with `eps`"),
        ("assume g_ijk in R -> R | show forall i, j, k in N: g_ijk(1) > 0", "does not vary with"),
        ("let one_side(u) = u | show sum(i in 1..n: one_side(i)) >= 0", None),
        (f"{_SAMPLES} | show E[sup(T in {{V for k in 1..2}}: Rhat(h, T))] = R(h)", "size of its own"),
        (f"{_SAMPLES} | let F(k) = V | show E[first(h, F)] = R(h)", "size of its own"),
        ("given H | assume h in H; T in 1..n -> examples | show fit(h, T) = 0", "declared on other sets"),
    ],
)
def test_a_thing_is_used_only_as_what_it_is(lines, words):
    text = _DEFINITIONS + "claim c\n" + "".join(f"  {line}\n" for line in lines.split(" | "))
    (claim,) = parse_document(text, "c.wb").claims
    if words is None:
        assert isinstance(claim, Claim)
    else:
        assert isinstance(claim, Unreadable) and words in claim.fault.message
