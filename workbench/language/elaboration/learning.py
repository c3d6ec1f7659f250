"""The terms that speak of the current distribution and sample."""

from __future__ import annotations

from ...faults import InputError
from ...kernel import build
from ...kernel.sorts import BOOL, REAL, pair_type
from ...kernel.terms import Term, op, replace
from ..model.kinds import follows, function_of, kind_named
from ..model.setting import RISK, TRAINING_ERROR, on
from ..model.strictness import applied, needing
from ..syntax.tree import Node
from .reader import Reader


def _hypothesis(reader: Reader, node: Node) -> Term:
    return reader.typed(node, kind_named("hypotheses", reader.scope.point))


def _current(reader: Reader, names: str, what: str, node: Node) -> list[Term]:
    reader.scope.require_setting(what, node)
    return [reader.scope.context.hidden(name, what, node) for name in names]


def risk(reader: Reader, node: Node, hypothesis: Node) -> Term:
    given = _current(reader, "D", "`R(…)`", node)
    return on(reader.scope.point, RISK)(*given, _hypothesis(reader, hypothesis))


def training_error(reader: Reader, node: Node, hypothesis: Node) -> Term:
    given = _current(reader, "mS", "`Rhat(…)`", node)
    return on(reader.scope.point, TRAINING_ERROR)(*given, _hypothesis(reader, hypothesis))


def over_samples(reader: Reader, node: Node, body: Node) -> Term:
    is_event = node.text == "Pr"
    sampling = op("iid", *_current(reader, "Dm", "`Pr[…]`" if is_event else "`E[…]`", node))
    with reader.scope.block(), reader.scope.context.drawing() as sample:
        inside = reader.typed(body, BOOL if is_event else REAL)
    return op("prob" if is_event else "mean", sampling, function_of(sample, inside))


def fresh_example(reader: Reader, node: Node) -> Term:
    scope, (*names, body) = reader.scope, node.children
    (distribution,) = _current(reader, "D", "a fresh example", node)
    if len(names) == 2 and names[0].text == names[1].text:
        raise InputError("the point and its label need different names", names[1].place)
    example = scope.context.new_variable(names[0].text, pair_type(scope.point, BOOL))
    with scope.block():
        values = {}
        for name, part in zip(names, (op("fst", example), op("snd", example)), strict=False):
            if follows(name.text, part.type):
                raise InputError(f"`{name.text}` belongs to the setting; choose another name", name.place)
            values[scope.bind(name, part.type)] = part
        inside = reader.typed(body, BOOL if node.text == "prob" else REAL)
    return op(node.text, distribution, function_of(example, replace(inside, values)))


def under(reader: Reader, node: Node) -> Term:
    scope, (chosen, body) = reader.scope, node.children
    scope.require_setting("`under(…)`", node)
    distribution = reader.typed(chosen, kind_named("distributions", scope.point))
    with scope.block():
        # A `Pr` inside draws a new sample, and the distribution keeps the one that it was written with.
        placeholder = scope.context.new_variable("D", distribution.type)
        scope.context.move_under(placeholder)
        inside = reader.term(body)
    if placeholder not in inside.free:
        raise InputError("nothing inside this `under(…)` uses the distribution; leave it out", node.place)
    return needing([distribution], replace(inside, {placeholder: distribution}))


def learner(reader: Reader, node: Node, body: Node) -> Term:
    scope = reader.scope
    scope.require_setting("`learner(…)`", node)
    size = scope.context.new_variable("m", REAL)
    sample = scope.context.new_variable("S", kind_named("samples", scope.point))
    with scope.block():
        scope.rename("m", size)
        scope.rename("S", sample)
        return function_of(size, function_of(sample, _hypothesis(reader, body)))


def uniform(reader: Reader, points: Node, labels: Node) -> Term:
    members, hypothesis = _hypothesis(reader, points), _hypothesis(reader, labels)
    example = build.function("u", reader.scope.point, lambda u: op("pair", u, hypothesis(u)), hypothesis)
    return needing([hypothesis], op("uniform", members, example))


def sample_part(reader: Reader, node: Node, name: str, index: Node) -> Term:
    """`x[i]` or `y[i]`."""
    (sample,) = _current(reader, "S", f"`{name}[…]`", node)
    return op("fst" if name == "x" else "snd", applied(sample, reader.typed(index, REAL)))
