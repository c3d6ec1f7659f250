import os
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import CancelledError
from threading import Event

import pytest

from workbench.faults import InputError, Place
from workbench.runtime import pool, processes
from workbench.runtime.budget import OutOfTime, check_time, seconds_left
from workbench.runtime.pool import Pool, WorkerFailed, report_progress, run_limited

PLACE = Place("a.wb", 2, 3, 1, "  x")
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals and named pipes")


def after_progress(function, *arguments):
    report_progress("first")
    report_progress("last")
    return function(*arguments)


def watch_the_clock():
    while True:
        check_time()


def spin():
    while True:
        pass


def die_once(marker):
    if not os.path.exists(marker):
        os.mkdir(marker)
        os.kill(os.getpid(), signal.SIGTERM)
    return "done"


def refuse():
    raise InputError("no good", PLACE)


def chatter():
    print("noise", flush=True)
    os.write(1, b"\x03more noise")
    return sys.stdin.read()


def first_solver_name():
    import z3

    from workbench.kernel.smt import current_workspace

    return str(z3.FreshReal(ctx=current_workspace().context))


def test_a_job_runs_in_another_process_under_its_limit():
    assert run_limited(os.getpid, (), 30) != os.getpid()
    assert 0 < run_limited(seconds_left, (), 30) <= 30


def test_a_worker_is_reused_until_it_is_killed():
    first = run_limited(os.getpid, (), 30)
    assert run_limited(os.getpid, (), 30) == first
    with pytest.raises(OutOfTime, match=r"time limit of 0\.01 s"):
        run_limited(spin, (), 0.01)
    assert run_limited(os.getpid, (), 30) != first


@pytest.mark.parametrize("job", [(spin,), (watch_the_clock,), (os._exit, 3)])
def test_the_last_progress_stands_when_a_job_is_cut_short(job):
    assert run_limited(after_progress, job, 0.2) == "last"


def test_a_result_replaces_progress():
    assert run_limited(after_progress, (abs, -1), 30) == 1


def test_a_crash_is_named():
    with pytest.raises(WorkerFailed, match=r"died in each of 2 tries \(exit status 3\)"):
        run_limited(os._exit, (3,), 30)


def test_a_job_whose_worker_dies_is_tried_again(tmp_path):
    assert run_limited(die_once, (tmp_path / "died",), 30) == "done"


def test_waiting_uses_up_no_time_limit():
    assert run_limited(time.sleep, (1,), 0.1) is None


def test_the_clock_ends_a_job_that_hangs(monkeypatch):
    monkeypatch.setattr(pool, "backstop", lambda _: 0.2)
    with pytest.raises(OutOfTime, match="by the clock"):
        run_limited(time.sleep, (600,), 30)


def test_an_unexpected_exception_is_one_plain_line_and_no_progress_hides_it():
    with pytest.raises(WorkerFailed, match=r"^the workbench met a fault of its own \(ZeroDivisionError.*\)$"):
        run_limited(after_progress, (divmod, 1, 0), 30)


def test_bad_input_keeps_its_place():
    with pytest.raises(InputError) as caught:
        run_limited(refuse, (), 30)
    assert (caught.value.message, caught.value.place) == ("no good", PLACE)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
def test_memory_is_capped():
    with pytest.raises(WorkerFailed, match="the memory limit of 4 GB ended"):
        run_limited(bytes, (5 << 30,), 30)


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), "10", None])
def test_a_limit_is_a_positive_number(seconds):
    with pytest.raises(InputError, match="positive number"):
        run_limited(abs, (1,), seconds)


def test_an_endless_limit_is_allowed():
    assert run_limited(abs, (-1,), float("inf")) == 1


def test_printing_and_reading_leave_the_channel_alone():
    assert run_limited(chatter, (), 30) == ""


def test_each_job_gets_a_fresh_solver_context():
    assert run_limited(first_solver_name, (), 30) == run_limited(first_solver_name, (), 30)


def test_a_reused_worker_follows_the_current_folder(tmp_path, monkeypatch):
    run_limited(os.getpid, (), 30)
    monkeypatch.chdir(tmp_path)
    assert run_limited(os.getcwd, (), 30) == os.getcwd()


def test_others_go_on_beside_a_stuck_job_and_hash_alike():
    with Pool() as pool:
        pool.submit("stuck", time.sleep, (600,), 600)
        pool.submit("one", hash, ("text",), 30)
        pool.submit("two", hash, ("text",), 30)
        endings = dict(pool.wait() for _ in range(2))
    assert endings["one"].value == endings["two"].value is not None


def test_a_script_needs_no_main_guard_and_its_neighbours_hijack_nothing(write, monkeypatch):
    for name in ("workbench", "random", "pickle"):
        write(f"{name}.py", "raise SystemExit('hijacked')")
    write("start/sitecustomize.py", "print('a banner', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", os.path.abspath("start"), prepend=os.pathsep)
    script = """
        import os, sys
        from workbench.runtime.pool import run_limited
        sys.path.insert(0, os.getcwd())
        print(run_limited(pow, (2, 5), 30))
    """
    run = subprocess.run([sys.executable, "-P", write("script.py", script)], capture_output=True, timeout=120)
    assert (run.stdout.strip(), run.stderr) == (b"a banner32", b"")


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_its_parent(write, ending):
    job = """
        def hold():
            with open("held", "wb", buffering=0) as pipe:
                pipe.write(b"!")
                while True:
                    pass
    """
    script = """
        import signal
        from job import hold
        from workbench.runtime.pool import run_limited
        signal.signal(signal.SIGINT, signal.default_int_handler)
        run_limited(hold, (), 300)
    """
    write("job.py", job)
    os.mkfifo("held")
    parent = subprocess.Popen([sys.executable, write("script.py", script)], stderr=subprocess.DEVNULL)
    with parent, open(os.open("held", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        began = select.select([pipe], [], [], 60)[0] and pipe.read(1)
        parent.send_signal(getattr(signal, ending))
        assert began == b"!"
        # The pipe ends when the worker that holds it is gone.
        assert select.select([pipe], [], [], 60)[0] and pipe.read(1) == b""


@pytest.mark.parametrize(("work", "is_kept"), [(watch_the_clock, True), (spin, False)])
def test_a_cancelled_job_keeps_its_worker_if_it_stops_when_asked(work, is_kept):
    before, cancel = run_limited(os.getpid, (), 10), Event()
    with pytest.raises(CancelledError), Pool(cancel, lambda *_: cancel.set()) as jobs:
        jobs.submit(None, after_progress, (work,), 1000)
        jobs.wait()
    assert (run_limited(os.getpid, (), 10) == before) == is_kept
    assert run_limited(seconds_left, (), 10) > 5


def test_a_worker_that_is_still_starting_outlives_a_cancel(monkeypatch):
    monkeypatch.setattr(processes, "_idle", [])
    cancel = Event()
    with Pool(cancel) as jobs:
        jobs.submit(None, watch_the_clock, (), 1000)
        cancel.set()
    (worker,) = processes._idle
    assert worker.alive
    worker.kill()
