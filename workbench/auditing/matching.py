"""Putting trees in the place of others, and finding what must be put to make two trees alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from .trees import NOTHING, ZERO, Tree, rebuilt


def replaced(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    """`values` go by key. An index such as `t + 1` is worked out, to be written as an author would."""
    if tree.key in values or not tree.parts:
        return values.get(tree.key, tree)
    new = rebuilt(tree, [replaced(part, values) for part in tree.parts])
    return shifted(new, 0) if new != tree and new.kind == "add" and _is_index(tree) else new


def _is_index(total: Tree) -> bool:
    rest, by = offset(total)
    return bool(by) and rest.kind == "name"


def signed_terms(tree: Tree, sign: int = 1) -> Iterator[tuple[int, Tree]]:
    if tree.kind in ("add", "neg"):
        for part in tree.parts:
            yield from signed_terms(part, -sign if tree.kind == "neg" else sign)
    else:
        yield sign, tree


def offset(tree: Tree) -> tuple[Tree, int]:
    """`t + 1` as t and 1."""
    whole, counts = 0, Counter[Tree]()
    for sign, term in signed_terms(tree):
        if term.kind == "number" and term.text.isdigit():
            whole += sign * int(term.text)
        else:
            counts[term] += sign
    terms = [t if n > 0 else Tree("neg", "", (t,)) for t, n in counts.items() for _ in range(abs(n))]
    return total_of(terms), whole


def total_of(terms: Collection[Tree]) -> Tree:
    return Tree("add", "", tuple(terms)) if len(terms) > 1 else next(iter(terms), ZERO)


def shifted(tree: Tree, by: int) -> Tree:
    rest, whole = offset(tree)
    numeral = Tree("number", str(abs(whole := whole + by)))
    terms = [] if rest == ZERO else rest.parts if rest.kind == "add" else [rest]
    return total_of([*terms, *[numeral if whole > 0 else Tree("neg", "", (numeral,))] * bool(whole)])


def difference(left: Tree, right: Tree) -> Tree:
    return shifted(Tree("add", "", (left, Tree("neg", "", (right,)))), 0)


def matched(pattern: Tree, tree: Tree, variables: Collection[Tree]) -> dict[str, Tree] | None:
    """The values of the variables that make the pattern this tree."""
    found: dict[str, Tree] = {}

    def fits(own: Tree, other: Tree) -> bool:
        rest, by = offset(own) if own.kind == "add" else (own, 0)
        if rest in variables:
            value = shifted(other, -by) if by else other
            is_term = other.kind not in ("nothing", "list", "label", "dots")
            return is_term and found.setdefault(rest.key, value).key == value.key
        is_like = (own.kind, own.text, len(own.parts)) == (other.kind, other.text, len(other.parts))
        return is_like and all(map(fits, own.parts, other.parts))

    return found if fits(pattern, tree) else None


def differences(one: Tree, other: Tree) -> Iterator[tuple[Tree, Tree]]:
    """The outermost parts in which they are not built alike, or are sums of letters and numerals."""
    is_like = (one.kind, one.text, len(one.parts)) == (other.kind, other.text, len(other.parts))
    if one.key != other.key:
        if is_like and not (is_count(one) and is_count(other)):
            yield from (
                pair for parts in zip(one.parts, other.parts, strict=True) for pair in differences(*parts)
            )
        else:
            yield one, other


def is_count(tree: Tree) -> bool:
    """As `n`, `1` and `n - k + 1` are."""
    return all(
        term.text.isdigit() or (term.kind == "name" and term.parts == (NOTHING, NOTHING))
        for _, term in signed_terms(tree)
    )
