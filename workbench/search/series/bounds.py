"""What can be shown of the series in a goal: that they converge or diverge, their values and their bounds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, combinations
from math import floor, inf, isfinite

from ...kernel.axioms.logic import calculation
from ...kernel.axioms.sums import last_term
from ...kernel.build import conjuncts, eq, implies, le, open_function, rational
from ...kernel.smt import conclude
from ...kernel.sorts import KernelError
from ...kernel.terms import App, Num, Op, Term, Var, lam, op, replace
from ...kernel.theorem import Theorem, detach, generalize
from ...language.model.sequences import integers_from
from ..facts import Facts, Prove, at_terms, first, introduce, scope, split, successes, with_facts
from ..shapes import is_numeric, is_op
from ..sums.indices import gap, tidy
from ..sums.linear_forms import ONE, ZERO, simplified
from . import laws
from .estimates import decay, estimate, first_index, head, number, rounded, terms_at
from .forms import Series, as_convergence, series_in
from .tails import Tail, exact_tail, factored, integral_tail

_HEAD, _SHORT_HEAD = 400, 40  # how many terms are added up, where they fall slowly and where fast
_MOST_UNROLLED = 12
_HALF = Num(Fraction(1, 2))


class Bounds:
    """`prove` is for conditions without a series, from `facts`. `known` grows with all that is shown."""

    def __init__(self, known: Facts, facts: Facts, prove: Prove) -> None:
        self.known = {fact.formula: fact for fact in known}
        self._facts, self._prove = facts, prove
        self._conditions: dict[Term, Theorem | None] = {}

    def converges(self, series: Series) -> bool:
        return series.converges in self.known

    def _keep(self, theorem: Theorem | None) -> Theorem | None:
        for part in split(theorem) if theorem is not None else ():
            self.known.setdefault(part.formula, part)
        return theorem

    def _condition(self, condition: Term, prove: Prove) -> Theorem | None:
        if condition in self.known:
            return self.known[condition]
        if self._conditions.get(condition) is None and (
            condition not in self._conditions or prove != self._prove
        ):
            self._conditions[condition] = introduce(condition, self._facts, prove)
        return self._conditions[condition]

    def _use(
        self, law: Theorem, series: Series, values: Mapping[Var, Term], prove: Prove | None = None
    ) -> Theorem | None:
        """The law's consequence. `prove` is for its last condition."""
        law = at_terms(law, {laws.a: series.first, laws.SUMMAND: series.summand, **values})
        *plain, last = conjuncts(law.formula.children[0])
        if any(as_convergence(part) and part not in self.known for part in plain):
            return None
        proofs = []
        for condition in (*plain, last):
            proof = self._condition(condition, prove if prove and condition is last else self._prove)
            if proof is None:
                return None
            proofs.append(proof)
        return self._keep(detach(law, *proofs))

    def _unrolled(self, series: Series, last: Term) -> None:
        """A short partial sum, term by term."""
        count = gap(last, series.first - 1)
        if count is not None and 0 <= count <= _MOST_UNROLLED:
            indices = [tidy(series.first + k) for k in range(-1, int(count))]
            total: Term = ZERO
            for index in indices[1:]:
                total = simplified("add", total, series.summand(index))
            steps = [last_term(series.first, index, series.summand) for index in indices]
            whole = self._condition(op("int", series.first), self._prove)
            self._keep(conclude(eq(series.up_to(last), total), [*steps, *successes([whole])]))

    def _above(self, series: Series, start: Term, size: Term, prove: Prove | None = None) -> Theorem | None:
        self._unrolled(series, start - 1)
        return self._use(laws.tail_above(), series, {laws.m: start, laws.G: size}, prove)

    def _below(self, series: Series, start: Term, tail: Tail) -> Theorem | None:
        self._unrolled(series, start - 1)
        ratio = 2 * (tail.ratio(tidy(start + 1)) + tail.limit)
        return self._use(laws.tail_below(), series, {laws.m: start, laws.G: tail.size, laws.c: ratio})

    def find(self, series: Series, others: Sequence[Series], with_values: bool = True) -> Iterator[None]:
        """Pauses whenever more is known of the series. The `others` may be known to converge."""
        if estimate(series) == inf:
            yield from _if_shown(first(self._diverging(series)))
            return
        factor, core = factored(series.summand)
        plain = Series(series.first, core)
        if factor != ONE and (factor.free or rational(factor) is None or core.free):
            for _ in chain([None], self.find(plain, others, with_values)):
                yield from _if_shown(self._scaled(series, plain, factor))
            if self.converges(plain):
                return
        if (tail := exact_tail(series.summand)) and self._above(series, series.first, tail.size) is not None:
            yield None
            if not with_values or self._below(series, series.first, tail) is not None:
                yield None
                return
        yield from self._by_parts(series, others, with_values)
        yield from self._by_integral(series) if first_index(series) is None else self._in_numbers(series)
        if not self.converges(series):
            yield from self._by_plainer(series, with_values)
        if not self.converges(series):
            yield from _if_shown(first(self._dominated(series, others)))

    def _scaled(self, series: Series, plain: Series, factor: Term) -> Theorem | None:
        return self._use(laws.scaling(), series, {laws.OTHER: plain.summand, laws.c: factor})

    def _added(self, series: Series, left: Series, right: Series) -> Theorem | None:
        return self._use(laws.addition(), series, {laws.FIRST_PART: left.summand, laws.OTHER: right.summand})

    def _by_parts(self, series: Series, others: Sequence[Series], with_values: bool) -> Iterator[None]:
        k, body = open_function(series.summand)
        if is_op(body, "add"):
            left, right = (Series(series.first, lam(k, part)) for part in body.args)
            for part in (left, right):
                for _ in self.find(part, others, with_values):
                    if not with_values and self.converges(part):
                        break
            yield from _if_shown(self._added(series, left, right))

    def _diverging(self, series: Series) -> Iterator[Theorem | None]:
        start = max(first_index(series) or 0, 1) + _SHORT_HEAD
        k, body = open_function(series.summand)
        for logarithms in (1, 2):
            multiple = lam(k, laws.harmonic_divisor(k, logarithms) * body)
            if (least := min(terms_at(multiple, (start * 2.0**j for j in range(20))))) > 0:
                values = {laws.m: Num(start), laws.c: rounded(min(least, 2) / 2, 1, -1)}
                yield self._use(laws.diverging(logarithms), series, values)

    def _by_integral(self, series: Series) -> Iterator[None]:
        if (tail := integral_tail(series.summand)) is not None:
            for start in (tidy(series.first + 1), series.first):
                yield from _if_shown(self._above(series, start, _delayed(tail.size, ONE)))
            yield from _if_shown(self._below(series, series.first, tail))
            yield from _if_shown(self._above(series, series.first, _delayed(tail.size, _HALF)))

    def _in_numbers(self, series: Series) -> Iterator[None]:
        """The first terms are added up, and the rest is bounded."""
        count = _SHORT_HEAD if decay(series.summand) == inf else _HEAD
        start = Num((first_index(series) or 0) + count)
        if not isfinite(total := head(series, count)):
            return
        for size, prove in self._majorants(series, start):
            if (bound := self._above(series, start, size, prove)) is not None:
                self._calculated(1, bound.formula.children[1].children[1], total + number(size(start)))
                yield None
                break
        if self._use(laws.reached(), series, {laws.n: start - 1}) is not None:
            self._calculated(-1, series.up_to(start - 1), total)
            yield None
            if (tail := integral_tail(series.summand)) and (
                bound := self._below(series, start, tail)
            ) is not None:
                self._calculated(-1, bound.formula.children[1], total + number(tail.size(start)))
                yield None

    def _majorants(self, series: Series, start: Num) -> Iterator[tuple[Term, Prove | None]]:
        """Bounds on the tail: its integral, the tail of a plainer series, a multiple of its first term."""
        if (tail := integral_tail(series.summand)) is not None:
            yield _delayed(tail.size, ONE), None
        k, body = open_function(series.summand)
        for model in _models(series, k, float(start.value)):
            if (tail := exact_tail(lam(k, model))) is not None:
                yield tail.size, self._through(lam(k, model), k)
            elif (tail := integral_tail(lam(k, model))) is not None:
                yield _delayed(tail.size, _HALF), self._through(lam(k, model), k)
        if decay(series.summand) == inf:
            yield lam(k, 2 * body), None

    def _through(self, model: Term, k: Var) -> Prove:
        def prove(goal: Term, facts: Facts) -> Theorem | None:
            (term, difference), middle = goal.children, model(next(iter(goal.free), k))
            below = self._prove(le(term, middle), facts)
            above = None if below is None else self._prove(le(middle, difference), facts)
            return None if below is None or above is None else conclude(goal, [below, above])

        return prove

    def _calculated(self, direction: int, term: Term, value: float) -> None:
        if isfinite(value):
            bound = rounded(value * (1 + direction * 1e-11), 12, direction)
            with suppress(KernelError):
                self._keep(calculation(op("le" if direction > 0 else "ge", term, bound)))

    def _dominated(self, series: Series, others: Sequence[Series]) -> Iterator[Theorem | None]:
        """By a series that converges, or by the sum of two."""
        convergent = [other for other in others if other != series and self.converges(other)]
        yield from (self.compared(series, other) for other in convergent)
        k = open_function(series.summand, *(other.value for other in convergent))[0]
        for left, right in combinations(convergent, 2):
            both = Series(left.first, lam(k, left.summand(k) + right.summand(k)))
            if left.first == right.first and self._added(both, left, right) is not None:
                yield self.compared(series, both, [_HALF, ONE, Num(2)])
        for other in convergent:
            for ceiling in self._ceilings(other):
                yield self.compared(series, other, [ceiling])

    def _by_plainer(self, series: Series, with_values: bool) -> Iterator[None]:
        """By a series with known terms: the facts' bounds in the place of unknown ones, or one factor."""
        k, body = open_function(series.summand, *scope(self._facts))
        larger = [replace(body, dict(_upper_bounds(k, self._facts)))]
        if body.free != {k} and is_op(body, "mul", "div"):
            larger += [body.args[0], body.args[1] if body.name == "mul" else 1 / body.args[1]]
        for term in larger:
            if term != body and k in term.free and is_numeric(term) and not self.converges(series):
                plain = Series(series.first, lam(k, term))
                for _ in self.find(plain, (), with_values):
                    yield from _if_shown(self.compared(series, plain, [ONE]))

    def _ceilings(self, series: Series) -> Iterator[Term]:
        """Bounds that are known for the series. That they bound each term is added to the facts."""
        for fact in list(self.known.values()):
            match fact.formula:
                case Op("le" | "lt" | "eq", (value, bound)) if value == series.value and is_numeric(bound):
                    k = open_function(series.summand, *scope(tuple(self.known.values())))[0]
                    law = at_terms(
                        laws.one_term(), {laws.a: series.first, laws.SUMMAND: series.summand, laws.n: k}
                    )
                    each = implies(integers_from(series.first)(k), le(series.summand(k), bound))
                    needed = (op("int", series.first), series.converges, series.has_no_negative_term)
                    steps = [law, fact, *successes(self._condition(part, self._prove) for part in needed)]
                    if not series_in(bound) and (theorem := conclude(each, steps)) is not None:
                        self._facts = with_facts(self._facts, [generalize(theorem, k)])
                        self._conditions.clear()
                        yield bound

    def compared(self, series: Series, other: Series, factors: Sequence[Term] = ()) -> Theorem | None:
        """That the series is at most a multiple of the other, but for their first terms."""
        if not self.converges(other):
            return None
        own, theirs = factored(series.summand)[0], factored(other.summand)[0]
        lead = gap(other.first, series.first)
        for factor in dict.fromkeys((*factors, simplified("div", own, theirs), ONE)):
            for shift in dict.fromkeys((0, lead or 0)):
                start = other.first if (lead or 0) > shift else series.first
                values = {laws.b: other.first, laws.OTHER: other.summand, laws.c: factor}
                values |= {laws.m: start, laws.shift: Num(shift)}
                if (theorem := self._use(laws.comparison(), series, values)) is not None:
                    self._unrolled(series, start - 1)
                    self._unrolled(other, start + Num(shift) - 1)
                    return theorem
        return None

    def partial_sum(self, series: Series, last: Term) -> None:
        self._use(laws.reached(), series, {laws.n: last})
        self._unrolled(series, last)

    def term(self, series: Series, index: Term) -> None:
        self._use(laws.one_term(), series, {laws.n: index})


def _if_shown(theorem: Theorem | None) -> Iterator[None]:
    if theorem is not None:
        yield None


def _delayed(size: Term, by: Term) -> Term:
    k = open_function(size)[0]
    return lam(k, size(k - by))


def _models(series: Series, k: Var, start: float) -> Iterator[Term]:
    """Multiples of r^k and of 1/k^p that seem to lie above the terms from the start on."""
    power, shapes = decay(series.summand), list[Term]()
    here, following = terms_at(series.summand, [100, 101])
    if power == inf and 0 < following < here:
        ratio = Fraction(following / here).limit_denominator(20)
        shapes += [Num(r) ** k for r in (ratio, (1 + ratio) / 2) if 0 < r < 1]
    exponent = Fraction(2) if power == inf else Fraction(floor(2 * min(power, 8) + 0.01), 2)
    if exponent > 1:
        shapes.append(1 / k ** Num(exponent))
    for shape in shapes:
        indices = [start * 1.2**j for j in range(100)]
        quotients = [q for q in terms_at(lam(k, series.summand(k) / shape), indices) if 0 < q < inf]
        if quotients and quotients[-1] < 2 * quotients[0]:
            is_tight = quotients[-1] > quotients[0] / 2
            yield rounded(max(quotients) if is_tight else max(1, 2 * max(quotients)), 3, 1) * shape


def _upper_bounds(k: Var, facts: Facts) -> Iterator[tuple[Term, Term]]:
    """Members of sequences at k, each with a bound that a fact gives for it."""
    for formula in (fact.formula for fact in facts):
        if is_op(formula, "forall") and formula.args[0].type.args[0] == k.type:
            body = formula.args[0](k)
            for part in conjuncts(body.args[1] if is_op(body, "implies") else body):
                match part:
                    case Op("le" | "lt" | "eq", (App() as member, bound)) | Op(
                        "ge" | "gt", (bound, App() as member)
                    ):
                        if is_numeric(bound):
                            yield member, bound
