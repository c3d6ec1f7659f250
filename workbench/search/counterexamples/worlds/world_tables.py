"""A finite world as a table and a few sentences, from which a reader can recompute the failure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from ....kernel.build import variables
from ....kernel.terms import Def, op, subterms
from ....kernel.verdict import Refuted
from ....language.model.setting import BEST, IS_BEST, IS_ERM_RULE, LEARNER, TARGET, H
from ....results import Counterexample
from ..describing import describe, value_text
from .staging import Staged

# A larger class has its predictions in one column, as a string of digits.
_MOST_COLUMNS = 8


def describe_error_free_world(refuted: Refuted) -> Counterexample:
    shown = _numbers(refuted)
    if not any(isinstance(part, Def) for part in subterms(refuted.statement.conclusion)):
        return shown
    world = "The distribution has one example, which every hypothesis labels rightly."
    return replace(shown, explanation=f"{world} {shown.explanation}".strip())


def describe_world(staged: Staged) -> Counterexample:
    shown, size = _numbers(staged.refuted), staged.proposal.scene.size
    taken = {variable.name for variable in variables(staged.refuted.statement.parts)}
    stems = (
        stem for stem in ("h", "g", "c", "rule") if all(f"{stem}{n + 1}" not in taken for n in range(size))
    )
    stem = next(stems, "#")
    names = [f"{stem}{index + 1}" for index in range(size)]
    explanation = " ".join([*_sentences(staged, names), shown.explanation]).strip()
    return replace(shown, table=_table(staged, names), explanation=explanation)


def _numbers(refuted: Refuted) -> Counterexample:
    shown, size = describe(refuted), op("card", H)
    if size in subterms(*refuted.statement.parts) and (text := value_text(size, refuted.world)):
        return replace(shown, values=(("|H|", text), *shown.values))
    return shown


def _table(staged: Staged, names: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    scene, samples = staged.proposal.scene, staged.proposal.samples
    total, wide = sum(scene.shares), scene.size > _MOST_COLUMNS

    def predictions(point: int) -> list[str]:
        digits = [str(int(row[point])) for row in staged.predictions]
        return ["".join(digits)] if wide else digits

    heads = [f"{names[0]} … {names[-1]}"] if wide else names
    rows = [("x", "y", "probability", *heads, *(f"times in {sample.name}" for sample in samples))]
    for index, (point, label) in enumerate(staged.examples):
        prob, times = str(Fraction(scene.shares[index], total)), (str(c[index]) for c in samples.values())
        rows.append((str(point + 1), str(int(label)), prob, *predictions(point), *times))
    blanks = [""] * len(samples)
    for point in range(1 + max(point for point, _ in staged.examples), len(staged.predictions[0])):
        rows.append((str(point + 1), "any", "0", *predictions(point), *blanks))
    if not wide:
        rows.append(("R", "", "", *(str(Fraction(share, total)) for share in scene.wrong_shares), *blanks))
    return tuple(rows)


def _sentences(staged: Staged, names: Sequence[str]) -> Iterator[str]:
    proposal, statement = staged.proposal, staged.refuted.statement
    scene, free = proposal.scene, variables(statement.parts)
    # The variables of the claim's own formulas.
    spoken_of = {v for part in statement.parts if part not in (IS_ERM_RULE, IS_BEST) for v in part.free}
    if scene.spare:
        like = f"{scene.spare} more that differ from {names[-1]} only on other points, of probability 0"
        yield f"H has {', '.join(names)} and {like}."
    elif H in free:
        yield f"H is {{{', '.join(names if scene.size <= 3 else [names[0], '…', names[-1]])}}}."
    if scene.size > _MOST_COLUMNS:
        risks = []
        for share, run in groupby(range(scene.size), scene.wrong_shares.__getitem__):
            first, *others = (names[index] for index in run)
            members = f"{first} … {others[-1]}" if others else first
            risks.append(f"{Fraction(share, sum(scene.shares))} for {members}")
        yield f"The risk is {', '.join(risks)}."
    roles = {v: scene.best for v, among in ((TARGET, free), (BEST, spoken_of)) if v in among}
    if named := [f"{v.name} is {names[index]}" for v, index in (roles | proposal.hypotheses).items()]:
        yield f"Here {', '.join(named)}."
    if scene.size > 1 and LEARNER in spoken_of:
        yield "Of the hypotheses with the least training error, erm is the first."
    if proposal.samples:
        yield "The failing sample has each example as often as the table says."
