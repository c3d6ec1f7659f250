"""Proving in a finite world what is assumed at all values of a parameter, such as of a mean."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flint import fmpq

from ...kernel.arithmetic import Undecided
from ...kernel.axioms.logic import calculation, rewrite
from ...kernel.axioms.notation import D, a, b, exp, f, integrable, mean, prob, surely, z
from ...kernel.axioms.real import exp_positive
from ...kernel.build import combination, conj, disj, eq, indicator, le, ne, open_function
from ...kernel.evaluate import Evaluator, decide
from ...kernel.smt import conclude
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import Lam, Num, Op, Term, Var, lam, op, replace
from ...kernel.theorem import Theorem, assume, detach
from ...kernel.worlds import World
from ..caching import lemma
from ..facts import Facts, Prove, all_proved, at_terms, introduce, with_facts
from ..foundation.deriving import Proof, law
from ..foundation.events import as_mean, indicator_of
from ..foundation.exponentials import coin_bound
from ..foundation.means import mean_of_combination
from ..foundation.tails import as_product
from ..shapes import is_op, uses

_PHI = Var("phi", function_type(REAL, REAL))
_P, _Q = Var("p"), Var("q")
_MOST_VALUES = 6


def from_values(world: World, prove: Prove, goal: Term, facts: Facts) -> Theorem | None:
    """The hypotheses that this adds are true in the world."""
    return introduce(goal, facts, partial(_by_steps, world, prove))


def _by_steps(world: World, prove: Prove, goal: Term, facts: Facts) -> Theorem | None:
    """A sequence of the world is written with conditions on its index. Each case of these is evaluated."""
    if decide(goal, world):
        return assume(goal)
    open_cases = (part for part in uses(["ite"], goal, under_binders=True) if not part.loose)
    choice = next((part for part in open_cases if not part.args[0].free <= world.values.keys()), None)
    if choice is None:
        return _with_means_written_out(world, prove, goal, facts)
    laws = [rewrite(goal, (choice,), (branch,)) for branch in choice.args[1:]]
    cases = all_proved(_by_steps(world, prove, one.formula.children[1].children[1], facts) for one in laws)
    return None if cases is None else conclude(goal, [*laws, *cases])


def _with_means_written_out(world: World, prove: Prove, goal: Term, facts: Facts) -> Theorem | None:
    laws: list[Theorem] = []
    values: dict[Term, Term] = {}
    for part in uses(("mean", "prob", "integrable"), goal):
        over, function = part.args
        if is_chance := part.name == "prob":
            laws.append(as_mean(over, function))
        if (found := _as_sum(world, over, indicator_of(function) if is_chance else function)) is None:
            return None
        laws.append(found)
        values[part] = op("and") if part.name == "integrable" else found.formula.children[1].children[1]
    if not laws:
        return prove(goal, facts)
    plain = replace(goal, values)
    bounds = [bound for value in values.values() if (bound := _by_hoeffding(value)) is not None]
    theorem = conclude(plain, ()) if is_op(goal, "integrable") else None
    if (
        bounds
        and (
            raised := prove(
                replace(plain, {b.formula.children[0]: b.formula.children[1] for b in bounds}), facts
            )
        )
        is not None
    ):
        theorem = conclude(plain, [raised, *bounds])
    theorem = prove(plain, facts) if theorem is None else theorem
    return None if theorem is None else conclude(goal, with_facts((theorem,), laws))


def _by_hoeffding(total: Term) -> Theorem | None:
    match total:
        case Op("add", (Op("mul", (Num() as p, Op("exp", (x,)))), Op("mul", (Num() as q, Op("exp", (y,)))))):
            rule = _two_exponentials(p, x, q, y)
            return detach(rule, calculation(rule.formula.children[0]))
    return None


@law(_P, a, _Q, b)
def _two_exponentials() -> Theorem:
    p, width = Proof(le(0, _P), le(0, _Q), eq(_P + _Q, 1)), b - a
    exponent = _P * a + _Q * b + width**2 / 8
    p.use(coin_bound(_Q, width))
    as_product(p, b, a, width)
    as_product(p, exponent, a, width * _Q + width**2 / 8)
    return p.result(le(_P * exp(a) + _Q * exp(b), exp(exponent)), exp_positive(a))


def _as_sum(world: World, over: Term, function: Term) -> Theorem | None:
    """If the function depends on the outcome through one quantity, which has a value in the world."""
    outcome, body = open_function(function, over)
    known = {outcome, *world.values}
    quantity, *others = dict.fromkeys(_largest_parts(body, outcome, known)) or [Num(0)]
    if others or quantity.type != REAL:
        return None
    evaluator, read, u = Evaluator(world), lam(outcome, quantity), Var("the value")
    try:
        drawn = evaluator.outcomes_for(read.body, evaluator.value(over), ())
        values = list(dict.fromkeys(_numeral(evaluator.value(read.body, (x,))) for x, _ in drawn))
        if len(values) > _MOST_VALUES:
            return None
        chances = [_numeral(evaluator.value(prob(over, lam(outcome, eq(quantity, v))))) for v in values]
    except Undecided:
        return None
    terms = {D: over, f: read, _PHI: lam(u, replace(body, {quantity: u}) if quantity.free else body)}
    terms |= {
        Var(f"{letter}{k}"): x for letter, xs in (("a", values), ("p", chances)) for k, x in enumerate(xs)
    }
    rule = at_terms(_on_values(len(values)), terms)
    condition = rule.formula.children[0]
    return detach(rule, assume(condition)) if decide(condition, world) else None


def _largest_parts(term: Term, outcome: Var, known: set[Var]) -> Iterator[Term]:
    if outcome in term.free:
        if term.free <= known and not term.loose and not isinstance(term, Lam):
            yield term
        else:
            for child in term.children:
                yield from _largest_parts(child, outcome, known)


def _numeral(value: object) -> Term:
    if not isinstance(value, fmpq):
        raise Undecided
    return Num(Fraction(int(value.p), int(value.q)))


@lemma
def _on_values(count: int) -> Theorem:
    """The mean of phi(f), where f takes these different values with these probabilities."""
    values, chances = ([Var(f"{letter}{k}") for k in range(count)] for letter in "ap")
    events, whole = [lam(z, eq(f(z), a)) for a in values], lam(z, _PHI(f(z)))
    p = Proof(
        surely(D, lambda z: disj(*(event(z) for event in events))),
        *(ne(a, b) for k, a in enumerate(values) for b in values[:k]),
        *(eq(prob(D, event), chance) for event, chance in zip(events, chances, strict=True)),
    )
    p.know(*(as_mean(D, event) for event in events))
    weights, zero = [_PHI(a) for a in values], Num(0)
    with p.fixing(z, op("carrier", D, z)) as outcome:
        for event, weight in zip(events, weights, strict=True):
            outcome.show(eq(weight * indicator(event(z)), op("ite", event(z), weight, 0)))
        outcome.show(eq(whole(z), combination(zero, weights, [indicator(event(z)) for event in events])))
    p.use(mean_of_combination(D, whole, zero, weights, [*map(indicator_of, events)]))
    total = combination(chances[0] * weights[0], chances[1:], weights[1:])
    p.show(eq(mean(D, whole), total))
    return p.result(conj(integrable(D, whole), eq(mean(D, whole), total)))
