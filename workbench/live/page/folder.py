"""The files that the page may open and save. No name from the page leads out of the given folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from hashlib import sha256
from itertools import count, islice
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from ...checking.library import SUFFIXES, files_in
from ...faults import InputError
from ...runtime.files import MAX_DOCUMENT_MB, decode, read_limited
from ...runtime.reads import watching_reads
from ...runtime.replacing import Change, apply
from ...runtime.store import THEOREMS

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
# The page knows the bundled files by these prefixes. They are never written.
BUNDLED = {"example:": EXAMPLES, "library:": THEOREMS}
EDITABLE = tuple(suffix for suffix in SUFFIXES if suffix != ".ipynb")
MOST_FILES = 500
_ABSENT = "absent"


class Stored(NamedTuple):
    text: str  # with `\n` for each line break
    version: str


class Saved(NamedTuple):
    version: str
    note: str = ""  # about a backup


class Conflict(Exception):
    """The file is no longer the version that the page has seen."""


class Folder:
    """With `only`, that file is the one to be listed and opened. Claims may still `use` those beside it."""

    def __init__(self, root: Path, only: str | None = None) -> None:
        self.root = Path(os.path.realpath(root))
        self._only = None if only is None else [only]
        self._lock = RLock()

    def names(self) -> list[str]:
        if self._only is not None:
            return list(self._only)
        found = (
            path for path in files_in(self.root) if path.suffix.lower() in EDITABLE and self._holds(path)
        )
        names = (path.relative_to(self.root).as_posix() for path in found)
        # A name that is no Unicode cannot stand in an address.
        return list(islice((name for name in names if not re.search("[\ud800-\udfff]", name)), MOST_FILES))

    def path(self, name: str) -> Path:
        for prefix, folder in BUNDLED.items():
            if name.startswith(prefix):
                if name.removeprefix(prefix) not in os.listdir(folder):
                    raise InputError(f"there is no {name}")
                return folder / name.removeprefix(prefix)
        path = self.root / name
        is_listed = name in self._only if self._only is not None else not re.search(r"(^|[/\\])\.|\0", name)
        if not (is_listed and self._holds(path)):
            raise InputError(f"{name} is not among the files that this page was opened on")
        if path.suffix.lower() not in EDITABLE:
            raise InputError(f"{name} cannot be edited here; its name must end in .wb, .md or .tex")
        return path

    def confining(self) -> AbstractContextManager[None]:
        """Within this, a claim that names a file outside the folder gets an error, and nothing is read."""

        def refuse_outside(path: Path) -> None:
            real = Path(os.path.realpath(path))
            if not self._holds(path) and real.parent not in BUNDLED.values():
                raise InputError(f"{path.name} lies outside the folder that this page was opened on")

        return watching_reads(refuse_outside)

    def read(self, name: str) -> Stored:
        """A file that is not there yet is a blank page."""
        content = self._content(self.path(name))
        return Stored(_with_plain_breaks(decode(content or b"", name)), _version(content))

    def save(self, name: str, text: str, version: str, overrule: bool = False) -> Saved:
        """What is overruled, or would lose its encoding, is kept as a backup."""
        path = self.path(name)
        if name.startswith(tuple(BUNDLED)):
            raise InputError(f"{name} comes with the workbench; work on a copy")
        if "\0" in text:
            raise InputError("the text holds a null character, and could not be opened again")
        with self._lock:
            old, notes = self._content(path), list[str]()
            before = _text_of(old)
            if before is not None and _with_plain_breaks(before) == text:
                return Saved(_version(old))
            if _version(old) != version and not overrule:
                raise Conflict
            if old is not None and not os.access(path, os.W_OK):
                raise InputError(f"{name} is read-only")
            lead = "\ufeff" * (old or b"").startswith("\ufeff".encode())
            content = _encoded(lead + text.replace("\n", "\r\n" if "\r\n" in (before or "") else "\n"))
            back_up = old is not None and (_version(old) != version or not _is_utf8(old))
            if old is not None and not _is_utf8(old):
                notes.append(f"{name} is now saved as UTF-8.")
            real = Path(os.path.realpath(path))
            apply([Change(path, real, content, back_up, is_output=False)], notes.append)
        return Saved(_version(content), " ".join(notes).replace(f"{self.root}{os.sep}", ""))

    def create(self, wanted: str, text: str) -> tuple[str, str]:
        """Under this name, or under the next that is free. Returns the name and the version."""
        with self._lock:
            name = next(name for name in _numbered(wanted) if not os.path.lexists(self.root / name))
            Folder(self.root).path(name)
            if self._only is not None:
                self._only.append(name)
            return name, self.save(name, text, _ABSENT).version

    def _holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def _content(self, path: Path) -> bytes | None:
        if not path.exists():
            return None
        if not path.is_file():
            raise InputError(f"{path.name} is not an ordinary file")
        return read_limited(path, MAX_DOCUMENT_MB, "split it into several files")


def _numbered(name: str) -> Iterator[str]:
    stem, suffix = os.path.splitext(name)
    if suffix.lower() not in EDITABLE:
        stem, suffix = name, ".wb"
    yield stem + suffix
    yield from (f"{stem}_{number}{suffix}" for number in count(2))


def _text_of(content: bytes | None) -> str | None:
    with suppress(InputError):
        return None if content is None else decode(content, "")
    return None


def _with_plain_breaks(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def _version(content: bytes | None) -> str:
    return _ABSENT if content is None else sha256(content).hexdigest()


def _encoded(text: str) -> bytes:
    content = text.encode(errors="replace")
    if len(content) > MAX_DOCUMENT_MB * 1_000_000:
        raise InputError(
            f"the text is larger than the limit of {MAX_DOCUMENT_MB} MB; split it into several files"
        )
    return content


def _is_utf8(content: bytes) -> bool:
    return b"\0" not in content and content.decode(errors="ignore").encode() == content
