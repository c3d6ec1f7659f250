"""Printing vectors, factorials, series and `iterate`."""

from __future__ import annotations

from ...kernel.build import TRUE, open_function, spine
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import App, Bound, Def, Lam, Num, Op, Term, Var, lam, replace
from ..model.kinds import function_of, is_class
from ..model.randomness import is_replacing
from ..model.sequences import FACTORIAL, Recursion, as_recursion, as_series, as_series_over, integers_from
from ..model.vectors import ARITHMETIC, CLASSES, OF_FUNCTIONS, use_of
from ..operators import ATOM, COMPARISON, IFF, OPERATORS, POWER, PRODUCT, RANGE, SUM
from .binder_printing import opened, over_a_set
from .layout import QUANTIFIER, Printed, Writer

_OPERATIONS = {constant.name: name for name, constant in ARITHMETIC.items()}
_NORMS = {"norm": "", "one_norm": "1", "max_norm": "inf"}


def of_vectors(out: Writer, term: Term) -> Printed | None:
    name, arguments = use_of(term)
    if not name:
        return _sum_of_vectors(out, term) or _of_unequal(out, term)
    match name, arguments:
        case ("vector", (_, entries)) | ("coordinates" | "point", (entries,)):
            return out.show(entries)
        case "zero", ():
            return Printed("0")
        case "space" | "vectors", (dimension,):
            return out.style.layouts["space"](out, out.at(dimension, ATOM))
        case "maps", sides if len(sides) == 2:
            source, target = (set_text(out, side, RANGE if side is sides[0] else IFF) for side in sides)
            return out.infix("->", RANGE, source, target)
        case ("space" | "vectors", (_, member)) | ("maps", (_, _, member)):
            return out.infix("in", COMPARISON, out.at(member, RANGE), out.show(term.children[0]).text)
        case "same", (_, left, right):
            return out.infix("=", COMPARISON, out.at(left, RANGE), out.at(right, RANGE))
        case "dot", (_, left, right):
            return out.style.layouts["dot"](out, left, right)
        case "p_norm", (_, entries, power):
            return out.style.layouts["norm"](out, entries, out.show(power).text)
        case _, (_, entries) if name in _NORMS:
            return out.style.layouts["norm"](
                out, entries, out.name("inf") if name == "max_norm" else _NORMS[name]
            )
        case _, (_, *rest) if name in OF_FUNCTIONS and term.type == BOOL:
            return out.style.layouts["property"](out, name, *rest)
        case _, (dimension,) if name in CLASSES:
            return out.call(name, out.show(dimension).text)
        case "plus" | "minus", (left, right):
            return out.infix(
                OPERATORS[_OPERATIONS[name]].text, SUM, out.at(left, SUM), out.unsigned(right, PRODUCT)
            )
    if name in _OPERATIONS and term.type != REAL and len(arguments) == 2 - (name == "opposite"):
        return out.style.layouts[_OPERATIONS[name]](out, *arguments)
    return None


def _of_unequal(out: Writer, term: Term) -> Printed | None:
    match term:
        case Op("not", (inner,)) if use_of(inner)[0] == "same":
            return out.infix("!=", COMPARISON, *(out.at(side, RANGE) for side in use_of(inner)[1][1:]))
    return None


def set_text(out: Writer, members: Term, level: int = IFF) -> str:
    """As it stands after `in`, or beside an arrow."""
    match members:
        case Lam(kind, body) if body == TRUE:
            text = out.kind(kind)
            return (
                out.enclose("(", text, ")")
                if kind.name == "Fun" and out.sign("->") in text and level > IFF
                else text
            )
        case Lam(_, Op("and", (Op("lt" | "le") as low, Op("lt" | "le") as high))) if (
            low.args[1] == high.args[0] == Bound(0, REAL)
        ):
            return _interval(out, low, high)
        case Lam(_, Op("lt" | "le", ends) as side) if Bound(0, REAL) in ends:
            return _interval(out, *((side, None) if ends[1].loose else (None, side)))
        case Lam(_, Op("int", (Bound(0),))):
            return out.name("ℤ")
    text = out.show(members).text
    return out.enclose("(", text, ")") if use_of(members)[0] == "maps" and level > IFF else text


def _interval(out: Writer, low: Op | None, high: Op | None) -> str:
    first = f"-{out.name('inf')}" if low is None else out.show(low.args[0]).text
    last = out.name("inf") if high is None else out.show(high.args[1]).text
    opening, closing = (
        ("[" if low is not None and low.name == "le" else "("),
        ("]" if high is not None and high.name == "le" else ")"),
    )
    return f"{opening}{first}, {last}{closing}"


def _entries(value: Term, place: Var) -> Term | None:
    """The vector whose entry at this place is the value."""
    if isinstance(value, App) and value.argument == place and place not in value.function.free:
        return value.function
    is_sum = isinstance(value, Op) and value.name == "sum" and place not in value.args[0].free
    return (
        lam(place, value)
        if is_sum and _entries(open_function(value.children[1], place)[1], place) is not None
        else None
    )


def _sum_of_vectors(out: Writer, term: Term) -> Printed | None:
    match term:
        case Lam(kind, Op("sum"), "i") if kind == REAL and not term.loose:
            place, total = open_function(term)
            members, summand = total.children
            variable, value = opened(summand, total)
            if place not in members.free and (entries := _entries(value, place)) is not None:
                return over_a_set(out, "sum", members, function_of(variable, entries))
    return None


def of_sequences(out: Writer, term: Term) -> Printed | None:
    match term:
        case App(function, number) if function == FACTORIAL:
            return Printed(f"{out.at(number, ATOM)}!", POWER)
        case Op("neg", (infimum,)) if (found := as_series(infimum)) is not None:
            return over_a_set(out, "sum", integers_from(found[0]), found[1])
        case Op("neg", (infimum,)) if out.has_series and (found := as_series_over(infimum)) is not None:
            return over_a_set(out, "sum", *found) if is_class(found[0].type) else None
        case App(App(App(Def() as head, whole), place), value) if is_replacing(head):
            return out.call(head.name, out.commas([whole, place, value]))
        case Op("rec", (_, _, Lam(_, Lam(_, _, name)), time)):
            return out.indexed(out.name(name), out.show(time).text)
        case Op("forall") if (recursion := as_recursion(term)) is not None:
            return Printed(f"{out.sign('iterate')} {'; '.join(equations(out, recursion))}", QUANTIFIER)
    return None


def equations(out: Writer, recursion: Recursion) -> list[str]:
    """The first members, and then the steps."""
    out.sequences |= dict.fromkeys(recursion.sequences, True)
    time = opened(recursion.step, recursion.formula)[0]
    texts = [_equation(out, *start.children) for start in recursion.starts()]
    given: dict[Term, Term] = {}  # the reader writes out the members that earlier steps give
    for member, value in (step.children for step in recursion.steps(time)):
        texts.append(_equation(out, member, replace(value, given)))
        if not value.free.isdisjoint(recursion.sequences) and spine(value)[0] not in recursion.sequences:
            given[value] = member
    return texts


def _equation(out: Writer, member: Term, value: Term) -> str:
    match value:
        case Lam(_, Op("ite", (_, _, Num(0)))):
            entry, choice = opened(value, member)
            sides = out.infix(
                "=", COMPARISON, out.show(member(entry)).text, out.at(choice.children[1], RANGE)
            )
            return out.infix("for", IFF, sides.text, out.show(choice.children[0]).text).text
    return out.infix("=", COMPARISON, out.show(member).text, out.at(value, RANGE)).text
