"""`conditioning` and `symmetry`: the same mean, with its draws in another order, traded or flipped."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace as changed
from functools import partial
from itertools import islice, permutations

from ...kernel.axioms.expectation import mean_of_indicator
from ...kernel.axioms.measures import swap
from ...kernel.build import TRUE, eq, indicator, open_function
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import App, Bound, Lam, Term, Var, lam, op, shift, subterms
from ...kernel.theorem import Theorem, conjunct, detach, generalize, named
from ...language.model.randomness import SIGN
from ..facts import Facts, across, apply, scope, with_facts
from ..foundation.exchanging import flipping_signs, trading_one, trading_places
from ..foundation.means import same_mean
from ..foundation.products import as_draws, for_draws, for_iid
from ..means import measurability
from ..means.chains import chain_of, laws_of
from ..means.normal_forms import conditions
from ..means.ranges import bound_of, size
from ..means.stated import inside
from ..shapes import is_op, uses
from ..sums.simplifying import rewritten
from .deviations import Solve
from .method import Fit, Search

# From a mean and the facts to an equation with the mean on its left.
_Move = Callable[[Term, Facts], Theorem | None]
_MOST_FORMS = 8


def by_symmetry(goal: Term, facts: Facts, search: Search, solve: Solve) -> Iterator[Theorem | None]:
    rule = "symmetry" if "symmetry" in search.rules else "conditioning"
    if rule not in search.rules:
        return
    rest = changed(search, rules=search.rules - {"symmetry", "conditioning"} | {"linearity"})
    means = sorted(uses(("mean", "prob"), goal), key=lambda one: len(uses(["ite"], one, under_binders=True)))
    mover = _Mover(goal, search, rule)
    plans = [(mean, moves) for mean in means for moves in mover.plans(mean, facts)]
    for mean, (_, moves) in islice(sorted(plans, key=lambda plan: plan[1][0]), _MOST_FORMS):
        chain: list[Theorem] = []
        for move in moves:
            if (step := move(chain[-1].formula.children[1] if chain else mean, facts)) is None:
                break
            chain.append(step)
        else:
            same = conclude(eq(mean, chain[-1].formula.children[1]), chain)
            whole = None if same is None else rewritten(goal, [named(same, rule)])
            found = None if whole is None else solve(whole.formula.children[1], facts, rest)
            yield None if whole is None or found is None else across(whole, found, forwards=False)


def _at_depth(depth: int, move: _Move) -> _Move:
    def deeper(mean: Term, facts: Facts) -> Theorem | None:
        law, function = mean.children
        here = inside(law, function, facts)
        if (each := _at_depth(depth - 1, move)(here.body, here.facts)) is None:
            return None
        return conjunct(
            detach(same_mean(law, function, lam(here.x, each.formula.children[1])), here.closed(each)), 1
        )

    return deeper if depth else move


def _counted(prob: Term, _facts: Facts) -> Theorem | None:
    same = mean_of_indicator(*prob.children)
    return conclude(eq(prob, same.formula.children[0]), [same])


def _table(mean: Term) -> Term:
    x, inner = open_function(mean.children[1])
    return lam(x, inner.children[1])


class _Mover:
    def __init__(self, goal: Term, search: Search, rule: str) -> None:
        self._goal, self._search, self._rule = goal, search, rule

    def plans(self, mean: Term, facts: Facts) -> Iterator[tuple[int, list[_Move]]]:
        """Lists of moves, each with a rank: the likelier to help, the lower."""
        chain = chain_of(mean)
        laws, others = (
            laws_of(mean),
            [laws_of(one) for one in uses(("mean", "prob"), self._goal) if one != mean],
        )
        start = [_at_depth(len(laws) - 1, _counted)] * (chain.body.type != REAL)
        for order in permutations(range(len(laws))) if len(laws) < 5 else ():
            moves, after = [*start, *self._reordering(order)], [laws[place] for place in order]
            is_alike = len(set(laws)) < len(laws)
            if len(moves) > len(start) and (self._rule == "conditioning" or after in others or not others):
                yield 2 * (after not in others) + (after == laws and not is_alike), moves
            if self._rule == "symmetry" and all(
                laws[a] != laws[b] for k, a in enumerate(order) for b in order[k:] if b < a
            ):
                yield from (
                    (rank + len(moves) // 3, [*moves, move]) for rank, move in self._trades(after, facts)
                )

    def _reordering(self, order: Sequence[int]) -> Iterator[_Move]:
        current = sorted(order)
        for place, wanted in enumerate(order):
            for depth in reversed(range(place, current.index(wanted))):
                current[depth : depth + 2] = current[depth + 1], current[depth]
                yield _at_depth(depth, self._swapped)

    def _trades(self, laws: list[Term], facts: Facts) -> Iterator[tuple[int, _Move]]:
        """On the last one or two of the means."""
        i, depth = Var("i#place"), len(laws) - 2
        if is_op(laws[-1], "iid") and laws[-1].args[0] == SIGN:
            for flipped in (*(lam(i, eq(i, k)) for k in self._places()), lam(i, TRUE)):
                yield 1, _at_depth(depth + 1, partial(self._flipped, flipped))
        if depth < 0 or (draws := as_draws(laws[-2])) is None:
            return
        if laws[-1] == laws[-2]:
            signs = op("iid", SIGN, draws[1])
            if signs in laws[:-2] or any(signs in fact.formula.children for fact in facts):
                yield 0, _at_depth(depth, self._by_signs)
            for places in self._sets():
                yield -1, _at_depth(depth, partial(self._traded, trading_places, places))
        for k in self._places():
            if draws[0](k) == laws[-1]:
                yield 0, _at_depth(depth, partial(self._traded, trading_one, k))

    def _tests(self) -> Iterator[tuple[Var, Term]]:
        """The conditions on an index by which the goal chooses between two examples or signs."""
        i = Var("i#place")
        for choice in uses(["ite"], self._goal, under_binders=True):
            test = choice.args[0]
            if choice != indicator(test) and len(test.loose) == 1 and min(test.loose)[1] == REAL:
                yield i, Lam(REAL, shift(test, -min(test.loose)[0]), "i")(i)

    def _sets(self) -> list[Term]:
        return list(dict.fromkeys(lam(i, test) for i, test in self._tests()))

    def _places(self) -> list[Term]:
        found = [
            test.args[test.args[0] == i] for i, test in self._tests() if is_op(test, "eq") and i in test.args
        ]
        parts = (
            part
            for part in subterms(self._goal)
            if isinstance(part, App) and isinstance(part.function, Bound)
        )
        return list(
            dict.fromkeys(
                (*found, *(p.argument for p in parts if p.argument.type == REAL and not p.argument.loose))
            )
        )

    def _applied(self, rule: Theorem, mean: Term, facts: Facts) -> Theorem | None:
        asked: list[Term] = []

        def settle(goal: Term, known: Facts) -> Theorem | None:
            asked.append(goal)
            return (measurability.by_form if is_op(goal, "measurable") else conditions)(goal, known)

        if (found := apply(rule, facts, settle)) is None:
            self._search.fits.append(Fit(self._rule, mean, asked[-1]))
        return found if found is None or not is_op(found.formula, "and") else conjunct(found, 1)

    def _swapped(self, mean: Term, facts: Facts) -> Theorem | None:
        inner = open_function(mean.children[1])[1]
        return self._applied(swap(mean.children[0], inner.children[0], _table(mean)), mean, facts)

    def _flipped(self, places: Term, mean: Term, facts: Facts) -> Theorem | None:
        law, function = mean.children
        return self._applied(for_iid(flipping_signs(law.children[1], function, places), law), mean, facts)

    def _by_signs(self, mean: Term, facts: Facts) -> Theorem | None:
        law, i = op("iid", SIGN, mean.children[0].children[1]), Var("i#place")
        signs = next(
            fact.formula.children[1]
            for fact in reversed(facts)
            if fact.formula.children[:1] == (law,) and is_op(fact.formula, "carrier")
        )
        return self._traded(trading_places, lam(i, eq(signs(i), -1)), mean, facts)

    def _traded(self, law: Callable[..., Theorem], where: Term, mean: Term, facts: Facts) -> Theorem | None:
        table = _table(mean)
        x, row = open_function(table, *scope(facts))
        y, entry = open_function(row, x, *scope(facts))
        if (small := size(entry, frozenset([x, y]), facts)) is None:
            return None
        known = with_facts(facts, [generalize(generalize(small, y), x)])
        return self._applied(for_draws(law, mean.children[0], table, where, bound_of(small)), mean, known)
