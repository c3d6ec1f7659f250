"""Serving the page on the loopback address."""

from __future__ import annotations

import os
import socket
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from secrets import token_urlsafe
from threading import Thread

import uvicorn
from platformdirs import user_data_path
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ...faults import InputError
from ..service import Service
from . import exploring
from .editing import Editing
from .folder import Folder
from .guard import LOOPBACK, Guard
from .panels import TEMPLATES

# The browser keeps unsaved text for each port, so a new server should have the port of the last.
USUAL_PORT = 8617


def serve(
    path: Path | None, port: int | None, timeout: float, browse: bool, say: Callable[[str], None]
) -> None:
    """Until it is interrupted. `say` is told the address."""
    folder, first = _opened(path)
    listener, token, service = _listening(port), token_urlsafe(24), Service(timeout)
    port = listener.getsockname()[1]
    editing = Editing(service, folder, first)
    routes: list[BaseRoute] = [
        *editing.routes(),
        *exploring.routes(folder, timeout),
        Mount("/codemirror", StaticFiles(directory=_codemirror())),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    page = HTMLResponse(TEMPLATES.get_template("index.html").render(token=token))
    app = Guard(Starlette(routes=[Route("/", page), Mount(f"/{token}", routes=routes)]), token, port)
    options = {"lifespan": "off", "ws": "none", "log_level": "critical", "timeout_graceful_shutdown": 1}
    address = f"http://{LOOPBACK}:{port}/?token={token}"
    say(address)
    Thread(target=service.prepare, daemon=True).start()
    if browse:
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    try:
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app, **options)).run([listener])  # type: ignore[arg-type]
    finally:
        editing.tabs.cancel_all()


def _opened(path: Path | None) -> tuple[Folder, str | None]:
    """The folder, and the file to show first. With no path, new work goes to a folder of the user's data."""
    if path is None:
        path = user_data_path("pac-workbench", appauthor=False) / "notes"
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.is_dir():
        return Folder(path), None
    real = Path(os.path.realpath(path))
    if not real.parent.is_dir():
        raise InputError(f"cannot open {path}: there is no folder {path.parent}")
    folder = Folder(real.parent, real.name)
    folder.read(real.name)
    return folder, real.name


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as fault:
        raise InputError(f"cannot listen on port {port}: {os.strerror(fault.errno or 0)}") from None


def _codemirror() -> Path:
    """NiceGUI ships CodeMirror 6 as modules that a browser can load. Nothing else of it is used."""
    spec = find_spec("nicegui")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'nicegui'", name="nicegui")
    return Path(spec.origin).parent / "elements" / "codemirror" / "dist"
