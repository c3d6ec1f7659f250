"""Upper bounds for a formula that dresses up a simpler one, as a ReLU or a sigmoid does a half-space."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed
from itertools import takewhile

from ...kernel.oracles.classes import FormulaClass, class_term
from ...kernel.oracles.symbolic import restatement
from ...kernel.terms import Op, Var, op, replace, subterms
from ...kernel.theorem import Theorem, detach
from ...language.operators import CONVERSE, ORDERS
from ...language.printing.plain_text import to_text
from ..arithmetic.prover import prove
from ..arithmetic.ranges import solved_for
from ..facts import introduce
from ..shapes import is_comparison
from . import half_planes, half_spaces, ranks
from .findings import Bound, Bounds, Method, upper_bound
from .rewriting import is_mixed, polynomial_form
from .views import restated

_MONOTONE = ("exp", "log", "log2", "log10")
_MAX_SHOWN_SIZE = 60


def dimension(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    if (found := _unwrapped(data)) is not None:
        image, link = found
        lead = f"The formula says the same as {to_text(image.body)}. " * (image.body.size <= _MAX_SHOWN_SIZE)
        for bound in _upper_bounds(image, known, dimension, ranks.dimension):
            yield upper_bound(class_term(data), bound.value, lead + bound.reason, bound.theorem, link)
    elif (body := polynomial_form(data, data.body)) != data.body:
        view = restated(data, body)
        for bound in _upper_bounds(view.image, known):
            yield from view.upper_bound(bound.value, bound.theorem, bound.reason)


def _upper_bounds(data: FormulaClass, known: Bounds, *further: Method) -> Iterator[Bound]:
    for method in (half_spaces.dimension, half_planes.dimension, *further):
        yield from takewhile(lambda bound: bound.points is None, method(data, known))


def _unwrapped(data: FormulaClass) -> tuple[FormulaClass, Theorem] | None:
    """The class with its one comparison solved for what stands inside `exp` or a logarithm."""
    atom = data.body
    if not is_comparison(atom) or atom.name not in ORDERS:
        return None
    calls = [part for part in subterms(atom) if isinstance(part, Op) and part.name in _MONOTONE]
    cores = [call.args[0] for call in calls if is_mixed(data, call)]
    if len(cores) != 1:
        return None
    unknown = Var("the core")
    left, right = (replace(side, {cores[0]: unknown}) for side in atom.args)
    level = solved_for(unknown, *((left, right) if unknown in left.free else (right, left)))
    if level is None or is_mixed(data, level):
        return None
    for relation in (atom.name, CONVERSE[atom.name]):
        image = changed(data, body=op(relation, cores[0], level))
        law = restatement(class_term(data), image.body)
        if (same := introduce(law.formula.children[0], (), prove)) is not None:
            return image, detach(law, same)
    return None
