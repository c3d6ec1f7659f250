"""What the words around a formula say of its links."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .notes import Formula

_SUPPOSING = re.compile(
    r"\b(?:suppos|assum|such that|subject to|satisf|if\b|provided|as long as|whenever|unless|requir"
    r"|constraint|condition\b|is called|we say|is said|defined? (?:as|by)|(?:following|the) form\b"
    r"|(?<!only )when\s*$|equilibrium|fixed point)"
    r"|假设|假定|满足|使得|如果|若|约束|条件|定义为|定义[:：]|称.*为",
    re.IGNORECASE,
)
_CONCLUDING = re.compile(
    r"\b(?:then|have|get|obtain|impl(?:y|ies)|holds?|follows?|gives?|yields?|so|thus|hence|therefore|see|show)\b"
    r"|则|有|得|那么",
    re.IGNORECASE,
)
_UNCLAIMED = re.compile(
    r"\b(?:solv|want|need|equat|set(?:ting)?\b|choos|pick|equivalent|whether|approximat|rough|Taylor)[^.]*$"
    r"|(?:令|解|等价|近似)[^。]*$",
    re.IGNORECASE,
)
_SOLVING = re.compile(
    r"(?:\b(?:set(?:ting)?|let|equat(?:e|ing)|solv(?:e|ing))\b|令)[^.。]*(?:deriv|gradient|zero|\b0\b|导|梯度)[^.。]*$"
    r"|导[^。]*[令取][^。]*零[^。]*$"
    r"|\b(?:deriv|gradient).*\b(?:set|let|equat)[^.]*$",
    re.IGNORECASE,
)
# After such words a link may be meant only roughly, or for large values.
_ROUGHLY = re.compile(
    r"(?:large|small) enough|sufficiently|for (?:all )?(?:large|small)|absorb|up to (?:a )?constant"
    r"|充分大|足够大|line to line|(?:universal|absolute) constant"
    r"|\bx +(?:is )?(?:large|small)\b|eventually|all but finitely|asymptotic|high.dimension|lower.order",
    re.IGNORECASE,
)
# After these it may be false on purpose, or true only in a special case.
_EXCUSING = re.compile(
    r"contradict|\b(?:would|false|wrong|tempting|absurd|not (?:true|hold|have)|cannot|impossible)\b"
    r"|矛盾|不成立|unit interval|disjoint|exclusive|互斥|need not|convention"
    r"|Bayes[ -](?:optimal|classifier|predictor|risk)",
    re.IGNORECASE,
)
# After these, such changes may make no difference.
_INNOCENT = {
    "symmetr": ("sign", "order", "index", "shift", "factor", "limit"),
    r"martingale|stationar|identically|i\.?i\.?d|exchangeab|same (?:law|distrib)|normali[sz]ed": ("shift",),
    "cent(?:re|ere)d|mean.zero|zero.mean": ("sign",),
    "commut": ("order",),
    "indicator|Bernoulli|binary|projection": ("exponent", "square", "unsquare"),
}
# Writing that may mean something else: 0,5 and 1e-3, two and a half, e^{i t}, the versions of a slide,
# a recurring decimal, a percentage, arithmetic modulo a number, and a cross product.
_DOUBTFUL = re.compile(
    r"[0-9](?:,|\{,\})[0-9]{1,2}\b(?![)\]},])|[0-9]e-?[0-9]"
    r"|(?:^|=)\s*[0-9]+\\t?frac\W?[0-9]\W*[0-9]\W*(?:=|$)|e\^\{-?i[ \\]|\\only"
    r"|[0-9]\.[0-9]*\\(?:overline|bar|dot)|100\W*=.*\\%|\\pmod|\bmod\b|\b[uvw]\W*\\times\W*[uvw]\b"
)
# A reason or a note that gives some value, as (L = 1) does.
_EXPLAINED = re.compile(
    r"(?:\\(?:tag\*?|overset|stackrel|text\w*|mbox)\{[^{}]*|[_^]\{\s*"
    r"|&\s*&(?!\s*[=+-])(?:(?!\\\\)[^&_])*)=\s*[0-9]|\\cancelto|\\underbrace.*\}_\{?[01]\b"
)
_JUSTIFIED = re.compile(r"(?:&\s*&|\\q?quad)\s*\(?\\(?:text|mbox)")
_OF_ANY_SIGN = re.compile(
    r"(?<!positive )(?<!negative )\b(?:reals?|all integers)\b(?!-)"
    r"|(?<!non-)(?<!non )(?<!not )\bnegative\b(?! (?:log|gradient|entropy))"
    r"|(?<![正负])实数|负数",
    re.IGNORECASE,
)
_UNKNOWN_SUBJECTS = {
    "complex numbers": re.compile(r"\bcomplex[ -](?:number|plane|valued|vector)|复数", re.IGNORECASE),
    "cross products": re.compile(r"\b(?:cross|vector) product|叉积|叉乘", re.IGNORECASE),
}
_CONSTRAINTS = re.compile(r"\bconstraints? (?:are|is|can be|becomes?|reads?)\b[^.]*$")
# After these, the two sides of an equation are not meant to be equal.
_INEXACT = re.compile(
    r"\b(?:up to|ignor(?:e|ing)|neglect(?:ing)?|dropping|omitting)\b[^.]{0,40}\b(?:terms?|additive)\b"
    r"|to (?:first|leading)[ -]order|\bmodulo\b|common (?:mistake|error)|incorrect|忽略",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Wording:
    is_supposed: bool = False  # the words before it make it a condition
    is_constraint: bool = False  # of a problem of optimisation
    is_unclaimed: bool = False  # or they may not assert it, or a reason stands beside it
    is_solved: bool = False  # or they set something to 0
    is_loose: bool = False  # or it is not meant as it stands
    is_rough: bool = False  # or not even its constants are
    is_excused: bool = False  # or a failure need be no slip
    innocent: frozenset[str] = frozenset()  # or a failure by these kinds of change
    is_independent: bool = False  # the words say so of something, and then a sign may not matter
    is_of_any_sign: bool = False  # the words call a letter real or negative
    unknown_subject: str = ""  # that the words name, and that the audit would misread


def wording_of(formula: Formula, sentence: str, is_deduced: bool) -> Wording:
    """`sentence` is the one that leads to it."""
    supposing = [word.end() for word in _SUPPOSING.finditer(sentence)]
    is_supposed = bool(supposing) and not _CONCLUDING.search(sentence, supposing[-1])
    words = f"{sentence} {formula.before[-80:]} {formula.after[:60]}"
    is_rough = bool(_ROUGHLY.search(words) or _EXPLAINED.search(formula.latex))
    innocent = (kinds for word, kinds in _INNOCENT.items() if re.search(word, words, re.IGNORECASE))
    return Wording(
        is_supposed=is_supposed or formula.is_in_definition or "{!}{=}" in formula.latex,
        is_constraint=bool(_CONSTRAINTS.search(sentence)),
        is_unclaimed=is_deduced
        or bool(_UNCLAIMED.search(formula.before[-120:]) or _JUSTIFIED.search(formula.latex)),
        is_solved=bool(_SOLVING.search(sentence)),
        is_excused=bool(_DOUBTFUL.search(formula.latex) or _INEXACT.search(sentence)),
        is_loose=is_rough or bool(_EXCUSING.search(words)),
        is_rough=is_rough,
        innocent=frozenset[str]().union(*innocent),
        is_independent=bool(re.search("independen|uncorrelated|独立", words)),
        is_of_any_sign=bool(_OF_ANY_SIGN.search(words)),
        unknown_subject=next((name for name, own in _UNKNOWN_SUBJECTS.items() if own.search(words)), ""),
    )
