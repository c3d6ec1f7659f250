"""Sheets whose claims have `random` and `draw` lines."""

from workbench.teaching.api import exercise

HEAD = "claim tail\n  random independent U, V in [0, 1]\n  assume t > 0\n  show Pr[U >= t] <= 1/t\n"
PROOF = "  proof\n    draw B ~ bernoulli(1/2)\n    Pr[U >= t] <= E[U]/t  by markov\n      <= 1/t\n"


def test_a_changed_random_line_is_a_changed_statement(marks):
    changes = {
        "joint": ("independent ", ""),
        "alike": ("independent", "iid"),
        "narrower": ("[0, 1]", "[0, 1/2]"),
        "fewer": ("U, V", "U"),
    }
    answers = {name: HEAD.replace(*change) + PROOF for name, change in changes.items()}
    found = marks(HEAD + PROOF, answers | {"same": HEAD.replace(" in ", " ∈ ") + PROOF})
    assert found.pop("same").status == "correct"
    assert {(mark.status, mark.line) for mark in found.values()} == {("changed", 2)}
    assert "random independent U, V in [0, 1]" in found["joint"].message


def test_a_draw_is_no_step_to_leave_out(write):
    sheet = exercise(write("source.wb", HEAD + PROOF), "tail:1").sheet
    assert HEAD in sheet
    assert "draw B ~ bernoulli(1/2)" in sheet
    assert "markov" not in sheet
