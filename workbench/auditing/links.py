"""The links of a document, each with all that its judgement may depend on."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from .chains import Chain, chains_of
from .notes import Formula
from .signs import FUNCTIONS, INDICES, NAMING, ORDERS, ROUGH
from .tokens import MAX_TOKENS, Token, joined_words, latex_of, tokens_of
from .usage import Usage, usage_of

Texts = tuple[str, ...]
_REACH = 60  # formulas back, within a section
_MOST_NEARBY = 40
_NAME = 15  # symbols
_SUPPOSING = re.compile(
    r"\b(?:suppos|assum|such that|subject to|satisf|if\b|provided|as long as|whenever|unless|requir"
    r"|constraint|condition\b|is called|we say|is said|defined? (?:as|by))"
    r"|假设|满足|使得|如果|若|约束|条件|定义为",
    re.IGNORECASE,
)
_CONCLUDING = re.compile(
    r"\b(?:then|have|get|obtain|impl(?:y|ies)|holds?|follows?|gives?|yields?|so|thus|hence|therefore|see|show)\b"
    r"|则|有|得|那么",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|。|\n[ \t]*\n")
_UNCLAIMED = re.compile(
    r"\b(?:solv|want|need|equat|set(?:ting)?\b|choos|pick|equivalent|whether|approximat|rough|Taylor)[^.]*$"
    r"|(?:令|解|等价|近似)[^。]*$",
    re.IGNORECASE,
)
_SOLVING = re.compile(
    r"(?:\b(?:set(?:ting)?|let|equat(?:e|ing)|solv(?:e|ing))\b|令)[^.。]*(?:deriv|gradient|zero|\b0\b|导|梯度)[^.。]*$"
    r"|\b(?:deriv|gradient)[^.]*\b(?:set|let|equat)[^.]*$",
    re.IGNORECASE,
)
# After such words a link is not meant for all values, or not as it stands.
_EXCUSING = re.compile(
    r"contradict|\b(?:would|false|wrong|not (?:true|hold|have)|cannot|impossible)\b|矛盾|不成立|充分大|足够大"
    r"|(?:large|small) enough|sufficiently|for (?:all )?(?:large|small)|absorb|up to (?:a )?constant"
    r"|\bx +(?:is )?(?:large|small)\b|eventually|all but finitely|asymptotic|high.dimension|lower.order"
    r"|symmetr|unit interval|indicator|Bernoulli|binary|disjoint|exclusive|互斥"
    r"|Bayes[ -](?:optimal|classifier|predictor|risk)|need not|commut",
    re.IGNORECASE,
)
# Writing that may mean something else: 0,5 and 1e-3, two and a half, e^{i t}, the versions of a slide.
_DOUBTFUL = re.compile(
    r"[0-9](?:,|\{,\})[0-9]{1,2}\b(?![)\]},])|[0-9]e-?[0-9]"
    r"|^\s*[0-9]+\\t?frac\W?[0-9]\W*[0-9]\W*=|e\^\{-?i[ \\]|\\only"
)
_OF_ANY_SIGN = re.compile(
    r"(?<!positive )(?<!negative )\b(?:reals?|all integers)\b(?!-)"
    r"|(?<!non-)(?<!non )(?<!not )\bnegative\b(?! (?:log|gradient|entropy))"
    r"|(?<![正负])实数|负数",
    re.IGNORECASE,
)
_COMPLEX = re.compile(r"\bcomplex[ -](?:number|plane|valued|vector)|复数", re.IGNORECASE)
_CONSTRAINING = re.compile(r"\bs\.\s?t\b|subject to")
_SPELLED = {"eps": "epsilon", "and": "land"}
_NUMERALS = re.compile(
    r"[0-9]*\.?[0-9]+|[-+/^!(){}\[\]]|\\(?:cdot|frac|sqrt|binom|%|lceil|rceil|lfloor|rfloor)"
)


@dataclass(frozen=True)
class Link:
    """Two links that are equal get the same judgement, wherever they stand."""

    left: Texts = ()
    relation: str = ""
    right: Texts = ()
    nearby: tuple[tuple[Texts, ...], ...] = ()  # chains that may be conditions, the nearest first
    earlier: tuple[tuple[Texts, ...], ...] = ()  # definitions from further back in the file
    stated: tuple[tuple[Texts, ...], ...] = ()  # those from a comment
    usage: Usage = field(default_factory=Usage)
    is_first: bool = True  # of its chain
    is_alone: bool = True
    is_supposed: bool = False  # the words before it make it a condition
    is_unclaimed: bool = False  # or they may not assert it
    is_solved: bool = False  # or they set something to 0
    is_excused: bool = False  # or a failure need be no slip
    is_independent: bool = False  # the words say so of something, and then a sign may not matter
    is_of_any_sign: bool = False  # the words call a letter real or negative
    fault: str = ""
    file: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)
    text: str = field(default="", compare=False)


def links_of(formulas: Sequence[Formula]) -> list[Link]:
    scanned = [tokens_of(formula.latex[: 20 * MAX_TOKENS]) for formula in formulas]
    short = [tokens if len(tokens) <= MAX_TOKENS else [] for tokens in scanned]
    chains, usages = list(map(chains_of, short)), usage_of(formulas, list(map(_texts, short)))
    links: list[Link] = []
    recent: deque[list[tuple[Texts, ...]]] = deque(maxlen=_REACH)
    sentence, defined = "", _Defined()
    for index, (formula, own) in enumerate(zip(formulas, chains, strict=True)):
        before = formulas[index - 1] if index else None
        if before is None or before.section != formula.section:
            recent.clear()
        sentence = "" if before and before.is_display else f"{sentence[-300:]} x "
        sentence = _SENTENCE_END.split(sentence + formula.before.rstrip()[-300:] + " ")[-1]
        if any(re.match(r"(?:ignore|skip)\b", words) for words in formula.directives):
            continue
        shared = _shared(formula, sentence, any(token.text == r"\implies" for token in short[index]))
        if not formula.is_display:
            links += (one for chain in own for one in _links(formula, chain, shared) if _is_arithmetic(one))
        elif formula.fault:
            links.append(shared)
        elif len(scanned[index]) > MAX_TOKENS:
            links.append(replace(shared, fault=f"it is longer than the limit of {MAX_TOKENS:,} symbols"))
        else:
            is_adjacent = before and before.is_display and not formula.before.strip(" \n,")
            carried = links[-1].right if links and is_adjacent else ()
            later = (chain for row in _after(formulas, index) for chain in chains[row])
            nearby = [_flat(one) for one in (*(c for c in own if c.qualifies), *later) if one.relations]
            nearby += (one for earlier in reversed(recent) for one in earlier)
            for chain in own:
                if not (chain.qualifies and chain is not own[0] and _is_short(chain)):
                    found = _links(formula, chain, shared, carried)
                    links += (_with_context(one, nearby, defined, usages[index]) for one in found)
                nearby = [*_statements(chain), *nearby]
                shared = replace(shared, is_supposed=True) if _CONSTRAINING.search(chain.lead) else shared
        recent.append(_with_lists(own))
        defined.add(recent[-1])
    return links


def _shared(formula: Formula, sentence: str, is_deduced: bool) -> Link:
    """What the prose and the comments say of all the links of a formula."""
    stated, fault = _directed(formula)
    supposing = [word.end() for word in _SUPPOSING.finditer(sentence)]
    is_supposed = bool(supposing) and not _CONCLUDING.search(sentence, supposing[-1])
    words = f"{sentence} {formula.before[-80:]} {formula.after[:60]}"
    if _COMPLEX.search(words):
        fault = fault or "it speaks of complex numbers, and the audit knows only real ones"
    return Link(
        stated=stated,
        is_supposed=is_supposed or formula.is_in_definition,
        is_unclaimed=is_deduced or bool(_UNCLAIMED.search(formula.before[-120:])),
        is_solved=bool(_SOLVING.search(sentence)),
        is_excused=bool(_EXCUSING.search(words) or _DOUBTFUL.search(formula.latex)),
        is_independent=bool(re.search("independen|uncorrelated|独立", words)),
        is_of_any_sign=bool(_OF_ANY_SIGN.search(words)),
        fault=formula.fault or fault,
        file=formula.file,
        line=formula.line,
        text=formula.latex[:200],
    )


def _texts(side: Sequence[Token]) -> Texts:
    return tuple(joined_words([token.text for token in side]))


def _flat(chain: Chain) -> tuple[Texts, ...]:
    """Its sides, with the relations between them."""
    relations = [(token.text,) for token in chain.relations]
    return tuple(
        part for pair in zip(map(_texts, chain.sides), [*relations, ()], strict=True) for part in pair
    )[:-1]


def _statements(chain: Chain) -> list[tuple[Texts, ...]]:
    """The chain; and what its equations say of its two ends, which is more often used later."""
    flat = _flat(chain) if chain.relations else ()
    has_ends = len(flat) > 3 and all(sign in (("=",), (NAMING,)) for sign in flat[1::2])
    return [(flat[0], ("=",), flat[-1])] * has_ends + [flat] if flat else []


class _Defined:
    """The latest equations of the file that start with a name, by its first letter."""

    def __init__(self) -> None:
        self._latest: defaultdict[str, deque[tuple[Texts, ...]]] = defaultdict(lambda: deque(maxlen=_REACH))

    def add(self, chains: Sequence[tuple[Texts, ...]]) -> None:
        for chain in reversed(chains):
            if chain[0] and chain[1] in (("=",), (NAMING,)) and len(chain[0]) <= _NAME and chain[2][2:]:
                self._latest[chain[0][0]].appendleft(chain[:3])

    def of(self, link: Link) -> tuple[tuple[Texts, ...], ...]:
        """The last two for each name of the link."""
        found: defaultdict[Texts, list[tuple[Texts, ...]]] = defaultdict(list)
        letters = dict.fromkeys((*link.left, *link.right))
        for chain in (one for letter in letters for one in self._latest.get(letter, ())):
            if _is_about(chain, {*letters}) and chain not in found[chain[0]]:
                found[chain[0]].append(chain)
        return tuple(chain for own in found.values() for chain in own[:2])[:_MOST_NEARBY]


def _with_lists(chains: Sequence[Chain]) -> list[tuple[Texts, ...]]:
    """`a, b > 0` speaks of both."""
    found: list[tuple[Texts, ...]] = []
    for chain in reversed(chains):
        if chain.relations:
            found += _statements(chain)
        elif found and len(found[-1]) == 3 and found[-1][1] != ("=",):
            found.append((_texts(chain.sides[0]), *found[-1][1:]))
    return found


def _is_short(chain: Chain) -> bool:
    return sum(map(len, chain.sides)) < 12


def _after(formulas: Sequence[Formula], index: int) -> Iterator[int]:
    """The inline formulas of the sentence that goes on after a display."""
    for later in range(index + 1, min(index + 6, len(formulas))):
        own = formulas[later]
        if own.is_display or own.section != formulas[index].section or _SENTENCE_END.search(own.before):
            return
        yield later


def _links(formula: Formula, chain: Chain, shared: Link, carried: Texts = ()) -> Iterator[Link]:
    """`carried` is the end of the display before, from which a chain that starts with a relation goes on."""
    for number, (relation, sides) in enumerate(zip(chain.relations, pairwise(chain.sides), strict=True)):
        left, right = map(_texts, sides)
        written = [_written(formula, side) for side in (sides[0], [relation], sides[1])]
        if not (left or number):
            left, written[0] = carried, latex_of(carried)
        if left and right:
            yield replace(
                shared,
                left=left,
                relation=relation.text,
                right=right,
                is_first=not number and bool(chain.sides[0]),
                is_alone=len(chain.relations) == 1 and bool(chain.sides[0]),
                is_supposed=shared.is_supposed or chain.qualifies,
                line=formula.line + formula.latex.count("\n", 0, relation.start),
                text=" ".join(written),
            )


def _with_context(link: Link, nearby: Sequence[tuple[Texts, ...]], defined: _Defined, usage: Usage) -> Link:
    """Only what concerns its own letters, so that an edit elsewhere leaves its stored result in force."""
    letters = {*link.left, *link.right}
    near = tuple(dict.fromkeys(one[:5] for one in nearby if _is_about(one, letters)))[:_MOST_NEARBY]
    earlier = defined.of(link)
    mentioned = letters.union(*(part for one in (*near, *earlier) for part in one))
    return replace(link, nearby=near, earlier=earlier, usage=usage.of(mentioned))


def _directed(formula: Formula) -> tuple[tuple[tuple[Texts, ...], ...], str]:
    """The conditions that comments give, in LaTeX or as in a claim; or why they cannot be read."""
    found = []
    for words in formula.directives:
        latex = re.sub(
            r"(?<!\\)\b[A-Za-z]{2,}",
            lambda word: "\\" + _SPELLED.get(word[0], word[0]),
            words.removeprefix("assume"),
        )
        chains = chains_of(tokens_of(latex))
        if not words.startswith("assume") or not any(chain.relations for chain in chains):
            return (
                (),
                f"the comment `workbench: {words}` must go on with `ignore`, or with `assume` and conditions",
            )
        found += _with_lists(chains)
    if any(r"\epsilon" in side for one in found for side in one) and r"\varepsilon" in formula.latex:
        found = [
            tuple(tuple(t.replace(r"\epsilon", r"\varepsilon") for t in side) for side in one)
            for one in found
        ]
    return tuple(found), ""


def _is_about(chain: Sequence[Texts], letters: set[str]) -> bool:
    """Whether it starts with a name of the link, or bounds one."""
    sides: Sequence[Sequence[str]] = chain[:5:2]
    if chain[1] in (("=",), (NAMING,)):
        sides = [_head(chain[0]), *[chain[2]] * (len(chain[2]) <= _NAME < len(chain[0]))]
    named = (
        {text for text in side if re.fullmatch(r"[A-Za-z]|\\[A-Za-z].*", text)}
        for side in sides
        if len(side) < 40
    )
    return any(own and own <= letters for own in named) and sum(map(len, chain[:5])) < 250


def _head(name: Texts) -> Texts:
    """Without its arguments or its index, for which the link may have others."""
    head = tuple(takewhile("(".__ne__, name))
    index = "".join(head[head.index("_") + 1 :]).strip("{}") if "_" in head else ""
    return head[: head.index("_")] if index in INDICES else head


def _written(formula: Formula, side: Sequence[Token]) -> str:
    text = formula.latex[min(t.start for t in side) : max(t.end for t in side)] if side else ""
    if text.count("{") != text.count("}"):  # it starts or ends within an ornament
        return latex_of([token.text for token in side])
    text = re.sub(r"\\(?:label|tag)\*?\{[^{}]*\}|\\(?:nonumber|notag)\b", "", text)
    return " ".join((text if r"\begin" in text else re.sub(r"\\\\|(?<!\\)&", " ", text)).split())


def _is_arithmetic(link: Link) -> bool:
    """Of numbers only, with something to work out."""
    texts = (*link.left, *link.right)
    is_plain = all(_NUMERALS.fullmatch(text) or text in FUNCTIONS or text in ("e", r"\pi") for text in texts)
    has_numbers = all(any(text[-1].isdigit() for text in side) for side in (link.left, link.right))
    is_compared = link.relation in ORDERS or link.relation in ROUGH
    return is_plain and has_numbers and is_compared and len([text for text in texts if text != "-"]) > 2
