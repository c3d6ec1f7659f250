import pytest

from workbench.language.elaboration import heads


@pytest.fixture
def constants_may_look_random(monkeypatch):
    """Random terms put constants alone inside `Pr` and `E`, which a statement may not."""
    monkeypatch.setattr(heads, "check_random_variables", lambda *_: None)
