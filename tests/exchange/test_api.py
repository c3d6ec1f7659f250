import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest

import workbench
from workbench import InputError, check, prove


def test_the_public_names():
    assert workbench.__all__ == [
        "InputError",
        "audit",
        "check",
        "derive",
        "exercise",
        "grade",
        "growth",
        "no_free_lunch",
        "prove",
        "shatter",
        "simulate",
        "to_sympy",
        "vcdim",
    ]
    assert [getattr(workbench, name).__name__ for name in workbench.__all__] == workbench.__all__
    assert not hasattr(workbench, "nothing")


def test_starting_the_command_imports_no_heavy_library():
    code = "import sys, workbench.cli; print({'z3', 'sympy', 'numpy', 'flint'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(
    ("formula", "assume", "verdict"),
    [("x^2 >= x", "x >= 1", "proved"), ("x^2 >= x", "x >= 0", "refuted"), ("log(x) <= x", "x >= 0", "error")],
)
def test_prove_agrees_with_check(write, formula, assume, verdict):
    (checked,) = check(Path(write("a.wb", f"claim a\n  assume {assume}\n  show {formula}\n"))).claims
    alone = prove(formula, assume)
    assert alone.verdict == checked.verdict == verdict
    assert (alone.statement, alone.counterexample) == (checked.statement, checked.counterexample)


@pytest.mark.parametrize("formula", ["", "x >", "\0", "(" * 5000 + "1" + ")" * 4999 + " > 0"], ids=len)
def test_an_unreadable_formula_is_a_verdict(formula):
    result = prove(formula)
    assert (result.verdict, result.statement) == ("error", None)
    assert "fault of its own" not in result.message


def test_a_long_formula_gets_a_verdict():
    result = prove(" + ".join(["x"] * 3000) + " = 3000 * x")
    assert result.verdict in ("proved", "error") and "fault of its own" not in result.message


def test_results_are_frozen(write):
    result = check(write("a.wb", "claim a\n  show 1 < 2\n"))
    assert result.as_expected()
    with pytest.raises(FrozenInstanceError):
        result.claims = ()
    with pytest.raises(FrozenInstanceError):
        result.claims[0].verdict = "refuted"


@pytest.mark.parametrize(
    "call",
    [
        lambda: check("missing.wb"),
        lambda: check(""),
        lambda: check(["a.wb"]),
        lambda: check(jobs=0),
        lambda: prove("1 < 2", timeout=0),
        lambda: prove("x > 0", ["x > 1", 2]),
        lambda: prove(True),
    ],
)
def test_a_wrong_call_raises(write, call):
    with pytest.raises(InputError):
        call()


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as threads:
        results = threads.map(prove, [f"{number} < 3" for number in range(6)])
    assert [result.verdict for result in results] == ["proved"] * 3 + ["refuted"] * 3
