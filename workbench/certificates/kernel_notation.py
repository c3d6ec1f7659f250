"""Terms node by node, with every type, for those that the claim language cannot say."""

from __future__ import annotations

from flint import fmpz

from ..kernel.build import point
from ..kernel.oracles.classes import FormulaClass, Point, PointSet, TableClass
from ..kernel.terms import App, Bound, Def, Lam, Lit, Num, Op, Term, Var
from ..language.model.class_terms import number_text
from ..language.operators import INFIX
from ..language.printing.plain_text import to_text

PREFIX = "in the kernel's notation: "


def term_text(term: Term, depth: int = 0) -> str:
    """Bound variables are `_1`, `_2`, …, which no other name can be."""
    parts = [term_text(child, depth + isinstance(term, Lam)) for child in term.children]
    match term:
        case Num(value):
            return number_text(value) if value.denominator == 1 and value >= 0 else f"({number_text(value)})"
        case Bound(index):
            return f"_{depth - index}"
        case Lam(kind):
            return f"(λ _{depth + 1}: {kind}. {parts[0]})"
        case App():
            return f"{parts[0]}[{parts[1]}]"
        case Op(name) if name in INFIX and len(parts) > 1:
            return f"({f' {INFIX[name].text} '.join(parts)})"
        case Op(name):
            return f"{name}({', '.join(parts)})"
        case Def(name) | Var(name):
            return name
        case Lit(PointSet(points)):
            return _listed(*points)
        case Lit(FormulaClass(label)) if "->" in label:
            return f"({label})"
    return to_text(term)


def meaning_text(constant: Def | Lit) -> str:
    match constant:
        case Lit(TableClass() as table):
            columns = (f"{_listed(x)}: {fmpz(c)}" for x, c in zip(table.points, table.columns, strict=True))
            return f"{table.size} functions, with these labels as binary digits: {'; '.join(columns)}"
        case Lit(FormulaClass() as data):
            head = ", ".join(x.name for x in data.coordinates)
            conditions = "; ".join(map(term_text, (*data.conditions, *data.domain)))
            return f"{PREFIX}({head}) -> {term_text(data.body)}" + f" where {conditions}" * bool(conditions)
    return PREFIX + term_text(constant.body if isinstance(constant, Def) else constant)


def _listed(*points: Point) -> str:
    return "{" + ", ".join(to_text(point(coordinates)) for coordinates in points) + "}"
