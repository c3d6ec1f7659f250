"""The argument that bounds rectangles: each condition of an intersection can cut off only a few points."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed
from itertools import islice

from ...kernel.oracles.classes import FormulaClass, class_term
from ...kernel.oracles.symbolic import all_given, conditions_of, singled_out, singling_out
from ...kernel.sorts import KernelError
from . import half_spaces
from .candidates import candidate_sets
from .findings import Bound, Bounds, Sample, counted, lower_bound
from .models import is_impossible, theory_for
from .views import simplified

_MOST_FOR_EACH = 2
_MAX_POINTS = 20  # the kernel lists all their labelings
_SHAPES_TRIED = 2


def dimension(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    # On a line, an alternating labeling is the plainer reason.
    if data.dimension == 1:
        return
    view = simplified(data)
    image = view.image
    parts, label = conditions_of(image.body)
    if len(parts) < 2 or theory_for(image.formula) != "linear":
        return
    counts = []
    for part in parts:
        if (count := _most_singled_out(changed(image, body=part), label)) is None:
            return
        counts.append(count)
    total = sum(counts)
    if known.allow(total + 1):
        try:
            theorem = singled_out(class_term(image), tuple(counts), "linear")
        except KernelError:
            return
        yield from view.upper_bound(total, theorem, _reason(counts, label))
    if known.next_size <= (size := min(total, _MAX_POINTS)):
        yield from _shattered(data, size)


def _most_singled_out(part: FormulaClass, label: bool) -> int | None:
    for count in range(1, _MOST_FOR_EACH + 1):
        if is_impossible(all_given(part, count + 1, singling_out(count + 1, label))):
            return count
    return None


def _shattered(data: FormulaClass, size: int) -> Iterator[Bound]:
    for points in islice(candidate_sets(data, size), _SHAPES_TRIED):
        for finding in half_spaces.labelings_of_combination(Sample.of(class_term(data), points)):
            if finding.shattered:
                yield lower_bound(finding)
                return


def _reason(counts: list[int], label: bool) -> str:
    joint, deed = ("or", "take in") if label else ("and", "cut off")
    each = counted(counts[0], "point") if len(set(counts)) == 1 else f"{', '.join(map(str, counts))} points"
    return (
        f"The formula joins {len(counts)} conditions by `{joint}`. To give label {int(label)} to one point "
        f"alone, a condition must {deed} just that point. Z3 shows that in any set each condition can do so "
        f"for at most {each}. So of any {sum(counts) + 1} points, one is never alone in getting that label."
    )
