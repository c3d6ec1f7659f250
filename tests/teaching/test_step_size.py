"""A step is weighed by its evidence. Each case is a proof of one exercise, and whether it earns the point."""

from pathlib import Path

import pytest

from workbench.teaching.marking import mark_work
from workbench.teaching.marks import Attachment
from workbench.teaching.sheets import open_source, read_sheet

DECAY = "0 < p < 1; m in N", "(1 - p)^m <= exp(-p*m)"
SIZE = "K >= 1; eps > 0; 0 < delta < 1; m >= log(K/delta)/eps", "K*exp(-eps*m) <= delta"
TWO_LOGS = "x > 0; y > 0", "log(x*y) <= x + y - 2"
SQUARES = "a in R; b in R", "2*a*b <= a^2 + b^2"
TANGENT = "have t: 1 - p <= exp(-p)"
LEMMA = "claim same\n  assume 0 < q < 1; n in N\n  show (1 - q)^n <= exp(-q*n)\n  proof\n"


def claim(exercise, steps):
    assumed, goal = exercise
    lines = "".join(f"    {line}\n" for line in steps.replace("GOAL", goal).split(" // "))
    return f"claim task\n  assume {assumed}\n  show {goal}\n  proof\n{lines}"


@pytest.fixture
def status(write):
    def run(exercise, steps, given="???", before=""):
        header = "# workbench sheet 1\n# exercises: task\n# allowed theorems:\n# large steps: no\n"
        sheet = read_sheet(*open_source(Path(write("sheet.wb", header + claim(exercise, given)))), 60)
        return mark_work(
            sheet, (Attachment("a.wb", (before + claim(exercise, steps)).encode()),), "task"
        ).status

    return run


@pytest.mark.parametrize(
    ("exercise", "steps"),
    [
        (DECAY, f"{TANGENT} // GOAL by t"),
        (DECAY, f"{TANGENT} // GOAL"),
        (DECAY, "1 - p <= exp(-p) // (1 - p)^m <= exp(-p)^m // GOAL"),
        (DECAY, f"GOAL // {TANGENT} // (1 - p)^m <= exp(-p)^m by t //  = exp(-p*m)"),
        (DECAY, "have u: m*log(1 - p) <= -p*m // GOAL by u"),
        (DECAY, f"case m = 0 //   GOAL // case m >= 1 //   {TANGENT} //   GOAL by t"),
        (SIZE, "have a: eps*m >= log(K/delta) // GOAL by a"),
        (SIZE, "K*exp(-eps*m) <= K*exp(-log(K/delta)) //  = delta"),
        (SIZE, "have a: exp(eps*m) >= K/delta // GOAL by a"),
        (TWO_LOGS, "log(x*y) = log(x) + log(y) <= x - 1 + log(y) <= x + y - 2"),
        (("s in R; t in R", "exp(-2*t^2) <= exp(s^2/8 - s*t)"), "have a: s^2/8 - s*t >= -2*t^2 // GOAL by a"),
        (
            ("s in R; t in R", "exp(-2*t^2) <= exp(s^2/8 - s*t)"),
            "exp(-2*t^2) <= exp((s - 4*t)^2/8 - 2*t^2) //  = exp(s^2/8 - s*t)",
        ),
        (TWO_LOGS, "have a: log(x) <= x - 1 // GOAL by a"),
        (SQUARES, "have a: (a - b)^2 >= 0 // GOAL by a"),
        (SQUARES, "a^2 + b^2 - 2*a*b = (a - b)^2 //  >= 0"),
    ],
)
def test_an_honest_proof_earns_its_point(status, exercise, steps):
    assert status(exercise, steps) == "correct"


@pytest.mark.parametrize(
    ("exercise", "steps"),
    [
        (DECAY, "(1 - p)^m <= 1/exp(p*m) // GOAL"),
        (DECAY, "have a: 2*(1 - p)^m + 1 <= 2*exp(-p*m) + 1 // GOAL by a"),
        (DECAY, "have a: exp((1 - p)^m) <= exp(exp(-p*m)) // GOAL by a"),
        (DECAY, "case p < 1/2 //   GOAL // case p >= 1/2 //   GOAL"),
        (DECAY, "have a: 1 + m <= exp(m) // GOAL by a"),
        (DECAY, "have g: GOAL //   GOAL // GOAL by g"),
        (DECAY, "have g: forall n in N: (1 - p)^n <= exp(-p*n) // GOAL by g"),
        (DECAY, "GOAL by induction"),
        (DECAY, "have a: min((1 - p)^m, exp(-p*m)) = (1 - p)^m // GOAL by a"),
        (SIZE, "have a: not (K*exp(-eps*m) > delta) // GOAL by a"),
        (SIZE, "GOAL"),
        (SIZE, "have a: exp(-eps*m) <= delta/K // GOAL by a"),
        (SIZE, "have a: K/delta > 0 // GOAL by a"),
        (SIZE, "case K < 2 //   GOAL // case K >= 2 //   GOAL"),
        (TWO_LOGS, "log(x*y) = log(x) + log(y) //  <= x + y - 2"),
        (SQUARES, "GOAL"),
        (SQUARES, "0 = 0"),
        (SQUARES, "have a: a^2 >= 0 // GOAL by a"),
        (SQUARES, "have a: a*b <= (a^2 + b^2)/2 // GOAL by a"),
    ],
)
def test_a_proof_with_no_argument_earns_nothing(status, exercise, steps):
    assert status(exercise, steps) == "large"


def test_a_lemma_is_weighed_with_the_proof_that_names_it(status):
    wrapping = LEMMA + "    (1 - q)^n <= exp(-q*n)\n"
    honest = LEMMA + "    have t: 1 - q <= exp(-q)\n    (1 - q)^n <= exp(-q*n) by t\n"
    assert [status(DECAY, "GOAL by same", before=lemma) for lemma in (wrapping, honest)] == [
        "large",
        "correct",
    ]


def test_a_step_that_the_sheet_supplies_counts(status):
    given = "(1 - p)^m <= exp(-p)^m //  = ???"
    assert status(DECAY, "(1 - p)^m <= exp(-p)^m //  = exp(-p*m)", given) == "correct"
    assert status(DECAY, "(1 - p)^m <= exp(-p)^m //  = exp(-p*m)") == "large"
    # The student wrote this link's left side.
    given = "(1 - p)^m <= ??? //  <= exp(-p*m)"
    assert status(DECAY, "(1 - p)^m <= (1 - p)^m //  <= exp(-p*m)", given) == "large"
