"""`Pr[…]`, `E[…]` and `Var[…]`: over everything random, over some variables alone, or over a new draw."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack

from ...faults import InputError
from ...kernel.build import TRUE, integer_range, rational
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
from ..model.strictness import without_marks
from ..syntax.tree import Node
from .learning import fresh_example, with_subscript
from .reader import Reader
from .scope import Scope
from .sets import dimension
from .vector_terms import as_term

_WRITTEN = {"prob": "`Pr[…]`", "mean": "`E[…]`", "variance": "`Var[…]`"}


def over_everything(reader: Reader, node: Node, kind: str, body: Node) -> Term:
    """A source that the body does not mention changes nothing, and is left out."""
    scope = reader.scope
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
    if any(reader.scope.is_random(name.text) for name in node.children[:-1]):
        return _over(reader, node)
    return fresh_example(reader, with_subscript(reader, node))


def over_draws(reader: Reader, node: Node) -> Term:
    """`E[sigma ~ signs(m): …]`, and a mean with a subscript."""
    scope, (*heads, body) = reader.scope, with_subscript(reader, node).children
    scope.refuse_in_class(_WRITTEN[node.text], node)
    others = [*(one.outcome for one in scope.context.current.sources), *scope.context.current.inline]
    if not others and (not heads or (len(heads) == 1 and heads[0].is_name("S"))):
        return over_everything(reader, node, node.text, body)
    if not heads:
        other = min(outcome.name.partition("#")[0] for outcome in others)
        raise InputError(
            f"this subscript has two readings, over `S` alone and over `{other}` too; name what it is over",
            node.place,
        )
    return _over(reader, node)


def _over(reader: Reader, node: Node) -> Term:
    """Over what is named, with the rest held fixed. A new name is drawn here."""
    scope, (*heads, body) = reader.scope, node.children
    names = [head.children[0] if head.kind == "draw" else head for head in heads]
    for place, name in enumerate(names):
        if any(name.text == other.text for other in names[:place]):
            raise InputError(f"`{name.text}` is named twice", name.place)
    new = [head for head in heads if head.kind == "draw" and not _is_declared(reader, *head.children)]
    old = [name for name, head in zip(names, heads, strict=True) if head not in new]
    sources, laws = _sources_named(scope, old, node), [distribution(reader, head.children[1]) for head in new]
    with scope.block(), ExitStack() as stack:
        if any(name.text == "S" for name in old) and "S" not in scope.meanings:
            sources.insert(0, _sample(reader, node, node.text, stack))
        for head, law in zip(new, laws, strict=True):
            name = head.children[0]
            sources.append(Source(scope.bind(name, law.type.args[0]), law))
            scope.meanings[name.text] = introduce_draw(reader, sources[-1], name)
            scope.context.draw_inline(sources[-1].outcome)
        inside = reader.typed(body, BOOL if node.text == "prob" else REAL)
    return _measure(node.text, sources, inside, ALONE_MARK if old else INLINE_MARK)


def _is_declared(reader: Reader, name: Node, written: Node) -> bool:
    """Whether `name ~ written` only repeats what the setting or a `draw` line says."""
    scope, law = reader.scope, distribution(reader, written)
    if name.text == "x" and is_kind("distributions", law.type):
        raise InputError(
            "`x` has two readings here, a point and a whole example; write `P[x: …]` or `_{(x, y) \\sim D}` "
            "for a point, or call the example `z`",
            name.place,
        )
    if name.text == "S" and "S" not in scope.meanings and is_kind("samples", law.type.args[0]):
        if law != op("iid", *(scope.context.hidden(key, "`S`", name) for key in "Dm")):
            raise InputError("`S` is drawn from `D^m`; give this sample another name", name.place)
        return True
    declared = [one for one in scope.context.current.sources if name.text in _names(one)]
    if not declared or not scope.is_random(name.text):
        return False
    if without_marks(declared[0].distribution) != without_marks(law):
        raise InputError(
            f"`{name.text}` has two readings here, the variable that was declared and a new one with this "
            f"distribution; write `{name.text}` alone, or choose another name",
            name.place,
        )
    return True


def _sources_named(scope: Scope, names: Sequence[Node], node: Node) -> list[Source]:
    wanted = {name.text for name in names}
    sources = [one for one in scope.context.current.sources if wanted.intersection(_names(one))]
    for name in names:
        is_sample = scope.setting is not None and scope.is_implicit(name, "S")
        is_declared = scope.is_random(name.text) and any(name.text in _names(source) for source in sources)
        if not is_sample and not is_declared:
            raise InputError(f"`{name.text}` is not random here; declare it with `draw`", name.place)
    for other in sorted({name for source in sources for name in _names(source)} - wanted):
        raise InputError(
            f"`{other}` cannot be held fixed, since nothing says that it is independent of the others; "
            "write `random independent`",
            node.place,
        )
    return sources


def _is_signs(reader: Reader, node: Node) -> bool:
    if node.kind != "set":
        return False
    return {rational(reader.term(member)) for member in node.children} == {-1, 1}


def distribution(reader: Reader, node: Node) -> Term:
    """What follows `~`."""
    match node.kind, node.text, node.children:
        case "call", "signs", (size,):
            return op("iid", SIGN, dimension(reader, size))
        case "call", "bernoulli", (chance,):
            return bernoulli(reader.typed(chance, REAL))
        case "set", _, _ if _is_signs(reader, node):
            return SIGN
        case "operation", "pow", (one, size) if _is_signs(reader, one):
            return op("iid", SIGN, dimension(reader, size))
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


def introduce_draw(reader: Reader, source: Source, name: Node) -> Term:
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
        raise InputError(f"a family of draws cannot have {describe(element)} for each member", name.place)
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
