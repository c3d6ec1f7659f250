"""Looking inside what both sides share: a link holds if it holds under the same sup, integral or mean."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .trees import Tree, is_event

_RISING = {("mean", "E"), *(("binder", name) for name in ("sum", "sup", "inf", "max", "min", "int"))}
_RISING |= {("function", name) for name in ("exp", "sqrt", "log")}
_TURNED = {"=": "=", "<=": ">=", ">=": "<="}


class Pair(NamedTuple):
    sign: str  # of a comparison, or `iff` or `implies` between events
    left: Tree
    right: Tree


def innermost(pair: Pair, is_enough: Callable[[Pair], bool]) -> list[Pair] | None:
    """Pairs that together give this one, each the outermost that `is_enough`. None if there are none."""
    if pair.left.key == pair.right.key and pair.sign in (*_TURNED, "iff", "implies"):
        return []
    if all(map(_can_stand, pair[1:], [pair.sign] * 2)) and is_enough(pair):
        return [pair]
    if (inner := _one_layer_in(pair)) is None:
        return None
    found: list[Pair] = []
    for one in inner:
        if (part := innermost(one, is_enough)) is None:
            return None
        found += part
    return found


def _can_stand(side: Tree, sign: str) -> bool:
    if sign in ("iff", "implies"):
        return is_event(side)
    return side.kind not in ("list", "nothing", "label", "dots")


def _one_layer_in(pair: Pair) -> list[Pair] | None:
    sign, left, right = pair
    if left.kind != right.kind or sign not in _TURNED or left.kind in ("name", "number", "label", "block"):
        return None
    if left.kind in ("add", "mul"):
        return _without_common_parts(pair)
    if left.text != right.text or len(left.parts) != len(right.parts) or not left.parts:
        return None
    # Subscripts, limits and the names of functions must be written alike.
    fixed = {"mean": 1, "binder": 2, "apply": 1}.get(
        left.kind, int(left.text == "operator") + 2 * (left.text == "derivative")
    )
    pairs = list(zip(left.parts, right.parts, strict=True))
    if any(own.key != other.key for own, other in pairs[:fixed]):
        return None
    if (left.kind, left.text) == ("mean", "Pr"):
        return _of_events(sign, *pairs[-1])
    if left.kind == "neg":
        return [Pair(_TURNED[sign], *pairs[0])]
    if left.kind == "div" and sign != "=" and _is_positive(left.parts[1]):
        return [Pair(sign, *pairs[0]), Pair("=", *pairs[1])]
    if sign == "=" or ((left.kind, left.text) in _RISING and left.parts[-1].kind != "list"):
        return [Pair(sign, *one) for one in pairs[fixed:]]
    return None


def _of_events(sign: str, left: Tree, right: Tree) -> list[Pair] | None:
    if sign == "=":
        return [Pair("iff", left, right)]
    return [Pair("implies", left, right) if sign == "<=" else Pair("implies", right, left)]


def _without_common_parts(pair: Pair) -> list[Pair] | None:
    sign, left, right = pair
    own, other = list(left.parts), list(right.parts)
    common = []
    for end in (0, -1):  # a product of matrices keeps its order
        while len(own) > 1 and len(other) > 1 and own[end].key == other[end].key:
            common.append(own.pop(end))
            other.pop(end)
    if left.kind == "mul" and sign != "=" and not all(map(_is_positive, common)):
        return None
    if common:
        return [Pair(sign, _joined(left.kind, own), _joined(left.kind, other))]
    is_termwise = len(own) == len(other) and (left.kind == "add" or sign == "=")
    return [Pair(sign, *one) for one in zip(own, other, strict=True)] if is_termwise else None


def _joined(kind: str, parts: Sequence[Tree]) -> Tree:
    return parts[0] if len(parts) == 1 else Tree(kind, "", tuple(parts))


def _is_positive(tree: Tree) -> bool:
    """Numerals and sizes of samples."""
    is_size = (
        tree.kind == "name"
        and tree.text in ("n", "m", "N", "T")
        and not any(part.parts for part in tree.parts)
    )
    return (
        is_size
        or tree.kind == "number"
        or (tree.kind in ("mul", "div") and all(map(_is_positive, tree.parts)))
    )
