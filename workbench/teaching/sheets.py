"""What an instructor has set: the rules at the top of a sheet, its statements, and what may be named."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..checking.library import Entry, Source, load
from ..checking.offers import helpful_claims
from ..checking.outcome import Outcome
from ..checking.outline import named_in
from ..checking.runner import Run
from ..faults import InputError
from ..language.documents.drafts import parse_document
from ..language.model.claims import Claim, Document, Unreadable
from ..runtime.files import MAX_DOCUMENT_MB, decode, read_limited
from ..runtime.pool import default_jobs
from .marks import Scheme
from .passages import file_names, joined, passages

_VERSION = "1"
_HEADER = re.compile(
    r"# exercises:(?P<exercises>.*)\n# allowed theorems:(?P<allowed>.*)\n"
    r"# large steps: *(?P<large>yes|no) *$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Rules:
    exercises: tuple[str, ...]
    allowed: tuple[str, ...]
    large_steps: bool

    @property
    def header(self) -> str:
        return (
            f"# workbench sheet {_VERSION}\n"
            f"# exercises: {', '.join(self.exercises)}\n"
            f"# allowed theorems: {', '.join(self.allowed)}".rstrip()
            + f"\n# large steps: {'yes' if self.large_steps else 'no'}"
        )


@dataclass(frozen=True)
class Sheet:
    file: str
    claims: Mapping[str, Claim]  # the exercises, without proofs
    theorems: Mapping[str, Outcome]  # what every proof may name
    used: tuple[Document, ...]  # only their definitions
    tables: frozenset[str]
    large_steps: bool


def read_rules(text: str, file: str) -> Rules:
    first, _, rest = "\n".join(text.splitlines()).partition("\n")
    version = re.fullmatch(r"# workbench sheet (\S+)", first.strip())
    if version is None:
        raise InputError(f"{file} is not a sheet; make one with `workbench exercise`")
    if version[1] != _VERSION:
        raise InputError(
            f"{file} is a sheet of version {version[1]}; this workbench reads version {_VERSION}"
        )
    header = _HEADER.match(rest)
    if header is None or not _names(header["exercises"]):
        raise InputError(
            f"lines 2 to 4 of {file} must be `# exercises: NAMES`, `# allowed theorems: NAMES` "
            "and `# large steps: yes` or `no`"
        )
    return Rules(_names(header["exercises"]), _names(header["allowed"]), header["large"] == "yes")


def _names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.replace(",", " ").split()))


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
    rules, parts = read_rules(text, str(source.path)), passages(text, file)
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
    return Sheet(file, claims, theorems, used, tables, rules.large_steps)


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
