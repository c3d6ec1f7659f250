"""What a method may rely on when it is given a line in the table."""

from workbench.kernel.build import ge
from workbench.kernel.terms import Var
from workbench.kernel.theorem import assume
from workbench.search.methods.method import Search, named
from workbench.search.steps import METHODS

x = Var("x")


def test_a_named_rule_adds_facts_for_the_later_methods_only_where_it_is_named():
    fact = ge(x, 2)
    methods = METHODS._replace(part=(named("new", lambda *_: (assume(fact),)), *METHODS.part))
    assert Search(methods, quick=True).solve(ge(x, 1), ()) is None
    theorem = Search(methods, frozenset({"new"}), quick=True).solve(ge(x, 1), ())
    assert (theorem.formula, theorem.hypotheses) == (ge(x, 1), {fact})


def test_the_first_proof_ends_the_search():
    proof, later = assume(ge(x, 1)), []
    methods = METHODS._replace(step=(lambda *_: None, lambda *_: proof, lambda goal, *_: later.append(goal)))
    assert Search(methods).solve(proof.formula, ()) is proof
    assert later == []
