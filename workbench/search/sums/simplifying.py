"""Equations that bring sums, products and members of recursive sequences into one form.

A sum is multiplied out into sums of monomials, with an unshifted index. Sums and products with one summand
are cut down to a common range. After that, what is left of a blackboard step is algebra.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.axioms.logic import instance, rewrite
from ...kernel.axioms.recursion import last_factor
from ...kernel.axioms.sums import last_term, range_size, swapped_sums
from ...kernel.build import (
    as_range,
    combination,
    eq,
    ge,
    negate,
    open_function,
    rational,
)
from ...kernel.smt import conclude
from ...kernel.sorts import REAL, Type, function_type, set_type
from ...kernel.terms import App, Lam, Num, Op, Term, Var, lam, op, replace, subterms
from ...kernel.theorem import Theorem, conjoin, detach, discharge
from ...runtime.budget import spend
from ..arithmetic.prover import prove
from ..caching import lemma
from ..facts import (
    Facts,
    across,
    apply,
    as_stated,
    assuming,
    at_terms,
    first,
    integer_facts,
    scope,
    successes,
    sure,
    with_facts,
)
from ..shapes import is_comparison, is_op, uses
from ..solver import conclude_after_precheck
from .collapsing import by_partial_sums
from .expanding import multiplied_out
from .indices import gap, indices_in, split_index, tidy
from .linear_forms import ONE, ZERO
from .sum_facts import singled_out
from .termwise import compared, summed_equation

_OVER, _BASE = Var("A", set_type(Type("X"))), Var("f", function_type(Type("X"), REAL))
_MOST_ROUNDS, _MOST_UNROLLED = 40, 12


def linearly(goal: Term, facts: Facts) -> Theorem | None:
    """For conditions on indices, from the facts about plain numbers."""
    plain = [
        fact
        for fact in facts
        if all(v.type == REAL for v in fact.formula.free) and not is_op(fact.formula, "forall")
    ]
    parts = list(subterms(goal, *(fact.formula for fact in plain), under_binders=False))
    wholes = [law for part in parts for law in integer_facts(part)]
    ranges = [part.args[0] for part in parts if is_op(part, "finite", "card")]
    sizes = [range_size(*ends) for members in ranges if (ends := as_range(members))]
    spend(1)
    return conclude_after_precheck(goal, [*plain, *wholes, *sizes])


def _finite(goal: Term, facts: Facts) -> Theorem | None:
    stated = as_stated(goal, facts)
    return linearly(goal, facts) if stated is None else stated


class Simplifier:
    """`steps` are the general equations of the recursions among the facts."""

    def __init__(self, facts: Facts, steps: Sequence[Theorem] = ()) -> None:
        self._facts, self._steps = facts, steps
        self._equations: dict[Term, Theorem | None] = {}
        self._leaves: dict[Term, None] = {}

    def chains(self, terms: Sequence[Term]) -> list[list[Theorem]]:
        """For each term or formula, equations that lead from it to its simplest form."""
        current, found = list(terms), [list[Theorem]() for _ in terms]
        for _ in range(_MOST_ROUNDS):
            leaves = list(_leaves(current))
            equations = {leaf: law for leaf in leaves if (law := self._equation(leaf)) is not None}
            if not equations:
                self._leaves.update(dict.fromkeys(leaves))
                equations = {leaf: law for leaf in leaves if (law := self._against_others(leaf)) is not None}
            if not equations:
                break
            for index, term in enumerate(current):
                if own := [equations[leaf] for leaf in _leaves([term]) if leaf in equations]:
                    found[index].append(rewritten(term, own))
                    current[index] = found[index][-1].formula.children[1]
        return found

    def simplified(self, goal: Term, facts: Facts) -> tuple[Term, list[Theorem], Facts]:
        """The goal's simplest form, the equations that lead to it, and the facts in theirs."""
        own, *others = self.chains([goal, *(fact.formula for fact in facts)])
        known = []
        for fact, chain in zip(facts, others, strict=True):
            for equation in chain:
                fact = across(equation, fact, forwards=True)
            known.append(fact)
        return own[-1].formula.children[1] if own else goal, own, with_facts((), known)

    def unrolled(self, term: Term) -> Theorem | None:
        """With a first member, or one that has an index such as `t + 1`, replaced by its definition."""
        if (law := _tidied(term)) is not None:
            return law
        for member in self._members(term):
            base, offset = split_index(member.argument)
            if (offset > 0 or base == ZERO) and (law := self._unrolled(term, member)) is not None:
                return law
        return None

    def _equation(self, leaf: Term) -> Theorem | None:
        if leaf not in self._equations:
            self._equations[leaf] = first(self._attempts(leaf))
            spend(1)
        return self._equations[leaf]

    def _attempts(self, leaf: Term) -> Iterator[Theorem | None]:
        yield _tidied(leaf)
        for choice in (part for part in subterms(leaf) if is_op(part, "ite") and not part.args[0].loose):
            condition, then, otherwise = choice.args
            for case, value in ((condition, then), (negate(condition), otherwise)):
                if (stated := as_stated(case, self._facts)) is not None and not choice.loose:
                    yield rewritten(leaf, [sure(conclude(eq(choice, value), [stated]))])
        yield self.unrolled(leaf)
        match leaf:
            case Op("ite", (condition, then, otherwise)) if all(v.type == REAL for v in condition.free):
                for case, value in ((condition, then), (negate(condition), otherwise)):
                    if (known := linearly(case, self._facts)) is not None:
                        yield conclude(eq(leaf, value), [known])
            case Op("pow", (Op("sqrt", (total,)), _)):
                yield from (conclude(eq(leaf, total), [law]) for law in squares(total, self._facts))
            case Op("card", (members,)) if ends := as_range(members):
                yield linearly(eq(leaf, tidy(ends[1] - ends[0] + 1)), self._facts)
            case Op("sum" | "prod", (members, _)):
                ends = as_range(members)
                if ends and (length := gap(ends[1], ends[0])) is not None and length < _MOST_UNROLLED:
                    yield self._without_last(leaf, *ends)
                if ends and any(
                    gap(ends[1], k) == 0 for k in singled_out(*open_function(leaf.args[1], leaf))
                ):
                    yield self._without_last(leaf, *ends)
                if leaf.name == "sum":
                    yield self._multiplied_out(leaf)
                    yield self._swapped(leaf)
                    yield self._unshifted(leaf)

    def _against_others(self, leaf: Term) -> Theorem | None:
        """Where an earlier member, a sum over a shorter or earlier range, or a double sum is in sight too."""
        members = [member for other in self._leaves for member in self._members(other)]
        for member in self._members(leaf):
            has_earlier = any((gap(member.argument, other.argument) or 0) > 0 for other in members)
            if has_earlier and (law := self._unrolled(leaf, member)) is not None:
                return law
        match leaf:
            case Op("sum", (_, Lam(_, Op("pow", (Op("sum", (over, _)), Num(2)))))):
                if any(_is_double_sum(other, over) for other in self._leaves):
                    return self._swapped(leaf, opens_square=True)
        if not is_op(leaf, "sum", "prod") or (ends := as_range(leaf.args[0])) is None:
            return None
        alike = (o for o in self._leaves if is_op(o, leaf.name) and o.args[1] == leaf.args[1] and o != leaf)
        for low, high in filter(None, (as_range(other.children[0]) for other in alike)):
            law = None
            if low != ends[0] and leaf.name == "sum":
                law = apply(by_partial_sums(leaf.args[1], low, *ends, ZERO), self._facts, linearly)
            elif low == ends[0] and 0 < (gap(ends[1], high) or 0) < _MOST_UNROLLED:
                law = self._without_last(leaf, *ends)
            if law is not None:
                return self._from(leaf, law)
        return None

    def _from(self, leaf: Term, law: Theorem) -> Theorem | None:
        """The law, whose left side is the leaf but for how its index is spelled."""
        total, value = law.formula.children
        if total == leaf:
            return law
        x, body = open_function(leaf.children[1], leaf, *scope(self._facts))
        same = conclude(eq(body, total.children[1](x)), ())
        equal = (
            None
            if same is None
            else summed_equation(leaf, x, same, ZERO, {total.children[1](x): ONE}, self._facts, linearly)
        )
        return None if equal is None else conclude(eq(leaf, value), [equal, law])

    def _members(self, leaf: Term) -> Iterator[App]:
        defined = {_defined_by(step) for step in self._steps}
        parts = subterms(leaf) if defined else ()
        return (p for p in parts if isinstance(p, App) and p.function in defined and not p.loose)

    def _unrolled(self, leaf: Term, member: App) -> Theorem | None:
        """By the equation for a first member, or by the step."""
        for law in (step for step in self._steps if _defined_by(step) == member.function):
            if is_op(law.formula, "forall"):
                t, body = open_function(law.formula.args[0], member)
                time = tidy(member.argument - (body.children[1].children[0].children[1] - t))
                if (rational(time) or 0) > _MOST_UNROLLED:
                    continue
                found = apply(detach(instance(law.formula, time), law), self._facts, linearly)
            else:
                found = law if gap(member.argument, law.formula.children[0].children[1]) == 0 else None
            if (
                found is not None
                and (same := conclude(eq(member, found.formula.children[1]), [found])) is not None
            ):
                return rewritten(leaf, [same])
        return None

    def _without_last(self, leaf: Op, low: Term, high: Term) -> Theorem | None:
        law = (last_term if leaf.name == "sum" else last_factor)(low, high, leaf.args[1])
        return first(apply(part, self._facts, linearly) for part in with_facts((), [law]))

    def _multiplied_out(self, leaf: Op) -> Theorem | None:
        over, (x, body) = leaf.args[0], open_function(leaf.args[1], leaf, *scope(self._facts))
        inside = assuming(self._facts, over(x))
        pointwise = list(_pointwise(x, body, inside))
        chain = [rewritten(body, pointwise)] if pointwise else []
        simpler = chain[-1].formula.children[1] if chain else body
        # Inside, the members of a recursion stay as they are: such a sum may telescope.
        chain += Simplifier(inside).chains([simpler])[0]
        simpler = chain[-1].formula.children[1] if chain else body
        weights = multiplied_out(simpler, x)
        if weights == {body: ONE} and body != ONE:
            return None
        constant = weights.pop(ONE, ZERO)
        spend(3)
        value = combination(constant, list(weights.values()), list(weights))
        identity = prove(eq(simpler, value), inside, "quick")
        same = None if identity is None else conclude(eq(body, value), [identity, *chain])
        return (
            None if same is None else summed_equation(leaf, x, same, constant, weights, self._facts, _finite)
        )

    def _swapped(self, leaf: Op, opens_square: bool = False) -> Theorem | None:
        """A sum over the entries of vectors goes inside a sum over the vectors."""
        x, body = open_function(leaf.args[1], leaf, *scope(self._facts))
        for inner in uses(["sum"], body):
            y, entry = open_function(inner.args[1], leaf, x, *scope(self._facts))
            factor = inner if opens_square and body == inner**2 else replace(body, {inner: ONE})
            if x in inner.args[0].free or not (_comes_before(y, x, entry) or body != inner):
                continue
            whole = entry if body == inner else factor * entry
            table = lam(x, lam(y, whole))
            law = apply(swapped_sums(leaf.args[0], inner.args[0], table), self._facts, _finite)
            if law is None or body == inner:
                return law
            row, inside = op("sum", inner.args[0], lam(y, whole)), assuming(self._facts, leaf.args[0](x))
            drawn_in = summed_equation(
                row,
                y,
                sure(conclude(eq(whole, ZERO + factor * entry), ())),
                ZERO,
                {entry: factor},
                inside,
                _finite,
            )
            same = None if drawn_in is None else prove(eq(body, row), (*inside, drawn_in), "quick")
            equal = (
                None
                if same is None
                else summed_equation(leaf, x, same, ZERO, {row: ONE}, self._facts, _finite)
            )
            if equal is not None and _comes_before(y, x, whole):
                return conclude(eq(leaf, law.formula.children[1]), [equal, law])
        return None

    def _unshifted(self, leaf: Op) -> Theorem | None:
        if (ends := as_range(leaf.args[0])) is None:
            return None
        x, body = open_function(leaf.args[1], leaf)
        shifted = {part: offset for part in _linear_in(x, body) if (offset := gap(part, x)) is not None}
        least = min(shifted.values(), default=0)
        if not least or least.denominator != 1:
            return None
        summand = lam(
            x, replace(body, {part: tidy(x + (offset - least)) for part, offset in shifted.items()})
        )
        law = apply(by_partial_sums(summand, tidy(ends[0] + least), *ends, Num(least)), self._facts, linearly)
        return None if law is None else self._from(leaf, law)


def squares(total: Term, facts: Facts) -> Iterator[Theorem]:
    """That a sum of squares is not negative, and so is the square of its root."""
    match total:
        case Op("sum", (over, Lam(kind, Op("pow", (base, Num(2))), hint))):
            law = at_terms(_squares(), {_OVER: over, _BASE: Lam(kind, base, hint)})
            yield from successes([apply(law, facts, _finite)])


@lemma
def _squares() -> Theorem:
    x, finite = Var("x", _OVER.type.args[0]), op("finite", _OVER)
    total = op("sum", _OVER, lam(x, _BASE(x) ** 2))
    sign = sure(conclude(ge(total, 0), next(compared(ge(total, 0), assuming((), finite), _plainly))))
    root = sure(prove(eq(op("sqrt", total) ** 2, total), (sign,), "quick"))
    return discharge(conjoin(sign, root), finite)


def _plainly(goal: Term, facts: Facts) -> Theorem | None:
    return prove(goal, facts, "quick") if is_comparison(goal) else as_stated(goal, facts)


def rewritten(term: Term, equations: Sequence[Theorem]) -> Theorem:
    """That the term equals what it becomes with the right sides in the place of the left."""
    sides = {equation.formula.children[0]: equation.formula.children[1] for equation in equations}
    return detach(rewrite(term, tuple(sides), tuple(sides.values())), *equations)


def _tidied(term: Term) -> Theorem | None:
    untidy = {index: tidy(index) for index in indices_in(term) if tidy(index) != index}
    equations = list(successes(conclude(eq(old, new), ()) for old, new in untidy.items()))
    return rewritten(term, equations) if equations else None


def _leaves(terms: Sequence[Term]) -> Iterator[Term]:
    """The numbers of which arithmetic knows nothing, and the choices; also inside arguments."""
    for part in subterms(*terms, under_binders=False):
        match part:
            case Op("pow", (Op("sqrt", (Op("sum"),)), Num(2))):
                yield part
        if part.type == REAL and (
            isinstance(part, App) or is_op(part, "ite", "sum", "prod", "card", "least", "inf", "fst", "snd")
        ):
            yield part


def _defined_by(law: Theorem) -> Term:
    formula = law.formula
    equation = formula.args[0].children[0].children[1] if is_op(formula, "forall") else formula
    return equation.children[0].children[0]


def _pointwise(x: Var, body: Term, facts: Facts) -> Iterator[Theorem]:
    """What the facts say that `u[x]` is, as they do where a vector equals another."""
    for fact in facts:
        match fact.formula:
            case Op("forall", (Lam(kind, Op("implies", (_, Op("eq", (App(Var() as u, place), value))))),)):
                if (
                    kind == x.type
                    and place.loose
                    and not place.children
                    and u not in value.free
                    and not uses(["rec"], value)
                    and u(x) in subterms(body)
                ):
                    yield from successes([apply(detach(instance(fact.formula, x), fact), facts, linearly)])


def _linear_in(x: Var, term: Term) -> Iterator[Term]:
    """The largest parts that are `x` plus a numeral."""
    if x in term.free and not term.loose and term.type == REAL and gap(term, x) is not None:
        yield term
    elif x in term.free:
        yield from (part for child in term.children for part in _linear_in(x, child))


def _is_double_sum(term: Term, over: Term) -> bool:
    inner = uses(["sum"], *term.children, under_binders=True)
    return is_op(term, "sum") and term.args[0] == over and any(one.args[0] == over for one in inner)


def _comes_before(y: Var, x: Var, term: Term) -> bool:
    """Whether `y` picks a vector of which `x` then picks an entry."""
    return any(isinstance(p, App) and p.argument == x and y in p.function.free for p in subterms(term))
