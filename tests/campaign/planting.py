"""Unsound changes to the workbench of this process, which show that the campaign can fail."""

from workbench.kernel import build, smt, statement
from workbench.kernel.axioms import real
from workbench.kernel.axioms.notation import a, b
from workbench.kernel.build import conj, eq, gt, implies, lt
from workbench.kernel.oracles import classes
from workbench.kernel.terms import op
from workbench.language.elaboration import iteration
from workbench.language.model import vectors
from workbench.language.syntax import latex_math

STRICT_TANGENT = implies(conj(gt(a, 0), gt(b, 0)), lt(b * (op("log", a) - op("log", b)), a - b))
ZERO_TO_ANY_POWER = implies(eq(a, 0), eq(a**b, 0))


def _swap(axiom, unsound):
    axiom.cases = (([a, b], unsound),)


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
}
