"""Reading what `derive` is asked."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from dataclasses import replace as amended
from difflib import get_close_matches

from ..faults import InputError
from ..kernel import build
from ..kernel.evaluate import decide
from ..kernel.sorts import REAL
from ..kernel.statement import Statement, obligations, obligations_of
from ..kernel.terms import Op, Term, Var, replace
from ..kernel.worlds import World
from ..language.elaboration.standalone import read_assumptions, read_claim, read_number, read_values
from ..language.operators import ORDERS
from ..language.printing.plain_text import to_text
from ..language.syntax.names import canonical
from ..search.counterexamples.numbers import refute
from .targets import TARGETS, Target

_COUNTS = ("m", "n", "N")  # the unknown by default, and integers unless declared real
_PARAMETERS = ("s", "lambda")  # the unknown of a term by default


@dataclass(frozen=True)
class Question:
    name: str  # for the claims that answer it
    inequality: Op
    unknown: Var
    assumptions: tuple[Term, ...]
    values: dict[Var, Term]  # of all the other variables, or of none
    target: Target
    minimise: bool  # the left side of the inequality is a term to be made least

    @property
    def whole(self) -> bool:
        return build.is_integer(self.unknown) in limits_on(self.unknown, self.assumptions)

    @property
    def is_numeric(self) -> bool:
        """Whether every variable but the unknown has a value."""
        return all(part.free <= {self.unknown, *self.values} for part in (self.inequality, *self.assumptions))

    def at_values(self) -> Question:
        inequality = Op(self.inequality.name, tuple(replace(a, self.values) for a in self.inequality.args))
        assumptions = tuple(replace(formula, self.values) for formula in self.assumptions)
        return amended(self, inequality=inequality, assumptions=assumptions)

    def require(self, formulas: Iterable[Term], role: str, fault: type[Exception]) -> None:
        """Raise the fault if the given values make one of the formulas false."""
        values = self.values
        for formula in formulas if values else ():
            if decide(replace(formula, values), World()) is False:
                given = ", ".join(f"{x.name} = {to_text(values[x])}" for x in values if x in formula.free)
                raise fault(f"--at {given} breaks {role} {to_text(formula)}")


def limits_on(x: Var, formulas: Iterable[Term]) -> list[Term]:
    return [part for formula in formulas for part in build.conjuncts(formula) if x in part.free]


def read_question(
    text: str, unknown_text: str | None, assume: str, at: str, stated: Target | None = None
) -> Question:
    """`stated` is what the library says, for a target that starts from one of its theorems."""
    name = text.strip()
    if name not in TARGETS and re.fullmatch(r"[\w-]*", name):
        close = "".join(f" Did you mean {other}?" for other in get_close_matches(name, TARGETS, 1))
        raise InputError(f"{name!r} is neither an inequality nor one of {', '.join(TARGETS)}.{close}")
    numbers = [*read_values(at), canonical((unknown_text or "").removeprefix("\\"))]
    name, target = (name, stated or TARGETS[name]) if name in TARGETS else ("bound", Target(text))
    minimise = _is_term(target.text)
    claim = read_claim(f"{target.text} >= 0" if minimise else target.text, assume, numbers=numbers)
    inequality = claim.show.term
    if not isinstance(inequality, Op) or inequality.name not in ORDERS:
        raise InputError(f"derive solves one inequality (<, <=, > or >=), which {to_text(inequality)} is not")
    defaults = (target.unknown,) if target.unknown else _PARAMETERS if minimise else _COUNTS
    unknown = _unknown(inequality, unknown_text, defaults)
    assumptions = [*read_assumptions(target.assume)]
    assumptions += [part for part in claim.statement.assumptions if part not in (build.TRUE, *assumptions)]
    declared = build.is_integer(unknown) in limits_on(unknown, assumptions)
    # `m in R` is read as plain truth, so only the text still shows it.
    real = re.search(rf"\b{re.escape(unknown.name)}\s*(in\b|∈|\\in\b)\s*(R\b|ℝ|\\mathbb\W*R)", assume)
    if unknown.name in _COUNTS and not (declared or real or minimise):
        assumptions.insert(0, build.is_natural(unknown))
    require_defined(inequality)
    for obligation in obligations(Statement(tuple(assumptions), build.TRUE)):
        if refute(obligation.statement, "quick") is not None:
            needed = to_text(obligation.statement.conclusion)
            raise InputError(f"{to_text(obligation.term)} in the assumptions is undefined unless {needed}")
    values = _values(at, unknown, [inequality, *assumptions])
    question = Question(name, inequality, unknown, tuple(assumptions), values, target, minimise)
    question.require(assumptions, "the assumption", InputError)
    return question


def _is_term(text: str) -> bool:
    try:
        read_number(text)
    except InputError:
        return False
    return True


def undefined_part(term: Term) -> Term | None:
    """A part without variables that is surely undefined."""
    closed = (obligation for obligation in obligations_of(term, ()) if not obligation.statement.failure.free)
    return next((found.term for found in closed if decide(found.statement.failure, World())), None)


def domain(term: Term) -> list[Term]:
    """What must hold for the term to be defined, apart from what stands under a guard."""
    statements = [obligation.statement for obligation in obligations_of(term, ())]
    return [needed.conclusion for needed in statements if needed.conclusion.free and not needed.assumptions]


def require_defined(term: Term) -> None:
    if (part := undefined_part(term)) is not None:
        raise InputError(f"{to_text(part)} is undefined")


def _listed(variables: Iterable[Var]) -> str:
    return ", ".join(variable.name for variable in variables)


def _unknown(inequality: Term, text: str | None, defaults: tuple[str, ...]) -> Var:
    names = build.variables([inequality])
    if not names:
        raise InputError("the inequality has no variable to solve for")
    if text is None:
        usual = [Var(name) for name in defaults if Var(name) in names]
        if not usual and len(names) > 1:
            raise InputError(f"say with --for which variable to solve for: {_listed(names)}")
        return (usual or names)[0]
    unknown = Var(text) if Var(text) in names else read_number(text.removeprefix("\\"))
    if not isinstance(unknown, Var) or unknown not in names:
        raise InputError(f"--for {text}: the inequality has no such variable; it has {_listed(names)}")
    return unknown


def _values(text: str, unknown: Var, formulas: list[Term]) -> dict[Var, Term]:
    parameters = [variable for variable in build.variables(formulas) if variable != unknown]
    if not text.strip():
        return {}
    values = {Var(name): value for name, value in read_values(text).items()}
    if unknown in values:
        raise InputError(f"--at gives a value for {unknown.name}, which is being solved for; see --for")
    if extra := [variable for variable in values if variable not in parameters]:
        expected = f"it takes {_listed(parameters)}" if parameters else "it takes none"
        raise InputError(f"--at names {_listed(extra)}, which the bound does not have; {expected}")
    if missing := [variable for variable in parameters if variable not in values]:
        raise InputError(f"--at needs a value for {_listed(missing)} too")
    for variable, value in values.items():
        if value.free or value.type != REAL:
            raise InputError(f"--at: the value of {variable.name} must be a number, not {to_text(value)}")
        require_defined(value)
    return values
