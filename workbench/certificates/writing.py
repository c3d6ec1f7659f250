"""Checking a claim and writing its certificate, in the process that holds the evidence."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from ..checking.jobs import check_afresh
from ..checking.outcome import Outcome, Progress
from ..faults import InputError
from ..language.model.claims import Claim
from ..results import ClaimResult
from ..runtime.outputs import Outputs
from .encoding import Encoder, content
from .vocabulary import FORMAT

_TABLE = re.compile(r'table\("([^"]*)"\)')


def certificate_name(file: str, claim: str) -> str:
    """The digest keeps apart files with one stem, and names that differ only in case or in odd letters."""
    words = (re.sub(r"[^A-Za-z0-9_]", "_", word)[:80] for word in (Path(file).stem, claim))
    return f"{'.'.join(words)}.{_digest((file, claim))}.json"


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:8]


def _portable(file: str) -> str:
    """A certificate is handed to others, so it does not tell where its author keeps things."""
    if not (path := Path(file)).is_absolute():
        return file
    here = Path.cwd()
    return path.relative_to(here).as_posix() if path.is_relative_to(here) and here.name else path.name


def _portable_table(label: re.Match[str]) -> str:
    """The digest of the folder keeps apart two tables with one name."""
    path = Path(label[1])
    return f'table("{_digest(str(path.parent))}/{path.name}")' if path.is_absolute() else label[0]


def certificate_text(outcome: Outcome, earlier: Mapping[str, Outcome]) -> str:
    encoder = Encoder(
        {
            content(used.proved.theorem): certificate_name(used.result.file, used.result.name)
            for used in earlier.values()
            if used.proved is not None
        }
    )
    evidence: dict[str, object] = {}
    if (proved := outcome.proved) is not None:
        evidence = {"statement": proved.statement, "proof": proved.theorem}
    elif (refuted := outcome.refuted) is not None:
        evidence = {"statement": refuted.statement, "terms": refuted.terms, "world": refuted.world}
        if refuted.theorem is not None:
            evidence["theorem"] = refuted.theorem
    roots = {key: encoder.add(value) for key, value in evidence.items()}
    result = outcome.result
    claim = {
        "name": result.name,
        "file": _portable(result.file),
        "line": result.line,
        "expect": result.expect,
    }
    head = json.dumps({"format": FORMAT, "claim": claim, "uses": sorted(encoder.uses), "evidence": roots})
    rows = (
        [_TABLE.sub(_portable_table, part) if isinstance(part, str) else part for part in node]
        for node in encoder.nodes
    )
    nodes = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    return f'{head[:-1]}, "nodes": [\n{nodes}\n]}}\n'


@dataclass(frozen=True)
class Certifier:
    """Stands in for `check_claim`. A worker may be killed at any time, so it writes only into `drafts`."""

    folder: Path
    drafts: Path

    def __call__(self, claim: Claim, earlier: Mapping[str, Outcome], progress: Progress) -> Outcome:
        path = self.drafts / certificate_name(claim.place.file, claim.name)
        written: object = None
        notes: tuple[str, ...] = ()

        def certified(outcome: Outcome) -> Outcome:
            nonlocal written, notes
            if (evidence := outcome.proved or outcome.refuted) is not written:
                written, notes = evidence, _write(path, outcome, earlier)
            return replace(outcome, result=replace(outcome.result, notes=(*outcome.result.notes, *notes)))

        path.write_bytes(b"")  # checked, and so far without evidence
        return certified(check_afresh(claim, earlier, lambda outcome: progress(certified(outcome))))

    def publish(self, results: Sequence[ClaimResult], outputs: Outputs) -> list[str]:
        """Bring the folder up to date. Returns the claims that have a verdict but no certificate."""
        drafts = {self.folder / path.name: path.read_bytes() for path in sorted(self.drafts.glob("*.json"))}
        files = {path: text for path, text in drafts.items() if text}
        paths = [self.folder / certificate_name(result.file, result.name) for result in results]
        outputs.write(files, folders=[self.folder], stale=[*drafts, *paths])
        return [
            result.name
            for result, path in zip(results, paths, strict=True)
            if result.verdict in ("proved", "conditional", "refuted") and path not in files
        ]


def _write(path: Path, outcome: Outcome, earlier: Mapping[str, Outcome]) -> tuple[str, ...]:
    """What to tell the user, if the file could not be written."""
    try:
        path.write_bytes(b"")
        (part := path.with_suffix(".part")).write_bytes(certificate_text(outcome, earlier).encode())
        os.replace(part, path)
    except (InputError, OSError) as fault:
        return (f"No certificate was written: {fault}.",)
    return ()


@contextmanager
def certifying(folder: Path, outputs: Outputs) -> Iterator[Certifier]:
    outputs.check(folders=[folder])
    with TemporaryDirectory(ignore_cleanup_errors=True) as drafts:
        yield Certifier(folder, Path(drafts))
