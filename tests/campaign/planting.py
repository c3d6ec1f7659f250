"""Unsound changes to the kernel of this process, which show that the campaign can fail."""

from workbench.kernel import smt, statement
from workbench.kernel.axioms import real
from workbench.kernel.build import conj, eq, gt, implies, lt
from workbench.kernel.oracles import classes
from workbench.kernel.terms import op


def _strict_tangent(a, b):
    return implies(conj(gt(a, 0), gt(b, 0)), lt(b * (op("log", a) - op("log", b)), a - b))


def _zero_to_any_power(a, b):
    return implies(eq(a, 0), eq(op("pow", a, b), 0))


def _swap(rule, unsound):
    rule.__wrapped__.__code__ = unsound.__code__


PLANTS = {
    "strict_tangent": lambda: _swap(real.log_tangent, _strict_tangent),
    "zero_to_any_power": lambda: _swap(real.power_at_zero, _zero_to_any_power),
    "strict_for_weak": lambda: smt._NATIVE.update(gt=">="),
    "all_defined": lambda: setattr(statement, "_domain", lambda _: None),
    "types_in_classes": lambda: setattr(classes, "is_concrete", lambda _: True),
}
