"""A digest of what was last written to each path. Without one, a file counts as the user's work."""

from __future__ import annotations

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_state_path

_NO_FOLDER = (OSError, RuntimeError)  # the second, for a user without a home


def _entry(path: Path) -> Path:
    return (
        user_state_path("pac-workbench", appauthor=False) / "outputs" / sha256(os.fsencode(path)).hexdigest()
    )


def record(path: Path, content: bytes) -> None:
    with suppress(*_NO_FOLDER):
        entry = _entry(path)
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        entry.write_bytes(sha256(content).digest())


def forget(path: Path) -> None:
    with suppress(*_NO_FOLDER):
        _entry(path).unlink()


def is_unedited(path: Path) -> bool:
    try:
        return _entry(path).read_bytes() == sha256(path.read_bytes()).digest()
    except _NO_FOLDER:
        return False
