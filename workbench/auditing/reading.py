"""From trees to formulas of the claim language. What is not understood becomes an unknown quantity."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

from ..language.syntax.names import FUNCTIONS, GREEK, RESERVED, UNRESERVED_FUNCTIONS, canonical
from .quantities import Quantity, compared, quantity
from .shapes import Shape, Shapes
from .signs import NEVER_RANDOM, OFTEN_RANDOM, ORDERS
from .trees import NOTHING, Tree, bound_by, is_event, written

ONE = Tree("number", "1")
_ACCENTS = {
    r"\hat": "hat",
    r"\bar": "bar",
    r"\tilde": "tilde",
    r"\mathbf": "bold",
    r"\mathcal": "cal",
    r"\Delta": "step",
}
_TAKEN = frozenset((*FUNCTIONS, *RESERVED, *UNRESERVED_FUNCTIONS, "e", "pi", "E", "dim", "bound", "inf"))
# A bound that is not strict holds for suprema if it holds for all finite maxima.
_EXTREMES = {"max": "max", "sup": "max", "min": "min", "inf": "min"}
_MOST_PLACES = 3
_NOT_NEGATIVE = ("norm", "abs", "sqrt", "Var")


class Reader:
    """`sides` are all that the link compares. Conditions may be read afterwards, in the same quantities.

    A close reading also looks into probabilities, maxima, functions under a mean and the indices within
    unknown quantities. It makes more links true, but its claims are harder to read and to prove.
    """

    def __init__(self, sides: Sequence[Tree], arrays: Collection[str], is_close: bool = False) -> None:
        self._is_close = is_close
        self.quantities: dict[str, Quantity] = {}
        self._names: dict[object, str] = {}
        self._shapes = Shapes(sides, arrays)
        self._indices: dict[str, Tree] = {}  # the bound letters, each with its sum
        self._in_mean = False
        nodes = [node for side in sides for node in side.nodes]
        self._has_two_norms = len({node.parts[1].key for node in nodes if node.kind == "norm"}) > 1
        sums = [node for node in nodes if node.kind == "binder" and node.text in ("sum", "prod")]
        self._ranges = {
            (t.parts[0].parts[1], t.parts[1])
            for t in sums
            if t.parts[0].text == "="
            and t.parts[1].kind in ("name", "number")
            and t.parts[1].text != r"\infty"
        }
        self._sequences = {
            (name.text, name.parts[1].key)
            for total in sums
            for name in total.parts[2].nodes
            if name.kind == "name" and name.parts[0].letters & {*bound_by(total.parts[0])}
        }
        self._fixed = {node.key for side in sides for node in _outside_means(side)}
        self._fixed |= {
            node.key
            for node in nodes
            if node.kind == "name" and node.text in NEVER_RANDOM and not node.parts[0].text
        }
        self._over = self._usual_mean([node for node in nodes if self._is_readable_mean(node)])

    def _is_readable_mean(self, tree: Tree) -> bool:
        if tree.kind != "mean":
            return False
        body = _conditioned(tree)[0]
        return self._is_close and is_event(body) if tree.text == "Pr" else body.kind != "list"

    def _is_usual_mean(self, tree: Tree) -> bool:
        return self._is_readable_mean(tree) and _conditioned(tree)[1] == self._over

    def _usual_mean(self, means: Sequence[Tree]) -> Tree | None:
        """The subscript and the condition of the means that are read as such. None if it is unclear."""
        if len(means) < 2:  # one alone is as good as unknown
            return None
        ((over, _),) = Counter(_conditioned(mean)[1] for mean in means).most_common(1)
        suspicious = OFTEN_RANDOM.union(bound_by(over.parts[0]))
        for body in (body for body, own in map(_conditioned, means) if own == over):
            atoms = list(_atoms(body))
            fixed = [atom for atom in atoms if atom.key in self._fixed]
            if len(fixed) == len(atoms) or any(atom.letters & suspicious for atom in fixed):
                return None
        return over

    def statement(self, sign: str, left: Tree, right: Tree) -> Tree:
        if sign in ("iff", "implies"):
            return Tree("logic", sign, (self.event(left), self.event(right)))
        return compared(sign, self.number(left), self.number(right))

    def event(self, tree: Tree) -> Tree:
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
            case "pow" if _is_euler(parts[0]) and not is_opaque and shape(parts[1]) == Shape.NUMBER:
                return Tree("function", "exp", (self.number(parts[1]),))
            case "pow" if shape(parts[0]) == Shape.NUMBER and (not is_opaque or parts[1].text.isdigit()):
                return replace(tree, parts=tuple(map(self.number, parts)))
            case "function" if not is_opaque and all(
                shape(part) == Shape.NUMBER and _is_term(part) for part in parts
            ):
                return replace(tree, parts=tuple(map(self.number, parts)))
            case "norm" if not is_random and self._is_euclidean(parts[1]):
                return Tree("function", "norm", (self.vector(parts[0]),))
            case "dot" if not is_random:
                return Tree("function", "dot", tuple(map(self.vector, parts)))
            case "binder" if tree.text == "sum":
                return self._total(tree, is_vector=False)
            case "binder" if not is_random and shape(tree) == Shape.NUMBER and _is_term(parts[2]):
                varies = not _free_letters(parts[2]).isdisjoint(bound_by(parts[0]))  # else it does so unseen
                if tree.text == "prod" or (self._is_close and tree.text in _EXTREMES and varies):
                    return self._total(replace(tree, text=_EXTREMES.get(tree.text, "prod")), is_vector=False)
            case "mean" if self._is_usual_mean(tree):
                outer, self._in_mean = self._in_mean, True
                body = (self.event if tree.text == "Pr" else self.number)(_conditioned(tree)[0])
                self._in_mean = outer
                return Tree("mean", tree.text, (body,))
        return self._unknown(tree)

    def _is_euclidean(self, subscript: Tree) -> bool:
        return subscript.text == "2" or (subscript is NOTHING and not self._has_two_norms)

    def _is_random(self, tree: Tree) -> bool:
        if not self._in_mean or tree.key in self._fixed or self._is_usual_mean(tree):
            return False
        if tree.kind in ("add", "neg", "mul", "div", "pow", "function", "number"):
            return any(map(self._is_random, tree.parts))
        return not (_is_euler(tree) or self._index(tree) or tree.text == r"\pi")

    def _index(self, tree: Tree) -> Tree | None:
        return (
            self._indices.get(tree.text) if tree.kind == "name" and tree.parts == (NOTHING, NOTHING) else None
        )

    def _name(self, tree: Tree) -> Tree:
        if (total := self._index(tree)) and total.text:
            return total.parts[0]
        if _is_euler(tree):
            return Tree("function", "exp", (ONE,))
        if tree.text == r"\pi" and tree.parts == (NOTHING, NOTHING):
            return Tree("constant", "pi")
        return self._unknown(tree)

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
            are_vectors = all(self._shapes.of_product(side) == Shape.COLUMN for side in (left, right))
            if are_vectors and not self._is_random(word):
                sides = (self.vector(Tree("mul", "", tuple(side))) for side in (left, right))
                factors.append(Tree("function", "dot", tuple(sides)))
            else:
                factors.append(self._unknown(word))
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
                        else self._unknown(Tree("mul", "", tuple(arrays)), True)
                    )
                    numbers = [self.number(part) for part in parts if part not in arrays]
                    return Tree("mul", "", (*numbers, own)) if numbers else own
            case "binder" if tree.text == "sum":
                return self._total(tree, is_vector=True)
        return self._unknown(tree, is_vector=True)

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
            return self._unknown(tree, is_vector)
        is_like_the_others = below.kind == "name" and above is NOTHING and len(self._ranges) == 1
        if is_like_the_others and (tree.text in ("sum", "prod") or below.text in "ij"):
            (first, last), has_limits = next(iter(self._ranges)), True
            limits = self.number(first), self.number(last)
        elif has_limits:
            limits = self.number(below.parts[1]), Tree("constant", "inf") if is_series else self.number(above)
        else:
            outer, self._in_mean = self._in_mean, False
            limits = ONE, self._unknown(Tree("other", "terms", (below, above)))
            self._in_mean = outer
        used = {total.parts[0].text for total in self._indices.values()}
        wanted = letters[0] if re.fullmatch("[a-df-z]", letters[0]) else "j"
        index = Tree(
            "index", next(name for name in _numbered(wanted) if name not in (*used, *self.quantities))
        )
        total = Tree("binder", tree.text, (index, *limits))
        # In a sum over a set, the letter is no number but stands for a member.
        enclosing = self._indices
        self._indices = enclosing | dict.fromkeys(letters, replace(total, text=tree.text * has_limits))
        inside = self.vector(body) if is_vector else self.number(body)
        self._indices = enclosing
        return replace(total, parts=(*total.parts, inside))

    def _unknown(self, tree: Tree, is_vector: bool = False) -> Tree:
        """Equal wherever it is written alike. Under a sum whose index it mentions, it is a sequence."""
        is_random = self._is_random(tree)
        places: list[Tree] = []
        if not is_random and (self._is_close or tree.kind == "name"):
            pattern = self._without_places(tree, places)
            tree, places = (pattern, places) if len(places) <= _MOST_PLACES else (tree, [])
        mentioned = [letter for letter in self._indices if letter in _free_letters(tree)]
        totals = list(dict.fromkeys(self._indices[letter] for letter in mentioned))
        indices = [*map(self.number, places), *(total.parts[0] for total in totals)]
        # The members of two sets have nothing to do with one another, though both are numbered from 1.
        limits = tuple(total.parts[1:] for total in totals if is_random or not total.text)
        key = _renamed(tree, mentioned).key, is_vector, is_random, limits
        if key not in self._names:
            name = self._names[key] = self._new_name(tree)
            family = totals[0] if is_random and totals else None
            self.quantities[name] = Quantity(
                name, tree, len(indices), is_vector, is_random, family, _sign_of(tree)
            )
        return quantity(self._names[key], *indices)

    def _without_places(self, tree: Tree, places: list[Tree]) -> Tree:
        """With a dot for each index of a sequence. The indices are added to `places`."""
        if tree.kind == "name":
            below = tree.parts[0]
            own = below.parts if below.kind == "mul" or below.text == "," else (below,)
            is_numbered = all(self._indices[letter].text for letter in below.letters & self._indices.keys())
            if (tree.text, tree.parts[1].key) in self._sequences and all(map(_is_place, own)) and is_numbered:
                places += own
                return replace(tree, parts=(Tree("dots", r"\cdot " * len(own)), tree.parts[1]))
        if tree.kind in ("name", "binder", "mean", "label"):  # these may bind the letter anew
            return tree
        return replace(tree, parts=tuple(self._without_places(part, places) for part in tree.parts))

    def _new_name(self, tree: Tree) -> str:
        """Like the author's, if it is a letter with simple ornaments."""
        wanted = "n" if tree.text == "terms" else "q"
        if tree.kind == "name":
            *styles, letter = tree.text.split()
            word = canonical(letter.lstrip("\\"))
            marks = written(tree.parts[1]).replace("*", "star").replace(r"\prime", "p")
            below = re.sub(r"\\math\w+|\\cdot|\W", "", written(tree.parts[0]))
            if word in GREEK or re.fullmatch("[A-Za-z]+", word):
                wanted = (
                    word
                    + "".join(_ACCENTS.get(style, "") for style in styles)
                    + re.sub(r"\W", "", marks)
                    + below
                )
        taken = {*self.quantities, *_TAKEN, *(total.parts[0].text for total in self._indices.values())}
        is_plain = tree.kind == "name" and wanted.isascii() and len(wanted) < 14
        names = (
            _numbered(wanted)
            if is_plain
            else (f"{wanted[0] if tree.kind != 'name' else 'q'}{n}" for n in count(1))
        )
        return next(name for name in names if name not in taken and not name.startswith("d_"))


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}{number}" for number in count(2))


def _conditioned(mean: Tree) -> tuple[Tree, Tree]:
    """Its body, and its subscript together with what stands after the bar."""
    below, body = mean.parts
    signs = body.text.split() if body.kind == "list" else []
    if "|" not in signs:
        return body, Tree("list", "", (below,))
    bar = signs.index("|")
    own = Tree("list", " ".join(signs[:bar]), body.parts[: bar + 1]) if bar else body.parts[0]
    return own, Tree("list", " ".join(signs[bar:]), (below, *body.parts[bar + 1 :]))


def _is_euler(tree: Tree) -> bool:
    return tree.kind == "name" and tree.text == "e" and tree.parts == (NOTHING, NOTHING)


def _is_term(tree: Tree) -> bool:
    return (
        tree.kind not in ("list", "nothing", "dots")
        and not (tree.kind == "other" and tree.text == r"\{")
        and not (tree.kind == "name" and "cal" in tree.text)
    )


def _is_coefficient(tree: Tree) -> bool:
    return (
        all(len(letter) > 1 and letter[1].islower() and " " not in letter for letter in tree.letters)
        or tree.kind == "div"
    )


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


def _free_letters(tree: Tree) -> set[str]:
    if tree.kind == "label":
        return {*tree.text.split()}.union(*map(_free_letters, tree.parts))
    if tree.kind == "block":
        return set(re.findall(r"\\[A-Za-z]+|[A-Za-z]", tree.text))
    found = {tree.text} if tree.kind == "name" else set()
    is_word = (
        tree.kind == "name"
        and tree.parts[0].kind == "mul"
        and re.fullmatch(
            r"in|out|reg|lin|aug|min|max|val|test|train", "".join(p.text for p in tree.parts[0].parts)
        )
    )
    found = found.union(*map(_free_letters, tree.parts[1:] if is_word else tree.parts))
    return (
        found - {*bound_by(tree.parts[0])}
        if tree.kind == "binder" and tree.text in ("sum", "prod")
        else found
    )


def _renamed(tree: Tree, letters: Sequence[str]) -> Tree:
    text = f"#{letters.index(tree.text)}" if tree.kind == "name" and tree.text in letters else tree.text
    return Tree(tree.kind, text, tuple(_renamed(part, letters) for part in tree.parts)) if letters else tree


def _atoms(tree: Tree) -> Iterator[Tree]:
    if tree.kind in ("add", "neg", "mul", "div", "pow", "function", "binder", "list"):
        yield from (atom for part in tree.parts[2 * (tree.kind == "binder") :] for atom in _atoms(part))
    elif tree.kind != "number" and not _is_euler(tree):
        yield tree


def _outside_means(tree: Tree) -> Iterator[Tree]:
    """The quantities that stand outside every mean, and the limits of sums. These are not random."""
    yield from (atom for atom in _atoms(tree) if all(node.kind != "mean" for node in atom.nodes))
    limits = (node.parts[1] for node in tree.nodes if node.kind == "binder")
    yield from (atom for limit in limits for atom in _atoms(limit))


def _sign_of(tree: Tree) -> str:
    if tree.text == "terms":
        return "count"
    if (tree.kind, tree.text) == ("mean", "Pr") or (
        tree.kind == "apply" and re.fullmatch(r"\\math(bb|bf) [1I]|\\1", tree.parts[0].text)
    ):
        return "probability"
    if (tree.kind == "pow" and _is_euler(tree.parts[0])) or (tree.kind, tree.text) == ("function", "exp"):
        return "positive"
    is_square = (
        tree.kind == "pow" and tree.parts[1].text == "2" and tree.parts[0].kind in ("add", "norm", "function")
    )
    if is_square or tree.kind == "norm" or (tree.kind in ("function", "mean") and tree.text in _NOT_NEGATIVE):
        return "not negative"
    is_monotone = (tree.kind, tree.text) == ("mean", "E") or (
        tree.kind == "binder" and tree.text in ("sum", "sup", "max", "min", "inf")
    )
    return "not negative" if is_monotone and _sign_of(tree.parts[-1]) else ""
