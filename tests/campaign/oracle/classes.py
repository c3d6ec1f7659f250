"""The labelings of a class that a formula gives: finite parameters are tried, and real ones eliminated."""

from fractions import Fraction
from itertools import product

from .arithmetic import SIGNS, exact
from .kinds import REALS
from .limits import NoOpinion, known
from .things import Set
from .trees import free_names

GRID = {1: [(x,) for x in (-2, -1, 0, 1, 3)], 2: [(0, 0), (1, 0), (0, 1), (-1, -1), (2, 1)]}


def feasible(constraints):
    """Fourier-Motzkin. A constraint `(strict, (c, a, b, …))` says that c + a*p + b*q + … is >= 0, or > 0."""
    while constraints and len(next(iter(constraints))[1]) > 1:
        above = [(strict, row) for strict, row in constraints if row[-1] > 0]
        below = [(strict, row) for strict, row in constraints if row[-1] < 0]
        constraints = {(strict, row[:-1]) for strict, row in constraints if row[-1] == 0}
        for (s, upper), (t, lower) in product(above, below):
            row = tuple(a / upper[-1] - b / lower[-1] for a, b in zip(upper[:-1], lower[:-1], strict=True))
            constraints.add((s or t, row))
    return all(row[0] > 0 if strict else row[0] >= 0 for strict, row in constraints)


def degree(tree, unknowns):
    """In the unknowns: 0, 1, or more for all that is not linear."""
    if tree[0] in ("name", "number"):
        return int(tree[1] in unknowns)
    if tree[0] == "apply":  # a number before a bracket
        tree = ("*", tree[1], ("^", *tree[2:]) if len(tree) > 3 else tree[2])
    degrees = [degree(part, unknowns) for part in tree[1:] if isinstance(part, tuple)]
    return max(degrees) if tree[0] in ("+", "-") else sum(degrees) * (1 if tree[0] == "*" else 2)


class Family(Set):
    def __init__(self, tree, meaning):
        super().__init__(lambda _: known(None), draw=self.member)
        _, self.coordinates, self.body, conditions = tree
        self.meaning = meaning
        listed = {c[1][1]: known(meaning.value(c[2], {}).listed) for c in conditions if c[0] == "in"}
        self.conditions = [c for c in conditions if c[0] != "in"]
        if set(free_names(*self.conditions)) & set(self.coordinates):
            raise NoOpinion
        self.axes = [listed.pop(name, None) for name in self.coordinates]
        taken = {*listed, *self.coordinates}
        self.real = [name for name in free_names(self.body, *self.conditions) if name not in taken]
        self.choices = [dict(zip(listed, values, strict=True)) for values in product(*listed.values())]

    def member(self, rng):
        values = rng.choice(self.choices) | {name: REALS.draw(rng) for name in self.real}
        if any(self.axes) or not all(self.meaning.value(tree, values) for tree in self.conditions):
            raise NoOpinion

        def labels(x):
            point = zip(self.coordinates, x if isinstance(x, tuple) else (x,), strict=True)
            return self.meaning.value(self.body, values | dict(point))

        return Set(labels, name=f"the member at {values}")

    def ways(self, tree, truth, values):
        """Sets of constraints, one of which holds just if the formula has this truth value."""
        kind = tree[0]
        if kind == "not":
            return self.ways(tree[1], not truth, values)
        if kind in ("and", "or"):
            left, right = (self.ways(part, truth, values) for part in tree[1:])
            return [a | b for a, b in product(left, right)] if (kind == "and") == truth else left + right
        gap = ("-", *tree[1:])
        if kind not in SIGNS or degree(gap, self.real) > 1:
            raise NoOpinion
        units = [{name: Fraction(name == unit) for name in self.real} for unit in (None, *self.real)]
        constant, *moved = (self.meaning.value(gap, values | unit) for unit in units)
        if not exact(constant, *moved):
            raise NoOpinion
        up = (constant, *(value - constant for value in moved))
        rows = {1: up, -1: tuple(-entry for entry in up)}
        signs = SIGNS[kind] if truth else {-1, 0, 1} - SIGNS[kind]
        if signs == {0}:
            return [{(False, row) for row in rows.values()}]
        return [{(0 not in signs, rows[sign])} for sign in sorted(signs - {0})]

    def labelings(self, points):
        points = [x if isinstance(x, tuple) else (x,) for x in points]
        if not all(type(x) is int or exact(x) for point in points for x in point):
            raise NoOpinion
        for point in points:
            if any(axis is not None and x not in axis for x, axis in zip(point, self.axes, strict=True)):
                raise NoOpinion
        found = set()
        for choice in self.choices:
            cells = [((), set())]
            for condition in self.conditions:
                cells = [((), cell | way) for _, cell in cells for way in self.ways(condition, True, choice)]
            for point in points:
                values = choice | dict(zip(self.coordinates, map(Fraction, point), strict=True))
                ways = [
                    (truth, way) for truth in (False, True) for way in self.ways(self.body, truth, values)
                ]
                self.meaning.spend(len(cells) * len(ways) * 3)
                cells = [
                    ((*labels, truth), cell | way)
                    for (labels, cell), (truth, way) in product(cells, ways)
                    if feasible(cell | way)
                ]
            found.update(labels for labels, _ in cells)
        return found

    def ground(self):
        """Points on which to count labelings, and whether they are all that matter."""
        if None not in self.axes:
            return sorted(set(product(*self.axes))), True
        if any(self.axes) or len(self.axes) not in GRID:
            raise NoOpinion
        return GRID[len(self.axes)], False
