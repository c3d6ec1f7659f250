"""A reading under conditions: tried at random points, and written as a claim."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple

from .arrays import drawn
from .quantities import UNDEFINED, Point, Quantity, names_in, text
from .signs import FRACTIONS
from .trees import Tree

# From the widest to the narrowest.
RANGES = {
    "": "R",
    "not negative": "[0, inf)",
    "positive": "(0, inf)",
    "probability": "[0, 1]",
    "weight": "(0, 1]",
    "fraction": "(0, 1)",
    "natural": "N",
    "count": "N",
    "sign": "{-1, 1}",
    "bit": "{0, 1}",
}
WEIGHTS = "weights"  # the structure of a sequence that adds up to 1
_DRAWS, _ENOUGH, _SMALL = 120, 14, 6


class Condition(NamedTuple):
    """That a quantity lies in one of the `RANGES`, or a formula."""

    name: str = ""
    range: str = ""
    formula: Tree | None = None
    is_needed: bool = False  # for the reading to be defined
    restates: bool = False  # the link, and so is never assumed
    structure: str = ""  # what the formula says of a matrix, for `arrays.drawn`; or `WEIGHTS`
    moment: tuple[str, Tree] | None = None  # what it says of a random variable, for `Point.moments`

    @property
    def names(self) -> set[str]:
        return names_in(self.formula) if self.formula else {self.name}


INDEPENDENT = Condition(structure="independent")  # of all that is random


@dataclass(frozen=True)
class Trial:
    goal: Tree
    quantities: Mapping[str, Quantity]
    conditions: tuple[Condition, ...]
    is_restated: bool = False  # the notes state a condition that says the same

    @property
    def ranges(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for name, own, *_ in sorted(self.conditions, key=lambda one: list(RANGES).index(one.range)):
            if own:
                is_open = found.get(name) == "positive" and own in ("probability", "natural")
                found[name] = {"probability": "weight", "natural": "count"}[own] if is_open else own
        return found

    def outcomes(self, is_large: bool = False) -> Iterator[bool]:
        """At points where the conditions hold. With `is_large`, counts are large and fractions small."""
        random, ranges, found = Random(0), self.ranges, 0
        checked = [one.formula for one in self.conditions if one.formula]
        limits = {
            name
            for node in self.goal.nodes
            if node.kind == "binder"
            for part in node.parts[1:3]
            for name in names_in(part)
        }

        # A condition such as n >= 100 must be met too.
        top = max((float(n.text) for one in checked for n in one.nodes if n.kind == "number"), default=0)

        # Values that an event sets equal must sometimes be so.
        events = (event for node in self.goal.nodes if node.text == "Pr" for event in node.nodes)
        tied = {name for event in events if event.text in ("=", "!=") for name in names_in(event)}

        sizes = dict.fromkeys((size for one in self.quantities.values() for size in one.sizes), 0)
        sizes |= {node.text: 0 for node in self.goal.nodes if node.kind == "size"}

        def draw(name: str) -> Any:
            if own := self.quantities[name].sizes:
                structures = {one.structure for one in self.conditions if one.name == name}
                return drawn([point.sizes[size] for size in own], structures, random)
            if name in tied and name not in ranges and random.random() < 0.75:
                return random.choice((-1, 0, 1))
            return usual(name) * (
                random.choice((1, round(top))) if top > _SMALL and is_unbounded(name) else 1
            )

        def is_unbounded(name: str) -> bool:
            return ranges.get(name, "") in ("", "not negative", "positive", "natural", "count")

        def usual(name: str) -> float:
            own, letter = ranges.get(name, ""), self.quantities[name].source.letter
            if own in ("count", "natural"):
                return (
                    random.randint(20, 140)
                    if is_large and name not in limits and letter in tuple("nmNT")
                    else random.randint(own == "count", _SMALL)
                )
            is_tolerance = is_large and own == "positive" and letter in FRACTIONS - {"p"}
            if own in ("fraction", "probability", "weight") or is_tolerance:
                is_small = is_large and own != "probability"
                return random.choice(
                    (random.uniform(0.01, 0.1 if is_small else 0.99),) * 3
                    + (0.001, 0.1 if is_small else 0.999)
                )
            if own in ("sign", "bit"):
                return random.choice((-(own == "sign"), 1))
            if own == "not negative" and random.random() < 0.15:
                return 0
            widest = 2 if self.quantities[name].is_letter else 4
            size = math.exp(random.uniform(-1.5, 1.5) * random.choice((0.4, 1, 1, widest)))
            return size if own else size * random.choice((1, 1, -1))

        for _ in range(_DRAWS):
            point = Point(self.quantities, draw, INDEPENDENT in self.conditions)
            point.sizes = {size: random.randint(2, 4) for size in sizes}
            point.moments = {
                (one.name, one.moment[0]): one.moment[1] for one in self.conditions if one.moment
            }
            with suppress(*UNDEFINED, RecursionError):
                for one in self.conditions:
                    if one.formula and one.structure == WEIGHTS:
                        point.divide(one.name, point.value(one.formula.parts[0]))
                if all(map(point.value, checked)):
                    yield point.value(self.goal)
                    if (found := found + 1) == _ENOUGH:
                        return

    @property
    def is_defined(self) -> bool:
        return next(self.outcomes(), None) is not None

    @property
    def may_be_defined(self) -> bool:
        needed = tuple(one for one in self.conditions if one.is_needed)
        return self.is_defined or replace(self, conditions=needed).is_defined

    @property
    def seems_true(self) -> bool:
        count = 0
        for count, holds in enumerate(self.outcomes(), 1):  # noqa: B007
            if not holds:
                return False
        return count >= 3 and all(self.outcomes(is_large=True))

    def with_fewest(self) -> Trial:
        """Without the conditions that it seems not to need."""
        trial = self
        for condition in reversed(self.conditions):
            fewer = replace(trial, conditions=tuple(one for one in trial.conditions if one is not condition))
            trial = fewer if not condition.is_needed and fewer.seems_true else trial
        return trial


def _under_means(formula: Tree) -> Iterator[Tree]:
    return (node for mean in formula.nodes if mean.kind == "mean" for node in mean.nodes)


def claim_lines(trial: Trial) -> tuple[list[str], list[str]]:
    """The lines of the claim's head, and the conditions among them that a reader should know of."""
    ranges, declared, random, listed = trial.ranges, [], [], []
    formulas = [trial.goal, *(one.formula for one in trial.conditions if one.formula)]
    used = set[str]().union(*map(names_in, formulas))
    sizes = {node.text for formula in formulas for node in formula.nodes if node.kind == "size"}
    has_matrices = sizes or any(one.sizes for one in trial.quantities.values())
    has_poles = any(node.text == "log" or node.kind == "div" for node in _under_means(trial.goal))
    for name, one in trial.quantities.items():
        own = ranges.get(name, "")
        if name not in used:
            continue
        if one.is_random:
            index, first, last = (text(part, 3) for part in one.family.parts) if one.family else ("", "", "")
            # A logarithm or a reciprocal must be bounded too.
            members = RANGES[own].replace("inf)", "bound]").replace("R", "[-bound, bound]")
            members = re.sub(r"\(0, (?=.*\])", "[1/bound, ", members) if has_poles else members
            family = f"{name}[{index}] in {members} for {index} in {first}..{last}"
            random.append(family if one.family else f"{name} in {members}")
            listed.append(f"{name} is random, in {members}")
        elif one.sizes:
            space = f"matrices({', '.join(one.sizes)})" if one.sizes[1:] else f"R^{one.sizes[0]}"
            declared.append(f"{name} in {space}")
            listed.append(declared[-1])
        elif one.indices or one.is_vector:
            declared.append(f"{name} in {'Z -> ' * one.indices}{'R^dim' if one.is_vector else RANGES[own]}")
            listed += [f"each {name} in {RANGES[own]}"] * bool(own and own != one.sign and not one.is_vector)
        elif own:
            words = {
                "positive": f"{name} > 0",
                "not negative": f"{name} >= 0",
                "count": f"{name} in N; {name} >= 1",
                "fraction": f"0 < {name} < 1",
            }
            declared.append(words.get(own, f"{name} in {RANGES[own]}"))
            listed += declared[-1:] * (own != one.sign)
        if not one.sizes and has_matrices:
            declared.insert(0, f"{name} in R")
    declared += (f"{size} in N; {size} >= 1" for size in sorted(sizes))
    others = [text(one.formula) for one in trial.conditions if one.formula]
    head = [f"assume {'; '.join(declared + ['bound > 0'] * bool(random))}"] * bool(declared or random)
    if INDEPENDENT in trial.conditions:
        names = [name for name, one in trial.quantities.items() if one.is_random]
        listed.append(f"{' and '.join(names) if names[1:] else f'the members of {names[0]}'} are independent")
        random[0] = f"independent {random[0]}"
    head += [f"random {'; '.join(random)}"] * bool(random) + [f"assume {'; '.join(others)}"] * bool(others)
    unsaid = [one for one in others if f"0 < {one}" not in listed]
    return [*head, f"show {text(trial.goal)}"], [*listed, *unsaid]
