"""Facts about finite sums beyond comparing them term by term: single terms, ranges, swapping, pairing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from ...kernel.axioms.expectation import mean_of_sum
from ...kernel.axioms.logic import rewrite
from ...kernel.axioms.sums import last_term, more_terms, only_term, paired_terms, single_term, swapped_sums
from ...kernel.build import as_range, open_function, rational, variables
from ...kernel.sorts import REAL
from ...kernel.terms import App, Op, Term, lam, replace, subterms
from ...kernel.theorem import Theorem
from ..facts import Facts, Prove, apply, successes
from ..quantifiers.matching import match
from ..shapes import is_op, uses
from .infima import attaining
from .termwise import aggregates

_MAX_MEMBERS = 3


def sum_facts(totals: Sequence[Op], goal: Term, facts: Facts, prove: Prove) -> Iterator[Theorem]:
    sums = [total for total in totals if total.name == "sum"]
    for total in sums:
        if (ends := as_range(total.args[0])) is not None and _ends_in_a_step(ends[1]):
            yield last_term(*ends, total.args[1])
    instances = (*_of_one(totals, goal, facts), *_of_two(sums))
    yield from successes(apply(instance, facts, prove) for instance in instances)


def rearrangements(goal: Term) -> Iterator[Theorem]:
    """The instances that a comparison's own form asks for: its sums swapped, paired or cut to one term."""
    match goal:
        case Op("le", (term, Op("sum") as total)) | Op("ge", (Op("sum") as total, term)):
            yield from as_single_term(term, total)
    for one, other in permutations(aggregates(goal), 2):
        if other.name == "sum":
            if one.args[1].children[0].children[:1] == other.args[:1]:
                yield from swapped(one)
            yield from _paired(other, one)


def as_single_term(term: Term, total: Op) -> Iterator[Theorem]:
    (over, summand), (x, body) = total.args, open_function(total.args[1], term, total)
    for found in match(body, term, {x}, {}):
        if x in found and summand(found[x]) == term:
            yield single_term(over, summand, found[x])


def only_terms(equation: Term) -> Iterator[Theorem]:
    """For a side that is a sum in which all terms but one may vanish."""
    for side in equation.children:
        if is_op(side, "sum"):
            members = singled_out(*open_function(side.args[1], side))
            yield from (only_term(side.args[0], side.args[1], member) for member in members)


def same_sums(goal: Term, facts: Facts) -> Iterator[Theorem]:
    """A sum of the goal is a sum of the facts if one of its variables has the right value."""
    stated = uses(["sum"], *(fact.formula for fact in facts))
    for own in uses(["sum"], goal):
        for x, other in product(variables([own.args[1]]), stated):
            if x.type == REAL and other != own and other.args[0] == own.args[0]:
                for found in islice(match(own, other, (x,), {}), 1):
                    if x in found and replace(own, found) == other:
                        yield rewrite(own, (x,), (found[x],))


def _ends_in_a_step(high: Term) -> bool:
    return rational(high) in (-1, 0, 1) or is_op(high, "add", "sub")


def _of_one(totals: Sequence[Op], goal: Term, facts: Facts) -> Iterator[Theorem]:
    for total in totals:
        over, summand = total.args
        yield from swapped(total)
        if total.name == "sum":
            for member in singled_out(*open_function(summand, total)):
                yield only_term(over, summand, member)
                yield single_term(over, summand, member)
            known = (fact.formula for fact in facts)
            members = [fact.argument for fact in known if isinstance(fact, App) and fact.function == over]
            shown = [member for member in members[:_MAX_MEMBERS] if summand(member) in subterms(goal)]
            extremes = (part for part in uses(("inf", "least"), goal) if part.args[0] == over)
            for member in (*shown, *map(attaining, extremes)):
                yield single_term(over, summand, member)


def singled_out(x: Term, body: Term) -> Iterator[Term]:
    """Each k for which the summand asks whether x = k."""
    for part in uses(("eq", "ne"), body, under_binders=True):
        other = part.args[part.args[0] == x]
        if x in part.args and not other.loose and x not in other.free:
            yield other


def _of_two(sums: Sequence[Op]) -> Iterator[Theorem]:
    for one, other in permutations(sums, 2):
        if one.args[1] == other.args[1]:
            yield more_terms(one.args[0], other.args[0], one.args[1])
        else:
            yield from _paired(one, other)


def swapped(total: Op) -> Iterator[Theorem]:
    """A sum or expectation of a sum, in the other order."""
    x, body = open_function(total.args[1], total)
    if is_op(body, "sum") and x not in body.args[0].free:
        y, entry = open_function(body.args[1], total, x)
        if total.name == "sum":
            yield swapped_sums(total.args[0], body.args[0], lam(x, lam(y, entry)))
        else:
            yield mean_of_sum(total.args[0], body.args[0], lam(y, lam(x, entry)))


def _paired(one: Op, other: Op) -> Iterator[Theorem]:
    """Where each term of `other` is the term of `one` at a partner."""
    if one.args[0] == other.args[0]:
        x, body = open_function(other.args[1], one, other)
        for part in subterms(body):
            is_partner = part.type == x.type and part != x and x in part.free and not part.loose
            if is_partner and one.args[1](part) == body:
                yield paired_terms(one.args[0], one.args[1], lam(x, part))
