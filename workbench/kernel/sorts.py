"""Types, and the signature of every built-in operation."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple


class KernelError(Exception):
    """The kernel refuses: a term is ill-typed, or evidence does not show what it claims."""


class Type(NamedTuple):
    """A name that is not built in is a type variable: any non-empty set."""

    name: str
    args: tuple[Type, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.args))})" if self.args else self.name

    @property
    def is_variable(self) -> bool:
        return not self.args and self.name not in ("Bool", "Real")

    @property
    def is_concrete(self) -> bool:
        """Whether it holds no type variable."""
        return not self.is_variable and all(arg.is_concrete for arg in self.args)


BOOL = Type("Bool")
# The one type of numbers. Being an integer is the predicate `int`, so no term needs a coercion.
REAL = Type("Real")


def function_type(*types: Type) -> Type:
    """The curried function type whose result is the last type."""
    return types[0] if len(types) == 1 else Type("Fun", (types[0], function_type(*types[1:])))


def pair_type(first: Type, second: Type) -> Type:
    return Type("Pair", (first, second))


def set_type(element: Type) -> Type:
    return function_type(element, BOOL)


def distribution_type(outcome: Type) -> Type:
    return Type("Dist", (outcome,))


def substitute_type(type_: Type, types: Mapping[Type, Type]) -> Type:
    if type_.is_variable:
        return types.get(type_, type_)
    return Type(type_.name, tuple(substitute_type(arg, types) for arg in type_.args))


def match_type(pattern: Type, actual: Type, found: dict[Type, Type]) -> bool:
    """Extend `found` so that it turns `pattern` into `actual`, if that can be done."""
    if pattern.is_variable:
        return found.setdefault(pattern, actual) == actual
    return (
        pattern.name == actual.name
        and len(pattern.args) == len(actual.args)
        and all(match_type(p, a, found) for p, a in zip(pattern.args, actual.args, strict=True))
    )


MATRIX = function_type(REAL, REAL, REAL)
_A, _B = Type("A"), Type("B")
_CLASS = set_type(set_type(_A))

# Argument types, then the result. Functions are total: outside its domain each has one unknown value.
# The operations on numbers are added from their rows in `functions`.
SIGNATURES: dict[str, tuple[Type, ...]] = {
    "not": (BOOL, BOOL),
    "implies": (BOOL, BOOL, BOOL),
    **dict.fromkeys(("eq", "ne"), (_A, _A, BOOL)),
    "ite": (BOOL, _A, _A, _A),
    **dict.fromkeys(("forall", "exists"), (set_type(_A), BOOL)),
    "choose": (set_type(_A), _A),
    "pair": (_A, _B, pair_type(_A, _B)),
    "fst": (pair_type(_A, _B), _A),
    "snd": (pair_type(_A, _B), _B),
    "finite": (set_type(_A), BOOL),
    "card": (set_type(_A), REAL),
    **dict.fromkeys(("sum", "prod"), (set_type(_A), function_type(_A, REAL), REAL)),
    # From a first index, the member there and a step, the member at an index.
    "rec": (REAL, _A, function_type(REAL, _A, _A), REAL, _A),
    # Of the matrix whose rows and columns are those from 1 to a number.
    "invertible": (REAL, MATRIX, BOOL),
    "inverse": (REAL, MATRIX, MATRIX),
    # The greatest lower bound of a function on a set. `least` is defined only where that is attained.
    **dict.fromkeys(("inf", "least"), (set_type(_A), function_type(_A, REAL), REAL)),
    # That a number is the limit of a sequence.
    "limit": (REAL, function_type(REAL, REAL), BOOL),
    # Numbers have the Borel sets, pairs and functions the product of their parts' measurable sets.
    "measurable": (function_type(_A, _B), BOOL),
    # A distribution measures every set and has a carrier of probability 1. It is finitely additive on all
    # sets, and countably additive on the measurable ones.
    "prob": (distribution_type(_A), set_type(_A), REAL),
    "mean": (distribution_type(_A), function_type(_A, REAL), REAL),
    # A quantity is `integrable` if the means of its absolute value, cut off at any height, have a bound.
    **dict.fromkeys(("bounded", "integrable"), (distribution_type(_A), function_type(_A, REAL), BOOL)),
    "carrier": (distribution_type(_A), _A, BOOL),
    # The distribution of g(x), for x drawn uniformly from a finite set.
    "uniform": (set_type(_A), function_type(_A, _B), distribution_type(_B)),
    # The distribution of the first value with the given probability, and else of the second.
    "coin": (REAL, _A, _A, distribution_type(_A)),
    # The distribution of m independent draws, as a sequence. Outside 1..m it holds `build.anything`.
    # In `draws` each place has a distribution of its own.
    "draws": (function_type(REAL, distribution_type(_A)), REAL, distribution_type(function_type(REAL, _A))),
    "iid": (distribution_type(_A), REAL, distribution_type(function_type(REAL, _A))),
    # `vc` is the VC dimension where `vc_finite` holds.
    "vc": (_CLASS, REAL),
    "vc_finite": (_CLASS, BOOL),
    "growth": (_CLASS, REAL, REAL),
    "labelings": (_CLASS, set_type(_A), REAL),
    "shatters": (_CLASS, set_type(_A), BOOL),
}

# The last argument of these is always a λ.
OVER_OUTCOMES = ("prob", "mean", "bounded", "integrable")
BINDERS = frozenset({"forall", "exists", "choose", "sum", "prod", "inf", "least", "limit", *OVER_OUTCOMES})


@lru_cache(maxsize=4096)
def result_type(name: str, arguments: tuple[Type, ...]) -> Type:
    if name in ("and", "or"):
        signature = (BOOL,) * (len(arguments) + 1)
    elif name in SIGNATURES:
        signature = SIGNATURES[name]
    else:
        raise KernelError(f"there is no operation {name!r}")
    if signature[:-1] == arguments:
        return signature[-1]
    found: dict[Type, Type] = {}
    if len(signature) != len(arguments) + 1 or not all(
        match_type(wanted, given, found) for wanted, given in zip(signature, arguments, strict=False)
    ):
        raise KernelError(f"{name} does not take ({', '.join(map(str, arguments))})")
    return substitute_type(signature[-1], found)
