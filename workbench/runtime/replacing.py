"""Changing a set of files. All that is likely to fail is done before the first of them is touched."""

from __future__ import annotations

import os
import re
import shutil
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from ..faults import InputError
from . import digests as ledger

_BACKUP = re.compile(r"(.*)\.~([0-9]+)~", re.DOTALL)


class Change(NamedTuple):
    path: Path  # as the user knows it
    real: Path
    content: bytes | None  # None removes the file
    back_up: bool
    is_output: bool = True  # else it is the user's own text, which a command must not take for its own


def original_name(name: str) -> str:
    """The name of the file that a backup was made of. Any other name stands for itself."""
    return match[1] if (match := _BACKUP.fullmatch(name)) else name


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as fault:
        raise InputError(f"cannot write {path}: {fault.strerror}") from None


def apply(changes: Sequence[Change], say: Callable[[str], None]) -> None:
    drafts: dict[Path, Path] = {}
    backups: dict[Path, Path] = {}
    kept = []
    with _uninterrupted():
        try:
            for path, real, content, back_up, _ in changes:
                with writing_to(path):
                    if content is not None:
                        real.parent.mkdir(parents=True, exist_ok=True)
                        drafts[real] = real.with_name(f".{uuid4().hex}.tmp")
                        _write_like(real, drafts[real], content)
                    if back_up:
                        backups[real] = _new_backup(real)
            for path, real, content, back_up, is_output in changes:
                with writing_to(path):
                    if back_up:
                        os.replace(real, backups[real])
                        backup = backups.pop(real)
                        is_beside = Path(os.path.realpath(path.parent)) == real.parent
                        kept.append((path, path.with_name(backup.name) if is_beside else backup))
                    if content is None:
                        real.unlink(missing_ok=True)
                        ledger.forget(real)
                    else:
                        os.replace(drafts[real], real)
                        if is_output:
                            ledger.record(real, content)
        finally:
            for unused in (*drafts.values(), *backups.values()):
                unused.unlink(missing_ok=True)
            for path, backup in kept:
                say(f"The earlier {path} is kept as {backup}.")


def _write_like(old: Path, draft: Path, content: bytes) -> None:
    with draft.open("xb") as file:
        # The permissions come before the content, so that private marks are never open to others.
        if old.exists():
            status = old.stat()
            for owner in ((-1, status.st_gid), (status.st_uid, -1)):
                with suppress(OSError, AttributeError):
                    os.chown(draft, *owner)
            with suppress(PermissionError):  # some file systems have no permissions
                shutil.copystat(old, draft)
        file.write(content)


def _new_backup(real: Path) -> Path:
    """An empty file that holds the name. With its ending, it passes for no claim file or certificate."""
    matches = map(_BACKUP.fullmatch, os.listdir(real.parent))
    number = max((int(match[2]) for match in matches if match and match[1] == real.name), default=0)
    backup = real.with_name(f"{real.name}.~{number + 1}~")
    backup.touch(exist_ok=False)
    return backup


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C takes effect after the block. Only the main thread ever sees it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if caught:
            signal.raise_signal(signal.SIGINT)
