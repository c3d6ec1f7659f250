"""Whether a failing link holds in a special case, which the prose may well have meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, islice, pairwise, product

from .definitions import choices, written_out
from .means import names_outside_means
from .peeling import Pair
from .quantities import compared, quantity
from .readings import Reading, likely_readings
from .signs import (
    COUNTS,
    DENSITIES,
    FRACTIONS,
    NEVER_RANDOM,
    OFTEN_NUMBERS,
    RANDOM_SIGNS,
    RANDOM_VECTORS,
    is_capital,
)
from .trees import NOTHING, ONE, ZERO, Tree, bound_by, limits_of, rebuilt
from .trials import Condition, Trial

_MOST_CHOICES = _MOST_MIRRORS = 3
_GENERAL_ARRAYS = frozenset("ABMXZbwxyz")


def _holds_under_one(trial: Trial, cases: Iterable[Sequence[Condition]]) -> bool:
    return any(own and replace(trial, conditions=(*trial.conditions, *own)).seems_true for own in cases)


def holds_with(reading: Reading, *structures: str) -> bool:
    """If one of its square matrices is such, or all are."""
    trial = reading.trials[0]
    square = [name for name, one in trial.quantities.items() if one.sizes[1:] and len({*one.sizes}) == 1]
    groups = [*([name] for name in square), square]
    return _holds_under_one(
        trial, ([Condition(name, structure=one) for name in own for one in structures] for own in groups)
    )


def holds_in_part(reading: Reading) -> bool:
    """For fractions, sizes above 1 or differences that are not negative. Often only the prose says so."""
    trial = reading.trials[0]
    numbers = {name: one for name, one in trial.quantities.items() if not one.is_vector}
    small = [Condition(name, "fraction") for name, one in numbers.items() if one.source.text not in COUNTS]
    sizes = [
        name
        for name, one in numbers.items()
        if one.source.letter in (OFTEN_NUMBERS | COUNTS | {r"\kappa"}) - FRACTIONS and not one.indices
    ]
    large = [Condition(formula=compared(">", quantity(name), ONE)) for name in sizes]
    left, right = ({*_differences(side)} for side in (trial.goal.parts[0], trial.goal.parts[-1]))
    gaps = [Condition(formula=compared(">=", one, ZERO)) for one in left & right]
    return trial.is_restated or _holds_under_one(trial, (small, large, gaps))


def _differences(side: Tree) -> Iterator[Tree]:
    """Of a quantity and another or a numeral, as its terms or factors."""
    match side:
        case Tree("add", _, (Tree("quantity"), Tree("neg", _, (Tree("quantity" | "number"),)))):
            yield side
        case Tree("add" | "neg" | "mul" | "div"):
            yield from (one for part in side.parts for one in _differences(part))


def holds_for_special_values(reading: Reading) -> bool:
    """Often only the prose says that a matrix is symmetric, a vector has length 1, or a label is a bit."""
    trial = reading.trials[0]
    special: list[list[Condition]] = []
    neighbours = {
        pair for node in trial.goal.nodes if node.text == "product" for pair in pairwise(node.parts)
    }
    for name, one in trial.quantities.items():
        if one.is_vector and one.source.letter == "1":
            return True
        if one.indices and one.source.letter in DENSITIES and reading.link.relation != "=":
            return True  # its members may add up to 1
        own = quantity(name)
        may_be_unit = one.sizes[1:] or (own, Tree("matrix", "transposed", (own,))) in neighbours
        if may_be_unit and one.source.letter not in _GENERAL_ARRAYS:
            orthogonal = Condition(name, structure="columns")
            reflection = [orthogonal, Condition(name, structure="symmetric")]
            special += [orthogonal], reflection * (len(trial.quantities) == 1)
        elif one.source.letter == "y" and not one.is_vector:
            special += [Condition(name, "bit")], [Condition(name, "sign")]
    return holds_with(reading, "symmetric") or _holds_under_one(trial, special)


def holds_by_symmetry(reading: Reading) -> bool:
    """A symmetric range does not feel the sign of its variable, or a swap of S and S'."""
    binders = [
        node for node in reading.around if node.text not in ("sum", "prod") and _may_be_symmetric(node)
    ]
    if not binders:
        return False
    bound = [
        *{name: 0 for one in binders for name in one.parts[0].nodes if name.text in bound_by(one.parts[0])}
    ]
    inside = (
        node for one in binders if one.kind == "mean" for node in one.parts[1].nodes if node.kind == "name"
    )
    drawn = [*dict.fromkeys(inside)]
    outside = {name for pair in reading.pairs for side in pair[1:] for name in names_outside_means(side)}
    outside = set() if reading.is_inner else outside
    centred = [name for name in drawn if name not in outside and _may_be_centred(name, reading)]
    signed = dict.fromkeys((*(name for name in bound if name.letter not in RANDOM_VECTORS | {"y"}), *centred))
    mirrors = [{name.key: Tree("neg", "", (name,))} for name in signed]
    mirrors += [{name.key: Tree("neg", "", (name,)) for name in centred}] * (len({*centred}) > 1)
    copies = (pair for pair in combinations({*bound, *drawn}, 2) if _are_copies(*pair))
    mirrors += (
        {a.key: b, b.key: a} for a, b in sorted(copies, key=lambda pair: sorted(one.key for one in pair))
    )
    has_extremes = any(one.text not in ("E", "int") for one in binders)

    def mirrored(pair: Pair, mirror: Mapping[str, Tree]) -> Pair:
        left, right = (_within_binders(side, mirror) for side in pair[1:])
        if has_extremes:
            return pair._replace(right=right)
        return Pair(
            pair.sign, Tree("add", "", (pair.left, left)), Tree("add", "", (pair.right, right))
        )  # odd terms vanish

    others = [[mirrored(pair, mirror) for pair in reading.pairs] for mirror in mirrors]
    others.append([reduce(mirrored, mirrors[:_MOST_MIRRORS], pair) for pair in reading.pairs])
    kept = {node for pair in reading.pairs for side in pair[1:] for node in side.nodes}
    if reading.is_inner and any(
        one.kind == "binder" and one not in kept for one in binders
    ):  # nor the sign of its terms
        others.append([Pair("=", left, Tree("neg", "", (right,))) for _, left, right in reading.pairs])
    return any(replace(reading, pairs=own).likely is not None for own in others)


def _are_copies(*names: Tree) -> bool:
    """As X and X' are."""
    return len({(name.text.rstrip("'"), name.parts[0]) for name in names}) == 1


def _may_be_centred(name: Tree, reading: Reading) -> bool:
    is_matrix = reading.has_matrices and is_capital(name.letter)
    may_be_random = name.letter not in NEVER_RANDOM and not is_matrix
    return name.letter in RANDOM_SIGNS.union(reading.link.usage.called("normal")) or (
        reading.link.is_independent and may_be_random
    )


def _may_be_symmetric(binder: Tree) -> bool:
    low, high = limits_of(binder) if binder.text == "int" else (NOTHING, NOTHING)
    return NOTHING in (low, high) or low == Tree("neg", "", (high,))


def _within_binders(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    """With the values put in, but not in subscripts."""
    if tree.key in values or tree.kind == "name":
        return values.get(tree.key, tree)
    kept = tree.parts[: tree.kind in ("binder", "mean")]
    return rebuilt(tree, [*kept, *(_within_binders(part, values) for part in tree.parts[len(kept) :])])


def holds_with_wider_sums(whole: Reading) -> bool:
    """Authors leave out the brackets of a sum such as that of f(a_t) - f(b)."""
    link, (sign, *sides) = whole.link, whole.pairs[0]
    wider = islice(product(*(dict.fromkeys((side, _with_wider_sums(side))) for side in sides)), 1, None)
    written = (
        [written_out(side, definitions) for side in pair]
        for pair in wider
        for definitions in islice(((), *choices(link, *pair)), _MOST_CHOICES)
    )
    return any(next(likely_readings(link, sign, *own), None) for own in written)


def _with_wider_sums(tree: Tree) -> Tree:
    tree = rebuilt(tree, list(map(_with_wider_sums, tree.parts)))
    match tree:
        case Tree("add", _, (Tree("binder", "sum", (below, above, body)), term)) if body.kind != "add":
            if all(node.kind != "binder" for node in term.nodes):
                return Tree("binder", "sum", (below, above, Tree("add", "", (body, term))))
    return tree
