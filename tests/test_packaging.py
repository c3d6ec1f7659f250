"""What an installation needs is declared and pinned. `.ci/run` tries the wheel itself."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def names(requirements):
    return {re.match(r"[\w-]+", line).group().lower().replace("_", "-") for line in requirements}


def imported():
    for path in (ROOT / "workbench").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_every_imported_package_is_declared():
    # The second solver is an extra, and need not be installed.
    modules = {name.partition(".")[0] for name in imported()} - {*sys.stdlib_module_names, "cvc5"}
    owners = packages_distributions()
    assert names(owners[module][0] for module in modules) | {"nicegui"} == names(
        [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["live"]]
    )


def test_every_declared_package_is_pinned_to_a_version():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = [line for line in lines if not line.startswith("#")]
    assert [pin for pin in pins if not re.fullmatch(r"[\w-]+==[\d.]+", pin)] == []
    extras = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]
    assert names([*PROJECT["dependencies"], *extras]) <= names(pins)
