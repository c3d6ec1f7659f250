"""Sauer's lemma is derived, and is no rule of the kernel."""

from math import comb

import pytest

from workbench.classes import answers
from workbench.kernel.build import implies, le
from workbench.kernel.oracles.growth import growth
from workbench.kernel.oracles.witnesses import at_most
from workbench.kernel.registry import RULES
from workbench.kernel.sorts import KernelError
from workbench.kernel.terms import Var
from workbench.language.elaboration.standalone import read_class
from workbench.search.shattering import growth_bounds
from workbench.search.shattering.sauer import sauer_lemma


@pytest.mark.parametrize("text", ["intervals", "halfspaces(3)", "conjunctions(2)", "sine"])
@pytest.mark.parametrize(("size", "dimension"), [(0, 0), (1, 0), (5, 2), (3, 3), (3, 7), (10_000, 100)])
def test_it_states_the_bound_in_figures_and_assumes_nothing(text, size, dimension):
    family = read_class(text)
    theorem, bound = sauer_lemma(family, size, dimension), sum(comb(size, k) for k in range(dimension + 1))
    assert theorem.formula == implies(at_most(family, dimension), le(growth(family, size), bound))
    assert not theorem.hypotheses and not theorem.cites and "sauer_lemma" in theorem.rests_on


def test_it_rests_on_axioms_and_on_no_oracle():
    grounds = sauer_lemma(read_class("intervals"), 5, 2).rests_on - {"sauer_lemma", "z3"}
    assert "sauer_lemma" not in RULES
    assert "small_subsets" in grounds and all(".axioms." in RULES[name].__module__ for name in grounds)


def test_bad_arguments_are_refused():
    family = read_class("intervals")
    for arguments in ((family, 3, -1), (family, -1, 2), (Var("H", family.type), 3, 2)):
        with pytest.raises(KernelError):
            sauer_lemma(*arguments)


def test_it_is_derived_only_where_it_betters_a_row(monkeypatch):
    asked = []

    def noting(family, size, dimension):
        asked.append(size)
        return sauer_lemma(family, size, dimension)

    monkeypatch.setattr(growth_bounds, "sauer_lemma", noting)
    assert "sauer_lemma" not in answers.growth("halfspaces(2)", 5).rests_on and asked == []
    assert "sauer_lemma" in answers.growth("intervals", 4).rests_on and asked == [3, 4]
