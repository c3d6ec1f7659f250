"""Upper bounds over a whole domain: points as unknowns, and one class inside another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace as changed
from itertools import pairwise

from ..build import FALSE, conj, disj, eq, forall, implies, is_integer, le, lt, negate, variables
from ..smt import Theory
from ..sorts import KernelError
from ..terms import Op, Term, Var, op, replace
from ..theorem import rule
from .classes import FormulaClass, class_term, data_of
from .witnesses import at_most, require_impossible


def unknown_points(data: FormulaClass, size: int) -> list[tuple[Var, ...]]:
    return [tuple(Var(f"point {i} {j}") for j in range(data.dimension)) for i in range(size)]


def _precedes(first: Sequence[Var], second: Sequence[Var]) -> Term:
    """The lexicographic order, in which any finite set of points can be listed."""
    formula = FALSE
    for a, b in zip(reversed(first), reversed(second), strict=True):
        formula = lt(a, b) if formula == FALSE else conj(le(a, b), disj(lt(a, b), formula))
    return formula


def all_given(data: FormulaClass, size: int, labelings: Sequence[int]) -> Term:
    """That the unknown points lie in the domain, in increasing order, and get each of the labelings."""
    if size < 1 or any(labeling >> size for labeling in labelings):
        raise KernelError("expected some points, and labelings of just those")
    points = unknown_points(data, size)
    places = [dict(zip(data.coordinates, point, strict=True)) for point in points]
    parts = [_precedes(*pair) for pair in pairwise(points)]
    parts += [replace(part, place) for place in places for part in data.domain]
    for copy, labeling in enumerate(labelings):
        member = {name: Var(f"member {copy} {j}") for j, name in enumerate(data.parameters)}
        parts += [replace(part, member) for part in data.conditions]
        for i, place in enumerate(places):
            holds = replace(data.body, member | place)
            parts.append(holds if labeling >> i & 1 else negate(holds))
    return conj(*parts)


def require_never_all(data: FormulaClass, size: int, labelings: Sequence[int], by: Theory) -> None:
    """Any `size` distinct points of the domain, in lexicographic order, lack one of the labelings."""
    require_impossible(all_given(data, size, labelings), by)


@rule
def never_all_labelings(family: Term, size: int, labelings: tuple[int, ...], by: Theory) -> Term:
    """If any `size` points lack one of these labelings, no set that large is shattered."""
    require_never_all(data_of(family, FormulaClass), size, labelings, by)
    return at_most(family, size - 1)


def conditions_of(body: Term) -> tuple[list[Term], bool]:
    """The parts of an `or`, and True; or those of an `and`, and False. One part can force that label."""
    label = isinstance(body, Op) and body.name == "or"

    def parts(formula: Term) -> list[Term]:
        joins = isinstance(formula, Op) and formula.name == ("or" if label else "and")
        return [part for child in formula.children for part in parts(child)] if joins else [formula]

    return parts(body), label


def singling_out(size: int, label: bool) -> list[int]:
    """The labelings that give the label to just one point."""
    return [1 << i if label else (1 << size) - 1 - (1 << i) for i in range(size)]


@rule
def singled_out(family: Term, counts: tuple[int, ...], by: Theory) -> Term:
    """Some condition singles out each point of a shattered set, and none does so for more than its count."""
    data = data_of(family, FormulaClass)
    parts, label = conditions_of(data.body)
    if len(parts) != len(counts):
        raise KernelError("expected a count for each condition")
    for part, count in zip(parts, counts, strict=True):
        require_never_all(changed(data, body=part), count + 1, singling_out(count + 1, label), by)
    return at_most(family, sum(counts))


@rule
def embedding(family: Term, larger: Term, point: tuple[Term, ...], member: tuple[Term, ...]) -> Term:
    """If maps of the points and of the parameters keep all labels, a shattered set has a shattered image."""
    data, image = data_of(family, FormulaClass), data_of(larger, FormulaClass)
    for terms, allowed in ((point, data.coordinates), (member, data.parameters)):
        if any(not term.free.issubset(allowed) for term in terms):
            raise KernelError("points are mapped without the parameters, and parameters without the point")
    values = dict(zip(image.coordinates, point, strict=True))
    values.update(zip(image.parameters, member, strict=True))
    context = list(data.domain + data.conditions)
    for part in (*image.domain, *image.conditions):
        if (needed := replace(part, values)) not in context:
            require_impossible(conj(*context, negate(needed)), "real")
            context.append(needed)
    require_impossible(conj(*context, negate(eq(data.body, replace(image.body, values)))), "real")
    return _no_larger(family, larger)


@rule
def restatement(family: Term, body: Term) -> Term:
    """A class keeps its members when its formula gives way to one that says the same."""
    data = data_of(family, FormulaClass)
    same = implies(conj(*data.domain, *data.conditions), eq(data.body, body))
    for name in variables([same]):
        same = forall(name, same)
    return implies(same, _no_larger(family, class_term(changed(data, body=body))))


def _no_larger(family: Term, larger: Term) -> Term:
    small, large = op("vc", family), op("vc", larger)
    bounded = conj(op("vc_finite", family), is_integer(small), le(small, large))
    return implies(op("vc_finite", larger), bounded)
