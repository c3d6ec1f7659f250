"""Events that may cover a given one, and that speak only of hypotheses fixed before the sample is drawn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from ...kernel.build import conj, conjuncts, disj, eq, exists, fresh, gt, le, open_function, rational
from ...kernel.sorts import REAL
from ...kernel.terms import Num, Op, Term, Var, lam, op, replace, subterms
from ...language.model.setting import (
    ANY_LOSS,
    BEST,
    ERM,
    RISK,
    SAMPLING,
    TARGET,
    TRAINING_ERROR,
    D,
    H,
    M,
    S,
    Setting,
    is_use_of,
    on,
)
from ..shapes import is_op, uses
from ..sums.linear_forms import collected, linear_form, negated, simplified
from ..sums.set_shapes import guard_and_rest


@dataclass(frozen=True)
class Words:
    """The terms of a claim's setting. An event is a formula in which the sample is free."""

    setting: Setting

    def __call__(self, term: Term) -> Term:
        return on(self.setting.point, term)

    def for_errors(self, term: Term) -> Term:
        """As if the loss were the 0/1 loss. The same covers and routes serve for any."""
        return (
            term if self.setting.loss is None else replace(term, {new: old for old, new in ANY_LOSS.items()})
        )

    def for_the_loss(self, term: Term) -> Term:
        return term if self.setting.loss is None else replace(term, ANY_LOSS)

    @property
    def width(self) -> Term:
        """Of the interval in which the loss lies."""
        match None if self.setting.loss is None else self.setting.loss(Var("?")):
            case Op("and", (Op(_, (low, _)), Op(_, (_, high)))):
                return simplified("sub", high, low)
        return Num(1)

    @property
    def sample(self) -> Var:
        return Var(S.name, self(S).type)

    def prob(self, event: Term) -> Term:
        return op("prob", self(SAMPLING), lam(self.sample, event))

    def risk(self, hypothesis: Term) -> Term:
        return self(RISK)(self(D), hypothesis)

    def error(self, hypothesis: Term) -> Term:
        return self(TRAINING_ERROR)(M, self.sample, hypothesis)

    def member(self, *avoid: Term) -> Var:
        taken = {variable.name for term in avoid for variable in term.free}
        name = next((name for name in ("h", "g") if name not in taken), "h")
        return fresh(name, self(BEST).type, *avoid)

    def some(self, member: Var, event: Term) -> Term:
        return exists(member, conj(self(H)(member), event))


def training_errors(event: Term) -> list[Term]:
    return [part for part in subterms(event, under_binders=False) if is_use_of(TRAINING_ERROR, part)]


def least_value(event: Term, quantity: Term) -> tuple[str, Term] | None:
    """`gt` or `ge`, and a level, if a part of the event compares the quantity so with that level."""
    for part in conjuncts(event):
        if is_op(part, "lt", "le", "gt", "ge", "eq") and part.args[0].type == REAL:
            large, small = part.args[::-1] if part.name in ("lt", "le") else part.args
            form = linear_form(large - small, [quantity])
            if form is not None and quantity in form.weights and (rational(form.weights[quantity]) or 0) > 0:
                level = simplified("div", negated(form.rest), form.weights[quantity])
                return "gt" if part.name in ("lt", "gt") else "ge", level
    return None


def _without(term: Term, part: Term) -> Term:
    """The term where the part is 0."""
    form = linear_form(term, [part])
    return replace(term, {part: Num(0)}) if form is None else form.rest


def _half(term: Term) -> Term:
    match term:
        case Op("mul", (factor, rest)) if rational(factor) == 2:
            return rest
    return term / 2


def covers(event: Term, words: Words) -> Iterator[Term]:
    """The usual ones first, and the sharper ones after them."""
    plain = _unwrapped(_with_best(event, words))
    if words(ERM) in subterms(plain):
        yield from _of_erm(plain, words)
    elif plain != event:
        yield plain
    elif (some := _from_extreme(event, words)) is not None:
        yield some
    else:
        yield from _of_two(event, words)
        yield from _of_winner(event, words)


def _unwrapped(event: Term) -> Term:
    """A large square is a large distance, and a large maximum is one large part or the other."""
    if not is_op(event, "gt", "ge"):
        return event
    match event.args:
        case Op("pow", (base, power)), level if rational(power) == 2:
            is_square = is_op(level, "pow") and level.args[1] == power
            return op(event.name, op("abs", base), level.children[0] if is_square else op("sqrt", level))
        case Op("max", parts), level:
            return disj(*(_unwrapped(op(event.name, part, level)) for part in parts))
    return event


def _of_winner(event: Term, words: Words) -> Iterator[Term]:
    """A member that does as well on the sample as a fixed one is covered in the ways that erm is."""
    if is_op(event, "exists") and event.args[0].type == words(H).type:
        member, body = open_function(event.args[0], event)
        parts = conjuncts(guard_and_rest(body)[1])
        fixed = [part for part in parts if words.sample not in part.free]
        if fixed and sum(is_use_of(TRAINING_ERROR, part) for part in subterms(*parts)) == 2:
            yield from _of_erm(replace(conj(*fixed), {member: words(ERM)}), words)


def _of_two(event: Term, words: Words) -> Iterator[Term]:
    """If one training error passes another against the order of the risks, one strays half the way."""
    errors = training_errors(event)
    if len(errors) != 2:
        return
    match event:
        case Op("gt" | "ge" as relation, (Op("abs", (difference,)), level)):
            yield disj(op(relation, difference, level), op(relation, -difference, level))
    for high, low in permutations(errors):
        found = least_value(event, high)
        if found is not None and low in subterms(found[1]):
            high_risk, low_risk = (words.risk(error.children[1]) for error in (high, low))
            margin = _half(collected(simplified("add", low_risk - high_risk, _without(found[1], low))))
            yield disj(op(found[0], high - high_risk, margin), op(found[0], low_risk - low, margin))


def _minima(event: Term, words: Words) -> list[Op]:
    """Each `min` over the class. A `max` is read as a negated one."""
    return [part for part in uses(("least", "inf"), event) if part.args[0] == words(H)]


def _with_best(event: Term, words: Words) -> Term:
    """The event with `best` for the least risk, and for a member of the class that erm is to fall behind."""
    best = words(BEST)
    least = [part for part in _minima(event, words) if part.args[1](best) == words.risk(best)]
    event = replace(event, dict.fromkeys(least, words.risk(best)))
    if is_op(event, "exists") and event.args[0].type == words(H).type:
        member, body = open_function(event.args[0], event)
        rest = guard_and_rest(body)[1]
        if words(ERM) in subterms(rest) and words.error(member) not in subterms(rest):
            return replace(rest, {member: best})
    return event


def _from_extreme(event: Term, words: Words) -> Term | None:
    member = words.member(event)
    for part in _minima(event, words):
        value = part.args[1](member)
        is_greatest = is_op(value, "neg") and -part in subterms(event)
        at_member = {-part: value.children[0]} if is_greatest else {part: value}
        return words.some(member, replace(event, at_member))
    return None


def _of_erm(event: Term, words: Words) -> Iterator[Term]:
    erm, member = words(ERM), words.member(event)
    risks = [part for part in subterms(event, under_binders=False) if is_use_of(RISK, part)]
    rivals = [rival for risk in risks if words.sample not in (rival := risk.children[1]).free]
    rivals = rivals or [words(BEST)]
    if words.setting.realizable:
        yield from _consistent(event, member, words)
    errors = training_errors(event)
    if not errors:
        yield from _excess(event, member, rivals[0], words)
        return
    if words.risk(erm) not in risks:
        yield replace(event, {words.error(erm): words.error(rivals[0])})
        yield words.some(member, replace(event, {erm: member, rivals[0]: member}))
    # The training error of erm is the least, so it may stand for any other.
    own = replace(event, dict.fromkeys(errors, words.error(erm)))
    yield words.some(member, replace(own, {erm: member}))


def _consistent(event: Term, member: Var, words: Words) -> Iterator[Term]:
    erm = words(ERM)
    if (found := _risk_level(event, words)) is not None:
        relation, level = found
        for zero in (words.error(erm), words.risk(words(BEST)), words.risk(words(TARGET))):
            level = _without(level, zero)
        if words.sample not in level.free:
            bad = op(relation, words.risk(member), level)
            yield words.some(member, conj(bad, eq(words.error(member), 0)))


def _risk_level(event: Term, words: Words) -> tuple[str, Term] | None:
    """The level that the risk of erm must pass. Of a distance, only the side where it is large counts."""
    risk = words.risk(words(ERM))
    distances = uses(["abs"], event, under_binders=True)
    sides = [replace(event, {part: side}) for part in distances for side in (part.args[0], -part.args[0])]
    return next(filter(None, (least_value(side, risk) for side in (*sides, event))), None)


def _excess(event: Term, member: Var, rival: Term, words: Words) -> Iterator[Term]:
    """If erm is worse than its rival by a margin, then one of the two is misjudged by half of that."""
    if (found := _risk_level(event, words)) is None:
        return
    relation, level = found
    risk, error, rival_risk = words.risk(member), words.error(member), words.risk(rival)
    form = linear_form(level, [rival_risk])
    is_shift = form is not None and rational(form.weights.get(rival_risk, Num(0))) == 1
    margin = _half(_without(level, rival_risk) if is_shift else level - rival_risk)
    optimistic, pessimistic = op(relation, risk - error, margin), op(relation, error - risk, margin)
    yield words.some(member, op(relation, op("abs", risk - error), margin))
    yield disj(words.some(member, optimistic), replace(pessimistic, {member: rival}))
    yield words.some(
        member, disj(conj(gt(risk, rival_risk), optimistic), conj(le(risk, rival_risk), pessimistic))
    )
