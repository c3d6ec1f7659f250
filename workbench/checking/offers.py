"""The earlier claims that are offered to the search for a proof, or for a missing name."""

from __future__ import annotations

from ..kernel.terms import Def, Op, subterms
from ..language.model.claims import FURTHER_RULES, RULES, Chain, Claim, Have, Link
from ..language.model.setting import Setting, has_probability
from ..search.methods.means import RULES_OF_MEANS
from .library import Entry

_MAX_CLAIMS = 6


def helpful_claims(entry: Entry) -> list[str]:
    """The most alike first. A claim with no written proof is left out: the search can find that again."""
    claim, source = entry.claim, entry.source
    if not isinstance(claim, Claim) or not _may_need_claims(claim):
        return []
    before = [*reversed(source.entries[: entry.position])]
    before += [other for used in dict.fromkeys(source.used.values()) for other in used.entries]
    offered = [
        other.claim
        for other in before
        if isinstance(other.claim, Claim)
        and _may_serve(other.claim, claim)
        and source.find(other.claim.name, entry) is other
    ]
    own = _vocabulary(claim)
    offered.sort(key=lambda other: len(own ^ _vocabulary(other)))
    return [other.name for other in offered[:_MAX_CLAIMS]]


def _may_need_claims(claim: Claim) -> bool:
    """With no proof; or for a hint, where a step bounds a probability and names nothing."""
    if claim.proof is None:
        return has_probability(claim.show.term)
    lines = [line for step in claim.proof for line in (step.links if isinstance(step, Chain) else [step])]
    bare = [line for line in lines if isinstance(line, Link | Have) and not line.by]
    sides = (line.formula.term.children for line in bare if isinstance(line, Link) or line.proof is None)
    return any(sum(map(has_probability, both)) == 1 for both in sides)


def _may_serve(other: Claim, claim: Claim) -> bool:
    needs, has = other.setting or Setting(), claim.setting or Setting()
    return (
        other.proof is not None
        and other.expect in (None, "proved", "conditional")
        and other.name not in {*RULES, *FURTHER_RULES} - RULES_OF_MEANS
        and has_probability(other.show.term)
        and needs.finite <= has.finite
        and needs.realizable <= has.realizable
    )


def _vocabulary(claim: Claim) -> set[str]:
    parts = [claim.show.term, *(formula.term for formula in claim.assumptions)]
    names = {part.name for part in subterms(*parts) if isinstance(part, Op | Def)}
    return names | {variable.name for part in parts for variable in part.free}
