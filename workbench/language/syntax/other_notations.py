"""Notation that the grammar would take for arithmetic: derivatives, transposes and numbering superscripts."""

from __future__ import annotations

from collections.abc import Sequence

from .names import GREEK, is_letter, stem
from .tokens import END_UNIT, UNIT, Token, spell
from .tree import Node, free_parts


def _bare(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if not token.means(UNIT, END_UNIT, "(", ")")]


def _is_differential(tokens: Sequence[Token]) -> bool:
    """`dx`, as one name or as two letters side by side."""
    first, *rest = tokens
    if first.means("d") and rest:
        return rest[0].kind == "name" and (is_letter(rest[0].text) or rest[0].means("log", "ln"))
    is_name = first.kind == "name" and first.text[0] == "d" and stem(first.text) not in GREEK
    return is_name and is_letter(first.text[1:])


def is_derivative(above: Sequence[Token], below: Sequence[Token]) -> bool:
    """Whether the quotient is written as `d/dx`, `dy/dx` or `d^2y/dx^2` is."""
    above, below = _bare(above), _bare(below)
    if not above or not below or not _is_differential(below):
        return False
    return (above[0].means("d") and not (above[1:] and above[1].means(*"+-*/"))) or _is_differential(above)


def _may_be_matrix(base: Node) -> bool:
    """A sum with a numeral, such as `1 - eps`, is a number."""
    if base.is_operation("add", "sub") and any(child.kind == "number" for child in base.children):
        return False
    return any(part.kind == "name" and part.text not in ("e", "pi") for part in free_parts(base))


def _doubted_transpose(power: Node) -> Node:
    is_transposed = power.is_operation("pow") and power.children[1].is_name("T")
    if not is_transposed or not _may_be_matrix(power.children[0]):
        return power
    doubt = (
        "`^T` has two readings here, a transpose and a power. For a vector, assume the base `in R^d`; "
        "there are no matrices; for a power, assume a sign or a range for the base"
    )
    return power._replace(doubt=doubt)


def before_factor(left: Node) -> Node:
    """The left side of a product, with a doubt on a `^T` at its end."""
    if left.is_operation("mul", "neg"):
        return left._replace(children=(*left.children[:-1], before_factor(left.children[-1])))
    return _doubted_transpose(left)


def with_doubt(power: Node, exponent: Sequence[Token]) -> Node:
    """The power, with a doubt if it may be a transposed matrix or carry a number in brackets."""
    base = power.children[0]
    if any(part.kind == "name" and stem(part.text).isupper() for part in free_parts(base)):
        power = _doubted_transpose(power)
    is_latex = exponent[0].means(UNIT)
    written = exponent[1:-1] if is_latex else exponent
    inside = written[1:-1]
    is_bracketed = len(written) > 2 and written[0].means("(", "[") and written[-1].means(")", "]")
    is_index = all(token.kind in ("name", "number") or token.means("+", "-") for token in inside)
    if base.kind != "name" or base.text in ("e", "pi") or not is_bracketed or not is_index:
        return power
    if not is_latex and len(inside) > 1:  # plain text needs these brackets
        return power
    text = spell(inside)
    plain = text if len(inside) == 1 else f"{{{text}}}"
    doubt = (
        f"`{base.text}^({text})` has two readings, a power and a numbered `{base.text}`; write "
        f"`{base.text}^{plain}`, or assume `{base.text} in sequences` and write `{base.text}[{text}]`"
    )
    return power._replace(doubt=doubt, is_refused=is_latex)  # in print, an exponent needs no brackets


def as_increment(left: Node, right: Node) -> Node:
    """The left one of two factors side by side, with a doubt if it ends in the Δ of `Δx`."""
    if left.is_operation("mul", "neg"):
        return left._replace(children=(*left.children[:-1], as_increment(left.children[-1], right)))
    while right.is_operation("pow"):
        right = right.children[0]
    if not left.is_name("Delta") or right.kind != "name":
        return left
    doubt = (
        f"`Delta {right.text}` has two readings, a change in `{right.text}` and the product "
        f"`Delta*{right.text}`; write `Delta_{right.text}` or the product"
    )
    return Node("operation", "plus", left.place, (left,), left.depth + 1, doubt)
