"""A model as a lecturer would draw it: lists for sequences, formulas for functions, tables for the rest."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

from ....kernel import terms
from ....kernel.build import TRUE, point_type, range_ends, rational
from ....kernel.sorts import BOOL, REAL, Type
from ....kernel.statement import Statement
from ....kernel.terms import App, Lam, Num, Term, Var, subterms
from ....language.model.kinds import SEQUENCE, dimension_of, is_kind, is_named_as_function
from ....language.model.setting import TARGET, is_given
from ....language.model.vectors import VECTOR, coordinates, use_of
from ....language.printing.plain_text import to_text
from ....results import Counterexample, Rows
from ....runtime.budget import Budget
from ...shapes import is_op, uses
from ..describing import describe, number_text, value_text
from ..estimates import Unsupported
from ..opening import open_failure
from .finding import Model, Run
from .grounding import Grounder, Unbounded
from .plans import unfolded
from .values import ONE, Formula, Learner, Lookup, Row, Sample, Subset, Value, Weights, is_finite, whole

_MOST_COLUMNS = 10
_MOST_STEPS = 12


def describe_model(model: Model, original: Statement) -> Counterexample:
    shown, drawing = describe(model.refuted, original), _Drawing(model)
    opened = open_failure(model.refuted.statement)
    parts = opened.parts
    spoken_of = {v for part in parts if not is_given(part) or TARGET in part.free for v in part.free}
    values = {name: text for name, text in shown.values if Var(name) in spoken_of}
    for variable, thing in model.things.items():
        if variable.type != REAL and variable in spoken_of:
            values.update(drawing.of(variable, thing))
    sides = shown.sides
    if unequal := _unequal_vectors(original):
        # The coordinate at which they differ has no name in the claim.
        places = {x.name for whole, x in opened.witnesses if whole in map(unfolded, unequal)}
        values = {name: text for name, text in values.items() if name not in places}
        sides = tuple(side for equation in unequal for side in drawing.sides(equation))
    steps = drawing.steps(original)
    table, points = drawing.points(), drawing.sentence()
    return replace(
        shown,
        values=tuple(values.items()),
        sides=tuple(side for side in sides if side[0] not in values),
        table=table,
        learners=tuple(drawing.learners),
        steps=steps,
        explanation=" ".join(filter(None, (points, shown.explanation))),
    )


def _unequal_vectors(original: Statement) -> list[Term]:
    """The equation between vectors that is the conclusion, or a part of it that fails."""
    denied = open_failure(original).parts[-1]
    options = denied.children if is_op(denied, "or") else (denied,)
    return [o.children[0] for o in options if is_op(o, "not") and use_of(o.children[0])[0] == "same"]


def _dimension(run: Run, original: Statement) -> Term | None:
    """Of the members, from a place where they are used as vectors, or from the range of the second index."""
    for name, arguments in map(use_of, subterms(*original.parts)):
        is_used = any(isinstance(a, App) and a.function == run.name for a in arguments[1:])
        if name in ("vector", "dot", "norm", "same") and is_used and not arguments[0].loose:
            return arguments[0]
    place = Var("the place")
    state = uses(["rec"], run.definition(Var("the index")))[0]
    for step in subterms(*(start(place) for start in subterms(state.args[1]) if _is_sequence(start))):
        if is_op(step, "and") and (ends := range_ends(place, step)) and ends[0] == ONE:
            return ends[1]
    sizes = {a[0] for name, a in map(use_of, subterms(*original.parts)) if name == "space" and a}
    return sizes.pop() if len(sizes) == 1 else None


def _is_sequence(term: Term) -> bool:
    return term.type == SEQUENCE and not term.loose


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
        name, kind, within = variable.name, variable.type, self._model.ranges.get(variable)
        target = _target(within)
        match thing:
            case _ if self._size(within) is not None:
                yield name, self._text(thing, kind, within)
            case Formula(Lam(domain, _, letter) as term):
                value = term(Var(letter, domain))
                text = to_text(value)
                if isinstance(value, Lam) and not value.body.loose:
                    entry, size = to_text(value.body), self._size(target)
                    text = _tuple([entry] * size if size else [entry, "…"])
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
            case Lookup(entries=entries) if not (self._is_list(thing, variable) and len(entries) > 1):
                for key, entry in sorted(entries.items(), key=lambda pair: getattr(pair[0], "value", 0)):
                    yield (
                        self._applied(variable, self._text(key, kind.args[0])),
                        self._text(entry, kind.args[1], target, variable),
                    )
                if self._shows_default(thing, variable):
                    letter = "i" if _is_indexed(variable) else "u"
                    yield (
                        "any other " * bool(entries) + self._applied(variable, letter),
                        self._text(thing.default, kind.args[1], target, variable),
                    )
            case _:
                yield name, self._text(thing, kind, within, variable)

    def _shows_default(self, table: Lookup, owner: Var | None) -> bool:
        return table.uses_default and not (table.entries and owner in self._model.tables)

    def _is_list(self, table: Lookup, owner: Var | None) -> bool:
        """Whether only its entries at 1, 2, …, n matter."""
        places = {Num(index + 1) for index in range(len(table.entries))}
        return bool(places) and not self._shows_default(table, owner) and places == table.entries.keys()

    def _size(self, within: Term | None) -> int | None:
        """The dimension, if this is a space of vectors."""
        name, arguments = ("", ()) if within is None else use_of(within)
        return self._whole(arguments[0]) if name in ("space", "vectors") else None

    def _whole(self, size: Term) -> int | None:
        value = rational(terms.replace(size, self._model.refuted.terms))
        return None if value is None else int(value)

    def _number(self, term: Term) -> str:
        refuted = self._model.refuted
        return value_text(terms.replace(term, refuted.terms), refuted.world) or "?"

    def _vector(self, entries: Term, dimension: Term) -> str:
        return _tuple([self._number(entries(i + 1)) for i in range(self._whole(dimension) or 0)])

    def sides(self, equation: Term) -> list[tuple[str, str]]:
        dimension, *sides = use_of(equation)[1]
        return [(to_text(VECTOR(dimension, side)), self._vector(side, dimension)) for side in sides]

    def steps(self, original: Statement) -> Rows:
        """A column for each sequence that is iterated. Of a long run, the middle is left out."""
        runs = self._model.runs
        times = sorted({t for run in runs for t in run.indices})
        if len(times) > _MOST_STEPS:
            times = times[: _MOST_STEPS // 2] + times[-3:]
        taken = {variable.name for variable in (*self._model.things, *(run.name for run in runs))}
        letter = next((letter for letter in "tkji" if letter not in taken), "step")
        columns = {letter: list(map(str, times))}
        for run in runs:
            with suppress(Unsupported, Unbounded):
                cells = [self._member(run, t, original) if t in run.indices else "" for t in times]
                columns[self._applied(run.name, letter)] = cells
        rows = list(zip(*columns.values(), strict=True))
        if times and times[-1] - times[0] >= len(times):
            rows.insert(_MOST_STEPS // 2, ("…",) * len(columns))
        return (tuple(columns), *rows) if len(columns) > 1 else ()

    def _member(self, run: Run, time: int, original: Statement) -> str:
        member = run.definition(time)
        if member.type == REAL:
            return self._number(member)
        if member.type == SEQUENCE and (dimension := _dimension(run, original)) is not None:
            return self._vector(member, dimension)
        if member.type == point_type(size := dimension_of(member.type)):
            return self._vector(coordinates(member.type)(member), Num(size))
        grounder = Grounder([Num(n + 1) for n in range(self._model.points)], Budget(), self._model.things)
        value, kind = grounder.value(member), member.type
        if kind.name == "Fun" and kind.args[1] == BOOL:
            return _listed([self._text(x, kind.args[0]) for x, _ in grounder.members(value, kind.args[0])])
        if not is_finite(kind):
            raise Unsupported
        return self._text(value, kind)

    def _applied(self, function: Var, argument: str) -> str:
        return f"{function.name}[{argument}]" if _is_indexed(function) else f"{function.name}({argument})"

    def _draws(self, draws: tuple[Value, ...], example: Type) -> str:
        return ", ".join(self._text(z, example) for z in draws)

    def _text(self, thing: Value, kind: Type, within: Term | None = None, owner: Var | None = None) -> str:
        target = _target(within)
        match thing:
            case Lookup(entries=entries) if (size := self._size(within)) is not None:
                return _tuple([self._text(entries.get(Num(i + 1), thing.default), REAL) for i in range(size)])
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
            case Lookup(entries=entries) if self._is_list(thing, owner):
                listed = (entries[Num(i + 1)] for i in range(len(entries)))
                return _tuple([self._text(entry, kind.args[1], target, owner) for entry in listed])
            case Lookup(entries=entries):
                pairs = [(self._text(key, kind.args[0]), entry) for key, entry in entries.items()]
                pairs += [("any other", thing.default)] * (self._shows_default(thing, owner) or not pairs)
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


def _is_indexed(function: Var) -> bool:
    return function.type.args[0] == REAL and not (
        function.type == SEQUENCE and is_named_as_function(function)
    )


def _target(within: Term | None) -> Term | None:
    name, arguments = ("", ()) if within is None else use_of(within)
    return arguments[1] if name == "maps" else None


def _tuple(texts: list[str]) -> str:
    return f"({', '.join(texts)})"


def _listed(texts: list[str]) -> str:
    return f"{{{', '.join(texts)}}}"
