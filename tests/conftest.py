import gc
import os
import shutil
import subprocess
import sys
from fractions import Fraction
from textwrap import dedent
from uuid import uuid4

import pytest
from hypothesis import settings

from workbench.language.elaboration.standalone import read_class
from workbench.search.shattering.findings import Sample

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")
# As in the workers: the collector would keep walking over the searches' many long-lived terms.
gc.set_threshold(200_000, 20, 20)


@pytest.fixture(autouse=True, scope="session")
def state_folder(tmp_path_factory):
    """What is kept between runs stays out of the real home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def own_store(monkeypatch):
    """No test sees the stored results of another."""
    monkeypatch.setenv("XDG_CACHE_HOME", os.path.join(os.environ["XDG_CACHE_HOME"], uuid4().hex))


@pytest.fixture(scope="session")
def program():
    """The path of a program. Without it a test is skipped, but in CI it fails."""

    def find(name):
        if (path := shutil.which(name)) is None:
            (pytest.fail if "CI" in os.environ else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write files into a fresh folder, which becomes the current one."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return write_file


@pytest.fixture
def command(monkeypatch):
    """Run the `workbench` command in a process of its own, 80 columns wide and without colour."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
        return subprocess.run([sys.executable, "-m", "workbench", *arguments], encoding="utf-8", **options)

    return run


@pytest.fixture
def sample():
    """Make a sample from a class's text and points, each a number or a tuple."""

    def make(text, points):
        exact = [tuple(map(Fraction, p if isinstance(p, tuple) else (p,))) for p in points]
        return Sample.of(read_class(text), exact)

    return make
