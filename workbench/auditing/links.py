"""The links of a document, each with all that its judgement may depend on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from .chains import Chain, chains_of
from .habits import in_usual_notation
from .nearby import SENTENCE_END, Context, about, other_cases, statements, with_lists
from .notes import Formula
from .scopes import Statement
from .signs import FUNCTIONS, ORDERS, ROUGH
from .tokens import MAX_TOKENS, NUMBERING, Texts, Token, latex_of, texts_of, tokens_of
from .usage import Usage, usage_of
from .wording import Wording, wording_of

_NAME = 7  # symbols
_CONSTRAINING = re.compile(r"\bs\.\s?t\b|subject to")
_CONTINUING = re.compile(r"(?:[\s&]|\\q?quad)*(?:\+|\\times\b|\\cdot\b)")
_DERIVATIVE = re.compile(r"\\frac \{ (?:d|\\partial|\\text:d) ")
_SPELLED = {"eps": "epsilon", "and": "land"}
_NUMERALS = re.compile(
    r"[0-9]*\.?[0-9]+|[-+/^!(){}\[\]]|\\(?:cdot|frac|sqrt|binom|%|lceil|rceil|lfloor|rfloor)"
)


@dataclass(frozen=True)
class Link(Wording):
    """Two links that are equal get the same judgement, wherever they stand."""

    left: Texts = ()
    relation: str = ""
    right: Texts = ()
    nearby: tuple[Statement, ...] = ()  # chains that may be conditions, the nearest first
    inline: tuple[Statement, ...] = ()  # those of them that stand in the prose
    earlier: tuple[Statement, ...] = ()  # definitions from further back in the file
    stated: tuple[Statement, ...] = ()  # those from a comment
    usage: Usage = field(default_factory=Usage)
    is_first: bool = True  # of its chain
    follows_a_name: bool = False  # as the second of y = f(x) = ax + b does
    is_alone: bool = True
    fault: str = ""
    file: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)
    text: str = field(default="", compare=False)


def links_of(formulas: Sequence[Formula]) -> list[Link]:
    formulas = _continued(formulas)
    scanned = [tokens_of(formula.latex[: 20 * MAX_TOKENS]) for formula in formulas]
    short = in_usual_notation(
        [tokens if len(tokens) <= MAX_TOKENS else [] for tokens in scanned], [one.section for one in formulas]
    )
    chains, usages = list(map(chains_of, short)), usage_of(formulas, list(map(texts_of, short)))
    links: list[Link] = []
    sentence, context = "", Context(formulas, chains)
    for index, (formula, own) in enumerate(zip(formulas, chains, strict=True)):
        before = formulas[index - 1] if index else None
        sentence = "" if before and before.is_display else f"{sentence[-300:]} x "
        sentence = SENTENCE_END.split(sentence + formula.before.rstrip()[-300:] + " ")[-1]
        if any(re.match(r"(?:ignore|skip)\b", words) for words in formula.directives):
            continue
        is_deduced = any(token.text == r"\implies" for token in short[index])
        shared = _shared(formula, wording_of(formula, sentence, is_deduced))
        if not formula.is_display:
            links += (one for chain in own for one in _links(formula, chain, shared) if _is_arithmetic(one))
        elif formula.fault:
            links.append(shared)
        elif len(scanned[index]) > MAX_TOKENS:
            links.append(replace(shared, fault=f"it is longer than the limit of {MAX_TOKENS:,} symbols"))
        else:
            follows_words = not (before and before.is_display) or any(map(str.isalpha, formula.before))
            nearby, lapsed = context.near(index)
            for link, near in _of_display(
                formula, own, shared, nearby, context.end_before(index), follows_words
            ):
                links.append(_with_context(link, near, lapsed, context, usages[index]))
        context.add(index)
    return links


def _of_display(
    formula: Formula,
    chains: Sequence[Chain],
    shared: Link,
    nearby: list[Statement],
    carried: Texts,
    follows_words: bool,
) -> Iterator[tuple[Link, list[Statement]]]:
    """Each with the statements that may bear on it."""
    for chain in chains:
        shared = replace(shared, is_constraint=True) if _CONSTRAINING.search(chain.lead) else shared
        if not (chain.qualifies and chain is not chains[0] and _is_short(chain)):
            others = other_cases(chains, chain)
            near = [one for one in nearby if one not in others]
            for number, link in enumerate(_links(formula, chain, shared, carried)):
                # The words before it may have changed the left side that it goes on from.
                may_differ = follows_words and not (number or chain.sides[0])
                yield replace(link, is_excused=link.is_excused or may_differ), near
        nearby = [*statements(chain), *nearby]


def _shared(formula: Formula, wording: Wording) -> Link:
    """What the prose and the comments say of all the links of a formula."""
    stated, fault = _directed(formula)
    if wording.unknown_subject and not fault:
        fault = f"it speaks of {wording.unknown_subject}, which the audit does not know"
    own = Link(**vars(wording), stated=stated, fault=formula.fault or fault)
    return replace(own, file=formula.file, line=formula.line, text=formula.latex[:200])


def _continued(formulas: Sequence[Formula]) -> list[Formula]:
    """A display that starts with a plus goes on with the one just before."""
    found: list[Formula] = []
    for formula in formulas:
        last = found[-1] if found and found[-1].is_display and not formula.before.strip() else None
        if last and last.file == formula.file and formula.is_display and _CONTINUING.match(formula.latex):
            breaks = "\n" * (formula.line - last.line - last.latex.count("\n"))
            found[-1] = replace(last, latex=f"{last.latex}{breaks}\\\\{formula.latex}", after=formula.after)
        else:
            found.append(formula)
    return found


def _is_short(chain: Chain) -> bool:
    return sum(map(len, chain.sides)) < 12


def _links(formula: Formula, chain: Chain, shared: Link, carried: Texts = ()) -> Iterator[Link]:
    """`carried` is the end of the display before, from which a chain that starts with a relation goes on."""
    starts_with_derivative = bool(_DERIVATIVE.match(" ".join(texts_of(chain.sides[0]))))
    for number, (relation, sides) in enumerate(zip(chain.relations, pairwise(chain.sides), strict=True)):
        left, right = map(texts_of, sides)
        written = [_written(formula, side) for side in (sides[0], [relation], sides[1])]
        if not (left or number):
            left, written[0] = carried, latex_of(carried)
        if right and (left or (formula.is_display and not number)):
            yield replace(
                shared,
                fault=shared.fault or ("" if left else "its left side is in the prose, or missing"),
                left=left,
                relation=relation.text,
                right=right,
                is_first=not number and bool(chain.sides[0]),
                follows_a_name=number == 1
                and chain.relations[0].text == "="
                and 0 < len(chain.sides[0]) <= _NAME,
                is_alone=len(chain.relations) == 1 and bool(chain.sides[0]),
                is_supposed=shared.is_supposed or shared.is_constraint or chain.qualifies,
                is_solved=shared.is_solved or (number > 0 and starts_with_derivative),
                line=formula.line + formula.latex.count("\n", 0, relation.start),
                text=" ".join(written),
            )


def _with_context(
    link: Link, nearby: Sequence[Statement], lapsed: Sequence[Statement], context: Context, usage: Usage
) -> Link:
    """Only what concerns its own letters, so that an edit elsewhere leaves its stored result in force."""
    letters = dict.fromkeys((*link.left, *link.right))
    near, earlier = about(nearby, {*letters}), context.definitions_of([*letters])
    earlier = tuple(one for one in earlier if one in near or one not in lapsed)
    mentioned = {*letters}.union(*(part for one in (*near, *earlier) for part in one))
    inline = tuple(one for one in near if one in context.inline)
    # A condition that seems to have lapsed may still be meant.
    link = replace(link, is_excused=True) if {*about(lapsed, {*letters})} - {*near} else link
    return replace(link, nearby=near, inline=inline, earlier=earlier, usage=usage.of(mentioned))


def _directed(formula: Formula) -> tuple[tuple[Statement, ...], str]:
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
        found += with_lists(chains)
    if any(r"\epsilon" in side for one in found for side in one) and r"\varepsilon" in formula.latex:
        found = [
            tuple(tuple(t.replace(r"\epsilon", r"\varepsilon") for t in side) for side in one)
            for one in found
        ]
    return tuple(found), ""


def _written(formula: Formula, side: Sequence[Token]) -> str:
    start, end = min((t.start for t in side), default=0), max((t.end for t in side), default=0)
    text = formula.latex[start:end]
    missing = "}" * (text.count("{") - text.count("}"))
    text += missing if formula.latex.startswith(missing, end) else ""
    depths = [0, *accumulate((sign == "{") - (sign == "}") for sign in text)]
    if min(depths) or depths[-1]:  # it starts or ends within an ornament
        return latex_of([token.text for token in side])
    text = NUMBERING.sub("", text)
    return " ".join((text if r"\begin" in text else re.sub(r"\\\\|(?<!\\)&", " ", text)).split())


def _is_arithmetic(link: Link) -> bool:
    """Of numbers only, with something to work out."""
    texts = (*link.left, *link.right)
    is_plain = all(_NUMERALS.fullmatch(text) or text in FUNCTIONS or text in ("e", r"\pi") for text in texts)
    has_numbers = all(any(text[-1].isdigit() for text in side) for side in (link.left, link.right))
    is_compared = link.relation in ORDERS or link.relation in ROUGH
    return is_plain and has_numbers and is_compared and len([text for text in texts if text != "-"]) > 2
