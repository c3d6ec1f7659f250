"""From syntax trees to kernel terms: types, names, operations and comparisons."""

from __future__ import annotations

from ...faults import InputError
from ...kernel import build
from ...kernel.build import conj, negate
from ...kernel.sorts import BOOL, REAL, Type
from ...kernel.terms import Def, Lam, Num, Term, Var, op
from ..model.dimensions import compare, finiteness
from ..model.kinds import SEQUENCE, describe, element_type, is_kind, kind_named
from ..model.matrices import DEFINITIONS
from ..model.setting import D, on
from ..model.strictness import without_marks
from ..model.vectors import is_built_in
from ..operators import CONNECTIVES
from ..syntax.factors import meant_function
from ..syntax.names import SET_OPERATIONS
from ..syntax.numerals import read_numeral
from ..syntax.tree import MAX_DEPTH, TOO_DEEP, Node, free_parts
from . import matrix_terms, vector_terms
from .ambiguities import written_name
from .applications import application, defined, in_range
from .averaging import over_draws, over_names
from .binders import binder
from .calls import call
from .families import class_by_formula, named_class
from .learning import own_size, sample_part, under
from .matrix_terms import as_matrix
from .reader import MAX_COORDINATES, mismatch
from .scope import Scope
from .sets import inclusion, integer_range, listed_set, membership, require_range, set_operation
from .vector_terms import as_vector, is_zero

MAX_SIZE = 100_000
_TRUTHS = Lam(BOOL, build.TRUE, "x")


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
        if as_matrix(result) is not None:
            raise mismatch(node, "a matrix", wanted if wanted in (REAL, BOOL) else "something else")
        if result.type == wanted:
            if self.scope.sizes:
                self._require_usual_size(result, node)
            return result
        if (point := vector_terms.converted(result, wanted)) is not None:
            return point
        if wanted == REAL and result.type == SEQUENCE and as_vector(result) is not None:
            raise mismatch(node, "a vector", wanted)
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

    def _require_usual_size(self, sample: Term, node: Node) -> None:
        """Of a sample, or of the samples that a written-out function gives."""
        sample = without_marks(sample)
        while isinstance(sample, Lam) and not is_kind("samples", sample.type):
            sample = build.open_function(sample)[1]
        size = own_size(self, sample) if is_kind("samples", sample.type) else None
        if size is not None and size != self.scope.context.current.values.get("m"):
            raise InputError(
                "a sample of `m` examples must stand here, but this one has a size of its own", node.place
            )

    def _by_position(self, node: Node, wanted: Type) -> Term | None:
        """What `D`, `S` and `{}` mean where a distribution, a sample or some set is wanted."""
        scope = self.scope
        if is_kind("distributions", wanted) and scope.setting and scope.is_implicit(node, "D"):
            return on(scope.point, D)
        if is_kind("samples", wanted) and scope.is_implicit(node, "S"):
            return scope.context.hidden("S", "`S`", node)
        if is_kind("examples", wanted) and node.kind == "name" and not scope.knows(node.text):
            whole, _, below = node.text.partition("_")
            if whole == "S" and below.isalnum() and scope.is_implicit(node._replace(text=whole), whole):
                index = node._replace(kind="number" if below.isdigit() else "name", text=below)
                return sample_part(self, node, whole, index)
        if node.kind == "set" and not node.children and (element := element_type(wanted)) is not None:
            scope.read_as_set(wanted, node)
            return build.listed_set(element, [])
        return None

    def alike(self, left: Node, right: Node) -> tuple[Term, Term]:
        """Two things of one type."""
        if self._takes_any_type(left) and not self._takes_any_type(right):
            second = self.term(right)
            return self.typed(left, second.type), second
        first = self.typed(left, self.term(left).type)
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
        if any(as_matrix(self.term(side)) for side in (left, right) if not self._takes_any_type(side)):
            return matrix_terms.comparison(self, left, relation.text, right)
        if self._are_vectors(left, right):
            return vector_terms.comparison(self, left, relation.text, right)
        sides = self.alike(left, right)
        if any(self.scope.signature(side)[1] not in (None, _TRUTHS) for side in sides):
            raise InputError(
                "compare the values of these functions, as in `forall t in N: a[t] = b[t]`", relation.place
            )
        return compare(relation.text, *sides)

    def _are_vectors(self, *nodes: Node) -> bool:
        """Two points are equal as they always were, but a point is compared with a vector entry by entry."""
        terms = [self.term(node) for node in nodes if not self._takes_any_type(node)]
        found = [term for term in terms if as_vector(term) is not None]
        return any(term.type == SEQUENCE for term in found) or bool(found and any(map(is_zero, nodes)))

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
            if (
                isinstance(term, Def)
                and term.name not in ("R", "Rhat")
                and not (is_built_in(term) or term in DEFINITIONS)
            ):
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
        if family is not None:
            return family
        value = self.scope.resolve(node)
        return in_range(self, value, self.scope.ranges.get(value)) if isinstance(value, Var) else value

    def _operation(self, node: Node) -> Term:
        if node.text in SET_OPERATIONS:
            return set_operation(self, node)
        if node.text == "mul":
            if (inner := vector_terms.inner_product(self, node)) is not None:
                return inner
            self._refuse_unknown_function(*node.children)
        is_arithmetic = node.text not in (*CONNECTIVES, "iff")
        if is_arithmetic and (found := matrix_terms.operation(self, node)) is not None:
            return found
        if is_arithmetic and any(as_vector(self.term(child)) is not None for child in node.children):
            return vector_terms.arithmetic(self, node)
        operands = [self.typed(child, REAL if is_arithmetic else BOOL) for child in node.children]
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
            if as_vector(self.term(right)) is not None:
                if name.bracket.refusal and name.text not in self.scope.numbers:
                    advice = f"add `assume {name.text} in R^d -> R`, or write `*` for a product"
                    raise InputError(f"`{name.text}` is not known as a function here; {advice}", name.place)
                return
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
        if as_vector(inside) is not None:
            raise InputError("write the length of a vector as `norm(u)` or `‖u‖`", node.place)
        if inside.type != REAL and element_type(inside.type) is None:
            raise InputError(
                f"bars go round a number, a set or a class, not {describe(inside.type)}", node.place
            )
        self.scope.read_as_set(inside.type, node)
        return op("abs" if inside.type == REAL else "card", inside)

    def _conditional(self, node: Node) -> Term:
        self.scope.refuse_in_class("`if`", node)
        condition, then, otherwise = node.children
        test = self.typed(condition, BOOL)
        if not self._are_vectors(then, otherwise):
            one, other = self.alike(then, otherwise)
            for value, child in ((one, then), (other, otherwise)):
                require_range(self, value, None, child)
            return op("ite", test, one, other)
        first, second = vector_terms.two_vectors(self, then, otherwise)
        return vector_terms.as_term(first._replace(entries=op("ite", test, first.entries, second.entries)))

    def _tuple(self, node: Node) -> Term:
        if node.text != "()":
            raise InputError("an interval stands only after `in`; a point has round brackets", node.place)
        if len(node.children) > MAX_COORDINATES:
            raise InputError(f"a point has at most {MAX_COORDINATES} coordinates", node.place)
        return build.point([self.typed(child, REAL) for child in node.children])

    def _class(self, node: Node) -> Term:
        return class_by_formula(self, node.text, node)

    _range = integer_range
    _set = listed_set
    _in = membership
    _subset = inclusion
    _binder = binder
    _apply = application
    _fresh = over_names
    _drawn = over_draws
    _under = under
    _call = call
