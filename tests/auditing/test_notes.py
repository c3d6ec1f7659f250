"""From a document to its links."""

import json
from pathlib import Path

import pytest

from workbench import InputError
from workbench.auditing.api import links_in

OPENING = "\\documentclass{article}\n"


def plain(links):
    return [(link.line, " ".join((*link.left, link.relation, *link.right))) for link in links]


def test_a_chain_is_split_and_its_ornaments_are_dropped(write):
    text = r"""
    \begin{align}
      a + b &\stackrel{(i)}{\leq} \underbrace{c}_{\text{bias}} \label{one} \nonumber \\[2pt]
            &= \left( d \right) && \text{(by Jensen)} \\ % = 7
            &\quad + e \tag{3}.
    \end{align}
    """
    assert plain(links_in([write("a.tex", text)])) == [(2, r"a + b \le c"), (3, "c = ( d ) + e")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\[ a + 1 \le b \]"),
        ("a.tex", r"$$ a + 1 \leqslant b, $$"),
        ("a.tex", r"\begin{eqnarray*} a + 1 & \le & b \end{eqnarray*}"),
        ("a.tex", r"\begin{equation}\begin{split} a + 1 &\le b \end{split}\end{equation}"),
        ("a.tex", r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a + 1 \le b \ee"),
        ("a.tex", r"\newenvironment{eq}{\begin{equation}}{\end{equation}}\begin{eq} a + 1 \le b \end{eq}"),
        ("a.tex", r"\newcommand{\next}[1]{#1 + 1}\[ \next{a} \le b \]"),
        ("a.tex", r"\[ \def\arraystretch{1.2} {\color{red} a + 1 \le b} \eqno(3) \]"),
        ("a.tex", r"\begin{empheq}[box=\fbox]{align} \alert<2>{a + 1} \le b \end{empheq}"),
        ("a.tex", r"\verb|\input{lost}| \[ a + 1 \le b \]"),
        ("a.md", r"$$ \newcommand{\one}{1} a + \one \le b $$"),
        ("a.tex", r"\def\beq#1\eeq{\begin{align}#1\end{align}} \beq a + 1 \le b \eeq"),
        ("a.md", r"> $$ a + 1 ≤ b $$"),
        ("a.md", r"\begin{align} a + 1 &\le b \end{align}"),
        ("a.md", r"$\newcommand{\one}{1}$ So $$ a + \one \le b $$"),
    ],
)
def test_the_spellings_of_a_display(write, name, text):
    assert plain(links_in([write(name, text)])) == [(1, r"a + 1 \le b")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.tex",
            "% \\[ a = b \\]\n\\iffalse \\[ a = b \\] \\fi \\begin{verbatim} \\[ a = b \\] \\end{verbatim}",
        ),
        ("a.tex", "% workbench: ignore\n\\[ a = b \\] and $c \\le d$, with $n = 5$"),
        ("a.md", "```python\n$$ a = b $$\n```\n`$$ a = b $$` <!-- $$ a = b $$ -->"),
        ("a.md", "<!-- workbench: ignore -->\n$$ a = b $$"),
    ],
)
def test_what_is_not_audited(write, name, text):
    with pytest.raises(InputError, match="no displayed equation"):
        links_in([write(name, text)])


@pytest.mark.parametrize(
    "between",
    [
        r"\\ \pause",
        r"\\ \onslide<2->",
        r"\\ \intertext{and hence}",
        r"\quad (1) \\",
        r"&& \text{Jensen} \\",
        r"\quad \text{by Lemma } 2 \\",
        r"\quad \text{Jensen} \\",
        "\\\\% a comment\n",
    ],
)
def test_a_chain_goes_on_after_a_remark(write, between):
    text = f"% \\end{{document}}\n\\begin{{align}} a &= b {between} &< c \\end{{align}}"
    assert [words for _, words in plain(links_in([write("a.tex", text)]))] == ["a = b", "b < c"]


@pytest.mark.parametrize(
    "text",
    [
        "$$\na\n>= b\n$$",
        "> $$\n> a\n> \\ge b\n> $$",
        "```{math}\n:label: one\na \\ge b\n```\n\n```python\n$$ c = d $$\n```",
        "```{theorem}\n$$ a \\ge b $$\n```\n\n```{r}\n$$ c = d $$\n```",
    ],
)
def test_displays_of_several_lines_in_markdown(write, text):
    assert [words for _, words in plain(links_in([write("a.md", text)]))] == [r"a \ge b"]


def test_a_condition_does_not_reach_back_into_the_section_before(write):
    (link,) = links_in([write("a.tex", r"\[ x^3 \ge x^2 \] \section{Next} Fix $x \ge 1$")])
    assert link.nearby == ()


def test_an_inline_formula_counts_if_it_holds_only_numbers(write):
    assert plain(links_in([write("a.md", "So $2^3 = 8$, and $x + 1 = 2$.")])) == [(1, "2 ^ 3 = 8")]


def test_macros_reach_across_files_and_each_file_is_read_once(write):
    write("macros.tex", r"\newcommand{\risk}{R}")
    write("parts/one.tex", "\n\\[ \\risk \\le 1 \\]".replace("\n", "Text.\n"))
    write("main.tex", OPENING + r"\input macros \begin{document}\input{parts/one}\input{main}\end{document}")
    for given in (["."], ["main.tex"], ["parts/one.tex"]):
        (link,) = links_in(given)
        assert (Path(link.file).name, link.line, link.left) == ("one.tex", 2, ("R",))


def test_a_notebook_gives_the_cell_and_its_line(write):
    cells = [("code", ["$$a = b$$"]), ("markdown", ["Text\n", "$$a < b$$"])]
    text = json.dumps({"cells": [{"cell_type": kind, "source": source} for kind, source in cells]})
    (link,) = links_in([write("a.ipynb", text)])
    assert (link.file, link.line) == ("a.ipynb:cell 2", 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "a.tex").write_bytes("Text\r\n\\[\r\n a ≤ b \\]\r\n".encode(encoding))
    assert plain(links_in([tmp_path / "a.tex"])) == [(3, r"a \le b")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\input{lost}", "the file lost is not there"),
        (r"\def\loop{\loop x}\[ \loop = 1 \]", "macro"),
        ("\\[" + "x + " * 3000 + "x = 1 \\]", "4,000 symbols"),
        ("% workbench: asume x > 0\n\\[ x + 1 > 0 \\]", "must go on with"),
        (r"\NewDocumentCommand{\ip}{s m}{(#2)} \[ \ip{a} = b \]", "cannot be written out"),
    ],
    ids=["input", "loop", "long", "comment", "macro"],
)
def test_a_fault_is_named_and_harms_nothing_else(write, text, cause):
    first, second = links_in([write("a.tex", text + "\n\nAlso \\[ a < b \\]")])
    assert cause in first.fault
    assert (second.fault, second.left) == ("", ("a",))


def test_a_bad_file_does_not_stop_the_others(write):
    files = [write("a.ipynb", "{"), write("b.md", "$$ a < b $$")]
    assert ["is not a notebook" in link.fault for link in links_in(files)] == [True, False]
    with pytest.raises(InputError, match="is not a notebook"):
        links_in(files[:1])
