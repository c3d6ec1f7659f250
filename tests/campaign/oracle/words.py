"""What each word means. New notation is a row here: the reader and the evaluator go by these tables."""

from fractions import Fraction
from functools import partial

from . import arithmetic, chance, kinds, learning, matrices, sequences, shattering, vectors
from .limits import NoOpinion, known, maybe, require
from .things import Function, Set, Vector, all_members, finite_set, image, intersection, key, those, union


def plain(function):
    """For one that has no use for the evaluator, which counts steps and does arithmetic."""
    return lambda _, *arguments: function(*arguments)


def _of_numbers(name):
    return lambda meaning, *numbers: meaning.applied(name, *numbers)


def _of_vectors(function):
    return lambda meaning, *arguments: function(meaning.applied, *arguments)


def _point(*coordinates):
    return Vector(coordinates) if all(map(arithmetic.is_number, coordinates)) else coordinates


def _size(meaning, x):
    return Fraction(len(all_members(x))) if isinstance(x, Set) else meaning.applied("abs", x)


def _measurable(x):
    """All is, where distributions have finite support. An infinite class needs more than that."""
    return not isinstance(x, Set) or known(x.listed) is not None


# `word(a, b)`, from the evaluator and the values of the arguments.
CALLS = {name: _of_numbers(name) for name in arithmetic.FUNCTIONS if name not in ("e", "pi", "^")} | {
    "abs": _size,
    "indicator": plain(Fraction),
    "finite": plain(lambda members: known(members.is_finite)),
    "measurable": plain(_measurable),
    "uniform": plain(learning.uniform),
    "relabelled": plain(learning.relabelled),
    "countable": plain(lambda members: known(members.is_finite or None)),
    "replaced": plain(chance.replaced),
    "loss": plain(learning.loss_at),
    "R": plain(learning.risk),
    "Rhat": plain(learning.training_error),
    "shatters": shattering.shatters,
    "labelings": shattering.labelings,
    "growth": shattering.growth,
    "VCdim": shattering.dimension,
    "dot": _of_vectors(vectors.dot),
    "norm": _of_vectors(vectors.norm),
    "identity": plain(matrices.identity),
    "trace": _of_vectors(matrices.trace),
    "invertible": plain(matrices.invertible),
    "convex": vectors.convex,
    "lipschitz": vectors.lipschitz,
    "subgradient": vectors.subgradient,
}
# The same, for what the reader makes of brackets, kinds and the setting.
FORMS = {
    "point": plain(_point),
    "several": plain(lambda *things: things),
    "max norm": _of_vectors(vectors.max_norm),
    "frobenius": _of_vectors(matrices.frobenius),
    "transpose": plain(matrices.transpose),
    "matrices": plain(matrices.matrices),
    "factorial": plain(sequences.factorial),
    "sequence": plain(sequences.sequence),
    "from": plain(kinds.integers_from),
    "union": plain(union),
    "intersect": plain(intersection),
    "list": plain(lambda *members: finite_set(members)),
    "range": plain(kinds.integer_range),
    "subsets": plain(kinds.subsets),
    "functions": plain(kinds.functions),
    "tuples": plain(kinds.tuples),
    "distributions": plain(learning.distributions),
    "examples": plain(learning.examples),
    "coin": plain(chance.coin),
    "laws": plain(chance.laws),
    "tuples of": plain(chance.tuples_of),
    "outcomes": plain(chance.outcomes),
    "samples": plain(learning.samples),
    "learners": plain(learning.learners),
    "possible samples": plain(learning.possible_samples),
    "best members": plain(learning.best_members),
    "length": plain(lambda sample: Fraction(len(sample))),
    "draws": learning.draws,
    "erm": learning.erm,
}
# The current loss, distribution or sample, which these take before their written arguments.
UNWRITTEN = {"R": ["#loss", "D"], "Rhat": ["#loss", "S"], "loss": ["#loss"]}


def _quantifier(decisive, meaning, members, body):
    # Every instance is looked at, since each must be defined.
    truths = {maybe(body, x) for x in meaning.tried(members)}
    if decisive in truths:
        return decisive
    if members.listed is None or None in truths:
        raise NoOpinion
    return not decisive


def _fold(operation, start, meaning, members, body):
    result = Fraction(start)
    for x in all_members(members):
        result = meaning.applied(operation, result, body(x))
    return result


def _sum(meaning, members, body):
    if members.first is not None:
        return sequences.series(meaning, members.first, body)
    return _fold("+", 0, meaning, members, body)


def _extreme(name, meaning, members, body):
    require(known(members.listed))
    return meaning.applied(name, *map(body, members.listed))


def _some(meaning, members, body):
    """Any choice will do that depends on the set alone, but no conclusion may rest on which it is."""
    fitting = known(those(members, body).listed)
    require(fitting)
    if len(fitting) == 1:
        return fitting[0]
    if any(key(x) is None for x in fitting) or not meaning.may_choose:
        raise NoOpinion
    return max(fitting, key=lambda x: sorted(map(str, x.listed)) if isinstance(x, Set) else str(x))


def _mean(meaning, distribution, body):
    total = Fraction(0)
    for outcome, share in distribution.chances:
        value = body(outcome)
        if value is not False:
            total = meaning.applied(
                "+", total, share if value is True else meaning.applied("*", share, value)
            )
    return total


# `word(x in T: body)`, from the evaluator, the value of T, and the body as a function of x.
BINDERS = {
    "sum": _sum,
    "prod": partial(_fold, "*", 1),
    "min": partial(_extreme, "min"),
    "inf": partial(_extreme, "min"),
    "max": partial(_extreme, "max"),
    "sup": partial(_extreme, "max"),
    "some": _some,
    "function": plain(lambda domain, body: Function(body, domain)),
}
BINDING_FORMS = {
    "forall": partial(_quantifier, False),
    "exists": partial(_quantifier, True),
    "those": plain(those),
    "image": plain(image),
    "mean": _mean,
    "independent": chance.independent,
    "families": plain(chance.families),
    "common": plain(chance.common),
    "entries": plain(sequences.remembered),
    "together": plain(lambda _, body: sequences.together(body)),
}
