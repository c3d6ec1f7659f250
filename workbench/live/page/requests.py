"""Requests from the page as typed values, and faults as answers."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...faults import InputError
from ...runtime.budget import OutOfTime
from ...runtime.channel import WorkerFailed
from ...runtime.files import MAX_DOCUMENT_MB
from ...runtime.serving import describe_fault
from .folder import Folder

_T = TypeVar("_T")
_MOST_BYTES = 6 * MAX_DOCUMENT_MB * 1_000_000  # JSON may spell a character in six


@dataclass(frozen=True)
class Fields:
    values: Mapping[str, Any]

    def __call__(self, name: str, kind: type[_T], default: _T | None = None) -> _T:
        value = self.values.get(name, default)
        if not isinstance(value, kind):
            raise InputError(f"the request needs `{name}`, of type {kind.__name__}")
        return value


def answer(data: object, status: int = 200) -> Response:
    return Response(json.dumps(data), status, media_type="application/json")


def explained(fault: Exception) -> str:
    match fault:
        case InputError():
            return fault.message
        case OSError():
            return f"{fault.filename or 'a file'}: {fault.strerror}"
        case OutOfTime() | WorkerFailed():
            return str(fault) or "the time limit ended the work"
    return describe_fault(fault)


def route(name: str, respond: Callable[[Fields], Awaitable[Response]]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            return await respond(await _fields(request))
        except Exception as fault:
            return answer({"error": explained(fault)}, 400)

    return Route(f"/api/{name}", endpoint, methods=["POST"])


def working(name: str, folder: Folder, work: Callable[[Fields], object]) -> Route:
    """For work that may take a while. It has a thread of its own, and can read no file outside the folder."""

    def confined(fields: Fields) -> object:
        with folder.confining():
            return work(fields)

    async def respond(fields: Fields) -> Response:
        return answer(await run_in_threadpool(confined, fields))

    return route(name, respond)


async def _fields(request: Request) -> Fields:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            raise InputError(f"the text is larger than the limit of {MAX_DOCUMENT_MB} MB")
    try:
        values = json.loads(body)
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise InputError("the request is not a JSON object")
    return Fields(values)
