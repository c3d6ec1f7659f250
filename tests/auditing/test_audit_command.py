"""The command, its files, and the function of the same name."""

import json
from pathlib import Path

import pytest

import workbench
from workbench.runtime.pool import Pool

NOTES = r"""
# Squares

$$
(a + b)^2 = a^2 + 2ab + b^2
  \le 2a^2 + 2b^2
$$

$$ (a - b)^2 = a^2 - 2ab - b^2 $$

$$ \text{<script>alert(1)</script>} + 1 \le R(h) $$
"""


def test_the_terminal_the_page_and_the_claims(write, command):
    done = command("audit", write("notes.md", NOTES), "-o", "a.html", "--claims", "a.wb")
    assert done.returncode == 1
    assert done.stdout.startswith("notes.md:8: suspect")
    assert done.stdout.endswith("4 links: 2 holds, 1 suspect, 1 open, 0 definition, 0 unread.\n")
    assert "proved" not in done.stdout
    assert "refuted" not in done.stdout
    page = Path("a.html").read_text(encoding="utf-8")
    assert "<math" in page
    assert "<script" not in page
    assert [one.verdict for one in workbench.check("a.wb").claims[:3]] == ["proved", "proved", "refuted"]

    links = json.loads(command("audit", "notes.md", "--json").stdout)["links"]
    assert [(one["line"], one["status"]) for one in links] == [
        (4, "holds"),
        (5, "holds"),
        (8, "suspect"),
        (10, "open"),
    ]
    assert {"file", "text", "reading", "conditions", "counterexample", "repair"} < links[2].keys()
    assert links[2]["counterexample"]["values"].keys() == {"a", "b"}


def test_a_second_run_judges_only_what_has_changed(write, monkeypatch):
    first = workbench.audit(write("notes.md", NOTES))
    asked, submit = [], Pool.submit
    monkeypatch.setattr(
        Pool, "submit", lambda pool, key, *rest: (asked.append(key), submit(pool, key, *rest))
    )
    second = workbench.audit(write("notes.md", "More text.\n" + NOTES.replace("- b^2", "+ b^2")))
    assert asked == [2]
    assert (len(first.suspects), len(second.suspects)) == (1, 0)
    assert second.links[0].line == first.links[0].line + 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["lost.tex"], "no such file"),
        (["a.wb"], "workbench check"),
        (["a.md", "-o", "a.md"], "must end in .html"),
    ],
)
def test_bad_input_is_refused(write, command, arguments, words):
    write("a.wb", "claim a\n  show 1 < 2\n")
    write("a.md", NOTES)
    done = command("audit", *arguments)
    assert done.returncode == 2
    assert words in " ".join(done.stderr.split())


def test_check_points_to_the_audit(write):
    (result,) = workbench.check(write("notes.md", NOTES)).claims
    assert "workbench audit" in result.message
