from dataclasses import replace
from io import StringIO

import pytest
from rich.console import Console

from workbench.faults import Place
from workbench.report.claims_json import claims_json
from workbench.report.claims_text import write_run
from workbench.report.text import write_place
from workbench.results import ClaimResult, Counterexample, StepState

PROVED = ClaimResult("a", "a.wb", 1, "x^2 >= 0", "proved", "for all values")
EXAMPLE = Counterexample((("x", "1/2"),), (("x^2", "1/4"),), (("point", "h1"), ("0", "1")), "one rival")
REFUTED = replace(
    PROVED,
    statement="x^2 >= x",
    verdict="refuted",
    message="it is false",
    counterexample=EXAMPLE,
    states=(
        StepState(
            4,
            "x >= 1",
            outcome="false",
            reason="this step is false",
            counterexample=Counterexample((("x", "0"),)),
        ),
    ),
    place=Place("a.wb", 4, 9, 6, "  have: x >= 1"),
    hint="Assume x >= 1.",
)


def printed(action):
    console = Console(file=StringIO(), width=80, force_terminal=False)
    action(console)
    return console.file.getvalue()


def shown(result, strict=False, verbose=False):
    output = printed(lambda console: write_run(console, [result], 1, strict, verbose))
    return output.rpartition(" (")[0]


def test_a_success_is_one_line():
    assert shown(PROVED) == "a.wb\nproved      a: x^2 >= 0\n\n1 claim: 1 proved. All as expected."


def test_a_failure_says_where_why_and_what_to_try():
    assert shown(REFUTED).splitlines() == [
        "a.wb",
        "refuted     a: x^2 >= x",
        "    a.wb:4:9",
        "    4 | have: x >= 1",
        "      |       ^^^^^^",
        "    why:            it is false",
        "    counterexample: x = 1/2",
        "                    x^2 = 1/4",
        "                    one rival",
        "    point  h1",
        "    0      1",
        "    failed step:    line 4: x >= 1",
        "                    this step is false",
        "    step fails at:  x = 0",
        "    try:            Assume x >= 1.",
        "",
        "1 claim: 1 refuted. 1 failed.",
    ]


def test_a_long_statement_breaks_between_its_clauses():
    statement = "assume " + "x + " * 10 + "x > 0; show " + "y + " * 10 + "y > 0"
    assert shown(replace(PROVED, statement=statement)).splitlines()[2].startswith(" " * 12 + "show y")


def test_an_erratum_is_brief():
    output = shown(replace(REFUTED, expect="refuted"))
    assert "x = 1/2; x^2 = 1/4" in output and "1 refuted as expected" in output and "try:" not in output


def test_an_unmet_expectation_is_named():
    assert "refuted, but the verdict is proved" in shown(replace(PROVED, expect="refuted"))


def test_cites_and_notes_are_always_shown():
    result = replace(PROVED, verdict="conditional", cites=("sauer",), notes=("markov is not needed",))
    assert "sauer" in shown(result) and "markov is not needed" in shown(result)
    assert "--strict" in shown(result, strict=True)


def test_verbose_shows_steps_and_grounds():
    result = replace(PROVED, states=(StepState(3, "p <= q", ("inclusion",)),), rests_on=("z3",))
    for detail in ("p <= q  by inclusion", "rests on:       z3"):
        assert detail in shown(result, verbose=True) and detail not in shown(result)


def filled_with(text):
    example = Counterexample(((text, "1"),), (("x", text),), ((text[:20],) * 9,) * 2, text)
    step, place = (
        StepState(1, text, (), "false", text, (text,), text, example),
        Place("a.wb", 1, len(text) // 2, 5, text),
    )
    texts = dict.fromkeys(("name", "statement", "message", "hint", "found_proof"), text)
    return replace(REFUTED, **texts, counterexample=example, states=(step,), place=place, notes=(text,))


def test_user_text_is_never_markup_and_controls_nothing():
    text = "[/b]:smile:\x1b[2J\r\x9b\u202e\udc80"
    output = shown(replace(filled_with(text), file=text), verbose=True)
    assert r"[/b]:smile:\x1b[2J\r\x9b\u202e\udc80" in output
    assert output.replace("\n", "").isprintable()


@pytest.mark.parametrize("text", ["x + " * 200, "9" * 500])
def test_long_text_fits_the_screen(text):
    assert max(map(len, shown(filled_with(text), verbose=True).splitlines())) <= 80


@pytest.mark.parametrize("before", ["", "\t  ", "ε ≤ \x07", "x + " * 100])
@pytest.mark.parametrize("after", ["", " + y" * 100])
def test_the_mark_stands_under_the_place(before, after):
    place = Place("a.wb", 12, len(before) + 1, 4, f"{before}HERE{after}")
    line, marks = printed(lambda console: write_place(console, place)).splitlines()
    assert line.index("HERE") == marks.index("^^^^") == len(marks) - 4


def test_a_counterexample_as_json():
    (claim,) = claims_json([REFUTED])["claims"]
    assert claim["counterexample"] == {
        "values": {"x": "1/2"},
        "sides": {"x^2": "1/4"},
        "table": [["point", "h1"], ["0", "1"]],
        "explanation": "one rival",
    }
    assert claim["failed_step"]["counterexample"] == {"values": {"x": "0"}, "sides": {}}
