"""The steps of a proof, and the blocks that indentation makes of them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...faults import InputError, Place
from ...kernel.build import TRUE, conj
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import Op, Term, Var
from ..model.claims import (
    RULES,
    Case,
    Cases,
    Chain,
    Cite,
    Fix,
    Formula,
    Have,
    Link,
    Obtain,
    Reference,
    Step,
    Suppose,
    Take,
)
from ..model.kinds import describe, kind_named
from ..model.randomness import RandomLine
from ..syntax.binder_grammar import Ranges
from ..syntax.lines import Line
from ..syntax.names import FUNCTIONS, RESERVED
from ..syntax.parser import Parser
from ..syntax.tokens import RELATIONS, stretch
from ..syntax.tree import Cursor, Node
from .binders import abstracted, introduce
from .definitions import read_parameters
from .elaborate import Elaborator
from .matrix_terms import as_matrix
from .random_lines import read_draw
from .scope import Scope
from .vector_terms import as_vector, entries_of

MAX_BLOCK_DEPTH = 20

_STEP_WORDS = ("fix", "suppose", "take", "obtain", "case", "draw")
_Groups = deque[list[Line]]  # each step that is yet to be read: its first line, and those of further links


def after_word(line: Line, scope: Scope) -> Parser:
    """A parser for what follows the line's first word."""
    parser = Parser(line.tokens, line.place, scope)
    parser.take()
    return parser


def read_label(cursor: Cursor, what: str) -> str:
    """The name of a claim or a step, exactly as written."""
    token = cursor.next
    if token.kind != "name":
        raise cursor.missing(f"the name of the {what}")
    if token.text in RESERVED:
        raise InputError(f"`{token.text}` is a reserved word; give the {what} another name", token.place)
    if token.text in RULES:
        raise InputError(f"`{token.text}` is the name of a rule; give the {what} another name", token.place)
    return cursor.take().written


def _value_for(name: Node, node: Node, elaborator: Elaborator) -> Term:
    """The right side of `NAME = …`, where `D = D` and `S = S` speak of the setting."""
    scope, kind = elaborator.scope, {"D": "distributions", "S": "samples"}.get(name.text)
    if kind and scope.setting and node.is_name(name.text) and not scope.knows(node.text):
        return elaborator.typed(node, kind_named(kind, scope.point))
    return elaborator.term(node)


def _equations(parser: Parser, word: str) -> Iterator[tuple[Node, Ranges, Node]]:
    """`a = …; b(t) = …`, each parsed once the one before it has its meaning."""
    is_last = False
    while not is_last:
        name = parser.name(f"a name after `{word}`")
        if name.text in FUNCTIONS:
            raise InputError(f"`{name.text}` is a function; choose another name", name.place)
        parameters = read_parameters(parser) if word == "let" else []
        parser.expect("=", "after the name")
        with parser.binding(parameters):
            node = parser.expression()
        is_last = not parser.goes_on()
        if is_last:
            parser.finish()
        yield name, parameters, node


def read_let(parser: Parser, elaborator: Elaborator) -> None:
    scope = elaborator.scope
    for name, parameters, node in _equations(parser, "let"):
        (scope.with_parameters.add if parameters else scope.with_parameters.discard)(name.text)
        # A `let` may mention the sample anywhere, since each use of it is checked.
        with scope.block(), scope.context.refusing_sample(""):
            bound = [introduce(elaborator, parts, scope.bind) for parts in parameters]
            value = elaborator.term(node)
        for variable, members, _ in reversed(bound):
            value = abstracted(elaborator, variable, members, value)
        scope.abbreviate(name, value)


class ProofReader:
    def __init__(self, elaborator: Elaborator) -> None:
        self.elaborator, self.scope = elaborator, elaborator.scope
        self.step_names: frozenset[str] = frozenset()
        self.depth = 0
        self.draws: list[RandomLine] = []

    def read(self, lines: Sequence[Line]) -> tuple[Step, ...]:
        return self._steps(deque(_grouped(lines)))

    def _word(self, line: Line) -> str:
        """The word that makes this a special step. A claim may also have a number called `case`."""
        if line.word in _STEP_WORDS and not self.scope.knows(line.word):
            after = after_word(line, self.scope).next
            is_number = after.means(*RELATIONS, *"*/^", "in") or (
                line.word == "draw" and after.kind == "symbol"
            )
            return "" if is_number else line.word
        return line.word if line.word in ("let", "cite") else ""

    def _steps(self, groups: _Groups) -> tuple[Step, ...]:
        steps: list[Step] = []
        cases: list[Case] = []
        while groups:
            first, *links = groups.popleft()
            word = self._word(first)
            if word and links:
                raise InputError(
                    f"a chain cannot go on from a `{word}`; start it with a term", links[0].place
                )
            if cases and word != "case":
                raise InputError(
                    "cases end their block; indent this step under a `case`, or put the cases under a `have`",
                    first.place,
                )
            parser = after_word(first, self.scope)
            match word:
                case "let":
                    read_let(parser, self.elaborator)
                case "draw":
                    self.draws.append(read_draw(parser, self.elaborator)[0])
                case "cite":
                    steps.append(Cite(self._step_name(parser), self._formula(parser.final_expression())))
                case "fix":
                    steps += self._fix(parser)
                case "suppose":
                    nodes = parser.statements()
                    parser.finish()
                    steps += [Suppose(self._formula(node)) for node in nodes]
                case "take":
                    steps += self._take(parser)
                case "obtain":
                    steps.append(self._obtain(parser))
                case "case":
                    cases.append(Case(self._formula(parser.final_expression()), self._block(first, groups)))
                case _:
                    steps.append(self._assertion(first, links, groups))
        return (*steps, Cases(tuple(cases))) if cases else tuple(steps)

    def _block(self, opening: Line, groups: _Groups) -> tuple[Step, ...]:
        """The steps that are indented under this line."""
        inside: _Groups = deque()
        while groups and groups[0][0].indent > opening.indent:
            inside.append(groups.popleft())
        if self.depth >= MAX_BLOCK_DEPTH:
            raise InputError(f"this block is nested more than {MAX_BLOCK_DEPTH} deep", opening.place)
        outer = self.step_names, self.depth
        self.depth += 1
        with self.scope.block():
            steps = self._steps(inside)
        self.step_names, self.depth = outer
        if not steps:
            raise InputError(f"this `{opening.word}` has no steps; indent them under it", opening.place)
        return steps

    def _formula(self, node: Node) -> Formula:
        return self._step(self.elaborator.typed(node, BOOL), node.place)

    def _step(self, term: Term, place: Place) -> Formula:
        return Formula(term, place, sources=self.scope.context.current.sources)

    def _introduced(self, ranges: Ranges) -> tuple[tuple[Var, ...], list[Term]]:
        """New variables, and what their ranges say of them."""
        found = [introduce(self.elaborator, parts, self.scope.fix) for parts in ranges]
        guards = [one.guard for one in found if one.guard is not None and one.guard != TRUE]
        return tuple(one.variable for one in found), guards

    def _fix(self, parser: Parser) -> list[Fix]:
        steps: list[Fix] = []
        while not steps or parser.goes_on():
            start, ranges = parser.at, parser.ranges()
            variables, guards = self._introduced(ranges)
            steps.append(Fix(variables, Formula(conj(*guards), parser.since(start))))
        parser.finish()
        return steps

    def _take(self, parser: Parser) -> Iterator[Take]:
        for name, _, node in _equations(parser, "take"):
            value = _value_for(name, node, self.elaborator)
            self.scope.take(name, value)
            yield Take(entries_of(value), stretch(name.place, node.place))

    def _obtain(self, parser: Parser) -> Obtain:
        start, ranges = parser.at, parser.ranges()
        parser.expect(":", "before what the value satisfies")
        with parser.binding(ranges):
            node = parser.expression()
        place = parser.since(start)
        by = self._references(parser)  # first, since it cannot speak of what is yet to be obtained
        variables, guards = self._introduced(ranges)
        return Obtain(variables, Formula(conj(*guards, self.elaborator.typed(node, BOOL)), place), by)

    def _step_name(self, parser: Parser) -> str:
        place, name = parser.next.place, read_label(parser, "step")
        if name in self.step_names:
            raise InputError(f"this proof already has a step called `{name}`", place)
        self.step_names |= {name}
        parser.expect(":", "after the name of the step")
        return name

    def _assertion(self, line: Line, link_lines: Sequence[Line], groups: _Groups) -> Step:
        parser = Parser(line.tokens, line.place, self.scope)
        name = self._step_name(parser) if parser.accept("have") and parser.ahead(1).means(":") else None
        node = parser.expression()
        if not link_lines:
            formula = self._step(self._stated(node, parser), node.place)
            by = self._references(parser)
            if line.word == "have" and not by and groups and groups[0][0].indent > line.indent:
                return Have(name, formula, (), self._block(line, groups))
            term = formula.term
            is_link = isinstance(term, Op) and term.name in ("eq", "lt", "le", "gt", "ge")
            if name is None and node.kind == "chain" and is_link and term.children[0].type == REAL:
                return Chain((Link(replace(formula, place=_link_place(node)), by),))
            return Have(name, formula, by)
        left, *rest = node.children if node.kind == "chain" else (node,)
        if not rest and parser.next.means("by"):
            raise InputError("`by` belongs to a link of the chain, not to its first term", parser.next.place)
        links = self._links(left, rest, parser)
        for link_line in link_lines:
            parser = Parser(link_line.tokens, link_line.place, self.scope)
            left, rest = rest[-1] if rest else left, parser.links()
            links += self._links(left, rest, parser)
        return Chain(tuple(links), name)

    def _stated(self, node: Node, parser: Parser) -> Term:
        if not parser.next.means("by"):
            parser.finish()
        term = self.elaborator.term(node)
        if term.type != BOOL:
            raise InputError(
                f"a step must be a statement, but this is {describe(term.type)}; "
                "to make it a chain, start the next line with `=`, `<=`, `<`, `>=` or `>`",
                node.place,
            )
        return term

    def _links(self, left: Node, rest: Sequence[Node], parser: Parser) -> list[Link]:
        """The links on one line, which share its `by`."""
        by = self._references(parser)
        links = []
        for relation, right in zip(rest[::2], rest[1::2], strict=True):
            if relation.text == "ne":
                raise InputError("`!=` cannot be a link of a chain; state it with `have`", relation.place)
            first = self.elaborator.term(left)
            if relation.text != "eq" or not (as_vector(first) or as_matrix(first)):
                self.elaborator.typed(left, REAL)
            term = self.elaborator.link(left, relation, right)
            links.append(Link(self._step(term, stretch(relation.place, right.place)), by))
            left = right
        return links

    def _references(self, parser: Parser) -> tuple[Reference, ...]:
        """The rest of the line: nothing, or `by` and its names."""
        found: list[Reference] = []
        while parser.accept("," if found else "by"):
            start = parser.at
            if parser.next.kind != "name" or parser.next.text in RESERVED:
                raise parser.missing("the name of a rule, a step or a claim")
            name = parser.take().written
            found.append(Reference(name, self._values(parser), parser.since(start)))
        parser.finish()
        return tuple(found)

    def _values(self, parser: Parser) -> tuple[tuple[str, Term], ...]:
        opening = parser.accept("(")
        values: dict[str, Term] = {}
        while opening and (not values or parser.accept(",")):
            name = parser.name("a variable to set, as in `eps = eps/2`")
            if name.text in values:
                raise InputError(f"`{name.text}` is set twice", name.place)
            parser.expect("=", "after the variable")
            values[name.text] = entries_of(_value_for(name, parser.expression(), self.elaborator))
        if opening:
            parser.close(opening)
        return tuple(values.items())


def _link_place(chain: Node) -> Place:
    _, relation, right = chain.children
    return chain.place if relation.place.line == chain.place.line else stretch(relation.place, right.place)


def _grouped(lines: Sequence[Line]) -> list[list[Line]]:
    """Each step's first line, with the lines of its further links."""
    groups: list[list[Line]] = []
    for line in lines:
        if line.word != "by" and not line.tokens[0].means(*RELATIONS):
            groups.append([line])
            continue
        _check_goes_on(line, [group[0] for group in groups])
        if line.word == "by":
            groups[-1][-1] = replace(groups[-1][-1], scanned=groups[-1][-1].tokens + line.tokens)
        else:
            groups[-1].append(line)
    return groups


def _check_goes_on(line: Line, earlier: Sequence[Line]) -> None:
    """A link or a `by` belongs to the step before it, so it may not stand outside that step's block."""
    if not earlier:
        raise InputError(
            "a proof starts with a term or a statement, on which this line can go on", line.place
        )
    indent = earlier[-1].indent
    for step in reversed(earlier):
        if indent < line.indent:
            return
        if step.indent < indent and step.word in ("have", "case") and line.indent <= step.indent:
            raise InputError(
                f"this line goes on from line {earlier[-1].place.line}; indent it under that step", line.place
            )
        indent = min(indent, step.indent)
