"""Unsound changes to the workbench of this process, which show that the campaign can fail."""

from workbench.kernel import build, smt, statement
from workbench.kernel.axioms import expectation, extremes, limits, measures, real, sampling
from workbench.kernel.axioms.notation import D, a, b, f, m, n, u, x
from workbench.kernel.build import conj, eq, ge, gt, implies, le, lt
from workbench.kernel.oracles import classes
from workbench.kernel.terms import Num, lam, op, replace
from workbench.language.elaboration import averaging, heads, iteration, random_lines
from workbench.language.model import vectors
from workbench.language.model.randomness import RandomLine
from workbench.language.syntax import latex_math

STRICT_TANGENT = implies(conj(gt(a, 0), gt(b, 0)), lt(b * (op("log", a) - op("log", b)), a - b))
ZERO_TO_ANY_POWER = implies(eq(a, 0), eq(a**b, 0))
SIZES_OF_COLUMNS = lam(measures.y, op("mean", D, lam(x, op("abs", measures.F(x, measures.y)))))


def _swap(axiom, unsound):
    axiom.cases = (([a, b], unsound),)


def _change(axiom, change):
    axiom.cases = tuple((patterns, change(body)) for patterns, body in axiom.cases)


def _put(axiom, old, new):
    return lambda: _change(axiom, lambda body: replace(body, {old: new}))


def _unguarded(axiom):
    return lambda: _change(axiom, lambda body: body.args[1])


def _independent_throughout():
    random_lines._joint = lambda variables: random_lines._independent(variables, False)
    random_lines.RandomLine = lambda words, *rest: RandomLine(
        {"random": "random independent"}.get(words, words), *rest
    )


def _uncentred(kind, sources, inside, mark=""):
    return averaging.joint_mean(sources, inside**2 if kind == "variance" else inside, mark)


# One for each axiom about means that a finite world can show false. There every quantity is bounded.
IN_AXIOMS = {
    "all_means_alike": _unguarded(expectation.same_distribution),
    "all_infima_alike": _unguarded(extremes.same_infimum),
    "one_draw_more": lambda: _change(
        sampling.identical_draws, lambda law: eq(law.args[0], op("draws", law.args[1].args[0], m + 1))
    ),
    "first_draw_free": _put(sampling.draws_carrier, Num(1), Num(2)),
    "no_draws_no_mean": lambda: _change(sampling.no_draws, lambda law: eq(law.args[1].args[0], 0)),
    "last_draw_as_first": _put(sampling.last_draw, sampling.P(n + 1), sampling.P(1)),
    "coin_turned": _put(sampling.coin_mean, sampling.p * f(u), (1 - sampling.p) * f(u)),
    "coin_never_sure": _put(sampling.coin_carrier, gt(sampling.p, 0), ge(sampling.p, 0)),
    "swap_drops_signs": _put(measures.swap, measures._columns, SIZES_OF_COLUMNS),
    "any_limit_of_means": _unguarded(measures.continuity),
    "any_limit_of_sums": _unguarded(limits.limit_of_sum),
    "rough_limits": _put(limits.limit_meaning, Num(0), Num(1)),
}
PLANTS = {
    "strict_tangent": lambda: _swap(real.log_tangent, STRICT_TANGENT),
    "zero_to_any_power": lambda: _swap(real.power_at_zero, ZERO_TO_ANY_POWER),
    "strict_for_weak": lambda: smt._NATIVE.update(gt=">="),
    "all_defined": lambda: setattr(statement, "_domain", lambda _: None),
    "types_in_classes": lambda: setattr(classes, "is_concrete", lambda _: True),
    "subset_reversed": lambda: setattr(
        build, "is_subset", lambda part, whole: build.for_all_in(whole, part, part)
    ),
    "geq_for_leq": lambda: latex_math._SIGNS.update({r"\leq": ">="}),
    "one_norm_for_max": lambda: setattr(vectors, "MAX_NORM", vectors.ONE_NORM),
    "steps_too_early": lambda: setattr(iteration, "shifted", lambda index, _: index),
    "silent_independence": _independent_throughout,
    "variance_uncentred": lambda: setattr(averaging, "_measure", _uncentred),
    "coin_of_signs": lambda: setattr(averaging, "bernoulli", lambda chance: op("coin", chance, 1, -1)),
    "every_loss_small": lambda: setattr(heads, "_losses", lambda *_: lam(a, conj(le(0, a), le(a, 1)))),
} | IN_AXIOMS
