"""Comparing sums term by term, and expectations outcome by outcome."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial

from ...kernel.axioms.expectation import linearity
from ...kernel.axioms.logic import instance
from ...kernel.axioms.sums import termwise
from ...kernel.build import combination, conj, conjuncts, eq, forall, implies, open_function, rational
from ...kernel.smt import conclude
from ...kernel.sorts import REAL, Type, function_type, set_type
from ...kernel.terms import Num, Op, Term, Var, lam, op
from ...kernel.theorem import Theorem, detach, discharge, generalize
from ..arithmetic import prover
from ..caching import lemma
from ..facts import Facts, Prove, all_proved, apply, assuming, at_terms, introduce, successes, sure
from ..shapes import is_op, uses
from .linear_forms import ONE, ZERO, LinearForm, linear_form, simplified, varying_parts

_SET, _CONSTANT = Var("A", set_type(Type("X"))), Var("c")


def _summand(index: int) -> Var:
    return Var(f"f{index}", function_type(Type("X"), REAL))


def aggregates(*formulas: Term) -> list[Op]:
    return uses(("sum", "mean"), *formulas)


def without_aggregates(facts: Facts, goal: Term | None = None) -> Facts:
    """What is known of whole sums would only distract from one term, unless that has such sums itself."""
    inner = {
        total.args[0]
        for total in uses(["sum"], *aggregates(goal if goal is not None else conj()), under_binders=True)
        if total.loose
    }
    return tuple(fact for fact in facts if all(total.args[0] in inner for total in aggregates(fact.formula)))


def expanded(aggregate: Op, facts: Facts, prove: Prove) -> Iterator[Theorem]:
    """The sum or expectation with constants and factors drawn out, as two inequalities."""
    x, body = open_function(aggregate.args[1], aggregate)
    form = linear_form(body, set(varying_parts(body, x)))
    if form is None or body in form.weights:
        return
    parts = {op(aggregate.name, aggregate.args[0], lam(x, part)): w for part, w in form.weights.items()}
    margin = LinearForm(parts, form.rest).joined("sub", LinearForm({aggregate: ONE}, ZERO))
    sides = margin, margin.scaled("mul", Num(-1))

    def on_terms(goal: Term, known: Facts) -> Theorem | None:
        """The terms are compared by algebra alone, whatever sums are in them."""
        if not is_op(goal, "forall"):
            return prove(goal, known)
        theorem = introduce(goal, known, partial(prover.prove, effort="quick"))
        return prove(goal, known) if theorem is None and not aggregates(body) else theorem

    yield from successes(apply(_summed(aggregate, s.rest, s.weights, False), facts, on_terms) for s in sides)


def summed_equation(
    total: Term,
    x: Var,
    pointwise: Theorem,
    constant: Term,
    weights: Mapping[Term, Term],
    facts: Facts,
    prove: Prove,
) -> Theorem | None:
    """A sum as a constant and weighted sums, from that equation for its term at `x`, which is in the set."""
    over, parts = total.children[0], [lam(x, part) for part in weights]
    values = {_summand(0): total.children[1], _SET: over, _CONSTANT: constant}
    values |= {_summand(k): part for k, part in enumerate(parts, 1)}
    values |= {Var(f"w{k}"): weight for k, weight in enumerate(weights.values(), 1)}
    law = at_terms(_summing(len(parts)), values)
    inside = discharge(pointwise, *dict.fromkeys((over(x), *conjuncts(over(x)))))
    each = conclude(law.formula.children[0].children[1].children[0](x), [inside])
    finite = prove(op("finite", over), facts)
    return None if each is None or finite is None else detach(law, finite, generalize(each, x))


@lemma
def _summing(count: int) -> Theorem:
    x, weights = Var("x", _SET.type.args[0]), [Var(f"w{k}") for k in range(1, count + 1)]
    summands = [lam(x, _summand(k)(x)) for k in range(count + 1)]
    equation = eq(summands[0](x), combination(_CONSTANT, weights, [part(x) for part in summands[1:]]))
    conditions = op("finite", _SET), forall(x, implies(_SET(x), equation))
    facts = assuming((), *conditions)
    here = detach(instance(conditions[1], x), facts[1])
    sides = []
    for sign in (1, -1):
        law = termwise(
            _SET, sign * _CONSTANT, (Num(-sign), *(sign * w for w in weights)), tuple(summands), False
        )
        each = sure(conclude(law.formula.children[0].children[1].children[0](x), [here], "mixed"))
        sides.append(detach(law, facts[0], generalize(each, x)))
    sums = [op("sum", _SET, part) for part in summands]
    value = combination(_CONSTANT * op("card", _SET), weights, sums[1:])
    return discharge(sure(conclude(eq(sums[0], value), sides, "mixed")), *conditions)


def compared(goal: Term, facts: Facts, prove: Prove) -> Iterator[list[Theorem]]:
    """Facts about the goal's sums from which plain algebra should give it; one list for each way."""
    match goal:
        case Op("le" | "lt", (small, large)) | Op("ge" | "gt", (large, small)):
            margins, strict = [large - small], goal.name in ("lt", "gt")
        case Op("eq", (left, right)) if left.type == ZERO.type:
            margins, strict = [left - right, right - left], False
        case _:
            return
    on_terms = partial(introduce, prove=partial(_balanced, prove))
    groups: dict[tuple[str, Term], list[Op]] = {}
    for aggregate in aggregates(goal):
        groups.setdefault((aggregate.name, aggregate.args[0]), []).append(aggregate)
    for group in groups.values():
        # Either the rest of the goal is shared out among the terms, or the sums are compared without it.
        for share in (True, False):
            instances = (_instance(margin, group, share, strict) for margin in margins)
            proofs = all_proved(None if rule is None else apply(rule, facts, on_terms) for rule in instances)
            if proofs is not None:
                yield proofs


def _balanced(prove: Prove, goal: Term, facts: Facts) -> Theorem | None:
    """Poses the rules' `a + (-1)*b >= 0` as `b <= a`, the form in which the searches know it."""
    if not is_op(goal, "ge", "gt"):
        return prove(goal, facts)
    small: Term = ZERO
    large: Term = ZERO
    rest = goal.args[0]
    while is_op(rest, "add") and (weight := _weight(rest.args[1])) is not None:
        part = simplified("mul", Num(abs(weight)), rest.args[1].children[1])
        if weight < 0:
            small = simplified("add", part, small)
        else:
            large = simplified("add", part, large)
        rest = rest.args[0]
    comparison = op("le" if goal.name == "ge" else "lt", small, simplified("add", rest, large))
    theorem = prove(comparison, facts) if rational(goal.args[1]) == 0 else None
    return None if theorem is None else conclude(goal, [theorem])


def _weight(term: Term) -> Fraction | None:
    return rational(term.args[0]) if is_op(term, "mul") else None


def _instance(margin: Term, group: list[Op], share: bool, strict: bool) -> Theorem | None:
    form = linear_form(margin, group)
    if form is None or (not share and rational(form.rest) == 0):
        return None
    constant = form.rest if share else ZERO
    if group[0].name == "sum":
        size = op("card", group[0].args[0])
        multiple = linear_form(constant, [size])
        if multiple is not None and rational(multiple.rest) == 0:
            constant = multiple.weights.get(size, ZERO)
        else:
            constant = constant / size
    return _summed(group[0], constant, form.weights, strict and share)


def _summed(example: Op, constant: Term, weights: dict[Term, Term], strict: bool) -> Theorem:
    summands = tuple(part.children[1] for part in weights)
    arguments = example.args[0], constant, tuple(weights.values()), summands
    return termwise(*arguments, strict) if example.name == "sum" else linearity(*arguments)
