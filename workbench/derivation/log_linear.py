"""A sufficient closed form, by way of x >= a*log(x) + b. Nothing here is checked yet."""

from __future__ import annotations

import sympy
from sympy.core.parameters import distribute

from ..kernel import build
from ..kernel.terms import Num, Op, Term, Var, op, replace
from ..language.operators import LOG_BASES, LOGS
from ..language.printing.plain_text import to_text
from ..search.sympy_terms import Expr, call, called
from .envelopes import polynomial_sums
from .isolating import Blackboard, Line, rounded
from .side_conditions import Conditions, Stuck
from .textbook import simplified


def solve_log_linear(inequality: Op, unknown: Var, conditions: Conditions, whole: bool) -> list[Line]:
    with distribute(False):
        lines = _Reduction(inequality, unknown, conditions).reduce()
    return rounded(lines) if whole else lines


class _Reduction(Blackboard):
    @property
    def _relation(self) -> str:
        return "lt" if self.lines[0].formula.name in ("lt", "gt") else "le"

    def reduce(self) -> list[Line]:
        x, first = self._x, self.lines[0].formula
        sides = first.args if first.name in ("le", "lt") else first.args[::-1]
        small, large = map(self._expression, (self._absorbed(*sides), sides[1]))
        if self._inside(small, "sqrt") and not large.has(x):
            small, large = self._squared(small, large)
        if any(part.args[-1].has(x) for side in (small, large) for part in self._inside(side, "exp", "pow")):
            self._need("gt", large)
            small, large = self._log(small), self._log(large)
            self._record((small, self._relation, large), "take logs")
        gap = large - small
        gap = gap.xreplace({log: self._expanded(log) for log in self._inside(gap, *LOGS)})
        a, b = self._coefficients(gap)
        self.conditions.need("gt", self._variable)
        self.conditions.need("gt", a)
        right = a * op("log", self._variable)
        by = f"log_linear(x = {self._variable.name}, a = {to_text(a)}, b = {to_text(b)})"
        relation = "gt" if self._relation == "lt" else "ge"
        zero = build.rational(b) == 0
        rearranged = Op(relation, (self._variable, right if zero else right + b))
        self._add(Line(rearranged, "expand the logs and rearrange"))
        double_a, double_b = (self._term(2 * self._expression(part)) for part in (a, b))
        limit = double_a * op("log", double_a)
        reason = "the log lemma, with", build.eq(Var("a"), a)
        self._add(Line(Op("ge", (self._variable, limit if zero else limit + double_b)), reason, by))
        return self.lines

    def _inside(self, expression: Expr, *names: str) -> list[Expr]:
        parts = sympy.ordered(expression.atoms(sympy.Function))
        return [part for part in parts if called(part) in names and part.has(self._x)]

    def _absorbed(self, small: Term, large: Term) -> Term:
        for total, lead, rest in list(polynomial_sums(small, self._variable)):
            factor: Term = Num(2)
            if not self.conditions.holds(build.le(rest, lead)) and self._variable not in rest.free:
                self.conditions.need("ge", rest)
                self.conditions.need_one_of(build.ge(lead, 1))
                factor = self._term(1 + self._expression(rest))
            fact = build.le(total, factor * lead)
            small = replace(small, {total: factor * lead})
            self._add(Line(Op(self._relation, (small, large)), ("since", fact), fact=fact))
        return small

    def _squared(self, small: Expr, large: Expr) -> tuple[Expr, Expr]:
        """A sum of n terms is at most the root of n times the sum of their squares."""
        constant, small = small.as_independent(self._x, as_Add=True)
        spread = next((f for f in sympy.Mul.make_args(small) if f.is_Add and self._inside(f, "sqrt")), small)
        parts = [part * (small / spread) for part in sympy.Add.make_args(spread)]
        self._need("gt", large - constant)
        squares = [
            (part**2).replace(_is_squared_root, lambda p: p.base.args[0] ** (p.exp / 2)) for part in parts
        ]
        small, large = len(parts) * sympy.Add(*squares), (large - constant) ** 2
        words = "square both sides" if len(parts) == 1 else "square, by the Cauchy-Schwarz inequality"
        self._record((small, self._relation, large), words)
        faster = [square for square in squares if not (square * self._x**2).has(self._x)]
        if faster:
            self.conditions.need_one_of(build.ge(self._variable, 1))
            small = len(parts) * sympy.Add(*(s * self._x if s in faster else s for s in squares))
            self._record((small, self._relation, large), ("since", build.ge(self._variable, 1)))
        return small, large

    def _expanded(self, log: Expr) -> Expr:
        natural, name = self._log(log.args[0]), called(log)
        return natural / call("log", LOG_BASES[name]) if name in LOG_BASES else natural

    def _log(self, product: Expr) -> Expr:
        """Its natural logarithm, with the unknown set free."""
        constant, rest = product.as_independent(self._x, as_Add=False)
        total = sympy.S.Zero if constant == 1 else call("log", constant)
        for factor in sympy.Mul.make_args(rest) if rest != 1 else ():
            if called(factor) == "exp":
                total += factor.args[0]
            elif called(factor) == "sqrt":
                total += self._log(factor.args[0]) / 2
            elif factor.is_Pow or called(factor) == "pow":
                total += factor.args[1] * self._log(factor.args[0])
            else:
                total += call("log", factor)
        return total

    def _coefficients(self, gap: Expr) -> tuple[Term, Term]:
        """The a and b for which the gap has the sign of x - a*log(x) - b."""
        x, log = self._x, sympy.Dummy()
        gap = gap.xreplace({call("log", x): log})
        for candidate in (gap, gap * x):
            slope, weight = (sympy.diff(candidate, variable) for variable in (x, log))
            slope, weight = sympy.factor(slope, deep=False), sympy.factor(weight, deep=False)
            if slope != 0 and weight != 0 and not slope.has(x, log) and not weight.has(x, log):
                self._need("gt", slope)
                rest = candidate.xreplace({log: 0}).xreplace({x: 1}) - slope
                a, b = (simplified(sympy.factor(-part / slope)) for part in (weight, rest))
                return self._term(a), self._term(b)
        name = self._name
        raise Stuck(f"{name} stands in several places, and not as in {name} >= a*log({name}) + b")


def _is_squared_root(part: Expr) -> bool:
    return bool(part.is_Pow and called(part.base) == "sqrt" and part.exp % 2 == 0)
