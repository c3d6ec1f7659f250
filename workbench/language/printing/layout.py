"""What the walk over a term writes with: the table for one output, and the names in force."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ...kernel import build
from ...kernel.sorts import BOOL, REAL, Type
from ...kernel.terms import Def, Term, Var
from ..model.kinds import (
    SEQUENCE,
    dimension_of,
    element_type,
    follows,
    is_class,
    is_kind,
    is_named_as_function,
    kind_named,
)
from ..model.randomness import Source, plain_name
from ..model.setting import LOSS, POINT, ZERO_ONE, on, point_of
from ..operators import ATOM, COMPARISON, IFF, NOT, POWER, PRODUCT, RANGE, SIGN
from ..syntax.names import KIND_WORDS

QUANTIFIER = IFF - 1


class Printed(NamedTuple):
    text: str
    level: int = ATOM  # how tightly its outermost operator binds


class Style(NamedTuple):
    """The table for one output. The defaults give plain text."""

    # By operation: a function of the printer and the operands.
    layouts: Mapping[str, Callable[..., Printed]]
    signs: Mapping[str, str] = {"has_mean": "exists"}
    name: Callable[[str], str] = lambda name: {"ℕ": "N", "ℤ": "Z", "ℝ": "R", "𝔼": "E"}.get(name, name)
    function: Callable[[str], str] = str
    verbatim: Callable[[str], str] = str
    enclose: Callable[[str, str, str], str] = "{}{}{}".format
    scientific: bool = True  # whether a numeral may have an exponent
    closes_sums: bool = True  # whether a bracket shows where a sum ends


def _range(out: Writer, low: Term, high: Term | None) -> Printed:
    end = out.name("inf") if high is None else out.at(high, PRODUCT)
    return Printed(f"{out.at(low, PRODUCT)}{out.sign('..')}{end}", RANGE)


def _averaged(out: Writer, name: str, head: str, body: Term) -> Printed:
    return Printed(out.average(name) + out.enclose("[", out.headed(head, body), "]"))


PLAIN = Style(
    {
        "mul": lambda out, a, b: Printed(f"{out.at(a, PRODUCT)}*{out.unsigned(b, SIGN)}", PRODUCT),
        "div": lambda out, a, b: Printed(f"{out.at(a, PRODUCT)}/{out.unsigned(b, SIGN)}", PRODUCT),
        "pow": lambda out, a, b: Printed(f"{out.at(a, ATOM)}^{out.at(b, POWER)}", POWER),
        "neg": lambda out, a: Printed(f"-{out.unsigned(a, SIGN)}", SIGN),
        "not": lambda out, a: Printed(f"{out.sign('not')} {out.at(a, NOT)}", NOT),
        "sum": lambda out, variable, members, head, body: out.call("sum", out.headed(head, body)),
        "prod": lambda out, variable, members, head, body: out.call("prod", out.headed(head, body)),
        "dot": lambda out, a, b: out.call("dot", out.commas([a, b])),
        "norm": lambda out, a, kind: out.call("norm", out.show(a).text + f", {kind}" * bool(kind)),
        "space": lambda out, dimension: Printed(f"R^{dimension}"),
        "matrices": lambda out, *sizes: out.call("matrices", out.commas(sizes)),
        "transposed": lambda out, base: Printed(f"{base}^{'⊤' if Var('T') in out.free else 'T'}", POWER),
        "index": lambda out, whole, index: Printed(whole + out.enclose("[", index, "]")),
        "indicator": lambda out, condition: out.call("indicator", out.show(condition).text),
        "range": _range,
        "extreme": lambda out, word, head, body: out.call(word, out.headed(head, body)),
        "function": lambda out, head, body: out.call("function", out.headed(head, body)),
        "property": lambda out, name, *arguments: out.call(name, out.commas(arguments)),
        "alone": _averaged,
        "drawn": lambda out, name, variable, source, body: _averaged(
            out, name, out.infix("~", COMPARISON, out.show(variable).text, source.text).text, body
        ),
        "training_error": lambda out, hypothesis, sample: Printed(
            out.name("Rhat") + out.enclose("(", out.commas([hypothesis, sample]), ")")
        ),
        "signs": lambda out, size: out.call("signs", out.show(size).text),
        "loss": lambda out, *arguments: out.call("loss", out.commas(arguments)),
        "fresh": lambda out, name, variables, source, body: _averaged(
            out, "P" if name == "Pr" else name, out.commas(variables), body
        ),
    }
)


class Writer(ABC):
    def __init__(self, point: Type | None = None, style: Style = PLAIN) -> None:
        self.point = point  # that of the setting, if it is known
        self.style, self.name, self.enclose = style, style.name, style.enclose
        self.under: Term | None = None  # the distribution of an `under` that is in force
        self.current: dict[str, str] = {}  # the names of H, m, S and f, where a step has fixed new ones
        self.distributions: dict[Term, frozenset[Term]] = {}  # those that each term leaves unwritten
        self.free: frozenset[Var] = frozenset()  # the variables of the whole formula
        self.sequences: dict[Term, bool] = {}  # for a function of a number, whether it was declared as one
        self.sources: tuple[Source, ...] | None = None  # what `random` and `draw` declare, if that is known
        self.drawn: dict[Term, Term] = {}  # the variables of the enclosing means, with their distributions
        self.has_sample = True  # whether S is drawn before those sources
        self.has_series = True  # whether a sum over a class may be a series

    @abstractmethod
    def show(self, term: Term) -> Printed: ...

    def at(self, term: Term, level: int) -> str:
        """The term, in brackets unless it binds at least as tightly as `level`."""
        printed = self.show(term)
        return printed.text if printed.level >= level else self.enclose("(", printed.text, ")")

    def unsigned(self, term: Term, level: int) -> str:
        """As `at`, and in brackets too if it starts with a minus sign."""
        text = self.at(term, level)
        return self.enclose("(", text, ")") if text.startswith("-") else text

    def sign(self, text: str) -> str:
        return self.style.signs.get(text, text)

    def call(self, name: str, arguments: str) -> Printed:
        return Printed(self.style.function(name) + self.enclose("(", arguments, ")"))

    def average(self, name: str) -> str:
        """For `Pr`, `𝔼` or `Var`."""
        return self.style.function(name) if name == "Var" else self.name(name)

    def commas(self, terms: Sequence[Term]) -> str:
        return ", ".join([self.show(term).text for term in terms])

    def listed(self, members: Sequence[Term]) -> str:
        """A range needs brackets here, since `{1..5}` is the range itself."""
        return self.enclose("{", ", ".join([self.at(member, RANGE + 1) for member in members]), "}")

    def infix(self, sign: str, level: int, *parts: str) -> Printed:
        return Printed(f" {self.sign(sign)} ".join(parts), level)

    def range(self, low: Term, high: Term | None) -> Printed:
        return self.style.layouts["range"](self, low, high)

    def indexed(self, whole: str, index: str) -> Printed:
        return self.style.layouts["index"](self, whole, index)

    def takes_index(self, function: Term) -> bool:
        """Whether it is written `a[i]`, and not `g(u)`."""
        if function.type.args[0] != REAL or function.type.args[1] == BOOL:
            return False
        return self.sequences.get(
            function, not (function.type == SEQUENCE and is_named_as_function(function))
        )

    def is_current(self, name: str, term: Term) -> bool:
        """Whether the term is the D, H, m, S, f or loss that goes unwritten here."""
        if name == "D" and self.under is not None:
            return term == self.under
        if name == LOSS.name and isinstance(term, Def):
            return term == on(point_of(term.type) or POINT, ZERO_ONE)
        return isinstance(term, Var) and plain_name(term) == self.current.get(name, name)

    def headed(self, head: str, body: Term, *bound: Var) -> str:
        with self.within(*bound):
            return f"{head}{self.sign(':')} {self.show(body).text}"

    @contextmanager
    def within(self, *bound: Var) -> Iterator[None]:
        """Around the printing of a binder's body, where a bound D, H, m, S or f is the current one."""
        outer = self.under, self.current
        for variable in bound:
            if follows(variable.name, variable.type):
                self.under = None if variable.name == "D" else self.under
                self.current = self.current | {variable.name: variable.name}
        yield
        self.under, self.current = outer

    def kind(self, type_: Type) -> str:
        """What follows `in` for all things of this type."""
        if type_ in (REAL, SEQUENCE):
            return self.name("ℝ" if type_ == REAL else "sequences")
        if type_.name == "Pair" and type_ == build.point_type(dimension_of(type_)):
            return self.style.layouts["space"](self, dimension_of(type_)).text
        for word in ("classes", *KIND_WORDS):  # a class is also a hypothesis, on other points
            is_general = self.point is None and word != "X" and is_kind(word, type_)
            if is_general or type_ == kind_named(word, self.point or POINT):
                return self.name(word)
        if type_.name != "Fun":
            return self.style.verbatim(str(type_))
        source, target = map(self.kind, type_.args)
        if self.sign("->") in source:
            source = self.enclose("(", source, ")")
        return self.infix("->", IFF, source, target).text

    def declaration(self, variable: Var) -> str:
        name, element = self.name(variable.name), element_type(variable.type)
        if variable.type == SEQUENCE and not self.takes_index(variable):
            return self.infix("in", COMPARISON, name, self.infix("->", IFF, *[self.name("ℝ")] * 2).text).text
        hypothesis = kind_named("hypotheses", self.point or POINT)
        is_word = (variable.type == hypothesis and variable.name[0].islower()) or element == hypothesis
        if element is None or is_word or (self.point is None and is_class(variable.type)):
            return self.infix("in", COMPARISON, name, self.kind(variable.type)).text
        return self.infix("subset", COMPARISON, name, self.kind(element)).text
