"""Means and extremes as unknown numbers and functions, so that plain algebra can take over."""

from __future__ import annotations

from functools import reduce

from ...kernel.build import spine
from ...kernel.sorts import OVER_OUTCOMES, REAL
from ...kernel.terms import Lam, Term, Var, lam, rebuild, replace, shift, subterms
from ...kernel.theorem import Theorem, assume, cut, instantiate
from ..facts import Facts, Prove, with_facts
from ..shapes import is_op, uses

_HIDDEN = ("mean", "prob", "inf", "least", "choose")
_OF_NO_USE = (*OVER_OUTCOMES, "carrier", "measurable", "limit")


class _Names:
    """Terms that differ only in parts without their own bound variables are values of one function."""

    def __init__(self) -> None:
        self._shapes: dict[Term, Var] = {}
        self._done: dict[Term, Term] = {}

    @property
    def meanings(self) -> dict[Var, Term]:
        return {name: shape for shape, name in self._shapes.items()}

    def hidden(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = (
                self._name(term)
                if is_op(term, *_HIDDEN)
                else rebuild(term, tuple(map(self.hidden, term.children)))
            )
        return self._done[term]

    def _name(self, term: Term) -> Term:
        holes: dict[Var, Term] = {}

        def shape(part: Term, depth: int, is_kept: bool = False) -> Term:
            is_outer = all(index >= depth for index, _ in part.loose)
            is_law = "Dist" in (part.type.name, *(kind.name for kind in part.type.args[1:]))
            if is_outer and not is_kept and not is_law and not isinstance(part, Lam):
                holes[hole := Var(f"?hole{len(holes)}", part.type)] = shift(part, -depth)
                return hole
            inner = depth + isinstance(part, Lam)
            kept = [
                is_op(part, "pow") and place == 1 and not child.free
                for place, child in enumerate(part.children)
            ]
            return rebuild(
                part,
                tuple(shape(child, inner, keep) for child, keep in zip(part.children, kept, strict=True)),
            )

        body = shape(term, 0, True)
        if body.loose:  # a distribution that is bound outside
            return term
        whole = reduce(lambda inner, hole: lam(hole, inner), reversed(holes), body)
        name = self._shapes.setdefault(whole, Var(f"?mean{len(self._shapes)}", whole.type))
        return name(*map(self.hidden, holes.values()))


def by_algebra(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    names = _Names()
    plain = names.hidden(goal)
    pairs = [(names.hidden(fact.formula), fact) for fact in facts]
    useful = {formula: fact for formula, fact in pairs if not uses(_OF_NO_USE, formula, under_binders=True)}
    numbers = _closed_values(plain, *useful)
    theorem = prove(
        replace(plain, numbers), with_facts((), (assume(replace(one, numbers)) for one in useful))
    )
    if theorem is None:
        return None
    theorem = instantiate(
        instantiate(theorem, {name: value for value, name in numbers.items()}), names.meanings
    )
    return cut(theorem, *useful.values())


def _closed_values(*formulas: Term) -> dict[Term, Var]:
    """A function that is taken at one point only might as well be a number."""
    values: dict[Term, list[Term]] = {}
    for part in subterms(*formulas):
        head = spine(part)[0]
        if isinstance(head, Var) and head.name.startswith("?mean") and part.type == REAL and part != head:
            values.setdefault(head, []).append(part)
    alone = (parts[0] for parts in values.values() if len(parts) == 1 and not parts[0].loose)
    return {value: Var(f"?value{count}") for count, value in enumerate(alone)}
