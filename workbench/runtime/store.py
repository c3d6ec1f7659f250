"""Values kept between runs, in the user's cache folder. Whatever goes wrong with it costs only time."""

from __future__ import annotations

import pickle
import sqlite3
import sys
from contextlib import closing, suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

MAX_VALUES = 20_000
_PACKAGE = Path(__file__).resolve().parents[1]
# The theorems lie inside an installed package, and beside the package in a checkout.
THEOREMS = _PACKAGE / "theorems" if (_PACKAGE / "theorems").is_dir() else _PACKAGE.parent / "theorems"
_LIBRARIES = ("z3-solver", "python-flint", "numpy")
_WAIT_SECONDS = 2  # for another run that is writing
# With its checksum, a value that a crash has cut short is never used, so writes need not wait for the disk.
_SCHEMA = "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS results (key UNIQUE, value, checksum);"


@cache
def program_digest() -> bytes:
    """Of what any result may depend on: our code, the bundled theorems, Python and the solvers."""
    digest = sha256(repr((sys.version, *map(version, _LIBRARIES))).encode())
    for path in sorted((*_PACKAGE.rglob("*.py"), *THEOREMS.glob("*.md"))):
        digest.update(sha256(path.name.encode() + b"\0" + path.read_bytes()).digest())
    return digest.digest()


def store_path() -> Path:
    return user_cache_path("pac-workbench", appauthor=False) / "results.sqlite"


class Store:
    def __init__(self) -> None:
        self._is_locked = False

    def get(self, key: bytes) -> Any:
        """None if nothing is kept under this key."""
        key = sha256(program_digest() + key).digest()
        for value, checksum in self._execute(("SELECT value, checksum FROM results WHERE key = ?", key)):
            if isinstance(value, bytes) and sha256(key + value).digest() == checksum:
                with suppress(RecursionError):
                    return pickle.loads(value)
        return None

    def put(self, key: bytes, value: object) -> None:
        key = sha256(program_digest() + key).digest()
        with suppress(RecursionError):
            data = pickle.dumps(value)
            self._execute(
                ("REPLACE INTO results VALUES (?, ?, ?)", key, data, sha256(key + data).digest()),
                ("DELETE FROM results WHERE rowid <= last_insert_rowid() - ?", MAX_VALUES),
            )

    def _execute(self, *commands: tuple[Any, ...]) -> list[Any]:
        """One transaction, and the rows of its last command."""
        # A user without a home gives a RuntimeError.
        with suppress(OSError, RuntimeError):
            (path := store_path()).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                with closing(sqlite3.connect(path, 0 if self._is_locked else _WAIT_SECONDS)) as connection:
                    connection.executescript(_SCHEMA)
                    with connection:
                        return [connection.execute(sql, values).fetchall() for sql, *values in commands][-1]
            except sqlite3.Error as fault:
                code = getattr(fault, "sqlite_errorcode", 0) & 0xFF
                self._is_locked |= code == sqlite3.SQLITE_BUSY
                if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    path.unlink()
        return []
