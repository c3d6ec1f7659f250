"""Writing a derivation step by step. Every step names what it uses, so nothing here searches."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

from ...kernel.axioms.logic import extensionality, induction, instance, witness, witness_of
from ...kernel.build import conjuncts, implies, is_natural, open_function
from ...kernel.smt import Theory, conclude
from ...kernel.sorts import KernelError
from ...kernel.terms import Op, Operand, Term, Var, as_term, lam
from ...kernel.theorem import Theorem, conjoin, detach, discharge, generalize, named
from ..arithmetic.prover import prove
from ..caching import lemma
from ..facts import Facts, across, as_stated, assuming, at_terms, integer_facts, scope, with_facts
from ..shapes import is_op, uses

_THEORIES: tuple[Theory, ...] = ("linear", "real")


def law(*parameters: Var, name: str = "") -> Callable[[Callable[[], Theorem]], Callable[..., Theorem]]:
    """The theorem as a function of terms for these variables. A proof that uses it rests on `name`."""

    def define(derive: Callable[[], Theorem]) -> Callable[..., Theorem]:
        general = lemma(lambda: named(derive(), name) if name else derive())

        @wraps(derive)
        def at(*arguments: Operand) -> Theorem:
            return at_terms(general(), dict(zip(parameters, map(as_term, arguments), strict=True)))

        return at

    return define


class Proof:
    """Facts so far. Each step adds what it shows, and returns it."""

    def __init__(self, *assumptions: Term, facts: Facts = ()) -> None:
        self.assumptions, self.facts = assumptions, assuming(facts, *assumptions)
        self.last: Theorem | None = None

    def know(self, *theorems: Theorem) -> Theorem:
        self.facts, self.last = with_facts(self.facts, theorems), conjoin(*theorems)
        return self.last

    def show(self, goal: Term, *laws: Theorem) -> Theorem:
        """By logic and arithmetic. A general fact is used at the variables of the goal's own `forall`s."""
        return self.know(_settled(goal, with_facts(self.facts, laws)))

    def calculate(self, goal: Term, *laws: Theorem) -> Theorem:
        """From these theorems alone, by what is known of `exp`, `log` and powers."""
        if (theorem := prove(goal, laws)) is None:
            raise KernelError("a built-in lemma could not be derived")
        return self.know(theorem)

    def use(self, implication: Theorem, *laws: Theorem) -> Theorem:
        facts = with_facts(self.facts, laws)
        conditions = conjuncts(implication.formula.children[0])
        return self.know(detach(implication, *(_settled(condition, facts) for condition in conditions)))

    def at(self, general: Theorem | Term, *values: Operand) -> Theorem:
        """A `forall` at these values, whose guards must hold."""
        theorem = general if isinstance(general, Theorem) else _settled(general, self.facts)
        for value in values:
            theorem = detach(instance(theorem.formula, as_term(value)), theorem)
            if is_op(theorem.formula, "implies"):
                theorem = self.use(theorem)
        return self.know(theorem)

    def obtain(self, some: Term) -> Term:
        """A value that this `exists` speaks of."""
        self.know(across(witness(some), _settled(some, self.facts), forwards=True))
        return witness_of(some)

    def take(self, some: Term, value: Operand) -> Theorem:
        return self.use(instance(some, as_term(value)))

    def equal_functions(self, left: Term, right: Term) -> Theorem:
        law = extensionality(left, right)
        return self.know(across(law, _settled(law.formula.children[1], self.facts), forwards=False))

    def result(self, goal: Term | None = None, *laws: Theorem) -> Theorem:
        """That the assumptions give the goal, or else what was shown last."""
        theorem = self.last if goal is None else self.show(goal, *laws)
        if theorem is None:
            raise KernelError("a derivation has no steps")
        return discharge(theorem, *self.assumptions) if self.assumptions else theorem

    @contextmanager
    def supposing(self, *conditions: Term) -> Iterator[Proof]:
        inner = Proof(*conditions, facts=self.facts)
        yield inner
        self.know(inner.result())

    @contextmanager
    def fixing(self, x: Var, *guards: Term) -> Iterator[Proof]:
        """What the block shows last then holds for every x that meets the guards."""
        inner = Proof(*guards, facts=self.facts)
        inner.facts = _at_variable(inner.facts, x)
        yield inner
        self.know(generalize(inner.result(), x))

    def by_induction(self, n: Var, claim: Term, base: Theorem, step: Theorem) -> Theorem:
        """From the claim at 0, and `is_natural(n) and claim implies` it at n + 1."""
        general = detach(induction(lam(n, claim)), base, generalize(step, n))
        return self.at(general, n)


def by_steps(
    n: Var,
    condition: Term,
    claim: Term,
    base: Callable[[Proof], object],
    step: Callable[[Proof], object],
    *fixed: Term,
) -> Theorem:
    """`is_natural(n) and fixed and condition implies claim`. `step` starts from the claim for n."""
    whole = lam(n, implies(condition, claim))
    outer = Proof(*fixed)
    first = Proof(whole(0).children[0], facts=outer.facts)
    base(first)
    later = Proof(is_natural(n), whole(n), facts=outer.facts)
    inner = Proof(whole(n + 1).children[0], facts=later.facts)
    inner.show(condition)
    inner.show(claim)
    step(inner)
    later.know(inner.result(whole(n + 1).children[1]))
    final = Proof(is_natural(n), *fixed, condition)
    final.use(final.by_induction(n, whole(n), first.result(whole(0).children[1]), later.result()))
    return final.result()


def _at_variable(facts: Facts, x: Var) -> Facts:
    found = []
    for fact in facts:
        if is_op(fact.formula, "forall") and fact.formula.args[0].type.args[0] == x.type:
            here = detach(instance(fact.formula, x), fact)
            guard = as_stated(here.formula.args[0], facts) if is_op(here.formula, "implies") else None
            found.append(here if guard is None else detach(here, guard))
    return with_facts(facts, found)


def _settled(goal: Term, facts: Facts) -> Theorem:
    if (stated := as_stated(goal, facts)) is not None:
        return stated
    is_mentioned = is_op(goal, "forall") and goal in uses(["forall"], *(fact.formula for fact in facts))
    if is_mentioned and (theorem := conclude(goal, facts)) is not None:
        return theorem
    match goal:
        case Op("forall", (predicate,)):
            x, body = open_function(predicate, *scope(facts))
            if not is_op(body, "implies"):
                return generalize(_settled(body, _at_variable(facts, x)), x)
            inside = _at_variable(assuming(facts, body.args[0]), x)
            return generalize(discharge(_settled(body.args[1], inside), body.args[0]), x)
        case Op("implies", (condition, consequence)) if uses(["forall"], consequence):
            return discharge(_settled(consequence, assuming(facts, condition)), condition)
        case Op("and", parts) if uses(["forall"], goal):
            return conjoin(*(_settled(part, facts) for part in parts))
    wholes = [law for part in uses(["int"], goal) for law in integer_facts(part)]
    for theory in _THEORIES:
        if (theorem := conclude(goal, (*facts, *wholes), theory)) is not None:
            return theorem
    raise KernelError("a built-in lemma could not be derived")
