"""A student's proof beside the sheet's: the steps that the sheet supplies, and the gaps that are filled."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from fractions import Fraction

from .gaps import is_link, without_reason
from .passages import GAP, Row


def _key(text: str) -> str:
    return "".join(text.split())


def _formula(row: Row) -> str:
    return _key(without_reason(row.text))


class Comparison:
    """Both are the rows below `proof`, each with its reason."""

    def __init__(self, sheet: Sequence[Row], own: Sequence[Row]) -> None:
        self._sheet, self._own = sheet, own
        self._starts = [row.line.place.line for row in own]

    def row_at(self, line: int) -> int:
        return bisect_right(self._starts, line) - 1

    def is_supplied(self, line: int) -> bool:
        """Whether the sheet states this step. A link of a chain takes its left side from the line before."""

        def steps(rows: Sequence[Row]) -> list[tuple[str, str]]:
            return [
                (_formula(rows[n - 1]) if n and is_link(row) else "", _formula(row))
                for n, row in enumerate(rows)
            ]

        names = [[_key(row.text) for row in rows if row.line.only_names] for rows in (self._sheet, self._own)]
        if (index := self.row_at(line)) < 0 or not set(names[0]) <= set(names[1]):
            return False
        step = steps(self._own)[index]
        return GAP not in "".join(step) and step in steps(self._sheet)

    def awaits_a_gap(self, line: int) -> bool:
        """Whether this step leans on one that is still to be written."""
        gaps = (index for index, row in enumerate(self._own) if GAP in row.text)
        return any(self.row_at(line) in (index, *self._users(index)) for index in gaps)

    def share(self, bad: Collection[int], false: Collection[int], idle: Collection[int]) -> Fraction:
        """Of the gaps, those that are rightly filled. The arguments are lines: `idle` ones say nothing."""
        failed, refuted, empty = ({self.row_at(line) for line in lines} for lines in (bad, false, idle))

        def is_spoilt(user: int) -> bool:
            """A step that also leans on a failed one cannot hold. It must still not be false."""
            is_excused = any(user in self._users(other) for other in failed if other >= 0)
            is_given = _formula(self._own[user]) in map(_formula, self._sheet)
            return is_given and user in (refuted if is_excused else failed)

        filled = 0
        for gaps, rows in self._places():
            useful = [index for index in rows if index not in empty]
            good = sum(
                index not in failed and not any(map(is_spoilt, self._users(index))) for index in useful
            )
            filled += gaps if 0 < good == len(useful) else min(good, gaps - 1)
        total = sum(GAP in row.text for row in self._sheet)
        return Fraction(min(filled, total - 1), total) if total else Fraction(0)

    def _places(self) -> Iterator[tuple[int, Sequence[int]]]:
        """Each run of gaps, with the student's rows in its place. A missing reason is a run of its own."""
        given, written = [
            [_formula(row) if GAP not in _formula(row) else object() for row in rows]
            for rows in (self._sheet, self._own)
        ]
        for tag, first, last, start, end in SequenceMatcher(
            None, given, written, autojunk=False
        ).get_opcodes():
            if tag == "equal":
                pairs = zip(self._sheet[first:last], range(start, end), strict=True)
                yield from ((1, [index]) for row, index in pairs if GAP in row.text)
            elif gaps := sum(GAP in row.text for row in self._sheet[first:last]):
                yield gaps, range(start, end)

    def _users(self, index: int) -> Iterator[int]:
        """The rows that lean on what the student wrote here: the next link, and those that name it."""
        rows = self._own
        if self.is_supplied(self._starts[index]):
            return
        later = [n for n in range(index + 1, len(rows)) if GAP not in _formula(rows[n])]
        yield from (n for n in later[:1] if is_link(rows[n]))
        if label := re.match(r"\s*have\s+([\w']+)", rows[index].text):
            reasons = {n: rows[n].text.removeprefix(without_reason(rows[n].text)) for n in later}
            yield from (n for n, reason in reasons.items() if label[1] in re.findall(r"[\w']+", reason))
