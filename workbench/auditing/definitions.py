"""Writing out the names that the notes have defined nearby."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from .links import Link, Texts
from .parsing import Unread, parsed
from .signs import COUNTS, IDENTITIES, INDICES, NAMING
from .trees import NOTHING, Tree, bound_by, rebuilt, written
from .unknowns import free_letters

_MOST = 5
_FORMS = 2  # of one name
_NABLA = Tree("name", r"\nabla", (NOTHING, NOTHING))
_SIMPLE = 5  # nodes of a value such as 0 or \sigma^2


class Definition(NamedTuple):
    name: Tree  # a name, or a name at some letters
    value: Tree

    @property
    def latex(self) -> str:
        return f"{written(self.name)} = {written(self.value)}"

    @property
    def hidden(self) -> set[str]:
        """The letters on which its value depends, though its name does not show them."""
        return free_letters(self.value) - self.name.letters

    def at(self, tree: Tree) -> Tree | None:
        """What it makes of this very tree."""
        if tree.key == self.name.key:
            return self.value
        is_member = tree.kind == self.name.kind == "name" and self.name.parts[0].text in INDICES
        own = 0 if is_member else 1  # the part that holds the index, or the arguments
        if (
            tree.kind != self.name.kind
            or not (is_member or tree.kind == "apply")
            or tree.parts[own] is NOTHING
        ):
            return None
        if tree.text != self.name.text or tree.parts[1 - own].key != self.name.parts[1 - own].key:
            return None
        letters, arguments = (
            call.parts[own].parts if call.parts[own].kind == "list" else (call.parts[own],)
            for call in (self.name, tree)
        )
        bound = {
            one
            for node in self.value.nodes
            if node.kind in ("binder", "mean")
            for one in bound_by(node.parts[0])
        }
        are_letters = all(
            one.kind == "name" and one.parts == (NOTHING, NOTHING) and one in self.value.nodes
            for one in letters
        )
        if is_member and (bound & self.name.letters or not (self.hidden and _is_index(arguments[0]))):
            return None
        if len(letters) != len(arguments) or not are_letters or bound & tree.parts[own].letters:
            return None
        return replaced(
            self.value, {letter.key: argument for letter, argument in zip(letters, arguments, strict=True)}
        )


def _is_index(tree: Tree) -> bool:
    return tree.kind != "mul" and tree.letters <= INDICES | COUNTS and tree.kind != "label"


def is_named(tree: Tree) -> bool:
    """Whether an equation that starts so gives a name its value."""
    if tree.kind == "apply":
        is_next = written(tree.parts[1]) in ("t + 1", "k + 1")  # a rule for the next round
        return is_next or all(n.kind not in ("add", "div", "number") for n in _outside_scripts(tree.parts[1]))
    return tree.kind == "name"


def choices(link: Link, left: Tree, right: Tree) -> Iterator[Sequence[Definition]]:
    """Of the latest definitions: each alone, then in pairs, then all. A name on one side only comes first."""
    found: dict[Definition, int] = {}
    near, letters = list(_definitions((*link.stated, *link.nearby), link)), left.letters | right.letters
    # Further back a letter may have meant something else. Then its value is seldom in the link's letters.
    earlier = _definitions(link.earlier if link.relation == "=" else (), link)
    for own in (*near, *(one for one in earlier if one.hidden and one.hidden <= letters | {*IDENTITIES})):
        uses = sum(any(map(own.at, _outside_scripts(side))) for side in (left, right))
        is_the_link = any(
            (whole := own.at(side)) and (link.is_alone or whole.key == other.key)
            for side, other in ((left, right), (right, left))
        )
        is_general = uses == 2 or (link.relation != "=" and left.letters and right.letters)
        is_a_case = bool(is_general) and own.name.kind == "name" and _is_bare(own.value, left, right)
        # f(a) = f(b) defines neither.
        is_a_case |= own.name.kind == own.value.kind == "apply" and own.name.parts[0] == own.value.parts[0]
        if uses and not (is_the_link or is_a_case) and sum(one.name == own.name for one in found) < _FORMS:
            found.setdefault(own, uses)
    chosen = sorted(found, key=found.__getitem__)[:_MOST]
    for size in sorted({1, 2, len({one.name for one in chosen})} - {0}):
        yield from (some for some in combinations(chosen, size) if len({one.name for one in some}) == size)


def is_repeated(link: Link, left: Tree, right: Tree) -> bool:
    """Whether the link is a definition that was given before, as at the end of a chain."""
    known = _definitions((*link.stated, *link.nearby, *link.earlier), link)
    return link.relation == "=" and any(
        is_named(own.name) and (value := own.at(right)) and value.key == left.key for own in known
    )


def dependent_letters(link: Link, variable: Tree) -> set[str]:
    """Those that an equation nearby gives in terms of the variable, as q = 1 - p and y = y(x) do."""
    found = set()
    for chain in (one for one in (*link.stated, *link.nearby) if one[1] in (("=",), (NAMING,))):
        with suppress(Unread):
            name, value = (parsed(side, link.usage.functions) for side in chain[:3:2])
            found |= {name.text} if name.kind == "name" and variable in value.nodes else set()
    return found - {variable.text}


def _is_bare(value: Tree, *sides: Tree) -> bool:
    """As in k = 1 and x = y, which speak of a case."""
    return not value.letters or (value.kind == "name" and all(value in side.nodes for side in sides))


def _definitions(chains: Iterable[Sequence[Texts]], link: Link) -> Iterator[Definition]:
    for chain in chains:
        if chain[1] in (("=",), (NAMING,)) and min(len(chain[0]), len(chain[2])) < 40:
            with suppress(Unread):
                name, value = (parsed(side, link.usage.functions) for side in (chain[0], chain[2]))
                is_valued = name.kind in ("mean", "binder", "norm") and len(value.nodes) <= _SIMPLE
                if not is_named(name) and value.kind == "name" and len(name.nodes) > _SIMPLE:
                    name, value = value, name
                is_term = value.kind not in ("list", "dots", "block")
                is_term &= all(node.key != name.key for node in value.nodes)
                if is_term and (is_named(name) or is_valued):
                    yield Definition(name, value)


def written_out(tree: Tree, definitions: Sequence[Definition]) -> Tree:
    for definition in definitions:
        tree = _unfolded(tree, definition)
    return tree


def _unfolded(tree: Tree, definition: Definition) -> Tree:
    if (value := definition.at(tree)) is not None:
        return value
    if tree.text == "operator" and tree.parts[0] == _NABLA and tree.parts[1].kind == "apply":
        variable = tree.parts[1].parts[1]  # only the argument shows by what the gradient is taken
        is_variable = variable.kind == "name" and variable.text not in definition.hidden
        if (value := definition.at(tree.parts[1])) is not None and is_variable:
            return Tree("other", "operator", (Tree("name", _NABLA.text, (variable, NOTHING)), value))
        if value is not None:
            return tree
    is_bound = tree.kind in ("binder", "mean") and definition.name.text in bound_by(tree.parts[0])
    # If one name hides the bound letter, so may the others, which would be read as constants.
    is_captured = tree.kind == "binder" and not definition.hidden.isdisjoint(bound_by(tree.parts[0]))
    if tree.kind in ("name", "label") or is_bound or is_captured:
        return tree
    kept = {"apply": 1, "binder": 1, "mean": 1}.get(tree.kind, 0)
    return rebuilt(tree, [*tree.parts[:kept], *(_unfolded(part, definition) for part in tree.parts[kept:])])


def replaced(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    return values.get(tree.key) or (
        rebuilt(tree, [replaced(part, values) for part in tree.parts]) if tree.parts else tree
    )


def _outside_scripts(tree: Tree) -> Iterator[Tree]:
    yield tree
    if tree.kind != "name":
        yield from (node for part in tree.parts for node in _outside_scripts(part))
