"""Classes that are one inequality: rank, linear dependence and the arrangement of hyperplanes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from math import gcd, lcm
from operator import add

from flint import fmpq, fmpq_mat

from ...kernel.build import rational
from ...kernel.oracles import linear
from ...kernel.oracles.classes import FormulaClass, data_of
from ...kernel.oracles.expansion import as_inequality
from ...kernel.oracles.linear import Scores, independent_columns, integer_matrix, linear_scores
from ...kernel.oracles.witnesses import labeling_by
from ...kernel.terms import Op, Term
from ...language.model.class_terms import number_text
from ...language.printing.plain_text import to_text
from .candidates import simple_points
from .findings import Bound, Bounds, Finding, Sample, counted, family_of, lower_bound, upper_bound
from .models import member_text, rational_member, solve_labeling

_MAX_ARRANGEMENT_STEPS = 30_000_000
_MAX_SHOWN_SCORE = 60
_Values = Sequence[Fraction]


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _whole_numbers(values: _Values) -> tuple[Fraction, ...]:
    """The values times a positive number, as small integers."""
    scale = Fraction(lcm(*(v.denominator for v in values)), gcd(*(v.numerator for v in values)) or 1)
    return tuple(value * scale for value in values)


def _dependence(scores: Scores, indices: Sequence[int]) -> tuple[Fraction, ...]:
    """A weight for each point, of which few, and only those at `indices`, are not 0."""
    weights = [Fraction(0)] * len(scores.features)
    # The extra 0 keeps the matrix from being empty when the class has no parameter.
    vectors = integer_matrix([(*scores.features[i], fmpq(0)) for i in indices]).transpose()
    for index, row in zip(indices, vectors.nullspace()[0].tolist(), strict=True):
        weights[index] = Fraction(int(row[0]))
    constant = _constant(scores, weights)
    turn = constant > 0 or (constant == 0 and min(weights) >= 0)
    return _whole_numbers([-weight if turn else weight for weight in weights])


def _constant(scores: Scores, weights: _Values) -> Fraction:
    return sum((w * _fraction(c) for w, c in zip(weights, scores.offsets, strict=True)), Fraction(0))


def _forced_out(scores: Scores, weights: _Values) -> int:
    return sum(1 << i for i, weight in enumerate(weights) if weight and (weight > 0) != scores.flipped)


def _summands(term: Term) -> list[Term]:
    if isinstance(term, Op) and term.name == "add":
        return [part for arg in term.args for part in _summands(arg)]
    return [term]


def _score_sentence(data: FormulaClass) -> str:
    inequality = as_inequality(data.body)
    score = "the difference of the inequality's sides"
    if inequality and inequality.score.size <= _MAX_SHOWN_SCORE:
        larger, smaller = inequality.score.children[:: -1 if inequality.flipped else 1]
        # A built-in class nests its sum as a balanced tree, which would print with brackets.
        larger = reduce(add, _summands(larger))
        score = to_text(larger if rational(smaller) == 0 else larger - smaller)
    return f"Label 1 means s {'>' if inequality and inequality.flipped else '>='} 0, where s is {score}."


def _obstacle(sample: Sample, scores: Scores, labeling: int, indices: Sequence[int]) -> str:
    weights = _dependence(scores, indices)
    if any((labeling ^ _forced_out(scores, weights)) >> i & 1 for i, weight in enumerate(weights) if weight):
        weights = tuple(-weight for weight in weights)
    linear.linear_dependence(sample.family, sample.members, labeling, weights)
    sides: tuple[list[str], list[str]] = [], []
    for index, weight in enumerate(weights):
        if weight:
            factor = "" if abs(weight) == 1 else f"{number_text(abs(weight))}*"
            name = sample.name(index).strip("()").replace(", ", ",")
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
        return [_fraction(values.get(j, fmpq(0))) for j in range(len(scores.features[0]))]

    return member


def _by_solver(sample: Sample, labeling: int) -> _Values | None:
    return rational_member(solve_labeling(sample, labeling))


def _witness(
    sample: Sample, scores: Scores, search: Callable[[int], _Values | None], labeling: int
) -> dict[str, str] | None:
    data = data_of(sample.family, FormulaClass)
    if (values := search(labeling)) is None:
        return None
    member = tuple(values) if any(scores.offsets) else _whole_numbers(values)
    return (
        member_text(data.parameters, member) if labeling_by(data, sample.points, member) == labeling else None
    )


def labelings(sample: Sample) -> Iterator[Finding]:
    data, size = sample.data, sample.size
    if not isinstance(data, FormulaClass) or not size or not (scores := linear_scores(data, sample.points)):
        return
    terms, rank = (sample.family, sample.members), integer_matrix(scores.features).rank()
    lead = f"{_score_sentence(data)} At each point s is a linear function of the parameters"
    if rank == size:
        reason = f"{lead}, and these functions are linearly independent, so they can be given any signs."
        witness = partial(_witness, sample, scores, _by_elimination(scores))
        yield Finding(sample, (linear.full_rank(*terms),), 2**size, 2**size, reason, witness=witness)
        return
    obstacle = partial(_obstacle, sample, scores)
    weights = _dependence(scores, range(size))
    missing = _forced_out(scores, weights)
    theorem = linear.linear_dependence(*terms, missing, weights)
    reason = f"{lead}, and these functions have rank {rank} on {counted(size, 'point')}."
    yield Finding(sample, (theorem,), 0, 2**size - 1, reason, ruled_out=(missing,), obstacle=obstacle)
    if linear.arrangement_steps(scores) <= _MAX_ARRANGEMENT_STEPS:
        theorem, realised = linear.arrangement(*terms), linear.linear_labelings(scores)
        witness = partial(_witness, sample, scores, partial(_by_solver, sample))
        count = len(realised)
        yield Finding(sample, (theorem,), count, count, reason, realised, witness=witness, obstacle=obstacle)


def dimension(family: Term, known: Bounds) -> Iterator[Bound]:
    data = family_of(family)
    if not isinstance(data, FormulaClass) or (rank := linear.feature_rank(data)) is None:
        return
    reason = (
        "A label is the sign of one score, and as the parameters vary, the score moves in a space of "
        f"functions of dimension at most {rank}. So on any {counted(rank + 1, 'point')} some weighted sum of "
        "the scores is the same for all parameters, and the labeling that follows the weights' signs, or "
        "else its opposite, is missing."
    )
    yield upper_bound(family, rank, linear.dimension_bound(family), reason)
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
