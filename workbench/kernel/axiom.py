"""Axioms: closed formulas, and their instances at terms."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import lru_cache

from .build import conj, forall, fresh, variables
from .sorts import KernelError, Type, match_type
from .terms import App, Bound, Lam, Op, Term, Var, rebuild, retype, shift
from .theorem import Theorem, _infer, register

# What stands for an argument: a variable, an operation on variables, or a flag that picks a case.
Pattern = Term | bool
Case = tuple[list[Pattern], Term]


class Axiom:
    """`body` holds for all types and all values of the variables in `patterns`. So may a second case.

    A call gives the instance of the first case whose patterns fit the arguments. These may have no loose
    bound variable, so they cannot depend on anything that the axiom binds, such as a sample.
    """

    def __init__(self, name: str, patterns: list[Pattern], body: Term, otherwise: Case | None = None) -> None:
        self.__name__, self.__module__ = name, sys._getframe(1).f_globals["__name__"]
        self.cases = ((patterns, body), otherwise) if otherwise else ((patterns, body),)
        if not all(formula.free.issubset(_variables(given)) for given, formula in self.cases):
            raise KernelError(f"{name} has a variable that no argument sets")
        register(name, self)

    @property
    def formula(self) -> Term:
        """The closed formula."""
        formula = conj(*dict.fromkeys(body for _, body in self.cases))
        for variable in reversed(_variables([p for patterns, _ in self.cases for p in patterns])):
            formula = forall(variable, formula)
        return formula

    def __call__(self, *arguments: Pattern) -> Theorem:
        for patterns, body in self.cases:
            values: dict[str, Term] = {}
            if _match(patterns, arguments, values):
                typed = _at_types(id(body), body, *[(name, value.type) for name, value in values.items()])
                origin = self.__name__, arguments
                return _infer(origin, _instance(typed, values, {}), rests_on=[self.__name__])
        raise KernelError(f"{self.__name__} does not take these arguments")


def _variables(patterns: Sequence[Pattern]) -> list[Var]:
    return variables(pattern for pattern in patterns if isinstance(pattern, Term))


def _match(patterns: Sequence[Pattern], arguments: Sequence[Pattern], values: dict[str, Term]) -> bool:
    for pattern, given in zip(patterns, arguments, strict=False):
        if isinstance(pattern, Var) and isinstance(given, Term) and not given.loose:
            fits = values.setdefault(pattern.name, given) is given
        elif isinstance(pattern, Op) and isinstance(given, Op):
            fits = pattern.name == given.name and _match(pattern.args, given.args, values)
        else:
            fits = pattern is given
        if not fits:
            return False
    return len(patterns) == len(arguments)


@lru_cache(maxsize=4096)
def _at_types(_id: int, body: Term, *wanted: tuple[str, Type]) -> Term:
    """The body, with variables of these types. The id keeps apart bodies that differ in bound names."""
    types: dict[Type, Type] = {}
    if not all(match_type(variable.type, dict(wanted)[variable.name], types) for variable in body.free):
        raise KernelError("the types of the arguments do not fit the axiom")
    return retype(body, types)


def _instance(part: Term, values: dict[str, Term], memo: dict[int, Term]) -> Term:
    if type(part) is Var:
        return values[part.name]
    if part.free and id(part) not in memo:
        match part:
            case Op() | App():
                result = rebuild(part, tuple([_instance(child, values, memo) for child in part.children]))
            # A λ without a name stands for the function that it applies, which so keeps its own name.
            case Lam(kind, App(function, Bound(0)), "") if (0, kind) not in function.loose:
                value = _instance(function, values, memo)
                result = shift(value, -1) if isinstance(value, Lam) else Lam(kind, value(Bound(0, kind)), "")
            case Lam(kind, body, hint):  # primes keep its name apart from those in the arguments
                body = _instance(body, values, memo)
                result = Lam(kind, body, fresh(hint, kind, body).name)
        memo[id(part)] = result
    return memo.get(id(part), part)
