"""Writing out the names that the notes have defined nearby."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from .links import Link
from .matching import is_count, matched, offset, replaced
from .parsing import Unread, parsed
from .signs import IDENTITIES, INDICES, NAMING
from .sizing import is_trace
from .tokens import Texts
from .trees import NOTHING, ONE, Tree, bound_by, drawn_by, plain_name, rebuilt, written
from .unknowns import free_letters

_MOST, _MOST_CHOICES = 7, 12
_LONGEST = 60  # symbols
_PLAIN = 10  # nodes
_FORMS = 2  # of one name
_NABLA = plain_name(r"\nabla")


@dataclass(frozen=True)
class Definition:
    name: Tree  # a name, a name at some letters, or one quantity such as a mean
    value: Tree

    @property
    def latex(self) -> str:
        return f"{written(self.name)} = {written(self.value)}"

    @cached_property
    def hidden(self) -> set[str]:
        """The letters on which its value depends, though its name does not show them."""
        return free_letters(self.value) - self.name.letters

    @cached_property
    def _bound(self) -> set[str]:
        binders = (node for node in self.value.nodes if node.kind in ("binder", "mean"))
        return {letter for node in binders for letter in bound_by(node.parts[0])}

    @cached_property
    def _parameters(self) -> tuple[list[Tree], list[Tree]]:
        """Its arguments and its indices, as far as the value speaks of them."""
        call = self.name.parts[0] if self.name.kind == "pow" else self.name
        name = call.parts[0] if call.kind == "apply" else call
        arguments = _listed(call.parts[1]) if call.kind == "apply" else []
        below = name.parts[0] if name.kind == "name" else NOTHING
        indices = below.parts if below.kind == "mul" else _listed(below)
        if any(
            node.kind == "name" and (node.text, node.parts[1:]) == (name.text, name.parts[1:])
            for node in self.value.nodes
        ):
            return [], []  # a recurrence would be unrolled on both sides
        if not (self.hidden or arguments):  # x_n = 10^n may be about one n, and says nothing of x_1
            indices = []

        def used(places: Iterable[Tree]) -> list[Tree]:
            # x^* and x_0 are single points, and so is the a of f(a) = a.
            names = (x for x, _ in map(offset, places) if x != self.value and _is_variable(x))
            return [
                x for x in names if x.kind == "name" and x in self.value.nodes and x.text not in self._bound
            ]

        return used(arguments), [one for one in used(indices) if one.text in INDICES | {"a"}]

    @property
    def is_general(self) -> bool:
        """Whether it is about all arguments, and no value at a point."""
        return all(_is_variable(one) and one != self.value for one in _listed(self.name.parts[1]))

    def at(self, tree: Tree) -> Tree | None:
        """What it makes of this very tree."""
        if tree.key == self.name.key:
            return self.value
        if (tree.kind, tree.text) != (self.name.kind, self.name.text):
            return None
        if tree.kind == "mean":
            return self.value if self._is_same_mean(tree) else None
        arguments, indices = self._parameters
        if (values := matched(self.name, tree, (*arguments, *indices))) is None:
            return None
        are_indices = all(_is_index(values[one.key]) for one in indices if one.key in values)
        is_captured = any(not self._bound.isdisjoint(value.letters) for value in values.values())
        return replaced(self.value, values) if are_indices and not is_captured else None

    def _is_same_mean(self, mean: Tree) -> bool:
        """One that is over further draws too, on which the value does not depend."""
        own, other = drawn_by(self.name), drawn_by(mean)
        is_wider = {*own} < {*other} and bool(own or self.name.parts[0] is NOTHING)
        is_wider |= bool(own) and mean.parts[0] is NOTHING
        is_fixed = all(name.text not in self.value.letters for name in other)
        return is_wider and is_fixed and mean.parts[1].key == self.name.parts[1].key


def _is_variable(tree: Tree) -> bool:
    below, above = tree.parts if tree.kind == "name" else (tree, tree)
    is_plain = tree.letter == tree.text or tree.text.startswith((r"\mathbf", r"\mathcal", r"\Delta "))
    return above.text in ("", "'") and (below.text in INDICES or (below is NOTHING and is_plain))


def _listed(tree: Tree) -> Sequence[Tree]:
    return tree.parts if tree.kind == "list" else [tree]


def _is_index(tree: Tree) -> bool:
    """Or an arm such as a_t."""
    return (is_count(tree) and all(len(letter) == 1 for letter in tree.letters)) or tree.text == "a"


def is_named(tree: Tree) -> bool:
    """Whether an equation that starts so gives a name its value."""
    if tree.kind == "apply":
        is_next = written(tree.parts[1]) in ("t + 1", "k + 1")  # a rule for the next round
        return is_next or all(n.kind not in ("add", "div", "number") for n in _outside_scripts(tree.parts[1]))
    if tree.kind == "pow":  # the next round of a family, as in w^c_{t+1}
        return tree.parts[1].kind == "name" and written(tree.parts[0]).endswith("_{t + 1}")
    return tree.kind == "name"


def _is_one_quantity(tree: Tree) -> bool:
    if tree.kind == "pow":
        return is_named(tree.parts[0]) and tree.parts[1].text == "2"
    return tree.kind in ("mean", "binder", "norm", "apply") or is_trace(tree)


def choices(link: Link, left: Tree, right: Tree) -> Iterator[Sequence[Definition]]:
    """Of the latest definitions. Those come first that leave the fewest letters on one side only."""
    found: dict[Definition, int] = {}
    near, letters = list(_definitions((*link.stated, *link.nearby), link)), left.letters | right.letters
    stated = list(_definitions(link.stated, link))
    # Further back a letter may have meant something else. Then its value is seldom in the link's letters.
    earlier = _definitions(link.earlier if link.relation == "=" else (), link)
    for own in (*near, *(one for one in earlier if one.hidden and one.hidden <= letters | {*IDENTITIES})):
        new = [_unfolded(side, own) for side in (left, right)]
        uses = (new[0] != left) + (new[1] != right)
        may_redefine = link.is_alone and (link.relation == "=" or own.name.kind == "name")
        is_the_link = any(
            (whole := own.at(side)) and (may_redefine or whole.key == other.key or not is_named(side))
            for side, other in ((left, right), (right, left))
        )
        is_general = uses == 2 or (link.relation != "=" and left.letters and right.letters)
        is_a_case = bool(is_general) and is_named(own.name) and _is_bare(own.value, left, right)
        # f(a) = f(b) defines neither.
        is_a_case |= own.name.kind == own.value.kind == "apply" and own.name.parts[0] == own.value.parts[0]
        # The value of the only quantity of a link would restate it.
        is_the_link |= not is_named(own.name) and letters <= own.name.letters.union(
            own.value.letters, IDENTITIES
        )
        is_a_case &= own not in stated
        if uses and not (is_the_link or is_a_case) and sum(one.name == own.name for one in found) < _FORMS:
            found.setdefault(own, uses)
    chosen = sorted(found, key=found.__getitem__)[:_MOST]
    groups = (some for size in (1, 2, 3) for some in combinations(chosen, size))

    def one_sided(some: Sequence[Definition]) -> int:
        return len(_shown(written_out(left, some)) ^ _shown(written_out(right, some)))

    distinct = (some for some in groups if len({one.name for one in some}) == len(some))
    distinct = (some for some in distinct if not _fixes_a_parameter(some))
    yield from sorted(distinct, key=lambda some: len(some) + 2 * one_sided(some))[:_MOST_CHOICES]


def _fixes_a_parameter(some: Sequence[Definition]) -> bool:
    """As b = 0 would in a formula for all b."""
    return any(not one.value.letters and one.name in other.value.nodes for one in some for other in some)


def _shown(tree: Tree) -> set[str]:
    return {node.key for node in _outside_scripts(tree) if node.kind == "name"}


def is_repeated(link: Link, left: Tree, right: Tree) -> bool:
    """Whether the link is a definition that was given before, as at the end of a chain."""
    known = _definitions((*link.stated, *link.nearby, *link.earlier), link)
    return link.relation == "=" and any(
        is_named(own.name) and (value := own.at(right)) and value.key == left.key for own in known
    )


def dependent_letters(link: Link, variable: Tree) -> set[str]:
    """Those that an equation nearby gives in terms of the variable, as q = 1 - p and p + q = 1 do."""
    found = set()
    for chain in (one for one in (*link.stated, *link.nearby) if one[1] in (("=",), (NAMING,))):
        with suppress(Unread):
            name, value = (parsed(side, link.usage.functions) for side in chain[:3:2])
            found |= {name.text} if name.kind == "name" and variable in value.nodes else set()
            found |= name.letters if name.kind == "add" and variable in name.parts else set()
    return found - {variable.text}


def _is_bare(value: Tree, *sides: Tree) -> bool:
    """As in k = 1 and x = y, which speak of a case."""
    return not value.letters or (value.kind == "name" and all(value in side.nodes for side in sides))


def _definitions(chains: Iterable[Sequence[Texts]], link: Link) -> Iterator[Definition]:
    """A name may stand for any formula. Another quantity may have a plain value, and only one."""
    found = [one for chain in chains for one in _stated(chain, link)]
    for own in found:
        if is_named(own.name) or all(own.value == other.value for other in found if other.name == own.name):
            yield own


def _stated(chain: Sequence[Texts], link: Link) -> Iterator[Definition]:
    if chain[1] not in (("=",), (NAMING,)) or min(len(chain[0]), len(chain[2])) >= _LONGEST:
        return
    with suppress(Unread):
        name, value = (parsed(side, link.usage.functions) for side in (chain[0], chain[2]))
        if value.kind in ("list", "dots", "block") or any(node.key == name.key for node in value.nodes):
            return
        if is_named(name) or (_is_one_quantity(name) and _is_plain(value)):
            yield Definition(name, value)
        if not is_named(name) and value.kind == "name" and len(name.nodes) > _PLAIN // 2:
            yield Definition(value, name)
        if name.kind == "add" and _is_plain(name) and _is_plain(value):
            yield from _solved(name, value)


def _solved(total: Tree, value: Tree) -> Iterator[Definition]:
    """For the last letter of p + q = 1, or of 1/p + 1/q = 1."""
    *others, last = total.parts
    rest = Tree("add", "", (value, *(Tree("neg", "", (one,)) for one in others)))
    if last.kind == "div" and last.parts[0] == ONE:
        last, rest = last.parts[1], Tree("div", "", (ONE, rest))
    if last.kind == "name" and last not in rest.nodes and all(one.letters for one in others):
        yield Definition(last, rest)


def _is_plain(value: Tree) -> bool:
    """As 0 and \\sigma^2 I are. Anything more is a fact from elsewhere."""
    nodes = [*_outside_scripts(value)]
    return len(nodes) <= _PLAIN and all(n.kind not in ("binder", "mean", "apply", "other") for n in nodes)


def written_out(tree: Tree, definitions: Sequence[Definition]) -> Tree:
    for definition in definitions:
        tree = _unfolded(tree, definition)
    return tree


def _unfolded(tree: Tree, definition: Definition) -> Tree:
    if (value := definition.at(tree)) is not None:
        return value
    if (derivative := _of_derivative(tree, definition)) is not None:
        return derivative
    is_binder = tree.kind in ("binder", "mean")
    is_bound = is_binder and definition.name.text in bound_by(tree.parts[0])
    # If one name hides the bound letter, so may the others, which would be read as constants.
    is_captured = tree.kind == "binder" and not definition.hidden.isdisjoint(bound_by(tree.parts[0]))
    # A value at one point says nothing of a letter that runs through many.
    is_captured |= is_binder and not is_named(definition.name) and _has_free(definition.name, tree)
    if tree.kind in ("name", "label") or is_bound or is_captured:
        return tree
    kept = [*tree.parts[: tree.kind in ("apply", "binder", "mean")]]
    if tree.kind == "binder" and kept[0].text == r"\in":
        kept = [rebuilt(kept[0], [kept[0].parts[0], _unfolded(kept[0].parts[1], definition)])]
    return rebuilt(tree, [*kept, *(_unfolded(part, definition) for part in tree.parts[len(kept) :])])


def _has_free(quantity: Tree, binder: Tree) -> bool:
    if quantity.text == "Pr" and quantity.parts[1].kind == "name":  # a density
        return False
    own = {x for node in quantity.nodes if node.kind in ("binder", "mean") for x in bound_by(node.parts[0])}
    return not (quantity.letters - own - INDICES).isdisjoint(bound_by(binder.parts[0]))


def _of_derivative(tree: Tree, definition: Definition) -> Tree | None:
    """Where a derivative shows its variable only as an argument, or its function without arguments."""
    name = definition.name
    if name.kind != "apply":
        return None
    if not definition.is_general:
        return tree if tree.text == "derivative" or tree.parts[:1] == (_NABLA,) else None
    if tree.text == "operator" and tree.parts[0] == _NABLA and (value := definition.at(tree.parts[1])):
        variable = tree.parts[1].parts[1]
        if variable.kind == "name" and variable.text not in definition.hidden:
            return Tree("other", "operator", (Tree("name", _NABLA.text, (variable, NOTHING)), value))
        return tree
    if tree.text == "derivative" and name.parts[0] in tree.parts[0].nodes and name not in tree.nodes:
        is_called = any(node.kind == "apply" and node.parts[0] == name.parts[0] for node in tree.nodes)
        if not is_called and not tree.parts[1].letters.isdisjoint(name.parts[1].letters):
            above = replaced(tree.parts[0], {name.parts[0].key: definition.value})
            return rebuilt(tree, [above, *tree.parts[1:]])
    if tree.kind == "apply" and tree.parts[0].parts[1].text == "'" and tree.parts[1].kind == "name":
        function, variable = tree.parts
        call = Tree("apply", "", (Tree("name", function.text, (function.parts[0], NOTHING)), variable))
        if variable.text not in definition.hidden and (value := definition.at(call)):
            sign = plain_name("d")
            return Tree("other", "derivative", (sign, Tree("mul", "", (sign, variable)), value))
    return None


def _outside_scripts(tree: Tree) -> Iterator[Tree]:
    yield tree
    if tree.kind != "name":
        yield from (node for part in tree.parts for node in _outside_scripts(part))
