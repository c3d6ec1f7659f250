"""A claim put to cvc5, Z3 or SymPy alone. Each answers True, False or None."""

from __future__ import annotations

import operator
from contextlib import suppress
from functools import cache, reduce
from itertools import permutations

import sympy
import z3

from workbench.kernel.build import as_range, rational, variables
from workbench.kernel.terms import Num, Op, Term, Var, op, rebuild
from workbench.language.model.claims import Claim
from workbench.search.sympy_terms import TWINS

_SMT = {
    "add": "+",
    "sub": "-",
    "neg": "-",
    "mul": "*",
    "div": "/",
    "int": "is_int",
    "implies": "=>",
    "eq": "=",
    "ne": "distinct",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    **{name: name for name in ("and", "or", "not", "ite", "exp")},
}
_MAX_EXPANDED = 64


def _small(term: Term) -> int | None:
    value = rational(term)
    return (
        int(value) if value is not None and value.denominator == 1 and abs(value) <= _MAX_EXPANDED else None
    )


@cache
def _expanded(term: Term) -> Term:
    """Without sums and binomials of numeric size, and with one logarithm."""
    match term:
        case Op("sum", (members, body)) if ends := as_range(members):
            low, high = map(_small, ends)
            if low is None or high is None:
                raise NotImplementedError
            return reduce(operator.add, (_expanded(body(Num(i))) for i in range(low, high + 1)), Num(0))
        case Op("binom", (n, k)) if (count := _small(k)) is not None:
            return reduce(operator.mul, ((_expanded(n) - i) / (i + 1) for i in range(count)), Num(1))
        case Op("log2" | "log10" as name, (x,)):
            return op("log", _expanded(x)) / op("log", int(name[3:]))
        case Op("pow", (Op("e"), x)):
            return op("exp", _expanded(x))
        case Op("e"):
            return op("exp", 1)
    return rebuild(term, tuple(map(_expanded, term.children))) if term.children else term


def _integers(claim: Claim) -> set[Term]:
    parts = list(claim.statement.assumptions)
    for part in parts:
        parts += part.args if isinstance(part, Op) and part.name == "and" else ()
    return {part.args[0] for part in parts if isinstance(part, Op) and part.name == "int"}


class _Script:
    """SMT-LIB for a counterexample. Logarithms, roots and powers are defined by `exp` and products."""

    def __init__(self, claim: Claim) -> None:
        self.integers = _integers(claim)
        self.lines: list[str] = []
        self.done: dict[Term, str] = {}
        self.exponents: list[str] = []
        self.lines.append(f"(assert {self.text(_expanded(claim.statement.failure))})")

    def text(self, term: Term) -> str:
        if term not in self.done:
            self.done[term] = self._text(term)
        return self.done[term]

    def _fresh(self, sort: str, condition: str = "true") -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {sort}) (assert {condition.replace('?', name)})")
        return f"(to_real {name})" if sort == "Int" else name

    def _text(self, term: Term) -> str:
        text = self.text
        if (value := rational(term)) is not None and abs(value.numerator) + value.denominator < 10**100:
            size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
            return size if value >= 0 else f"(- {size})"
        match term:
            case Var():
                return self._fresh("Int" if term in self.integers else "Real")
            case Op("exp", (x,)):
                self.exponents.append(text(x))
            case Op("log", (x,)):
                name = self._fresh("Real", f"(=> (> {text(x)} 0.0) (= (exp ?) {text(x)}))")
                self.exponents.append(name)
                return name
            case Op("sqrt", (x,)):
                return self._fresh("Real", f"(=> (>= {text(x)} 0.0) (and (>= ? 0.0) (= (* ? ?) {text(x)})))")
            case Op("pow", (x, n)) if (count := _small(n)) is not None:
                product = f"(* 1.0 1.0 {' '.join([text(x)] * abs(count))})"
                return product if count >= 0 else f"(/ 1.0 {product})"
            case Op("pow", (x, y)):
                # No case raises a negative number to a variable power.
                at_zero = f"(ite (= {text(y)} 0.0) 1.0 0.0)"
                return f"(ite (= {text(x)} 0.0) {at_zero} {text(op('exp', y * op('log', x)))})"
            case Op("floor", (x,)):
                return f"(to_real (to_int {text(x)}))"
            case Op("ceil", (x,)):
                return text(-op("floor", -x))
            case Op("abs", (x,)):
                return text(op("max", x, -x))
            case Op("min" | "max" as name, (x, y)):
                return text(op("ite", op("le" if name == "min" else "ge", x, y), x, y))
        if not isinstance(term, Op) or term.name not in _SMT:
            raise NotImplementedError
        return f"({_SMT[term.name]} {' '.join(map(text, term.args))})"


def by_cvc5(claim: Claim) -> bool | None:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(
        cvc5.InputLanguage.SMT_LIB_2_6, "(set-logic ALL)" + "".join(_Script(claim).lines), ""
    )
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    result = solver.checkSat()
    return None if result.isUnknown() else result.isUnsat()


def by_z3(claim: Claim) -> bool | None:
    """Z3 has no `exp`. It gets a rising function above 1 + x instead, and then only its proofs count."""
    script, solver = _Script(claim), z3.Solver()
    points = [*script.exponents, "0.0"] if script.exponents else []
    facts = [f"(and (> (exp {x}) 0.0) (>= (exp {x}) (+ 1.0 {x})))" for x in points]
    facts += [f"(=> (< {x} {y}) (< (exp {x}) (exp {y})))" for x, y in permutations(points, 2)]
    facts += ["(= (exp 0.0) 1.0)"] if points else []
    lines = ["(declare-fun exp (Real) Real)", *script.lines, *(f"(assert {fact})" for fact in facts)]
    solver.from_string("".join(lines))
    result = solver.check()
    return True if result == z3.unsat else False if result == z3.sat and not points else None


_SYMPY = TWINS | {"int": lambda x: sympy.Eq(sympy.floor(x), x)}  # which `solveset` and `ask` can use


def _symbolic(term: Term, symbols: dict[Var, sympy.Symbol]) -> sympy.Basic:
    if isinstance(term, Num):
        return sympy.Rational(term.value)
    if isinstance(term, Var):
        return symbols[term]
    if not isinstance(term, Op) or term.name not in _SYMPY:
        raise NotImplementedError
    return _SYMPY[term.name](*(_symbolic(part, symbols) for part in term.args))


def by_sympy(claim: Claim) -> bool | None:
    """With the signs of the variables declared: `simplify`, then `solveset` in one variable, then `ask`."""
    parts, integers = [_expanded(part) for part in claim.statement.parts], _integers(claim)
    symbols = {v: sympy.Symbol(v.name, real=True, integer=v in integers or None) for v in variables(parts)}
    known = sympy.And.make_args(sympy.And(*(_symbolic(part, symbols) for part in parts[:-1])))
    for variable, x in symbols.items():
        bounds = [
            fact.as_set() for fact in known if fact.free_symbols == {x} and not fact.has(sympy.Function)
        ]
        values = sympy.Intersection(sympy.Reals, *bounds)
        signs = {"positive": values.inf >= 0 and 0 not in values, "nonnegative": values.inf >= 0}
        facts = {sign: True for sign, holds in signs.items() if holds}
        symbols[variable] = sympy.Symbol(x.name, **{**x.assumptions0, **facts})
    *assumptions, goal = (_symbolic(part, symbols) for part in parts)
    with suppress(ValueError):  # `simplify` tries values at which a `Max` has no meaning
        if (simple := sympy.simplify(goal)) in (sympy.true, sympy.false):
            return bool(simple)
    if len(symbols) == 1 and not integers and isinstance(goal, sympy.Rel):
        with suppress(NotImplementedError, TypeError, ValueError):
            x = sympy.Symbol("x", real=True)
            real = dict.fromkeys(symbols, x)
            domain = sympy.And(*(_symbolic(part, real) for part in parts[:-1])).as_set() & sympy.Reals
            failures = sympy.solveset(~_symbolic(parts[-1], real), x, domain)
            if failures.is_empty is not None:
                return bool(failures.is_empty)
    with suppress(TypeError, ValueError):
        answer: bool | None = sympy.ask(goal, sympy.And(*assumptions))
        return answer
    return None
