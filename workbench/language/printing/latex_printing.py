"""Terms as LaTeX that, between dollar signs, reads back as the same term."""

from __future__ import annotations

import re
from functools import partial

from ...kernel.build import as_range
from ...kernel.terms import Op, Term
from ..model.sequences import as_integers_from
from ..operators import ATOM, COMPARISON, NAMED, OPERATORS, POWER, PRODUCT, SIGN, SUM, Operator
from ..syntax.latex_math import TEXT_ESCAPES
from ..syntax.names import GREEK, is_letter, without_accent
from .layout import PLAIN, Printed, Style, Writer
from .plain_text import Printer

_SIGNS = {
    **{row.text: row.latex for row in OPERATORS.values() if row.level <= COMPARISON},
    "in": r"\in",
    "iff": r"\iff",
    "forall": r"\forall",
    "exists": r"\exists",
    "->": r"\mapsto",
    "subset": r"\subseteq",
    **{word: rf"\text{{ {word} }}" for word in ("if", "then", "else", "for")},
    "has_mean": r"\text{ exists}",
    "iterate": r"\text{iterate }",
    "union": r"\cup",
    "intersect": r"\cap",
    "~": r"\sim",
    ":": r"\colon",
    "..": r" \ldots ",
}
_NAMES = {
    **{name: rf"\mathrm{{{name}}}" for name in ("erm", "best", "true", "false")},
    **{sign: rf"\mathbb{{{letter}}}" for sign, letter in zip("ℕℤℝ𝔼", "NZRE", strict=True)},
    "Pr": r"\Pr",
    "inf": r"\infty",
    "Rhat": r"\hat{R}",
    "H": r"\mathcal{H}",
}
_FUNCTIONS = _NAMES | {name: row.latex for name, row in NAMED.items()}
_FUNCTIONS["bernoulli"] = r"\operatorname{Bernoulli}"
_LETTER = re.compile(r"([A-Za-z]+)(?:_([A-Za-z0-9]+))?('*)")
# A factor that could be taken for a function or a word, were the next one to follow it without a dot.
_NEEDS_DOT = re.compile(r"(?:\b[RfE]|\\mathit\{[^{}]*\}|_\{[A-Za-z]\w*\}'*)$")


def to_latex(term: Term) -> str:
    """The formula without the dollar signs around it."""
    return Printer(style=LATEX).text(term)


def _name(name: str) -> str:
    if name in _NAMES:
        return _NAMES[name]
    match = _LETTER.fullmatch(name)
    letter, accent = without_accent(match[1]) if match else ("", "")
    if match is None or not is_letter(letter) or (accent and not _takes(letter, accent, match[3])):
        return rf"\mathit{{{_escaped(name)}}}"
    scripts = (f"_{{{match[2]}}}" if match[2] else "") + match[3]
    if letter in GREEK:
        letter = r"\varepsilon" if letter == "eps" else f"\\{letter}"
    if accent == "star":
        return f"{{{letter}^{{*}}{scripts}}}"  # in braces, since a power may follow
    macro = {"bold": "boldsymbol" if letter[1:] else "mathbf", "cal": "mathcal"}.get(accent, accent)
    return (f"\\{macro}{{{letter}}}" if accent else letter) + scripts


def _takes(letter: str, accent: str, primes: str) -> bool:
    """Whether LaTeX can set the letter with this accent, and it would then mean nothing else."""
    if accent == "cal":
        return len(letter) == 1 and letter.isupper() and letter not in "HR"
    return letter + accent not in ("hstar", "Pbold", "Ebold") and not (accent == "star" and primes)


def _enclose(opening: str, inside: str, closing: str) -> str:
    if opening == "{":
        opening, closing = r"\{", r"\}"
    if opening in "([" and not re.search(r"\\(?:frac|sum|binom|left)", inside):
        return opening + inside + closing
    return rf"\left{opening}{inside}\right{closing}"


def _fill(row: Operator, out: Writer, *arguments: Term) -> Printed:
    """The arguments in the operator's layout: a macro with braces, or a pair of brackets."""
    first, *rest = row.latex.split("…")
    texts = [out.show(argument).text for argument in arguments]
    if not first.endswith("{"):
        is_double_bar = first == "|" and isinstance(arguments[0], Op) and arguments[0].name in ("abs", "card")
        return Printed(out.enclose(first, f"({texts[0]})" if is_double_bar else texts[0], rest[0]))
    filled = first + "".join([text + after for text, after in zip(texts, rest, strict=True)])
    return Printed(filled, max(row.level, POWER))


def product(left: str, right: str) -> Printed:
    is_mixed_number = left[-1].isdigit() and right.startswith(r"\frac")
    dotted = right[0].isdigit() or right.startswith(r"\mathit") or is_mixed_number or _NEEDS_DOT.search(left)
    seems_applied = right.startswith((r"\left(", "(")) and left[-1] not in "0123456789)"
    return Printed(rf"{left} \cdot {right}" if dotted or seems_applied else f"{left} {right}", PRODUCT)


def _power(out: Writer, base: Term, exponent: Term) -> Printed:
    """In print, a power after a logarithm's bracket may be that of its argument."""
    is_logarithm = isinstance(base, Op) and base.name.startswith("log")
    return Printed(f"{out.at(base, ATOM + is_logarithm)}^{{{out.show(exponent).text}}}", POWER)


def _big(sign: str, out: Writer, variable: str, members: Term, limits: str, body: Term) -> Printed:
    if (first := as_integers_from(members)) is not None:
        limits = rf"{variable}={out.show(first).text}}}^{{\infty"
    if (ends := as_range(members)) is not None:
        limits = f"{variable}={out.show(ends[0]).text}}}^{{{out.show(ends[1]).text}"
    return Printed(rf"\{sign}_{{{limits}}} {out.unsigned(body, PRODUCT)}", SUM)


def _escaped(text: str) -> str:
    return text.translate(str.maketrans(TEXT_ESCAPES))


LATEX = Style(
    layouts={
        **PLAIN.layouts,
        **{name: partial(_fill, row) for name, row in OPERATORS.items() if "…" in row.latex},
        "mul": lambda out, a, b: product(out.at(a, PRODUCT), out.unsigned(b, SIGN)),
        "pow": _power,
        "sum": partial(_big, "sum"),
        "prod": partial(_big, "prod"),
        "dot": lambda out, a, b: Printed(rf"\langle {out.commas([a, b])} \rangle"),
        "norm": lambda out, a, kind: Printed(
            rf"\lVert {out.show(a).text} \rVert" + f"_{{{kind}}}" * bool(kind)
        ),
        "space": lambda out, dimension: Printed(f"{_name('ℝ')}^{{{dimension}}}"),
        "matrices": lambda out, m, n: Printed(
            rf"{_name('ℝ')}^{{{out.at(m, ATOM)} \times {out.at(n, ATOM)}}}"
        ),
        "transposed": lambda out, base: Printed(rf"{base}^{{\top}}", POWER),
    },
    signs=_SIGNS,
    name=_name,
    function=lambda name: _FUNCTIONS.get(name, rf"\operatorname{{{_escaped(name)}}}"),
    verbatim=lambda text: rf"\texttt{{{_escaped(text)}}}",
    enclose=_enclose,
    scientific=False,
    closes_sums=False,
)
