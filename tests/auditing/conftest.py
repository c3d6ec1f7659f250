from contextvars import Context
from pathlib import Path

import pytest

from workbench.auditing.judging import judge
from workbench.auditing.links import links_of
from workbench.auditing.notes import read_notes
from workbench.runtime.budget import time_limit


@pytest.fixture
def judged():
    """What is said of each link of a display, after some prose."""

    def in_time(link):
        with time_limit(20):
            return judge(link)

    def run(formula, prose=""):
        links = links_of(read_notes(Path("notes.md"), f"{prose}\n$$\n{formula}\n$$\n").formulas)
        return [Context().run(in_time, link) for link in links]

    return run
