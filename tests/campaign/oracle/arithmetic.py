"""Numbers are fractions where they can be, and otherwise mpmath's intervals."""

import math
import operator
from fractions import Fraction
from functools import lru_cache

from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import to_rational

from .limits import NoOpinion, require

iv = MPIntervalContext()
iv.prec = 300
# mpmath's intervals for exp and its like can miss the value by a last digit.
SLACK = 1 + iv.mpf([-1, 1]) / 2**290
HUGE = 10**9
RING = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
SIGNS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


def is_number(thing):
    return isinstance(thing, (Fraction, iv.mpf))


def exact(*numbers):
    return all(type(number) is Fraction for number in numbers)


def interval(x):
    return iv.mpf(x.numerator) / x.denominator if exact(x) else x


def ends(x):
    if exact(x):
        return x, x
    if not abs(x).b < HUGE**9 or any(end[2] < -5000 for end in x._mpi_):
        raise NoOpinion
    return tuple(Fraction(*map(int, to_rational(end))) for end in x._mpi_)


def compare(relation, x, y):
    if x is y:
        return 0 in SIGNS[relation]
    if exact(x, y):
        return (x > y) - (x < y) in SIGNS[relation]
    gap = interval(x) - interval(y)
    possible = {-1: gap.a < 0, 0: gap.a <= 0 <= gap.b, 1: gap.b > 0}
    answers = {sign in SIGNS[relation] for sign, is_possible in possible.items() if is_possible}
    if len(answers) != 1:
        raise NoOpinion
    return answers.pop()


def rounded(direction, x):
    low, high = map(direction, ends(x))
    if low != high:
        raise NoOpinion
    return Fraction(low)


def is_integer(x):
    return compare("=", x, rounded(math.floor, x))


def exp(x):
    if exact(x) and x == 0:
        return Fraction(1)
    if not abs(interval(x)).b < HUGE:
        raise NoOpinion
    return iv.exp(interval(x)) * SLACK


def log(x, base=None):
    require(compare(">", x, Fraction(0)))
    if exact(x) and x == 1:
        return Fraction(0)
    if base is None:
        return iv.log(interval(x)) * SLACK
    value = iv.log(interval(x)) / iv.log(base) * SLACK
    whole = round(ends(value)[0])
    return Fraction(whole) if exact(x) and Fraction(base) ** whole == x else value


def power(base, exponent):
    zero = Fraction(0)
    if exact(exponent) and exponent.denominator == 1 and 0 <= exponent <= 64 and not exact(base):
        return base ** int(exponent) if exponent else Fraction(1)
    if compare("=", base, zero):
        require(compare(">=", exponent, zero))
        return Fraction(compare("=", exponent, zero))
    if compare("<", base, zero):
        require(is_integer(exponent))
        return apply("*", Fraction(-1 if rounded(math.floor, exponent) % 2 else 1), power(-base, exponent))
    if exact(base, exponent) and exponent.denominator <= 2:
        halved = exponent.denominator == 2
        root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator)) if halved else base
        bits = abs(exponent) * (root.numerator * root.denominator - 1).bit_length()
        if root**exponent.denominator == base and bits < 20_000:
            return root**exponent.numerator
    return exp(apply("*", exponent, log(base)))


def binomial(n, k):
    require(all(is_integer(x) and compare(">=", x, Fraction(0)) for x in (n, k)))
    if not exact(n, k) or min(k, n - k) > 500:
        raise NoOpinion
    return Fraction(math.comb(int(n), int(k)))


def extreme(pick, numbers):
    if exact(*numbers):
        return pick(numbers)
    best = numbers[0]
    for number in numbers[1:]:
        if compare("<" if pick is min else ">", number, best):
            best = number
    return best


def wave(function, at_zero):
    return lambda x: Fraction(at_zero) if exact(x) and x == 0 else function(interval(x)) * SLACK


FUNCTIONS = {
    "e": lambda: iv.exp(1),
    "pi": lambda: +iv.pi,
    "^": power,
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "exp": exp,
    "log": log,
    "ln": log,
    "log2": lambda x: log(x, 2),
    "log10": lambda x: log(x, 10),
    "sin": wave(iv.sin, 0),
    "cos": wave(iv.cos, 1),
    "sinh": wave(lambda x: (exp(x) - exp(-x)) / 2, 0),
    "cosh": wave(lambda x: (exp(x) + exp(-x)) / 2, 1),
    "tanh": wave(lambda x: 1 - 2 / (exp(2 * x) + 1), 0),
    "abs": abs,
    "floor": lambda x: rounded(math.floor, x),
    "ceil": lambda x: rounded(math.ceil, x),
    "min": lambda *numbers: extreme(min, numbers),
    "max": lambda *numbers: extreme(max, numbers),
    "binom": binomial,
}


@lru_cache(maxsize=1 << 16)
def at_fractions(name, *numbers):
    """One object for each such value, by which two irrational numbers can be known to be equal."""
    return FUNCTIONS[name](*numbers)


def apply(name, *numbers):
    if name not in RING:
        return at_fractions(name, *numbers) if exact(*numbers) else FUNCTIONS[name](*numbers)
    if name == "-" and numbers[0] is numbers[1]:
        return Fraction(0)
    if name == "/":
        require(compare("!=", numbers[1], Fraction(0)))
    if exact(*numbers):
        return RING[name](*numbers)
    if name in "*/" and any(exact(x) and x == 0 for x in numbers):
        return Fraction(0)
    return RING[name](*map(interval, numbers))
