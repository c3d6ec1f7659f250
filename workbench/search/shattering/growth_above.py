"""Upper bounds on the growth function of a formula class, from the formula's structure."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product
from math import prod

from ...kernel.oracles import growth as rules
from ...kernel.oracles.classes import FormulaClass
from ...kernel.oracles.expansion import linearised
from ...kernel.sorts import REAL, KernelError
from ...kernel.terms import Term, subterms
from ...language.printing.plain_text import to_text
from .choices import choices_of_all_parameters
from .growth_rows import Rows
from .models import is_impossible, theory_for

_MAX_CHANGES = 8
_MAX_PATTERN = 5
_MAX_ALTERNATION = 10
_MAX_BODY = 300


def _by_members(rows: Rows, data: FormulaClass) -> None:
    if (choices := choices_of_all_parameters(data)) is not None:
        count, theorem = prod(map(len, choices)), rules.growth_by_members(rows.family, rows.sizes, choices)
        rows.bound_all_above(lambda _: count, f"The number of members is at most {count}.", theorem)


def _by_regions(rows: Rows, data: FormulaClass) -> None:
    if (space := rules.score_space(data)) is None:
        return
    rank, has_constants = space
    reason = (
        f"A label is the sign of a score from a linear space of dimension r = {rank}, which n points cut "
        "into at most 2*sum(k in 0..r-1: binom(n-1, k)) regions."
    )
    reason += "" if has_constants else " The score 0 may give one more labeling."
    for size in rows.sizes:
        theorem = rules.growth_by_regions(rows.family, size)
        rows.bound_above(size, rules.region_count(size, *space), reason, theorem)


def _by_sweep(rows: Rows, data: FormulaClass) -> None:
    if len(data.parameters) != 1 or data.body.size > _MAX_BODY:
        return
    for changes in range(_MAX_CHANGES + 1):
        formula = rules.ordered_members(data, changes + 2)
        if any(map(is_impossible, dict.fromkeys((linearised(formula), formula)))):
            theorem = rules.growth_by_sweep(rows.family, rows.sizes, changes, theory_for(formula))
            reason = f"As the only parameter grows, a point has at most {changes} changes of label."
            rows.bound_all_above(partial(rules.sweep_count, changes=changes), reason, theorem)
            return


def _key(data: FormulaClass) -> Term | None:
    """The one expression through which the formula sees the point."""
    coordinates = set(data.coordinates)
    mixed = [term for term in subterms(data.body) if term.type != REAL or term.free - coordinates]
    keys = {c for term in mixed for c in term.children if c.type == REAL and c.free and c.free <= coordinates}
    key = keys.pop() if len(keys) == 1 else data.coordinates[0] if data.dimension == 1 else None
    return None if key is None or key.loose else key


def _contains(labels: str, pattern: str) -> bool:
    rest = iter(labels)
    return all(label in rest for label in pattern)


def _by_order(rows: Rows, data: FormulaClass) -> None:
    if (key := _key(data)) is None or data.body.size > _MAX_BODY:
        return
    longest = rows.sizes[-1]
    tries = ["".join(p) for n in range(1, min(longest, _MAX_PATTERN) + 1) for p in product("01", repeat=n)]
    lengths = range(_MAX_PATTERN + 1, min(longest, _MAX_ALTERNATION) + 1)
    tries += [("01" * n)[first : first + n] for n in lengths for first in (0, 1)]
    patterns: list[str] = []
    theory = theory_for(rules.ordered_points(data, key, "0"))
    for labels in tries:
        if not any(_contains(labels, pattern) for pattern in patterns):
            formula = rules.ordered_points(data, key, labels)
            # Nonlinear formulas in many points are too slow to be worth asking.
            is_small = theory != "linear" and len(labels) <= 3
            if is_impossible(linearised(formula)) or (is_small and is_impossible(formula)):
                patterns.append(labels)
    if patterns:
        theorem = rules.growth_by_order(rows.family, rows.sizes, key, tuple(patterns), theory)
        reason = (
            f"Z3 shows that points in the order of {to_text(key)} never get the labels "
            f"{' or '.join(patterns)}, and the labelings without such a subsequence were counted."
        )
        rows.bound_all_above(partial(rules.count_without, patterns), reason, theorem)


def _unless_refused(method: Callable[[Rows, FormulaClass], None], rows: Rows) -> None:
    # The kernel's solver may run out of effort where the search's did not.
    if isinstance(rows.data, FormulaClass):
        with suppress(KernelError):
            method(rows, rows.data)


# Counting needs no search. The others ask Z3 about symbolic points.
COUNTING = tuple(partial(_unless_refused, method) for method in (_by_members, _by_regions))
SYMBOLIC = tuple(partial(_unless_refused, method) for method in (_by_sweep, _by_order))
