"""The `workbench` blocks of Markdown, in a file or in the cells of a notebook."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from ...faults import InputError
from ...runtime.files import MAX_DOCUMENT_MB
from ..syntax.lines import SourceLine, source_lines
from ..syntax.typos import nearest
from .extracts import Extract

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

MAX_NOTEBOOK_MB = 100  # with its pictures; the text has the limit of any document

# As GitHub, MyST, Pandoc and Quarto write it.
_TAG = r"\s*(?:\{(?:source)?code[\w-]*\}\s*|\{\s*(?:#\S+\s+)?)?(?:\.|language-)?(?:workbench|wb)(?![\w-])"
_OURS = re.compile(_TAG, re.IGNORECASE)
# Whatever an author may take for the start of a block, even where Markdown does not.
_OPENING = re.compile(
    rf"^[\s>]*+(?:[-+*]\s+|\d+[.)]\s+)?(?:(?P<mark>``++|~~++|:::++|'''){_TAG}[^`]*$|\\begin\s*\{{workbench\}})"
    rf"|(?:```|~~~){_TAG}\}}?\s*$",
    re.IGNORECASE,
)
# The fences of MyST and Obsidian that hold more Markdown.
_DIRECTIVE = re.compile(r"\s*(?:\{(?!(?:source)?code|literal|raw|markdown|md|python|r\b)[\w:-]+\}|ad-)")
_HIDING = re.compile(r"<!--|<(pre|script|style|textarea)(?![\w-])", re.IGNORECASE)


def read_markdown(text: str, file: str) -> Extract:
    found = Extract()
    _Page(source_lines(text, file), found).read()
    return found


def read_notebook(text: str, file: str) -> Extract:
    """The places name the cell, as in `notes.ipynb:cell 3`, and count its own lines."""
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file} is not a notebook of format 4; open it in Jupyter and save it") from None
    if sum(len(source) for _, source in cells) > MAX_DOCUMENT_MB * 1_000_000:
        raise InputError(f"the cells of {file} are larger than the limit of {MAX_DOCUMENT_MB} MB; split it")
    found = Extract()
    for number, (kind, source) in enumerate(cells, 1):
        lines = source_lines(source, f"{file}:cell {number}")
        if kind == "markdown":
            _Page(lines, found).read()
            continue
        # Further down in a program, a fence is quoted in a string.
        for line in [line for line in lines if line.text.strip()][: 1 if kind == "code" else None]:
            if _OPENING.match(line.text):
                found.pass_over(line, f"it stands in a {kind} cell; make that a Markdown cell")
    return found


@cache
def _parser() -> MarkdownIt:
    """Here neither indentation nor HTML hides a fence, but for comments and literal text."""
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import html_block

    def hiding(state: StateBlock, first: int, last: int, silent: bool) -> bool:
        start = state.bMarks[first] + state.tShift[first]
        return bool(_HIDING.match(state.src, start)) and html_block(state, first, last, silent)

    def one_line(state: StateBlock, first: int, last: int, silent: bool) -> bool:
        state.line = first + 1  # a whole paragraph would take in an indented fence
        return True

    parser = MarkdownIt("commonmark").disable(["inline", "code", "lheading", "reference"])
    parser.block.ruler.at("paragraph", one_line)
    parser.block.ruler.at("html_block", hiding, {"alt": ["blockquote"]})
    return parser


class _Page:
    def __init__(self, lines: list[SourceLine], found: Extract) -> None:
        self.lines, self.found = lines, found
        self.prose = list(lines)
        self.settled: set[int] = set()  # the rows that were read, or are plainly commented out or quoted

    def read(self) -> None:
        # Editors put in no-break spaces, which would hide a fence from the Markdown parser.
        self._read_part("\n".join(line.text for line in self.lines).replace("\xa0", " "), 0)
        for row, line in enumerate(self.lines):
            if row not in self.settled and _OPENING.search(line.text):
                self.found.pass_over(
                    line,
                    "start it with three backquotes and `workbench` on a line of their own, and close any "
                    "fence or comment above it; to quote it, put it in a longer fence",
                )
        self.found.prose.append(self.prose)

    def _read_part(self, text: str, offset: int) -> None:
        for token in _parser().parse(text):
            if token.map is None:
                continue
            first, end = (offset + row for row in token.map)
            rows = token.content.removesuffix("\n").split("\n") if token.content else []
            if token.type == "html_block" and (opening := _HIDING.search(token.content)):
                if (f"</{opening[1].lower()}>" if opening[1] else "-->") in token.content.lower():
                    self.settled.update(range(first, end - 1))  # the last row goes on after its end
            elif token.type != "fence":
                continue
            elif _OURS.match(token.info):
                self._block(first, end, rows, token.markup)
            elif _DIRECTIVE.match(token.info):
                self._read_part(token.content, first + 1)
            elif (tag := token.info.strip().lower()).isalpha() and nearest(tag, ["workbench"]):
                self.found.pass_over(self.lines[first], f"it is tagged `{tag}`; did you mean `workbench`?")
            elif end - first > len(rows) + 1:
                # A fence quotes only those that cannot close it. Otherwise its own end was forgotten.
                self.settled.update(
                    row for row, held in enumerate(rows, first + 1) if token.markup not in held
                )

    def _block(self, first: int, end: int, rows: list[str], markup: str) -> None:
        block = []
        for line, row in zip(self.lines[first + 1 : end], rows, strict=False):
            # A quotation's marks are margin. Indentation is kept, since only its differences count.
            margin = line.text[: max(len(line.text) - len(row.lstrip()), 0)]
            block.append(replace(line, start=margin.rfind(">") + 1))
        self.found.blocks += [block] if block else []
        self.settled.update(range(first, end))
        quoting = ">" * self.lines[first].text.partition(markup)[0].count(">")
        self.prose[first:end] = [replace(line, text=quoting) for line in self.lines[first:end]]
