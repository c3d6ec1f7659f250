"""Equal terms are one object, and β-reduction keeps bound variables apart."""

import gc
import pickle
import weakref
from fractions import Fraction

import pytest

from workbench.kernel.build import eq, forall
from workbench.kernel.sorts import REAL, function_type
from workbench.kernel.terms import Num, Var, lam

x, y, z = Var("x"), Var("y"), Var("z")
g = Var("g", function_type(REAL, REAL))


def test_a_term_that_nothing_holds_is_freed_and_can_be_built_again():
    held = x + 123_456
    dropped = weakref.ref(held * 654_321)
    gc.collect()
    assert dropped() is None
    assert held * 654_321 is (x + Fraction(246_912, 2)) * 654_321


def test_terms_that_differ_in_bound_names_are_equal_and_keep_their_names():
    first, second = lam(x, x + z), lam(y, y + z)
    assert first == second
    assert hash(first) == hash(second)
    assert [pickle.loads(pickle.dumps(term)).hint for term in (first, second)] == ["x", "y"]


def test_a_function_put_under_a_binder_captures_nothing():
    twice = lam(g, lam(x, g(g(x))))
    assert lam(y, twice(lam(x, x * y)))(2)(z) == z * 2 * 2
    assert lam(x, forall(y, eq(x, y)))(y) == forall(z, eq(y, z))


@pytest.mark.parametrize(
    "change", [lambda term: setattr(term, "value", 2), lambda term: delattr(term, "value")]
)
def test_a_term_cannot_be_changed(change):
    with pytest.raises(AttributeError, match="immutable"):
        change(Num(1))
