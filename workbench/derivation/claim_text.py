"""A derivation written as a claim file. That very text is what the kernel checks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..checking.claim import check_claim
from ..checking.outcome import Outcome
from ..checking.outline import named_in
from ..kernel import build
from ..kernel.terms import Term, Var, replace
from ..kernel.verdict import Proved
from ..language.documents.drafts import parse_document
from ..language.model.claims import Claim, Document
from ..language.printing.plain_text import to_text
from ..runtime.budget import check_time
from .isolating import Line
from .question import Question

_LEMMA = """claim log_linear
  assume a > 0; x > 0; x >= 2*a*log(2*a) + 2*b
  show x > a*log(x) + b
  proof
    have tangent: log(x) <= log(2*a) + x/(2*a) - 1
    have beaten: x > a*log(x) + b  by tangent
"""


class Unchecked(Exception):
    """The kernel did not accept a claim. The message says which step was left open."""


class Have(NamedTuple):
    formula: Term
    by: tuple[int, ...] = ()  # the positions of earlier ones


@dataclass(frozen=True)
class Checked:
    text: str
    claims: tuple[Claim, ...]
    solution: Proved  # of the first claim, which is about numbers alone


def check_solution(question: Question, premises: Sequence[Term], lines: Sequence[Line]) -> Checked:
    """The last line implies the first, under the premises. A named target adds its probability."""
    assume = [*_assume(premises, lines[0].formula), f"  assume {to_text(lines[-1].formula)}"]
    text = [f"claim {question.name}_solved", *assume, f"  show {to_text(lines[0].formula)}"]
    if len(lines) > 1:
        text.append("  proof")
    for index in reversed(range(len(lines) - 1)):
        below = lines[index + 1]
        by = [f"step{index + 1}"] * (index < len(lines) - 2) + [below.lemma] * bool(below.lemma)
        if below.fact is not None:
            text.append(f"    have fact{index}: {to_text(below.fact)}")
            by.append(f"fact{index}")
        text.append(_have(index, lines[index].formula, by))
    if (target := question.target).links:
        head = [f"  given {target.given}", f"  assume {target.probability_assume}"]
        start = ["  proof", f"    {target.probability}"]
        tail = target.links[-1].text.partition(" ")[2]
        text += ["", f"claim {question.name}_tail", *head, f"  show {target.probability} <= {tail}", *start]
        text += [f"      {link.text}{link.rule and f'  by {link.rule}'}" for link in target.links]
        text += ["", f"claim {question.name}_guarantee", *head, "  assume K = |H|", *assume]
        text += [f"  show {target.probability} <= delta", *start]
        text.append(f"      <= {tail}  by {question.name}_tail")
        text.append(f"      = {target.text.removesuffix(' <= delta')}")
        text.append(f"      <= delta  by {question.name}_solved")
    return check_text(text, lines[0].formula, _LEMMA if any(line.lemma for line in lines) else "")


def check_outright(name: str, premises: Sequence[Term], formula: Term, steps: Sequence[Have] = ()) -> Checked:
    return check_text(_claim(name, premises, formula, steps), formula)


def check_minimum(name: str, premises: Sequence[Term], least: Term, s: Var, place: Term) -> Checked:
    """No allowed `s` gives less than the right side of `least`, and `place` is allowed and gives that."""
    limits = [replace(premise, {s: place}) for premise in premises if s in premise.free]
    term, value = least.children
    reached = build.conj(*limits, build.eq(replace(term, {s: place}), value))
    others = [premise for premise in premises if s not in premise.free]
    text = [*_claim(f"{name}_least", premises, least), "", *_claim(f"{name}_reached", others, reached)]
    return check_text(text, least)


def _claim(name: str, premises: Sequence[Term], formula: Term, steps: Sequence[Have] = ()) -> list[str]:
    proof = [_have(index, step.formula, [f"step{k}" for k in step.by]) for index, step in enumerate(steps)]
    head = [f"claim {name}", *_assume(premises, formula), f"  show {to_text(formula)}"]
    return [*head, "  proof", *proof] if proof else head


def _have(index: int, formula: Term, by: Sequence[str]) -> str:
    return f"    have step{index}: {to_text(formula)}" + (f"  by {', '.join(by)}" if by else "")


def _assume(premises: Sequence[Term], formula: Term) -> list[str]:
    parts = ["e in R"] if any(Var("e") in term.free for term in (*premises, formula)) else []
    parts += map(to_text, premises)
    return [f"  assume {'; '.join(parts)}"] if parts else []


def check_text(lines: list[str], conclusion: Term, lemma: str = "") -> Checked:
    text = "\n".join([lemma, *lines] if lemma else lines) + "\n"
    claims, proofs = check_claims(text, {}, ())
    if lemma:
        del claims[0], proofs[0]
    if proofs[0].statement.conclusion != conclusion:
        raise Unchecked("the inequality reads differently once it is printed")
    return Checked(text, tuple(claims), proofs[0])


def check_claims(
    text: str, earlier: Mapping[str, Outcome], used: Sequence[Document]
) -> tuple[list[Claim], list[Proved]]:
    """`earlier` and `used` are the claims and the definitions that the text has from the library."""
    claims: list[Claim] = []
    outcomes = dict(earlier)
    proofs: list[Proved] = []
    for claim in parse_document(text, "derivation.wb", used).claims:
        if not isinstance(claim, Claim):
            raise Unchecked(claim.fault.message)
        outcome = check_claim(claim, {name: outcomes[name] for name in named_in(claim) if name in outcomes})
        check_time()
        result = outcome.result
        if outcome.proved is None or result.verdict != "proved":
            step = result.failed_step
            raise Unchecked(f"{step.formula} was not established" if step else result.message)
        claims.append(claim)
        proofs.append(outcome.proved)
        outcomes[claim.name] = outcome
    return claims, proofs
