"""The prose of a Markdown file, and the stretches of claim language in any file."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Mapping

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from ...language.documents.extracts import Extract
from ...language.syntax.lines import SourceLine
from .model import Line, Node, Table, code, words

# As in Pandoc, so that "$5 or $6" is no formula.
_MATH = re.compile(
    r"\$\$(?P<display>(?:\\.|[^$\\])+)\$\$|\$(?!\s)(?P<math>(?:\\.|[^$\\])+)(?<!\s)\$(?!\d)", re.DOTALL
)
_CONTAINERS = {
    "bullet_list": "bullets",
    "ordered_list": "numbers",
    "list_item": "item",
    "blockquote": "quote",
}

Part = Node | Table | list[SourceLine]


def parts_of(found: Extract, chapters: Mapping[str, str]) -> Iterator[Part]:
    """`chapters` holds the anchor for each file name that a link may lead to."""
    if not found.prose:
        yield found.lines
        return
    parser = MarkdownIt("commonmark").enable("table").disable("html_inline")
    parser.inline.ruler.before("escape", "math", _math)
    reader, waiting = _Reader(chapters), deque(found.blocks)
    for page in found.prose:
        tree = SyntaxTreeNode(parser.parse("\n".join(line.text for line in page).replace("\xa0", " ")))
        for node in (*tree.children, None):
            row = node.map[0] if node and node.map else len(page)
            while waiting and waiting[0][0].file == page[0].file and waiting[0][0].number <= row:
                yield waiting.popleft()
            if node:
                yield from [reader.table(node)] if node.type == "table" else reader.block(node)


def _math(state: StateInline, silent: bool) -> bool:
    match = _MATH.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        kind = "display" if match["display"] else "math"
        state.push(kind, "", 0).content = match[kind]
    state.pos = match.end()
    return True


class _Reader:
    def __init__(self, chapters: Mapping[str, str]) -> None:
        self.chapters = chapters

    def block(self, node: SyntaxTreeNode) -> Iterator[Node]:
        if node.type in _CONTAINERS:
            inside = tuple(part for child in node.children for part in self.block(child))
            if inside or node.type != "blockquote":
                yield Node(_CONTAINERS[node.type], children=inside, number=int(node.attrs.get("start", 1)))
        elif node.type == "heading":
            yield Node("heading", children=self.line(node), number=int(node.tag[1:]))
        elif node.type == "hr":
            yield Node("rule")
        elif node.type in ("fence", "code_block", "html_block"):
            if node.content.strip():
                yield Node("listing", node.content.rstrip("\n"))
        elif node.type in ("table", "thead", "tbody"):
            yield from (row for child in node.children for row in self.block(child))
        else:
            yield Node("paragraph", children=self.line(node))

    def table(self, node: SyntaxTreeNode) -> Table:
        rows = [row for group in node.children for row in group.children]
        return Table(tuple(tuple(self.line(cell) for cell in row.children) for row in rows))

    def line(self, node: SyntaxTreeNode) -> Line:
        return tuple(part for child in node.children for part in self._inline(child))

    def _inline(self, node: SyntaxTreeNode) -> Line:
        match node.type:
            case "text" | "math" | "display":
                return (Node(node.type, node.content),)
            case "code_inline":
                return (code(node.content),)
            case "softbreak":
                return (words(" "),)
            case "hardbreak":
                return (Node("break"),)
            case "em" | "strong":
                return (Node(node.type, children=self.line(node)),)
            case "image":
                return (words("[Image: "), *self.line(node), words("]"))
            case "th" | "td":
                return (*self.line(node), words("; "))
            case "link":
                address = str(node.attrs["href"])
                is_remote = address.startswith(("https://", "http://", "mailto:"))
                if target := address if is_remote else self.chapters.get(address.partition("#")[0]):
                    return (Node("link", children=self.line(node), target=target),)
        return self.line(node)
