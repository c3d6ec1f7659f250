"""Which row of a roster is whose. Where that is in doubt, none is."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...faults import InputError
from ..marks import Platform, Student
from .reading import Person, Roster


class Match(NamedTuple):
    people: tuple[Person, ...]  # several for a group, or if it is in doubt
    doubt: str = ""
    by_name: bool = False  # although the student has an ID or an address, which the roster lacks


def match_all(roster: Roster, students: Sequence[Student], platform: Platform | None) -> list[Match]:
    matches = [_match(roster, student, platform) for student in students]
    claims = Counter(person for match in matches if not match.doubt for person in match.people)
    matches = [
        match._replace(doubt=match.doubt or "another submission fits the same row")
        if any(claims[person] > 1 for person in match.people)
        else match
        for match in matches
    ]
    if not any(match.people and not match.doubt for match in matches):
        raise InputError(
            f"no submission fits a row of {roster.path}: the first is {students[0].label}, and the first row "
            f"is {roster.people[0].label}. Is it the roster of this assignment?"
        )
    return matches


def _match(roster: Roster, student: Student, platform: Platform | None) -> Match:
    people = roster.people
    if platform is not None and platform == roster.platform and student.identifier:
        # The numbers settle it. With names, the marks could go into another assignment's worksheet.
        numbered = [person for person in people if person.number == student.identifier]
        if platform == Platform.CANVAS:
            return _only(numbered)
        # A group has a number too, which may be that of a participant.
        named = [person for person in numbered if _letters(person.name) in _letters(student.name)]
        if not named and (group := _group(people, student)):
            return Match(group)
        return _only(named or [person for person in numbered if not person.groups])
    is_own_id = platform == Platform.GRADESCOPE  # the others' numbers mean nothing elsewhere
    own = (student.identifier if is_own_id else "", student.email, student.email.partition("@")[0])
    for key in filter(None, (*own, "" if student.identifier else student.name)):
        if found := [
            person for person in people if key.casefold() in _keys(person, with_number=not any(own))
        ]:
            return _only(found)
    if found := [person for person in people if _letters(student.name) in _orders(person.name)]:
        return _only(found)._replace(by_name=any(own))
    return Match(_group(people, student) if platform == Platform.MOODLE else ())


def _only(found: list[Person]) -> Match:
    return Match(tuple(found), f"{len(found)} rows fit" if len(found) > 1 else "")


def _group(people: Sequence[Person], student: Student) -> tuple[Person, ...]:
    name = _letters(student.name)
    return tuple(person for person in people if name and name in map(_letters, person.groups))


def _keys(person: Person, with_number: bool) -> list[str]:
    """A file may be named after any of these."""
    keys = [*person.keys, person.number if with_number else ""]
    return [part.casefold() for key in keys for part in (key, key.partition("@")[0] * with_number)]


@lru_cache(maxsize=10_000)
def _words(name: str) -> tuple[str, ...]:
    """Without capitals, accents and punctuation, which the names of files lose."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return tuple(re.findall(r"[^\W_]+", bare.casefold()))


def _letters(name: str) -> str:
    return "".join(_words(name))


@lru_cache(maxsize=10_000)
def _orders(name: str) -> frozenset[str]:
    """The family name may come first or last."""
    words = _words(name)
    return frozenset("".join(words[cut:] + words[:cut]) for cut in range(len(words)))
