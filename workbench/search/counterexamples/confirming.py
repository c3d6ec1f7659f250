"""Putting a proposed point before the kernel."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import ceil, floor

from ...kernel import build, smt
from ...kernel.axioms import logic
from ...kernel.evaluate import decide
from ...kernel.sorts import REAL
from ...kernel.statement import Statement
from ...kernel.terms import Num, Op, Term, Var, replace
from ...kernel.theorem import Theorem, assume, instantiate
from ...kernel.verdict import Refuted, refute_at, refute_by
from ...kernel.worlds import World
from ..arithmetic.prover import prove
from ..facts import Facts, Prove, all_proved, assuming
from ..shapes import is_op, says_nothing
from .opening import Opened

_LINEAR_EFFORT = 20_000
_MOST_CASES = 6


def _by_arithmetic(goal: Term, facts: Facts) -> Theorem | None:
    return prove(goal, facts, "quick")


def _few_cases(x: Var, body: Term, world: World) -> list[Term]:
    """The values of `x`, if the formula is about a short range of them and nothing else that is unknown."""
    if body.free.difference(world.values) == {x} and is_op(body, "implies"):
        match build.range_ends(x, body.args[0]):
            case Num(low), Num(high) if high - low < _MOST_CASES:
                return [Num(k) for k in range(ceil(low), floor(high) + 1)]
    return []


def from_parts(
    formula: Term, opened: Opened, terms: Mapping[Var, Term], parts: Sequence[Theorem]
) -> Theorem | None:
    """The formula that was opened, at these terms, from its parts there."""
    instances = [logic.instance(replace(whole, terms), terms.get(x, x)) for whole, x in opened.witnesses]
    return smt.conclude(replace(formula, terms), [*instances, *parts])


class Confirmer:
    """`proofs` is how many times the prover may fail on what evaluation leaves open."""

    def __init__(
        self, statement: Statement, opened: Opened, proofs: int, prover: Prove = _by_arithmetic
    ) -> None:
        self._statement, self.opened, self.proofs, self._prover = statement, opened, proofs, prover
        self._known: dict[tuple[Term, ...], Theorem | None] = {}

    def __call__(
        self, terms: dict[Var, Term], world: World | None = None, facts: Sequence[Term] = ()
    ) -> Refuted | None:
        """`facts` hold in the world, and may be of use in a proof."""
        # The witnesses stay among the terms, where they do no harm, so that they can be shown.
        terms = terms | {x: Num(0) for _, x in self.opened.witnesses if x not in terms and x.type == REAL}
        world, parts = world or World(), [replace(part, terms) for part in self.opened.parts]
        truths = [decide(part, world) for part in parts]
        if False in truths:
            return None
        if all(truths) and (refuted := refute_at(self._statement, terms, world)) is not None:
            return refuted
        pairs = zip(parts, truths, strict=True)
        proofs = all_proved(
            assume(part) if truth else self._prove(part, facts, world) for part, truth in pairs
        )
        failure = None if proofs is None else from_parts(self._statement.failure, self.opened, terms, proofs)
        return None if failure is None else refute_by(self._statement, terms, failure, world)

    def _by_cases(
        self, x: Var, body: Term, cases: Sequence[Term], facts: Sequence[Term], world: World
    ) -> Theorem | None:
        """Of each case, only the parts that evaluation leaves open go to the prover."""
        parts = (part for k in cases for part in build.conjuncts(replace(body.children[1], {x: k})))
        proofs = all_proved(assume(p) if decide(p, world) else self._prove(p, facts, world) for p in parts)
        if proofs is None:
            return None
        return smt.conclude(body, [*proofs, *(logic.rewrite(body.children[1], (x,), (k,)) for k in cases)])

    def _prove(self, formula: Term, facts: Sequence[Term], world: World) -> Theorem | None:
        match formula:
            case (Op("forall") as quantified) | Op("not", (Op("exists") as quantified,)):
                x, body = build.open_function(quantified.args[0], *facts)
                body = body if quantified is formula else build.negate(body)
                cases = _few_cases(x, body, world)
                general = (
                    self._by_cases(x, body, cases, facts, world) if cases else self._prove(body, facts, world)
                )
                if general is None:
                    return None
                at_witness = instantiate(general, {x: logic.witness_of(quantified)})
                return smt.conclude(formula, [at_witness, logic.witness(quantified)])
            case Op("implies", (_, Op("forall") as inner)) if says_nothing(inner):  # a table's second index
                theorem = self._prove(inner, facts, world)
                return None if theorem is None else smt.conclude(formula, [theorem])
        if (key := (formula, *facts)) not in self._known:
            theorem = smt.conclude(formula, assuming((), *facts), "linear", _LINEAR_EFFORT)
            if theorem is None and self.proofs > 0:
                theorem = self._prover(formula, assuming((), *facts))
                self.proofs -= theorem is None
            self._known[key] = theorem
        return self._known[key]
