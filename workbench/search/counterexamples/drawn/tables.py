"""A world of random variables or losses as a table, in the claim's own names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count, islice

from ....kernel import terms
from ....kernel.build import TRUE, open_function, variables
from ....kernel.sorts import BOOL, REAL, Type
from ....kernel.terms import Lam, Num, Term, Var, subterms
from ....kernel.verdict import Refuted
from ....language.model.kinds import SEQUENCE, is_named_as_function
from ....language.model.randomness import LAW_MARK
from ....language.model.setting import BEST, EXAMPLE, HYPOTHESIS, LEARNER, LOSS, POINT, SAMPLE, D, H
from ....language.printing.plain_text import to_text
from ....results import Counterexample, Rows
from ...shapes import is_op, uses
from ..describing import describe, number_text, value_text
from ..models.plans import is_unbounded, unfolded
from ..models.unknowns import tidied
from ..opening import open_failure
from .problem import FAMILY, LEARNERS, count_of_marks, marks_of, rule_of, scores_of
from .staging import Stage, Thing
from .unknowns import Path

_MOST_COLUMNS = 8


def describe_stage(refuted: Refuted, stage: Stage) -> Counterexample:
    original = stage.unknowns.problem.original
    # What is assumed of all numbers cannot be evaluated, but it was proved.
    assumed = (unfolded(terms.replace(part, refuted.terms)) for part in original.assumptions)
    proved = dict.fromkeys(filter(is_unbounded, assumed), TRUE)
    shown = describe(refuted, original, lambda side: terms.replace(unfolded(side), proved))
    drawing = _Drawing(refuted, stage)
    return replace(
        shown,
        values=tuple(drawing.values.items()),
        sides=tuple(side for side in shown.sides if side[0] not in drawing.values),
        table=drawing.table or drawing.examples(),
        learners=tuple(drawing.learners),
        explanation=" ".join([*drawing.sentences, shown.explanation]).strip(),
    )


class _Drawing:
    def __init__(self, refuted: Refuted, stage: Stage) -> None:
        self._stage, self._problem = stage, stage.unknowns.problem
        self.values: dict[str, str] = {}
        self.sentences: list[str] = []
        self.learners: list[Rows] = []
        self.table: Rows = ()
        self._columns: dict[str, list[str]] = {}  # with a cell for each point
        taken = {variable.name for variable in self._problem.variables}
        self._names = list(
            islice((name for n in count(1) if (name := f"h{n}") not in taken), stage.plan.rows)
        )
        self._has_loss = LOSS in stage.things
        original = self._problem.original
        own = variables(
            [*original.parts, *(x for _, x in open_failure(replace(original, assumptions=())).witnesses)]
        )
        spoken_of = {*self._problem.spoken_of, *self._problem.defined}
        own = [v for v in own if v in refuted.terms and (v in spoken_of or v.type != LEARNER.type)]
        for variable in sorted(own, key=lambda v: v.type != REAL):
            if variable.type == REAL:
                value = refuted.terms[variable]
                text = number_text(value) if isinstance(value, Num) else value_text(value, refuted.world)
                self.values[variable.name] = text or to_text(value)
            elif variable in stage.things:
                self._thing(variable, stage.things[variable])
            elif variable in spoken_of:
                self._formula(variable, refuted.terms[variable])
        self._laws([v for v in own if v.name.startswith(LAW_MARK) and v in self._problem.relevant])

    def _thing(self, variable: Var, thing: Thing) -> None:
        name, kind = variable.name, variable.type
        path: Path = (variable,)
        if (law := self._problem.outcomes.get(variable)) is not None and not is_op(law, "iid", "draws"):
            path = ()  # its places are read in the distribution
        if name.startswith(LAW_MARK) or variable in (D, LOSS):
            return
        if variable in self._problem.outcomes and "," in name:
            self.values |= {
                part[0]: self._text(*part[1:]) for part in _parts(name.split(","), thing, kind, path)
            }
        elif variable == H:
            self.sentences.append(f"H is {self._text(thing, kind, path)}.")
        elif kind.name == "Dist" and not kind.is_concrete:
            chances = {z if isinstance(z, int) else z[0]: p for z, p in thing}
            self._columns[name] = [_number(chances[x]) for x in range(self._stage.plan.atoms)]
        elif kind.name == "Fun" and kind.args[0] in (POINT, EXAMPLE) and kind != HYPOTHESIS:
            self._columns[name] = [self._text(entry, kind.args[1], path) for entry in thing.values()]
        elif kind.name == "Fun" and kind.args[0] == HYPOTHESIS and kind != H.type:
            for row, entry in thing.items():
                self.values[f"{name}({self._names[row]})"] = self._text(entry, kind.args[1], path)
        else:
            self.values[name] = self._text(thing, kind, path)

    def _formula(self, variable: Var, value: Term) -> None:
        name = variable.name
        if variable in (LEARNER, BEST):
            what = "training error" if variable == LEARNER else "risk"
            if len(self._names) > 1:
                self.sentences.append(f"Of the hypotheses with the least {what}, {name} is the first.")
        elif variable.type in LEARNERS:
            self._learner(variable)
        elif variable.type.args[0] == SAMPLE:
            marks = self._stage.things[marks_of(variable)]
            marked = ", ".join(self._example((x, None)) for x, mark in marks.items() if mark > 0)
            body = value(Var("T", SAMPLE))
            body = terms.replace(body, dict.fromkeys(uses(["sum"], body), Var("u")))
            self.values[f"{name}(T)"] = to_text(tidied(body))
            self.sentences.append(f"In {name}(T), u is how many examples of T are in {{{marked}}}.")
        elif marks_of(variable) in self._stage.things:
            marks = self._stage.things[marks_of(variable)]
            marked = ", ".join(self._text(x, POINT, ()) for x, mark in marks.items() if mark > 0)
            x, body = open_function(self._stage.unknowns.formulas[variable])
            numbers = {v: Num(n) for v, n in self._stage.things.items() if v.type == REAL}
            body = terms.replace(
                body, {count_of_marks(variable, x, self._stage.unknowns.dimension): Var("k")}
            )
            self.values[f"{name}({x.name})"] = to_text(tidied(terms.replace(body, numbers)))
            self.sentences.append(
                f"In {name}({x.name}), k is how many entries of {x.name} are in {{{marked}}}."
            )
        else:
            x, body = open_function(value)
            if isinstance(body, Lam):
                name, (x, body) = f"{name}[{x.name}]", open_function(body)
            is_sequence = variable.type == SEQUENCE and not is_named_as_function(variable)
            self.values[f"{name}[{x.name}]" if is_sequence else f"{name}({x.name})"] = to_text(tidied(body))

    def _learner(self, variable: Var) -> None:
        name, rule = variable.name, rule_of(variable, self._stage.plan.form)
        if rule != "first example":
            self.sentences.append(f"{name} returns the first of {_listed(self._names)} with the {rule}.")
        if (scores := self._stage.things.get(scores_of(variable))) is None:
            return
        tables = {name: scores}
        if variable.type == FAMILY:
            tables = {f"{name}[{j}]": scores[j] for j in self._places(scores, (scores_of(variable),))}
        for label, table in tables.items():
            rows = [(f"{label}'s score", *self._names)]
            if rule == "first example":
                rows = [(rule, f"{label} returns")]
            for x in range(self._stage.plan.atoms):
                column = [row[x] for row in table.values()]
                cells = [self._names[column.index(min(column))]] if rule in rows[0] else map(_number, column)
                rows.append((self._example((x, None)), *cells))
            self.learners.append(tuple(rows))

    def _laws(self, laws: Sequence[Var]) -> None:
        """Those of a `random` line: one joint distribution, or one for each independent variable."""
        parts = list(subterms(*self._problem.original.parts))
        hints = {part.hint.partition("#")[0] for part in parts if isinstance(part, Lam)}
        rows: list[tuple[str, ...]] = []
        for law in laws:
            name, thing, path = law.name.removeprefix(LAW_MARK), self._stage.things[law], (law,)
            kind, names = (law.type.args[1] if law.type.name == "Fun" else law.type).args[0], name.split(",")
            each = {", ".join(names): thing}
            if law.type.name == "Fun":
                each = {f"{name}[{i}]": thing[i] for i in self._places(thing, path)}
                if len(each) > 1 and all(one == thing[1] for one in each.values()):
                    each = {f"each {name}[i]": thing[1]}
            elif any(is_op(part, "iid") and part.args[0] == law for part in parts):
                each = {"each " + ", ".join(f"{one}[i]" for one in names): thing}
            elif len(laws) == 1 and (len(names) == 1 or (name in hints and kind.name == "Pair")):
                cells = [
                    dict(self._cells(names, z, kind, path)) | {"probability": _number(p)} for z, p in thing
                ]
                self.table = (tuple(cells[0]), *sorted((tuple(row.values()) for row in cells), key=_by_value))
            for label, outcomes in each.items():
                body = sorted(((self._text(z, kind, path), _number(p)) for z, p in outcomes), key=_by_value)
                rows += [(label * (index == 0), *row) for index, row in enumerate(body)]
        if rows and not self.table:
            self.table = (("variable", "value", "probability"), *rows)

    def _cells(self, names: list[str], outcome: Thing, kind: Type, path: Path) -> Iterator[tuple[str, str]]:
        for name, thing, own_kind, own_path in _parts(names, outcome, kind, path):
            places = self._places(thing, own_path) if own_kind == SEQUENCE else []
            if len(places) > 3 and self._stage.unknowns.is_alike:
                yield f"every {name}[i]", _number(thing[places[0]])
            elif 0 < len(places) <= _MOST_COLUMNS:
                yield from ((f"{name}[{i}]", _number(thing[i])) for i in places)
            else:
                yield name, self._text(thing, own_kind, own_path)

    def examples(self) -> Rows:
        """A row for each example, with the loss or the prediction of each hypothesis."""
        stage, columns = self._stage, dict(self._columns)
        if not stage.points:
            return ()
        drawn = stage.things.get(D, [((x, 0), None) for x in range(stage.plan.atoms)])
        head = ("z",) if self._has_loss else ("x", "y")
        rows = [(f"z{x + 1}",) if self._has_loss else (str(x + 1), str(y)) for (x, y), _ in drawn]
        if D in stage.things:
            columns = {"probability": [_number(p) for _, p in drawn]} | columns
        extra = range(stage.plan.atoms, stage.plan.atoms if self._has_loss else stage.points)
        cells = [[str(code >> x & 1) for x in range(stage.points)] for code in stage.codes]
        losses = [[int(code >> x & 1 != y) for (x, y), _ in drawn] for code in stage.codes]
        if self._has_loss:
            losses = [list(row.values()) for row in stage.things[LOSS].values()]
            cells = [list(map(_number, row)) for row in losses]
            self.sentences.append("Under each hypothesis stands its loss on that example.")
        names = self._names
        if is_wide := len(names) > _MOST_COLUMNS:
            joint = "".join if all(len(cell) == 1 for column in cells for cell in column) else " ".join
            names, cells = [f"{names[0]} … {names[-1]}"], [list(map(joint, zip(*cells, strict=True)))]
        table = [(*head, *columns, *names)]
        table += [(*row, *(c[x] for c in (*columns.values(), *cells))) for x, row in enumerate(rows)]
        blanks = [""] * len(columns)
        table += [(str(x + 1), "any", *["0", *blanks][: len(columns)], *(c[x] for c in cells)) for x in extra]
        if D in stage.things and not is_wide:
            risks = (sum(loss * p for loss, (_, p) in zip(row, drawn, strict=True)) for row in losses)
            table.append(("R", *[""] * (len(head) - 1), *blanks, *map(_number, risks)))
        return tuple(table)

    def _example(self, example: tuple[int, int | None]) -> str:
        x, y = example
        return f"z{x + 1}" if self._has_loss else f"x = {x + 1}" if y is None else f"({x + 1}, {y})"

    def _places(self, sequence: Thing, path: Path) -> list[int]:
        """Those at which the statement reads it."""
        read = self._stage.read.get(path) or self._stage.read.get(path[:1])
        if not read or (self._stage.unknowns.is_alike and len(sequence) > _MOST_COLUMNS):
            return list(sequence)
        return [i for i in sequence if min(read) <= i <= max(read)] or list(sequence)

    def _text(self, thing: Thing, kind: Type, path: Path) -> str:
        if kind == REAL:
            return _number(thing)
        if kind in (BOOL, POINT, HYPOTHESIS):
            return self._names[thing] if kind == HYPOTHESIS else str(thing + (kind == POINT))
        if kind == EXAMPLE:
            return self._example(thing)
        if kind.name == "Pair":
            left, rest = (self._text(*side, path) for side in zip(thing, kind.args, strict=True))
            return f"({left}, {rest[1:-1] if kind.args[1].name == 'Pair' else rest})"
        first, last = kind.args[0], kind.args[-1]
        if kind.name == "Dist":
            return ", ".join(f"{self._text(z, first, path)} with probability {_number(p)}" for z, p in thing)
        if kind == H.type:
            return _listed([self._names[row] for row, is_in in thing.items() if is_in])
        if isinstance(thing, list):
            return f"{{{', '.join(self._text(member, first, path) for member in thing)}}}"
        places = self._places(thing, path) if first == REAL else list(thing)
        entries = [self._text(thing[key], last, path) for key in places]
        if len(entries) > _MOST_COLUMNS and len(set(entries)) == 1:
            entries = [entries[0], "…", entries[0]]
        start = f" from index {places[0]}" if first == REAL and places[0] != 1 else ""
        return f"({', '.join(entries)}){start}"


def _parts(
    names: Sequence[str], thing: Thing, kind: Type, path: Path
) -> Iterator[tuple[str, Thing, Type, Path]]:
    """The variables that have one joint outcome."""
    for name in names[:-1]:
        yield name, thing[0], kind.args[0], (*path, "fst")
        thing, kind, path = thing[1], kind.args[1], (*path, "snd")
    yield names[-1], thing, kind, path


def _by_value(row: Sequence[str]) -> list[Fraction]:
    return [Fraction(cell if re.fullmatch(r"-?\d+([./]\d+)?", cell) else 0) for cell in row]


def _number(value: Fraction | int) -> str:
    return number_text(Num(value))


def _listed(names: Sequence[str]) -> str:
    is_run = len(names) > 4 and int(names[-1][1:]) - int(names[0][1:]) == len(names) - 1
    return f"{{{', '.join([names[0], '…', names[-1]] if is_run else names)}}}"
