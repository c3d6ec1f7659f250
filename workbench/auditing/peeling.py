"""Looking inside what both sides share: a link holds if it holds under the same sup, integral or mean."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from math import inf
from operator import gt
from typing import NamedTuple

from ..runtime.budget import check_time
from .events import is_event
from .extremes import for_each_member, is_positive
from .matching import total_of
from .means import taken_as_constant, varies
from .quadratic import in_one_coordinate
from .sizing import is_trace
from .trees import NOTHING, Tree, bound_by, conditioned, law_letters, limits_of, rebuilt, value_of, written

_RISING = {("mean", "E"), *(("binder", name) for name in ("sum", "sup", "inf", "max", "min", "int", "lim"))}
_RISING |= {("function", name) for name in ("exp", "sqrt", "log")}
_MOST_OPERATORS = 2
_TURNED = {"=": "=", "<=": ">=", ">=": "<="}


class Pair(NamedTuple):
    sign: str  # of a comparison, or `iff` or `implies` between events
    left: Tree
    right: Tree


class _Way(NamedTuple):
    pairs: list[Pair]
    averaged: Sequence[Pair] = ()  # those on the way from which a mean was taken off


def innermost(pair: Pair, is_enough: Callable[[Pair], bool]) -> list[Pair] | None:
    """Pairs that together give this one, each the outermost that `is_enough`. None if there are none.

    A pair whose sides are alike is left out, unless it is the whole of what remains.
    """
    return way.pairs if (way := _way_in(pair, is_enough)) else None


def conditions_on_the_way(pair: Pair, inner: Sequence[Pair]) -> Iterator[str]:
    """Those under which the inner pairs give this one."""
    if way := _way_in(pair, inner.__contains__):
        for _, left, right in way.averaged:
            yield from taken_as_constant(left, right)


def _way_in(pair: Pair, is_enough: Callable[[Pair], bool]) -> _Way | None:
    @cache  # many ways lead to the same pair
    def within(pair: Pair, is_whole: bool) -> _Way | None:
        check_time()
        if pair.left.key == pair.right.key and pair.sign in (*_TURNED, "iff", "implies"):
            return _Way([pair] * is_whole)
        if all(map(_can_stand, pair[1:], [pair.sign] * 2)) and is_enough(pair):
            return _Way([pair])
        for step in (one for one in _steps_in(pair) if one.pairs):
            found = (within(one, is_whole and len(step.pairs) == 1) for one in step.pairs)
            parts = [part for part in takewhile(bool, found) if part]
            if len(parts) == len(step.pairs):
                averaged = [one for part in (step, *parts) for one in part.averaged]
                return _Way([one for part in parts for one in part.pairs], averaged)
        return None

    return within(pair, True)


def _steps_in(pair: Pair) -> Iterator[_Way]:
    yield _Way(_one_layer_in(pair) or [])
    yield _Way(_without_common_terms(pair) or [])
    yield _Way([Pair(pair.sign, *sides)] if (sides := for_each_member(*pair)) else [])
    yield _Way(
        [Pair(pair.sign, *sides)] if pair.sign in _TURNED and (sides := in_one_coordinate(*pair[1:])) else []
    )
    operators = [*dict.fromkeys(filter(None, map(_operator, (*pair.left.nodes, *pair.right.nodes))))]
    for operator in operators[:_MOST_OPERATORS]:
        if inner := _without_linear_operator(pair, operator):
            yield _Way(inner, [pair] if operator[0] == "E" else ())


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
    if left.kind != right.kind or sign not in _TURNED or left.kind in ("name", "number", "label"):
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
    if left.kind == "div" and sign != "=" and is_positive(left.parts[1]):
        return [Pair(sign, *pairs[0]), Pair("=", *pairs[1])]
    if sign == "=" or ((left.kind, left.text) in _RISING and left.parts[-1].kind != "list"):
        return [Pair(sign, *one) for one in pairs[fixed:]]
    return None


def _without_common_terms(pair: Pair) -> list[Pair] | None:
    """Wherever they stand in the two sums."""
    own, other = (Counter(side.parts if side.kind == "add" else [side]) for side in pair[1:])
    if pair.sign not in _TURNED or not own & other or any(_is_dots(term) for term in own | other):
        return None
    rest = Pair(pair.sign, total_of([*(own - other).elements()]), total_of([*(other - own).elements()]))
    return None if [rest] == _one_layer_in(pair) else [rest]


def _is_dots(term: Tree) -> bool:
    return any(node.kind == "dots" for node in (term, *term.parts))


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
            return tree if operator[0] in ("E", "lim") or tree.text == "0" else None  # these keep a constant
        linear = _linear_parts(tree, holders[0])
        if [part for part in linear if part in holders] != holders or not _may_leave(operator, tree):
            return None
        constants.extend(part for part in tree.parts if part not in linear)
        parts = [stripped(part) if part in linear else part for part in tree.parts]
        return rebuilt(tree, list(filter(None, parts))) if all(parts) else None

    left, right = stripped(pair.left), stripped(pair.right)
    bound = {*bound_by(below)}
    is_varying = (varies(one, operator[1], bodies) if is_mean else one.letters & bound for one in constants)
    fixed = {node for one in constants for node in one.nodes}
    are_constant = not any(is_varying) and (
        not is_mean
        or all(any(node.kind == "name" and node not in fixed for node in body.nodes) for body in bodies)
    )
    return [Pair(pair.sign, left, right)] if left and right and are_constant else None


def _may_leave(operator: tuple[str, Tree], tree: Tree) -> bool:
    """Not a sum on whose index its own range depends. Nor does a limit leave a series."""
    if tree.kind != "binder":
        return True
    is_series = r"\infty" in tree.parts[1].letters
    letters = law_letters(operator[1]) if operator[0] == "E" else operator[1].letters
    return letters.isdisjoint(bound_by(tree.parts[0])) and not (is_series and operator[0] == "lim")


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
    """Of a mean, a sum, a limit, or an integral with its differential: the name, and all but the body."""
    if tree.kind == "binder" and tree.text in ("sum", "lim") and tree.parts[0] is not NOTHING:
        return tree.text, Tree("list", "", tree.parts[:2])
    if (tree.kind, tree.text) == ("mean", "E"):
        return "E", conditioned(tree)[1]
    is_integral = _is_integral(tree) and tree.parts[0].text == ";"
    return ("int", Tree("list", "", tree.parts[:2])) if is_integral else None


def _runs_backwards(tree: Tree) -> bool:
    return _is_integral(tree) and gt(*map(value_of, limits_of(tree)))


def _is_integral(tree: Tree) -> bool:
    return (tree.kind, tree.text) == ("binder", "int")


def convergence(around: Iterable[Tree]) -> Iterator[str]:
    """The conditions under which limits and series may be taken apart."""
    if any(one.text == "lim" for one in around):
        yield "each limit exists"
    if any(one.text == "sum" and r"\infty" in one.parts[1].letters for one in around):
        yield "each series converges absolutely"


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
    if left.kind == "mul" and sign != "=" and not all(map(is_positive, common)):
        return None
    if common:
        return [Pair(sign, _joined(left.kind, own), _joined(left.kind, other))]
    is_termwise = len(own) == len(other) and (left.kind == "add" or sign == "=")
    return [Pair(sign, *one) for one in zip(own, other, strict=True)] if is_termwise else None


def _joined(kind: str, parts: Sequence[Tree]) -> Tree:
    return parts[0] if len(parts) == 1 else Tree(kind, "", tuple(parts))
