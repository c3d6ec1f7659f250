"""A user's file as text, up to a limit on its size."""

from __future__ import annotations

import logging
from json import detect_encoding
from pathlib import Path

from ..faults import InputError
from .reads import note_read

MAX_DOCUMENT_MB = 5
MAX_CSV_MB = 20
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # `decode` has its own message


def read_limited(path: Path, megabytes: int, advice: str) -> bytes:
    """The content. A pipe or a device has no size to ask for, so the reading itself is bounded."""
    note_read(path)
    most = megabytes * 1_000_000
    with path.open("rb") as file:
        content = file.read(most + 1)
    if len(content) > most:
        raise InputError(f"{path.name} is larger than the limit of {megabytes} MB; {advice}")
    return content


def decode(data: bytes, file: str) -> str:
    """Text as editors and spreadsheets save it: UTF-8, UTF-16, UTF-32 or Windows-1252."""
    if data.isascii() and b"\0" not in data:
        return data.decode()
    from bs4.dammit import UnicodeDammit  # slow to load

    # Statistical detectors are no use here: they take UTF-8 that is dense with symbols for Windows-1252.
    decoded = UnicodeDammit(data, user_encodings=[detect_encoding(data), "cp1252"])
    text = decoded.unicode_markup
    if text is None or (text and decoded.contains_replacement_characters) or "\0" in text:
        raise InputError(f"{file} is not a text file; save it as UTF-8")
    return text
