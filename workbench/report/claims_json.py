"""Checked claims as JSON data. Every key is a promise."""

from __future__ import annotations

from collections.abc import Iterable

from ..results import ClaimResult, Counterexample, StepState


def claims_json(results: Iterable[ClaimResult]) -> dict[str, object]:
    return {"claims": [_claim(result) for result in results]}


def _fields(record: object, *names: str) -> dict[str, object]:
    return {name: getattr(record, name) for name in names}


def _claim(result: ClaimResult) -> dict[str, object]:
    return {
        **_fields(result, "name", "file", "line", "statement", "verdict", "expect", "message"),
        **_fields(result, "rests_on", "cites"),
        "counterexample": counterexample_json(result.counterexample),
        "failed_step": result.failed_step and _failed_step(result.failed_step),
        "failed_steps": list(map(_failed_step, result.failed_steps)),
        "states": [_fields(s, "line", "formula", "by", "outcome", "goal", "facts") for s in result.states],
        "place": result.place and _fields(result.place, "file", "line", "column"),
        **_fields(result, "found_proof", "hint", "notes", "argument"),
        "mark": result.mark and _fields(result.mark, "status", "message", "points", "worth"),
        "seconds": round(result.seconds, 3),
    }


def _failed_step(step: StepState) -> dict[str, object]:
    example = counterexample_json(step.counterexample)
    return {**_fields(step, "line", "reason", "formula"), "counterexample": example}


def counterexample_json(example: Counterexample | None) -> dict[str, object] | None:
    if example is None:
        return None
    data: dict[str, object] = {"values": dict(example.values), "sides": dict(example.sides)}
    if example.table:
        data["table"] = [list(row) for row in example.table]
    if example.learners:
        data["learners"] = [[list(row) for row in table] for table in example.learners]
    if example.steps:
        data["steps"] = [list(row) for row in example.steps]
    if example.explanation:
        data["explanation"] = example.explanation
    return data
