"""Upper bounds from the comparisons in a formula, each of which gives few labelings."""

from __future__ import annotations

from collections.abc import Collection
from fractions import Fraction
from functools import reduce
from math import comb, prod
from operator import mul

from ..build import COMPARISONS, conj, disj, eq, implies, le, negate
from ..sorts import BOOL, REAL, KernelError
from ..terms import Num, Op, Term
from ..theorem import rule
from .classes import FormulaClass, data_of, exact
from .expansion import ONE, Monomial, Polynomial, as_inequality, balanced_sum, separate
from .linear import integer_matrix
from .witnesses import at_most, require_impossible

# A condition on the parameters, and a formula that gives the class's labels where it holds.
Case = tuple[Term, Term]


def term_of(polynomial: Polynomial) -> Term:
    """The polynomial as a term, the same on every run."""
    products = []
    for monomial, coefficient in polynomial.items():
        factors = [factor if power == 1 else factor**power for factor, power in sorted(monomial, key=repr)]
        products.append(
            reduce(mul, factors if factors and coefficient == 1 else [Num(coefficient), *factors])
        )
    return balanced_sum(products)


def span_rank(polynomials: Collection[Polynomial]) -> int:
    monomials = dict.fromkeys(monomial for polynomial in polynomials for monomial in polynomial)
    rows = [[exact(polynomial.get(m, Fraction(0))) for m in monomials] for polynomial in polynomials]
    return int(integer_matrix(rows).rank())


def atoms_of(formula: Term) -> list[Term]:
    """The distinct formulas of which this one is a Boolean combination."""
    if isinstance(formula, Op) and all(arg.type == BOOL for arg in formula.args):
        return list(dict.fromkeys(atom for arg in formula.args for atom in atoms_of(arg)))
    return [formula]


def atom_rank(data: FormulaClass, atom: Term) -> int:
    """A bound on the atom's VC dimension.

    If the difference of its sides moves in a space of dimension r, then on r + 1 points a weighted sum of
    the differences is constant. That rules out a labeling by signs, and also one by `= 0`: all true if the
    constant is not 0, and else all true but at one point whose weight is not 0.
    """
    if atom.free.issubset(data.coordinates):
        return 0
    compares = isinstance(atom, Op) and atom.name in COMPARISONS and atom.args[0].type == REAL
    if compares and (parts := separate(data, atom.children[0] - atom.children[1])) is not None:
        return span_rank([part for monomial, part in parts.items() if monomial != ONE])
    raise KernelError("an atom is not a comparison between sums of products")


def case_ranks(data: FormulaClass, body: Term) -> list[int | None]:
    """The rank of each atom; None for one that gives all points the same label."""
    return [None if a.free.isdisjoint(data.coordinates) else atom_rank(data, a) for a in atoms_of(body)]


def most_labelings(ranks: list[list[int | None]], size: int) -> int:
    """Sauer's lemma for each atom. The atoms' labelings fix that of a case, and one case applies."""
    return sum(
        prod(2 if rank is None else sum(comb(size, k) for k in range(rank + 1)) for rank in case)
        for case in ranks
    )


@rule
def few_sign_patterns(family: Term, size: int, cases: tuple[Case, ...]) -> Term:
    """`size` points are not shattered if the atoms together label them in fewer than 2^size ways."""
    data = data_of(family, FormulaClass)
    if any(not guard.free.isdisjoint(data.coordinates) for guard, _ in cases):
        raise KernelError("a case is a condition on the parameters alone")
    if size < 1 or most_labelings([case_ranks(data, body) for _, body in cases], size) >= 2**size:
        raise KernelError("the atoms may give all labelings")
    covered = disj(*(guard for guard, _ in cases))
    agree = conj(*(implies(guard, eq(data.body, body)) for guard, body in cases))
    for needed in (covered, agree):
        require_impossible(conj(*data.domain, *data.conditions, negate(needed)), "real")
    return at_most(family, size - 1)


def coefficient_of(parts: dict[Monomial, Polynomial], feature: Monomial) -> Term:
    """What multiplies a monomial in the point."""
    return term_of({monomial: part[feature] for monomial, part in parts.items() if feature in part})


@rule
def scaled_dimension_bound(family: Term, feature: Monomial, negative: bool) -> Term:
    """Dividing the score by a coefficient of fixed sign fixes that coefficient, which saves a dimension."""
    data = data_of(family, FormulaClass)
    inequality = as_inequality(data.body)
    if inequality is None or (parts := separate(data, inequality.score)) is None:
        raise KernelError("the class is not one inequality between sums of products")
    if not any(feature in part for part in parts.values()):
        raise KernelError("the score has no such monomial")
    coefficient = coefficient_of(parts, feature)
    require_impossible(conj(*data.conditions, le(-coefficient if negative else coefficient, 0)), "real")
    return at_most(family, span_rank(parts.values()) - 1)
