"""Other spellings of the same thing, in which more parts of a link are written alike."""

from __future__ import annotations

from collections.abc import Iterator

from .blocks import entrywise
from .coordinates import Coordinates
from .densities import Densities
from .events import with_ratios
from .matching import replaced
from .mean_spellings import conditions_of_means, with_plain_means
from .sizing import is_identity, is_trace
from .trees import NOTHING, ONE, Tree, bound_by, limits_of, plain_name, rebuilt, written


def respelled(sign: str, *sides: Tree) -> list[Tree]:
    fixed = frozenset(letter for side in sides for letter in _fixed_letters(side))
    integrals = [node for side in sides for node in side.nodes if _variable(node) and node.text == "int"]
    # Other limits, or none, may belong to a substitution. And p(x) and p(y) are two densities.
    are_alike = len(ends := {limits_of(one) for one in integrals}) == 1 and NOTHING not in ends.pop()
    are_alike &= all(one.letters.isdisjoint("pq") and "Pr" not in one.key for one in integrals)
    variable = _variable(integrals[0]) if are_alike else None
    new = [_respelled(_renamed(with_ratios(side), variable), fixed) for side in sides]
    new = list(map(Densities(new).spelled, new)) if sign == "=" else new
    return with_plain_means(list(map(Coordinates(new).spelled, new)))


def _variable(tree: Tree) -> Tree | None:
    """Of a binder that has just one."""
    if tree.kind != "binder":
        return None
    below = tree.parts[0]
    if below.text == ";":
        below = below.parts[1].parts[1] if len(below.parts[1].parts) == 2 else NOTHING
    elif below.text in ("=", r"\in"):
        below = below.parts[0]
    return below if below.kind == "name" else None


def _renamed(tree: Tree, of_integrals: Tree | None) -> Tree:
    """With one variable for all integrals, and a plain letter for a bound z' or K_j."""
    if not tree.parts or tree.kind == "name":
        return tree
    tree = rebuilt(tree, [_renamed(part, of_integrals) for part in tree.parts])
    if (old := _variable(tree)) is None:
        return tree
    new = of_integrals if of_integrals and tree.text == "int" else plain_name(old.text)
    others = replaced(tree, {old.key: NOTHING})
    is_hidden = any(node.kind in ("label", "block") and old.text in node.text for node in others.nodes)
    is_free = others.letters.isdisjoint(new.letters | old.letters) and old in tree.parts[2].nodes
    return replaced(tree, {old.key: new}) if is_free and not is_hidden else tree


def _fixed_letters(tree: Tree) -> set[str]:
    """Those that are free outside the sums which skip a term."""
    found = set() if _left_out(tree) else {tree.text}.union(*map(_fixed_letters, tree.parts))
    return found - {*bound_by(tree.parts[0])} if tree.kind == "binder" else found


def _respelled(tree: Tree, fixed: frozenset[str]) -> Tree:
    if not tree.parts or tree.kind == "name":
        return tree
    match tree:
        case Tree("other", "mean of a power", (below, Tree("add" | "mul") as base, power, Tree(_, "("))):
            tree = Tree("mean", "E", (below, Tree("pow", "", (base, power))))  # as in E(X - Y)^2
        case Tree("pow", _, (Tree(parts=(trace, Tree("add") as base)), power)) if is_trace(tree.parts[0]):
            tree = Tree("other", "operator", (trace, Tree("pow", "", (base, power))))  # as in tr(I - H)^2
        case Tree("other", _, (_, Tree("name", _, (size, _)) as matrix)) if is_trace(tree) and is_identity(
            matrix
        ):
            sizes = {*size.parts} if size.kind == "mul" else {size}  # I_n or I_{n \times n}
            tree = sizes.pop() if len(sizes) == 1 and size is not NOTHING else tree
    inner = fixed.union(bound_by(tree.parts[0])) if tree.kind == "binder" else fixed
    tree = rebuilt(tree, [_respelled(part, inner) for part in tree.parts])
    return _less_one_term(tree, fixed) or _between_limits(tree) or entrywise(tree)


def _between_limits(tree: Tree) -> Tree | None:
    """F(x)|_a^b, where F has one letter that may be the variable."""
    if (tree.kind, tree.text) != ("other", "|") or NOTHING in tree.parts:
        return None
    body, low, high = tree.parts
    letters = body.letters & {low.parts[0].text} if low.text == "=" else body.letters - {"e", r"\pi"}
    if len(letters) != 1 or r"\infty" in tree.letters or any(node.kind == "binder" for node in body.nodes):
        return None
    ends = (end.parts[1] if end.text == "=" else end for end in (high, low))
    upper, lower = (replaced(body, {plain_name(*letters).key: end}) for end in ends)
    return Tree("add", "", (upper, Tree("neg", "", (lower,))))


def _left_out(tree: Tree) -> tuple[Tree, Tree, Tree] | None:
    """The index, its first value and the value that it skips, of a sum such as that for j != i up to n."""
    if (tree.kind, tree.text) != ("binder", "sum") or tree.parts[1] is NOTHING:
        return None
    match tree.parts[0]:
        case Tree("list", r"\ne", (index, skipped)):
            first = ONE
        case Tree("list", r"= , \ne", (index, first, again, skipped)) if again == index:
            pass
        case _:
            return None
    inner = {x for node in tree.parts[2].nodes if node.kind == "binder" for x in bound_by(node.parts[0])}
    are_letters = all(one.kind == "name" and one.parts == (NOTHING, NOTHING) for one in (index, skipped))
    is_hidden = any(node.kind in ("label", "block") and index.text in node.text for node in tree.nodes)
    is_plain = are_letters and not is_hidden and inner.isdisjoint((index.text, skipped.text))
    return (index, first, skipped) if is_plain else None


def _less_one_term(tree: Tree, fixed: frozenset[str]) -> Tree | None:
    """Unless the skipped letter has a value from outside, the sum is over both."""
    if (found := _left_out(tree)) is None or (tree.parts[0].text == r"\ne" and found[2].text not in fixed):
        return None
    (index, first, skipped), (_, above, body) = found, tree.parts
    whole = Tree("binder", "sum", (Tree("list", "=", (index, first)), above, body))
    return Tree("add", "", (whole, Tree("neg", "", (replaced(body, {index.key: skipped}),))))


def conditions_of_spelling(sign: str, *sides: Tree) -> Iterator[str]:
    """Those under which the other spelling means the same."""
    nodes = [node for side in sides for node in side.nodes]
    for total, found in dict.fromkeys((node.parts[1], found) for node in nodes if (found := _left_out(node))):
        yield rf"{written(found[1])} \le {written(found[2])} \le {written(total)}"
    yield from conditions_of_means(*sides)
    for spelling in (Coordinates(sides), Densities(sides))[: 1 + (sign == "=")]:
        if list(map(spelling.spelled, sides)) != list(sides):
            yield from spelling.conditions
