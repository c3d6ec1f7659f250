"""The work of `check` and `prove`, for Python and for the commands of those names."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from ..faults import InputError, Place
from ..results import ClaimResult, Displayed
from ..runtime.pool import default_jobs, valid_jobs, valid_limit
from ..runtime.processes import warm_up

if TYPE_CHECKING:
    from .library import Source
    from .outcome import Outcome

# The reader is imported inside the functions, once a worker has been set going.
CHECKER = "workbench.checking.claim"


@dataclass(frozen=True)
class CheckResult(Displayed):
    claims: tuple[ClaimResult, ...]

    def as_expected(self, strict: bool = False) -> bool:
        return all(claim.as_expected(strict) for claim in self.claims)


def start_check(
    paths: Sequence[str | os.PathLike[str]],
    timeout: float,
    jobs: int | None,
    fresh: bool = False,
    texts: Mapping[str, str] | None = None,
    cancel: Event | None = None,
    checker: Callable[..., Outcome] | None = None,
    on_sheet: Callable[[Source, float, Event | None], Iterable[ClaimResult]] | None = None,
) -> tuple[int, Iterator[ClaimResult]]:
    """The number of results, and each as it arrives. `checker` is what a worker does with each claim.

    `on_sheet` gives the results of an exercise sheet. Without it, a sheet is a claim file like any other.
    """
    timeout = valid_limit(timeout)
    jobs = valid_jobs(jobs)
    for path in (*paths, *(texts or ())):
        if not isinstance(path, str | os.PathLike) or path == "":
            raise InputError(f"{path!r} is not the path of a file or folder")
    if not all(isinstance(text, str) for text in (texts or {}).values()):
        raise InputError("`texts` maps each path to a string")
    # One core reads while a second starts workers. With stored results, one worker may be all that is needed.
    warm_up(min(jobs, default_jobs(), 2 if fresh else 1), CHECKER)
    from ..runtime.reads import contents_of, recording_reads
    from ..runtime.store import Store
    from .library import Library

    # Where no file has changed, even the reading is spared.
    library = Library([*map(Path, paths or texts or ())], texts or {})
    key, has_sheets = library.digest(timeout), any(source.is_sheet for source in library.sources.values())
    if (
        not (fresh or has_sheets)
        and (stored := Store().get(key)) is not None
        and contents_of(stored[0]) == stored[0]
    ):
        return len(stored[1]), iter(stored[1])
    from .runner import Run

    sheets = {source for source in library.sources.values() if on_sheet and source.is_sheet}
    run = Run((), timeout, jobs, fresh, cancel)
    run.check = checker or run.check
    try:
        with recording_reads() as tables:
            entries = library.entries(lambda source: run.begin(() if source in sheets else source.entries))
        run.report([entry for entry in entries if entry.source not in sheets])
    except BaseException:
        run.close()
        raise

    def results() -> Iterator[ClaimResult]:
        found = []
        with closing(run), closing(run.results()) as arriving:
            for source, own in groupby(entries, lambda entry: entry.source):
                if on_sheet is not None and source in sheets:
                    yield from on_sheet(source, timeout, cancel)
                    continue
                for result in islice(arriving, len(list(own))):
                    found.append(replace(result, seconds=0.0))
                    yield result
        if run.is_repeatable and not (fresh or has_sheets) and contents_of(tables) == tables:
            Store().put(key, (tables, found))

    return len(entries), results()


def prove(formula: str, assume: str = "", given: str = "", *, timeout: float = 10) -> ClaimResult:
    """Prove or refute one formula, under assumptions ("A; B") and in a setting ("finite H, realizable")."""
    timeout = valid_limit(timeout)
    for text in (formula, assume, given):
        if not isinstance(text, str):
            raise InputError(f"a formula, its assumptions and its setting are strings, not {text!r}")
    warm_up(1, CHECKER)
    from ..language.elaboration.standalone import read_claim
    from ..language.model.claims import Claim, Document, Unreadable
    from .library import Source, as_input_error
    from .runner import Run

    claim: Claim | Unreadable
    try:
        claim = read_claim(formula, assume, given)
    except Exception as fault:
        claim = Unreadable("claim", Place("<formula>", 1, 1, len(formula), formula), as_input_error(fault))
    source = Source(Path(), Document(claim.place.file, (), (claim,)))
    (result,) = Run(source.entries, timeout, 1, fresh=True).results()
    return result
