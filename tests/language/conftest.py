import pytest

from workbench.language.elaboration import heads


@pytest.fixture
def any_free_names(monkeypatch):
    """Random terms put free names where a statement may not: alone inside `Pr`, or at the end of a range."""
    monkeypatch.setattr(heads, "check_random_variables", lambda *_: None)
    monkeypatch.setattr(heads, "check_ranges", lambda *_: None)
