"""The one inference that asks a solver: a goal follows when its negation contradicts the premises.

The solver sees no quantifier and no transcendental function. Whatever it is not told the meaning of
becomes an unknown function, which can only make it prove less.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, Literal

import z3
from flint import fmpz

from .build import negate, rational
from .sorts import BOOL, REAL, KernelError, Type
from .terms import App, Bound, Lam, Op, Term
from .theorem import Theorem, _infer

# linear: equality, unknown functions, linear arithmetic and integers; a product of unknowns is opaque.
# real:   polynomials over the reals, decided completely; any other term is an unknown constant.
# mixed:  both at once, which Z3 decides only in part.
Theory = Literal["linear", "real", "mixed"]

# In Z3's resource units, which unlike seconds give the same answer on every run.
DEFAULT_EFFORT = 500_000
_MAX_DEGREE = 32
_NATIVE = {"not": "not", "implies": "=>", "add": "+", "sub": "-", "neg": "-", "lt": "<", "le": "<="}
_NATIVE |= {"gt": ">", "ge": ">=", "eq": "=", "ne": "distinct", "ite": "ite", "and": "and", "or": "or"}
_BY_CASES = {
    "abs": "(ite (>= {0} (- {0})) {0} (- {0}))",
    "min": "(ite (<= {0} {1}) {0} {1})",
    "max": "(ite (>= {0} {1}) {0} {1})",
}


def _numeral(value: Fraction) -> str:
    # Python's own `str` refuses very long integers.
    text = f"(/ {fmpz(abs(value.numerator))}.0 {fmpz(value.denominator)}.0)"
    return f"(- {text})" if value < 0 else text


class Translation:
    """Formulas as an SMT-LIB script. All its symbols are generated, so no user text reaches it."""

    def __init__(self, theory: Theory) -> None:
        if theory not in ("linear", "real", "mixed"):
            raise KernelError(f"there is no theory {theory!r}")
        self.theory = theory
        self._declarations: list[str] = []
        self._bindings: list[str] = []
        self._required: list[str] = []
        self.unknowns: dict[Term, str] = {}
        self._texts: dict[Term, str] = {}
        self._sorts: dict[Type, str] = {BOOL: "Bool", REAL: "Real"}
        self._symbols: dict[Hashable, str] = {}

    def require(self, formula: Term) -> None:
        self._required.append(self._text(formula))

    @property
    def lines(self) -> list[str]:
        # Shared terms are named by `let`: a `define-fun` would outlive the script in Z3's context.
        body = f"(and true {' '.join(self._required)}){')' * len(self._bindings)}"
        return [*self._declarations, "(assert", *self._bindings, body, ")"]

    def _text(self, term: Term) -> str:
        text = self._texts.get(term)
        if text is None:
            form, arguments = _reading(term, self.theory)
            texts = list(map(self._text, arguments))
            text = (
                form.format(*texts) if isinstance(form, str) else self._unknown(term, form, arguments, texts)
            )
            if term.size > 3 and text[0] == "(":
                name = f"t{len(self._bindings)}"
                self._bindings.append(f"(let (({name} {text}))")
                text = name
            self._texts[term] = text
        return text

    def _unknown(self, term: Term, key: Hashable, arguments: Sequence[Term], texts: list[str]) -> str:
        if key not in self._symbols:
            self._symbols[key] = f"u{len(self._symbols)}"
            domain, result = " ".join([self._sort(part.type) for part in arguments]), self._sort(term.type)
            self._declarations.append(f"(declare-fun {self._symbols[key]} ({domain}) {result})")
        text = f"({self._symbols[key]} {' '.join(texts)})" if texts else self._symbols[key]
        self.unknowns[term] = text
        if self.theory != "linear" and isinstance(term, Op) and term.name == "div":
            top, bottom = map(self._text, term.args)
            self._required.append(f"(or (= {bottom} 0.0) (= (* {text} {bottom}) {top}))")
        return text

    def _sort(self, type_: Type) -> str:
        if type_ not in self._sorts:
            self._sorts[type_] = f"S{len(self._sorts)}"
            self._declarations.append(f"(declare-sort {self._sorts[type_]} 0)")
        return self._sorts[type_]


@lru_cache(maxsize=1 << 16)
def _reading(term: Term, theory: Theory) -> tuple[str | frozenset[Hashable], tuple[Term, ...]]:
    """A text with a place for each argument, or the key of an unknown function; and the arguments."""
    if (value := rational(term)) is not None:
        return _numeral(value), ()
    if isinstance(term, Op) and (meaning := _meaning(term, theory)) is not None:
        return meaning
    head: Hashable = term
    arguments: tuple[Term, ...] = ()
    if theory != "real":
        if isinstance(term, Lam):
            head, arguments = _shape(term)
        elif isinstance(term, Op | App):
            head, arguments = _label(term), term.children
    # A frozenset keeps its hash, which for a large shape is slow to work out.
    return frozenset([(head, tuple([argument.type for argument in arguments]), term.type)]), arguments


def _meaning(term: Op, theory: Theory) -> tuple[str, tuple[Term, ...]] | None:
    name, args, polynomial = term.name, term.args, theory != "linear"
    if not args:
        return ("true" if name == "and" else "false", ()) if name in ("and", "or") else None
    if theory == "real" and any(arg.type not in (BOOL, REAL) for arg in args):
        return None
    if name in _NATIVE:
        return f"({_NATIVE[name]}{' {}' * len(args)})", args
    first, last = rational(args[0]), rational(args[-1])
    if name == "mul" and (polynomial or first is not None or last is not None):
        return "(* {} {})", args
    if name == "div" and last:
        return f"(* {_numeral(1 / last)} {{}})", args[:1]
    if name == "pow" and polynomial and last in range(_MAX_DEGREE + 1):
        return f"(* 1.0 1.0{' {0}' * int(last or 0)})", args[:1]
    if name in _BY_CASES:
        return _BY_CASES[name], args
    return ("(is_int {})", args) if name == "int" and theory != "real" else None


def _label(term: Term) -> Hashable:
    return term.name if isinstance(term, Op) else term.type if isinstance(term, Lam) else "apply"


@lru_cache(maxsize=1 << 14)
def _shape(term: Term) -> tuple[Hashable, tuple[Term, ...]]:
    """A λ as a function of its largest subterms that have no bound variable; and those subterms."""
    if isinstance(term, Bound):
        return term, ()
    parts = [_shape(child) if child.loose else (child.type, (child,)) for child in term.children]
    return (_label(term), tuple(shape for shape, _ in parts)), tuple(
        hole for _, holes in parts for hole in holes
    )


def question(goal: Term, premises: Sequence[Theorem], theory: Theory) -> Translation:
    """What has no model if the goal follows."""
    return _translated((*[premise.formula for premise in premises], negate(goal)), theory)


def script(goal: Term, premises: Sequence[Theorem], theory: Theory) -> str:
    """The text of the `question`."""
    return _script((*[premise.formula for premise in premises], negate(goal)), theory)[0]


def _translated(formulas: tuple[Term, ...], theory: Theory) -> Translation:
    translation = Translation(theory)
    for formula in formulas:
        translation.require(formula)
    return translation


@lru_cache(maxsize=512)
def _script(formulas: tuple[Term, ...], theory: Theory) -> tuple[str, dict[Term, str]]:
    translation = _translated(formulas, theory)
    return "\n".join(translation.lines), translation.unknowns


class Model:
    """Why the solver could not prove a goal. It guides a search and is never a counterexample."""

    def __init__(self, model: Any, unknowns: dict[Term, str]) -> None:
        self._model, self._unknowns = model, unknowns

    @cached_property
    def _constants(self) -> dict[str, Any]:
        return {constant.name(): constant for constant in self._model.decls() if not constant.arity()}

    def value(self, term: Term) -> Fraction | bool | None:
        """The value, perhaps rounded, of a term that the solver saw as an unknown constant."""
        constant = self._constants.get(self._unknowns.get(term, ""))
        if constant is None or term.type not in (BOOL, REAL):
            return None
        value = self._model[constant]
        if term.type == BOOL:
            return bool(z3.is_true(value))
        if z3.is_algebraic_value(value):
            value = value.approx(30)
        return Fraction(int(fmpz(value.numerator().as_string())), int(fmpz(value.denominator().as_string())))


# Z3's own `qfnra-nlsat` without `factor`, which in Z3 5.5 corrupts the heap if the effort runs out there.
_NONLINEAR = (
    "simplify purify-arith propagate-values solve-eqs elim-uncnstr purify-arith elim-term-ite "
    "solve-eqs purify-arith simplify tseitin-cnf-core simplify nlsat"
)
_OPTIONS = {"simplify": {"elim_and": True, "blast_distinct": True}, "purify-arith": {"complete": False}}


class Workspace:
    """A place for a series of calls. Z3's models depend on what it has seen before, but not across these."""

    @cached_property
    def context(self) -> Any:
        # No formula has strings and no model is kept, yet each of the many small calls would pay for both.
        z3.set_param("smt.string_solver", "none", "model.compact", False)
        return z3.Context()

    @cached_property
    def _nonlinear(self) -> Any:
        names = _NONLINEAR.split()
        return z3.Then(*(z3.With(z3.Tactic(name, self.context), **_OPTIONS.get(name, {})) for name in names))

    def solver(self, theory: Theory, effort: int) -> Any:
        """A new one, with no formulas."""
        solver = self._nonlinear.solver() if theory == "real" else z3.SimpleSolver(self.context)
        solver.set("rlimit", effort)
        return solver

    @cached_property
    def _parser(self) -> Any:
        """Starting a parser costs more than most questions do."""
        return z3.ParserContext(self.context)

    @cached_property
    def _impossible(self) -> set[str]:
        """The scripts that Z3 has found to have no model."""
        return set()

    def _read(self, text: str) -> Any:
        """The one formula that a script asserts. Its declarations are forgotten."""
        parser = self._parser
        try:
            (formula,) = parser.from_string(f"(push)\n{text}")
        finally:
            parser.from_string("(pop)")
        return formula

    def clear(self) -> None:
        """Give back the context's 17 MB now, and not when the collector finds whatever holds this place."""
        vars(self).clear()


WORKSPACE = ContextVar[Workspace]("workspace")


def current_workspace() -> Workspace:
    """Where calls go that name no other place. Each thread and each `contextvars.Context` has its own."""
    if WORKSPACE.get(None) is None:
        WORKSPACE.set(Workspace())
    return WORKSPACE.get()


def attempt(
    goal: Term,
    premises: Sequence[Theorem],
    theory: Theory = "linear",
    effort: int = DEFAULT_EFFORT,
    workspace: Workspace | None = None,
    guard: Callable[[Callable[[], None]], AbstractContextManager[object]] = nullcontext,
) -> Theorem | Model | None:
    """The goal as a theorem; or a model in which it fails; or None when the effort did not suffice.

    Z3 does not count its work on algebraic numbers, so a `guard` is handed the means to interrupt the call.
    """
    premises = tuple(premises)
    if goal.loose:
        raise KernelError("a goal must be a whole formula")
    text, unknowns = _script((*[premise.formula for premise in premises], negate(goal)), theory)
    place = workspace or current_workspace()
    if text not in place._impossible:
        solver = place.solver(theory, effort)
        formula = place._read(text)
        z3.Z3_solver_assert(place.context.ref(), solver.solver, formula.as_ast())
        with guard(solver.interrupt):
            answer = solver.check()
        if answer != z3.unsat:
            return Model(solver.model(), unknowns) if answer == z3.sat else None
        place._impossible.add(text)
    return _infer(("conclude", (goal, premises, theory, effort)), goal, premises, rests_on=["z3"])


def conclude(
    goal: Term, premises: Sequence[Theorem], theory: Theory = "linear", effort: int = DEFAULT_EFFORT
) -> Theorem | None:
    outcome = attempt(goal, premises, theory, effort)
    return outcome if isinstance(outcome, Theorem) else None
