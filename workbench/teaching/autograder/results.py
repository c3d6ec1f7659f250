"""One student's marks as Gradescope's `results.json`."""

from __future__ import annotations

from textwrap import dedent

from ...report.text import harmless
from ...results import Mark
from ..feedback import reasons
from ..marks import Graded, plain_number


def results(graded: Graded) -> dict[str, object]:
    """Every format is "text", since the output quotes the student."""
    undecided = [mark.claim for mark in graded.marks if mark.points is None]
    lines = [f"{graded.score} of {graded.out_of}", *graded.notes]
    if undecided:
        lines[0] += (
            f" so far. This score is not final: the checker could not decide {', '.join(undecided)}. "
            "Ask your teacher to mark that by hand."
        )
    return {
        "score": graded.score,
        "output": "\n".join(map(harmless, lines)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "extra_data": {"undecided": undecided},
        "tests": [_test(number, mark, graded) for number, mark in enumerate(graded.marks, 1)],
    }


def _test(number: int, mark: Mark, graded: Graded) -> dict[str, object]:
    output = f"{mark.status}\n{dedent(reasons(mark, graded))}"
    test = {"name": mark.claim, "number": str(number), "output": output, "tags": [mark.status]}
    if mark.points is None:  # Gradescope shows a test without a score as a remark
        worth = plain_number(mark.worth)
        return {**test, "name": f"{mark.claim}: UNDECIDED, to be marked by hand (out of {worth})"}
    status = "passed" if mark.points >= mark.worth else "failed"
    return {
        **test,
        "score": plain_number(mark.points),
        "max_score": plain_number(mark.worth),
        "status": status,
    }
