"""Reading what each student handed in, within limits on its size."""

from __future__ import annotations

import io
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from ...faults import InputError
from ..marks import Attachment, Platform, Student, Work
from .items import DamagedArchive, Item, in_archive, in_memory, is_litter, on_disk
from .layouts import NO_TEXTS, Folder, is_moodle_name, is_several, sort_out

MAX_FILE_MB = 20
MAX_STUDENT_MB = 50
MAX_STUDENT_FILES = 500
MAX_CLASS_MB = 1000
_MB = 10**6


@dataclass(frozen=True)
class Submission:
    student: Student
    work: Work
    entry: str  # the name of a file, even if none could be taken
    late: bool
    notes: tuple[str, ...]
    faults: tuple[str, ...]  # for each file that could not be taken, why


@dataclass(frozen=True)
class Export:
    platform: Platform | None
    submissions: tuple[Submission, ...]
    is_class: bool  # or else it is one student, who joins the class


def collect(path: Path, is_left_out: Callable[[Path], bool] = lambda _: False) -> Export:
    """From a folder, an archive or one file. `is_left_out` is asked about each entry of the folder."""
    try:
        is_folder = stat.S_ISDIR(path.stat().st_mode)
        entries = [path / name for name in os.listdir(path) if not is_litter(name)] if is_folder else [path]
    except OSError as fault:
        raise InputError(f"cannot open {path}: {fault.strerror}") from None
    entries = [entry for entry in entries if not (is_folder and is_left_out(entry))]
    items = on_disk(entries)
    if not items:
        raise InputError(f"there are no submissions in {path}")
    above = os.path.basename(os.path.abspath(path if is_folder else path.parent))
    if is_moodle_name(above):
        return _export(*sort_out([replace(item, parts=(above, *item.parts)) for item in items]), False)
    platform, folders = sort_out(items)
    is_archive = len(entries) == 1 and entries[0].suffix.lower() == ".zip" and entries[0].is_file()
    if platform is None and is_archive and not (is_folder and entries[0].is_symlink()):
        with in_archive(entries[0], entries[0].name) as inside:
            platform, within = sort_out(inside)
            if platform or is_several(within):  # otherwise it is one student's own archive
                return _export(platform, within, True)
    return _export(platform, folders, is_folder)


def submission_in(folder: Path) -> Submission:
    """All of the folder, as the work of one student."""
    items = on_disk(entry for entry in folder.iterdir() if not is_litter(entry.name))
    return _submission(Folder(Student(folder.name), items))


def _export(platform: Platform | None, folders: list[Folder], is_class: bool) -> Export:
    submissions, size = [], 0
    for folder in folders:
        submissions.append(_submission(folder))
        if platform is None and is_class:
            _refuse_export(submissions[-1])
        size += sum(len(file.data) for file in submissions[-1].work)
        if size > MAX_CLASS_MB * _MB:
            raise InputError(f"the submissions hold more than the limit of {MAX_CLASS_MB:,} MB")
    return Export(platform, tuple(submissions), is_class)


def _refuse_export(submission: Submission) -> None:
    """An export that lies among other things would pass for one student's work."""
    platform, folders = sort_out([in_memory(name, data) for name, data in submission.work])
    if platform and len({folder.student.name for folder in folders if folder.student.identifier}) > 1:
        raise InputError(f"{submission.student.name} is a whole export from {platform}; grade it by itself")


def _submission(folder: Folder) -> Submission:
    reader = _Reader()
    work = tuple(reader.attachments(folder.items))
    entry = folder.items[-1].path if folder.items else ""
    return Submission(folder.student, work, entry, folder.late, tuple(folder.notes), tuple(reader.faults))


class _Reader:
    """For one student, whose limits it keeps."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self._bytes, self._files = MAX_STUDENT_MB * _MB, MAX_STUDENT_FILES

    def attachments(self, items: list[Item], archive: str = "") -> Iterator[Attachment]:
        """`archive` is the student's own, if the items are in one."""
        for item in sorted(items, key=lambda item: item.age):
            name = "/".join(filter(None, (archive, item.path))) or "."
            if not item.parts[-1] and len(items) > 1:
                continue
            self._files -= 1
            if self._files < 0:
                if self._files == -1:
                    self.faults.append(f"only the first {MAX_STUDENT_FILES} files are read")
                    self._files -= 1
                return
            try:
                yield from self._read(item, name, is_inside=bool(archive))
            except InputError as fault:
                if isinstance(fault, DamagedArchive) and not archive:
                    raise
                self.faults.append(f"{name}: {fault.message}" if item.path else fault.message)

    def _read(self, item: Item, name: str, is_inside: bool) -> Iterator[Attachment]:
        if item.suffix in NO_TEXTS:
            yield Attachment(name, b"")
        elif item.suffix != ".zip":
            yield Attachment(name, self._data(item))
        elif is_inside:
            raise InputError("an archive inside a student's archive is not opened")
        else:
            data = io.BytesIO(self._data(item))
            with ExitStack() as stack:
                try:
                    inside = stack.enter_context(in_archive(data, "it"))
                except DamagedArchive as fault:
                    raise InputError(fault.message) from None
                yield from self.attachments(inside, name)

    def _data(self, item: Item) -> bytes:
        data = item.read(max(min(MAX_FILE_MB * _MB, self._bytes), 0) + 1)
        self._bytes -= len(data)
        if len(data) > MAX_FILE_MB * _MB:
            raise InputError(f"it is larger than the limit of {MAX_FILE_MB} MB")
        if self._bytes < 0:
            raise InputError(f"it passes the limit of {MAX_STUDENT_MB} MB for one student")
        return data
