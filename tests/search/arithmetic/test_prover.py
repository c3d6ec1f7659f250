from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from flint import fmpq

from workbench.kernel.build import FALSE, conj, ge, gt, le, lt, negate
from workbench.kernel.evaluate import decide
from workbench.kernel.sorts import BOOL, REAL, function_type
from workbench.kernel.statement import obligations
from workbench.kernel.terms import Num, Var, op
from workbench.kernel.theorem import assume, cite
from workbench.kernel.verdict import accept
from workbench.kernel.worlds import World
from workbench.language.elaboration.standalone import read_assumptions, read_claim, read_formula
from workbench.runtime import budget
from workbench.search.arithmetic.problem import Problem
from workbench.search.arithmetic.prover import prove
from workbench.search.arithmetic.refinement import Refiner
from workbench.search.arithmetic.relevance import literals
from workbench.search.arithmetic.tactics import TACTICS, direct

LINES = Path(__file__).with_name("true_statements.txt").read_text(encoding="utf-8").splitlines()
FALSE_NEIGHBOURS = [
    "|- 1 - x < exp(-x)",
    "|- sqrt(x^2) = x",
    "|- x/x = 1",
    "|- sqrt(x)^2 = x",
    "|- exp(log(x)) = x",
    "|- log(x^2) = 2*log(x)",
    "|- x^a*x^b = x^(a+b)",
    "|- (x^2)^(1/2) = x",
    "|- ceil(x + y) = ceil(x) + ceil(y)",
    "|- ceil(log(2^29)/log(2)) = 30",
    "|- 2^(64*1000) = 256^8001",
    "x = 0 |- 1/x = 0",
    "x*y > 0 |- log(x*y) = log(x) + log(y)",
    "x >= 0; m in N |- x^m > 0",
    "m in N |- 0^m = 0",
    "n in Z |- 2^n in Z",
    "n in N |- (-1)^n = 1",
    "a <= b; n in N |- a^n <= b^n",
    "x >= 0 |- sqrt(x) > 0",
    "0 < eps < 1; m in N |- (1-eps)^m < exp(-eps*m)",
    "0 < eps < 1; m >= 0 |- (1-eps)^m >= 1 - m*eps",
    "0 < eps; eps < r; m in N |- (1-r)^m <= (1-eps)^m",
    "K >= 1; K <= 256^(2^20); m >= 581454458 |- m >= ceil((log(K) + log(1/0.01))/0.01)",
    "K >= 1; 0 < delta < 1; eps > 0; m >= log(K/delta)/eps |- K*exp(-eps*m) < delta",
    "K >= 1; 0 < delta < 1; eps > 0; m >= floor(log(K/delta)/eps) |- K*exp(-eps*m) <= delta",
    "K >= 1; 0 < delta < 1; eps != 0; m >= log(K/delta)/eps |- K*exp(-eps*m) <= delta",
]
x, y, n = Var("x"), Var("y"), Var("n")


def statement_of(line):
    assumptions, conclusion = line.split("|-")
    return read_claim(conclusion.strip(), assumptions.strip()).statement


def attempt(statement, effort="full"):
    return prove(statement.conclusion, [assume(part) for part in statement.assumptions], effort)


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
@pytest.mark.slow
def test_true_statements_are_proved_and_defined(line):
    statement = statement_of(line)
    theorem = attempt(statement)
    assert theorem is not None
    definedness = [attempt(duty.statement) for duty in obligations(statement)]
    assert None not in definedness
    assert accept(statement, theorem, definedness).verdict == "proved"


@pytest.mark.parametrize("line", FALSE_NEIGHBOURS)
def test_false_neighbours_are_not_proved(line):
    statement = statement_of(line)
    assert attempt(statement, "quick") is None
    # Without the look at sample points, so that the rules themselves must refuse.
    tactics = [tactic for tactic in TACTICS if tactic is not direct.stop_if_false]
    facts = tuple(literal for part in statement.assumptions for literal in literals(part))
    assert (
        Problem(statement.conclusion, facts, budget.Budget(300), Refiner(50_000, 8), tactics).solve() is None
    )


@pytest.mark.parametrize(
    ("assumptions", "contradictory"),
    [
        ("eps > 1; eps^2 < 1", True),
        ("x > 0; log(x) > x", True),
        ("m in N; 0 < m < 1", True),
        ("0 < delta < 1; K >= 1; log(K/delta) <= 0", True),
        ("0 < eps < 1; 0 < delta < 1; m in N; m >= ceil(log(2/delta)/eps^2)", False),
        ("x > 0; log(x) >= x - 1", False),
    ],
)
def test_contradictions(assumptions, contradictory):
    facts = [assume(part) for part in read_assumptions(assumptions)]
    assert (prove(FALSE, facts, "quick") is not None) == contradictory


def test_other_terms_are_unknowns():
    f, p = Var("f", function_type(REAL, REAL)), Var("p", BOOL)
    facts = [assume(p), assume(op("implies", p, gt(f(x), 1)))]
    assert prove(gt(op("log", f(x)), 0), facts) is not None
    assert prove(gt(op("log", f(y)), 0), facts) is None


def test_many_irrelevant_facts_do_no_harm():
    noise = "; ".join(f"0 <= p{i} <= exp(-{i}*m*eps^2)" for i in range(1, 60))
    line = f"eps > 0; delta > 0; {noise}; m >= log(1/delta)/eps; q <= exp(-m*eps) |- q <= delta"
    assert attempt(statement_of(line)) is not None


def test_the_theorem_rests_on_the_facts_that_bear_on_it():
    trusted = cite("trusted", conj(gt(x, 1), lt(x, 5)), [gt(n, 0)])
    theorem = prove(gt(op("log", x), 0), [trusted, assume(gt(y, 0))])
    assert theorem.hypotheses == {gt(n, 0)}
    assert [citation.name for citation in theorem.cites] == ["trusted"]


def test_the_time_limit_ends_the_search():
    with budget.time_limit(0), pytest.raises(budget.OutOfTime):
        prove(read_formula("exp(x) >= 1 + x"), [])


def random_term(random, depth):
    if not depth or random.random() < 0.15:
        return random.choice([x, y, n, Num(random.choice([0, 1, 2, -1, Fraction(1, 2), 64000]))])
    if random.random() < 0.4:
        name = random.choice(["exp", "log", "log2", "sqrt", "abs", "neg", "ceil", "floor"])
        return op(name, random_term(random, depth - 1))
    name = random.choice(["add", "sub", "mul", "div", "pow", "min", "max"])
    return op(name, random_term(random, depth - 1), random_term(random, depth - 1))


def test_what_is_proved_of_random_formulas_holds_at_points():
    random, proved = Random(0), 0
    facts = read_assumptions("x >= 0; 0 < y <= 1; n in N")
    for _ in range(80):
        goal = random.choice([le, lt, ge])(random_term(random, 3), random_term(random, 1))
        if prove(goal, [assume(fact) for fact in facts], "quick") is not None:
            proved += 1
            for _ in range(8):
                point = {v: random.choice([fmpq(0), fmpq(1), fmpq(1, 2), fmpq(3)]) for v in (x, y, n)}
                assert decide(conj(*facts, negate(goal)), World(point)) is not True
    assert proved >= 10
