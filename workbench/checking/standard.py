"""Bundled theorems that every claim may use. A worker checks one that it needs, if the run has not."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from ..kernel.build import COMPARISONS, as_range
from ..kernel.sorts import Type
from ..kernel.statement import Statement
from ..kernel.terms import Def, Lit, Op, Term, subterms
from ..kernel.theorem import cite
from ..kernel.verdict import Proved
from ..language.model.claims import Claim
from ..language.model.vectors import use_of
from ..language.operators import CONNECTIVES, FIELD_OPERATIONS
from ..runtime.budget import off_the_clock
from ..runtime.store import THEOREMS, Store
from ..search.caching import apart
from ..search.methods.lemmas import Lemma, Supposed
from ..search.methods.written_out import written_out
from ..search.shapes import is_op, uses
from ..search.sums.set_shapes import is_union
from .outcome import Outcome
from .outline import named_in
from .recalling import BINOMIALS, CLASSES, INEQUALITIES, MEANS, PRODUCTS, recalled

if TYPE_CHECKING:
    from .library import Entry

Check = Callable[[Claim, Mapping[str, Outcome]], Outcome]

_ON_CLASSES = ("vc", "vc_finite", "shatters", "labelings", "growth")
_STATEMENTS = b"the bundled statements"
_MOST_INSTANCES = 12
_MOST_ALIKE, _LEAST_LIKENESS = 5, 0.6


@dataclass(frozen=True)
class Standard:
    """`check` must itself use no standard theorem."""

    check: Check

    def facts(self, *formulas: Term) -> list[Lemma]:
        """Those that need no name, as far as they speak in the words of these formulas."""
        words = _functions(*formulas)
        found = self._on_classes(formulas)
        found += self._on_sums(PRODUCTS, "", formulas) if "prod" in words else []
        if "prod" in words and _has_power_of_a_total(*formulas):
            found += self._on_sums(MEANS, "am_gm", formulas)
        found += self._on_binomials(formulas) if "binom" in words else []
        return found

    def named(self, name: str, *formulas: Term) -> list[Lemma]:
        """The forms of one of the `INEQUALITIES` that may serve for a goal and its context."""
        return self._on_sums(INEQUALITIES, name, formulas)

    def _on_sums(self, chapter: str, name: str, formulas: Sequence[Term]) -> list[Lemma]:
        kinds = summed_over(*formulas)
        found = self._in_the_words(chapter, name, _functions(*formulas)) if kinds else ()
        return [Lemma(own, proved, point=kinds[0], family=name or chapter) for own, proved in found]

    def _on_binomials(self, formulas: Sequence[Term]) -> Iterator[Lemma]:
        """Those about a whole row are a family. The others need a second coefficient, or a factorial."""
        inside = uses(("binom", "prod"), *(written_out(one)[0] for one in formulas), under_binders=True)
        has_row = _has_row(*formulas)
        for entry in _chapter(BINOMIALS):
            if isinstance(claim := entry.claim, Claim):
                is_on_rows = _has_row(claim.show.term)
                is_wanted = has_row if is_on_rows else len(inside) > 1 or not has_row
                if is_wanted and (proved := self.checked(entry).proved):
                    yield Lemma(claim.name, proved, family=BINOMIALS if is_on_rows else "")

    def _in_the_words(self, chapter: str, prefix: str, words: set[object]) -> Iterator[tuple[str, Proved]]:
        for entry in _chapter(chapter):
            if isinstance(claim := entry.claim, Claim) and claim.name.startswith(prefix):
                needed = _functions(*claim.statement.parts)
                needed -= {"exp"} if "log" in needed else set()  # a logarithm in the step undoes it
                if needed <= words and (proved := self.checked(entry).proved):
                    yield claim.name, proved

    def _on_classes(self, formulas: Sequence[Term]) -> list[Lemma]:
        measures = [part for part in on_classes(*formulas) if not isinstance(part.args[0], Lit)]
        if not measures:
            return []
        point, words = measures[0].args[0].type.args[0].args[0], _words(*formulas)
        entries = (
            e for e in _chapter(CLASSES) if isinstance(e.claim, Claim) and _words(e.claim.show.term) <= words
        )
        found = ((entry.claim.name, self.checked(entry).proved) for entry in entries)
        return [Lemma(name, proved, point=point, most=_MOST_INSTANCES) for name, proved in found if proved]

    def alike(self, goal: Term, point: Type) -> Iterator[tuple[str, Lemma]]:
        """The bundled theorems that have most in common with a goal, unchecked, each with its chapter."""
        own, ranked = _vocabulary(goal), []
        for chapter, name, statement in bundled_statements():
            words = _vocabulary(statement.conclusion)
            ranked.append((len(own & words) / len(own | words), chapter, name, statement))
        for likeness, chapter, name, statement in sorted(ranked, key=lambda row: -row[0])[:_MOST_ALIKE]:
            if likeness >= _LEAST_LIKENESS:
                theorem = cite(name, statement.conclusion, statement.assumptions)
                yield chapter, Lemma(name, Supposed(statement, theorem), point=point)

    def checked(self, entry: Entry) -> Outcome:
        with off_the_clock():
            outcome = recalled(entry.claim) if isinstance(entry.claim, Claim) else None
            return outcome or _checked(entry, self.check)


def on_classes(*formulas: Term) -> Iterator[Op]:
    return (part for part in subterms(*formulas) if isinstance(part, Op) and part.name in _ON_CLASSES)


def summed_over(*formulas: Term) -> list[Type]:
    """The types of the indices of their sums and products."""
    totals = uses(("sum", "prod"), *(written_out(formula)[0] for formula in formulas), under_binders=True)
    return list(dict.fromkeys(total.args[0].type.args[0] for total in totals))


def _has_power_of_a_total(*formulas: Term) -> bool:
    powers = uses(["pow"], *(written_out(formula)[0] for formula in formulas))
    return any(power.args[1].free and uses(("sum", "prod"), power.args[0]) for power in powers)


def _words(*formulas: Term) -> set[str]:
    names = {part.name.removesuffix("_finite") for part in on_classes(*formulas)}
    names |= {"union" for part in on_classes(*formulas) if is_union(part.args[0])}
    return names | {
        "finite" for part in subterms(*formulas) if isinstance(part, Op) and part.name in ("card", "finite")
    }


def _functions(*formulas: Term) -> set[object]:
    """What a theorem must find in a step to be of use there."""
    parts = list(subterms(*formulas))
    found: set[object] = {part.name for part in parts if is_op(part, "exp", "log", "sqrt", "prod", "binom")}
    for name, arguments in map(use_of, parts):
        found |= {(name, *(a.type for a in arguments))} if name in ("convex", "norm", "dot") else set()
    return found


def _has_row(*formulas: Term) -> bool:
    """Whether a sum of coefficients `binom(n, …)` runs up to n."""
    sums = uses(["sum"], *(written_out(formula)[0] for formula in formulas), under_binders=True)
    tops = ((as_range(total.args[0]), uses(["binom"], total, under_binders=True)) for total in sums)
    return any(ends and ends[1] == binomial.args[0] for ends, inside in tops for binomial in inside)


def _vocabulary(formula: Term) -> set[str]:
    names = {part.name for part in subterms(formula) if isinstance(part, Op | Def)}
    return names.difference((*CONNECTIVES, *COMPARISONS, *FIELD_OPERATIONS, "int")) | {""}


@cache
def bundled_statements() -> list[tuple[str, str, Statement]]:
    """Each with its chapter and its name. They serve only for hints, and take seconds to read."""
    with off_the_clock():
        if (found := Store().get(_STATEMENTS)) is None:
            claims = ((entry.source.path.stem, entry.claim) for entry in _chapter(""))
            found = [
                (stem, c.name, c.statement) for stem, c in claims if isinstance(c, Claim) and not c.expect
            ]
            Store().put(_STATEMENTS, found)
    return list(found)


@cache
def _chapter(name: str) -> list[Entry]:
    """With no name, all of them."""
    from .library import load  # few workers need the reader

    return load([THEOREMS / f"{name}.md" if name else THEOREMS])


@apart
def _checked(entry: Entry, check: Check) -> Outcome:
    if not isinstance(entry.claim, Claim):
        raise entry.claim.fault
    found = {name: entry.source.find(name, entry) for name in sorted(named_in(entry.claim))}
    earlier = {
        name: _checked(used, check) for name, used in found.items() if not isinstance(used, str | None)
    }
    return check(entry.claim, earlier)
