"""Each kind of fix is applied in each kind of document, and the claim then gets further."""

from pathlib import Path
from textwrap import indent

import pytest

from workbench.live.fixes import Edit, applied, fixes_for
from workbench.live.service import Service

FORMS = {
    "plain": ("a.wb", lambda text: text.rstrip()),
    "crlf": ("a.wb", lambda text: "\ufeff" + text.replace("\n", "  # why?\r\n")),
    "markdown": ("a.md", lambda text: f"# Notes\n\n```workbench\n{text}```\n\nMore.\n"),
    "quoted": ("a.md", lambda text: indent(f"```workbench\n{text}```\n", "> ")),
    "listed": ("a.md", lambda text: "1. First\n\n" + indent(f"```workbench\n{text}```\n", "   ")),
    "latex": (
        "a.tex",
        lambda text: "\\begin{workbench}\n" + text.replace("\n", " % why?\n") + "\\end{workbench}\n",
    ),
    "tight": ("a.tex", lambda text: f"\\begin{{workbench}}{text.rstrip()} \\end{{workbench}}\n"),
}
UNION = "Pr[U > 1/2 or V > 1/2] <= Pr[U > 1/2] + Pr[V > 1/2]"
TYPESET = r"$\Pr[U > 1/2 \lor V > 1/2] \le \Pr[U > 1/2] + \Pr[V > 1/2]$"
EVENTS = f"claim a\n  random U in [0, 1]; V in [0, 1]\n  show {UNION}\n  proof\n    {UNION}"
DECAY = """claim a
  assume 0 < p < 1; m in N
  show (1 - p)^m <= exp(-p*m)
  proof
    have tangent: 1 - p <= exp(-p)
    (1 - p)^m
      <= exp(-p)^m  by tangnet
      = exp(-p*m)
"""
TAIL = "Pr[R(erm) > eps] <= |H|*exp(-eps*m)"
REALIZABLE = f"claim a\n  given finite H, realizable\n  assume 0 < eps < 1\n  show {TAIL}\n"
HOEFFDING = "Pr[R(h) - Rhat(h) >= eps] <= exp(-2*m*eps^2)"
slow = pytest.mark.slow


@pytest.fixture
def offered(tmp_path):
    """The last claim's result, and the text after each of its fixes."""
    service = Service(30)

    def check(name, text):
        snapshot = service.check(Path(tmp_path, name), text, lambda _: None, edited_line=1)
        *others, view = snapshot.claims
        assert [other.result.message for other in others if other.entry.claim.name[0] == "("] == []
        return view.result, {fix.title: applied(text, fix.edits) for fix in fixes_for(snapshot, view)}

    return check


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (EVENTS + "\n", "Add `by union_bound`"),
        (EVENTS + "  by union_bond\n", "Write `union_bound` for `union_bond`"),
        (EVENTS + "  by union bound\n", "Write `union_bound` for `union bound`"),
        (DECAY, "Write `tangent` for `tangnet`"),
        ("claim a\n  assume eps > 0\n  show eps*2 > epss\n", "Write `eps` for `epss`"),
        ("claim a\n  show log(x) <= x\n", "Write `assume x > 0`"),
        ("claim a\n  let y = x + 1\n  show log(y) <= y\n", "Write `assume x + 1 > 0`"),
        ("claim a\n  assume norm(w) >= 1\n  show norm(w) > 0\n", "Write `assume w in R^d`"),
        ("claim a\n  show g(x) <= g(x) + 1\n", "Write `assume g in R -> R`"),
        ("claim a\n  show Pr[m >= 1] <= 1\n", "Write `given H`"),
        ("claim a\n  given H, realizable\n  show |H| >= 0\n", "Write `given finite H`"),
        ("claim a\n  given H\n  show R(f) = 0\n", "Write `given realizable`"),
        pytest.param(
            f"claim a\n  given H\n  assume h in H\n  show {HOEFFDING}\n"
            f"  proof\n    {HOEFFDING}  by hoeffding\n",
            "Write `assume eps >= 0`",
            marks=slow,
        ),
        pytest.param(REALIZABLE, "Insert the proof that was found", marks=slow),
        pytest.param(
            f"{REALIZABLE}  proof\n    {TAIL}\n", "Add `by realizable_tail`, from finite_classes", marks=slow
        ),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_fix_leads_to_a_proof_in_every_kind_of_document(offered, text, title):
    for form, (name, around) in FORMS.items():
        before, fixed = offered(name, around(text))
        assert title in fixed, (form, before.message, before.hint, list(fixed))
        after, further = offered(name, fixed[title])
        assert (after.verdict, title in further) == ("proved", False), (fixed[title], after.message)
        assert fixed[title].count("why?") == around(text).count("why?")
        assert form != "crlf" or "\n" not in fixed[title].replace("\r\n", "")


@pytest.mark.parametrize(
    ("step", "mended"),
    [
        (f"{UNION}#tight", f"{UNION}  by union_bound#tight"),
        (TYPESET, f"{TYPESET}  by union_bound"),
        (f"{UNION}  by complement", f"{UNION}  by complement, union_bound"),
        (f"{UNION}\n      by complement", f"{UNION}\n      by complement, union_bound"),
        (UNION.replace("+ ", "+\n      "), UNION.replace("+ ", "+\n      ") + "  by union_bound"),
    ],
    ids=["comment", "typeset", "second name", "own line", "two lines"],
)
@slow
def test_a_name_goes_at_the_end_of_its_step(offered, step, mended):
    start = EVENTS.removesuffix(UNION)
    assert offered("a.wb", start + step)[1] == {"Add `by union_bound`": start + mended}


@pytest.mark.parametrize(
    "text",
    [
        "claim a\n  show forall x in R: log(x) <= x\n",
        "claim a\n  assume n in N; a in N -> R\n  show sum(i in 1..n: 1/a[i]^2) >= 0\n",
        "claim a\n  show 1/0 = 1\n",
        "claim a\n  random U in [0, 1]\n  show E[log(U)] <= 0\n",
        "define g(x) = log(y)\nclaim a\n  show g(1) = 0\n",
    ],
)
def test_no_assumption_is_offered_that_would_be_about_something_else(offered, text):
    result, fixed = offered("a.wb", text)
    assert (result.verdict, fixed) == ("error", {})


def test_an_expected_failure_and_a_sheet_get_no_fix(offered):
    assert offered("a.wb", "claim a\n  show log(x) <= x\n  expect error\n")[1] == {}
    header = "# workbench sheet 1\n# exercises: a\n# allowed theorems:\n# large steps: no\n"
    result, fixed = offered("a.wb", f"{header}{EVENTS}  by union_bond\n")
    assert (result.mark.status, fixed) == ("forbidden", {})


@slow
def test_a_theorem_that_the_claim_itself_hides_is_not_offered(offered):
    result, fixed = offered(
        "a.wb", f"{REALIZABLE}  proof\n    {TAIL}\n".replace("claim a", "claim realizable_tail")
    )
    assert ("`by realizable_tail`" in result.hint, fixed) == (True, {})


def test_edits_of_one_line_do_not_shift_each_other():
    assert applied("ab\r\ncd", [Edit(2, 0, 1, "x\ny"), Edit(2, 2, 2, "z")]) == "ab\r\nx\r\nydz"
