"""The quantities of a reading, and formulas in them: as text for the checker, and as floats."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from .arrays import are_close, calculated
from .optima import least_value
from .trees import Tree

OUTCOMES, DIMENSION, MOST_INDEPENDENT = (0.2, 0.3, 0.5), 3, 3
_MOST_TERMS, _NEGLIGIBLE = 60, 1e-12
_LEVELS = {"logic": 0, "compare": 1, "add": 2, "neg": 2, "mul": 3, "div": 3, "pow": 4}
_FUNCTIONS: dict[str, Callable[..., float]] = {"indicator": float, "abs": abs, "max": max, "min": min}
_FUNCTIONS |= {
    name: getattr(math, name)
    for name in ["exp", "log", "sqrt", "sin", "cos", "sinh", "cosh", "tanh", "ceil", "floor"]
}
_FUNCTIONS |= {
    "!": lambda n: float(math.factorial(_whole(n))),
    "binom": lambda n, k: float(math.comb(_whole(n), _whole(k)) if k >= 0 else 0),
}
_TOTALS: dict[str, Callable[..., Any]] = {
    "sum": math.fsum,
    "prod": math.prod,
    "max": max,
    "min": min,
    "exists": any,
    "forall": all,
    "": all,
}
UNDEFINED = (ArithmeticError, ValueError, TypeError)


@dataclass
class Quantity:
    name: str
    source: Tree  # what the notes have in its place
    indices: int = 0
    is_vector: bool = False
    is_random: bool = False
    family: Tree | None = None  # of random ones: the sum that they are numbered by
    sign: str = ""  # that its form gives it: a key of `trials.RANGES`
    sizes: tuple[str, ...] = ()  # of a vector or a matrix, where the link is read with matrices

    @property
    def is_letter(self) -> bool:
        return self.source.kind == "name"


def quantity(name: str, *indices: Tree) -> Tree:
    return Tree("quantity", name, indices)


def compared(sign: str, left: Tree, right: Tree) -> Tree:
    return Tree("compare", sign, (left, right))


def names_in(formula: Tree) -> set[str]:
    return {node.text for node in formula.nodes if node.kind == "quantity"}


def text(formula: Tree, least: int = 0) -> str:
    """In the claim language."""
    parts = formula.parts
    match formula.kind, formula.text:
        case "quantity", name:
            return name + "".join(f"[{text(index)}]" for index in parts)
        case "number" | "index" | "constant" | "size", numeral:
            return f"0{numeral}" if numeral[0] == "." else numeral
        case "function", "!":
            return f"({text(parts[0])})!"
        case "matrix", "transposed" | "inverse" as name:
            inside = f"{text(parts[0], 5)}^{'T' if name == 'transposed' else '(-1)'}"
            return f"({inside})" if least > _LEVELS["pow"] else inside
        case "matrix", "product":
            inside = "*".join(text(part, 4) for part in parts)
            return f"({inside})" if least > _LEVELS["mul"] else inside
        case "matrix", "frobenius":
            return f"norm({text(parts[0])}, F)"
        case "function" | "matrix", name:
            return f"{name}({', '.join(map(text, parts))})"
        case "binder", "exists" | "forall" as name:
            return f"({name} {text(parts[0])} in {text(parts[1], 3)}..{text(parts[2], 3)}: {text(parts[3])})"
        case "logic", "not":
            return f"not {text(parts[0], 2)}" if not least else f"({text(formula)})"
        case "binder", name:
            limits = (text(limit, 3) for limit in parts[1:3])
            return f"{name}({text(parts[0])} in {'..'.join(limits)}: {text(parts[3])})"
        case "optimum", name:
            return f"{name}({text(parts[0])} in {parts[1].text}: {text(parts[2])})"
        case "mean", name:
            return f"{name}[{text(parts[0])}]"
        case "every", _:
            return text(Tree("binder", "forall", parts))
        case "add", _:
            terms = (f"- {text(p.parts[0], 3)}" if p.kind == "neg" else f"+ {text(p, 3)}" for p in parts[1:])
            inside = " ".join([text(parts[0], 2), *terms])
        case "neg", _:
            inside = f"-{text(parts[0], 3)}"
        case "mul", _:
            inside = "*".join(text(part, 4 if _is_grouped(part, formula) else 3) for part in parts)
        case "div", _:
            inside = f"{text(parts[0], 3)}/{text(parts[1], 4)}"
        case "pow", _:
            base = f"({text(parts[0])})" if parts[0].kind in ("mean", "function") else text(parts[0], 5)
            inside = f"{base}^{text(parts[1], 5)}"
        case _, sign:
            inside = f" {sign} ".join(text(part, _LEVELS[formula.kind] + 1) for part in parts)
    return f"({inside})" if _LEVELS[formula.kind] < least else inside


def _is_grouped(factor: Tree, product: Tree) -> bool:
    """Two products of matrices need not fit where they meet: one of them is a number."""
    others = (part for part in product.parts if part is not factor)
    return factor.kind == "div" or (_has_arrays(factor) and any(map(_has_arrays, others)))


def _has_arrays(formula: Tree) -> bool:
    return any(node.kind == "matrix" for node in formula.nodes)


def _whole(number: float) -> int:
    if number != int(number) or not 0 <= number < 150:
        raise ValueError
    return int(number)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _mean(outcomes: Sequence[tuple[float, float]]) -> float:
    return sum(p * x for p, x in outcomes)


def _variance(outcomes: Sequence[tuple[float, float]]) -> float:
    mean = _mean(outcomes)
    return sum(p * (x - mean) ** 2 for p, x in outcomes)


class Point:
    """Values that are made when they are first asked for. They only steer; the kernel decides."""

    def __init__(
        self, quantities: Mapping[str, Quantity], draw: Callable[[str], Any], is_independent: bool = False
    ) -> None:
        self._quantities, self._draw = quantities, draw
        self._random = [name for name, one in quantities.items() if one.is_random]
        # An outcome has a part for each independent variable, or one for all.
        self._parts = MOST_INDEPENDENT if is_independent else 1
        self.sizes: dict[str, int] = {}
        self.moments: dict[tuple[str, str], Tree] = {}  # by a name, and `E`, `Var` or `square`
        self._values: dict[tuple[object, ...], float] = {}
        self._indices: dict[str, float] = {}
        self._outcome, self._entry = (0,) * self._parts, 0

    def value(self, formula: Tree) -> Any:
        parts, value = formula.parts, self.value
        match formula.kind, formula.text:
            case "quantity", name:
                return self._of(name, parts)
            case "number", numeral:
                return float(numeral)
            case "index", name:
                return self._indices[name]
            case "constant", name:
                return {"pi": math.pi, "inf": math.inf}[name]
            case "size", name:
                return self.sizes[name]
            case "matrix", name:
                return calculated(name, [value(part) for part in parts])
            case "add", _:
                terms = [value(part) for part in parts]
                return math.fsum(terms) if all(map(_is_number, terms)) else sum(terms)
            case "neg", _:
                return -value(parts[0])
            case "mul", _:
                return math.prod(map(value, parts))
            case "div", _:
                return value(parts[0]) / value(parts[1])
            case "pow", _:
                return math.pow(value(parts[0]), value(parts[1]))
            case "function", "dot" | "norm" as name:
                total = sum(
                    a * b for a, b in zip(self._entries(parts[0]), self._entries(parts[-1]), strict=True)
                )
                return total if name == "dot" else math.sqrt(total)
            case "function", name:
                return _FUNCTIONS[name](*map(value, parts))
            case "binder" | "every", name:
                return _TOTALS[name](self._terms(*parts))
            case "optimum", name:
                return self._optimum(-1 if name == "sup" else 1, *parts)
            case "mean", name:
                return (_variance if name == "Var" else _mean)(self._outcomes(parts[0]))
            case "logic", sign:
                truths = [value(part) for part in parts]
                return {
                    "and": all(truths),
                    "or": any(truths),
                    "not": not truths[0],
                    "iff": truths[0] == truths[-1],
                    "implies": truths[0] <= truths[-1],
                }[sign]
        return self._compares(formula.text, value(parts[0]), value(parts[1]))

    def divide(self, name: str, divisor: float) -> None:
        """All the values that a sequence has been given so far."""
        self._values |= {key: value / divisor for key, value in self._values.items() if key[0] == name}

    def _compares(self, sign: str, left: float, right: float) -> bool:
        if not (_is_number(left) and _is_number(right)):
            return are_close(left, right)
        if not (math.isfinite(left) and math.isfinite(right)):
            raise OverflowError
        order = (
            0
            if math.isclose(
                left, right, rel_tol=1e-8, abs_tol=1e-9 if self.sizes else 1e-12 * (left * right <= 0)
            )
            else 1
            if left > right
            else -1
        )
        return order in {"=": (0,), "<=": (-1, 0), "<": (-1,), ">=": (0, 1), ">": (1,), "!=": (-1, 1)}[sign]

    def _of(self, name: str, indices: tuple[Tree, ...]) -> float:
        own, places, part = self._quantities[name], [*map(self.value, indices)], 0
        if own.is_random and self._parts > 1:
            part = int(places[0]) - 1 if places else self._random.index(name)
            if not 0 <= part < self._parts:
                raise ValueError
        key = name, own.is_random and self._outcome[part], own.is_vector and self._entry, *places
        if key not in self._values and any(one == name for one, _ in self.moments):
            self._values |= {(name, at, *key[2:]): value for at, value in enumerate(self._with_moments(name))}
        elif key not in self._values:
            self._values[key] = self._draw(name)
        return self._values[key]

    def _with_moments(self, name: str) -> list[float]:
        """A value for each outcome."""
        values = [self._draw(name) for _ in OUTCOMES]
        outcomes = list(zip(OUTCOMES, values, strict=True))
        mean, variance = _mean(outcomes), _variance(outcomes)
        given = {order: self.value(value) for (one, order), value in self.moments.items() if one == name}
        centre = given.get("E", mean)
        wanted = given["square"] - centre**2 if "square" in given else given.get("Var", variance)
        return [centre + (x - mean) * math.sqrt(wanted / variance) for x in values]

    def _optimum(self, sign: int, index: Tree, interval: Tree, body: Tree) -> float:
        def at(place: float) -> float:
            self._indices[index.text] = place
            return sign * float(self.value(body))

        return sign * least_value(at, interval.text)

    def _entries(self, vector: Tree) -> list[float]:
        outer = self._entry
        found = [self.value(vector) for self._entry in range(DIMENSION)]
        self._entry = outer
        return found

    def _outcomes(self, formula: Tree) -> list[tuple[float, float]]:
        """Its values, each after its probability."""
        outer = self._outcome
        found = [
            (math.prod(OUTCOMES[part] for part in self._outcome), self.value(formula))
            for self._outcome in product(range(len(OUTCOMES)), repeat=self._parts)
        ]
        self._outcome = outer
        return found

    def _terms(self, index: Tree, first: Tree, last: Tree, body: Tree) -> list[Any]:
        start, end = (
            self.value(first),
            min(self.value(last), _MOST_TERMS if last.kind == "constant" else math.inf),
        )
        if start != int(start) or end != int(end) or end - start > _MOST_TERMS:
            raise ValueError
        outer = dict(self._indices)
        found = [self.value(body) for self._indices[index.text] in range(int(start), int(end) + 1)]
        self._indices = outer
        if last.kind == "constant" and abs(found[-1]) > _NEGLIGIBLE * abs(sum(found)):
            raise OverflowError  # the series has not settled
        return found
