"""Upper bounds from the ranks of the comparisons in a formula."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import prod

from ...kernel.build import TRUE, conj, eq, le
from ...kernel.oracles.classes import FormulaClass, class_term
from ...kernel.oracles.comparisons import (
    Case,
    case_ranks,
    coefficient_of,
    few_sign_patterns,
    most_labelings,
    scaled_dimension_bound,
    term_of,
)
from ...kernel.oracles.expansion import ONE, as_inequality, separate, span_rank
from ...kernel.sorts import KernelError
from ...language.printing.plain_text import to_text
from .choices import choices_of
from .findings import Bound, Bounds, counted, upper_bound
from .models import is_impossible
from .rewriting import fixed, polynomial_form
from .views import restated

_MAX_CASE_NODES = 300_000
_MAX_FEATURES = 64


def _by_scaling(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    view = restated(data, polynomial_form(data, data.body))
    inequality = as_inequality(view.image.body)
    if inequality is None or (parts := separate(data, inequality.score)) is None:
        return
    rank = span_rank(parts.values()) - 1
    features = list(dict.fromkeys(monomial for part in parts.values() for monomial in part))
    for feature, negative in product(features[:_MAX_FEATURES], (False, True)):
        if not known.allow(rank + 1):
            return
        coefficient = coefficient_of(parts, feature)
        if is_impossible(conj(*view.image.conditions, le(-coefficient if negative else coefficient, 0))):
            monomial = to_text(term_of({feature: Fraction(1)}))
            name = "constant term" if feature == ONE else f"coefficient of {monomial}"
            reason = (
                f"A label is the sign of one score, whose {name} is never 0 and keeps its sign. Divided "
                f"by that, the score moves in a space of functions of dimension at most {rank}. So on any "
                f"{counted(rank + 1, 'point')} some weighted sum of the scores is constant, and a labeling "
                "is missing."
            )
            theorem = scaled_dimension_bound(class_term(view.image), feature, negative)
            yield from view.upper_bound(rank, theorem, reason)
            return


def _splittings(data: FormulaClass) -> Iterator[list[Case]]:
    """The class as a whole, and with a case for each value of its discrete parameters."""
    choices = {name: values for name, values in choices_of(data).items() if name in data.parameters}
    if choices and prod(map(len, choices.values())) * data.body.size <= _MAX_CASE_NODES:
        members = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
        yield [(conj(*map(eq, member, member.values())), fixed(data.body, member)) for member in members]
    yield [(TRUE, data.body)]


def _by_counting(data: FormulaClass, splitting: list[Case], known: Bounds) -> Iterator[Bound]:
    cases = tuple((guard, polynomial_form(data, body)) for guard, body in splitting)
    ranks = [case_ranks(data, body) for _, body in cases]

    def too_few(size: int) -> bool:
        return most_labelings(ranks, size) < 1 << size

    size = 1
    while not too_few(size):
        size *= 2
    size = bisect_left(range(size), True, lo=1, key=too_few)
    if known.allow(size):
        total = most_labelings(ranks, size)
        reason = (
            "Each comparison in the formula has a VC dimension of at most the dimension of the space in "
            "which the difference of its sides moves. Sauer's lemma then bounds its labelings, and those "
            f"of the comparisons fix the class's. On {counted(size, 'point')} that leaves "
            f"{f'at most {total}, ' if total.bit_length() < 64 else ''}fewer than 2^{size}."
        )
        family = class_term(data)
        yield upper_bound(family, size - 1, reason, few_sign_patterns(family, size, cases))


def dimension(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    searches = [_by_scaling(data, known), *(_by_counting(data, cases, known) for cases in _splittings(data))]
    for search in searches:
        with suppress(KernelError):  # an atom has no rank, or Z3 cannot confirm a rewriting
            yield from search
