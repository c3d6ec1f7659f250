"""The lines of one claim, sorted into its head and its proof."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ...faults import InputError, Place
from ...kernel.build import TRUE
from ..model.claims import VERDICTS, Cases, Claim, Formula, Have, Step
from ..model.randomness import RandomLine
from ..model.strictness import needing
from ..syntax.lines import Line
from ..syntax.parser import Parser
from .elaborate import Elaborator
from .heads import completed, read_assumed, read_given, statement_of, with_sequences
from .proof_reader import ProofReader, after_word, read_let
from .random_lines import read_draw, read_random
from .scope import Scope

_MAX_LINES_BACK = 5
_HEAD_WORDS = ("given", "assume", "iterate", "random", "draw", "let", "show", "proof", "expect")
_INSTEAD_OF_TWO = {
    "show": "; join the statements with `and`",
    "random": "; two would leave open how they depend on each other, so join them with `;`",
}


def expected_verdict(body: Sequence[Line]) -> str | None:
    """The verdict that the claim expects, whatever is wrong with its other lines."""
    return next((line.rest for line in body if line.word == "expect" and line.rest in VERDICTS), None)


class ClaimReader:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.elaborator = Elaborator(scope)

    def read(self, name: str, place: Place, body: Sequence[Line]) -> Claim:
        head, proof = _split(body)
        self.scope.spelled = {token.text for line in body for token in line.tokens}
        self.scope.note_spelling(line.tokens for line in body if line.word != "given")
        given = [partial(after_word, line) for line in head if line.word == "given"]
        assumed = [partial(after_word, line) for line in head if line.word == "assume"]
        lets = [line for line in head if line.word == "let"]
        abbreviated = {a.text for line in lets for a, b in pairwise(line.tokens) if b.means("=")}
        assumptions, names_class = read_given(given, assumed, self.elaborator, abbreviated)
        show, randomness = None, list[RandomLine]()
        for line in head:
            if line.word == "assume":
                assumptions += read_assumed(after_word(line, self.scope), self.elaborator)
            elif line.word == "iterate":
                assumptions += read_assumed(Parser(line.tokens, line.place, self.scope), self.elaborator)
            elif line.word in ("random", "draw"):
                read = read_random if line.word == "random" else read_draw
                declared, implied = read(after_word(line, self.scope), self.elaborator)
                randomness.append(replace(declared, after=sum(not one.is_implied for one in assumptions)))
                assumptions += implied
            elif line.word == "let":
                read_let(after_word(line, self.scope), self.elaborator)
            elif line.word == "show":
                show = statement_of(after_word(line, self.scope).final_expression(), self.elaborator)
        if show is None:
            raise InputError("this claim has no `show` line with its statement", place)
        assumed_in_all = completed(assumptions, show, self.scope, place)
        proof_reader = ProofReader(self.elaborator)
        steps = None if proof is None else proof_reader.read(proof)
        self.scope.check_readings()
        return Claim(
            name,
            place,
            replace(show, term=needing(self.scope.constants, show.term)),
            self.scope.setting,
            assumed_in_all,
            steps,
            expected_verdict(body),
            tuple(dict.fromkeys(self.scope.warnings)),
            names_class=names_class,
            randomness=tuple(randomness),
            draws=tuple(proof_reader.draws),
        ).unmarked()


def readable_part(
    blank: Scope, name: str, place: Place, body: Sequence[Line], fault: InputError
) -> Claim | None:
    """The claim up to the line of its proof that has the fault, with a last step that stands for the rest."""
    start = next((index + 1 for index, line in enumerate(body) if line.word == "proof"), len(body))
    at = fault.place or place
    ends = [n for n, line in enumerate(body) if line.place.file == at.file and line.place.line <= at.line]
    # The line before may be the start of a chain or of a block, which cannot stand without what follows.
    for end in [n for n in reversed(ends) if n > start][:_MAX_LINES_BACK]:
        with suppress(InputError):
            claim = with_sequences(blank, partial(_read, name, place, body[:end]))
            return replace(claim, proof=_with_last(claim.proof or (), at), unread=(fault.message, at))
    return None


def _read(name: str, place: Place, body: Sequence[Line], scope: Scope) -> Claim:
    return ClaimReader(scope).read(name, place, body)


def _with_last(steps: Sequence[Step], place: Place) -> tuple[Step, ...]:
    """It goes into the innermost open block, so that no block is blamed for ending too early."""
    match steps:
        case [*before, Have(proof=tuple(inner)) as have]:
            return (*before, replace(have, proof=_with_last(inner, place)))
        case [*before, Cases((*cases, last))]:
            return (*before, Cases((*cases, replace(last, proof=_with_last(last.proof, place)))))
    return (*steps, Have(None, Formula(TRUE, place), ()))


def _split(body: Sequence[Line]) -> tuple[list[Line], list[Line] | None]:
    """The head of a claim and the lines of its proof, once their order and nesting are checked."""
    head: list[Line] = []
    steps: list[Line] = []
    seen: dict[str, Line] = {}
    for line in body:
        word, tokens, opening = line.word, line.tokens, seen.get("proof")
        if opening and word != "expect" and (word in ("let", "random", "draw") or word not in _HEAD_WORDS):
            if line.indent <= opening.indent:
                raise InputError("indent the steps of a proof deeper than `proof`", line.place)
            steps.append(line)
            continue
        if word not in _HEAD_WORDS:
            raise InputError(
                "a line of a claim starts with `given`, `assume`, `iterate`, `random`, `draw`, `let`, "
                "`show`, `proof` or `expect`; steps go under `proof`, and a line goes on after an open "
                "bracket or a trailing operator",
                line.place,
            )
        if word == "random" and "draw" in seen:
            raise InputError("`random` must come before `draw`, which is independent of it", line.place)
        if word in ("show", "proof", "expect", "random") and word in seen:
            advice = _INSTEAD_OF_TWO.get(word, "")
            raise InputError(
                f"this claim already has a `{word}` on line {seen[word].place.line}{advice}", line.place
            )
        if word in ("given", "assume", "iterate", "random", "draw") and ("show" in seen or opening):
            raise InputError(f"`{word}` must come before `show`", line.place)
        if word == "show" and opening:
            raise InputError("`show` must come before `proof`", line.place)
        if word == "proof" and len(tokens) > 1:
            raise InputError("`proof` stands alone on its line, with the steps below it", tokens[1].place)
        if word == "expect" and line.rest not in VERDICTS:
            raise InputError(f"`expect` takes one of {', '.join(VERDICTS)}", line.place)
        seen[word] = line
        head.append(line)
    if "proof" in seen and all(line.only_names for line in steps):
        raise InputError("this proof has no steps; add some, or remove `proof`", seen["proof"].place)
    return head, steps if "proof" in seen else None
