"""All that a certificate may name: the kinds of data and the inferences, beside the kernel's rules."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

from ..kernel import theorem
from ..kernel.oracles.classes import FormulaClass, PointSet, TableClass
from ..kernel.oracles.witnesses import Pattern, Root
from ..kernel.sorts import Type
from ..kernel.statement import Statement
from ..kernel.terms import App, Bound, Def, Lam, Lit, Num, Op, Var
from ..kernel.theorem import Theorem
from ..kernel.worlds import Distribution, FiniteSet, LargeClass, Member, Table, World

FORMAT = 2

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
    Root,
    Pattern,
    World,
    Table,
    FiniteSet,
    Member,
    LargeClass,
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
