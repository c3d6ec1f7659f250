"""Printing what leaves the current distribution, class, size, sample or target unwritten."""

from __future__ import annotations

from functools import partial

from ...kernel import build
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import App, Def, Lam, Op, Term, Var, replace
from ..model.kinds import function_of, is_kind
from ..operators import ATOM
from .binder_printing import awaits_arguments, name_for, opened, reduced, signature
from .layout import Printed, Writer


def _distribution_of(term: Term) -> Term | None:
    """The distribution that the notation for this very term leaves unwritten."""
    match term:
        case Op("prob" | "mean", (Op("iid", (distribution, _)), _)) | Op("prob" | "mean", (distribution, _)):
            return distribution if is_kind("distributions", distribution.type) else None
        case App() if not awaits_arguments(term) and awaits_arguments(term.function):
            head, arguments = build.spine(term)
            return arguments[0] if isinstance(head, Def) and signature(head)[0][:1] == ("D",) else None
    return None


def _is_current(out: Writer, name: str, term: Term) -> bool:
    if name == "D" and out.under is not None:
        return term == out.under
    return isinstance(term, Var) and term.name == out.current.get(name, name)


def _distributions(out: Writer, term: Term) -> frozenset[Term]:
    if term not in out.distributions:
        own = _distribution_of(term)
        parts = map(partial(_distributions, out), term.children)
        out.distributions[term] = frozenset(() if own is None else (own,)).union(*parts)
    return out.distributions[term]


def under(out: Writer, term: Term) -> Printed | None:
    """`under(…)` goes round the largest part that needs one distribution, other than the current one."""
    distribution = _distribution_of(term)
    is_shared = distribution is None and term.type in (BOOL, REAL) and len(_distributions(out, term)) == 1
    if is_shared and not any(variable.name in ("erm", "best", "f") for variable in term.free):
        (distribution,) = _distributions(out, term)
    if distribution is None or distribution.loose or _is_current(out, "D", distribution):
        return None
    head, outer = out.show(distribution).text, out.under
    out.under = distribution
    inside = out.headed(head, term)
    out.under = outer
    return out.call("under", inside)


def of_setting(out: Writer, term: Term) -> Printed | None:
    match term:
        case Op("fst" | "snd" as side, (App(sample, index),)) if is_kind("samples", sample.type):
            if _is_current(out, "S", sample):
                return out.indexed(out.name("x" if side == "fst" else "y"), out.show(index).text)
        case Op("prob" | "mean" as name, (over, function)) if not term.loose:
            return _expectation(out, name, over, function)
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
    if not awaits_arguments(term) and all(map(partial(_is_current, out), hidden, arguments)):
        arguments = arguments[len(hidden) :]
    name = out.name(head.name)
    return Printed(name + out.enclose("(", out.commas(arguments), ")") if arguments else name)


def _trained(out: Writer, learner: Term, size: Term, sample: Term) -> Printed:
    name, has_size = out.at(learner, ATOM), _is_current(out, "m", size)
    if isinstance(learner, Var) and learner.name == "erm" and has_size and _is_current(out, "S", sample):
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


def _expectation(out: Writer, operation: str, over: Term, function: Term) -> Printed:
    """A probability or a mean."""
    name = "Pr" if operation == "prob" else "𝔼"
    sample = Var("S", function.type.args[0])
    is_iid = isinstance(over, Op) and over.name == "iid"
    is_sampling = is_iid and all(map(partial(_is_current, out), "Dm", over.children))
    if is_kind("distributions", over.type) and (fresh := _fresh(function)) is not None:
        return out.style.layouts["fresh"](out, name, fresh[0], over, fresh[1])
    if is_sampling and sample not in function.free:
        with out.within(sample):
            return Printed(out.name(name) + out.enclose("[", out.show(function(sample)).text, "]"))
    variable, body = opened(function, over)
    source = out.style.layouts["source"](out, over)
    with out.within(variable):
        return out.style.layouts["drawn"](out, name, variable, source, body)


def _fresh(function: Term) -> tuple[list[Var], Term] | None:
    """The parts of `u: …` or `u, v: …`, if the function looks only at its example's point and label."""
    example = Var("#example", function.type.args[0])
    kind, hint = example.type.args[0], function.hint if isinstance(function, Lam) else ""
    point = Var(name_for("u" if hint == "z" else hint, kind, function), kind)
    label = Var(name_for("v", BOOL, function, point), BOOL)
    body = replace(function(example), {Op("fst", (example,)): point, Op("snd", (example,)): label})
    if example in body.free:
        return None
    return [point, label] if label in body.free else [point], body
