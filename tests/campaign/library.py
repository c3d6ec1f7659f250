"""The text of the bundled theorems and of the test cases, cut into claims and definitions."""

import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]


@cache
def _code(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        text = "\n".join(re.findall(r"```workbench\n(.*?)```", text, re.DOTALL))
    return re.sub(r" *#.*|(?m:^ +expect .*\n)", "", text)


def _blocks(path, words):
    return {
        found[1]: found[0] for found in re.finditer(rf"(?m)^(?:{words}) (\w+).*\n(?: .*\n)*", _code(path))
    }


@cache
def claims_in(path):
    """The text of each claim, by its name."""
    return _blocks(path, "claim")


@cache
def files_of(path):
    """Those that it uses, however indirectly, and then the file itself."""
    names = [name for line in re.findall(r"(?m)^use (.*)", _code(path)) for name in line.split(", ")]
    used = [file for name in names for file in files_of(ROOT / "theorems" / f"{name}.md")]
    return list(dict.fromkeys([*used, path]))


def with_definitions(text, path):
    """The claim, after the definitions and classes that it needs."""
    definitions = {name: block for file in files_of(path) for name, block in _definitions(file).items()}
    for name, block in reversed(definitions.items()):
        if re.search(rf"\b{name}\b", text):
            text = block + text
    return text


@cache
def _definitions(path):
    return _blocks(path, "define|class")


CHAPTERS = [path for path in sorted(ROOT.glob("theorems/*.md")) if claims_in(path)]
OTHER_FILES = [path for path in sorted(ROOT.glob("tests/cases/*.wb")) if claims_in(path)]
