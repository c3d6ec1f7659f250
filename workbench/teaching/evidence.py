"""What a proof cannot do without: its rules, standard inequalities and uses of monotonicity.

A search hands the solver far more than it needs. So each call of the solver is cut down to a minimal set
of premises, and only what stands behind those is counted.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..kernel.build import conj, conjuncts, implies, negate
from ..kernel.smt import Theory
from ..kernel.terms import Num, Term
from ..kernel.theorem import Theorem
from ..language.model.claims import FURTHER_RULES, INEQUALITIES, RULES
from ..search.arithmetic.relevance import parts
from ..search.shapes import is_op
from ..search.solver import minimal_core

# Kinds that are no evidence themselves, but lead to some.
FACT, CLAIM, _HYPOTHESIS = "a fact", "a claim", "a hypothesis"
MONOTONICITY, TANGENT, CALCULUS = "monotonicity", "the tangent bound for exp and log", "calculus"
_AXIOMS = {
    "log_increasing": MONOTONICITY,
    "power_increasing": MONOTONICITY,
    "log_tangent": TANGENT,
    "derivative_sign": CALCULUS,
    "subdivision": CALCULUS,
}
_RULES = (*RULES, *FURTHER_RULES, *INEQUALITIES, "independent_")
_EFFORT = 50_000
# Steps that differ in their spelling still share most calls of the solver.
_core = lru_cache(maxsize=4096)(minimal_core)


class Piece(NamedTuple):
    kind: str
    instance: Term | None = None  # None for a rule, which counts once in a step
    name: str = ""  # of the claim that it is an instance of
    about: tuple[Term, ...] = ()  # the numbers whose logarithms it speaks of


Pieces = frozenset[Piece]
_NONE: Pieces = frozenset()


class Weighing:
    """`facts` are the formulas that a step is given. `kinds` tells what each name that it uses counts as."""

    def __init__(self, context: Collection[Term], facts: Collection[Term], kinds: Mapping[str, str]) -> None:
        self._context, self._facts, self._kinds = frozenset(context), frozenset(facts), kinds
        self._found: dict[tuple[Theorem, bool], Pieces] = {}

    def needs(self, theorem: Theorem) -> Pieces:
        found = [piece for piece in self._pieces(theorem, True) if piece.kind != _HYPOTHESIS]
        # The search knows the tangent bound for log alone. To carry it over to exp is no further step.
        touched = {term for piece in found if piece.kind == TANGENT for term in piece.about}
        return frozenset(p for p in found if p.kind != MONOTONICITY or touched.isdisjoint(p.about))

    def _pieces(self, theorem: Theorem, is_minimal: bool) -> Pieces:
        if (theorem, is_minimal) not in self._found:
            self._found[theorem, is_minimal] = self._read(theorem, is_minimal)
        return self._found[theorem, is_minimal]

    def _read(self, theorem: Theorem, is_minimal: bool) -> Pieces:
        formula, (inference, arguments) = theorem.formula, theorem.origin
        if formula in self._facts:
            return frozenset([Piece(FACT, formula)])
        if inference == "assume":
            return _NONE if formula in self._context else frozenset([Piece(_HYPOTHESIS, formula)])
        if inference == "named" or inference in self._kinds:
            return self._by_name(arguments[1] if inference == "named" else inference, theorem)
        if inference in _AXIOMS:
            # A comparison with a number only tells a sign, as in exp(-x) <= 1.
            is_sign = inference == "log_increasing" and any(isinstance(part, Num) for part in arguments)
            about = arguments if inference.startswith("log") else ()
            return _NONE if is_sign else frozenset([Piece(_AXIOMS[inference], formula, about=about)])
        if is_minimal and not self._pieces(theorem, False):
            return _NONE
        premises = list(theorems_in(arguments))
        if inference == "cut":
            found = self._pieces(premises[0], is_minimal)
            lemmas = {Piece(_HYPOTHESIS, lemma.formula): lemma for lemma in premises[1:]}
            settled = found.intersection(lemmas)
            return (found - settled).union(*(self._pieces(lemmas[one], is_minimal) for one in settled))
        if inference == "conclude" and is_minimal:
            premises = self._needed(formula, premises, arguments[2])
        elif (
            inference == "conjunct"
            and premises[0].origin[0] == "conjoin"
            and premises[0].formula not in self._facts
        ):
            premises = [one for one in premises[0].origin[1] if formula in conjuncts(one.formula)] or premises
        elif inference == "detach":
            conditions = set(conjuncts(premises[0].formula.children[0]))
            premises[1:] = [one for one in premises[1:] if conditions.intersection(conjuncts(one.formula))]
        found = _NONE.union(*(self._pieces(premise, is_minimal) for premise in premises))
        if inference == "instantiate":
            moved = (piece for piece in found if piece.kind != _HYPOTHESIS)
            is_general = premises[0].origin[0] in ("named", "instantiate")
            found = frozenset(p._replace(instance=formula) if is_general and p.name else p for p in moved)
            return found | self._hypotheses(theorem)
        return frozenset(p for p in found if p.kind != _HYPOTHESIS or p.instance in theorem.hypotheses)

    def _by_name(self, name: str, theorem: Theorem) -> Pieces:
        # A rule may stand for several laws, whose names start with its own.
        rules = (kind for own, kind in self._kinds.items() if name.startswith(own) and own in _RULES)
        kind = self._kinds.get(name) or next(rules, None)
        is_rule = kind in _RULES and (name not in self._kinds or name == kind)
        own = [Piece(kind) if is_rule else Piece(kind, theorem.formula, name)] if kind else []
        return self._hypotheses(theorem).union(own)

    def _hypotheses(self, theorem: Theorem) -> Pieces:
        return frozenset(Piece(_HYPOTHESIS, formula) for formula in theorem.hypotheses - self._context)

    def _needed(self, goal: Term, premises: list[Theorem], theory: Theory) -> list[Theorem]:
        """A minimal set of those that have something behind them. The heaviest are the first to go."""
        costly = sorted((one for one in premises if self._pieces(one, False)), key=self._cost, reverse=True)
        if not costly:
            return []
        free = [_sharpened(one) for one in premises if not self._pieces(one, False)]
        core = _core(conj(negate(goal), *free), tuple(one.formula for one in costly), theory, _EFFORT)
        return [costly[index] for index in core]

    def _cost(self, theorem: Theorem) -> int:
        costs = {FACT: 1, CLAIM: 1, _HYPOTHESIS: 1, MONOTONICITY: 8}
        return sum(costs.get(piece.kind, 64) for piece in self._pieces(theorem, False))


def theorems_in(arguments: object) -> Iterator[Theorem]:
    if isinstance(arguments, Theorem):
        yield arguments
    elif isinstance(arguments, tuple | list):
        for argument in arguments:
            yield from theorems_in(argument)


def _sharpened(theorem: Theorem) -> Term:
    """The real prover asks whether all that it has learnt gives the goal. Some of that is enough."""
    match theorem.origin:
        case ("conclude", (formula, (), "real" | "mixed" as theory, _)) if is_op(formula, "implies"):
            return _with_fewest_conditions(formula, theory)
    return theorem.formula


@lru_cache(maxsize=4096)
def _with_fewest_conditions(formula: Term, theory: Theory) -> Term:
    known, goal = formula.children
    # The latest lessons are the strongest, and so the first to go. Plain bounds cost nothing, and stay.
    optional = [
        part for part in reversed(conjuncts(known)) if any(is_op(p, "exp", "log", "pow") for p in parts(part))
    ]
    plain = [part for part in conjuncts(known) if part not in optional]
    core = minimal_core(conj(negate(goal), *plain), optional, theory, _EFFORT)
    return implies(conj(*plain, *(optional[index] for index in core)), goal)
