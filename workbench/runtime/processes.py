"""Starting, keeping and killing worker processes."""

from __future__ import annotations

import atexit
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from mmap import PAGESIZE
from pathlib import Path
from queue import SimpleQueue
from time import monotonic
from typing import IO, NamedTuple, cast

from .channel import GREETING, Kind, WorkerFailed, receive, send

# The worker loads this very copy of the package. With -P, and the parent's folders last on its path,
# no file of the user's can stand in for a module.
_START = """\
import importlib.util, sys
_, package, preload, *folders = sys.argv
sys.path += [folder for folder in folders if folder not in sys.path]
spec = importlib.util.spec_from_file_location("workbench", package)
sys.modules["workbench"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["workbench"])
importlib.import_module("workbench.runtime.serving").serve(preload)
"""
_PACKAGE = Path(__file__).resolve().parents[1] / "__init__.py"
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
MOST_MB, LEAST_JOBS = 300, 50  # see `renew`
# Z3 takes and frees many small blocks, and 17 MB for each context. Told so, glibc keeps them at hand.
_MALLOC = {"tcache_count": 4000, "mmap_threshold": 32 << 20, "trim_threshold": 128 << 20, "hugetlb": 1}
_MALLOC |= {"arena_max": 1}  # the arenas of further threads get no huge pages
_TUNING = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{name}={value}" for name, value in _MALLOC.items())}


class Message(NamedTuple):
    worker: Worker
    kind: Kind
    data: bytes
    time: float


class Worker:
    """A process that runs jobs. What it says arrives in the inbox that came with its job."""

    def __init__(self, preload: str) -> None:
        folders = [folder for folder in sys.path if isinstance(folder, str) and os.path.isabs(folder)]
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(_PACKAGE), preload, *folders],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=_TUNING | dict(os.environ) | _ENVIRONMENT,
            )
        except OSError as fault:
            raise WorkerFailed(f"a worker process could not be started ({fault.strerror})") from None
        self._jobs = cast(IO[bytes], self._process.stdin)
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self._served = 0
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def has_grown(self) -> bool:
        """Only Linux tells. One large claim should not cost a new worker each time that it is checked."""
        with suppress(OSError):
            pages = int(Path(f"/proc/{self._process.pid}/statm").read_text().split()[1])
            return self._served >= LEAST_JOBS and pages * PAGESIZE > MOST_MB * 1_000_000
        return False

    def start(self, job: bytes, inbox: SimpleQueue[Message]) -> None:
        self._inbox, self._served = inbox, self._served + 1
        with suppress(OSError):
            send(self._jobs, Kind.JOB, job)
        if not self.alive:
            inbox.put(Message(self, Kind.CLOSED, b"", monotonic()))

    def stop(self) -> None:
        """Ask it to end its job, as if the time had run out."""
        with suppress(OSError):
            send(self._jobs, Kind.STOP)

    def kill(self) -> str:
        """Returns what ended the process: a signal's name, or its exit status."""
        self._process.kill()
        status = self._process.wait()
        with suppress(OSError):
            self._jobs.close()
        return next((known.name for known in signal.Signals if known == -status), f"exit status {status}")

    def _listen(self) -> None:
        with cast(IO[bytes], self._process.stdout) as pipe:
            while (line := pipe.readline()) and not line.endswith(GREETING):
                pass
            kind = None
            while kind is not Kind.CLOSED:
                kind, data = receive(pipe)
                self._inbox.put(Message(self, kind, data, monotonic()))


# Idle workers outlive a call, so that the next call from a notebook starts at once.
_idle: list[Worker] = []


def warm_up(count: int, preload: str) -> None:
    """Have this many workers ready. New ones import the module `preload` while the caller goes on."""
    while len(_idle) < count:
        _idle.insert(0, Worker(preload))


def renew(count: int, preload: str) -> None:
    """Keep at most this many idle workers, and replace those that have grown.

    Emptying their caches would not do: what Z3 has used is not all given back to the system.
    """
    for worker in [worker for worker in _idle if worker.has_grown]:
        with suppress(ValueError):  # another thread has taken it
            _idle.remove(worker)
            worker.kill()
            _idle.insert(0, Worker(preload))
    with suppress(IndexError):
        while len(_idle) > count:
            _idle.pop(0).kill()


def take(preload: str) -> Worker:
    with suppress(IndexError):
        while not (worker := _idle.pop()).alive:
            worker.kill()
        return worker
    return Worker(preload)


def put_back(worker: Worker) -> None:
    _idle.append(worker)


@atexit.register
def _kill_idle() -> None:
    while _idle:
        _idle.pop().kill()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
