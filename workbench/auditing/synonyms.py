"""The many ways to type one sign."""

from __future__ import annotations

import re
import unicodedata

from ..language.syntax.names import GREEK_LETTERS
from .signs import WORDS

_ALPHABETS = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\mathbf"}


def _table(**rows: str) -> dict[str, str]:
    return {spelling: row.split()[0] for row in rows.values() for spelling in row.split()[1:]}


SAME = _table(
    le=r"\le \leq \leqslant \leqq <= ≤ ⩽",
    ge=r"\ge \geq \geqslant \geqq >= ≥ ⩾",
    lt=r"< \lt",
    gt=r"> \gt",
    ne=r"\ne \neq ≠",
    named=r":= \coloneqq \triangleq \eqdef \defeq \doteq \equiv =: \eqqcolon \leftarrow \gets",
    minus="- − –",
    times=r"\cdot \times \ast * · × ⋅ \cdotp",
    over=r"/ \div",
    frac=r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac \flatfrac",
    binom=r"\binom \dbinom \tbinom",
    dots=r"\dots \ldots \cdots \dotsc \dotsb \vdots \ddots ... .. .... …",
    bar=r"| \vert",
    norm=r"\| \Vert \parallel ‖",
    opening=r"[ \lbrack",
    closing=r"] \rbrack",
    brace=r"\{ \lbrace",
    end_brace=r"\} \rbrace",
    transposed=r"\top \intercal \T \transpose \trans ⊤",
    prime=r"' \prime ′",
    to=r"\to \rightarrow \longrightarrow →",
    so=r"\implies \Rightarrow \Longrightarrow \Leftarrow \therefore \because",
    iff=r"\implies \Leftrightarrow \Longleftrightarrow \iff",
    gap=r"\quad \qquad \hfill",
    below=r"_ \_",
    total=r"\sum ∑",
    product=r"\prod ∏",
    infinity=r"\infty ∞",
    near=r"\approx ≈",
    angle=r"\langle ⟨",
    end_angle=r"\rangle ⟩",
    gradient=r"\nabla ∇",
    partial=r"\partial ∂",
    row=r"\\ \\* \cr \newline",
    also=rf"{WORDS}and and \qand",
    otherwise=rf"{WORDS}or or",
    constraints=rf"{WORDS}s.t. s.t.",
    comma=", ， 、",
    stop=". 。",
    colon=r": \colon",
    bold=r"\mathbf \boldsymbol \bm \pmb \vec \bold",
    script=r"\mathcal \cal",
    hat=r"\hat \widehat",
    tilde=r"\tilde \widetilde",
    mean=r"\bar \overline",
    board=r"\mathbb \mathds \mathbbm \Bbb",
    log=r"\log \ln",
    upper=r"\limsup \varlimsup",
    lower=r"\liminf \varliminf",
    meet=r"\cap \Cap ∩",
    join=r"\cup \Cup ∪",
    member=r"\in ∈",
    left=r"( （",
    right=r") ）",
) | {letter: f"\\{'epsilon' if name == 'eps' else name}" for letter, name in GREEK_LETTERS.items()}


def in_ascii(text: str) -> tuple[str, ...]:
    """For Unicode's raised and lowered signs, and its mathematical alphabets."""
    plain = unicodedata.normalize("NFKC", text)
    kind, name = unicodedata.decomposition(text[0]).partition(" ")[0], unicodedata.name(text[0], "")
    if script := {"<super>": "^", "<sub>": "_"}.get(kind):
        return script, "{", *re.findall("[0-9]+|.", plain), "}"
    return (*[style for word, style in _ALPHABETS.items() if word in name][:1], plain)
