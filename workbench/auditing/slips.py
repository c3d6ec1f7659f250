"""Slips: the small changes that might mend a link, and faults of form that need no arithmetic."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from .signs import CLOSERS, COUNTS, INDICES, OFTEN_NUMBERS, WORDS
from .tokens import Texts, latex_of
from .trees import NOTHING, Tree, bound_by, written

TURNED = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
# Of change, the likeliest first.
KINDS: tuple[str, ...] = ("direction", "sign", "inverse", "number", "exponent", "unsquare", "factor", "limit")
KINDS += ("shift", "index", "order", "count", "square", "root", "letter")
_OF_AN_ARM = (r"\Delta", r"\mu")  # their index is mostly fixed in the prose
_MOST_CHANGES = 400
_MARGIN = 12  # symbols


class Change(NamedTuple):
    kind: str
    words: str
    left: Texts
    relation: str
    right: Texts

    @property
    def latex(self) -> str:
        return latex_of((*self.left, self.relation, *self.right))


def changes(left: Texts, relation: str, right: Texts) -> Iterator[Change]:
    """The likeliest first. The right side is the newer, and so the likelier to be wrong."""
    if relation in TURNED:
        yield Change("direction", "turn the inequality round", left, TURNED[relation], right)
    texts = (*left, *right)
    numerals = list(dict.fromkeys(text for text in texts if text.isdecimal()))
    indices = [text for text in dict.fromkeys(texts) if text in INDICES]
    letters = [text for text in dict.fromkeys(texts) if text in COUNTS | OFTEN_NUMBERS]
    start, end = _alike(left, right), _alike(left[::-1], right[::-1])
    sides = []
    for side in (right, left):
        # A change within what the two sides share at their ends cannot mend them.
        places = range(max(start - _MARGIN, 0), min(len(side) - end + _MARGIN, len(side)))
        made = _of_side(
            side, places if relation == "=" else range(len(side)), numerals, indices, relation == "="
        )
        rarer = _of_letters(side, places, letters) if relation == "=" else iter(())
        sides.append([*islice(made, _MOST_CHANGES // 2), *islice(rarer, _MOST_CHANGES // 8)])
    for kind in KINDS:
        for name, found in zip(("right", "left"), sides, strict=True):
            for own, words, new in found:
                if own == kind:
                    pair = (left, new) if name == "right" else (new, right)
                    yield Change(
                        kind, f"on the {name}, {words.replace(WORDS, '')}", pair[0], relation, pair[1]
                    )


def _alike(one: Texts, other: Texts) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)


def _of_side(
    side: Texts, places: range, numerals: Sequence[str], indices: Sequence[str], is_equation: bool
) -> Iterator[tuple[str, str, Texts]]:
    def put(at: int, width: int, *new: str) -> Texts:
        return (*side[:at], *new, *side[at + width :])

    if is_equation:  # any inequality is mended by that
        yield "sign", "change the sign", ("-", "(", *side, ")")
    yield "factor", "double it", ("2", "(", *side, ")")
    yield "factor", "halve it", (r"\frac", "{", *side, "}", "{", "2", "}")
    scripts = list(scripts_of(side))
    for at in places:
        text, script, before = side[at], scripts[at], side[at - 1] if at else "("
        is_limit = r"\sum" in side[max(at - 3, 0) : at]
        starts_term = before in (*CLOSERS, "+", "-") and script != "_" and not is_limit
        if text in ("+", "-") and before not in ("^", "_"):
            other = "+" if text == "-" else "-"
            yield "index" if script == "_" else "sign", f"write {other} for a {text}", put(at, 1, other)
            if script == "_" and side[at + 1 : at + 2] == ("1",):
                is_summed = re.search(
                    rf"\\sum (?:\^ (?:\S+|\{{[^{{}}]*\}}) )?_ (?:\{{ )?{re.escape(before)} ", " ".join(side)
                )
                yield "shift" if is_summed else "index", f"leave out a {text} 1 in an index", put(at, 2)
        elif text.isdecimal():
            n, kind = int(text), {"_": "index", "^": "exponent"}.get(script, "number")
            kind = "limit" if kind == "index" and before in ("=", r"\ge") else kind
            others = [n - 1, n + 1, 2 * n, *[n // 2] * (n % 2 == 0), 1, *map(int, numerals)]
            for value in dict.fromkeys(
                one
                for one in others
                if one >= 0 and one != n and (one or script == "_" or (is_equation and len(side) == 1))
            ):
                yield (
                    "unsquare" if (kind, value) == ("exponent", 1) else kind,
                    f"write {value} for a {text}",
                    put(at, 1, "{", str(value), "}") if before in ("^", "_") else put(at, 1, str(value)),
                )
        elif script == "_" and text in INDICES | COUNTS:
            yield from (
                ("index", f"write {new} for the index {text}", put(at, 1, new))
                for new in indices
                if new != text
            )
            yield from (
                ("index", f"write {text} {s} 1 for the index {text}", put(at, 1, "{", text, s, "1", "}"))
                for s in "+-"
            )
        elif (
            (text in (")", r"\|", r"\|)") or (len(text) == 1 and text.isalpha()) or text[1:].islower())
            and script != "_"
            and side[at + 1 : at + 2] not in (("^",), ("_",), ("{",), ("(",))
        ):
            yield "square", f"square a {text}", put(at + 1, 0, "^", "2")
        if script == "^" and text in INDICES | COUNTS and is_equation:
            yield from (
                ("square", f"write {text} {s} 1 in an exponent", put(at, 1, "{", text, s, "1", "}"))
                for s in "+-"
            )
        if not script and (middle := _after_matrix(side, at)) and (end := _after_matrix(side, middle)):
            yield (
                "order",
                f"swap {text} and {side[middle]}",
                put(at, end - at, *side[middle:end], *side[at:middle]),
            )
        is_exponent = script == "^" or r"\exp" in side[max(at - 2, 0) : at]
        if starts_term and before not in ("+", "-") and text != "-" and at and (is_equation or is_exponent):
            is_inverse = side[at - 2 : at + 2] in (("^", "{", "1", "}"), ("^", "{", "T", "}"))
            yield "inverse" if is_inverse else "sign", f"put a minus before a {text}", put(at, 0, "-")
        if starts_term and not text[-1].isdecimal() and text != "-":
            counts = [letter for letter in dict.fromkeys(side) if letter in COUNTS and is_equation]
            if before in ("+", "-") and is_equation:
                yield "factor", f"put 1/2 before a {text}", put(at, 0, r"\frac", "1", "2")
            yield from (
                ("factor" if new == "2" else "count", f"put {new} before a {text}", put(at, 0, new))
                for new in ("2", *counts[:1])
            )


def _of_letters(side: Texts, places: range, letters: Sequence[str]) -> Iterator[tuple[str, str, Texts]]:
    """A lost root, a count that is off by one, and a lost letter."""
    scripts = list(scripts_of(side))
    for at in places:
        before, text, after = side[:at], side[at], side[at + 1 :]
        if text == r"\sqrt" and after[:1] != ("[",):
            yield "root", "leave out a root", (*before, *after)
        elif text in letters and not scripts[at] and after[:1] not in (("_",), ("^",), ("(",), ("=",)):
            yield "root", f"take the root of a {text}", (*before, "{", r"\sqrt", "{", text, "}", "}", *after)
            for sign in "-+" * (text in COUNTS):
                yield (
                    "count",
                    f"write {text} {sign} 1 for a {text}",
                    (*before, "(", text, sign, "1", ")", *after),
                )
            for other in (one for one in letters if one != text):
                yield "letter", f"put {other} before a {text}", (*before, "{", other, text, "}", *after)


def _after_matrix(side: Texts, at: int) -> int:
    """Where a capital and its power end, or 0. The usual letters of diagonal matrices do not count."""
    match = re.match(r"[A-CE-RT-Z](?: \^ (?:\{[^{}]*\}|\S+))?(?= [^_(]|$)", " ".join(side[at : at + 8]))
    return at + len(match[0].split()) if match else 0


def scripts_of(side: Texts) -> Iterator[str]:
    """For each token, the `_` or `^` that it stands under, if any."""
    open_groups: list[str] = []
    for at, text in enumerate(side):
        own = side[at - 1] if at and side[at - 1] in ("_", "^") else "".join(open_groups[-1:])
        if text == "{":
            open_groups.append(own)
        elif text == "}" and open_groups:
            open_groups.pop()
        yield "_" if "_" in open_groups else own


def fault_of_form(left: Tree, right: Tree, is_equation: bool) -> str:
    for side in (left, right):
        for total in (node for node in side.nodes if node.kind == "binder" and node.text in ("sum", "prod")):
            if fault := _of_total(total, side, (left, right)):
                return fault
    # Authors do write f(w) for the mean or the maximum of f(w, z), and k(x, y) = k(x - y).
    if (left.kind == "apply" and is_equation) or any(
        n.kind in ("mean", "binder") for n in (*left.nodes, *right.nodes)
    ):
        return ""
    counts: defaultdict[str, set[int]] = defaultdict(set)
    for call in (node for side in (left, right) for node in side.nodes if node.kind == "apply"):
        inside = call.parts[1]
        if all(part.kind != "dots" for part in inside.nodes) and (
            inside.kind != "list" or {*inside.text.split()} == {","}
        ):
            counts[written(call.parts[0])].add(len(inside.parts) if inside.kind == "list" else 1)
    for name, found in counts.items():
        # A pair (x, y) is often one example z, and p(x, y) beside p(x) is usual for densities and entropies.
        if len(found) > 1 and not re.match(r"[pqPQHI]\b|[pqPQ]_|\\ell|l\b|\\pi|\\math|O\b", name):
            return f"{name} has {' and then '.join(map(str, sorted(found)))} arguments"
    return ""


def _of_total(total: Tree, side: Tree, sides: Sequence[Tree]) -> str:
    below, _, body = total.parts
    letters = set(bound_by(below))
    if len(letters) != 1 or not letters <= INDICES or any(node.text == r"\{" for node in side.nodes):
        return ""
    (index,) = letters
    everywhere = [node for one in sides for node in one.nodes]
    bound = {
        letter for node in everywhere if node.kind in ("binder", "mean") for letter in bound_by(node.parts[0])
    }
    is_used = index in body.letters or any(
        index in node.text for node in body.nodes if node.kind in ("label", "block")
    )
    loose = set[str]().union(*(_indices_outside_sums(one) for one in sides))
    limits = {letter for node in everywhere if node.kind == "binder" for letter in node.parts[1].letters}
    enclosing = {
        letter
        for node in side.nodes
        if node.kind == "binder" and total in node.parts[2].nodes
        for letter in bound_by(node.parts[0])
    }
    fixed = loose | limits | enclosing | (below.letters - bound if below.text == "=" else below.letters)
    if not is_used and (others := sorted(_indices_outside_sums(body) - fixed)):
        return f"the index {index} of this {total.text} is never used, and {others[0]} is bound by nothing"
    if (
        is_used
        and index in bound
        and index in _indices_outside_sums(side, skips_divisors=True)
        and not any(index in _indices_outside_sums(one) for one in sides if one is not side)
    ):
        return f"the index {index} stands outside its {total.text}"
    return ""


def _indices_outside_sums(tree: Tree, skips_divisors: bool = False) -> set[str]:
    if tree.kind == "binder" or (
        skips_divisors and tree.kind == "div" and any(n.kind == "binder" for n in tree.parts[1].nodes)
    ):
        return set()
    below = tree.parts[0] if tree.kind == "name" else NOTHING
    own = {below.text} & INDICES if below.kind == "name" and tree.text not in _OF_AN_ARM else set()
    parts = () if tree.kind == "name" else tree.parts[tree.kind == "mean" :]
    return own.union(*(_indices_outside_sums(part, skips_divisors) for part in parts))
