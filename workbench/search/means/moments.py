"""What is known of a mean without being asked: its range, and the inequalities between second moments."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ...kernel.axioms.sampling import coin_mean
from ...kernel.axioms.sums import termwise
from ...kernel.terms import Num, Op, Term, lam, op
from ...kernel.theorem import Theorem
from ..facts import Facts, apply, successes
from ..foundation.events import probability_range
from ..foundation.means import mean_at_least, mean_at_most
from ..foundation.moments import above_exp_of_mean, between_ends, cauchy_schwarz
from ..shapes import is_op, uses
from ..sums.linear_forms import ONE
from .normal_forms import conditions, is_random
from .ranges import ends
from .stated import given, within


def of_each_mean(
    term: Term, facts: Facts, told: Callable[[Op, Facts], Iterable[Theorem]]
) -> Iterator[Theorem]:
    """What is told of each mean in the term. Inside a sum or a product it holds for every index."""
    for part in uses(("mean", "prob", "sum", "prod"), term):
        if part.name in ("mean", "prob"):
            yield from told(part, facts)
        elif is_random(part):
            here = within(part, facts)
            yield from map(here.closed, of_each_mean(here.body, here.facts, told))


def in_range(mean: Op, facts: Facts) -> Iterator[Theorem]:
    if mean.name == "prob":
        yield probability_range(*mean.args)
        return
    if is_op(mean.args[0], "coin"):
        yield from successes([given(coin_mean(*mean.args), facts)])
    here = within(mean, facts)
    for law, end in zip(
        (mean_at_least, mean_at_most), ends(here.body, frozenset([here.x]), here.facts), strict=True
    ):
        yield from successes([None if end is None else apply(law(*mean.args, end), facts, conditions)])


def between_moments(mean: Op, facts: Facts) -> Iterator[Theorem]:
    law, here = mean.args[0], within(mean, facts)
    rules = []
    match here.body:
        case Op("pow", (base, Num(power))) if power in (2, 4):
            root = base if power == 2 else base**2
            rules += [
                cauchy_schwarz(law, lam(here.x, part), lam(here.x, ONE)) for part in (root, op("abs", root))
            ]
            low, high = ends(root, frozenset([here.x]), here.facts)
            rules += [] if low is None or high is None else [between_ends(law, lam(here.x, root), low, high)]
        case Op("abs" | "sqrt", _):
            rules.append(cauchy_schwarz(law, mean.args[1], lam(here.x, ONE)))
        case Op("mul", (one, other)):
            rules.append(cauchy_schwarz(law, lam(here.x, one), lam(here.x, other)))
        case Op("exp", (exponent,)):
            rules.append(above_exp_of_mean(law, lam(here.x, exponent)))
    yield from successes(apply(rule, facts, conditions) for rule in rules)


def of_sums(term: Term, facts: Facts) -> Iterator[Theorem]:
    """A sum of means, or of outcomes, lies between the sums of the ends of their ranges."""
    outcomes = {fact.formula.args[1] for fact in facts if is_op(fact.formula, "carrier")}
    for total in (part for part in uses(["sum"], term) if is_random(part) or outcomes & part.free):
        here, over = within(total, facts), total.args[0]
        if uses(["sum"], here.body):
            continue
        limits = ends(here.body, frozenset([here.x]), here.facts)
        for sign, end in ((ONE, limits[0]), (-ONE, limits[1])):
            if end is not None:
                yield from successes(
                    [apply(termwise(over, -sign * end, (sign,), total.args[1:], False), facts, conditions)]
                )
