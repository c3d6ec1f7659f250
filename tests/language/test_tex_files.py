import pytest

from workbench.checking.library import load
from workbench.faults import InputError
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_formula


def environment(name="a", show="1 < 2"):
    return f"\\begin{{workbench}}\nclaim {name}\n  show {show}\n\\end{{workbench}}\n"


def claims(text):
    return parse_document(text, "notes.tex").claims


@pytest.mark.parametrize(
    ("preamble", "latex", "plain"),
    [
        (r"\newcommand{\f}[2]{\frac{#1}{#2}}", r"\f a{\f bc}", "a/(b/c)"),
        (r"\newcommand*\p[2][2]{#2^{#1}}", r"\p x + \p[3]{y}", "x^2 + y^3"),
        ("\\newcommand{\\s}{a % }\n+ b}", r"2\s", "2*a + b"),
        (r"\def\s{a+b}", r"\frac\s 2 + \sqrt\s", "(a+b)/2 + sqrt(a+b)"),
        (r"\def\t#1#2{#1#2}", r"\t\alpha x", "alpha*x"),
        (r"\DeclareMathOperator*{\Ln}{ln}", r"\Ln x", "log(x)"),
        (r"\DeclarePairedDelimiterX\gap[2]{\lvert}{\rvert}{#1 - #2}", r"\gap*{x}{1}", "abs(x - 1)"),
        (r"\DeclarePairedDelimiter\up{\lceil}{\rceil}", r"\up*{x}", "ceil(x)"),
        (r"\let\old\log \renewcommand{\log}{\old_2}", r"\log x", "log2(x)"),
        (r"\def\c{1}\providecommand{\c}{2}\providecommand{\ln}{3}", r"\c + \ln x", "1 + log(x)"),
        (r"\def\c{1} so {\def\c{2}} \begin{proof}\def\c{3}\end{proof}", r"\c", "1"),
        (r"\def\c{1}\iffalse\def\c{2}\fi\newcommand{\later}{\def\d{3}} % \def\c{4}", r"\c", "1"),
        (r"\newcommand{\e}{\ensuremath{\varepsilon}\xspace}", r"\e_1", "eps_1"),
    ],
)
def test_macros_mean_what_they_mean_in_tex(preamble, latex, plain):
    (claim,) = claims(f"{preamble}\n{environment(show=f'${latex}$ > 0')}\\def\\c{{9}}")
    assert claim.show.term == read_formula(f"{plain} > 0")


@pytest.mark.parametrize(
    ("preamble", "words"),
    [
        (r"\def\x{\x}", "calls itself"),
        (r"\def\x{\y\y}\def\y{1+\x}", "calls itself"),
        (r"\def\d#1{#1#1#1#1}\def\x{" + r"\d{" * 20 + "a" + "}" * 21, "too long"),
        (r"\def\x#1.{#1}", "delimited"),
        (r"\ifdraft\def\x{1}\else\def\x{2}\fi", "condition"),
        (r"\def\x{1}\AtBeginDocument{\def\x{2}}", "argument of another"),
        (r"\newcommand{\x}[1]{#1}", "lacks an argument"),
        (r"\newcommand{\x}{#1}", "no such argument"),
        (r"\def\x{\unheard}", "not known"),
    ],
)
def test_a_bad_macro_fails_only_the_claim_that_uses_it(preamble, words):
    bad, good = claims(preamble + "\n" + environment(show=r"0 < $\x$") + environment("b"))
    place = bad.fault.place
    assert words in bad.fault.message
    assert (place.line, place.text[place.column - 1 :][: place.width]) == (4, r"\x")
    assert good.show.term == read_formula("1 < 2")


@pytest.mark.parametrize(
    "hidden",
    [
        "".join(f"% {line}\n" for line in environment().splitlines()),
        f"\\begin{{verbatim}}\n{environment()}\\end{{verbatim}}\n",
        f"\\iffalse\n{environment()}\\fi\n",
        "\\verb|\\begin{workbench}|\n",
    ],
)
def test_only_what_tex_would_read_is_read(hidden):
    (claim,) = claims(f"{hidden}5\\% {environment('b')}\\end{{document}}\n{environment('c')}")
    assert (claim.name, claim.place.line) == ("b", hidden.count("\n") + 2)


def test_percent_starts_a_comment_but_not_after_a_digit():
    first, second = claims(environment(show="1 < 2 % $\n  expect proved % so") + environment("b", "x < 5%"))
    assert first.expect == "proved"
    assert "0.05" in second.fault.message


def test_an_open_environment_is_marked():
    with pytest.raises(InputError, match=r"notes.tex:2:1: .*never closed"):
        claims("\n\\begin{workbench}\nclaim a\n")


def test_folders_and_use_find_tex_files(tmp_path):
    (tmp_path / "lemmas.tex").write_text(environment("lemma"))
    (tmp_path / "prose.tex").write_text("No claims.")
    (tmp_path / "main.wb").write_text("use lemmas\nclaim main\n  show 1 < 2\n")
    lemma, main = load([tmp_path])
    assert main.source.find("lemma", main) is lemma


def claim_after(text, show=r"$\cc$ > 0"):
    return claims(f"\\newcommand{{\\cc}}{{1}}\n\n{text}\n{environment(show=show)}")[0]


@pytest.mark.parametrize(
    ("text", "value"),  # as pdfTeX has it
    [
        (r"\def\cc{3}\bgroup\def\cc{1}\egroup", 3),
        ("\\def\\cc{3}\\begin{quote}\\def\\cc{1}\\url{a%20b}\n\\end{quote}", 3),
        (r"\expandafter\let\csname ifdraft\endcsname\iffalse\def\cc{3}", 3),
        (r"\let\rc\renewcommand\rc{\cc}{3}", 3),
        (r"\def\bq{\begin{quote}}\def\eq{\end{quote}}\bq\def\cc{3}x\eq", 1),
        (r"\let\op\bgroup\let\cl\egroup\op\def\cc{3}\cl", 1),
        (r"\csname begingroup\endcsname\def\cc{3}\csname endgroup\endcsname", 1),
        (r"$\def\cc{3}$ \[\def\cc{4}\] $a$$\def\cc{5}$", 1),
        (r"\ifx\a\iffalse\fi\def\cc{3}", 3),
        (r"\iftrue\def\cc{2}\else\def\cc{3}\fi", 2),
        (r"\iffalse\def\cc{2}\else\def\cc{3}\fi", 3),
        (r"{\global\long\def\cc{3}}", 3),
        (r"\def\g{\global}{\g\def\cc{3}}", 3),
        (r"\lstinline|%|\url|a%b|\def\cc{3}\lstinline{\def\cc{4}}", 3),
        (r"\let\link\url\link{a%20b}\def\cc{3}", 3),
        (r"\def\path{figures}\def\cc{3}", 3),
        (r"\ifdef\other{a}{b}\def\cc{3}", 3),
    ],
)
def test_groups_conditions_and_verbatim_text_end_where_they_do_in_tex(text, value):
    assert claim_after(text).show.term == read_formula(f"{value} > 0")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"\newcommand{\later}{\def\cc{3}}", "inside another macro"),
        (r"\newcommand{\setc}[1]{\renewcommand{\cc}{#1}}\def\cc{1}\setc{3}", "inside another macro"),
        (r"\newcommand{\set}[2]{\def#1{#2}}\newcommand{\go}{\set\cc3}\go", "inside another macro"),
        (r"\newcommand{\rc}{\renewcommand}\rc{\cc}{3}", "inside another macro"),
        ("\\def\\set#1=#2;{\\def#1{#2}}\\set%\n\\cc=3;", "inside another macro"),
        (r"\newenvironment{e}{}{\gdef\cc{3}}", "or an environment"),
        (r"\def\dd{2}\def\cc{\dd}\def\s{\def\dd{3}}", "inside another macro"),
        (r"\def\s{\def\dd{3}}\let\cc\dd", "in doubt"),
        (r"\begin{solution}\gdef\cc{3}\end{solution}", "globally"),
        (r"\expandafter\def\csname cc\endcsname{3}", "csname"),
        (r"\def\a{c}\def\n{\a\a}\expandafter\def\csname\n\endcsname{3}", "csname"),
        (r"\def\set#1{\expandafter\def\csname c#1\endcsname{3}}\set c", "csname"),
        (r"\foreach\n in {bb,cc}{\expandafter\gdef\csname\n\endcsname{3}}", "csname"),
        (r"\def\set#1{\expandafter\def\csname\expandafter\@gobble\string#1\endcsname{3}}\set\cc", "csname"),
        (r"\expandafter\def\csname\lower{cc}\endcsname{3}", "csname"),
        (r"\@namedef{cc}{3}", "csname"),
        (r"\def\n{\cc}\expandafter\def\n{3}", "expandafter"),
        (r"\appto\cc{0}", "appto"),
        (r"\edef\cc{3}", "edef"),
        (r"\RenewDocumentCommand{\cc}{}{3}", "not read"),
        (r"\cs_set:Npn\cc{3}", "cs_set"),
        (r"\newcommand{\cc}{3}", "second time"),
        (r"\AtBeginDocument{\def\cc{3}}\def\cc{2}", "argument"),
        (r"\second 1{\def\cc{3}}", "argument"),
        (r"\only<2>{\def\cc{3}}", "argument"),
        (r"\begin{tabular}{cc}\def\cc{3}&", "unknown extent"),
        (r"\ifa\begingroup\fi\def\cc{3}\ifb\endgroup\fi", "unknown extent"),
        (r"\unseen\def\cc{3}\endgroup", "unknown extent"),
        (r"\ifa{}\def\cc{3}\fi", "condition"),
        (r"\unless\iffalse\def\cc{3}\fi", "condition"),
        (r"\let\ifa\iffalse\ifa\def\cc{3}\fi", "condition"),
        (r"\catcode`\%=12 %\def\cc{3}", "catcode"),
    ],
)
def test_a_macro_whose_meaning_is_not_certain_is_refused(text, words):
    assert words in claim_after(text).fault.message
    assert claim_after(text, "$1 < 2$").show.term == read_formula("1 < 2")


def test_an_ordinary_preamble_puts_nothing_else_in_doubt():
    preamble = r"""
\documentclass[11pt]{article}
\usepackage{amsmath,tikz}\input{glyphtounicode}
\IfFileExists{local.tex}{\input{local}}{}
\newif\ifsolutions \ifsolutions\newcommand{\sol}[1]{#1}\else\newcommand{\sol}[1]{}\fi
\makeatletter\renewcommand\section{\@startsection{section}{1}{\z@}{1ex}{1ex}{\bf}}\makeatother
\newenvironment{wide}{\renewcommand{\arraystretch}{2}\begin{center}}{\end{center}}
\newcolumntype{C}{>{$}c<{$}}
\newcommand{\nc}{\newcommand}\nc{\R}{\mathbb{R}}
\def\ddefloop#1{\ifx\ddefloop#1\else\ddef{#1}\expandafter\ddefloop\fi}
\def\ddef#1{\expandafter\def\csname c#1\endcsname{\ensuremath{\mathcal{#1}}}}
\ddefloop ABCDEFGH\ddefloop
\let\ln\relax\DeclareMathOperator{\ln}{log}
\renewcommand{\epsilon}{\varepsilon}\newcommand{\half}{\frac12}
\begin{document}
\section{The dot product}\begin{wide}\begin{tabular}{>{$}c<{$}}a\\b\end{tabular}\end{wide}
\begin{tikzpicture}\foreach \x in {1,2} {\path[draw] ($(0,0)+(\x,1)$) -- (1,1);}\end{tikzpicture}
"""
    (claim,) = claims(preamble + environment(show=r"$\half \cdot \ln\epsilon \in \mathbb{R}$"))
    assert claim.show.term == read_formula("(1/2) * log(eps) in R")


@pytest.mark.parametrize(
    "text",
    [
        f"\\newcommand{{\\later}}{{{environment()}}}",
        f"\\iffalse {environment()}",
        f"\\endinput\n{environment()}",
        environment().replace("workbench", "Workbench"),
        "```workbench\nclaim a\n  show 1 < 2\n```",
    ],
)
def test_a_block_that_is_not_read_is_reported(text):
    good, passed = claims(environment("b") + text)
    assert (good.name, passed.name) == ("b", "(unchecked block)")
    assert "workbench" in passed.place.text.lower() and passed.place.line >= 5


@pytest.mark.parametrize(
    "before",
    [
        r"\newcommand{\stop}{\end{document}}",
        r"\ifshort\end{document}\fi",
        r"\let\ifdraft\iffalse\ifdraft",
        r"\def\hide{\iffalse}\hide",
        r"\url{a%20b}",
        r"\begin{verbatim}",
    ],
)
def test_what_is_not_plainly_hidden_is_checked(before):
    (claim,) = claims(before + environment())
    assert claim.show.term == read_formula("1 < 2")
