"""The growth function: `growth(C, n)` is the most labelings that C gives to at most n points."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from math import comb

from ..build import conj, disj, eq, fresh, ge, implies, is_natural, le, negate
from ..smt import Theory
from ..sorts import REAL, KernelError
from ..terms import Term, Var, op, replace
from ..theorem import rule
from .classes import FormulaClass, TableClass, class_data, data_of, points_of, set_term
from .expansion import ONE, score_parts, span_rank
from .witnesses import member_count, require_impossible


def growth(family: Term, size: int) -> Term:
    if class_data(family) is None or type(size) is not int or size < 0:
        raise KernelError("the growth function takes a class and a natural number")
    return op("growth", family, size)


def binomial_sum(size: int, most: int) -> int:
    """How many subsets of `size` things have at most `most` members."""
    return 1 << size if most >= size else sum(comb(size, k) for k in range(most + 1))


@rule
def growth_range(family: Term, size: int) -> Term:
    """`growth(C, n)` is a natural number, and at most 2^n."""
    return conj(is_natural(growth(family, size)), le(growth(family, size), 2**size))


@rule
def growth_monotone(family: Term, smaller: int, larger: int, count: int) -> Term:
    """`growth(C, n)` does not fall as n grows."""
    if smaller > larger:
        raise KernelError("the sizes are in the wrong order")
    return implies(ge(growth(family, smaller), count), ge(growth(family, larger), count))


@rule
def growth_at_points(family: Term, members: Term) -> Term:
    """`growth(C, n)` is at least the number of labelings of any n points."""
    return ge(growth(family, len(points_of(family, members))), op("labelings", family, members))


@rule
def growth_below_dimension(family: Term, size: int) -> Term:
    """Each subset of a shattered set is shattered."""
    reaches = implies(op("vc_finite", family), ge(op("vc", family), max(size, 1)))
    return implies(reaches, ge(growth(family, size), 2**size))


def score_space(data: FormulaClass) -> tuple[int, bool] | None:
    """The dimension of a linear space that holds all the scores, and whether it holds the constants."""
    if not (parts := score_parts(data)):
        return None
    rank = span_rank(parts.values())
    return rank, span_rank([*parts.values(), {ONE: Fraction(1)}]) == rank


def region_count(size: int, rank: int, has_constants: bool) -> int:
    return 2 * binomial_sum(size - 1, rank - 1) + (not has_constants) if size else 1


@rule
def growth_by_regions(family: Term, size: int) -> Term:
    """n hyperplanes through the origin cut ℝ^r into at most 2·Σ_{k<r} C(n-1, k) regions (Schläfli, Cover).

    A score of 0 counts as positive. If a small constant can be added to the score, each labeling is that of
    a region. If not, then each but that of w = 0 belongs to an unbounded region of the hyperplanes
    ⟨w, features⟩ = -1, and by Zaslavsky's count those are no more.
    """
    if (space := score_space(data_of(family, FormulaClass))) is None:
        raise KernelError("the class is not one inequality between sums of products")
    return le(growth(family, size), region_count(size, *space))


def _in_turn(data: FormulaClass, moving: Sequence[Var], key: Term, labels: str, kept: Term) -> Term:
    """That copies of the `moving` variables, in the order of their `key`, give these labels."""
    others = (data.body, *data.coordinates, *data.conditions)
    copies = [
        {x: fresh(f"copy {i} of {j}", REAL, *others) for j, x in enumerate(moving)}
        for i in range(len(labels))
    ]
    wanted = (conj(kept, data.body if label == "1" else negate(data.body)) for label in labels)
    keys = [replace(key, copy) for copy in copies]
    return conj(*map(replace, wanted, copies), *(le(a, b) for a, b in pairwise(keys)))


def ordered_points(data: FormulaClass, key: Term, labels: str) -> Term:
    """That some member gives these labels to some points, taken in the order of their `key`."""
    if not key.free <= set(data.coordinates) or not labels or set(labels) - {"0", "1"}:
        raise KernelError("expected a function of the point alone, and labels 0 and 1")
    return conj(*data.conditions, _in_turn(data, data.coordinates, key, labels, conj(*data.domain)))


def ordered_members(data: FormulaClass, length: int) -> Term:
    """That the label of some point alternates along so many increasing values of the only parameter."""
    if len(data.parameters) != 1:
        raise KernelError("the class does not have just one parameter")
    turns = (("01" * length)[first : first + length] for first in (0, 1))
    cases = (_in_turn(data, data.parameters, data.parameters[0], t, conj(*data.conditions)) for t in turns)
    return conj(*data.domain, disj(*cases))


def count_without(patterns: Sequence[str], size: int) -> int:
    """The most labelings, of up to `size` points in a row, that have no pattern as a subsequence."""
    # A state says how much of each pattern has been met.
    states, most = Counter([(0,) * len(patterns)]), 1
    for _ in range(size):
        before, states = states, Counter()
        for state, count in before.items():
            for label in "01":
                after = tuple(met + (p[met] == label) for met, p in zip(state, patterns, strict=True))
                if all(met < len(p) for met, p in zip(after, patterns, strict=True)):
                    states[after] += count
        most = max(most, states.total())
    return most


@rule
def growth_by_order(
    family: Term, sizes: tuple[int, ...], key: Term, patterns: tuple[str, ...], by: Theory
) -> Term:
    """Any points can be put in order. Labels that no ordered points get are a subsequence of no labeling."""
    for pattern in patterns:
        require_impossible(ordered_points(data_of(family, FormulaClass), key, pattern), by)
    return conj(*(le(growth(family, size), count_without(patterns, size)) for size in sizes))


def sweep_count(size: int, changes: int) -> int:
    return max(size * changes + changes % 2, 1)


@rule
def growth_by_sweep(family: Term, sizes: tuple[int, ...], changes: int, by: Theory) -> Term:
    """If each label changes at most k times as the only parameter grows, there are at most kn + 1 labelings.

    For an even k there are at most kn: list them by the parameter and go from the last back to the first.
    Each step changes a label, and round such a cycle a label changes an even number of times.
    """
    if changes < 0:
        raise KernelError("a number of changes is not negative")
    require_impossible(ordered_members(data_of(family, FormulaClass), changes + 2), by)
    return conj(*(le(growth(family, size), sweep_count(size, changes)) for size in sizes))


def _among(names: Sequence[Var], values: Sequence[Fraction]) -> Term:
    return conj(*(eq(name, value) for name, value in zip(names, values, strict=True)))


@rule
def growth_by_members(
    family: Term, sizes: tuple[int, ...], choices: tuple[tuple[Fraction, ...], ...]
) -> Term:
    """There are no more labelings than combinations of the parameters' values."""
    count = member_count(data_of(family, FormulaClass), choices)
    return conj(*(le(growth(family, size), count) for size in sizes))


def outside(data: FormulaClass, points: Sequence[Sequence[Fraction]]) -> Term:
    """That the coordinates are those of a point of the domain other than these."""
    return conj(*data.domain, *(negate(_among(data.coordinates, point)) for point in points))


@rule
def growth_on_finite_domain(family: Term, size: int, members: Term, most: int, by: Theory) -> Term:
    """If the members are the whole domain, it is enough to look at each of their subsets of that size."""
    points = points_of(family, members)
    require_impossible(outside(data_of(family, FormulaClass), points), by)
    subsets = (set_term(family, subset) for subset in combinations(points, min(size, len(points))))
    bounded = conj(*(le(op("labelings", family, subset), most) for subset in subsets))
    return implies(bounded, le(growth(family, size), most))


def richer_columns(table: TableClass, size: int, most: int) -> tuple[int, ...] | None:
    """At most `size` columns that cut the rows into more than `most` cells."""
    columns = list(dict.fromkeys(table.columns))

    def extend(cells: list[int], start: int, wanted: int) -> tuple[int, ...] | None:
        if sum(min(cell.bit_count(), 1 << wanted) for cell in cells) <= most:
            return None
        if len(cells) > most:
            return ()
        for index in range(start, len(columns) - wanted + 1):
            column = columns[index]
            halves = [half for cell in cells for half in (cell & column, cell & ~column) if half]
            if (rest := extend(halves, index + 1, wanted - 1)) is not None:
                return (column, *rest)
        return None

    return extend([(1 << table.size) - 1], 0, min(size, len(columns)))


@rule
def growth_of_table(family: Term, size: int, most: int) -> Term:
    """An exhaustive search finds no columns with more labelings."""
    bound = le(growth(family, size), most)
    if richer_columns(data_of(family, TableClass), size, most) is not None:
        raise KernelError("some columns of the table have more labelings than that")
    return bound
