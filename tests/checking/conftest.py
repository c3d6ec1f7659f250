import pytest

from workbench.runtime.pool import Pool


@pytest.fixture
def submitted(monkeypatch):
    """The names of the claims that are handed to workers."""
    names, submit = [], Pool.submit

    def record(pool, task, *rest):
        names.append(task.claim.name)
        submit(pool, task, *rest)

    monkeypatch.setattr(Pool, "submit", record)
    return names
