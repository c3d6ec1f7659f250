"""Files of claims: `.wb`, and the `workbench` blocks of Markdown and of LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..faults import InputError
from ..kernel.terms import Term
from .claim_reader import ClaimReader, expected_verdict
from .claims import Claim, Definition, Document, Unreadable, Use
from .definitions import Definitions
from .elaborate import Elaborator, functions_in
from .families import class_by_formula, family
from .files import MAX_DOCUMENT_MB, decode, read_limited
from .lines import Line, SourceLine, logical_lines, source_lines
from .names import CLAIM_WORDS, FILE_WORDS, FUNCTIONS, canonical
from .parser import Parser
from .proof_reader import read_label
from .scope import Scope
from .syntax import Cursor
from .tex_files import claim_lines
from .tokens import RELATIONS
from .typos import check_rule_names, with_lone_names

STRAY = "(stray text)"


class Draft:
    """A file cut into its blocks. What these mean depends on the documents that it uses."""

    def __init__(self, text: str, file: str) -> None:
        """The suffix of `file` says what kind of document it is."""
        lines = source_lines(text, file)
        extract = EXTRACTORS.get(Path(file).suffix.lower())
        self._file = file
        self._blocks = top_level_blocks(logical_lines(extract(lines) if extract else lines))

    @property
    def uses(self) -> Iterator[Use]:
        for block in self._blocks:
            if block.header.word == "use":
                with suppress(InputError):  # `read` reports it
                    yield from _uses(block.header)

    def read(self, used: Sequence[Document] = ()) -> Document:
        """`used` are the documents that its `use` lines stand for, whose definitions it sees."""
        return _DocumentReader(self._file, used).read(self._blocks)


def open_draft(path: Path) -> Draft:
    content = read_limited(path, MAX_DOCUMENT_MB, "split it into several files")
    return Draft(decode(content, str(path)), str(path))


def read_document(path: Path) -> Document:
    return open_draft(path).read()


def parse_document(text: str, file: str, used: Sequence[Document] = ()) -> Document:
    return Draft(text, file).read(used)


def _markdown(lines: list[SourceLine]) -> Iterator[SourceLine]:
    from markdown_it import MarkdownIt

    # Editors put in no-break spaces, which would hide a fence from the Markdown parser.
    text = "\n".join(line.text for line in lines).replace("\xa0", " ")
    for block in MarkdownIt("commonmark").disable("inline").parse(text):
        if block.type == "fence" and block.map and block.info.lower().split()[:1] == ["workbench"]:
            rows = block.content.removesuffix("\n").split("\n") if block.content else []
            for line, row in zip(lines[block.map[0] + 1 :], rows, strict=False):
                # A quotation's marks are margin. Indentation is kept, since only its differences count.
                margin = line.text[: max(len(line.text) - len(row.lstrip()), 0)]
                yield replace(line, start=margin.rfind(">") + 1)


EXTRACTORS: dict[str, Callable[[list[SourceLine]], Iterator[SourceLine]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".tex": claim_lines,
}


@dataclass
class _Block:
    header: Line
    body: list[Line] = field(default_factory=list)

    @property
    def name(self) -> str:
        """What to call the block, even if its header cannot be read."""
        match = re.match(r"[\w'.-]+", self.header.rest)
        return match.group() if match else f"(unnamed {self.header.word})"

    def holds(self, line: Line) -> bool:
        if line.word in FILE_WORDS or self.header.word == "use":
            return False
        if self.header.word not in FILE_WORDS or line.indent > self.header.indent:
            return True
        # A line that has lost its indentation must fail its block, not silently leave it.
        if self.header.word == "define":
            return any(
                token.means(*RELATIONS, *"+-*/^", "and", "or", "implies", "iff") for token in line.scanned[:1]
            )
        if self.header.word == "class":
            return line.word == "where"
        return line.word in CLAIM_WORDS or any(token.means(*RELATIONS, "by") for token in line.scanned[:1])


def top_level_blocks(lines: Iterable[Line]) -> list[_Block]:
    blocks: list[_Block] = []
    for line in lines:
        if blocks and blocks[-1].holds(line):
            blocks[-1].body.append(line)
        else:
            blocks.append(_Block(line))
    return blocks


class _DocumentReader:
    def __init__(self, file: str, used: Sequence[Document]) -> None:
        self.file = file
        self.definitions = Definitions(used)
        self.classes: dict[str, Term | InputError] = {}
        self.used_classes: set[str] = set()
        self.claim_lines: dict[str, int] = {}

    def read(self, blocks: list[_Block]) -> Document:
        self.definitions.announce((b.name, b.header) for b in blocks if b.header.word == "define")
        faulty = {id(b): fault for b in blocks if b.header.word == "class" and (fault := self._define(b))}
        self.used_classes.clear()
        uses: list[Use] = []
        entries: list[Claim | Unreadable] = []
        for block in blocks:
            header = block.header
            try:
                if header.word == "claim":
                    entries.append(self._claim(block))
                elif header.word == "use":
                    uses += _uses(header)
                elif header.word == "define":
                    self.definitions.read(block.name, [header, *block.body], self._scope(), self.classes)
                elif header.word != "class":
                    raise InputError(
                        "this line belongs to no claim: start one with `claim NAME` and indent its lines, "
                        "or make this a comment with `#`",
                        header.place,
                    )
            except InputError as fault:
                name = block.name if header.word == "claim" else STRAY
                entries.append(
                    Unreadable(
                        name, header.place, fault, expected_verdict(block.body) if name != STRAY else None
                    )
                )
        entries += [
            Unreadable(f"class {block.name}", block.header.place, faulty[id(block)])
            for block in blocks
            if id(block) in faulty and canonical(block.name) not in self.used_classes
        ]
        entries += self.definitions.faults
        entries.sort(key=lambda entry: entry.place.line)
        return Document(self.file, tuple(uses), tuple(entries), self.definitions.own)

    def _scope(self) -> Scope:
        return Scope(
            folder=Path(self.file).parent, find_class=self._find_class, find_definition=self._find_definition
        )

    def _find_definition(self, name: str) -> Definition | InputError | None:
        """The file's own class hides a definition from a file that it uses."""
        is_hidden = name in self.classes and name not in self.definitions.own
        return None if is_hidden else self.definitions.find(name)

    def _find_class(self, name: str) -> Term | None:
        found = self.classes.get(name)
        self.used_classes.add(name)
        if isinstance(found, InputError):
            raise InputError(f"in the class `{name}`: {found.message}", found.place)
        return found

    def _define(self, block: _Block) -> InputError | None:
        """Record a class, or its fault for the claims that use it."""
        name = canonical(block.name)
        try:
            tokens = [token for line in (block.header, *block.body) for token in line.tokens]
            elaborator = Elaborator(self._scope())
            parser = Parser(tokens, block.header.place, functions_in(elaborator.scope))
            parser.take()
            label = parser.name("the name of the class")
            name = label.text
            if name in self.classes or name in FUNCTIONS or elaborator.scope.knows(name):
                raise InputError(f"the name `{name}` is already taken; give this class another", label.place)
            parser.expect("=", "after the name of the class")
            node = parser.expression()
            parser.finish()
            is_formula = node.kind == "class"
            self.classes[name] = (
                class_by_formula(elaborator, name, node) if is_formula else family(elaborator, node)
            )
        except InputError as fault:
            self.classes[name] = fault
            return fault
        return None

    def _claim(self, block: _Block) -> Claim:
        header = block.header
        cursor = Cursor(header.tokens, header.place)
        cursor.take()
        name = read_label(cursor, "claim")
        if cursor.next.kind != "end":
            raise InputError(
                "a claim's name is one word of letters, digits and `_`, with nothing after it",
                cursor.next.place,
            )
        if name in self.claim_lines:
            raise InputError(
                f"there is already a claim `{name}` on line {self.claim_lines[name]}", header.place
            )
        self.claim_lines[name] = header.place.line
        for line in block.body:
            if line.indent <= header.indent:
                raise InputError("indent the lines of a claim deeper than `claim`", line.place)
            check_rule_names(line.scanned)
        scope = self._scope()
        claim = ClaimReader(scope).read(name, header.place, block.body)
        return with_lone_names(claim, scope.used, (token for line in block.body for token in line.tokens))


def _uses(line: Line) -> list[Use]:
    names = [name.strip().strip('"') for name in line.rest.split(",")]
    if not all(re.fullmatch(r"\w[\w.-]*", name) for name in names):
        raise InputError("`use` takes the name of a bundled theory, or of a file beside this one", line.place)
    return [Use(name, line.place) for name in names]
