"""A display cut into its chains, and each chain into links."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from .braces import ends_with_a_binder
from .rows import rows_of
from .signs import CLOSERS, JOINING, ORDERS, RELATIONS, STOPS, WORDS, nesting
from .tokens import BLOCK, GAP, Token

_QUALIFYING = re.compile(
    r"\b(?:for|if|when(?:ever)?|where|with|since|as|provided|s\.?t\.?|subject|such that)\b"
    r"|\\forall|\\exists|其中|对|当|若"
)
_REASON = re.compile(r"\b(?:because|us(?:e|ing)|by|from|recall|note)\b|由|因为|根据")


@dataclass
class Chain:
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    relations: list[Token] = field(default_factory=list)
    lead: str = ""  # the words and signs between it and the chain before
    is_reason: bool = False  # for a link of the chain before, which goes on below it

    @property
    def qualifies(self) -> bool:
        """Whether it says when the others hold, as after `for` or `\\forall`."""
        return _QUALIFYING.search(self.lead) is not None

    @property
    def may_go_on(self) -> bool:
        """In a later row or display, as a condition or a reason does not."""
        return not (self.qualifies or self.is_reason)


def mismatch(side: Sequence[str]) -> str:
    """A visible bracket that has no partner. `(0, 1]` and `]0, 1[` are intervals."""
    opened: list[tuple[str, bool]] = []
    for text in side:
        if text in ("(", "[", r"\{", r"\langle"):
            opened.append((text, False))
        elif text == "," and opened:
            opened[-1] = opened[-1][0], True
        elif text in (")", "]", r"\}", r"\rangle"):
            if not opened:
                return "" if text == side[0] == "]" else f"`{text}` closes nothing"
            opening, has_comma = opened.pop()
            if CLOSERS[opening] != text and not (has_comma and opening + text in ("(]", "[)")):
                return f"`{opening}` is closed by `{text}`"
        elif text.startswith(BLOCK) and opened[-1:] == [(r"\{", False)]:
            opened.pop()  # the brace of a list of cases
    return f"`{opened[-1][0]}` is never closed" if opened else ""


def chains_of(tokens: Sequence[Token]) -> list[Chain]:
    chains, depth, count = [Chain()], 0, 1
    rows = list(rows_of(tokens))
    flat = [token for row in rows for token in row]
    for number, row in enumerate(rows):
        last = chains[-1].sides[-1]
        if row[0].text == r"\to" and any(token.text in ORDERS for token in row):  # "and so"
            row[0] = row[0]._replace(text=r"\implies")
        is_link = row[0].text in RELATIONS
        # A bracket that is never closed must not swallow the rest of the chain.
        if depth and (is_link and not _closes(flat[sum(map(len, rows[:number])) :], depth)):
            depth = 0
        if is_link and not depth and len(chains) > count and not chains[-1].relations:
            last.clear()  # a remark at the end of the row before
        if is_link and not depth and _ends_with_reasons(chains[count - 1 :], rows[number - 1]):
            chains[count:] = [*(replace(one, is_reason=True) for one in chains[count:]), Chain()]
        is_joined = row[0].text in JOINING or (last[-1].text in JOINING if last else chains[-1].relations)
        if not (depth or is_joined):
            _stop(chains, "")
        count = len(chains)
        for index, token in enumerate(row):
            before, after = (
                (row[index - 1].text if index else ""),
                "".join(t.text for t in row[index + 1 : index + 2]),
            )
            if depth:
                chains[-1].sides[-1] += [token] * (token.text != GAP)
            elif token.text in RELATIONS and before not in ("^", "_"):
                chains[-1].relations.append(token)
                chains[-1].sides.append([])
            elif token.text in STOPS or (token.text == GAP and _is_break(chains[-1], row, index)):
                _stop(chains, token.text)
            elif _is_prose(token, before, after):
                _stop(chains, token.text.removeprefix(WORDS))
            elif token.text != GAP:
                chains[-1].sides[-1].append(token)
            depth = max(depth + _depth_of(token, before), 0)
    return _joined([chain for chain in chains if chain.relations or chain.sides[0]])


def _ends_with_reasons(chains: Sequence[Chain], row: Sequence[Token]) -> bool:
    """Whether the later chains of a row only say why its first holds."""
    first, leads = chains[0], [one.lead for one in chains[1:]]
    if not (leads and first.relations) or first.qualifies or any(r"\implies" in lead for lead in leads):
        return False
    return row[0].text in RELATIONS or chains[1].qualifies or _REASON.search(leads[0]) is not None


def _depth_of(token: Token, before: str) -> int:
    if token.text.startswith(BLOCK) and before == r"\{":
        return -1
    return 0 if token.text in ("|(", "|)") else nesting(token.text)


def _closes(rest: Sequence[Token], depth: int) -> bool:
    return 0 in accumulate((_depth_of(token, "") for token in rest), initial=depth)


def _is_break(chain: Chain, row: Sequence[Token], gap: int) -> bool:
    """Whether a gap parts two formulas."""
    side, rest = ([token.text for token in tokens] for tokens in (chain.sides[-1], row[gap + 1 :]))
    if not (gap and rest) or row[gap - 1].text in (*JOINING, GAP) or ends_with_a_binder(side):
        return False
    is_range = rest[0] == "-" and bool(chain.relations) and not RELATIONS.isdisjoint(rest)
    return is_range or rest[0] not in (*JOINING, GAP)


def _stop(chains: list[Chain], lead: str) -> None:
    last = chains[-1]
    if last.relations:
        chains.append(Chain(lead=lead))
    elif last.sides[0]:
        # A list, as in `for all x, y > 0`, keeps the words that lead to it.
        chains.append(Chain(lead=f"{last.lead} {lead}" if lead == "," else lead))
    else:
        last.lead += f" {lead}"


def _joined(chains: list[Chain]) -> list[Chain]:
    """A chain goes on after a remark or a comma, where what follows starts with a relation."""
    whole: list[Chain] = []
    for chain in chains:
        earlier = next((one for one in reversed(whole) if one.may_go_on), None)
        if not chain.sides[0] and earlier is not None:
            earlier.sides += chain.sides[1:]
            earlier.relations += chain.relations
        else:
            whole.append(chain)
    return whole


def _is_prose(token: Token, before: str, after: str) -> bool:
    if not token.text.startswith(WORDS):
        return len(token.text) == 1 and token.text >= "\u2e80"  # Chinese, Japanese and Korean need no `\text`
    words = token.text.removeprefix(WORDS)
    is_operand = (before in JOINING or after in (*JOINING, "(", "[", "_", "^")) and "(" not in words
    is_name = re.fullmatch(r"[\w\\-]+", words) and words.isascii() and words not in ("and", "or", "otherwise")
    return bool(_QUALIFYING.search(words)) or not (is_name or is_operand) or words.strip() in ("and", "or")
