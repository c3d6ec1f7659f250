"""What print leaves unsaid about a sum, a product or an extreme that has its range below it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import accumulate

from ...faults import InputError
from .tokens import RELATIONS, Token, nesting
from .tree import Node

_ENDS = (*RELATIONS, ",", ";", "by", "and", "or", "implies", "iff", "forall", "exists")


def _is_index(name: str, node: Node) -> bool:
    if node.kind == "apply" and node.text == "[" and _mentions(node.children[1], name):
        return True
    return any(_is_index(name, child) for child in node.children)


def _mentions(node: Node, name: str) -> bool:
    return node.is_name(name) or any(_mentions(child, name) for child in node.children)


def as_indices(parts: tuple[Node, ...], body: Node, word: str) -> tuple[Node, ...]:
    """`1 <= i <= n` is a range of integers below a sum or a product, and where `i` is an index."""
    name, *limit = parts
    if word not in ("sum", "prod") and not _is_index(name.text, body):
        return parts
    if limit and limit[0].kind != "chain":
        return parts
    match limit:
        case [Node(children=(low, Node(text="le"), _, Node(text="le"), high)) as chain]:
            members = chain._replace(kind="range", children=(low, high))
            return name, chain._replace(kind="in", children=(name, members), depth=chain.depth + 1)
    raise InputError(f"give the index both its ends, as in `1 \\le {name.text} \\le n`", name.place)


def mention_after(name: str, tokens: Sequence[Token], at: int, binders: Collection[str]) -> Token | None:
    """Where the terms that are added after the operator's own mention the name that it binds."""
    depth, rest = 0, tokens[at:] if tokens[at].means("+", "-") else ()
    for index, token in enumerate(rest):
        depth += nesting(token)
        binds_it = token.means(*binders) and any(next_.means(name) for next_ in rest[index + 1 : index + 3])
        is_chain = token.means(*binders) and any(
            next_.means(*RELATIONS) for next_ in rest[index + 3 : index + 4] if not next_.means("=")
        )
        if depth < 0 or binds_it or is_chain or (depth == 0 and token.means(*_ENDS)):
            break
        if any(part.means(name) for part in (token, *token.below)):
            return token
    return None


def check_last_factor(word: str, names: Collection[str], body: Node, tokens: Sequence[Token]) -> None:
    """After a product or an extreme, a factor that is no part of it looks just like one that is.

    `tokens` are those of the body. For a sum, and for a size after an extreme, both readings agree.
    """
    is_bracketed = len(tokens) < 2 or all(accumulate(map(nesting, tokens[:-1])))
    if word == "sum" or is_bracketed or not body.is_operation("mul", "div"):
        return
    factor = body.children[-1]
    is_size = factor.kind in ("number", "bars") or (factor.kind, factor.text) == ("call", "norm")
    is_apart = factor.kind == "binder" or not any(_mentions(factor, name) for name in names)
    if is_apart and (word == "prod" or not is_size):
        raise InputError(
            f"this factor has two readings, inside and outside the `{word}` before it; use brackets",
            factor.place,
        )
