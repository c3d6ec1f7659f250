"""Equivalent forms of a class's formula that suit the methods. The kernel checks each that is used."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

from ...kernel.build import FALSE, TRUE, conj, disj, eq, ge, gt, le, lt, negate
from ...kernel.evaluate import decide
from ...kernel.oracles.classes import FormulaClass, world_of
from ...kernel.oracles.comparisons import coefficient_of, term_of
from ...kernel.oracles.expansion import ONE, Polynomial, expand, separate
from ...kernel.sorts import BOOL
from ...kernel.terms import Num, Op, Term, Var, op, replace, subterms
from ...language.operators import OPPOSITE
from ...runtime.budget import check_time
from ..arithmetic.quotients import irreducible_factors
from ..shapes import is_comparison, joined
from .choices import choices_of
from .models import theory_for

_MAX_SPLITS = 8
_MAX_VALUES = 16
_MAX_FACTORS = 6
_PIECEWISE = ("abs", "min", "max", "ite")


def map_atoms(formula: Term, change: Callable[[Op], Term]) -> Term:
    """The formula with each atom changed, and without the parts that are then plainly true or false."""
    if not isinstance(formula, Op):
        return formula
    if any(arg.type != BOOL for arg in formula.args):
        return change(formula)
    args = [map_atoms(arg, change) for arg in formula.args]
    return joined(formula.name, args) if formula.name in ("and", "or") else op(formula.name, *args)


def fixed(formula: Term, values: Mapping[Var, Fraction]) -> Term:
    """The formula at these values of some of its variables."""
    numbers, world = {name: Num(value) for name, value in values.items()}, world_of(values)

    def change(atom: Op) -> Term:
        if atom.free.isdisjoint(numbers):
            return atom
        if atom.free.issubset(numbers) and (truth := decide(atom, world)) is not None:
            return TRUE if truth else FALSE
        return replace(atom, numbers)

    return map_atoms(formula, change)


def _pieces(term: Op) -> tuple[Term, ...]:
    """A condition, the term's value where it holds, and its value elsewhere."""
    first, last = term.args[0], term.args[-1]
    if term.name == "abs":
        return ge(first, 0), first, -first
    return term.args if term.name == "ite" else ((le if term.name == "min" else ge)(first, last), first, last)


def _isolated(atom: Op, term: Term) -> tuple[Fraction, Term] | None:
    """c and r, if the difference of the atom's sides is c * term + r."""
    rest = expand(atom.args[0] - atom.args[1])
    coefficient = rest.pop(frozenset([(term, 1)]), None)
    return (coefficient, term_of(rest)) if coefficient and term not in subterms(term_of(rest)) else None


def _one_step(data: FormulaClass, atom: Op) -> Term | None:
    """The atom with one operation less that ties the point to the parameters."""
    for name, values in choices_of(data).items() if theory_for(atom) != "linear" else ():
        if name in atom.free and name in data.parameters and len(values) <= _MAX_VALUES:
            return disj(*(conj(eq(name, value), fixed(atom, {name: value})) for value in values))
    for term in subterms(*atom.args, under_binders=False):
        if not isinstance(term, Op) or not is_mixed(data, term):
            continue
        if term.name in _PIECEWISE:
            condition, *branches = _pieces(term)
            pieces = [replace(atom, {term: value}) for value in branches]
            if term.name == "ite" or atom.name in ("eq", "ne") or not (found := _isolated(atom, term)):
                return disj(conj(condition, pieces[0]), conj(negate(condition), pieces[1]))
            # A maximum is small when both of its values are, which needs no further atom.
            both = (term.name != "min") == ((found[0] > 0) == (atom.name in ("le", "lt")))
            return conj(*pieces) if both else disj(*pieces)
        if term.name == "div" and term.args[1].free and not is_mixed(data, term.args[1]):
            return replace(atom, {term: term.args[0] * (1 / term.args[1])})
        if term.name in ("div", "sqrt") and (found := _isolated(atom, term)):
            (c, rest), first, last = found, term.args[0], term.args[-1]
            if term.name == "sqrt":  # t * |t| is increasing
                return op(atom.name, c * abs(c) * first + rest * op("abs", rest), 0)
            if last.free:
                return op(atom.name, (c * first + rest * last) * last, 0)
    return None


def is_mixed(data: FormulaClass, term: Term) -> bool:
    return not term.free.isdisjoint(data.coordinates) and not term.free.issubset(data.coordinates)


def polynomial_form(data: FormulaClass, formula: Term, *, keep_linear: bool = False) -> Term:
    """The formula with atoms that are, as far as possible, sums of products of point and parameters."""

    def rewrite(part: Term, splits: int) -> Term:
        def change(atom: Op) -> Term:
            if not atom.free and (truth := decide(atom, world_of({}))) is not None:
                return TRUE if truth else FALSE
            if not splits or not is_comparison(atom) or (keep_linear and theory_for(atom) == "linear"):
                return atom
            check_time()
            step = _one_step(data, atom)
            return atom if step is None else rewrite(step, splits - 1)

        return map_atoms(part, change)

    return rewrite(formula, _MAX_SPLITS)


def _factors(polynomial: Polynomial) -> list[Term]:
    """Irreducible factors, repeats included, whose product has the polynomial's sign."""
    constant, factors = irreducible_factors([(c, tuple(monomial)) for monomial, c in polynomial.items()])
    found: list[Term] = []
    for factor, times in factors:
        term = term_of({frozenset(powers): c for c, powers in factor})
        found += [(-1 if constant < 0 and not found else 1) * term, *[term] * (1 - times % 2)]
    return found


def _by_signs(name: str, factors: list[Term]) -> Term:
    """That the product of the factors compares with 0 as `name` says, in terms of each factor's sign."""
    positive, negative = TRUE, FALSE
    for factor in factors:
        above, below = gt(factor, 0), lt(factor, 0)
        positive, negative = (
            disj(conj(positive, above), conj(negative, below)),
            disj(conj(positive, below), conj(negative, above)),
        )
    strict = {"gt": positive, "lt": negative, "ne": disj(positive, negative)}
    return strict[name] if name in strict else negate(strict[OPPOSITE[name]])


def _varying(data: FormulaClass, atom: Op) -> list[Polynomial]:
    """The functions of the point that the atom multiplies by a parameter."""
    parts = separate(data, atom.args[0] - atom.args[1]) if is_comparison(atom) else None
    return [part for monomial, part in (parts or {}).items() if monomial != ONE and set(part) != {ONE}]


def _factored(data: FormulaClass, atom: Op) -> Term:
    factors = _factors(expand(atom.args[0] - atom.args[1])) if _varying(data, atom) else []
    return _by_signs(atom.name, factors) if 1 < len(factors) <= _MAX_FACTORS else atom


def _divided(data: FormulaClass, atom: Op) -> Term:
    """q(w) * p(x) + r(w) compares p(x) with a threshold, on a side that the sign of q(w) picks."""
    if not (varying := _varying(data, atom)):
        return atom
    parts = separate(data, atom.args[0] - atom.args[1]) or {}
    feature = {monomial: c for monomial, c in varying[0].items() if monomial != ONE}
    lead = min(feature, key=lambda monomial: repr(term_of({monomial: Fraction(1)})))
    slope, rest = coefficient_of(parts, lead) * (1 / feature[lead]), coefficient_of(parts, ONE)
    if expand(slope * term_of(feature) + rest - atom.args[0] + atom.args[1]):
        return atom
    gap = term_of(feature) + rest * (1 / slope)
    return disj(
        conj(gt(slope, 0), op(atom.name, gap, 0)),
        conj(lt(slope, 0), op(atom.name, 0, gap)),
        conj(eq(slope, 0), op(atom.name, rest, 0)),
    )


def additive_form(data: FormulaClass) -> Term:
    """The body with atoms that, as far as possible, add a function of the point to one of the parameters."""
    body = polynomial_form(data, data.body)
    body = map_atoms(body, lambda atom: _factored(data, atom))
    return map_atoms(body, lambda atom: _divided(data, atom))
