"""Matrices that are written out entry by entry, and lists of cases."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from .ellipses import without_dots
from .events import is_event
from .matching import total_of
from .signs import INDICATORS, WORDS
from .tokens import ALIGN, GAP, ROW, joined_words, tokens_of
from .trees import DOTS, Tree, plain_name, product_of, rebuilt

Rows = Sequence[Sequence[Tree]]
_WHOLE = re.compile(r"\\begin ?\{(\w+)\}(.*)\\end ?\{\1\}")
_LEADING_WORDS = re.compile(r"\\(?:text\w*|mbox) ?\{ ?(?:if|for|when|若|如果|当)\b([^{}]*)\}")
_OTHERWISE = re.compile(r"otherwise|else|o\.w|其他|否则")


def block_of(
    latex: str, term: Callable[[Sequence[str]], Tree], event: Callable[[Sequence[str]], Tree]
) -> Tree | None:
    """None if it is no matrix or list of cases, or its rows differ in length."""
    if (match := _WHOLE.fullmatch(latex)) is None:
        return None
    rows: list[list[list[str]]] = [[[]]]
    for token in tokens_of(_LEADING_WORDS.sub(r" \1 ", match[2])):
        if token.text == ROW:
            rows.append([[]])
        elif token.text == ALIGN:
            rows[-1].append([])
        elif token.text != GAP:
            rows[-1][-1].append(token.text)
    cells = [[joined_words(_without_stop(cell)) for cell in row] for row in rows if any(row)]
    if len({len(row) for row in cells}) != 1 or not all(cell for row in cells for cell in row):
        return None
    if match[1] in ("cases", "dcases") and len(cells[0]) == 2:
        *earlier, (value, last) = cells
        conditions = [event(condition) for _, condition in earlier]
        conditions += [] if last[0].startswith(WORDS) and _OTHERWISE.search(last[0]) else [event(last)]
        values = [*(term(one) for one, _ in earlier), term(value)]
        return _of_cases(values, conditions) if all(map(is_event, conditions)) and earlier else None
    may_be_binomial = match[1] == "pmatrix" and len(cells) == 2 and cells[0] in ([["n"]], [["m"]], [["N"]])
    is_matrix = match[1] in ("bmatrix", "pmatrix", "matrix", "smallmatrix") and not may_be_binomial
    return _matrix([list(map(term, row)) for row in cells]) if is_matrix else None


def _without_stop(cell: list[str]) -> list[str]:
    return cell[:-1] if cell[-1:] in ([","], ["."], [";"]) else cell


def _of_cases(values: Sequence[Tree], conditions: Sequence[Tree]) -> Tree:
    """The first case that applies counts."""
    terms, failed = [], list[Tree]()
    for place, value in enumerate(values):
        events = [*failed, *conditions[place : place + 1]]
        event = Tree("connective", "and", tuple(events)) if events[1:] else events[0]
        terms.append(rebuilt(Tree("mul"), [Tree("apply", "", (plain_name(INDICATORS[0]), event)), value]))
        failed += (Tree("connective", "not", (one,)) for one in conditions[place : place + 1])
    return total_of(terms)


def _matrix(rows: Rows) -> Tree:
    entries = tuple(entry for row in rows for entry in row)
    return Tree("block", str(len(rows[0])), entries) if entries[1:] else entries[0]


def _rows(tree: Tree) -> Rows:
    width = int(tree.text) if tree.kind == "block" and tree.parts else 0
    return [tree.parts[at : at + width] for at in range(0, len(tree.parts), width)] if width else []


def _each(rows: Rows, change: Callable[[Tree], Tree]) -> Tree:
    return _matrix([[entry if entry == DOTS else change(entry) for entry in row] for row in rows])


def _times(*factors: Tree) -> Tree:
    return rebuilt(Tree("mul"), factors)


def entrywise(tree: Tree) -> Tree:
    """With a sum or a product of such matrices as one of them. An entry may be a matrix itself."""
    parts = tree.parts
    if not any(map(_rows, parts)):
        return tree
    if tree.kind == "neg" or (tree.kind, tree.text) == ("binder", "sum"):
        return _each(_rows(parts[-1]), lambda entry: rebuilt(tree, [*parts[:-1], entry]))
    if (
        tree.kind == "add"
        and len({(part.text, tuple(one == DOTS for one in part.parts)) for part in parts}) == 1
    ):
        columns = zip(*(part.parts for part in parts), strict=True)
        return rebuilt(parts[0], [DOTS if DOTS in column else total_of(column) for column in columns])
    return _product(parts) if tree.kind == "mul" else tree


def _product(factors: Sequence[Tree]) -> Tree:
    """A factor enters a single column from the right, a single row from the left, and a number any matrix."""
    for at in reversed(range(len(factors) - 1)):
        (left, right), joined = factors[at : at + 2], None
        own, other = _rows(left), _rows(right)
        if own and other:
            joined = _multiplied(own, other)
        elif other and (len(other) == 1 or not left.letters):
            joined = _each(other, lambda entry: _times(factors[at], entry))  # noqa: B023
        elif own and len(own[0]) == 1:
            joined = _each(own, lambda entry: _times(entry, factors[at + 1]))  # noqa: B023
        if joined is not None:
            return _product([*factors[:at], joined, *factors[at + 2 :]])
    return _times(*factors) if factors[1:] else product_of(factors)


def _multiplied(left: Rows, right: Rows) -> Tree | None:
    """The dots of a row must meet those of a column."""
    rows = []
    for row in left:
        entries = []
        for column in zip(*right, strict=True):
            if {*row} == {DOTS} or {*column} == {DOTS}:
                entries.append(DOTS)
            elif [one == DOTS for one in row] != [one == DOTS for one in column]:
                return None
            else:
                terms = [DOTS if a == DOTS else _times(a, b) for a, b in zip(row, column, strict=True)]
                entries.append(total_of(without_dots(terms, "sum")))
        rows.append(entries)
    return _matrix(rows)
