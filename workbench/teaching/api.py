"""`exercise` and `grade`, for Python and for the commands of those names. Neither writes a file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from ..faults import InputError
from ..runtime.pool import valid_limit
from .grading import grade_files, students_of, submissions_in
from .marks import Exercise, Grades
from .sheet_making import make_exercise
from .sheets import open_source, read_sheet
from .written_files import GradeFiles


def exercise(
    file: str | os.PathLike[str],
    *claims: str,
    reasons: bool = False,
    allow: Sequence[str] = (),
    large_steps: bool = False,
    timeout: float = 10,
) -> Exercise:
    """Make a sheet from proved claims. "tail" leaves out that proof, and "tail:2,3" two of its steps."""
    if isinstance(allow, str) or not all(isinstance(name, str) for name in (*claims, *allow)):
        raise InputError("claims are named by strings, and `allow` is a list of them")
    return make_exercise(_path(file), claims, reasons, allow, large_steps, valid_limit(timeout))


def grade(sheet: str | os.PathLike[str], folder: str | os.PathLike[str], *, timeout: float = 10) -> Grades:
    """Grade each file in a folder, or one file. `timeout` is in seconds, for each proof."""
    return grade_folder(_path(sheet), _path(folder), None, timeout)


def grade_folder(sheet: Path, folder: Path, targets: GradeFiles | None, timeout: float) -> Grades:
    timeout = valid_limit(timeout)
    files = submissions_in(folder, sheet, lambda entry: targets is not None and targets.is_ours(entry))
    rules = read_sheet(*open_source(sheet), timeout)
    if targets is not None:
        targets.check(students_of(files))
    return grade_files(rules, files, timeout)


def _path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike) or path == "":
        raise InputError(f"{path!r} is not the path of a file or folder")
    return Path(path)
