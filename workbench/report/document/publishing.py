"""Checking files and writing their report."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...checking.library import load
from ...checking.runner import Run
from ...faults import InputError
from ...results import ClaimResult
from ...runtime.outputs import Outputs, earlier_text
from ...runtime.pool import default_jobs, valid_limit
from .assembling import assemble
from .chapters import bundled_chapters, chapters_of, files_reached
from .latex import LatexWriter, style_file
from .page import web_page

_STYLE = "workbench.sty"


@dataclass(frozen=True)
class Published:
    files: tuple[Path, ...]
    results: tuple[ClaimResult, ...] = ()
    summary: str = ""


def publish(
    paths: Sequence[str],
    output: Path,
    outputs: Outputs,
    timeout: float,
    *,
    title: str | None = None,
    fragment: bool = False,
    beamer: bool = False,
    strict: bool = False,
) -> Published:
    suffix = output.suffix.lower()
    if suffix not in (".html", ".htm", ".tex") and output.name != _STYLE:
        raise InputError(f"cannot write {output}: the name must end in .html or .tex, or be {_STYLE}")
    if (fragment or beamer) and suffix != ".tex":
        raise InputError("--fragment and --beamer are for LaTeX: give an output name that ends in .tex")
    outputs.check(output)
    if output.name == _STYLE:
        if paths:
            raise InputError(f"{_STYLE} is the same for all notes: give no files with it")
        outputs.write({output: style_file().encode()})
        return Published((output,))

    timeout = valid_limit(timeout)
    if "" in paths:
        raise InputError("'' is not the path of a file or folder")
    entries = load([Path(path) for path in paths])
    earlier = earlier_text(output)
    reported = {os.path.realpath(source.path) for source in files_reached(entry.source for entry in entries)}
    if _is_only_a_report(earlier) and os.path.realpath(output) not in reported:
        outputs.release(output)  # it lies in a folder of the notes, or they `\input` it
    outputs.check(output)
    results = dict(zip(entries, Run(entries, timeout, default_jobs()).results(), strict=True))
    sources = chapters_of(entries) if paths else bundled_chapters(entries)
    report = assemble(sources, results, timeout, title, strict)
    writer = LatexWriter(output.stem, beamer)
    text = writer.document(report, fragment) if suffix == ".tex" else web_page(report)
    pictures = {output.with_name(name): content for name, content in writer.pictures.items()}
    # Names such as a_b.tex and a-b.tex give their pictures the same names. Each report owns what it includes.
    names = re.findall(rf"\{{({writer.stem}-picture-[0-9]+\.pdf)\}}", earlier)
    own = [output.with_name(name) for name in names]
    outputs.write({**pictures, output: text.encode()}, stale=own, keep=pictures.keys() - own)
    return Published((output, *pictures), tuple(results.values()), report.summary)


def _is_only_a_report(text: str) -> bool:
    return r"\providecommand{\wbfit}" in text and r"\begin{workbench}" not in text
