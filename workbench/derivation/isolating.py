"""Isolating the unknown of an inequality, one blackboard step at a time. Nothing here is checked yet."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import sympy
from sympy.core.parameters import distribute

from ..kernel import build
from ..kernel.terms import Num, Op, Term, Var, op, subterms
from ..language.operators import CONVERSE, LOG_BASES
from ..search.arithmetic.sample_points import exact_value
from ..search.sympy_terms import Converter, Expr, call, called
from .side_conditions import SMALL_NAMES, Conditions, Stuck
from .textbook import logarithm, simplified, with_logs_positive, with_logs_split

_MOST_STEPS = 40

Reason = str | tuple[str, Term]  # words, perhaps followed by a term


@dataclass(frozen=True)
class Line:
    """It implies the line before it, where the side conditions hold."""

    formula: Op
    reason: Reason
    lemma: str = ""  # the claim by which it does so
    fact: Term | None = None  # or the formula by which it does


class _Fork(Exception):
    """An even power or an absolute value: the inequality is two, joined by `and` or by `or`."""

    def __init__(self, joint: str, branches: tuple[Op, Op], reason: Reason) -> None:
        self.joint, self.branches, self.reason = joint, branches, reason


class _State(NamedTuple):
    left: Expr
    relation: str
    right: Expr


_Move = tuple[_State, Reason]


def solve(inequality: Op, unknown: Var, conditions: Conditions, whole: bool) -> list[Line]:
    """Lines from the inequality to a bound on the unknown, which is rounded if that is `whole`."""
    if any(not isinstance(t, Op) and t != unknown and unknown in t.free for t in subterms(inequality)):
        raise Stuck(f"{unknown.name} stands inside a sum")
    solver = _Solver(inequality, unknown, conditions)
    try:
        with distribute(False):  # or 2*(a + b) would fall apart
            lines = solver.isolate()
    except _Fork as fork:
        return [*solver.lines, *_both(fork, unknown, conditions, whole)]
    return rounded(lines) if whole else lines


def _both(fork: _Fork, unknown: Var, conditions: Conditions, whole: bool) -> list[Line]:
    """The two branches side by side, or the one that the assumptions leave."""
    matters = conditions.allows if fork.joint == "or" else lambda branch: not conditions.holds(branch)
    branches = [branch for branch in fork.branches if matters(branch)] or fork.branches[1:]
    solved = [[Line(b, fork.reason), *solve(b, unknown, conditions, whole)[1:]] for b in branches]
    if len(solved) == 1:
        return solved[0]
    lines = []
    for index in range(max(map(len, solved))):
        formulas = tuple(branch[min(index, len(branch) - 1)].formula for branch in solved)
        reasons = [branch[index].reason for branch in solved if index < len(branch)]
        lines.append(Line(Op(fork.joint, formulas), reasons[0] if len(set(reasons)) == 1 else "solve each"))
    return lines


def rounded(lines: list[Line]) -> list[Line]:
    """The lines, with one more where the last bound can be rounded to an integer."""
    bound = lines[-1].formula
    unknown, limit = bound.args
    is_whole = isinstance(limit, Op) and limit.name in ("ceil", "floor")
    up, down = (limit, limit) if is_whole else (op("ceil", limit), op("floor", limit))
    right = {"ge": up, "gt": down + 1, "le": down, "lt": up - 1}[bound.name]
    if build.rational(limit) is not None and (value := exact_value(right)) is not None:
        right = -Num(-value) if value < 0 else Num(value)
    lower = bound.name in ("ge", "gt")
    whole = Op("ge" if lower else "le", (unknown, right))
    reason = f"round {'up' if lower else 'down'} to an integer"
    return lines if whole == bound else [*lines, Line(whole, reason)]


class Blackboard:
    """The lines so far. They are worked out in SymPy, and written down as terms."""

    def __init__(self, inequality: Op, unknown: Var, conditions: Conditions) -> None:
        converter = Converter(inequality)
        self._verbatim, self._expression = converter.to_term, converter.to_sympy
        self._variable, self._name, self._x = unknown, unknown.name, converter.to_sympy(unknown)
        self.conditions = conditions
        self.lines = [Line(inequality, "the inequality to solve")]

    def _term(self, expression: Expr) -> Term:
        written = with_logs_positive(expression, lambda x: self.conditions.is_small(self._verbatim(x)))
        return self._verbatim(written)

    def _add(self, line: Line) -> None:
        self.conditions.define(line.formula)
        if line.formula != self.lines[-1].formula:
            self.lines.append(line)

    def _record(self, state: tuple[Expr, str, Expr], reason: Reason) -> None:
        left, relation, right = state
        self._add(Line(Op(relation, (self._term(left), self._term(right))), reason))

    def _need(self, relation: str, expression: Expr) -> None:
        self.conditions.need(relation, self._term(expression))


class _Solver(Blackboard):
    def isolate(self) -> list[Line]:
        first = self.lines[0].formula
        left, right = map(self._expression, first.args)
        state = _State(left, first.name, right)
        if not left.has(self._x):
            state = _State(right, CONVERSE[first.name], left)
        for _ in range(_MOST_STEPS):
            if not (state.left - state.right).has(self._x):
                raise Stuck(f"{self._name} cancels out")
            if state.left == self._x and not state.right.has(self._x):
                break
            state, reason = self._gather(state) if self._is_scattered(state) else self._peel(state)
            state = state._replace(right=simplified(state.right))
            self._record(state, reason)
        else:
            raise Stuck(f"{self._name} could not be isolated")
        if self.lines[-1].formula.args[0] != self._variable:
            self._record(state, ("write it as a bound on", self._variable))
        elif len(self.lines) == 1 and self._term(state.right) != self._verbatim(state.right):
            self._record(state, "move the minus sign into the log")
        split = with_logs_split(state.right, self._can_split)
        if split != state.right:
            self._record(state._replace(right=split), "split the log")
        return self.lines

    def _can_split(self, size: Expr, divisor: Expr) -> bool:
        above, below = self._term(size), self._term(divisor)
        if not (isinstance(above, Var) and isinstance(below, Var)) or above.name in SMALL_NAMES:
            return False
        return self.conditions.holds(build.conj(build.gt(above, 0), build.gt(below, 0)))

    def _sign(self, expression: Expr) -> int:
        """The sign of a product, factor by factor, which gives the plainest conditions."""
        coefficient, factors = expression.as_coeff_mul()
        sign = 1 if coefficient > 0 else -1
        for base, power in (factor.as_base_exp() for factor in sorted(factors, key=sympy.count_ops)):
            if power % 2 or not self.conditions.holds(build.ne(self._term(base), 0)):
                sign *= self.conditions.sign(self._term(base)) ** abs(int(power))
        return sign

    def _dependent(self, expression: Expr, as_sum: bool) -> tuple[Expr, Expr]:
        """The part without the unknown, and the part with it."""
        return tuple(expression.as_independent(self._x, as_Add=as_sum))

    def _is_exponential(self, expression: Expr) -> bool:
        """Whether each factor has the unknown in an exponent only."""
        bases = [factor.as_base_exp()[0] for factor in sympy.Mul.make_args(expression)]
        return all(called(b) == "exp" or (called(b) == "pow" and not b.args[0].has(self._x)) for b in bases)

    def _is_scattered(self, state: _State) -> bool:
        parts = [part for part in state.left.args if part.has(self._x)]
        return bool(state.right.has(self._x) or (len(parts) > 1 and not self._is_exponential(state.left)))

    def _divide(self, state: _State, factor: Expr, left: Expr) -> _Move:
        sign = self._sign(factor)
        inverted = sympy.fraction(factor)[0] in (1, -1)
        action, operand = ("multiply", 1 / factor) if inverted else ("divide", factor)
        subject = self._term(operand)
        if not factor.is_number:
            subject = op("gt" if sign > 0 else "lt", subject, 0)
        relation = state.relation if sign > 0 else CONVERSE[state.relation]
        words = f"{action} by" if sign > 0 else f"turn round: {action} by"
        return _State(left, relation, state.right / factor), (words, subject)

    def _peel(self, state: _State) -> _Move:
        """Undo the outermost operation on the left."""
        left, relation, right = state
        offset, rest = self._dependent(left, as_sum=True)
        if offset != 0:
            negative = offset.could_extract_minus_sign()
            reason: Reason = ("add", self._term(-offset)) if negative else ("subtract", self._term(offset))
            return _State(rest, relation, right - offset), reason
        factor, rest = self._dependent(left, as_sum=False)
        if rest.is_Pow and rest.exp < 0 and right != 0:
            (_, relation, product), reason = self._divide(state, rest, factor)
            return _State(product, CONVERSE[relation], factor), reason
        if factor != 1:
            return self._divide(state, factor, rest)
        if self._is_exponential(left):
            self._need("gt", right)
            exponent, name = logarithm(left)
            base = f" to base {LOG_BASES[name]}" if name in LOG_BASES else ""
            return _State(exponent, relation, call(name, right)), f"take logs{base}"
        if left.is_Pow or called(left) == "pow":
            return self._unpower(state)
        return self._invert(state)

    def _has_two_signs(self, expression: Expr) -> bool:
        if expression == self._x and self._name in SMALL_NAMES:
            return False
        return not self.conditions.holds(build.ge(self._term(expression), 0))

    def _fork(self, state: _State, reason: Reason) -> _Fork:
        inner, relation, size = self._term(state.left), state.relation, state.right
        below = Op(CONVERSE[relation], (inner, self._term(-size)))
        above = Op(relation, (inner, self._term(size)))
        return _Fork("and" if relation in ("le", "lt") else "or", (below, above), reason)

    def _unpower(self, state: _State) -> _Move:
        (base, power), relation, right = state.left.args, state.relation, state.right
        sign = self._sign(power)
        if power.is_even and sign > 0 and self._has_two_signs(base):
            self._need("ge", right)
            root = call("sqrt", right) if power == 2 else call("pow", right, 1 / power)
            raise self._fork(_State(base, relation, simplified(root)), "take roots, of either sign")
        for side in (base, right):
            self._need("ge" if power.is_number and sign > 0 else "gt", side)
        if power == 2:
            return _State(base, relation, call("sqrt", right)), "take square roots"
        root = right ** (1 / power) if (1 / power).is_Integer else call("pow", right, 1 / power)
        reason = "raise to the power", self._term(1 / power)
        return _State(base, relation if sign > 0 else CONVERSE[relation], root), reason

    def _invert(self, state: _State) -> _Move:
        left, relation, right = state
        name, inner = called(left), next(arg for arg in left.args if arg.has(self._x))
        match name:
            case "log":
                return _State(inner, relation, call("exp", right)), "apply exp"
            case _ if name in LOG_BASES:
                base = LOG_BASES[name]
                return _State(inner, relation, call("pow", base, right)), f"raise {base} to each side"
            case "sqrt":
                self._need("gt", right)
                return _State(inner, relation, right**2), "square both sides"
            case "abs":
                if self._has_two_signs(inner):
                    raise self._fork(_State(inner, relation, right), "drop the bars, for either sign")
                self._need("ge", inner)
                return _State(inner, relation, right), ("drop the bars, as", build.ge(self._term(inner), 0))
            case "ceil" | "floor":
                limit = call("floor" if relation in ("le", "gt") else "ceil", right)
                above = relation in ("ge", "gt")
                if name == "ceil":
                    state = _State(inner, "gt" if above else "le", limit - int(relation in ("ge", "lt")))
                else:
                    state = _State(inner, "ge" if above else "lt", limit + int(relation in ("le", "gt")))
                return state, f"undo the {'ceiling' if name == 'ceil' else 'floor'}"
            case "min" | "max":
                other = next(arg for arg in left.args if not arg.has(self._x))
                idle = {"min": ("ge", "gt"), "max": ("lt", "le")}[name][relation in ("le", "gt")]
                self.conditions.need_one_of(op(CONVERSE[idle], self._term(right), self._term(other)))
                return _State(inner, relation, right), (f"the {name} is not decided by", self._term(other))
        raise Stuck(f"{self._name} stands inside {name}")

    def _gather(self, state: _State) -> _Move:
        """Bring several occurrences of the unknown together, where algebra can."""
        left, relation, right = state
        x = self._x
        dependent = [self._dependent(side, as_sum=False)[1] for side in (left, right)]
        if right.has(x) and all(map(self._is_exponential, dependent)):
            return self._divide(state, dependent[1], left / dependent[1])
        denominator = self._dependent(sympy.denom(sympy.together(left - right)), as_sum=False)[1]
        groups = self._by_dependent_part(left - right)
        constant = groups.pop(sympy.S.One, sympy.S.Zero)
        if len(groups) == 1:
            ((part, coefficient),) = groups.items()
            if coefficient.could_extract_minus_sign():
                gathered = _State(-coefficient * part, CONVERSE[relation], constant)
            else:
                gathered = _State(coefficient * part, relation, -constant)
            if not self._is_scattered(_State(part, relation, constant)):
                return gathered, ("collect the terms in", self._variable)
        if roots := self._split_roots(left - right):
            self._need("gt", x)
            for root in roots:
                self._need("ge", self._dependent(root.args[0], as_sum=False)[0])
            return _State(left.xreplace(roots), relation, right.xreplace(roots)), "split the square roots"
        if denominator != 1:
            (_, relation, _), reason = self._divide(state, 1 / denominator, left)
            left, right = (sympy.cancel(side * denominator) for side in (left, right))
            return _State(left, relation, right), reason
        if groups.keys() == {x, x**2}:
            shift = sympy.factor(groups[x] / (2 * groups[x**2]))
            relation = relation if self._sign(groups[x**2]) > 0 else CONVERSE[relation]
            square = _State((x + shift) ** 2, relation, shift**2 - constant / groups[x**2])
            return square, "complete the square"
        raise Stuck(f"{self._name} stands in more than one place")

    def _split_roots(self, expression: Expr) -> dict[Expr, Expr]:
        """sqrt(c/x) as sqrt(c)/sqrt(x), and likewise sqrt(c*x)."""
        split = {}
        for root in sympy.ordered(expression.atoms(sympy.Function)):
            factor, part = self._dependent(root.args[0], as_sum=False)
            if called(root) == "sqrt" and part in (self._x, 1 / self._x) and root.args[0] != self._x:
                root_of_x = call("sqrt", self._x) ** part.as_base_exp()[1]
                split[root] = simplified(call("sqrt", factor)) * root_of_x
        return split

    def _by_dependent_part(self, expression: Expr) -> dict[Expr, Expr]:
        """The expression as a sum of coefficients times parts that depend on the unknown."""
        opaque = {part: sympy.Dummy() for part in sympy.ordered(expression.atoms(sympy.Function))}
        restore = {dummy: part for part, dummy in opaque.items()}
        groups: dict[Expr, Expr] = {}
        for summand in sympy.Add.make_args(sympy.expand(expression.xreplace(opaque)).xreplace(restore)):
            coefficient, part = self._dependent(summand, as_sum=False)
            groups[part] = groups.get(part, 0) + coefficient
        return {part: sympy.together(total) for part, total in groups.items() if total != 0}
