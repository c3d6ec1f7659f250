"""The live page: the time from an edit to its mark, and the memory over many edits. It reads /proc."""

from __future__ import annotations

import json
import os
import resource
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import chain, count, cycle, islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from .measuring import run_command

LECTURE = Path(__file__).with_name("lecture.wb")
_ROOT = Path(__file__).parents[1]
# The right sides of the steps that are edited, each with its reason.
_STEPS = (
    ("exp(-p)^m", "tangent"),
    ("K*exp(-log(K/delta))", "enough"),
    ("|H|*(1 - eps)^m", "independence"),
    ("2*|H|*exp(-2*m*eps^2)", "hoeffding"),
    ("2*|H|*exp(-m*eps^2/2)", "agnostic_tail"),
)
_TIMED, _EDITS, _EVERY = 20, 1000, 200
_SHARE, _FLAT = 5, 1.1
_numbers = count(2)


class Edit(NamedTuple):
    line: int
    text: str
    mark: str


def _edits(mark: str, steps: Sequence[tuple[str, str]] = _STEPS) -> Iterator[Edit]:
    """Each has a number of its own, so that no worker and no store has seen it."""
    text = LECTURE.read_text(encoding="utf-8")
    for side, reason in cycle(steps):
        step, n = f"{side}  by {reason}", next(_numbers)
        new = f"{n + 1}*{side} - {n}*{side}" if mark == "holds" else f"{side}/{n + 1000}"
        yield Edit(text[: text.index(step)].count("\n") + 1, text.replace(step, f"{new}  by {reason}"), mark)


class Server:
    def __init__(self, process: int, address: str) -> None:
        self._process, self.address, self._revisions = process, address, count(1)

    def _status(self) -> list[list[str]]:
        """Of the server, and of each of its workers."""
        rows = []
        for path in Path("/proc").glob("[0-9]*/stat"):
            try:
                fields = path.read_text().rpartition(")")[2].split()
            except OSError:
                continue
            rows += [fields] if str(self._process) in (path.parent.name, fields[1]) else []
        return rows

    def cpu(self) -> float:
        return sum(int(ticks) for row in self._status() for ticks in row[11:15]) / os.sysconf("SC_CLK_TCK")

    def size(self) -> tuple[float, int, int]:
        """Resident megabytes, processes and threads."""
        rows = self._status()
        pages = sum(int(row[21]) for row in rows)
        return pages * resource.getpagesize() / 1e6, len(rows), sum(int(row[17]) for row in rows)

    def send(self, edit: Edit, to_the_end: bool = True) -> tuple[float, float]:
        """Seconds until the mark, by the clock and of CPU. A check that is left gets cancelled."""
        parts, revision = urlsplit(self.address), next(self._revisions)
        fields = {
            "tab": "t",
            "revision": revision,
            "name": LECTURE.name,
            "text": edit.text,
            "line": edit.line,
        }
        api, taken = f"/{parts.query.removeprefix('token=')}/api", None
        with closing(HTTPConnection(parts.netloc)) as stream, closing(HTTPConnection(parts.netloc)) as panel:
            cpu, began = self.cpu(), perf_counter()
            stream.request("POST", f"{api}/check", json.dumps(fields))
            for row in stream.getresponse():
                marks = {line: kind for line, kind, *_ in json.loads(row)["marks"]}
                if taken is None and marks.get(edit.line) == edit.mark:
                    taken = perf_counter() - began, self.cpu() - cpu
                    panel.request("POST", f"{api}/at", json.dumps(fields))
                    panel.getresponse().read()
                    if not to_the_end:
                        break
        if taken is None:
            raise SystemExit(f"line {edit.line} did not get the mark `{edit.mark}`")
        return taken


@contextmanager
def _serving() -> Iterator[Server]:
    with TemporaryDirectory() as folder:
        shutil.copy(LECTURE, folder)
        command = [sys.executable, "-m", "workbench", "edit", folder, "--no-browser", "--port", "0"]
        environment = os.environ | {"PYTHONPATH": str(_ROOT), "PYTHONDONTWRITEBYTECODE": ""}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
            try:
                address = next(line for line in process.stdout or () if line.startswith("http"))
                yield Server(process.pid, address.strip())
            finally:
                process.terminate()


def _fresh() -> tuple[float, float]:
    before = os.times()
    seconds = run_command(_ROOT, "check", "--fresh", str(LECTURE))[1]
    return seconds, sum(os.times()[2:4]) - sum(before[2:4])


def _in_the_browser(address: str, chromium: str, mark: str) -> list[float]:
    """Seconds from the last key of an edit to its mark, by the page's own clock."""
    watch = """([line, kind]) => { window.taken = new Promise((done, fail) => {
        let pressed;
        setTimeout(() => fail(new Error("the mark did not come")), 120000);
        addEventListener("keydown", (event) => { pressed = event.timeStamp; }, { capture: true, once: true });
        new MutationObserver(() => {
          const sign = document.querySelector(`.signs [data-line="${line}"][data-kind="${kind}"]`);
          if (pressed && sign) done(performance.now() - pressed);
        }).observe(document.body, { subtree: true, childList: true });
      }); }"""
    seconds = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 3000, "height": 700})  # so that no line wraps
        page.set_default_timeout(120_000)
        for edit in islice(_edits(mark), len(_STEPS)):
            page.goto(f"{address}#edit/{LECTURE.name}/{edit.line}")
            page.wait_for_selector("#tally:has-text('done')")
            # The whole line but its first `=` is put in at once. That key completes the step.
            before, _, after = edit.text.split("\n")[edit.line - 1].strip().partition("=")
            page.keyboard.press("Shift+Home")
            page.keyboard.insert_text(f"{before}){after}")
            page.wait_for_selector("#tally:has-text('done')")
            for key in ("Home", "ArrowRight", "Shift+ArrowRight"):
                page.keyboard.press(key)
            page.evaluate(watch, [edit.line, mark])
            page.keyboard.press("=")
            seconds.append(page.evaluate("window.taken") / 1000)
    return seconds


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def latency() -> Iterator[str]:
    runs = [_fresh() for _ in range(3)]
    clock, cpu = (median(times) for times in zip(*runs, strict=True))
    yield f"check --fresh on ten claims: {clock:.2f} s by the clock, {cpu:.2f} s of CPU"
    with _serving() as server:
        for edit in islice(_edits("holds"), len(_STEPS)):  # as after a minute's work on the file
            server.send(edit)
        for mark in ("holds", "false"):
            times, cpus = zip(*map(server.send, islice(_edits(mark), _TIMED)), strict=True)
            yield (
                f"from an edit to `{mark}`: median {1000 * median(times):.0f} ms, "
                f"slowest {1000 * max(times):.0f} ms, "
                f"1/{clock / median(times):.0f} of that (target 1/{_SHARE}: "
                f"{_verdict(_SHARE * median(times) <= clock)}); mean CPU {1000 * mean(cpus):.0f} ms"
            )
        for mark in ("holds", "false") if (chromium := shutil.which("chromium")) else ():
            taken = median(_in_the_browser(server.address, str(chromium), mark))
            yield (
                f"in the browser, from the key to `{mark}`: median {1000 * taken:.0f} ms, "
                f"1/{clock / taken:.0f} of that (target 1/{_SHARE}: {_verdict(_SHARE * taken <= clock)})"
            )


def memory() -> Iterator[str]:
    """Ten edits in eleven are overtaken by the next as soon as they have their mark."""
    sizes = []
    with _serving() as server:
        # A step about probabilities may take seconds, so most edits are of the two of arithmetic.
        steps = [*_STEPS[:2] * 10, *_STEPS[2:]]
        edits = chain.from_iterable(zip(_edits("holds", steps), _edits("false", steps), strict=True))
        for number, edit in enumerate(islice(edits, _EDITS), 1):
            server.send(edit, to_the_end=number % 11 == 0)
            megabytes, processes, threads = server.size()
            sizes.append(megabytes)
            if number % _EVERY == 0:
                most = max(sizes[-_EVERY:])
                yield f"up to {number} edits: at most {most:.0f} MB; {processes} processes, {threads} threads"
    ratio = max(sizes[_EDITS // 2 :]) / max(sizes[: _EDITS // 2])
    yield f"peak of the second half over the first: {ratio:.2f} (target {_FLAT}: {_verdict(ratio <= _FLAT)})"


def run() -> Iterator[str]:
    yield from latency()
    yield from memory()
