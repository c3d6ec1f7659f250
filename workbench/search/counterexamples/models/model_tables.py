"""A model as a lecturer would draw it: lists for sequences, formulas for functions, tables for the rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ....kernel.build import TRUE
from ....kernel.sorts import BOOL, REAL, Type
from ....kernel.statement import Statement
from ....kernel.terms import Lam, Num, Term, Var
from ....language.model.kinds import is_kind, is_named_as_function
from ....language.model.setting import TARGET, is_given
from ....language.printing.plain_text import to_text
from ....results import Counterexample, Rows
from ..describing import describe, number_text
from ..opening import open_failure
from .finding import Model
from .values import Formula, Learner, Lookup, Row, Sample, Subset, Value, Weights, is_finite, whole

_MOST_COLUMNS = 10


def describe_model(model: Model, original: Statement) -> Counterexample:
    shown, drawing = describe(model.refuted, original), _Drawing(model)
    parts = open_failure(model.refuted.statement).parts
    spoken_of = {v for part in parts if not is_given(part) or TARGET in part.free for v in part.free}
    values = {name: text for name, text in shown.values if Var(name) in spoken_of}
    for variable, thing in model.things.items():
        if variable.type != REAL and variable in spoken_of:
            values.update(drawing.of(variable, thing))
    table, points = drawing.points(), drawing.sentence()
    return replace(
        shown,
        values=tuple(values.items()),
        sides=tuple(side for side in shown.sides if side[0] not in values),
        table=table,
        learners=tuple(drawing.learners),
        explanation=" ".join(filter(None, (points, shown.explanation))),
    )


class _Drawing:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.learners: list[Rows] = []
        taken = {variable.name for variable in model.things}
        self._unused = (name for n in count(1) if (name := f"h{n}") not in taken)
        self._columns: dict[str, list[str]] = {}
        self._labels: dict[str, Weights] = {}
        self._names: dict[Row, str] = {}  # of the hypotheses that have a column

    def of(self, variable: Var, thing: Value) -> Iterator[tuple[str, str]]:
        name, kind = variable.name, variable.type
        match thing:
            case Formula(Lam(domain, _, letter) as term):
                value = term(Var(letter, domain))
                text = (
                    f"({to_text(value.body)}, …)"
                    if isinstance(value, Lam) and not value.body.loose
                    else to_text(value)
                )
                yield self._applied(variable, letter), text
            case Row(entries) if kind.args[1] != BOOL or name[0].islower():
                self._columns[f"{name}(x)"] = [self._text(entry, kind.args[1]) for entry in entries]
            case Row(entries):
                yield name, _listed([str(index + 1) for index, holds in enumerate(entries) if holds == TRUE])
            case Weights(outcomes) if kind.args[0].args[0].is_variable:
                self._labels[name] = thing
            case Weights(outcomes):
                yield from ((f"{name}{self._text(z, kind.args[0])}", number_text(p)) for z, p, _ in outcomes)
            case Learner(table):
                sample, hypothesis = kind.args[1].args
                rows = [
                    (self._draws(draws, sample.args[1]), self._text(h, hypothesis))
                    for draws, h in table.entries.items()
                ]
                rest = ("any other" if rows else "any", self._text(table.default, hypothesis))
                self.learners.append((("sample", f"{name} returns"), *rows, rest))
            case Lookup(entries=entries) if not (
                _is_list(thing) and (len(entries) > 1 or variable in self._model.vectors)
            ):
                for key, entry in sorted(entries.items(), key=lambda pair: getattr(pair[0], "value", 0)):
                    yield (
                        self._applied(variable, self._text(key, kind.args[0])),
                        self._text(entry, kind.args[1]),
                    )
                if thing.uses_default:
                    letter = "u" if is_named_as_function(variable) or kind.args[0] != REAL else "i"
                    yield (
                        "any other " * bool(entries) + self._applied(variable, letter),
                        self._text(thing.default, kind.args[1]),
                    )
            case _:
                yield name, self._text(thing, kind)

    def _applied(self, function: Var, argument: str) -> str:
        is_indexed = function.type.args[0] == REAL and not is_named_as_function(function)
        return f"{function.name}[{argument}]" if is_indexed else f"{function.name}({argument})"

    def _draws(self, draws: tuple[Value, ...], example: Type) -> str:
        return ", ".join(self._text(z, example) for z in draws)

    def _text(self, thing: Value, kind: Type) -> str:
        match thing:
            case Term() if kind.is_variable:
                return str(whole(thing) + 1)
            case Term():
                return str(int(thing == TRUE)) if kind == BOOL else number_text(thing)
            case (first, second):
                rest = self._text(second, kind.args[1])
                rest = rest[1:-1] if isinstance(second, tuple) else rest
                return f"({self._text(first, kind.args[0])}, {rest})"
            case Row(entries) if is_kind("hypotheses", kind):
                if thing not in self._names:
                    self._names[thing] = next(self._unused)
                return self._names[thing]
            case Row(entries) | Sample(entries):
                return f"({', '.join(self._text(entry, kind.args[1]) for entry in entries)})"
            case Subset(flags) if len(flags) > _MOST_COLUMNS and is_kind("classes", kind) and is_finite(kind):
                names = [self._text(member, kind.args[0]) for member, _ in flags]
                is_run = names == list(self._names.values())[-len(names) :]
                return _listed([names[0], "…", names[-1]] if is_run else names)
            case Subset(flags):
                return _listed([self._text(member, kind.args[0]) for member, _ in flags])
            case Lookup(entries=entries) if _is_list(thing):
                texts = [self._text(entries[Num(i + 1)], kind.args[1]) for i in range(len(entries))]
                return f"({', '.join(texts)})"
            case Lookup(entries=entries):
                pairs = [(self._text(key, kind.args[0]), entry) for key, entry in entries.items()]
                pairs += [("any other", thing.default)] * (thing.uses_default or not pairs)
                return f"({', '.join(f'{key} -> {self._text(entry, kind.args[1])}' for key, entry in pairs)})"
        return to_text(thing.term)

    def points(self) -> Rows:
        """A row for each point."""
        columns = dict(self._columns)
        for name, weights in self._labels.items():
            labels = sorted({z[1] == TRUE for z, _, _ in weights.outcomes})
            for label in labels:
                found = {
                    whole(z[0]): number_text(p) for z, p, _ in weights.outcomes if (z[1] == TRUE) == label
                }
                columns[f"{name}(x, {int(label)})"] = [found.get(x, "0") for x in range(self._model.points)]
        digits = {name: [str(int(y == TRUE)) for y in row.entries] for row, name in self._names.items()}
        if len(digits) > _MOST_COLUMNS:
            first, *_, last = digits
            digits = {f"{first} … {last}": ["".join(row) for row in zip(*digits.values(), strict=True)]}
        columns |= digits
        numbered = [str(x + 1) for x in range(self._model.points)]
        return (("x", *columns), *zip(numbered, *columns.values(), strict=True)) if columns else ()

    def sentence(self) -> str:
        if not self._model.refuted.world.points:
            return ""
        points = f"X is {_listed([str(x + 1) for x in range(self._model.points)])}."
        return points + "".join(
            f" {name}(x, y) is the probability of x with label y." for name in self._labels
        )


def _is_list(table: Lookup) -> bool:
    """Whether only its entries at 1, 2, …, n matter."""
    places = {Num(index + 1) for index in range(len(table.entries))}
    return bool(places) and not table.uses_default and places == table.entries.keys()


def _listed(texts: list[str]) -> str:
    return f"{{{', '.join(texts)}}}"
