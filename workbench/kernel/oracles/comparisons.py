"""Upper bounds from the comparisons in a formula, each of which gives few labelings."""

from __future__ import annotations

from functools import reduce
from math import prod
from operator import mul

from ..build import COMPARISONS, conj, disj, eq, implies, le, negate
from ..sorts import BOOL, REAL, KernelError
from ..terms import Num, Op, Term
from ..theorem import rule
from .classes import FormulaClass, data_of
from .expansion import Monomial, Polynomial, balanced_sum, score_parts, separate, span_rank, varying_rank
from .growth import binomial_sum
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
        return varying_rank(parts)
    raise KernelError("an atom is not a comparison between sums of products")


def case_ranks(data: FormulaClass, body: Term) -> list[int | None]:
    """The rank of each atom; None for one that gives all points the same label."""
    return [None if a.free.isdisjoint(data.coordinates) else atom_rank(data, a) for a in atoms_of(body)]


def most_labelings(ranks: list[list[int | None]], size: int) -> int:
    """Sauer's lemma for each atom. The atoms' labelings fix that of a case, and one case applies."""
    return sum(prod(2 if rank is None else binomial_sum(size, rank) for rank in case) for case in ranks)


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
    if (parts := score_parts(data)) is None:
        raise KernelError("the class is not one inequality between sums of products")
    if not any(feature in part for part in parts.values()):
        raise KernelError("the score has no such monomial")
    coefficient = coefficient_of(parts, feature)
    require_impossible(conj(*data.conditions, le(-coefficient if negative else coefficient, 0)), "real")
    return at_most(family, span_rank(parts.values()) - 1)
