"""The plain conditions under which a reading may hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .definedness import for_definedness
from .guessed_conditions import guesses
from .links import Link
from .moments import moments
from .quadratic import vector_of
from .quantities import MOST_INDEPENDENT, Quantity, compared, quantity
from .reading import Reader
from .signs import RANDOM_VECTORS
from .stated_conditions import stated
from .trees import NOTHING, ZERO, Tree, bound_by, limits_of
from .trials import INDEPENDENT, Condition, Trial


def trials(
    goal: Tree, reader: Reader, link: Link, around: Sequence[Tree], given: Sequence[Condition]
) -> Iterator[Trial]:
    """With more and more conditions: those that the notes state, and then each round of guesses.

    `around` are the sums, integrals and means of the link, if the goal is only what stands within them.
    """
    is_under_mean = any(one.kind == "mean" for one in around)
    bound = {letter for one in around if one.kind == "binder" for letter in bound_by(one.parts[0])}
    quantities = reader.quantities_in(goal)
    varying = {name for name, one in quantities.items() if one.is_letter and one.source.text in bound}
    ranging = {
        name for name in varying if not (quantities[name].indices or quantities[name].source.parts[0].parts)
    }
    nearby, is_restated = stated(goal, reader, link, around, ranging)
    formulas = [*(one.formula for one in nearby if one.formula), goal]
    random = {name for name, one in quantities.items() if one.is_random}
    drawn = {name for name, one in quantities.items() if is_under_mean and one.source.text in RANDOM_VECTORS}
    conditions = [
        *(Condition(name, one.sign, is_needed=True) for name, one in quantities.items() if one.sign),
        *(one for formula in formulas for one in for_definedness(formula, random | drawn)),
        *(one for one in given if one.formula is None or one.names <= quantities.keys()),
        *nearby,
    ]
    starts_below_0 = any(one.kind == "binder" and limits_of(one)[0].kind == "neg" for one in around)
    wide = {name for name, one in quantities.items() if one.is_letter and link.is_of_any_sign}
    wide |= varying if starts_below_0 else set()
    conditions = [_widened(one, one.name in varying, one.name in wide) for one in conditions]
    # A claim cannot assume anything of a single outcome.
    conditions = [one for one in conditions if not (one.formula and _outside_means(one.formula) & random)]
    yield Trial(goal, quantities, tuple(dict.fromkeys(conditions)), is_restated)
    # Under a condition they need not be, and nobody writes the covariance of what is.
    may_depend = reader.is_conditional or any("cov" in text.lower() for text in link.left + link.right)
    are_independent = not may_depend and _are_independent([quantities[name] for name in random], link)
    # Values that are moved to fit a moment may leave a range.
    guessed = list(guesses(goal, reader, link, around, varying))
    ranged = {one.name for own in (conditions, *guessed) for one in own if one.range}
    laws = [one for one in moments(goal, reader, link) if one.name not in ranged]
    for more in (*guessed, laws + [INDEPENDENT] * are_independent):
        if more:
            conditions += more
            yield Trial(goal, quantities, tuple(dict.fromkeys(conditions)))


def _are_independent(random: Sequence[Quantity], link: Link) -> bool:
    """Whether the notes say so of all that is random: of one family, or of a few letters in one sentence."""
    sources = [vector_of(one.source) for one in random]
    if not sources or any(one.kind != "name" or one.parts[1] is not NOTHING for one in sources):
        return False
    is_family = len(random) == 1 and random[0].indices == 1 and sources[0].parts[0].kind == "name"
    # X_i and X_j may be the same, and X may be made of X_1.
    are_apart = {one.parts[0].kind for one in sources} in ({"nothing"}, {"number"})
    are_few = 1 < len(random) <= MOST_INDEPENDENT and are_apart
    letters = {one.text for one in sources}
    return (is_family or are_few) and any(letters <= {*group} for group in link.usage.independent)


def _outside_means(formula: Tree) -> set[str]:
    own = {formula.text} if formula.kind == "quantity" else set()
    return set() if formula.kind == "mean" else own.union(*map(_outside_means, formula.parts))


def _widened(condition: Condition, is_bound: bool, is_signed: bool) -> Condition:
    """To be defined, a letter is not kept to less than its limits or the prose give it."""
    if is_signed and condition.is_needed and condition.range in ("positive", "not negative"):
        return Condition(formula=compared("!=", quantity(condition.name), ZERO), is_needed=True)
    return condition._replace(range="natural") if is_bound and condition.range == "count" else condition
