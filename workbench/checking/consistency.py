"""Whether the assumptions of a claim can hold together. From those that cannot, anything follows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from ..faults import InputError
from ..kernel.build import FALSE, TRUE, conj, negate
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..kernel.theorem import Theorem, discharge
from ..language.model.claims import Claim
from ..runtime.budget import OutOfTime, seconds_left, time_limit, within
from ..search.counterexamples.drawn.recognising import has_further_draws, has_own_randomness
from ..search.counterexamples.proposals import Effort
from ..search.facts import assuming
from ..search.methods.written_out import written_out
from ..search.probability.background import background
from ..search.probability.generality import is_general
from ..search.quantifiers.closing import close
from ..search.refuting import find_refutation
from ..search.shapes import is_numeric
from ..search.solver import conclude_after_precheck
from ..search.steps import solve
from .standard import Standard

NO_EXAMPLE = "No values were found at which all the assumptions hold. Check that there are some."
_CONTRADICTION = "the assumptions contradict each other, so anything would follow from them"
_CITED_CONTRADICTION = "what is cited contradicts the assumptions, so anything would follow from them"
_SHARE = 0.35  # of the time left
_EFFORT, _OPPOSITE_WORK = 50_000, 250


def has_example(claim: Claim, standard: Standard | None) -> bool:
    """Whether the assumptions were found to hold somewhere. Raises `InputError` if they plainly cannot."""
    whole = assumptions = tuple(part for part in claim.statement.assumptions if part != TRUE)
    if all(formula.term == TRUE for formula in claim.assumptions):
        return True
    with suppress(OutOfTime), time_limit(seconds_left() * _SHARE):
        is_drawn = has_own_randomness(conj(*whole)) or has_further_draws(conj(*whole))
        efforts: tuple[Effort, ...] = ("quick", "medium") if is_drawn else ()
        if any(find_refutation(Statement(whole, FALSE), effort, to_show=False) for effort in efforts):
            return True
        if is_drawn or any(is_general(part, ()) or written_out(part)[1] for part in whole):
            if close(FALSE, assuming((), *whole), background, "glance") is not None:
                raise InputError(_CONTRADICTION, claim.assumptions[-1].place)
            if not is_drawn and find_refutation(Statement(whole, FALSE), "quick", to_show=False):
                return True
            lemmas = standard.facts(*whole) if standard else []
            if lemmas and solve(FALSE, assuming((), *whole), (), lemmas, quick=True) is not None:
                raise InputError(_CONTRADICTION, claim.assumptions[-1].place)
            assumptions = tuple(part for part in whole if is_numeric(part) and not written_out(part)[1])
        for quick in (True, False):
            # Where no small world is an example at once, the sizes are mostly beyond any.
            is_worth_it = quick or claim.setting is None
            vacuous = Statement(assumptions, FALSE)
            if is_worth_it and find_refutation(vacuous, "quick" if quick else "full", to_show=False):
                return assumptions == whole
            if solve(negate(conj(*assumptions)), (), quick=quick) is not None:
                raise InputError(_CONTRADICTION, claim.assumptions[-1].place)
    return False


def require_no_contradiction(claim: Claim, proof: Theorem, steps: Sequence[Theorem]) -> None:
    """Look for one with the means that gave the proof: among all that was derived on the way to it."""
    assumptions = claim.statement.assumptions
    derived = list(
        {fact.formula: fact for fact in _derived([proof, *steps], frozenset(assumptions))}.values()
    )
    place = claim.assumptions[-1].place if claim.assumptions else claim.show.place
    sure = [fact for fact in derived if not fact.cites]
    if conclude_after_precheck(FALSE, sure, _EFFORT) is not None or _proves_the_opposite(claim):
        raise InputError(_CONTRADICTION, place)
    if len(sure) < len(derived) and conclude_after_precheck(FALSE, derived, _EFFORT) is not None:
        raise InputError(_CITED_CONTRADICTION, place)


def _proves_the_opposite(claim: Claim) -> bool:
    """Where the search found the proof, the same search on the same terms may find its negation."""
    with suppress(OutOfTime), time_limit(seconds_left() * _SHARE):
        facts = assuming((), *claim.statement.assumptions)
        search = partial(solve, negate(claim.show.term), facts, quick=True)
        return claim.proof is None and within(_OPPOSITE_WORK, search) is not None
    return False


def _derived(theorems: Sequence[Theorem], assumptions: frozenset[Term]) -> Iterator[Theorem]:
    """Each theorem on the way to these, with its further hypotheses as conditions."""
    seen: set[int] = set()
    pending: list[object] = list(theorems)
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            pending += part
        elif isinstance(part, Theorem) and id(part) not in seen:
            seen.add(id(part))
            further: Sequence[Term] = sorted(part.hypotheses - assumptions, key=lambda term: term.size)
            yield discharge(part, *further) if further else part
            if part.origin[0] != "named":  # the proof of another claim says nothing of this one
                pending.append(part.origin[1])
