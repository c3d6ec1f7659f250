"""Half-spaces and their Boolean combinations: rank, linear dependence and arrangements of hyperplanes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from math import gcd, lcm
from operator import add

from flint import fmpq, fmpq_mat

from ...kernel.build import rational
from ...kernel.oracles import linear
from ...kernel.oracles.classes import FormulaClass, class_term, set_term
from ...kernel.oracles.combinations import combined_arrangements, combined_labelings
from ...kernel.oracles.expansion import as_inequality, integer_matrix, score_parts, summands, varying_rank
from ...kernel.oracles.linear import Scores, independent_columns, linear_scores
from ...kernel.oracles.witnesses import Pattern, demand, labeler
from ...language.model.class_terms import number_text
from ...language.printing.plain_text import to_text
from ..arithmetic.quotients import fraction
from .any_formula import MANY_POINTS
from .candidates import simple_points
from .findings import Bound, Bounds, Finding, Sample, counted, lower_bound, upper_bound
from .models import member_text, rational_member, solve

_MAX_ARRANGEMENT_STEPS = 30_000_000
_MAX_SHOWN_SCORE = 60
_POINTS_AT_ONCE = 100
_Values = Sequence[Fraction]


def _whole_numbers(values: _Values) -> tuple[Fraction, ...]:
    """The values times a positive number, as small integers."""
    scale = Fraction(lcm(*(v.denominator for v in values)), gcd(*(v.numerator for v in values)) or 1)
    return tuple(value * scale for value in values)


def _dependence(scores: Scores) -> tuple[Fraction, ...]:
    """A weight for each point, with which the feature vectors add up to 0."""
    # The extra 0 keeps the matrix from being empty when the class has no parameter.
    vectors = integer_matrix([(*row, fmpq(0)) for row in scores.features]).transpose()
    weights = [Fraction(int(row[0])) for row in vectors.nullspace()[0].tolist()]
    constant = _constant(scores, weights)
    turn = constant > 0 or (constant == 0 and min(weights) >= 0)
    return _whole_numbers([-weight if turn else weight for weight in weights])


def _first(scores: Scores, indices: Sequence[int]) -> Scores:
    """The scores at the first of these points. One more than there are parameters are already dependent."""
    indices = indices[: len(scores.features[0]) + 1]
    features, offsets = zip(*((scores.features[i], scores.offsets[i]) for i in indices), strict=True)
    return Scores(features, offsets, scores.flipped)


def _constant(scores: Scores, weights: _Values) -> Fraction:
    return sum((w * fraction(c) for w, c in zip(weights, scores.offsets, strict=True)), Fraction(0))


def _forced_out(scores: Scores, weights: _Values) -> int:
    return sum(1 << i for i, weight in enumerate(weights) if weight and (weight > 0) != scores.flipped)


def _score_sentence(data: FormulaClass) -> str:
    inequality = as_inequality(data.body)
    score = "the difference of the inequality's sides"
    if inequality and inequality.score.size <= _MAX_SHOWN_SCORE:
        larger, smaller = inequality.score.children[:: -1 if inequality.flipped else 1]
        # A built-in class nests its sum as a balanced tree, which would print with brackets.
        larger = reduce(add, summands(larger))
        score = to_text(larger if rational(smaller) == 0 else larger - smaller)
    return f"Label 1 means s {'>' if inequality and inequality.flipped else '>='} 0, where s is {score}."


def _obstacle(sample: Sample, scores: Scores, labeling: int, indices: Sequence[int]) -> str:
    scores = _first(scores, indices)
    indices, weights = indices[: len(scores.offsets)], _dependence(scores)
    labeling = sum((labeling >> index & 1) << i for i, index in enumerate(indices))
    if any((labeling ^ _forced_out(scores, weights)) >> i & 1 for i, weight in enumerate(weights) if weight):
        weights = tuple(-weight for weight in weights)
    members = set_term(sample.family, [sample.points[index] for index in indices])
    linear.linear_dependence(sample.family, members, labeling, weights)
    sides: tuple[list[str], list[str]] = [], []
    for index, weight in enumerate(weights):
        if weight:
            factor = "" if abs(weight) == 1 else f"{number_text(abs(weight))}*"
            name = sample.name(indices[index]).strip("()").replace(", ", ",")
            sides[labeling >> index & 1].append(f"{factor}s({name})")
    right, left = (" + ".join(side) for side in sides)
    if constant := _constant(scores, weights):
        right = f"{right} - {number_text(-constant)}" if right else number_text(constant)
    return f"{left or 0} = {right or 0} for all parameters, but these labels make the left side larger."


def _by_elimination(scores: Scores) -> Callable[[int], _Values | None]:
    """For independent points: the parameters that make each score 1 or -1."""

    @cache
    def inverse() -> tuple[list[int], fmpq_mat]:
        basis = independent_columns(integer_matrix(scores.features))
        return basis, fmpq_mat([[row[j] for j in basis] for row in scores.features]).inv()

    def member(labeling: int) -> _Values:
        basis, matrix = inverse()
        targets = [
            (1 if labeling >> i & 1 != scores.flipped else -1) - c for i, c in enumerate(scores.offsets)
        ]
        values = dict(zip(basis, (matrix * fmpq_mat(len(targets), 1, targets)).entries(), strict=True))
        return [fraction(values.get(j, fmpq(0))) for j in range(len(scores.features[0]))]

    return member


def _by_solver(sample: Sample, labeling: int) -> _Values | None:
    """Z3 is slow on many points. It gets a few, and then some of those that its answer labels wrongly."""
    data = sample.formula
    labeling_by, chosen, wrong = labeler(data, sample.points), 0, sample.possible - 1
    while wrong and not wrong & chosen:
        indices = [i for i, label in enumerate(sample.text(wrong)) if label == "1"]
        chosen |= sum(1 << i for i in indices[:: len(indices) // _POINTS_AT_ONCE + 1])
        wanted = demand(data, sample.points, Pattern(chosen, labeling))
        member = rational_member(solve(wanted, data.parameters))
        if member is None or (given := labeling_by(member)) is None:
            return None
        wrong = given ^ labeling
    return member


def _witness(
    sample: Sample, labeling: int, search: Callable[[int], _Values | None] | None = None, scale: bool = False
) -> dict[str, str] | None:
    """Checked parameters for the labeling, by default from Z3. With `scale`, they are made whole numbers."""
    data = sample.formula
    if (values := search(labeling) if search else _by_solver(sample, labeling)) is None:
        return None
    member = _whole_numbers(values) if scale else tuple(values)
    return member_text(data.parameters, member) if labeler(data, sample.points)(member) == labeling else None


def labelings(sample: Sample) -> Iterator[Finding]:
    data, size = sample.formula, sample.size
    if not size or not (scores := linear_scores(data, sample.points)):
        return
    terms, rank = (sample.family, sample.members), integer_matrix(scores.features).rank()
    lead = f"{_score_sentence(data)} At each point s is a linear function of the parameters"
    witness = partial(_witness, sample, scale=not any(scores.offsets))
    if rank == size:
        reason = f"{lead}, and these functions are linearly independent, so they can be given any signs."
        witness = partial(witness, search=_by_elimination(scores))
        yield Finding(sample, (linear.full_rank(*terms),), 2**size, 2**size, reason, witness=witness)
        return
    obstacle = partial(_obstacle, sample, scores)
    weights = _dependence(_first(scores, range(size)))
    missing = _forced_out(scores, weights)
    theorem = linear.linear_dependence(*terms, missing, weights + (Fraction(0),) * (size - len(weights)))
    reason = f"{lead}, and these functions have rank {rank} on {counted(size, 'point')}."
    yield Finding(sample, (theorem,), 0, 2**size - 1, reason, ruled_out=(missing,), obstacle=obstacle)
    if linear.arrangement_steps(scores) <= _MAX_ARRANGEMENT_STEPS:
        theorem, realised = linear.arrangement(*terms), linear.linear_labelings(scores)
        count = len(realised)
        yield Finding(sample, (theorem,), count, count, reason, realised, witness=witness, obstacle=obstacle)


def labelings_of_combination(sample: Sample) -> Iterator[Finding]:
    """For comparisons that are each linear in the parameters, as those of boxes and intervals are."""
    if sample.size < MANY_POINTS:
        return
    if (found := combined_labelings(sample.formula, sample.points)) and found.exact:
        reason = (
            "At each point each comparison is linear in the parameters. The labels were read off every cell "
            "and boundary into which these hyperplanes cut the space of parameters."
        )
        theorem, count = combined_arrangements(sample.family, sample.members), len(found.labelings)
        witness = partial(_witness, sample)
        yield Finding(sample, (theorem,), count, count, reason, found.labelings, witness=witness)


def dimension(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    if (parts := score_parts(data)) is None:
        return
    family, rank = class_term(data), varying_rank(parts)
    reason = (
        "A label is the sign of one score, and as the parameters vary, the score moves in a space of "
        f"functions of dimension at most {rank}. So on any {counted(rank + 1, 'point')} some weighted sum of "
        "the scores is the same for all parameters, and the labeling that follows the weights' signs, or "
        "else its opposite, is missing."
    )
    yield upper_bound(family, rank, reason, linear.dimension_bound(family))
    if rank == 0 or linear_scores(data, ()) is None:
        return
    for size in (rank, 2 * rank + 20):
        points = simple_points(data, size)
        if linear_scores(data, points) is None:
            points = tuple(point for point in points if linear_scores(data, (point,)))
        if points and (scores := linear_scores(data, points)):
            basis = independent_columns(integer_matrix(scores.features).transpose())
            if basis and len(basis) >= known.next_size:
                yield lower_bound(next(labelings(Sample.of(family, [points[i] for i in basis]))))
