"""Printing what leaves the current distribution, class, size, sample or target unwritten."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ...kernel import build
from ...kernel.sorts import BOOL, REAL, Type
from ...kernel.terms import App, Def, Lam, Op, Term, Var, replace
from ..model.claims import HIDDEN_MARK, WRITTEN_MARK
from ..model.kinds import follows, function_of, is_kind
from ..syntax.tree import ATOM, COMPARISON
from .binder_printing import BinderPrinter, reduced
from .layout import Printed

_UNWRITTEN = {"R": ("D",), "Rhat": ("m", "S")}


def _signature(head: Def) -> tuple[tuple[str, ...], int]:
    """The names of a definition's hidden arguments, and the number of all its arguments."""
    if head.name in _UNWRITTEN:
        return _UNWRITTEN[head.name], len(_UNWRITTEN[head.name]) + 1
    hints, body = [], head.body
    while isinstance(body, Lam) and body.hint.endswith((HIDDEN_MARK, WRITTEN_MARK)):
        hints.append(body.hint)
        body = body.body
    return tuple(hint.removesuffix(HIDDEN_MARK) for hint in hints if hint.endswith(HIDDEN_MARK)), len(hints)


def awaits_arguments(term: Term) -> bool:
    head, arguments = build.spine(term)
    return isinstance(head, Def) and len(arguments) < _signature(head)[1]


def _distribution_of(term: Term) -> Term | None:
    """The distribution that the notation for this very term leaves unwritten."""
    match term:
        case Op("prob" | "mean", (Op("iid", (distribution, _)), _)) | Op("prob" | "mean", (distribution, _)):
            return distribution if is_kind("distributions", distribution.type) else None
        case App() if not awaits_arguments(term) and awaits_arguments(term.function):
            head, arguments = build.spine(term)
            return arguments[0] if isinstance(head, Def) and _signature(head)[0][:1] == ("D",) else None
    return None


class SettingPrinter(BinderPrinter):
    def __init__(self, point: Type | None = None) -> None:
        super().__init__(point)
        self.moved: Term | None = None  # the distribution of an `under` that is in force
        self.names: dict[str, str] = {}  # of the current H, m, S and f, where a step has fixed new ones
        self._needs: dict[Term, frozenset[Term]] = {}

    def start(self, term: Term) -> None:
        """A term of a proof may speak of a fixed `m'` alone. That is then the size that its author meant."""
        self.names = {}
        for name in "HmSf" if self.point is None else "":
            found = {v.name for v in term.free if v.name.rstrip("'") == name and follows(name, v.type)}
            if len(found) == 1:
                self.names[name] = found.pop()

    def _is_current(self, name: str, term: Term) -> bool:
        if name == "D" and self.moved is not None:
            return term == self.moved
        return isinstance(term, Var) and term.name == self.names.get(name, name)

    @contextmanager
    def _within(self, variable: Var) -> Iterator[None]:
        outer = self.moved, self.names
        if follows(variable.name, variable.type):
            self.moved = None if variable.name == "D" else self.moved
            self.names = self.names | {variable.name: variable.name}
        yield
        self.moved, self.names = outer

    def _distributions(self, term: Term) -> frozenset[Term]:
        if term not in self._needs:
            own = _distribution_of(term)
            parts = map(self._distributions, term.children)
            self._needs[term] = frozenset(() if own is None else (own,)).union(*parts)
        return self._needs[term]

    def _under(self, term: Term) -> Printed | None:
        """`under(…)` goes round the largest part that needs one distribution, other than the current one."""
        distribution = _distribution_of(term)
        is_shared = distribution is None and term.type in (BOOL, REAL) and len(self._distributions(term)) == 1
        if is_shared and not any(variable.name in ("erm", "best", "f") for variable in term.free):
            (distribution,) = self._distributions(term)
        if distribution is None or distribution.loose or self._is_current("D", distribution):
            return None
        head, outer = self.show(distribution).text, self.moved
        self.moved = distribution
        inside = self._headed(head, term)
        self.moved = outer
        return Printed(self.call("under", inside))

    def _of_setting(self, term: Term) -> Printed | None:
        match term:
            case Op("fst" | "snd" as side, (App(sample, index),)) if is_kind("samples", sample.type):
                if self._is_current("S", sample):
                    name = self.name("x" if side == "fst" else "y")
                    return Printed(name + self.enclose("[", self.show(index).text, "]"))
            case Op("prob" | "mean" as name, (over, function)) if not term.loose:
                return self._chance(name, over, function)
            case Op("uniform", (members, function)) if not term.loose:
                return self._uniform(members, function)
            case App(App(learner, size), sample) if is_kind("learners", learner.type):
                if not awaits_arguments(learner):
                    return self._trained(learner, size, sample)
        if isinstance(term, App) and awaits_arguments(term.function):
            return self._use(term)
        return None

    def _use(self, term: Term) -> Printed | None:
        head, arguments = build.spine(term)
        if not isinstance(head, Def):
            return None
        hidden = _signature(head)[0]
        if not awaits_arguments(term) and all(map(self._is_current, hidden, arguments)):
            arguments = arguments[len(hidden) :]
        name = self.name(head.name)
        return Printed(name + self.enclose("(", self._list(arguments), ")") if arguments else name)

    def _trained(self, learner: Term, size: Term, sample: Term) -> Printed:
        name, has_size = self.at(learner, ATOM), self._is_current("m", size)
        if isinstance(learner, Var) and learner.name == "erm" and has_size and self._is_current("S", sample):
            return Printed(name)
        return Printed(name + self.enclose("(", self._list([sample] if has_size else [size, sample]), ")"))

    def _learner(self, term: Lam) -> Printed | None:
        if term.loose or not is_kind("learners", term.type) or not isinstance(term.body, Lam):
            return None
        if {"m", "S"} & {v.name for v in term.free}:
            return None
        size, sample = Var("m"), Var("S", term.body.parameter)
        with self._within(size), self._within(sample):
            return Printed(self.call("learner", self.show(term(size, sample)).text))

    def _uniform(self, members: Term, function: Term) -> Printed | None:
        point, example = build.open_function(function)
        match example:
            case Op("pair", (first, label)) if first == point and label.type == BOOL:
                return Printed(
                    self.call("uniform", self._list([members, reduced(function_of(point, label))]))
                )
        return None

    def _chance(self, operation: str, over: Term, function: Term) -> Printed:
        name = "Pr" if operation == "prob" else "𝔼"
        sample = Var("S", function.type.args[0])
        if is_kind("distributions", over.type) and (fresh := self._fresh(function)) is not None:
            name, inside = "P" if operation == "prob" else name, fresh
        elif self._is_sampling(over) and sample not in function.free:
            with self._within(sample):
                inside = self.show(function(sample)).text
        else:
            variable, body = self._open(function, over)
            drawn = self._infix("~", COMPARISON, self.name(variable.name), self.show(over).text).text
            with self._within(variable):
                inside = self._headed(drawn, body)
        return Printed(self.name(name) + self.enclose("[", inside, "]"))

    def _is_sampling(self, over: Term) -> bool:
        return isinstance(over, Op) and over.name == "iid" and all(map(self._is_current, "Dm", over.args))

    def _fresh(self, function: Term) -> str | None:
        """`u: …` or `u, v: …`, if the function looks only at the point and the label of its example."""
        example = Var("#example", function.type.args[0])
        kind, hint = example.type.args[0], function.hint if isinstance(function, Lam) else ""
        point = Var(self._name_for("u" if hint == "z" else hint, kind, function), kind)
        label = Var(self._name_for("v", BOOL, function, point), BOOL)
        body = replace(function(example), {Op("fst", (example,)): point, Op("snd", (example,)): label})
        if example in body.free:
            return None
        return self._headed(self._list([point, label] if label in body.free else [point]), body)
