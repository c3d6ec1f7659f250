"""Definitions that every file has, unless it makes its own of the same name."""

from __future__ import annotations

from ...kernel.build import anything, conj, eq, exists, forall, ge, implies, integer_range, is_natural
from ...kernel.sorts import REAL, function_type, pair_type
from ...kernel.terms import App, Def, Term, Var, lam, op
from .claims import HIDDEN_MARK, WRITTEN_MARK, Definition
from .kinds import SEQUENCE, function_of, is_class
from .setting import EXAMPLE, HYPOTHESIS, LEARNER, LOSS, POINT, SAMPLE, H, M, S, on


def _relabelled() -> Definition:
    """The sample's points with the labels of h. Like any sample, it tells nothing outside 1..m."""
    h, i = Var("h", HYPOTHESIS), Var("i")
    point = op("fst", S(i))
    body = lam(i, op("ite", integer_range(1, M)(i), op("pair", point, h(point)), anything(EXAMPLE)))
    for variable, mark in ((h, WRITTEN_MARK), (S, WRITTEN_MARK), (M, HIDDEN_MARK)):
        body = function_of(variable, body, variable.name + mark)
    return Definition(Def("relabelled", body), ("m",), ("S", "h"), has_labels=True)


def _measurable_class(has_loss: bool) -> Def:
    """Each member is measurable, and is a pointwise limit of members from one countable part of the class."""
    h, u, z, k, start = Var("h", HYPOTHESIS), Var("u", POINT), Var("z", EXAMPLE), Var("k"), Var("n")
    part, pick = Var("g", function_type(REAL, HYPOTHESIS)), Var("j", SEQUENCE)
    from_part = forall(k, implies(is_natural(k), conj(is_natural(pick(k)), H(part(pick(k))))))
    agrees = forall(k, implies(is_natural(k), implies(ge(k, start), eq(part(pick(k))(u), h(u)))))
    converges = forall(u, exists(start, agrees))
    if has_loss:
        converges = forall(z, op("limit", LOSS(h, z), lam(k, LOSS(part(pick(k)), z))))
    is_limit = exists(pick, conj(from_part, converges))
    body = exists(
        part, forall(h, implies(H(h), conj(op("measurable", LOSS(h) if has_loss else h), is_limit)))
    )
    whole = function_of(H, body, "H" + WRITTEN_MARK)
    return Def("measurable", function_of(LOSS, whole, LOSS.name + HIDDEN_MARK) if has_loss else whole)


def _measurable_learner() -> Def:
    """The loss of its output is measurable in the sample and the example together."""
    rule, both = Var("A", LEARNER.type), Var("p", pair_type(SAMPLE, EXAMPLE))
    body = forall(M, op("measurable", lam(both, LOSS(rule(M, op("fst", both)), op("snd", both)))))
    whole = function_of(rule, body, "A" + WRITTEN_MARK)
    return Def("measurable", function_of(LOSS, whole, LOSS.name + HIDDEN_MARK))


MEASURABLE_CLASS, MEASURABLE_LOSSES = _measurable_class(False), _measurable_class(True)
MEASURABLE_LEARNER = _measurable_learner()
STANDARD_DEFINITIONS = {"relabelled": _relabelled()}


def says_measurable(formula: Term) -> bool:
    """Whether it is `measurable(G)`, for a class G."""
    if not isinstance(formula, App) or not is_class(formula.argument.type):
        return False
    return formula.function == on(formula.argument.type.args[0].args[0], MEASURABLE_CLASS)
