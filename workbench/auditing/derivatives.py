"""Derivatives of formulas that are written out, by the rules of calculus.

A gradient g of f is compared along a direction h: the derivative of f along h is h^T g.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from .definitions import dependent_letters
from .links import Link
from .peeling import Pair
from .shapes import Shape, Shapes
from .signs import OFTEN_VECTORS, is_capital
from .sizing import is_trace
from .trees import NOTHING, ONE, TWO, ZERO, Tree, is_euler, rebuilt, written

_SIGNS = ("d", r"\partial")


class _Unknown(Exception):
    """A part depends on the variable in a way that the notes do not show."""


class Derivative(NamedTuple):
    function: Tree
    variable: Tree


def _after_sign(tree: Tree) -> Tree | None:
    """The f of df and of \\partial f."""
    if tree.kind == "name":
        return NOTHING if tree == Tree("name", "d", (NOTHING, NOTHING)) else None
    if tree.kind in ("mul", "apply") or tree.text == "operator":
        sign, *rest = tree.parts
        if sign.text in _SIGNS and sign.parts == (NOTHING, NOTHING):
            return rest[0] if len(rest) == 1 else Tree("mul", "", tuple(rest))
    return None


def _as_first(derivative: Tree) -> Tree:
    """A second one by x as the first of the first."""
    match derivative.parts:
        case (
            Tree("pow", _, (Tree("other", "operator", (sign, function)), Tree("number", "2"))),
            Tree("other", "operator", (_, Tree("pow", _, (variable, Tree("number", "2"))))),
            after,
        ):
            above, below = (Tree("other", "operator", (sign, one)) for one in (function, variable))
            inner = Tree("other", "derivative", (above, below, after))
            return Tree("other", "derivative", (Tree("other", "operator", (sign, inner)), below, NOTHING))
    return derivative


def as_derivative(tree: Tree) -> Derivative | None:
    """Of a formula in which its variable stands."""
    function = variable = None
    if (tree.kind, tree.text) == ("other", "derivative"):
        tree = _as_first(tree)
        above, variable = map(_after_sign, tree.parts[:2])
        function = tree.parts[2] if above is NOTHING else above if tree.parts[2] is NOTHING else None
    elif tree.text == "operator" and tree.parts[0].text == r"\nabla" and tree.parts[0].parts[1] is NOTHING:
        function, variable = tree.parts[1], tree.parts[0].parts[0]
    if function is None or variable is None or variable.kind != "name" or variable not in function.nodes:
        return None
    return Derivative(function, variable)


def independences(*sides: Tree) -> Iterator[str]:
    """The conditions under which the rules give these derivatives."""
    found = (as_derivative(node) for side in sides for node in side.nodes)
    for variable in dict.fromkeys(one.variable for one in found if one):
        yield rf"\text{{no other letter depends on }} {written(variable)}"


def differentiated(pair: Pair, link: Link) -> Pair:
    """The same pair, unless it has derivatives and all of them can be written out."""
    nodes = [node for side in pair[1:] for node in side.nodes]
    variables = {one.variable for node in nodes if (one := as_derivative(node))}
    has_products = any(node.kind in ("transposed", "norm", "dot") or is_trace(node) for node in nodes)
    vectors = link.usage.arrays | (OFTEN_VECTORS if any(node.text == r"\nabla" for node in nodes) else set())
    arrays = [one for one in variables if has_products and one.letter in vectors]
    with suppress(_Unknown):
        if variables and not arrays:
            return Pair(pair.sign, *(_by_numbers(side, link) for side in pair[1:]))
        if arrays and len(variables) == 1 and pair.sign == "=":
            step = Tree("name", rf"\Delta {arrays[0].text}", arrays[0].parts)
            if step not in nodes:
                return Pair("=", *(_along(side, step, link) for side in pair[1:]))
    return pair


def _by_numbers(tree: Tree, link: Link) -> Tree:
    if tree.kind == "name" or not tree.parts:
        return tree
    if (found := as_derivative(tree)) is not None:
        return _Rules(found.variable, ONE, link).of(_by_numbers(found.function, link))
    if tree.text == "|":  # the derivative is taken at another value
        return tree
    return rebuilt(tree, [_by_numbers(part, link) for part in tree.parts])


def _along(tree: Tree, step: Tree, link: Link) -> Tree:
    if (found := as_derivative(tree)) is not None:
        return _Rules(found.variable, step, link).of(found.function)
    if tree.kind in ("add", "neg"):
        return Tree(tree.kind, "", tuple(_along(part, step, link) for part in tree.parts))
    if tree == ZERO:
        return tree
    product = _times(Tree("transposed", "T", (step,)), tree)
    is_matrix = is_capital(step.letter)
    return (
        Tree("other", "operator", (Tree("name", "tr", (NOTHING, NOTHING)), product)) if is_matrix else product
    )


def _times(*factors: Tree) -> Tree:
    kept = [factor for factor in factors if factor != ONE] or [ONE]
    return ZERO if ZERO in kept else kept[0] if len(kept) == 1 else rebuilt(Tree("mul"), kept)


def _total(terms: Iterable[Tree]) -> Tree:
    kept = [term for term in terms if term != ZERO] or [ZERO]
    return kept[0] if len(kept) == 1 else Tree("add", "", tuple(kept))


def _minus(tree: Tree) -> Tree:
    return tree if tree == ZERO else Tree("neg", "", (tree,))


def _over(top: Tree, bottom: Tree) -> Tree:
    return top if top == ZERO else Tree("div", "", (top, bottom))


def _call(name: str, argument: Tree) -> Tree:
    return Tree("function", name, (argument,))


def _square(tree: Tree) -> Tree:
    return Tree("pow", "", (tree, TWO))


class _Rules:
    """They keep the order of factors, so they serve for matrices too."""

    def __init__(self, variable: Tree, step: Tree, link: Link) -> None:
        self._variable, self._step, self._usage = variable, step, link.usage
        self._dependent = dependent_letters(link, variable)

    def _may_vary(self, tree: Tree) -> bool:
        """w_i varies with w, and with w_j. But w_1 does not with w_2."""
        own = self._variable

        def is_apart(name: Tree) -> bool:
            below = name.parts[0], own.parts[0]
            return name.parts[1] != own.parts[1] or (
                below[0] != below[1] and {x.kind for x in below} == {"number"}
            )

        return any(
            (node.kind == "name" and node.text == own.text and not is_apart(node))
            or (node.kind == "name" and node.text in (*self._dependent, rf"\bar {own.text}"))
            or (node.kind in ("label", "block") and own.text in node.text)
            for node in tree.nodes
        )

    def of(self, tree: Tree) -> Tree:
        parts = tree.parts
        if tree == self._variable:
            return self._step
        if not self._may_vary(tree):
            return ZERO
        match tree.kind:
            case "add":
                return _total(map(self.of, parts))
            case "neg":
                return _minus(self.of(parts[0]))
            case "mul":
                return _total(
                    _times(*parts[:n], self.of(one), *parts[n + 1 :]) for n, one in enumerate(parts)
                )
            case "dot":
                own = ((self.of(parts[0]), parts[1]), (parts[0], self.of(parts[1])))
                return _total(Tree("dot", "", pair) for pair in own if ZERO not in pair)
            case "div":
                lower = _over(_times(parts[0], self.of(parts[1])), _square(parts[1]))
                return _total((_over(self.of(parts[0]), parts[1]), _minus(lower)))
            case "pow":
                return self._power(tree)
            case "function" if len(parts) == 1 and not self._is_matrix(parts[0]):
                return _times(self._slope(tree), self.of(parts[0]))
        return self._linear(tree)

    def _is_matrix(self, tree: Tree) -> bool:
        return Shapes([tree], self._usage).of(tree) == Shape.MATRIX

    def _linear(self, tree: Tree) -> Tree:
        *fixed, body = tree.parts or (NOTHING,)
        is_linear = tree.kind == "transposed" or is_trace(tree) or tree.text in ("sum", "int", "E")
        bound = {letter for part in fixed for letter in part.letters}
        if tree.kind == "name" or not is_linear or not bound.isdisjoint(self._variable.letters):
            raise _Unknown
        inner = self.of(body)
        return inner if inner == ZERO else Tree(tree.kind, tree.text, (*fixed, inner))

    def _slope(self, call: Tree) -> Tree:
        (x,) = call.parts
        slopes = {
            "exp": call,
            "log": _over(ONE, x),
            "sqrt": _over(ONE, _times(TWO, call)),
            "sin": _call("cos", x),
            "cos": _minus(_call("sin", x)),
            "sinh": _call("cosh", x),
            "cosh": _call("sinh", x),
            "tanh": _total((ONE, _minus(_square(call)))),
        }
        if call.text not in slopes:
            raise _Unknown
        return slopes[call.text]

    def _power(self, tree: Tree) -> Tree:
        base, exponent = tree.parts
        if exponent == TWO and base.kind == "norm" and written(base.parts[1]) in ("", "2"):
            return _times(TWO, Tree("dot", "", (base.parts[0], self.of(base.parts[0]))))
        if exponent == TWO:
            return _total((_times(self.of(base), base), _times(base, self.of(base))))
        if exponent == _minus(ONE):
            return _minus(_times(tree, self.of(base), tree))
        if self._is_matrix(base) or self._is_matrix(exponent):
            raise _Unknown
        lesser = Tree("pow", "", (base, _total((exponent, _minus(ONE)))))
        if exponent.text.isdigit():
            lesser = Tree("pow", "", (base, Tree("number", str(max(int(exponent.text) - 1, 0)))))
        logarithm = ONE if is_euler(base) else _call("log", base)
        return _total((_times(exponent, lesser, self.of(base)), _times(tree, logarithm, self.of(exponent))))
