"""A new variable for a root, a reciprocal, an exponential or a logarithm."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import gcd

from ....kernel.axioms.field import field_identity
from ....kernel.axioms.logic import rewrite
from ....kernel.build import eq, fresh, ge, gt, le, lt, rational
from ....kernel.sorts import REAL
from ....kernel.terms import Num, Op, Term, Var, replace
from ....kernel.theorem import Theorem, instantiate
from ...shapes import is_op
from ..problem import Problem
from ..ranges import curved_parts, ends_of, points_of, solved_for, unknowns_of
from ..relevance import comparison, leaves, parts
from ..sample_points import estimate, exact_value
from ..signs import ANY, product_law

_MAX_ATTEMPTS = 2
_HIGH_POWER, _MOST_MULTIPLIED = 3, 12


def by_new_variable(problem: Problem) -> Theorem | None:
    if problem.derivatives or problem.variable is not None or not comparison(problem.goal):
        return None
    if len(unknowns_of(problem.goal)) > 1 and not any(is_op(part, "sqrt") for part in parts(problem.goal)):
        return None
    u = fresh("u", REAL, problem.goal, *problem.facts)
    for x, new in islice(dict.fromkeys(_candidates(problem)), _MAX_ATTEMPTS):
        old = solved_for(x, new, u)
        if old is not None and (theorem := by_change(problem.with_share(0.6), x, old, u, new)) is not None:
            return theorem
    return None


def by_naming_a_base(problem: Problem) -> Theorem | None:
    """Multiplied out, a high power of a sum is too much for the solver."""
    for part in (part for formula in (problem.goal, *problem.facts) for part in parts(formula)):
        match part:
            case Op("pow", (Op("add" | "sub") as base, Num(power))) if power >= _HIGH_POWER:
                u, inside = fresh("u", REAL, problem.goal, *problem.facts), set(leaves(base))
                goal, *facts = (replace(formula, {base: u}) for formula in (problem.goal, *problem.facts))
                if len(inside) < 2 or not inside.isdisjoint(leaves(goal)):
                    return None
                facts = [fact for fact in facts if inside.isdisjoint(leaves(fact))]
                if (general := problem.prove_from(goal, facts, share=0.4)) is None:
                    return None
                return problem.combine(instantiate(general, {u: base}))
    return None


def by_naming_a_power(problem: Problem) -> Theorem | None:
    """Where an unknown stands only in high powers, their greatest common root is a new one."""
    for x in unknowns_of(problem.goal):
        powers = {
            p: n
            for p in parts(problem.goal)
            if is_op(p, "pow") and p.args[0] == x and (n := rational(p.args[1]))
        }
        common = gcd(*(int(n) if n > 0 and n.denominator == 1 else 1 for n in powers.values()))
        u = fresh("u", REAL, problem.goal, *problem.facts)
        news = {power: u ** int(n / max(common, 1)) for power, n in powers.items()}
        if (
            common < 2
            or max(powers.values()) <= _MOST_MULTIPLIED
            or x in leaves(goal := replace(problem.goal, news))
        ):
            continue
        root = x ** (common // 2)
        value, signs = (x**common, []) if common % 2 else (root**2, [ge(u, 0)])
        if (general := problem.prove_from(goal, [*problem.facts, *signs], share=0.5)) is not None:
            news = {power: replace(new, {u: value}) for power, new in news.items()}
            same = [field_identity(old, new, (x,)) for old, new in news.items()]
            square = product_law(((root, 2),), (ANY,))
            return problem.combine(
                instantiate(general, {u: value}),
                rewrite(problem.goal, (*news,), (*news.values(),)),
                square,
                *same,
            )
    return None


def _candidates(problem: Problem) -> Iterator[tuple[Term, Term]]:
    goal = problem.goal
    for kind in ("sqrt", "div", "exp", "log"):
        for x in (x for x in unknowns_of(goal) if curved_parts(goal, x)):
            for part in parts(goal):
                if isinstance(part, Op) and part.name == kind and x in leaves(part.args[-1]):
                    if kind == "div" and all(point[x] > 0 for point in points_of(problem)):
                        yield x, 1 / x
                    elif kind != "div" and solved_for(x, part, Num(1)) is not None:
                        yield x, part


def by_change(problem: Problem, x: Term, old: Term, u: Var, new: Term) -> Theorem | None:
    """`u` stands for `new`, a term in `x`; and `x` is then `old`, a term in `u`."""
    back = replace(old, {u: new})
    if (same := problem.aside().prove(eq(x, back), share=0.3)) is None:
        return None
    ranges = dict(_range_of(problem, x, u, new))
    kept = [fact for fact in problem.facts if leaves(fact) != (x,) or not ranges or is_op(fact, "ne", "or")]
    goal, *facts = (replace(formula, {x: old}) for formula in (problem.goal, *kept))
    if (general := problem.about(u).prove_from(goal, [*ranges, *facts])) is None:
        return None
    rewritten = (rewrite(formula, (x,), (back,)) for formula in (problem.goal, *kept))
    return problem.combine(instantiate(general, {u: new}), same, *ranges.values(), *rewritten)


def _range_of(problem: Problem, x: Term, u: Var, new: Term) -> Iterator[tuple[Term, Theorem]]:
    """Bounds on `u`, each with the proof that `new` keeps to it."""
    points = points_of(problem)
    images = (replace(new, {x: end.value}) for end in ends_of(problem, x))
    bounds = (image if (value := exact_value(image)) is None else Num(value) for image in images)
    for bound in dict.fromkeys([Num(0), *bounds]):
        for relation in (gt, ge, lt, le):
            seen = [estimate(relation(new, bound), point) for point in points]
            if True not in seen or False in seen:
                continue
            if (proof := problem.aside().prove(relation(new, bound), share=0.1)) is not None:
                yield relation(u, bound), proof
                break
