"""Both bounds from Z3, with the points as unknowns.

Z3 proposes points that get all of a short list of labelings. A labeling that they lack joins the list,
until the points are shattered or there are none.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

from ...kernel.build import conj, conjuncts, eq
from ...kernel.oracles.classes import FormulaClass, Point, class_term
from ...kernel.oracles.symbolic import all_given, never_all_labelings, unknown_points
from ...kernel.oracles.witnesses import EFFORT, Pattern, demand
from ...kernel.sorts import BOOL, KernelError
from ...kernel.terms import Var
from ..solver import Constraint
from .candidates import candidate_sets
from .findings import Bound, Bounds, Sample, counted
from .labeling_methods import bound_if_shattered
from .models import rational_member, solve, theory_for
from .rewriting import additive_form
from .views import View, lifted, simplified

_MAX_POINTS = 10
_MAX_POINTS_ON_A_LINE = 41
_MAX_LABELINGS = 40
_MAX_POLYNOMIAL_UNKNOWNS = 60
_MAX_NODES = 100_000
_LABELINGS_SHOWN = 8


def _alternating(size: int) -> list[int]:
    odd = sum(1 << i for i in range(0, size, 2))
    return [odd, odd ^ (1 << size) - 1]


def _hardest_first(data: FormulaClass, size: int) -> list[int]:
    """All labelings; as a rule the alternating ones, those that single out a point, then the evenest."""
    everything = (1 << size) - 1
    if data.dimension > 1 and len(conjuncts(data.body)) > 1:
        # For an intersection each label 0 is a choice of side, so few of them keep Z3's work small.
        return sorted(range(everything + 1), key=lambda labeling: -labeling.bit_count())
    singles = [flip ^ 1 << i for flip in (everything, 0) for i in range(size)]
    rest = sorted(range(everything + 1), key=lambda labeling: abs(2 * labeling.bit_count() - size))
    return list(dict.fromkeys([*_alternating(size), *singles, *rest]))


def _first_missing(data: FormulaClass, points: Sequence[Point]) -> int | None:
    """A labeling for which Z3 finds no parameters."""
    size, labels = len(points), [Var(f"label {i}", BOOL) for i in range(len(points))]
    meanings = (eq(label, data.at(x)) for label, x in zip(labels, points, strict=True))
    formula = conj(*data.conditions, *meanings)
    if theory_for(formula) != "linear":
        demands = ((k, demand(data, points, Pattern((1 << size) - 1, k))) for k in _hardest_first(data, size))
        return next((k for k, wanted in demands if isinstance(solve(wanted, ()), str)), None)
    return next(Constraint(formula, "linear", EFFORT).unsolved(labels, _hardest_first(data, size)), None)


def _upper(view: View, size: int, labelings: Sequence[int]) -> Iterator[Bound]:
    theory = theory_for(view.image.formula)
    try:
        theorem = never_all_labelings(class_term(view.image), size, tuple(labelings), theory)
    except KernelError:
        return
    texts = [f"{labeling:0{size}b}"[::-1] for labeling in labelings]
    shown = ", ".join(texts) if len(texts) <= _LABELINGS_SHOWN else f"on a list of {len(texts)}"
    order = "from left to right" if view.image.dimension == 1 else "in lexicographic order"
    lacking = f"the labeling {shown}" if len(texts) == 1 else f"one of the labelings {shown}"
    reason = f"Z3 shows that any {counted(size, 'point')} of the domain, listed {order}, lack {lacking}."
    if not texts:
        reason = f"There are no {size} distinct points."
    yield from view.upper_bound(size - 1, theorem, reason)


def _lower(view: View, points: Sequence[Point], known: Bounds) -> Iterator[Bound]:
    originals = {found: None for point in points if (found := view.preimage(point)) is not None}
    sample = Sample.of(class_term(view.source), sorted(originals))
    if len(originals) >= known.next_size and (bound := bound_if_shattered(sample)):
        yield bound


def _settle(data: FormulaClass, size: int) -> tuple[Point, ...] | list[int] | None:
    """Points that are shattered; or a list of labelings that no points all get; or None."""
    theory = theory_for(data.formula)
    for points in islice(candidate_sets(data, size), 3 if theory == "linear" else 0):
        if _first_missing(data, points) is None:
            return points
    unknowns, labelings = list(chain(*unknown_points(data, size))), list[int]()
    while len(labelings) <= _MAX_LABELINGS and size * len(labelings) * data.body.size <= _MAX_NODES:
        variables = len(unknowns) + len(labelings) * len(data.parameters)
        if theory != "linear" and variables > _MAX_POLYNOMIAL_UNKNOWNS:
            return None
        answer = solve(all_given(data, size, labelings), unknowns, theory)
        if answer == "impossible":
            return labelings
        if (values := rational_member(answer)) is None:
            return None
        points = tuple(values[i : i + data.dimension] for i in range(0, len(values), data.dimension))
        if (missing := _first_missing(data, points)) is None:
            return points
        if missing in labelings:
            return None
        labelings.append(missing)
    return None


def _by_alternation(view: View, known: Bounds) -> Iterator[Bound]:
    """On a line the alternating labelings are mostly the first to go, and they cost little at any size."""
    data = view.image
    for size in range(max(known.next_size, 1), _MAX_POINTS_ON_A_LINE + 1):
        if not known.allow(size) or size * data.body.size > _MAX_NODES:
            return
        for labeling in _alternating(size):
            if (answer := solve(all_given(data, size, [labeling]), ())) == "impossible":
                yield from _upper(view, size, [labeling])
            if isinstance(answer, str):
                return


def _search(view: View, known: Bounds) -> Iterator[Bound]:
    if view.image.dimension == 1 and theory_for(view.image.formula) == "linear":
        yield from _by_alternation(view, known)
    shattered: list[tuple[Point, ...]] = []
    for size in count(max(known.next_size, 1)):
        outcome = _settle(view.image, size) if size <= _MAX_POINTS and known.allow(size) else None
        if not isinstance(outcome, tuple):
            break
        shattered.append(outcome)
        if size % 4 == 0:  # a result to fall back on, should time run out
            yield from _lower(view, outcome, known)
    if isinstance(outcome, list):
        yield from _upper(view, size, outcome)
    for points in reversed(shattered):
        if len(points) >= known.next_size:
            yield from _lower(view, points, known)


def linear_dimension(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    """For a class that is linear in points and parameters together, or lies inside one that is."""
    plain, lift = simplified(data), lifted(data, additive_form(data))
    linear = theory_for(plain.image.formula) == "linear"
    if lift and (not linear or lift.point != data.coordinates):
        yield from _search(lift, known)
    if linear:
        yield from _search(plain, known)


def polynomial_dimension(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    """For the other classes. Z3 settles only small ones, so this comes last."""
    plain = simplified(data)
    if theory_for(plain.image.formula) != "linear":
        yield from _search(plain, known)
