"""Vectors, and functions of them. The number 0 also stands for the zero vector of any dimension."""

from fractions import Fraction
from functools import partial, reduce

from .arithmetic import compare, exact, is_number
from .limits import NoOpinion, any_of, known, require
from .things import Function, Vector, is_zero, same

ZERO, ONE, TWO, HALF = Fraction(0), Fraction(1), Fraction(2), Fraction(1, 2)


def _entries(x):
    if type(x) is Vector:
        return x
    return (known(x if is_number(x) else None),)


def _paired(u, v):
    if is_zero(u) != is_zero(v):
        size = len(_entries(v if is_zero(u) else u))
        return zip(*((ZERO,) * size if is_zero(x) else _entries(x) for x in (u, v)), strict=True)
    if (type(u) is not type(v) and Vector in (type(u), type(v))) or len(_entries(u)) != len(_entries(v)):
        raise NoOpinion
    return zip(_entries(u), _entries(v), strict=True)


def _total(applied, numbers):
    return reduce(partial(applied, "+"), numbers, ZERO)


def dot(applied, u, v):
    return _total(applied, (applied("*", *pair) for pair in _paired(u, v)))


def calculate(applied, name, *operands):
    """Where an operand is a vector. `applied` does arithmetic on numbers."""
    match name, *operands:
        case "+" | "-", u, v:
            return Vector(applied(name, *pair) for pair in _paired(u, v))
        case "*", Vector() as u, Vector() as v:
            return dot(applied, u, v)
        case ("*", c, Vector() as u) | ("*" | "/", Vector() as u, c) if is_number(c):
            return Vector(applied(name, x, c) for x in u)
    raise NoOpinion


def norm(applied, u, power=TWO):
    require(compare(">=", power, ONE))
    sizes = [applied("abs", x) for x in _entries(u)]
    if len(sizes) == 1:
        return sizes[0]
    total = _total(applied, (applied("^", x, power) for x in sizes))
    return applied("sqrt", total) if exact(power) and power == 2 else applied("^", total, ONE / power)


def max_norm(applied, u):
    return applied("max", *(applied("abs", x) for x in _entries(u)))


class Ridge(Function):
    """The largest of some affine functions. Only of these can the oracle know that they are convex."""

    def __init__(self, applied, domain, pieces):
        super().__init__(lambda x: applied("max", *self._heights(x)), domain, f"the largest of {pieces}")
        self.applied, self.pieces = applied, pieces

    def _heights(self, x):
        return [self.applied("+", dot(self.applied, slope, x), level) for slope, level in self.pieces]

    def slopes_at(self, x):
        heights = self._heights(x)
        top = self.applied("max", *heights)
        return [piece[0] for piece, y in zip(self.pieces, heights, strict=True) if compare("=", y, top)]


def _points(meaning, function):
    return known(function if isinstance(function, Function) else None).domain.some_members(meaning.rng)


def _false_by_example(fails, examples):
    return not known(any_of(fails, examples) or None)


def convex(meaning, function):
    def fails(ends):
        middle = meaning.applied("*", HALF, meaning.applied("+", *ends))
        chord = meaning.applied("*", HALF, meaning.applied("+", *map(function.at, ends)))
        return compare(">", function.at(middle), chord)

    if isinstance(function, Ridge):
        return True
    points = _points(meaning, function)
    return _false_by_example(fails, [(u, v) for u in points for v in points])


def lipschitz(meaning, function, rho):
    applied = meaning.applied

    def fails(ends):
        rise = applied("-", *map(function.at, ends))
        return compare(">", rise, applied("*", rho, norm(applied, applied("-", *ends))))

    if isinstance(function, Ridge) and all(compare("<=", norm(applied, g), rho) for g, _ in function.pieces):
        return True
    points = _points(meaning, function)
    return _false_by_example(fails, [(u, v) for u in points for v in points])


def subgradient(meaning, g, function, u):
    applied = meaning.applied

    def fails(v):
        return compare("<", function.at(v), applied("+", function.at(u), dot(applied, g, applied("-", v, u))))

    if isinstance(function, Ridge) and any(same(g, slope) for slope in function.slopes_at(u)):
        return True
    return _false_by_example(fails, _points(meaning, function))
