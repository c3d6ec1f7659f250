"""Taking a goal apart at its connective."""

from __future__ import annotations

from ....kernel.build import disj, implies, negate
from ....kernel.sorts import BOOL
from ....kernel.terms import Op, op
from ....kernel.theorem import Theorem
from ....language.operators import OPPOSITE
from ...facts import all_proved
from ..problem import Problem
from ..refinement import Hopeless
from ..relevance import comparison, literals


def by_connective(problem: Problem) -> Theorem | None:
    match problem.goal:
        case Op("and", parts):
            lemmas = all_proved(map(problem.prove, parts))
            theorem = None if lemmas is None else problem.combine(*lemmas)
        case Op("implies", (condition, consequence)):
            theorem = problem.combine(problem.prove(consequence, condition))
        case Op("or", (first, *rest)) if rest:
            for option in (first, *rest):
                if (lemma := problem.prove(option, share=0.4)) is not None:
                    return problem.combine(lemma)
            theorem = problem.combine(problem.prove(disj(*rest), negate(first)))
        case Op("eq", (a, b)) if a.type == BOOL:
            theorem = problem.combine(problem.prove(op("and", implies(a, b), implies(b, a))))
        case Op("not", (inner,)) if sides := comparison(inner):
            theorem = problem.combine(problem.prove(op(OPPOSITE[sides[0]], *sides[1:])))
        case Op("not", (Op("and", (*first, last)),)):
            theorem = problem.combine(problem.prove(negate(last), *first))
        case Op("not", (Op("or" | "not" | "implies"),)):
            theorem = problem.combine(problem.prove(op("and", *literals(problem.goal))))
        case _:
            return None
    if theorem is None:
        raise Hopeless
    return theorem
