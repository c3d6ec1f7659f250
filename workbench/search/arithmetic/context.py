"""Terms and formulas in normal form, under the facts of one problem.

A term becomes a rational function of atoms: leaves, and functions applied to normal forms. A comparison
becomes the sign of a polynomial. Each step leaves its justification in the ledger.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from operator import add, mul, sub
from typing import Any

from ...kernel import smt
from ...kernel.axioms import real
from ...kernel.axioms.field import field_identity
from ...kernel.axioms.logic import calculation, rewrite
from ...kernel.build import FALSE, TRUE, conj, conjuncts, eq, is_integer, negate, rational
from ...kernel.sorts import BOOL, KernelError
from ...kernel.terms import Num, Op, Term, op, replace
from ...kernel.theorem import Theorem, assume
from ...language.operators import SIGNS_OF
from ...runtime.budget import Budget, Exhausted
from ..shapes import is_comparison, is_op, joined
from .quotients import Monomials, Powers, Quotient, Ring, product, total
from .relevance import comparison, is_leaf, is_polynomial, leaves_of, linear_parts, literals
from .sample_points import Valuation, constant_value, estimate, sample_points
from .signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Bound,
    Signs,
    has_sign,
    product_law,
    product_signs,
    scaled,
    scaling_law,
    sign_of,
)

_ARITHMETIC = {"add": add, "sub": sub, "mul": mul}
_MAX_EXPANDED_POWER, _MAX_DEGREE, _SIGN_ROUNDS = 12, 32, 3
_PLAIN_DEGREE = 256
_MODELS = 3
_NOUGHT = Fraction(0)
_LEDGER_EFFORT = 3_000_000


class Ledger:
    """The rule instances that a search has relied on. They are built and checked only if it succeeds.

    All that the search takes as known follows from the facts and these, by linear arithmetic.
    """

    def __init__(self) -> None:
        self._entries: dict[tuple[Callable[..., Theorem], tuple[Any, ...]], None] = {}
        self._theorems: list[Theorem] = []

    def note(self, rule: Callable[..., Theorem], *arguments: Any) -> None:
        self._entries[rule, arguments] = None

    def add(self, theorem: Theorem) -> None:
        self._theorems.append(theorem)

    def conclude(self, goal: Term, facts: Sequence[Term]) -> Theorem | None:
        instances = [rule(*arguments) for rule, arguments in self._entries]
        premises = [*map(assume, facts), *instances, *self._theorems]
        return smt.conclude(goal, premises, "linear", _LEDGER_EFFORT)


class Context:
    """`simplify` rewrites what is not plain arithmetic.

    `entails(context, formula, rounds)`, if given, is asked for the signs that bounds alone do not give.
    """

    def __init__(
        self,
        goal: Term,
        facts: tuple[Term, ...],
        budget: Budget,
        simplify: Callable[[Context, Term], Term],
        entails: Callable[[Context, Term, int], bool] | None = None,
    ) -> None:
        self.goal, self.facts, self.budget = goal, facts, budget
        self.ledger, self.ring = Ledger(), Ring()
        self.known: dict[Term, None] = {}  # formulas in normal form
        self.logarithms: dict[Term, Term] = {}  # of positive terms
        self.powers: dict[tuple[Term, Term], None] = {}  # bases and exponents
        self.integers: dict[Term, None] = {}
        self.squares: dict[Term, Term] = {}  # of the roots that are known to be defined
        self.doubts: dict[Term, None] = {}  # formulas whose truth would have simplified something
        self.tried: set[object] = set()  # rule instances
        self.models: list[Valuation] = []  # the solver's, which no rule instance ruled out
        self._simplify, self._entails, self._asking = simplify, entails, False
        self._asked: dict[Term, bool] = {}
        self._values: dict[Term, Quotient] = {}
        self._normal: dict[Term, Term] = {}
        self._factors: dict[Term, tuple[Fraction, Powers]] = {}
        self._equations: dict[Term, Term] = {}
        self._signs: dict[Term, Signs] = {}
        self._bounds: dict[tuple[Powers, int], Bound] = {}  # below a monomial or its negative
        self._stated = {literal for fact in facts for literal in literals(fact)}
        self.given: list[Term] = []  # the facts in normal form
        for fact in sorted(facts, key=lambda fact: not is_polynomial(fact)):
            self.given.append(self.formula(fact))
            self.record(self.given[-1])

    def learn(self, theorem: Theorem) -> None:
        self.budget.spend(1)
        self.ledger.add(theorem)
        self.record(self.formula(theorem.formula))

    def record(self, formula: Term) -> None:
        """Take as known a formula in normal form that follows from the ledger."""
        for part in conjuncts(formula):
            self.known[part] = None
            if sides := comparison(part):
                self._record_signs(sides[1], SIGNS_OF[sides[0]])

    def _record_signs(self, term: Term, signs: Signs) -> None:
        self._signs[term] = self._signs.get(term, ANY) & signs
        match self.monomials(term):
            case [(a, powers)]:
                end = Fraction(0)
            case [(a, powers), (b, ())]:
                end = -b / a
            case _:
                return
        for side in (1, -1):
            if scaled(signs, a * side) <= NONNEGATIVE:
                bound = Bound(end * side, 0 not in signs)
                if (bound.strict or end.denominator > 1) and self.is_whole(whole := product(powers)):
                    bound = Bound(Fraction(bound.value // 1 + 1), False)
                    self.ledger.note(
                        real.integer_gap, whole, Num(bound.value - 1 if side > 0 else -bound.value)
                    )
                    self.known[op("ge", side * whole - bound.value, 0)] = None
                self._bounds[powers, side] = max(bound, self._bounds.get((powers, side), bound))

    # Terms

    def normal(self, term: Term) -> Term:
        if term not in self._normal:
            self._normal[term] = result = self._square_roots(self._multiplied_out(term))
            self._normal.setdefault(result, result)
        return self._normal[term]

    def value(self, term: Term) -> Quotient:
        if term not in self._values:
            self._values[term] = self._evaluate(term)
        return self._values[term]

    def monomials(self, term: Term) -> Monomials:
        """Those of the term's numerator."""
        return self.ring.monomials(self.value(term))

    def atom(self, term: Term) -> bool:
        """Make the term an indeterminate, and say whether it is new."""
        new = term not in self.ring.atoms
        self._values[term] = self.ring.atom(term)
        return new

    def identify(self, left: Term, right: Term) -> None:
        """Note that two terms are the same rational function, unless linear arithmetic sees that."""
        if left != right and linear_parts(left) != linear_parts(right):
            self.ledger.note(self._identity, left, right)

    def _identity(self, left: Term, right: Term) -> Theorem:
        atoms, equations = tuple(self.ring.atoms), tuple(self._equations.items())
        with suppress(KernelError):
            return field_identity(left, right, atoms, equations)
        # A high power such as t^24 is read through exp where a goal has it, but not in a normal form.
        plain = tuple(pair for pair in equations if _integer_exponent(pair[0], _PLAIN_DEGREE) is None)
        return field_identity(left, right, atoms, plain)

    def _term(self, value: Quotient) -> Term:
        term = self.ring.term(value)
        self._values.setdefault(term, value)
        return term

    def _multiplied_out(self, term: Term) -> Term:
        value = self.value(term)
        if not value.bottom.is_one():
            # The ledger must show that the new divisor is not zero.
            self._signs_of_normal(self._term(value.denominator), False)
        result = self._term(value)
        self.identify(term, result)
        return result

    def _evaluate(self, term: Term) -> Quotient:
        if (number := rational(term)) is not None:
            return Quotient.constant(number)
        match term:
            case Op("neg", (x,)):
                return -self.value(x)
            case Op(name, (x, y)) if name in _ARITHMETIC:
                result: Quotient = _ARITHMETIC[name](self.value(x), self.value(y))
                return result
            case Op("div", (x, y)) if self._is_divisor(y):
                return self.value(x) / self.value(y)
            case Op("pow", (x, _)) if (n := _integer_exponent(term, _MAX_EXPANDED_POWER)) is not None:
                if n >= 0 or self._is_divisor(x):
                    return self.value(x) ** n
        meaning = self._simplify(self, term)
        if meaning == term:
            return self.ring.atom(term)
        self._equations[term] = meaning = self.normal(meaning)
        return self.value(meaning)

    def _is_divisor(self, term: Term) -> bool:
        plain = self._multiplied_out(term)
        for factor, _ in self.factors(plain)[1]:
            if 0 in self._factor_signs(factor, True) and not self._ask(factor, NONZERO):
                self.doubts[eq(factor, 0)] = None
                return False
        return 0 not in self._signs_of_normal(plain, False)

    def _square_roots(self, term: Term) -> Term:
        """The normal form with each square of a root written as what is under the root."""
        value = self.value(term)
        halves = [*map(self.ring.monomials, (value, value.denominator))] if self.squares else []
        roots = [x for half in halves for _, powers in half for x, k in powers if k > 1 and x in self.squares]
        if not roots:
            return term
        root = roots[0]

        def paired(powers: Powers) -> Powers:
            k = dict(powers).get(root, 0)
            return (*(power for power in powers if power[0] != root), (root**2, k // 2), (root, k % 2))

        top, bottom = (total([(c, paired(powers)) for c, powers in half]) for half in halves)
        self._multiplied_out(top / bottom)
        # Each atom is put for itself, so that nothing changes inside it.
        olds, news = (root**2, *self.ring.atoms), (self.squares[root], *self.ring.atoms)
        self.ledger.note(rewrite, top / bottom, olds, news)
        return self.normal(replace(top / bottom, dict(zip(olds, news, strict=True))))

    def factors(self, normal: Term) -> tuple[Fraction, Powers]:
        if normal not in self._factors:
            constant, factors = self.value(normal).factors
            if any(abs(k) > _MAX_DEGREE for _, k in factors):
                raise Exhausted
            self._factors[normal] = constant, tuple((self._term(factor), k) for factor, k in factors)
        return self._factors[normal]

    # Signs

    def signs(self, term: Term, deep: bool = True) -> Signs:
        """The signs that the term may have. Unless `deep`, no solver is asked."""
        return self._signs_of_normal(self.normal(term), deep)

    def _signs_of_normal(self, term: Term, deep: bool) -> Signs:
        constant, powers = self.factors(term)
        signs = scaled(self._product_signs(powers, deep), constant)
        if powers:
            self.identify(term, constant * product(powers))
        if signs == ANY and sum(k % 2 for _, k in powers) > 1:
            positive = self.formula(op("gt", term, 0))
            if is_comparison(positive):
                return scaled(self._factor_signs(positive.args[0], deep), 1 if positive.name == "gt" else -1)
        return signs

    def _product_signs(self, powers: Powers, deep: bool) -> Signs:
        signs = tuple(self._factor_signs(factor, deep) for factor, _ in powers)
        result = product_signs(tuple(zip(signs, (k for _, k in powers), strict=True)))
        if result != ANY and [k for _, k in powers] not in ([], [1]):
            self.ledger.note(product_law, powers, signs)
        return result

    def _factor_signs(self, factor: Term, deep: bool) -> Signs:
        signs = self._signs.get(factor, ANY)
        if len(signs) > 1:
            monomials = self.monomials(factor)
            for side in (1, -1):
                if (bound := self._lower_bound(monomials, side)) is not None:
                    signs &= scaled(bound.signs(), side)
            self._signs[factor] = signs
        if deep and len(signs) > 1:
            for guess in (POSITIVE, NEGATIVE, NONNEGATIVE, NONPOSITIVE):
                signs = self._signs[factor]
                if len(signs) > 1 and signs & guess and not signs <= guess:
                    self._ask(factor, guess)
        return self._signs[factor]

    def _lower_bound(self, monomials: Monomials, side: int) -> Bound | None:
        value, strict = _NOUGHT, False
        for c, powers in monomials:
            direction = side * sign_of(c.numerator)
            bound = self._bounds.get((powers, direction)) if powers else Bound(Fraction(direction), False)
            if bound is None and sum(k for _, k in powers) > 1:
                signs = scaled(self._product_signs(powers, False), direction)
                bound = Bound(_NOUGHT, 0 not in signs) if signs <= NONNEGATIVE else None
            if bound is None:
                return None
            if bound.value:
                value += abs(c) * bound.value
            strict = strict or bound.strict
        return Bound(value, strict)

    def _ask(self, polynomial: Term, signs: Signs) -> bool:
        question = has_sign(polynomial, signs)
        if self._entails is not None and question not in self._asked and not self._asking:
            points = sample_points(self.facts, leaves_of((*self.facts, self.goal)))
            seen = (estimate(polynomial, point) for point in points)
            plausible = all(x is None or sign_of(x) in signs or abs(x) < 1e-9 for x in seen)
            known, latest = tuple(self.known), self.models[-_MODELS:]
            plausible = plausible and not any(model.breaks(question, known) for model in latest)
            self._asking = True
            self._asked[question] = plausible and self._entails(self, question, _SIGN_ROUNDS)
            self._asking = False
            if self._asked[question]:
                self.record(question)
        return self._asked.get(question, False)

    # Formulas

    def formula(self, formula: Term) -> Term:
        """An equivalent formula in normal form."""
        if sides := comparison(formula):
            return self._comparison(self.normal(sides[1] - sides[2]), SIGNS_OF[sides[0]])
        result = formula
        match formula:
            case _ if is_leaf(formula):
                if (truth := constant_value(formula)) is not None:
                    self.ledger.note(calculation, formula if truth else negate(formula))
                    return TRUE if truth else FALSE
            case Op("int", (x,)):
                if self.is_whole(x) | self.is_whole(self.normal(x)):
                    self.integers[self.normal(x)] = None
                    return TRUE
                result = FALSE if isinstance(self.normal(x), Num) else is_integer(self.normal(x))
            case Op(name, args):
                result = _connected(name, [self.formula(arg) for arg in args])
        return TRUE if result in self.known else FALSE if negate(result) in self.known else result

    def _comparison(self, difference: Term, wanted: Signs) -> Term:
        constant, powers = self.factors(difference)
        scale: list[tuple[Term, int]] = []
        remaining: list[tuple[Term, int]] = []
        rest = Quotient.constant(Fraction(1))
        for factor, k in powers:
            signs = self._factor_signs(factor, False)
            kept = 0 if len(signs) == 1 and 0 not in signs else k if 0 in signs else k % 2
            rest *= self.value(factor) ** kept
            if kept:
                remaining.append((factor, kept))
            if k != kept:
                scale.append((factor, k - kept))
        polynomial = self._term(rest)
        self._factors.setdefault(polynomial, (Fraction(1), tuple(remaining)))
        if scale:
            sign = min(self._product_signs(tuple(scale), False), default=1)
            constant, factor = constant * sign, sign * product(tuple(scale))
            self.identify(difference, constant * (factor * polynomial))
            self.ledger.note(scaling_law, factor, polynomial)
        if not constant:
            return TRUE if 0 in wanted else FALSE
        wanted = scaled(wanted, constant)
        possible = self._product_signs(tuple(remaining), False) & self._factor_signs(polynomial, False)
        if remaining:
            self.identify(polynomial, product(tuple(remaining)))
        return TRUE if possible <= wanted else has_sign(polynomial, wanted) if possible & wanted else FALSE

    def is_whole(self, term: Term) -> bool:
        if (number := rational(term)) is not None:
            return number.denominator == 1
        if term in self.integers or is_integer(term) in self._stated:
            return True
        match term:
            case Op("ceil" | "floor", _):
                self.ledger.note(real.rounding, term)
                return True
            case Op("ite", (_, then, otherwise)):
                return self.is_whole(then) and self.is_whole(otherwise)
            case Op("add" | "sub" | "mul" | "neg" | "abs" | "min" | "max" | "pow" as name, args):
                if all(map(self.is_whole, args)) and (name != "pow" or self.signs(args[1]) <= NONNEGATIVE):
                    self.ledger.note(real.integer_closure, term)
                    return True
        return False


def _connected(name: str, args: list[Term]) -> Term:
    """A connective applied, with constants folded away."""
    match name, args:
        case "not", [x]:
            return conj(*literals(x, False)) if x != TRUE else FALSE
        case "implies", [x, y]:
            return _connected("or", [_connected("not", [x]), y])
        case "and" | "or", _:
            return joined(name, args)
        case "eq", [x, y] if x.type == BOOL and {x, y} & {TRUE, FALSE}:
            x, y = (x, y) if x in (TRUE, FALSE) else (y, x)
            return y if x == TRUE else _connected("not", [y])
    return op(name, *args)


def _integer_exponent(term: Term, largest: int) -> int | None:
    """The exponent, if the term is a power and that is an integer of at most this size."""
    n = rational(term.args[1]) if is_op(term, "pow") else None
    return int(n) if n is not None and n.denominator == 1 and abs(n) <= largest else None
