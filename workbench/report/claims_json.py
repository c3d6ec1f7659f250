"""Checked claims as JSON data. Every key is a promise."""

from __future__ import annotations

from collections.abc import Iterable

from ..results import ClaimResult, Counterexample, StepState


def claims_json(results: Iterable[ClaimResult]) -> dict[str, object]:
    return {"claims": [_claim(result) for result in results]}


def _claim(result: ClaimResult) -> dict[str, object]:
    place = result.place
    return {
        "name": result.name,
        "file": result.file,
        "line": result.line,
        "statement": result.statement,
        "verdict": result.verdict,
        "expect": result.expect,
        "message": result.message,
        "rests_on": list(result.rests_on),
        "cites": list(result.cites),
        "counterexample": _counterexample(result.counterexample),
        "failed_step": _failed_step(result.failed_step),
        "failed_steps": list(map(_failed_step, result.failed_steps)),
        "states": [
            {
                "line": s.line,
                "formula": s.formula,
                "by": s.by,
                "outcome": s.outcome,
                "goal": s.goal,
                "facts": s.facts,
            }
            for s in result.states
        ],
        "place": place and {"file": place.file, "line": place.line, "column": place.column},
        "found_proof": result.found_proof,
        "hint": result.hint,
        "notes": list(result.notes),
        "argument": list(result.argument),
        "seconds": round(result.seconds, 3),
    }


def _failed_step(step: StepState | None) -> dict[str, object] | None:
    if step is None:
        return None
    example = _counterexample(step.counterexample)
    return {"line": step.line, "reason": step.reason, "formula": step.formula, "counterexample": example}


def _counterexample(example: Counterexample | None) -> dict[str, object] | None:
    if example is None:
        return None
    data: dict[str, object] = {"values": dict(example.values), "sides": dict(example.sides)}
    if example.table:
        data["table"] = [list(row) for row in example.table]
    if example.explanation:
        data["explanation"] = example.explanation
    return data
