"""Lines of prose and mathematics as LaTeX that can neither run commands nor leave the page."""

from __future__ import annotations

from collections.abc import Sequence

from . import formulas
from .formulas import Token
from .model import Line, plain
from .symbols import tex_text

_GLYPHS_IN_LINE = 42  # as many as surely fit
_WIDE_PIECE = 16  # glyphs that may be too many for an ordinary column
_SURELY_FITS = 8  # in a narrow column
_NARROW = 0.3  # of the line


def line(nodes: Line, large: bool = False, narrow: bool = False) -> str:
    parts = []
    for node in nodes:
        inside = line(node.children, large, narrow)
        match node.kind:
            case "display" if not narrow:
                parts.append(rf"\begin{{center}}{_formula(node.text, True, narrow)}\end{{center}}")
            case "math" | "display":
                parts.append(_formula(node.text, large, narrow))
            case "code":
                parts.append(_code(node.text))
            case "em":
                parts.append(rf"\emph{{{inside}}}")
            case "strong":
                parts.append(rf"\textbf{{{inside}}}")
            case "link":
                is_told = node.target.startswith("#") or node.target == plain(node.children)
                parts.append(inside if is_told else f"{inside} ({_code(node.target)})")
            case "break":
                parts.append(r"\leavevmode\newline ")
            case _:
                parts.append(tex_text(node.text))
    return "".join(parts)


def title(nodes: Line) -> str:
    """For an argument that LaTeX writes to its table of contents, where a box would not survive."""
    parts = []
    for node in nodes:
        tokens = formulas.read(node.text) if node.kind in ("math", "display") else None
        is_simple = tokens and not any(token.text.startswith(r"\begin") for token in tokens)
        parts.append(
            f"${_source(tokens)}$" if tokens and is_simple else tex_text(node.text) + title(node.children)
        )
    return "".join(parts)


def cell(nodes: Line, share: float) -> str:
    is_short = len(plain(nodes)) <= _SURELY_FITS and all(node.kind in ("text", "math") for node in nodes)
    return line(nodes) if is_short else rf"\wbwrap{{{share:.2f}}}{{{line(nodes, narrow=True)}}}"


def term(latex: str, share: float) -> str:
    """For use in `align*`, in at most this share of the line."""
    tokens = formulas.read(latex)
    if tokens and formulas.width(tokens) <= share * _GLYPHS_IN_LINE:
        return _source(tokens)
    return rf"\wbwrap{{{share}}}{{{_formula(latex, True, share < _NARROW)}}}"


def _code(text: str) -> str:
    return rf"\texttt{{{tex_text(text, typewriter=True)}}}"


def _formula(latex: str, large: bool, narrow: bool) -> str:
    tokens = formulas.read(latex)
    if tokens is None:
        return _code(latex)
    style, parts = r"\displaystyle " * large, []
    pieces = formulas.pieces(tokens)
    for piece in pieces:
        written = _source(piece)
        if formulas.width(piece) > (_SURELY_FITS if narrow else _WIDE_PIECE):
            # The empty group keeps the spacing of the sign that ends the piece.
            ending = "" if piece is pieces[-1] else "{}"
            parts.append(rf"\wbfit{{${style}{written}{ending}$}}\allowbreak")
        elif piece is not pieces[-1] and (piece[-1].text in (",", r"\colon") or piece[-1].word):
            parts.append(written + r"\allowbreak")
        else:
            parts.append(written)
    return f"${style}{' '.join(parts)}$"


def _source(tokens: Sequence[Token]) -> str:
    return formulas.source([_written(token) for token in tokens])


def _written(token: Token) -> str:
    if token.word is None:
        return r"{\mathrm{1\mkern-4.5mu l}}" if token.text == formulas.ONE else token.text
    word = tex_text(token.word, typewriter=token.text == r"\texttt").replace(r"\allowbreak{}", "")
    if token.text.startswith(r"\text") or (token.word.isascii() and token.word.replace("_", "").isalnum()):
        return f"{token.text}{{{word}}}"
    font = r"\textit" if token.text == r"\mathit" else r"\textrm"
    return f"{font}{{{word}}}"
