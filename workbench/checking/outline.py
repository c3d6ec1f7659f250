"""The shape of a proof: how `fix` and `take` change the goal, and what stands before a formula."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..kernel.build import conj, conjuncts, eq, forall, implies, unfolded
from ..kernel.sorts import BOOL
from ..kernel.terms import Op, Term, Var
from ..language.model.claims import (
    RULES,
    Cases,
    Chain,
    Cite,
    Claim,
    Fix,
    Formula,
    Have,
    Obtain,
    Reference,
    Step,
    Suppose,
    Take,
)
from ..language.model.randomness import Source
from ..language.model.setting import SAMPLING, S, on, point_of

Context = tuple[Term, ...]


class Move(NamedTuple):
    """One layer taken off a goal, with the variable or value that was put in."""

    kind: Literal["definition", "implies", "forall", "exists"]
    goal: Term
    value: Term


class Descent(NamedTuple):
    moves: tuple[Move, ...]
    goal: Term

    @property
    def hypotheses(self) -> Context:
        return tuple(move.value for move in self.moves if move.kind == "implies")


def descend(goal: Term, step: Fix | Take) -> Descent | None:
    """None if the goal has no quantifier of the right kind for one of the step's names."""
    kind: Literal["forall", "exists"] = "forall" if isinstance(step, Fix) else "exists"
    moves: list[Move] = []
    for value in step.variables if isinstance(step, Fix) else (step.value,):
        while (quantified := leading(goal, kind)) is None:
            if (meaning := unfolded(goal)) is not None:
                moves.append(Move("definition", goal, meaning))
                goal = meaning
            elif isinstance(goal, Op) and goal.name == "implies":
                moves.append(Move("implies", goal, goal.args[0]))
                goal = goal.args[1]
            else:
                return None
        if quantified.args[0].type.args != (value.type, BOOL):
            return None
        moves.append(Move(kind, goal, value))
        goal = conj(*(() if quantified is goal else conjuncts(goal)[:-1]), quantified.args[0](value))
    if kind == "forall" and isinstance(goal, Op) and goal.name == "implies":
        moves.append(Move("implies", goal, goal.args[0]))
        goal = goal.args[1]
    return Descent(tuple(moves), goal)


def leading(goal: Term, kind: str) -> Op | None:
    """The goal's first quantifier. An `exists` may follow the conditions on values taken before."""
    last = (conjuncts(goal) or [goal])[-1] if kind == "exists" else goal
    return last if isinstance(last, Op) and last.name == kind else None


def open_sample(formulas: Sequence[Term], context: Context) -> Var | None:
    """The sample, if the formulas mention it outside Pr and E, and no enclosing step has fixed it."""
    for variable in (variable for formula in formulas for variable in formula.free):
        point = point_of(variable.type) if variable.name == S.name else None
        if point is not None and variable == on(point, S):
            return None if any(variable in formula.free for formula in context) else variable
    return None


def open_sources(formulas: Sequence[Formula], context: Context) -> list[Source]:
    """The sample and the other random things that stand outside Pr and E, and that no step has fixed."""
    sample = open_sample([formula.term for formula in formulas], context)
    found = [] if sample is None else [Source(sample, on(sample.type.args[1].args[0], SAMPLING))]
    return found + [
        source
        for source in formulas[0].sources
        if any(source.outcome in formula.term.free for formula in formulas)
        and not any(source.outcome in part.free for part in context)
    ]


def for_every_outcome(formula: Formula, context: Context = ()) -> Term:
    """A step that speaks of something random outside Pr and E speaks of every outcome."""
    term = formula.term
    for source in reversed(open_sources([formula], context)):
        term = forall(source.outcome, implies(source.can_occur, term))
    return term


def stated(steps: Sequence[Step], goal: Term, context: Context) -> Iterator[tuple[Formula, Context]]:
    """Each formula of a proof, with all that stands before it."""
    for step in steps:
        match step:
            case Fix() | Take():
                if (descent := descend(goal, step)) is None:
                    return
                goal, context = descent.goal, (*context, *descent.hypotheses)
        for formula in _formulas(step):
            whole = for_every_outcome(formula, context)
            yield Formula(whole, formula.place), context
            if isinstance(step, Have) and step.proof is not None:
                inner = (*context, *(source.can_occur for source in open_sources([formula], context)))
                yield from stated(step.proof, formula.term, inner)
            if not isinstance(step, Cases):
                context = (*context, whole)
        for case in step.cases if isinstance(step, Cases) else ():
            yield from stated(case.proof, goal, (*context, case.condition.term))


def _formulas(step: Step) -> Iterator[Formula]:
    for reference in _own_references(step):
        yield from (Formula(eq(value, value), reference.place) for _, value in reference.values)
    match step:
        case Chain(links):
            yield from (link.formula for link in links)
        case Have(_, formula) | Cite(_, formula) | Fix(_, formula) | Suppose(formula) | Obtain(_, formula):
            yield formula
        case Take(value, place):
            yield Formula(eq(value, value), place)
        case Cases(cases):
            yield from (case.condition for case in cases)


def _own_references(step: Step) -> list[Reference]:
    parts = step.links if isinstance(step, Chain) else [step] if isinstance(step, Have | Obtain) else []
    return [reference for part in parts for reference in part.by]


def references(steps: Sequence[Step], own: frozenset[str] = frozenset()) -> Iterator[Reference]:
    """What the steps name after `by`, other than their own earlier steps."""
    for step in steps:
        yield from (reference for reference in _own_references(step) if reference.name not in own)
        if isinstance(step, Have):
            yield from references(step.proof or (), own)
        for case in step.cases if isinstance(step, Cases) else ():
            yield from references(case.proof, own)
        if isinstance(step, Have | Cite | Chain) and step.name is not None:
            own |= {step.name}


def named_in(claim: Claim) -> set[str]:
    """The claims that the proof names after `by`."""
    return {reference.name for reference in references(claim.proof or (), frozenset(RULES))}
