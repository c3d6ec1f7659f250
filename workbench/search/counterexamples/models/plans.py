"""The sizes and forms that are tried for the unknown things of a statement, the smallest first."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from math import log2, prod
from typing import TypeVar

from ....kernel.build import conjuncts, is_integer, range_ends, variables
from ....kernel.evaluate import decide
from ....kernel.sorts import BOOL, REAL, Type
from ....kernel.terms import App, Bound, Def, Lam, Num, Op, Term, Var, replace, subterms
from ....kernel.worlds import World
from ....language.model.kinds import SEQUENCE, is_kind, is_named_as_function
from ...shapes import is_op
from .grounding import MOST_CASES
from .unknowns import FUNCTION_FORMS, SEQUENCE_FORMS, Form, takes_forms
from .values import ZERO, whole

_T = TypeVar("_T")
_SIZES = (1, 2, 3, 0, 4, 5, 7, 10, 16, 30)
MOST_POINTS = 6
_MOST_CHOICES = 24  # of sizes, and of forms


@dataclass(frozen=True)
class Plan:
    points: int  # also the most members that a set of numbers has
    moves_numbers: bool  # whether those members are unknown, and not 1, 2, …
    sizes: dict[Var, Term]  # a range that is not fixed here is left to the search on numbers
    forms: dict[Var, Form | None]


def unfolded(formula: Term) -> Term:
    while names := {part: part.body for part in subterms(formula) if isinstance(part, Def)}:
        formula = replace(formula, names)
    return formula


def plans(
    parts: Sequence[Term], vectors: Collection[Var], exact: Collection[Term], by_work: bool = False
) -> Iterator[Plan]:
    """The parts have no defined names. `vectors` are always tables, and `exact` sizes always fixed."""
    free, terms = variables(parts), list(subterms(*parts))
    has_points = any(not term.type.is_concrete for term in terms)
    of_numbers = any(_gathers_numbers(variable.type) for variable in free)
    worlds = [(n - 1.0, (n, False)) for n in range(1, MOST_POINTS + 1 if has_points or of_numbers else 2)]
    worlds += [(n - 0.5, (n, True)) for n in range(1, 4) if of_numbers]
    if has_points and any(is_op(term, "card") for term in terms):
        worlds += [(2.5, (n, False)) for n in _named(parts) if n > MOST_POINTS][:4]
    needed = {v for term in terms for size in _exact_sizes(term) for v in size.free}
    needed |= {v for size in exact for v in size.free}
    ends = {v for term in terms for end in _ends(term) for v in end.free}
    counts = [v for v in free if v.type == REAL and is_integer(v) in parts and v in needed | ends]
    sizes = _ranked([[(v, Num(n)) for n in _admitted(v, parts)] for v in counts])
    if by_work:
        sizes = [(_work(fixed), fixed) for _, fixed in sizes]
    functions = [v for v in free if takes_forms(v.type) and v not in vectors]
    everywhere = {v for term in terms if is_unbounded(term) for v in term.free}
    # A table serves wherever only some values matter.
    choices = [
        [(v, form) for form in _forms(v)[: None if v in everywhere else _forms(v).index(None) + 1]]
        for v in functions
    ]
    found = [
        (a + b + (2 * c if by_work else c), Plan(*world, dict(fixed), dict(forms)))
        for (a, world), (b, fixed), (c, forms) in product(worlds, sizes, _ranked(choices))
    ]
    if not needed.issuperset(counts):
        fewer = _ranked([[(v, Num(n)) for n in _admitted(v, parts)] for v in counts if v in needed])
        formulas = _ranked([[(v, form) for form in _forms(v)] for v in functions])
        found += [
            (2.5 * bool(sizes) + a + b + c, Plan(*world, dict(fixed), dict(forms)))
            for (a, world), (b, fixed), (c, forms) in product(worlds[:3], fewer, formulas)
        ]
    return (plan for _, plan in sorted(found, key=lambda entry: entry[0]))


def plans_with_tables(
    parts: Sequence[Term], tables: Collection[Var], exact: Collection[Term]
) -> Iterator[Plan]:
    """For runs and vectors, where the sizes matter more than the forms: every size is fixed."""
    found = list(plans(parts, tables, exact, by_work=True))
    least = max((plan.sizes for plan in found), key=len, default={})
    seen: list[Plan] = []
    for plan in found:
        if ZERO in plan.sizes.values():  # with no steps, nothing else need be large
            plan.sizes.update({v: least[v] for v, size in plan.sizes.items() if size != ZERO})
        if len(plan.sizes) == len(least) and plan not in seen:
            seen.append(plan)
            yield plan


def _work(sizes: Sequence[tuple[Var, Term]]) -> float:
    """The cost of sizes that multiply, as the number of steps and the dimension do."""
    return log2(prod(whole(size) for _, size in sizes) or 3.5)


def _forms(function: Var) -> tuple[Form | None, ...]:
    is_function = function.type.args[0] != REAL or (
        function.type == SEQUENCE and is_named_as_function(function)
    )
    return FUNCTION_FORMS if is_function else SEQUENCE_FORMS


def _ranked(options: Sequence[Sequence[_T]]) -> list[tuple[float, tuple[_T, ...]]]:
    """Ways to take one of each, with their cost. Taking all from the same place is cheap."""
    lengths = [len(each) for each in options]
    alike = [tuple(min(n, length - 1) for length in lengths) for n in range(max(lengths, default=1))]
    mixed = islice(product(*(range(min(length, 5)) for length in lengths)), 700)
    costs = {places: max(places, default=0) + 0.6 + sum(places) / 4 for places in mixed}
    costs |= {places: max(places, default=0) for places in alike if all(lengths)}
    return [
        (costs[places], tuple(each[place] for each, place in zip(options, places, strict=True)))
        for places in sorted(costs, key=costs.__getitem__)[:_MOST_CHOICES]
    ]


def _admitted(size: Var, parts: Sequence[Term]) -> list[int]:
    own = [part for part in parts if part.free == {size}]
    tried = dict.fromkeys([*_SIZES[:6], *sorted([*_SIZES[6:], *_named(parts)])])
    return [n for n in tried if all(decide(replace(p, {size: Num(n)}), World()) is not False for p in own)]


def _named(parts: Sequence[Term]) -> list[int]:
    """The sizes at and just beyond the numerals of the statement."""
    numerals = (t.value for t in subterms(*parts) if isinstance(t, Num) and 3 < t.value < MOST_CASES - 2)
    return sorted({int(number) + step for number in numerals for step in (0, 1)})


def _gathers_numbers(kind: Type) -> bool:
    """Whether it is a set or a distribution of things that hold numbers, or holds such."""
    is_gathering = kind.name == "Dist" or (kind.name == "Fun" and kind.args[1] == BOOL)
    return (is_gathering and REAL in _leaves(kind)) or any(map(_gathers_numbers, kind.args))


def _leaves(kind: Type) -> set[Type]:
    return set().union(*map(_leaves, kind.args)) if kind.args else {kind}


def _exact_sizes(term: Term) -> tuple[Term, ...]:
    if is_op(term, "iid", "growth"):
        return term.args[1:]
    if is_op(term, "rec", "prod"):
        return term.args[::3]
    return (term.argument,) if isinstance(term, App) and is_kind("learners", term.function.type) else ()


def _ends(term: Term) -> tuple[Term, ...]:
    return (is_op(term, "and") and range_ends(Bound(0, REAL), term)) or ()


def is_unbounded(term: Term) -> bool:
    match term:
        case Op("forall" | "exists" as name, (Lam(kind, body),)) if kind in (REAL, SEQUENCE):
            guard = body.children[0] if name == "forall" and is_op(body, "implies") else body
            return not _ends(Op("and", tuple(conjuncts(guard)[:3])))
    return False
