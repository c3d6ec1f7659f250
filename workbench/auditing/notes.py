"""The formulas of a document in their order, each with the words around it."""

from __future__ import annotations

import html
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pylatexenc import latexwalker

from ..faults import InputError, Place
from ..language.documents.markdown_files import MAX_NOTEBOOK_MB
from ..language.documents.tex_definitions import Definer, is_definer
from ..language.documents.tex_inputs import (
    IMPORTS,
    INPUTS,
    INSTALLED,
    STYLES,
    documents_around,
    find_file,
    read_text,
)
from ..language.documents.tex_meanings import Meanings
from ..language.documents.tex_text import Text
from ..language.syntax.macros import Macro, expand, names_in
from ..runtime.files import MAX_DOCUMENT_MB, decode, read_limited

# The span of a formula with and without its delimiters, and whether it is displayed.
_Found = tuple[tuple[int, int], tuple[int, int], bool]
MAX_FILES, _DEEPEST = 1000, 50
_DISPLAYS = r"(?:equation|align(?:at|ed)?|flalign|gather|multline|eqnarray|displaymath|dmath"
_DISPLAYS += r"|IEEEeqnarray|empheq)\*?"
_HIDDEN = r"(?:[BL]?[Vv]erbatim|lstlisting|minted|comment|tikzpicture|workbench)\*?"
_OPENS_OR_CLOSES = re.compile(rf"\\(?:begin|end)\s*\{{{_DISPLAYS}\}}|(?<!\\)\\[\[\]]|\$\$")
_SECTION = re.compile(r"\\(?:(?:sub)*section|chapter|part)\b|\\begin\{frame\}|^#{1,6} ", re.MULTILINE)
_DEFINING = re.compile(r"\\(begin|end)\s*\{(?:def(?:inition|n|i)?|assum\w*|condition)\*?\}", re.IGNORECASE)
# A macro that takes a whole display, up to a second macro.
_DELIMITED = re.compile(r"\\def(\\\w+) ?#1(\\\w+) ?\{(\\begin\{\w+\*?\}) ?#1 ?(\\end\{\w+\*?\})\}")
_BASE = re.compile(r"(\bbase[- ~](?:2|two)\b|\bin bits\b)|\bnatural log|\bnats\b", re.IGNORECASE)
_DIRECTIVE = re.compile(r"(?:%|<!--)\s*workbench:[ \t]*(.*?)\s*(?:-->|$)", re.MULTILINE)
_COMMENT = re.compile(r"(\\.)|%.*|<!--(?:(?!<!--).)*?-->")
# What is not typeset. The first group is matched only so that nothing is looked for within it.
_UNSEEN_IN_LATEX = re.compile(
    rf"(\\[\\%]|%[^\n]*)|\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)|\\end\{{document\}}.*|\\verb\*?([^\w\s])[^\n]*?\2"
    rf"|\\begin\{{({_HIDDEN})\}}.*?\\end\{{\3\}}",
    re.DOTALL,
)
_PROSE_FENCES = (
    r"math|prf:|theorem|lemma|corollary|proposition|proof|definition|example|remark|note|admonition"
    r"|important|tip|hint|warning|caution|attention|exercise|solution|dropdown|toggle|margin|=(?:la)?tex"
)
_UNSEEN_IN_MARKDOWN = re.compile(
    rf"^[ \t>]*(?:(?=`+[ \t]*(?:math\b|\{{(?:{_PROSE_FENCES})))())?(```+|~~~+).*?^[ \t>]*\2"
    r"|`[^`\n]+`|<!--(?!\s*workbench:)(?:(?!<!--).)*?-->|\\\$",
    re.MULTILINE | re.DOTALL,
)
_IN_MARKDOWN = re.compile(
    rf"\$\$(?P<a>.+?)\$\$|(?:```|:::)[ \t]*\{{?math\b[^\n]*\n(?::\w[^\n]*\n)*(?P<b>.*?)(?:```|:::)"
    rf"|\\\[(?P<c>(?:(?!(?<!\\)\\\[).)+?)\\\]|\\begin\{{(?P<name>{_DISPLAYS})\}}(?P<d>.*?)\\end\{{(?P=name)\}}"
    r"|\$(?![0-9][^$]*\s\$\$)(?P<e>(?:[^$\n]|\n(?!\s*\n))+)\$|\\\((?P<f>.+?)\\\)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Formula:
    """`latex` has the author's macros written out, and keeps its line breaks."""

    file: str
    line: int
    latex: str
    is_display: bool
    before: str = ""  # the prose since the formula before
    after: str = ""  # and up to the next
    section: int = 0
    directives: tuple[str, ...] = ()  # what comments before it say after `workbench:`
    fault: str = ""
    is_in_definition: bool = False  # or in an assumption


@dataclass
class Notes:
    formulas: list[Formula] = field(default_factory=list)
    included: set[str] = field(default_factory=set)  # the real paths of the other files that were read


def read_notes(path: Path, text: str | None = None) -> Notes:
    """`text` is the content, if that is not to be taken from the file."""
    suffix, reader = path.suffix.lower(), _Reader()
    if suffix == ".ipynb":
        text = decode(read_limited(path, MAX_NOTEBOOK_MB, "split it"), str(path)) if text is None else text
        for number, cell in _markdown_cells(text, path):
            reader.markdown(cell, f"{path}:cell {number}")
        return reader.notes
    if text is not None and len(text) > MAX_DOCUMENT_MB << 20:
        raise InputError(f"{path} is larger than the limit of {MAX_DOCUMENT_MB} MB")
    text = read_text(path) if text is None else text
    if suffix != ".tex":
        reader.markdown(text, str(path))
    else:
        reader.latex_document(text, path)
    return reader.notes


def _markdown_cells(text: str, path: Path) -> list[tuple[int, str]]:
    try:
        cells = enumerate(json.loads(text)["cells"], 1)
        return [
            (number, "".join(cell["source"])) for number, cell in cells if cell["cell_type"] == "markdown"
        ]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a notebook of format 4; open it in Jupyter and save it") from None


def _blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _uncommented(text: str) -> str:
    return _COMMENT.sub(r"\1", text)


def _as_printed(prose: str) -> str:
    """With one plain space between words. An empty line still ends a paragraph."""
    paragraphs = re.split(r"\n[^\S\n]*\n", prose)
    return "\n\n".join(re.sub(r"(?:\s|(?<!\\)~)+", " ", _uncommented(one)) for one in paragraphs)


def _blank(source: Text, start: int, end: int) -> None:
    source.text = source.text[:start] + _blanked(source.text[start:end]) + source.text[end:]


def _unless_kept(match: re.Match[str]) -> str:
    return _blanked(match[0]) if match[1] is None else match[0]


class _Reader:
    def __init__(self) -> None:
        self.notes, self._section = Notes(), 0
        self._is_defining = self._is_binary = False
        self._meanings = Meanings(lambda: "")
        self._open: list[Text] = []
        self._definer = Definer(self._meanings, lambda: self._open[-1])

    def markdown(self, text: str, file: str) -> None:
        source = Text(text, file)
        source.text = _UNSEEN_IN_MARKDOWN.sub(_unless_kept, source.text)
        self._open = [source]
        spans = []
        for match in _IN_MARKDOWN.finditer(source.text):
            group = next(name for name in "abcdef" if match[name] is not None)
            for word in re.finditer(r"\\[A-Za-z]+", match[0]):
                if is_definer(word[0]):
                    self._define(word[0], source, match.start() + word.start())
            if source.text[source.starts[source.row(match.start())] : match.start()].lstrip().startswith(">"):
                for mark in re.finditer(r"(?<=\n)[ \t]*>+", match[0]):  # of a quotation
                    _blank(source, match.start() + mark.start(), match.start() + mark.end())
            is_display = group < "e" or re.search(r"\\begin\{align|\\displaystyle", match[0]) is not None
            spans.append((match.span(), match.span(group), is_display))
        self._collect(source, spans, 0)

    def latex_document(self, text: str, path: Path) -> None:
        """A chapter has the macros of the document that includes it."""
        if not re.search(r"\\documentclass", text):
            for whole, name in documents_around(text, path):
                if path.stem in whole:
                    self._latex(whole.partition(r"\begin{document}")[0], Path(name), Path(name).parent)
                    self.notes = Notes()
                    break
        self.notes.included.add(own := os.path.realpath(path))
        self._latex(text, path, path.parent)
        self.notes.included.remove(own)

    def _latex(self, text: str, path: Path, root: Path) -> None:
        """Piece by piece, since a definition or another file changes what the rest of the text means."""
        source = Text(_DELIMITED.sub(r"\\def\1{\3}\\def\2{\4}", text), str(path))
        source.text = _UNSEEN_IN_LATEX.sub(_unless_kept, source.text)
        self._open.append(source)
        start = 0
        for word in re.finditer(r"\\[A-Za-z@]+|\\.|%.*", source.text):
            is_load = word[0] in INPUTS or word[0] in STYLES
            if word.start() < max(start, source.at) or not (is_load or is_definer(word[0])):
                continue
            is_in_display = len(_OPENS_OR_CLOSES.findall(_uncommented(source.text[start : word.start()]))) % 2
            if is_load or not is_in_display:
                self._walk(source, start, word.start())
            if is_load:
                source.at = word.end()
                self._load(word[0], source, path, root)
            else:
                self._define(word[0], source, word.start())
            start = max(source.at, word.end()) if is_load or not is_in_display else start
        self._walk(source, start, len(source.text))
        self._open.pop()

    def _define(self, word: str, source: Text, start: int) -> None:
        source.at = start + len(word)
        with suppress(InputError):
            self._definer.read(word, source, set(), False)
        _blank(source, start, source.at)

    def _load(self, word: str, source: Text, path: Path, root: Path) -> None:
        """A missing package is no fault, since most come with TeX."""
        start = source.at
        try:
            source.optional()
            folder = source.name() if word in IMPORTS else ""
            bare = re.compile(r"\s*([\w./-]+)").match(source.text, source.at)  # as plain TeX has it
            source.at = bare.end() if bare else source.at
            for name in [bare[1]] if bare else map(str.strip, source.name().split(",")):
                file = find_file(STYLES.get(word, "{}").format(name), [root / folder, path.parent / folder])
                if file is not None:
                    self._include(file, root, word in STYLES)
                elif word in INPUTS and not INSTALLED.fullmatch(name):
                    raise InputError(f"the file {name} is not there")
        except InputError as fault:
            if word in INPUTS:
                line, command = source.row(start) + 1, word + source.text[start : source.at]
                self.notes.formulas.append(Formula(source.file, line, command, True, fault=fault.message))

    def _include(self, file: Path, root: Path, is_style: bool) -> None:
        if len(self._open) > _DEEPEST or len(self.notes.included) >= MAX_FILES:
            raise InputError(f"the limit is {MAX_FILES:,} included files, and {_DEEPEST} within one another")
        if (key := os.path.realpath(file)) not in self.notes.included:
            self.notes.included.add(key)
            count = len(self.notes.formulas)
            self._latex(read_text(file), file, root)
            if is_style:
                del self.notes.formulas[count:]

    def _walk(self, source: Text, start: int, end: int) -> None:
        if not source.text[start:end].strip():
            return
        part = Text(self._with_plain_displays(source.text[start:end]), source.file)
        try:
            nodes = latexwalker.LatexWalker(part.text, tolerant_parsing=True).get_latex_nodes()[0]
        except RecursionError:
            raise InputError(f"the braces or environments of {source.file} nest too deeply") from None
        self._collect(part, list(_formulas_in(nodes)), source.row(start))

    def _with_plain_displays(self, text: str) -> str:
        """With those macros and environments written out that stand for the start or the end of a display."""
        for name, macro in self._macros(
            text + "".join(rf"\{n}\end{n}" for n in re.findall(r"\\begin\{(\w+)\}", text))
        ).items():
            if _OPENS_OR_CLOSES.search(macro.body):
                text = text.replace(rf"\begin{{{name[1:]}}}", f"{name} ").replace(
                    rf"\end{{{name[4:]}}}", f"{name} "
                )
                flat = Macro(" ".join(macro.body.split()), macro.arity, macro.default)
                parts = re.split(rf"({re.escape(name)})(?![A-Za-z])", text)
                text = parts[0] + "".join(_expanded(name + rest, {name: flat})[0] for rest in parts[2::2])
        return text

    def _macros(self, text: str) -> dict[str, Macro]:
        found: dict[str, Macro] = {}
        names = names_in(text)
        while names:
            name = names.pop()
            if name not in found and (macro := self._meanings.written(name)) and not macro.refusal:
                found[name] = macro
                names |= names_in(f"{macro.body} {macro.default}")
        return found

    def _collect(self, source: Text, spans: Sequence[_Found], lines_before: int) -> None:
        text = source.text
        ends = [0, *(whole[1] for whole, _, _ in spans)]
        starts = [*(whole[0] for whole, _, _ in spans), len(text)]
        between = [text[end:start] for end, start in zip(ends, starts, strict=True)]
        printed = list(map(_as_printed, between))
        for index, (_, (first, last), is_display) in enumerate(spans):
            before = between[index]
            self._pass(before)
            written = re.sub(r"\[(?:\\[bB]igg?[lr]?)?\](?=\s*\{)", "", _uncommented(text[first:last]))
            written = re.sub("&(?:amp|[lg]t);", lambda entity: html.unescape(entity[0]), written)
            if text.startswith(("```", ":::"), starts[index]):  # in MyST a blank line parts two formulas
                written = re.sub(r"\n[ \t]*(?=\n)", r"\g<0>\\\\,", written)
            latex, fault = _expanded(written, self._macros(written))
            fault = fault or self._refusal(latex)
            directives = tuple(_DIRECTIVE.findall(before + text[first:last]))
            latex = re.sub(r"\\log(?![A-Za-z_]|\s+_)", r"\\log_2 ", latex) if self._is_binary else latex
            prose = printed[index], printed[index + 1]
            own = Formula(source.file, lines_before + source.row(first) + 1, latex, is_display, *prose)
            own = replace(own, section=self._section, is_in_definition=self._is_defining)
            self.notes.formulas.append(replace(own, directives=directives, fault=fault))
        self._pass(between[-1])

    def _refusal(self, latex: str) -> str:
        """A macro that cannot be written out serves as a letter, unless it has arguments."""
        for name in re.findall(r"(\\[A-Za-z]+)\*?[{[]", latex):
            if (macro := self._meanings.written(name)) and macro.refusal:
                return f"the macro {name} cannot be written out"
        return ""

    def _pass(self, prose: str) -> None:
        self._section += len(_SECTION.findall(prose))
        for word in _DEFINING.findall(prose):
            self._is_defining = word == "begin"
        for binary in _BASE.findall(prose):
            self._is_binary = bool(binary)


def _expanded(text: str, macros: dict[str, Macro]) -> tuple[str, str]:
    """With the cause, if that fails. A line break stays in its place, so that lines can still be counted."""
    if not macros:
        return text, ""
    flat = {
        name: Macro(" ".join(m.body.split()), m.arity, m.default, m.is_alias, m.takes_star)
        for name, m in macros.items()
    }
    try:
        return expand(text, 0, len(text), flat, lambda *_: Place("", 0, 0, 0, ""))[0], ""
    except InputError as fault:
        return text, fault.message


def _formulas_in(nodes: list[Any] | None, is_centred: bool = False) -> Iterator[_Found]:
    for node in filter(None, nodes or ()):
        whole = node.pos, node.pos + node.len
        name = getattr(node, "environmentname", "")
        if isinstance(node, latexwalker.LatexMathNode):
            opening, closing = map(len, node.delimiters)
            is_display = node.displaytype == "display" or (
                is_centred and r"\displaystyle" in node.latex_verbatim()
            )
            yield whole, (whole[0] + opening, whole[1] - closing), is_display
        elif re.fullmatch(_DISPLAYS, name):
            written = node.latex_verbatim()
            begin = re.match(
                r"\\begin\s*\{(?:empheq\}[^\n]*?\{\w+\*?\}|IEEE.*?\}.*?\}|.*?\}(?:\{\d+\})?)", written
            )
            closing = len(written) - written.rfind(r"\end")
            yield whole, (whole[0] + (begin.end() if begin else 0), whole[1] - closing), True
        else:
            yield from _formulas_in(getattr(getattr(node, "nodeargd", None), "argnlist", None))
            yield from _formulas_in(getattr(node, "nodelist", None), name == "center")
