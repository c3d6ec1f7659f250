"""Proving one formula from given facts, earlier claims and named probability rules."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed
from itertools import islice, permutations

from ..kernel.axioms.logic import calculation, instance
from ..kernel.build import TRUE, anything, conj, le, negate
from ..kernel.smt import conclude
from ..kernel.sorts import REAL, KernelError
from ..kernel.terms import Op, Term, replace, subterms
from ..kernel.theorem import Theorem, detach
from ..runtime.budget import Memory, check_time, remembered, within
from .arithmetic.prover import prove_by_induction, seems_false
from .facts import Facts, apply, by_cases, fingerprint, introduce, with_facts, without_idle
from .methods.class_bridge import facts_about_classes, mentions_class
from .methods.conditions import by_form
from .methods.laws import has_sines, with_laws
from .methods.lemmas import Lemma
from .methods.named_rules import by_induction, by_quantile, spelled_risks
from .methods.rearranging import by_rearranging, by_terms, is_about_sums
from .methods.relabelling import relabellings
from .methods.written_out import has_definitions, spelled_out, through_definitions, written_out
from .probability.background import background
from .probability.bounding import closed_bounds, with_bounds
from .probability.comparing import Comparer
from .probability.events import fixed_conditions, probabilities
from .probability.generality import is_general, is_given, without_idle_erm
from .probability.probability_pool import UPPER, Pool
from .probability.tails import products
from .probability.unfolding import meanings
from .quantifiers.closing import Effort, close, from_stated_numbers
from .quantifiers.instances import Instances
from .quantifiers.matching import Terms, closed_terms
from .sums.linear_forms import polarities
from .sums.sum_facts import sum_facts
from .sums.termwise import aggregates, compared, expanded

# The effort for comparing events and for the arithmetic that ends a proof, pass by pass.
_PASSES: tuple[tuple[Effort, Effort], ...] = (("linear", "quick"), ("quick", "full"), ("full", "full"))
_QUICK_WORK, _FULL_WORK = 700, 1500
_MAX_DEPTH = 7
_MAX_PAIRS = 42


def solve(
    goal: Term,
    facts: Facts,
    rules: Collection[str] = (),
    lemmas: Sequence[Lemma] = (),
    quick: bool = False,
    memory: Memory | None = None,
) -> Theorem | None:
    if "induction" in rules and quick and (theorem := introduce(goal, facts, prove_by_induction)) is not None:
        return theorem
    return within(
        _QUICK_WORK if quick else _FULL_WORK, lambda: _solve(goal, facts, rules, lemmas, quick), memory
    )


def _solve(
    goal: Term, facts: Facts, rules: Collection[str], lemmas: Sequence[Lemma], quick: bool
) -> Theorem | None:
    if (theorem := _by_shape(goal, facts)) is not None:
        return theorem
    if "induction" not in rules or not quick:
        theorem = _as_written(goal, facts, tuple(lemmas), with_sums=quick and not rules)
        if theorem is not None:
            return theorem
    for on_events, effort in _PASSES[:1] if quick else _PASSES:
        solver = _Solver(frozenset(rules), tuple(lemmas), on_events, effort)
        if (theorem := solver.prove(goal, facts)) is not None:
            return theorem
    return None


def _as_written(goal: Term, facts: Facts, lemmas: tuple[Lemma, ...], with_sums: bool) -> Theorem | None:
    """Many steps need only the defined names, and the written-out formulas are far larger."""
    has_names = has_definitions(goal, facts)
    with_sums = with_sums and is_about_sums(goal) and (has_names or is_general(goal, facts))
    if not has_names and not with_sums:
        return None
    known = _Solver(frozenset(), lemmas, "linear", "quick").with_lemmas(goal, facts, spell=False)
    theorem = close(goal, without_idle(goal, known), background, "glance" if with_sums else "linear")
    if theorem is None:
        theorem = from_stated_numbers(goal, known, background)
    if theorem is not None or not with_sums:
        return theorem
    return by_terms(goal, facts, known, lambda part, given: solve(part, given, (), lemmas, quick=True))


def _by_shape(goal: Term, facts: Facts) -> Theorem | None:
    """Goals whose shape tells which few facts matter, so that a long context costs nothing."""
    match goal:
        case Op("exists", (predicate,)) if predicate.children == (TRUE,):
            return detach(instance(goal, anything(predicate.type.args[0])))
        case Op("finite", _) | Op("and", (Op("finite" | "exists", _), Op("exists", _))):
            own = tuple(fact for fact in facts if _is_about(goal, fact.formula))
            return _Solver(frozenset(), (), "linear", "linear").prove(goal, own)
    for form, equations in dict.fromkeys(((goal, ()), written_out(goal))):
        if (theorem := by_rearranging(form, facts, solve)) is not None:
            return conclude(goal, [theorem, *equations]) if equations else theorem
    return None


def _is_about(goal: Term, formula: Term) -> bool:
    """Whether the formula speaks in plain words of the goal's sets, or of numbers."""
    if written_out(formula)[1] or any(
        isinstance(part, Op) and part.name == "prob" for part in subterms(formula)
    ):
        return False
    return all(variable.type == REAL for variable in formula.free - goal.free)


def _close(goal: Term, facts: Facts, effort: Effort) -> Theorem | None:
    """Later passes meet many of the same goals again."""
    attempts = remembered((_close, goal, fingerprint(facts)), dict[Effort, Theorem | None])
    for theorem in attempts.values():
        if theorem is not None:
            return theorem
    if effort not in attempts:
        if is_general(goal, facts):
            attempts[effort] = close(goal, _relevant(goal, facts), background, effort, meanings)
        else:
            attempts[effort] = close(goal, facts, background, effort)
    return attempts[effort]


def _relevant(goal: Term, facts: Facts) -> Facts:
    return without_idle(goal, without_idle_erm(goal, facts))


@dataclass(frozen=True)
class _Solver:
    rules: frozenset[str]
    lemmas: tuple[Lemma, ...]
    on_events: Effort
    effort: Effort
    depth: int = 0
    uses_laws: bool = True

    def prove(self, goal: Term, facts: Facts) -> Theorem | None:
        if "induction" in self.rules:
            return by_induction(goal, facts, changed(self, rules=self.rules - {"induction"})._at_once)
        return through_definitions(goal, facts, lambda plain, known: introduce(plain, known, self._settle))

    def _at_once(self, goal: Term, facts: Facts) -> Theorem | None:
        """A quantified goal is often an instance of a fact as it stands."""
        theorem = close(goal, facts, background, "linear")
        return self.prove(goal, facts) if theorem is None else theorem

    @property
    def _deeper(self) -> _Solver:
        return changed(self, depth=self.depth + 1)

    @property
    def _plain(self) -> _Solver:
        """For side conditions, which use no rule and no earlier claim."""
        return changed(self._deeper, rules=frozenset(), lemmas=())

    @property
    def _at_a_glance(self) -> _Solver:
        return changed(self._plain, on_events="linear", effort="linear")

    def _settle(self, goal: Term, facts: Facts) -> Theorem | None:
        check_time()
        if not goal.free:
            with suppress(KernelError):
                return calculation(goal)
        conditions = changed(self._plain, depth=self.depth)
        if (theorem := by_form(goal, facts, conditions.prove)) is not None:
            return theorem
        if is_general(goal, facts) or "counting" in self.rules:
            if (theorem := self._looking_inside(goal, facts)) is not None:
                return theorem
            if self.uses_laws:
                if has_sines(goal) and (theorem := _close(goal, facts, "linear")) is not None:
                    return theorem
                facts = with_laws(goal, facts, self.rules, changed(conditions, uses_laws=False).prove)
        elif "linearity" in self.rules and (theorem := self._looking_inside(goal, facts)) is not None:
            return theorem
        if mentions_class(goal) and not is_general(goal, facts):
            if (theorem := _close(goal, facts, "linear")) is not None:
                return theorem
            facts = with_facts(facts, facts_about_classes(goal, facts))
        if self.depth >= _MAX_DEPTH or not (probabilities(goal) or aggregates(goal)):
            return _close(goal, self.with_lemmas(goal, facts), self.effort)
        if (theorem := _close(goal, facts, "glance")) is not None:
            return theorem
        known = {fact.formula for fact in facts}
        for chance in probabilities(goal):
            for condition in fixed_conditions(chance.args[1]):
                if condition not in known and negate(condition) not in known:
                    return by_cases(goal, condition, facts, self._deeper.prove)
        return self._with_probabilities(goal, facts)

    def _looking_inside(self, goal: Term, facts: Facts) -> Theorem | None:
        """Try the goal with risks written as probabilities, and under `linearity` these as expectations."""
        if "quantile" in self.rules and (theorem := by_quantile(goal, facts, self._plain.prove)) is not None:
            return theorem
        if "relabelling" in self.rules:
            known = with_facts(facts, relabellings(goal, facts, self._plain.prove))
            return changed(self, rules=self.rules - {"relabelling"})._settle(goal, known)
        equations = spelled_risks(goal, facts, self.rules)
        if not equations or self.depth >= _MAX_DEPTH:
            return None
        spelled = replace(goal, {fact.formula.children[0]: fact.formula.children[1] for fact in equations})
        theorem = self._settle(spelled, with_facts(facts, equations))
        return None if theorem is None else conclude(goal, [theorem, *equations])

    def with_lemmas(self, view: Term, facts: Facts, spell: bool = True) -> Facts:
        if not self.lemmas:
            return facts
        terms = closed_terms(view, *(fact.formula for fact in reversed(facts)))
        found = [self._instances(lemma, terms, facts) for lemma in self.lemmas]
        return with_facts(
            facts,
            (spelled_out(instance) if spell else instance for instances in found for instance in instances),
        )

    def _instances(self, lemma: Lemma, terms: Terms, facts: Facts) -> list[Theorem]:
        """A wrong match owes something false, which is slow to fail. The first pass leaves these for last."""
        doubted = []

        def unless_doubted(required: Term, known: Facts) -> Theorem | None:
            if all(fact.formula != required for fact in known) and seems_false(required, known):
                doubted.append(required)
                return None
            return self._plain.prove(required, known)

        if self.on_events == "linear":
            before, found = lemma.required, lemma.instances(terms, facts, unless_doubted)
            if found or not doubted:
                return found
            lemma.required = before  # what was only doubted must not be reported as missing
        return lemma.instances(terms, facts, self._plain.prove)

    def _with_probabilities(self, goal: Term, facts: Facts) -> Theorem | None:
        numeric = tuple(lemma for lemma in self.lemmas if not probabilities(lemma.proved.theorem.formula))
        on_events = changed(self._deeper, rules=frozenset(), lemmas=numeric, effort=self.on_events)
        comparer = Comparer(facts, on_events.prove, "inclusion" in self.rules)
        pool = Pool(self.rules, comparer)
        pool.want(goal)
        view = conj(goal, *(le(chance, 1) for chance in pool.probabilities))
        # What is found of whole probabilities and sums would only distract from a single term.
        inner = tuple(fact for fact in facts if not aggregates(fact.formula))
        facts = self.with_lemmas(view, facts)
        offered = Instances(view, facts, lambda _: ())
        offered.grow()
        pool.offer(fact.formula for fact in offered.facts)
        pool.bound_tails()
        pool.compare(comparer)
        if self.rules and self.on_events != "linear":
            pool.settle()
        facts = with_facts(facts, pool.lemmas)
        totals = aggregates(goal, *(fact.formula for fact in (*pool.lemmas, *offered.facts)))
        facts = with_facts(
            facts, (fact for total in totals for fact in expanded(total, facts, self._plain.prove))
        )
        if "independence" in self.rules:
            instances = products(total for total in totals if total.name == "mean")
            found = (apply(instance, facts, self._plain.prove) for instance in instances)
            facts = with_facts(facts, (theorem for theorem in found if theorem is not None))
        if (theorem := _close(goal, facts, "linear")) is not None:
            return theorem
        # With each probability replaced by its bound, the arithmetic is a far smaller problem.
        variant = with_bounds(goal, facts, closed_bounds(facts))
        # With no bound put in, the facts on its sums are likelier to help than to distract.
        is_smaller = variant != goal or not aggregates(goal) or self.on_events != "linear"
        if (
            is_smaller
            and not probabilities(variant)
            and (fact := _close(variant, inner, self.effort)) is not None
        ):
            facts = with_facts(facts, [fact])
        if (theorem := _close(goal, facts, "quick" if totals else self.effort)) is not None:
            return theorem
        return self._with_totals(goal, facts, inner, totals) if totals else None

    def _with_totals(self, goal: Term, facts: Facts, inner: Facts, totals: list[Op]) -> Theorem | None:
        """Compare sums term by term: those of the goal, or those that bound its probabilities."""
        bounded = with_bounds(goal, facts, [bound for total in totals for bound in (total, 1 - total)])
        for variant in dict.fromkeys((goal, bounded, *_comparisons(goal, totals))):
            for summed in compared(variant, inner, self._deeper.prove):
                facts = with_facts(facts, summed)
                if (theorem := _close(goal, facts, self.effort)) is not None:
                    return theorem
        totals = aggregates(goal, *(fact.formula for fact in facts if not is_given(fact.formula)))
        facts = with_facts(facts, sum_facts(totals, goal, facts, self._plain.prove))
        if (theorem := _close(goal, facts, self.effort)) is not None or self.on_events == "linear":
            return theorem
        # Last, every sum that has turned up against every other.
        simple = [t for t in aggregates(*(fact.formula for fact in facts)) if t not in aggregates(goal)]
        for small, large in islice(permutations(simple + aggregates(goal), 2), _MAX_PAIRS):
            if small.args[0] == large.args[0]:
                facts = with_facts(
                    facts, next(compared(le(small, large), inner, self._at_a_glance.prove), ())
                )
        return _close(goal, facts, self.effort)


def _comparisons(goal: Term, totals: list[Op]) -> Iterator[Term]:
    """Each sum of the goal against each other sum over the same set."""
    for own, side in dict.fromkeys(polarities(goal)):
        for other in totals if isinstance(own, Op) and own in totals else ():
            if other != own and other.args[0] == own.children[0]:
                yield le(own, other) if side == UPPER else le(other, own)
