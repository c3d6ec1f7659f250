"""Printing what leaves the current distribution, class, size, sample or target unwritten."""

from __future__ import annotations

from functools import partial

from ...kernel import build
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import App, Def, Lam, Op, Term, Var, subterms
from ..model.kinds import function_of, is_kind
from ..model.randomness import INLINE_MARK, is_replacing, plain_name
from ..model.setting import LOSS
from ..operators import ATOM
from .binder_printing import awaits_arguments, is_loss, is_standard, reduced, signature
from .layout import Printed, Writer
from .random_printing import declared_outcome


def _names_its_draw(out: Writer, term: Term) -> bool:
    """Whether it is a mean whose distribution is written out, in it or in a line of the claim."""
    match term:
        case Op("prob" | "mean", (_, Lam(hint=hint))):
            return INLINE_MARK in hint or declared_outcome(out, term) is not None
    return False


def _distribution_of(out: Writer, term: Term) -> Term | None:
    """The distribution that the notation for this very term leaves unwritten."""
    match term:
        case Op("prob" | "mean") if _names_its_draw(out, term):
            return None
        case Op("prob" | "mean", (Op("iid", (distribution, _)), _)) | Op("prob" | "mean", (distribution, _)):
            return distribution if is_kind("distributions", distribution.type) else None
        case App() if not awaits_arguments(term) and awaits_arguments(term.function):
            head, arguments = build.spine(term)
            return (
                dict(zip(signature(head)[0], arguments, strict=False)).get("D")
                if isinstance(head, Def)
                else None
            )
    return None


def _distributions(out: Writer, term: Term) -> frozenset[Term]:
    if term not in out.distributions:
        own = _distribution_of(out, term)
        parts = map(partial(_distributions, out), term.children)
        out.distributions[term] = frozenset(() if own is None else (own,)).union(*parts)
    return out.distributions[term]


def under(out: Writer, term: Term) -> Printed | None:
    """`under(…)` goes round the largest part that needs one distribution, other than the current one."""
    distribution = _distribution_of(out, term)
    is_shared = distribution is None and term.type in (BOOL, REAL) and len(_distributions(out, term)) == 1
    if is_shared and not any(variable.name in ("erm", "best", "f") for variable in term.free):
        (distribution,) = _distributions(out, term)
    if distribution is None or distribution.loose or out.is_current("D", distribution):
        return None
    if is_shared and any(_names_its_draw(out, part) for part in subterms(term)):
        return None  # nothing that was drawn outside an `under` can be averaged inside it
    head, outer = out.show(distribution).text, out.under
    out.under = distribution
    inside = out.headed(head, term)
    out.under = outer
    return out.call("under", inside)


def of_setting(out: Writer, term: Term) -> Printed | None:
    match term:
        case Op("fst" | "snd" as side, (App(sample, index),)) if is_kind("samples", sample.type):
            if out.is_current("S", sample):
                return out.indexed(out.name("x" if side == "fst" else "y"), out.show(index).text)
        case App(App(loss, hypothesis), example) if is_loss(loss.type) and out.is_current(LOSS.name, loss):
            return out.style.layouts["loss"](out, hypothesis, example)
        case Op("measurable", (App(Var() as loss, hypothesis),)) if is_standard(loss, LOSS):
            return out.call("measurable", out.show(hypothesis).text)
        case Op("uniform", (members, function)) if not term.loose:
            return _uniform(out, members, function)
        case App(App(learner, size), sample) if is_kind("learners", learner.type):
            if not awaits_arguments(learner):
                return _trained(out, learner, size, sample)
    if isinstance(term, App) and awaits_arguments(term.function):
        return _use(out, term)
    return None


def _use(out: Writer, term: Term) -> Printed | None:
    head, arguments = build.spine(term)
    if not isinstance(head, Def):
        return None
    hidden = signature(head)[0]
    if head.name == "Rhat" and not awaits_arguments(term):
        *loss, size, sample, hypothesis = arguments
        is_other = not out.is_current("S", sample) and is_kind("samples", sample.type)
        if is_other and _has_size(out, sample, size) and all(map(out.is_current, hidden, loss)):
            return out.style.layouts["training_error"](out, hypothesis, sample)
    if not awaits_arguments(term) and all(map(out.is_current, hidden, arguments)):
        arguments = arguments[len(hidden) :]
    name = out.name(head.name)
    return Printed(name + out.enclose("(", out.commas(arguments), ")") if arguments else name)


def _has_size(out: Writer, sample: Term, size: Term) -> bool:
    """Whether the sample is read with this size."""
    head, arguments = build.spine(sample)
    if len(arguments) == 3 and is_replacing(head):
        return _has_size(out, arguments[0], size)
    match ({one.outcome: one.distribution for one in out.sources or ()} | out.drawn).get(sample):
        case Op("iid" | "draws", (_, own)) if not out.is_current("S", sample):
            return size == own
    may_be_drawn = (
        out.sources is None and sample in out.free and not plain_name(head).startswith("S")
        if isinstance(head, Var)
        else False
    )
    return may_be_drawn or out.is_current("m", size)


def _trained(out: Writer, learner: Term, size: Term, sample: Term) -> Printed:
    name, has_size = out.at(learner, ATOM), _has_size(out, sample, size)
    if isinstance(learner, Var) and learner.name == "erm" and has_size and out.is_current("S", sample):
        return Printed(name)
    return Printed(name + out.enclose("(", out.commas([sample] if has_size else [size, sample]), ")"))


def learner(out: Writer, term: Lam) -> Printed | None:
    if term.loose or not is_kind("learners", term.type) or not isinstance(term.body, Lam):
        return None
    if {"m", "S"} & {v.name for v in term.free}:
        return None
    size, sample = Var("m"), Var("S", term.body.parameter)
    with out.within(size, sample):
        return out.call("learner", out.show(term(size, sample)).text)


def _uniform(out: Writer, members: Term, function: Term) -> Printed | None:
    point, example = build.open_function(function)
    match example:
        case Op("pair", (first, label)) if first == point and label.type == BOOL:
            return out.call("uniform", out.commas([members, reduced(function_of(point, label))]))
    return None
