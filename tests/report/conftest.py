from pathlib import Path

import pytest

from workbench.checking.library import load
from workbench.checking.runner import Run
from workbench.report.document.assembling import assemble
from workbench.report.document.chapters import chapters_of


@pytest.fixture(scope="session")
def lecture():
    """The report of a file with something of everything."""
    entries = load([Path(__file__).parent / "documents" / "lecture.md"])
    results = dict(zip(entries, Run(entries, 60, 1).results(), strict=True))
    return assemble(chapters_of(entries), results, 60, None, False)
