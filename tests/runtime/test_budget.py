import pytest

from workbench.runtime.budget import Budget, Exhausted, remembered, spend, within


def test_a_share_is_charged_to_the_whole_and_ends_before_it():
    whole = Budget(100)
    share = whole.share(0.3)
    share.spend(30)
    with pytest.raises(Exhausted):
        share.spend(1)
    assert (whole.used, whole.left) == (30, 70)


def test_a_stage_counts_from_where_it_begins():
    budget = Budget()
    budget.charge(50)
    budget.allow(10)
    budget.charge(15)
    assert (budget.used, budget.left) == (65, -5)


def spending(units):
    for _ in range(units):
        spend(1)
    return "done"


def test_an_outer_budget_prevails():
    assert within(5, lambda: spending(5)) == "done"
    assert within(5, lambda: spending(6)) is None
    assert within(5, lambda: within(100, lambda: spending(6))) is None


def test_searches_share_only_the_memory_that_they_are_given():
    def recall(memory):
        return within(1, lambda: remembered("key", object), memory)

    memory = {}
    assert recall(memory) is recall(memory)
    assert recall(None) is not recall(None)
