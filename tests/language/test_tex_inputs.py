import json
from pathlib import Path

import pytest

import workbench
from workbench.checking.library import load
from workbench.language.elaboration.standalone import read_formula
from workbench.report.document.publishing import publish
from workbench.runtime.outputs import writing

BASE_TWO = r"\let\old\log\renewcommand{\log}{\old_2}"


def block(name, show="1 < 2"):
    return f"\\begin{{workbench}}\nclaim {name}\n  show {show}\n\\end{{workbench}}\n"


def document(body, preamble=""):
    return f"\\documentclass{{notes}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def claims(*paths):
    return [entry.claim for entry in load([Path(path) for path in paths])]


@pytest.mark.parametrize(
    "command",
    [
        r"\input{parts/two}",
        r"\input parts/two.tex ",
        r"\include{parts/two}",
        r"\subfile{parts/two}",
        r"\import{parts/}{two}",
        r"\def\folder{parts}\input{\folder/two}",
        r"\newcommand{\lecture}[1]{\section{#1}\input{parts/#1}}\lecture{two}",
    ],
)
def test_included_claims_keep_their_order_and_their_places(write, command):
    write("parts/two.tex", "Text\n" * 20 + block("b"))
    found = claims(write("main.tex", document(f"{block('a')}{command}\n{block('c')}")))
    assert [(claim.name, Path(claim.place.file), claim.place.line) for claim in found] == [
        ("a", Path("main.tex"), 4),
        ("b", Path("parts/two.tex"), 22),
        ("c", Path("main.tex"), 9),
    ]


@pytest.mark.parametrize(
    ("file", "preamble"),
    [
        ("macros.tex", r"\input{macros}"),
        ("macros.sty", r"\usepackage[a]{amsmath, macros}\usepackage{macros}"),
        ("notes.cls", ""),
        ("beamerthemeours.sty", r"\usetheme{ours}"),
    ],
)
def test_macros_come_from_the_files_beside_the_document(write, file, preamble):
    write(file, BASE_TWO + "\n\\endinput\n\\def\\log{3}")
    (claim,) = claims(write("main.tex", document(block("a", r"$\log 2 < 1$"), preamble)))
    assert claim.show.term == read_formula("log2(2) < 1")


@pytest.mark.parametrize(
    "paths", [["."], ["parts/two.tex"], ["parts"], ["parts/two.tex", "main.tex"], ["main.tex", "parts"]]
)
def test_a_chapter_is_read_once_and_with_the_macros_of_its_document(write, paths):
    write("macros.tex", BASE_TWO)
    write("parts/two.tex", block("b", r"$\log 2 < 1$"))
    write("main.tex", document(r"\input{parts/two}", r"\input{macros}"))
    (claim,) = claims(*paths)
    assert (claim.show.term, Path(claim.place.file)) == (read_formula("log2(2) < 1"), Path("parts/two.tex"))


def test_a_chapter_of_two_documents_may_use_only_what_they_agree_on(write):
    write("two.tex", block("a", r"$\log 2 < 1$") + block("b", r"$\c < 1$"))
    write("notes.tex", document(r"\input{two}", BASE_TWO + r"\def\c{2}"))
    write("slides.tex", document(r"\input{two}", r"\def\c{2}"))
    first, second = claims("two.tex")
    assert "different meanings" in first.fault.message
    assert second.show.term == read_formula("2 < 1")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "no such file"),
        (r"\input{main}", "circular"),
        ("%" * 5_000_001, "5 MB"),
        ("a\0b\0\0", "not a text"),
    ],
    ids=["missing", "circular", "large", "binary"],
)
def test_a_file_that_cannot_be_included_is_an_error_and_so_are_the_macros_after_it(write, content, words):
    if content:
        write("two.tex", content)
    write("main.tex", "\\input{two}\n" + block("a") + block("b", r"$\log 2 < 1$"))
    plain, doubted, fault = claims("main.tex")
    assert plain.show.term == read_formula("1 < 2")
    assert "cannot be read" in doubted.fault.message
    assert words in fault.fault.message and fault.place.text.startswith(r"\input")
    assert any(words in claim.fault.message for claim in claims(".") if hasattr(claim, "fault"))


def test_files_that_multiply_are_stopped(write):
    for level in range(30):
        write(f"f{level}.tex", f"\\input{{f{level + 1}}}" * 2)
    write("f30.tex", "")
    assert "1000 included files" in claims(write("main.tex", block("a") + r"\input{f0}"))[1].fault.message


def test_the_end_and_the_preamble_of_a_subfile_are_its_own(write):
    write("two.tex", "\\documentclass[main]{subfiles}\\def\\c{2}\\begin{document}\\end{document}")
    write("main.tex", document(r"\subfile{two}" + block("a") + block("b", r"$\c < 2$"), r"\def\c{1}"))
    plain, doubted = claims("main.tex")
    assert plain.show.term == read_formula("1 < 2") and r"`\c` is defined" in doubted.fault.message


def test_a_chapter_that_includeonly_leaves_out_is_checked_but_defines_nothing(write):
    write("two.tex", block("a") + r"\def\c{2}")
    write("main.tex", document(r"\include{two}" + block("b", r"$\c < 2$"), r"\def\c{1}\includeonly{one}"))
    plain, doubted = claims("main.tex")
    assert plain.name == "a" and "condition" in doubted.fault.message


def test_use_in_a_chapter_looks_beside_that_chapter(write):
    write("parts/lemmas.wb", "claim lemma\n  show 1 < 2\n")
    write("parts/one.tex", block("a"))
    write("parts/two.tex", block("b").replace("claim", "use one, lemmas\nclaim"))
    a, b = load([Path(write("main.tex", document(r"\input{parts/one}\input{parts/two}")))])
    assert b.source.find("a", b) is a and b.source.find("lemma", b).claim.name == "lemma"


@pytest.mark.parametrize("file", ["main.tex", "main.ipynb", "main.md"])
def test_check_report_and_exercise_see_the_same_blocks(write, file):
    texts = [
        f"claim {name}\n  assume 0 < x < 1\n  show x^{power} < 1\n  proof\n    x^{power} < x\n      < 1\n"
        for name, power in (("square", 2), ("cube", 3))
    ]
    pages = [
        f"Before {index}\n\n<details>\n```wb\n{text}```\n</details>\n" for index, text in enumerate(texts)
    ]
    write("main.md", "\n".join(pages))
    write("main.ipynb", json.dumps({"cells": [{"cell_type": "markdown", "source": page} for page in pages]}))
    write("main.tex", r"\input{0}\input{1}")
    for index, text in enumerate(texts):
        write(f"{index}.tex", f"\\begin{{workbench}}\n{text}\\end{{workbench}}")
    assert [(claim.name, claim.verdict) for claim in workbench.check(file).claims] == [
        ("square", "proved"),
        ("cube", "proved"),
    ]
    assert "\n".join(texts) in workbench.exercise(file).solution
    with writing(print) as outputs:
        publish([file], Path("out.html"), outputs, 60)
    page = Path("out.html").read_text(encoding="utf-8")
    marks = ["Before 0", 'id="claim-square"', "Before 1", 'id="claim-cube"']
    places = [page.index(mark) for mark in (marks[1::2] if file == "main.tex" else marks)]
    assert places == sorted(places) and "```" not in page
