"""What an instructor has set: the statements of a sheet, its gaps, and what may be named."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from uuid import UUID, uuid4

from ..checking.library import Entry, Source, load
from ..checking.offers import helpful_claims
from ..checking.outcome import Outcome
from ..checking.outline import named_in
from ..checking.runner import Run
from ..faults import InputError
from ..language.documents.drafts import parse_document
from ..language.model.claims import Claim, Document, Unreadable
from ..language.syntax.lines import source_lines
from ..runtime.files import MAX_DOCUMENT_MB, decode, read_limited
from ..runtime.pool import default_jobs
from .gaps import steps_of
from .marks import Scheme
from .passages import GAP, Row, file_names, joined, passages
from .reading import Block, blocks_of
from .rules import below_the_rules, copy_in, read_rules

_STALE_COPY = (
    "The sheet was edited after it was set. For students, `workbench check` goes by the copy in its last "
    "lines: set the sheet again, or delete those lines."
)


@dataclass(frozen=True, eq=False)
class Sheet:
    file: str
    claims: Mapping[str, Claim]  # the exercises, without proofs
    theorems: Mapping[str, Outcome]  # what every proof may name
    used: tuple[Document, ...]  # only their definitions
    tables: frozenset[str]
    large_steps: bool
    definitions: tuple[Block, ...]  # for a submission that holds the claims alone
    steps: Mapping[str, Sequence[Row]]  # of the exercises whose proofs are partly given, with their gaps
    points: Mapping[str, float]
    gap_credit: bool
    follow_through: bool
    warnings: tuple[str, ...]
    identity: UUID = field(default_factory=uuid4)  # by which a worker knows it again

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sheet) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)

    def worth(self, name: str) -> float:
        return self.points.get(name, 1) if name in self.claims else 0


def open_source(path: Path) -> tuple[str, Source]:
    """An instructor's file, with the files that it uses."""
    if not path.is_file():
        raise InputError(f"cannot open {path}: it is not a file")
    source = load([path])[0].source
    for entry in source.faults:
        readable(entry.claim)
    return decode(read_limited(path, MAX_DOCUMENT_MB, "split it into several files"), str(path)), source


def read_sheet(text: str, source: Source, timeout: float, scheme: Scheme | None = None) -> Sheet:
    """`source` is where the allowed theorems are looked up."""
    file = str(source.path.with_suffix(".wb"))
    rules, parts = read_rules(text, str(source.path)).under(scheme or Scheme()), passages(text, file)
    used = tuple(replace(other.document, uses=(), claims=()) for other in dict.fromkeys(source.used.values()))
    heads = parse_document("\n".join(joined(part.head) for part in parts), file, used)
    stated = {claim.name: claim for claim in reversed(heads.claims)}
    claims = {}
    for name in rules.exercises:
        if name not in stated:
            raise InputError(f"{source.path} lists the exercise {name}, but has no claim of that name")
        if isinstance(claim := stated[name], Unreadable):
            raise InputError(f"the exercise {name} of {source.path} cannot be read: {claim.fault.message}")
        claims[name] = claim
    for name in rules.allowed:
        if name in claims:
            raise InputError(f"{name} cannot be both an exercise and an allowed theorem")
    allowed = proved_outcomes([find_entry(source, name) for name in rules.allowed], timeout)
    theorems = dict(zip(rules.allowed, allowed, strict=True))
    tables = frozenset(name.text for name in file_names(text, file))
    definitions = tuple(block for block in blocks_of(source_lines(text, file)) if block.kind != "claim")
    proofs = {part.name: steps_of(part) for part in reversed(parts) if part.name in claims}
    steps = {name: rows for name, rows in proofs.items() if len(rows) > 1 or joined(rows).strip() != GAP}
    warnings = [_STALE_COPY] * (copy_in(text) not in (None, below_the_rules(text)))
    if solved := [name for name, rows in steps.items() if rows and GAP not in joined(rows)]:
        warnings.append(f"{', '.join(solved)}: the sheet leaves no gap, so all its steps count as supplied.")
    return Sheet(
        file,
        claims,
        theorems,
        used,
        tables,
        rules.large_steps,
        definitions,
        steps,
        rules.points,
        rules.gap_credit,
        rules.follow_through,
        tuple(warnings),
    )


def find_entry(source: Source, name: str) -> Entry:
    found = source.find(name, Entry(source.entries[0].claim, source, len(source.entries)))
    if not isinstance(found, Entry):
        raise InputError(found or f"there is no claim {name} in {source.path} or in a file that it uses")
    return found


def readable(claim: Claim | Unreadable) -> Claim:
    if isinstance(claim, Unreadable):
        raise claim.fault
    return claim


def needs(entry: Entry) -> dict[str, Entry]:
    """The claims that checking this one draws on."""
    names = [*sorted(named_in(readable(entry.claim))), *helpful_claims(entry)]
    return {name: found for name in names if isinstance(found := entry.source.find(name, entry), Entry)}


def proved_outcomes(entries: Sequence[Entry], timeout: float) -> list[Outcome]:
    outcomes = list(Run(entries, timeout, default_jobs()).outcomes())
    for result in (outcome.result for outcome in outcomes if outcome.result.verdict != "proved"):
        raise InputError(
            f"{result.name} must be proved, but is {result.verdict}: {result.message}", result.place
        )
    return outcomes
