"""The same answer, as students hand it in."""

import io
import json
from pathlib import Path

import docx
import pytest
from docx.oxml import OxmlElement
from docx.shared import Pt

from workbench.teaching import reading
from workbench.teaching.api import exercise
from workbench.teaching.marking import mark_work
from workbench.teaching.marks import Attachment
from workbench.teaching.sheets import open_source, read_sheet

DEFINITION = "define fall(t) = exp(-t)\n"
ANSWER = """claim decay
  assume 0 < p < 1; m in N
  show (1 - p)^m <= fall(p*m)
  proof
    have tangent: 1 - p <= exp(-p)
    (1 - p)^m
      <= exp(-p)^m  by tangent
      = exp(-p*m)
"""
BLANK = ANSWER.partition("    have")[0] + "    ???\n"


def word(text, by_paragraph=False, is_tracked=False):
    document, file = docx.Document(), io.BytesIO()
    for line in text.splitlines():
        paragraph = document.add_paragraph(line.lstrip() if by_paragraph else line)
        paragraph.paragraph_format.left_indent = Pt(9 * (len(line) - len(line.lstrip())) * by_paragraph)
        if is_tracked and "have" in line:
            paragraph.runs[0].element.addprevious(inserted := OxmlElement("w:ins"))
            inserted.append(paragraph.runs[0].element)
    document.save(file)
    return file.getvalue()


def notebook(kind, text):
    return json.dumps(
        {"cells": [{"cell_type": "markdown", "source": "Hello"}, {"cell_type": kind, "source": text}]}
    )


AFTERWORDS = "=======", "Exercise 3(a)", "By a student", "Have fun!", "So (1-p)^m <= exp(-p*m), as required."
FILES = {
    "bare": DEFINITION + ANSWER,
    "without the definition.wb": ANSWER,
    "Homework 1.2": ANSWER,
    "utf16.txt": ANSWER.replace("\n", "\r\n").encode("utf-16"),
    "capitals.TXT": ANSWER.replace("claim decay", "Claim Decay:")
    .replace("proof", "PROOF.")
    .replace(" by", " By"),
    "flat.txt": "\n".join(line.strip() for line in ANSWER.splitlines()),
    "prose.wb": f'Name: Ada\nMy "best" try\n{ANSWER}QED\nI took m = 5 to see it first.\nm = 5\n',
    "remarks.wb": ANSWER.replace(
        "    (1 - p)^m\n", "    Now we take the power of both sides.\n    (1 - p)^m\n"
    ),
    "endings.wb": ANSWER.replace("= exp(-p*m)\n", "= exp(-p*m).\n    Hence (1 - p)^m <= fall(p*m) ∎\n"),
    **{f"after {n}.txt": f"{ANSWER}{line}\n" for n, line in enumerate(AFTERWORDS)},
    "draft last.wb": ANSWER + ANSWER.replace("<= exp(-p)\n", ">= exp(-p)\n"),
    "string.ipynb": notebook("code", f"answer = '''{ANSWER}'''"),
    "tracked.docx": word(ANSWER, is_tracked=True),
    "below.wb": DEFINITION + BLANK + DEFINITION + ANSWER,
    "above.wb": ANSWER + BLANK,
    "second try.wb": ANSWER.replace("<= exp(-p)\n", ">= exp(-p)\n") + ANSWER,
    "fenced.md": f"```workbench\n{BLANK}```\nSo:\n```\n{ANSWER}```\n<!--\n{ANSWER.replace('<=', '>=')}-->\n",
    "quoted.md": "".join(f"> {line}\n" for line in f"```workbench\n{ANSWER}```".splitlines()),
    "verbatim.tex": f"\\section{{One}}\n\\begin{{verbatim}}\n{ANSWER}\\end{{verbatim}}\n\\end{{document}}\n",
    "macros.tex": "\\newcommand{\\q}{1 - p}\n\\begin{workbench}\n"
    + ANSWER.replace("1 - p <= exp(-p)", r"$\q \le e^{-p}$")
    + "\\end{workbench}\n",
    "cells.ipynb": notebook("markdown", f"```workbench\n{ANSWER}```"),
    "code.ipynb": notebook("code", f'answer = """\n{ANSWER}"""\nprint(answer)'),
    "typed.docx": word(ANSWER.replace("have", "Have").replace(" - ", " – ").replace("  ", "\xa0 ")),
    "indented.docx": word(ANSWER, by_paragraph=True),
    "onlinetext.html": "<p>"
    + ANSWER.replace("<", "&lt;").replace("\n", "<br>").replace("  ", "&nbsp; ")
    + "</p>",
}


@pytest.fixture
def mark(write):
    path = Path(write("sheet.wb", exercise(write("source.wb", DEFINITION + ANSWER)).sheet))
    sheet = read_sheet(*open_source(path), 60)

    def run(files):
        work = tuple(
            Attachment(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()
        )
        return mark_work(sheet, work, "decay")

    return run


def test_every_kind_of_file_earns_the_point(mark):
    marks = {name: mark({name: data}) for name, data in FILES.items()}
    assert {name: found.message for name, found in marks.items() if found.status != "correct"} == {}


def test_other_attachments_do_no_harm(mark):
    assert mark({"a.wb": ANSWER, "scan.pdf": b"%PDF", "sheet.wb": BLANK, "b.docx": b"PK"}).status == "correct"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.pdf", ANSWER, "of a kind that is not read"),
        ("a.docx", ANSWER, "not a Word file"),
        ("a.ipynb", ANSWER, "not a notebook"),
        ("a.wb", bytes(range(256)), "not a text file"),
        ("a.wb", ANSWER + "#" * reading.MAX_CHARACTERS, "limit"),
        ("a.txt", "Sorry, I was ill.", "no line of the form `claim NAME`"),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_names_its_cause(mark, name, data, cause):
    found = mark({name: data})
    assert (found.status, cause in found.message) == ("unreadable", True)


def test_every_bad_step_is_listed_where_it_stands(mark):
    wrong = ANSWER.replace("<= exp(-p)\n", ">= exp(-p)\n").replace("= exp(-p*m)", "= exp(-p)")
    found = mark({"blank.wb": BLANK, "a.ipynb": notebook("raw", f"Mine:\n\n{wrong}")})
    assert [(bad.file, bad.line, bool(bad.counterexample)) for bad in found.bad_lines][:2] == [
        ("a.ipynb:cell 2", 7, True),
        ("a.ipynb:cell 2", 10, True),
    ]


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("0 < p < 1; m in N", "m in N; 1 > p; p > 0", "correct"),
        ("(1 - p)^m <= fall(p*m)", "e^(-m*p) >= (-p + 1)^m", "correct"),
        ("0 < p < 1", "0 < p < 1/2", "changed"),
        ("0 < p < 1", "0 < p <= 1", "changed"),
        ("<= fall(p*m)", "<= 2*fall(p*m)", "changed"),
        ("m in N", "m in N; m >= 1", "changed"),
    ],
)
def test_a_statement_that_is_plainly_the_same_is_no_change(mark, old, new, status):
    assert mark({"a.wb": ANSWER.replace(old, new)}).status == status


@pytest.mark.parametrize("line", ["    - 1", "  and false", "and false", "- 1", "  but only for small p"])
def test_no_line_of_a_statement_is_passed_over(mark, line):
    assert mark({"a.wb": ANSWER.replace("  proof", f"{line}\n  proof")}).status == "unreadable"


@pytest.mark.parametrize("line", ["      = 0 by some magic trick", "      + 1"])
def test_a_step_that_cannot_be_read_is_blamed_itself(mark, line):
    found = mark({"a.wb": ANSWER + line})
    assert (found.status, found.line) == ("unreadable", 9)
