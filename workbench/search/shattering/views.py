"""A class seen as part of a simpler one, whose upper bounds are then its own."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...kernel.build import conj, disj, eq, ge, gt, le, lt, negate
from ...kernel.oracles.classes import FormulaClass, Point, class_term
from ...kernel.oracles.comparisons import atoms_of, term_of
from ...kernel.oracles.expansion import ONE, Monomial, Polynomial, expand, separate
from ...kernel.oracles.symbolic import embedding
from ...kernel.sorts import KernelError
from ...kernel.terms import Num, Op, Term, Var, op
from ...kernel.theorem import Theorem
from ...language.printing.plain_text import to_text
from ..shapes import is_comparison
from .choices import choices_of
from .findings import Bound, upper_bound
from .models import is_impossible, rational_member, solve, theory_for
from .rewriting import map_atoms, polynomial_form

_MAX_SHOWN_SIZE = 40
_MAX_LISTED = 64


@dataclass(frozen=True)
class View:
    """`image` labels `point` at the parameters `member` as `source` labels its point at its parameters."""

    source: FormulaClass
    image: FormulaClass
    point: tuple[Term, ...]
    member: tuple[Term, ...]

    def upper_bound(self, value: int, theorem: Theorem, reason: str) -> Iterable[Bound]:
        """The source's bound from the image's, if the kernel confirms the maps."""
        family = class_term(self.source)
        if self.image == self.source:
            return [upper_bound(family, value, reason, theorem)]
        try:
            inside = embedding(family, class_term(self.image), self.point, self.member)
        except KernelError:
            return []
        return [upper_bound(family, value, self._account() + reason, theorem, inside)]

    def _account(self) -> str:
        text = ""
        if self.point != self.source.coordinates:
            text += f"A label depends on the point only through {_listed(self.point)}, which stands for it. "
        if merged := [term for term in self.member if not isinstance(term, Var)]:
            text += f"With a new parameter for {_listed(merged)}, the class can only grow. "
        return text

    def preimage(self, point: Point) -> Point | None:
        """A rational point of the source's domain that is mapped to this one."""
        if self.point == self.source.coordinates and self.source.contains(point):
            return point
        equations = conj(*self.source.domain, *map(eq, self.point, point))
        found = rational_member(solve(equations, self.source.coordinates))
        return found if found is not None and self.source.contains(found) else None


def _listed(terms: Sequence[Term]) -> str:
    if sum(term.size for term in terms) > _MAX_SHOWN_SIZE:
        return f"{len(terms)} of the formula's expressions"
    return to_text(terms[0]) if len(terms) == 1 else f"({', '.join(map(to_text, terms))})"


def restated(data: FormulaClass, body: Term) -> View:
    """The class with an equivalent body, and with short ranges of integers written as lists."""
    listed = {name: values for name, values in choices_of(data).items() if len(values) <= _MAX_LISTED}

    def plain(part: Term) -> Term:
        if isinstance(part, Op) and part.name == "int" and isinstance(name := part.args[0], Var):
            return disj(*(eq(name, value) for value in listed[name])) if name in listed else part
        return part

    conditions, domain = tuple(map(plain, data.conditions)), tuple(map(plain, data.domain))
    image = FormulaClass(data.label, data.coordinates, body, conditions, domain)
    return View(data, image, data.coordinates, image.parameters)


def simplified(data: FormulaClass) -> View:
    """The class with its nonlinear atoms as sums of products, as far as possible."""
    return restated(data, polynomial_form(data, data.body, keep_linear=True))


class _Basis:
    """Independent polynomials without a constant term, each with a new variable that stands for it."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self.meaning: dict[Var, Term] = {}
        # Echelon form: a leading monomial, a polynomial, and that polynomial in the new variables.
        self._rows: list[tuple[Monomial, Polynomial, Term]] = []

    def express(self, polynomial: Polynomial) -> Term:
        """The polynomial as an affine function of the new variables; one is added if it must be."""
        rest = varying = {monomial: c for monomial, c in polynomial.items() if monomial != ONE}
        known: Term = Num(0)
        for lead, row, value in self._rows:
            if factor := rest.get(lead, Fraction(0)) / row[lead]:
                rest = {m: c for m in rest | row if (c := rest.get(m, 0) - factor * row.get(m, 0))}
                known += factor * value
        if rest:
            name, scale = Var(f"{self._prefix} {len(self.meaning)}"), next(iter(varying.values()))
            self.meaning[name] = term_of({monomial: c / scale for monomial, c in varying.items()})
            self._rows.append((next(iter(rest)), rest, term_of(expand(scale * name - known))))
            known = scale * name
        return term_of(expand(known + polynomial.get(ONE, Fraction(0))))

    def signs(self, context: Sequence[Term]) -> list[Term]:
        """What can be proved about the sign of each variable."""
        found = []
        for name, term in self.meaning.items():
            for compare in (gt, lt, ge, le) if theory_for(conj(*context, ge(term, 0))) != "linear" else ():
                if is_impossible(conj(*context, negate(compare(term, 0)))):
                    found.append(compare(name, 0))
                    break
        return found


def _sides(data: FormulaClass, atom: Term) -> tuple[Polynomial, Polynomial] | None:
    """p(x) and q(w), if the atom compares their sum with 0."""
    parts = separate(data, atom.children[0] - atom.children[1]) if is_comparison(atom) else None
    if parts is None:
        return None
    of_point = parts.pop(ONE, {})
    if any(set(part) != {ONE} for part in parts.values()):
        return None
    return of_point, {monomial: part[ONE] for monomial, part in parts.items()}


def lifted(data: FormulaClass, body: Term) -> View | None:
    """A linear class, with a coordinate or a parameter for each independent expression in the body."""
    features, weights = _Basis("feature"), _Basis("weight")

    def lift_atom(atom: Op) -> Term:
        of_point, of_member = _sides(data, atom) or ({}, {})
        return op(atom.name, features.express(of_point) + weights.express(of_member), 0)

    def lift(formula: Term) -> Term | None:
        is_additive = all(_sides(data, atom) for atom in atoms_of(formula))
        return map_atoms(formula, lift_atom) if is_additive else None

    if (new_body := lift(body)) is None or not features.meaning:
        return None
    coordinates, plain = tuple(features.meaning), restated(data, body).image
    domain = features.signs(plain.domain)
    # A condition that does not carry over is dropped, which only makes the image larger.
    domain += [new for new in map(lift, plain.domain) if new is not None and new.free.issubset(coordinates)]
    # An irrational constant in a condition is taken for a feature of the point.
    carried = (new for new in map(lift, plain.conditions) if new is not None)
    conditions = [new for new in carried if new.free.isdisjoint(features.meaning)]
    conditions += weights.signs(plain.conditions)
    image = FormulaClass(data.label, coordinates, new_body, tuple(conditions), tuple(domain))
    point = tuple(features.meaning[name] for name in coordinates)
    return View(data, image, point, tuple(weights.meaning[name] for name in image.parameters))
