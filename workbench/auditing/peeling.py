"""Looking inside what both sides share: a link holds if it holds under the same sup, integral or mean."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, takewhile
from math import inf
from operator import gt
from typing import NamedTuple

from .events import is_event
from .signs import OFTEN_RANDOM
from .sizing import is_trace
from .trees import NOTHING, Tree, bound_by, conditioned, limits_of, rebuilt, value_of, written

_RISING = {("mean", "E"), *(("binder", name) for name in ("sum", "sup", "inf", "max", "min", "int"))}
_RISING |= {("function", name) for name in ("exp", "sqrt", "log")}
_MOST_OPERATORS = 2
_NOISE = {r"\epsilon", r"\varepsilon"}  # a mean over these leaves the data as they are
_TURNED = {"=": "=", "<=": ">=", ">=": "<="}


class Pair(NamedTuple):
    sign: str  # of a comparison, or `iff` or `implies` between events
    left: Tree
    right: Tree


def innermost(pair: Pair, is_enough: Callable[[Pair], bool], is_whole: bool = True) -> list[Pair] | None:
    """Pairs that together give this one, each the outermost that `is_enough`. None if there are none.

    A pair whose sides are alike is left out, unless it is the whole of what remains.
    """
    if pair.left.key == pair.right.key and pair.sign in (*_TURNED, "iff", "implies"):
        return [pair] * is_whole
    if all(map(_can_stand, pair[1:], [pair.sign] * 2)) and is_enough(pair):
        return [pair]
    operators = [*dict.fromkeys(filter(None, map(_operator, (*pair.left.nodes, *pair.right.nodes))))]
    linear = (_without_linear_operator(pair, operator) for operator in operators[:_MOST_OPERATORS])
    for inner in filter(None, chain([_one_layer_in(pair)], linear)):
        found = (innermost(one, is_enough, is_whole and len(inner) == 1) for one in inner)
        parts = list(takewhile(lambda part: part is not None, found))
        if len(parts) == len(inner):
            return [one for part in parts for one in part or ()]
    return None


def deepest(pair: Pair, is_enough: Callable[[Pair], bool]) -> list[Pair]:
    """As far inside as it is enough to look. The prover may find that easier."""
    inner = innermost(pair, lambda one: one != pair and is_enough(one))
    return (
        [pair]
        if not inner or inner == [pair]
        else [one for part in inner for one in deepest(part, is_enough)]
    )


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
    if sign != "=" and _runs_backwards(left):
        return None
    if left.kind == "neg":
        return [Pair(_TURNED[sign], *pairs[0])]
    if left.kind == "div" and sign != "=" and _is_positive(left.parts[1]):
        return [Pair(sign, *pairs[0]), Pair("=", *pairs[1])]
    if sign == "=" or ((left.kind, left.text) in _RISING and left.parts[-1].kind != "list"):
        return [Pair(sign, *one) for one in pairs[fixed:]]
    return None


def _without_linear_operator(pair: Pair, operator: tuple[str, Tree]) -> list[Pair] | None:
    """From a E[X] + E[Y] <= E[Z] to a X + Y <= Z, and likewise for an integral or a sum."""
    if pair.sign not in _TURNED or any(map(_runs_backwards, pair.left.nodes)):
        return None
    is_mean, below = operator[0] == "E", operator[1].parts[0]
    bodies, constants = list[Tree](), list[Tree]()

    def stripped(tree: Tree) -> Tree | None:
        if _operator(tree) == operator:
            bodies.append(conditioned(tree)[0] if is_mean else tree.parts[-1])
            return bodies[-1]
        holders = [part for part in tree.parts if any(_operator(node) == operator for node in part.nodes)]
        if not holders:
            constants.append(tree)
            return tree if is_mean or tree.text == "0" else None  # only a mean leaves a constant as it is
        linear = _linear_parts(tree, holders[0])
        if [part for part in linear if part in holders] != holders:
            return None
        constants.extend(part for part in tree.parts if part not in linear)
        parts = [stripped(part) if part in linear else part for part in tree.parts]
        return rebuilt(tree, list(filter(None, parts))) if all(parts) else None

    left, right = stripped(pair.left), stripped(pair.right)
    varying = below.parts[1].letters - {"d"} if operator[0] == "int" else {*bound_by(below)}
    if is_mean and not (varying and varying <= _NOISE):
        varying = OFTEN_RANDOM | varying
    fixed = {node for one in constants for node in one.nodes}
    are_constant = all(one.letters.isdisjoint(varying) for one in constants) and all(
        any(node.kind == "name" and node not in fixed for node in body.nodes) for body in bodies
    )
    return [Pair(pair.sign, left, right)] if left and right and are_constant else None


def _linear_parts(tree: Tree, factor: Tree) -> Sequence[Tree]:
    """Those in which it is linear. A product is so in any one factor."""
    if tree.kind in ("mul", "dot"):
        return [factor]
    if is_trace(tree):
        return tree.parts[1:]
    if (tree.kind, tree.text) == ("binder", "sum"):
        return tree.parts[2:]
    return {"add": tree.parts, "neg": tree.parts, "transposed": tree.parts, "div": tree.parts[:1]}.get(
        tree.kind, ()
    )


def _operator(tree: Tree) -> tuple[str, Tree] | None:
    """Of a mean, a finite sum, or an integral that has its differential: the name, and all but the body."""
    if (tree.kind, tree.text) == ("binder", "sum") and tree.parts[0].text == "=":
        return None if r"\infty" in tree.parts[1].letters else ("sum", Tree("list", "", tree.parts[:2]))
    if (tree.kind, tree.text) == ("mean", "E"):
        return "E", conditioned(tree)[1]
    is_integral = _is_integral(tree) and tree.parts[0].text == ";"
    return ("int", Tree("list", "", tree.parts[:2])) if is_integral else None


def _runs_backwards(tree: Tree) -> bool:
    return _is_integral(tree) and gt(*map(value_of, limits_of(tree)))


def _is_integral(tree: Tree) -> bool:
    return (tree.kind, tree.text) == ("binder", "int")


def limits_in_order(around: Iterable[Tree]) -> Iterator[str]:
    """The conditions under which an inequality carries over to these integrals."""
    for low, high in dict.fromkeys(limits_of(one) for one in around if _is_integral(one)):
        ends = value_of(low), value_of(high)
        if NOTHING not in (low, high) and not (ends[0] <= ends[1] or ends[0] == -inf or ends[1] == inf):
            yield f"{written(low)} \\le {written(high)}"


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
