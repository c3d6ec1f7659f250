"""The `exercise` and `grade` commands."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .common import DEFAULT_TIMEOUT, JsonOption, TimeoutOption, flag, option, print_json, say, working


def exercise(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file of proved claims.")],
    claims: Annotated[
        list[str] | None,
        typer.Argument(metavar="CLAIM", help="NAME leaves out a whole proof, NAME:2,3 two of its steps."),
    ] = None,
    output: Annotated[Path, option("--output -o", "SHEET", "The sheet to write.")] = Path("sheet.wb"),
    reasons: Annotated[bool, flag("--reasons", "Keep the steps, and leave out their reasons.")] = False,
    allow: Annotated[
        list[str] | None, option("--allow", "THEOREM", "One more that proofs may name. May be repeated.")
    ] = None,
    large_steps: Annotated[bool, flag("--large-steps", "Accept steps of any size.")] = False,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Turn proved claims into a sheet, a solution and hints."""
    from ..teaching import api
    from ..teaching.written_files import ExerciseFiles

    with working(as_json) as outputs:
        files = ExerciseFiles(output, outputs)
        made = api.exercise(
            file, *claims or (), reasons=reasons, allow=allow or (), large_steps=large_steps, timeout=timeout
        )
        hints = [str(path) for path in files.write(made)]
    sheet, solution = str(files.sheet), str(files.solution)
    if as_json:
        print_json({"sheet": sheet, "solution": solution, "hints": hints, "warnings": made.warnings})
        return
    say(f"{sheet}, with {', '.join(name for name, _ in made.hints)}", "sheet:    ")
    say(solution, "solution: ")
    say(f"{len(hints)} in {Path(hints[0]).parent}" if hints else "none", "hints:    ")
    for warning in made.warnings:
        say(warning, "warning:  ")


def grade(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="Your own copy of the sheet.")],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="One file for each student, or one file.")],
    output: Annotated[Path, option("--output -o", "CSV", "The gradebook.")] = Path("grades.csv"),
    feedback: Annotated[Path, option("--feedback", "FOLDER", "Where each student's feedback goes.")] = Path(
        "feedback"
    ),
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Grade submissions against a sheet."""
    from ..teaching import api
    from ..teaching.written_files import GradeFiles

    with working(as_json) as outputs:
        files = GradeFiles(folder, output, feedback, outputs)
        grades = api.grade_folder(sheet, folder, files, timeout)
        others = files.write(grades) - len(grades.submissions)
    if as_json:
        submissions = [{**asdict(one), "score": one.score} for one in grades.submissions]
        print_json({"claims": grades.claims, "submissions": submissions})
        return
    for one in grades.submissions:
        say(one.student, f"{one.score}/{len(one.marks)}  ", label_style="bold")
        for mark in one.marks:
            if mark.status != "correct":
                where = "" if mark.line is None else f" on line {mark.line}"
                say(f"{mark.claim}: {mark.status}{where}: {mark.message}", indent=5)
    say(f"Wrote {output}, and feedback for each student in {feedback}.")
    if others:
        say(f"The gradebook keeps its {others} other row{'' if others == 1 else 's'}.")
