"""The name, the free letters and the sign of a part that is read as an unknown quantity."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import count

from ..language.syntax.names import FUNCTIONS, GREEK, RESERVED, UNRESERVED_FUNCTIONS, canonical
from .quadratic import vector_of
from .signs import INDICATORS, STYLES
from .trees import Tree, bound_by, is_euler, written

_ACCENTS = {
    r"\hat": "hat",
    r"\bar": "bar",
    r"\tilde": "tilde",
    r"\mathbf": "bold",
    r"\mathcal": "cal",
    r"\Delta": "step",
}
_TAKEN = frozenset((*FUNCTIONS, *RESERVED, *UNRESERVED_FUNCTIONS, "e", "pi", "E", "dim", "bound", "inf"))
_NOT_NEGATIVE = ("norm", "abs", "sqrt", "Var")
_LONGEST_NAME = 13


def new_name(tree: Tree, taken: Collection[str], indices: Collection[str] = ()) -> str:
    """Like the author's, if it is a letter with simple ornaments."""
    names: Iterator[str] = (f"{'n' if tree.text == 'terms' else 'q'}{number}" for number in count(1))
    tree = tree.parts[0] if tree.text == "event" and tree.kind == "other" else vector_of(tree)
    is_entry = tree.kind == "apply" and written(tree.parts[1]) in ("i", "j", *indices)
    tree = tree.parts[0] if is_entry else tree
    if tree.kind == "name" and tree.text:
        *styles, letter = tree.text.split()
        word = canonical(letter.lstrip("\\"))
        marks = written(tree.parts[1]).replace(r"\circ", "").replace("*", "star").replace(
            r"\prime", "p"
        ) + written(tree.parts[0])
        ornaments = [
            *(_ACCENTS.get(style, "") for style in styles),
            re.sub(r"\\math\w+|\\cdot|[\W_]", "", marks),
        ]
        wanted = "".join((word, *ornaments))
        is_letter = (word in GREEK or word.isalpha()) and {*styles} <= {*STYLES, *_ACCENTS}
        if is_letter and wanted.isascii() and len(wanted) <= _LONGEST_NAME:
            names = numbered(wanted)
    return next(name for name in names if name not in taken and name not in _TAKEN)


def numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}{number}" for number in count(2))


def free_letters(tree: Tree) -> set[str]:
    if tree.kind == "label":
        return {*tree.text.split()}.union(*map(free_letters, tree.parts))
    if tree.kind == "block" and not tree.parts:
        return set(re.findall(r"\\[A-Za-z]+|[A-Za-z]", tree.text))
    found = {tree.text} if tree.kind == "name" else set()
    found = found.union(*map(free_letters, tree.parts))
    return (
        found - {*bound_by(tree.parts[0])}
        if tree.kind == "binder" and tree.text in ("sum", "prod")
        else found
    )


def renamed(tree: Tree, marks: Mapping[str, str]) -> Tree:
    text = marks.get(tree.text, tree.text) if tree.kind == "name" else tree.text
    return Tree(tree.kind, text, tuple(renamed(part, marks) for part in tree.parts)) if marks else tree


def is_indicator(tree: Tree) -> bool:
    return tree.kind == "apply" and tree.parts[0].text in INDICATORS


def sign_of(tree: Tree) -> str:
    if tree.text == "terms":
        return "count"
    if (tree.kind, tree.text) == ("other", "event"):
        return "bit"
    if (tree.kind, tree.text) == ("mean", "Pr") or is_indicator(tree):
        return "probability"
    if (tree.kind == "pow" and is_euler(tree.parts[0])) or (tree.kind, tree.text) == ("function", "exp"):
        return "positive"
    is_square = (
        tree.kind == "pow" and tree.parts[1].text == "2" and tree.parts[0].kind in ("add", "norm", "function")
    )
    if is_square or tree.kind == "norm" or (tree.kind in ("function", "mean") and tree.text in _NOT_NEGATIVE):
        return "not negative"
    is_monotone = (tree.kind, tree.text) == ("mean", "E") or (
        tree.kind == "binder" and tree.text in ("sum", "sup", "max", "min", "inf")
    )
    return "not negative" if is_monotone and sign_of(tree.parts[-1]) else ""
