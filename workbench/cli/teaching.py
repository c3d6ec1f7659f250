"""The `exercise` and `grade` commands."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..faults import InputError
from .common import (
    DEFAULT_TIMEOUT,
    JsonOption,
    TimeoutOption,
    console,
    flag,
    option,
    print_json,
    say,
    working,
)

PointsOption = Annotated[
    list[str] | None, option("--points", "NAME=N", "What an exercise is worth, if not 1. May be repeated.")
]
GapCreditOption = Annotated[
    bool | None, flag("--gap-credit/--no-gap-credit", "Give a share of the points for each gap.")
]
FollowThroughOption = Annotated[
    bool | None,
    flag("--follow-through/--no-follow-through", "Give credit for a proof that names a failed exercise."),
]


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
    points: PointsOption = None,
    gap_credit: GapCreditOption = None,
    follow_through: FollowThroughOption = None,
    gradescope: Annotated[bool, flag("--gradescope", "Also write an autograder for Gradescope.")] = False,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Turn proved claims into a sheet, a solution and hints."""
    from ..teaching import api
    from ..teaching.autograder.packing import autograder
    from ..teaching.rules import read_points
    from ..teaching.written_files import ExerciseFiles

    with working(as_json) as outputs:
        files = ExerciseFiles(output, outputs, gradescope)
        made = api.exercise(
            file,
            *claims or (),
            reasons=reasons,
            allow=allow or (),
            large_steps=large_steps,
            points=read_points(",".join(points or ())),
            gap_credit=bool(gap_credit),
            follow_through=bool(follow_through),
            timeout=timeout,
        )
        archive = autograder(made.sheet, file, timeout) if gradescope else None
        hints = [str(path) for path in files.write(made, archive)]
    sheet, solution = str(files.sheet), str(files.solution)
    if as_json:
        extra = {"autograder": str(files.autograder)} if gradescope else {}
        print_json({"sheet": sheet, "solution": solution, "hints": hints, "warnings": made.warnings, **extra})
        return
    say(f"{sheet}, with {', '.join(name for name, _ in made.hints)}", "sheet:    ")
    say(solution, "solution: ")
    say(f"{len(hints)} in {Path(hints[0]).parent}" if hints else "none", "hints:    ")
    if gradescope:
        say(f"{files.autograder}, for Gradescope", "grader:   ")
    for warning in made.warnings:
        say(warning, "warning:  ")


def grade(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="Your own copy of the sheet.")],
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", help="A folder, the archive from Moodle, Canvas or Gradescope, or one file."
        ),
    ],
    output: Annotated[Path, option("--output -o", "CSV", "The gradebook.")] = Path("grades.csv"),
    feedback: Annotated[Path, option("--feedback", "FOLDER", "Where each student's feedback goes.")] = Path(
        "feedback"
    ),
    summary: Annotated[
        Path | None, option("--summary", "PAGE", "The summary: by default .html in the place of .csv.")
    ] = None,
    roster: Annotated[
        Path | None, option("--roster", "CSV", "Fill in a copy of this gradebook from Moodle or Canvas.")
    ] = None,
    column: Annotated[str | None, option("--column", "NAME", "The roster's column for the marks.")] = None,
    points: PointsOption = None,
    gap_credit: GapCreditOption = None,
    follow_through: FollowThroughOption = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", min=1, metavar="N", help="Checks at once: by default one a core, up to 4."),
    ] = None,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Grade submissions against a sheet."""
    from ..teaching.workers import start_workers

    start_workers(jobs)  # before the slow imports
    from ..report.claims_text import progress_bar
    from ..teaching import api
    from ..teaching.grades_report import grades_json, write_grades
    from ..teaching.marks import Scheme
    from ..teaching.rosters.reading import read_roster
    from ..teaching.rules import read_points
    from ..teaching.written_files import GradeFiles

    with working(as_json) as outputs:
        scheme = Scheme(read_points(",".join(points or ())), gap_credit, follow_through)
        if column is not None and roster is None:
            raise InputError("--column names a column of the roster, so give --roster too")
        listed = None if roster is None else read_roster(roster, column)
        files = GradeFiles(folder, output, feedback, outputs, summary, listed)
        progress = partial(progress_bar, console(stderr=True))
        grades = api.grade_folder(sheet, folder, files, timeout, jobs, scheme, progress)
        written = files.write(grades)
    if as_json:
        print_json(grades_json(grades, written))
    else:
        write_grades(console(), grades, written, output, feedback)
