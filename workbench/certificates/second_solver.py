"""Putting to cvc5 the questions that Z3 answered."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernel.smt import Theory, question
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..runtime.budget import check_time
from ..runtime.pool import report_progress

_MILLISECONDS = 2000  # for one obligation


@dataclass(frozen=True)
class Opinion:
    confirmed: int
    unsettled: int
    contradicted: int


def script(goal: Term, premises: Sequence[Theorem], theory: Theory) -> str:
    """SMT-LIB that has no model if the goal follows."""
    return "\n".join(question(goal, premises, theory).lines)


def ask_cvc5(scripts: Sequence[str]) -> Opinion:
    """Those that the time limit leaves unasked count as unsettled."""
    confirmed = contradicted = 0
    opinion = Opinion(0, len(scripts), 0)
    report_progress(opinion)
    for text in sorted(scripts, key=len):
        check_time()
        answer = _has_model(text)
        confirmed, contradicted = confirmed + (answer is False), contradicted + (answer is True)
        opinion = Opinion(confirmed, len(scripts) - confirmed - contradicted, contradicted)
        report_progress(opinion)
    return opinion


def _has_model(text: str) -> bool | None:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(_MILLISECONDS))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic QF_UFNIRA)\n{text}", "")
    try:
        while not (command := parser.nextCommand()).isNull():
            if "(error" in command.invoke(solver, parser.getSymbolManager()):
                return None
        result = solver.checkSat()
    except RuntimeError:
        return None
    return None if result.isUnknown() else bool(result.isSat())
