"""Putting a proposed point before the kernel."""

from __future__ import annotations

from ...kernel import build, smt
from ...kernel.axioms import logic
from ...kernel.evaluate import decide
from ...kernel.statement import Statement
from ...kernel.terms import Num, Op, Term, Var, replace
from ...kernel.theorem import Theorem, instantiate
from ...kernel.verdict import Refuted, failure_at, refute_at, refute_by
from ...kernel.worlds import World
from ..arithmetic.prover import prove
from ..facts import all_proved
from .opening import Opened

_LINEAR_EFFORT = 20_000


class Confirmer:
    """`proofs` is how many times the prover may be asked for what evaluation leaves open."""

    def __init__(self, statement: Statement, opened: Opened, proofs: int) -> None:
        self._statement, self._opened, self._proofs = statement, opened, proofs
        self._known: dict[Term, Theorem | None] = {}

    def __call__(self, terms: dict[Var, Term]) -> Refuted | None:
        # The witnesses stay among the terms, where they do no harm, so that they can be shown.
        terms = terms | {x: Num(0) for _, x in self._opened.witnesses if x not in terms}
        parts = [replace(part, terms) for part in self._opened.parts]
        truths = [decide(part, World()) for part in parts]
        if False in truths:
            return None
        if all(truths) and (refuted := refute_at(self._statement, terms)) is not None:
            return refuted
        facts = [logic.instance(replace(formula, terms), terms[x]) for formula, x in self._opened.witnesses]
        pairs = zip(parts, truths, strict=True)
        proofs = all_proved(logic.calculation(part) if truth else self._prove(part) for part, truth in pairs)
        failure = None if proofs is None else smt.conclude(failure_at(self._statement, terms), facts + proofs)
        return None if failure is None else refute_by(self._statement, terms, failure)

    def _prove(self, formula: Term) -> Theorem | None:
        match formula:
            case (Op("forall") as quantified) | Op("not", (Op("exists") as quantified,)):
                x, body = build.open_function(quantified.args[0])
                general = self._prove(body if quantified is formula else build.negate(body))
                if general is None:
                    return None
                at_witness = instantiate(general, {x: logic.witness_of(quantified)})
                return smt.conclude(formula, [at_witness, logic.witness(quantified)])
        if formula not in self._known:
            theorem = smt.conclude(formula, [], "linear", _LINEAR_EFFORT)
            if theorem is None and self._proofs > 0:
                self._proofs -= 1
                theorem = prove(formula, [], "quick")
            self._known[formula] = theorem
        return self._known[formula]
