"""`iterate`: sequences that are defined by their first members and a step."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, product

from ...faults import InputError
from ...kernel.build import TRUE, rational
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import App, Lam, Num, Op, Term, Var, op, replace, subterms
from ..model import vectors
from ..model.claims import Formula
from ..model.kinds import function_of
from ..model.sequences import NATURALS, Recursion, as_tuple, components, integers_from, shifted
from ..model.strictness import without_marks
from ..syntax.parser import Parser
from ..syntax.tree import Node, Role
from .elaborate import Elaborator
from .matrix_terms import refuse_matrix
from .sets import members_of, require_range
from .vector_terms import as_vector, is_zero, space_dimension, vector

_FORM = "as in `iterate w[0] = 0; w[t+1] = w[t] + 1`"
_MOST_READINGS = 16


@dataclass
class _Equation:
    name: Node
    index: Node
    value: Node
    entry: Node | None = None  # the `i` of `w[t][i]`
    entries: Node | None = None  # the set after `for i in`


@dataclass
class _Sequence:
    """The last equation is the step."""

    equations: list[_Equation] = field(default_factory=list)

    @property
    def name(self) -> Node:
        return self.equations[0].name

    @property
    def order(self) -> int:
        return len(self.equations) - 1


def read_iteration(parser: Parser, elaborator: Elaborator) -> Formula:
    """The rest of the line."""
    start, scope = parser.at, elaborator.scope
    sequences = _parsed(parser)
    faults = []
    # A first member 0 may be a number, or a vector of any dimension that the claim has.
    zeros: list[Term | None] = [None, *scope.dimensions]
    readings = product(*(zeros if is_zero(one.equations[0].value) else [None] for one in sequences))
    for dimensions in islice(readings, _MOST_READINGS):
        try:
            with scope.block():
                recursion, targets = _Reading(Elaborator(scope), sequences).read(dimensions)
        except InputError as fault:
            faults.append(fault)
            continue
        for one, variable, target in zip(sequences, recursion.sequences, targets, strict=True):
            scope.declare(one.name, variable.type)
            scope.ranges[variable] = vectors.maps(integers_from(recursion.first), target)
            scope.iterated.add(one.name.text)
        return Formula(recursion.formula, parser.since(start))
    raise max(faults, key=lambda fault: (fault.place.line, fault.place.column) if fault.place else (0, 0))


def _parsed(parser: Parser) -> list[_Sequence]:
    before = zip(parser.tokens[parser.at - 1 :], parser.tokens[parser.at :], strict=False)
    names = [
        token.base or token.text for index, (last, token) in enumerate(before) if not index or last.means(";")
    ]
    parser.roles = parser.roles | dict.fromkeys(names, Role.OBJECT)
    parser.stops = ("for",)
    found: dict[str, _Sequence] = {}
    while not found or parser.goes_on():
        equation = _equation(parser.expression())
        if parser.accept("for"):
            (name, *limit), *others = parser.ranges()
            if (
                others
                or equation.entry is None
                or name.text != equation.entry.text
                or [n.kind for n in limit] != ["in"]
            ):
                raise InputError(
                    "`for` gives the set of a second index: `w[t+1][i] = … for i in 1..n`", name.place
                )
            equation.entries = limit[0].children[1]
        found.setdefault(equation.name.text, _Sequence()).equations.append(equation)
    parser.finish()
    for one in found.values():
        if not one.order:
            raise InputError(
                f"`{one.name.text}` needs a first member and then a step, {_FORM}", one.name.place
            )
    return list(found.values())


def _equation(node: Node) -> _Equation:
    match node:
        case Node("chain", _, _, (left, Node("relation", "eq"), value)):
            match left:
                case Node("apply", _, _, (Node("name") as name, index)):
                    return _Equation(name, index, value)
                case Node(
                    "apply", _, _, (Node("apply", _, _, (Node("name") as name, index)), Node("name") as entry)
                ):
                    return _Equation(name, index, value, entry)
    raise InputError(f"`iterate` takes equations for members of a sequence, {_FORM}", node.place)


def _offset(index: Term, time: Term) -> int | None:
    """c, for the index `time + c`."""
    match index:
        case Op("add" | "sub" as name, (inner, Num(step))) if step.denominator == 1:
            found = _offset(inner, time)
            return None if found is None else found + int(step if name == "add" else -step)
        case Op("add", (Num() as step, inner)) if not isinstance(inner, Num):
            return _offset(inner + step, time)
    return 0 if index == time else None


class _Reading:
    def __init__(self, reader: Elaborator, sequences: Sequence[_Sequence]) -> None:
        self.reader, self.scope, self.sequences = reader, reader.scope, sequences

    def read(self, zeros: Sequence[Term | None]) -> tuple[Recursion, list[Term]]:
        """With the set in which each sequence has its members."""
        targets = [self._target(one, zero) for one, zero in zip(self.sequences, zeros, strict=True)]
        pairs = list(zip(self.sequences, targets, strict=True))
        starts = [
            self._value(equation, one, target) for one, target in pairs for equation in one.equations[:-1]
        ]
        first = self._first()
        variables = [self._enter(one, target) for one, target in pairs]
        places = tuple(
            (v, delay) for v, one in zip(variables, self.sequences, strict=True) for delay in range(one.order)
        )
        start = as_tuple(starts)
        if not {*variables}.isdisjoint(start.free | first.free):
            raise InputError(
                "a first member cannot mention a sequence of this line", self.sequences[0].name.place
            )
        time, state = (
            self.scope.context.new_variable(name, kind) for name, kind in (("t", REAL), ("w", start.type))
        )
        known = dict(zip(places, components(state, len(places)), strict=True))
        for (one, target), variable in zip(pairs, variables, strict=True):
            known[variable, one.order], hint = self._next(one, target, time, known, variables)
        following = as_tuple([known[variable, delay + 1] for variable, delay in places])
        step = function_of(time, function_of(state, following, variables[0].name), hint)
        return Recursion(places, first, start, step), targets

    def _target(self, one: _Sequence, zero: Term | None) -> Term:
        equation = one.equations[0]
        if one.name.text in self.scope.iterated:
            raise InputError(f"`{one.name.text}` is already defined", one.name.place)
        if equation.entry is not None:
            return vectors.maps(self._entries(one), Lam(REAL, TRUE, "x"))
        value = refuse_matrix(self.reader.term(equation.value), equation.value)
        dimension = zero if (found := as_vector(value)) is None else found.dimension
        if dimension is not None:
            return vectors.SPACE(dimension)
        return self.scope.ranges.get(without_marks(value), Lam(value.type, TRUE, "x"))

    def _entries(self, one: _Sequence) -> Term:
        """The set of the second index."""
        written = [equation.entries for equation in one.equations if equation.entries is not None]
        sets, index = [members_of(self.reader, node) for node in written], one.equations[-1].index
        times = {part.text for part in (index, *index.children) if part.kind == "name"}
        for node, members in zip(written, sets, strict=True):
            if members != sets[0] or not times.isdisjoint(v.name for v in members.free):
                raise InputError("the second index has one set, the same at every time", node.place)
        return sets[0] if sets else NATURALS

    def _enter(self, one: _Sequence, target: Term) -> Var:
        variable = Var(one.name.text, function_type(REAL, target.type.args[0]))
        if self.scope.knows(variable.name) and self.scope.meanings.get(variable.name) != variable:
            raise InputError(
                f"`{variable.name}` already has a meaning in this claim; move this line up, or rename it",
                one.name.place,
            )
        self.scope.meanings[variable.name] = variable
        self.scope.ranges[variable] = vectors.maps(Lam(REAL, TRUE, "x"), target)
        return variable

    def _first(self) -> Term:
        first = self.reader.typed(self.sequences[0].equations[0].index, REAL)
        first = first if (value := rational(first)) is None else Num(value)
        if isinstance(first, Num) and first.value.denominator != 1:
            raise InputError("an index is an integer", self.sequences[0].equations[0].index.place)
        for one in self.sequences:
            for delay, equation in enumerate(one.equations[:-1]):
                index = self.reader.typed(equation.index, REAL)
                if rational(index - first) != delay and _offset(index, first) != delay:
                    raise InputError(
                        "the sequences of one line start at the same index, and their first members follow "
                        "one another; the step comes last",
                        equation.index.place,
                    )
        return first

    def _value(self, equation: _Equation, one: _Sequence, target: Term) -> Term:
        if (equation.entry is None) != (one.equations[0].entry is None):
            raise InputError(
                "either each equation of a sequence has a second index, or none has", equation.name.place
            )
        if (dimension := space_dimension(target)) is not None:
            return vector(self.reader, equation.value, dimension).entries
        if equation.entry is None:
            value = self.reader.typed(equation.value, target.type.args[0])
            require_range(self.reader, value, target, equation.value)
            return value
        entries = vectors.use_of(target)[1][0]
        with self.scope.block():
            entry = self.scope.bind(equation.entry, entries.type.args[0])
            value = self.reader.typed(equation.value, REAL)
        return function_of(entry, op("ite", entries(entry), value, 0) if entries(entry) != TRUE else value)

    def _next(
        self, one: _Sequence, target: Term, time: Var, known: dict[tuple[Var, int], Term], own: Sequence[Var]
    ) -> tuple[Term, str]:
        """The member after those of the state, and the author's name for the time."""
        equation = one.equations[-1]
        names = [part for part in (equation.index, *equation.index.children) if part.kind == "name"]
        with self.scope.block():
            written = self.scope.bind(names[0], REAL) if len(names) == 1 else time
            ahead = _offset(self.reader.typed(equation.index, REAL), written)
            if ahead is None:
                raise InputError(
                    f"the step's index is a new name, perhaps plus a number, {_FORM}", equation.index.place
                )
            value = self._value(equation, one, target)
        lag, members, first = one.order - ahead, {}, rational(self._first())
        if first is not None and first + lag < 0 <= first:
            raise InputError(
                f"this step would start at a negative `{names[0].text}`; shift its index",
                equation.index.place,
            )
        for part in subterms(value):
            if isinstance(part, App) and part.function in own and not part.loose:
                delay = _offset(without_marks(part.argument), written)
                if (
                    isinstance(part.function, Var)
                    and delay is not None
                    and (part.function, delay + lag) in known
                ):
                    members[part] = known[part.function, delay + lag]
        indices = {
            p: shifted(time, c + lag)
            for p in subterms(value)
            if lag and (c := _offset(p, written)) is not None
        }
        value = replace(value, {written: shifted(time, lag), **indices, **members})
        if not value.free.isdisjoint(own):
            raise InputError(
                "a step may use only the members just before it, as many as there are first members, and "
                "those that an earlier step of this line gives",
                equation.value.place,
            )
        return value, names[0].text
