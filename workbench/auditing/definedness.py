"""The conditions that a reading needs to be defined."""

from __future__ import annotations

from collections.abc import Iterator

from .quantities import compared, names_in
from .trees import ZERO, Tree
from .trials import Condition


def for_definedness(formula: Tree, random: set[str], around: tuple[Tree, ...] = ()) -> Iterator[Condition]:
    parts = formula.parts
    inner = (*around, formula) if formula.kind == "binder" else around
    own = parts[0] if formula.kind == "optimum" else None  # no condition can narrow its interval
    for part in parts:
        found = for_definedness(part, random, inner)
        yield from (one for one in found if not (one.formula and own in one.formula.nodes))
    match formula.kind, formula.text:
        case "function", "log":
            yield from _signed(parts[0], ">", around)
        case "function", "sqrt":
            yield from _signed(parts[0], ">=", around)
        case "div", _:
            yield from _signed(parts[1], "!=", around)
        case "matrix", "inverse":
            yield Condition(formula=Tree("matrix", "invertible", parts), is_needed=True)
        case "pow", _ if parts[1].text in ("k", "n") and not random.isdisjoint(
            names_in(parts[0])
        ):  # a moment
            yield Condition(parts[1].text, "count", is_needed=True)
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
    elif term.text == "prod" and term.parts[-1].kind == "quantity":
        yield from _signed(term.parts[-1], sign, around)
    elif names_in(term) and term.text not in ("exp", "!") and not (sign == ">=" and _is_square(term)):
        formula = compared(sign, term, ZERO)
        for total in reversed(around):
            formula = (
                Tree("every", "", (*total.parts[:3], formula)) if total.parts[0] in formula.nodes else formula
            )
        yield Condition(formula=formula, is_needed=True)


def _is_square(term: Tree) -> bool:
    """Or a sum or a mean of such."""
    if term.text in ("sum", "E"):
        return _is_square(term.parts[-1])
    return (term.kind == "pow" and term.parts[1].text == "2") or term.text in ("abs", "norm", "sqrt", "Var")
