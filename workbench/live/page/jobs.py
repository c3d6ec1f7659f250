"""Work in a worker process that opens no file, tells each result so far, and ends when the page leaves it."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, NoReturn, TypeVar

from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from ...faults import InputError
from ...runtime.pool import Pool
from ...runtime.reads import watching_reads
from .requests import Fields, explained, route

_Result = TypeVar("_Result")
News = dict[str, Any]


def _refuse(_: Path) -> NoReturn:
    raise InputError("this screen opens no files; use a table in a claim, in the editor")


def without_files(function: Callable[..., _Result], *arguments: object) -> _Result:
    """To be run in the worker itself: its parent hears of a file only once it has been opened."""
    with watching_reads(_refuse):
        return function(*arguments)


def streamed(name: str, timeout: float, job: Callable[[Fields], tuple[Any, ...]]) -> Route:
    """`job` gives a function and its arguments. Each `News` that it reports or returns is a line of JSON.

    The last line has `done`, and `error` if the work was cut short.
    """
    turn = Lock()  # waiting for a cancelled job's worker is quicker than starting another

    def work(fields: Fields, cancel: Event, tell: Callable[[object], None]) -> None:
        try:
            arguments = job(fields)
            with turn, Pool[None](cancel, lambda _, news: tell(news)) as pool:
                pool.raise_if_cancelled()
                pool.submit(None, without_files, arguments, timeout)
                _, ending = pool.wait()
            if ending.fault is not None:
                raise ending.fault
            tell({**ending.value, "done": True})
        except CancelledError:
            pass
        except Exception as fault:
            tell({"error": explained(fault), "done": True})

    async def respond(fields: Fields) -> Response:
        loop, queue, cancel = asyncio.get_running_loop(), asyncio.Queue[News](), Event()

        def tell(news: object) -> None:
            if isinstance(news, dict):
                with suppress(RuntimeError):  # the server has stopped
                    loop.call_soon_threadsafe(queue.put_nowait, news)

        async def lines() -> AsyncIterator[str]:
            Thread(target=work, args=(fields, cancel, tell), daemon=True).start()
            news: News = {}
            try:
                while "done" not in news:
                    yield json.dumps(news := await queue.get()) + "\n"
            finally:
                cancel.set()

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    return route(name, respond)
