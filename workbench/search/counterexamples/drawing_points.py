"""Drawing points that satisfy the assumptions: round ones first, then ever more extreme."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from flint import ctx

from ...kernel.terms import Num, Var, op, subterms
from .round_numbers import ROUND, fraction, magnitude
from .space import PRECISION, Anchor, Choice, Recipe, Space

_TRIES = 8
_ZERO = Fraction(0)
_SCALES = (1, 1, 2, 2, 3, 4, 6, 10, 20, 100, 300, 1000)  # the largest power of ten in a draw


class Sampler:
    def __init__(self, space: Space, irrational: bool) -> None:
        self.space = space
        self.random = Random(0)
        self._irrational = irrational
        self._numerals = [t.value for t in subterms(*space.parts) if isinstance(t, Num)] or [_ZERO]
        constants = (op("e"), op("exp", -1), op("log", 2), op("sqrt", 2), op("pi"))
        self._constants = [space.anchor(term) for term in constants]

    def draw(self, largest_scale: int) -> Recipe:
        """A point, which is a round one at scale 0. Assumptions that are hard to meet may fail at it."""
        space, random = self.space, self.random
        order = list(space.variables)
        if random.random() < 0.3:
            random.shuffle(order)
        # An equation fixes one of its variables once the others have values.
        order.sort(key=lambda v: bool(space.solutions[v]) and random.random() < 0.7)
        scale = min(random.choice(_SCALES), largest_scale)
        recipe: list[Choice] = []
        known: set[Var] = set()
        with ctx.workprec(PRECISION + 4 * scale):
            for variable in order:
                recipe.append(self._choose(variable, known, scale))
                known.add(variable)
        return tuple(recipe)

    def _choose(self, variable: Var, known: set[Var], scale: int) -> Choice:
        space = self.space
        ready = known | {variable}
        conditions = [c.margin for c in space.conditions if variable in c.variables and c.variables <= ready]
        solutions, edges, turns = (
            [anchor for anchor in anchors[variable] if anchor.term.free <= known]
            for anchors in (space.solutions, space.edges, space.turns)
        )
        others = [space.anchor(other) for other in space.variables if other in known]
        space.budget.charge(30)
        for attempt in range(_TRIES):
            dice = self.random.random()
            if solutions:
                choice = Choice(variable, _ZERO, self.random.choice(solutions))
            elif edges and dice < (0.6 if attempt else 0.35):
                choice = self._near(variable, self.random.choice(edges), edges, scale)
            elif (turns or others) and dice > 0.8:
                choice = self._near(variable, self.random.choice(turns * 2 + others), [], scale)
            elif self._irrational and 0.76 < dice <= 0.8 and variable not in space.integers:
                choice = Choice(variable, _ZERO, self.random.choice(self._constants))
            else:
                choice = Choice(variable, self._number(variable, scale))
            space.budget.charge(10)
            if space.place(choice) and all(condition() > 0 for condition in conditions):
                break
        return choice

    def _number(self, variable: Var, scale: int) -> Fraction:
        random, whole = self.random, variable in self.space.integers
        dice = random.random()
        if not scale or dice < 0.25:
            value = ROUND[int(len(ROUND) * random.random() ** 2)]
            return Fraction(value.denominator) if whole and value.denominator > 1 else value
        if dice < 0.3:
            return random.choice(self._numerals)
        sign = -1 if random.random() < 0.25 else 1
        if dice < 0.55:
            return Fraction(sign * random.randint(1, 40), 1 if whole else random.choice((4, 10, 40)))
        power = random.randint(0 if whole else -scale, scale)
        return sign * random.randint(1, 9) * Fraction(10) ** power

    def _near(self, variable: Var, anchor: Anchor, edges: list[Anchor], scale: int) -> Choice:
        random = self.random
        sign, dice = random.choice((-1, 1)), random.random()
        if variable in self.space.integers and dice < 0.8:
            return Choice(variable, Fraction(sign * (dice < 0.25)), anchor, up=random.random() < 0.7)
        if dice < 0.3:
            return Choice(variable, _ZERO, anchor)
        self.space.budget.charge(20 + anchor.term.size)
        span = anchor.estimate()
        if len(edges) > 1 and dice < 0.6:
            span = random.choice([edge for edge in edges if edge is not anchor]).estimate() - span
        size = fraction(span) if dice < 0.85 else None
        power = (magnitude(size) if size else 0) - random.randint(0, scale or 1)
        return Choice(variable, sign * random.choice((1, 1, 2, 5)) * Fraction(10) ** power, anchor)
