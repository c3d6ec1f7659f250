"""One checked claim, as the report shows it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from textwrap import indent

from ...checking.library import Entry
from ...language.documents.drafts import parse_document
from ...language.model.claims import RULES, Claim, Document, Formula
from ...results import ClaimResult, Counterexample
from ..pictures import Picture
from . import notation
from .model import ClaimBlock, Example, Line, Node, Row, Table, code, joined, words
from .rereading import Rereader, cell


@dataclass(frozen=True)
class ClaimLayout:
    entry: Entry
    result: ClaimResult
    written: str
    anchors: Mapping[Entry, str]

    def block(self, pictures: tuple[Picture, ...]) -> ClaimBlock:
        claim, result = self.entry.claim, self.result
        title, proof = self._proof()
        return ClaimBlock(
            name=result.name,
            anchor=self.anchors[self.entry],
            verdict=result.verdict,
            remark=self._remark(),
            statement=tuple(notation.statement(claim)) if isinstance(claim, Claim) else (),
            findings=tuple(self._findings()),
            examples=tuple(self._examples()),
            proof_title=title,
            proof=proof,
            grounds=tuple(self._grounds()),
            rules=tuple(name for name in result.rests_on if self._claim_named(name) is None),
            pictures=pictures,
            source=self.written,
        )

    @property
    def _claim(self) -> Claim | None:
        return self.entry.claim if isinstance(self.entry.claim, Claim) else None

    @property
    def _documents(self) -> list[Document]:
        source = self.entry.source
        return [source.document, *(other.document for other in dict.fromkeys(source.used.values()))]

    @cached_property
    def _reread(self) -> Rereader:
        return Rereader(self._claim, self._documents)

    def _remark(self) -> str:
        if self.result.expect not in (None, self.result.verdict):
            return f"expected: {self.result.expect}"
        return "as expected" if self.result.expect not in (None, "proved") else ""

    def _findings(self) -> Iterator[tuple[str, Line]]:
        result, step = self.result, self.result.failed_step
        is_told = result.verdict == "refuted" and result.counterexample and result.counterexample.values
        if result.verdict not in ("proved", "conditional") and not is_told:
            yield "Why", sentence(result.message)
        if step and step.reason not in result.message:
            yield "Bad step", sentence(f"line {step.line}: {step.reason}")
        if result.verdict == "error" and result.place and result.place.text.strip():
            yield f"Line {result.place.line}", (code(result.place.text.strip()),)
        if result.hint and not result.as_expected():
            yield "Try", sentence(result.hint)
        for cited in result.cites:
            name, _, formula = cited.partition(": ")
            yield "Cites", (words(f"({name}) "), self._reread(formula))
        if result.argument:
            yield "Argument", sentence(" ".join(result.argument))

    def _grounds(self) -> Iterator[tuple[str, Line]]:
        for note in self.result.notes:
            if note not in self.result.argument:
                yield "Note", sentence(note)
        if names := [name for name in self.result.rests_on if self._claim_named(name)]:
            yield "Rests on", joined([(self._mention(name),) for name in names])

    def _examples(self) -> Iterator[Example]:
        own, step = self.result.counterexample, self.result.failed_step
        if own:
            title = "Where it is undefined" if self.result.verdict == "error" else "Counterexample"
            yield example_of(title, own, self._reread)
        if step and step.counterexample and step.counterexample != own:
            yield example_of("Counterexample to the bad step", step.counterexample, self._reread)

    def _claim_named(self, name: str) -> Entry | None:
        """A claim may rest on one that it cannot name, in a file that it uses only through another."""
        found = self.entry.source.find(name, self.entry)
        if isinstance(found, Entry):
            return found
        reached = [
            entry
            for entry in self.anchors
            if entry.claim.name == name
            and entry.source is not self.entry.source
            and self.entry.source.reaches(entry.source)
        ]
        return reached[0] if len(reached) == 1 else None

    def _mention(self, name: str) -> Node:
        if name in RULES:
            return words(name.replace("_", " ").replace("markov", "Markov").replace("hoeffding", "Hoeffding"))
        entry = self._claim_named(name)
        if entry is None or entry not in self.anchors:
            return words(name)
        return Node("link", children=(words(name),), target=f"#{self.anchors[entry]}")

    def _proof(self) -> tuple[str, tuple[Row, ...]]:
        claim, result = self.entry.claim, self.result
        if result.found_proof:
            return "Proof found by the workbench", self._found(result.found_proof)
        if not isinstance(claim, Claim) or claim.proof is None:
            return "", ()
        step, place = result.failed_step, result.place
        line, column = step and step.line, place and place.column
        # By line and column where that marks a row, since several links may share a line.
        rows = self._rows(claim, lambda f: (f.place.line, f.place.column) == (line, column))
        if step and not any(row.is_bad for row in rows):
            rows = self._rows(claim, lambda f: f.place.line == line)
        return "Proof" if result.verdict in ("proved", "conditional") else "Attempted proof", rows

    def _rows(self, claim: Claim, is_bad: Callable[[Formula], bool]) -> tuple[Row, ...]:
        return tuple(notation.ProofSetter(claim, self._mention, is_bad).rows(claim.proof or ()))

    def _found(self, proof: str) -> tuple[Row, ...]:
        source = self.entry.source
        head = self.written.split("\n")
        margin = next((line[: len(line) - len(line.lstrip())] for line in head[1:] if line.strip()), "  ")
        text = f"{self.written}\n{indent(proof, margin)}"
        match parse_document(text, str(source.path.with_suffix(".wb")), self._documents).claims:
            case (Claim(proof=steps) as claim,) if steps:
                return self._rows(claim, lambda _: False)
        lines = proof.splitlines()[1:]
        return tuple(Row((len(line) - len(line.lstrip())) // 2 - 1, (code(line.strip()),)) for line in lines)


def example_of(title: str, example: Counterexample, reread: Rereader) -> Example:
    sides = [side for side in example.sides if side[0] != side[1] and side not in example.values]
    tables = []
    if pairs := [*example.values, *sides]:
        rows = [((reread(name),), (reread(value),)) for name, value in pairs]
        tables.append(Table((((words("Quantity"),), (words("Value"),)), *rows)))
    for table in example.tables:
        tables.append(Table(tuple(tuple((cell(text),) for text in row) for row in table)))
    return Example(title, tuple(tables), example.explanation)


def sentence(message: str) -> Line:
    """Messages put what the user wrote between backquotes."""
    parts = message.split("`") if message.count("`") % 2 == 0 else [message]
    return tuple(code(part) if index % 2 else words(part) for index, part in enumerate(parts))
