"""The files that setting and grading write, and those of earlier runs that they make stale."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..faults import InputError
from ..report.text import harmless
from ..runtime.outputs import Outputs, earlier_text, real_path
from ..runtime.replacing import original_name
from . import gradebook, summary
from .exports.collecting import Export
from .feedback import feedback_text
from .marks import Exercise, Grades
from .rosters.filling import Filling, fill
from .rosters.matching import Match, match_all
from .rosters.reading import Roster

_MAX_NAME_BYTES = 200  # of a feedback file; longer names may not fit the file system
_SHORT_NAME = 40


class ExerciseFiles:
    """Made before the work, which a target that cannot be written would waste."""

    def __init__(self, sheet: Path, outputs: Outputs, gradescope: bool = False) -> None:
        if sheet.suffix != ".wb":
            raise InputError(f"cannot write the sheet to {sheet}: the name must end in .wb")
        self._outputs = outputs
        self.sheet, self.solution = sheet, sheet.with_name(f"{sheet.stem}_solution.wb")
        self._hints = sheet.with_name(f"{sheet.stem}_hints")
        self.autograder = sheet.with_name(f"{sheet.stem}_autograder.zip")
        outputs.check(self.sheet, self.solution, *[self.autograder] * gradescope, folders=[self._hints])

    def write(self, exercise: Exercise, autograder: bytes | None = None) -> list[Path]:
        """Returns the files of the hints."""
        hints = {
            self._hints / f"{claim}-{number}.txt": f"Hint {number} of {len(texts)} for {claim}\n\n{hint}\n"
            for claim, texts in exercise.hints
            for number, hint in enumerate(texts, 1)
        }
        files = {self.sheet: exercise.sheet, self.solution: exercise.solution, **hints}
        contents = {path: text.encode() for path, text in files.items()}
        if autograder is not None:
            contents[self.autograder] = autograder
        stale = [path for path in self._hints.glob("*.txt") if re.fullmatch(r".+-[0-9]+", path.stem)]
        self._outputs.write(contents, folders=[self._hints], stale=[*stale, self.autograder])
        return list(hints)


class GradeFiles:
    """The gradebook, the feedback, the summary and the roster for `submitted`, a folder or a file."""

    def __init__(
        self,
        submitted: Path,
        book: Path,
        feedback: Path,
        outputs: Outputs,
        page: Path | None = None,
        roster: Roster | None = None,
    ) -> None:
        if book.suffix.lower() != ".csv":
            raise InputError(f"cannot write the gradebook to {book}: the name must end in .csv")
        if page is not None and page.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"cannot write the summary to {page}: the name must end in .html")
        if real_path(feedback) == real_path(submitted if submitted.is_dir() else submitted.parent):
            raise InputError("the feedback could overwrite submissions; give it a folder of its own")
        self._book, self._feedback, self._outputs, self._roster = book, feedback, outputs, roster
        self._page, self._is_page_wanted = page or book.with_suffix(".html"), page is not None
        self._filled = book.with_name(f"{roster.path.stem}_graded.csv") if roster else None
        self._folders = [book.parent, feedback]
        self._is_class = True
        self._matches: list[Match] = []

    def is_ours(self, entry: Path) -> bool:
        """Whether this, among the submissions, is the roster or an earlier output, which no name shows."""
        named = os.path.abspath(self._book), os.path.abspath(self._feedback)
        if entry.is_symlink() and os.path.abspath(entry) not in named:
            return False
        original = entry.with_name(original_name(entry.name))
        real, book, feedback = (real_path(path) for path in (original, self._book, self._feedback))
        if real == real_path(self._page):
            return summary.is_one(earlier_text(entry))
        if self._roster and self._filled and real in (real_path(self._roster.path), real_path(self._filled)):
            return real == real_path(self._roster.path) or bool(self._roster.marks_in(earlier_text(entry)))
        if book.is_relative_to(real) and (original != entry or gradebook.is_one(earlier_text(book))):
            return book.suffix.lower() == ".csv"
        return feedback.is_relative_to(real) and (any(self._earlier_feedback()) or _is_empty(real))

    def prepare(self, export: Export) -> None:
        """Refuses, before the work, what could not be written or would fill no row of the roster."""
        students = [submission.student for submission in export.submissions]
        self._is_class = export.is_class
        self._is_page_wanted |= export.is_class
        others = filter(None, (self._page if self._is_page_wanted else None, self._filled))
        names = self._feedback_files(student.label for student in students)
        self._outputs.check(self._book, *others, *names, folders=self._folders)
        if self._roster:
            self._matches = match_all(self._roster, students, export.platform)

    def write(self, grades: Grades) -> Written:
        """One student joins the class, and a class replaces it."""
        before = gradebook.read(self._book)
        if self._is_class:
            rows = gradebook.rows(grades)
        else:
            rows, grades = gradebook.joined(before, grades)
        files = {self._book: gradebook.content(rows)}
        paths = self._feedback_files(one.label for one in grades.submissions)
        files |= {
            path: feedback_text(one).encode() for path, one in zip(paths, grades.submissions, strict=True)
        }
        if self._is_page_wanted:
            files[self._page] = summary.page(grades).encode()
        # Marks cannot be made again once their submissions are gone, so even unedited ones are kept.
        stale = [path for path in self._earlier_feedback() if self._is_class and path not in files]
        lost = [self._book] if any(row not in rows for row in before) else []
        filling = None
        if self._roster and self._filled:
            earlier = None if self._is_class else earlier_text(self._filled)
            files[self._filled], filling = fill(self._roster, grades.submissions, self._matches, earlier)
            lost.append(self._filled)
        self._outputs.write(files, folders=self._folders, stale=stale, keep=[*lost, *stale])
        others = len(rows) - 1 - len(grades.submissions)
        return Written(others, self._page if self._is_page_wanted else None, self._filled, filling)

    def _feedback_files(self, labels: Iterable[str]) -> list[Path]:
        """No two have the same name, even where capitals make no difference."""
        names: dict[str, str] = {}
        for number, label in enumerate(labels, 1):
            name = _file_name(label)
            if len(os.fsencode(name)) > _MAX_NAME_BYTES:
                name = f"{name[:_SHORT_NAME]}-{number}"
            while name.casefold() in names:
                name += f"-{number}"
            names[name.casefold()] = name
        return [self._feedback / f"{name}.txt" for name in names.values()]

    def _earlier_feedback(self) -> Iterator[Path]:
        for path in sorted(self._feedback.glob("*.txt")):
            start = re.sub(r"(-[0-9]+)+$", "", path.stem)[:_SHORT_NAME]
            labels = re.findall(r"^(.*): [0-9.,]+ of [0-9]+", earlier_text(path), re.MULTILINE)
            if any(_file_name(label).startswith(start) for label in labels):
                yield path


class Written(NamedTuple):
    other_rows: int  # of the gradebook, which one student has joined
    summary: Path | None
    roster: Path | None
    filling: Filling | None


def _file_name(label: str) -> str:
    """A student chooses their own name, and it must not choose the folder."""
    return re.sub(r'^\.|[/\\:*?"<>|]', "_", harmless(label))


def _is_empty(folder: Path) -> bool:
    with suppress(OSError):
        return not os.listdir(folder)
    return False
