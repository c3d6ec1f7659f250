"""Terms in floating point, for all samples and all trial values at once. Nothing here is trusted.

Every variable, free or bound, has an array axis of its own. Hypotheses and samples are row numbers.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import lgamma
from typing import Any

import numpy as np

from ....kernel.build import COMPARISONS, as_range, spine
from ....kernel.sorts import BOOL, REAL
from ....kernel.terms import App, Bound, Lam, Num, Op, Term, Var
from ....language.model.setting import HYPOTHESIS, LEARNER, RISK, SAMPLE, SAMPLING, TRAINING_ERROR, D, H, M
from ....language.operators import OPPOSITE
from ...approximation import Functions, array_functions
from ..estimates import Unsupported
from .scenes import Scene

Array = Any
_TIE = 1e-11
_LONGEST_SUM = 100  # beyond m terms
_TOTALS = ("sum", "prob", "mean")
_OVER_SETS = ("sum", "least", "inf")


@dataclass(frozen=True)
class Samples:
    """All samples of one size in a scene, a row for each."""

    counts: Array
    probabilities: Array
    errors: Array  # the training error of each hypothesis
    erm: Array
    risks: Array


@lru_cache(maxsize=256)
def count_vectors(kinds: int, m: int) -> tuple[Array, Array]:
    """The ways to share m draws among the examples, and the logarithm of how many orders each has."""
    if kinds == 1:
        return np.array([[m]]), np.zeros(1)
    bars = np.array([(-1, *row, m + kinds - 1) for row in combinations(range(m + kinds - 1), kinds - 1)])
    counts = np.diff(bars[::-1]) - 1
    log_factorials = np.array([lgamma(n + 1) for n in range(m + 1)])
    return counts, log_factorials[m] - log_factorials[counts].sum(axis=1)


@lru_cache(maxsize=256)
def samples_of(scene: Scene, m: int) -> Samples:
    counts, orders = count_vectors(len(scene.shares), m)
    total = sum(scene.shares)
    weights, losses = np.array([share / total for share in scene.shares]), np.array(scene.losses, float)
    probabilities, mistakes = np.exp(orders + counts @ np.log(weights)), counts @ losses.T
    return Samples(
        counts, probabilities / probabilities.sum(), mistakes / m, mistakes.argmin(axis=1), losses @ weights
    )


def on_axis(values: Array, axis: int) -> Array:
    """Axes are counted from the right, so that a new one never disturbs those in use."""
    return values.reshape(-1, *[1] * axis)


def _binomial(n: Array, k: Array) -> Array:
    log_factorial = np.vectorize(lambda x: lgamma(x + 1) if 0 <= x < 1e300 else np.inf, otypes=[float])
    return np.rint(np.exp(log_factorial(n) - log_factorial(k) - log_factorial(n - k)))


FUNCTIONS: Functions = {
    **{name: function for name, function in array_functions().items() if name not in COMPARISONS},
    "div": lambda a, b: a / np.where(b == 0, np.nan, b),
    "floor": lambda x: np.floor(x + _TIE),
    "ceil": lambda x: np.ceil(x - _TIE),
    "binom": _binomial,
    "int": lambda x: np.abs(x - np.rint(x)) <= _TIE,
}


def compare(name: str, a: Array, b: Array, ties: bool = True, floor: float = 1) -> Array:
    """Numbers that nearly agree count as equal. Without `ties`, no order holds between them."""
    if name in ("gt", "ge"):
        a, b = b, a
    slack = _TIE * (floor + np.abs(a if np.size(a) < np.size(b) else b))
    if name in ("eq", "ne"):
        return np.abs(a - b) <= slack if name == "eq" else np.abs(a - b) > slack
    slack = slack if ties and name in ("le", "ge") else -slack
    return a - slack < b if np.size(a) < np.size(b) else a < b + slack


class Estimator:
    def __init__(
        self, values: Mapping[Var, Array], axes: int, size: int, samples: Samples | None, spare: int = 0
    ) -> None:
        self._known: dict[Term, Array] = dict(values.items())
        self._axes, self._size, self._samples, self._spare = axes, size, samples, spare

    def seems(self, formula: Term, wanted: bool = True, ties: bool = True) -> Array:
        """Where the formula has the wanted truth. An undefined comparison has neither."""
        match formula:
            case Op("not", (inner,)):
                return self.seems(inner, not wanted, ties)
            case Op("and" | "or" as name, args):
                join = FUNCTIONS["and" if (name == "and") == wanted else "or"]
                return join(*(self.seems(arg, wanted, ties) for arg in args))
            case Op("implies", (condition, consequence)):
                join = FUNCTIONS["or" if wanted else "and"]
                return join(self.seems(condition, not wanted), self.seems(consequence, wanted, ties))
            case Op(name, (a, b)) if name in COMPARISONS and a.type == REAL:
                # Where nothing cancels, even tiny probabilities are told apart.
                heads = {side.name for side in (a, b) if isinstance(side, Op)}
                floor = 1e-280 if "prob" in heads and heads.isdisjoint(("add", "sub", "mean")) else 1
                relation = name if wanted else OPPOSITE[name]
                return compare(relation, self._value(a), self._value(b), ties, floor)
        return np.equal(self._value(formula), wanted)

    def _value(self, term: Term, stack: tuple[Array, ...] = ()) -> Array:
        if term.loose:
            return self._compute(term, stack)
        if (known := self._known.get(term)) is None:
            known = self._known[term] = self._compute(term, ())
        return known

    def _compute(self, term: Term, stack: tuple[Array, ...]) -> Array:
        match term:
            case Op(name, args) if name in FUNCTIONS:
                return FUNCTIONS[name](*[self._value(arg, stack) for arg in args])
            case Num(value) if max(value.numerator.bit_length(), value.denominator.bit_length()) < 1000:
                return np.float64(value)
            case Bound(index):
                return stack[index]
            case Op(name, (a, b)) if name in COMPARISONS and a.type in (REAL, BOOL, HYPOTHESIS):
                left, right = self._value(a, stack), self._value(b, stack)
                return compare(name, left, right) if a.type == REAL else (left == right) == (name == "eq")
            case Op("card", (members,)) if members == H:
                return np.float64(self._size + self._spare)
            case Op("card", (Lam(kind) as members,)) if kind == HYPOTHESIS:
                return self._bind("sum", [members], Lam(kind, Num(1), "h"), stack)
            case Op("finite", (members,)) if members.type == H.type:
                return np.True_
            case Op("carrier", (distribution, sample)) if distribution == SAMPLING:
                return self._value(sample, stack) >= 0
            case Op(name, (*over, Lam() as function)):
                return self._bind(name, over, function, stack)
            case App() if self._samples is not None:
                return self._apply(term, stack, self._samples)
        raise Unsupported

    def _apply(self, term: Term, stack: tuple[Array, ...], samples: Samples) -> Array:
        head, args = spine(term)
        if head == RISK and len(args) == 2 and args[0] == D:
            return samples.risks[self._value(args[1], stack)]
        if head == TRAINING_ERROR and len(args) == 3 and args[0] == M:
            return samples.errors[self._value(args[1], stack), self._value(args[2], stack)]
        if head == LEARNER and len(args) == 2 and args[0] == M:
            return samples.erm[self._value(args[1], stack)]
        if head == H and len(args) == 1:
            return self._value(args[0], stack) >= 0
        raise Unsupported

    def _bind(self, name: str, over: list[Term], function: Lam, stack: tuple[Array, ...]) -> Array:
        axis, cases = self._axes + len(stack), self._cases(name, over, function)
        inner = (on_axis(cases, axis), *stack)
        body = np.asarray(self._value(function.body, inner))
        if name in _OVER_SETS and isinstance(members := over[0], Lam):
            body = np.where(self._value(members.body, inner), body, 0.0 if name == "sum" else np.inf)
        if name == "sum" and function.parameter == HYPOTHESIS and self._spare:
            body = body * on_axis(1.0 + float(self._spare) * (cases == cases[-1]), axis)
        if body.ndim <= axis:
            return body * float(len(cases) if name == "sum" else 1) if name in _TOTALS else body
        if name in ("least", "inf"):
            return body.min(axis=0)
        if name not in _TOTALS:
            return body.all(axis=0) if name == "forall" else body.any(axis=0)
        if name == "sum" or self._samples is None:
            return body.sum(axis=0)
        return (self._samples.probabilities @ body.reshape(len(cases), -1)).reshape(body.shape[1:])

    def _cases(self, name: str, over: list[Term], function: Lam) -> Array:
        """The values that a bound variable runs through."""
        kind, quantifier = function.parameter, name in ("forall", "exists")
        if kind == SAMPLE and self._samples and (quantifier or (name in _TOTALS and over == [SAMPLING])):
            return np.arange(len(self._samples.probabilities))
        over_class = name in _OVER_SETS and (over == [H] or type(over[0]) is Lam)
        if kind == HYPOTHESIS and (quantifier or over_class) and self._samples:
            return np.arange(self._size)
        if name == "sum" and not over[0].loose and (ends := as_range(over[0])):
            low, high = (np.asarray(self._value(end)) for end in ends)
            first, last = np.ceil(low.min()), np.floor(high.max())
            if np.isfinite(first) and last - first < _LONGEST_SUM + self._value(M):
                return np.arange(first, max(first, last) + 1)
        raise Unsupported
