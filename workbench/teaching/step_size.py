"""Which step of a proof is too large: one that needs as much as the whole exercise does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ..checking.outline import Context
from ..faults import Place
from ..kernel.sorts import KernelError
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..language.model.claims import Formula
from ..search.arithmetic.relevance import literals
from ..search.arithmetic.sample_points import is_falsified
from ..search.facts import Facts, assuming, with_facts
from ..search.frames import Premises
from ..search.methods.lemmas import Lemma
from ..search.probability.setting_lemmas import size_facts
from ..search.quantifiers.closing import close
from ..search.shapes import is_numeric, is_op, uses
from ..search.steps import solve
from .evidence import CALCULUS, CLAIM, FACT, MONOTONICITY, TANGENT, Piece, Pieces, Weighing, theorems_in
from .spelling import amounts_to, cores, is_a_sign, is_one_rule, restates, tidied

_OF_FUNCTIONS = (MONOTONICITY, TANGENT)
# To name one of these says how a proof would go, and not why it goes through.
_ONLY_PLANS = ("induction", "telescoping")
_PIECEWISE = ("abs", "min", "max", "ite", "floor", "ceil")


@dataclass(eq=False)
class Taken:
    """A step that holds. `earlier` are the statements that stand before it, whether it names them or not."""

    formula: Formula
    premises: Premises
    theorem: Theorem
    earlier: Facts
    names_method: bool = False
    is_written: bool = True  # else it is the goal of a block, which its last statement gives

    @property
    def context(self) -> Context:
        return self.premises.frame.context


@dataclass
class Argument:
    """A proof that the kernel has accepted."""

    goal: Term
    context: Context
    theorem: Theorem
    steps: Sequence[Taken]
    lemmas: Mapping[str, Argument]  # the student's own, which are part of the proof


class TooLarge(NamedTuple):
    place: Place
    message: str


class _Size(NamedTuple):
    own: Pieces
    claims: Pieces  # the instances of named claims
    facts: Facts  # the earlier statements that it needs


@dataclass
class Scales:
    """Weighs the steps of one proof."""

    argument: Argument
    is_supplied: Callable[[Place], bool] = lambda _: False
    _sizes: dict[Taken, _Size] = field(default_factory=dict)

    def too_large(self, exercise: Term, may_be_small: bool = True) -> TooLarge | None:
        """A lemma serves another `exercise` than its own goal. Unless `may_be_small`, it needs two pieces."""
        reviewed: set[Taken] = set()
        while True:
            needed = self._needed()
            found = ((step, self._fault(step, needed, exercise, may_be_small)) for step in reversed(needed))
            step, fault = next(((step, fault) for step, fault in found if fault), (None, None))
            if step is None or fault is None:
                return self._in_lemmas(needed, exercise)
            if step in reviewed:
                return TooLarge(step.formula.place, fault)
            reviewed.add(step)
            self._review(step)

    def total(self, needed: Sequence[Taken]) -> set[object]:
        """The evidence of the whole proof. A lemma's counts once for each of its instances."""
        found: set[object] = set()
        for step in needed:
            size = self._size(step)
            found |= self._keyed(step)
            for use in size.claims:
                lemma = self.argument.lemmas.get(use.name)
                scales = lemma and Scales(lemma)
                found |= {(use, piece) for piece in scales.total(scales._needed())} if scales else {use}
        return found

    def _keyed(self, step: Taken) -> set[object]:
        return {
            piece if piece.instance is not None else (piece, step.formula.term)
            for piece in self._size(step).own
        }

    def _needed(self) -> list[Taken]:
        """The steps that the conclusion rests on, in their order."""
        by_theorem = {step.theorem: step for step in reversed(self.argument.steps)}
        pending, seen = [self.argument.theorem], set[Theorem]()
        while pending:
            if (theorem := pending.pop()) not in seen:
                seen.add(theorem)
                step = by_theorem.get(theorem)
                pending += self._size(step).facts if step else theorems_in(theorem.origin[1])
        return [
            step for step in self.argument.steps if step.theorem in seen and by_theorem[step.theorem] is step
        ]

    def _size(self, step: Taken) -> _Size:
        if step not in self._sizes:
            self._sizes[step] = _weighed(step.theorem, step.premises, step.premises.facts)
        return self._sizes[step]

    def _review(self, step: Taken) -> None:
        """A step is spared what earlier lines have shown, even if the search did without them."""
        goal, context, premises, size = step.formula.term, step.context, step.premises, self._size(step)
        said = [fact for fact in step.earlier if restates(fact.formula, goal, context)]
        if (said and _at_a_glance(goal, with_facts(premises.frame.facts, said))) or (said and not size.own):
            self._sizes[step] = _Size(frozenset(), size.claims, tuple(said))
            return
        facts = (*premises.facts, *step.earlier)
        if facts or premises.lemmas:
            known = with_facts(premises.frame.facts, facts)
            for rules in dict.fromkeys(((), premises.rules)):
                if (theorem := _found(goal, known, rules, premises.lemmas)) is not None:
                    again = _weighed(theorem, premises, facts)
                    self._sizes[step] = size if _kinds(size.own) <= _kinds(again.own) else again
                    return

    def _fault(self, step: Taken, needed: Sequence[Taken], exercise: Term, may_be_small: bool) -> str:
        own, argument, total = self._size(step).own, self.argument, self.total(needed)
        if self.is_supplied(step.formula.place) or (total and not own):
            return ""
        is_the_goal = (amounts_to if own else restates)(step.formula.term, argument.goal, step.context)
        is_unnamed_calculus = CALCULUS in _kinds(own) and not step.names_method
        if len(own) < 2 and not (is_the_goal or is_unnamed_calculus):
            return ""
        whole = len(total) if total <= self._keyed(step) else self._covered_whole(step, is_the_goal)
        if whole is None:
            return ""
        if whole > 1:
            needs = " and ".join(kind if n == 1 else f"{kind} ({n} times)" for kind, n in _kinds(own).items())
            return f"this one step needs as much as the whole exercise: {needs}. Give each part its own step"
        if is_unnamed_calculus:
            return "this step leaves all the work to the workbench's calculus; split it, or name the method"
        if may_be_small and is_the_goal and not self._shows_its_reason(step, exercise):
            return "this step only restates the exercise, and leaves it to the workbench; show why it holds"
        return ""

    def _covered_whole(self, step: Taken, is_the_goal: bool) -> int | None:
        """The size of the exercise as the search proves it, if the step is a detour or a case as large."""
        own, premises, argument = self._size(step).own, step.premises, self.argument
        rules = tuple(rule for rule in premises.rules if rule in _kinds(own))
        families = [lemma for lemma in premises.lemmas if lemma.family]
        whole = (
            _unaided(argument.goal, argument.context, rules)
            if not families
            else _own_needs(argument.goal, argument.context, rules, families)
        )
        if whole is None or not _kinds(whole) <= _kinds(own):
            return None
        if not is_the_goal:
            goal, stated = step.formula.term, (argument.goal,)
            theorem = _found(goal, assuming((), *step.context, *stated), (), ())
            rest = frozenset() if theorem is None else _needs(theorem, step.context, stated, ())
            if Piece(FACT, argument.goal) not in rest or len(rest) > len(own):
                return None
        return len(whole)

    def _shows_its_reason(self, step: Taken, exercise: Term) -> bool:
        """For an exercise that needs one piece of evidence or none, and so cannot be split by it."""
        size, argument, goal = self._size(step), self.argument, step.formula.term
        kinds = {piece.kind for piece in size.own}
        is_rewritten = exercise == argument.goal and {*map(tidied, cores(goal))}.isdisjoint(
            map(tidied, cores(exercise))
        )
        if is_rewritten and kinds.difference((*_OF_FUNCTIONS, CALCULUS, *_ONLY_PLANS)):
            return _unaided(goal, step.context, ()) is None
        if CALCULUS in kinds and step.names_method:
            return True
        if is_one_rule(goal) and (not is_one_rule(exercise) or is_rewritten):
            return True
        if size.claims or (uses(_PIECEWISE, argument.goal) and _conditions(step, argument.context)):
            return True
        if any(restates(fact.formula, goal, step.context) for fact in size.facts):
            return True  # that one is weighed in its turn
        news = [
            fact.formula
            for fact in (*step.premises.facts, *step.earlier)
            if not (restates(fact.formula, goal, step.context) or is_a_sign(fact.formula))
            and not _at_a_glance(tidied(fact.formula), assuming((), *map(tidied, step.context)))
        ]
        if not step.is_written:
            return any(goal.free <= fact.free for fact in news)
        if size.own and all(map(is_numeric, (goal, *news))):
            return any(goal.free <= fact.free or _stands_in(fact, goal, step.context) for fact in news)
        return any(fact.free & goal.free for fact in news)

    def _in_lemmas(self, needed: Sequence[Taken], exercise: Term) -> TooLarge | None:
        """A lemma that is the exercise again, or holds all its evidence, is weighed as the exercise."""
        argument = self.argument
        uses = [(step, use) for step in needed for use in self._size(step).claims]
        is_alone = len({use for _, use in uses}) == 1 and not any(self._size(step).own for step in needed)
        for step, use in uses:
            if (lemma := argument.lemmas.get(use.name)) is not None and use.instance is not None:
                wraps = amounts_to(use.instance, argument.goal, step.context)
                if (wraps or is_alone) and (found := Scales(lemma).too_large(exercise, wraps)):
                    return found
        return None


def _kinds(pieces: Pieces) -> Counter[str]:
    return Counter(sorted(piece.kind for piece in pieces))


def _names(rules: Collection[str], lemmas: Sequence[Lemma]) -> tuple[tuple[str, str], ...]:
    """What each name in the evidence counts as, for a step that names these."""
    named = [(rule, rule) for rule in rules]
    named += [("independent_", "independence")] * ("independence" in rules)
    return (*named, *((lemma.name, lemma.family or CLAIM) for lemma in lemmas))


def _weighed(theorem: Theorem, premises: Premises, facts: Facts) -> _Size:
    stated, names = {fact.formula: fact for fact in facts}, _names(premises.rules, premises.lemmas)
    pieces = _needs(theorem, premises.frame.context, tuple(stated), names)
    own = frozenset(piece for piece in pieces if piece.kind not in (FACT, CLAIM))
    used = tuple(
        stated[piece.instance] for piece in pieces if piece.kind == FACT and piece.instance is not None
    )
    return _Size(own, frozenset(piece for piece in pieces if piece.kind == CLAIM), used)


# A class writes the same steps again and again, and the checker then gives the same theorem.
@lru_cache(maxsize=5000)
def _needs(theorem: Theorem, context: Context, facts: Context, names: tuple[tuple[str, str], ...]) -> Pieces:
    given = [fact.formula for fact in assuming((), *context)]
    pieces = Weighing((*context, *given), facts, dict(names)).needs(theorem)
    # An identity is free, however the search came by it. But `min(a, b) = a` is an inequality.
    if is_op(theorem.formula, "eq") and not uses((*_PIECEWISE, "sqrt"), theorem.formula):
        return frozenset(piece for piece in pieces if piece.kind not in _OF_FUNCTIONS)
    return pieces


def _found(goal: Term, facts: Facts, rules: Collection[str], lemmas: Sequence[Lemma]) -> Theorem | None:
    try:
        return solve(goal, facts, rules, lemmas, quick=True)
    except KernelError:  # a search that the kernel refuses has found nothing, and must not cost a point
        return None


def _own_needs(
    goal: Term, context: Context, rules: tuple[str, ...], lemmas: Sequence[Lemma]
) -> Pieces | None:
    theorem = _found(goal, assuming((), *context), rules, lemmas)
    return None if theorem is None else _needs(theorem, context, (), _names(rules, lemmas))


@lru_cache(maxsize=1024)
def _unaided(goal: Term, context: Context, rules: tuple[str, ...]) -> Pieces | None:
    return _own_needs(goal, context, rules, ())


def _at_a_glance(goal: Term, facts: Facts) -> bool:
    return close(goal, facts, size_facts, "linear") is not None


def _conditions(step: Taken, context: Context) -> bool:
    return len(step.context) > len(context) or any(
        is_op(part, "implies") for part in cores(step.formula.term)
    )


def _stands_in(fact: Term, goal: Term, context: Context) -> bool:
    """Whether the fact seems to do for the goal what one of the assumptions does."""
    return any(
        is_falsified(goal, rest) and not is_falsified(goal, (*rest, *literals(fact)))
        for rest in _less_one(context)
    )


def _less_one(context: Context) -> Iterator[Context]:
    given = [literal for formula in context for literal in literals(formula) if is_numeric(literal)]
    return (tuple(other for other in given if other != one) for one in given)
