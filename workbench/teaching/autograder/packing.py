"""The archive to upload: the sheet with its files, this very workbench, and the two scripts."""

from __future__ import annotations

import io
import json
import os
import re
import stat
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ...checking.library import Library
from ...faults import InputError
from ...runtime.reads import recording_reads
from ...runtime.store import THEOREMS
from ..sheets import read_sheet

_PACKAGE = Path(__file__).resolve().parents[2]
_SCRIPTS = ("setup.sh", "run_autograder")


def autograder(sheet: str, source: Path, timeout: float) -> bytes:
    """`sheet` is the text that was made from `source`, whose proofs stay out of the archive."""
    name, course = _course(sheet, source, timeout)
    scripts = _PACKAGE / "teaching" / "templates"
    files = {
        # Git for Windows may have given them line ends that bash cannot read.
        **{script: (scripts / script).read_text(encoding="utf-8").encode() for script in _SCRIPTS},
        "settings.json": json.dumps({"sheet": name, "timeout": timeout}).encode(),
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n".encode(),
        "requirements.txt": "".join(_requirements()).encode(),
        **course,
        **_tree(_PACKAGE, "workbench"),
        **_tree(THEOREMS, "workbench/theorems"),
    }
    out = io.BytesIO()
    with ZipFile(out, "w") as archive:
        for path, content in files.items():
            entry = ZipInfo(path)  # with no date, so the same sheet gives the same archive
            entry.create_system = 3  # Unix, for the permissions
            entry.external_attr = (stat.S_IFREG | (0o755 if path in _SCRIPTS else 0o644)) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return out.getvalue()


def _course(sheet: str, source: Path, timeout: float) -> tuple[str, dict[str, bytes]]:
    """The sheet's path in the archive; and the sheet with the files that it reads, each in its place."""
    folder = Path(os.path.abspath(source)).parent
    unsaved = folder / f"{uuid4().hex}.wb"
    with recording_reads() as reads:
        opened = Library([unsaved], {str(unsaved): sheet}).entries()[0].source
        tables = read_sheet(sheet, opened, timeout).tables
    for table in filter(os.path.isabs, tables):
        raise InputError(f"Gradescope would not find {table}; name it by its path from {source}")
    paths = {Path(os.path.abspath(path)) for path in (*reads, *(folder / table for table in tables))}
    paths = {path for path in paths if path.is_file() and not path.resolve().is_relative_to(THEOREMS)}
    if any(path.samefile(source) for path in paths):
        raise InputError(f"the sheet needs {source}, which holds the solutions")
    root = os.path.commonpath([folder, *paths])
    own = folder / "sheet.wb"
    while any(path.with_suffix("") == own.with_suffix("") for path in paths):
        own = own.with_stem(f"{own.stem}_")
    contents = {own: sheet.encode(), **{path: path.read_bytes() for path in sorted(paths)}}
    names = {path: f"course/{path.relative_to(root).as_posix()}" for path in contents}
    return names[own], {names[path]: content for path, content in contents.items()}


def _requirements() -> Iterator[str]:
    """The versions that are installed here, so that Gradescope gives the marks that `grade` gives."""
    try:
        for line in metadata.requires("pac-workbench") or ():
            if "extra ==" not in line:
                name = re.split(r"[^\w.-]", line)[0]
                yield f"{name}=={metadata.version(name).partition('+')[0]}\n"
    except metadata.PackageNotFoundError as fault:
        raise InputError(f"--gradescope needs the workbench to be installed with pip: {fault}") from None


def _tree(folder: Path, name: str) -> dict[str, bytes]:
    files = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        f"{name}/{path.as_posix()}": (folder / path).read_bytes()
        for path in files
        if not any(part == "__pycache__" or part.startswith(".") for part in path.parts)
    }
