"""Ground instances of quantified facts, round by round, for a solver that sees no quantifiers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import product

from ...kernel.axioms.logic import instance, witness
from ...kernel.build import conjuncts
from ...kernel.terms import App, Lam, Op, Term
from ...kernel.theorem import Theorem, detach
from ...runtime.budget import check_time
from ..facts import Facts, integer_facts, split
from ..shapes import is_op, uses
from .matching import Terms, new_parts, values_for

# What is known of a term without being asked, such as that a probability is at most 1.
Background = Callable[[Term], Iterable[Theorem]]

_MAX_INSTANCES = 250

# The steps of a proof share their assumptions, and so ask for the same instances again and again.
instance_at = lru_cache(maxsize=4096)(instance)
witnessed = lru_cache(maxsize=4096)(witness)


class Instances:
    """The facts, and what has been drawn from them so far with the goal in view."""

    def __init__(self, goal: Term, facts: Facts, background: Background) -> None:
        self._background = background
        self._known: dict[Term, Theorem] = {fact.formula: fact for fact in facts}
        self._terms: list[Term] = []
        self._listed: dict[Term, int] = {}
        self._described: dict[Term, int] = {}
        self._seen: set[tuple[Term, bool]] = set()
        self._general: list[tuple[Op, bool]] = []
        self._made: set[tuple[Term, Term]] = set()
        self._read(goal, False)
        for fact in reversed(facts):
            self._read(fact.formula, True)

    @property
    def facts(self) -> Facts:
        return tuple(self._known.values())

    def grow(self) -> bool:
        """Make one more round of instances. False if there are none."""
        before, terms = len(self._made), Terms(self._terms)
        # The list grows in the loop, so a quantifier inside another is served in the same round.
        for quantified, holds in self._general:
            check_time()
            for value in values_for(quantified, terms):
                if (quantified, value) not in self._made and len(self._made) < _MAX_INSTANCES:
                    self._made.add((quantified, value))
                    theorem = instance_at(quantified, value)
                    self._add(theorem)
                    self._read(theorem.formula.children[quantified.name == "forall"], holds)
        return len(self._made) > before

    def _add(self, theorem: Theorem) -> None:
        for part in split(theorem):
            formula = part.formula
            if is_op(formula, "implies"):
                conditions = conjuncts(formula.args[0])
                if all(condition in self._known for condition in conditions):
                    self._add(detach(part, *(self._known[condition] for condition in conditions)))
                    continue
            self._known.setdefault(formula, part)

    def _read(self, formula: Term, holds: bool) -> None:
        self._terms += [term for term in new_parts(formula, self._listed) if not term.loose]
        for term in new_parts(formula, self._described, under_binders=False):
            for theorem in (*self._background(term), *integer_facts(term)):
                self._add(theorem)
        for quantified, truth in _quantifiers(formula, holds):
            if (quantified, truth) in self._seen:
                continue
            self._seen.add((quantified, truth))
            if truth == (quantified.name == "forall"):
                self._general.append((quantified, truth))
            elif not self._has_member(quantified):
                theorem = witnessed(quantified)
                self._add(theorem)
                self._read(theorem.formula.children[1], truth)

    def _has_member(self, quantified: Op) -> bool:
        """Whether the formula only says that a set is not empty, and a member is in hand."""
        body = quantified.args[0].children[0]
        return (
            quantified in self._known
            and isinstance(body, App)
            and any(isinstance(fact, App) and fact.function == body.function for fact in self._known)
        )


def after_one_round(goal: Term, facts: Facts, background: Background) -> Facts:
    instances = Instances(goal, facts, background)
    instances.grow()
    return instances.facts


@lru_cache(maxsize=1 << 14)
def _quantifiers(term: Term, holds: bool) -> tuple[tuple[Op, bool], ...]:
    return tuple(_outermost(term, holds))


def _outermost(term: Term, holds: bool) -> Iterator[tuple[Op, bool]]:
    """The outermost quantified parts, each with the truth value that a counterexample may give it."""
    match term:
        case Op("forall" | "exists", _):
            yield term, holds
        case Op("not", (inner,)):
            yield from _quantifiers(inner, not holds)
        case Op("implies", (condition, consequence)):
            yield from _quantifiers(condition, not holds)
            yield from _quantifiers(consequence, holds)
        case Op("and" | "or", parts):
            for part in parts:
                yield from _quantifiers(part, holds)
        case _ if not isinstance(term, Lam):
            yield from product(uses(("forall", "exists"), *term.children), (True, False))
