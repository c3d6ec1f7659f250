"""Formulas as MathML, in pieces between which the browser may end a line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from ..text import harmless
from . import formulas
from .formulas import Token
from .symbols import SIGNS

_CHARACTERS = {command: sign for sign, command in SIGNS.items() if command != "/"} | {
    r"\{": "{",
    r"\}": "}",
    ".": "",
}
_CHARACTERS |= {
    f"\\{side}{bar}": sign for side in ("", "l", "r") for bar, sign in (("vert", "|"), ("Vert", "‖"))
}
_HEIGHTS = {"big": "1.2em", "Big": "1.8em", "bigg": "2.4em", "Bigg": "3em"}
_TIGHT = 'lspace="0" rspace="0"'
_BRACKETS = ("vert", "Vert", "ceil", "floor", "angle")
# The converter sets these as letters, or spaces them wrongly.
_OWN = {
    r"\colon": '<mo lspace="0.1em" rspace="0.4em">:</mo>',
    r"\implies": '<mo stretchy="false" lspace="0.45em" rspace="0.45em">⟹</mo>',
    r"\iff": '<mo stretchy="false" lspace="0.45em" rspace="0.45em">⟺</mo>',
    r"\Pr": "<mi>Pr</mi>",
    formulas.ONE: "<mn>𝟙</mn>",
    r"\infty": '<mi mathvariant="normal">∞</mi>',
    r"\partial": "<mi>∂</mi>",
    r"\varepsilon": "<mi>ε</mi>",
    **{
        sign: f'<mo stretchy="false" {_TIGHT}>{_CHARACTERS.get(sign, sign)}</mo>'
        for sign in ("|", "/", r"\|", *(f"\\{side}{name}" for side in "lr" for name in _BRACKETS))
    },
}
_ALIASES = {r"\begin{aligned}": r"\begin{split}", r"\end{aligned}": r"\end{split}"}
_LIMITS = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}
_WITH_LIMITS = ("∑", "∏", "min", "max", "inf", "sup")
_THIN = '<mspace width="0.17em"></mspace>'


def to_mathml(latex: str, large: bool = False) -> Markup:
    """What is not mathematics is shown as it was written."""
    tokens = formulas.read(latex)
    try:
        inside = [_piece(piece) for piece in formulas.pieces(tokens)] if tokens else []
    except Exception:  # the converter's errors share no base class
        inside = []
    if not inside:
        return Markup("<code>{}</code>").format(harmless(latex))
    style = ' displaystyle="true"' if large else ""
    return Markup("<wbr>".join(f"<math{style}>{piece}</math>" for piece in inside))


def _piece(tokens: Sequence[Token]) -> str:
    """Words never pass through the converter, which would not keep them text: it gets a number for each."""
    own: list[str] = []
    texts: list[str] = []
    before = Token("")
    for token, following in zip(tokens, [*tokens[1:], Token("")], strict=True):
        markup = None if before.text in (r"\left", r"\right") else _own_markup(before, token, following)
        if markup is not None:
            texts.append(rf"\text{{{len(own)}}}")
            own.append(markup)
        elif not formulas.SIZE.fullmatch(token.text):
            texts.append(_ALIASES.get(token.text, token.text))
        before = token
    (row,) = convert_to_element(" ".join(texts) if "\\\\" in texts else formulas.source(texts))
    # A sign at the end is spaced as one between two terms only if something stands beyond it.
    return "".join(_markup(child, own) for child in row) + "<mi></mi>"


def _own_markup(before: Token, token: Token, following: Token) -> str | None:
    if size := formulas.SIZE.fullmatch(before.text):
        sign = _CHARACTERS.get(token.text, token.text)
        limits = f'minsize="{_HEIGHTS[size[1]]}" maxsize="{_HEIGHTS[size[1]]}"'
        return f'<mo stretchy="true" symmetric="true" {limits} {_TIGHT}>{sign}</mo>'
    if token.text == "-" and (before.text in formulas.OPENERS | formulas.BREAKS or before.text in ("", "{")):
        return f"<mo {_TIGHT}>−</mo>"
    is_function = token.text in formulas.FUNCTIONS or token.text.startswith(r"\operatorname")
    word = token.word if token.word is not None else token.text[1:] if is_function else None
    if word is None:
        return _OWN.get(token.text)
    text = escape(harmless(word)).replace(" ", "\xa0")
    if is_function:
        lead = _THIN if before.text.isalnum() or before.text in (")", "]", "}", "|", r"\rvert") else ""
        is_bare = following.text not in ("(", "[", "_", "^", r"\left") and not formulas.SIZE.match(
            following.text
        )
        return f'<mrow>{lead}<mi mathvariant="normal">{text}</mi>{_THIN if is_bare else ""}</mrow>'
    return f'<mtext class="{token.text[1:]}">{text}</mtext>'


def _markup(element: Element, own: Sequence[str], is_script: bool = False) -> str:
    text, tag = element.text or "", element.tag
    if tag == "mover" and unescape(element[-1].text or "") == "¯":
        element.set("accent", "true")  # or the bar is too small to be seen
    if element.tag == "mtext" and re.fullmatch("[0-9]+", text):
        return own[int(text)]
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items())
    if tag == "mo" and is_script and "lspace" not in element.attrib:
        attributes += f" {_TIGHT}"
    inside = escape(unescape(text)) + "".join(
        _markup(child, own, is_script or (index > 0 and tag in _LIMITS))
        for index, child in enumerate(element)
    )
    if tag in _LIMITS and unescape(element[0].text or "") in _WITH_LIMITS:
        tag = _LIMITS[tag]
    return f"<{tag}{attributes}>{inside}</{tag}>"
