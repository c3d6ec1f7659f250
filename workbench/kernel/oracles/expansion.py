"""The comparisons in a formula, multiplied out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpz_mat

from ..arithmetic import Undecided
from ..build import COMPARISONS, fresh, rational
from ..evaluate import Evaluator
from ..sorts import REAL
from ..terms import Num, Op, Term, op, replace, subterms
from ..worlds import World
from .classes import FormulaClass, Point, exact, world_of

# A factor is a variable, or any term that is not multiplied out further, with its power.
Monomial = frozenset[tuple[Term, int]]
Polynomial = dict[Monomial, Fraction]
ONE: Monomial = frozenset()
_MAX_PRODUCTS = 100_000
_MAX_POWER = 256


def _collect(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in terms:
        total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _times(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > _MAX_PRODUCTS:
        raise OverflowError
    pairs = ((Counter(dict(m)) + Counter(dict(n)), a * b) for m, a in p.items() for n, b in q.items())
    return _collect((frozenset(powers.items()), coefficient) for powers, coefficient in pairs)


@lru_cache(maxsize=4096)
def _expand(term: Term) -> Polynomial:
    if (value := rational(term)) is not None:
        return _collect([(ONE, value)])
    match term:
        case Op("add", (a, b)):
            return _collect([*_expand(a).items(), *_expand(b).items()])
        case Op("sub", (a, b)):
            return _expand(a + -b)
        case Op("neg", (a,)):
            return _expand(a * -1)
        case Op("mul", (a, b)):
            return _times(_expand(a), _expand(b))
        case Op("div", (a, b)) if divisor := rational(b):
            return _expand(a * (1 / divisor))
        case Op("pow", (a, b)) if (power := rational(b)) in range(_MAX_POWER + 1):
            result = {ONE: Fraction(1)}
            for _ in range(int(power or 0)):
                result = _times(result, _expand(a))
            return result
    return {frozenset([(term, 1)]): Fraction(1)}


def expand(term: Term) -> Polynomial:
    """The term as a polynomial; as a single factor, if that would be too long."""
    try:
        return dict(_expand(term))
    except OverflowError:
        return {frozenset([(term, 1)]): Fraction(1)}


def balanced_sum(terms: Sequence[Term]) -> Term:
    """The sum as a tree that stays shallow however many the terms are."""
    if len(terms) <= 1:
        return terms[0] if terms else Num(0)
    half = (len(terms) + 1) // 2
    return balanced_sum(terms[:half]) + balanced_sum(terms[half:])


def summands(term: Term) -> list[Term]:
    is_sum = isinstance(term, Op) and term.name == "add"
    return [part for child in term.children for part in summands(child)] if is_sum else [term]


def linearised(formula: Term) -> Term:
    """The formula with a new variable for each product. It can be satisfied if the formula can."""
    names: dict[Monomial, Term] = {ONE: Num(1)}
    comparisons = {}
    for part in subterms(formula, under_binders=False):
        if isinstance(part, Op) and part.name in COMPARISONS and part.args[0].type == REAL:
            summands = []
            for monomial, coefficient in expand(part.args[0] - part.args[1]).items():
                match tuple(monomial):
                    case ((factor, 1),):
                        names[monomial] = factor
                    case _ if monomial not in names:
                        names[monomial] = fresh(f"product {len(names)}", REAL, formula)
                summands.append(coefficient * names[monomial])
            comparisons[part] = op(part.name, balanced_sum(summands), 0)
    return replace(formula, comparisons)


class Inequality(NamedTuple):
    """`score >= 0`, or, if `flipped`, its negation."""

    score: Term
    flipped: bool


def as_inequality(formula: Term) -> Inequality | None:
    match formula:
        case Op("not", (inner,)) if found := as_inequality(inner):
            return Inequality(found.score, not found.flipped)
        case Op("ge" | "lt" as name, (a, b)):
            return Inequality(a - b, name == "lt")
        case Op("le" | "gt" as name, (a, b)):
            return Inequality(b - a, name == "gt")
    return None


def separate(data: FormulaClass, term: Term) -> dict[Monomial, Polynomial] | None:
    """The term as a sum of monomials in the parameters, each times a polynomial in the point."""
    coordinates = set(data.coordinates)
    parts: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in expand(term).items():
        of_point = frozenset(factor for factor in monomial if factor[0].free <= coordinates)
        if any(factor.free & coordinates for factor, _ in monomial - of_point):
            return None
        parts.setdefault(monomial - of_point, {})[of_point] = coefficient
    return parts


def score_parts(data: FormulaClass) -> dict[Monomial, Polynomial] | None:
    """The score, separated, if the class is one inequality between sums of products."""
    inequality = as_inequality(data.body)
    return separate(data, inequality.score) if inequality else None


def integer_matrix(rows: Iterable[Sequence[fmpq]]) -> fmpz_mat:
    """The matrix times a positive number."""
    return fmpq_mat([list(row) for row in rows]).numer_denom()[0]


def span_rank(polynomials: Collection[Polynomial]) -> int:
    monomials = dict.fromkeys(monomial for polynomial in polynomials for monomial in polynomial)
    rows = [[exact(polynomial.get(m, Fraction(0))) for m in monomials] for polynomial in polynomials]
    return int(integer_matrix(rows).rank())


def varying_rank(parts: dict[Monomial, Polynomial]) -> int:
    """A bound on the dimension of the space in which a separated term, less its offset, varies."""
    return span_rank([part for monomial, part in parts.items() if monomial != ONE])


def values_at(world: World, polynomials: Iterable[Polynomial]) -> list[fmpq] | None:
    """The values of the polynomials, if every factor is rational there."""
    evaluator, values = Evaluator(world), []
    for polynomial in polynomials:
        total = fmpq(0)
        for monomial, coefficient in polynomial.items():
            product = exact(coefficient)
            for factor, power in monomial:
                try:
                    value = evaluator.value(factor)
                except Undecided:
                    return None
                if not isinstance(value, fmpq):
                    return None
                product *= value**power
            total += product
        values.append(total)
    return values


def coefficients_at(
    data: FormulaClass, term: Term, points: Sequence[Point]
) -> dict[Monomial, list[fmpq]] | None:
    """For each monomial in the parameters, its coefficient in the term at each point, if all are rational."""
    if (parts := separate(data, term)) is None:
        return None
    worlds = (world_of(data.place(point)) for point in points)
    rows = [row for world in worlds if (row := values_at(world, parts.values())) is not None]
    return {w: [row[j] for row in rows] for j, w in enumerate(parts)} if len(rows) == len(points) else None
