"""Instances chosen by the solver's countermodel, for proofs with too many quantifiers to try them all.

Each round asks why the goal does not follow yet, keeps the atoms on which that answer rests, and adds
only what speaks of those.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeGuard

from ...kernel.build import negate
from ...kernel.smt import Translation, Workspace, conclude
from ...kernel.sorts import BOOL
from ...kernel.terms import Op, Term, Var, op, subterms
from ...kernel.theorem import Theorem, assume, discharge
from ...language.operators import CONNECTIVES
from ...runtime.budget import check_time, remembered, spend
from ..facts import Facts, Prove, integer_facts
from ..shapes import is_comparison, is_op
from ..solver import truths
from .instances import Background, instance_at, witnessed
from .matching import Terms, closed_terms, new_parts, values_for


class Meaning(NamedTuple):
    """A theorem about a term, and the formula in it that then has the given truth, if there is one."""

    theorem: Theorem
    formula: Term | None = None
    holds: bool = True


Meanings = Callable[[Term, bool], Iterable[Meaning]]
Literals = dict[Term, bool]

_MAX_ROUNDS = 40
_MAX_INSTANCES = 200
# Instances make new terms, at which there are new instances; only so many times over.
_MAX_GENERATION = 5
_MAX_GUESSED_GENERATION = 1


def _is_connective(term: Term) -> TypeGuard[Op]:
    if not isinstance(term, Op):
        return False
    return term.name in CONNECTIVES or (term.name in ("eq", "ne", "ite") and term.args[-1].type == BOOL)


@lru_cache(maxsize=1 << 14)
def _atoms(formula: Term) -> tuple[Term, ...]:
    parts = subterms(formula, under_binders=False)
    return tuple(part for part in parts if part.type == BOOL and not _is_connective(part))


def _truth(formula: Term, values: Mapping[Term, bool]) -> bool:
    if not _is_connective(formula):
        return values[formula]
    parts = [_truth(part, values) for part in formula.args]
    match formula.name:
        case "and" | "or":
            return all(parts) if formula.name == "and" else any(parts)
        case "not" | "implies":
            return not parts[0] or (formula.name == "implies" and parts[1])
        case "ite":
            return parts[1] if parts[0] else parts[2]
    return (parts[0] == parts[1]) == (formula.name == "eq")


def _reasons(formula: Term, values: Mapping[Term, bool], found: Literals) -> None:
    """Add atoms that suffice to give the formula the truth that it has."""
    if not _is_connective(formula):
        found.update((atom, values[atom]) for atom in _atoms(formula))
        return
    parts = list(formula.args)
    if formula.name in ("and", "or", "implies"):
        wanted = [formula.name != "and"] * len(parts)
        if formula.name == "implies":
            wanted[0] = False
        deciding = [part for part, truth in zip(parts, wanted, strict=True) if _truth(part, values) == truth]
        if deciding:
            parts = [min(deciding, key=lambda part: (not found.keys() >= set(_atoms(part)), part.size))]
    for part in parts:
        _reasons(part, values, found)


def _forced(formula: Term, holds: bool) -> Iterator[tuple[Term, bool]]:
    """The atoms whose truth follows at once from that of the formula."""
    match formula, holds:
        case Op("not", (inner,)), _:
            yield from _forced(inner, not holds)
        case (Op("and", parts), True) | (Op("or", parts), False):
            for part in parts:
                yield from _forced(part, holds)
        case Op("implies", (condition, consequence)), False:
            yield from (*_forced(condition, True), *_forced(consequence, False))
        case _ if not _is_connective(formula):
            yield formula, holds


class GuidedSearch:
    def __init__(self, goal: Term, facts: Facts, background: Background, meanings: Meanings) -> None:
        self._goal, self._background, self._meanings = goal, background, meanings
        self._known = {fact.formula: fact for fact in reversed(facts)}
        self._opened: set[tuple[Term, bool]] = set()
        self._described: dict[Term, int] = {}
        self._made: set[tuple[Term, Term]] = set()
        self._generation: dict[Term, int] = {}
        self._probes: dict[Term, Term] = {}
        self._outright: Literals = {}
        self._question, self._told = Translation("linear"), 0
        self._tell(negate(goal))
        self._rounds, self._calculations = 0, 0
        self._stuck: Literals | None = None
        # Without these the solver may search in vain even for a first countermodel.
        for atom in [atom for formula in (goal, *self._known) for atom in _atoms(formula)]:
            self._known.update((theorem.formula, theorem) for theorem in integer_facts(atom))

    def run(self, on_numbers: Prove | None, rounds: int = _MAX_ROUNDS) -> Theorem | None:
        """`on_numbers` is asked when instances alone cannot rule a countermodel out.

        A later call goes on where this one stops.
        """
        # The models then depend on no other step.
        workspace = remembered(Workspace, Workspace)
        while self._rounds < rounds:
            if self._stuck is not None:
                if on_numbers is None or not self._calculate(self._stuck, on_numbers):
                    return None
                self._stuck = None
            spend(2 + len(self._known) // 6)
            values = self._countermodel(workspace)
            if values is None:
                return conclude(self._goal, tuple(self._known.values()))
            self._rounds += 1
            literals: Literals = {}
            for formula in (self._goal, *self._known):
                _reasons(formula, values, literals)
            if not self._extend(literals):
                self._stuck = literals
        return None

    def _extend(self, literals: Literals) -> bool:
        """Add what speaks of these atoms. False if there is nothing new."""
        before = len(self._known)
        for atom, holds in list(literals.items()):
            self._open(atom, holds, literals)
        terms = closed_terms(*literals)
        self._instantiate(literals, terms, guessing=False)
        if len(self._known) == before:
            self._instantiate(literals, terms, guessing=True)
        return len(self._known) > before

    def _countermodel(self, workspace: Workspace) -> dict[Term, bool] | None:
        for formula in islice(self._known, self._told, None):
            self._tell(formula)
        self._told = len(self._known)
        found = truths(self._question, list(self._probes.values()), workspace)
        return None if found is None else self._outright | dict(zip(self._probes, found, strict=True))

    def _tell(self, formula: Term) -> None:
        self._question.require(formula)
        # The model is not asked what the formulas say outright.
        self._outright.update(_forced(formula, True))
        for atom in _atoms(formula):
            if atom not in self._outright and atom not in self._probes:
                self._probes[atom] = probe = Var(f"?{len(self._probes)}", BOOL)
                self._question.require(op("eq", probe, atom))

    def _add(self, theorem: Theorem, generation: int) -> None:
        if theorem.formula not in self._known:
            self._known[theorem.formula] = theorem
            self._set_generation(theorem.formula, generation)

    def _set_generation(self, formula: Term, generation: int) -> None:
        for term in new_parts(formula, self._generation):
            self._generation[term] = generation if term.free else 0

    def _age(self, term: Term) -> int:
        return self._generation.get(term, 0)

    def _open(self, atom: Term, holds: bool, literals: Literals) -> None:
        """Add what the atom and its terms mean, and go on at once into what that forces."""
        if (atom, holds) in self._opened:
            return
        self._opened.add((atom, holds))
        self._set_generation(atom, 0)
        found = list(self._meanings(atom, holds))
        if is_op(atom, "exists" if holds else "forall"):
            theorem = witnessed(atom)
            found.append(Meaning(theorem, theorem.formula.children[1], holds))
        for term in new_parts(atom, self._described, under_binders=False):
            found += map(Meaning, (*self._background(term), *integer_facts(term)))
            found += self._meanings(term, True) if term.type != BOOL else ()
        for meaning in found:
            self._add(meaning.theorem, self._age(atom))
            for part, truth in _forced(meaning.formula, meaning.holds) if meaning.formula is not None else ():
                literals.setdefault(part, truth)
                self._open(part, truth, literals)

    def _instantiate(self, literals: Literals, terms: Terms, guessing: bool) -> None:
        oldest = _MAX_GUESSED_GENERATION if guessing else _MAX_GENERATION
        for atom, holds in literals.items():
            if not is_op(atom, "forall" if holds else "exists"):
                continue
            check_time()
            for value in values_for(atom, terms, guessing):
                age = max(self._age(value), self._age(atom) - guessing)
                if (atom, value) not in self._made and age <= oldest and len(self._made) < _MAX_INSTANCES:
                    self._made.add((atom, value))
                    self._add(instance_at(atom, value), age + 1)

    def _calculate(self, literals: Literals, prove: Prove) -> bool:
        """Whether real algebra shows that the comparisons in the countermodel cannot all be right."""
        self._calculations += 1
        if self._calculations == 2:  # the first answer may have rested on what that model merely chose
            sure = {atom: holds for atom, holds in literals.items() if atom in self._outright}
            if len(sure) < len(literals) and self._contradict(sure, prove):
                return True
        return self._contradict(literals, prove)

    def _contradict(self, literals: Literals, prove: Prove) -> bool:
        numeric = (atom for atom in literals if is_comparison(atom) or is_op(atom, "int"))
        stated = [atom if literals[atom] else negate(atom) for atom in numeric]
        if not stated:
            return False
        first = stated[0]
        goal = first.children[0] if is_op(first, "not") else negate(first)
        theorem = prove(goal, tuple(map(assume, stated[1:])))
        if theorem is not None:
            self._add(discharge(theorem, *(part for part in stated if part in theorem.hypotheses)), 0)
        return theorem is not None
