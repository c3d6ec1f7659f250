"""The examples in the README and the manual are run."""

import doctest
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import workbench
from workbench.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Each of their commands gets a process of its own. For the other pages that would take too long.
FIRST_PAGES = ("README.md", "tutorial.md")


def blocks(page):
    """(Tag, text, the name to save it under or None) for each fenced block."""
    text = page.read_text(encoding="utf-8")
    lines = text.split("\n")
    for token in MarkdownIt().parse(text):
        if token.type == "fence":
            before = "\n".join(lines[: token.map[0]]).rstrip().rpartition("\n")[2]
            saved = re.fullmatch(r"\s*<!-- file: (\S+) -->", before)
            yield token.info.strip(), token.content, saved and saved[1]


def pages_with(*tags):
    return [page for page in PAGES if any(tag in tags for tag, _, _ in blocks(page))]


def matches(wanted, got):
    """Timings and trailing blanks do not count, and a line `...` stands for any lines."""

    def lines(text):
        text = re.sub(r'\d+\.\d+ s\b|(?<="seconds": )[\d.e-]+', "TIME", text)
        return [line.rstrip() for line in text.strip("\n").splitlines()]

    pattern = "".join(
        r"(.*\n)*" if line.strip() == "..." else re.escape(line) + "\n" for line in lines(wanted)
    )
    return re.fullmatch(pattern, "".join(line + "\n" for line in lines(got))) is not None


@pytest.fixture
def example(write):
    """Go through a page's blocks in a fresh folder, saving those that are files."""
    shutil.copytree(ROOT / "theorems", "theorems")

    def walk(page):
        for tag, text, name in blocks(page):
            if name:
                write(name, text)
            yield tag, text, name

    return walk


@pytest.mark.parametrize("page", pages_with("workbench"), ids=lambda page: page.name)
def test_claims_come_out_as_expected(page, example, write):
    # A saved block is a file of its own. The others are one document, as `workbench check` reads a page.
    found = [(text, name) for tag, text, name in example(page) if tag == "workbench"]
    files = [name for _, name in found if name]
    if unsaved := [text for text, name in found if not name]:
        files.append(write("this_page.md", "".join(f"```workbench\n{text}```\n" for text in unsaved)))
    claims = workbench.check(*files, timeout=60).claims
    assert [(claim.name, claim.verdict, claim.message) for claim in claims if not claim.as_expected()] == []


@pytest.mark.parametrize("page", pages_with("console"), ids=lambda page: page.name)
@pytest.mark.slow
def test_commands_print_what_the_page_shows(page, example, command):
    for tag, text, _ in example(page):
        if tag == "console":
            before, *sessions = re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)
            assert not before.strip(), "a console block starts with a command"
            for session in sessions:
                line, _, wanted = session.partition("\n")
                program, *arguments = shlex.split(line, comments=True)
                assert program == "workbench", "a block of other commands is tagged sh"
                if arguments[-2:-1] == [">"]:
                    with open(arguments[-1], "wb") as file:
                        got = command(*arguments[:-2], stdout=file).stderr
                elif page.name in FIRST_PAGES:
                    got = command(*arguments, stderr=subprocess.STDOUT).stdout
                else:
                    got = CliRunner().invoke(app, arguments, catch_exceptions=False).output
                assert matches(wanted, got), f"$ {line}\n{got}"


@pytest.mark.parametrize("page", pages_with("pycon"), ids=lambda page: page.name)
def test_python_sessions_print_what_the_page_shows(page, example):
    text = "\n".join(text for tag, text, _ in example(page) if tag == "pycon")
    session = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert attempted and not failed


@pytest.mark.parametrize(
    ("wanted", "got", "same"),
    [
        ("a (0.1 s)", "a (12.5 s)  \n", True),
        ("a\n...\nd", "a\nb\nc\nd", True),
        ("a\n...", "a", True),
        ("a", "a\nb", False),
        ("a\n...\nd", "a\nb", False),
        ("x = 0.1", "x = 0.2", False),
    ],
)
def test_how_output_is_compared(wanted, got, same):
    assert matches(wanted, got) is same
