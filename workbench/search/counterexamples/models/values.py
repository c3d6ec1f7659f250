"""Values that may hold parameters. A number, a truth and a point's index are terms, and a pair is a tuple."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq

from ....kernel import functions
from ....kernel.arithmetic import Undecided
from ....kernel.build import FALSE, TRUE, conj, conjuncts, disj, negate
from ....kernel.sorts import BOOL, Type
from ....kernel.terms import Num, Term, op
from ...shapes import is_op
from ..estimates import Unsupported

Value = Any
ZERO, ONE = Num(0), Num(1)
LONGEST_ORDERED = 3  # of a longer sample one order stands for all
_LONGEST_NUMERAL = 2000  # bits


@dataclass(frozen=True)
class Row:
    """A function on the points 0, 1, …"""

    entries: tuple[Value, ...]

    def __call__(self, point: Term) -> Value:
        if isinstance(point, Num):
            return self.entries[int(point.value)]
        *cases, last = [(calculate("eq", point, Num(i)), entry) for i, entry in enumerate(self.entries)]
        return first_of(cases, last[1])


@dataclass(frozen=True)
class Subset:
    """Those of some different things whose flag holds."""

    flags: tuple[tuple[Value, Term], ...]
    equal: Callable[[Value, Value], Term] = field(compare=False)

    def __call__(self, member: Value) -> Term:
        return some(every([self.equal(member, x), flag]) for x, flag in self.flags)


@dataclass(frozen=True)
class Formula:
    """A function of a number, as a λ."""

    term: Term
    evaluate: Callable[[Term], Value] = field(compare=False)

    def __call__(self, argument: Term) -> Value:
        return self.evaluate(self.term)(argument)


@dataclass(eq=False)
class Lookup:
    """A function that has an entry for each argument that it has met, and a default for the rest."""

    equal: Callable[[Value, Value], Term]
    new_entry: Callable[[], Value | None]  # None once no entry may be added
    default: Value
    entries: dict[Value, Value] = field(default_factory=dict)
    uses_default: bool = False
    as_key: Callable[[Value], Value] = lambda argument: argument

    def __call__(self, argument: Value) -> Value:
        key = self.as_key(argument)
        if key in self.entries:
            return self.entries[key]
        earlier = [(self.equal(key, other), entry) for other, entry in self.entries.items()]
        if (entry := self.new_entry()) is None:
            self.uses_default = True
            return first_of(earlier, self.default)
        self.entries[key] = first_of(earlier, entry)
        return self.entries[key]


@dataclass(frozen=True, eq=False)
class Learner:
    """Its table has an entry for each short tuple of examples. On longer ones it is constant."""

    table: Lookup

    def __call__(self, size: Term) -> Callable[[Value], Value]:
        if whole(size) > LONGEST_ORDERED:
            self.table.uses_default = True
            return lambda _: self.table.default
        return lambda sample: self.table(tuple(sample(Num(i + 1)) for i in range(whole(size))))


@dataclass(frozen=True)
class Sample:
    """Its members from the first on; or the entries of a vector."""

    draws: tuple[Value, ...]

    def __call__(self, place: Term) -> Value:
        if isinstance(place, Num) and 1 <= place.value <= len(self.draws):
            return self.draws[int(place.value) - 1]
        if not self.draws:
            raise Unsupported
        *cases, last = [(calculate("le", place, Num(i + 1)), z) for i, z in enumerate(self.draws)]
        return first_of(cases, last[1])


@dataclass(frozen=True)
class Weights:
    """A distribution. Each outcome has a probability, and a condition under which that is positive."""

    outcomes: tuple[tuple[Value, Term, Term], ...]


def is_finite(kind: Type) -> bool:
    """Whether a small world has only finitely many things of this type."""
    return (
        kind == BOOL or kind.is_variable or (kind.name in ("Fun", "Pair") and all(map(is_finite, kind.args)))
    )


def whole(number: Term) -> int:
    if not isinstance(number, Num) or number.value.denominator != 1:
        raise Unsupported
    return int(number.value)


def calculate(name: str, *args: Term) -> Term:
    """An operation on numbers, worked out as far as its arguments are known."""
    numbers = [fmpq(*arg.value.as_integer_ratio()) for arg in args if isinstance(arg, Num)]
    if len(numbers) == len(args):
        with suppress(Undecided):
            result = numbers[0] == numbers[1] if name == "eq" else functions.calculate(name, *numbers)
            if isinstance(result, bool):
                return TRUE if result else FALSE
            if isinstance(result, fmpq) and result.height_bits() < _LONGEST_NUMERAL:
                return Num(Fraction(int(result.p), int(result.q)))
    match name, args:
        case "eq" | "le" | "ge" | "lt" | "gt", (a, b) if a is b:
            return FALSE if name in ("lt", "gt") else TRUE
        case "sub", (a, b) if a is b:
            return ZERO
        case ("mul" | "div", (Num(0), _)) | ("mul", (_, Num(0))):
            return ZERO
        case ("add", (Num(0), rest)) | ("add" | "sub", (rest, Num(0))) | ("mul", (Num(1), rest)):
            return rest
        case "mul" | "div" | "pow", (rest, Num(1)):
            return rest
        case "pow", (Num(1), _) | (_, Num(0)):
            return ONE
    return op(name, *args)


def total(summands: Iterable[Term]) -> Term:
    multiples = [calculate("mul", Num(times), term) for term, times in Counter(summands).items()]
    return _balanced("add", multiples) if multiples else ZERO


def _balanced(name: str, terms: Sequence[Term]) -> Term:
    """A long sum stays shallow."""
    if len(terms) < 8:
        return reduce(lambda a, b: calculate(name, a, b), terms)
    half = len(terms) // 2
    return calculate(name, _balanced(name, terms[:half]), _balanced(name, terms[half:]))


def extreme(name: str, terms: Iterable[Term]) -> Term:
    return _balanced(name, list(dict.fromkeys(terms)))


def denial(formula: Term) -> Term:
    if formula in (TRUE, FALSE):
        return FALSE if formula == TRUE else TRUE
    return formula.args[0] if is_op(formula, "not") else negate(formula)


def every(formulas: Iterable[Term]) -> Term:
    found: dict[Term, None] = {}
    for formula in formulas:
        if formula == FALSE:
            return FALSE
        found.update(dict.fromkeys(conjuncts(formula)))
    return conj(*found)


def some(formulas: Iterable[Term]) -> Term:
    found: dict[Term, None] = {}
    for formula in formulas:
        if formula == TRUE:
            return TRUE
        found.update(dict.fromkeys(formula.args if is_op(formula, "or") else [formula]))
    return disj(*found)


def choice(condition: Term, then: Value, otherwise: Value) -> Value:
    if condition in (TRUE, FALSE) or then == otherwise:
        return otherwise if condition == FALSE else then
    match then, otherwise:
        case Term(type=kind), _ if kind == BOOL and {then, otherwise} & {TRUE, FALSE}:
            return some([every([condition, then]), every([denial(condition), otherwise])])
        case Term(), _:
            return op("ite", condition, then, otherwise)
        case tuple(), _:
            return tuple(choice(condition, a, b) for a, b in zip(then, otherwise, strict=True))
        case Row(), Row():
            return Row(choice(condition, then.entries, otherwise.entries))
        case Subset(), Subset():
            things = dict.fromkeys(x for x, _ in (*then.flags, *otherwise.flags))
            return Subset(tuple((x, choice(condition, then(x), otherwise(x))) for x in things), then.equal)
        case Weights(), _:
            raise Unsupported
    return lambda argument: choice(condition, then(argument), otherwise(argument))


def first_of(cases: Sequence[tuple[Term, Value]], otherwise: Value) -> Value:
    for condition, value in reversed(cases):
        otherwise = choice(condition, value, otherwise)
    return otherwise
