"""Formulas as trees, and their LaTeX."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import is_

from .tokens import BLOCK


@dataclass(frozen=True)
class Tree:
    """The kinds are listed in `Parser`. `text` is a numeral, a name, a sign or an operator's name."""

    kind: str
    text: str = ""
    parts: tuple[Tree, ...] = ()

    def __hash__(self) -> int:
        return hash(self.key)

    @cached_property
    def nodes(self) -> tuple[Tree, ...]:
        return (self, *chain.from_iterable([part.nodes for part in self.parts]))

    @cached_property
    def key(self) -> str:
        """Equal for trees that are written alike, but for the order of terms and of events."""
        keys = [part.key for part in self.parts]
        keys = sorted(keys) if self.kind in ("add", "connective") else keys
        return f"{self.kind} {self.text}({','.join(keys)})"

    @property
    def letter(self) -> str:
        """Of a name, without its accents."""
        return self.text.rpartition(" ")[2]

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(node.text for node in self.nodes if node.kind == "name")


NOTHING = Tree("nothing")
ZERO, ONE, TWO = (Tree("number", digit) for digit in "012")


def plain_name(text: str) -> Tree:
    return Tree("name", text, (NOTHING, NOTHING))


INFINITY, DOTS = plain_name(r"\infty"), Tree("dots", r"\dots")


def bound_by(below: Tree) -> Iterator[str]:
    """The letters that a subscript such as `i = 1` or `h \\in H` binds."""
    if below.text == ";" and below.parts[1].kind == "mul":  # a lower limit, and a differential
        yield from sorted(below.parts[1].letters - {"d"})
        return
    if below.kind != "list":
        yield from (
            node.text for node in (below.parts if below.kind == "mul" else [below]) if node.kind == "name"
        )
        return
    signs = below.text.split()
    is_between = len(signs) > 1 and {*signs} <= {"<", r"\le"}
    count = next((index for index, sign in enumerate(signs) if sign != ","), len(signs)) + 1
    for part in below.parts[1:-1] if is_between else below.parts[:count]:
        yield from (part.letters if part.kind != "name" else [part.text])


def conditioned(mean: Tree) -> tuple[Tree, Tree]:
    """Of a mean: its body, and its subscript together with what stands after the bar."""
    below, body = mean.parts
    signs = body.text.split() if body.kind == "list" else []
    if "|" not in signs:
        return body, Tree("list", "", (below,))
    bar = signs.index("|")
    own = Tree("list", " ".join(signs[:bar]), body.parts[: bar + 1]) if bar else body.parts[0]
    return own, Tree("list", " ".join(signs[bar:]), (below, *body.parts[bar + 1 :]))


def law_letters(over: Tree) -> frozenset[str]:
    """Those on which the law of a mean depends, given the second part of `conditioned`."""
    below = over.parts[0]
    law = below.parts[-1:] if r"\sim" in below.text else () if below.kind == "list" else [below]
    return frozenset[str]().union(*(part.letters for part in (*law, *over.parts[1:])))


def drawn_by(mean: Tree) -> list[Tree]:
    """The letters of a mean whose subscript gives no law, and which has no condition."""
    if (mean.kind, mean.text) != ("mean", "E") or conditioned(mean)[0] != mean.parts[1]:
        return []
    below = mean.parts[0]
    names = below.parts if below.kind == "list" and {*below.text.split()} == {","} else [below]
    names = [name for name in names if name.kind != "dots"]
    return names if all(name.kind == "name" and name.letter not in "PQpq" for name in names) else []


def rebuilt(tree: Tree, parts: Sequence[Tree]) -> Tree:
    """A product within a product needs no brackets, and is written alike without them."""
    if len(parts) == len(tree.parts) and all(map(is_, parts, tree.parts)):
        return tree  # with what it has cached; and NOTHING is known by its identity
    if tree.kind == "mul":
        parts = [factor for part in parts for factor in (part.parts if part.kind == "mul" else [part])]
    return Tree(tree.kind, tree.text, tuple(parts))


def product_of(factors: Sequence[Tree]) -> Tree:
    return factors[0] if len(factors) == 1 else Tree("mul", "", tuple(factors))


def is_euler(tree: Tree) -> bool:
    return tree.kind == "name" and tree.text == "e" and tree.parts == (NOTHING, NOTHING)


def written(tree: Tree) -> str:
    """In one spelling for all that are written alike. It is LaTeX, and close to what the author wrote."""
    parts = [written(part) for part in tree.parts]

    def closed(index: int, *kinds: str) -> str:
        return f"({parts[index]})" if tree.parts[index].kind in kinds else parts[index]

    def script(sign: str, index: int) -> str:
        return f"{sign}{{{parts[index]}}}" if parts[index] else ""

    loose = ("add", "neg", "list", "binder")
    match tree.kind, tree.text:
        case "name", _ if tree.parts[1].text == r"\circ" and parts[0]:  # its first index stood above
            above, _, below = parts[0].partition(" , ")
            return f"{tree.text}^{{({above})}}" + f"_{{{below}}}" * bool(below)
        case "name", _:
            return (
                re.sub(r"^[A-Za-z][^\\]+$", lambda word: rf"\mathrm{{{word[0]}}}", tree.text)
                + script("_", 0)
                + script("^", 1)
            )
        case "label", text:
            return (
                f"({parts[0]})"
                if text == "()"
                else text.replace(r"\cdot", "*").replace("'", r"\prime ") + " ".join(parts)
            )
        case "add", _:
            return " + ".join(closed(n, "add") for n in range(len(parts))).replace("+ -", "- ")
        case "neg", _:
            return f"-{closed(0, 'add', 'neg')}"
        case "mul", _:
            return " ".join(
                closed(n, *loose[: 3 if n + 1 == len(parts) else 4], *["number"] * bool(n))
                for n in range(len(parts))
            )
        case "div", _:
            return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "pow" | "transposed", _:
            is_plain = tree.parts[0].kind in ("number", "apply", "norm", "mean") or (
                tree.parts[0].kind == "name" and tree.parts[0].parts[1] == NOTHING
            )
            return f"{parts[0] if is_plain else f'({parts[0]})'}^{{{parts[1] if parts[1:] else 'T'}}}"
        case "function", "abs":
            return f"|{parts[0]}|"
        case "function", "sqrt" | "binom":
            return f"\\{tree.text}" + "".join(f"{{{part}}}" for part in parts)
        case "function", name:
            return f"({parts[0]})!" if name == "!" else rf"\operatorname{{{name}}}({', '.join(parts)})"
        case "apply", _:
            return f"{parts[0]}({parts[1]})"
        case "norm", _:
            return rf"\|{parts[0]}\|" + script("_", 1)
        case "dot", _:
            return rf"\langle {parts[0]}, {parts[1]} \rangle"
        case "connective", "not":
            return rf"\neg {closed(0, 'list', 'connective', 'binder')}"
        case "connective", word:
            return rf" \l{word} ".join(closed(n, "list", "connective", "binder") for n in range(len(parts)))
        case "binder", "exists" | "forall" as name:
            return rf"\{name} {parts[0]}" + rf" , \dots , {parts[1]}" * bool(parts[1]) + f" : {parts[2]}"
        case "binder", name:
            return f"\\{name}{script('_', 0)}{script('^', 1)} {closed(2, 'add')}"
        case "mean", name:
            return rf"\operatorname{{{name}}}{script('_', 0)}[{parts[1]}]"
        case "list", signs:
            return "".join(
                rf"{part} \text{{ {sign} }} " if sign.isalpha() else f"{part} {sign} "
                for part, sign in zip(parts, [*signs.split(), ""], strict=True)
            ).strip()
        case "block", width if parts:
            rows = (" & ".join(parts[at : at + int(width)]) for at in range(0, len(parts), int(width)))
            return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
        case "other", "event" | "coordinate":
            return parts[0]
        case "other", "operator":
            return f"{parts[0]}({parts[1]})" if parts[1] else parts[0]
        case "other", "derivative":
            return rf"\frac{{{parts[0]}}}{{{parts[1]}}}" + f"({parts[2]})" * bool(parts[2])
        case "other", "mean of a power":
            return rf"\operatorname{{E}}{script('_', 0)}({parts[1]})^{{{parts[2]}}}"
        case "other", "^" | "_" as sign:
            return f"({parts[0]}){script(sign, 1)}"
        case "other", r"\{":
            return rf"\{{{parts[0]}\}}"
        case "other", sign:
            return f"({f' {sign} '.join(parts)}{f' {sign}' * (len(parts) == 1)})"
    return tree.text.removeprefix(BLOCK)


def limits_of(binder: Tree) -> tuple[Tree, Tree]:
    below, above = binder.parts[:2]
    if below.text in (";", "=", ">", r"\ge"):
        return below.parts[below.text != ";"], above
    return below if binder.text == "int" else NOTHING, above


def value_of(limit: Tree) -> float:
    """Of a numeral or infinity, with its sign. Anything else is not a number."""
    if limit.kind == "neg":
        return -value_of(limit.parts[0])
    return float(limit.text) if limit.kind == "number" else math.inf if limit.text == r"\infty" else math.nan
