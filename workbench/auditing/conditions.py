"""The plain conditions under which a reading may hold."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from .links import Link, Texts
from .parsing import Unread, parsed
from .quantities import Quantity, compared, names_in, quantity
from .reading import Reader
from .signs import COUNTS, FRACTIONS, OF_ANY_SIGN, OFTEN_NUMBERS, ORDERS, RANDOM_SIGNS
from .trees import NOTHING, ZERO, Tree, bound_by, limits_of, value_of
from .trials import Condition, Trial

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
    bound = {letter for one in around if one.kind == "binder" for letter in _variables(one)}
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
        one for one in _of_ranges(around, reader) if names_in(one.formula or goal) <= quantities.keys()
    )
    formulas = [*(one.formula for one in nearby if one.formula), goal]
    conditions += (*(one for formula in formulas for one in _for_definedness(formula)), *given, *nearby)
    starts_below_0 = any(one.kind == "binder" and limits_of(one)[0].kind == "neg" for one in around)
    wide = {name for name, one in quantities.items() if one.is_letter and link.is_of_any_sign}
    wide |= varying if starts_below_0 else set()
    conditions = [_widened(one, one.name in varying, one.name in wide) for one in conditions]
    yield Trial(goal, quantities, tuple(dict.fromkeys(conditions)))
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
    said = {one.name: _said_of(one, link) for one in letters}
    positive = [Condition(one.name, "positive") for one in letters if said[one.name] in ("", "size")]
    if {"Pr", "E"} <= {node.text for node in goal.nodes} and not signed:  # as Markov's inequality needs
        positive += [Condition(one.name, "not negative") for one in shown if one.is_random]
    usual = [Condition(one.name, own) for one in letters if (own := _usual_range(one, said[one.name]))]
    factors = {part for node in goal.nodes if node.kind == "mul" for part in node.parts}
    weights = {name for name in map(_weight, factors) if quantity(name) in factors}
    usual += [
        Condition(one.name, "fraction")
        for one in shown
        if one.name in weights and not (one.is_random or one.name in varying or _said_of(one, link) == "any")
    ]
    for guess in (positive, usual):
        if guess:
            conditions += guess
            yield Trial(goal, quantities, tuple(dict.fromkeys(conditions)))


def _is_event_of(link: Link, chain: Sequence[Texts]) -> bool:
    """Then the prose speaks of one case, and gives no condition."""
    own = " ".join(text for part in chain for text in part)
    return re.search(rf"[(\[] {re.escape(own)} [)\]]", " ".join((*link.left, *link.right))) is not None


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


def _variables(binder: Tree) -> set[str]:
    below = binder.parts[0]
    return set(below.parts[1].letters - {"d"} if below.text == ";" else bound_by(below))


def _of_ranges(around: Sequence[Tree], reader: Reader) -> Iterator[Condition]:
    """The numerals that limit a bound letter, if it has the same limits throughout the link."""
    binders = {replace(one, parts=one.parts[:2]) for one in around if one.kind == "binder"}
    for binder in sorted(binders, key=lambda one: one.key):
        letters, below, (low, high) = _variables(binder), binder.parts[0], limits_of(binder)
        if len(letters) == 1 and sum(not letters.isdisjoint(_variables(one)) for one in binders) == 1:
            letter = Tree("name", min(letters), (NOTHING, NOTHING))
            for sign, limit in ((">" if below.text == ">" else ">=", low), ("<=", high)):
                if math.isfinite(value_of(limit)):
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


def _said_of(letter: Quantity, link: Link) -> str:
    """Whether the notes last called it a `size`, or gave it `any` sign. No guess narrows that."""
    own = (letter.source.text,)
    for chain in (*link.stated, *link.nearby):
        rest = "".join(text for part in chain if part != own for text in part)
        if own in chain and re.fullmatch(r"(?:>|\\ge)[01]|[01](?:<|\\le)", rest):
            return "size"
        if own in chain and re.match(r"\\in(?:\\mathbb\{?R\}?$|[(\[]-)|(?:>|\\ge)-|-|<0|\\le0", rest):
            return "any"
    return "any" if link.is_of_any_sign else ""


def _usual_range(letter: Quantity, said: str) -> str:
    if letter.indices or said == "any":
        return ""
    is_fraction = letter.source.letter in FRACTIONS and not said
    return "count" if letter.source.text in COUNTS else "fraction" if is_fraction else ""


def _parsed(texts: Texts, link: Link) -> Tree:
    return parsed(texts, link.usage.functions)


def _stated(chain: Sequence[Texts], reader: Reader, link: Link, goal: Tree) -> Iterator[Condition]:
    """Bounds on a letter of the link, its size or its norm, by numbers or by the link's other letters."""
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
                    is_plain = chain in link.stated or _is_bound(formula, reader)
                    if is_plain and names_in(formula) <= own and not _restates(formula, goal, reader):
                        yield _as_range(formula)


def _is_bound(formula: Tree, reader: Reader) -> bool:
    is_for_all = formula.kind == "every"
    while formula.kind == "every":
        formula = formula.parts[-1]
    own = [reader.quantities[name] for name in names_in(formula)]
    subjects = (side.parts[0] if side.text in ("abs", "norm") else side for side in formula.parts)
    are_letters = all(one.is_letter and not one.is_random and (is_for_all or not one.indices) for one in own)
    return are_letters and any(side.kind == "quantity" for side in subjects)


def _restates(condition: Tree, goal: Tree, reader: Reader) -> bool:
    """Whether it is true just where the link is. That is allowed for the range of a lone letter."""
    names = names_in(goal)
    if names_in(condition) != names or (len(names) < 2 and not _is_linear(goal)):
        return False
    positive = tuple(Condition(name, "positive") for name in names if len(names) > 1)
    same = Trial(Tree("logic", "iff", (condition, goal)), reader.quantities, positive)
    can_fail = any(False in Trial(goal, reader.quantities, own).outcomes() for own in (positive, ()))
    return can_fail and same.seems_true


def _of_every_member(
    chain: Sequence[Texts], quantities: Mapping[str, Quantity], link: Link
) -> Iterator[Condition]:
    """A range that is given to a random variable, or to `x_i` for a whole sequence."""
    is_between = len(chain) == 5
    subject = chain[2 * is_between]
    said = "".join(text for part in chain for text in (part if part is not subject else "x"))
    own = _MEMBERS_RANGES.get(re.sub(r"\\[{}]|\+|\^.*|\\text:|(?<=Ber).*", "", said))
    with suppress(Unread):
        if own and (name := _parsed(subject, link)).kind == "name" and not name.parts[0].text.isdigit():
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


def _for_definedness(formula: Tree, around: tuple[Tree, ...] = ()) -> Iterator[Condition]:
    parts = formula.parts
    inner = (*around, formula) if formula.kind == "binder" else around
    for part in parts:
        yield from _for_definedness(part, inner)
    match formula.kind, formula.text:
        case "function", "log":
            yield from _signed(parts[0], ">", around)
        case "function", "sqrt":
            yield from _signed(parts[0], ">=", around)
        case "div", _:
            yield from _signed(parts[1], "!=", around)
        case "matrix", "inverse":
            yield Condition(formula=Tree("matrix", "invertible", parts), is_needed=True)
        case "pow", _ if not parts[1].text.isdigit():
            yield from _signed(parts[0], ">", around)
        case ("function", "!" | "binom") | ("binder", _) | ("quantity", _):
            for part in parts[1:3] if formula.kind == "binder" else parts:
                yield from (Condition(name, "count", is_needed=True) for name in names_in(part))
                if formula.kind == "function" and part.kind == "add":
                    yield from _signed(part, ">=", around)


def _signed(term: Tree, sign: str, around: tuple[Tree, ...]) -> Iterator[Condition]:
    """A product is made positive through its letters, and anything else as a whole."""
    if term.kind == "quantity":
        yield Condition(term.text, "not negative" if sign == ">=" else "positive", is_needed=True)
    elif term.kind in ("mul", "div") and not any(part.kind == "neg" for part in term.parts):
        yield from (
            one
            for part in term.parts
            for one in _signed(
                part, sign if term.kind == "mul" else sign.rstrip("=").replace("!", "!="), around
            )
        )
    elif term.kind == "pow" and not (sign == ">=" and term.parts[1].text == "2"):
        yield from _signed(term.parts[0], "!=" if term.parts[1].text == "2" else sign, around)
    elif term.text == "sqrt" and sign != ">=":
        yield from _signed(term.parts[0], ">", around)
    elif (
        names_in(term)
        and term.text != "exp"
        and not (sign == ">=" and (term.kind == "pow" or term.text in ("abs", "norm", "sqrt")))
    ):
        formula = compared(sign, term, ZERO)
        for total in reversed(around):
            formula = (
                Tree("every", "", (*total.parts[:3], formula)) if total.parts[0] in formula.nodes else formula
            )
        yield Condition(formula=formula, is_needed=True)
