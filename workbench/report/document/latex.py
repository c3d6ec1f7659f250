"""The report as LaTeX: an article or slides, whole or as a fragment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby
from math import ceil

from . import latex_text as text
from .formulas import width_of
from .model import Block, Chapter, ClaimBlock, DefinitionBlock, Line, Node, Report, Row, Table, plain, words
from .symbols import SIGNS, tex_character, tex_text

_MARKS = {
    "proved": r"\checkmark",
    "conditional": r"\triangle",
    "refuted": r"\times",
    "rejected": r"\oslash",
    "unknown": "?",
    "error": "!",
}
_ARTICLE = r"""\documentclass[11pt]{article}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath,amssymb,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}"""
_BEAMER = r"""\documentclass[10pt,aspectratio=169]{beamer}
\usepackage{amsmath,amssymb,graphicx}
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{footline}{\hfill\insertframenumber\hspace*{1em}\vspace*{1ex}}
\setbeamertemplate{frametitle continuation}[from second]"""
_LISTS = {"bullets": "itemize", "numbers": "enumerate", "quote": "quote"}
_DEEPEST_LIST = 3  # Beamer's limit
_SHORT_START = 12  # glyphs that may stand to the left of a chain's relations
_SHORT_PROSE = 220  # characters that may share a slide with the claim after them
_TABLE_LINES, _TABLE_COLUMNS = 11, 10
_LINE_LENGTH = 80  # characters


def _template(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def style_file() -> str:
    """workbench.sty, with a line for each character beyond ASCII that pdflatex can set."""
    characters = dict.fromkeys([*SIGNS, *map(chr, range(0xA0, 0x180)), *"–—‐‑‒－‘’“”"])
    glyphs = {"R̂": r"\ensuremath{\hat{R}}", **{one: tex_character(one) for one in characters}}
    lines = [f"    {{{one}}}{{{{{glyph}}}}}1" for one, glyph in glyphs.items() if glyph and one != "\xa0"]
    return _template("workbench.sty").replace("%CHARACTERS", "\n".join([*lines, "    {\xa0}{{\\ }}1"]))


class LatexWriter:
    """`pictures` collects the files that the text includes. Their names start with `stem`."""

    def __init__(self, stem: str, beamer: bool) -> None:
        self.stem, self.beamer = re.sub(r"[^A-Za-z0-9-]+", "-", stem), beamer
        self.pictures: dict[str, bytes] = {}

    def document(self, report: Report, fragment: bool) -> str:
        several = len(report.chapters) > 1
        body = [part for chapter in report.chapters for part in self._chapter(chapter, several)]
        parts = [_template("macros.tex"), r"\begingroup\sloppy", *body, r"\par\endgroup"]
        if not fragment:
            title = [rf"\title{{{text.title(report.title)}}}", r"\author{}", rf"\date{{{report.summary}}}"]
            opening = r"\frame{\titlepage}" if self.beamer else r"\maketitle" + r"\tableofcontents" * several
            head = "\n".join([_BEAMER if self.beamer else _ARTICLE, *title])
            parts = [head, parts[0], r"\begin{document}", opening, *parts[1:], r"\end{document}"]
        return "\n\n".join(parts) + "\n"

    def _chapter(self, chapter: Chapter, several: bool) -> Iterator[str]:
        if several:
            yield rf"\section{{{text.title(chapter.title)}}}"
        if not self.beamer:
            yield from (self._block(block, 0, several) for block in chapter.blocks)
            return
        title = chapter.title
        prose: list[str] = []
        for block in chapter.blocks:
            is_heading = isinstance(block, Node) and block.kind == "heading"
            is_long = isinstance(block, ClaimBlock) and len("".join(prose)) > _SHORT_PROSE
            if prose and (is_heading or is_long):
                yield _frame(title, prose)
                prose = []
            if isinstance(block, ClaimBlock):
                yield _frame(title, [*prose, self._claim(block)])
                yield from (_frame(title, [picture]) for picture in self._pictures(block))
                prose = []
            elif isinstance(block, Node) and is_heading:
                title = block.children
            else:
                prose.append(self._block(block, 0) + r"\par\smallskip")
        if prose:
            yield _frame(title, prose)

    def _block(self, block: Block, depth: int, in_chapter: bool = False) -> str:
        match block:
            case ClaimBlock():
                return "\n".join([self._claim(block), *self._pictures(block), r"\medskip"])
            case DefinitionBlock(title, body):
                return _labelled([(title, body)], large=True)
            case Table():
                return _tables([block])
            case Node("heading") if depth == 0:
                level = min(max(block.number - 2, 0) + in_chapter, 2)
                return rf"\{'sub' * level}section*{{{text.title(block.children)}}}"
            case Node("listing"):
                lines = [_listed(line) for line in block.text.expandtabs().split("\n")]
                return "\n".join([r"\wbbegin{1em}{0pt}\ttfamily\small\itemsep=0pt", *lines, r"\wbend"])
            case Node("rule"):
                return r"\noindent\hrulefill"
            case Node("bullets" | "numbers" | "quote" | "item"):
                return self._nested(block, depth)
        return text.line(block.children)

    def _nested(self, block: Node, depth: int) -> str:
        parts = [self._block(child, depth + (block.kind != "item")) for child in block.children]
        if block.kind == "item" or depth >= _DEEPEST_LIST:
            return "\n\n".join(parts)
        if block.kind == "numbers":
            parts = [rf"\item[{number}.] {part}" for number, part in enumerate(parts, block.number)]
        elif block.kind == "bullets":
            parts = [rf"\item[$\bullet$] {part}" for part in parts]
        environment = _LISTS[block.kind]
        return "\n\n".join([rf"\begin{{{environment}}}\relax", *parts, rf"\end{{{environment}}}"])

    def _claim(self, claim: ClaimBlock) -> str:
        remark = f" ({claim.remark})" if claim.remark else ""
        verdict = f"${_MARKS[claim.verdict]}$ {claim.verdict}{remark}"
        parts = [
            rf"\wbclaim{{{tex_text(claim.name)}}}{{{verdict}}}",
            _labelled(claim.statement, large=True),
            _labelled(claim.findings),
        ]
        if claim.proof:
            parts += [rf"\wbcaption{{{claim.proof_title}}}", *_proof(claim.proof)]
        for example in claim.examples:
            parts.append(rf"\wbcaption{{{example.title}}}")
            parts += [_tables(example.tables), tex_text(example.explanation) + r"\par"]
        grounds = list(claim.grounds)
        if claim.rules and not self.beamer:
            grounds.append(("Rules", (words(", ".join(claim.rules).replace("_", " ")),)))
        parts.append(_labelled(grounds, size=r"\footnotesize"))
        return "\n".join(filter(None, parts))

    def _pictures(self, claim: ClaimBlock) -> Iterator[str]:
        for picture in claim.pictures:
            name = f"{self.stem}-picture-{len(self.pictures) + 1}.pdf"
            self.pictures[name] = picture.pdf()
            size = rf"width=0.9\linewidth,height={0.62 if self.beamer else 0.36}\textheight,keepaspectratio"
            yield (
                rf"\begin{{center}}\includegraphics[{size}]{{{name}}}\\*" + "\n"
                rf"{{\footnotesize {tex_text(picture.caption)}\par}}\end{{center}}"
            )


def _frame(title: Line, parts: Sequence[str]) -> str:
    opening = rf"\begin{{frame}}[t,allowframebreaks=1]\frametitle{{{text.title(title)}}}"
    return "\n".join([opening, *parts, r"\end{frame}"])


def _listed(line: str) -> str:
    margin = min(len(line) - len(line.lstrip()), 30)
    return rf"\item\hspace*{{{margin / 2}em}}{tex_text(line.strip(), typewriter=True)}"


def _labelled(pairs: Sequence[tuple[str, Line]], large: bool = False, size: str = "") -> str:
    items = [rf"\item[{size}{' ' * bool(size)}{label}] {text.line(line, large)}" for label, line in pairs]
    return "\n".join([rf"\wbbegin{{0pt}}{{5.2em}}{size}", *items, r"\wbend"]) if items else ""


def _reasons(row: Row) -> str:
    return " ".join(
        filter(None, [text.line(row.reasons, narrow=True), r"\textbf{$\times$~bad~step}" * row.is_bad])
    )


def _label(row: Row) -> str:
    return rf"{{\small({tex_text(row.label)})}}\enspace " if row.label else ""


def _proof(rows: Sequence[Row]) -> Iterator[str]:
    for depth, level in groupby(rows, lambda row: row.depth):
        yield rf"\wbbegin{{{1 + 1.2 * min(depth, 6):.1f}em}}{{0pt}}"
        groups: list[list[Row]] = []
        for row in level:
            if row.relation and not row.start and groups and groups[-1][0].relation:
                groups[-1].append(row)
            else:
                groups.append([row])
        yield from (_derivation(group) if group[0].relation else _step(group[0]) for group in groups)
        yield r"\wbend"


def _step(row: Row) -> str:
    reasons = _reasons(row)
    beside = reasons and rf"\hspace{{1em plus 1fill}}\wbwrap{{0.9}}{{\hfill\footnotesize {reasons}}}"
    return rf"\item\relax {_label(row)}{text.line(row.body, large=True)}{beside}"


def _derivation(rows: Sequence[Row]) -> str:
    start = rows[0].start
    is_beside = width_of(plain(start)) <= _SHORT_START and not rows[0].label
    share = round(0.86 - 0.25 * is_beside - 0.25 * any(map(_reasons, rows)), 2)
    lines = []
    for row in rows:
        left = r"\quad " if not is_beside else text.term(plain(start), 0.25) + " " if row is rows[0] else ""
        reasons = _reasons(row) and rf" && \wbreason{{{_reasons(row)}}}"
        lines.append(rf"  {left}&{row.relation} {text.term(plain(row.body), share)}{reasons}")
    opening = r"\wbchain" if is_beside else rf"\item\relax {_label(rows[0])}{text.line(start, large=True)}"
    return "\n".join([opening, r"\begin{align*}", " \\\\\n".join(lines), r"\end{align*}"])


def _short_runs(rows: Sequence[Sequence[Line]], share: float) -> list[list[Sequence[Line]]]:
    """As many rows at a time as fit on a slide, with their prose broken into lines."""
    runs: list[list[Sequence[Line]]] = [[]]
    room = _TABLE_LINES
    for row in rows:
        lines = max(ceil(sum(map(_length, cell)) / (share * _LINE_LENGTH)) for cell in row) or 1
        if runs[-1] and lines > room:
            runs, room = [*runs, []], _TABLE_LINES
        runs[-1].append(row)
        room -= lines
    return runs


def _length(node: Node) -> int:
    return width_of(node.text) if node.kind == "math" else len(plain((node,)))


def _tables(tables: Sequence[Table]) -> str:
    """Side by side where they fit. A large table comes in parts, each with the headings again."""
    parts = []
    for table in tables:
        for column in range(1, max(len(table.rows[0]), 2), _TABLE_COLUMNS):
            head, *body = [(row[0], *row[column : column + _TABLE_COLUMNS]) for row in table.rows]
            share = max(0.85 / len(head), 0.2)
            for rows in _short_runs(body, share):
                lines = [" & ".join(text.cell(cell, share) for cell in row) + r" \\" for row in (head, *rows)]
                opening = rf"\wbfit{{\begin{{tabular}}[t]{{{'l' * len(head)}}}\hline"
                closing = r"\hline\end{tabular}}\wbcountdepth"
                parts.append("\n".join([opening, lines[0] + r"\hline", *lines[1:], closing]))
    beside = "\\hspace{2em}\n".join(parts)
    return beside and "\n".join([r"\wbbegin{1em}{0pt}\def\arraystretch{1.15}\item\relax", beside, r"\wbend"])
