"""The one signature of a method, and the state of the search that calls it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ...kernel.build import TRUE
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...language.model.claims import Reference
from ...runtime.budget import check_time, remembered
from ..arithmetic.prover import seems_false
from ..facts import Facts, Prove, apply, fingerprint, first, introduce, with_facts, without_idle
from ..probability.background import background
from ..probability.comparing import Comparer
from ..probability.events import probabilities
from ..probability.generality import is_general, without_idle_erm
from ..probability.unfolding import meanings
from ..quantifiers.closing import Effort, close
from ..quantifiers.matching import Terms, closed_terms
from ..shapes import uses
from ..sums.single_terms import seems_false_of_a_term
from .lemmas import Lemma
from .written_out import spelled_out, through_definitions, written_out

# A method answers with the goal as a theorem, with further facts for the methods after it, or with None.
# With False it says that those need not try.
Method = Callable[[Term, Facts, "Search"], Theorem | Facts | Literal[False] | None]

# The effort for comparing events and for the arithmetic that ends a proof, pass by pass.
_PASSES: tuple[tuple[Effort, Effort], ...] = (("linear", "quick"), ("quick", "full"), ("full", "full"))
_MAX_DEPTH = 7


class Fit(NamedTuple):
    """What a named rule gives for the terms of a step, and the first of its conditions that is open."""

    rule: str
    gives: Term
    needs: Term | None = None
    conditions: Term = TRUE  # those that were not looked at


WITHOUT_FITS = frozenset(("inclusion", "complement", "independence"))  # rules that never report a `Fit`


class Methods(NamedTuple):
    step: tuple[Method, ...]
    part: tuple[Method, ...]
    probability: tuple[Method, ...]
    aggregate: tuple[Method, ...]


def _has_false_term(condition: Term, facts: Facts) -> bool:
    key = (seems_false_of_a_term, condition, fingerprint(facts))
    return remembered(
        key, lambda: seems_false_of_a_term(written_out(condition)[0], with_facts((), map(spelled_out, facts)))
    )


def named(rule: str, method: Method) -> Method:
    """The method, for a step that names this rule after `by`."""
    return lambda goal, facts, search: method(goal, facts, search) if rule in search.rules else None


def uses_rule(theorem: Theorem, rule: str) -> bool:
    related = {"inclusion": "certainty", "independence": "independent"}.get(rule, rule)
    return any(used.startswith((rule, related)) for used in theorem.rests_on)


@dataclass(frozen=True)
class Search:
    """What a step names, and how hard its goals are tried."""

    methods: Methods
    rules: frozenset[str] = frozenset()
    lemmas: tuple[Lemma, ...] = ()
    moves: tuple[Reference, ...] = ()
    quick: bool = False
    on_events: Effort = "linear"
    effort: Effort = "quick"
    depth: int = 0
    uses_laws: bool = True
    on_vectors: bool = False
    fits: list[Fit] = field(default_factory=list, compare=False)  # for the message, if the step fails

    def solve(self, goal: Term, facts: Facts) -> Theorem | None:
        """Try the goal as a step of its own."""
        return self._try(self.methods.step, goal, facts)

    def prove(self, goal: Term, facts: Facts) -> Theorem | None:
        """Write out definitions, take `forall`, `implies` and `and` apart, and settle each part."""
        return through_definitions(goal, facts, lambda plain, known: introduce(plain, known, self.settle))

    def settle(self, goal: Term, facts: Facts) -> Theorem | None:
        return self._try(self.methods.part, goal, facts)

    def _try(self, methods: Iterable[Method], goal: Term, facts: Facts) -> Theorem | None:
        check_time()
        for method in methods:
            if isinstance(found := method(goal, facts, self), Theorem):
                return found
            if found is False:
                break
            facts = with_facts(facts, found) if found else facts
        return None

    def gather(self, methods: Iterable[Method], goal: Term, facts: Facts) -> Iterator[Theorem]:
        """All that the methods find for a goal with an open side."""
        for method in methods:
            found = method(goal, facts, self)
            yield from (found,) if isinstance(found, Theorem) else found or ()

    def apply(self, rule: str, instance: Theorem, facts: Facts, prove: Prove) -> Theorem | None:
        """The consequence of a named rule's instance, if its conditions can be proved."""
        asked: list[Term] = []

        def noting(condition: Term, known: Facts) -> Theorem | None:
            asked.append(condition)
            return prove(condition, known)

        theorem = apply(instance, facts, noting)
        self.fits.append(Fit(rule, instance.formula.children[1], asked[-1] if theorem is None else None))
        return theorem

    def passes(self) -> Iterator[Search]:
        for on_events, effort in _PASSES[:1] if self.quick else _PASSES:
            yield replace(self, on_events=on_events, effort=effort)

    def without(self, rule: str) -> Search:
        return replace(self, rules=self.rules - {rule})

    @property
    def is_first_pass(self) -> bool:
        return self.on_events == "linear"

    @property
    def is_deepest(self) -> bool:
        return self.depth >= _MAX_DEPTH

    @property
    def deeper(self) -> Search:
        return replace(self, depth=self.depth + 1)

    @property
    def aside(self) -> Search:
        """For side conditions, which use no rule and no earlier claim."""
        return replace(self, rules=frozenset(), lemmas=())

    def comparer(self, facts: Facts) -> Comparer:
        numeric = tuple(lemma for lemma in self.lemmas if not probabilities(lemma.proved.theorem.formula))
        on_events = replace(self.deeper, rules=frozenset(), lemmas=numeric, effort=self.on_events)
        return Comparer(facts, on_events.prove, "inclusion" in self.rules)

    def close(self, goal: Term, facts: Facts, effort: Effort | None = None) -> Theorem | None:
        """Instances of the facts, then arithmetic. Later passes meet many of the same goals again."""
        effort = effort or self.effort
        attempts = remembered((close, goal, fingerprint(facts)), dict[Effort, Theorem | None])
        if effort not in attempts and first(attempts.values()) is None:
            if is_general(goal, facts):
                relevant = without_idle(goal, without_idle_erm(goal, facts))
                attempts[effort] = close(goal, relevant, background, effort, meanings)
            else:
                attempts[effort] = close(goal, facts, background, effort)
        return first(attempts.values())

    def with_lemmas(self, goal: Term, facts: Facts, spell: bool = True, families: bool = False) -> Facts:
        """The facts, and those instances of the named claims that fit the terms in hand."""
        lemmas = [lemma for lemma in self.lemmas if families or not lemma.family]
        if not lemmas:
            return facts
        terms = closed_terms(goal, *(fact.formula for fact in reversed(facts)))
        found = [instance for lemma in lemmas for instance in self._instances(lemma, terms, facts)]
        return with_facts(facts, map(spelled_out, found) if spell else found)

    def _instances(self, lemma: Lemma, terms: Terms, facts: Facts) -> list[Theorem]:
        """A wrong match has a false assumption, which is slow to fail. The first pass tries those last."""
        prove, doubted = self.aside.deeper.prove, []
        on_sums = bool(uses(("sum", "prod"), written_out(lemma.proved.theorem.formula)[0]))

        def unless_doubted(required: Term, known: Facts) -> Theorem | None:
            is_stated = any(fact.formula == required for fact in known)
            if not is_stated and (
                seems_false(required, known) or (on_sums and _has_false_term(required, known))
            ):
                doubted.append(required)
                return None
            return prove(required, known)

        if lemma.family:  # most of its forms do not fit
            return lemma.instances(terms, facts, unless_doubted)
        if self.is_first_pass:
            before, found = lemma.required, lemma.instances(terms, facts, unless_doubted)
            if found or not doubted:
                return found
            lemma.required = before  # what was only doubted must not be reported as missing
        return lemma.instances(terms, facts, prove)
