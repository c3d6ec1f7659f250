"""The plain conditions under which a reading may hold."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from .definedness import for_definedness
from .events import is_comparison
from .links import Link
from .parsing import Unread, parsed
from .quantities import Quantity, compared, names_in, quantity
from .reading import Reader
from .signs import (
    COUNTS,
    DENSITIES,
    EXTREMES,
    FRACTIONS,
    OF_ANY_SIGN,
    OFTEN_NUMBERS,
    ORDERS,
    RANDOM_SIGNS,
    RANDOM_VECTORS,
)
from .tokens import Texts
from .trees import INFINITY, NOTHING, ONE, ZERO, Tree, bound_by, limits_of, plain_name, value_of, written
from .trials import WEIGHTS, Condition, Trial

_STAR = re.compile(r"\^\{(?:\*|\\star)\}")
_LONGEST = 40  # symbols of a condition
_MEMBERS_RANGES = {r"x\ge0": "not negative", "x>0": "positive", r"x\in[0,1]": "probability"}
_MEMBERS_RANGES |= {r"0\lex\le1": "probability", r"x\in(0,1)": "fraction"}
_MEMBERS_RANGES |= dict.fromkeys((r"x\in\pm1", r"x\in-1,1", r"x\in1,-1", r"x=\pm1"), "sign")
_MEMBERS_RANGES |= dict.fromkeys((r"x\in0,1", r"x\simBer"), "bit")


def trials(
    goal: Tree, reader: Reader, link: Link, around: Sequence[Tree], given: Sequence[Condition]
) -> Iterator[Trial]:
    """With more and more conditions: those that the notes state, positive letters, the usual ranges.

    `around` are the sums, integrals and means of the link, if the goal is only what stands within them.
    """
    is_under_mean = any(one.kind == "mean" for one in around)
    bound = {letter for one in around if one.kind == "binder" for letter in bound_by(one.parts[0])}
    quantities = {name: one for name, one in reader.quantities.items() if name in names_in(goal)}
    varying = {name for name, one in quantities.items() if one.is_letter and one.source.text in bound}
    nearby = [one for chain in link.stated for one in _stated(chain, reader, link, goal)]
    # What the prose says of a letter does not hold where an integral or a sum binds it anew.
    ranging = {
        name for name in varying if not (quantities[name].indices or quantities[name].source.parts[0].parts)
    }
    chains = (chain for chain in link.nearby if not _is_event_of(link, chain))
    told = (one for chain in chains for one in _stated(chain, reader, link, goal))
    nearby += (
        one for one in told if ranging.isdisjoint(names_in(one.formula) if one.formula else [one.name])
    )
    conditions = [Condition(name, one.sign, is_needed=True) for name, one in quantities.items() if one.sign]
    nearby += (
        one
        for one in _of_ranges(around, reader)
        if (names_in(one.formula) if one.formula else {one.name}) <= quantities.keys()
    )
    is_restated, nearby = (
        any(one.restates for one in nearby),
        _without_rivals(one for one in nearby if not one.restates),
    )
    formulas = [*(one.formula for one in nearby if one.formula), goal]
    random = {name for name, one in quantities.items() if one.is_random}
    drawn = {name for name, one in quantities.items() if is_under_mean and one.source.text in RANDOM_VECTORS}
    given = [one for one in given if one.formula is None or names_in(one.formula) <= quantities.keys()]
    conditions += (
        *(one for formula in formulas for one in for_definedness(formula, random | drawn)),
        *given,
        *nearby,
    )
    starts_below_0 = any(one.kind == "binder" and limits_of(one)[0].kind == "neg" for one in around)
    wide = {name for name, one in quantities.items() if one.is_letter and link.is_of_any_sign}
    wide |= varying if starts_below_0 else set()
    conditions = [_widened(one, one.name in varying, one.name in wide) for one in conditions]
    # A claim cannot assume anything of a single outcome.
    conditions = [one for one in conditions if not (one.formula and _outside_means(one.formula) & random)]
    yield Trial(goal, quantities, tuple(dict.fromkeys(conditions)), is_restated)
    if len(quantities) < 2 and _is_linear(goal):
        return  # a guess at its sign would restate it
    # The letters that a definition brings in may have signs of their own, which the link does not show.
    shown = [
        one for one in quantities.values() if one.is_letter and one.source.letter in link.left + link.right
    ]
    # A sign is no mere convention under an absolute value, or for what may vary under a mean.
    signed = {name for node in goal.nodes if node.text == "abs" for name in names_in(node)}
    letters = [
        one
        for one in shown
        if not (one.is_vector or one.is_random or one.source.letter in OF_ANY_SIGN or one.name in signed)
        and not (is_under_mean and (one.indices or one.source.letter not in OFTEN_NUMBERS | COUNTS))
        and not (is_under_mean and one.source.parts[0].letters)
        and one.name not in varying
        and not (
            one.source.letter in RANDOM_SIGNS and (one.indices or one.source.parts[0].text in ("i", "j"))
        )
    ]
    said = {one.name: said_of(one.source.text, link) for one in letters}
    positive = [Condition(one.name, "positive") for one in letters if said[one.name] in ("", "size")]
    if {"Pr", "E"} <= {node.text for node in goal.nodes} and not signed:  # as Markov's inequality needs
        positive += [Condition(one.name, "not negative") for one in shown if one.is_random]
    usual = [Condition(one.name, own) for one in letters if (own := _usual_range(one, said[one.name]))]
    exponents = {node.parts[1].text for node in goal.nodes if node.kind == "pow"}
    usual = [one for one in usual if not (one.name == "p" and "p" in exponents)]  # the order of a norm
    usual += _of_labels(goal) if len(quantities) > 1 else ()  # else that would restate the link
    factors = {part for node in goal.nodes if node.kind == "mul" for part in node.parts}
    weighing = (
        quantities[one.text] for one in sorted(factors, key=lambda one: one.key) if one.kind == "quantity"
    )
    densities = (one for one in weighing if one.source.kind == "apply" and not one.is_vector)
    positive += (
        Condition(one.name, "not negative") for one in densities if one.source.parts[0].text in DENSITIES
    )
    weights = {name for name in map(_weight, factors) if quantity(name) in factors}
    usual += [
        Condition(one.name, "fraction")
        for one in shown
        if one.name in weights
        and not (one.is_random or one.name in varying or said_of(one.source.text, link) == "any")
    ]
    gaps = [
        one for one in _gaps(goal, quantities) if one.formula and not _restates(one.formula, goal, reader)
    ]
    for guess in (positive, usual, [] if around else gaps, _distributions(goal, quantities)):
        if guess:
            conditions += guess
            yield Trial(goal, quantities, tuple(dict.fromkeys(conditions)))


def _without_rivals(conditions: Iterable[Condition]) -> list[Condition]:
    """Of m <= d and m >= d, which speak of two cases, only the nearer."""
    kept, orders = [], set[tuple[Tree, ...]]()
    for one in conditions:
        formula = one.formula if one.formula and one.formula.text[:1] in ("<", ">") else NOTHING
        order = formula.parts[:: -1 if formula.text[:1] == ">" else 1]
        if not (order and order[::-1] in orders):
            kept.append(one)
            orders.add(order)
    return kept


def _gaps(goal: Tree, quantities: Mapping[str, Quantity]) -> list[Condition]:
    """That a factor such as f(x) - f^* is not negative."""
    found = []
    for factor in (part for side in goal.parts if side.kind == "mul" for part in side.parts):
        match factor:
            case Tree("add", _, (Tree("quantity", own, ()), Tree("neg", _, (Tree("quantity", best, ()),)))):
                stars = [bool(_STAR.search(written(quantities[name].source))) for name in (own, best)]
                found += [Condition(formula=compared(">=", factor, ZERO))] * (stars == [False, True])
    return found


def _distributions(goal: Tree, quantities: Mapping[str, Quantity]) -> list[Condition]:
    """That weights such as q(x), or the p_i of an entropy, add up to 1."""
    found = []
    in_logarithms = {name for node in goal.nodes if node.text == "log" for name in names_in(node)}
    for total in (node for node in goal.nodes if (node.kind, node.text) == ("binder", "sum")):
        index, first, last, body = total.parts
        is_whole = first == ONE and last.kind == "quantity" and not last.parts
        for weight in (one for one in body.nodes if one.kind == "quantity" and one.parts == (index,)):
            own = quantities[weight.text]
            is_called = own.source.kind == "apply" and written(own.source.parts[1]) == index.text
            name = own.source.parts[0] if is_called else own.source
            is_law = name.text in DENSITIES and (is_called or own.name in in_logarithms)
            if is_whole and is_law and not own.is_vector and body != weight:
                whole = compared("=", replace(total, parts=(index, first, last, weight)), ONE)
                found.append(Condition(own.name, "probability"))
                found.append(Condition(own.name, formula=whole, structure=WEIGHTS))
    return found


def _outside_means(formula: Tree) -> set[str]:
    own = {formula.text} if formula.kind == "quantity" else set()
    return set() if formula.kind == "mean" else own.union(*map(_outside_means, formula.parts))


def _of_labels(goal: Tree) -> Iterator[Condition]:
    """What events set equal to both 1 and -1 is a label."""
    equations = {node.parts for node in goal.nodes if node.text == "=" and node is not goal}
    for side, value in sorted(equations, key=lambda sides: sides[0].key):
        if side.kind == "quantity" and value == ONE and (side, Tree("neg", "", (ONE,))) in equations:
            yield Condition(side.text, "sign")


def _is_event_of(link: Link, chain: Sequence[Texts]) -> bool:
    """Then the prose speaks of one case, and gives no condition."""
    own = " ".join(text for part in chain for text in part)
    return re.search(rf"[(\[{{] {re.escape(own)} \\?[)\]}}]", " ".join((*link.left, *link.right))) is not None


def _weight(factor: Tree) -> str:
    """The t of a factor 1 - t, as in a convex combination."""
    match factor:
        case Tree("add", _, (Tree("number", "1"), Tree("neg", _, (Tree("quantity", name, ()),)))):
            return name
    return ""


def _widened(condition: Condition, is_bound: bool, is_signed: bool) -> Condition:
    """To be defined, a letter is not kept to less than its limits or the prose give it."""
    if is_signed and condition.is_needed and condition.range in ("positive", "not negative"):
        return Condition(formula=compared("!=", quantity(condition.name), ZERO), is_needed=True)
    return condition._replace(range="natural") if is_bound and condition.range == "count" else condition


def _of_ranges(around: Sequence[Tree], reader: Reader) -> Iterator[Condition]:
    """What limits a bound letter, if it has the same limits throughout the link."""
    binders = {replace(one, parts=one.parts[:2]) for one in around if one.kind == "binder"}
    for binder in sorted(binders, key=lambda one: one.key):
        letters, below, (low, high) = {*bound_by(binder.parts[0])}, binder.parts[0], limits_of(binder)
        if len(letters) == 1 and sum(not letters.isdisjoint(bound_by(one.parts[0])) for one in binders) == 1:
            letter = plain_name(min(letters))
            if binder.text in EXTREMES and is_comparison(below) and "=" not in below.text.split():
                yield Condition(formula=reader.event(below))
                continue
            if binder.text in ("sum", "prod") and low.text.isdigit():
                yield Condition(reader.number(letter).text, "natural", is_needed=True)
            for sign, limit in ((">" if below.text == ">" else ">=", low), ("<=", high)):
                if math.isfinite(value_of(limit)) or (
                    binder.text == "int" and limit.kind == "name" and limit != INFINITY
                ):
                    yield Condition(formula=reader.statement(sign, letter, limit))


def _is_linear(goal: Tree) -> bool:
    kinds = ("compare", "quantity", "number", "add", "neg")
    return all(
        node.kind in kinds
        or (
            node.kind in ("mul", "div")
            and sum(bool(names_in(part)) for part in node.parts) < 2
            and not (node.kind == "div" and names_in(node.parts[1]))
        )
        or node.text in ("abs", "norm")
        for node in goal.nodes
    )


def said_of(letter: str, link: Link) -> str:
    """Whether the notes last called it a `size`, or gave it `any` sign. No guess narrows that."""
    own = (letter,)
    for chain in (*link.stated, *link.nearby):
        rest = "".join(text for part in chain if part != own for text in part)
        if own in chain and re.fullmatch(r"(?:>|\\ge)[01]|[01](?:<|\\le)", rest):
            return "size"
        if own in chain and re.match(r"\\in(?:\\mathbb\{?R\}?$|[(\[]-)|(?:>|\\ge)-|-|<0|\\le0", rest):
            return "any"
    is_lower_end = any(
        (chain[0] == own and len(chain) == 5 and chain[2] == ("X",)) or chain[2][:3] == ("[", letter, ",")
        for chain in link.nearby
    )
    return "any" if link.is_of_any_sign or is_lower_end else ""


def _usual_range(letter: Quantity, said: str) -> str:
    if letter.indices or said == "any":
        return ""
    is_fraction = letter.source.letter in FRACTIONS and not said
    return "count" if letter.source.text in COUNTS else "fraction" if is_fraction else ""


def _parsed(texts: Texts, link: Link) -> Tree:
    return parsed(texts, link.usage.functions)


def _stated(chain: Sequence[Texts], reader: Reader, link: Link, goal: Tree) -> Iterator[Condition]:
    """Bounds on a quantity of the link, its size or its norm, by numbers or by the link's other letters."""
    own = names_in(goal)
    yield from _of_every_member(chain, {name: reader.quantities[name] for name in sorted(own)}, link)
    for left, (sign,), right in zip(chain[::2], chain[1::2], chain[2::2], strict=False):
        pairs = [(left, sign, right)]
        if sign == r"\in" and right[:1] in (("(",), ("[",)) and right.count(",") == 1:
            comma = right.index(",")
            pairs = [
                (right[1:comma], "<" if right[0] == "(" else r"\le", left),
                (left, "<" if right[-1] == ")" else r"\le", right[comma + 1 : -1]),
            ]
        if sign == r"\in" and "".join(right).strip("}") in ("N", r"\mathbbN", r"\mathbb{N"):
            with suppress(Unread):
                yield from (
                    Condition(name, "natural") for name in names_in(reader.number(_parsed(left, link))) & own
                )
        for low, relation, high in pairs:
            if relation in ORDERS and relation != "=" and len(low) + len(high) < _LONGEST:
                with suppress(Unread):
                    formula = reader.condition(ORDERS[relation], _parsed(low, link), _parsed(high, link))
                    is_plain = chain in link.stated or _is_bound(formula, goal, reader, chain in link.inline)
                    if is_plain and names_in(formula) <= own:
                        yield _as_range(formula)._replace(restates=_restates(formula, goal, reader))


def _is_bound(formula: Tree, goal: Tree, reader: Reader, is_inline: bool) -> bool:
    is_for_all = formula.kind == "every"
    while formula.kind == "every":
        formula = formula.parts[-1]
    own = [reader.quantities[name] for name in names_in(formula)]
    subjects = (side.parts[0] if side.text in ("abs", "norm") else side for side in formula.parts)
    if any(one.is_random or (one.indices and not is_for_all) for one in own):
        return False
    # A displayed bound is a result, unless it is in letters and is not about what the link starts from.
    if not is_inline and not (all(one.is_letter for one in own) and not _is_result(formula, goal)):
        return False
    # The size of anything may be bounded, but only by letters.
    others = (names_in(side) for side in reversed(formula.parts))
    return any(
        (side.kind == "quantity" or (side is not whole and formula.text[0] == sign))
        and all(reader.quantities[name].is_letter for name in other)
        for side, whole, other, sign in zip(subjects, formula.parts, others, "<>", strict=True)
    )


def _is_result(bound: Tree, goal: Tree) -> bool:
    """As R <= sqrt(T) is, beside a link about R."""
    return all(map(names_in, bound.parts)) and any(one in goal.parts for one in bound.parts if not one.parts)


def _restates(condition: Tree, goal: Tree, reader: Reader) -> bool:
    """Whether it is true just where the link is. That is allowed for the range of a lone letter."""
    names = names_in(goal)
    if names_in(condition) < names:
        return len(names_in(condition)) > 1 and _differs_by_common_terms(condition, goal, reader)
    if len(names) < 2 and not _is_linear(goal):
        return False
    positive = tuple(Condition(name, "positive") for name in names if len(names) > 1)
    same = Trial(Tree("logic", "iff", (condition, goal)), reader.quantities, positive)
    can_fail = any(False in Trial(goal, reader.quantities, own).outcomes() for own in (positive, ()))
    return can_fail and same.seems_true


def _differs_by_common_terms(condition: Tree, goal: Tree, reader: Reader) -> bool:
    if not condition.kind == goal.kind == "compare":
        return False
    (left, right), turns = goal.parts, (condition.parts, condition.parts[::-1])
    sums = ((Tree("add", "", (left, high)), Tree("add", "", (right, low))) for low, high in turns)
    return any(Trial(compared("=", *sides), reader.quantities, ()).seems_true for sides in sums)


def _of_every_member(
    chain: Sequence[Texts], quantities: Mapping[str, Quantity], link: Link
) -> Iterator[Condition]:
    """A range that is given to a random variable, or to `x_i` or `x(i)` for a whole sequence."""
    is_between = len(chain) == 5
    subject = chain[2 * is_between]
    said = "".join(text for part in chain for text in (part if part is not subject else "x"))
    if not (own := _MEMBERS_RANGES.get(re.sub(r"\\[{}]|\+|\^.*|\\text:|(?<=Ber).*", "", said))):
        return
    with suppress(Unread):
        name = _parsed(subject, link)
        for one in quantities.values():  # as of l_t(i)
            is_entry = one.indices and one.source.kind == "apply" and not one.is_vector
            if is_entry and (name == one.source or ("^" in said and name == one.source.parts[0])):
                yield Condition(one.name, own)
        if name.kind == "name" and not name.parts[0].text.isdigit():
            for one in quantities.values():
                is_whole = (
                    one.indices or name.parts[0].key == one.source.parts[0].key if one.is_letter else False
                )
                is_named = is_whole and (one.source.text, one.source.parts[1]) == (name.text, name.parts[1])
                if (
                    is_named
                    and not one.is_vector
                    and (one.indices or one.is_random or own in ("sign", "bit"))
                ):
                    yield Condition(one.name, own)


def _as_range(formula: Tree) -> Condition:
    if formula.kind == "every":
        return Condition(formula=formula)
    low, high = formula.parts if formula.text[0] == "<" else reversed(formula.parts)
    if low == ZERO and high.kind == "quantity" and formula.text != "!=":
        return Condition(high.text, "not negative" if "=" in formula.text else "positive")
    return Condition(formula=formula)
