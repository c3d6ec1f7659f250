"""Sums, products and ranges that are written with dots, where it is clear what is left out."""

from __future__ import annotations

from collections.abc import Sequence

from .matching import difference, differences, is_count, matched, offset, replaced, shifted
from .signs import COUNTS, INDICES
from .trees import INFINITY, NOTHING, ONE, ZERO, Tree, plain_name, product_of, rebuilt


def without_dots(terms: Sequence[Tree], operator: str) -> list[Tree]:
    """With a binder for each run such as a_1, a_2, ..., a_n. The other terms stay as they are."""
    terms = list(terms)
    at = next((n for n, term in enumerate(terms) if _unsigned(term).kind == "dots"), 0)
    if not at or _unsigned(terms[at]).text != r"\dots":
        return terms
    is_series = at + 1 == len(terms)
    if is_series and (operator != "sum" or at < 2):
        return terms
    start, end = terms[at - 2 : at] if is_series else (terms[at - 1], terms[at + 1])
    index = plain_name(next((x for x in "jkilrs" if all(x not in term.letters for term in terms)), ""))
    if (found := _general_term(start, end, index)) is None or not index.text:
        return terms
    (body, low, high), first, last = found, at - 1 - is_series, at + 1
    if (body.kind == "neg") != (terms[at].kind == "neg") or (is_series and difference(high, low) != ONE):
        return terms

    def is_term(place: int, value: Tree) -> bool:
        return 0 <= place < len(terms) and terms[place].key == _term(body, index, value).key

    while is_term(first - 1, shifted(low, -1)):
        first, low = first - 1, shifted(low, -1)
    while is_term(last + 1, shifted(high, 1)):
        last, high = last + 1, shifted(high, 1)
    # In a_1 + a_3 + ... and a_1 - a_2 + a_3 + ... the steps are not what these two terms suggest.
    neighbours = (*terms[max(first - 1, 0) : first], *terms[last + 1 : last + 2])
    if any(_is_like(_unsigned(body), _unsigned(one), index) for one in neighbours):
        return terms
    below = Tree("list", "=", (index, low))
    run = Tree("binder", operator, (below, INFINITY if is_series else high, _unsigned(body)))
    run = Tree("neg", "", (run,)) if body.kind == "neg" else run
    return [*terms[:first], run, *without_dots(terms[last + 1 :], operator)]


def as_limits(below: Tree, texts: Sequence[str], operator: str) -> tuple[Tree, Tree] | None:
    """`i = 1` and `n`, from `i \\in [n]`, `1 \\le i \\le n` or a list with dots; or those of a series."""
    match below:
        case Tree("list", r"\in", (index, last)) if [*texts[4:5], *texts[-2:-1]] == ["[", "]"]:
            first = ONE
        case Tree("list", r"\le \le", (first, index, last)) if index.text in INDICES and first.text.isdigit():
            pass
        case Tree(
            "list", r"\in", (index, Tree("other", r"\{", (Tree("list", ", ,", (first, Tree("dots"), last)),)))
        ):
            pass
        case Tree("list", r"\ge", (index, Tree("number") as first)) if (
            index.text in INDICES and operator == "sum"
        ):
            last = INFINITY
        case Tree("list", "= , ,", (index, first, Tree("dots"), last)):
            pass
        case _:
            return None
    is_plain = index.kind == "name" and is_count(first) and is_count(last) and not first.letters
    return (Tree("list", "=", (index, first)), last) if is_plain else None


def from_one(below: Tree, body: Tree) -> tuple[Tree, Tree] | None:
    """The limits for `i \\le n`, if i only numbers a sequence. Otherwise it may start at 0."""

    def is_a_number(index: Tree, tree: Tree) -> bool:
        return tree == index or (tree.kind != "name" and any(is_a_number(index, part) for part in tree.parts))

    match below:
        case Tree("list", r"\le", (Tree("name", "i" | "j" | "k" | "t") as index, Tree("name") as last)):
            if last.text in COUNTS and not is_a_number(index, body):
                return Tree("list", "=", (index, ONE)), last
    return None


def _unsigned(term: Tree) -> Tree:
    return term.parts[0] if term.kind == "neg" else term


def _is_like(body: Tree, term: Tree, index: Tree) -> bool:
    values = matched(body, term, [index])
    is_first = any(_term(body, index, value) == term for value in (ZERO, ONE) if term.letters)
    return is_first or (values is not None and all(map(is_count, values.values())))


def _term(body: Tree, index: Tree, value: Tree) -> Tree:
    """As an author writes it: x for x^1, and 1 for x^0."""

    def plain(tree: Tree) -> Tree:
        match tree := rebuilt(tree, list(map(plain, tree.parts))):
            case Tree("pow" | "div", _, (base, Tree("number", "1"))):
                return base
            case Tree("pow", _, (_, Tree("number", "0"))) | Tree(
                "function", "!", (Tree("number", "0" | "1"),)
            ):
                return ONE
            case Tree("mul", _, factors) if ONE in factors:
                return product_of([one for one in factors if one != ONE] or [ONE])
        return tree

    return plain(replaced(body, {index.key: value}))


def _general_term(first: Tree, last: Tree, index: Tree) -> tuple[Tree, Tree, Tree] | None:
    """With the first and last value of its index. All that changes must go up by the same number of steps."""
    pairs = sorted(differences(first, last), key=lambda pair: bool(pair[0].letters))
    if not pairs or not all(is_count(end) for pair in pairs for end in pair):
        return None
    low, high = pairs[0]
    steps = difference(high, low)
    rest, whole = offset(steps)
    goes_up = any(term.kind == "name" for term in (rest, *rest.parts[: None if rest.kind == "add" else 0]))
    if not (goes_up or (not rest.letters and whole > 0)) or (
        low.kind == high.kind == "name" and first == low
    ):
        return None
    if any(difference(end, start).key != steps.key for start, end in pairs):
        return None

    def general(one: Tree, other: Tree) -> Tree:
        if (one, other) in pairs:
            return shifted(Tree("add", "", (index, difference(one, low))), 0)
        return one if one.key == other.key else rebuilt(one, list(map(general, one.parts, other.parts)))

    return (general(first, last), low, high) if NOTHING not in (low, high) else None
