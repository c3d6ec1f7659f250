"""The lines `random …` and `draw …`, and the distributions that follow `~`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from ...faults import InputError
from ...kernel.build import TRUE, as_range, conj, for_all_in, forall, ge, implies, is_integer
from ...kernel.sorts import REAL, Type, distribution_type, function_type, pair_type
from ...kernel.terms import Lam, Num, Term, Var, lam, op
from ..model import vectors
from ..model.claims import Formula
from ..model.kinds import function_of, is_kind
from ..model.randomness import LAW_MARK, Declared, RandomLine, Source
from ..model.sequences import components
from ..model.setting import M
from ..model.strictness import without_marks
from ..operators import RANGE, SUM
from ..syntax.parser import Parser
from ..syntax.tree import Node
from .averaging import distribution, introduce_draw
from .matrix_terms import sizes_of
from .reader import Reader
from .sets import integer_range, member_range, members_of
from .vector_terms import as_term, space_dimension


class _Variable(NamedTuple):
    name: Node
    declared: Declared
    kind: Type  # of one value

    @property
    def type(self) -> Type:
        return self.kind if self.declared.index is None else function_type(REAL, self.kind)


def read_random(parser: Parser, reader: Reader) -> tuple[RandomLine, list[Formula]]:
    """What follows `random`, and the assumptions that it stands for."""
    scope, place = reader.scope, parser.last.place
    if scope.setting is not None:
        raise InputError(
            "under `given`, `random` would leave open how these depend on the sample; "
            "write `draw` for what is independent of it",
            place,
        )
    is_word = parser.next.means("independent", "iid") and parser.ahead(1).kind == "name"
    how = parser.take().text if is_word and not parser.ahead(1).means("in") else ""
    variables = _variables(parser, reader, "in")
    sources, facts = _independent(variables, how == "iid") if how else _joint(variables)
    values = [part for one in sources for part in components(one.outcome, one.outcome.name.count(",") + 1)]
    for variable, value in zip(variables, values, strict=True):
        _name(reader, variable, value)
    scope.add_sources(*sources)
    line = RandomLine(
        f"random {how}".strip(), tuple(one.declared for one in variables), tuple(sources), place
    )
    sizes = [fact for one in variables for fact in _size_facts(one.declared)] if how else []
    return line, [Formula(fact, place, is_implied=True) for fact in dict.fromkeys((*sizes, *facts))]


def read_draw(parser: Parser, reader: Reader) -> tuple[RandomLine, list[Formula]]:
    """What follows `draw`, and what it implies of the numbers of draws."""
    place, variables, sources = parser.last.place, _variables(parser, reader, "~"), []
    for variable in variables:
        law = variable.declared.right
        if variable.declared.index is not None:
            law = _repeated(law, variable)
        sources.append(Source(Var(variable.name.text, variable.type), law))
        reader.scope.abbreviate(variable.name, introduce_draw(reader, sources[-1], variable.name))
        reader.scope.add_sources(sources[-1])
    laws = (source.distribution for source in sources)
    sizes = [law.children[1] for law in laws if getattr(law, "name", "") in ("iid", "draws")]
    facts = dict.fromkeys(fact for size in sizes for fact in _natural(size))
    line = RandomLine("draw", tuple(one.declared for one in variables), tuple(sources), place)
    return line, [Formula(fact, place, is_implied=True) for fact in facts]


def _variables(parser: Parser, reader: Reader, sign: str) -> list[_Variable]:
    found: list[_Variable] = []
    while not found or parser.goes_on():
        found += _group(parser, reader, sign)
    parser.finish()
    return found


def _group(parser: Parser, reader: Reader, sign: str) -> list[_Variable]:
    """`U, V in SET`, or `Y[i], Z[i] in SET for i in 1..n`; or the same with `~` and a distribution."""
    scope, start = reader.scope, parser.at
    listed = parser.listed_family()
    names = [parser.indexed_name() if listed is None else (listed[0], Node("name", "#i", listed[0].place))]
    while listed is None and parser.accept(","):
        names.append(parser.indexed_name())
    index = names[0][1]
    for name, other in names:
        if (other and other.text) != (index and index.text):
            raise InputError("these names differ in their index; separate them with `;`", name.place)
    if not parser.next.means(sign):
        raise parser.missing("`in` and a set" if sign == "in" else "`~` and a distribution")
    parser.stops = ("for",)
    with parser.binding([(index,)] if index else []):
        if sign == "in":
            node = parser.memberships(start, names[0][0])[0].children[1]
        else:
            parser.take()
            node = parser.law()
    places = _places(reader, _ranging(parser, index) if listed is None else listed[1]) if index else None
    with scope.block(), scope.context.refusing_sample("a draw is independent of all before it"):
        bound = scope.bind(index, REAL) if index else None
        right = members_of(reader, node) if sign == "in" else distribution(reader, node)
        if sign == "in" and sizes_of(right) is not None:
            raise InputError("there are no random matrices", node.place)
    scope.refuse_random(conj(*(op("eq", part, part) for part in (right, places) if part is not None)), node)
    return [
        _Variable(name, Declared(name.text, right, bound, places), right.type.args[0]) for name, _ in names
    ]


def _ranging(parser: Parser, index: Node) -> Node:
    """`for i in 1..n`, or `for i = 1, .., n`."""
    if not (parser.accept("for") and parser.accept(index.text) and (sign := parser.accept("in", "="))):
        raise parser.missing(f"`for {index.text} in 1..n`")
    start, node = parser.at, parser.expression(RANGE)
    if sign.means("=") and all(parser.accept(mark) for mark in (",", "..", ",")):
        return parser.node("range", "..", start, node, parser.expression(SUM))
    return node


def _places(reader: Reader, node: Node) -> Term:
    if node.kind != "range" or as_range(places := integer_range(reader, node)) is None:
        raise InputError("a family has finitely many members, as in `for i in 1..n`", node.place)
    return places


def _size(variable: _Variable) -> Term:
    ends = None if variable.declared.places is None else as_range(variable.declared.places)
    if ends is None or ends[0] != Num(1):
        raise InputError("an independent family is numbered from 1, as in `1..n`", variable.name.place)
    return ends[1]


def _natural(size: Term) -> list[Term]:
    return [is_integer(size), ge(size, 0)] if isinstance(size, Var) and size != M else []


def _size_facts(declared: Declared) -> list[Term]:
    ends = None if declared.places is None else as_range(declared.places)
    return [] if ends is None else [is_integer(ends[1]), ge(ends[1], 0)] * isinstance(ends[1], Var)


def _repeated(law: Term, variable: _Variable) -> Term:
    """The distribution of a family of independent members, from that of one."""
    index = variable.declared.index
    if index is None or index not in law.free:
        return op("iid", law, _size(variable))
    return op("draws", function_of(index, law), _size(variable))


def _at_each_place(declared: Declared, fact: Term) -> Term:
    if declared.index is None or declared.places is None:
        return fact
    return op("forall", function_of(declared.index, implies(declared.places(declared.index), fact)))


def _set_at_each_place(declared: Declared) -> Term:
    return without_marks(lam(Var("#place") if declared.index is None else declared.index, declared.right))


def _says_something(declared: Declared) -> bool:
    members = declared.right
    return members != Lam(members.type.args[0], TRUE, "x") and space_dimension(members) is None


def _joint(variables: Sequence[_Variable]) -> tuple[list[Source], list[Term]]:
    names = ",".join(one.name.text for one in variables)
    kind = reduce(lambda rest, first: pair_type(first, rest), [one.type for one in reversed(variables)])
    source = Source(Var(names, kind), Var(LAW_MARK + names, distribution_type(kind)))
    facts = []
    for (_, declared, _), value in zip(variables, components(source.outcome, len(variables)), strict=True):
        if _says_something(declared):
            within = declared.right(value if declared.index is None else value(declared.index))
            facts.append(forall(source.outcome, implies(source.can_occur, _at_each_place(declared, within))))
    return [source], facts


def _independent(variables: Sequence[_Variable], are_alike: bool) -> tuple[list[Source], list[Term]]:
    sources, facts = [], []
    for variable in variables:
        name, declared, kind = variable
        law: Term = Var(LAW_MARK + name.text, distribution_type(kind))
        if are_alike:
            if _set_at_each_place(declared) != _set_at_each_place(variables[0].declared):
                raise InputError(
                    "`iid` gives all these one distribution, so they must lie in one set; "
                    "for different ones, write `random independent`",
                    name.place,
                )
            law = Var(LAW_MARK + ",".join(one.name.text for one in variables), law.type)
        elif declared.index is not None:
            law = Var(LAW_MARK + name.text, function_type(REAL, law.type))(declared.index)
        whole = law if declared.index is None else _repeated(law, variable)
        sources.append(Source(Var(name.text, variable.type), whole))
        if _says_something(declared):
            value = Var(f"{name.text}#value", kind)
            within = for_all_in(lam(value, op("carrier", law, value)), declared.right, declared.right)
            facts.append(_at_each_place(declared, within) if declared.index in within.free else within)
    return sources, facts


def _name(reader: Reader, variable: _Variable, value: Term) -> None:
    """A family of numbers from 1 on is a vector. Any other is a function on its places."""
    scope, declared = reader.scope, variable.declared
    within = member_range(reader, declared.right)
    if is_kind("samples", variable.type) or (within is not None and declared.index in within.free):
        raise InputError("a random variable cannot lie in this set", variable.name.place)
    ends = None if declared.places is None else as_range(declared.places)
    if ends is not None and ends[0] == Num(1) and variable.kind == REAL:
        value = as_term(vectors.Vector(ends[1], value))
    elif declared.places is not None:
        anywhere = Lam(variable.kind, TRUE, "x")
        scope.ranges[value] = vectors.maps(declared.places, anywhere if within is None else within)
    elif (size := space_dimension(within)) is not None:
        value = as_term(vectors.Vector(size, value))
    elif within is not None:
        scope.ranges[value] = within
    scope.abbreviate(variable.name, value)
