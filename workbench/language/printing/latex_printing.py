"""Terms as LaTeX that, between dollar signs, reads back as the same term."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import ClassVar

from ...kernel.build import as_range
from ...kernel.terms import Term
from ..syntax.latex_math import TEXT_ESCAPES
from ..syntax.names import GREEK
from ..syntax.tree import ATOM, POWER, PRODUCT, SUM
from .layout import Printed
from .plain_text import Printer

_SIGNS = {
    "<=": r"\le",
    ">=": r"\ge",
    "!=": r"\ne",
    "in": r"\in",
    "and": r"\land",
    "or": r"\lor",
    "not": r"\lnot",
    "implies": r"\implies",
    "iff": r"\iff",
    "forall": r"\forall",
    "exists": r"\exists",
    "->": r"\mapsto",
    "subset": r"\subseteq",
    **{word: rf"\text{{ {word} }}" for word in ("if", "then", "else", "for")},
    "~": r"\sim",
    ":": r"\colon",
    "..": r" \ldots ",
}
_NAMES = {
    **{name: f"\\{name}" for name in ("exp", "log", "sin", "min", "max", "Pr")},
    **{name: rf"\mathrm{{{name}}}" for name in ("erm", "best", "true", "false")},
    **{sign: rf"\mathbb{{{letter}}}" for sign, letter in zip("ℕℤℝ𝔼", "NZRE", strict=True)},
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
    "inf": r"\infty",
    "Rhat": r"\hat{R}",
    "H": r"\mathcal{H}",
}
_BRACKETS = {"abs": ("|", "|"), "ceil": (r"\lceil ", r"\rceil"), "floor": (r"\lfloor ", r"\rfloor")}
_LETTER = re.compile(r"([A-Za-z]+)(?:_([A-Za-z0-9]+))?('*)")
# A factor that could be taken for a function or a word, were the next one to follow it without a dot.
_NEEDS_DOT = re.compile(r"(?:\b[RfE]|\\mathit\{[^{}]*\}|_\{[A-Za-z]\w*\}'*)$")


def to_latex(term: Term) -> str:
    """The formula without the dollar signs around it."""
    return LatexPrinter().text(term)


class LatexPrinter(Printer):
    scientific: ClassVar[bool] = False

    def sign(self, text: str) -> str:
        return _SIGNS.get(text, text)

    def name(self, name: str) -> str:
        if name in _NAMES:
            return _NAMES[name]
        match = _LETTER.fullmatch(name)
        if match is None or (len(match[1]) > 1 and match[1] not in GREEK):
            return rf"\mathit{{{_escaped(name)}}}"
        letter, subscript, primes = match.groups()
        if letter in GREEK:
            letter = r"\varepsilon" if letter == "eps" else f"\\{letter}"
        return letter + (f"_{{{subscript}}}" if subscript else "") + primes

    def verbatim(self, text: str) -> str:
        return rf"\texttt{{{_escaped(text)}}}"

    def enclose(self, opening: str, inside: str, closing: str) -> str:
        if opening == "{":
            opening, closing = r"\{", r"\}"
        if opening in "([" and not re.search(r"\\(?:frac|sum|binom|left)", inside):
            return opening + inside + closing
        return rf"\left{opening}{inside}\right{closing}"

    def call(self, name: str, arguments: str) -> str:
        function = _NAMES.get(name, rf"\operatorname{{{_escaped(name)}}}")
        return function + self.enclose("(", arguments, ")")

    def operation(self, name: str, arguments: Sequence[Term]) -> Printed:
        if name in ("sqrt", "binom"):
            return Printed(f"\\{name}" + "".join([f"{{{self.show(part).text}}}" for part in arguments]))
        if name in _BRACKETS:
            opening, closing = _BRACKETS[name]
            return Printed(self.enclose(opening, self.show(arguments[0]).text, closing))
        return super().operation(name, arguments)

    def product(self, left: str, right: str) -> Printed:
        is_mixed_number = left[-1].isdigit() and right.startswith(r"\frac")
        dotted = (
            right[0].isdigit() or right.startswith(r"\mathit") or is_mixed_number or _NEEDS_DOT.search(left)
        )
        seems_applied = right.startswith((r"\left(", "(")) and left[-1] not in "0123456789)"
        return Printed(rf"{left} \cdot {right}" if dotted or seems_applied else f"{left} {right}", PRODUCT)

    def quotient(self, above: Term, below: Term) -> Printed:
        return Printed(rf"\frac{{{self.show(above).text}}}{{{self.show(below).text}}}", POWER)

    def power(self, base: Term, exponent: Term) -> Printed:
        return Printed(f"{self.at(base, ATOM)}^{{{self.show(exponent).text}}}", POWER)

    def space(self, dimension: int) -> str:
        return f"{self.name('ℝ')}^{{{dimension}}}"

    def summation(self, variable: str, members: Term, head: str, body: Term) -> Printed:
        ends = as_range(members)
        if ends is None:
            limits = f"_{{{head}}}"
        else:
            limits = f"_{{{variable}={self.show(ends[0]).text}}}^{{{self.show(ends[1]).text}}}"
        return Printed(rf"\sum{limits} {self.unsigned(body, PRODUCT)}", SUM)


def _escaped(text: str) -> str:
    return "".join(TEXT_ESCAPES.get(character, character) for character in text)
