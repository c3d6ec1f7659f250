"""A statement's failure with a variable for each thing that it says exists."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...kernel import build
from ...kernel.sorts import Type
from ...kernel.statement import Statement
from ...kernel.terms import Op, Term, Var, op
from ...language.model.setting import is_given


@dataclass(frozen=True)
class Opened:
    """The statement fails wherever all `parts` hold. The last of them denies the conclusion."""

    parts: tuple[Term, ...]
    witnesses: tuple[tuple[Term, Var], ...]  # each opened quantifier with its variable, outermost first


def open_failure(
    statement: Statement, types: Collection[Type] | None = None, avoid: Sequence[Term] = ()
) -> Opened:
    """Only quantifiers over these `types` are opened, if some are given."""
    witnesses: list[tuple[Term, Var]] = []

    def opened(formula: Term, wanted: bool) -> Term:
        match formula:
            case Op("not", (inner,)):
                return opened(inner, not wanted)
            case Op("and" | "or" as name, args):
                return op("and" if (name == "and") == wanted else "or", *(opened(a, wanted) for a in args))
            case Op("implies", (condition, consequence)):
                return opened(op("or", build.negate(condition), consequence), wanted)
            case Op(name, (predicate,)) if name == ("exists" if wanted else "forall"):
                if (types is None or predicate.type.args[0] in types) and not is_given(formula):
                    taken = (variable for _, variable in witnesses)
                    variable, body = build.open_function(predicate, *statement.parts, *avoid, *taken)
                    witnesses.append((formula, variable))
                    return opened(body, wanted)
        return formula if wanted else build.negate(formula)

    parts = tuple(build.conjuncts(opened(statement.failure, True)))
    return Opened(parts or (build.TRUE,), tuple(witnesses))


def finite_cases(variable: Var, guard: Term) -> tuple[Term, Term] | list[Term] | None:
    """The ends of the range, or the list of values, to which `guard` confines the variable."""
    parts = build.conjuncts(guard)
    if ends := build.range_ends(variable, op("and", *parts[:3])):
        return ends
    for part in parts:
        options = part.args if isinstance(part, Op) and part.name == "or" else (part,)
        equations = [o.args for o in options if isinstance(o, Op) and o.name == "eq"]
        values = [right for left, right in equations if left == variable and variable not in right.free]
        if len(values) == len(options):
            return values
    return None
