import os
import signal
import subprocess
import sys
import time
from concurrent.futures import CancelledError
from dataclasses import replace
from threading import Event, Timer

import pytest

from workbench import check
from workbench.checking import claim as claim_module
from workbench.checking import jobs
from workbench.checking.outcome import Outcome
from workbench.checking.step_checker import forget_steps
from workbench.language.documents.drafts import Draft
from workbench.results import ClaimResult

LEMMA = "claim lemma\n  show exp(x) >= 1 + x\n"


def user_of(lemma, name="user"):
    return f"claim {name}\n  show exp(y) >= 1 + y\n  proof\n    exp(y) >= 1 + y  by {lemma}\n"


def verdicts(*paths, **options):
    return [(claim.name, claim.verdict) for claim in check(*paths, **options).claims]


def misbehave(claim, earlier, progress):
    """A checker that goes wrong in the way that the claim's name says."""
    if claim.name != "hangs":
        verdict = "rejected" if claim.name.startswith("late_") else "unknown"
        progress(Outcome(ClaimResult(claim.name, "a.wb", 1, None, verdict, "the time limit ended it")))
    while claim.name.endswith("hangs"):
        pass
    if claim.name.endswith("crashes"):
        os._exit(1)
    if claim.name == "raises":
        raise KeyError("oops")
    return claim_module.check_claim(claim, earlier)


def test_a_proof_names_earlier_claims_only(write):
    text = user_of("lemma", "early") + LEMMA + user_of("lemma") + user_of("itself", "itself")
    early, *rest = check(write("a.wb", text)).claims
    assert [claim.verdict for claim in (early, *rest)] == ["rejected", "proved", "proved", "rejected"]
    assert "lemma comes later in this file, on line 5" in " ".join(early.notes)


def test_files_do_not_see_each_other_without_use(write):
    files = write("a.wb", LEMMA), write("b.wb", user_of("lemma"))
    assert verdicts(*files) == [("lemma", "proved"), ("user", "rejected")]


def test_only_the_needed_claims_of_a_used_file_are_checked_and_each_once(write, submitted):
    write("z.wb", LEMMA + user_of("lemma", "middle") + "claim unneeded\n  show 1 > 2\n")
    files = [write(f"{name}.wb", "use z\n" + user_of("middle", name)) for name in "ab"]
    assert verdicts(*files) == [("a", "proved"), ("b", "proved")]
    assert sorted(submitted) == ["a", "b", "lemma", "middle"]
    submitted.clear()
    assert [name for name, _ in verdicts(".", fresh=True)] == ["a", "b", "lemma", "middle", "unneeded"]
    assert sorted(submitted) == ["a", "b", "lemma", "middle", "unneeded"]


def test_a_second_worker_starts_on_the_longest_chain(write, submitted):
    loners = "".join(f"claim {name}\n  show 1 < 2\n" for name in "abc")
    text = loners + LEMMA + user_of("lemma", "middle") + user_of("middle")
    assert [name for name, _ in verdicts(write("a.wb", text), jobs=2)] == [*"abc", "lemma", "middle", "user"]
    assert submitted[:2] == ["a", "lemma"]


def test_a_file_is_begun_before_the_next_is_read(write, submitted, monkeypatch):
    begun, read = {}, Draft.read

    def noting(draft, used):
        document = read(draft, used)
        begun[document.claims[0].name] = list(submitted)
        return document

    monkeypatch.setattr(Draft, "read", noting)
    files = write("a.wb", "use z\n" + user_of("lemma")), write("z.wb", LEMMA)
    assert verdicts(*files) == [("user", "proved"), ("lemma", "proved")]
    assert begun == {"lemma": [], "user": ["lemma"]}
    assert submitted == ["lemma", "user"]


@pytest.mark.parametrize("show", ["exp(x) >= 2 + x", "exp(x) >="])
def test_a_used_claim_that_is_not_established_supports_nothing(write, show):
    write("z.wb", f"claim lemma\n  show {show}\n")
    assert verdicts(write("a.wb", "use z\n" + user_of("lemma"))) == [("user", "rejected")]


def test_a_claim_that_names_an_undecided_one_is_unknown(write):
    hard = "claim lemma\n  assume a in sequences; forall i: a[i] > exp(exp(i))\n  show a[0] > 3\n"
    wrong = "claim wrong\n  show 1 < 2\n  proof\n    have a: 1 < 3  by lemma\n    have b: 2 < 1\n    1 < 2\n"
    lemma, user, wrong = check(write("a.wb", hard + user_of("lemma") + wrong)).claims
    assert [claim.verdict for claim in (lemma, user, wrong)] == ["unknown", "unknown", "rejected"]
    assert (user.failed_step, wrong.failed_step.formula) == (None, "2 < 1")


def test_a_request_can_be_cancelled(write, monkeypatch):
    monkeypatch.setattr(jobs, "check", misbehave)
    cancel = Event()
    Timer(0.2, cancel.set).start()
    with pytest.raises(CancelledError):
        check(write("a.wb", "claim hangs\n  show 1 < 2\n"), timeout=600, cancel=cancel)


def test_text_is_checked_from_memory(write):
    write("a.wb", "claim on_disk\n  show 1 > 2\n")
    texts = {"a.wb": "use unsaved\n" + user_of("lemma"), "unsaved.md": f"```workbench\n{LEMMA}```\n"}
    assert verdicts("a.wb", texts=texts) == [("user", "proved")]
    assert verdicts(texts={"new.wb": LEMMA}) == [("lemma", "proved")]


def die_at_first(claim, earlier, progress):
    if not os.path.exists(claim.name):
        os.mkdir(claim.name)
        os.kill(os.getpid(), signal.SIGKILL)
    return claim_module.check_claim(claim, earlier, progress)


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to a core")
@pytest.mark.slow
def test_verdicts_are_the_same_on_a_busy_core_and_through_killed_workers(write, monkeypatch):
    text = LEMMA + "claim hard\n  assume x > 0\n  show log(1 + x) >= x - x^2/2\nclaim no\n  show x^3 >= x\n"
    path, wanted = write("a.wb", text), [("lemma", "proved"), ("hard", "proved"), ("no", "refuted")]
    assert verdicts(path, timeout=2, jobs=1, fresh=True) == wanted
    monkeypatch.setattr(jobs, "check_afresh", die_at_first)
    assert verdicts("a.wb", timeout=2, jobs=1, fresh=True) == wanted
    monkeypatch.setattr(jobs, "check_afresh", check_while_crowded)
    assert verdicts(path, timeout=2, jobs=1, fresh=True) == wanted


def check_while_crowded(claim, earlier, progress):
    """On one core with three busy loops, and only after the whole limit has passed by the clock."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    loops = [subprocess.Popen([sys.executable, "-c", "for _ in range(10**9): pass"]) for _ in range(3)]
    try:
        time.sleep(3.1 if claim.name == "hard" else 0)
        forget_steps()
        return claim_module.check_claim(claim, earlier, progress)
    finally:
        os.sched_setaffinity(0, cores)
        for loop in loops:
            loop.kill()
            loop.wait()


def test_an_ambiguous_name_is_a_bad_step(write):
    write("y.wb", LEMMA)
    write("z.wb", LEMMA)
    (user,) = check(write("a.wb", "use y\nuse z\n" + user_of("lemma"))).claims
    assert user.verdict == "rejected" and "ambiguous" in " ".join(user.notes)


def test_a_missing_use_is_an_error_and_the_claims_are_still_checked(write):
    assert verdicts(write("a.wb", "use nowhere\n" + LEMMA)) == [("use nowhere", "error"), ("lemma", "proved")]


def test_results_depend_neither_on_the_workers_nor_on_the_order(write):
    shows = [
        "x^2 + y^2 >= 3*x*y",
        "exp(x) >= 1 + x",
        "x^3 >= x",
        "x^2 + y^2 >= 2*x*y",
        "exp(x) <= 1 + x + x^2",
    ]
    files = [write(f"{index}.wb", f"claim c{index}\n  show {show}\n") for index, show in enumerate(shows)]

    def results(paths, jobs):
        return [replace(claim, seconds=0) for claim in check(*paths, jobs=jobs, fresh=True).claims]

    assert results(files, 1) == results(files, 2) == results(files[::-1], 1)[::-1]


def test_a_claim_that_goes_wrong_leaves_the_others(write, monkeypatch):
    monkeypatch.setattr(jobs, "check", misbehave)
    names = ["hangs", "crashes", "raises", "late_hangs", "late_crashes", "fine"]
    path = write("a.wb", "".join(f"claim {name}\n  assume x > 1\n  show x > 0\n" for name in names))
    hangs, crashes, raises, late_hangs, late_crashes, fine = check(path, timeout=0.5, jobs=2).claims
    assert [claim.verdict for claim in (hangs, crashes, raises)] == ["unknown"] * 3
    assert "time limit of 0.5 s" in hangs.message and "--timeout" in hangs.hint
    assert "died" in crashes.message
    assert "KeyError" in raises.message and "\n" not in raises.message
    assert late_hangs.verdict == late_crashes.verdict == "rejected"
    assert "time limit" in late_hangs.notes[-1] and "died" in late_crashes.notes[-1]
    assert (fine.verdict, fine.statement) == ("proved", hangs.statement)
