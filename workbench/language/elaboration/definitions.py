"""`define`: reading a definition, and finding the one that a name stands for."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import reduce

from ...faults import InputError
from ...kernel.build import TRUE
from ...kernel.sorts import substitute_type
from ...kernel.terms import Def, Lam, Term, Var, lam
from ..model.claims import HIDDEN_MARK, WRITTEN_MARK, Definition, Document, Unreadable
from ..model.class_terms import BUILT_IN
from ..model.kinds import SEQUENCE, function_of
from ..model.matrices import has_matrices
from ..model.setting import HIDDEN, POINT, Setting
from ..model.standard_definitions import STANDARD_DEFINITIONS
from ..model.vectors import SPACE, use_of
from ..syntax.binder_grammar import Ranges
from ..syntax.lines import Line
from ..syntax.names import (
    BINDING_FUNCTIONS,
    FUNCTIONS,
    FURTHER_FUNCTIONS,
    KIND_WORDS,
    NUMBER_SETS,
    UNRESERVED_FUNCTIONS,
    canonical,
)
from ..syntax.parser import Parser
from .binders import introduce
from .elaborate import Elaborator
from .heads import read_points_kind
from .matrix_terms import refuse_matrix
from .scope import SETTING_NAMES, Scope
from .vector_terms import as_vector, entries_of

MAX_PARAMETERS = 30

TAKEN = FUNCTIONS.union(
    UNRESERVED_FUNCTIONS,
    BINDING_FUNCTIONS,
    FURTHER_FUNCTIONS,
    BUILT_IN,
    KIND_WORDS,
    NUMBER_SETS,
    SETTING_NAMES,
).union(("e", "E", "P", "x", "y", "under", "if", "then", "else", "for", "subset", "pi", "true", "false")) - {
    "examples"
}


class Definitions:
    """Those of one file, as far as it has been read, and those of the files that it uses."""

    def __init__(self, used: Sequence[Document]) -> None:
        self.used = used
        self.own: dict[str, Definition | InputError] = {}
        self._ahead: dict[str, Line] = {}
        self._reading = ""
        self.faults: list[Unreadable] = []

    def announce(self, headers: Iterable[tuple[str, Line]]) -> None:
        """A name that is defined further down must not pass for a variable."""
        for name, header in headers:
            self._ahead.setdefault(canonical(name), header)

    def find(self, name: str) -> Definition | InputError | None:
        if name in self.own:
            return self.own[name]
        if name in TAKEN:
            return None
        if name == self._reading:
            return InputError(f"the definition of `{name}` cannot mention itself")
        if name in self._ahead:
            line = self._ahead[name].place.line
            return InputError(f"`{name}` is defined further down, on line {line}; move that definition up")
        owners = [document for document in self.used if name in document.definitions]
        if len(owners) > 1:
            files = " and ".join(document.file for document in owners)
            return InputError(
                f"`{name}` is ambiguous, since {files} each define it: rename one, or drop a `use`"
            )
        return owners[0].definitions[name] if owners else STANDARD_DEFINITIONS.get(name)

    def read(self, label: str, lines: Sequence[Line], scope: Scope, classes: Collection[str]) -> None:
        """Record a definition, or its fault."""
        header, name = lines[0], canonical(label)
        try:
            parser = Parser([token for line in lines for token in line.tokens], header.place, scope)
            parser.take()
            written = parser.name("the name of the definition")
            name = self._reading = written.text
            if name in TAKEN or name in self.own or name in classes:
                raise InputError(
                    f"the name `{name}` is already taken; give this definition another", written.place
                )
            self.own[name] = read_definition(name, parser, scope)
        except InputError as fault:
            self.faults.append(Unreadable(f"define {label}", header.place, fault))
            if name not in TAKEN:
                # The first cause is enough, however many definitions lie between it and a claim.
                tables = (self.own, *(document.definitions for document in self.used))
                is_passed_on = any(fault in table.values() for table in tables)
                told = InputError(f"in the definition of `{name}`: {fault.message}", fault.place)
                self.own[name] = fault if is_passed_on else told
        self._reading = ""


def read_parameters(parser: Parser) -> Ranges:
    found: Ranges = []
    opening = parser.accept("(")
    while opening and (not found or parser.accept(",")):
        start, name = parser.at, parser.name("the name of a parameter")
        if any(name.text == other.text for other, *_ in found):
            raise InputError(f"there is already a parameter `{name.text}`", name.place)
        if len(found) == MAX_PARAMETERS:
            raise InputError(f"a definition has at most {MAX_PARAMETERS} parameters", name.place)
        limits = parser.memberships(start, name) if parser.next.means("in", "subset") else []
        found.append((name, *limits))
    if opening:
        parser.close(opening)
    return found


def read_definition(name: str, parser: Parser, scope: Scope) -> Definition:
    """What follows the name."""
    scope.in_definition = True
    scope.note_spelling([parser.tokens[parser.at :]])
    ranges = read_parameters(parser)
    point = read_points_kind(parser) if parser.accept("on") else POINT
    scope.enter(Setting(realizable=True, point=point, has_class=False))
    parser.expect("=", "before what is defined")
    elaborator = Elaborator(scope)
    variables: dict[str, Var] = {}
    # The sample comes last, so that it is not lost to a parameter `m` or `D`.
    for parts in sorted(ranges, key=lambda parts: parts[0].text == "S"):
        variables[parts[0].text], members, guard = introduce(elaborator, parts, scope.bind)
        if has_matrices(members):
            raise InputError("a parameter cannot be a matrix; use `let` in the claim", parts[1].place)
        if guard is not None and guard != TRUE and (parts[1].kind != "in" or not _sets_no_condition(members)):
            raise InputError(
                "a parameter has a kind, such as `in R`, `in classes` or `subset X`, but no condition; "
                "put that in the body",
                parts[1].place,
            )
    with parser.binding(ranges):
        last = parser.final_expression()
        body = refuse_matrix(elaborator.term(last), last)
    scope.check_readings()
    names = tuple(parts[0].text for parts in ranges)
    value = as_vector(body) if body.type == SEQUENCE else None
    sets = [
        *(scope.ranges.get(variables[written]) for written in names),
        None if value is None else SPACE(value.dimension),
    ]
    body = entries_of(body)
    for written in reversed(names):
        body = function_of(variables[written], body, written + WRITTEN_MARK)
    given = {
        key: Var(key, substitute_type(variable.type, {POINT: point})) for key, variable in HIDDEN.items()
    }
    hidden = tuple(key for key, variable in given.items() if variable in body.free)
    for key in reversed(hidden):
        body = function_of(given[key], body, key + HIDDEN_MARK)
    arguments = [*(given[key] for key in hidden), *map(variables.__getitem__, names)]
    closed = tuple(
        None if one is None else reduce(lambda inner, x: lam(x, inner), arguments[::-1], one) for one in sets
    )
    kept = closed if any(one is not None for one in sets) else ()
    return Definition(Def(name, body), hidden, names, kept, scope.has_labels and point == POINT)


def _sets_no_condition(members: Term) -> bool:
    """As `R^d` and `R^d -> R` do not."""
    match use_of(members):
        case "maps", sides:
            return all(map(_sets_no_condition, sides))
    return use_of(members)[0] == "space" or members == Lam(members.type.args[0], TRUE, "x")
