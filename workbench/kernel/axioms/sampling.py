"""Independent draws from one distribution.

Each rule takes an event or a quantity of a single draw as a whole term, and binds the sample itself.
So what it is given cannot depend on the sample: this is why none of them applies to a trained hypothesis.
"""

from __future__ import annotations

from ..build import conj, eq, for_all_in, function, ge, implies, integer_range, is_natural, le
from ..sorts import REAL
from ..terms import Term, op
from ..theorem import rule
from .probability import on_outcomes, surely


def _total(quantity: Term, size: Term, sample: Term) -> Term:
    summand = function("i", REAL, lambda i: quantity(sample(i)), quantity, sample)
    return op("sum", integer_range(1, size), summand)


@rule
def sample_carrier(source: Term, size: Term, sample: Term) -> Term:
    """A sample can occur just if each of its draws can."""
    draws = for_all_in(integer_range(1, size), lambda i: op("carrier", source, sample(i)), source, sample)
    return implies(is_natural(size), eq(op("carrier", op("iid", source, size), sample), draws))


@rule
def independence(source: Term, size: Term, event: Term) -> Term:
    """All of m draws fall into an event with its probability to the power m."""
    sampling, places = op("iid", source, size), integer_range(1, size)
    each = on_outcomes(sampling, lambda s: for_all_in(places, lambda i: event(s(i)), event, s), event)
    return implies(is_natural(size), eq(op("prob", sampling, each), op("prob", source, event) ** size))


@rule
def sample_mean(source: Term, size: Term, quantity: Term) -> Term:
    """The average of a bounded quantity over the sample has the quantity's own expectation."""
    sampling = op("iid", source, size)
    average = on_outcomes(sampling, lambda s: _total(quantity, size, s) / size, quantity)
    conditions = conj(is_natural(size), ge(size, 1), op("bounded", source, quantity))
    unbiased = eq(op("mean", sampling, average), op("mean", source, quantity))
    return implies(conditions, conj(op("bounded", sampling, average), unbiased))


@rule
def hoeffding(source: Term, size: Term, quantity: Term, deviation: Term, above: bool) -> Term:
    """An average of m terms in [0, 1] is t or more above (or below) its mean w.p. at most exp(-2mt²)."""
    sampling, mean = op("iid", source, size), op("mean", source, quantity)

    def strays(sample: Term) -> Term:
        average = _total(quantity, size, sample) / size
        return ge(average - mean if above else mean - average, deviation)

    in_range = surely(source, lambda z: conj(le(0, quantity(z)), le(quantity(z), 1)), quantity)
    conditions = conj(is_natural(size), ge(size, 1), ge(deviation, 0), in_range)
    chance = op("prob", sampling, on_outcomes(sampling, strays, quantity, deviation))
    return implies(conditions, le(chance, op("exp", -2 * size * deviation**2)))


@rule
def independent_product(source: Term, size: Term, quantity: Term) -> Term:
    """A product of independent factors exp(g(draw)) has the product of their expectations."""
    sampling = op("iid", source, size)
    product = on_outcomes(sampling, lambda s: op("exp", _total(quantity, size, s)), quantity)
    factor = on_outcomes(source, lambda z: op("exp", quantity(z)), quantity)
    conditions = conj(is_natural(size), op("bounded", source, quantity))
    return implies(conditions, eq(op("mean", sampling, product), op("mean", source, factor) ** size))
