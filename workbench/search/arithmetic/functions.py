"""What each function becomes in normal form, and the plain facts about those that stay."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import isqrt

from flint import arb, ctx, fmpq, fmpz

from ...kernel.axiom import Axiom
from ...kernel.axioms import real
from ...kernel.axioms.logic import calculation, rewrite
from ...kernel.build import FALSE, TRUE, conj, eq, ge, gt, is_integer, lt, rational
from ...kernel.registry import RULES
from ...kernel.sorts import BOOL, KernelError
from ...kernel.terms import Num, Op, Term, Var, op
from .context import Context
from .quotients import Powers, fraction, product, total
from .relevance import is_leaf, parts
from .sample_points import constant_value
from .signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, product_law, root_law

_ROUGH_BITS, _FINE_BITS, _MAX_MAGNITUDE, _MAX_MULTIPLE = 8, 100, 200, 12


def simplify(context: Context, term: Term) -> Term:
    """A term that the ledger shows equal to this one: the term itself if it has become an atom."""
    if is_leaf(term) or not isinstance(term, Op):
        return _opaque(context, term)
    if (meaning := _by_axioms(context, term)) is not None:
        return meaning
    args = tuple(context.formula(x) if x.type == BOOL else context.normal(x) for x in term.args)
    if term.name == "div" and rational(args[1]) is None:
        # The factor 1 keeps a quotient that may be undefined apart from every normal form.
        atom = args[0] / (1 * args[1])
        context.atom(atom)
        return atom
    if args != term.args:
        context.ledger.note(rewrite, term, term.args, args)
        return Op(term.name, args)
    return _FUNCTIONS.get(term.name, _opaque)(context, term, *args)


@cache
def _axioms_about(name: str) -> list[tuple[Axiom, Op, Term]]:
    """Those that are stated for one application of the function, with that application and the formula."""
    return [
        (axiom, patterns[0], formula)
        for axiom in RULES.values()
        if isinstance(axiom, Axiom) and name not in _FUNCTIONS
        for patterns, formula in axiom.cases
        if len(patterns) == 1 and isinstance(patterns[0], Op) and patterns[0].name == name
    ]


def _by_axioms(context: Context, term: Op) -> Term | None:
    """For a function with no code here: what its definition gives. Other axioms that fit become known."""
    for axiom, pattern, formula in _axioms_about(term.name):
        is_equation = isinstance(formula, Op) and formula.name == "eq" and formula.args[0] == pattern
        if is_equation and all(isinstance(arg, Var) for arg in pattern.args):
            context.ledger.add(definition := axiom(term))
            return definition.formula.children[1]
        if (axiom, term) not in context.tried:
            context.tried.add((axiom, term))
            with suppress(KernelError):
                context.learn(axiom(term))
    return None


def enclose(context: Context, constant: Term, fine: bool = False) -> None:
    """Record rational bounds on an atom without variables, as close as the problem's numerals call for."""
    ball = constant_value(constant)
    if not isinstance(ball, arb) or not arb(2) ** -_MAX_MAGNITUDE < abs(ball) < arb(2) ** _MAX_MAGNITUDE:
        return
    numerals = (x.value for f in (context.goal, *context.facts) for x in parts(f) if isinstance(x, Num))
    longest = max((max(abs(x.numerator), x.denominator).bit_length() for x in numerals), default=0)
    bits = _FINE_BITS if fine else min(_ROUGH_BITS + longest, _FINE_BITS)
    mantissa, exponent = ball.mid().man_exp()
    unit = Fraction(2) ** int(exponent + mantissa.bit_length() - bits)
    with ctx.workprec(2 * bits + 64):
        steps = ball / fmpq(unit.numerator, unit.denominator)
        low, high = (steps.lower() - 2**-20).floor(), (steps.upper() + 2**-20).ceil()
    ends = [fraction(end.mid().fmpq()) * unit for end in (low, high)]
    context.learn(calculation(conj(gt(constant, ends[0]), lt(constant, ends[1]))))


def _opaque(context: Context, term: Term, *_: Term) -> Term:
    if isinstance(value := constant_value(term), fmpq):
        context.ledger.note(calculation, eq(term, fraction(value)))
        return Num(fraction(value))
    if context.atom(term):
        enclose(context, term)
    return term


def _euler(context: Context, _: Term) -> Term:
    context.ledger.note(real.euler_number)
    return op("exp", 1)


def _exp(context: Context, term: Term, x: Term) -> Term:
    powers = _as_logarithm(context, x)
    if powers is not None:
        result = context.normal(product(powers))
        if context.signs(result) == POSITIVE and context.normal(op("log", result)) == x:
            context.ledger.note(real.exp_of_log, result)
            return result
    context.atom(term)
    context.ledger.note(real.exp_positive, x)
    context.ledger.note(real.log_of_exp, x)
    context.record(gt(term, 0))
    context.logarithms[term] = x
    enclose(context, term)
    context.learn(real.log_increasing(term, Num(1)))
    if x == Num(1):
        # Bounds that involve e are as often tight at its reciprocal.
        context.logarithms[context.normal(1 / term)] = Num(-1)
        context.ledger.note(real.log_of_product, ((term, -1),))
        context.identify(1 * term**-1, context.normal(1 / term))
    return term


def _as_logarithm(context: Context, x: Term) -> Powers | None:
    """The powers of whose product `x` is the logarithm, if it is a small whole combination of logarithms."""
    powers = []
    for c, monomial in context.monomials(x):
        match monomial:
            case ((Op("log", (base,)), 1),) if base in context.logarithms and c.denominator == 1:
                powers.append((base, int(c)))
            case _:
                return None
    is_small = all(abs(k) <= _MAX_MULTIPLE for _, k in powers)
    return tuple(powers) if is_small and context.value(x).bottom.is_one() else None


def _log(context: Context, term: Term, x: Term) -> Term:
    if x in context.logarithms:
        return context.logarithms[x]
    if context.signs(x) != POSITIVE:
        context.doubts[gt(x, 0)] = None
        return _opaque(context, term)
    powers = _positive_factors(context, x)
    if x in context.squares:
        context.ledger.note(real.log_of_product, ((x, 2),))
        context.identify(1 * x**2, x**2)
        result = context.normal(op("log", context.squares[x]) / 2)
        context.signs(context.squares[x])
    elif powers == ((x, 1),):
        context.logarithms[x] = _opaque(context, term)
        context.learn(real.log_increasing(x, Num(1)))
        return term
    else:
        expansion = real.log_of_product(powers)
        logarithm, summed = expansion.formula.children[1].children
        context.ledger.add(expansion)
        context.identify(logarithm.children[0], x)
        result = context.normal(summed)
    context.logarithms[x] = result
    return result


def _positive_factors(context: Context, x: Term) -> Powers:
    """A positive normal form as a product of positive factors, as many as can be told apart."""
    constant, powers = context.factors(x)
    found: list[tuple[Term, int]] = []
    for number, side in ((abs(constant.numerator), 1), (constant.denominator, -1)):
        found += [(Num(int(p)), side * int(k)) for p, k in fmpz(number).factor_smooth(16)]
    rest: list[tuple[Term, int]] = []
    sign = 1 if constant > 0 else -1
    for factor, k in powers:
        signs = context.signs(factor)
        if signs in (POSITIVE, NEGATIVE):
            found.append((context.normal(min(signs) * factor), k))
            sign *= min(signs) ** (k % 2)
        else:
            rest.append((factor, k))
    if rest:
        remainder = context.normal(sign * product(tuple(rest)))
        if context.signs(remainder) != POSITIVE:
            return ((x, 1),)
        found.append((remainder, 1))
    return tuple(found)


def _other_log(context: Context, term: Term, x: Term) -> Term:
    if context.signs(x) != POSITIVE:
        context.doubts[gt(x, 0)] = None
        return _opaque(context, term)
    law = real.change_of_base(term)
    context.ledger.add(law)
    return law.formula.children[1].children[1]


def _power(context: Context, term: Term, base: Term, exponent: Term) -> Term:
    signs = context.signs(base)
    context.powers[base, exponent] = None
    if rational(exponent) == Fraction(1, 2) and signs <= NONNEGATIVE:
        context.ledger.note(real.half_power, base)
        context.ledger.note(rewrite, term, (base, exponent), (base, Num(1) / 2))
        return op("sqrt", base)
    if signs == POSITIVE:
        context.ledger.note(real.power_of_positive, base, exponent)
        return op("exp", exponent * op("log", base))
    first, *others = context.monomials(exponent) or [(Fraction(0), ())]
    if others and context.value(exponent).bottom.is_one():
        a, b = total([first]), total(others)
        law = real.power_of_sum(base, a, b)
        if context.formula(law.formula.children[0]) == TRUE:
            context.ledger.add(law)
            context.ledger.note(rewrite, term, (base, exponent), (base, a + b))
            return base**a * base**b
    if signs == NEGATIVE and context.formula(is_integer(exponent)) == TRUE:
        law = real.power_of_negative(base, exponent)
        context.ledger.add(law)
        return law.formula.children[1].children[1]
    if signs == ZERO and context.signs(exponent) == POSITIVE:
        context.ledger.note(real.power_at_zero, base, exponent)
        return Num(0)
    context.doubts[gt(exponent, 0) if signs == ZERO else gt(base, 0) if 1 in signs else eq(base, 0)] = None
    context.atom(term)
    context.learn(real.power_at_zero(base, exponent))
    return term


def _sqrt(context: Context, term: Term, x: Term) -> Term:
    number = rational(x)
    if number is not None and number >= 0:
        root = Fraction(isqrt(number.numerator), isqrt(number.denominator))
        if root * root == number:
            return _opaque(context, term)
    signs = context.signs(x)
    if number is None and signs <= NONNEGATIVE and (exact := _exact_root(context, x)) is not None:
        context.ledger.note(real.square_root, x)
        context.ledger.note(root_law, term, exact)
        context.identify(exact**2, x)
        return exact
    context.atom(term)
    context.learn(real.square_root(x))
    enclose(context, term)
    if signs <= NONNEGATIVE:
        context.squares[term] = x
    if signs == POSITIVE:
        # The root is not zero, since its square is not.
        context.ledger.note(product_law, ((term, 2),), (ZERO,))
        context.record(gt(term, 0))
    return term


def _exact_root(context: Context, x: Term) -> Term | None:
    """The root of a perfect square, if its sign is plain."""
    constant, powers = context.factors(x)
    scale = Fraction(isqrt(abs(constant.numerator)), isqrt(constant.denominator))
    if scale**2 != constant or any(k % 2 for _, k in powers):
        return None
    root = scale * product(tuple((factor, k // 2) for factor, k in powers))
    return next((r for r in map(context.normal, (root, -root)) if context.signs(r) <= NONNEGATIVE), None)


def _rounded(context: Context, term: Term, x: Term) -> Term:
    context.ledger.note(real.rounding, term)
    if context.is_whole(x):
        context.ledger.note(real.integer_gap, term, x)
        context.ledger.note(real.integer_gap, x, term)
        return x
    if (result := _opaque(context, term)) == term:
        context.learn(real.rounding(term))
    return result


def _piecewise(context: Context, term: Op, *args: Term) -> Term:
    if term.name == "ite":
        if args[0] in (TRUE, FALSE):
            return args[1 if args[0] == TRUE else 2]
        context.doubts[args[0]] = None
        context.atom(term)
        return term
    first, second = (args[0], -args[0]) if term.name == "abs" else args
    signs = context.signs(first - second)
    if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
        return first if (signs <= NONNEGATIVE) != (term.name == "min") else second
    context.doubts[ge(first, second)] = None
    context.atom(term)
    if term.name == "abs":
        context.record(ge(term, 0))
    return term


_FUNCTIONS: dict[str, Callable[..., Term]] = {
    "e": _euler,
    "exp": _exp,
    "log": _log,
    "log2": _other_log,
    "log10": _other_log,
    "pow": _power,
    "sqrt": _sqrt,
    "ceil": _rounded,
    "floor": _rounded,
    **dict.fromkeys(("abs", "min", "max", "ite"), _piecewise),
}
