"""The checks of the open tabs. A tab's new text ends the check of its old one."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from threading import Event, Lock

from ..service import Service
from ..snapshots import Snapshot
from .folder import Folder

_MOST_TABS = 12


@dataclass
class _Tab:
    turn: Lock = field(default_factory=Lock)
    cancel: Event = field(default_factory=Event)
    latest: tuple[int, Snapshot] | None = None


class Tabs:
    """`begin` and `snapshot` are for one thread. What `begin` returns may run in any."""

    def __init__(self, service: Service, folder: Folder) -> None:
        self._service, self._folder = service, folder
        self._tabs: OrderedDict[str, _Tab] = OrderedDict()

    def begin(
        self, key: str, revision: int, name: str, text: str, line: int | None
    ) -> tuple[Callable[[Callable[[Snapshot], None]], None], Event]:
        """The check of this revision of the tab's text, and the event that cancels it."""
        path, tab = self._folder.path(name), self._tabs.pop(key, None) or _Tab()
        self._tabs[key] = tab
        if len(self._tabs) > _MOST_TABS:
            self._tabs.popitem(last=False)
        tab.cancel.set()
        tab.cancel = cancel = Event()

        def run(tell: Callable[[Snapshot], None]) -> None:
            def note(snapshot: Snapshot) -> None:
                tab.latest = revision, snapshot
                tell(snapshot)

            # Waiting for the old check to end spares a new worker, which would remember nothing.
            with tab.turn, self._folder.confining():
                if cancel.is_set():
                    raise CancelledError
                self._service.check(path, text, note, cancel, line)

        return run, cancel

    def snapshot(self, key: str, revision: int) -> Snapshot | None:
        latest = tab.latest if (tab := self._tabs.get(key)) else None
        return latest[1] if latest and latest[0] == revision else None

    def cancel_all(self) -> None:
        for tab in self._tabs.values():
            tab.cancel.set()
