"""A step about means, probabilities or extremes of any random quantities.

It is tried in two ways. Either both sides go to normal form and algebra decides, with what the named rules
say; or a mean, a sum or an extreme is taken off both sides, and the step is shown pointwise.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace as changed
from functools import lru_cache
from itertools import islice, product
from typing import Literal

from ...kernel.axioms.extremes import has_lower_bound
from ...kernel.axioms.sampling import identical_draws
from ...kernel.build import TRUE, conj, conjuncts, le, open_function, rational
from ...kernel.sorts import BOOL
from ...kernel.terms import App, Lam, Op, Term, replace, subterms
from ...kernel.theorem import Theorem, conjunct
from ...language.model.sequences import as_series_over
from ...language.model.setting import LOSS, is_given
from ...runtime.budget import spend
from ..arithmetic.prover import normal_form, prove
from ..facts import Facts, Prove, across, as_stated, first, introduce, successes, with_facts
from ..means import abstraction, extremes, measurability, moments, pointwise
from ..means.chains import chain_of
from ..means.normal_forms import divides_by_a_mean, has_mean, is_random, normal_fact, normalised
from ..means.ranges import uniformly_small
from ..means.risks import opened, opened_fact
from ..means.stated import ground, kept, of_entries, side, with_instances, with_members
from ..shapes import is_comparison, is_op, uses
from ..solver import conclude_after_precheck
from ..sums.linear_forms import polarities
from ..sums.set_shapes import set_of
from ..sums.simplifying import rewritten
from . import mean_rules, symmetry
from .deviations import Solve
from .method import Search
from .written_out import through_definitions

RULES_OF_MEANS = frozenset(
    ("conditioning", "symmetry", "jensen", "chebyshev", "hoeffding_lemma", "mcdiarmid")
)
_BINDING = ("mean", "prob", "inf", "least")
_MOST_PAIRS, _DEEPEST = 4, 9


def is_beyond_the_sample(*formulas: Term) -> bool:
    """Whether they speak of more than the 0/1 loss, the sample and a fresh example."""
    return any(map(_is_beyond, formulas))


@lru_cache(maxsize=4096)
def _is_beyond(formula: Term) -> bool:
    for part in uses(("prob", "mean", "carrier", "integrable"), formula, under_binders=True):
        law = part.args[0]
        source = law.args[0] if is_op(law, "iid") else law
        is_of_examples = source.type.args[0].name == "Pair" and source.type.args[0].args[1] == BOOL
        if not is_of_examples or (is_op(law, "iid") and any(one.loose for one in _inner_means(part))):
            return True
    return LOSS in formula.free


def _inner_means(mean: Op) -> list[Op]:
    inner = uses(("prob", "mean"), *mean.args[1:], under_binders=True)
    return [
        one
        for one in inner
        if is_op(one.args[0], "iid") and any(kind == mean.args[0].type.args[0] for _, kind in one.loose)
    ]


def invites_jensen(goal: Term) -> bool:
    """Whether it has the root or logarithm of a mean, and the mean of one. Other rules fail slowly there."""
    outside = {part.name for part in uses(("sqrt", "log"), goal) if is_random(part)}
    bodies = (chain_of(mean).body for mean in uses(["mean"], goal))
    return any(is_op(body, *outside) for body in bodies) and is_beyond_the_sample(goal)


def _applies(goal: Term, facts: Facts, search: Search) -> bool:
    own = [fact.formula for fact in facts if not is_given(fact.formula)]
    has_series = any(as_series_over(part) is not None for part in uses(["inf"], goal))
    return (
        has_series
        or is_beyond_the_sample(goal, *own)
        or bool(search.rules & RULES_OF_MEANS and is_random(goal))
    )


def by_means(goal: Term, facts: Facts, search: Search) -> Theorem | Literal[False] | None:
    is_for_others = not is_random(goal) and any(lemma.family for lemma in search.lemmas)
    if is_for_others or not _applies(goal, facts, search):
        return None
    found = _in_any_case(goal, facts, search)
    is_own = (
        (is_comparison(goal) or is_op(goal, "or", "not"))
        and not uses(("forall", "exists"), goal)
        and bool(uses(("mean", "prob", "sum", "prod"), goal, under_binders=True))
    )
    is_own &= _applies(goal, facts, search.aside) and not search.rules & {
        "counting",
        "induction",
        "telescoping",
    }
    return False if found is None and is_own else found


def by_means_at_last(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """For the sample and the 0/1 loss, where the methods that are made for them have failed."""
    is_wanted = is_random(goal) or (uses(["inf"], goal) and opened(goal) is not None)
    is_wanted = is_wanted or _compares_extremes_of_sums(goal)
    is_first = search.is_first_pass and not search.depth and search.uses_laws
    return (
        _in_any_case(goal, facts, search)
        if is_wanted and is_first and not _applies(goal, facts, search)
        else None
    )


def _compares_extremes_of_sums(goal: Term) -> bool:
    """Instances of what an extreme means do not reach into such sums, so it is taken off first."""
    found = uses(("inf", "least"), goal)
    is_alike = len(found) > 1 and len({part.args[0] for part in found}) == 1
    return is_alike and bool(uses(["sum"], *(part.args[1] for part in found), under_binders=True))


def by_entries(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """No entry of a vector is larger than its norm."""
    if not search.is_first_pass or not is_comparison(goal):
        return None
    vectors = {part.function for part in subterms(goal, under_binders=False) if isinstance(part, App)}
    if not vectors or not uses(["sqrt"], goal, *(fact.formula for fact in facts), under_binders=True):
        return None
    facts = with_members(facts)
    roots = uses(["sqrt"], goal, *(fact.formula for fact in ground(facts)))
    norms = [root for root in roots if not vectors.isdisjoint(subterms(root))]
    laws = [law for norm in norms for law in of_entries(norm, norm, facts)]
    return side(goal, with_facts(facts, laws)) if laws else None


def by_existence(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """That a mean or a supremum exists, or that a quantity is measurable."""
    extreme = _bounded_below(goal)
    if extreme is None and not is_op(goal, "integrable", "bounded", "measurable"):
        is_of_parts = is_op(goal, "exists") and uses(["finite"], goal, under_binders=True)
        found = extremes.has_member(goal.children[0], facts) if is_of_parts else None
        return found if found is not None and found.formula == goal else None
    return _with_risks_opened(goal, facts, lambda plain, known: first(_existences(plain, known, search)))


def by_existence_at_once(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """The form of the term tells, so the general facts need not be matched against it."""
    parts = conjuncts(goal)
    if not is_op(goal, "integrable") and (len(parts) != 2 or _bounded_below(parts[1]) is None):
        return None

    def settle(part: Term, known: Facts) -> Theorem | None:
        found = by_existence(part, known, search)
        return side(part, known) if found is None and is_op(part, "exists") else found

    if not _applies(goal, facts, search):
        return None
    return through_definitions(goal, facts, lambda plain, known: introduce(plain, known, settle))


def _bounded_below(goal: Term) -> Op | None:
    match goal:
        case Op(
            "exists",
            (Lam(_, Op("forall", (Lam(kind, Op("implies", (within, Op("le", (_, value)))), hint),))),),
        ):
            members, function = Lam(kind, within, hint), Lam(kind, value, hint)
            if not members.loose and not function.loose:
                extreme = Op("inf", (set_of(*open_function(members)), function))
                return extreme if has_lower_bound(*extreme.args) == goal else None
    return None


def _existences(goal: Term, facts: Facts, search: Search) -> Iterator[Theorem | None]:
    if (extreme := _bounded_below(goal)) is not None:
        yield extremes.is_bounded_below(extreme, facts)
        everything = changed(search, rules=frozenset(["hoeffding"]), lemmas=())
        yield pointwise.by_comparison(extreme, facts, lambda part, known: _solve(part, known, everything))
    elif is_op(goal, "integrable"):
        yield has_mean(goal.args[0], goal.args[1], facts)
    elif is_op(goal, "bounded") and (small := uniformly_small(goal.args[0], goal.args[1], facts)) is not None:
        yield conjunct(small, 0)
    elif is_op(goal, "measurable"):
        yield measurability.by_form(goal, facts)


def _with_risks_opened(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    known = kept(_prepared, TRUE, facts, lambda: _prepared(facts))
    if (same := opened(goal)) is None:
        return prove(goal, known)
    theorem = prove(same.formula.children[1], known)
    return None if theorem is None else across(same, theorem, forwards=False)


def _prepared(facts: Facts) -> Facts:
    known = with_members(measurability.with_dense_parts(with_facts((), map(opened_fact, facts))))
    existing = (fact for fact in known if uses(["integrable"], fact.formula, under_binders=True))
    return with_facts(known, [normal_fact(fact, known) for fact in existing])


def _in_any_case(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    if search.is_deepest or not (is_comparison(goal) or is_op(goal, "or", "not")):
        return None
    if (
        not uses(
            _BINDING,
            goal,
            *(fact.formula for fact in facts if not is_given(fact.formula)),
            under_binders=True,
        )
        and not any(is_op(fact.formula, "carrier") for fact in facts)
        and not uses(["sum"], goal)
    ):
        return None
    return _with_risks_opened(goal, facts, lambda plain, known: _solve(plain, known, search))


def _solve(goal: Term, facts: Facts, search: Search, level: int = 0) -> Theorem | None:
    if (stated := as_stated(goal, facts)) is not None or level > _DEEPEST:
        return stated
    key = (_solve, search.rules, tuple(one.name for one in search.lemmas), search.effort, search.on_events)
    return kept(key, goal, facts, lambda: first(_attempts(goal, facts, search, level)))


def _attempts(goal: Term, facts: Facts, search: Search, level: int) -> Iterator[Theorem | None]:
    def solve(part: Term, known: Facts, how: Search = search) -> Theorem | None:
        return introduce(part, known, lambda atom, more: _solve(atom, with_members(more), how, level + 1))

    spend(2)
    if (same := _as_draws(goal, search)) is not None:
        found = solve(same.formula.children[1], with_facts(facts, _drawn_facts(facts, search)))
        yield None if found is None else across(same, found, forwards=False)
    if (cancelled := _cancelled(goal, facts)) is not None and (found := solve(cancelled, facts)) is not None:
        yield prove(goal, (*ground(facts), found), "quick")
    if search.lemmas:
        before = len(facts)
        facts = with_facts(facts, map(opened_fact, search.with_lemmas(goal, facts)[before:]))
        search = changed(search, lemmas=()) if len(facts) > before and level else search
    is_plain = not any(
        part.name in ("mean", "prob", "inf", "least") for part in pointwise.varying(goal, facts)
    )
    yield side(goal, facts) if is_plain else conclude_after_precheck(goal, with_instances(facts, goal))
    if any(is_op(part, "inf") and sign < 0 for part, sign in polarities(goal)):
        yield conclude_after_precheck(goal, with_facts(ground(facts), extremes.laws(goal, facts)))
    descent = pointwise.Descent(
        goal, facts, lambda part, known: solve(part, known, search), mean_rules.counts_events(goal, search)
    )
    if pointwise.has_like_sides(goal):  # a fact may say it pointwise, as it stands
        yield changed(descent, solve=_as_told).run()
    yield from symmetry.by_symmetry(goal, facts, search, solve)
    if told := with_facts((), mean_rules.from_rules(goal, facts, search, solve)):
        yield conclude_after_precheck(goal, with_facts(ground(facts), told))
        yield _with_bounds(goal, facts, told, search, solve)
        if own := [
            one
            for one in told
            if is_comparison(one.formula)
            and {*pointwise.outermost(one.formula)} <= {*pointwise.outermost(goal)}
        ]:
            yield pointwise.follows(goal, facts, *own)
    if is_alike := pointwise.is_best_pointwise(goal) and not told:
        yield descent.run()
    facts = with_facts(facts, told)
    if not is_plain and not is_op(goal, "eq"):
        yield side(goal, with_facts(facts, moments.of_each_mean(goal, facts, moments.in_range)))
    yield _by_normal_forms(goal, facts, search, solve)
    if not is_alike:
        yield descent.run()
    yield _by_stated_means(goal, facts, search, solve)


def _cancelled(goal: Term, facts: Facts) -> Term | None:
    """The comparison without its means in denominators, if they cancel as in `Pr[A and B]/Pr[B]*Pr[B]`."""
    if not is_comparison(goal) or not divides_by_a_mean(goal):
        return None
    plain = Op(goal.name, tuple(normal_form(one, ground(facts)) for one in goal.args))
    return None if divides_by_a_mean(plain) else plain


def _as_draws(formula: Term, search: Search) -> Theorem | None:
    """For a claim about independent variables, identical draws are written as any others."""
    general = uses(["draws"], *(one.proved.theorem.formula for one in search.lemmas), under_binders=True)
    laws = [
        identical_draws(*law.args)
        for law in uses(["iid"], formula, under_binders=True)
        if not law.loose and any(law.type == one.type for one in general)
    ]
    return rewritten(formula, laws) if laws else None


def _drawn_facts(facts: Facts, search: Search) -> Iterator[Theorem]:
    for fact in facts:
        if (same := _as_draws(fact.formula, search)) is not None:
            yield across(same, fact, forwards=True)


def _as_told(goal: Term, facts: Facts) -> Theorem | None:
    def settle(part: Term, known: Facts) -> Theorem | None:
        found = conclude_after_precheck(part, with_instances(known, part))
        return (
            pointwise.Descent(part, known, _as_told, False).run()
            if found is None and pointwise.has_like_sides(part)
            else found
        )

    return introduce(goal, facts, settle)


def _by_normal_forms(goal: Term, facts: Facts, search: Search, solve: Solve) -> Theorem | None:
    same = normalised(goal, facts)
    plain = goal if same is None else same.formula.children[1]

    def normal(more: Iterable[Theorem], known: Facts) -> Facts:
        return with_facts(
            known,
            (
                normal_fact(fact, facts) if is_random(fact.formula) and not is_given(fact.formula) else fact
                for fact in more
            ),
        )

    def decided(known: Facts) -> Theorem | None:
        theorem = _by_algebra(plain, tuple(fact for fact in known if fact not in replaced), search)
        return theorem if theorem is None or same is None else across(same, theorem, forwards=False)

    facts = with_facts(with_instances(facts, goal), facts)
    known = normal(facts, facts)
    replaced = {
        fact for fact in facts if is_random(fact.formula) and normal_fact(fact, facts).formula != fact.formula
    }
    known = normal(extremes.laws(goal, facts), known)
    told = normal(mean_rules.of_exponentials(plain, known, search, solve) if same is not None else (), ())
    if (theorem := _with_bounds(plain, known, told, search, solve)) is not None:
        return theorem if same is None else across(same, theorem, forwards=False)
    known = with_facts(known, told)
    known = normal(with_instances(known, plain), known)
    if (theorem := conclude_after_precheck(plain, ground(known))) is not None:
        return theorem if same is None else across(same, theorem, forwards=False)
    view = conj(
        plain,
        *(fact.formula for fact in ground(known) if fact not in replaced and is_comparison(fact.formula)),
    )
    if is_op(plain, "eq") and (theorem := decided(known)) is not None:
        return theorem
    known = normal(moments.of_each_mean(view, known, moments.in_range), known)
    known = with_facts(known, moments.of_sums(view, known))
    if (theorem := decided(known)) is not None:
        return theorem
    more = normal(moments.of_each_mean(view, known, moments.between_moments), known)
    if len(more) > len(known) and (theorem := decided(more)) is not None:
        return theorem
    if same is not None and pointwise.has_like_sides(plain):
        theorem = pointwise.Descent(plain, known, lambda part, inner: solve(part, inner, search), False).run()
    return None if theorem is None or same is None else across(same, theorem, forwards=False)


def _with_bounds(goal: Term, facts: Facts, told: Facts, search: Search, solve: Solve) -> Theorem | None:
    """With the bound that a rule gives in the place of each term, which algebra then need not see."""
    wanted = {pair for pair in polarities(goal) if is_op(pair[0], "prod", "prob", "mean")}
    used: dict[Term, tuple[Term, Theorem]] = {}
    for fact in (one for one in told if is_op(one.formula, "le")):
        small, large = fact.formula.children
        for part, bound, sign in ((small, large, -1), (large, small, 1)):
            is_a_bound = not is_op(bound, "prob", "mean", "prod") and rational(bound) is None
            # Means of the goal may cancel in a quotient, as they do in Cantelli's bound.
            is_new = divides_by_a_mean(bound) or not any(one in subterms(bound) for one, _ in wanted)
            if (part, sign) in wanted and is_a_bound and is_new:
                used[part] = bound, fact
    if not used:
        return None
    variant = replace(goal, {part: bound for part, (bound, _) in used.items()})
    rules = search.rules - {"union_bound"} if uses(["prob"], variant, under_binders=True) else frozenset()
    found = solve(variant, facts, changed(search, rules=rules, lemmas=search.lemmas if rules else ()))
    return (
        None if found is None else pointwise.follows(goal, facts, found, *(fact for _, fact in used.values()))
    )


def _by_algebra(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    own = by_means, by_means_at_last, by_existence
    methods = search.methods._replace(part=tuple(one for one in search.methods.part if one not in own))

    def settle(plain: Term, known: Facts) -> Theorem | None:
        has_sums = bool(uses(("sum", "prod"), plain, *(fact.formula for fact in ground(known))))
        effort = "quick" if search.effort == "linear" else search.effort
        if not has_sums:
            return prove(plain, with_instances(known, plain), "full" if effort == "full" else "quick")
        inner = Search(methods, effort=effort, on_vectors=has_sums, on_events=search.on_events)
        return inner.settle(plain, known)

    return abstraction.by_algebra(goal, tuple(fact for fact in facts if _may_help(fact.formula)), settle)


def _may_help(formula: Term) -> bool:
    return not is_op(formula, "exists") and not uses(["limit"], formula, under_binders=True)


def _by_stated_means(goal: Term, facts: Facts, search: Search, solve: Solve) -> Theorem | None:
    """A mean of the goal against one that a fact speaks of, pointwise."""
    stated = [fact.formula for fact in ground(facts) if is_comparison(fact.formula)]
    others = [part for part in uses(("mean", "inf"), *stated) if part not in subterms(goal)]
    own = [
        (part, sign)
        for part, sign in dict.fromkeys(polarities(goal))
        if is_op(part, "mean", "inf") and part in pointwise.varying(goal, facts)
    ]
    pairs = (
        (a, sign, b) for (a, sign), b in product(own, others) if a.name == b.name and a.args[0] == b.args[0]
    )
    plain = changed(search, rules=search.rules & {"inclusion"}, lemmas=())
    found: list[Theorem] = []
    for one, sign, other in islice(pairs, _MOST_PAIRS):
        wanted = le(one, other) if sign < 0 else le(other, one)
        found += successes(
            [pointwise.Descent(wanted, facts, lambda part, known: solve(part, known, plain), False).run()]
        )
    return _by_normal_forms(goal, with_facts(facts, found), search, solve) if found else None
