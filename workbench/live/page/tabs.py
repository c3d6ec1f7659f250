"""The checks of the open tabs. A tab's new text ends the check of its old one."""

from __future__ import annotations

import os
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock

from ...checking.library import SUFFIXES
from ...runtime.reads import contents_of, recording_reads
from ..service import Service
from ..snapshots import Snapshot
from .folder import Folder

_MOST_TABS = 12


@dataclass(frozen=True)
class _Grounds:
    """What a check saw besides the text: the files that it read, and those that a `use` could mean."""

    path: Path
    neighbours: set[str]
    contents: dict[Path, bytes | None]
    places: dict[Path, str]

    def have_changed(self) -> bool:
        # A link may since have been turned to lead elsewhere, and that file is not to be read.
        moved = any(os.path.realpath(path) != real for path, real in self.places.items())
        return moved or _beside(self.path) != self.neighbours or contents_of(self.contents) != self.contents


def _beside(path: Path) -> set[str]:
    names = os.listdir(path.parent) if path.parent.is_dir() else []
    return {name for name in names if name != path.name and name.lower().endswith((*SUFFIXES, ".csv"))}


@dataclass
class _Tab:
    turn: Lock = field(default_factory=Lock)
    cancel: Event = field(default_factory=Event)
    latest: tuple[int, Snapshot] | None = None
    revision: int = -1
    grounds: _Grounds | None = None  # of the latest revision, once it is checked


class Tabs:
    """`begin` is for one thread. What it returns may run in any."""

    def __init__(self, service: Service, folder: Folder) -> None:
        self._service, self._folder = service, folder
        self._tabs: OrderedDict[str, _Tab] = OrderedDict()

    def begin(
        self, key: str, revision: int, name: str, text: str, line: int | None
    ) -> tuple[Callable[[Callable[[Snapshot], None]], None], Event]:
        """The check of this revision of the tab's text, and the event that cancels it."""
        path, tab, cancel = self._folder.path(name), self._tabs.setdefault(key, _Tab()), Event()
        self._tabs.move_to_end(key)
        if len(self._tabs) > _MOST_TABS:
            self._tabs.popitem(last=False)[1].cancel.set()
        if revision < tab.revision:  # it was overtaken on its way here
            cancel.set()
        else:
            tab.cancel.set()
            tab.cancel, tab.revision = cancel, revision

        def run(tell: Callable[[Snapshot], None]) -> None:
            def note(snapshot: Snapshot) -> None:
                tab.latest = revision, snapshot
                tell(snapshot)

            # Waiting for the old check to end spares a new worker, which would remember nothing.
            with tab.turn, self._folder.confining(), recording_reads() as contents:
                if cancel.is_set():
                    raise CancelledError
                tab.grounds, neighbours = None, _beside(path)
                self._service.check(path, text, note, cancel, line)
                tab.grounds = _Grounds(path, neighbours, contents, {p: os.path.realpath(p) for p in contents})

        return run, cancel

    def snapshot(self, key: str, revision: int) -> Snapshot | None:
        latest = tab.latest if (tab := self._tabs.get(key)) else None
        return latest[1] if latest and latest[0] == revision else None

    def is_outdated(self, key: str) -> bool:
        """Whether a finished check must be made again, though the text is the same."""
        tab = self._tabs.get(key)
        return tab is None or ((grounds := tab.grounds) is not None and grounds.have_changed())

    def cancel_all(self) -> None:
        for tab in self._tabs.values():
            tab.cancel.set()
