"""`Pr[…]`, `E[…]` and `Var[…]`: over everything random, over some variables alone, or over a new draw."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack

from ...faults import InputError
from ...kernel.build import TRUE, integer_range
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import Lam, Op, Term, op
from ..model import vectors
from ..model.kinds import SEQUENCE, describe, is_kind, kind_named
from ..model.randomness import (
    ALONE_MARK,
    CENTRE_MARK,
    INLINE_MARK,
    SIGN,
    Source,
    averaged,
    bernoulli,
    joint_mean,
)
from ..syntax.tree import Node
from .learning import fresh_example
from .reader import Reader
from .sets import dimension
from .vector_terms import as_term

_WRITTEN = {"prob": "`Pr[…]`", "mean": "`E[…]`", "variance": "`Var[…]`"}
KINDS = {"Pr": "prob", "𝔼": "mean", "Var": "variance"}


def over_everything(reader: Reader, node: Node, body: Node) -> Term:
    """A source that the body does not mention changes nothing, and is left out."""
    scope, kind = reader.scope, KINDS[node.text]
    sources = list(scope.context.current.sources)
    with scope.block(), ExitStack() as stack:
        if scope.setting is not None or not sources:
            sources.insert(0, _sample(reader, node, kind, stack))
        inside = reader.typed(body, BOOL if kind == "prob" else REAL)
    for outcome in sorted(inside.free & scope.context.current.inline, key=lambda outcome: outcome.name):
        name = outcome.name.partition("#")[0]
        raise InputError(
            f"this {_WRITTEN[kind]} has two readings, over `{name}` too and with `{name}` held fixed; "
            "say what it is over, as in `E[S: …]`",
            node.place,
        )
    used = [source for source in sources if source.outcome in inside.free]
    scope.refuse_random(whole := _measure(kind, used or sources[:1], inside), node)
    return whole


def over_names(reader: Reader, node: Node) -> Term:
    """`E[V: …]`. Names that are not random are those of a fresh example."""
    scope, (*names, body) = reader.scope, node.children
    wanted = {name.text for name in names}
    if not any(map(scope.is_random, wanted)):
        return fresh_example(reader, node)
    sources = [one for one in scope.context.current.sources if wanted.intersection(_names(one))]
    for name in names:
        is_sample = scope.setting is not None and scope.is_implicit(name, "S")
        if not is_sample and not any(name.text in _names(source) for source in sources):
            raise InputError(f"`{name.text}` is not random here; declare it with `draw`", name.place)
    for other in sorted({name for source in sources for name in _names(source)} - wanted):
        raise InputError(
            f"`{other}` cannot be held fixed, since nothing says that it is independent of the others; "
            "write `random independent`",
            node.place,
        )
    with scope.block(), ExitStack() as stack:
        if "S" in wanted and "S" not in scope.meanings:
            sources.insert(0, _sample(reader, node, node.text, stack))
        inside = reader.typed(body, BOOL if node.text == "prob" else REAL)
    return _measure(node.text, sources, inside, ALONE_MARK)


def over_draw(reader: Reader, node: Node) -> Term:
    """`E[sigma ~ signs(m): …]`."""
    scope, (name, written, body) = reader.scope, node.children
    scope.refuse_in_class(_WRITTEN[node.text], node)
    law = distribution(reader, written)
    if name.text == "S" and is_kind("samples", law.type.args[0]):
        if law != op("iid", *(scope.context.hidden(key, "`S`", name) for key in "Dm")):
            raise InputError("`S` is drawn from `D^m`; give this sample another name", name.place)
        return over_names(reader, node._replace(children=(name, body)))
    with scope.block():
        source = Source(scope.bind(name, law.type.args[0]), law)
        scope.meanings[name.text] = introduce_draw(reader, source)
        scope.context.draw_inline(source.outcome)
        inside = reader.typed(body, BOOL if node.text == "prob" else REAL)
    return _measure(node.text, [source], inside, INLINE_MARK)


def distribution(reader: Reader, node: Node) -> Term:
    """What follows `~`."""
    match node.kind, node.text, node.children:
        case "call", "signs", (size,):
            return op("iid", SIGN, dimension(reader, size))
        case "call", "bernoulli", (chance,):
            return bernoulli(reader.typed(chance, REAL))
        case "operation", "pow", (one, size):
            return op("iid", distribution(reader, one), reader.typed(size, REAL))
        case "name", "D", _ if reader.scope.context.current.is_under:
            raise InputError(
                "inside `under(…)` this `D` has two readings, the outer distribution and the chosen one; "
                "draw from the one you mean outside `under`, or give it a name",
                node.place,
            )
        case "name", "D", _ if not reader.scope.knows("D"):
            reader.scope.require_setting("`D`", node)
            return reader.typed(node, kind_named("distributions", reader.scope.point))
    if node.kind in ("name", "call", "apply") and (law := reader.term(node)).type.name == "Dist":
        return law
    raise InputError("expected a distribution: `signs(n)`, `bernoulli(p)`, `D` or `D^n`", node.place)


def introduce_draw(reader: Reader, source: Source) -> Term:
    """What the name of a draw stands for. A sample has its own size, and numbers make a vector."""
    outcome, law = source.outcome, source.distribution
    if not isinstance(law, Op) or law.name not in ("iid", "draws"):
        return outcome
    if outcome.type == SEQUENCE:
        return as_term(vectors.Vector(law.args[1], outcome))
    element = outcome.type.args[1]
    if is_kind("samples", outcome.type):
        reader.scope.sizes[outcome] = law.args[1]
    elif element.name == "Fun":
        raise InputError(f"a family of draws cannot have {describe(element)} for each member")
    else:
        reader.scope.ranges[outcome] = vectors.maps(integer_range(1, law.args[1]), Lam(element, TRUE, "x"))
    return outcome


def _names(source: Source) -> list[str]:
    return source.outcome.name.split(",")


def _sample(reader: Reader, node: Node, kind: str, stack: ExitStack) -> Source:
    """The sample, which may be mentioned until the stack is closed."""
    scope, what = reader.scope, _WRITTEN[kind]
    scope.require_setting(what, node)
    sampling = op("iid", *(scope.context.hidden(name, what, node) for name in "Dm"))
    return Source(stack.enter_context(scope.context.drawing()), sampling)


def _measure(kind: str, sources: Sequence[Source], inside: Term, mark: str = "") -> Term:
    if kind != "variance":
        return joint_mean(sources, inside, mark)
    return averaged(sources, (inside - joint_mean(sources, inside, CENTRE_MARK + mark)) ** 2, mark)
