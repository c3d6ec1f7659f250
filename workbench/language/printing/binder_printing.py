"""Printing what binds a name: quantifiers, sums, extremes, built sets and functions."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from ...kernel import build
from ...kernel.build import TRUE
from ...kernel.sorts import BOOL, REAL, Type
from ...kernel.terms import App, Def, Lam, Lit, Op, Term, Var, subterms
from ..model.dimensions import as_comparison
from ..model.kinds import SEQUENCE, dimension_of, element_type, function_of, is_class, is_kind, kind_named
from ..model.setting import HYPOTHESIS, POINT
from ..syntax.names import FOREIGN_FUNCTIONS, FUNCTIONS, KIND_WORDS, RESERVED, is_indexed_by
from ..syntax.tree import COMPARISON, IFF, RANGE
from .layout import QUANTIFIER, Layout, Printed

_NEVER_BOUND = RESERVED.union(FUNCTIONS, FOREIGN_FUNCTIONS, ("pi", "inf", "true", "false", "erm", "best"))


def _is_of_setting(variable: Var) -> bool:
    """A number may share its name with the distribution or the sample."""
    return is_kind("distributions", variable.type) or is_kind("samples", variable.type)


def reduced(members: Lam) -> Term:
    """`T` for `{x in X: T(x)}`."""
    variable, body = build.open_function(members)
    is_plain = isinstance(body, App) and body.argument == variable and variable not in body.function.free
    return body.children[0] if is_plain else members


def _inclusion(term: Term) -> tuple[Term, Term] | None:
    """The two sets, if the formula says that a named set lies within another."""
    match term:
        case Op("forall", (Lam(_, Op("implies", (App(), _))) as function,)) if not term.loose:
            variable, body = build.open_function(function)
            part, whole = (reduced(function_of(variable, side)) for side in body.children)
            return None if isinstance(part, Lam) else (part, whole)
    return None


class BinderPrinter(Layout):
    def __init__(self, point: Type | None = None) -> None:
        self.point = point  # that of the setting, if it is known

    @abstractmethod
    def _membership(self, term: Term) -> tuple[Term, str] | None: ...

    @contextmanager
    def _within(self, variable: Var) -> Iterator[None]:
        """Around the printing of a binder's body."""
        yield

    def kind(self, type_: Type) -> str:
        """What follows `in` for all things of this type."""
        if type_ in (REAL, SEQUENCE):
            return self.name("ℝ" if type_ == REAL else "sequences")
        if type_.name == "Pair" and type_ == build.point_type(dimension_of(type_)):
            return self.space(dimension_of(type_))
        for word in ("classes", *KIND_WORDS):  # a class is also a hypothesis, on other points
            is_general = self.point is None and word != "X" and is_kind(word, type_)
            if is_general or type_ == kind_named(word, self.point or POINT):
                return self.name(word)
        if type_.name != "Fun":
            return self.verbatim(str(type_))
        source, target = map(self.kind, type_.args)
        if self.sign("->") in source:
            source = self.enclose("(", source, ")")
        return self._infix("->", IFF, source, target).text

    def declaration(self, variable: Var) -> str:
        name, element = self.name(variable.name), element_type(variable.type)
        hypothesis = kind_named("hypotheses", self.point or POINT)
        is_word = (variable.type == hypothesis and variable.name[0].islower()) or element == hypothesis
        if element is None or is_word or (self.point is None and is_class(variable.type)):
            return self._infix("in", COMPARISON, name, self.kind(variable.type)).text
        return self._infix("subset", COMPARISON, name, self.kind(element)).text

    def _name_for(self, hint: str, kind: Type, *terms: Term) -> str:
        """A name for a bound variable that means nothing else in these terms."""
        name = hint.partition("#")[0]
        if not (name[:1].isalpha() and name.isascii()):
            name = "h" if kind == HYPOTHESIS else "x"
        variables = {v.name for term in terms for v in term.free if kind != REAL or not _is_of_setting(v)}
        taken = variables | _NEVER_BOUND | (set() if is_class(kind) else {"H"})
        for part in subterms(*terms):
            match part:
                case Lit(data):
                    taken.add(str(getattr(data, "label", "")))
                case Def(other) if other not in ("R", "Rhat"):
                    taken.add(other)
                case Op("e"):
                    taken.add("e")
                case Op("fst" | "snd" as side, (App(sample, _),)) if is_kind("samples", sample.type):
                    taken.add("x" if side == "fst" else "y")
        while name in taken or any(is_indexed_by(other, name) for other in variables):
            name += "'"
        return name

    def _open(self, function: Term, *beside: Term) -> tuple[Var, Term]:
        kind, hint = function.type.args[0], function.hint if isinstance(function, Lam) else ""
        variable = Var(self._name_for(hint, kind, function, *beside), kind)
        return variable, function(variable)

    def _head(self, variable: Var, guard: Term) -> str | None:
        """The range that has this guard, if one has."""
        name = self.name(variable.name)
        if (sets := _inclusion(guard)) is not None and sets[0] == variable and variable not in sets[1].free:
            return self._infix("subset", COMPARISON, name, self.at(sets[1], RANGE)).text
        if (membership := self._membership(guard)) is not None:
            if isinstance(guard, App):
                is_range = variable not in guard.function.free
            else:
                is_range = all(sum(variable in side.free for side in p.children) <= 1 for p in guard.children)
            is_range = is_range and membership[0] == variable
            return self._infix("in", COMPARISON, name, membership[1]).text if is_range else None
        return self.show(guard).text if _bounds(variable, guard) else None

    def _split(self, variable: Var, body: Term, joint: str) -> tuple[str, Term]:
        """The range of a variable, and what is left of the body."""
        match body:
            case Op(name, (guard, rest)) if name == joint and (head := self._head(variable, guard)):
                return head, rest
        return self.declaration(variable), body

    def _binder(self, term: Op) -> Printed | None:
        match term.name, term.args:
            case "forall" | "exists", (function,):
                return self._quantified(term, function)
            case "choose", (function,):
                variable, body = self._open(function)
                head, body = self._split(variable, body, "and")
                with self._within(variable):
                    return Printed(self.call("some", self._headed(head, body)))
            case "sum" | "least" | "inf", (members, function):
                return self._over(term.name.replace("least", "min"), members, function)
            case "neg", (Op("least" | "inf" as name, (members, Lam(kind, Op("neg", (body,))) as function)),):
                return self._over(
                    "max" if name == "least" else "sup", members, Lam(kind, body, function.hint)
                )
        return None

    def _quantified(self, term: Op, function: Term) -> Printed:
        sets = _inclusion(term)
        if sets and isinstance(function, Lam) and function.hint == "x" and not isinstance(sets[1], Lam):
            return self._infix("subset", COMPARISON, *[self.at(part, RANGE) for part in sets])
        variable, body = self._open(function)
        joint = "implies" if term.name == "forall" else "and"
        head, rest = self._split(variable, body, joint)
        if rest is body and variable.type == REAL:
            is_plain = isinstance(body, Op) and (body.name, body.args[:-1]) == (joint, (TRUE,))
            head, rest = (head, body.children[1]) if is_plain else (self.name(variable.name), body)
        with self._within(variable):
            return Printed(f"{self.sign(term.name)} {self._headed(head, rest)}", QUANTIFIER)

    def _over(self, word: str, members: Term, function: Term) -> Printed:
        variable, body = self._open(function, members)
        name, guard, head = self.name(variable.name), members(variable), None
        if isinstance(members, Lam) and not isinstance(guard, App):
            if word != "sum":
                head = self.declaration(variable) if guard == TRUE else self._head(variable, guard)
            elif _inclusion(guard):
                head = self._head(variable, guard)
        head = head or self._infix("in", COMPARISON, name, self.at(members, RANGE)).text
        with self._within(variable):
            if word == "sum":
                return self.summation(name, members, head, body)
            return Printed(self.call(word, self._headed(head, body)))

    def _function(self, term: Lam) -> Printed:
        if term.loose:
            return Printed(self.call("function", self.show(term.body).text))
        if term.body.type == BOOL and (ends := build.as_range(term)) is not None:
            return self._range(*ends)
        members = build.as_listed_set(term) if term.body.type == BOOL else None
        if members is not None and (members or term.parameter == REAL):
            return Printed(self._listed(members))
        variable, body = self._open(term)
        if body.type != BOOL:
            with self._within(variable):
                return Printed(self.call("function", self._headed(self.declaration(variable), body)))
        if (image := self._image(term)) is not None:
            return image
        head, body = self._split(variable, body, "and")
        with self._within(variable):
            return Printed(self.enclose("{", self._headed(head, body), "}"))

    def _image(self, term: Lam) -> Printed | None:
        value = Var("#member", term.parameter)
        match term(value):
            case Op("exists", (function,)):
                variable, body = self._open(function)
            case _:
                return None
        if isinstance(body, Op) and body.name == "and" and any(value in part.free for part in body.args[:-1]):
            return None
        is_equation = isinstance(body, Op) and body.name == "eq"
        head, equation = (
            (self.declaration(variable), body) if is_equation else self._split(variable, body, "and")
        )
        match equation:
            case Op("eq", (left, member)) if left == value and value not in member.free:
                with self._within(variable):
                    inside = self._infix("for", IFF, self.at(member, IFF), head).text
                return Printed(self.enclose("{", inside, "}"))
        return None


def _bounds(variable: Var, guard: Term) -> bool:
    """Whether the guard is `x > a` or `a < x < b`, and would be read so as a range."""
    parts = guard.args if isinstance(guard, Op) and guard.name == "and" else (guard,)
    match [as_comparison(part) for part in parts] if variable.type == REAL else []:
        case [(_, left, Term() as right)] if left == variable:
            return variable not in right.free
        case [(_, Term() as low, first), (_, second, Term() as high)] if first == second == variable:
            is_name = isinstance(low, Var | Def) or low == Op("e", ())  # it would seem bound too
            return not is_name and variable not in low.free | high.free
    return False
