"""Stored results are used where nothing that they depend on has changed, and nowhere else."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest

from workbench import check
from workbench.runtime import store

FILES = {
    "main.tex": r"""\newcommand{\c}{2}
        \begin{document}
        \begin{workbench}
        use lemmas
        class K = (x) -> x >= a
        claim by_macro
          show $\c$ < 3
        claim by_class
          show VCdim(K) = 1
        claim by_table
          show VCdim(table("t.csv")) = 1
        claim by_definition
          show bound < 3
        claim by_lemma
          assume y > 1
          show y > 0
          proof
            y > 1/2  by lemma
              > 0
        \end{workbench}
        \end{document}
    """,
    "lemmas.wb": "define bound = 2\nclaim lemma\n  assume x > 1\n  show x > 1/2\n",
    "t.csv": "a,b\n0,0\n1,0\n",
}
BAD = "claim bad\n  assume x > 1\n  show x > 0\n  proof\n    x > 2\n      > 0\n"


def results(*paths, **options):
    return [replace(claim, seconds=0) for claim in check(*paths, jobs=1, **options).claims]


CHANGES = [
    ("main.tex", "{2}", "{4}", "by_macro", "refuted"),
    ("main.tex", "x >= a", "a <= x <= b", "by_class", "refuted"),
    ("t.csv", "1,0\n", "1,0\n0,1\n1,1\n", "by_table", "refuted"),
    ("lemmas.wb", "bound = 2", "bound = 5", "by_definition", "refuted"),
    ("main.tex", "assume y > 1", "assume y > -1", "by_lemma", "refuted"),
    ("main.tex", "show y > 0", "show y > 2", "by_lemma", "refuted"),
    ("main.tex", "y > 1/2", "y > 3", "by_lemma", "rejected"),
    ("lemmas.wb", "x > 1/2", "x > 5", "by_lemma", "rejected"),
    ("lemmas.wb", "x > 1/2\n", "x > 1/2\n  proof\n    cite c: x > 1/2\n", "by_lemma", "conditional"),
]


def test_each_part_of_a_key_counts(write, submitted):
    for name, text in FILES.items():
        write(name, text)
    assert {result.verdict for result in results("main.tex")} == {"proved"}
    for file, old, new, claim, verdict in CHANGES:
        submitted.clear()
        write(file, FILES[file].replace(old, new))
        changed = {
            result.name: result.verdict for result in results("main.tex") if result.verdict != "proved"
        }
        assert changed == {claim: verdict}
        assert set(submitted) - {"lemma"} == {claim}
        write(file, FILES[file])


def test_the_program_the_solvers_and_the_time_limit_count(write, submitted, monkeypatch, tmp_path):
    path = write("a.wb", BAD)
    results(path)
    results(path)
    assert len(submitted) == 1
    results(path, timeout=11)
    results(path, fresh=True)
    assert len(submitted) == 3
    (tmp_path / "code").mkdir()
    changes = [
        lambda: monkeypatch.setattr(store, "version", lambda _: "0"),
        lambda: monkeypatch.setattr(store, "_PACKAGE", tmp_path / "code"),
        lambda: write("code/rule.py", "one"),
        lambda: write("code/rule.py", "two"),
        lambda: monkeypatch.setattr(store, "THEOREMS", tmp_path),
    ]
    for count, change in enumerate(changes, 4):
        change()
        monkeypatch.setattr(store, "program_digest", cache(store.program_digest.__wrapped__))
        results(path)
        assert len(submitted) == count


def test_a_moved_claim_keeps_its_result_and_gets_its_new_lines(write, submitted):
    results(write("a.wb", BAD))
    path = write(
        "b.md", "# Prose\n\n```workbench\n" + BAD.replace("  proof", "  # remark\n  proof") + "```\n"
    )
    (stored,) = results(path)
    assert len(submitted) == 1
    assert [stored] == results(path, fresh=True)
    assert stored.message.startswith("line 9:")


@pytest.mark.parametrize("line", ["x + >= 0", "log(-x) < 1  # a remark", 'VCdim(table("t.csv")) = 1'])
def test_an_error_is_given_as_it_stands_now(write, line):
    write("t.csv", "0,0\n1,0\n0,1\n1,7\n")
    text = f"claim a\n  show x^2 >= 0\n  proof\n    x^2 >= 0\n    {line}\n"
    results(write("a.wb", text))
    path = write("a.wb", "# new\n" * 9 + text.replace("x +", "y +").replace("a remark", "another"))
    assert results(path) == results(path, fresh=True)


def test_a_proof_that_spans_two_files_keeps_its_lines(write):
    block = "\\begin{{workbench}}\n{}\n\\end{{workbench}}\n".format
    write("main.tex", block("claim c\n  show x^2 >= 0\n  proof\n    have q: x >= 2") + "\\input{rest}\n")
    for margin in (3, 1):
        write("rest.tex", "%\n" * margin + block("    have p: x >= 1\n    x^2 >= 0"))
        assert results("main.tex") == results("main.tex", fresh=True)


def test_a_result_that_the_time_limit_shaped_is_not_kept(write, submitted):
    path = write("a.wb", "claim c\n  assume x > 0\n  show log(1 + x) >= x - x^2/2\n")
    assert [results(path, timeout=1e-4)[0].verdict for _ in range(2)] == ["unknown"] * 2
    assert len(submitted) == 2


def _overwrite(path):
    path.write_bytes(b"no database" * 500)


def _change_values(path):
    with closing(sqlite3.connect(path)) as database, database:
        for key, value in database.execute("SELECT key, value FROM results").fetchall():
            database.execute(
                "UPDATE results SET value = ? WHERE key = ?", (value.replace(b"rejected", b"REJECTED"), key)
            )


def _block(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize("damage", [_overwrite, _change_values, _block])
def test_a_damaged_store_costs_only_time(write, damage):
    before = results(path := write("a.wb", BAD))
    damage(store.store_path())
    assert results(path) == results(path) == before


def test_a_locked_store_costs_only_time(write, monkeypatch):
    monkeypatch.setattr(store, "_WAIT_SECONDS", 0.01)
    before = results(path := write("a.wb", BAD))
    with closing(sqlite3.connect(store.store_path())) as database:
        database.execute("BEGIN EXCLUSIVE")
        assert results(path) == before


def test_the_oldest_values_make_room_and_writers_may_meet(monkeypatch):
    monkeypatch.setattr(store, "MAX_VALUES", 30)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda number: store.Store().put(bytes([number]), number), range(40)))
    kept = {number: store.Store().get(bytes([number])) for number in range(40)}
    assert sum(value == number for number, value in kept.items()) == 30
