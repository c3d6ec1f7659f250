"""The files that a LaTeX document names, and the documents that name a file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ...faults import InputError
from ...runtime.files import MAX_DOCUMENT_MB, decode, read_limited

_PACKAGES = (r"\usepackage", r"\RequirePackage", r"\RequirePackageWithOptions")
# The name of the file that each command loads, if it lies beside the document.
STYLES = {
    **dict.fromkeys(_PACKAGES, "{}.sty"),
    **dict.fromkeys((r"\documentclass", r"\LoadClass", r"\LoadClassWithOptions"), "{}.cls"),
    **{rf"\use{kind}theme": f"beamer{kind}theme{{}}.sty" for kind in ("", "color", "font", "inner", "outer")},
}
IMPORTS = (r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom", r"\subincludefrom")
INPUTS = (
    r"\input",
    r"\@input",
    r"\include",
    r"\subfile",
    r"\subfileinclude",
    r"\InputIfFileExists",
    *IMPORTS,
)
# These come with TeX, and hold neither claims nor the author's macros.
INSTALLED = re.compile(
    r"(?:glyphtounicode|xy|xypic|epsf|amssym|insbox|pdfcolor)(?:\.\w+)?|.*\.(?:def|fd|ldf)"
)

_NAMED_ROOT = re.compile(r"!\s*TeX\s+root\s*=\s*(.*\S)|\\documentclass\[(.*)\]\{subfiles\}", re.IGNORECASE)
_WHOLE = re.compile(r"\\documentclass|\\begin\s*\{document\}")


def read_text(path: Path) -> str:
    try:
        return decode(read_limited(path, MAX_DOCUMENT_MB, "split it into several files"), str(path))
    except OSError as fault:
        raise InputError(f"cannot open {path}: {fault.strerror or fault}") from None


def find_file(name: str, folders: Sequence[Path]) -> Path | None:
    paths = (folder / f"{name}{suffix}" for folder in folders for suffix in (".tex", ""))
    return next(filter(os.path.isfile, paths), None)


def documents_around(text: str, path: Path) -> Iterator[tuple[str, str]]:
    """The text and name of each whole document that may include this file."""
    folder = path.parent
    named = [find_file(match[1] or match[2], [folder]) for match in _NAMED_ROOT.finditer(text)]
    above = folder / ".." if folder.name in ("", "..") else folder.parent
    others = [*filter(None, named)] or [*sorted(folder.glob("*.tex")), *sorted(above.glob("*.tex"))]
    for other in others:
        if os.path.isfile(other) and os.path.realpath(other) != os.path.realpath(path):
            with suppress(InputError):
                if _WHOLE.search(whole := read_text(other)):
                    yield whole, str(other)
