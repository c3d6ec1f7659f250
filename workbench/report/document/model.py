"""A report, apart from its format. Every string in it is plain text, unless its node is mathematics."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from ..pictures import Picture


@dataclass(frozen=True)
class Node:
    """A piece of prose.

    In a line: text, code, math, display, em, strong, link, break.
    As a block: paragraph, heading, listing, bullets, numbers, item, quote, rule.
    """

    kind: str
    text: str = ""
    children: tuple[Node, ...] = ()
    target: str = ""  # of a link or a heading; it starts with `#` for a place in the report
    number: int = 1  # a heading's level, or a list's first number


Line = tuple[Node, ...]


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Line, ...], ...]  # the first is the heading
    kind: ClassVar[str] = "table"


@dataclass(frozen=True)
class Row:
    """One step of a proof. A link of a chain has a relation, and the first link has the chain's start too."""

    depth: int
    body: Line
    label: str = ""
    start: Line = ()
    relation: str = ""
    reasons: Line = ()
    is_bad: bool = False
    line: int = 0


@dataclass(frozen=True)
class Example:
    title: str
    tables: tuple[Table, ...]
    explanation: str


@dataclass(frozen=True)
class ClaimBlock:
    name: str
    anchor: str
    verdict: str
    remark: str  # on whether that was expected
    statement: tuple[tuple[str, Line], ...]
    findings: tuple[tuple[str, Line], ...]
    examples: tuple[Example, ...]
    proof_title: str
    proof: tuple[Row, ...]
    grounds: tuple[tuple[str, Line], ...]
    rules: tuple[str, ...]
    pictures: tuple[Picture, ...]
    source: str
    kind: ClassVar[str] = "claim"


@dataclass(frozen=True)
class DefinitionBlock:
    title: str
    body: Line
    kind: ClassVar[str] = "definition"


Block = Node | Table | ClaimBlock | DefinitionBlock


@dataclass(frozen=True)
class Chapter:
    title: Line
    anchor: str
    blocks: tuple[Block, ...]

    @property
    def claims(self) -> list[ClaimBlock]:
        return [block for block in self.blocks if isinstance(block, ClaimBlock)]


@dataclass(frozen=True)
class Report:
    title: Line
    summary: str
    chapters: tuple[Chapter, ...]


def words(text: str) -> Node:
    return Node("text", text)


def code(text: str) -> Node:
    return Node("code", text)


def math(latex: str) -> Node:
    return Node("math", latex)


def joined(lines: list[Line], separator: str = ", ") -> Line:
    return tuple(node for line in lines for node in (words(separator), *line))[1:]


def plain(line: Line) -> str:
    return "".join(node.text + plain(node.children) for node in line)
