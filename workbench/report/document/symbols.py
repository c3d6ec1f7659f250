"""The signs that LaTeX sets with amsmath and amssymb alone, and plain text made safe for it."""

from __future__ import annotations

import re
import unicodedata

from ...language.syntax.names import GREEK_LETTERS
from ..text import harmless


def _table(text: str) -> dict[str, str]:
    return {entry[0]: entry[1:] for entry in text.split()}


RELATIONS = _table(
    r"≤\le ⩽\leqslant ≦\leq ≥\ge ⩾\geqslant ≧\geq ≠\ne ≈\approx ≡\equiv ∼\sim ≃\simeq ≅\cong ∝\propto ≪\ll"
    r" ≫\gg ≲\lesssim ≳\gtrsim ≺\prec ≻\succ ⪯\preceq ⪰\succeq ∈\in ∉\notin ∋\ni ⊂\subset ⊆\subseteq"
    r" ⊊\subsetneq ⊃\supset ⊇\supseteq →\to ←\leftarrow ↔\leftrightarrow ↦\mapsto ⇒\Rightarrow ⇐\Leftarrow"
    r" ⇔\Leftrightarrow ⟹\implies ⟺\iff ⟶\longrightarrow ↑\uparrow ↓\downarrow ∣\mid ⊥\perp ⊢\vdash ⊨\models"
)
OPERATORS = _table(
    r"±\pm ∓\mp ×\times ·\cdot ⋅\cdot ÷\div ∗\ast ⋆\star ∙\bullet •\bullet ∘\circ ⊕\oplus ⊗\otimes ∪\cup"
    r" ∩\cap ∖\setminus ∧\land ∨\lor △\triangle −-"
)
SIGNS = {
    **{letter: r"\varepsilon" if name == "eps" else f"\\{name}" for letter, name in GREEK_LETTERS.items()},
    **RELATIONS,
    **OPERATORS,
    **_table(
        r"¬\lnot ∀\forall ∃\exists ∅\emptyset ∞\infty ∂\partial ∇\nabla ℓ\ell ⊤\top ∑\sum ∏\prod ∫\int"
        r" ⋃\bigcup ⋂\bigcap √\surd ⌈\lceil ⌉\rceil ⌊\lfloor ⌋\rfloor ⟨\langle ⟩\rangle ‖\| …\ldots ⋯\cdots"
        r" ⋮\vdots ⋱\ddots □\square ∎\blacksquare ✓\checkmark †\dagger ′{}' °{}^{\circ} ∕/ ⁄/ ℋ\mathcal{H}"
        r" ℛ\mathcal{R} ⁻{}^{-} ⁺{}^{+} ⁿ{}^{n} ᵐ{}^{m} ᵈ{}^{d} ᵢ{}_{i} ⱼ{}_{j} ₙ{}_{n} ₘ{}_{m}"
        r" ½\tfrac{1}{2} ¼\tfrac{1}{4} ¾\tfrac{3}{4}"
    ),
    **{sign: rf"\mathbb{{{letter}}}" for sign, letter in zip("ℕℤℚℝℂℙ𝔼", "NZQRCPE", strict=True)},
    **{sign: f"{{}}^{{{digit}}}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{sign: f"{{}}_{{{digit}}}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_TEXT = {
    **{sign: f"\\{sign}" for sign in "#%&"},
    # In braces, so that a bracket or a star is never taken for an argument of the command before it.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    **{sign: rf"\ensuremath{{{sign}}}" for sign in "<>|"},
    **{sign: rf"\texttt{{\symbol{{{ord(sign)}}}}}" for sign in '\\^~`"'},
    **_table(
        r"_\_\allowbreak{} {\{ }\} $\ensuremath{\$} –-- —--- ‐- ‑- ‒-- －- ‘{`} ’{'} “{``} ”{''} ß\ss{}"
        r" æ\ae{} Æ\AE{} œ\oe{} Œ\OE{} ø\o{} Ø\O{} ł\l{} Ł\L{} ı\i{} §\ensuremath{\S}"
    ),
    "\xa0": "~",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_LONG_WORD = 18


def tex_character(character: str) -> str | None:
    """How to set a character in text, or None if pdflatex has no glyph for it."""
    if character in _TEXT:
        return _TEXT[character]
    if character in SIGNS:
        return rf"\ensuremath{{{SIGNS[character]}}}"
    base, *marks = list(unicodedata.normalize("NFD", character))
    if not (base.isascii() and base.isprintable()):
        return None
    if not marks:
        return base
    return f"\\{_ACCENTS[marks[0]]}{{{base}}}" if len(marks) == 1 and marks[0] in _ACCENTS else None


def tex_text(text: str, typewriter: bool = False) -> str:
    """ASCII that LaTeX sets as this text, and that can be broken into lines however long its words are."""
    parts = []
    for word in re.split("([ _])", harmless(unicodedata.normalize("NFC", text))):
        for index, character in enumerate(word):
            if typewriter and character in '\\^~"_{}$<>|-':
                parts.append(rf"{{\symbol{{{ord(character)}}}}}" + r"\allowbreak{}" * (character == "_"))
            else:
                parts.append(tex_character(character) or rf"{{[}}U+{ord(character):04X}{{]}}\allowbreak{{}}")
            if len(word) > _LONG_WORD and index % (_LONG_WORD // 2) == _LONG_WORD // 2 - 1:
                parts.append(r"\allowbreak{}")
    return "".join(parts)
