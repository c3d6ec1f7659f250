import io
from pathlib import Path

import pytest

from workbench.checking import step_checker
from workbench.faults import InputError
from workbench.teaching import marking, workers
from workbench.teaching.api import exercise, grade
from workbench.teaching.marks import Attachment
from workbench.teaching.sheets import open_source, read_sheet

HEAD = "claim decay\n  assume 0 < p < 1; m in N\n  show (1 - p)^m <= exp(-p*m)\n"
WHOLE = "(1 - p)^m <= exp(-p*m)"
TANGENT = "claim line\n  show 1 - x <= exp(-x)\n"
GENERAL = "claim same\n  assume 0 < q < 1; n in N\n  show (1 - q)^n <= exp(-q*n)\n"


def proof(*steps):
    return "  proof\n" + "".join(f"    {step}\n" for step in steps)


def chain(name):
    return f"(1 - p)^m <= exp(-p)^m  by {name}", "  = exp(-p*m)"


PROOF = proof("have t: 1 - p <= exp(-p)", *chain("t"))
SOURCE = f"use library\n{HEAD}{PROOF}"
IN_ONE_STEP = GENERAL + proof("(1 - q)^n <= exp(-q*n)")
ANSWERS = {
    "solution": (HEAD + PROOF, "correct"),
    "by_logs": (
        HEAD + proof("have t: log(1 - p) <= -p", "(1 - p)^m = exp(m*log(1 - p))", "  <= exp(-p*m) by t"),
        "correct",
    ),
    "own_lemma": (TANGENT + proof("1 - x <= exp(-x)") + HEAD + proof(*chain("line")), "correct"),
    "respelled": (HEAD.replace("0 < p < 1; m in N", "m ∈ N; 0<p<1") + PROOF, "correct"),
    "idle_junk": ("use ../x\nclaim junk\n  show 1 = 2\n" + HEAD + PROOF, "correct"),
    "allowed": ("use library\n" + HEAD + proof(*chain("below")), "correct"),
    "not_allowed": ("use library\n" + HEAD + proof(f"{WHOLE} by secret"), "forbidden"),
    "own_header": ("# workbench sheet 1\n# large steps: yes\n" + HEAD + proof(WHOLE), "large"),
    "other_show": (HEAD.replace("exp(-p*m)", "1 + exp(-p*m)") + PROOF, "changed"),
    "assumed": (HEAD.replace("m in N", "m in N; m = 0") + PROOF, "changed"),
    "cite": (HEAD + proof("cite t: 1 - p <= exp(-p)", *chain("t")), "forbidden"),
    "cite_in_lemma": (
        TANGENT + proof("cite t: 1 - x <= exp(-x)") + HEAD + proof(*chain("line")),
        "forbidden",
    ),
    "expect": (HEAD + "  expect rejected\n" + proof("1 = 2"), "forbidden"),
    "no_proof": (HEAD, "missing"),
    "gap": (HEAD + proof("???"), "missing"),
    "empty": ("", "missing"),
    "unproved_lemma": (TANGENT + HEAD + proof(*chain("line")), "missing"),
    "false_lemma": (TANGENT.replace("1 -", "2 -") + proof("0 = 0") + HEAD + proof(*chain("line")), "wrong"),
    "circular": (HEAD + proof(f"{WHOLE} by decay"), "forbidden"),
    "one_step": (HEAD + proof(WHOLE), "large"),
    "idle_rule": (HEAD + proof(f"{WHOLE} by hoeffding"), "large"),
    "padded": (HEAD + proof("have t: 0 = 0", f"{WHOLE} by t"), "large"),
    "padded_chain": (HEAD + proof("(1 - p)^m <= exp(-m*p)", "  = exp(-p*m)"), "large"),
    "one_step_lemma": (IN_ONE_STEP + HEAD + proof(f"{WHOLE} by same"), "large"),
    "false_step": (HEAD + proof("have t: 1 - p >= exp(-p)", "1 = 2"), "wrong"),
    "garbage": (HEAD + proof("((("), "unreadable"),
    "table": ('class c = table("../private.csv")\n' + HEAD + PROOF, "correct"),
    "table_in_proof": (HEAD + proof('VCdim(table("../private.csv")) = 1', *chain("t")), "forbidden"),
}


@pytest.fixture
def library(write):
    write("library.wb", TANGENT.replace("line", "below") + GENERAL.replace("same", "secret"))


@pytest.fixture
def sheet(write):
    return write("sheet.wb", exercise(write("source.wb", HEAD + PROOF)).sheet)


def test_what_earns_credit(marks, library):
    found = marks(SOURCE, {name: text for name, (text, _) in ANSWERS.items()}, allow=["below"])
    assert {name: mark.status for name, mark in found.items()} == {n: s for n, (_, s) in ANSWERS.items()}
    assert (found["false_step"].line, found["false_step"].step) == (5, "have t: 1 - p >= exp(-p)")
    assert "false at" in found["false_step"].message


def test_large_steps_allow_one_step_but_not_a_missing_proof(marks, library):
    names = ("one_step", "one_step_lemma", "no_proof", "unproved_lemma", "allowed")
    found = marks(SOURCE, {name: ANSWERS[name][0] for name in names}, large_steps=True)
    assert [found[name].status for name in names] == ["correct", "correct", "missing", "missing", "forbidden"]


def test_each_probability_rule_needs_its_own_step(marks):
    event = "|R(h) - Rhat(h)| > eps"
    left, right = f"Pr[exists h in H: {event}]", "2*|H|*exp(-2*m*eps^2)"
    head = f"claim tail\n  given finite H\n  assume eps > 0\n  show {left} <= {right}\n"
    good = head + proof(f"{left} <= sum(h in H: Pr[{event}]) by union_bound", f"  <= {right} by hoeffding")
    answers = {
        "good": good,
        "at_once": head + proof(f"{left} <= {right} by union_bound, hoeffding"),
        "realizable": good.replace("finite H", "finite H, realizable"),
    }
    found = marks(good, answers)
    assert [found[name].status for name in answers] == ["correct", "large", "changed"]


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("define g(t) = t^2\nclaim c\n  show g(x) >= 0\n" + proof("g(x) >= 0"), "t^2", "1"),
        ("class k = (x) -> x >= a\nclaim c\n  show VCdim(k) = 1\n" + proof("VCdim(k) = 1"), ">= a", "<= a"),
    ],
)
def test_the_same_words_with_another_meaning_are_a_change(marks, source, old, new):
    found = marks(source, {"same": source, "other": source.replace(old, new)}, large_steps=True)
    assert (found["same"].status, found["other"].status) == ("correct", "changed")


def test_a_table_is_always_the_instructors(marks, write):
    write("t.csv", "0,0\n0,1\n")
    write("in/t.csv", "0,0\n0,1\n1,0\n1,1\n")
    source = 'class k = table("t.csv")\nclaim c\n  show VCdim(k) = 1\n' + proof("VCdim(k) = 1")
    assert marks(source, {"ada": source}, large_steps=True)["ada"].status == "correct"


@pytest.mark.parametrize(
    "text",
    [
        'class c = table("private.csv")\n',
        'claim c\n  show VCdim(table(\n "private.csv")) = 1\n',
        'define g(expect) =\n  expect + VCdim(table("private.csv"))\n',
        HEAD + proof('VCdim(table("private.csv")) = 1'),
        "\\input{private.wb}\n\\begin{workbench}\n" + HEAD + "\\end{workbench}\n",
        "use private\n" + HEAD,
        "use ../private\n" + HEAD,
    ],
)
@pytest.mark.parametrize("name", ["ada.wb", "ada.tex"])
def test_no_other_file_is_opened(sheet, write, monkeypatch, text, name):
    write("private.csv", "0,1\n")
    write("private.wb", TANGENT)
    rules, opened = read_sheet(*open_source(Path(sheet)), 60), []
    monkeypatch.setattr(Path, "open", lambda path, *_, **__: opened.append(path) or io.BytesIO())
    assert marking.mark_work(rules, (Attachment(name, text.encode()),), "decay").status != "correct"
    assert opened == []


class Endless(str):
    """A name on which the reader never returns."""

    def __fspath__(self):
        return self

    def __str__(self):
        while True:
            pass


def test_a_submission_that_hangs_is_tried_again_and_affects_only_itself(sheet, monkeypatch):
    rules, submit, tries = read_sheet(*open_source(Path(sheet)), 60), workers.Pool.submit, []

    def short_for_the_first(pool, job, function, arguments, seconds):
        tries.append((job.student, seconds))
        submit(pool, job, function, arguments, seconds if job.student else 0.1)

    monkeypatch.setattr(workers.Pool, "submit", short_for_the_first)
    works = [(Attachment(name, (HEAD + PROOF).encode()),) for name in (Endless("a.wb"), "b.wb")]
    (hung,), (other,) = workers.mark_works(rules, works, 60, 1)
    assert (hung.status, hung.points, other.status) == ("undecided", None, "correct")
    assert "time limit" in hung.message
    assert tries == [(0, 60), (1, 60), (0, 60 * workers.MORE_TIME)]


@pytest.mark.parametrize(
    ("steps", "bad_steps", "is_searched"),
    [
        (["Pr[Rhat(h) = 0] <= (1 - R(h))^m"], 1, False),
        # The rule would give it only from the false step, so it may be false itself.
        (["have t: (1 - R(h))^m <= 1/2", "Pr[Rhat(h) = 0] <= 1/2 + 1/(m + 1)*40 by t"], 2, True),
    ],
)
def test_a_step_that_only_lacks_a_rule_is_spared_the_long_search(
    write, monkeypatch, steps, bad_steps, is_searched
):
    head = "claim miss\n  given finite H\n  assume h in H\n  show Pr[Rhat(h) = 0] <= 2\n"
    write("sheet.wb", exercise(write("source.wb", head + proof("Pr[Rhat(h) = 0] <= 1", "  <= 2"))).sheet)
    rules, find, efforts = (
        read_sheet(*open_source(Path("sheet.wb")), 60),
        step_checker.find_counterexample,
        [],
    )
    monkeypatch.setattr(step_checker, "find_counterexample", lambda *a: efforts.append(a[1]) or find(*a))
    work = (Attachment("a.wb", (head + proof(*steps, "Pr[Rhat(h) = 0] <= 2")).encode()),)
    mark = marking.mark_work(rules, work, "miss")
    assert (mark.status, len(mark.bad_lines), "full" in efforts) == ("wrong", bad_steps, is_searched)


def test_more_time_settles_an_undecided_mark(sheet, monkeypatch):
    rules, submit = read_sheet(*open_source(Path(sheet)), 60), workers.Pool.submit

    def none_at_first(pool, job, function, arguments, seconds):
        submit(pool, job, function, arguments, 1e-4 if seconds == 60 else seconds)

    monkeypatch.setattr(workers.Pool, "submit", none_at_first)
    ((mark,),) = workers.mark_works(rules, [(Attachment("a.wb", (HEAD + PROOF).encode()),)], 60, 1)
    assert (mark.status, mark.points) == ("correct", 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# workbench", "# my", "is not a sheet"),
        ("sheet 1", "sheet 2", "version 2"),
        ("steps: no", "steps: maybe", "lines 2 to 4"),
        ("exercises: decay", "exercises: other", "no claim of that name"),
        ("theorems:", "theorems: decay", "both an exercise and"),
        ("show", "shw", "cannot be read"),
    ],
)
def test_a_damaged_sheet_is_refused(sheet, write, old, new, message):
    write("damaged.wb", Path(sheet).read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        grade("damaged.wb", "source.wb")


def test_calculus_must_be_named(marks):
    head = "claim c\n  assume x >= 0\n  show exp(x) >= x^2/2 + x^3/6\n"
    step, end = "have t: exp(x) >= 1 + x + x^2/2 + x^3/6", "exp(x) >= x^2/2 + x^3/6 by t"
    unnamed = head + proof(step, end)
    found = marks(unnamed, {"unnamed": unnamed})["unnamed"]
    assert found.status == "large"
    assert "calculus" in found.message


def test_a_sheet_of_the_first_release_is_still_graded():
    folder = Path(__file__).with_name("format_1")
    (graded,) = grade(folder / "sheet.wb", folder / "sheet_solution.wb", timeout=60).submissions
    assert [(mark.claim, mark.status) for mark in graded.marks] == [("decay", "correct")]


def test_a_sheet_with_vectors_and_a_recursion(marks):
    head = "claim c\n  assume p in N -> R^d; T in N\n  iterate w[0] = 0; w[t+1] = w[t] + p[t]\n"
    left, right = "norm(w[T+1])^2", "norm(w[T])^2 + 2*dot(w[T], p[T]) + norm(p[T])^2"
    good = f"{head}  show {left} = {right}\n" + proof(f"{left} = norm(w[T] + p[T])^2", f"  = {right}")
    answers = {
        "good": good,
        "other_start": good.replace("w[0] = 0", "w[0] = p[0]"),
        "other_space": good.replace("R^d", "R^2"),
    }
    found = marks(good, answers)
    assert [found[name].status for name in answers] == ["correct", "changed", "changed"]
    assert "iterate w[0] = 0; w[t + 1] = w[t] + p[t]; show" in found["other_start"].message
