"""Taking logarithms of both sides, undoing them, and the products that relate exponentials."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import lcm

from flint import fmpq, fmpq_mat

from ...kernel.axioms import real
from ...kernel.build import gt
from ...kernel.terms import Num, Op, Term, op
from .context import Context
from .quotients import Powers, fraction, product, total
from .relevance import comparison, parts
from .signs import NEGATIVE, POSITIVE

_MAX_EXPONENT = 12


def is_exp(term: Term) -> bool:
    return isinstance(term, Op) and term.name == "exp"


def compared_polynomials(formula: Term) -> list[Term]:
    return [sides[1] for part in parts(formula) if (sides := comparison(part))]


def inner_differences(context: Context, polynomial: Term) -> list[Term]:
    """Where one increasing function occurs twice, the polynomial that compares its two arguments."""
    found = []
    for first, second in combinations(atoms_of(context, polynomial), 2):
        match first, second:
            case Op("sqrt" | "ceil" | "floor" as name, (a,)), Op(other, (b,)) if other == name:
                found += compared_polynomials(context.formula(gt(a, b)))
    return found


def atoms_of(context: Context, polynomial: Term) -> list[Term]:
    return list(dict.fromkeys(atom for _, powers in context.monomials(polynomial) for atom, _ in powers))


def take_logs(context: Context, polynomial: Term) -> tuple[Term, Term] | None:
    """Split the polynomial into two sides of one sign, and relate its sign to their logarithms."""
    splits = _product_sides(context, polynomial)
    return next((sides for sides in splits if _compare_logs(context, *sides)), None)


def _compare_logs(context: Context, left: Term, right: Term) -> bool:
    signs = context.signs(left), context.signs(right)
    if signs == (NEGATIVE, NEGATIVE):
        return _compare_logs(context, -left, -right)
    if signs != (POSITIVE, POSITIVE):
        if POSITIVE in signs and 1 in signs[0] & signs[1]:
            context.doubts[gt(right if signs[0] == POSITIVE else left, 0)] = None
        return False
    instance = (real.log_increasing, context.normal(left), context.normal(right))
    if instance not in context.tried:
        context.tried.add(instance)
        context.learn(real.log_increasing(*instance[1:]))
    return True


def _product_sides(context: Context, polynomial: Term) -> Iterator[tuple[Term, Term]]:
    monomials = context.monomials(polynomial)
    exponentials = [atom for atom in atoms_of(context, polynomial) if is_exp(atom)]
    splits = [[atom in dict(powers) for _, powers in monomials] for atom in exponentials]
    # With three or more exponentials one side is a sum of them, and its logarithm is of no use.
    for split in [*splits[:2], [c > 0 for c, _ in monomials]]:
        left = [monomial for monomial, chosen in zip(monomials, split, strict=True) if chosen]
        right = [(-c, powers) for (c, powers), chosen in zip(monomials, split, strict=True) if not chosen]
        if left and right and all(_is_product(side) for side in (left, right)):
            yield total(left), total(right)


def _is_product(monomials: list[tuple[Fraction, Powers]]) -> bool:
    """Whether the exponentials are a common factor of the monomials."""
    return len({tuple(power for power in powers if is_exp(power[0])) for _, powers in monomials}) == 1


def undo_logs(context: Context, polynomial: Term) -> None:
    """Where a sum of logarithms is compared with a constant or with exponents, compare the products too."""
    multiples: list[tuple[Term, Fraction]] = []
    rest: list[tuple[Fraction, Powers]] = []
    for c, powers in context.monomials(polynomial):
        match powers:
            case ((Op("log", (base,)), 1),) if base in context.logarithms:
                multiples.append((base, c))
            case _:
                rest.append((c, powers))
    inside = (part for base, _ in multiples for part in parts(base))
    exponents = {part for exponential in inside if is_exp(exponential) for part in parts(exponential)}
    if multiples and all(atom in exponents for _, powers in rest for atom, _ in powers):
        unit = min(abs(c) for _, c in multiples)
        remainder = [(op("exp", total(rest) / unit), Fraction(1))] if rest else []
        _compare_products(context, [(base, c / unit) for base, c in multiples] + remainder)


def _compare_products(context: Context, multiples: list[tuple[Term, Fraction]]) -> None:
    scale = lcm(*(c.denominator for _, c in multiples))
    powers = [(base, int(c * scale)) for base, c in multiples]
    if all(abs(k) <= _MAX_EXPONENT or (isinstance(base, Num) and abs(k) < 100) for base, k in powers):
        above, below = (tuple((base, k * side) for base, k in powers if k * side > 0) for side in (1, -1))
        _compare_logs(context, product(above), product(below))


def relate_exponentials(context: Context) -> None:
    """A linear relation between the exponents is a relation between products of the exponentials."""
    for root in list(context.squares):
        if context.signs(root, deep=False) == POSITIVE and _has_logarithms(context, context.squares[root]):
            context.normal(op("log", root))
    exponentials = [atom for atom in context.ring.atoms if is_exp(atom)]
    if not exponentials:
        return
    plain = [x for x, y in context.logarithms.items() if y == op("log", x) or x in context.squares]
    bases = plain + sorted(exponentials, key=lambda atom: atom.size)
    values = [context.value(context.logarithms[base]) for base in bases]
    common = values[0].bottom
    for value in values:
        common *= value.bottom / value.bottom.gcd(common)
    columns = [(value.top * (common / value.bottom)).to_dict() for value in values]
    rows = list(dict.fromkeys(monomial for column in columns for monomial in column))
    entries = [column.get(row, fmpq(0)) for row in rows for column in columns]
    reduced, rank = fmpq_mat(len(rows), len(bases), entries).rref()
    pivots = [next(j for j in range(len(bases)) if reduced[i, j]) for i in range(rank)]
    for j, base in enumerate(bases):
        if j not in pivots and is_exp(base):
            others = [(bases[p], -fraction(reduced[i, j])) for i, p in enumerate(pivots) if reduced[i, j]]
            _compare_products(context, [(base, Fraction(1)), *others])


def _has_logarithms(context: Context, term: Term) -> bool:
    return all(factor in context.logarithms for factor, _ in context.factors(term)[1])
