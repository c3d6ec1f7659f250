"""The order of the checks: one at a time, and the text that was last edited first."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import AbstractAsyncContextManager
from threading import Event, Thread

from ..service import Service
from ..snapshots import Snapshot
from .buffers import Buffer

_PAUSE_SECONDS = 0.1


class Checks:
    """Its methods are called in the event loop, and so are `tell` and `busy`."""

    def __init__(
        self,
        service: Service,
        tell: Callable[[Buffer, Snapshot], None],
        busy: Callable[[Buffer], AbstractAsyncContextManager[None]],
    ) -> None:
        self._service, self._tell, self._busy = service, tell, busy
        self._due: dict[str, Buffer] = {}  # the last is next, and stays until its check is through
        self._running: str | None = None
        self._cancel, self._closed = Event(), Event()
        self._not_before = 0.0
        self._task: asyncio.Task[None] | None = None
        self._preparing: Thread | None = None

    def ask(self, buffer: Buffer, is_edit: bool = False) -> None:
        loop = asyncio.get_running_loop()
        self.drop(buffer.uri)
        if is_edit:
            self._cancel.set()
            self._not_before = loop.time() + _PAUSE_SECONDS
        self._due[buffer.uri] = buffer
        if self._task is None or self._task.done():
            self._task = loop.create_task(self._work())

    def drop(self, uri: str) -> None:
        self._due.pop(uri, None)
        if uri == self._running:
            self._cancel.set()

    def close(self) -> None:
        self._due.clear()
        self._cancel.set()
        self._closed.set()

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        while self._due:
            if (pause := self._not_before - loop.time()) > 0:
                await asyncio.sleep(pause)
                continue
            buffer = next(reversed(self._due.values()))
            self._running, self._cancel = buffer.uri, Event()
            # A cancelled check is waited for, so that the next one gets its worker.
            ending = loop.run_in_executor(None, self._check, loop, buffer, self._cancel)
            try:
                async with self._busy(buffer):
                    await ending
            except asyncio.CancelledError:
                self.close()  # the loop is about to wait for the thread
                raise
            if not self._cancel.is_set():
                del self._due[buffer.uri]
            self._running = None

    def _check(self, loop: asyncio.AbstractEventLoop, buffer: Buffer, cancel: Event) -> None:
        def heard(snapshot: Snapshot) -> None:
            if not cancel.is_set():
                self._tell(buffer, snapshot)

        def tell(snapshot: Snapshot) -> None:
            loop.call_soon_threadsafe(heard, snapshot)

        try:
            last = self._service.check(buffer.path, buffer.text, tell, cancel, buffer.edited_line)
        except CancelledError:
            return
        if last.claims and self._preparing is None:
            self._preparing = Thread(target=self._service.prepare, args=(self._closed,))
            self._preparing.start()
