"""Grading a folder of submissions, each in a process that can be killed."""

from __future__ import annotations

import os
import stat
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ..faults import InputError
from ..results import Mark
from ..runtime.files import decode
from ..runtime.pool import default_jobs
from ..runtime.reads import note_read
from ..runtime.replacing import original_name
from .marks import Graded, Grades
from .sheets import Sheet
from .workers import completed, mark_all

MAX_BYTES = 200_000


def submissions_in(folder: Path, sheet: Path, is_output: Callable[[Path], bool]) -> list[Path]:
    """Everything that is not hidden counts, so that no student goes missing from the gradebook."""
    try:
        if stat.S_ISDIR(folder.stat().st_mode):
            own, here = os.path.realpath(sheet), os.path.realpath(folder)
            names = sorted(name for name in os.listdir(folder) if not name.startswith("."))
            files = [folder / name for name in names if os.path.join(here, original_name(name)) != own]
            files = [file for file in files if not is_output(file)]
        else:
            files = [folder]
    except OSError as fault:
        raise InputError(f"cannot open {folder}: {fault.strerror}") from None
    if not files:
        raise InputError(f"there are no submissions in {folder}")
    for file in files:
        if not file.is_symlink():  # a link is never followed, and must not block the outputs
            note_read(file)
    return files


def students_of(files: list[Path]) -> list[str]:
    stems = Counter(file.stem for file in files)
    names = Counter(file.name for file in files if file.suffix)
    return [file.stem if stems[file.stem] + names[file.stem] == 1 else file.name for file in files]


def grade_files(sheet: Sheet, files: list[Path], timeout: float) -> Grades:
    texts: dict[Path, str] = {}
    marks: dict[Path, tuple[Mark, ...]] = {}
    for file in files:
        try:
            texts[file] = _read(file)
        except InputError as fault:
            marks[file] = completed(sheet, (), "unreadable", fault.message)
    by_text = mark_all(sheet, texts.values(), timeout, default_jobs())
    marks |= {file: by_text[text] for file, text in texts.items()}
    students = zip(students_of(files), files, strict=True)
    return Grades(tuple(sheet.claims), tuple(Graded(name, file.name, marks[file]) for name, file in students))


def _read(path: Path) -> str:
    # The flags hold even if the file is swapped for a link or a pipe after it was looked at.
    flags = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
    try:
        if not stat.S_ISREG(path.lstat().st_mode):
            raise InputError("a submission is an ordinary file, not a link, a folder or a device")
        if path.suffix.lower() not in (".wb", ".txt"):
            raise InputError("a submission is the edited sheet, with a name that ends in .wb or .txt")
        with open(os.open(path, flags), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as fault:
        raise InputError(f"the file cannot be opened: {fault.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"a submission has at most {MAX_BYTES} bytes")
    return decode(data, path.name)
