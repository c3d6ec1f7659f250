"""The best value of a free parameter, as in Chernoff's method: where a term is least."""

from __future__ import annotations

from collections.abc import Iterator

import sympy

from ..kernel import build
from ..kernel.functions import FUNCTIONS
from ..kernel.terms import Op, Term, Var, replace
from ..language.operators import LOGS, TRANSCENDENTAL
from ..search.sympy_terms import NAMES, TWINS, Converter, Expr, call, called
from .claim_text import Checked, Unchecked, check_minimum
from .question import Question
from .side_conditions import Conditions, Stuck, is_plain
from .textbook import inverted, simplified, with_logs_positive


def minimise(question: Question) -> tuple[Term, Term, Conditions, Checked]:
    """Where the term is least and its value there, with the side conditions and the proof."""
    term, s = question.inequality.args[0], question.unknown
    fault: Exception = Stuck(f"no zero of the derivative in {s.name} was found to be a minimum")
    for place, value in _stationary_points(term, s, Conditions(question)):
        conditions = Conditions(question)
        least = Op("ge", (term, value))
        try:
            for part in (term, place, value):
                conditions.define(build.eq(part, part))
            for limit in [c for c in (*conditions.assumptions, *conditions.found) if s in c.free]:
                conditions.need_one_of(replace(limit, {s: place}))
            before = set(conditions.found)
            conditions.need_one_of(least)
            if not all(map(is_plain, set(conditions.found) - before)):
                continue  # which would assume what is to be shown
            checked = check_minimum(question.name, conditions.around(conditions.assumptions), least, s, place)
        except Stuck:
            continue
        except Unchecked as unchecked:
            fault = unchecked
        else:
            return place, value, conditions, checked
    raise fault


def _stationary_points(term: Term, s: Var, known: Conditions) -> Iterator[tuple[Term, Term]]:
    converter = Converter(term)

    def is_small(expression: Expr) -> bool:
        return known.is_small(converter.to_term(expression))

    opaque = with_logs_positive(converter.to_sympy(term), is_small)
    # Positive parameters give the forms that books print. The kernel checks them for what is assumed.
    signed = {symbol: sympy.Symbol(symbol.name, positive=True) for symbol in opaque.free_symbols}
    for symbol in signed:
        if (number := build.rational(converter.to_term(symbol))) is not None:
            signed[symbol] = sympy.Rational(number.numerator, number.denominator)
    x = signed[converter.to_sympy(s)] = sympy.Symbol("x", real=True)
    back = {new: old for old, new in signed.items() if new.is_Symbol}
    # SymPy would take log(1/delta) apart and lose its sign, so a log of known sign is a parameter too.
    for log in sympy.ordered(opaque.atoms(sympy.Function)):
        if called(log) in LOGS and log.args[0] != 1 and s not in converter.to_term(log).free:
            for sign, positive in ((1, log), (-1, inverted(log))):
                if is_small(1 / positive.args[0]):
                    symbol = sympy.Symbol(f"log{len(back):04}", positive=True)
                    symbol = next((new for new, old in back.items() if old == positive), symbol)
                    signed[log], back[symbol] = sign * symbol, positive
                    break
    function = sympy.powsimp(_meant(opaque.xreplace(signed)))
    factor, inner = function.as_independent(x, as_Add=False)
    try:
        roots = sympy.solve(sympy.diff(inner.args[0] if inner.func == sympy.exp else inner, x), x)
    except NotImplementedError:
        return
    for root in sorted(roots, key=lambda root: (root.could_extract_minus_sign(), sympy.count_ops(root))):
        if root.func == sympy.log:
            root = sympy.log(min(root.args[0], sympy.expand(root.args[0]), key=sympy.count_ops))
        least = function.subs(x, root)
        exponential = inner.func == sympy.exp
        if exponential:
            least = factor * sympy.exp(_tidy(inner.args[0].subs(x, root)), evaluate=False)
        place, value = (_opaque(e).xreplace(back) for e in (root, least if exponential else _tidy(least)))
        place, value = (with_logs_positive(e, is_small) for e in (simplified(place), value))
        yield converter.to_term(place), converter.to_term(value)


def _tidy(expression: Expr) -> Expr:
    return min(sympy.factor(expression), expression, key=sympy.count_ops)


def _meant(expression: Expr) -> Expr:
    if not expression.args:
        return expression
    name, args = called(expression), map(_meant, expression.args)
    if name is not None and (name not in FUNCTIONS or FUNCTIONS[name].derivative is None):
        raise Stuck(f"{name} has no derivative here")
    return (expression.func if name is None else TWINS[name])(*args)


def _one_root(factor: Expr, square: Expr) -> Expr:
    """factor*sqrt(square) with its numbers in one place: sqrt(8*x), where SymPy has 2*sqrt(2)*sqrt(x)."""
    if square.as_coeff_Mul()[0] != 1:
        number = abs(factor.as_coeff_Mul()[0])
        factor, square = factor / number, square * number**2
    if sympy.numer(square) == 1:
        return _opaque(factor) / call("sqrt", _opaque(1 / square))
    return _opaque(factor) * call("sqrt", _opaque(square))


def _opaque(expression: Expr) -> Expr:
    if expression.is_Symbol or expression.is_Rational:
        return expression
    if expression == sympy.E:
        return call("exp", 1)
    if NAMES.get(expression.func) in TRANSCENDENTAL:
        return call(NAMES[expression.func], _opaque(expression.args[0]))
    if expression.is_Pow and not expression.exp.is_Integer:
        base, power = map(_opaque, expression.args)
        return call("sqrt", base) ** (2 * power) if (2 * power).is_Integer else call("pow", base, power)
    if expression.is_Mul:
        roots = [f for f in expression.args if f.is_Pow and abs(f.exp) == sympy.S.Half]
        if len(roots) > 1:
            rest = sympy.Mul(*(factor for factor in expression.args if factor not in roots))
            return _one_root(rest, sympy.Mul(*(root**2 for root in roots)))
    if expression.is_Add or expression.is_Mul or expression.is_Pow:
        return expression.func(*map(_opaque, expression.args))
    raise Stuck("the zero of the derivative has no elementary form")
