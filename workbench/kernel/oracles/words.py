"""Polynomials in matrices, which do not commute, and their normal forms under equations between them.

A size is a number n, for the indices 1..n, or None for the side of a vector that has no index.
Each step adds multiples of true equations, so a normal form is right wherever the search for it stops.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from ..build import fresh, integer_range, ne
from ..sorts import REAL, KernelError
from ..terms import Num, Term, Var, lam, op

_UNKNOWNS, _MOST_WORK, _MOST_TERMS = 64, 200_000, 2_000
_RING = fmpq_mpoly_ctx.get(("s", _UNKNOWNS), "lex")


class Ratio:
    """Of polynomials in unknown numbers, in lowest terms. The divisor is not 0 where the guards hold."""

    def __init__(self, top: Any, bottom: Any = None) -> None:
        self.top, self.bottom = top, _RING.constant(1) if bottom is None else bottom
        if len(top) + len(self.bottom) > _MOST_TERMS:
            raise KernelError("a coefficient has too many terms")
        if not self.bottom.is_one():
            common = top.gcd(self.bottom) * self.bottom.leading_coefficient()
            self.top, self.bottom = top / common, self.bottom / common

    def __add__(self, other: Ratio) -> Ratio:
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio(self.top * other.top, self.bottom * other.bottom)


def constant(value: Fraction | int) -> Ratio:
    return Ratio(_RING.constant(fmpq(value.numerator, value.denominator)))


ZERO, ONE, MINUS_ONE = constant(0), constant(1), constant(-1)
Word = tuple[int, ...]  # a product of letters, by their numbers; the empty one is an identity matrix
Polynomial = dict[Word, Ratio]  # all its words have the same rows and the same columns


class Letter(NamedTuple):
    entries: Term  # a function of the row and the column, which ignores a side that has no index
    rows: Term | None
    columns: Term | None


def collected(terms: Iterable[tuple[Word, Ratio]]) -> Polynomial:
    found: Polynomial = {}
    for word, factor in terms:
        found[word] = found[word] + factor if word in found else factor
    return {word: factor for word, factor in found.items() if not factor.top.is_zero()}


def scaled(factor: Ratio, matrix: Polynomial) -> Polynomial:
    return collected((word, factor * own) for word, own in matrix.items())


def difference(left: Polynomial, right: Polynomial) -> Polynomial:
    return collected((*left.items(), *scaled(MINUS_ONE, right).items()))


def _rank(word: Word) -> tuple[int, Word]:
    return len(word), word


def _between(before: Word, matrix: Polynomial, after: Word) -> Polynomial:
    return {before + word + after: factor for word, factor in matrix.items()}


class Algebra:
    def __init__(self) -> None:
        self.guards: list[Term] = []
        self._letters: list[Letter] = []  # each beside its transpose
        self._unknowns: list[Term] = []
        self._rules: dict[Word, Polynomial] = {}  # each word equals a polynomial in lesser ones
        self._steps_taken = 0

    def _spend(self, steps: int) -> None:
        self._steps_taken += steps
        if self._steps_taken > _MOST_WORK:
            raise KernelError("the matrices take too long to multiply out")

    def letter(self, letter: Letter) -> Polynomial:
        if letter not in self._letters:
            i = fresh("i", REAL, letter.entries)
            j = fresh("j", REAL, letter.entries)
            self._letters += letter, Letter(lam(i, lam(j, letter.entries(j, i))), letter.columns, letter.rows)
        return {(self._letters.index(letter),): ONE}

    def unknown(self, number: Term) -> Ratio:
        if number not in self._unknowns:
            if len(self._unknowns) == _UNKNOWNS:
                raise KernelError("the matrices have too many coefficients")
            self._unknowns.append(number)
        return Ratio(_RING.gen(self._unknowns.index(number)))

    def reciprocal(self, number: Ratio, written: Term) -> Ratio:
        if number.top.is_zero():
            raise KernelError("a divisor is 0")
        self.guards += [ne(written, 0)] * (not number.top.is_constant())
        return Ratio(number.bottom, number.top)

    def product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        self._spend(len(left) * len(right))
        return self.normal(collected((u + v, a * b) for u, a in left.items() for v, b in right.items()))

    def normal(self, matrix: Polynomial) -> Polynomial:
        """With no word that a rule applies to, or that holds a number such as u^T v."""
        pending, done = dict(matrix), list[tuple[Word, Ratio]]()
        while pending:
            self._spend(len(pending))
            factor = pending.pop(word := max(pending, key=_rank))
            step = self._without_number(word)
            if (step := self._rewritten(word) if step is None else step) is None:
                done.append((word, factor))
            else:
                pending = collected((*pending.items(), *scaled(factor, step).items()))
        return collected(done)

    def _without_number(self, word: Word) -> Polynomial | None:
        start = next((at for at, one in enumerate(word) if self._letters[one].rows is None), len(word))
        for end in range(start, len(word)):
            if self._letters[word[end]].columns is None:
                return {word[:start] + word[end + 1 :]: self._trace(word[start : end + 1], None)}
        return None

    def _rewritten(self, word: Word) -> Polynomial | None:
        self._spend(len(word))
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1):
                if (value := self._rules.get(word[start:end])) is not None:
                    return _between(word[:start], value, word[end:])
        return None

    def trace(self, matrix: Polynomial, size: Term | None) -> Ratio:
        return reduce(add, (factor * self._trace(word, size) for word, factor in matrix.items()), ZERO)

    def _trace(self, word: Word, size: Term | None) -> Ratio:
        if not word:
            return ONE if size is None else self.unknown(op("card", integer_range(1, size)))
        least = min(turns := self._turns(word))
        rows = self._letters[least[0]].rows
        if rows is None and any(self._letters[one].rows is None for one in least[1:]):
            return self.trace(self._without_number(least) or {}, None)
        for turn in turns:
            step = self._rewritten(turn)
            if step is not None and all(_rank(min(self._turns(one))) < _rank(least) for one in step):
                return self.trace(step, self._letters[turn[0]].rows)
        k = self._index(least)
        entry = self._entry(least, k, k)
        return self.unknown(entry if rows is None else op("sum", integer_range(1, rows), lam(k, entry)))

    def _turns(self, word: Word) -> list[Word]:
        """The words of the same trace. If some start with a row vector, only those."""
        turns = [one[at:] + one[:at] for one in (word, _transposed(word)) for at in range(len(word))]
        return [turn for turn in turns if self._letters[turn[0]].rows is None] or turns or [word]

    def complete(self, zeros: Iterable[Polynomial], effort: int, may_divide: bool) -> None:
        """Make rules of polynomials that are 0, and of what follows where two rules overlap (Buchberger)."""
        pending = [one for zero in zeros for one in (zero, {_transposed(w): c for w, c in zero.items()})]
        for _ in range(effort):
            pending.sort(key=lambda zero: max(map(len, zero), default=0), reverse=True)
            zero = self.normal(pending.pop()) if pending else {}
            lead = max(zero, key=_rank, default=())
            if not lead or not (may_divide or zero[lead].top.is_constant()):
                continue
            factor = zero.pop(lead)
            value = scaled(MINUS_ONE * self.reciprocal(factor, self._written(factor.top)), zero)
            for old in [
                old for old in self._rules if any(old[at:][: len(lead)] == lead for at in range(len(old)))
            ]:
                pending.append(difference({old: ONE}, self._rules.pop(old)))
            self._rules[lead] = value
            for other in self._rules:
                pending += (*self._overlaps(lead, other), *self._overlaps(other, lead))

    def _overlaps(self, first: Word, second: Word) -> Iterator[Polynomial]:
        for shared in range(1, min(len(first), len(second))):
            if first[-shared:] == second[:shared]:
                one = _between((), self._rules[first], second[shared:])
                yield difference(one, _between(first[:-shared], self._rules[second], ()))

    def _index(self, word: Word, *others: Term) -> Var:
        parts = (part for one in word for part in self._letters[one] if part is not None)
        return fresh("k", REAL, *parts, *others)

    def _entry(self, word: Word, row: Term, column: Term) -> Term:
        """Of a word that has an index between any two of its letters."""
        entries, _, size = self._letters[word[0]]
        if len(word) == 1:
            return entries(row, column)
        if size is None:
            raise KernelError("a number is left within a product")
        k = self._index(word, row, column)
        return op("sum", integer_range(1, size), lam(k, entries(row, k) * self._entry(word[1:], k, column)))

    def term(self, number: Ratio) -> Term:
        top = self._written(number.top)
        return top if number.bottom.is_one() else top / self._written(number.bottom)

    def _written(self, polynomial: Any) -> Term:
        terms: list[Term] = []
        for powers, factor in polynomial.terms():
            own = zip(self._unknowns, map(int, powers), strict=False)
            factors = [unknown if power == 1 else unknown**power for unknown, power in own if power]
            numeral = Num(Fraction(int(factor.p), int(factor.q)))
            terms.append(reduce(mul, factors if factors and factor == 1 else [numeral, *factors]))
        return reduce(add, terms) if terms else Num(0)


def _transposed(word: Word) -> Word:
    return tuple(one ^ 1 for one in reversed(word))
