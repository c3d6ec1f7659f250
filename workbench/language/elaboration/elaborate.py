"""From syntax trees to kernel terms: types, names, operations and comparisons."""

from __future__ import annotations

from ...faults import InputError
from ...kernel import build
from ...kernel.build import conj, negate
from ...kernel.sorts import BOOL, REAL, Type
from ...kernel.terms import Def, Num, Term, Var, op
from ..model.dimensions import compare, finiteness
from ..model.kinds import describe, element_type, is_kind, kind_named
from ..model.setting import D, on
from ..operators import CONNECTIVES
from ..syntax.factors import meant_function
from ..syntax.numerals import read_numeral
from ..syntax.tree import MAX_DEPTH, TOO_DEEP, Node, free_parts
from .ambiguities import written_name
from .applications import application, defined
from .binders import binder
from .calls import call
from .families import class_by_formula, named_class
from .learning import fresh_example, under
from .reader import MAX_COORDINATES, mismatch
from .scope import Scope
from .sets import inclusion, listed_set, membership

MAX_SIZE = 100_000


class Elaborator:
    """Each kind of node has a method `_KIND`."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._measures: dict[Term, tuple[int, int]] = {}
        # The middle of a chain is asked for twice, which would be exponential in nested chains.
        self._done: dict[int, tuple[Node, Term]] = {}

    def within(self, scope: Scope) -> Elaborator:
        return Elaborator(scope)

    def term(self, node: Node) -> Term:
        if id(node) in self._done:
            return self._done[id(node)][1]
        result: Term = getattr(self, f"_{node.kind}")(node)
        height, size = self._measure(result)
        if size > MAX_SIZE:
            raise InputError(
                f"with every `let` and definition written out, this has more than {MAX_SIZE} parts",
                node.place,
            )
        if height > MAX_DEPTH:
            raise InputError(TOO_DEEP, node.place)
        self._done[id(node)] = node, result
        return result

    def typed(self, node: Node, wanted: Type) -> Term:
        result = self._by_position(node, wanted)
        if result is None:
            result = self.term(node)
        if result.type == wanted:
            return result
        advice = ""
        is_undeclared = isinstance(result, Var) and node.kind == "name" and node.text in self.scope.used
        if is_undeclared and wanted == kind_named("hypotheses", self.scope.point):
            among = "H" if self.scope.knows("H") else "hypotheses"
            advice = (
                f"; add `assume {node.text} in {among}`, or bind it with `forall {node.text} in {among}:`"
            )
        elif (wanted, result.type) == (BOOL, REAL):
            advice = "; compare it with something"
        elif is_undeclared:
            advice = f"; say what it is before it is used, with `assume {node.text} in …`"
        raise mismatch(node, result.type, wanted, advice)

    def _by_position(self, node: Node, wanted: Type) -> Term | None:
        """What `D`, `S` and `{}` mean where a distribution, a sample or some set is wanted."""
        scope = self.scope
        if is_kind("distributions", wanted) and scope.setting and scope.is_implicit(node, "D"):
            return on(scope.point, D)
        if is_kind("samples", wanted) and scope.is_implicit(node, "S"):
            return scope.context.hidden("S", "`S`", node)
        if node.kind == "set" and not node.children and (element := element_type(wanted)) is not None:
            return build.listed_set(element, [])
        return None

    def alike(self, left: Node, right: Node) -> tuple[Term, Term]:
        """Two things of one type."""
        if self._takes_any_type(left) and not self._takes_any_type(right):
            second = self.term(right)
            return self.typed(left, second.type), second
        first = self.term(left)
        return first, self.typed(right, first.type)

    def _takes_any_type(self, node: Node) -> bool:
        if node.kind == "name":
            return node.text in ("D", "S") and not self.scope.knows(node.text)
        return node.kind == "set" and not node.children

    def link(self, left: Node, relation: Node, right: Node) -> Term:
        """One comparison of a chain."""
        self._note_numbers(left, relation.text, right)
        is_infinite = [node.is_name("inf") for node in (left, right)]
        if any(is_infinite):
            first = None if is_infinite[0] else self.term(left)
            second = None if is_infinite[1] else self.term(right)
            if finiteness(first) is None and finiteness(second) is None:
                self.term(left if first is None else right)
            return compare(relation.text, first, second)
        if relation.text not in ("eq", "ne"):
            return compare(relation.text, self.typed(left, REAL), self.typed(right, REAL))
        for label, numeral in ((left, right), (right, left)):
            is_label = numeral.kind == "number" and label.kind in ("name", "apply")
            if is_label and (statement := self.term(label)).type == BOOL:
                if numeral.text not in ("0", "1"):
                    raise InputError("a label is 0 or 1", numeral.place)
                return statement if (numeral.text == "1") == (relation.text == "eq") else negate(statement)
        return compare(relation.text, *self.alike(left, right))

    def _note_numbers(self, left: Node, relation: str, right: Node) -> None:
        doubts = self.scope.doubts
        for side, other in ((left, right), (right, left)):
            if side.kind != "name":
                continue
            if relation in ("eq", "ne") and other.kind in ("name", "number"):
                doubts.indices.add(side.text)
            if relation not in ("eq", "ne") or all(part.kind != "name" for part in free_parts(other)):
                doubts.ranged.add(side.text)

    def _measure(self, term: Term) -> tuple[int, int]:
        """The height and the size, with the user's definitions written out."""
        if term not in self._measures:
            if isinstance(term, Def) and term.name not in ("R", "Rhat"):
                parts = [self._measure(term.body)]
            else:
                parts = list(map(self._measure, term.children))
            self._measures[term] = 1 + max((h for h, _ in parts), default=0), 1 + sum(s for _, s in parts)
        return self._measures[term]

    def _number(self, node: Node) -> Term:
        self.scope.doubts.numerals.append(node)
        return Num(read_numeral(node.text, node.place))

    def _string(self, node: Node) -> Term:
        raise InputError('text in quotation marks stands only in `table("file.csv")`', node.place)

    def _name(self, node: Node) -> Term:
        definition = self.scope.definition(node.text)
        if isinstance(definition, InputError):
            raise definition if definition.place else InputError(definition.message, node.place)
        if definition is not None:
            return defined(self, node, definition, ())
        family = None if self.scope.knows(node.text) else named_class(self, node)
        return self.scope.resolve(node) if family is None else family

    def _operation(self, node: Node) -> Term:
        if node.text == "mul":
            self._refuse_unknown_function(*node.children)
        wanted = BOOL if node.text in (*CONNECTIVES, "iff") else REAL
        operands = [self.typed(child, wanted) for child in node.children]
        if node.doubt:
            numbers = frozenset(written_name(v) for v in operands[0].free if v.type == REAL)
            self.scope.doubts.unless_ranged.append((numbers, node))
        if node.text == "plus":
            return operands[0]
        return op("eq" if node.text == "iff" else node.text, *operands)

    def _refuse_unknown_function(self, left: Node, right: Node) -> None:
        """`g(u)` is parsed as a product unless `g` is known to be no number."""
        name = left.children[-1] if left.is_operation("mul") else left
        if name.bracket and self.term(left).type == REAL and self.term(right).type != REAL:
            if meant := meant_function(name.text):
                raise InputError(f"there is no function `{name.text}`; did you mean `{meant}`?", name.place)
            raise InputError(
                f"`{name.text}` is not known as a function here, and a number cannot multiply "
                f"{describe(self.term(right).type)}; declare it, as in `assume {name.text} in X -> R`",
                name.place,
            )

    def _chain(self, node: Node) -> Term:
        parts = node.children
        return conj(*[self.link(*parts[index : index + 3]) for index in range(0, len(parts) - 1, 2)])

    def _bars(self, node: Node) -> Term:
        inside = self.term(node.children[0])
        self.scope.require_finite(inside, "`|H|`", node)
        if inside.type != REAL and element_type(inside.type) is None:
            raise InputError(
                f"bars go round a number, a set or a class, not {describe(inside.type)}", node.place
            )
        return op("abs" if inside.type == REAL else "card", inside)

    def _conditional(self, node: Node) -> Term:
        self.scope.refuse_in_class("`if`", node)
        condition, then, otherwise = node.children
        return op("ite", self.typed(condition, BOOL), *self.alike(then, otherwise))

    def _tuple(self, node: Node) -> Term:
        if node.text != "()":
            raise InputError("an interval stands only after `in`; a point has round brackets", node.place)
        if len(node.children) > MAX_COORDINATES:
            raise InputError(f"a point has at most {MAX_COORDINATES} coordinates", node.place)
        return build.point([self.typed(child, REAL) for child in node.children])

    def _range(self, node: Node) -> Term:
        return build.integer_range(*(self.typed(child, REAL) for child in node.children))

    def _class(self, node: Node) -> Term:
        return class_by_formula(self, node.text, node)

    _set = listed_set
    _in = membership
    _subset = inclusion
    _binder = binder
    _apply = application
    _fresh = fresh_example
    _under = under
    _call = call
