"""A running `workbench edit` on a folder of its own, and a browser."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 90_000  # only a failing test waits this long


class Server:
    """`address` is what the command prints. Started again, it has the same port and a new token."""

    def __init__(self, folder, cache):
        self.folder, self.port, self._cache = folder, 0, cache

    def start(self):
        command = ["workbench", "edit", str(self.folder), "--no-browser", "--port", str(self.port)]
        self.process = subprocess.Popen(
            [sys.executable, "-m", *command],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"XDG_CACHE_HOME": str(self._cache)},
        )
        self.address = next(line.strip() for line in self.process.stdout if line.strip().startswith("http"))
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parse_qs(parts.query)["token"][0]
        self.origin = f"http://{parts.netloc}"

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        self.process.wait()
        self.process.stdout.close()


@contextmanager
def _serving(factory):
    server = Server(factory.mktemp("notes"), factory.mktemp("cache"))
    server.start()
    try:
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One for all tests of a module, since it takes seconds to start. Give each file its own name."""
    with _serving(tmp_path_factory) as running:
        yield running


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, server):
    """A tab on the start page. A fault in a script, or a request to another address, fails the test."""
    expect.set_options(timeout=PATIENCE_MS)
    context = browser.new_context(
        viewport={"width": 1280, "height": 650}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE_MS)
    requests, faults = [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda fault: faults.append(fault.error))
    tab = context.new_page()
    tab.goto(server.address)
    yield tab
    context.close()
    assert faults == []
    assert [url for url in requests if not url.startswith(f"{server.origin}/")] == []
