"""Terms as a book sets them. Unlike `to_latex`, this need not read back."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Self

from ...kernel.sorts import Type
from ...kernel.terms import Op, Term, Var
from ...language.model.claims import Claim
from ...language.model.randomness import SIGN as SIGN_COIN
from ...language.operators import ATOM, COMPARISON, NOT, POWER, PRODUCT, RANGE, SIGN, SUM
from ...language.printing import latex_printing
from ...language.printing.latex_printing import LATEX
from ...language.printing.layout import QUANTIFIER, Printed, Writer
from ...language.printing.plain_text import Printer
from . import formulas

LOSS = r"\ell"
_TALL = re.compile(r"\\(?:frac|sum|prod|binom|Big)")
_STARRED = re.compile(r"\{(\\?[A-Za-z]+\^\{\*\}(?:_\{\w+\})?)\}")
_LONG, _LONG_FRACTION = 22, 60  # glyphs


def _enclose(opening: str, inside: str, closing: str) -> str:
    r"""No line can end between `\left` and `\right`, so those are kept for what is tall and short."""
    if opening == "{":
        opening, closing = r"\{", r"\}"
    if not _TALL.search(inside):
        return rf"\lvert {inside}\rvert " if opening == "|" else f"{opening}{inside}{closing} "
    if formulas.width_of(inside) > _LONG:
        return rf"\Bigl{opening}{inside}\Bigr{closing} "
    return rf"\left{opening}{inside}\right{closing} "


def _power(out: Writer, base: Term, exponent: Term) -> Printed:
    is_root = isinstance(base, Op) and base.name == "sqrt"
    text = out.at(base, ATOM + is_root)
    text = _enclose("(", text, ")") if text.startswith("{") else text  # a name with a star
    return Printed(f"{text}^{{{out.show(exponent).text}}}", POWER)


def _quotient(out: Writer, above: Term, below: Term) -> Printed:
    """Nor can a line end in a fraction."""
    top, bottom = parts = out.show(above), out.show(below)
    if max(map(formulas.width_of, (top.text, bottom.text))) <= _LONG_FRACTION:
        return Printed(rf"\frac{{{top.text}}}{{{bottom.text}}}", POWER)
    return out.infix(
        "/", SUM, *[text if level >= ATOM else _enclose("(", text, ")") for text, level in parts]
    )


def _is_open(term: Term) -> bool:
    """Whether it ends under a sign such as ∑, which would take in a factor that followed."""
    match term:
        case Op("mul" | "neg", (*_, last)):
            return _is_open(last)
    return isinstance(term, Op) and term.name in ("sum", "prod", "least", "inf")


def _product(out: Writer, first: Term, second: Term) -> Printed:
    left, right = out.at(first, PRODUCT), out.unsigned(second, SIGN)
    if left in ("1", "-1"):  # 1(…) would look like an indicator
        text = rf"{left} \cdot {right}"
    elif _split_subscript(left)[1] and re.match(r"[A-Za-z]|\\(?!left|Big|mathit)", right):
        text = f"{left} {right}"
    else:
        text = latex_printing.product(left.rstrip(), right).text
    return Printed(text, SUM if _is_open(second) else PRODUCT)


def _split_subscript(text: str) -> tuple[str, str]:
    """What stands before the subscript at the end, and that subscript, which may be empty."""
    depth = 0
    for place in reversed(range(len(text))):
        depth += (text[place] == "}") - (text[place] == "{")
        if not depth:
            is_subscript = text[place] == "{" and text[:place].endswith("_")
            return (text[: place - 1], text[place + 1 : -1]) if is_subscript else (text, "")
    return text, ""


def _index(out: Blackboard, whole: str, index: str) -> Printed:
    """A second index joins the first, and primes stay at the end."""
    starred, bare = _STARRED.fullmatch(whole), whole.rstrip("'")
    stem, before = _split_subscript(starred[1] if starred else bare)
    text = f"{stem}_{{{before + ',' * bool(before)}{index}}}"
    if text in out.names:  # c[1] must not look like a number c_1
        return Printed(whole + out.enclose("[", index, "]"))
    return Printed(f"{{{text}}}" if starred else text + whole[len(bare) :])


def _range(out: Writer, low: Term, high: Term | None) -> Printed:
    rest = [] if high is None else [out.show(high).text]
    return Printed(out.enclose("{", ", ".join([out.show(low).text, r"\ldots", *rest]), "}"))


def _between(opening: str, inside: str, closing: str) -> str:
    return _enclose(f"{opening} ", inside, closing).rstrip()


def _norm(out: Writer, vector: Term, kind: str) -> Printed:
    return Printed(_between(r"\lVert", out.show(vector).text, r"\rVert") + f"_{{{kind}}}" * bool(kind))


def _property(out: Writer, name: str, *arguments: Term) -> Printed:
    first, *rest = (out.at(argument, ATOM) for argument in arguments)
    if name == "subgradient":
        at = out.enclose("(", out.show(arguments[2]).text, ")")
        return Printed(rf"{out.at(arguments[0], RANGE)} \in \partial {rest[0]}{at}", COMPARISON)
    quality = rf"\text{{ is }}{rest[0]}\text{{-Lipschitz}}" if rest else r"\text{ is convex}"
    return Printed(first + quality, COMPARISON)


def _averaged(out: Writer, name: str, below: str, body: Term) -> Printed:
    return Printed(f"{out.average(name)}_{{{below}}}" + out.enclose("[", out.show(body).text, "]"))


def _training_error(out: Writer, hypothesis: Term, sample: Term) -> Printed:
    if not isinstance(sample, Var):
        return LATEX.layouts["training_error"](out, hypothesis, sample)
    return Printed(
        f"{out.name('Rhat')}_{{{out.show(sample).text}}}" + out.enclose("(", out.show(hypothesis).text, ")")
    )


def _drawn(out: Writer, name: str, drawn: Term | Sequence[Var], source: Printed, body: Term) -> Printed:
    variables = [drawn] if isinstance(drawn, Term) else drawn
    names = f"({out.commas(variables)})" if variables[1:] else out.commas(variables)
    return _averaged(out, name, rf"{names} \sim {source.text}", body)


_STYLE = LATEX._replace(
    layouts={
        **LATEX.layouts,
        "pow": _power,
        "div": _quotient,
        "mul": _product,
        "not": lambda out, a: Printed(rf"\lnot {out.at(a, RANGE)}", NOT),
        "neg": lambda out, a: Printed(f"-{out.unsigned(a, SIGN)}", SUM if _is_open(a) else SIGN),
        "index": _index,
        "range": _range,
        "norm": _norm,
        "dot": lambda out, a, b: Printed(_between(r"\langle", out.commas([a, b]), r"\rangle")),
        "indicator": lambda out, a: Printed(formulas.ONE + out.enclose("[", out.show(a).text, "]")),
        "extreme": lambda out, word, head, body: Printed(
            rf"\{word}_{{{head}}} {out.unsigned(body, PRODUCT)}", SUM
        ),
        "function": lambda out, head, body: Printed(rf"{head} \mapsto {out.show(body).text}", QUANTIFIER),
        "property": _property,
        "alone": _averaged,
        "signs": lambda out, size: _power(out, SIGN_COIN, size),
        "loss": lambda out, *arguments: Printed(LOSS + out.enclose("(", out.commas(arguments), ")")),
        "training_error": _training_error,
        "drawn": _drawn,
        "fresh": lambda out, name, drawn, source, body: _drawn(out, name, drawn, out.show(source), body),
    },
    signs={**LATEX.signs, "->": r"\to"},
    enclose=_enclose,
)


class Blackboard(Printer):
    def __init__(self, point: Type | None = None) -> None:
        super().__init__(point, _STYLE)
        self.names: set[str] = set()  # of the free variables, as they are set

    @classmethod
    def of(cls, claim: Claim) -> Self:
        printer = super().of(claim)
        printer.names = {printer.name(v.name) for part in claim.statement.parts for v in part.free}
        return printer

    @classmethod
    def for_steps(cls, claim: Claim | None) -> Self:
        """A step may speak of other points, sizes and samples than the claim does."""
        printer = cls() if claim is None else cls.of(claim)
        printer.point = None
        return printer

    def unsigned(self, term: Term, level: int) -> str:
        """Such a term stands last, so a sum needs no brackets there."""
        return super().unsigned(term, SUM if _is_open(term) else level)

    def start(self, term: Term) -> None:
        super().start(term)
        self.names |= {self.name(variable.name) for variable in term.free}
