"""The `workbench` environments of a LaTeX document, each with the macros that are defined where it stands."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...faults import InputError
from ...runtime.files import MAX_DOCUMENT_MB
from ..syntax.macros import MAX_DEPTH, Macro
from .extracts import Extract
from .tex_definitions import Definer, is_definer, spelled
from .tex_inputs import IMPORTS, INPUTS, INSTALLED, STYLES, documents_around, find_file, read_text
from .tex_meanings import Branch, Meanings
from .tex_text import ADDRESS, CONTROL, LINK, TOKEN, Text

MAX_FILES = 1000
MAX_TOTAL_MB = 4 * MAX_DOCUMENT_MB
MAX_CALLS = 2000  # that one macro in the text leads to

_VERBATIM = re.compile(r"(?:[BL]?[Vv]erbatim|lstlisting|minted|comment|filecontents)\*?")
_NEW_VERBATIM = (r"\lstnewenvironment", r"\DefineVerbatimEnvironment", r"\newtcblisting")
_TITLE = re.compile(r"[ \t]*\[[^\]\n]*\]")
# A line up to its comment or the environment's end. `5%` is left in, so that the scanner refuses it.
_CLAIM_TEXT = re.compile(r'(?:(?!\\end\s*\{workbench\})(?:"[^"]*"|\\.?|[0-9]%|[^%]))*+')
_OPENING = re.compile(
    r"\\begin\s*\{\s*workbench\*?\s*\}|^[ \t]*```[ {]*workbench", re.IGNORECASE | re.MULTILINE
)
_NEW_RULES = re.compile(r"\\globaldefs|\\catcode\s*`\\?[%\\{}]")
_REST_OF_LINE = re.compile(".*")
_BARE_NAME = re.compile(r"\s*[^\s{}%\\]*")
_OPENERS = {"{": "brace", r"\bgroup": "brace", r"\begingroup": "group", r"\[": "math", r"\(": "math"}
_CLOSERS = {"}": "brace", r"\egroup": "brace", r"\endgroup": "group", r"\]": "math", r"\)": "math"}
_PREFIXES = (r"\global", r"\long", r"\outer", r"\protected", r"\expandafter", r"\unless")
# How many tokens these look at without carrying them out.
_OPERANDS = {
    r"\ifx": 2,
    **dict.fromkeys((r"\ifdefined", r"\noexpand", r"\string", r"\meaning", r"\newif"), 1),
}
# These take their branches as arguments, and have no `\fi`.
_TESTS = re.compile(r"\\if(?:f|thenelse|toggle|blank|(?:bool|str|undef|def(?!ined)|cs(?!name))\w*)")


def read_tex(text: str, file: str) -> Extract:
    alone = _Document(text, file)
    if alone.is_whole or not (alone.found.faults or any("\\" in line.code for line in alone.found.lines)):
        return alone.found
    # A chapter has the macros of the documents that include it.
    key, readings = os.path.realpath(file), []
    for around in documents_around(text, Path(file)):
        with suppress(InputError):
            readings += _Document(*around, names={key: file}).parts.get(key, [])
    first, *others = readings or [alone.found]
    disputed = Macro(refusal="has different meanings in the documents that include this file; check those")
    for other in others:
        theirs = {(os.path.realpath(line.file), line.number): line.macros for line in other.lines}
        for block in first.blocks:
            for index, line in enumerate(block):
                ours = line.macros
                macros = theirs.get((os.path.realpath(line.file), line.number), ours)
                differing = [name for name in {*ours, *macros} if ours.get(name) != macros.get(name)]
                block[index] = replace(line, macros={**ours, **dict.fromkeys(differing, disputed)})
    return first


def read_tex_alone(text: str, file: str) -> Extract:
    """For a stranger's text: no other file is looked for."""
    return _Document(text, file, is_alone=True).found


class _Document:
    def __init__(
        self, text: str, file: str, names: dict[str, str] | None = None, is_alone: bool = False
    ) -> None:
        """`names` are what to call the files with these real paths."""
        self.names, self.is_alone = names or {}, is_alone
        self.found = Extract()
        self.parts: dict[str, list[Extract]] = {}  # what each included file gave, each time
        self.files: list[Text] = []  # those that are open
        self.loaded: list[str] = []
        self.size = 0
        self.folders = [Path(file).parent]
        self.optional: set[str] = set()
        self.only: list[str] | None = None
        self.settled: set[tuple[str, int]] = set()  # the blocks that were read, or plainly quoted
        self.verbatim: set[str] = set()
        self.calls: list[str] = []
        self.called: set[tuple[str, tuple[str, ...]]] = set()
        self.has_class = self.is_whole = self.is_ours = False
        self.meanings = Meanings(lambda: f"line {self.files[-1].line.number} of {self.files[-1].file}")
        self.definer = Definer(self.meanings, lambda: self.files[-1])
        self._file(Text(text, file))
        if not self.is_ours:
            self.found.faults.clear()  # a file that it lacks can hold no environment of ours

    @property
    def _in_style(self) -> bool:
        return Path(self.files[-1].file).suffix in (".sty", ".cls")

    def _file(self, text: Text) -> None:
        self.is_ours |= "workbench" in text.text.lower()
        self.files.append(text)
        try:
            self._walk(text)
        finally:
            self.files.pop()
        unread = {(text.file, match.start()) for match in _OPENING.finditer(text.text)} - self.settled
        for token in TOKEN.finditer(text.text) if unread else ():
            if (text.file, token.start()) in unread:
                self.found.pass_over(
                    text.lines[text.row(token.start())],
                    r"write `\begin{workbench}` in the running text, outside any definition, before any "
                    r"`\endinput`, and close any `\iffalse` or verbatim text above it; or comment it out",
                )

    def _settle(self, text: Text, start: int) -> None:
        openings = _OPENING.finditer(text.text, start, text.at)
        self.settled.update((text.file, match.start()) for match in openings)

    def _walk(self, text: Text) -> None:
        meanings, before = self.meanings, ""
        prefixes: set[str] = set()
        while True:
            if len(prose := text.prose()) > 1 or prose in ("]", "*", "="):  # a lone letter may be an argument
                before = prose[-1]
            if not (token := text.take()):
                return
            macro = meanings.written(spelled(token)) if token[0] == "\\" else None
            word = macro.body if macro and (macro.is_alias or macro.body in _PREFIXES) else spelled(token)
            if macro and LINK.search(macro.body):
                text.match(ADDRESS)
            is_plain = word == token and not prefixes and not self.calls
            if word in _PREFIXES:
                prefixes.add(word)
                continue
            if word in _OPENERS:
                meanings.enter(_OPENERS[word], "", word == "{" and before.startswith(tuple("\\}]>*=")))
            elif word in _CLOSERS:
                meanings.leave(_CLOSERS[word])
            elif word in ("$", "$$"):
                self._dollar(word)
            elif word in (r"\begin", r"\end") and text.peek() == "{":
                self._environment(word, text, is_plain)
                token = "}" if word == r"\begin" else ""
            elif is_definer(word):
                self.definer.read(word, text, prefixes, bool(self.calls))
                token = ""
            elif word in INPUTS or word in STYLES:
                self._load(word, text)
                token = "}" if word == r"\InputIfFileExists" else ""
            elif macro and not macro.is_alias:
                self._call(word, macro, text)
            elif word[0] == "\\":
                self._command(word, text, is_plain)
            before, prefixes = token, set()

    def _dollar(self, sign: str) -> None:
        group = self.meanings.groups[-1]
        if group.kind == "math":
            self.meanings.leave("math", group.name)
        if group.kind != "math" or len(sign) > len(group.name or sign):
            self.meanings.enter("math", "$" if group.kind == "math" else sign)

    def _command(self, word: str, text: Text, is_plain: bool) -> None:
        branches = self.meanings.branches
        if word == r"\iffalse" and is_plain and not self.meanings.in_argument:
            self._skip(text)
        elif self._is_condition(word, text):
            branches.append(Branch(True if word == r"\iftrue" and is_plain else None))
        elif word in (r"\else", r"\fi"):
            if not branches:
                self.meanings.lose_track("under a condition")
            held = branches.pop().holds if branches else None
            if word == r"\else" and held and is_plain:
                self._skip(text)
            elif word == r"\else":
                branches.append(Branch())
        elif word == r"\endinput" and is_plain and self.meanings.is_plain:
            self._walk(Text(text.match(_REST_OF_LINE)))
            text.at = len(text.text)
        elif word == r"\endinput":
            branches.insert(0, Branch())
        elif _NEW_RULES.match(text.text, text.at - len(word)) and not self.calls and not self._in_style:
            self.meanings.doubt_all(f"after `{word}`, which changes how TeX reads")
        elif word in _NEW_VERBATIM:
            self.verbatim.update(text.ahead(1))
        elif word == r"\IfFileExists":
            self.optional.update(name.removesuffix(".tex") for name in text.ahead(1))
        elif word == r"\includeonly":
            self.only = [name.strip() for name in text.name().split(",")]
        for _ in range(_OPERANDS.get(word, 0)):
            if text.peek() not in ("{", "}"):
                text.take()

    def _is_condition(self, word: str, text: Text) -> bool:
        if word in (r"\iftrue", r"\iffalse"):
            return True
        return word.startswith(r"\if") and not _TESTS.fullmatch(word) and text.peek() != "{"

    def _skip(self, text: Text) -> None:
        """Over a false branch. If it has no end, the blocks in it are not plainly commented out."""
        start, depth = text.at, 0
        while token := text.take():
            if depth == 0 and token in (r"\else", r"\fi"):
                self.meanings.branches += [Branch(True)] * (token == r"\else")
                self._settle(text, start)
                return
            macro = self.meanings.written(token)
            word = token if macro is None else macro.body if macro.is_alias else ""
            depth += self._is_condition(word, text) - (word == r"\fi")
        self.meanings.doubt_all(r"after an `\iffalse` that is never closed")

    def _call(self, name: str, macro: Macro, text: Text) -> None:
        """Look through the body for groups, files and definitions. The arguments are not taken."""
        if "\\" not in macro.body:
            return
        if not self.calls:
            self.called.clear()
        # A body that ends in `\newcommand` or its like takes one argument more.
        last = CONTROL.findall(macro.body)[-1:]
        is_open = any(is_definer(word) and macro.body.rstrip(" *").endswith(word) for word in last)
        count = macro.arity + is_open
        given = text.ahead(count, macro.default) if count and name not in self.calls else ()
        if (name, given) in self.called:
            return
        if len(self.called) > MAX_CALLS or len(self.calls) > MAX_DEPTH:
            self.meanings.doubt_all("by a macro that calls too many others")
            return
        self.called.add((name, given))
        self.calls.append(name)
        depth = len(self.meanings.branches)
        with suppress(InputError):  # a bracket that is closed after the call
            self._walk(Text(macro.body + f"#{count}" * is_open, given=given))
        del self.meanings.branches[depth:]
        self.calls.pop()

    def _environment(self, word: str, text: Text, is_plain: bool) -> None:
        start, name = text.at - len(word), text.name()
        command = f"\\{name}" if word == r"\begin" else rf"\end{name}"
        if name == "document":
            if word == r"\begin":
                self.meanings.redefined.clear()
            elif is_plain and self.meanings.is_plain:
                text.at = len(text.text)
                self._settle(text, start)
        elif word == r"\begin" and name == "workbench" and not self.calls:
            self._block(text)
            self._settle(text, start)
        elif word == r"\begin" and (_VERBATIM.fullmatch(name) or name in self.verbatim):
            end = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}").search(text.text, text.at)
            if end:
                text.at = end.end()
                self._settle(text, start)
        else:
            if word == r"\begin":
                self.meanings.enter("environment", name)
            if macro := self.meanings.written(command):
                self._call(command, macro, text)
            if word == r"\end":
                self.meanings.leave("environment", name)

    def _block(self, text: Text) -> None:
        opening = text.place(r"\begin")
        text.match(_TITLE)
        first, block = text.row(text.at), []
        start = text.at - text.starts[first]
        for row in range(first, len(text.lines)):
            line = text.lines[row]
            match = _CLAIM_TEXT.match(line.text, start)
            end = match.end() if match else start
            macros = self.meanings.needed_by(line.text[start:end])
            block.append(replace(line, start=start, end=end, macros=macros))
            if line.text.startswith(r"\end", end):
                text.at = text.starts[row] + line.text.index("}", end) + 1
                self.found.blocks.append(block)
                return
            start = 0
        raise InputError(r"this environment is never closed: `\end{workbench}` is missing", opening)

    def _load(self, word: str, text: Text) -> None:
        if word in STYLES:
            text.optional()
            names = [name.strip() for name in self._written_out(text.name()).split(",")]
            if word == r"\documentclass":
                self._document_class(names)
            for name in names:
                path = self._find(STYLES[word].format(name), self.folders[:1])
                if path and os.path.realpath(path) not in self.loaded:
                    self._include(word, name, path)
            return
        text.accept("*")
        folder = self._written_out(text.name()) if word in IMPORTS else ""
        is_bare = text.peek()[:1] not in "{\\#"
        name = self._written_out(text.match(_BARE_NAME) if is_bare else text.name()).strip().replace('"', "")
        here = Path(self.files[-1].file)
        folders = [self.folders[-1] if word.startswith(r"\sub") else self.folders[0], here.parent]
        path = self._find(name, [base / folder for base in (*folders, *self.folders)])
        is_optional = self.is_alone or word in (r"\InputIfFileExists", r"\@input")
        is_optional |= name.removesuffix(".tex") in self.optional
        if path or not (is_optional or INSTALLED.fullmatch(name) or self._in_style):
            self._include(word, name, path)

    def _find(self, name: str, folders: list[Path]) -> Path | None:
        return None if self.is_alone else find_file(name, folders)

    def _document_class(self, names: list[str]) -> None:
        if self.has_class:
            # The preamble of an included document may be skipped, and its body may be a group.
            self.meanings.enter("included", is_argument=True)
        else:
            self.has_class, self.is_whole = True, names != ["subfiles"]

    def _written_out(self, name: str) -> str:
        def plain(match: re.Match[str]) -> str:
            macro = self.meanings.find(match[1])
            return macro.body if macro and macro == Macro(macro.body) else match.group()

        return re.sub(r"(\\[A-Za-z@]+)\s*(?:\{\})?", plain, name)

    def _include(self, word: str, name: str, path: Path | None) -> None:
        meanings, whole, self.found = self.meanings, self.found, Extract()
        outer = self.calls, self.called, list(self.folders), list(meanings.branches), meanings.redefined
        if word == r"\include" and self.only is not None and name not in self.only:
            meanings.branches.append(Branch())
        self.calls, self.called, meanings.redefined = [], set(), set()
        try:
            if path is None:
                raise InputError(
                    "there is no such file beside the document; write its name out, or remove this"
                )
            if word in IMPORTS or word.startswith(r"\subfile"):
                self.folders.append(path.parent)
            self._open(path)
        except InputError as fault:
            place = fault.place or self.files[-1].place(word)
            self.found.refuse(f"{word[1:]} {name}", f"`{name}` cannot be read: {fault.message}", place)
            meanings.doubt_all(f"in `{name}`, which cannot be read")
        if meanings.groups[-1].kind == "included":
            meanings.leave("included")
        outer[-1].update(meanings.redefined)
        self.calls, self.called, self.folders, meanings.branches, meanings.redefined = outer
        whole.blocks += self.found.blocks
        whole.faults += self.found.faults
        whole.included |= self.found.included
        self.found = whole

    def _open(self, path: Path) -> None:
        key = os.path.realpath(path)
        if any(os.path.realpath(text.file) == key for text in self.files):
            raise InputError(f"this is circular, since {path} is being read already")
        self.loaded.append(key)
        is_too_large = self.size > MAX_TOTAL_MB * 1_000_000
        if len(self.loaded) > MAX_FILES or len(self.files) > MAX_DEPTH or is_too_large:
            raise InputError(
                f"the limits are {MAX_FILES} included files, {MAX_DEPTH} deep, of {MAX_TOTAL_MB} MB in all"
            )
        text = read_text(path)
        self.size += len(text)
        self.found.included.add(key)
        self.parts.setdefault(key, []).append(self.found)
        self._file(Text(text, self.names.get(key, str(path))))
