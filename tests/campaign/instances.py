"""An axiom about means at random terms and types, judged by the evaluator of `tests/kernel`.

Few of these can be written as claims, and a change to one mostly breaks the laws that are derived from it.
"""

from tests.kernel.finite_worlds import fault_of
from workbench.kernel.axiom import Axiom
from workbench.kernel.axioms import expectation, extremes, limits, measures, quantiles, sampling, uniform
from workbench.kernel.axioms.notation import X, Y
from workbench.kernel.build import variables
from workbench.kernel.registry import RULES
from workbench.kernel.sorts import BOOL, REAL, function_type
from workbench.kernel.terms import Var, lam, op, replace, retype

from .oracle.judge import AGREES, NO_OPINION

_MODULES = {one.__name__ for one in (expectation, extremes, limits, measures, quantiles, sampling, uniform)}
AXIOMS = [
    rule for _, rule in sorted(RULES.items()) if rule.__module__ in _MODULES and isinstance(rule, Axiom)
]
NAMES = "xzikcS"  # those that the axioms bind


def random_term(kind, rng, bound=(), depth=2):
    """No arithmetic, whose values would leave the numbers that a world's quantifiers range over."""

    def part(of):
        return random_term(of, rng, bound, depth - 1)

    if kind.name == "Fun":
        x = Var(rng.choice(NAMES) + "'" * len(bound), kind.args[0])
        return lam(x, random_term(kind.args[1], rng, (*bound, x), depth))
    choice = rng.random() if depth else 1
    if choice < 0.15:
        return op("ite", part(BOOL), part(kind), part(kind))
    if choice < 0.3 and kind in (REAL, BOOL):
        return op(rng.choice(("min", "max") if kind == REAL else ("le", "eq")), part(REAL), part(REAL))
    if choice < 0.3 and kind.name == "Dist":
        return op("coin", part(REAL), part(kind.args[0]), part(kind.args[0]))
    given = [x for x in bound if rng.random() < 0.8]
    return Var(rng.choice(NAMES), function_type(*(x.type for x in given), kind))(*given)


def through_an_axiom(rng):
    axiom = rng.choice(AXIOMS)
    patterns, _ = rng.choice(axiom.cases)
    types = {X: rng.choice((X, X, Y, BOOL)), Y: rng.choice((Y, Y, X, BOOL))}
    patterns = [retype(pattern, types) for pattern in patterns]
    values = {x: random_term(x.type, rng) for x in variables(patterns)}
    fault = fault_of(axiom(*(replace(pattern, values) for pattern in patterns)).formula, trials=40)
    opinion = {None: AGREES, "never exercised": NO_OPINION}.get(fault, f"proved, but {fault}")
    return f"# {axiom.__name__} at {values}\n", "proved", opinion
