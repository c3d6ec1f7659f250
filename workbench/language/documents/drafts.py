"""Files of claims: `.wb`, and the `workbench` blocks of Markdown, notebooks and LaTeX."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...faults import InputError, Place
from ...kernel.terms import Term
from ...runtime.files import MAX_DOCUMENT_MB, decode, read_limited
from ..elaboration.claim_reader import ClaimReader, expected_verdict, readable_part
from ..elaboration.definitions import Definitions
from ..elaboration.elaborate import Elaborator
from ..elaboration.families import class_by_formula, family
from ..elaboration.heads import with_sequences
from ..elaboration.lone_names import check_rule_names, with_lone_names
from ..elaboration.proof_reader import read_label
from ..elaboration.scope import Scope
from ..model.claims import Claim, Definition, Document, Unreadable, Use
from ..syntax.lines import Line, SourceLine, line_name, logical_lines, row_of, source_lines
from ..syntax.names import CLAIM_WORDS, FILE_WORDS, FUNCTIONS, canonical
from ..syntax.parser import Parser
from ..syntax.tokens import RELATIONS
from ..syntax.tree import Cursor
from .extracts import Extract
from .markdown_files import MAX_NOTEBOOK_MB, read_markdown, read_notebook
from .tex_files import read_tex

STRAY = "(stray text)"
EXTRACTORS: dict[str, Callable[[str, str], Extract]] = {
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), read_markdown),
    ".tex": read_tex,
    ".ipynb": read_notebook,
}


def extract(text: str, file: str) -> Extract:
    """The suffix of `file` says what kind of document it is. Only LaTeX leads to other files."""
    read = EXTRACTORS.get(Path(file).suffix.lower())
    return read(text, file) if read else Extract([source_lines(text, file)])


def file_of(place: Place, document: str) -> Path:
    """The file that holds this place of the document. The cell of a notebook is no file."""
    return Path(place.file if os.path.isfile(place.file) else document)


class Draft:
    """A file cut into its blocks. What these mean depends on the documents that it uses."""

    def __init__(self, text: str, file: str) -> None:
        self._file = file
        self.extract = extract(text, file)

    @property
    def uses(self) -> Iterator[Use]:
        # Such a line always starts a statement, so the others need not be scanned for it.
        for line in logical_lines(line for line in self.extract.lines if "use" in line.code):
            with suppress(InputError):  # `read` reports it
                yield from _uses(line) if line.word == "use" else ()

    def read(self, used: Sequence[Document] = ()) -> Document:
        """`used` are the documents that its `use` lines stand for, whose definitions it sees."""
        blocks = top_level_blocks(logical_lines(self.extract.lines))
        return _DocumentReader(self._file, used).read(blocks, self.extract.faults)


def open_draft(path: Path) -> Draft:
    limit = MAX_NOTEBOOK_MB if path.suffix.lower() == ".ipynb" else MAX_DOCUMENT_MB
    content = read_limited(path, limit, "split it into several files")
    return Draft(decode(content, str(path)), str(path))


def parse_document(text: str, file: str, used: Sequence[Document] = ()) -> Document:
    return Draft(text, file).read(used)


def read_lines(lines: Iterable[SourceLine], file: str, used: Sequence[Document] = ()) -> Document:
    return _DocumentReader(file, used).read(top_level_blocks(logical_lines(lines)), ())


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
        self.claim_places: dict[str, Place] = {}

    def read(self, blocks: list[_Block], passed_over: Sequence[Unreadable]) -> Document:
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
                    self.definitions.read(block.name, [header, *block.body], self._scope(block), self.classes)
                elif header.word != "class":
                    raise InputError(
                        "this line belongs to no claim: start one with `claim NAME` and indent its lines, "
                        "or make this a comment with `#`",
                        header.place,
                    )
            except InputError as fault:
                if header.word == "claim":
                    part = readable_part(self._scope(block), block.name, header.place, block.body, fault)
                    entries.append(
                        Unreadable(block.name, header.place, fault, expected_verdict(block.body), part)
                    )
                else:
                    entries.append(Unreadable(STRAY, header.place, fault))
        entries += [
            Unreadable(f"class {block.name}", block.header.place, faulty[id(block)])
            for block in blocks
            if id(block) in faulty and canonical(block.name) not in self.used_classes
        ]
        entries += self.definitions.faults
        order = {row_of(block.header.place): index for index, block in enumerate(blocks)}
        entries.sort(key=lambda entry: order[row_of(entry.place)])
        return Document(self.file, tuple(uses), (*entries, *passed_over), self.definitions.own)

    def _scope(self, block: _Block) -> Scope:
        folder = file_of(block.header.place, self.file).parent
        return Scope(folder=folder, find_class=self._find_class, find_definition=self._find_definition)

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
            elaborator = Elaborator(self._scope(block))
            parser = Parser(tokens, block.header.place, elaborator.scope)
            parser.take()
            label = parser.name("the name of the class")
            name = label.text
            if name in self.classes or name in FUNCTIONS or elaborator.scope.knows(name):
                raise InputError(f"the name `{name}` is already taken; give this class another", label.place)
            parser.expect("=", "after the name of the class")
            node = parser.final_expression()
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
        if name in self.claim_places:
            earlier = line_name(self.claim_places[name], header.place)
            raise InputError(f"there is already a claim `{name}` on {earlier}", header.place)
        self.claim_places[name] = header.place
        for line in block.body:
            if line.indent <= header.indent:
                raise InputError("indent the lines of a claim deeper than `claim`", line.place)
            check_rule_names(line.scanned)

        def read(scope: Scope) -> Claim:
            claim = ClaimReader(scope).read(name, header.place, block.body)
            tokens = (part for line in block.body for token in line.tokens for part in (token, *token.below))
            return with_lone_names(claim, scope.used, tokens)

        return with_sequences(self._scope(block), read)


def _uses(line: Line) -> list[Use]:
    names = [name.strip().strip('"') for name in line.rest.split(",")]
    if not all(re.fullmatch(r"\w[\w.-]*", name) for name in names):
        raise InputError("`use` takes the name of a bundled theory, or of a file beside this one", line.place)
    return [Use(name, line.place) for name in names]
