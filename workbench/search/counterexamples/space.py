"""Points, described so that a variable on a boundary stays on it when the others move."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import inf
from typing import NamedTuple

from flint import arb, ctx

from ...kernel import build
from ...kernel.terms import Num, Op, Term, Var, op, replace, subterms
from ..arithmetic.sample_points import exact_value
from .boundaries import boundaries
from .estimates import Estimate, Estimator, Margin, Unsupported, ball, floor
from .round_numbers import LARGEST_BITS, awkwardness, fraction, tidied

PRECISION = 192
_LARGEST_FORMULA = 20_000
_LONGEST_NUMERAL = 60
_USUAL_RANGE = 300
_LONGEST_RANGE = 5000
_FARTHEST = arb(2) ** (LARGEST_BITS // 2)


class Anchor(NamedTuple):
    term: Term
    estimate: Estimate


class Condition(NamedTuple):
    variables: frozenset[Var]
    margin: Margin


class Choice(NamedTuple):
    """A variable's value: `offset` away from the anchor, if any. An integer is then rounded as `up` says."""

    variable: Var
    offset: Fraction
    anchor: Anchor | None = None
    up: bool = True


Recipe = tuple[Choice, ...]  # an anchor mentions earlier variables only


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    shortfall: float  # by how much the assumptions fail; 0 where they hold
    margin: float  # positive where the conclusion fails

    @property
    def succeeds(self) -> bool:
        return self.shortfall == 0 and self.margin > 0

    @property
    def merit(self) -> tuple[float, float]:
        return -self.shortfall, self.margin


def precision_for(recipe: Sequence[Choice]) -> int:
    """Enough bits to see a third-order effect of the most extreme value, within reason."""
    bits = (max(c.offset.numerator.bit_length(), c.offset.denominator.bit_length()) for c in recipe)
    return min(PRECISION + 3 * max(bits, default=0), 4096)


class Space:
    """The points at which all `parts` but the last hold, among which one is sought where the last does."""

    def __init__(self, parts: Sequence[Term]) -> None:
        if sum(part.size for part in parts) > _LARGEST_FORMULA:
            raise Unsupported
        self.parts = parts
        self.variables = build.variables(parts)
        # Long ranges are costly, so they are tried only where the statement names a large number.
        numerals = (t.value for t in subterms(*parts) if isinstance(t, Num) and t.value <= _LONGEST_RANGE)
        self.estimator = Estimator(longest_range=_USUAL_RANGE + int(max(numerals, default=0)))
        self.budget = self.estimator.budget
        self.slots = {variable: self.estimator.slot(variable) for variable in self.variables}
        self.integers = {v for v in self.variables if build.is_integer(v) in parts}
        self.conditions = [Condition(part.free, self.estimator.margin(part)) for part in parts[:-1]]
        self.goal = self.estimator.margin(parts[-1])
        self.anchor = cache(lambda term: Anchor(term, self.estimator.number(term)))
        self.edges = {v: [self.anchor(t) for t in boundaries(v, parts[:-1])] for v in self.variables}
        self.turns = {v: [self.anchor(t) for t in boundaries(v, parts[-1:])] for v in self.variables}
        equations = [part for part in parts if isinstance(part, Op) and part.name == "eq"]
        self.solutions = {v: [self.anchor(t) for t in boundaries(v, equations)] for v in self.variables}

    def place(self, choice: Choice) -> bool:
        """Give the variable its value. False if it has none that could be written down."""
        self.budget.charge(8)
        value = ball(choice.offset)
        if choice.anchor is not None:
            self.budget.charge(choice.anchor.term.size)
            value += choice.anchor.estimate()
            # A constant of the statement can be written down as it stands, however extreme.
            constant = not (choice.offset or choice.anchor.term.free) and value.is_finite()
            if not constant and (not abs(value) < _FARTHEST or 0 < abs(value) * _FARTHEST < 1):
                return False
        if choice.variable in self.integers and (choice.anchor or choice.offset.denominator != 1):
            value = -floor(-value).mid() if choice.up else floor(value).mid()
        self.estimator.values[self.slots[choice.variable]] = value
        return True

    def attempt(self, recipe: Recipe, patient: bool = False) -> Trial:
        """Only a patient attempt measures by how much the assumptions fail."""
        precision, start = precision_for(recipe), self.budget.used
        with ctx.workprec(precision):
            shortfall = 0.0 if all(map(self.place, recipe)) else inf
            for condition in self.conditions:
                if shortfall and not patient:
                    break
                shortfall -= min(condition.margin(), 0)
            trial = Trial(recipe, shortfall, -inf if shortfall else self.goal())
        self.budget.charge(20 + (self.budget.used - start) * (precision // 600))
        return trial

    def centres(self, recipe: Recipe) -> dict[Var, Fraction]:
        """Each variable's value, nearly."""
        with ctx.workprec(precision_for(recipe)):
            for choice in recipe:
                self.place(choice)
        return {v: fraction(self.estimator.values[slot]) or Fraction(0) for v, slot in self.slots.items()}

    def terms(self, recipe: Recipe) -> dict[Var, Term]:
        """Each variable's value, exactly."""
        centres, found = self.centres(recipe), dict[Var, Term]()
        for variable, offset, anchor, up in recipe:
            if anchor is None and (offset.denominator == 1 or variable not in self.integers):
                found[variable] = Num(offset)
            elif anchor is None:
                found[variable] = Num(centres[variable])
            elif variable in self.integers:
                whole = exact_value(op("ceil" if up else "floor", replace(anchor.term, found) + offset))
                found[variable] = Num(centres[variable] if whole is None else whole)
            else:
                found[variable] = tidied(replace(anchor.term, found) + offset)
                if offset and not isinstance(found[variable], Num):
                    found[variable] = Num(centres[variable])
            # 3^20000 is better left as the statement has it.
            long = awkwardness(found[variable]) > _LONGEST_NUMERAL
            if long and anchor and not anchor.term.free and found[variable] == tidied(anchor.term):
                found[variable] = anchor.term
        return {variable: found[variable] for variable in self.variables}

    def fixed(self, variable: Var, value: Term) -> Choice:
        if isinstance(value, Num):
            return Choice(variable, value.value)
        return Choice(variable, Fraction(0), self.anchor(value))
