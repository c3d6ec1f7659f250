"""The files that setting and grading write, and those of earlier runs that they make stale."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..faults import InputError
from ..report.text import harmless
from ..runtime.outputs import Outputs, earlier_text, real_path
from ..runtime.replacing import original_name
from . import gradebook
from .marks import Exercise, Graded, Grades

_MAX_NAME_BYTES = 200  # of a feedback file; longer names may not fit the file system
_SHORT_NAME = 40


class ExerciseFiles:
    """Made before the work, which a target that cannot be written would waste."""

    def __init__(self, sheet: Path, outputs: Outputs) -> None:
        if sheet.suffix != ".wb":
            raise InputError(f"cannot write the sheet to {sheet}: the name must end in .wb")
        self._outputs = outputs
        self.sheet, self.solution = sheet, sheet.with_name(f"{sheet.stem}_solution.wb")
        self._hints = sheet.with_name(f"{sheet.stem}_hints")
        outputs.check(self.sheet, self.solution, folders=[self._hints])

    def write(self, exercise: Exercise) -> list[Path]:
        """Returns the files of the hints."""
        hints = {
            self._hints / f"{claim}-{number}.txt": f"Hint {number} of {len(texts)} for {claim}\n\n{hint}\n"
            for claim, texts in exercise.hints
            for number, hint in enumerate(texts, 1)
        }
        files = {self.sheet: exercise.sheet, self.solution: exercise.solution, **hints}
        self._outputs.write(
            {path: text.encode() for path, text in files.items()},
            folders=[self._hints],
            stale=[path for path in self._hints.glob("*.txt") if re.fullmatch(r".+-[0-9]+", path.stem)],
        )
        return list(hints)


class GradeFiles:
    """The gradebook and the feedback for `submitted`, which is a folder or one file."""

    def __init__(self, submitted: Path, book: Path, feedback: Path, outputs: Outputs) -> None:
        if book.suffix.lower() != ".csv":
            raise InputError(f"cannot write the gradebook to {book}: the name must end in .csv")
        self._is_class = submitted.is_dir()
        if real_path(feedback) == real_path(submitted if self._is_class else submitted.parent):
            raise InputError("the feedback could overwrite submissions; give it a folder of its own")
        self._book, self._feedback, self._outputs = book, feedback, outputs
        self._folders = [book.parent, feedback]

    def is_ours(self, entry: Path) -> bool:
        """Whether this, among the submissions, is an earlier output. Its name alone does not show that."""
        named = os.path.abspath(self._book), os.path.abspath(self._feedback)
        if entry.is_symlink() and os.path.abspath(entry) not in named:
            return False
        original = entry.with_name(original_name(entry.name))
        real, book, feedback = (real_path(path) for path in (original, self._book, self._feedback))
        if book.is_relative_to(real) and (original != entry or gradebook.is_one(earlier_text(book))):
            return book.suffix.lower() == ".csv"
        return feedback.is_relative_to(real) and (any(self._earlier_feedback()) or _is_empty(real))

    def check(self, students: list[str]) -> None:
        names = [self._feedback_file(name, number) for number, name in enumerate(students, 1)]
        self._outputs.check(self._book, *names, folders=self._folders)

    def write(self, grades: Grades) -> int:
        """Returns the number of rows in the gradebook. One file joins the class, and a folder replaces it."""
        before = gradebook.read(earlier_text(self._book))
        rows = gradebook.rows(grades) if self._is_class else gradebook.joined(before, gradebook.rows(grades))
        files = {self._book: gradebook.text(rows).encode(errors="surrogateescape")}
        for number, one in enumerate(grades.submissions, 1):
            if (path := self._feedback_file(one.student, number)) in files:
                raise InputError(f"two students would share {path}; rename the file of one")
            files[path] = _feedback(one).encode()
        # Marks cannot be made again once their submissions are gone, so even unedited ones are kept.
        stale = [path for path in self._earlier_feedback() if self._is_class and path not in files]
        lost = [self._book] if any(row not in rows for row in before) else []
        self._outputs.write(files, folders=self._folders, stale=stale, keep=[*lost, *stale])
        return len(rows) - 1

    def _feedback_file(self, student: str, number: int) -> Path:
        fits = len(os.fsencode(student)) <= _MAX_NAME_BYTES
        return self._feedback / (f"{student}.txt" if fits else f"{student[:_SHORT_NAME]}-{number}.txt")

    def _earlier_feedback(self) -> Iterator[Path]:
        for path in sorted(self._feedback.glob("*.txt")):
            student = re.escape(harmless(path.stem[:_SHORT_NAME]))
            if re.search(rf"^{student}.*: [0-9.,]+ of [0-9]+", earlier_text(path), re.MULTILINE):
                yield path


def _is_empty(folder: Path) -> bool:
    with suppress(OSError):
        return not os.listdir(folder)
    return False


def _feedback(graded: Graded) -> str:
    lines = [f"{graded.student}: {graded.score} of {len(graded.marks)}"]
    for mark in graded.marks:
        lines += ["", f"{mark.claim}: {mark.status}"]
        lines += [f"  line {mark.line}: {mark.step}"] if mark.line is not None else []
        lines += [f"  {mark.message}"] if mark.status != "correct" else []
    return "".join(f"{harmless(line)}\n" for line in lines)
