from pathlib import Path

import pytest

from workbench.checking.library import load
from workbench.checking.runner import Run
from workbench.report.document.assembling import assemble
from workbench.report.document.chapters import chapters_of


def _report(name):
    entries = load([Path(__file__).parent / "documents" / name])
    results = dict(zip(entries, Run(entries, 60, 1).results(), strict=True))
    return assemble(chapters_of(entries), results, 60, None, False)


@pytest.fixture(scope="session")
def lecture():
    """The report of a file with something of everything."""
    return _report("lecture.md")


@pytest.fixture(scope="session")
def random_variables():
    return _report("random.wb")


@pytest.fixture(scope="session")
def vectors():
    return _report("vectors.wb")
