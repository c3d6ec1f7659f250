"""The value of a kernel term in a small world. It shares no code with the kernel's own evaluator.

Functions and sets are Python functions. A quantifier over the reals ranges over `NUMBERS`, `TINY` and `LAST`,
at which a sequence has reached its limit. Numbers within 10^-20 count as equal.
"""

from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import sympy

from tests.campaign.oracle import arithmetic
from tests.campaign.oracle.limits import Undefined, require
from workbench.kernel.build import TRUE, conj, variables
from workbench.kernel.sorts import BOOL, REAL, distribution_type, function_type
from workbench.kernel.terms import App, Bound, Def, Lam, Num, Op, Var

NUMBERS = [Fraction(n) for n in ("-2", "-1", "-1/2", "0", "1/3", "1/2", "1", "3/2", "2", "3")]
TINY, LAST, CLOSE = Fraction(1, 1000), Fraction(4), Fraction(1, 10**20)
PLACES = [Fraction(n) for n in (1, 2, 3)]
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

    def __init__(self, chances, sources):
        super().__init__(chances)
        self.sources = sources  # the distribution of each place


class World:
    """Each type variable has `size` members. A distribution is a list of (outcome, probability).

    No measurable set tells apart the first `merged` members.
    """

    def __init__(self, size, rng, merged=1):
        self.size, self.rng, self.merged, self.values = size, rng, merged, {}
        # Many guards ask that all values of a function are small, or whole, or not negative.
        self.outputs = rng.choice((NUMBERS, NUMBERS, NUMBERS[3:7], [Fraction(n) for n in range(3)]))

    def things(self, kind):
        match kind:
            case "Real", _:
                return [*NUMBERS, TINY, LAST]
            case "Bool", _:
                return [False, True]
            case "Pair", parts:
                return list(product(*map(self.things, parts)))
            case "Fun", (source, target) if source.is_variable or source == BOOL:
                points = self.things(source)
                rows = product(self.things(target), repeat=len(points))
                return [table(zip(points, row, strict=True)) for row in rows]
            case "Fun", (source, target) if source == target == REAL:
                # The indicators tell any two distributions on `NUMBERS` apart.
                return [*(table({x: Fraction(1)}, Fraction(0)) for x in NUMBERS), lambda x: x]
            case "Fun", (source, target) if source == REAL:
                values = self.things(target)
                return [table(zip(PLACES, row, strict=True), values[0]) for row in product(values, repeat=3)]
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
            case "Dist", (outcome,):
                return tuple((self.key(outcome, y), p) for y, p in x)
        return x

    def atom(self, kind, x):
        """The least measurable set that holds x."""
        match kind:
            case "Fun", (source, target):
                return tuple(self.atom(target, x(point)) for point in self.things(source))
            case "Pair", parts:
                return tuple(map(self.atom, parts, x))
        return max(x, self.merged - 1) if kind.is_variable else x

    def measurable(self, kind, function):
        if self.merged == 1:
            return True
        (source, target), seen = kind.args, {}
        pairs = ((self.atom(source, x), self.atom(target, function(x))) for x in self.things(source))
        return all(seen.setdefault(atom, image) == image for atom, image in pairs)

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
            case Op("forall", (Lam(_, Op("implies", (Op("carrier", (source, Bound(0))), rest))),)):
                return all(self.value(rest, (x, *stack)) for x, _ in self.value(source, (None, *stack)))
        values = [self.value(part, stack) for part in term.args]
        if term.name in SIGNS:
            return sign(*values) in SIGNS[term.name]
        try:
            if term.name in OPERATIONS:
                return OPERATIONS[term.name](self, term.args[0].type, *values)
            return calculate(term.name, *values)
        except Undefined:
            # Functions are total, and an axiom must hold whatever they are outside their domains.
            name = "draws" if term.name == "iid" else term.name
            return self.values.setdefault((name, term.type), self.random(term.type))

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

    def draws(self, kind, source_at, m):
        require(m.denominator == 1 and m >= 0)
        filler = self.things(kind.args[1].args[0])[0]  # what `choose` gives for a set of everything
        sources = [source_at(Fraction(i + 1)) for i in range(int(m))]
        chances = [
            (table(enumerate((x for x, _ in row), 1), filler), prod((p for _, p in row), start=Fraction(1)))
            for row in product(*sources)
        ]
        return Draws(chances, sources)

    def carrier(self, kind, distribution, x):
        if isinstance(distribution, Draws):
            one = distribution_type(kind.args[0].args[1])
            return all(self.carrier(one, d, x(Fraction(i))) for i, d in enumerate(distribution.sources, 1))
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


def _coin(_world, _kind, chance, heads, tails):
    require(0 <= chance <= 1)
    return [(x, p) for x, p in ((heads, chance), (tails, 1 - chance)) if p]


def _square(size, entries):
    places = [Fraction(i + 1) for i in range(int(size // 1))]
    return sympy.Matrix(len(places), len(places), [entries(i)(j) for i in places for j in places])


def _inverse(_world, _kind, size, entries):
    require((matrix := _square(size, entries)).det() != 0)
    inverse = matrix.inv()
    return lambda i: lambda j: Fraction(str(inverse[int(i) - 1, int(j) - 1]))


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
    "invertible": lambda w, k, size, entries: _square(size, entries).det() != 0,
    "inverse": _inverse,
    "inf": World.least,
    "least": World.least,
    "limit": lambda w, k, value, sequence: sign(value, sequence(LAST)) == 0,
    "measurable": World.measurable,
    **dict.fromkeys(("bounded", "integrable", "vc_finite"), lambda *_: True),
    "prob": _mean,
    "mean": _mean,
    "carrier": World.carrier,
    "uniform": World.uniform,
    "coin": _coin,
    "draws": World.draws,
    "iid": lambda w, k, source, m: w.draws(function_type(REAL, k), lambda _: source, m),
    "vc": lambda w, k, family: Fraction(max((n for n, c in w.counts(k, family) if c == 2**n), default=0)),
    "growth": World.growth,
    "labelings": World.labelings,
    "shatters": lambda w, k, family, t: w.labelings(k, family, t) == 2 ** len(w.members(k.args[0], t)),
}


def conclusions(formula, guard=TRUE):
    """Each thing that the formula concludes, after the guards that it stands behind."""
    match formula:
        case Op("implies", (condition, consequence)):
            return conclusions(consequence, conj(guard, condition))
        case Op("and", parts):
            return [pair for part in parts for pair in conclusions(part, guard)]
    return [(guard, formula)]


def fault_of(formula, trials=100, most_points=3):
    """A law must never be false, and each of its conclusions must be seen where its guards hold."""
    parts, names = conclusions(formula), variables([formula])
    unseen = set(parts)
    for trial in range(20 * trials):
        world = World(1 + trial % most_points, Random(trial), merged=1 + trial // 3 % 2)
        world.values = {variable: world.random(variable.type) for variable in names}
        for guard, conclusion in parts:
            if world.value(guard):
                if not world.value(conclusion):
                    return "false"
                unseen.discard((guard, conclusion))
        if trial >= trials and not unseen:
            return None
    return "never exercised"
