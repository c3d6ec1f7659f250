"""The ways to read a link, and the ordinary checker's answer to each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..checking.claim import check_claim
from ..checking.consistency import NO_EXAMPLE
from ..language.documents.drafts import parse_document
from ..language.model.claims import Claim
from ..results import ClaimResult
from ..runtime.budget import seconds_left, time_limit
from .conditions import trials
from .definitions import Definition
from .derivatives import differentiated
from .extremes import for_each_member, sizes_in
from .findings import Finding, Status
from .links import Link
from .matrix_reading import MatrixReader
from .means import fixed_ranges
from .members import Member, members_in, with_letters
from .peeling import Pair, conditions_on_the_way, convergence, deepest, innermost, limits_in_order
from .quadratic import COORDINATE
from .quantities import Quantity, text
from .reading import Reader
from .signs import EXTREMES, IDENTITIES, TRACES
from .sizing import Misfit, has_arrays, has_matrices
from .spellings import respelled
from .stated_conditions import said_of
from .trees import Tree, plain_name, written
from .trials import Condition, Trial, claim_lines

_NO_QUANTITIES = TRACES.union(IDENTITIES, ("F", r"\infty", r"\mathbb R"))
_INVERSE_TRANSPOSE = Tree("neg", "", (plain_name("T"),))


@dataclass
class Reading:
    link: Link
    pairs: list[Pair]
    is_inner: bool = False
    is_close: bool = False
    is_deep: bool = False
    has_members: bool = False
    has_matrices: bool = False
    definitions: Sequence[Definition] = ()  # that are written out in it
    outer: Sequence[Pair] = ()  # the whole link, in the spelling that is read
    around: Sequence[Tree] = ()  # its binders and means
    positive: Sequence[str] = ()  # the sizes that were taken to be so on the way in
    # The inner pairs, shared with the readings made from it.
    tried: dict[object, bool] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.is_inner:
            self.outer = self.pairs
            nodes = (node for pair in self.pairs for side in pair[1:] for node in side.nodes)
            self.around = [node for node in nodes if node.kind in ("binder", "mean")]

    @cached_property
    def members(self) -> list[Member]:
        return members_in([side for pair in self.pairs for side in pair[1:]]) if self.has_members else []

    @cached_property
    def trials(self) -> list[Trial]:
        goal, reader, given = self._read
        return list(trials(goal, reader, self.link, self.around if self.is_inner else (), given))

    @cached_property
    def _read(self) -> tuple[Tree, Reader, list[Condition]]:
        pairs = [
            Pair(sign, *(with_letters(side, self.members) for side in sides)) for sign, *sides in self.pairs
        ]
        sides = [side for pair in pairs for side in pair[1:]]
        reader: Reader | None = None
        with suppress(Misfit):
            if self.has_matrices:
                reader = own = MatrixReader(pairs, self.link)
                given, parts = own.structures, own.parts
        if reader is None:
            reader = Reader(sides, self.link.usage, self.is_close, self.is_deep)
            given = [Condition(formula=reader.admit(member), is_needed=True) for member in self.members]
            parts = [reader.statement(*pair) for pair in pairs]
        return parts[0] if len(parts) == 1 else Tree("logic", "and", tuple(parts)), reader, given

    def conditions_of_means(self) -> Iterator[str]:
        goal, reader, _ = self._read
        for whole in self.outer:
            yield from conditions_on_the_way(whole, self.pairs)
            yield from fixed_ranges(*whole[1:])
        yield from reader.constants(goal)

    @cached_property
    def likely(self) -> Trial | None:
        if self._coordinates and not self._has_inner_product():
            return None
        return next((trial for trial in self.trials if trial.seems_true), None)

    def _has_inner_product(self) -> bool:
        """A general norm comes from none, and nor does that of a matrix."""
        usage = self.link.usage
        is_general = "" in self._norms and usage.called("general")
        return not (is_general or any(one.letter in usage.matrices for one in self._coordinates))

    @cached_property
    def _coordinates(self) -> list[Tree]:
        """The vectors of which it reads one coordinate."""
        nodes = (node for pair in self.pairs for side in pair[1:] for node in side.nodes)
        return [node.parts[0] for node in nodes if (node.kind, node.text) == ("other", COORDINATE)]

    @property
    def _norms(self) -> set[str]:
        """Their subscripts."""
        sides = (side for pair in (self.outer if self._coordinates else self.pairs) for side in pair[1:])
        return {written(node.parts[1]) for side in sides for node in side.nodes if node.kind == "norm"}

    def proved(self, seconds: float) -> Trial | None:
        """Under the fewest conditions that seem enough, or else under more, which the prover may need."""
        likely = [trial for trial in self.trials if trial.seems_true]
        trials = [
            *{one.conditions: one for one in (*(one.with_fewest() for one in likely[:1]), *likely)}.values()
        ]
        while trials:
            before, (trial, *trials) = seconds_left(), trials
            if is_proved(trial, seconds):
                return trial
            if before - seconds_left() >= seconds:  # there is time for just one more
                trials = trials[-1:]
        return None

    def finding(self, status: Status, reason: str, trial: Trial | None = None) -> Finding:
        lines, conditions = claim_lines(trial := trial or self.trials[0])
        legend = tuple(
            (name, _meaning(one))
            for name, one in trial.quantities.items()
            if re.search(rf"\b{name}\b", " ".join(lines)) and _meaning(one).lstrip("\\") != name
        )
        is_coordinate, norms = bool(self._coordinates), self._norms
        place = "in one coordinate: " if is_coordinate else "inside what both sides share: "
        reading = place * self.is_inner + text(trial.goal)
        conditions += ["the norm is Euclidean"] * ("" in norms and (is_coordinate or "norm(" in reading))
        conditions += ["the norm is that of a fixed inner product"] * (
            is_coordinate and bool(norms - {"", "2"})
        )
        conditions += limits_in_order(self.around) if self.is_inner and self.link.relation != "=" else ()
        conditions += [
            f"{x} > 0" for x in self.positive if not any(c.startswith(f"{x} ") for c in conditions)
        ]
        conditions += convergence(self.around) if self.is_inner else ()
        in_events = (node for mean in self.around if mean.text == "Pr" for node in mean.nodes)
        if any(node.text in ("sup", "inf") for node in in_events) and re.search(r"m(ax|in)\(", reading):
            conditions.append("each supremum and infimum is attained")
        conditions += [one.latex for one in self.members] + [one.latex for one in self.definitions]
        return Finding(status, reason, reading, tuple(conditions), legend, tuple(lines), self.is_inner)


def _meaning(one: Quantity) -> str:
    if one.source.text == "terms":
        return rf"\text{{the number of members of }} {written(one.source.parts[0])}"
    return written(one.source)


def likely_readings(
    link: Link, sign: str, left: Tree, right: Tree, *, with_members: bool = False
) -> Iterator[Reading]:
    """Those that seem true: of the whole link, or of what differs inside its two sides."""
    goals = set()
    for outer in _from_plain_to_deep(link, Pair(sign, left, right), with_members):
        for reading in _from_the_outside_in(outer):
            if reading.likely is not None and reading.likely.goal not in goals:
                goals.add(reading.likely.goal)
                yield reading


def readings_like(model: Reading, pair: Pair, is_wider: bool) -> Iterator[Reading]:
    """Those that seem true, of a link that differs little from the model's. `is_wider` tries more ways."""
    own = replace(model, pairs=[in_other_spelling(pair, model.link)], is_inner=False, definitions=())
    if not _cannot_cancel(own.pairs[0]) and (is_wider or model.is_inner or own.likely is not None):
        ways = (own, replace(own, is_close=True, has_matrices=False))[: 1 + (is_wider and not own.is_close)]
        as_written = [replace(own, pairs=[pair])] * (is_wider and own.pairs != [pair])
        inner = (one for way in (*ways, *as_written) for one in _from_the_outside_in(way))
        yield from (one for one in inner if one.likely is not None)


def _cannot_cancel(pair: Pair) -> bool:
    """An equation with a free letter that stands only once."""
    binders = (node for side in pair[1:] for node in side.nodes if node.kind in ("binder", "mean", "other"))
    idle = {"e", "d"}.union(*(node.parts[0].letters for node in binders))
    return pair.sign == "=" and not idle.issuperset(lone_letters(pair))


def in_other_spelling(pair: Pair, link: Link) -> Pair:
    return Pair(pair.sign, *respelled(*differentiated(pair, link)))


def _from_plain_to_deep(link: Link, whole: Pair, with_members: bool) -> Iterator[Reading]:
    with_members = with_members and not (
        link.is_excused or link.is_loose or any((r"\notin",) in one for one in link.nearby)
    )
    for pair in dict.fromkeys((whole, in_other_spelling(whole, link))):
        plain = Reading(link, [pair])
        with_matrices = [replace(plain, has_matrices=True)] * has_arrays(pair[1:], link.usage)
        # A product of matrices is better shown as one, than as an unknown quantity.
        yield from (*with_matrices, plain) if has_matrices(pair[1:], link.usage) else (plain, *with_matrices)
        if "=" in pair.sign:
            yield (close := replace(plain, is_close=True))
            means = [node for node in plain.around if node.kind == "mean"]
            if any(node.text in EXTREMES for mean in means for node in mean.nodes):
                yield replace(close, is_deep=True)
            if with_members and any(node.text in EXTREMES for node in plain.around):
                yield replace(close, has_members=True)


def _from_the_outside_in(outer: Reading) -> Iterator[Reading]:
    def is_enough(pair: Pair) -> bool:
        if pair == outer.pairs[0] or (pair.sign == "=" and len(lone_letters(pair)) > 1):
            return False
        key = pair, outer.is_close, outer.is_deep, outer.has_members, outer.has_matrices, ranges
        if key not in outer.tried:
            outer.tried[key] = replace(outer, pairs=[pair], is_inner=True).likely is not None
        return outer.tried[key]

    ranges = tuple((one.text, *one.parts[:-1]) for one in outer.around)
    sizes = _sizes(outer)
    if any(said_of(size, outer.link) == "any" for size in sizes):
        yield outer
        return

    is_easier_inside = for_each_member(*outer.pairs[0]) is not None
    yield from [outer] * (not is_easier_inside)
    # What holds inside says nothing of sides that are nowhere defined.
    if (pairs := innermost(outer.pairs[0], is_enough)) and any(one.may_be_defined for one in outer.trials):
        inner = replace(outer, pairs=pairs, is_inner=True, positive=sizes)
        yield inner
        yield replace(inner, pairs=[one for pair in pairs for one in deepest(pair, is_enough)])
    yield from [outer] * is_easier_inside


def _sizes(outer: Reading) -> list[str]:
    """The letters whose sign matters for looking inside it."""
    has_order = outer.link.relation != "=" or any(one.text in EXTREMES for one in outer.around)
    return sizes_in(*outer.pairs[0][1:]) if has_order else []


def lone_letters(pair: Pair) -> list[str]:
    """Those that stand only once in it, and so cannot cancel."""
    uses = Counter(node.text for side in pair[1:] for node in side.nodes if node.kind == "name")
    is_transpose = any(node == _INVERSE_TRANSPOSE for side in pair[1:] for node in side.nodes)
    idle = _NO_QUANTITIES.union("T" * is_transpose)
    return [letter for letter, count in uses.items() if count == 1 and letter not in idle]


def checked(trial: Trial, seconds: float) -> ClaimResult | None:
    lines = "".join(f"  {line}\n" for line in claim_lines(trial)[0])
    (claim,) = parse_document(f"claim link\n{lines}", "<link>").claims
    if not isinstance(claim, Claim):
        return None
    with time_limit(seconds):
        return check_claim(claim, {}).result


def is_proved(trial: Trial, seconds: float) -> bool:
    """Ranges cannot contradict one another. Other conditions need an example that the kernel has checked."""
    if (result := checked(trial, seconds)) is None or result.verdict != "proved":
        return False
    return NO_EXAMPLE not in result.notes or not any(one.formula for one in trial.conditions)
