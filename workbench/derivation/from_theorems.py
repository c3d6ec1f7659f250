"""Solving the inequality that a theorem of the library assumes, and drawing its conclusion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace as amended

from ..kernel import build
from ..kernel.sorts import Type
from ..language.model.claims import Chain, Claim, Have
from ..language.printing.algebra_printing import set_text
from ..language.printing.latex_printing import LATEX
from ..language.printing.plain_text import Printer, setting_text, statement_lines
from ..language.printing.random_printing import declarations
from .basis import CHAPTER, Basis
from .claim_text import Unchecked, check_claims
from .deriving import answer, value_alone
from .question import Question, read_question
from .result import Derivation
from .sentences import escaped
from .showing import shown_chain


def question_of(name: str, basis: Basis, unknown: str | None, assume: str, at: str) -> Question:
    question = read_question(name, unknown, assume, at, basis.target)
    if question.inequality != basis.inequality:
        raise Unchecked("the inequality reads differently once it is printed")
    return question


def value_from(name: str, basis: Basis, unknown: str | None, at: str) -> Derivation:
    return value_alone(question_of(name, basis, unknown, "", at))


def derive_from(name: str, basis: Basis, unknown: str | None, assume: str, at: str) -> Derivation:
    solved, claim = answer(question_of(name, basis, unknown, assume, at)), basis.claim
    if solved.claims is None or basis.outcome is None:
        return solved
    lines = [*(f"use {chapter}" for chapter in (CHAPTER, *basis.documents)), "", solved.claims]
    text = "\n".join([*lines, *_conclusion(name, basis, solved)])
    try:
        check_claims(text, {claim.name: basis.outcome}, list(basis.documents.values()))
    except Unchecked as reason:
        message = f"A bound for {solved.unknown} was found but could not be checked: {reason}."
        return Derivation(solved.unknown, message)
    plain, latex = Printer.of(claim), _Typesetter.of(claim)
    others = [
        formula
        for formula in claim.assumptions
        if not (formula.is_implied or basis.is_numeric(formula.term))
        and (formula.term != build.TRUE or formula.declares is not None)
    ]
    chain = next((step for step in claim.proof or () if isinstance(step, Chain)), None)
    haves = [step.name for step in claim.proof or () if isinstance(step, Have) and step.name]
    shown = shown_chain(chain, True, (plain.text, latex.text), haves) if chain and solved.steps else ()
    goal, by = claim.show.term, f", by the proved claim {claim.name}."
    return amended(
        solved,
        steps=(*shown, *solved.steps),
        setting=tuple(_setting(claim, plain)),
        assumptions=(*solved.assumptions, *map(plain.assumption, others)),
        latex_premises=(
            *solved.latex_premises,
            *_latex_setting(claim, latex),
            *map(latex.assumption, others),
        ),
        theorem=claim.name,
        guarantee=plain.text(goal),
        notes=(*solved.notes, f"Where the inequality holds, {plain.text(goal)}{by}"),
        latex_remarks=(
            *solved.latex_remarks,
            f"Where the inequality holds, ${latex.text(goal)}${escaped(by)}",
        ),
        claims=text,
    )


def _conclusion(name: str, basis: Basis, solved: Derivation) -> list[str]:
    """The theorem, with the solution in the place of the inequality."""
    if solved.formula is None:
        return []
    claim = basis.claim
    *head, show = statement_lines(amended(claim, assumptions=claim.assumptions[:-1]))
    stated = basis.target.assume.split("; ")
    more = [part for part in solved.assumptions if part not in stated]
    return [
        f"claim {name}_conclusion",
        *(f"  {line}" for line in head),
        f"  assume {'; '.join((*more, *solved.conditions, solved.formula))}",
        f"  {show}",
        "  proof",
        f"    have enough: {basis.target.text}  by {name}_solved",
        f"    {show.removeprefix('show ')}  by {claim.name}, enough",
        "",
    ]


class _Typesetter(Printer):
    def __init__(self, point: Type | None = None) -> None:
        super().__init__(point, LATEX._replace(signs={**LATEX.signs, "->": r"\to"}))


def _setting(claim: Claim, printer: Printer) -> Sequence[str]:
    given = [f"given {setting_text(claim.setting)}"] if claim.setting else []
    return [*given, *printer.head_lines(claim.randomness)]


def _latex_setting(claim: Claim, printer: Printer) -> Iterator[str]:
    if (setting := claim.setting) is not None:
        yield rf"S \sim {printer.name('D')}^m"
        if setting.countable:
            yield rf"{printer.name('H')} \text{{ countable}}"
        if setting.loss is not None:
            yield rf"\ell(h, z) \in {set_text(printer, setting.loss)}"
    for line in claim.randomness:
        kind = line.words.partition(" ")[2]
        yield "; ".join(declarations(printer, line)) + (rf" \text{{ {kind}}}" if kind else "")
