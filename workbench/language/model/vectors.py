"""Vectors and convexity, as definitions. A vector of dimension d is a sequence that is read on 1..d.

Arithmetic works on the sequences as they are. Where a vector is handed to a function or put in a set,
`vector` sets its other entries to 0, so that nothing can depend on them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ...kernel.build import TRUE, conj, eq, for_all_in, forall, ge, implies, integer_range, le, point, spine
from ...kernel.sorts import REAL, Type, function_type, set_type
from ...kernel.terms import Def, Lam, Num, Term, Var, lam, op, retype, subterms
from .kinds import SEQUENCE, dimension_of

_d, _c, _i, _p, _t = map(Var, "dcipt")
_u, _v, _w = (Var(name, SEQUENCE) for name in "uvw")
_PLACES = integer_range(1, _d)


def defined(name: str, parameters: tuple[Var, ...], body: Term) -> Def:
    for parameter in reversed(parameters):
        body = lam(parameter, body)
    return Def(name, body)


def _total(summand: Term) -> Term:
    return op("sum", _PLACES, lam(_i, summand))


VECTOR = defined("vector", (_d, _u, _i), op("ite", _PLACES(_i), _u(_i), 0))
# Every sequence stands for a vector, but only those that `vector` leaves alone are the members of a set.
SPACE = defined("space", (_d, _u), TRUE)
VECTORS = defined("vectors", (_d, _u), eq(_u, VECTOR(_d, _u)))
ZERO = defined("zero", (_i,), Num(0))
ARITHMETIC = {
    "add": defined("plus", (_u, _v, _i), _u(_i) + _v(_i)),
    "sub": defined("minus", (_u, _v, _i), _u(_i) - _v(_i)),
    "neg": defined("opposite", (_u, _i), -_u(_i)),
    "mul": defined("times", (_c, _u, _i), _c * _u(_i)),
    "div": defined("over", (_u, _c, _i), _u(_i) / _c),
}
SAME = defined("same", (_d, _u, _v), forall(_i, implies(_PLACES(_i), eq(_u(_i), _v(_i)))))
DOT = defined("dot", (_d, _u, _v), _total(_u(_i) * _v(_i)))
NORM = defined("norm", (_d, _u), op("sqrt", _total(_u(_i) ** 2)))
ONE_NORM = defined("one_norm", (_d, _u), _total(op("abs", _u(_i))))
MAX_NORM = defined("max_norm", (_d, _u), -op("least", _PLACES, lam(_i, -op("abs", _u(_i)))))
P_NORM = defined("p_norm", (_d, _u, _p), _total(op("abs", _u(_i)) ** _p) ** (1 / _p))

_A, _B = Type("A"), Type("B")
_source, _target, _g = Var("A", set_type(_A)), Var("B", set_type(_B)), Var("g", function_type(_A, _B))
_MAPS = defined("maps", (_source, _target, _g), for_all_in(_source, lambda x: _target(_g(x)), _g, _target))


def maps(source: Term, target: Term) -> Term:
    """The set of the functions that take the one set into the other."""
    return retype(_MAPS, {_A: source.type.args[0], _B: target.type.args[0]})(source, target)


def over_vectors(kind: Type, dimension: Term) -> Term:
    """The set of all things of this type, with each sequence in it taken for a vector."""
    if kind == SEQUENCE:
        return SPACE(dimension)
    sides = [over_vectors(side, dimension) for side in kind.args] if kind.name == "Fun" else []
    return Lam(kind, TRUE, "x") if all(isinstance(side, Lam) for side in sides) else maps(*sides)


def _classifiers(name: str, has_bias: bool) -> Def:
    h, score = Var("h", set_type(SEQUENCE)), DOT(_d, _w, _u)
    member = eq(h, lam(_u, conj(VECTORS(_d, _u), ge(score + _c if has_bias else score, 0))))
    return defined(
        name, (_d, h), op("exists", lam(_w, op("exists", lam(_c, member)) if has_bias else member))
    )


CLASSES = {"linear": _classifiers("linear", False), "halfspaces": _classifiers("halfspaces", True)}


@cache
def coordinates(kind: Type) -> Def:
    """A number, or a point of R^2, R^3, …, as a sequence."""
    x, parts = Var("x", kind), []
    rest: Term = x
    while rest.type != REAL:
        parts.append(op("fst", rest))
        rest = op("snd", rest)
    for place, part in reversed(list(enumerate(parts, 1))):
        rest = op("ite", eq(_i, place), part, rest)
    return defined("coordinates", (x, _i), rest)


@cache
def as_point(kind: Type) -> Def:
    return defined("point", (_u,), point([_u(place + 1) for place in range(dimension_of(kind))]))


class Vector(NamedTuple):
    dimension: Term
    entries: Term

    def of_kind(self, kind: Type) -> Term:
        """As a sequence with no other entries, or as a point."""
        if kind == SEQUENCE:
            return VECTOR(self.dimension, self.entries)
        head, arguments = spine(self.entries)
        return arguments[0] if head == coordinates(kind) else as_point(kind)(self.entries)


def _on_a_space(name: str, kind: Type) -> Def:
    """Where the things of this kind are the vectors. With numbers the dimension is idle."""
    F, rho = Var("F", function_type(kind, REAL)), Var("rho")
    u, v, g = (Var(letter, kind) for letter in "uvg")

    def entries(x: Term) -> Term:
        return x if kind in (REAL, SEQUENCE) else coordinates(kind)(x)

    def at(x: Term) -> Term:
        return F(x if kind == REAL else Vector(_d, x).of_kind(kind))

    def work(name: str, *args: Term) -> Term:
        return op(name, *args) if kind == REAL else ARITHMETIC[name](*args)

    a, b = entries(u), entries(v)
    if name == "convex":
        between = at(work("add", work("mul", _t, a), work("mul", 1 - _t, b)))
        chord = implies(conj(le(0, _t), le(_t, 1)), le(between, _t * at(a) + (1 - _t) * at(b)))
        return defined(name, (_d, F), forall(u, forall(v, forall(_t, chord))))
    if name == "lipschitz":
        distance = op("abs", u - v) if kind == REAL else NORM(_d, work("sub", a, b))
        return defined(name, (_d, F, rho), forall(u, forall(v, le(op("abs", at(a) - at(b)), rho * distance))))
    rise = g * (v - u) if kind == REAL else DOT(_d, entries(g), work("sub", b, a))
    return defined(name, (_d, g, F, u), forall(v, ge(at(b), at(a) + rise)))


on_a_space: Callable[[str, Type], Def] = cache(_on_a_space)
OF_FUNCTIONS = ("convex", "lipschitz", "subgradient")
_FIXED = (VECTOR, SPACE, VECTORS, ZERO, SAME, DOT, NORM, ONE_NORM, MAX_NORM, P_NORM)
_BY_NAME = {constant.name: constant for constant in (*_FIXED, *ARITHMETIC.values(), *CLASSES.values())}


def _is_point(kind: Type) -> bool:
    return kind == REAL or (kind.name == "Pair" and kind.args[0] == REAL and _is_point(kind.args[1]))


def is_built_in(head: Term) -> bool:
    """Whether it is one of these definitions, and not a user's of the same name."""
    if not isinstance(head, Def):
        return False
    types, kind = [], head.type
    while kind.name == "Fun":
        types.append(kind.args[0])
        kind = kind.args[1]
    match head.name, types:
        case "maps", (Type("Fun", (source, _)), Type("Fun", (target, _)), *_):
            return head == retype(_MAPS, {_A: source, _B: target})
        case "coordinates", (first, _) if _is_point(first):
            return head == coordinates(first)
        case "point", _ if _is_point(kind):
            return head == as_point(kind)
        case ("convex" | "lipschitz", (_, Type("Fun", (space, _)), *_)) | ("subgradient", (_, space, *_)):
            return (space == SEQUENCE or _is_point(space)) and head == on_a_space(head.name, space)
    return _BY_NAME.get(head.name) == head


def use_of(term: Term) -> tuple[str, tuple[Term, ...]]:
    """The name of the definition of this module at the head, or an empty one; and the arguments."""
    head, arguments = spine(term)
    return head.name if isinstance(head, Def) and is_built_in(head) else "", arguments


def dimensions_in(*terms: Term) -> list[Term]:
    """Those of the vectors in these terms, unless they are bound there."""
    takers = {*OF_FUNCTIONS, *CLASSES, *(constant.name for constant in _FIXED if constant is not ZERO)}
    uses = (use_of(part) for part in subterms(*terms))
    return list(
        dict.fromkeys(args[0] for name, args in uses if name in takers and args and not args[0].loose)
    )
