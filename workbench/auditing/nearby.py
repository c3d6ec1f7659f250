"""The formulas around a display, from which its conditions and definitions may come."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile

from .chains import Chain
from .notes import Formula
from .scopes import Statement, ends_of, gives_a_numeral, is_numeral
from .signs import INDICES, NAMING, ORDERS, WORDS
from .tokens import Texts, texts_of

SENTENCE_END = re.compile(r"(?<!\.\w)[.!?](?:\s|$)|。|\n[ \t]*\n")
_REACH = 60  # formulas back, within a section
_MOST = 40
_NAME = 15  # symbols
_OF_MOMENTS = {r"\mathbb", "E", r"\Var", rf"{WORDS}Var"}  # these bear on one another
_RESTRICTING = re.compile(
    r"(?:\b(?:for|if|when(?:ever)?)(?: all| any| each| every)?|当|若|对于?)\s*$", re.IGNORECASE
)
_NEW_SUBJECT = re.compile(r"(?<!this )(?<!which )\b(?:is|are|equals|satisfies)\W*$|\\begin\{example")
_ASIDE = re.compile(r"\b(?:since|because|using)\W*$", re.IGNORECASE)  # before a calculation on the side
_TIGHT = re.compile(r"\bequality|attained|achieved|\btight|等号|取等")
_QUANTIFYING = re.compile(
    r"\bfor (?:all|any|every) (real |random variables? )?(?:numbers? )?$", re.IGNORECASE
)


class Context:
    """The formulas of a file are added in their order."""

    def __init__(self, formulas: Sequence[Formula], chains: Sequence[Sequence[Chain]]) -> None:
        self._formulas, self._chains = formulas, chains
        self._recent: deque[int] = deque(maxlen=_REACH)
        self._said = [self._general(index) for index in range(len(formulas))]
        self._ends = ends_of(formulas, self._said)
        self._latest: defaultdict[str, deque[Statement]] = defaultdict(lambda: deque(maxlen=_REACH))
        in_prose = (own for formula, own in zip(formulas, self._said, strict=True) if not formula.is_display)
        self.inline = {one[:5] for own in in_prose for one in own}

    def add(self, index: int) -> None:
        self._recent.appendleft(index)
        for one in reversed(self._said[index]):
            is_equation = one[0] and one[1] in (("=",), (NAMING,))
            if is_equation and len(one[0]) <= _NAME and (one[2][2:] or "^" in one[0]):
                self._latest[one[0][0]].appendleft(one[:3])

    def near(self, index: int) -> tuple[list[Statement], list[Statement]]:
        """What qualifies a display, the sentence that goes on after it, and its section so far.

        And apart from those, the conditions of an earlier example, theorem or case.
        """
        section = self._formulas[index].section
        found = [_flat(one) for one in self._chains[index] if one.qualifies and one.relations]
        for later in takewhile(self._goes_on, range(index + 1, min(index + 6, len(self._formulas)))):
            if _TIGHT.search(self._formulas[later].before):  # that is one case, and no condition
                break
            found += (one for one in map(_flat, self._chains[later]) if one in self._said[later])
        lapsed: list[Statement] = []
        free, real = set[Texts](), set[Texts]()  # letters that the sentence speaks of for all values
        for at in takewhile(lambda at: self._formulas[at].section == section, self._recent):
            for one in self._said[at]:
                is_replaced = one[0] in free and gives_a_numeral(one)
                if not is_replaced and all(letter not in one and letter[0] not in one[0] for letter in real):
                    has_lapsed = self._ends.get((at, one), index + 1) <= index
                    (lapsed if has_lapsed else found).append(one)
            if (words := _QUANTIFYING.search(self._formulas[at].before)) and self._leads_to(at, index):
                letters = {texts_of(side) for chain in self._chains[at] for side in chain.sides}
                (real if words[1] else free).update(
                    one for one in letters if len(one) == 1 and not is_numeral(one)
                )
        return found, lapsed

    def _leads_to(self, first: int, last: int) -> bool:
        return not any(
            SENTENCE_END.search(one.before.rstrip()) for one in self._formulas[first + 1 : last + 1]
        )

    def end_before(self, index: int) -> Texts:
        """Where a chain left off: in the last display of the section, or in a formula that adjoins."""
        own = self._formulas[index]
        if _NEW_SUBJECT.search(own.before):
            return ()
        for at in reversed(range(max(index - _REACH, 0), index)):
            formula, is_adjacent = self._formulas[at], at == index - 1 and not own.before.strip()
            if formula.section != own.section:
                break
            if (formula.is_display and not _ASIDE.search(formula.before)) or is_adjacent:
                chains = [one for one in self._chains[at] if one.may_go_on]
                # A short one after the first is a condition.
                chains[1:] = (one for one in chains[1:] if sum(map(len, one.sides)) > _NAME)
                return texts_of(chains[-1].sides[-1]) if chains else ()
        return ()

    def definitions_of(self, letters: Sequence[str]) -> tuple[Statement, ...]:
        """The last two equations of the file for each name with these letters."""
        found: defaultdict[Texts, list[Statement]] = defaultdict(list)
        for chain in (one for letter in letters for one in self._latest.get(letter, ())):
            if _is_about(chain, {*letters}) and chain not in found[chain[0]]:
                found[chain[0]].append(chain)
        return tuple(chain for own in found.values() for chain in own[:2])[:_MOST]

    def _goes_on(self, index: int) -> bool:
        """Whether it is inline, in the sentence of the formula before."""
        if not 0 < index < len(self._formulas):
            return False
        before, own = self._formulas[index - 1 : index + 1]
        return not (own.is_display or own.section != before.section or SENTENCE_END.search(own.before))

    def _general(self, index: int) -> list[Statement]:
        """Without what is said only of some arguments or indices, as by "for i != j"."""
        beside = [*[index - 1] * self._goes_on(index), *[index + 1] * self._goes_on(index + 1)]
        cases = [one for one in self._chains[index] if one.qualifies]
        cases += (
            one for at in beside if _RESTRICTING.search(self._formulas[at].before) for one in self._chains[at]
        )
        restricted = {letter for case in cases for letter in _restricted(case)}
        return [one for one in with_lists(self._chains[index]) if restricted.isdisjoint(one[0][1:])]


def other_cases(chains: Sequence[Chain], own: Chain) -> set[Statement]:
    """The conditions that stand beside the other rows of a display, as in "if x > 0"."""
    later = islice(dropwhile(lambda one: one is not own, chains), 1, None)
    beside = {one for chain in takewhile(lambda one: one.qualifies, later) for one in statements(chain)}
    cases = [chain for chain in chains[1:] if re.search(r"\b(?:if|when|otherwise)\b", chain.lead)]
    is_last_only = len(cases) == 1 and cases[0] is chains[-1]  # then it may be meant for all rows
    return {one for chain in cases if not is_last_only for one in statements(chain)} - beside


def _restricted(case: Chain) -> Iterator[str]:
    """Not by a whole range, such as 1 <= i <= n or x in X."""
    match _flat(case):
        case ((letter,), (sign,), other) if sign in ORDERS and sign != "=":
            is_whole = letter in INDICES and sign == r"\ge" and other in (("0",), ("1",))
            yield from [letter] * (not is_whole)
        case ((letter,), (r"\in",), (_,)) if letter in INDICES:
            yield letter


def about(nearby: Sequence[Statement], letters: set[str]) -> tuple[Statement, ...]:
    return tuple(dict.fromkeys(one[:5] for one in nearby if _is_about(one, letters)))[:_MOST]


def _flat(chain: Chain) -> Statement:
    relations = [(token.text,) for token in chain.relations]
    return tuple(
        part for pair in zip(map(texts_of, chain.sides), [*relations, ()], strict=True) for part in pair
    )[:-1]


def statements(chain: Chain) -> list[Statement]:
    """The chain; and what its equations say of its two ends, which is more often used later."""
    flat = _flat(chain) if chain.relations else ()
    has_ends = len(flat) > 3 and all(sign in (("=",), (NAMING,)) for sign in flat[1::2])
    named = [flat[2:]] * (flat[1::2] in (((r"\in",), ("=",)), ((r"\le",), ("=",))))  # w \in \Omega = R^d
    return [(flat[0], ("=",), flat[-1])] * has_ends + [flat, *named] if flat else []


def with_lists(chains: Sequence[Chain]) -> list[Statement]:
    """`a, b > 0` speaks of both."""
    found: list[Statement] = []
    for chain in reversed(chains):
        if chain.relations:
            found += statements(chain)
        elif found and len(found[-1]) == 3 and found[-1][1] != ("=",):
            found.append((texts_of(chain.sides[0]), *found[-1][1:]))
    return found


def _is_about(chain: Sequence[Texts], letters: set[str]) -> bool:
    """Whether it starts with a name of the link, or bounds one."""
    sides: Sequence[Sequence[str]] = chain[:5:2]
    if chain[1] in (("=",), (NAMING,)):
        sides = [_head(chain[0]), *[chain[2]] * (len(chain[2]) <= _NAME < len(chain[0]))]
    named = (
        {text for text in side if re.fullmatch(r"[A-Za-z]|\\[A-Za-z].*", text)}
        for side in sides
        if len(side) < 40
    )
    return any(own and own <= letters | _OF_MOMENTS for own in named) and sum(map(len, chain[:5])) < 250


def _head(name: Texts) -> Texts:
    """Without its arguments or its index, for which the link may have others."""
    head = tuple(takewhile("(".__ne__, name))
    index = "".join(head[head.index("_") + 1 :]).strip("{}") if "_" in head else ""
    return head[: head.index("_")] if index in INDICES else head
