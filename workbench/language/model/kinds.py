"""The kinds of things that a claim speaks of, and the types that stand for them."""

from __future__ import annotations

from ...kernel.build import coordinates_of, rational
from ...kernel.sorts import BOOL, MATRIX, REAL, Type, function_type, match_type, set_type, substitute_type
from ...kernel.terms import Lam, Term, Var, lam
from .setting import EXAMPLE, HIDDEN, HYPOTHESIS, LEARNER, POINT, SAMPLE, D, H

SEQUENCE = function_type(REAL, REAL)

_KINDS = {
    "R": REAL,
    "X": POINT,
    "hypotheses": HYPOTHESIS,
    "classes": H.type,
    "distributions": D.type,
    "learners": LEARNER.type,
    "samples": SAMPLE,
    "examples": EXAMPLE,
    "sequences": SEQUENCE,
}
_DESCRIPTIONS = {
    REAL: "a number",
    BOOL: "a statement",
    POINT: "a point of X",
    HYPOTHESIS: "a hypothesis",
    SEQUENCE: "a sequence",
    MATRIX: "a matrix or a table",
    set_type(REAL): "a set of numbers",
}


def element_type(type_: Type) -> Type | None:
    return type_.args[0] if type_.name == "Fun" and type_.args[1] == BOOL else None


def is_class(type_: Type) -> bool:
    element = element_type(type_)
    return element is not None and element_type(element) is not None


def kind_named(word: str, point: Type) -> Type:
    return substitute_type(_KINDS[word], {POINT: point})


def is_kind(word: str, type_: Type) -> bool:
    """Whether things of this type are of that kind, for some type of points."""
    return match_type(_KINDS[word], type_, {})


def is_named_as_function(function: Term) -> bool:
    """A sequence is a function of a number too. Its name tells whether it is written `g(u)` or `a[i]`."""
    return isinstance(function, Var) and (function.name[0] in "fghFG" or function.name in ("phi", "psi"))


def follows(name: str, type_: Type) -> bool:
    """Whether binding this name to a thing of this type changes what is current."""
    return name in HIDDEN and match_type(HIDDEN[name].type, type_, {})


def describe(type_: Type) -> str:
    if type_ in _DESCRIPTIONS:
        return _DESCRIPTIONS[type_]
    for word in ("distributions", "samples", "learners"):
        if is_kind(word, type_):
            return f"a {word[:-1]}"
    if is_class(type_):
        return "a class"
    if (element := element_type(type_)) is not None:
        return f"a set whose members are each {describe(element)}"
    if type_.name == "Fun":
        return f"a function from {describe(type_.args[0])} to {describe(type_.args[1])}"
    return "an example" if type_.args[1:] == (BOOL,) else f"a point with {dimension_of(type_)} coordinates"


def function_of(variable: Var, body: Term, hint: str = "") -> Lam:
    """The λ over a bound variable, which keeps the name that its author wrote."""
    return Lam(variable.type, lam(variable, body).body, hint or variable.name.partition("#")[0])


def point_key(point: Term) -> tuple[object, ...]:
    """The same for two points whose coordinates are the same terms, or the same rational numbers."""
    return tuple(x if rational(x) is None else rational(x) for x in coordinates_of(point))


def dimension_of(point: Type) -> int:
    return 1 + dimension_of(point.args[1]) if point.name == "Pair" else 1
