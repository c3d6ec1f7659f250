"""Small manoeuvres with theorems that every search needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import lru_cache

from ..kernel.axioms.real import integer_closure, integer_gap, rounding
from ..kernel.build import conj, conjuncts, eq, implies, is_integer, negate, open_function
from ..kernel.smt import conclude
from ..kernel.sorts import BOOL, REAL, KernelError, Type, match_type
from ..kernel.terms import App, Num, Op, Term, Var
from ..kernel.theorem import Theorem, assume, conjoin, conjunct, detach, discharge, generalize, instantiate
from .caching import lemma
from .shapes import is_op

Facts = tuple[Theorem, ...]
Prove = Callable[[Term, Facts], Theorem | None]
_P, _Q = Var("p", BOOL), Var("q", BOOL)


def first(attempts: Iterable[Theorem | None]) -> Theorem | None:
    return next(successes(attempts), None)


def sure(theorem: Theorem | None) -> Theorem:
    """For a step of a derivation that cannot fail."""
    if theorem is None:
        raise KernelError("a built-in lemma could not be derived")
    return theorem


def successes(attempts: Iterable[Theorem | None]) -> Iterator[Theorem]:
    return (theorem for theorem in attempts if theorem is not None)


def all_proved(attempts: Iterable[Theorem | None]) -> list[Theorem] | None:
    """The theorems, or None at the first failure."""
    proofs = []
    for proof in attempts:
        if proof is None:
            return None
        proofs.append(proof)
    return proofs


def split(theorem: Theorem) -> Iterator[Theorem]:
    if is_op(formula := theorem.formula, "and"):
        for index in range(len(formula.args)):
            yield from split(conjunct(theorem, index))
    else:
        yield theorem


def with_facts(facts: Facts, more: Iterable[Theorem]) -> Facts:
    """The facts and the conjuncts of `more`, each formula once."""
    known = {fact.formula: fact for fact in facts}
    for theorem in more:
        for part in split(theorem) if is_op(theorem.formula, "and") else (theorem,):
            known.setdefault(part.formula, part)
    return tuple(known.values())


def at_terms(general: Theorem, values: Mapping[Var, Term]) -> Theorem:
    """A theorem at these terms, and at their types. Its other variables stay."""
    types: dict[Type, Type] = {}
    for variable, value in values.items():
        match_type(variable.type, value.type, types)
    return instantiate(general, {Var(v.name, term.type): term for v, term in values.items()}, types)


@lemma
def _carrying(forwards: bool) -> Theorem:
    return sure(conclude(implies(conj(eq(_P, _Q), _P if forwards else _Q), _Q if forwards else _P), ()))


def across(equation: Theorem, theorem: Theorem, forwards: bool) -> Theorem:
    """From one side of an equivalence to the other. This is too common to ask the solver each time."""
    left, right = equation.formula.children
    return detach(instantiate(_carrying(forwards), {_P: left, _Q: right}), equation, theorem)


def assuming(facts: Facts, *formulas: Term) -> Facts:
    return with_facts(facts, (part for formula in formulas for part in _assumed(id(formula), formula)))


@lru_cache(maxsize=2048)
def _assumed(_id: int, formula: Term) -> Facts:
    """The id keeps apart formulas that are equal but name their bound variables differently."""
    return tuple(split(assume(formula)))


def without_idle(goal: Term, facts: Facts) -> Facts:
    """The facts, less the general ones about a function of which nothing else speaks.

    One that also speaks of a sequence or a real function of the goal stays.
    """
    counts = Counter(variable for term in (goal, *(fact.formula for fact in facts)) for variable in term.free)
    lonely = {variable for variable, count in counts.items() if count == 1 and variable.type.name == "Fun"}
    wanted = {variable for variable in goal.free if variable.type.args[-1:] == (REAL,)}

    def is_idle(formula: Term) -> bool:
        return (
            is_op(formula, "forall")
            and not lonely.isdisjoint(formula.free)
            and wanted.isdisjoint(formula.free)
        )

    return tuple(fact for fact in facts if not is_idle(fact.formula))


def fingerprint(facts: Facts) -> Hashable:
    """The same for facts that can stand in for each other."""
    return tuple([(fact.formula, fact.hypotheses, fact.cites, fact.rests_on) for fact in facts])


def scope(facts: Facts) -> list[Term]:
    """The formulas whose variables a new variable must differ from."""
    return [formula for fact in facts for formula in (fact.formula, *fact.hypotheses)]


def as_stated(goal: Term, facts: Facts) -> Theorem | None:
    """The goal, if it is one of the facts or a conjunction of some."""
    for fact in facts:
        if fact.formula == goal:
            return fact
    if is_op(goal, "and") and len(goal.args) > 1:
        proofs = all_proved(as_stated(part, facts) for part in goal.args)
        return None if proofs is None else conjoin(*proofs)
    return None


def introduce(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    """Take `forall`, `implies` and `and` apart, and hand what remains to `prove`."""
    if (stated := as_stated(goal, facts)) is not None:
        return stated
    match goal:
        case Op("forall", (predicate,)):
            variable, body = open_function(predicate, *scope(facts))
            general = introduce(body, facts, prove)
            return None if general is None else generalize(general, variable)
        case Op("implies", (condition, consequence)):
            inner = introduce(consequence, assuming(facts, condition), prove)
            return None if inner is None else discharge(inner, condition)
        case Op("and", parts) if len(parts) != 1:
            proofs = all_proved(introduce(part, facts, prove) for part in parts)
            return None if proofs is None else conjoin(*proofs)
    return prove(goal, facts)


def apply(implication: Theorem, facts: Facts, prove: Prove) -> Theorem | None:
    """The consequence of a rule's instance, if its conditions can be proved."""
    proofs = all_proved(prove(part, facts) for part in conjuncts(implication.formula.children[0]))
    return None if proofs is None else detach(implication, *proofs)


def by_cases(goal: Term, condition: Term, facts: Facts, prove: Prove) -> Theorem | None:
    cases = condition, negate(condition)
    proofs = all_proved(prove(goal, assuming(facts, case)) for case in cases)
    return None if proofs is None else conclude(goal, list(map(discharge, proofs, cases)))


def integer_facts(term: Term) -> Iterator[Theorem]:
    """What the solver may miss: that `2*m` is an integer, and that none lies between `k` and `k + 1`."""
    match term:
        case Op("int", (Op("add" | "sub" | "mul" | "neg" | "abs" | "min" | "max", parts) as number,)):
            yield integer_closure(number)
            for part in parts:
                yield from integer_facts(is_integer(part))
        case Op("int", (Op("ceil" | "floor", _) as number,)):
            yield rounding(number)
        case Op("le", (number, Op("add", (end, Num(1))))) if isinstance(number, Var | App):
            yield integer_gap(number, end)
        case Op("le", (Var() as number, Op("sub", (Var() as end, Num(1))))):
            yield integer_gap(end, number)
