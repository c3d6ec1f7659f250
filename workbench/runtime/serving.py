"""What a worker process does: it runs one job after another until its parent closes the pipe."""

from __future__ import annotations

import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from contextvars import Context
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import IO

from ..faults import InputError
from .budget import OutOfTime, TimeLimit, time_limit
from .channel import GREETING, Kind, WorkerFailed, WorkerLost, receive, send
from .reads import watching_reads

MEMORY_GB = 4
_STACK_BYTES = 128 << 20
_RECURSION_LIMIT = 20_000
_FRAME_WORDS = 1 << 17
CPU_SIGNAL = "SIGPROF"
# A job that watches its time gets this long to hand in what it has.
_OVERRUN, _GRACE_SECONDS = 1.25, 0.5
# A worker ends itself this long after its parent would have, in case its parent has died meanwhile.
_ORPHAN_SECONDS = 5

_to_parent: IO[bytes] | None = None
_running: TimeLimit | None = None  # of the latest job


def report_progress(value: object) -> None:
    """Record what should stand if this job's process is killed. Outside a worker it does nothing."""
    if _to_parent is not None:
        send(_to_parent, Kind.PROGRESS, pickle.dumps(value))


def describe_fault(fault: BaseException) -> str:
    """One line about an exception that nobody expected."""
    frame = fault.__traceback__
    while frame is not None and frame.tb_next is not None:
        frame = frame.tb_next
    where = f" in {Path(frame.tb_frame.f_code.co_filename).name}:{frame.tb_lineno}" if frame else ""
    return f"the workbench met a fault of its own ({type(fault).__name__}{where}: {str(fault)[:200]})"


def serve(preload: str) -> None:
    global _to_parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    from_parent, _to_parent = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    _to_parent.write(GREETING)
    _cap_memory()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    threading.stack_size(_STACK_BYTES)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    # CPython maps 16 KB for frames and unmaps it on return, again and again in a recursive search.
    # One huge frame makes it map a block with as much to spare, which the later frames use.
    _work.__code__ = _work.__code__.replace(co_stacksize=_FRAME_WORDS)
    # Jobs run beside this thread, so that a closed pipe is noticed in the middle of one.
    threading.Thread(target=_work, args=(jobs, _to_parent, preload), daemon=True).start()
    while (message := receive(from_parent))[0] is not Kind.CLOSED:
        if message[0] is Kind.JOB:
            jobs.put(message[1])
        elif _running is not None:
            _running.end_now()
    os._exit(0)


def _cap_memory() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_GB << 30, MEMORY_GB << 30))


def _work(jobs: SimpleQueue[bytes], to_parent: IO[bytes], preload: str) -> None:
    try:
        with suppress(Exception):  # the job that needs the module will report what is wrong with it
            import_module(preload)
        # The searches make many long-lived terms. The collector should see each once, while it is fresh.
        gc.freeze()
        gc.set_threshold(3000, 4000, 10)
        while True:
            job = jobs.get()
            try:
                # What a search keeps is in context variables, so no job sees what an earlier one did.
                answer = Kind.RETURNED, pickle.dumps(Context().run(_run, job, to_parent))
            except Exception as fault:
                answer = Kind.RAISED, pickle.dumps(_portable(fault))
            _end_after(0)
            faulthandler.cancel_dump_traceback_later()
            send(to_parent, *answer)
    finally:
        os._exit(1)


def _run(job: bytes, to_parent: IO[bytes]) -> object:
    global _running
    function, arguments, seconds, backstop, folder = pickle.loads(job)
    with suppress(OSError):
        os.chdir(folder)
    # This watchdog needs no interpreter lock, which a long call into C may hold.
    faulthandler.dump_traceback_later(backstop + _ORPHAN_SECONDS, exit=True)
    _end_after(seconds * _OVERRUN + _GRACE_SECONDS)
    with (
        time_limit(seconds) as limit,
        watching_reads(lambda path: send(to_parent, Kind.READ, os.fsencode(path))),
    ):
        _running = limit
        send(to_parent, Kind.STARTED)
        value = function(*arguments)
    return value, limit.was_met


def _end_after(seconds: float) -> None:
    """Have the system end this process after so much CPU time, even inside Z3. With 0, never."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _portable(fault: Exception) -> Exception:
    if isinstance(fault, InputError):
        return InputError(fault.message, fault.place)
    if isinstance(fault, OutOfTime):
        return OutOfTime()
    if isinstance(fault, MemoryError) or "out of memory" in str(fault):
        return WorkerLost(f"the memory limit of {MEMORY_GB} GB ended the work")
    if isinstance(fault, RecursionError):
        return WorkerFailed("the limit on how deeply a formula may nest ended the work")
    return WorkerFailed(describe_fault(fault))
