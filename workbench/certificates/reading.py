"""A certificate's file, as far as its outline. Nothing in it is believed yet."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..faults import InputError
from .vocabulary import FORMAT

MAX_MEGABYTES = 64


@dataclass(frozen=True)
class Heading:
    """Where the certificate says that it came from, and the names of those that it uses."""

    name: str
    file: str | None = None
    line: int | None = None
    expect: str | None = None
    uses: tuple[str, ...] = ()


@dataclass(frozen=True)
class Certificate:
    heading: Heading
    evidence: dict[str, Any]
    nodes: list[Any]
    format: int = FORMAT


def read_certificate(path: Path) -> Certificate:
    if path.is_symlink() or not path.is_file():
        raise InputError("a certificate must be a plain file, and not a link")
    try:
        with path.open("rb") as stream:
            content = stream.read((MAX_MEGABYTES << 20) + 1)
    except OSError as fault:
        raise InputError(f"the file cannot be opened: {fault.strerror}") from None
    if len(content) > MAX_MEGABYTES << 20:
        raise InputError(f"a certificate may have at most {MAX_MEGABYTES} MB")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as fault:
        cause = "it nests too deeply" if isinstance(fault, RecursionError) else fault
        raise InputError(f"the file is not JSON that can be read: {cause}") from None
    return _outline(data)


def read_heading(path: Path) -> Heading:
    return read_certificate(path).heading


def _outline(data: Any) -> Certificate:
    match data:
        case {"format": int(version)} if not 1 <= version <= FORMAT:
            raise InputError(f"the certificate has format {version}, and this release reads up to {FORMAT}")
        case {
            "format": int(version),
            "claim": {
                "name": str(name),
                "file": str(file),
                "line": int(line),
                "expect": str() | None as expect,
            },
            "uses": list(uses),
            "evidence": dict(evidence),
            "nodes": list(nodes),
        } if all(isinstance(used, str) for used in uses):
            # It is printed above the statement, and must not pass for one.
            name = re.sub(r"[^\w'.-]", "_", name)
            return Certificate(Heading(name, file, line, expect, tuple(uses)), evidence, nodes, version)
    raise InputError("this is not a certificate, which has `format`, `claim`, `uses`, `evidence` and `nodes`")
