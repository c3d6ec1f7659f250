"""The terms that speak of the current distribution and sample."""

from __future__ import annotations

from ...faults import InputError
from ...kernel import build
from ...kernel.sorts import BOOL, REAL, pair_type, set_type
from ...kernel.terms import Def, Lam, Term, Var, op, replace
from ..model.kinds import follows, function_of, is_class, is_kind, kind_named
from ..model.randomness import CENTRE_MARK, replacing
from ..model.setting import RISK, TRAINING_ERROR, ZERO_ONE, on
from ..model.standard_definitions import MEASURABLE_CLASS, MEASURABLE_LEARNER
from ..model.strictness import applied, needing, requiring, without_marks
from ..syntax.tree import Node
from .reader import Reader
from .sets import require_range
from .vector_terms import as_term, as_vector


def _hypothesis(reader: Reader, node: Node) -> Term:
    return reader.typed(node, kind_named("hypotheses", reader.scope.point))


def _current(reader: Reader, names: str, what: str, node: Node) -> list[Term]:
    reader.scope.require_setting(what, node)
    return [reader.scope.context.hidden(name, what, node) for name in names]


def _standard(reader: Reader, constant: Def) -> Term:
    own = on(reader.scope.point, constant)
    return reader.scope.for_this_loss(own) if isinstance(own, Def) else own


def with_subscript(reader: Reader, node: Node) -> Node:
    """A risk or a mean. Its subscript is left out only where it can name nothing but what is current."""
    scope = reader.scope
    named, size = scope.meanings.get(node.over), scope.context.current.values.get("m")
    if node.kind == "call" and named is not None and is_kind("samples", named.type):
        return node._replace(text="Rhat", children=(*node.children, Node("name", node.over, node.place)))
    if node.over in ("D", "P", "p"):
        scope.context.require_distribution(named, node)
    for name, meaning in scope.meanings.items() if node.over == "m" else ():
        if size is not None and scope.sizes.get(meaning) == size:
            raise InputError(
                f"the subscript `m` has two readings, the samples `S` and `{name}`; write the one you mean",
                node.place,
            )
    return node


def risk(reader: Reader, node: Node, hypothesis: Node) -> Term:
    given = _current(reader, "D", "`R(…)`", node)
    return _standard(reader, RISK)(*given, _hypothesis(reader, hypothesis))


def training_error(reader: Reader, node: Node, hypothesis: Node, other: Node | None = None) -> Term:
    reader.scope.require_setting("`Rhat(…)`", node)
    given = _current(reader, "mS", "`Rhat(…)`", node) if other is None else sized_sample(reader, other)
    return _standard(reader, TRAINING_ERROR)(*given, _hypothesis(reader, hypothesis))


def loss(reader: Reader, node: Node, hypothesis: Node, example: Node) -> Term:
    reader.scope.require_setting("`loss(…)`", node)
    arguments = (
        _hypothesis(reader, hypothesis),
        reader.typed(example, kind_named("examples", reader.scope.point)),
    )
    return _standard(reader, ZERO_ONE)(*arguments)


def measurable(reader: Reader, function: Term) -> Term:
    """For a class, a learner or a hypothesis, it is said of their losses."""
    if is_class(function.type):
        point = function.type.args[0].args[0]
        return (
            _standard(reader, MEASURABLE_CLASS)
            if point == reader.scope.point
            else on(point, MEASURABLE_CLASS)
        )(function)
    losses = _standard(reader, ZERO_ONE)
    if function.type == kind_named("learners", reader.scope.point):
        return on(reader.scope.point, MEASURABLE_LEARNER)(losses, function)
    is_hypothesis = isinstance(losses, Var) and function.type == losses.type.args[0]
    return op("measurable", losses(function) if is_hypothesis else function)


def own_size(reader: Reader, sample: Term) -> Term | None:
    """That of a drawn sample, with some examples replaced or not."""
    head, arguments = build.spine(without_marks(sample))
    if len(arguments) == 3 and head == replacing(sample.type.args[1]):
        return own_size(reader, arguments[0])
    return reader.scope.sizes.get(head) if not arguments else None


def sized_sample(reader: Reader, node: Node) -> list[Term]:
    """The size of a sample, and the sample."""
    kind = kind_named("samples", reader.scope.point)
    if node.kind != "name" or reader.scope.knows(node.text):
        sample = reader.term(node)
        if sample.type == kind and (size := own_size(reader, sample)) is not None:
            return [size, sample]
    size, sample = reader.scope.context.hidden("m", "a sample", node), reader.typed(node, kind)
    require_range(reader, sample, None, node)
    return [size, sample]


def replaced(reader: Reader, whole: Node, index: Node, value: Node) -> Term:
    """A sample or a vector, with another member in one place."""
    if (places := reader.term(index)).type == set_type(REAL):
        return _replaced_at(reader, whole, places, value)
    place = reader.typed(index, REAL)
    is_sample = whole.is_name("S") and not reader.scope.knows("S")
    if not is_sample and (found := as_vector(reader.term(whole))) is not None:
        entries = replacing(REAL)(found.entries, place, reader.typed(value, REAL))
        within = build.integer_range(1, found.dimension)(place)
        return requiring(within, as_term(found._replace(entries=entries)))
    if not is_sample and (domain := reader.scope.signature(family := reader.term(whole))[0]) is not None:
        target = reader.scope.signature(family)[1]
        if family.type.args[0] != REAL or target != Lam(family.type.args[1], build.TRUE, "x"):
            raise InputError(
                "`replaced` takes a sample, a vector, or a family such as `1..n -> X`", whole.place
            )
        changed = replacing(family.type.args[1])(family, place, reader.typed(value, family.type.args[1]))
        reader.scope.ranges[without_marks(changed)] = reader.scope.ranges[without_marks(family)]
        return requiring(domain(place), changed)
    size, sample = sized_sample(reader, whole)
    kind = sample.type.args[1]
    return requiring(
        build.integer_range(1, size)(place), replacing(kind)(sample, place, reader.typed(value, kind))
    )


def _replaced_at(reader: Reader, whole: Node, places: Term, other: Node) -> Term:
    """A sample with the examples of another in a set of places."""
    (size, sample), (other_size, source) = sized_sample(reader, whole), sized_sample(reader, other)
    if {size, other_size} != {reader.scope.context.hidden("m", "a sample", whole)}:
        raise InputError("examples can be taken over only between samples of size `m`", other.place)
    i = reader.scope.context.new_variable("i", REAL)
    chosen = op("ite", applied(places, i), applied(source, i), applied(sample, i))
    return function_of(i, chosen)


def fresh_example(reader: Reader, node: Node) -> Term:
    scope, (*names, body) = reader.scope, node.children
    (distribution,) = _current(reader, "D", "a fresh example", node)
    scope.require_labels("a fresh point", node)
    if len(names) > 2:
        raise InputError("a fresh example has a point and a label, and no more names", names[2].place)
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
    inside = replace(inside, values)
    if node.text == "variance":
        centre = op("mean", distribution, function_of(example, inside, names[0].text + CENTRE_MARK))
        inside = (inside - centre) ** 2
    return op("prob" if node.text == "prob" else "mean", distribution, function_of(example, inside))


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
    reader.scope.require_labels("`uniform(…)`", points)
    members, hypothesis = _hypothesis(reader, points), _hypothesis(reader, labels)
    example = build.function("u", reader.scope.point, lambda u: op("pair", u, hypothesis(u)), hypothesis)
    return needing([hypothesis], op("uniform", members, example))


def sample_part(reader: Reader, node: Node, name: str, index: Node) -> Term:
    """`x[i]`, `y[i]` or `S[i]`."""
    size, sample = _current(reader, "mS", f"`{name}[…]`", node)
    if name == "S":
        return example_at(size, sample, reader.typed(index, REAL))
    reader.scope.require_labels(f"`{name}[…]`", node)
    return op("fst" if name == "x" else "snd", applied(sample, reader.typed(index, REAL)))


def example_at(size: Term, sample: Term, place: Term) -> Term:
    return requiring(build.integer_range(1, size)(place), applied(sample, place))
