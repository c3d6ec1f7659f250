from pathlib import Path

import pytest

import workbench
from workbench.faults import InputError
from workbench.teaching.api import exercise
from workbench.teaching.rules import below_the_rules, copy_in

NOTES = """
The trick is a tangent.

```workbench
define slope(t) = exp(-t)

claim below
  show 1 - x <= exp(-x)

claim decay  # by the tangent
  assume 0 < p < 1; m in N
  show (1 - p)^m <= exp(-p*m)
  proof
    have t: 1 - p <= slope(p)
      by below
    (1 - p)^m
      <= exp(-p)^m  by t
      = exp(-p*m)
```
"""


@pytest.fixture
def notes(write):
    return write("notes.md", NOTES)


def test_the_sheet_keeps_nothing_of_a_proof_that_is_left_out(notes, write):
    made = exercise(notes)
    assert below_the_rules(made.sheet).endswith("  show (1 - p)^m <= exp(-p*m)\n  proof\n    ???\n")
    assert [
        word for word in ("tangent", "slope", "exp(-p)^m") if word in made.sheet + copy_in(made.sheet)
    ] == []
    assert "# allowed theorems: below\n" in made.sheet
    assert workbench.check(write("solution.wb", made.solution)).as_expected()
    assert [claim.verdict for claim in workbench.check(write("s.wb", made.sheet)).claims] == [
        "proved",
        "error",
    ]
    ((_, hints),) = made.hints
    assert "3 step(s) and names below" in hints[0]
    assert ["exp(-p)^m" in hint for hint in hints] == [False, False, True]


def test_chosen_steps_are_left_out(notes):
    made = exercise(notes, "decay:1,2")
    assert below_the_rules(made.sheet).endswith(
        "    have t: ???\n    (1 - p)^m\n      <= ???\n      = exp(-p*m)\n"
    )
    assert made.hints[0][1][0] == "Step 1 goes by below."


def test_reasons_that_no_step_needs_draw_a_warning(notes):
    made = exercise(notes, reasons=True)
    assert below_the_rules(made.sheet).endswith(
        "slope(p)  by ???\n    (1 - p)^m\n      <= exp(-p)^m  by ???\n      = exp(-p*m)\n"
    )
    assert any("gaps left empty" in warning for warning in made.warnings)


def test_a_solution_with_a_large_step_draws_a_warning(write):
    source = write("a.wb", "claim c\n  show exp(x) >= 1 + x\n  proof\n    exp(x) >= 1 + x\n")
    (warning,) = exercise(source).warnings
    assert "--large-steps" in warning
    assert exercise(source, large_steps=True).warnings == ()


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("decay:4", "steps 1 to 3"),
        ("decay:x", "neither"),
        ("below", "no written proof"),
        ("zzz", "no claim zzz"),
    ],
)
def test_a_wrong_choice_is_refused(notes, claim, message):
    with pytest.raises(InputError, match=message):
        exercise(notes, claim)


def test_only_a_proved_claim_is_set(write):
    with pytest.raises(InputError, match="is conditional"):
        exercise(write("a.wb", "claim c\n  show 1 < 2\n  proof\n    cite it: 1 < 2\n"))


def test_the_source_is_never_overwritten(write, command):
    text = "claim c\n  show 1 < 2\n  proof\n    1 < 2\n"
    done = command("exercise", write("sheet.wb", text))
    assert (done.returncode, Path("sheet.wb").read_text()) == (2, text)
    assert "would overwrite" in done.stderr


def test_a_proof_that_the_search_prints_draws_a_warning(write):
    left = "Pr[exists h in H: |R(h) - Rhat(h)| > eps]"
    source = (
        f"claim tail\n  given finite H\n  assume eps > 0\n  show {left} <= 2*|H|*exp(-2*m*eps^2)\n  proof\n"
        f"    {left} <= sum(h in H: Pr[|R(h) - Rhat(h)| > eps]) by union_bound\n"
        "      <= 2*|H|*exp(-2*m*eps^2) by hoeffding\n"
    )
    (warning,) = exercise(write("a.wb", source)).warnings
    assert warning.startswith("The search prints a proof of tail")
