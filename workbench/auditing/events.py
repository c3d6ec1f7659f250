"""What stands under a probability or an indicator: comparisons, named events, connectives and quantifiers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .signs import CONNECTIVES, ORDERS, SIGMA_ALGEBRAS
from .trees import NOTHING, Tree, conditioned, rebuilt

QUANTIFIERS = {r"\exists": "exists", r"\forall": "forall", "bigcup": "exists", "bigcap": "forall"}
_NEGATIONS = (r"\neg", r"\lnot")
_COMPLEMENTS = ("c", "C", r"\complement")
_DIRECTIONS = ({"<", r"\le"}, {">", r"\ge"}, {"="})


def is_comparison(tree: Tree) -> bool:
    """One, or a chain in one direction."""
    signs = tree.text.split()
    if tree.kind != "list" or NOTHING in tree.parts or not signs or not {*signs} <= ORDERS.keys():
        return False
    return len(signs) == 1 or any({*signs} <= one for one in _DIRECTIONS)


def is_compound(tree: Tree) -> bool:
    return tree.kind == "connective" or (tree.kind == "binder" and tree.text in QUANTIFIERS.values())


def is_event(tree: Tree) -> bool:
    """Whether its form shows that it is one."""
    return is_comparison(tree) or is_compound(tree)


def as_event(tree: Tree) -> Tree:
    """With its connectives and quantifiers as nodes. A part that has two readings is left as it is."""
    parts = tree.parts
    match tree.kind:
        case "list":
            return _of_list(tree)
        case "other" if tree.text == r"\{":
            return inside if is_event(inside := as_event(parts[0])) else tree
        case "binder" if tree.text in QUANTIFIERS:
            return Tree("binder", QUANTIFIERS[tree.text], (*parts[:2], as_event(parts[2])))
        case "mul" | "apply" if parts[0].text in _NEGATIONS and len(parts) == 2:
            return _joined("not", parts[1:])
        case "pow" if parts[1].text in _COMPLEMENTS:
            return _joined("not", parts[:1])
        case "name" if tree.text[:-1] == r"\bar " and tree.letter.isupper():
            return _joined("not", [replace(tree, text=tree.letter)])
    return tree


def _of_list(tree: Tree) -> Tree:
    signs = tree.text.split()
    if "|" in signs:
        sides = _pieces(tree, ["|"])
        return Tree("list", "|", tuple(map(as_event, sides))) if len(sides) == 2 else tree
    if tree.parts[0] is NOTHING and signs[0] in QUANTIFIERS:
        end = next((signs.index(sign) for sign in ":," if sign in signs), 0)
        if not end or NOTHING in tree.parts[1 : end + 1] or tree.parts[-1] is NOTHING:
            return tree
        if not QUANTIFIERS.keys().isdisjoint(signs[1:end]):
            return tree
        below, body = _part(tree, 1, end), _part(tree, end + 1, len(signs))
        return Tree("binder", QUANTIFIERS[signs[0]], (below, NOTHING, as_event(body)))
    words = {CONNECTIVES[sign] for sign in signs if sign in CONNECTIVES}
    pieces = _pieces(tree, list(CONNECTIVES))
    # `X, Y > t` speaks of both, and `T \wedge n > t` of a minimum.
    are_alike = len({piece in tree.parts for piece in pieces}) == 1
    is_whole = NOTHING not in tree.parts and ":" not in signs and all(p.kind != "dots" for p in pieces)
    is_plain = are_alike and is_whole and ("," not in signs or _are_joint(pieces))
    return _joined(words.pop(), pieces) if len(words) == 1 and is_plain else tree


def _are_joint(pieces: Sequence[Tree]) -> bool:
    """Whether commas mean "and". They do not in a kernel P(x, y), nor in `S_k > 0, 1 \\le k \\le n`."""
    for piece in pieces:
        if piece.kind != "list" and not is_event(as_event(piece)):
            return False
        others = (node for other in pieces if other is not piece for node in other.nodes)
        scripts = (node.parts[node.kind == "apply"] for node in others if node.kind in ("name", "apply"))
        ranged = {side.text for side in piece.parts if side.kind == "name" and side.parts[0] is NOTHING}
        if piece.text != "=" and any(one.islower() for script in scripts for one in script.letters & ranged):
            return False
    return True


def _pieces(tree: Tree, separators: Sequence[str]) -> list[Tree]:
    signs = tree.text.split()
    ends = [*(at for at, sign in enumerate(signs) if sign in separators), len(signs)]
    return [_part(tree, before + 1, end) for before, end in zip([-1, *ends], ends, strict=False)]


def _part(tree: Tree, first: int, last: int) -> Tree:
    signs = " ".join(tree.text.split()[first:last])
    return Tree("list", signs, tree.parts[first : last + 1]) if signs else tree.parts[first]


def _joined(word: str, parts: Sequence[Tree]) -> Tree:
    events = list(map(as_event, parts))
    is_same = [word != "not" and (one.kind, one.text) == ("connective", word) for one in events]
    flat = (
        part for one, same in zip(events, is_same, strict=True) for part in (one.parts if same else [one])
    )
    return Tree("connective", word, tuple(flat))


def with_ratios(tree: Tree) -> Tree:
    """With each conditional probability as the ratio that defines it."""
    if (tree.kind, tree.text) == ("mean", "Pr") and tree.parts[1].text == "|":
        below, (event, given) = tree.parts[0], tree.parts[1].parts
        if not given.letters.isdisjoint(SIGMA_ALGEBRAS):
            return tree
        both = Tree("mean", "Pr", (below, _joined("and", (event, given))))
        return Tree("div", "", (both, Tree("mean", "Pr", (below, given))))
    return rebuilt(tree, list(map(with_ratios, tree.parts))) if tree.parts and tree.kind != "mean" else tree


def is_union(tree: Tree) -> bool:
    return is_compound(tree) and tree.text in ("or", "exists")


def has_compound_event(mean: Tree) -> bool:
    return (mean.kind, mean.text) == ("mean", "Pr") and is_compound(conditioned(mean)[0])
