"""`audit`, for Python and for the command of that name."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from ..checking.library import files_in
from ..checking.stored import Digests
from ..faults import InputError
from ..language.documents.drafts import EXTRACTORS
from ..runtime.budget import off_the_clock
from ..runtime.pool import Pool, valid_jobs, valid_limit
from ..runtime.store import Store
from .findings import Audit, Finding
from .links import Link, links_of
from .notes import Formula, Notes, read_notes

DEFAULT_TIMEOUT = 5.0


def audit(
    *paths: str | os.PathLike[str],
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    fresh: bool = False,
) -> Audit:
    """Check the formulas of notes as they are. `timeout` is the CPU seconds for each link."""
    return Audit(tuple(findings(links_in(paths), timeout, jobs, fresh)))


def links_in(paths: Sequence[str | os.PathLike[str]]) -> list[Link]:
    """A file that another includes is read once, as part of that one."""
    if not paths or not all(isinstance(path, str | os.PathLike) and path != "" for path in paths):
        raise InputError("give the notes to audit: files of LaTeX or Markdown, notebooks, or folders of them")
    files = {os.path.realpath(file): file for path in paths for file in _documents(Path(path))}
    notes = {key: _read(file) if len(files) > 1 else read_notes(file) for key, file in files.items()}
    for key in reversed(list(notes)):
        if any(key in other.included for name, other in notes.items() if name != key):
            del notes[key]
    links = [link for one in notes.values() for link in links_of(one.formulas)]
    if not links:
        raise InputError(f"there is no displayed equation or inequality in {', '.join(map(str, paths))}")
    return links


def _read(file: Path) -> Notes:
    """One file that cannot be read does not stop the others."""
    try:
        return read_notes(file)
    except InputError as fault:
        return Notes([Formula(str(file), 1, "", True, fault=fault.message)])


def _documents(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from (file for file in files_in(path) if file.suffix.lower() in EXTRACTORS)
    elif not path.exists():
        raise InputError(f"cannot open {path}: there is no such file or folder")
    elif path.suffix.lower() not in EXTRACTORS:
        raise InputError(
            f"{path} is no LaTeX, Markdown or notebook; for a file of claims, use `workbench check`"
        )
    else:
        yield path


def findings(
    links: Sequence[Link],
    timeout: float,
    jobs: int | None,
    fresh: bool = False,
    cancel: Event | None = None,
    tell: Callable[[int, Finding], None] = lambda *_: None,
) -> list[Finding]:
    """In the order of the links. `tell` hears of each as it is done."""
    timeout, jobs, store = valid_limit(timeout), valid_jobs(jobs), Store()
    keys = [Digests().of((replace(link, file="", line=0, text=""), float(timeout))) for link in links]
    found: dict[int, Finding] = {}

    def keep(index: int, finding: Finding) -> None:
        link = links[index]
        found[index] = replace(finding, file=link.file, line=link.line, text=link.text)
        tell(index, found[index])

    for index, key in enumerate(keys):
        if not fresh and (stored := store.get(key)) is not None:
            keep(index, stored)
    waiting = deque(index for index in range(len(links)) if index not in found)
    with Pool[int](cancel) as pool:
        while waiting or len(pool):
            if waiting and len(pool) < jobs:
                pool.submit(index := waiting.popleft(), _judge, (links[index],), timeout)
                continue
            index, ending = pool.wait()
            # Also where time ran out: that leaves a link open at worst, and the limit is part of the key.
            if ending.fault is None and not fresh:
                store.put(keys[index], ending.value)
            keep(index, ending.value or Finding("unread", str(ending.fault)))
    return [found[index] for index in range(len(links))]


def _judge(link: Link) -> Finding:
    with off_the_clock():
        from .judging import judge

    return judge(link)
