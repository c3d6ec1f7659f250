import json
from pathlib import Path
from textwrap import indent

import pytest

from workbench.checking.library import load
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_formula


def fence(name="a", tag="workbench"):
    return f"```{tag}\nclaim {name}\n  show 2 < 1\n```\n"


def notebook(*cells):
    return json.dumps(
        {"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]}
    )


def claims(text):
    return parse_document(f"{fence('first')}\n{text}", "notes.md").claims[1:]


@pytest.mark.parametrize(
    "text",
    [
        f"<details><summary>Solution</summary>\n{fence()}</details>",
        f"<div>\n{indent(fence(), '    ')}</div>",
        f"!!! note\n\n{indent(fence(), '    ')}",
        f"??? tip\n{indent(fence(), '    ')}",
        f"> [!NOTE]\n{indent(fence(), '> ')}",
        f":::{{note}}\n{fence()}:::",
        f"````{{admonition}} Title\n{fence()}````",
        f"<!-- a remark -->\n{fence()}",
        *(
            fence(tag=tag)
            for tag in ("wb", "WB", "{workbench}", "{.workbench #a}", "workbench,x", "{code-block} workbench")
        ),
    ],
)
def test_a_block_is_read_wherever_it_stands(text):
    (claim,) = claims(text)
    place = claim.show.place
    assert claim.show.term == read_formula("2 < 1")
    assert text.split("\n")[place.line - 6][place.column - 1 :] == "2 < 1"


@pytest.mark.parametrize(
    "text",
    [
        f"<!--\n{fence()}\n-->",
        f"<details>\n<!--\n{fence()}-->\n</details>",
        f"<pre>\n{fence()}</pre>",
        f"````markdown\n{fence()}````",
        f"~~~\n{fence()}~~~",
        f"````{{code-block}} md\n{fence()}````",
        "Start a block with ```` ```workbench ```` or `wb`.",
        fence(tag="workbench-output"),
    ],
)
def test_a_block_that_is_commented_out_or_quoted_is_passed_over(text):
    assert claims(text) == ()


@pytest.mark.parametrize(
    "text",
    [
        f"```python\nx = 1\n\n{fence()}",
        f"````text\n{fence()}",
        f"<!-- to do\n{fence()}",
        f"<summary>Solution</summary>{fence()}",
        ":::{workbench}\nclaim a\n:::",
        "\\begin{workbench}\nclaim a\n\\end{workbench}",
        fence(tag="workbnech"),
    ],
)
def test_any_other_block_is_reported(text):
    (passed,) = claims(text)
    assert passed.name == "(unchecked block)" and "workb" in passed.place.text


def test_the_markdown_cells_of_a_notebook_are_one_text(write):
    cells = [
        ("markdown", f"# Title\n\nText\n\n{fence('a')}"),
        ("code", f'text = """\n{fence("quoted")}"""'),
        ("markdown", "```python\nnever closed"),
        ("markdown", fence("b") + fence("a")),
        ("code", fence("c")),
        ("raw", f"Text\n{fence('d')}"),
    ]
    found = [entry.claim for entry in load([Path(write("n.ipynb", notebook(*cells)))])]
    assert [(claim.name, claim.place.file, claim.place.line) for claim in found] == [
        ("a", "n.ipynb:cell 1", 6),
        ("b", "n.ipynb:cell 4", 2),
        ("a", "n.ipynb:cell 4", 6),
        ("(unchecked block)", "n.ipynb:cell 5", 1),
        ("(unchecked block)", "n.ipynb:cell 6", 2),
    ]
    assert "line 6 of n.ipynb:cell 1" in found[2].fault.message


def test_folders_and_use_find_notebooks(write):
    write("lemmas.ipynb", notebook(("markdown", fence("lemma"))))
    write(
        "plots.ipynb", notebook(("code", "#" * 100)).replace("{", '{"picture": "' + "A" * 6_000_000 + '",', 1)
    )
    write("main.markdown", "```wb\nuse lemmas\n```\n" + fence("main"))
    lemma, main = load([Path()])
    assert main.source.find("lemma", main) is lemma
    write("lemmas.md", fence("lemma"))
    (main,) = load([Path("main.markdown")])
    assert main.source.find("lemma", main).claim.place.file == "lemmas.md"


@pytest.mark.parametrize("text", ["", "[]", '{"worksheets": []}', '{"cells": [{"source": 1}]}'])
def test_a_broken_notebook_is_an_error(write, text):
    (entry,) = load([Path(write("n.ipynb", text))])
    assert "not a notebook" in entry.claim.fault.message
