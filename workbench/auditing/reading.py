"""From trees to formulas of the claim language. What is not understood becomes an unknown quantity."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from .events import is_comparison, is_compound, is_event
from .means import Means, constancy, may_be_random
from .members import Member
from .optima import interval_of
from .quadratic import vector_of
from .quantities import Quantity, compared, names_in, quantity
from .shapes import Shape, Shapes
from .signs import EXTREMES, INDICES, ORDERS
from .trees import NOTHING, ONE, ZERO, Tree, bound_by, conditioned, is_euler, plain_name, written
from .unknowns import free_letters, is_indicator, new_name, numbered, renamed, sign_of
from .usage import Usage

_PLAIN_NORMS = {"", "H", r"\mathcal H"}  # the last two of a Hilbert space
_PI = plain_name(r"\pi")
_NOT_PI = Tree("add", "", (ONE, Tree("neg", "", (_PI,))))
_MOST_PLACES = 3
_SETS = ("N", "R", "Z")  # a number may have such a name, but a sequence would hide the set


class Reader:
    """`sides` are all that the link compares. Conditions may be read afterwards, in the same quantities.

    A close reading also looks into probabilities, maxima, functions under a mean and the indices within
    unknown quantities. It makes more links true, but its claims are harder to read and to prove.
    A deep one looks into maxima under a mean too.
    """

    def __init__(
        self, sides: Sequence[Tree], usage: Usage, is_close: bool = False, is_deep: bool = False
    ) -> None:
        self._is_close, self._is_deep = is_close, is_deep
        self.quantities: dict[str, Quantity] = {}
        self._names: dict[object, str] = {}
        self._shapes = Shapes(sides, usage)
        self._indices: dict[str, Tree] = {}  # the bound letters, each with its sum
        self.totals: dict[str, Tree] = {}  # likewise, for all sums that were read
        self._stands_for: dict[str, str] = {}  # the bound letter, for that of each member
        self._in_mean, self._reserved = False, set[str]()
        nodes = [node for side in sides for node in side.nodes]
        norms = {node.parts[1].key for node in nodes if node.kind == "norm"}
        self._plain_norms = _PLAIN_NORMS - usage.matrices - ({""} if usage.called("general") else set())
        self._has_two_norms = len(norms) > 1
        # Beside 1 - pi, or compared with 0 or 1, it is a probability.
        self._has_pi = _NOT_PI not in nodes and not (_PI in sides and {ZERO, ONE} & {*sides})
        sums = [node for node in nodes if node.kind == "binder" and node.text in ("sum", "prod")]
        self._ranges = {
            (t.parts[0].parts[0], t.parts[0].parts[1], t.parts[1])
            for t in sums
            if t.parts[0].text == "="
            and t.parts[1].kind in ("name", "number")
            and t.parts[1].text != r"\infty"
        }
        self._sets = {
            _members(node.parts[0])
            for node in nodes
            if node.kind == "binder" and node.parts[0].text == r"\in"
        }
        self._sequences = {
            (name.text, name.parts[1].key)
            for total in sums
            for name in total.parts[2].nodes
            if name.kind == "name" and name.parts[0].letters & {*bound_by(total.parts[0])}
        }
        self._means = Means(sides, is_close, usage)

    @property
    def is_conditional(self) -> bool:
        return self._means.over is not None and "|" in self._means.over.text

    def quantities_in(self, formula: Tree) -> dict[str, Quantity]:
        names = names_in(formula)
        return {name: one for name, one in self.quantities.items() if name in names}

    def statement(self, sign: str, left: Tree, right: Tree) -> Tree:
        if sign in ("iff", "implies"):
            return Tree("logic", sign, (self.event(left), self.event(right)))
        return compared(sign, self.number(left), self.number(right))

    def condition(self, sign: str, left: Tree, right: Tree) -> Tree:
        """What is said of `x_i` is said for every term of the sum over `i`."""
        letters = left.letters | right.letters
        subscripts = {node.parts[0].text for node in (*left.nodes, *right.nodes) if node.kind == "name"}
        self._indices = {
            letter: total
            for letter, total in self.totals.items()
            if (letter in subscripts or (letter in letters and not total.text))
            and all(node.kind != "index" for limit in total.parts[1:] for node in limit.nodes)
        }
        formula, totals, self._indices = self.statement(sign, left, right), self._indices.values(), {}
        for total in totals:
            formula = Tree("every", "", (*total.parts, formula))
        return formula

    def constants(self, goal: Tree) -> Iterator[str]:
        """The conditions that say what it takes to be constant under the means of a goal."""
        under = set[str]().union(*(names_in(node) for node in goal.nodes if node.kind == "mean"))
        over = self._means.over
        for one in self.quantities.values():
            source = vector_of(one.source)
            is_fixed = one.name in under and not one.is_random and source.kind in ("name", "apply")
            if over and is_fixed and may_be_random(source, over):
                yield constancy(source, over)

    def admit(self, member: Member) -> Tree:
        """From now on its letter is a place in the range of its supremum. Gives the condition for that."""
        size = self.unknown(Tree("other", "terms", (_members(member.below), NOTHING)))
        name = new_name(member.name, self.quantities)
        self.quantities[name] = Quantity(name, member.name, sign="count")
        self._indices = self._indices | {member.letter: Tree("binder", "", (quantity(name), ONE, size))}
        self._stands_for[member.letter] = member.name.letter
        return compared("<=", quantity(name), size)

    def event(self, tree: Tree) -> Tree:
        if tree.kind == "connective":
            return Tree("logic", tree.text, tuple(map(self.event, tree.parts)))
        if is_compound(tree) and (formula := self._total(tree, is_vector=False)).kind == "binder":
            return formula
        if not is_comparison(tree):
            return compared("=", self.unknown(Tree("other", "event", (tree,))), ONE)
        sides = pairwise(map(self.number, tree.parts))
        links = [compared(ORDERS[sign], *pair) for sign, pair in zip(tree.text.split(), sides, strict=True)]
        return links[0] if len(links) == 1 else Tree("logic", "and", tuple(links))

    def number(self, tree: Tree) -> Tree:
        parts, shape = tree.parts, self._shapes.of
        is_random = self._is_random(tree)
        is_opaque = is_random and not self._is_close
        match tree.kind:
            case "number":
                return tree
            case "name":
                return self._name(tree)
            case "function" if tree.text == "abs" and parts[0] in self._sets:
                return self.unknown(Tree("other", "terms", (parts[0], NOTHING)))
            case "add" if all(
                node.kind != "dots" for part in parts for node in (part, *part.parts[: part.kind == "neg"])
            ):
                return replace(tree, parts=tuple(map(self.number, parts)))
            case "neg":
                return replace(tree, parts=(self.number(parts[0]),))
            case "mul" if all(part.kind != "dots" for part in parts):
                return self._product(tree)
            case "div" if shape(parts[1]) == Shape.NUMBER and (
                self._is_close or not self._is_random(parts[1])
            ):
                return replace(tree, parts=tuple(map(self.number, parts)))
            case "pow" if is_euler(parts[0]) and not is_opaque and shape(parts[1]) == Shape.NUMBER:
                return Tree("function", "exp", (self.number(parts[1]),))
            case "pow" if shape(tree) == shape(parts[0]) == Shape.NUMBER and (
                not is_opaque or parts[1].text.isdigit()
            ):
                return replace(tree, parts=tuple(map(self.number, parts)))
            case "function" if not is_opaque and all(
                shape(part) == Shape.NUMBER and _is_term(part) for part in parts
            ):
                return replace(tree, parts=tuple(map(self.number, parts)))
            case "function" if tree.text == "abs" and not is_random and shape(parts[0]) == Shape.COLUMN:
                return Tree("function", "norm", (self.vector(parts[0]),))
            case "apply" if self._is_close and is_indicator(tree) and is_event(parts[1]):
                return Tree("function", "indicator", (self.event(parts[1]),))
            case "norm" if not is_random and self._is_euclidean(parts[1]):
                return Tree("function", "norm", (self.vector(parts[0]),))
            case "dot" if not is_random:
                return Tree("function", "dot", tuple(map(self.vector, parts)))
            case "other" if tree.text == "_" and parts[0].kind == "dot" and self._is_euclidean(parts[1]):
                return self.number(parts[0])
            case "binder" if tree.text == "sum":
                return self._total(tree, is_vector=False)
            case "binder" if not self._in_mean and shape(tree) == Shape.NUMBER and interval_of(tree):
                return self._optimum(tree)
            case "binder" if (
                (self._is_deep or not (is_opaque if tree.text == "prod" else is_random))
                and shape(tree) == Shape.NUMBER
                and _is_term(parts[2])
            ):
                varies = not free_letters(parts[2]).isdisjoint(bound_by(parts[0]))  # else it does so unseen
                if tree.text == "prod" or (self._is_close and tree.text in EXTREMES and varies):
                    return self._total(replace(tree, text=EXTREMES.get(tree.text, "prod")), is_vector=False)
            case "mean" if self._means.is_read(tree):
                outer, self._in_mean = self._in_mean, True
                body = (self.event if tree.text == "Pr" else self.number)(conditioned(tree)[0])
                self._in_mean = outer
                return Tree("mean", tree.text, (body,))
        return self.unknown(tree)

    def _is_euclidean(self, subscript: Tree) -> bool:
        return subscript.text == "2" or (written(subscript) in self._plain_norms and not self._has_two_norms)

    def _is_random(self, tree: Tree) -> bool:
        if not self._in_mean or tree.key in self._means.fixed or self._means.is_read(tree):
            return False
        if tree.kind in ("add", "neg", "mul", "div", "pow", "function", "number"):
            return any(map(self._is_random, tree.parts))
        return not (is_euler(tree) or self._index(tree) or tree.text == r"\pi")

    def _index(self, tree: Tree) -> Tree | None:
        return (
            self._indices.get(tree.text) if tree.kind == "name" and tree.parts == (NOTHING, NOTHING) else None
        )

    def _name(self, tree: Tree) -> Tree:
        if (total := self._index(tree)) and total.text:
            return total.parts[0]
        if is_euler(tree):
            return Tree("function", "exp", (ONE,))
        if tree == _PI and self._has_pi:
            return Tree("constant", "pi")
        return self.unknown(tree)

    def _product(self, tree: Tree) -> Tree:
        numbers = [part for part in tree.parts if self._shapes.of(part) == Shape.NUMBER]
        arrays = [part for part in tree.parts if self._shapes.of(part) != Shape.NUMBER]
        factors = list(map(self.number, numbers))
        if len(arrays) == 1:
            factors.append(self.number(arrays[0]))
        elif arrays:
            word = Tree("mul", "", tuple(arrays))
            turned = next((n for n, part in enumerate(arrays) if part.kind != "transposed"), 0)
            left, right = [part.parts[0] for part in reversed(arrays[:turned])], arrays[turned:]
            left, right = (left, right) if turned else (arrays[:1], arrays[1:])
            are_vectors = all(self._shapes.of_product(side) == Shape.COLUMN for side in (left, right))
            if are_vectors and not self._is_random(word):
                sides = (self.vector(Tree("mul", "", tuple(side))) for side in (left, right))
                factors.append(Tree("function", "dot", tuple(sides)))
            else:
                factors.append(self.unknown(word))
        return factors[0] if len(factors) == 1 else Tree("mul", "", tuple(factors))

    def vector(self, tree: Tree) -> Tree:
        parts = tree.parts
        match tree.kind:
            case "add" | "neg" if all(part.kind not in ("dots", "number") for part in parts):
                return replace(tree, parts=tuple(map(self.vector, parts)))
            case "div" if self._shapes.of(parts[1]) == Shape.NUMBER and parts[0].kind != "number":
                return replace(tree, parts=(self.vector(parts[0]), self.number(parts[1])))
            case "mul":
                arrays = [part for part in parts if self._shapes.of(part) != Shape.NUMBER]
                arrays = arrays or [part for part in parts[-1:] if all(map(_is_coefficient, parts[:-1]))]
                if arrays:
                    own = (
                        self.vector(arrays[0])
                        if len(arrays) == 1
                        else self.unknown(Tree("mul", "", tuple(arrays)), True)
                    )
                    numbers = [self.number(part) for part in parts if part not in arrays]
                    return Tree("mul", "", (*numbers, own)) if numbers else own
            case "binder" if tree.text == "sum":
                return self._total(tree, is_vector=True)
        return self.unknown(tree, is_vector=True)

    def _optimum(self, tree: Tree) -> Tree:
        letter, enclosing = tree.parts[0].parts[0], self._indices
        index = Tree("index", new_name(letter, self._taken))
        self._reserved.add(index.text)
        self._indices = enclosing | {letter.text: Tree("binder", tree.text, (index,))}
        body, self._indices = self.number(tree.parts[2]), enclosing
        name = "sup" if EXTREMES[tree.text] == "max" else "inf"
        return Tree("optimum", name, (index, Tree("constant", interval_of(tree)), body))

    @property
    def _taken(self) -> set[str]:
        return {*self._reserved, *self.quantities, *(total.parts[0].text for total in self._indices.values())}

    def _total(self, tree: Tree, is_vector: bool) -> Tree:
        """A sum whose range is not two limits is read as one of unknown length."""
        below, above, body = tree.parts
        letters = list(dict.fromkeys(bound_by(below)))
        has_limits = below.kind == "list" and below.text == "=" and above is not NOTHING and len(letters) == 1
        is_series = r"\infty" in above.letters
        has_unknown_terms = any(
            node.kind == "apply" or (node.kind == "name" and node.parts[0].letters) for node in body.nodes
        )
        if not letters or (is_series and (has_unknown_terms or not has_limits)):
            return self.unknown(tree, is_vector)
        index_of = below.parts[0] if below.text == "=" else below
        is_bare = above is NOTHING and index_of.text in INDICES and index_of.parts == (NOTHING, NOTHING)
        others = [limits for letter, *limits in self._ranges if letter == index_of]
        if is_bare and not (others or self._indices or any(node.kind == "binder" for node in body.nodes)):
            others = [[*limits] for limits in {one[1:] for one in self._ranges} if index_of in body.nodes]
        others = [limits for limits in others if below.text != "=" or limits[0] == below.parts[1]]
        if len(others) == 1 and above is NOTHING:  # as another sum with this index
            (first, last), has_limits = others[0], True
            limits = self.number(first), self.number(last)
        elif has_limits:
            limits = self.number(below.parts[1]), Tree("constant", "inf") if is_series else self.number(above)
        else:
            outer, self._in_mean = self._in_mean, False
            has_limits = is_bare and tree.text in ("sum", "prod") and index_of == below
            limits = ONE, self.unknown(Tree("other", "terms", (_members(below), above)))
            self._in_mean = outer
        used = {total.parts[0].text for total in self._indices.values()}
        wanted = letters[0] if re.fullmatch("[a-df-z]", letters[0]) else "j"
        index = Tree(
            "index", next(name for name in numbered(wanted) if name not in (*used, *self.quantities))
        )
        total = Tree("binder", tree.text, (index, *limits))
        # In a sum over a set, the letter is no number but stands for a member.
        enclosing = self._indices
        self._indices = enclosing | dict.fromkeys(letters, replace(total, text=tree.text * has_limits))
        self.totals |= {letters[0]: self._indices[letters[0]]} if len(letters) == 1 else {}
        inside = (self.vector if is_vector else self.event if is_compound(tree) else self.number)(body)
        self._indices = enclosing
        return replace(total, parts=(*total.parts, inside))

    def unknown(self, tree: Tree, is_vector: bool = False) -> Tree:
        """Equal wherever it is written alike. Under a sum whose index it mentions, it is a sequence."""
        is_random = self._is_random(tree)
        places: list[Tree] = []
        if not is_random and (self._is_close or tree.kind == "name"):
            pattern = self._without_places(tree, places)
            tree, places = (pattern, places) if len(places) <= _MOST_PLACES else (tree, [])
        mentioned = [letter for letter in self._indices if letter in free_letters(tree)]
        totals = list(dict.fromkeys(self._indices[letter] for letter in mentioned))
        indices = [*map(self.number, places), *(total.parts[0] for total in totals)]
        # The members of two sets have nothing to do with one another, though both are numbered from 1.
        limits = tuple(total.parts[1:] for total in totals if is_random or not total.text)
        marks = {
            letter: f"#{number}.{place}"
            for number, total in enumerate(totals)
            for place, letter in enumerate(one for one, own in self._indices.items() if own == total)
        }
        key = renamed(tree, marks).key, is_vector, is_random, limits
        if key not in self._names:
            tree = renamed(tree, self._stands_for) if tree.letters & self._stands_for.keys() else tree
            taken = self._taken.union(_SETS if indices or is_vector else ())
            name = self._names[key] = new_name(tree, taken, self._indices)
            family = totals[0] if is_random and totals else None
            self.quantities[name] = Quantity(
                name, tree, len(indices), is_vector, is_random, family, sign_of(tree)
            )
        return quantity(self._names[key], *indices)

    def _without_places(self, tree: Tree, places: list[Tree]) -> Tree:
        """With a dot for each index of a sequence. The indices are added to `places`."""
        if tree.kind == "name":
            below = tree.parts[0]
            is_pair = below.text == "," or (below.kind == "mul" and below.parts[0].kind == "name")
            own = below.parts if is_pair else (below,)
            is_numbered = all(self._indices[letter].text for letter in below.letters & self._indices.keys())
            if (tree.text, tree.parts[1].key) in self._sequences and all(map(_is_place, own)) and is_numbered:
                places += own
                return replace(tree, parts=(Tree("dots", r"\cdot " * len(own)), tree.parts[1]))
        if tree.kind in ("name", "binder", "mean", "label"):  # these may bind the letter anew
            return tree
        return replace(tree, parts=tuple(self._without_places(part, places) for part in tree.parts))


def _members(below: Tree) -> Tree:
    return below.parts[1] if below.text == r"\in" else below


def _is_term(tree: Tree) -> bool:
    return (
        tree.kind not in ("list", "nothing", "dots")
        and not (tree.kind == "other" and tree.text == r"\{")
        and not (tree.kind == "name" and "cal" in tree.text)
    )


def _is_coefficient(tree: Tree) -> bool:
    return all(re.fullmatch(r"\\[a-z]+|[ijty]", letter) for letter in tree.letters) or tree.kind == "div"


def _is_place(index: Tree) -> bool:
    """`t`, `1` or `t + 1`."""
    terms = [
        part.parts[0] if part.kind == "neg" else part
        for part in (index.parts if index.kind == "add" else [index])
    ]
    return all(
        term.text.isdigit()
        or (term.kind == "name" and len(term.text) == 1 and term.parts == (NOTHING, NOTHING))
        for term in terms
    )
