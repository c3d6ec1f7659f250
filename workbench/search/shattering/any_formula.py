"""Any class written as a formula: sample witnesses, then ask Z3 for the labels one point at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from math import inf
from random import Random

from ...kernel.build import conj, eq, rational
from ...kernel.oracles.combinations import avoiding, combined_labelings, relaxed_arrangements
from ...kernel.oracles.expansion import linearised
from ...kernel.oracles.witnesses import (
    Member,
    Pattern,
    count_avoiding,
    demand,
    labeler,
    unsatisfiable_labelings,
    witnessed_labelings,
)
from ...kernel.sorts import KernelError
from ...kernel.terms import Num, Op, Term, replace, subterms
from ...language.operators import TRANSCENDENTAL
from ...runtime.budget import check_time
from ..solver import Answer
from .findings import Finding, Sample, counted
from .models import member_text, rational_member, solve, theory_for

_BEYOND_Z3 = (*TRANSCENDENTAL, "floor", "ceil", "binom", "pi", "e", "sum")
_GUESSES_PER_LABELING = 60
_MAX_GUESSES = 2000
# On fewer points than this, Z3 alone is quicker than any preparation.
MANY_POINTS = 6
# Z3 settles this many labelings sooner than a random walk would.
_FEW_LABELINGS = 8


def _is_beyond_z3(term: Term) -> bool:
    if isinstance(term, Op) and term.name == "pow":
        return (power := rational(term.args[1])) is None or power.denominator != 1 or power < 0
    return isinstance(term, Op) and term.name in _BEYOND_Z3


class _Search:
    def __init__(self, sample: Sample) -> None:
        data = sample.formula
        self.sample, self.data = sample, data
        self.witnesses: dict[int, Member] = {}
        self.impossible: list[Pattern] = []
        self.candidates: frozenset[int] | None = None  # if known, no other labeling occurs
        # For each point, the witnesses that label it 1, as bits in the order of `witnesses`.
        self._columns, self._entered = [0] * sample.size, 0
        self._labeling_by = labeler(data, sample.points)
        self._whole = demand(data, sample.points, Pattern(sample.possible - 1, 0))
        self._theory = theory_for(self._whole)
        self._linear = linearised(conj(*map(data.at, sample.points))).free

    def guess(self) -> None:
        """Try small random parameters where Z3 does not know the functions."""
        if not any(map(_is_beyond_z3, subterms(self._whole))):
            return
        random = Random(0)
        for attempt in range(min(_GUESSES_PER_LABELING * self.sample.possible, _MAX_GUESSES)):
            reach, scale = 2 + attempt // 4, random.choice((1, 2, 10, 100))
            self._try([Fraction(random.randint(-reach, reach), scale) for _ in self.data.parameters])
            if len(self.witnesses) == self.sample.possible:
                return

    def walk(self) -> None:
        """Find most of the labelings: by aiming at each candidate, and then by sampling."""
        from .cell_members import fitted_members
        from .random_walk import sampled_members

        if self.candidates is not None:
            self._try(*fitted_members(self.data, self.sample.points, self.candidates))
        if self.candidates is None or len(self.candidates) - len(self.witnesses) > _FEW_LABELINGS:
            self._try(*sampled_members(self.data, self.sample.points))

    def _reached(self, pattern: Pattern) -> bool:
        if len(self.witnesses) > self._entered:
            new = [self.sample.text(k) for k in islice(self.witnesses, self._entered, None)]
            for i, labels in enumerate(zip(*reversed(new), strict=True)):
                self._columns[i] |= int("".join(labels), 2) << self._entered
            self._entered += len(new)
        fitting = (1 << len(self.witnesses)) - 1
        for i, column in enumerate(self._columns):
            if pattern.chosen >> i & 1:
                fitting &= column if pattern.labels >> i & 1 else ~column
        return fitting != 0

    def _try(self, *members: Sequence[Fraction]) -> None:
        for member in map(tuple, members):
            check_time()
            if (labeling := self._labeling_by(member)) is not None:
                self.witnesses.setdefault(labeling, member)

    def _try_irrational(self, labeling: int, member: Member) -> None:
        try:
            witnessed_labelings(self.sample.family, self.sample.members, ((labeling, member),))
        except KernelError:
            return
        self.witnesses.setdefault(labeling, member)

    def _core(self, pattern: Pattern) -> Pattern:
        """A small part of the pattern that still fits no witness."""
        for bit in (1 << i for i in reversed(range(pattern.chosen.bit_length()))):
            if not self._reached(fewer := Pattern(pattern.chosen & ~bit, pattern.labels & ~bit)):
                pattern = fewer
        return pattern

    def _rule_out(self, pattern: Pattern, by_core: bool) -> Pattern | None:
        """An impossible part of the pattern. If there is none, a witness is entered where one is found."""
        for part in dict.fromkeys([self._core(pattern) if by_core else pattern, pattern]):
            if (answer := self._solve(part)) == "impossible":
                return part
            if (member := rational_member(answer)) is not None:
                self._try(member)
            if self._reached(pattern):
                return None
        if pattern.chosen == self.sample.possible - 1 and not isinstance(answer, str):
            self._try_irrational(pattern.labels, answer)
        return None

    def _solve(self, pattern: Pattern) -> Answer:
        wanted, parameters = demand(self.data, self.sample.points, pattern), self.data.parameters
        if self._theory != "linear":
            # Linear arithmetic is far quicker, and often rules the pattern out or fixes most parameters.
            relaxed = solve(linearised(wanted), parameters, "linear")
            if relaxed == "impossible":
                return relaxed
            if (values := rational_member(relaxed)) is not None:
                fixed = {w: Num(v) for w, v in zip(parameters, values, strict=True) if w in self._linear}
                rest = conj(replace(wanted, fixed), *(eq(w, value) for w, value in fixed.items()))
                if fixed and not isinstance(answer := solve(rest, parameters, self._theory), str):
                    return answer
        return solve(wanted, parameters, self._theory)

    def alternate(self) -> bool:
        """Whether labels that alternate along the sorted points, the likeliest to be missing, are."""
        order = sorted(range(self.sample.size), key=self.sample.points.__getitem__)
        for length in range(3, self.sample.size + 1, 2):
            labels = sum(1 << i for i in order[:length:2])
            if isinstance(answer := self._solve(Pattern(sum(1 << i for i in order[:length]), labels)), str):
                whole = Pattern(self.sample.possible - 1, labels)
                self.impossible += [whole] if answer == "impossible" and self._solve(whole) == answer else []
                break
        return bool(self.impossible)

    def explore(self, by_core: bool, solves: float = inf) -> Iterator[Pattern]:
        """Walk the tree of labels for the first points, and yield each new pattern that cannot be had."""
        # Each branch comes with the candidates in it that had no witness.
        wanted = None if self.candidates is None else list(self.candidates - self.witnesses.keys())
        stack = [(Pattern(0, 0), wanted)]
        while stack and solves > 0:
            check_time()
            pattern, wanted = stack.pop()
            if wanted is not None:
                wanted = [k for k in wanted if k & pattern.chosen == pattern.labels]
                if all(k in self.witnesses for k in wanted):
                    continue
            if not self._reached(pattern):
                unset, labels = ~pattern.chosen, pattern.labels
                if any(labels & chosen == known and not chosen & unset for chosen, known in self.impossible):
                    continue
                solves -= 1
                if (part := self._rule_out(pattern, by_core)) is not None:
                    self.impossible.append(part)
                    yield part
                    continue
            if (bit := pattern.chosen + 1) < self.sample.possible:
                branches = [(Pattern(pattern.chosen | bit, pattern.labels | k), wanted) for k in (0, bit)]
                # Alternating labels are the likeliest to be missing, so they are taken first.
                stack += branches[::-1] if pattern.labels & bit >> 1 else branches

    def finding(self) -> Finding:
        sample, witnesses, patterns = self.sample, dict(self.witnesses), tuple(self.impossible)
        terms, ruled_out = (sample.family, sample.members), [pattern.labels for pattern in patterns]
        reason = "Each labeling that is counted has parameters that give it, checked exactly."
        if self.candidates is None:
            upper = unsatisfiable_labelings(*terms, patterns, self._theory)
            most = count_avoiding(patterns, sample.size)
        else:
            upper = relaxed_arrangements(*terms, patterns, self._theory)
            most = len(avoiding(self.candidates, patterns))
            ruled_out += islice((k for k in sample.labelings() if k not in self.candidates), 1)
            if len(self.candidates) < sample.possible:
                limit = counted(len(self.candidates), "labeling")
                reason += f" Even if each product of parameters could vary freely, there would be {limit}."
        if patterns:
            reason += " Z3 shows that no parameters give a missing one."
        theorems = (witnessed_labelings(*terms, tuple(witnesses.items())), upper)
        return Finding(
            sample,
            theorems,
            len(witnesses),
            most,
            reason,
            witnesses,
            ruled_out=tuple(dict.fromkeys(ruled_out)),
            witness=lambda labeling: member_text(self.data.parameters, witnesses[labeling]),
        )


def labelings(sample: Sample) -> Iterator[Finding]:
    search = _Search(sample)
    search.guess()
    many = sample.size >= MANY_POINTS
    if many:
        # Whether the points are shattered is often settled long before the labelings are counted.
        if relaxed := combined_labelings(sample.formula, sample.points):
            search.candidates = relaxed.labelings
        bounded = relaxed is not None and len(relaxed.labelings) < sample.possible
        if bounded or search.alternate() or any(search.explore(by_core=False, solves=2 * sample.size)):
            yield search.finding()
        search.walk()
    for _ in search.explore(by_core=many):
        if len(search.impossible) == 1:
            yield search.finding()
    yield search.finding()
