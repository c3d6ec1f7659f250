"""Taking a mean, a sum, a product or an extreme off a comparison, which is then shown pointwise."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import permutations
from operator import mul

from ...kernel.axioms.expectation import mean_of_sum
from ...kernel.axioms.extremes import has_lower_bound
from ...kernel.axioms.logic import extensionality, instance
from ...kernel.axioms.sums import termwise
from ...kernel.build import (
    TRUE,
    as_range,
    combination,
    conj,
    eq,
    ge,
    le,
    negate,
    open_function,
    rational,
    variables,
)
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import Lam, Op, Term, Var, lam, op, replace
from ...kernel.theorem import Theorem, conjoin, conjunct, detach, discharge, generalize
from ...language.model.sequences import as_series, as_series_over
from ..arithmetic.prover import prove
from ..facts import (
    Facts,
    Prove,
    across,
    all_proved,
    apply,
    as_stated,
    assuming,
    first,
    scope,
    successes,
    sure,
    with_facts,
)
from ..foundation.events import as_mean
from ..foundation.means import larger_mean, mean_of_combination, same_mean
from ..foundation.sequences import above_lower_bound, larger_product, same_inf, same_product, same_sum
from ..foundation.sizes import least_is_attained
from ..shapes import is_comparison, is_op, uses
from ..sums.linear_forms import ONE, ZERO, linear_form, polarities, simplified, varying_parts
from ..sums.simplifying import rewritten
from .chains import chain_of, laws_of
from .extremes import at_member, has_member
from .monomials import factors, folded
from .normal_forms import conditions, has_mean, is_identity, is_random
from .stated import given, ground, inside, side, with_members

_BINDING = ("mean", "prob", "inf", "least", "sum", "prod")


def outermost(term: Term) -> list[Op]:
    return uses(_BINDING, term)


def has_like_sides(goal: Term) -> bool:
    """Whether both sides are over one distribution or set, or an extreme is to be bounded."""
    if not is_comparison(goal):
        return False
    left, right = ({part.args[0] for part in outermost(one) if part.name != "prob"} for one in goal.args)
    return bool(left & right) or any(is_op(part, "inf") and sign > 0 for part, sign in polarities(goal))


def varying(goal: Term, facts: Facts) -> list[Op]:
    """The outermost means and extremes. Beside an outcome, one that sees no outcome is a constant."""
    outcomes = {fact.formula.args[1] for fact in facts if is_op(fact.formula, "carrier")} & goal.free
    return [part for part in outermost(goal) if part.name != "sum" and (not outcomes or outcomes & part.free)]


def follows(goal: Term, facts: Facts, *theorems: Theorem) -> Theorem | None:
    known = with_facts(tuple(fact for fact in ground(facts) if not outermost(fact.formula)), theorems)
    theorem = conclude(goal, known)
    return prove(goal, known, "quick") if theorem is None else theorem


@dataclass(frozen=True)
class Descent:
    goal: Term
    facts: Facts
    solve: Prove
    counts_events: bool  # whether a probability may be taken as the mean of an indicator

    def run(self) -> Theorem | None:
        return first(self._ways(self.goal)) if is_comparison(self.goal) and self.goal.name != "ne" else None

    def _ways(self, goal: Op) -> Iterator[Theorem | None]:
        for part, sign in dict.fromkeys(polarities(goal)):
            options = _options(part, sign)
            if options and outermost(part) and goal.name != "eq" and (part, -sign) not in polarities(goal):
                each = all_proved(self.solve(replace(goal, {part: one}), self.facts) for one in options)
                yield None if each is None else follows(goal, self.facts, *each)
                return
        parts = outermost(goal)
        if goal.name == "eq":
            yield (
                self._part_by_part(goal.args[0], goal.args[1], self.facts) if _are_alike(*goal.args) else None
            )
            yield from (self._congruent(*pair) for pair in permutations(parts, 2) if self._face(*pair))
        lowest = [part for part in parts if part.name in ("inf", "least") and (part, 1) in polarities(goal)]
        if goal.name in ("le", "ge"):
            yield from map(self._at_each_member, lowest[:1])
        elif goal.name == "eq" and lowest:
            both = all_proved(self.solve(one, self.facts) for one in (le(*goal.args), ge(*goal.args)))
            yield None if both is None else conclude(goal, both)
        if lowest:
            return
        for part, sign in dict.fromkeys(polarities(goal)) if goal.name != "eq" else ():
            if is_op(part, "inf") and sign < 0:
                members = (x for x in variables([goal]) if x.type == part.args[0].type.args[0])
                yield from (self._at_one_member(part, x) for x in members if x not in part.free)
        means = sorted(varying(goal, self.facts), key=lambda one: -len(laws_of(one)))
        laws = [one.args[0] for one in means if self._is_over(one, one.args[0])]
        yield from (
            self._at_each_outcome(law) for law in dict.fromkeys(laws) if goal.name not in ("lt", "gt")
        )
        sums = [part for part in parts if part.name == "sum"]
        if any(map(is_random, sums)) or not any(part.name == "mean" for part in varying(goal, self.facts)):
            yield from map(self._term_by_term, dict.fromkeys(total.args[0] for total in sums))
        for pair in permutations([part for part in parts if part.name == "prod"], 2):
            yield (
                self._factor_by_factor(*pair)
                if (pair[0], -1) in polarities(goal) and goal.name != "eq"
                else None
            )

    def _term_by_term(self, over: Term) -> Theorem | None:
        """What stands beside the sums is shared out among the terms, or else left aside."""
        goal, size, ends = self.goal, op("card", over), as_range(over)
        counted = side(eq(size, ends[1]), self.facts) if ends is not None else None
        size = size if counted is None else counted.formula.children[1]
        small, large = goal.children if is_op(goal, "le", "lt") else goal.children[::-1]
        sums = [part for part in outermost(goal) if part.name == "sum" and part.args[0] == over]
        forms = [linear_form(one, sums) for one in (small, large)]
        if forms[0] is None or forms[1] is None:
            return None
        here, margin = inside(over, sums[0].args[1], self.facts, goal), forms[1].joined("sub", forms[0])
        shares = [[_share(form.rest, size) for form in (forms[0], forms[1])]]
        if uses(["inf"], margin.rest) or (forms[0].weights and forms[1].weights):
            shares = [[ZERO, ZERO], *shares[: not uses(["inf"], margin.rest)]]
        for low, high in dict.fromkeys(map(tuple, shares)):
            sides = [
                folded(
                    combination(
                        share, list(form.weights.values()), [one.children[1](here.x) for one in form.weights]
                    )
                )
                for share, form in ((low, forms[0]), (high, forms[1]))
            ]
            if (each := self._by_cases((eq if is_op(goal, "eq") else le)(*sides), here.facts)) is None:
                continue
            summands, known = (
                tuple(one.children[1] for one in margin.weights),
                with_facts(self.facts, [here.closed(each)]),
            )
            rules = (
                termwise(
                    over,
                    sign * (high - low),
                    tuple(sign * w for w in margin.weights.values()),
                    summands,
                    False,
                )
                for sign in ((1, -1) if is_op(goal, "eq") else (1,))
            )
            if (found := all_proved(apply(rule, known, conditions) for rule in rules)) is not None:
                count = successes((counted, side(ge(size, 1), self.facts)))
                if (theorem := follows(goal, self.facts, *found, *count)) is not None:
                    return theorem
        return None

    def _by_cases(self, goal: Term, facts: Facts) -> Theorem | None:
        """A choice inside an argument hides what the value is."""
        for choice in uses(["ite"], goal):
            if choice.type != REAL and not outermost(choice.args[0]):
                proofs = []
                for case, value in zip(
                    (choice.args[0], negate(choice.args[0])), choice.args[1:], strict=True
                ):
                    known = assuming(facts, case)
                    same = rewritten(
                        goal,
                        [
                            sure(
                                conclude(
                                    eq(choice, value), known[-1:] if as_stated(case, facts) is None else known
                                )
                            )
                        ],
                    )
                    if (found := self._by_cases(same.formula.children[1], known)) is None:
                        return None
                    proofs.append(discharge(across(same, found, forwards=False), case))
                return conclude(goal, proofs)
        return self.solve(goal, facts)

    def _part_by_part(self, left: Term, right: Term, facts: Facts) -> Theorem | None:
        """Two terms or formulas of one form are equal if their parts are."""
        goal = eq(left, right)
        if left == right or not _are_alike(left, right):
            return conclude(goal, ()) if left == right else self._by_cases(goal, facts)
        if is_op(left, "exists", "forall"):
            x, body = open_function(left.args[0], goal, *scope(facts))
            other, guard = right.children[0](x), body.children[0] if is_op(body, "and", "implies") else TRUE
            known = with_members(assuming(facts, guard)) if other.children[:1] == (guard,) else facts
            each = self._part_by_part(body, other, known)
            same = None if each is None else conclude(eq(body, other), [discharge(each, guard)])
            whole = extensionality(left.args[0], right.children[0])
            return None if same is None else conclude(goal, [whole, generalize(same, x)])
        found = all_proved(
            self._part_by_part(a, b, facts) for a, b in zip(left.children, right.children, strict=True)
        )
        return None if found is None else conclude(goal, found)

    def _face(self, one: Op, other: Op) -> bool:
        """Whether the equation says just that these two are equal."""
        left, right = self.goal.children
        if (one.name, one.args[0]) != (other.name, other.args[0]) or one.name in ("least", "prob"):
            return False
        if (
            one not in outermost(left)
            or other not in outermost(right)
            or len(laws_of(one)) != len(laws_of(other))
        ):
            return False
        exchanged = replace(left, {one: other})
        if {*outermost(exchanged)} != {*outermost(right)}:
            return False
        return exchanged == right or is_identity(eq(exchanged, right), self.facts) is not None

    def _congruent(self, one: Op, other: Op) -> Theorem | None:
        (over, function), ends = one.args, as_range(one.args[0]) if one.name == "prod" else None
        here = inside(over, function, self.facts, self.goal)
        if (each := self._by_cases(eq(here.body, other.args[1](here.x)), here.facts)) is None:
            return None
        law = {"mean": same_mean, "inf": same_inf, "sum": same_sum, "prod": same_product}[one.name]
        same = given(
            law(over if ends is None else ends[1], function, other.args[1]),
            with_facts(self.facts, [here.closed(each)]),
        )
        return None if same is None else follows(self.goal, self.facts, same)

    def _at_each_member(self, extreme: Op) -> Theorem | None:
        """A lower bound on an infimum is one on each value. The other extremes are taken there too."""
        goal, (over, function) = self.goal, extreme.args
        small, large = goal.children if is_op(goal, "le") else goal.children[::-1]
        form = linear_form(large - small, [extreme])
        if form is None or (member := has_member(over, self.facts)) is None:
            return None
        here = inside(over, function, self.facts, goal)
        others = [
            part
            for part in uses(("inf", "least"), form.rest)
            if part.args[0] == over and (part, 1) not in polarities(goal)
        ]
        values = {
            part: found for part in others if (found := at_member(part, here.x, here.facts)) is not None
        }
        wanted, bound = replace(goal, {extreme: here.body}), -form.rest / form.weights[extreme]
        there = replace(wanted, {part: part.args[1](here.x) for part in values})
        shown = first(self.solve(one, here.facts) for one in dict.fromkeys((there, wanted)))
        each = None if shown is None else follows(le(bound, here.body), here.facts, shown, *values.values())
        if each is None:
            return None
        known = with_facts(self.facts, [member, here.closed(each)])
        if extreme.name == "inf":
            found = given(above_lower_bound(over, function, bound), known)
        else:
            attained = given(least_is_attained(over, function), known)
            chosen = None if attained is None else uses(["choose"], attained.formula)[0]
            found = (
                None
                if attained is None or chosen is None
                else conclude(
                    le(bound, extreme),
                    [attained, here.closed(each), instance(here.closed(each).formula, chosen)],
                )
            )
        return None if found is None else follows(goal, self.facts, found)

    def _at_one_member(self, extreme: Op, member: Var) -> Theorem | None:
        """A supremum is at least its value at a member of which the other side speaks."""
        if (value := at_member(extreme, member, self.facts)) is None:
            return None
        found = self.solve(replace(self.goal, {extreme: extreme.args[1](member)}), self.facts)
        return None if found is None else follows(self.goal, self.facts, found, value)

    def _at_each_outcome(self, law: Term) -> Theorem | None:
        goal = self.goal
        small, large = goal.children if is_op(goal, "le") else goal.children[::-1]
        function = next(part.args[1] for part in outermost(goal) if part.args[0] == law)
        here = inside(law, function, self.facts, goal)
        sides = [self._lifted(one, law, here.x, self.facts) for one in (small, large)]
        if sides[0] is None or sides[1] is None:
            return None
        low, high = (one.formula.children[0].children[1] for one in (sides[0], sides[1]))
        if here.x not in low(here.x).free | high(here.x).free:
            return None
        if (
            each := self.solve((eq if is_op(goal, "eq") else le)(low(here.x), high(here.x)), here.facts)
        ) is None:
            return None
        known = with_facts(self.facts, [sides[0], sides[1], here.closed(each)])
        found = given((same_mean if is_op(goal, "eq") else larger_mean)(law, low, high), known)
        return None if found is None else conclude(goal, [found, sides[0], sides[1]])

    @cached_property
    def _inner_names(self) -> set[str]:
        """Two samples have one distribution. Only its name tells that a mean is over the second."""
        chains = [chain_of(part).sources for part in uses(("mean", "prob"), self.goal)]
        several = [[_stem(one.outcome.name) for one in chain] for chain in chains if chain[1:]]
        return {name for names in several for name in names[1:]} - {names[0] for names in several}

    def _is_over(self, part: Term, law: Term) -> bool:
        if is_op(part, "sum"):
            return any(self._is_over(inner, law) for inner in outermost(open_function(part.args[1])[1]))
        if _name(part) in self._inner_names:
            return False
        return (is_op(part, "mean") or (is_op(part, "prob") and self.counts_events)) and part.children[
            0
        ] == law

    def _lifted(self, term: Term, law: Term, x: Var, facts: Facts) -> Theorem | None:
        """That some quantity has a mean under the law, which is the term."""
        if is_op(term, "mean") and self._is_over(term, law):
            exists = has_mean(law, term.args[1], facts)
            return None if exists is None else conclude(conj(exists.formula, eq(term, term)), [exists])
        if is_op(term, "prob") and self._is_over(term, law):
            counted = as_mean(*term.args)
            return conjoin(conjunct(counted, 0), conjunct(counted, 1))
        if is_op(term, "sum") and self._is_over(term, law):
            return self._lifted_sum(term, law, x, facts)
        parts = [part for part in outermost(term) if self._is_over(part, law)]
        form = linear_form(term, parts)
        if form is None:  # a mean inside a function stays a constant
            parts = [part for part in parts if linear_form(term, [part]) is not None]
            form = linear_form(term, parts := parts[:1])
        inner = all_proved(self._lifted(part, law, x, facts) for part in (form.weights if form else ()))
        if form is None or inner is None:
            return None
        functions = [one.formula.children[0].children[1] for one in inner]
        whole = lam(
            x, replace(term, {part: one(x) for part, one in zip(form.weights, functions, strict=True)})
        )
        rule = mean_of_combination(law, whole, form.rest, list(form.weights.values()), functions)
        value = combination(form.rest, list(form.weights.values()), [one(x) for one in functions])
        if (same := is_identity(eq(whole(x), value), facts)) is None:
            return None
        found = detach(rule, *inner, generalize(discharge(same, op("carrier", law, x)), x))
        total = follows(eq(op("mean", law, whole), term), facts, found, *inner)
        return None if total is None else conjoin(conjunct(found, 0), total)

    def _lifted_sum(self, total: Op, law: Term, x: Var, facts: Facts) -> Theorem | None:
        over, here = total.args[0], inside(total.args[0], total.args[1], facts, x)
        if (each := self._lifted(here.body, law, x, here.facts)) is None:
            return None
        function, known = (
            each.formula.children[0].children[1],
            with_facts(facts, [here.closed(conjunct(each, k)) for k in (0, 1)]),
        )
        rules = (
            mean_of_sum(law, over, lam(here.x, function)),
            same_sum(over, lam(here.x, op("mean", law, function)), total.args[1]),
        )
        if (found := all_proved(given(rule, known) for rule in rules)) is None:
            return None
        exists, value = found[0].formula.children
        return conclude(conj(exists, eq(value.children[0], total)), found)

    def _factor_by_factor(self, small: Op, large: Op) -> Theorem | None:
        ends = as_range(small.args[0])
        if ends is None or ends[0] != ONE or small.args[0] != large.args[0]:
            return None
        found = apply(larger_product(ends[1], small.args[1], large.args[1]), self.facts, self.solve)
        return None if found is None else follows(self.goal, self.facts, found)


def _are_alike(left: Term, right: Term) -> bool:
    """Whether they are one function or statement of their parts, which algebra cannot see through."""
    names = ("exists", "forall", "and", "or", "not", "implies", "ite", "abs", "exp", "lt", "le", "gt", "ge")
    return is_op(left, *names) and is_op(right, left.name) and len(left.args) == len(right.args)


def _name(binder: Term) -> str:
    function = binder.children[1]
    return _stem(function.hint) if isinstance(function, Lam) else ""


def _stem(name: str) -> str:
    """As the author wrote it."""
    return name.rstrip("'").partition("#")[0]


def _share(total: Term, size: Term) -> Term:
    parts = factors(total)
    if size not in parts:
        return simplified("div", total, size)
    parts.remove(size)
    return reduce(mul, parts, ONE)


def _options(part: Term, sign: int) -> tuple[Term, ...]:
    """The values of which the worst is this part."""
    if is_op(part, "abs") and sign < 0:
        return part.args[0], -part.args[0]
    return part.children if is_op(part, "max" if sign < 0 else "min") else ()


def by_comparison(extreme: Op, facts: Facts, solve: Prove) -> Theorem | None:
    """A series over a set converges if its terms are at most a multiple of those of one that does."""
    if (own := as_series_over(extreme) or as_series(extreme)) is None:
        return None
    parts, function = extreme.args
    x, term = open_function(own[1], *scope(facts))
    form = linear_form(term, list(varying_parts(term, x)))
    multiples = [op("abs", w) for w in (form.weights.values() if form else ()) if rational(w) != 1]
    for other in uses(["inf"], *(fact.formula for fact in ground(facts))):
        here = inside(parts, function, facts, other)
        if other.args[0] != parts or (below := at_member(other, here.x, here.facts)) is None:
            continue
        for factor in dict.fromkeys((*multiples, ONE)):
            sums = (one(here.x).children[0] for one in (function, other.args[1]))
            shown = solve(le(next(sums), simplified("mul", factor, next(sums))), here.facts)
            each = None if shown is None else follows(le(factor * other, here.body), here.facts, shown, below)
            if each is not None:
                return detach(instance(has_lower_bound(parts, function), factor * other), here.closed(each))
    return None


def is_best_pointwise(goal: Term) -> bool:
    """Normal forms do not look into an extreme, and would only make two like sums larger."""
    are_sums = is_op(goal, "eq") and all(is_op(one, "sum", "prod") for one in goal.args)
    parts = outermost(goal)
    if is_op(goal, "eq") and _are_alike(*goal.args):
        return True
    if has_like_sides(goal) and any(one.type != REAL for one in uses(["ite"], goal, under_binders=True)):
        return True  # a choice inside an argument
    if (
        len(parts) == 1
        and parts[0].name == "sum"
        and uses(("prob", "prod"), parts[0].args[1], under_binders=True)
    ):
        return True
    if is_op(goal, "le", "ge") and ZERO in goal.args and parts and set(parts) <= set(goal.args):
        return parts[0].name == "mean"
    if any(is_op(one, "inf") and (as_series(one) or as_series_over(one)) for one in parts):
        return True
    bodies = [chain_of(part).body for part in parts if part.name == "mean"]
    if is_op(goal, "eq") and any(len(uses(("inf", "least"), body)) > 1 for body in bodies):
        return False  # by linearity
    if any(uses(("inf", "least"), body) for body in bodies) and any(is_op(one, "sum") for one in parts):
        return True
    if is_op(goal, "eq") and len(bodies) == 2 and all(is_op(body, "exp") for body in bodies):
        return has_like_sides(goal)
    return has_like_sides(goal) and (
        are_sums or bool(uses(("inf", "least", "exists"), goal, under_binders=True))
    )
