"""`exercise` and `grade`, for Python and for the commands of those names. Neither writes a file."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from ..faults import InputError
from ..runtime.outputs import real_path
from ..runtime.pool import valid_jobs, valid_limit
from ..runtime.replacing import original_name
from .exports.collecting import collect
from .grading import grade_each
from .marks import Exercise, Grades, Scheme
from .sheet_making import make_exercise
from .sheets import open_source, read_sheet
from .workers import start_workers
from .written_files import GradeFiles


def exercise(
    file: str | os.PathLike[str],
    *claims: str,
    reasons: bool = False,
    allow: Sequence[str] = (),
    large_steps: bool = False,
    points: Mapping[str, float] | None = None,
    gap_credit: bool = False,
    follow_through: bool = False,
    timeout: float = 10,
) -> Exercise:
    """Make a sheet from proved claims. "tail" leaves out that proof, and "tail:2,3" two of its steps."""
    if isinstance(allow, str) or not all(isinstance(name, str) for name in (*claims, *allow)):
        raise InputError("claims are named by strings, and `allow` is a list of them")
    scheme = Scheme({} if points is None else points, gap_credit, follow_through)
    return make_exercise(_path(file), claims, reasons, allow, large_steps, scheme, valid_limit(timeout))


def grade(
    sheet: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    timeout: float = 10,
    jobs: int | None = None,
    points: Mapping[str, float] | None = None,
    gap_credit: bool | None = None,
    follow_through: bool | None = None,
) -> Grades:
    """Grade a folder, a platform's archive or one file. `timeout` is in seconds, for each proof."""
    scheme = Scheme({} if points is None else points, gap_credit, follow_through)
    return grade_folder(_path(sheet), _path(folder), None, timeout, jobs, scheme)


def grade_folder(
    sheet: Path,
    folder: Path,
    targets: GradeFiles | None,
    timeout: float,
    jobs: int | None,
    scheme: Scheme,
    progress: Callable[[int], AbstractContextManager[Callable[[], None]]] = lambda _: nullcontext(
        lambda: None
    ),
) -> Grades:
    """`progress` is told the number of students, and gives the function to call as each is done."""
    timeout, jobs = valid_limit(timeout), valid_jobs(jobs)

    def is_left_out(entry: Path) -> bool:
        is_sheet = real_path(entry.parent) / original_name(entry.name) == real_path(sheet)
        return is_sheet or (targets is not None and targets.is_ours(entry))

    start_workers(jobs)
    export = collect(folder, is_left_out)
    rules = read_sheet(*open_source(sheet), timeout, scheme)
    if targets is not None:
        targets.prepare(export)
    with progress(len(export.submissions)) as advance:
        graded = grade_each(rules, export.submissions, timeout, jobs, advance)
    if not any(one.is_readable for one in graded):
        first = graded[0]
        raise InputError(f"no submission in {folder} can be read. {first.label}: {first.marks[0].message}")
    return Grades(tuple(rules.claims), graded, export.platform, rules.warnings)


def _path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike) or path == "":
        raise InputError(f"{path!r} is not the path of a file or folder")
    return Path(path)
