"""The mean and the variance that the notes give a random variable, as conditions."""

from __future__ import annotations

from collections.abc import Sequence

from .links import Link
from .parsing import Unread, parsed
from .quantities import names_in
from .reading import Reader
from .tokens import Texts
from .trees import NOTHING, Tree
from .trials import Condition

_PLAIN = ("number", "name", "neg", "mul", "div", "pow", "nothing")
_LONGEST = 40  # symbols


def moments(goal: Tree, reader: Reader, link: Link) -> list[Condition]:
    """The latest of each kind. One that is all the link says of its variable would restate the link."""
    found: dict[tuple[str, bool], Condition] = {}
    means = {node for node in goal.nodes if node.kind == "mean"}
    random = {name for name in names_in(goal) if reader.quantities[name].is_random}
    for mean, value in (
        one for chain in (*link.stated, *link.inline) * bool(random) for one in _stated(chain, link)
    ):
        formula = reader.condition("=", mean, value)
        read, number = (formula.parts[-1] if formula.kind == "every" else formula).parts[:2]
        own = names_in(read) & random
        is_known = names_in(number) <= names_in(goal) - random and all(
            n.kind != "index" for n in number.nodes
        )
        if read.kind == "mean" and own and is_known and means != {read}:
            order = "Var" if read.text == "Var" else "square" if read.parts[0].kind == "pow" else "E"
            found.setdefault(
                (min(own), order == "E"), Condition(min(own), formula=formula, moment=(order, number))
            )
    return list(found.values())


def _stated(chain: Sequence[Texts], link: Link) -> list[tuple[Tree, Tree]]:
    """Each mean with its value, from E[X] = a, E[X^2] = a, Var[X] = a or X ~ N(a, b)."""
    if chain[1] not in (("=",), (r"\sim",)) or len(chain[0]) + len(chain[2]) > _LONGEST:
        return []
    try:
        subject, value = (parsed(side, link.usage.functions) for side in chain[:3:2])
    except Unread:
        return []
    found = []
    match subject, value:
        case Tree("mean", "E" | "Var", (_, Tree("name"))), _ if chain[1] == ("=",):
            found = [(subject, value)]
        case Tree("mean", "E", (_, Tree("pow", _, (Tree("name"), Tree(_, "2"))))), _ if chain[1] == ("=",):
            found = [(subject, value)]
        case Tree("name"), Tree("apply", _, (law, Tree("list", ",", values))) if chain[1] != ("=",):
            means = (Tree("mean", kind, (NOTHING, subject)) for kind in ("E", "Var") if law.letter == "N")
            found = list(zip(means, values, strict=False))
    return [one for one in found if all(node.kind in _PLAIN for node in one[1].nodes)]
