"""Upper bounds for a formula that dresses up a simpler one, as a ReLU or a sigmoid does a half-space."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed
from itertools import takewhile

from ...kernel.oracles.classes import FormulaClass, class_term
from ...kernel.oracles.symbolic import restatement
from ...kernel.oracles.witnesses import at_most
from ...kernel.terms import Op, Term, Var, op, replace, subterms
from ...kernel.theorem import Theorem, detach
from ...language.operators import CONVERSE, ORDERS
from ...language.printing.plain_text import to_text
from ..arithmetic.prover import prove
from ..arithmetic.ranges import solved_for
from ..facts import introduce
from . import half_planes
from . import half_spaces as linear
from . import ranks as comparisons
from .findings import Bound, Bounds, Method, confirmed, family_of
from .rewriting import is_comparison, is_mixed, polynomial_form
from .views import restated

_MONOTONE = ("exp", "log", "log2", "log10")
_MAX_SHOWN_SIZE = 60


def dimension(family: Term, known: Bounds) -> Iterator[Bound]:
    data = family_of(family)
    if not isinstance(data, FormulaClass):
        return
    if (found := _unwrapped(data)) is not None:
        image, link = found
        lead = f"The formula says the same as {to_text(image.body)}. " * (image.body.size <= _MAX_SHOWN_SIZE)
        for bound in _upper_bounds(class_term(image), known, (dimension, comparisons.dimension)):
            theorem = confirmed(at_most(family, bound.value), [bound.theorem, link])
            yield Bound(bound.value, theorem, lead + bound.reason)
    elif (body := polynomial_form(data, data.body)) != data.body:
        view = restated(data, body)
        for bound in _upper_bounds(class_term(view.image), known):
            yield from view.upper_bound(bound.value, bound.theorem, bound.reason)


def _upper_bounds(family: Term, known: Bounds, further: tuple[Method, ...] = ()) -> Iterator[Bound]:
    for method in (linear.dimension, half_planes.dimension, *further):
        yield from takewhile(lambda bound: bound.points is None, method(family, known))


def _unwrapped(data: FormulaClass) -> tuple[FormulaClass, Theorem] | None:
    """The class with its one comparison solved for what stands inside `exp` or a logarithm."""
    atom = data.body
    if not isinstance(atom, Op) or not is_comparison(atom) or atom.name not in ORDERS:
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
