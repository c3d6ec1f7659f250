"""A proposal as values and terms, put before the kernel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, compress
from operator import add, not_, sub
from typing import TYPE_CHECKING, Any

from flint import fmpq

from ....kernel.build import eq, integer_range, le, listed_set, lt, variables
from ....kernel.sorts import REAL
from ....kernel.statement import Statement
from ....kernel.terms import Num, Term, Var, as_term, lam, op, replace
from ....kernel.verdict import Refuted, refute_at
from ....kernel.worlds import Distribution, FiniteSet, LargeClass, Member, Table, World
from ....language.model.setting import EXAMPLE, HYPOTHESIS, LEARNER, D, H, M, S
from .scenes import Row, Scene

if TYPE_CHECKING:
    from .grid import Proposal


@dataclass(frozen=True)
class Staged:
    proposal: Proposal
    examples: tuple[tuple[int, bool], ...]  # the point and the label of each of the scene's examples
    predictions: tuple[Row, ...]  # of each hypothesis, at each point
    refuted: Refuted


def stage(statement: Statement, proposal: Proposal) -> Staged | None:
    scene = proposal.scene
    examples, predictions = _points(scene)
    (family, tables), total = as_class(predictions, scene.spare), sum(scene.shares)
    # No name that a claim can use has a space in it.
    members = [Var(f"member {index}", HYPOTHESIS) for index in range(scene.size)]
    drawn = [Var(f"example {index}", EXAMPLE) for index in range(len(examples))]
    values: dict[Var, Any] = {
        D: Distribution(tuple((z, fmpq(s, total)) for z, s in zip(examples, scene.shares, strict=True))),
        H: family,
        **dict(zip(members, tables, strict=True)),
        **dict(zip(drawn, examples, strict=True)),
    }
    for variable in variables(statement.parts):
        if variable.type == HYPOTHESIS:
            values[variable] = tables[proposal.hypotheses.get(variable, scene.best)]
    terms: dict[Var, Term] = {M: Num(proposal.m), LEARNER: _first_minimiser(scene, members, drawn)}
    terms |= {variable: _sample(drawn, counts) for variable, counts in proposal.samples.items()}
    terms |= {v: Num(0) for v in variables(statement.parts) if v.type == REAL and v != M}
    for variable, number in proposal.numbers.items():
        terms[variable] = replace(as_term(number), terms)
    refuted = refute_at(statement, terms, World(values, len(predictions[0])))
    return None if refuted is None else Staged(proposal, examples, predictions, refuted)


def as_class(rows: Sequence[Row], spare: int) -> tuple[FiniteSet | LargeClass, tuple[Table | Member, ...]]:
    """The class and its members. The last of them stands for the spare ones too."""
    if not spare:
        tables = tuple(map(Table, rows))
        return FiniteSet(tables), tables
    members = (*(Member(row, 1) for row in rows[:-1]), Member(rows[-1], 1 + spare))
    return LargeClass(members), members


def _points(scene: Scene) -> tuple[tuple[tuple[int, bool], ...], tuple[Row, ...]]:
    """Examples and hypotheses with the scene's losses. Opposite losses are one point's two labels."""
    points: list[Row] = []  # what the hypotheses predict at each
    examples = []
    for wrong in zip(*scene.losses, strict=True):
        if wrong in points:
            examples.append((points.index(wrong), False))
        else:
            examples.append((len(points), True))
            points.append(tuple(not loss for loss in wrong))
    rows = list(zip(*points, strict=True))
    # Hypotheses with the same losses are told apart on points without mass.
    copies = [rows[:index].count(row) for index, row in enumerate(rows)]
    bits = range(max(copies).bit_length())
    predictions = ((*row, *(bool(n >> bit & 1) for bit in bits)) for row, n in zip(rows, copies, strict=True))
    return tuple(examples), tuple(predictions)


def _first_minimiser(scene: Scene, members: Sequence[Var], examples: Sequence[Var]) -> Term:
    """The learner that returns the first of the members with the fewest mistakes."""
    count, i = len(members), Var("i")
    # Mistakes are worked out from how often each example is drawn: the kernel does that far quicker.
    drawn = [op("sum", integer_range(1, M), lam(i, op("ite", eq(S(i), z), count, 0))) for z in examples]
    scores: dict[Row, Term] = {}
    for index, row in enumerate(scene.losses):
        if 2 * sum(row) <= len(row):
            score = reduce(add, compress(drawn, row), as_term(index))
        else:
            score = reduce(sub, compress(drawn, map(not_, row)), M * count + index)
        scores.setdefault(row, score)
    least = _least(list(scores.values()))
    position = least - count * op("floor", least / count)
    # The kernel remembers the value of a sum, so it works this one out only once for each sample.
    remembered = op("sum", listed_set(REAL, [Num(0)]), lam(i, position))
    return lam(M, lam(S, _member_at(remembered, members, 0)))


def _least(numbers: Sequence[Term]) -> Term:
    half = len(numbers) // 2
    return op("min", _least(numbers[:half]), _least(numbers[half:])) if half else numbers[0]


def _member_at(position: Term, members: Sequence[Var], start: int) -> Term:
    if not (half := len(members) // 2):
        return members[0]
    early = _member_at(position, members[:half], start)
    late = _member_at(position, members[half:], start + half)
    return op("ite", lt(position, start + half), early, late)


def _sample(examples: Sequence[Var], counts: Sequence[int]) -> Term:
    i = Var("i")
    draw: Term = examples[-1]
    for example, end in reversed(list(zip(examples, accumulate(counts), strict=True))):
        draw = op("ite", le(i, end), example, draw)
    return lam(i, draw)
