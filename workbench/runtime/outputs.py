"""The one way in which a run writes: never over what it reads, and never losing what a person wrote."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from ..faults import InputError
from . import digests as ledger
from .reads import watching_reads
from .replacing import Change, apply, writing_to

_Identity = tuple[int, int]


@contextmanager
def writing(say: Callable[[str], None]) -> Iterator[Outputs]:
    """The block must hold the run's reading too. `say` is told of each backup."""
    outputs = Outputs(say)
    with watching_reads(outputs.protect):
        yield outputs


def earlier_text(path: Path) -> str:
    """What an output holds from an earlier run, if anything. This does not make it an input."""
    with suppress(OSError):
        if path.is_file():
            return path.read_bytes().decode("utf-8-sig", "surrogateescape")
    return ""


class Outputs:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._inputs: dict[_Identity | None, Path] = {}
        self._released: set[_Identity | None] = {None}

    def protect(self, path: Path) -> None:
        if (identity := _identity(path)) not in self._released:
            self._inputs.setdefault(identity, path)

    def release(self, path: Path) -> None:
        """For an earlier output that the run came across, but took nothing from."""
        self._released.add(_identity(path))
        self._inputs.pop(_identity(path), None)

    def check(self, *files: Path, folders: Collection[Path] = ()) -> None:
        """Refuse what could not be written. Call it before long work. Only `folders` are made if missing."""
        made = {real_path(folder) for folder in folders}
        taken: dict[Path, Path] = {}
        for path in (*files, *folders):
            with writing_to(path):
                real = real_path(path)
                self._refuse_input(path, real)
                _refuse_unwritable(path, is_folder=real in made and path not in files, made=made)
            if real in taken and (taken[real] in files or path in files):
                raise InputError(f"two outputs, {taken[real]} and {path}, would have the same path")
            taken[real] = path
        for real, path in taken.items():
            for above in real.parents:
                if above in taken and above not in made:
                    raise InputError(f"cannot write {path}: {taken[above]} is to be a file")

    def write(
        self,
        files: Mapping[Path, bytes],
        *,
        folders: Collection[Path] = (),
        stale: Collection[Path] = (),
        keep: Collection[Path] = (),
    ) -> None:
        """Write `files` and remove the other `stale` ones. Those in `keep` get a backup even if unedited."""
        self.check(*files, folders=folders)
        changes = []
        for path, content in files.items():
            real = real_path(path)
            with writing_to(path):
                is_lost = real.exists() and real.read_bytes() != content
            changes.append(
                Change(path, real, content, is_lost and (path in keep or not ledger.is_unedited(real)))
            )
        written = {change.real for change in changes}
        for path in dict.fromkeys(stale):
            if (
                os.path.isfile(path)
                and real_path(path) not in written
                and _identity(path) not in self._inputs
            ):
                entry = real_path(path.parent) / path.name  # of a link, only the link goes
                changes.append(Change(path, entry, None, path in keep or not ledger.is_unedited(entry)))
        apply(changes, self._say)

    def _refuse_input(self, path: Path, real: Path) -> None:
        for place in (real, *real.parents):
            if (read := self._inputs.get(_identity(place))) is not None:
                name = read.relative_to(Path.cwd()) if read.is_relative_to(Path.cwd()) else read
                harm = "change" if read.is_dir() else "overwrite"
                raise InputError(
                    f"writing {path} would {harm} {name}, which this run reads; choose another name"
                )


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def _identity(file: Path | int) -> _Identity | None:
    """The same for every name of a file, whatever links lead to it."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _refuse_unwritable(path: Path, is_folder: bool, made: Collection[Path]) -> None:
    real = real_path(path)
    if cause := _obstacle(path, is_folder):
        raise InputError(f"cannot write {path}: {cause}")
    folder = real if is_folder else real.parent
    if not folder.exists() and not any(other.is_relative_to(folder) for other in made):
        raise InputError(
            f"cannot write {path}: there is no folder {folder if path.is_symlink() else path.parent}"
        )
    # Only trying it shows a read-only disk or an access list.
    TemporaryFile(dir=next(place for place in (folder, *folder.parents) if place.exists())).close()


def _obstacle(path: Path, is_folder: bool) -> str | None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return None
    if is_folder:
        return None if stat.S_ISDIR(mode) else "it is not a folder"
    if not stat.S_ISREG(mode):
        return "it is a folder" if stat.S_ISDIR(mode) else "it is a device or a pipe, not an ordinary file"
    if _identity(path) in (_identity(1), _identity(2)):
        return "the command's own messages go there"
    # A rename would get round the protection, and so would root.
    return None if mode & 0o222 and os.access(path, os.R_OK | os.W_OK) else "it is write-protected"
