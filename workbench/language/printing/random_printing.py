"""Printing means, distributions, random variables, and the lines that declare them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from ...kernel.build import integer_range
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import App, Lam, Op, Term, Var, lam, op, replace
from ..model.kinds import SEQUENCE, function_of, is_kind
from ..model.randomness import (
    ALONE_MARK,
    CENTRE_MARK,
    INLINE_MARK,
    JOINT_MARK,
    SIGN,
    Declared,
    RandomLine,
    Source,
    averaged,
    bernoulli,
    is_law,
    plain_name,
)
from ..model.sequences import components
from ..operators import COMPARISON, IFF
from .algebra_printing import set_text
from .binder_printing import name_for, opened
from .declarations import declared_names, law_names
from .layout import Printed, Writer


def of_randomness(out: Writer, term: Term) -> Printed | None:
    match term:
        case Op("prob" | "mean") if not term.loose:
            return _average(out, term)
        case Op("integrable", (distribution, function)) if not term.loose:
            mean = out.show(op("mean", distribution, function)).text
            return Printed(f"{mean} {out.sign('has_mean')}", COMPARISON)
        case Op("bounded", (distribution, function)) if not term.loose:
            return _bounded(out, distribution, function)
        case Op("fst" | "snd") | Var() if names := _joint_names(term):
            text = ", ".join(map(out.name, names))
            return Printed(out.enclose("(", text, ")") if names[1:] else text)
    return _distribution(out, term) if term.type.name == "Dist" or is_law(term) else None


def _joint_names(term: Term) -> list[str]:
    """The variables that this part of a joint outcome holds."""
    match term:
        case Var() if "," in term.name and not is_law(term):
            name = plain_name(term)
            primes = name[len(name.rstrip("'")) :]
            return [one + primes for one in name.rstrip("'").split(",")]
        case Op("fst" | "snd" as side, (whole,)) if len(names := _joint_names(whole)) > 1:
            return names[:1] if side == "fst" else names[1:]
    return []


def _distribution(out: Writer, term: Term) -> Printed | None:
    match term:
        case Op("iid", (one, size)):
            return (
                out.style.layouts["signs"](out, size)
                if one == SIGN
                else out.style.layouts["pow"](out, one, size)
            )
        case Op("coin") if term == SIGN:
            return Printed(out.listed(term.args[:0:-1]))
        case Op("coin", (chance, *_)) if term.type.args == (REAL,) and term == bernoulli(chance):
            return out.call("bernoulli", out.show(chance).text)
        case Op("draws", (laws, size)) if not term.loose:
            index = Var(name_for(laws.hint if isinstance(laws, Lam) else "i", REAL, term))
            head = out.show(integer_range(1, size)(index)).text
            return out.call("draws", out.headed(head, laws(index)))
        case Var() | App() if names := law_names(out, term):
            return out.call("law", names)
    return None


def _bounded(out: Writer, distribution: Term, function: Term) -> Printed:
    source = _named_source(out, op("mean", distribution, function))
    variable = opened(function, distribution)[0] if source is None else source.outcome
    with _drawing(out, [Source(variable, distribution)]):
        if source is not None:
            return out.call("bounded", out.show(function(variable)).text)
        head = out.infix("~", COMPARISON, out.show(variable).text, out.show(distribution).text).text
        return out.call("bounded", out.headed(head, function(variable)))


def _hint(mean: Term) -> str:
    function = mean.children[1]
    return function.hint if isinstance(function, Lam) else ""


def declared_outcome(out: Writer, term: Term) -> Var | None:
    """The variable of a `random` or `draw` line, if the term is a mean over one."""
    match term:
        case Op("prob" | "mean", (distribution, Lam(kind, _, hint))) if INLINE_MARK not in hint:
            if out.sources is None:
                names = declared_names(distribution, hint)
                return Var(",".join(names), kind) if names else None
            outcome = Var(hint.partition("#")[0].rstrip("'"), kind)
            return outcome if Source(outcome, distribution) in out.sources else None
    return None


def _is_sampling(out: Writer, distribution: Term) -> bool:
    is_iid = isinstance(distribution, Op) and distribution.name == "iid"
    return is_iid and all(map(out.is_current, "Dm", distribution.children))


def _named_source(out: Writer, term: Term) -> Source | None:
    """What the term is a mean over, if that is the sample or is declared, and its name can be used here."""
    if not isinstance(term, Op) or term.name not in ("prob", "mean"):
        return None
    (distribution, function), outcome = term.args, declared_outcome(out, term)
    if outcome is None and INLINE_MARK not in _hint(term) and _is_sampling(out, distribution):
        outcome = Var("S", function.type.args[0])
    if outcome is None or any((plain_name(v), v.type) == (outcome.name, outcome.type) for v in term.free):
        return None
    return Source(outcome, distribution)


@contextmanager
def _drawing(out: Writer, sources: Sequence[Source]) -> Iterator[None]:
    outer = out.drawn
    out.drawn = outer | {source.outcome: source.distribution for source in sources}
    for source in sources:
        if isinstance(source.distribution, Op) and source.outcome.type == SEQUENCE:
            out.sequences[source.outcome] = True
    with out.within(*(source.outcome for source in sources)):
        yield
    out.drawn = outer


def _follows(out: Writer, source: Source, earlier: Sequence[Source]) -> bool:
    """Whether a mean over them all would take this one last."""
    if source.outcome.name == "S" or any(one.outcome == source.outcome for one in earlier):
        return False
    order = out.sources or ()
    return earlier[-1] not in order or order.index(earlier[-1]) < order.index(source)


def _holds_fixed(out: Writer, term: Term) -> bool:
    """Whether it depends on something that a plain `E[…]` would be over too."""
    return not term.free.isdisjoint((*out.drawn, *(source.outcome for source in out.sources or ())))


def _layers(out: Writer, term: Op, first: Source) -> tuple[list[Source], Term]:
    """The sources of the means that are read as one, and what is averaged."""
    sources, body, is_alone = [first], term.args[1](first.outcome), ALONE_MARK in _hint(term)
    while (source := _named_source(out, body)) is not None and _follows(out, source, sources):
        inner, hint = body.children[1](source.outcome), _hint(body)
        is_used = inner.free.issuperset(one.outcome for one in (*sources, source))
        if not (JOINT_MARK in hint if is_alone else is_used and ALONE_MARK not in hint):
            break
        sources, body = [*sources, source], inner
    return sources, body


def _named(sources: Sequence[Source], body: Term) -> tuple[str, Term]:
    """`Pr`, `𝔼` or `Var`, and what it is applied to."""
    match body:
        case Op("pow", (Op("sub", (quantity, Op("mean") as centre)), _)) if CENTRE_MARK in _hint(centre):
            if body == (quantity - averaged(sources, quantity)) ** 2:
                return "Var", quantity
    return "Pr" if body.type == BOOL else "𝔼", body


def _average(out: Writer, term: Op) -> Printed:
    if (first := _named_source(out, term)) is None:
        return _over_new_draw(out, term)
    sources, body = _layers(out, term, first)
    name, body = _named(sources, body)
    # A plain mean of a constant is read as one over the first source.
    is_first = (
        first.outcome.name == "S" or out.sources is None or (not out.has_sample and out.sources[0] == first)
    )
    is_plain = ALONE_MARK not in _hint(term) and not _holds_fixed(out, term)
    with _drawing(out, sources):
        if is_plain and (is_first or first.outcome in body.free):
            return Printed(out.average(name) + out.enclose("[", out.show(body).text, "]"))
        names = ", ".join(out.name(one) for source in sources for one in source.outcome.name.split(","))
        return out.style.layouts["alone"](out, name, names, body)


def _over_new_draw(out: Writer, term: Op) -> Printed:
    distribution, function = term.args
    others = (*out.drawn, *(source.outcome for source in out.sources or ()))
    variable = opened(function, distribution, *others)[0]
    if variable.name == "S" and is_kind("samples", variable.type):  # which only `D^m` may be called
        variable = Var(name_for("S'", variable.type, function, distribution, *others), variable.type)
    elif variable.name == "x" and is_kind("examples", variable.type):  # which would seem to be a point
        variable = Var(name_for("z", variable.type, function, distribution, *others), variable.type)
    source = Source(variable, distribution)
    name, body = _named([source], function(variable))
    may_be_fresh = is_kind("distributions", distribution.type) and INLINE_MARK not in _hint(term)
    if may_be_fresh and (fresh := _fresh(function_of(variable, body, _hint(term)))) is not None:
        return out.style.layouts["fresh"](out, name, fresh[0], distribution, fresh[1])
    law = out.show(distribution)
    with _drawing(out, [source]):
        return out.style.layouts["drawn"](out, name, variable, law, body)


def _fresh(function: Lam) -> tuple[list[Var], Term] | None:
    """The parts of `u: …` or `u, v: …`, if the function looks only at its example's point and label."""
    example = Var("#example", function.parameter)
    kind = example.type.args[0]
    point = Var(name_for("u" if function.hint == "z" else function.hint, kind, function), kind)
    label = Var(name_for("v", BOOL, function, point), BOOL)
    body = replace(function(example), {Op("fst", (example,)): point, Op("snd", (example,)): label})
    if example in body.free:
        return None
    return [point, label] if label in body.free else [point], body


def note_families(out: Writer, line: RandomLine) -> None:
    """Whatever its name, a family or a vector takes an index."""
    values = (
        part for one in line.sources for part in components(one.outcome, one.outcome.name.count(",") + 1)
    )
    for declared, value in zip(line.declared, values, strict=True):
        if declared.index is not None or declared.right.type.name == "Dist":
            out.sequences[value] = True


def declarations(out: Writer, line: RandomLine) -> list[str]:
    """What follows the words of the line. Neighbours share their set or their distribution."""

    def shape(one: Declared) -> tuple[Term, Term | None]:
        return one.right if one.index is None else lam(one.index, one.right), one.places

    return [_group(out, list(group)) for _, group in groupby(line.declared, shape)]


def _group(out: Writer, group: Sequence[Declared]) -> str:
    first, names = group[0], [out.name(one.name) for one in group]
    right, ranging = first.right, []
    if first.index is not None and first.places is not None:
        index, right = opened(
            function_of(first.index, right, first.index.name.partition("#")[0] or "i"),
            first.places,
            *(Var(one.name) for one in group),
        )
        names = [out.indexed(name, out.name(index.name)).text for name in names]
        ranging = [out.infix("in", COMPARISON, out.name(index.name), out.show(first.places).text).text]
    sign, text = ("~", out.show(right).text) if right.type.name == "Dist" else ("in", set_text(out, right))
    return out.infix("for", IFF, out.infix(sign, COMPARISON, ", ".join(names), text).text, *ranging).text
