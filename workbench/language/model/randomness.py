"""What `random` and `draw` mean. Independent things have a distribution each, and a mean is taken over each
in turn: the first that was declared is the outermost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...faults import Place
from ...kernel.build import conj, forall, implies, negate, open_function, replaced, unfolded
from ...kernel.sorts import REAL, Type, function_type
from ...kernel.terms import Def, Lam, Num, Op, Term, Var, lam, op
from .setting import LOSS, point_of
from .strictness import needing, without_marks
from .vectors import defined

# The hint of a mean's λ is the names of its variables, joined by commas. It ends in one of these marks if
# the mean was written as `E[V: …]` or as `E[V ~ …: …]`.
ALONE_MARK, INLINE_MARK = "#alone", "#inline"
# Before that, these mark the mean that a `Var[…]` subtracts, and the later variables of `E[S, V: …]`.
CENTRE_MARK, JOINT_MARK = "#centre", "#joint"
MEAN_MARKS = (ALONE_MARK, INLINE_MARK, CENTRE_MARK, JOINT_MARK)
# The name of an unknown distribution is this, before the names of its variables.
LAW_MARK = "~"

SIGN = op("coin", Fraction(1, 2), 1, -1)


def plain_name(variable: Var) -> str:
    """A variable that was made by opening a mean has the marks of its hint."""
    name = variable.name
    for mark in MEAN_MARKS:
        name = name.replace(mark, "")
    return name


def is_law(term: Term) -> bool:
    return isinstance(term, Var) and term.name.startswith(LAW_MARK)


def bernoulli(chance: Term) -> Term:
    return op("coin", chance, 1, 0)


@dataclass(frozen=True)
class Source:
    """Something that is drawn, independently of every other source."""

    outcome: Var  # a pair, nested to the right, where several variables have one joint distribution
    distribution: Term

    @property
    def can_occur(self) -> Term:
        return op("carrier", self.distribution, self.outcome)


@dataclass(frozen=True)
class Declared:
    """`U in members` or `U ~ distribution`; with an index, `Z[i] in members for i in places`."""

    name: str
    right: Term  # the set or the distribution, in which the index is free
    index: Var | None = None
    places: Term | None = None


@dataclass(frozen=True)
class RandomLine:
    words: str  # "random", "random independent", "random iid" or "draw"
    declared: tuple[Declared, ...]
    sources: tuple[Source, ...]
    place: Place
    after: int = 0  # how many written assumptions stand before it


def averaged(sources: Sequence[Source], body: Term, mark: str = "") -> Term:
    """The mean of a number, or the probability of a statement."""
    for source in reversed(sources):
        is_joined = mark.endswith(ALONE_MARK) and source is not sources[0]
        hint = source.outcome.name.partition("#")[0] + JOINT_MARK * is_joined + mark
        inside = Lam(source.outcome.type, lam(source.outcome, body).body, hint)
        body = op("mean" if body.type == REAL else "prob", source.distribution, inside)
    return body


def joint_mean(sources: Sequence[Source], quantity: Term, mark: str = "") -> Term:
    """Over several sources, the parts above and below 0 could cancel within an inner mean."""
    mean = averaged(sources, quantity, mark)
    if len(sources) < 2 or quantity.type != REAL or _has_one_sign(without_marks(quantity)):
        return mean
    return needing([averaged(sources, op("abs", quantity), mark)], mean)


def _has_one_sign(quantity: Term) -> bool:
    match quantity:
        case Op("pow", (_, Num(power))):
            return power % 2 == 0
    return isinstance(quantity, Op) and quantity.name in ("abs", "exp", "sqrt", "prob")


def replacing(element: Type) -> Def:
    sequence, place, value = Var("T", function_type(REAL, element)), Var("i"), Var("z", element)
    return defined("replaced", (sequence, place, value), replaced(sequence, place, value))


def is_replacing(head: Term) -> bool:
    if not isinstance(head, Def) or head.name != "replaced" or head.type.name != "Fun":
        return False
    return head.type.args[0].name == "Fun" and head == replacing(head.type.args[0].args[1])


def existence(term: Term, is_asserted: bool = True, is_certain: bool = True) -> Iterator[Term]:
    """What an assumption implies: that its means exist. Nothing follows for those under an `exists`.

    A part is not certain if the assumption can hold without it. Then its guards stay.
    """

    def guarded(guards: Sequence[Term], part: Term, is_certain: bool = is_certain) -> Iterator[Term]:
        facts = existence(part, is_asserted, is_certain)
        return (implies(conj(*guards), fact) if guards else fact for fact in facts)

    match term:
        case Op("forall" | "exists" as name, (predicate,)):
            x, body = open_function(predicate)
            if is_asserted == (name == "forall"):
                yield from (forall(x, fact) for fact in existence(body, is_asserted, is_certain))
        case Op("not", (inner,)):
            yield from existence(inner, not is_asserted, is_certain)
        case Op("implies", (condition, consequence)):
            yield from existence(condition, not is_asserted, is_certain and not is_asserted)
            yield from guarded([condition], consequence)
        case Op("and" | "or" as name, parts):
            all_hold = is_certain and is_asserted == (name == "and")
            for index, part in enumerate(parts):
                before = parts[:index] if name == "and" else [*map(negate, parts[:index])]
                yield from guarded(() if all_hold else before, part, all_hold)
        case Op("ite", (condition, then, otherwise)):
            yield from _in_both_senses(condition)
            yield from (*guarded([condition], then), *guarded([negate(condition)], otherwise))
        case Op("sum" | "prod" | "inf" | "least" | "mean" | "prob" as name, (over, function)):
            x, body = open_function(function, over)
            guard = op("carrier", over, x) if name in ("mean", "prob") else over(x)
            for fact in _in_both_senses(body):
                yield forall(x, implies(guard, fact)) if x in fact.free or name != "mean" else fact
            if name == "mean" and not _is_of_errors(term):
                yield op("integrable", over, function)
        case Op(name, parts) if name != "choose":
            yield from (fact for part in parts for fact in _in_both_senses(part))
        case _ if (meaning := unfolded(term)) is not None and not isinstance(meaning, Lam):
            yield from (fact for part in _arguments(term) for fact in _in_both_senses(part))
            yield from existence(meaning, is_asserted, is_certain)


def _arguments(term: Term) -> list[Term]:
    return [] if isinstance(term, Def) else [*_arguments(term.children[0]), term.children[1]]


def _in_both_senses(part: Term) -> list[Term]:
    """For a part that is neither asserted nor denied."""
    found = list(existence(part, True, False))
    if part.type == REAL or not found:
        return found
    denied = set(existence(part, False, False))
    return [fact for fact in found if fact in denied]


def _is_of_errors(mean: Op) -> bool:
    """Whether it speaks only of hypotheses and their losses, which are bounded."""
    return point_of(mean.args[1].type.args[0]) is not None and all(
        v.type == REAL or v.name == LOSS.name or point_of(v.type) is not None for v in mean.free
    )
