"""What the words about classes mean, for any class. The checkers beside this file decide the same words."""

from __future__ import annotations

from ..build import (
    conj,
    disj,
    eq,
    exists,
    for_all_in,
    forall,
    fresh,
    function,
    image,
    implies,
    intersection,
    is_natural,
    le,
    some_in,
)
from ..sorts import REAL
from ..terms import Term, Var, lam, op, replace
from ..theorem import rule
from .classes import FormulaClass, data_of


@rule
def class_members(family: Term, hypothesis: Term) -> Term:
    """A class given by a formula holds just the functions that its allowed parameters give."""
    data = data_of(family, FormulaClass)
    names: dict[Var, Term] = {}
    for parameter in data.parameters:
        names[parameter] = fresh(parameter.name, REAL, hypothesis, *names.values())
    parameters = [name for name in names.values() if isinstance(name, Var)]
    x = fresh("x", hypothesis.type.args[0], *parameters)
    rest: Term = x
    for coordinate in data.coordinates[:-1]:
        names[coordinate], rest = op("fst", rest), op("snd", rest)
    names[data.coordinates[-1]] = rest
    member = lam(x, replace(conj(*data.domain, data.body), names))
    formula = conj(*(replace(condition, names) for condition in data.conditions), eq(hypothesis, member))
    for name in reversed(parameters):
        formula = exists(name, formula)
    return eq(family(hypothesis), formula)


@rule
def shatters_meaning(family: Term, points: Term) -> Term:
    """A class shatters a finite set if it agrees there with every labeling."""
    labels = fresh("L", points.type, family, points)

    def agrees(h: Term) -> Term:
        return for_all_in(points, lambda x: eq(h(x), labels(x)), h, labels)

    every = forall(labels, some_in(family, agrees, points, labels))
    return eq(op("shatters", family, points), conj(op("finite", points), every))


@rule
def labelings_meaning(family: Term, points: Term) -> Term:
    """The labelings of a finite set are its different intersections with the members of the class."""

    traces = image(family, function("h", points.type, lambda h: intersection(points, h), points))
    return implies(op("finite", points), eq(op("labelings", family, points), op("card", traces)))


@rule
def vc_meaning(family: Term) -> Term:
    """The VC dimension is the size of a largest shattered set, or 0 if there is none."""
    points, bound, vc = fresh("T", family.type.args[0], family), fresh("d", REAL, family), op("vc", family)
    shattered, size = op("shatters", family, points), op("card", points)
    largest = conj(
        is_natural(vc),
        forall(points, implies(shattered, le(size, vc))),
        disj(eq(vc, 0), exists(points, conj(shattered, eq(size, vc)))),
    )
    limited = exists(bound, forall(points, implies(shattered, le(size, bound))))
    return conj(implies(op("vc_finite", family), largest), implies(limited, op("vc_finite", family)))


@rule
def growth_meaning(family: Term, size: Term) -> Term:
    """The growth function is the most labelings that a set of at most so many points gets."""
    points, growth = fresh("T", family.type.args[0], family, size), op("growth", family, size)
    fits, count = conj(op("finite", points), le(op("card", points), size)), op("labelings", family, points)
    most = conj(
        forall(points, implies(fits, le(count, growth))), exists(points, conj(fits, eq(count, growth)))
    )
    return implies(is_natural(size), most)
