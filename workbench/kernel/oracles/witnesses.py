"""Labelings and VC dimension by their definitions: witnesses, labelings that cannot occur, few members."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import prod
from operator import mul
from typing import NamedTuple

from ..build import conj, disj, eq, ge, implies, is_integer, is_natural, le, negate
from ..evaluate import decide
from ..smt import Theory, conclude
from ..sorts import KernelError
from ..terms import Num, Op, Term, op, subterms
from ..theorem import rule
from .classes import FormulaClass, Point, data_of, points_of, world_of
from .expansion import as_inequality, coefficients_at, integer_matrix, linearised, values_at

EFFORT = 5_000_000


class Root(NamedTuple):
    """Some zero between `low` and `high` of the polynomial with these coefficients, constant first."""

    coefficients: tuple[Fraction, ...]
    low: Fraction
    high: Fraction


class Pattern(NamedTuple):
    """Labels for some of the points: for those whose bit is set in `chosen`."""

    chosen: int
    labels: int


Member = tuple[Fraction | Root, ...]  # a value for each parameter


def at_most(family: Term, dimension: int) -> Term:
    return conj(op("vc_finite", family), is_integer(op("vc", family)), le(op("vc", family), dimension))


@rule
def shattering(family: Term, members: Term) -> Term:
    """n points are shattered when they get all 2^n labelings, and then the VC dimension is at least n."""
    size = len(points_of(family, members))
    count, shattered = op("labelings", family, members), op("shatters", family, members)
    dimension = conj(is_integer(op("vc", family)), ge(op("vc", family), size))
    return conj(
        is_natural(count),
        le(count, 2**size),
        eq(shattered, eq(count, 2**size)),
        implies(conj(shattered, op("vc_finite", family)), dimension),
    )


def demand(data: FormulaClass, points: Sequence[Point], pattern: Pattern) -> Term:
    """That the parameters are allowed and label the points as the pattern says."""
    chosen = [(data.at(x), pattern.labels >> i & 1) for i, x in enumerate(points) if pattern.chosen >> i & 1]
    return conj(*data.conditions, *(holds if label else negate(holds) for holds, label in chosen))


def with_square_roots(formula: Term) -> Term:
    """The same formula, beside what the solver does not know about its square roots."""
    roots = [t for t in subterms(formula, under_binders=False) if isinstance(t, Op) and t.name == "sqrt"]
    return conj(formula, *(implies(ge(r.args[0], 0), conj(ge(r, 0), eq(r * r, r.args[0]))) for r in roots))


def require_impossible(formula: Term, theory: Theory) -> None:
    if theory != "linear" and conclude(negate(linearised(formula)), [], "linear", EFFORT) is not None:
        return
    if conclude(negate(with_square_roots(formula)), [], theory, EFFORT) is None:
        raise KernelError("the solver does not confirm the evidence")


def _is_root(unknown: Term, root: Root) -> Term:
    low, high = (sum(c * end**k for k, c in enumerate(root.coefficients)) for end in (root.low, root.high))
    if root.low > root.high or low * high > 0:
        raise KernelError("the polynomial does not change sign between the ends")
    value: Term = Num(0)
    for coefficient in reversed(root.coefficients):
        value = value * unknown + coefficient
    return conj(eq(value, 0), le(root.low, unknown), le(unknown, root.high))


@lru_cache(maxsize=1)
def labeler(data: FormulaClass, points: tuple[Point, ...]) -> Callable[[tuple[Fraction, ...]], int | None]:
    """From parameters to their labeling, if they are surely allowed and each label can be told."""
    allowed, inequality = conj(*data.conditions), as_inequality(data.body)
    # A score that is a sum of products is, at each point, an inner product with the monomials' values.
    parts = (coefficients_at(data, inequality.score, points) if inequality else None) or {}
    monomials = [{monomial: Fraction(1)} for monomial in parts]
    rows = [[*map(int, integer_matrix([row]).entries())] for row in zip(*parts.values(), strict=True)]

    @cache
    def labeling(member: tuple[Fraction, ...]) -> int | None:
        values = dict(zip(data.parameters, member, strict=True))
        if decide(allowed, world := world_of(values)) is not True:
            return None
        if inequality and (found := values_at(world, monomials)):
            weights, flipped = [*map(int, integer_matrix([found]).entries())], inequality.flipped
            return sum(1 << i for i, row in enumerate(rows) if (sum(map(mul, row, weights)) >= 0) != flipped)
        labels = [decide(data.body, world_of(values | data.place(point))) for point in points]
        return None if None in labels else sum(1 << i for i, label in enumerate(labels) if label)

    return labeling


@rule
def witnessed_labelings(family: Term, members: Term, witnesses: tuple[tuple[int, Member], ...]) -> Term:
    """There are at least as many labelings as have parameters that give them."""
    data, points = data_of(family, FormulaClass), points_of(family, members)
    everything, labeling_by = 2 ** len(points) - 1, labeler(data, points)
    for labeling, member in witnesses:
        rationals = tuple(value for value in member if not isinstance(value, Root))
        if len(rationals) == len(member) and labeling_by(rationals) == labeling:
            continue
        # The values exist by the intermediate value theorem; the solver shows that any such values serve.
        values = zip(data.parameters, member, strict=True)
        fixed = [_is_root(name, v) if isinstance(v, Root) else eq(name, v) for name, v in values]
        require_impossible(conj(*fixed, negate(demand(data, points, Pattern(everything, labeling)))), "real")
    return ge(op("labelings", family, members), len({labeling & everything for labeling, _ in witnesses}))


def count_avoiding(patterns: Sequence[Pattern], size: int, place: int = 0) -> int:
    """How many ways to label the points from `place` on fit no pattern, each of which fits so far."""
    if not patterns:
        return 1 << size - place
    if place == size or any(not pattern.chosen >> place for pattern in patterns):
        return 0
    bit = 1 << place
    branches = ([p for p in patterns if not p.chosen & bit or p.labels & bit == label] for label in (0, bit))
    return sum(count_avoiding(branch, size, place + 1) for branch in branches)


@rule
def unsatisfiable_labelings(family: Term, members: Term, patterns: tuple[Pattern, ...], by: Theory) -> Term:
    """No labeling fits a pattern that the solver finds no parameters can give."""
    data, points = data_of(family, FormulaClass), points_of(family, members)
    for pattern in patterns:
        require_impossible(demand(data, points, pattern), by)
    return le(op("labelings", family, members), count_avoiding(patterns, len(points)))


def member_count(data: FormulaClass, choices: Sequence[Sequence[Fraction]]) -> int:
    """A bound on the number of members, if the conditions allow each parameter only its `choices`."""
    pairs = zip(data.parameters, choices, strict=True)
    listed = conj(*(disj(*(eq(name, value) for value in values)) for name, values in pairs))
    require_impossible(conj(*data.conditions, negate(listed)), "linear")
    return prod(map(len, choices))


@rule
def few_members(family: Term, choices: tuple[tuple[Fraction, ...], ...]) -> Term:
    """If each parameter has few possible values, the class is finite, and n points need 2^n members."""
    return at_most(family, max(member_count(data_of(family, FormulaClass), choices).bit_length() - 1, 0))
