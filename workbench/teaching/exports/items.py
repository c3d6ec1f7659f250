"""The files of a folder or a zip archive. No link is followed, and nothing is unpacked onto the disk."""

from __future__ import annotations

import os
import re
import stat
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ...faults import InputError
from ...runtime.reads import note_read

MAX_ENTRIES = 100_000
_LITTER = re.compile(r"\..*|__MACOSX|Thumbs\.db|desktop\.ini|~\$.*", re.DOTALL)
_NOT_ORDINARY = "it is a link or a device, not an ordinary file"
_ENCRYPTED, _UTF8 = 0x1, 0x800  # flags of a zip entry


class DamagedArchive(InputError):
    """No student is to blame for this, unless the archive is their own."""


@dataclass(frozen=True)
class Item:
    """A file. An empty folder is one too, with the name "", so that its student is not forgotten."""

    parts: tuple[str, ...]
    read: Callable[[int], bytes]  # at most so many bytes, or an `InputError` that says why not
    age: tuple[float, ...] = ()  # a later file has the greater

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.parts[-1]).suffix.lower()


def is_litter(name: str) -> bool:
    """What systems and editors leave behind. But a student who has only one name may be ". Sukarno"."""
    is_student = "_assignsubmission_" in name and not name.startswith("._")
    return _LITTER.fullmatch(name) is not None and not is_student


def refused(parts: tuple[str, ...], cause: str) -> Item:
    def read(_: int) -> bytes:
        raise InputError(cause)

    return Item(parts, read)


def in_memory(path: str, data: bytes) -> Item:
    return Item(tuple(path.split("/")), lambda most: data[:most])


def on_disk(entries: Iterable[Path]) -> list[Item]:
    """These files, and all that is in these folders."""
    items: list[Item] = []
    waiting: list[tuple[Path, tuple[str, ...]]] = [(entry, ()) for entry in entries]
    while waiting:
        path, above = waiting.pop()
        parts = (*above, unicodedata.normalize("NFC", path.name))
        try:
            status = path.lstat()
            if not stat.S_ISLNK(status.st_mode):  # a link must not block the outputs
                note_read(path)
            if stat.S_ISREG(status.st_mode):
                items.append(Item(parts, partial(_read_file, path), (status.st_mtime,)))
            elif not stat.S_ISDIR(status.st_mode):
                items.append(refused(parts, _NOT_ORDINARY))
            elif names := [name for name in os.listdir(path) if not is_litter(name)]:
                waiting += [(path / name, parts) for name in names]
            else:
                items.append(refused((*parts, ""), "the folder is empty"))
        except OSError as fault:
            items.append(refused(parts, f"it cannot be opened: {fault.strerror}"))
        if len(items) + len(waiting) > MAX_ENTRIES:
            raise InputError(f"the submissions may have at most {MAX_ENTRIES:,} files")
    return sorted(items, key=lambda item: item.parts)


def _read_file(path: Path, most: int) -> bytes:
    # The flags hold even if the file is swapped for a link or a pipe after it was looked at.
    flags = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
    try:
        with open(os.open(path, flags), "rb") as file:
            return file.read(most) or b""
    except OSError as fault:
        raise InputError(f"it cannot be opened: {fault.strerror}") from None


@contextmanager
def in_archive(file: Path | IO[bytes], name: str) -> Iterator[list[Item]]:
    """The items can be read inside the block."""
    with _unzipping(name):
        archive = ZipFile(file)
    with archive:
        if len(archive.infolist()) > MAX_ENTRIES:
            raise InputError(f"{name} has more than the limit of {MAX_ENTRIES:,} files")
        items, folders = [], set()
        for entry in archive.infolist():
            path = _entry_name(entry)
            parts = tuple(part for part in path.split("/") if part not in ("", "."))
            if ".." in parts or re.match(r"/|[A-Za-z]:/", path):
                raise InputError(f"{name} has an entry that leads out of its folder: {path}")
            shown = tuple(takewhile(lambda part: not is_litter(part), parts))
            if shown and (shown != parts or path.endswith("/")):
                folders.add(shown)
            elif shown:
                items.append(Item(parts, partial(_read_entry, archive, entry, name), entry.date_time))
        # In this order, whatever is in a folder comes straight after it.
        order = sorted({*folders, *(item.parts for item in items)})
        for parts, after in zip(order, [*order[1:], ()], strict=False):
            if parts in folders and after[: len(parts)] != parts:
                items.append(refused((*parts, ""), "the folder is empty"))
        yield sorted(items, key=lambda item: item.parts)


def _entry_name(entry: ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8:
        with suppress(UnicodeError):  # macOS and Canvas write UTF-8 without saying so
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _read_entry(archive: ZipFile, entry: ZipInfo, name: str, most: int) -> bytes:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise InputError(_NOT_ORDINARY)
    if entry.flag_bits & _ENCRYPTED:
        raise DamagedArchive(f"{name} has a password; unpack it first")
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # `zipfile` bounds the output of no other
        raise DamagedArchive(f"{name} is compressed in an unusual way; unpack it first")
    with _unzipping(name), archive.open(entry) as file:
        return file.read(most)


@contextmanager
def _unzipping(name: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError) as fault:
        cause = getattr(fault, "strerror", None) or fault
        raise DamagedArchive(f"{name} cannot be read as a zip archive ({cause})") from None
