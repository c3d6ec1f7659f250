"""Checking a text that keeps changing, and telling each result as soon as it is known."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event

from ..auditing.api import DEFAULT_TIMEOUT, findings
from ..auditing.findings import Finding
from ..auditing.links import Link, links_of
from ..auditing.notes import read_notes
from ..checking import jobs
from ..checking.api import CHECKER
from ..checking.library import Entry, Library, Readings, Source
from ..checking.runner import Run
from ..faults import InputError
from ..language.documents.drafts import EXTRACTORS
from ..results import ClaimResult
from ..runtime.pool import Pool, WorkerFailed, default_jobs
from ..runtime.processes import renew, warm_up
from .catalogue import Catalogue
from .snapshots import Snapshot, claim_views

_PREPARING_SECONDS = 60


class Service:
    """Its checks may run in several threads. It keeps nothing of a text, but the results in the store."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.catalogue = Catalogue()
        self._readings: Readings = {}
        warm_up(1, CHECKER)

    def prepare(self, cancel: Event | None = None) -> None:
        """Slow work that the first hint and the first completion would else wait for. Give it a thread."""
        self.catalogue.search("")
        with suppress(CancelledError, WorkerFailed), Pool[None](cancel) as pool:
            pool.submit(None, jobs.prepare_hints, (), _PREPARING_SECONDS)
            pool.wait()

    def scan(self, path: Path, text: str) -> Snapshot:
        """Its lines and the files that it uses, but no claims: enough for `names`, and far quicker to get."""
        return Snapshot(text, Library([path], {str(path): text}, self._readings).source_of(path), ())

    def read(self, path: Path, text: str) -> Snapshot:
        """The claims of the text, with no results yet."""
        library = Library([path], {str(path): text}, self._readings)
        entries, source = library.entries(), library.source_of(path)
        return Snapshot(text, source, claim_views(source, entries))

    def bundled(self, path: Path) -> Source:
        library = Library([path], {}, self._readings)
        library.entries()
        return library.source_of(path)

    def check(
        self,
        path: Path,
        text: str,
        tell: Callable[[Snapshot], None],
        cancel: Event | None = None,
        edited_line: int | None = None,
    ) -> Snapshot:
        """`tell` hears of each change. Once `cancel` is set, this raises `CancelledError`."""
        renew(default_jobs() + 1, CHECKER)
        snapshot = self.read(path, text)
        links = _links(snapshot)
        tell(snapshot := replace(snapshot, links=tuple((link.line, None) for link in links)))
        rows = {view.entry: row for row, view in enumerate(snapshot.claims)}

        def note(entry: Entry, result: ClaimResult, is_final: bool) -> None:
            nonlocal snapshot
            if (row := rows.get(entry)) is not None:
                claims = list(snapshot.claims)
                claims[row] = replace(claims[row], result=result, is_final=is_final)
                snapshot = replace(snapshot, claims=tuple(claims))
                tell(snapshot)

        edited = snapshot.claim_at(edited_line) if edited_line else None

        def note_link(row: int, finding: Finding) -> None:
            nonlocal snapshot
            known = snapshot.links
            tell(
                snapshot := replace(
                    snapshot, links=(*known[:row], (finding.line, finding), *known[row + 1 :])
                )
            )

        if snapshot.source.is_sheet:
            from ..teaching.own_sheet import marked_results

            first = edited.entry.claim.name if edited else ""
            for result in marked_results(snapshot.source, self.timeout, cancel, first):
                snapshot = snapshot.with_marked(result)
                tell(snapshot)
        else:
            entries = sorted(rows, key=lambda entry: not (edited and entry is edited.entry))
            # After an edit one worker does it all, since it remembers the steps that have not changed.
            run = Run(entries, self.timeout, 1 if edited_line else default_jobs(), cancel=cancel)
            run.on_result, run.check = note, jobs.check_steps_first
            for _ in run.outcomes():
                pass
        findings(links, DEFAULT_TIMEOUT, default_jobs(), cancel=cancel, tell=note_link)
        snapshot = snapshot.finished()
        tell(snapshot)
        return snapshot


def _links(snapshot: Snapshot) -> list[Link]:
    """Of the formulas in the prose of this file, by line. If it is refused, `read` has told why."""
    path = snapshot.source.path
    if snapshot.source.is_sheet or path.suffix.lower() not in EXTRACTORS or path.suffix.lower() == ".ipynb":
        return []
    try:
        links = links_of(read_notes(path, snapshot.text).formulas)
    except InputError:
        return []
    return sorted((link for link in links if link.file == str(path)), key=lambda link: link.line)
