"""What is written as LaTeX compiles, and stays on the page."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from workbench.checking.library import load
from workbench.report.document import formulas
from workbench.report.document.latex import LatexWriter
from workbench.report.document.mathml import to_mathml
from workbench.report.document.model import Chapter, Node, Report, Table, code, math, words
from workbench.report.document.publishing import publish
from workbench.report.document.symbols import SIGNS
from workbench.runtime.outputs import Outputs


@pytest.fixture
def typeset(program, write):
    """Compile a document, and give the text of its PDF."""
    pdflatex, pdftotext = program("pdflatex"), program("pdftotext")

    def run(text):
        write("main.tex", text)
        arguments = [pdflatex, "-interaction=nonstopmode", "-no-shell-escape", "main.tex"]
        done = subprocess.run(arguments, capture_output=True, timeout=300)
        log = Path("main.log").read_text(encoding="latin-1")
        assert re.findall(r"^!.*\n.*\n.*|^Overfull.*|^Missing character.*", log, re.MULTILINE) == []
        assert done.returncode == 0
        shown = subprocess.run(
            [pdftotext, "main.pdf", "-"], capture_output=True, encoding="utf-8", check=True
        )
        return " ".join(shown.stdout.split())

    return run


def written(report, beamer=False, fragment=False):
    writer = LatexWriter("my notes", beamer)
    text = writer.document(report, fragment)
    for name, content in writer.pictures.items():
        Path(name).write_bytes(content)
    return text


def article(*blocks):
    return written(Report((words("Title"),), "", (Chapter((), "", blocks),)))


def paragraph(*line):
    return Node("paragraph", children=line)


def test_random_variables(random_variables, typeset):
    shown = typeset(written(random_variables))
    for part in (
        "independent and identically distributed",
        "with any joint distribution",
        "Draw V",
        "Bernoulli",
    ):
        assert part in shown


@pytest.mark.parametrize("beamer", [False, True])
def test_an_article_and_slides(lecture, typeset, beamer):
    text = written(lecture, beamer)
    assert r"\begin{align*}" in text
    shown = typeset(text)
    for wanted in ("by union bound", "bad step", "refuted (as expected)", "cited, not proved", "impossible"):
        assert wanted in shown
    assert shown.count("input{secret}") == 2


def test_slides_about_vectors(vectors, typeset):
    text = written(vectors, beamer=True)
    assert r"w\in" in text.replace(" ", "") and "sequences" not in text
    assert r"\texttt" not in text and r"\mathbb{1}" not in text
    assert "Iterate" in typeset(text)


def test_long_tables_go_on_separate_slides(typeset):
    table = Table(tuple(((words("a"),), (words("b"),)) for _ in range(9)))
    wordy = Table((((words("a"),),) * 3, *[((words("some words " * 10),),) * 3] * 8))
    report = Report((words("Title"),), "", (Chapter((), "", (table, table, wordy)),))
    assert typeset(written(report, beamer=True)).count("some") == 240


def test_a_fragment_in_narrow_notes(lecture, typeset, write):
    write("piece.tex", written(lecture, fragment=True))
    preamble = r"\documentclass[12pt]{article}\usepackage{amsmath,amssymb,graphicx}\textwidth=10cm"
    assert "by union bound" in typeset(preamble + r"\begin{document}\input{piece}\end{document}")


def test_what_is_very_wide_stays_on_the_page(typeset):
    cells = tuple((words(f"column{index}"),) for index in range(25))
    shown = typeset(
        article(
            paragraph(words("w" * 300), code("-" * 300), math("9" * 3000), math(rf"\sqrt{{{'x+' * 90}y}}")),
            paragraph(math(rf"\frac{{{'9' * 5000}}}{{2}}"), words("".join(map(chr, range(0x250))))),
            Table((cells,) * 30),
        )
    )
    assert "column24" in shown


def test_every_formula_that_is_let_through_compiles(typeset):
    parts = [
        *"{{{}}}^^__''xy12[]()|&,-*~",
        *[r"\frac", r"\sqrt", r"\hat", r"\mathbb", r"\left", r"\right", r"\Bigl", r"\sum", r"\log", r"\Pr"],
    ]
    parts += [
        r"\\",
        r"\,",
        r"\text{a $ b}",
        r"\text{é<}",
        r"\mathrm{a b}",
        r"\operatorname{-}",
        "²",
        "≠",
        "ℝ",
    ]
    parts += [r"\begin{aligned}", r"\end{aligned}", r"\begin{cases}", r"\end{cases}", r"\displaystyle"]
    chance = random.Random(1)
    tried = [" ".join(chance.choices(parts, k=chance.randint(1, 6))) for _ in range(6000)]
    tried += [frame % sign for sign in SIGNS for frame in ("%s", "x^%s", r"\hat %s")]
    accepted = [latex for latex in dict.fromkeys(tried) if formulas.read(latex)]
    assert len(accepted) > 500
    typeset(article(*(paragraph(math(latex)) for latex in accepted)))
    assert [sign for sign in SIGNS if "\\" in to_mathml(sign)] == []


def test_the_same_notes_are_compiled_and_checked(typeset):
    publish([], Path("workbench.sty"), Outputs(print), 10)
    shown = typeset(
        r"""
        \documentclass{article}
        \usepackage{workbench}
        \newcommand{\err}{\varepsilon}
        \begin{document}
        \begin{workbench}[The tangent, again]
        claim tangent_line  # für alle
          assume 0 < ε; m ∈ ℕ; x² ≤ √2 · ⌈δ⌉
          show $1 - \err \le e^{-\err}$
        \end{workbench}
        \begin{workbench}
        claim risk
          given finite ℋ
          show ℙ[R̂(erm) ≥ 0 ∧ R(erm) ≥ 0 ∧ R(erm) ≤ 1 ∧ R(best) ≥ 0 ∧ R(best) ≤ 1 ∧ R̂(best) ≤ 1] ≤ 1
        \end{workbench}
        \end{document}
        """
    )
    assert "The tangent, again" in shown and "ε" in shown and "≤" in shown
    assert [entry.claim.show.place.line for entry in load([Path("main.tex")])] == [8, 13]
