"""The marks that the service gives a text, on the way and in the end."""

from concurrent.futures import CancelledError
from textwrap import dedent
from threading import Event

import pytest

from workbench import check
from workbench.live.service import Service
from workbench.runtime import processes

HEAD = "claim a\n  assume x > 0\n  show x/2 < x\n  proof\n"


@pytest.fixture(scope="module")
def service():
    return Service(10)


@pytest.fixture
def told(service, tmp_path):
    """The kinds of the marks by line, for each snapshot of a check."""

    def check(text, line=1):
        snapshots = []
        service.check(tmp_path / "a.wb", text, snapshots.append, edited_line=line)
        return [{line: mark.kind for line, mark in one.marks.items()} for one in snapshots]

    return check


def proof(steps):
    return HEAD + "".join(f"    {line}\n" for line in dedent(steps).strip().split("\n"))


@pytest.mark.parametrize(
    ("steps", "kinds"),
    [
        ("x/2 < x", ["holds", "holds"]),
        ("x/2 < x/3\n  < x", ["not established", "false", "holds"]),
        ("have b: 0 < x\n  0 < x\nx < 0", ["not established", "holds", "holds", "false"]),
        ("x/2 < 2*x/3\n  < (", ["unread", "holds", "unread"]),
        ("have b: x/2 < x\n  x/2 < x", ["holds", "holds", "holds"]),
    ],
)
def test_each_step_waits_and_then_has_its_mark(told, steps, kinds):
    first, *_, last = told(proof(steps))
    assert set(first.values()) == {"waiting"}
    assert [last[line] for line in sorted(last)] == kinds


@pytest.mark.parametrize(
    ("steps", "line"),
    [
        ("x/2 < x < x/3", 5),
        ("have b: x < 0\n  x < 0\nx/2 < x", 5),
        ("have b: x < 0\n  x < 2*x\nx/2 < x", 5),
        ("have b: x < 0\n  x < (\nx/2 < x", 5),
        ("have b: x < 0\nhave c: 2*x < 0  by b\n3*x < 0  by c", 7),
    ],
)
def test_a_false_line_never_holds_even_for_a_moment(told, steps, line):
    kinds = [marks.get(line) for marks in told(proof(steps))]
    assert "holds" not in kinds
    assert kinds[-1] is not None


def test_a_worker_that_has_grown_is_replaced(told, monkeypatch):
    told(proof("x/2 < x"))
    worker = processes._idle[-1]
    monkeypatch.setattr(processes, "LEAST_JOBS", 1)
    monkeypatch.setattr(processes, "MOST_MB", 10_000)
    told("")
    assert worker.alive
    monkeypatch.setattr(processes, "MOST_MB", 1)
    assert set(told(proof("x/2 < 2*x/3 < x"))[-1].values()) == {"holds"}
    assert not worker.alive


def test_a_proof_that_stops_short_is_unfinished(told):
    assert told("claim a\n  show x < exp(x)\n  proof\n    x < x + 1")[-1] == {1: "unfinished", 4: "holds"}


def test_a_renamed_claim_no_longer_serves(told):
    text = proof("x/2 < x") + proof("x/2 < x  by a").replace("claim a", "claim b")
    assert told(text)[-1][10] == "holds"
    assert "holds" not in [marks[10] for marks in told(text.replace("claim a", "claim c"))]


def test_stored_results_do_not_wait_for_the_edited_claim(told):
    other = "claim b\n  show x^2 >= 0\n"
    told(proof("x/2 < x") + other)
    assert (("waiting", "holds")) in [
        (marks[1], marks[6]) for marks in told(proof("x/2 < 3*x/4 < x") + other, 5)
    ]


def test_a_cancelled_check_keeps_its_worker_and_stores_nothing_of_its_own(service, told, tmp_path):
    links = "\n".join(f"  < {n}*x/{n + 1} + log(1 + x) - log(1 + x)" for n in range(2, 14))
    text, cancel = proof(f"x/2\n{links}\n  < x"), Event()
    told(proof("x/2 < x"))
    workers = set(processes._idle)

    def cancel_at_the_first_mark(snapshot):
        if snapshot.claims[0].states:
            cancel.set()

    with pytest.raises(CancelledError):
        service.check(tmp_path / "a.wb", text, cancel_at_the_first_mark, cancel, 1)
    assert set(processes._idle) == workers
    assert all(worker.alive for worker in workers)
    *before, last = told(text)
    assert set(last.values()) == {"holds"}
    assert len(before) > 3  # a stored result would have come in one piece


def test_the_formulas_of_notes_get_the_marks_of_an_audit(service, tmp_path):
    text = "$$ 2x=x+x $$\n\n$$ (a+b)^2 = a^2 - 2ab + b^2 $$\n\n$$ 2x = x + x \\le R(h) $$\n\n$$ c:=1 $$\n"
    snapshots = []
    service.check(tmp_path / "a.md", f"{text}\n```workbench\nclaim a\n  show 1 < 2\n```\n", snapshots.append)
    first, *_, last = [{line: mark.kind for line, mark in one.marks.items()} for one in snapshots]
    assert set(first.values()) == {"waiting"}
    assert last == {1: "holds", 3: "suspect", 5: "open", 7: "definition", 10: "holds"}


@pytest.mark.parametrize(
    ("bound", "outcome"), [("2*exp(-2*m*eps^2)", "holds"), ("exp(-2*m*eps^2)/1000", "false")]
)
def test_a_step_about_probabilities_fares_as_in_a_plain_check(service, tmp_path, bound, outcome):
    step = f"Pr[|R(h) - Rhat(h)| > eps] <= {bound}"
    head = "claim a\n  given finite H\n  assume h in H; eps > 0\n"
    text = f"{head}  show {step}\n  proof\n    {step}  by hoeffding\n"
    (typed,) = service.check(tmp_path / "a.wb", text, lambda _: None, edited_line=6).claims
    (plain,) = check(texts={"a.wb": text}, fresh=True).claims
    assert [state.outcome for state in plain.states] == [outcome]
    assert (typed.result.verdict, typed.result.states) == (plain.verdict, plain.states)
