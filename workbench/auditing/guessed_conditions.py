"""The conditions that authors leave unsaid, guessed from the letters that they chose."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from .links import Link
from .quadratic import COORDINATE
from .quantities import Quantity, compared, names_in, quantity
from .reading import Reader
from .signs import COUNTS, DENSITIES, FRACTIONS, OF_ANY_SIGN, OFTEN_NUMBERS, RANDOM_SIGNS
from .stated_conditions import is_linear, restates, said_of
from .trees import ONE, ZERO, Tree, written
from .trials import WEIGHTS, Condition

_STAR = re.compile(r"\^\{(?:\*|\\star)\}")


def guesses(
    goal: Tree, reader: Reader, link: Link, around: Sequence[Tree], varying: Collection[str]
) -> Iterator[list[Condition]]:
    """From the likeliest on. `varying` are the letters that the sums and integrals `around` the goal bind."""
    quantities = reader.quantities_in(goal)
    if len(quantities) < 2 and is_linear(goal):
        return  # a guess at its sign would restate it
    # The letters that a definition brings in may have signs of their own, which the link does not show.
    shown = [
        one for one in quantities.values() if one.is_letter and one.source.letter in link.left + link.right
    ]
    # A sign is no mere convention under an absolute value.
    signed = {name for node in goal.nodes if node.text == "abs" for name in names_in(node)}
    is_under_mean = any(one.kind == "mean" for one in around)
    fixed = [one for one in shown if not (one.is_random or one.name in varying)]
    said = {one.name: said_of(one.source.text, link) for one in fixed}
    constants = [one for one in fixed if one.name not in signed and _is_constant(one, is_under_mean)]
    factors = {part for node in goal.nodes if node.kind == "mul" for part in node.parts}

    positive = [Condition(one.name, "positive") for one in constants if said[one.name] != "any"]
    if {"Pr", "E"} <= {node.text for node in goal.nodes} and not signed:  # as Markov's inequality needs
        unsigned = (
            one for one in shown if one.is_random and one.source.text not in link.usage.called("normal")
        )
        positive += [Condition(one.name, "not negative") for one in unsigned if not link.is_of_any_sign]
    yield [*positive, *_of_densities(factors, quantities)]

    usual = [
        Condition(one.name, own) for one in constants if (own := _usual_range(one, said[one.name], link))
    ]
    exponents = {node.parts[1].text for node in goal.nodes if node.kind == "pow"}
    usual = [one for one in usual if not (one.name == "p" and "p" in exponents)]  # the order of a norm
    usual += _of_labels(goal) if len(quantities) > 1 else ()  # else that would restate the link
    weights = {name for name in map(_weight, factors) if quantity(name) in factors}
    yield usual + [Condition(name, "fraction") for name in said if name in weights and said[name] != "any"]

    gaps = () if around else _gaps(goal, quantities)
    yield [one for one in gaps if one.formula and not restates(one.formula, goal, reader)]
    yield _distributions(goal, quantities)


def _is_constant(letter: Quantity, is_under_mean: bool) -> bool:
    """Under a mean, most letters may vary."""
    name, below = letter.source.letter, letter.source.parts[0]
    may_vary = is_under_mean and (letter.indices or below.letters or name not in OFTEN_NUMBERS | COUNTS)
    is_random_sign = name in RANDOM_SIGNS and (letter.indices or below.text in ("i", "j"))
    return not (letter.is_vector or name in OF_ANY_SIGN or may_vary or is_random_sign)


def _of_densities(factors: Iterable[Tree], quantities: Mapping[str, Quantity]) -> Iterator[Condition]:
    for name in dict.fromkeys(sorted(one.text for one in factors if one.kind == "quantity")):
        own = quantities[name]
        if own.source.kind == "apply" and not own.is_vector and own.source.parts[0].text in DENSITIES:
            yield Condition(name, "not negative")


def _usual_range(letter: Quantity, said: str, link: Link) -> str:
    if letter.indices or said == "any":
        return ""
    is_fraction = letter.source.letter in FRACTIONS and not said
    is_count = letter.source.text in COUNTS - link.usage.called("measure")
    return "count" if is_count else "fraction" if is_fraction else ""


def _of_labels(goal: Tree) -> Iterator[Condition]:
    """What events set equal to both 1 and -1 is a label."""
    equations = {node.parts for node in goal.nodes if node.text == "=" and node is not goal}
    for side, value in sorted(equations, key=lambda sides: sides[0].key):
        if side.kind == "quantity" and value == ONE and (side, Tree("neg", "", (ONE,))) in equations:
            yield Condition(side.text, "sign")


def _weight(factor: Tree) -> str:
    """The t of a factor 1 - t, as in a convex combination."""
    match factor:
        case Tree("add", _, (Tree("number", "1"), Tree("neg", _, (Tree("quantity", name, ()),)))):
            return name
    return ""


def _gaps(goal: Tree, quantities: Mapping[str, Quantity]) -> list[Condition]:
    """That a factor such as f(x) - f^* is not negative."""
    found = []
    for factor in (part for side in goal.parts if side.kind == "mul" for part in side.parts):
        match factor:
            case Tree("add", _, (Tree("quantity", own, ()), Tree("neg", _, (Tree("quantity", best, ()),)))):
                stars = [bool(_STAR.search(written(quantities[name].source))) for name in (own, best)]
                is_gap = stars == [False, True] and quantities[own].source.text != COORDINATE
                found += [Condition(formula=compared(">=", factor, ZERO))] * is_gap
    return found


def _distributions(goal: Tree, quantities: Mapping[str, Quantity]) -> list[Condition]:
    """That weights such as q(x), or the p_i of an entropy, add up to 1."""
    found = []
    in_logarithms = {name for node in goal.nodes if node.text == "log" for name in names_in(node)}
    for total in (node for node in goal.nodes if (node.kind, node.text) == ("binder", "sum")):
        index, first, last, body = total.parts
        is_whole = first == ONE and last.kind == "quantity" and not last.parts
        for weight in (one for one in body.nodes if one.kind == "quantity" and one.parts == (index,)):
            own = quantities[weight.text]
            is_called = own.source.kind == "apply" and written(own.source.parts[1]) == index.text
            name = own.source.parts[0] if is_called else own.source
            is_law = name.text in DENSITIES and (is_called or own.name in in_logarithms)
            if is_whole and is_law and not own.is_vector and body != weight:
                whole = compared("=", replace(total, parts=(index, first, last, weight)), ONE)
                found.append(Condition(own.name, "probability"))
                found.append(Condition(own.name, formula=whole, structure=WEIGHTS))
    return found
