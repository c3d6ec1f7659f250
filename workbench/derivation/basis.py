"""The theorem of the library that a named target starts from, with its verdict."""

from __future__ import annotations

from dataclasses import dataclass
from dataclasses import replace as amended

from ..checking.library import Entry, bundled_folder, load
from ..checking.outcome import Outcome
from ..checking.runner import Run
from ..kernel.sorts import REAL
from ..kernel.terms import Def, Term, subterms
from ..language.model.claims import Claim, Document
from ..language.printing.plain_text import Printer, to_text
from ..runtime.pool import default_jobs
from .targets import TARGETS, Target

CHAPTER = "guarantees"


class NoBasis(Exception):
    """The library's claim is missing or not proved. The message says which."""


@dataclass(frozen=True)
class Basis:
    """A claim that shows `Pr[…] >= 1 - delta`. Its last assumption is the inequality to solve."""

    claim: Claim
    documents: dict[str, Document]  # the definitions that its statement needs, by chapter
    outcome: Outcome | None = None  # once it is proved

    @property
    def inequality(self) -> Term:
        return self.claim.assumptions[-1].term

    @property
    def guarantee(self) -> str:
        """The event whose probability is bounded."""
        text = Printer.of(self.claim).text(self.claim.show.term.children[0])
        return text.removeprefix("Pr[").removesuffix("]")

    def is_numeric(self, formula: Term) -> bool:
        """Whether it speaks only of the numbers in the inequality."""
        return bool(formula.free) and formula.free <= {v for v in self.inequality.free if v.type == REAL}

    @property
    def target(self) -> Target:
        others = (part for part in self.claim.statement.assumptions if part != self.inequality)
        parts = dict.fromkeys(part for part in others if self.is_numeric(part))
        assume = "; ".join(map(to_text, parts))
        return Target(to_text(self.inequality), assume, is_risk=self.claim.setting is not None)


class Chapter:
    """Reading it checks nothing. Only a claim that is asked for is checked, with those that it names."""

    def __init__(self) -> None:
        self._entries = {entry.claim.name: entry for entry in load([bundled_folder() / f"{CHAPTER}.md"])}

    def _entry(self, name: str) -> tuple[Entry, Claim]:
        theorem = TARGETS[name].theorem
        if (entry := self._entries.get(theorem)) is None or not isinstance(entry.claim, Claim):
            raise NoBasis(f"the library's claim {theorem} cannot be read")
        return entry, entry.claim

    def stated(self, name: str) -> Basis:
        entry, claim = self._entry(name)
        needed = {part.name for part in subterms(*claim.statement.parts) if isinstance(part, Def)}
        documents = {
            use.name: amended(source.document, claims=())
            for use, source in entry.source.used.items()
            if not needed.isdisjoint(source.document.definitions)
        }
        return Basis(claim, documents)

    def proved(self, name: str, timeout: float) -> Basis:
        """Stored results stand, as they do for `check`."""
        entry, claim = self._entry(name)
        (outcome,) = Run([entry], timeout, default_jobs()).outcomes()
        if outcome.proved is None or outcome.result.verdict != "proved":
            result = outcome.result
            raise NoBasis(f"the library's claim {claim.name} is {result.verdict} ({result.message})")
        return amended(self.stated(name), outcome=outcome)
