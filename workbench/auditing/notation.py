"""The parser's guesses, where the same writing may mean two things."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from .braces import is_unknown_macro
from .signs import (
    BINDERS,
    BY_ROUND,
    COEFFICIENTS,
    FUNCTIONS,
    INDICES,
    OFTEN_NUMBERS,
    OFTEN_VECTORS,
    RANDOM_SIGNS,
    RANDOM_VECTORS,
    STYLES,
    nesting,
)
from .trees import NOTHING, Tree, bound_by, plain_name, product_of, written

DIFFERENTIAL = plain_name("d")
ROUND = re.compile(r"t(?: [+-] 1)?")
_DRAWN = frozenset((*"XYZSWxyzefgh1|", *FUNCTIONS, *BINDERS, r"\ell", r"\xi", r"\epsilon", r"\varepsilon"))
_DRAWN |= {r"\sigma", r"\phi", r"\psi", "|(", r"\|", r"\|(", r"\{", r"\langle", r"\frac"}


def is_applied(
    name: Tree, exponent: Tree | None, opening: str, inside: Tree, is_raised: bool, functions: Collection[str]
) -> bool:
    """Whether the bracket after a name holds its arguments, and is no factor."""
    is_transposed = exponent is not None and exponent.text in ("T", r"\top")
    is_simple = inside.kind in ("name", "apply") or (inside.kind == "number" and inside.text in "01")
    is_simple |= (
        inside.kind in ("mul", "neg", "div", "pow", "function")
        and opening == "("
        and not (is_raised or any(node.kind == "transposed" for node in inside.nodes))
        and exponent is None
    )
    is_simple |= name.letter in OFTEN_VECTORS and ROUND.fullmatch(written(inside)) is not None
    is_simple |= name.text == r"\delta" and inside.kind == "add" and _is_offset(inside)  # Dirac's
    if is_raised and _is_coefficient(name, exponent, inside):
        return False
    is_coefficient = name.text in OFTEN_NUMBERS and inside.kind == "apply"
    is_simple &= not (is_raised and (is_transposed or is_coefficient))  # x^T (A)^{-1}, c (f(x))^2
    return (
        inside.kind in ("list", "dots")
        or is_unknown_macro(name.text)
        or (is_simple and (name.text != "e" or exponent is None))
        or (opening == "(" and not is_transposed and _is_function(name, exponent, inside, functions))
    )


def _is_coefficient(name: Tree, exponent: Tree | None, base: Tree) -> bool:
    """Of a power, as in a^2 (b)^2. And x^* needs its brackets to be squared."""
    needs_brackets = base.kind == "name" and base.parts[1] is not NOTHING
    return (exponent is not None and exponent.kind == "number" and base.kind != "list") or (
        needs_brackets and name.text in COEFFICIENTS
    )


def _is_function(name: Tree, exponent: Tree | None, inside: Tree, functions: Collection[str]) -> bool:
    below = name.parts[0]
    factors = (
        exponent is not None and exponent.kind == "number",  # \sigma^2 (b - a)
        name.text in OFTEN_NUMBERS and inside.kind == "transposed",
        below.kind == "mul" and below.letters <= INDICES,  # H_{mn} (a - b)
        name.text in RANDOM_SIGNS and below.text in ("i", "j"),
        written(inside) == f"1 - {written(name)}",
    )
    return (name.text in functions or (name.text[:1] != "\\" and len(name.text) > 1)) and not any(factors)


def is_member(letter: str, above: Tree) -> bool:
    """As w^t and v^j are of a family, and no powers."""
    if ROUND.fullmatch(written(above)):
        return letter.rpartition(" ")[2] in BY_ROUND
    return (letter in ("v", "w") or letter.startswith(r"\mathbf")) and written(above) in ("i", "j")


def is_binomial(letter: str, below: Tree, above: Tree) -> bool:
    """As C_n^k is."""
    sizes, places = below.letters, above.letters
    return letter == "C" and bool(sizes and places) and sizes <= {*"nmN"} and places <= {*"ijkrdmn"}


def is_average(factor: Tree, following: str) -> bool:
    return following == r"\sum" and re.fullmatch(r"\\frac\{1\}\{[nmNMT]\}", written(factor)) is not None


def is_word(below: Tree) -> bool:
    """As the subscript of E_in is."""
    if below.kind == "mul":
        return all(len(part.text) == 1 for part in below.parts)
    return below.kind == "name" and below.text.isalpha() and len(below.text) > 1


def is_probability(below: Tree, following: Sequence[str]) -> bool:
    """Of a plain P, which is a factor in P(1 - P)."""
    opening, *rest = following or [""]
    return opening in ("[", "(", r"\{") and rest != ["1", "-"] and not is_word(below)


def is_averaged(below: Tree, inside: Tree, is_raised: bool, functions: Collection[str]) -> bool:
    """E(h) and E_n(w) are errors, but E(X + Y), E_{x, y}(…) and E_x((h(x) - y)^2) are means."""
    if below is NOTHING:
        is_factor = (is_raised or inside.kind == "binder") and "E" not in functions
        return is_factor or (inside.kind != "list" and not inside.letters.isdisjoint(RANDOM_VECTORS))
    is_formula = inside.kind not in ("name", "list", "number") and below.kind == "name"
    return below.kind == "list" or (is_formula and below.text not in INDICES)


def starts_a_draw(text: str, following: str) -> bool:
    """After a plain E, which may also be a number or a matrix."""
    return text in _DRAWN or text in STYLES or (text.isalpha() and following == "(")


def without_differential(term: Tree) -> tuple[Tree, Tree] | None:
    """And the differential, which may stand at the end of a sum within the term."""
    *factors, last = term.parts if term.kind == "mul" else (term,)
    if DIFFERENTIAL in factors[1:]:
        mark = factors.index(DIFFERENTIAL, 1)
        return product_of(factors[:mark]), product_of([*factors[mark:], last])
    if (last.kind, last.text) == ("binder", "sum") and (inner := without_differential(last.parts[2])):
        return product_of([*factors, Tree("binder", "sum", (*last.parts[:2], inner[0]))]), inner[1]
    return None


def _is_offset(total: Tree) -> bool:
    """As x - x_i is."""
    first, last = total.parts[0], total.parts[-1]
    return first.kind == "name" and last.kind == "neg" and last.parts[0].text == first.text


def unbraced(body: Tree) -> Tree:
    return body.parts[0] if body.text == r"\{" and body.parts[0].kind != "list" else body


def binds_anew(factor: Tree, letters: set[str]) -> bool:
    """Then it stands beside the maximum over these letters, and not within it."""
    return factor.kind == "binder" and {*bound_by(factor.parts[0])} == letters


def is_label(above: Tree) -> bool:
    """As a word or a set is."""
    is_marked = re.fullmatch(r"[^\W\d]{2,}|\\mathcal .*", above.text)
    return above.kind in ("label", "list") or (above.kind == "name" and bool(is_marked))


def is_one_group(texts: Sequence[str]) -> bool:
    depth = 0
    return all((depth := depth + nesting(text)) > 0 for text in texts[:-1])
