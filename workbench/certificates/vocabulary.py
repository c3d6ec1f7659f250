"""All that a certificate may name: the kinds of data, the inferences and the rules."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

from ..kernel import theorem
from ..kernel.axioms import (
    binomials,
    calculus,
    counting,
    expectation,
    extremes,
    field,
    logic,
    probability,
    quantiles,
    real,
    sampling,
    sine,
    sums,
    uniform,
)
from ..kernel.oracles import (
    combinations,
    comparisons,
    growth,
    linear,
    meaning,
    orientations,
    symbolic,
    tables,
    waves,
)
from ..kernel.oracles import witnesses as labelings
from ..kernel.oracles.classes import FormulaClass, PointSet, TableClass
from ..kernel.sorts import Type
from ..kernel.statement import Statement
from ..kernel.terms import App, Bound, Def, Lam, Lit, Num, Op, Var
from ..kernel.theorem import Theorem
from ..kernel.worlds import Distribution, FiniteSet, Table, World

FORMAT = 1

_TERM_PARTS: dict[type, tuple[str, ...]] = {
    Num: ("value",),
    Var: ("name", "type"),
    Bound: ("index", "type"),
    Lam: ("parameter", "body", "hint"),
    App: ("function", "argument"),
    Op: ("name", "args"),
    Def: ("name", "body"),
    Lit: ("data", "type"),
}
_RECORDS: tuple[Any, ...] = (
    Type,
    Statement,
    FormulaClass,
    TableClass,
    PointSet,
    labelings.Root,
    labelings.Pattern,
    World,
    Table,
    FiniteSet,
    Distribution,
)
# For each kind of data, the attributes that its constructor takes, in order.
PARTS: dict[type, tuple[str, ...]] = _TERM_PARTS | {
    kind: tuple(part.name for part in fields(kind)) if is_dataclass(kind) else kind._fields
    for kind in _RECORDS
}
DATA = {kind.__name__: kind for kind in PARTS}

INFERENCES: dict[str, Callable[..., Theorem]] = {
    inference.__name__: inference
    for inference in (
        theorem.assume,
        theorem.cite,
        theorem.named,
        theorem.discharge,
        theorem.cut,
        theorem.detach,
        theorem.conjoin,
        theorem.conjunct,
        theorem.generalize,
        theorem.instantiate,
    )
}

_RULE_MODULES = (
    binomials,
    calculus,
    counting,
    expectation,
    extremes,
    field,
    logic,
    probability,
    quantiles,
    real,
    sampling,
    sine,
    sums,
    uniform,
    combinations,
    comparisons,
    growth,
    labelings,
    linear,
    meaning,
    orientations,
    symbolic,
    tables,
    waves,
)
# Whatever `@rule` made shares the code of its wrapper, and nothing else does.
KERNEL_RULES: dict[str, Callable[..., Theorem]] = {
    member.__name__: member
    for module in _RULE_MODULES
    for member in vars(module).values()
    if getattr(member, "__code__", None) is real.euler_number.__code__
}

# These may ask Z3 themselves, and a certificate does not hold what they ask.
ASKING_Z3 = frozenset(
    {
        "embedding",
        "few_members",
        "few_sign_patterns",
        "growth_by_members",
        "growth_by_order",
        "growth_by_sweep",
        "growth_on_finite_domain",
        "never_all_labelings",
        "planar_orientations",
        "relaxed_arrangements",
        "scaled_dimension_bound",
        "singled_out",
        "unsatisfiable_labelings",
        "witnessed_labelings",
    }
)
