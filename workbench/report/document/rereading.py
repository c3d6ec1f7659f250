"""Results give their formulas and values as text. Here that is read again, to be typeset."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass

from ...faults import InputError
from ...kernel.sorts import REAL, KernelError
from ...kernel.terms import Lam, Term, Var, subterms
from ...language.elaboration.definitions import Definitions
from ...language.elaboration.elaborate import Elaborator
from ...language.elaboration.random_lines import read_draw, read_random
from ...language.elaboration.scope import SETTING_NAMES, Scope
from ...language.model.claims import Claim, Document
from ...language.model.setting import Setting
from ...language.model.strictness import without_marks
from ...language.model.vectors import dimensions_in, over_vectors
from ...language.printing.plain_text import Printer, to_text
from ...language.syntax.lines import source_lines
from ...language.syntax.parser import Parser
from .blackboard import Blackboard
from .model import Node, code, math, words

_ROUND = str.maketrans("[]", "()")  # `g(1)` and `g[1]` are the same
_OTHER = "any other "
_SIGNS = {"{": r"\{", "}": r"\}", "…": r"\ldots ", "->": r"\mapsto ", "≈": r"\approx "}
_SIGNS[_OTHER] = rf"\text{{{_OTHER}}}"
_SIGN = "|".join(map(re.escape, _SIGNS))
# Numerals and single letters, perhaps in tuples, sets and tables of values.
_LISTING = re.compile(rf"(?:{_SIGN}|[-0-9./(), ]|[A-Za-z](?=[(),]|$)(?<![A-Za-z0-9].))++")


def _listing(text: str) -> Node | None:
    return math(re.sub(_SIGN, lambda sign: _SIGNS[sign[0]], text)) if _LISTING.fullmatch(text) else None


def cell(text: str) -> Node:
    """Of the table of a counterexample, which has words too."""
    return _listing(text) or words(text)


class Rereader:
    """With the names of a claim, and the definitions of these documents."""

    def __init__(self, claim: Claim | None = None, documents: Sequence[Document] = ()) -> None:
        self.claim, self.definitions = claim, Definitions(documents)
        self.terms = list(_terms(claim))
        self.randomness = claim.randomness if claim else ()

    def __call__(self, text: str) -> Node:
        """Typeset if it reads back, and else as it is."""
        lead = next((sign for sign in ("≈", _OTHER) if text.startswith(sign)), "")
        rest = text.removeprefix(lead).strip()
        if not re.search("[A-Za-z]", text.replace(_OTHER, "")) and (listed := _listing(text)):
            return listed
        own = self.claim.setting if self.claim else None
        for setting in dict.fromkeys((own, None, Setting(finite=True, realizable=True))):
            with suppress(InputError, KernelError, RecursionError):
                term = self._read(rest, setting)
                if rest.translate(_ROUND) == to_text(term).translate(_ROUND):
                    return math(_SIGNS.get(lead, "") + Blackboard.for_steps(self.claim).text(term))
        return math(text) if re.fullmatch(r"[A-Za-z]\([a-z]\)", text) else code(text)

    def _read(self, text: str, setting: Setting | None) -> Term:
        """Any sequence may be a vector, and no dimension is printed, so one dimension serves for all."""
        scope = Scope(find_definition=self.definitions.find)
        if setting is not None:
            scope.enter(setting)
        dimension = next(iter(dimensions_in(*self.terms)), Var("d"))
        drawn = {one.name for line in self.randomness for one in line.declared}
        for variable in _named_things(self.terms):
            is_given = variable.name in drawn or (setting and variable.name in SETTING_NAMES)
            if variable.name not in scope.meanings and not is_given:
                scope.meanings[variable.name] = variable
                if not isinstance(members := over_vectors(variable.type, dimension), Lam):
                    scope.ranges[variable] = members
        for line in self.randomness:
            read = read_draw if line.words == "draw" else read_random
            parser = _parser(Printer().head_lines([line])[0], scope)
            parser.take()
            read(parser, Elaborator(scope))
        return without_marks(Elaborator(scope).term(_parser(text or "?", scope).final_expression()))


def _parser(text: str, scope: Scope) -> Parser:
    lines = source_lines(text, "<result>")
    return Parser([token for line in lines for token in line.tokens()], lines[0].place(0, 1), scope)


def _terms(part: object) -> Iterator[Term]:
    """Those of a claim, with its proof."""
    if isinstance(part, Term):
        yield part
    elif isinstance(part, tuple):
        yield from (term for item in part for term in _terms(item))
    elif is_dataclass(part):
        yield from _terms(tuple(getattr(part, field.name) for field in fields(part)))


def _named_things(terms: Sequence[Term]) -> list[Var]:
    """The variables that are no numbers. A bound one may be named as a witness."""
    free = [part for part in subterms(*terms) if isinstance(part, Var)]
    bound = [Var(part.hint, part.parameter) for part in subterms(*terms) if isinstance(part, Lam)]
    named = {variable.name: variable for variable in reversed([*free, *bound])}
    return [variable for variable in named.values() if variable.type != REAL]
