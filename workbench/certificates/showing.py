"""A kernel's statement in words. A certificate chooses its own names, so each is shown with its meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from flint import fmpz

from ..faults import InputError
from ..kernel.build import TRUE, point, variables
from ..kernel.shattering.classes import FormulaClass, Point, PointSet, TableClass
from ..kernel.sorts import REAL
from ..kernel.statement import Statement
from ..kernel.terms import Def, Lam, Lit, Term, Var, subterms
from ..language.printing import Printer, to_text
from ..language.setting import POINT, RISK, SETTING_VARIABLES, TRAINING_ERROR, Setting, on, point_of

_NAME = re.compile(r"([^\W\d][\w']*)?(#\w*)*")


def statement_line(statement: Statement) -> str:
    """Every assumption is shown, but for those at the start that are exactly what a `given` stands for."""
    setting = _setting(statement)
    printer = Printer(setting.point if setting else POINT)
    given = setting.assumptions if setting else ()
    known = {on(setting.point if setting else POINT, variable) for variable in SETTING_VARIABLES}
    assumed = [
        f"{variable.name} in R" if variable.type == REAL else printer.declaration(variable)
        for variable in variables(statement.parts)
        if variable.name in ("e", "pi", "inf") or (variable.type != REAL and variable not in known)
    ]
    assumed += [printer.text(part) for part in statement.assumptions[len(given) :] if part != TRUE]
    parts = [f"assume {'; '.join(assumed)}"] if assumed else []
    if setting is not None:
        points = "" if setting.point == POINT else f" on {printer.kind(setting.point)}"
        parts.insert(0, f"given {'finite ' * setting.finite}H{points}{', realizable' * setting.realizable}")
    show = printer.text(statement.conclusion)
    return "; ".join([*parts, f"show {show}"]) if parts else show


def _setting(statement: Statement) -> Setting | None:
    points = [point_of(variable.type) for variable in variables(statement.parts) if variable.name == "H"]
    for kind, finite, realizable in product(filter(None, points), (True, False), (True, False)):
        setting = Setting(finite, realizable, kind)
        if statement.assumptions[: len(setting.assumptions)] == setting.assumptions:
            return setting
    return None


def meanings(*terms: Term) -> tuple[str, ...]:
    """What each defined name and each class in the terms stands for."""
    found = {(to_text(variable), variable.type): "" for variable in variables(terms)}
    for part in _constants(terms):
        name, text = _meaning(part)
        if found.setdefault((name, part.type), text) != text:
            raise InputError(f"the statement has two different things called {name[:40]}")
    return tuple(dict.fromkeys(filter(None, found.values())))


def _constants(terms: tuple[Term, ...]) -> Iterator[Def | Lit]:
    pending, seen = list(terms), set[Term]()
    while pending:
        for part in subterms(pending.pop(0)):
            name = part.name if isinstance(part, Var | Def) else part.hint if isinstance(part, Lam) else None
            if name is not None and not (_NAME.fullmatch(name) and (name or isinstance(part, Lam))):
                raise InputError(f"the statement has a name that would not read as one: {name[:40]!r}")
            if isinstance(part, Def | Lit) and part not in seen and not _is_risk(part):
                seen.add(part)
                yield part
                if isinstance(part, Def):
                    pending.append(part.body)
                elif isinstance(data := part.data, FormulaClass):
                    pending += [*data.coordinates, data.body, *data.conditions, *data.domain]


def _is_risk(constant: Term) -> bool:
    """Whether it is the setting's own R or Rhat, for some type of points."""
    kind = constant.type
    while kind.name == "Fun" and kind.args[1].name == "Fun":
        kind = kind.args[1]
    points = point_of(kind.args[0]) if kind.name == "Fun" and kind.args[0].args else None
    return points is not None and constant in (on(points, RISK), on(points, TRAINING_ERROR))


def _meaning(constant: Def | Lit) -> tuple[str, str]:
    match constant:
        case Lit(FormulaClass() as data):
            head = ", ".join(map(to_text, data.coordinates))
            conditions = "; ".join(map(to_text, (*data.conditions, *data.domain)))
            text = f"({head}) -> {to_text(data.body)}" + (f" where {conditions}" if conditions else "")
        case Lit(TableClass() as table):
            columns = (f"{_listed(x)}: {fmpz(c)}" for x, c in zip(table.points, table.columns, strict=True))
            text = f"{table.size} functions, with these labels as binary digits: {'; '.join(columns)}"
        case Lit(PointSet(points)):
            text = _listed(*points) if points else "{}"
        case _:
            text = to_text(constant.body) if isinstance(constant, Def) else ""
    name = to_text(constant)
    return name, f"{name} = {text}"


def _listed(*points: Point) -> str:
    return "{" + ", ".join(to_text(point(coordinates)) for coordinates in points) + "}"
