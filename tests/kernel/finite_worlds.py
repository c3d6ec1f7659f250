"""The value of a kernel term in a small world. It shares no code with the kernel's own evaluator.

Functions and sets are Python functions. A quantifier over the reals ranges over `NUMBERS`, every function is
measurable, and numbers within 10^-20 count as equal.
"""

from fractions import Fraction
from itertools import product
from math import prod

from tests.campaign.oracle import arithmetic
from tests.campaign.oracle.limits import Undefined, require
from workbench.kernel.sorts import BOOL, REAL, distribution_type
from workbench.kernel.terms import App, Bound, Def, Lam, Num, Op, Var

NUMBERS = [Fraction(n) for n in ("-2", "-1", "-1/2", "0", "1/3", "1/2", "1", "3/2", "2", "3")]
CLOSE = Fraction(1, 10**20)
RENAMED = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "^"}
SIGNS = {"lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}


def calculate(name, *numbers):
    """An irrational value is replaced by a fraction that is far closer than `CLOSE`."""
    value = arithmetic.apply(RENAMED.get(name, name), *numbers)
    return value if arithmetic.exact(value) else arithmetic.ends(value)[0]


def sign(x, y):
    return 0 if abs(x - y) < CLOSE else 1 if x > y else -1


def table(pairs, otherwise=None):
    entries = dict(pairs)
    return lambda x: entries.get(x, otherwise)


class Draws(list):
    """A distribution of samples. Its carrier asks nothing of the places outside 1..m."""

    def __init__(self, chances, one_draw, m):
        super().__init__(chances)
        self.one_draw, self.places = one_draw, [Fraction(i + 1) for i in range(m)]


class World:
    """Each type variable has `size` members. A distribution is a list of (outcome, probability)."""

    def __init__(self, size, rng):
        self.size, self.rng, self.values = size, rng, {}
        # Many guards ask that all values of a function are small, or whole, or not negative.
        self.outputs = rng.choice((NUMBERS, NUMBERS, NUMBERS[3:7], [Fraction(n) for n in range(3)]))

    def things(self, kind):
        match kind:
            case "Real", _:
                return NUMBERS
            case "Bool", _:
                return [False, True]
            case "Pair", parts:
                return list(product(*map(self.things, parts)))
            case "Fun", (source, target) if source.is_variable or source == BOOL:
                points = self.things(source)
                rows = product(self.things(target), repeat=len(points))
                return [table(zip(points, row, strict=True)) for row in rows]
            case _, ():
                return list(range(self.size))
        raise NotImplementedError(f"no world lists every {kind}")

    def key(self, kind, x):
        """Things of one type are the same if their keys are."""
        match kind:
            case "Fun", (source, target):
                return tuple(self.key(target, x(point)) for point in self.things(source))
            case "Pair", parts:
                return tuple(map(self.key, parts, x))
        return x

    def random(self, kind, is_output=False):
        match kind:
            case "Real", _:
                return self.rng.choice(self.outputs if is_output else NUMBERS)
            case "Bool", _:
                return self.rng.random() < 0.6
            case "Pair", parts:
                return tuple(self.random(part, is_output) for part in parts)
            case "Fun", (source, target):
                return self._random_function(source, target)
            case "Dist", (outcome,):
                drawn = [self.random(outcome) for _ in range(self.rng.randint(1, 3))]
                shares = [self.rng.randint(1, 4) for _ in drawn]
                return [(x, Fraction(share, sum(shares))) for x, share in zip(drawn, shares, strict=True)]
        return self.rng.randrange(self.size)

    def _random_function(self, source, target):
        """On the reals it is a step, which induction can climb. Elsewhere it is filled in on demand."""
        if source == REAL and self.rng.random() < 0.5:
            edge, below, above = self.random(REAL), self.random(target, True), self.random(target, True)
            return lambda x: below if x <= edge else above
        entries = {}

        def function(x):
            if (key := self.key(source, x)) not in entries:
                entries[key] = self.random(target, True)
            return entries[key]

        return function

    def value(self, term, stack=()):
        match term:
            case Bound(index):
                return stack[index]
            case Var():
                return self.values[term]
            case Num(number):
                return number
            case App(function, argument):
                return self.value(function, stack)(self.value(argument, stack))
            case Lam(_, body):
                return lambda x: self.value(body, (x, *stack))
            case Def(_, body):
                return self.value(body)
            case Op("and" | "or" as name, parts):
                return (all if name == "and" else any)(self.value(part, stack) for part in parts)
            case Op("implies", (condition, consequence)):
                return not self.value(condition, stack) or self.value(consequence, stack)
            case Op("ite", (condition, then, otherwise)):
                return self.value(then if self.value(condition, stack) else otherwise, stack)
        values = [self.value(part, stack) for part in term.args]
        if term.name in SIGNS:
            return sign(*values) in SIGNS[term.name]
        try:
            if term.name in OPERATIONS:
                return OPERATIONS[term.name](self, term.args[0].type, *values)
            return calculate(term.name, *values)
        except Undefined:
            # Functions are total, and an axiom must hold whatever they are outside their domains.
            return self.values.setdefault(term.name, self.random(term.type))

    def members(self, kind, members):
        """Of a set of this type. A set of reals that goes past the listed ones counts as infinite."""
        require(self.is_finite(kind, members))
        return [x for x in self.things(kind.args[0]) if members(x)]

    def is_finite(self, kind, members):
        return kind.args[0] != REAL or not any(members(Fraction(x, 7)) for x in (-99, 1, 99))

    def equal(self, kind, x, y):
        return sign(x, y) == 0 if kind == REAL else self.key(kind, x) == self.key(kind, y)

    def choose(self, kind, members):
        things = self.things(kind.args[0])
        return next(filter(members, things), things[0])

    def least(self, kind, members, function):
        require(values := [function(x) for x in self.things(kind.args[0]) if members(x)])
        return min(values)

    def uniform(self, kind, members, function):
        require(points := self.members(kind, members))
        return [(function(x), Fraction(1, len(points))) for x in points]

    def iid(self, kind, distribution, m):
        require(m.denominator == 1 and m >= 0)
        filler = self.things(kind.args[0])[0]  # what `choose` gives for a set of everything
        chances = [
            (table(enumerate((x for x, _ in row), 1), filler), prod((p for _, p in row), start=Fraction(1)))
            for row in product(distribution, repeat=int(m))
        ]
        return Draws(chances, distribution, int(m))

    def carrier(self, kind, distribution, x):
        if isinstance(distribution, Draws):
            one = distribution_type(kind.args[0].args[1])
            return all(self.carrier(one, distribution.one_draw, x(i)) for i in distribution.places)
        return any(self.equal(kind.args[0], x, outcome) for outcome, _ in distribution)

    def traces(self, kind, family, points):
        return len({tuple(map(h, points)) for h in self.members(kind, family)})

    def counts(self, kind, family):
        """(Size, number of labelings) for each set of points."""
        sets = [self.members(kind.args[0], part) for part in self.things(kind.args[0])]
        return [(len(points), self.traces(kind, family, points)) for points in sets]

    def labelings(self, kind, family, part):
        return Fraction(self.traces(kind, family, self.members(kind.args[0], part)))

    def growth(self, kind, family, n):
        require(n.denominator == 1 and n >= 0)
        return Fraction(max(count for size, count in self.counts(kind, family) if size <= n))


def _recursion(_world, _kind, first, member, step, time):
    """The axiom gives the first member at any first index, whole or not."""
    require((time - first).denominator == 1 and time >= first)
    for done in range(int(time - first)):
        member = step(first + done)(member)
    return member


def _mean(_world, _kind, distribution, quantity):
    return sum((p * quantity(x) for x, p in distribution), Fraction(0))


# From the world, the type of the first argument, and the values of all. The rest is arithmetic.
OPERATIONS = {
    "not": lambda w, k, x: not x,
    "neg": lambda w, k, x: -x,
    "int": lambda w, k, x: sign(x, round(x)) == 0,
    "eq": World.equal,
    "ne": lambda w, k, x, y: not w.equal(k, x, y),
    "forall": lambda w, k, test: all(map(test, w.things(k.args[0]))),
    "exists": lambda w, k, test: any(map(test, w.things(k.args[0]))),
    "choose": World.choose,
    "pair": lambda w, k, x, y: (x, y),
    "fst": lambda w, k, pair: pair[0],
    "snd": lambda w, k, pair: pair[1],
    "finite": World.is_finite,
    "card": lambda w, k, members: Fraction(len(w.members(k, members))),
    "sum": lambda w, k, members, f: sum(map(f, w.members(k, members)), Fraction(0)),
    "prod": lambda w, k, members, f: prod(map(f, w.members(k, members)), start=Fraction(1)),
    "rec": _recursion,
    "inf": World.least,
    "least": World.least,
    **dict.fromkeys(("measurable", "bounded", "vc_finite"), lambda *_: True),
    "prob": _mean,
    "mean": _mean,
    "carrier": World.carrier,
    "uniform": World.uniform,
    "iid": World.iid,
    "vc": lambda w, k, family: Fraction(max((n for n, c in w.counts(k, family) if c == 2**n), default=0)),
    "growth": World.growth,
    "labelings": World.labelings,
    "shatters": lambda w, k, family, t: w.labelings(k, family, t) == 2 ** len(w.members(k.args[0], t)),
}
