"""An inequality from its value at an anchor and the sign of a derivative; or from its ends, if concave."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace as changed
from fractions import Fraction
from functools import partial
from itertools import islice, product
from math import isclose

from ....kernel.axioms.logic import rewrite
from ....kernel.build import fresh, ge, is_integer, le, lt, negate
from ....kernel.sorts import REAL
from ....kernel.terms import Num, Term, Var
from ....kernel.theorem import Theorem, discharge, instantiate
from ....runtime.budget import Exhausted
from ...facts import all_proved, first
from ..forms import Form, Forms, derivative_of, excess, function_of
from ..problem import Problem
from ..ranges import NOISE, curved_parts, ends_of, is_negative, on_the_way, points_of, unknowns_of
from ..refinement import Hopeless
from ..sample_points import Point, estimate
from ..slopes import rises

_MAX_DERIVATIVES, _MAX_UNKNOWNS, _MAX_ATTEMPTS = 4, 4, 3
_ROUND_ANCHORS = (Num(0), Num(1), Num(Fraction(1, 2)))


def by_calculus(problem: Problem) -> Theorem | None:
    if (sides := excess(problem.goal)) is None or problem.derivatives >= _MAX_DERIVATIVES:
        return None
    unknowns = [x for x in unknowns_of(problem.goal) if curved_parts(problem.goal, x)]
    if not points_of(problem) or len(unknowns) > _MAX_UNKNOWNS:
        return None
    if _fails_at_an_end(problem, sides[0]):
        raise Hopeless
    unknowns.sort(key=lambda x: x != problem.variable)
    choices = [Forms(problem, x, *sides) for x in unknowns]
    anchored = [(forms, form, a) for forms in choices for form in forms.all for a in _anchors(forms, form)]
    anchored.sort(key=lambda plan: (plan[1].difficulty[0], plan[0].x != problem.variable))
    if any(_is_attained(forms, anchor) for forms, _, anchor in anchored):
        raise Hopeless
    for forms, form, anchor in anchored[:_MAX_ATTEMPTS]:
        with suppress(Exhausted):
            if (theorem := _from_anchor(problem.with_share(0.8), forms, form, anchor)) is not None:
                return theorem
    concave = ((forms, form, ends) for forms in choices for form in forms.all for ends in _spans(forms, form))
    for forms, form, ends in islice(concave, 2):
        with suppress(Exhausted):
            if (theorem := _from_ends(problem.with_share(0.6), forms, form, ends)) is not None:
                return theorem
    return None


def by_derivative(problem: Problem, x: Term, anchor: Term) -> Theorem | None:
    if (sides := excess(problem.goal)) is None:
        return None
    forms = Forms(problem, x, *sides)
    fitting = (form for form in forms.all if _is_least_at(forms, form, anchor))
    return first(_from_anchor(problem.with_share(0.7), forms, form, anchor) for form in fitting)


def by_convexity(problem: Problem, x: Term, ends: tuple[Term, Term]) -> Theorem | None:
    if (sides := excess(problem.goal)) is None:
        return None
    forms = Forms(problem, x, *sides)
    fitting = (form for form in forms.all if _is_concave(forms, form, ends))
    return first(_from_ends(problem.with_share(0.7), forms, form, ends) for form in fitting)


def _anchors(forms: Forms, form: Form) -> Iterator[Term]:
    """The first point from which the samples show the form rising on both sides."""
    problem, x = forms.problem, forms.x
    ends = [end.value for end in ends_of(problem, x)]
    others = [y for y in unknowns_of(problem.goal) if y != x]
    stationary = [point for each in (form, *forms.all) for point in each.stationary]
    candidates = dict.fromkeys([*ends, *_ROUND_ANCHORS, *others, *stationary])
    return islice((anchor for anchor in candidates if _is_least_at(forms, form, anchor)), 1)


def _spans(forms: Forms, form: Form) -> Iterator[tuple[Term, Term]]:
    ends = ends_of(forms.problem, forms.x)
    spans = ((a.value, b.value) for a, b in product(ends, ends) if a.is_lower and not b.is_lower)
    return (span for span in spans if _is_concave(forms, form, span))


def _holds_at(forms: Forms, form: Form, anchor: Term) -> bool:
    points, value = points_of(forms.problem), form.function(anchor)
    undefined = sum(estimate(value, point) is None for point in points)
    # A value that has vanished in floating point may yet be negative.
    return 2 * undefined <= len(points) and not any(is_negative(value, point, NOISE) for point in points)


def _is_least_at(forms: Forms, form: Form, anchor: Term) -> bool:
    way = on_the_way(points_of(forms.problem), forms.x, anchor)
    slopes = {1: form.slope, -1: -form.slope}
    return _holds_at(forms, form, anchor) and not any(is_negative(slopes[side], at) for at, side in way)


def _is_concave(forms: Forms, form: Form, ends: Sequence[Term]) -> bool:
    fall = -derivative_of(derivative_of(form.function))(forms.x)
    way = (point for end in ends for point, _ in on_the_way(points_of(forms.problem), forms.x, end))
    return all(_holds_at(forms, form, end) for end in ends) and not any(is_negative(fall, at) for at in way)


def _fails_at_an_end(problem: Problem, difference: Term) -> bool:
    """Whether the goal fails in the limit at 0 or 1, where the facts let an unknown come that near."""
    for x, point in product(unknowns_of(difference), points_of(problem)[:4]):
        for end in (0.0, 1.0):
            near = {**point, x: end + (point[x] - end) * 1e-12}
            is_reached = all(estimate(fact, near) for fact in problem.facts)
            if is_reached and is_negative(difference, {**point, x: end}, NOISE):
                return True
    return False


def _is_attained(forms: Forms, anchor: Term) -> bool:
    """Whether a strict inequality seems to be an equation at the anchor, and the facts allow the anchor."""
    problem, x = forms.problem, forms.x
    points = [{**point, x: at} for point in points_of(problem) if (at := estimate(anchor, point)) is not None]
    sides = [[estimate(side, point) for side in problem.goal.children] for point in points]
    if not forms.strict or not all(None not in pair and isclose(*pair, rel_tol=NOISE) for pair in sides):
        return False
    # With several unknowns, some choice of the others is likely to make the anchor whole.
    facts = [fact for fact in problem.facts if not anchor.free or fact != is_integer(x)]
    return any(all(estimate(fact, point) for fact in facts) for point in points)


def _may_vanish(value: Term, point: Point) -> bool:
    near = estimate(value, point)
    return near is not None and abs(near) < NOISE and not is_negative(-value, point, NOISE)


def _negated(function: Term, x: Term) -> Term:
    return function_of(-function(x), x)


def _from_anchor(problem: Problem, forms: Forms, form: Form, anchor: Term) -> Theorem | None:
    x, f, points = forms.x, form.function, points_of(problem)
    # A strict inequality that is tight at the anchor needs a strict slope.
    steep = forms.strict and 2 * sum(_may_vanish(f(anchor), point) for point in points) > len(points)
    lemmas = [problem.prove(ge(f(anchor), 0) if steep else forms.sign(f(anchor)), share=0.5)]
    for function, ends in ((f, (anchor, x)), (_negated(f, x), (x, anchor))):
        if lemmas[-1] is None:
            return None
        is_seen = any(estimate(lt(*ends), point) for point in points)
        empty = None if is_seen else problem.aside().prove(ge(*ends), share=0.2)
        lemmas.append(rises(problem, x, function, ends, steep) if empty is None else empty)
    if lemmas[-1] is None:
        return None
    return problem.combine(*lemmas, _at(f, x, anchor), forms.link(form))


def _at(function: Term, x: Term, value: Term) -> Theorem:
    """The function has one value at `x` and at `value`, if these are equal."""
    t = fresh("t", REAL, function, value)
    return instantiate(rewrite(function(t), (t,), (value,)), {t: x})


def _from_ends(problem: Problem, forms: Forms, form: Form, ends: tuple[Term, Term]) -> Theorem | None:
    """Where a concave function rises it has risen from the lower end; elsewhere it falls to the upper."""
    x, f, (low, high) = forms.x, form.function, ends
    goals = (le(low, x), le(x, high), forms.sign(f(low)), forms.sign(f(high)))
    if (lemmas := all_proved(problem.prove(goal, share=0.4) for goal in goals)) is None:
        return None
    falling, rising = _negated(derivative_of(f), x), ge(form.slope, 0)

    def by_concavity(inner: Problem, t: Var, is_before: bool) -> Theorem | None:
        # The case on the slope would only slow the search for the second derivative's sign.
        facts = tuple(fact for fact in inner.facts if fact not in (rising, negate(rising)))
        return inner.combine(rises(changed(inner, facts=facts), t, falling, (t, x) if is_before else (x, t)))

    inside = lt(low, x), lt(x, high)
    for case, function, span in ((rising, f, (low, x)), (negate(rising), _negated(f, x), (x, high))):
        inner = changed(problem, facts=(*problem.facts, *inside, case))
        slope = partial(by_concavity, is_before=case is rising)
        if (lemma := rises(inner, x, function, span, slope=slope)) is None:
            return None
        lemmas.append(discharge(lemma, *(fact for fact in (*inside, case) if fact not in problem.facts)))
    return problem.combine(*lemmas, _at(f, x, low), _at(f, x, high), forms.link(form))
