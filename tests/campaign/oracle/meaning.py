"""The value of a term or a formula in one world, read from left to right."""

from fractions import Fraction
from random import Random

from . import matrices, vectors
from .arithmetic import RING, SIGNS, apply, compare, exact, is_integer, is_number
from .classes import Family
from .kinds import small_count
from .limits import NoOpinion, OutOfSteps, Undefined, known, maybe, require
from .things import Matrix, Row, Set, Vector, same
from .words import BINDERS, BINDING_FORMS, CALLS, FORMS

TRIED_FOR_BOUND_NAMES = [Fraction(text) for text in ("0", "1", "-1", "1/2", "2", "1/100", "-3/2", "3", "50")]
INFINITY = ("infinity",)
_CALLS, _BINDERS = CALLS | FORMS, BINDERS | BINDING_FORMS


class Meaning:
    """`values` maps names to what they stand for. A name without a value leaves the oracle in doubt."""

    def __init__(self, steps, sees_order=False, may_choose=False, witnesses=()):
        self.steps, self.sees_order, self.may_choose = steps, sees_order, may_choose
        self.numbers, self.rng = [*witnesses, *TRIED_FOR_BOUND_NAMES], Random(0)
        self.outside = None  # if it is set, functions are total, and have this value outside their domains
        self.is_assuming = False

    def spend(self, steps):
        self.steps -= steps
        if self.steps < 0:
            raise OutOfSteps

    def value(self, tree, values):
        self.spend(1)
        kind, *parts = tree
        if kind == "name":
            return known(values.get(parts[0]))
        if kind in ("number", "constant"):
            return parts[0]
        if kind in SIGNS:
            return self.related(kind, parts, values)
        if kind in RING or kind in ("^", "e", "pi"):
            return self.applied(kind, *[self.value(part, values) for part in parts])
        match tree:
            case ("call", word, *arguments):
                found = _CALLS[word](self, *[self.value(part, values) for part in arguments])
                self.spend(len(found.listed or ()) // 4 if isinstance(found, Set) else 0)
                return found
            case ("bind", word, variable, over, body):
                members = self.value(over, values)
                return _BINDERS[word](self, members, lambda x: self.value(body, values | {variable: x}))
            case ("where", variables, body, *arguments):
                given = [self.value(part, values) for part in arguments]
                return self.value(body, values | dict(zip(variables, given, strict=True)))
            case ("not", formula):
                return not self.value(formula, values)
            case ("and" | "or", *_):
                return self.settled_by(kind == "or", parts, values)
            case ("implies", condition, consequence):
                return self.settled_by(True, [("not", condition), consequence], values)
            case ("if", condition, then, otherwise):
                return self.value(then if self.value(condition, values) else otherwise, values)
            case ("in", member, members):
                x = self.value(member, values)
                return self.value(members, values).has(x)
            case ("apply", *_):
                return self.at(*[self.value(part, values) for part in parts])
            case ("class", *_):
                return Family(tree, self)
        raise NoOpinion

    def related(self, relation, sides, values):
        numbers = [self.value(side, values) for side in sides if side != INFINITY]
        if INFINITY in sides:
            if not exact(*numbers):
                raise NoOpinion
            return compare(relation, *(Fraction(side == INFINITY) for side in sides))
        if is_number(numbers[0]) and is_number(numbers[1]):
            return compare(relation, *numbers)
        return same(*numbers) == known({"=": True, "!=": False}.get(relation))

    def at(self, function, argument, exponent=None):
        """`K(a)^2` squares the bracket if K is a number, and the value if K is a function."""
        if is_number(function):
            return self.applied(
                "*", function, argument if exponent is None else self.applied("^", argument, exponent)
            )
        if isinstance(function, Vector):
            require(is_integer(known(argument if is_number(argument) else None)))
            require(compare(">=", argument, Fraction(1)) and compare("<=", argument, Fraction(len(function))))
        if isinstance(function, tuple):  # outside its places, nothing is known of a sample
            value = function[small_count(self.applied("-", argument, Fraction(1)), len(function) - 1)]
        else:
            value = function.has(argument) if isinstance(function, Set) else function.at(argument)
        return value if exponent is None else self.applied("^", value, exponent)

    def applied(self, name, *numbers):
        if {Matrix, Row}.intersection(map(type, numbers)):
            return matrices.calculate(self.applied, name, *numbers)
        if Vector in map(type, numbers):
            self.spend(2)
            return vectors.calculate(self.applied, name, *numbers)
        try:
            number = apply(name, *numbers)
        except Undefined:
            if self.outside is None:
                raise
            return self.outside
        self.spend(0 if exact(number) else 6)
        return number

    def settled_by(self, decisive, parts, values):
        """`or` if True is decisive, `and` if False is. After a doubtful part, nothing is surely undefined."""
        doubtful = False
        for tree in parts:
            try:
                if self.value(tree, values) == decisive:
                    return decisive
            except NoOpinion:
                doubtful = True
            except Undefined:
                if not doubtful:
                    raise
        if doubtful:
            raise NoOpinion
        return not decisive

    def tried(self, members):
        """The members at which a quantifier is looked at."""
        if members.of_numbers:
            return [x for x in self.numbers if maybe(members.has, x)]
        return members.some_members(self.rng)
