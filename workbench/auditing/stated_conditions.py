"""The plain conditions that the notes state near a link, or in the limits of its sums and integrals."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from .events import is_comparison
from .links import Link
from .parsing import Unread, parsed
from .quantities import Quantity, compared, names_in
from .reading import Reader
from .signs import EXTREMES, ORDERS
from .tokens import Texts
from .trees import INFINITY, NOTHING, ZERO, Tree, bound_by, limits_of, plain_name, value_of
from .trials import Condition, Trial

_OF_A_SIZE = (
    r"(?:>|\\ge)[01]|[01](?:<|\\le)|\\in(?:[(\[][01],\+?\\infty\)|\\mathbb\{?(?:N|[RZ]\}?[_^]\{?[+>\\]).*)"
)
_LONGEST = 40  # symbols of a condition
_MEMBERS_RANGES = {r"x\ge0": "not negative", "x>0": "positive", r"x\in[0,1]": "probability"}
_MEMBERS_RANGES |= {r"0\lex\le1": "probability", r"x\in(0,1)": "fraction"}
_MEMBERS_RANGES |= dict.fromkeys((r"x\in\pm1", r"x\in-1,1", r"x\in1,-1", r"x=\pm1"), "sign")
_MEMBERS_RANGES |= dict.fromkeys((r"x\in0,1", r"x\simBer"), "bit")


def stated(
    goal: Tree, reader: Reader, link: Link, around: Sequence[Tree], ranging: Collection[str]
) -> tuple[list[Condition], bool]:
    """The nearest first; and whether one was left out since it restates the link.

    What the prose says of the `ranging` letters does not hold, since an integral or a sum binds them anew.
    """
    found = [one for chain in link.stated for one in _stated(chain, reader, link, goal)]
    chains = (chain for chain in link.nearby if not _is_event_of(link, chain))
    told = (one for chain in chains for one in _stated(chain, reader, link, goal))
    found += (one for one in told if one.names.isdisjoint(ranging))
    found += (one for one in _of_ranges(around, reader) if one.names <= names_in(goal))
    return _without_rivals(one for one in found if not one.restates), any(one.restates for one in found)


def said_of(letter: str, link: Link) -> str:
    """Whether the notes last called it a `size`, or gave it `any` sign. No guess narrows that."""
    own = (letter,)
    for chain in (*link.stated, *link.nearby):
        rest = "".join(text for part in chain if part != own for text in part)
        if own in chain and re.fullmatch(_OF_A_SIZE, rest):
            return "size"
        if own in chain and re.match(r"\\in(?:\\mathbb\{?R\}?$|[(\[]-)|(?:>|\\ge)-|-|<0|\\le0", rest):
            return "any"
    is_lower_end = any(
        (chain[0] == own and len(chain) == 5 and chain[2] == ("X",)) or chain[2][:3] == ("[", letter, ",")
        for chain in link.nearby
    )
    is_dimension = letter in link.usage.called("dimension")
    return "any" if link.is_of_any_sign or is_lower_end else "size" if is_dimension else ""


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


def _is_event_of(link: Link, chain: Sequence[Texts]) -> bool:
    """Then the prose speaks of one case, and gives no condition."""
    own = " ".join(text for part in chain for text in part)
    return re.search(rf"[(\[{{] {re.escape(own)} \\?[)\]}}]", " ".join((*link.left, *link.right))) is not None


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
                        yield _as_range(formula)._replace(restates=restates(formula, goal, reader))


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


def restates(condition: Tree, goal: Tree, reader: Reader) -> bool:
    """Whether it is true just where the link is. That is allowed for the range of a lone letter."""
    names = names_in(goal)
    if names_in(condition) < names:
        return len(names_in(condition)) > 1 and _differs_by_common_terms(condition, goal, reader)
    if len(names) < 2 and not is_linear(goal):
        return False
    positive = tuple(Condition(name, "positive") for name in names if len(names) > 1)
    same = Trial(Tree("logic", "iff", (condition, goal)), reader.quantities, positive)
    can_fail = any(False in Trial(goal, reader.quantities, own).outcomes() for own in (positive, ()))
    return can_fail and same.seems_true


def is_linear(goal: Tree) -> bool:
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
                below = {name.parts[0].text, one.source.parts[0].text} if one.is_letter else set()
                is_entry = below <= {*"ij"} or ("^" in said and below <= {*"ij", ""} and below != {""})
                is_whole = one.is_letter and (one.indices or is_entry or name.parts[0] == one.source.parts[0])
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
