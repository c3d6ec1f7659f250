"""A document's own LaTeX macros, and their expansion inside a formula."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...faults import InputError, Place
from .tokens import Locate

MAX_DEPTH = 50
MAX_WORK = 20_000

_TEX_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#[1-9]|.", re.DOTALL)
# These take a macro as one argument, before it is expanded. `^` and `_` do not.
_ARITIES = {
    **{f"\\{size}{name}": 2 for size in ("", "d", "t") for name in ("frac", "binom")},
    **dict.fromkeys((r"\sqrt", r"\hat", r"\widehat", r"\mathcal", r"\mathbb", r"\mathrm", r"\text"), 1),
}


@dataclass(frozen=True)
class Macro:
    body: str = ""
    arity: int = 0
    default: str | None = None  # of the first argument, which is then optional
    is_alias: bool = False  # the body is a standard macro, as it was before any redefinition
    takes_star: bool = False
    refusal: str = ""  # why it cannot be used


Macros = Mapping[str, Macro]


class _Piece(NamedTuple):
    text: str
    start: int  # of the source text that it comes from
    end: int
    depth: int = 0

    def brings(self, text: str) -> list[_Piece]:
        return [_Piece(token, self.start, self.end, self.depth + 1) for token in _TEX_TOKEN.findall(text)]


def names_in(text: str) -> set[str]:
    return {token for token in _TEX_TOKEN.findall(text) if token[0] == "\\"}


def expand(text: str, start: int, end: int, macros: Macros, place: Locate) -> tuple[str, Locate]:
    """`text[start:end]` with the macros written out, and the place in the source of each part of it."""
    source = [_Piece(match.group(), *match.span()) for match in _TEX_TOKEN.finditer(text, start, end)]
    origins: list[_Piece] = []
    parts: list[str] = []
    for piece in _Expander(source, macros, place).run():
        follows_word = bool(parts) and origins[-1].text[0] == "\\" and parts[-1][-1].isalpha()
        parts.append(" " * (follows_word and piece.text[0].isalpha()) + piece.text)
        origins += [piece] * len(parts[-1])
    origins.append(_Piece("", end, end + 1))

    def locate(first: int, last: int) -> Place:
        pieces = origins[first:last] or origins[-1:]
        return place(min(piece.start for piece in pieces), max(piece.end for piece in pieces))

    return "".join(parts), locate


class _Expander:
    def __init__(self, source: list[_Piece], macros: Macros, place: Locate) -> None:
        self.ahead, self.macros, self.place = source[::-1], macros, place
        self.work = 0

    def run(self) -> list[_Piece]:
        done = []
        while self.ahead:
            piece = self.ahead.pop()
            macro = self.macros.get(piece.text)
            if macro is not None and (macro.refusal or not macro.is_alias):
                self._call(piece, macro)
                continue
            done.append(piece._replace(text=macro.body) if macro else piece)
            if done[-1].text in _ARITIES:
                self._brace_arguments(done[-1])
        return done

    def _fault(self, owner: _Piece, message: str) -> InputError:
        name = owner.text if owner.text.isprintable() else "\\"
        return InputError(f"the macro `{name}` {message}", self.place(owner.start, owner.end))

    def _call(self, owner: _Piece, macro: Macro) -> None:
        if macro.refusal:
            raise self._fault(owner, macro.refusal)
        if owner.depth > MAX_DEPTH:
            raise self._fault(owner, f"calls itself, or goes through more than {MAX_DEPTH} other macros")
        if macro.takes_star and self._peek() == "*":
            self.ahead.pop()
        arguments = []
        if macro.default is not None:
            given = self._peek() == "["
            arguments.append(self._group(owner, "]")[1:-1] if given else owner.brings(macro.default))
        while len(arguments) < macro.arity:
            argument = self._argument(owner)
            arguments.append(argument if len(argument) == 1 else argument[1:-1])
        body: list[_Piece] = []
        for piece in owner.brings(macro.body):
            is_parameter = len(piece.text) == 2 and piece.text[0] == "#"
            if is_parameter and int(piece.text[1]) > macro.arity:
                raise self._fault(owner, f"uses {piece.text}, but has no such argument")
            more = arguments[int(piece.text[1]) - 1] if is_parameter else [piece]
            self._spend(owner, len(more) + 1)
            body += more
        self.ahead += reversed(body)

    def _spend(self, owner: _Piece, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise self._fault(owner, "calls itself, or makes this formula too long to read")

    def _brace_arguments(self, owner: _Piece) -> None:
        taken = self._group(owner, "]") if owner.text == r"\sqrt" and self._peek() == "[" else []
        for _ in range(_ARITIES[owner.text]):
            argument = self._argument(owner)
            first = argument[0]
            braced = [first._replace(text="{"), first, first._replace(text="}")]
            taken += braced if first.text in self.macros else argument
        self._spend(owner, len(taken))
        self.ahead += reversed(taken)

    def _peek(self) -> str:
        while self.ahead and self.ahead[-1].text.isspace():
            self.ahead.pop()
        return self.ahead[-1].text if self.ahead else ""

    def _argument(self, owner: _Piece) -> list[_Piece]:
        """One token, or a group with its braces."""
        if self._peek() in ("", "}"):
            raise self._fault(owner, "lacks an argument")
        return self._group(owner, "}") if self._peek() == "{" else [self.ahead.pop()]

    def _group(self, owner: _Piece, closer: str) -> list[_Piece]:
        pieces, depth = [self.ahead.pop()], 0
        while self.ahead and depth >= 0:
            pieces.append(self.ahead.pop())
            if depth == 0 and pieces[-1].text == closer:
                return pieces
            depth += (pieces[-1].text == "{") - (pieces[-1].text == "}")
        raise self._fault(owner, f"has an argument that is never closed: a `{closer}` is missing")
