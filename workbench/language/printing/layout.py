"""How the parts of a formula are set as text. LaTeX replaces the methods from `sign` on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from ...kernel.terms import Term
from ..syntax.tree import ATOM, IFF, POWER, PRODUCT, RANGE, SIGN

QUANTIFIER = IFF - 1


class Printed(NamedTuple):
    text: str
    level: int = ATOM  # how tightly its outermost operator binds


class Layout(ABC):
    scientific: ClassVar[bool] = True

    @abstractmethod
    def show(self, term: Term) -> Printed: ...

    def at(self, term: Term, level: int) -> str:
        """The term, in brackets unless it binds at least as tightly as `level`."""
        printed = self.show(term)
        return printed.text if printed.level >= level else self.enclose("(", printed.text, ")")

    def _list(self, terms: Sequence[Term]) -> str:
        return ", ".join([self.show(term).text for term in terms])

    def _listed(self, members: Sequence[Term]) -> str:
        """A range needs brackets here, since `{1..5}` is the range itself."""
        return self.enclose("{", ", ".join([self.at(member, RANGE + 1) for member in members]), "}")

    def _infix(self, sign: str, level: int, *parts: str) -> Printed:
        return Printed(f" {self.sign(sign)} ".join(parts), level)

    def _range(self, low: Term, high: Term) -> Printed:
        return Printed(f"{self.at(low, PRODUCT)}{self.sign('..')}{self.at(high, PRODUCT)}", RANGE)

    def _headed(self, head: str, body: Term) -> str:
        return f"{head}{self.sign(':')} {self.show(body).text}"

    def unsigned(self, term: Term, level: int) -> str:
        """As `at`, and in brackets too if it starts with a minus sign."""
        text = self.at(term, level)
        return self.enclose("(", text, ")") if text.startswith("-") else text

    def sign(self, text: str) -> str:
        return text

    def name(self, name: str) -> str:
        return {"ℕ": "N", "ℤ": "Z", "ℝ": "R", "𝔼": "E"}.get(name, name)

    def verbatim(self, text: str) -> str:
        return text

    def enclose(self, opening: str, inside: str, closing: str) -> str:
        return opening + inside + closing

    def call(self, name: str, arguments: str) -> str:
        return self.name(name) + self.enclose("(", arguments, ")")

    def operation(self, name: str, arguments: Sequence[Term]) -> Printed:
        return Printed(self.call(name, self._list(arguments)))

    def product(self, left: str, right: str) -> Printed:
        return Printed(f"{left}*{right}", PRODUCT)

    def quotient(self, above: Term, below: Term) -> Printed:
        return Printed(f"{self.at(above, PRODUCT)}/{self.unsigned(below, SIGN)}", PRODUCT)

    def power(self, base: Term, exponent: Term) -> Printed:
        return Printed(f"{self.at(base, ATOM)}^{self.at(exponent, POWER)}", POWER)

    def space(self, dimension: int) -> str:
        return f"R^{dimension}"

    def summation(self, variable: str, members: Term, head: str, body: Term) -> Printed:
        return Printed(f"sum({head}: {self.show(body).text})")
