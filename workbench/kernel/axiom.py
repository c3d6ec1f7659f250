"""Axioms: closed formulas, and their instances at terms."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import lru_cache

from .build import conj, forall, variables
from .sorts import KernelError, Type, match_type
from .terms import App, Bound, Lam, Op, Term, Var, rebuild, retype, shift
from .theorem import Theorem, _infer, register

# What stands for an argument: a variable, an operation on variables, or a flag that picks a case.
Pattern = Term | bool
Case = tuple[list[Pattern], Term]


class Axiom:
    """Formulas that hold for all types and all values of their variables, each after its patterns.

    A call gives the instance of the first case whose patterns fit the arguments. Since the arguments have no
    loose bound variable, they cannot depend on anything that the axiom binds.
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
        formula = conj(*(body for _, body in self.cases))
        for variable in reversed(_variables([p for patterns, _ in self.cases for p in patterns])):
            formula = forall(variable, formula)
        return formula

    def __call__(self, *arguments: Pattern) -> Theorem:
        for patterns, body in self.cases:
            values: dict[str, Term] = {}
            types: dict[Type, Type] = {}
            if _match(patterns, arguments, values, types):
                formula = _instance(_at_types(id(body), body, *types.items()), values)
                return _infer((self.__name__, arguments), formula, rests_on=[self.__name__])
        raise KernelError(f"{self.__name__} does not take these arguments")


def _variables(patterns: Sequence[Pattern]) -> list[Var]:
    return variables(pattern for pattern in patterns if isinstance(pattern, Term))


def _match(
    patterns: Sequence[Pattern],
    arguments: Sequence[Pattern],
    values: dict[str, Term],
    types: dict[Type, Type],
) -> bool:
    for pattern, given in zip(patterns, arguments, strict=False):
        if isinstance(pattern, Var) and isinstance(given, Term) and not given.loose:
            fits = (
                match_type(pattern.type, given.type, types)
                and values.setdefault(pattern.name, given) is given
            )
        elif isinstance(pattern, Op) and isinstance(given, Op):
            fits = pattern.name == given.name and _match(pattern.args, given.args, values, types)
        else:
            fits = pattern is given
        if not fits:
            return False
    return len(patterns) == len(arguments)


@lru_cache(maxsize=4096)
def _at_types(_id: int, body: Term, *types: tuple[Type, Type]) -> Term:
    """The id keeps apart formulas that are equal but name their bound variables differently."""
    return retype(body, dict(types))


def _instance(body: Term, values: dict[str, Term]) -> Term:
    memo: dict[int, Term] = {}

    def visit(part: Term) -> Term:
        if not part.free:
            return part
        if type(part) is Var:
            return values[part.name]
        if id(part) not in memo:
            match part:
                # A λ without a name stands for the function that it applies, which so keeps its own name.
                case Lam(kind, App(function, Bound(0)), "") if (0, kind) not in function.loose:
                    memo[id(part)] = shift(visit(function), -1)
                case _:
                    memo[id(part)] = rebuild(part, tuple([visit(child) for child in part.children]))
        return memo[id(part)]

    return visit(body)
