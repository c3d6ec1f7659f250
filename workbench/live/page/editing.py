"""What the editor, the gallery and the library ask of the server."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator
from concurrent.futures import CancelledError
from threading import Thread

from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from ...runtime.files import decode
from ..fixes import fixes_for
from ..names import FUNCTIONS, KEYWORDS, RULE_NAMES, completions
from ..service import Service
from ..snapshots import Snapshot
from . import panels
from .folder import EXAMPLES, Conflict, Folder
from .requests import Fields, explained, route, working
from .tabs import Tabs

_MOST_FOUND = 40


class Editing:
    def __init__(self, service: Service, folder: Folder, first: str | None) -> None:
        self._service, self._folder, self._first = service, folder, first
        self.tabs = Tabs(service, folder)

    def routes(self) -> list[Route]:
        works = (
            self.files,
            self.open,
            self.save,
            self.create,
            self.outdated,
            self.at,
            self.picture,
            self.complete,
            self.search,
        )
        return [route("check", self.check), *(working(work.__name__, self._folder, work) for work in works)]

    def files(self, _: Fields) -> object:
        examples = (path for path in sorted(EXAMPLES.glob("*.*")) if not path.stem.endswith("_solution"))
        return {
            "folder": str(self._folder.root),
            "first": self._first,
            "own": self._folder.names(),
            "examples": [
                panels.example_card(path.name, decode(path.read_bytes(), path.name)) for path in examples
            ],
            "chapters": list(self._service.catalogue.chapters.items()),
            "words": {"keywords": KEYWORDS, "functions": FUNCTIONS, "rules": RULE_NAMES},
        }

    def open(self, fields: Fields) -> object:
        stored = self._folder.read(fields("name", str))
        return {"version": stored.version} if stored.version == fields("known", str, "") else stored._asdict()

    def save(self, fields: Fields) -> object:
        name, text, version = (fields(key, str) for key in ("name", "text", "version"))
        try:
            return self._folder.save(name, text, version, fields("overrule", bool, False))._asdict()
        except Conflict:
            return {"conflict": True}

    def create(self, fields: Fields) -> object:
        name, version = self._folder.create(fields("name", str), fields("text", str))
        return {"name": name, "version": version}

    async def check(self, fields: Fields) -> Response:
        """A line of JSON for each change. Where several pile up, only the last is sent."""
        name, text, line = fields("name", str), fields("text", str), fields("line", int, 0) or None
        run, cancel = self.tabs.begin(fields("tab", str), fields("revision", int), name, text, line)
        loop, news = asyncio.get_running_loop(), asyncio.Queue[Snapshot | str | None]()

        def tell(item: Snapshot | str | None) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(news.put_nowait, item)

        def work() -> None:
            try:
                run(tell)
            except CancelledError:
                tell(None)
            except Exception as fault:
                tell(explained(fault))

        async def lines() -> AsyncIterator[str]:
            Thread(target=work, daemon=True).start()
            try:
                while isinstance(item := await news.get(), Snapshot):
                    if news.empty() or item.is_done:
                        yield json.dumps(_marks(item)) + "\n"
                    if item.is_done:
                        return
                if item is not None:
                    yield json.dumps({"error": item}) + "\n"
            finally:
                cancel.set()

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    def outdated(self, fields: Fields) -> object:
        return {"outdated": self.tabs.is_outdated(fields("tab", str))}

    def _snapshot(self, fields: Fields) -> Snapshot | None:
        return self.tabs.snapshot(fields("tab", str), fields("revision", int))

    def at(self, fields: Fields) -> object:
        """The claim at the cursor, and the state of its proof there."""
        line, snapshot = fields("line", int), self._snapshot(fields)
        if snapshot is None:
            return {"stale": True}
        view = snapshot.claim_at(line)
        fixes = fixes_for(snapshot, view) if view else []
        return {
            "html": panels.at_the_cursor(snapshot, line, fields("typing", bool, False)),
            "fixes": [{"title": fix.title, "edits": fix.edits} for fix in fixes],
        }

    def picture(self, fields: Fields) -> object:
        snapshot = self._snapshot(fields)
        return {
            "html": panels.pictures(snapshot, fields("line", int), self._service.timeout) if snapshot else ""
        }

    def complete(self, fields: Fields) -> object:
        snapshot = self._service.scan(self._folder.path(fields("name", str)), fields("text", str))
        names = completions(snapshot, self._service.catalogue, fields("line", int), fields("column", int))
        return [{"text": n.text, "kind": n.kind, "detail": n.detail, "edits": n.edits} for n in names]

    def search(self, fields: Fields) -> object:
        catalogue = self._service.catalogue
        found = catalogue.search(fields("query", str))
        return {"total": len(found), "html": panels.theorems(found[:_MOST_FOUND], self._service)}


def _marks(snapshot: Snapshot) -> dict[str, object]:
    return {
        "done": snapshot.is_done,
        "claims": [(view.first, view.last) for view in snapshot.claims],
        "marks": [
            (mark.line, mark.kind, mark.words, mark.message, mark.may_be_half_typed)
            for mark in snapshot.marks.values()
        ],
        "points": snapshot.points if snapshot.is_done else None,
        "notes": [f"{result.name}: {result.message}" for result in snapshot.unplaced],
    }
