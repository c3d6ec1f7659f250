"""A formula as the signs that a reader sees: without labels, sizes, colours, spacing and annotations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..language.syntax.names import GREEK_LETTERS
from .signs import RELATIONS

MAX_TOKENS = 4000
ROW, GAP, ALIGN = "\\\\", r"\quad", "&"
WORDS = "\\text:"  # starts a token that holds upright text
BLOCK = "\\block:"  # and one that holds a whole matrix, or a list of cases

_TOKEN = re.compile(
    r"\\[A-Za-z]+\*?|\\.|[0-9]{1,3}(?:(?:\{,\}|\\[, ]|,(?=[0-9]{3}\b))[0-9]{3})+(?![0-9])"
    r"|[0-9]*\.[0-9]+|[0-9]+|:=|=:|<=|>=|\.{2,}|\b(?:and|or)\b|\S",
    re.DOTALL,
)


def _table(**rows: str) -> dict[str, str]:
    return {spelling: row.split()[0] for row in rows.values() for spelling in row.split()[1:]}


_SAME = _table(
    le=r"\le \leq \leqslant \leqq <= ≤ ⩽",
    ge=r"\ge \geq \geqslant \geqq >= ≥ ⩾",
    lt=r"< \lt",
    gt=r"> \gt",
    ne=r"\ne \neq ≠",
    named=r":= \coloneqq \triangleq \eqdef \defeq \doteq \equiv =: \eqqcolon \leftarrow \gets",
    minus="- − –",
    times=r"\cdot \times \ast * · × ⋅ \cdotp",
    over=r"/ \div",
    frac=r"\frac \dfrac \tfrac \cfrac \nicefrac",
    binom=r"\binom \dbinom \tbinom",
    dots=r"\dots \ldots \cdots \dotsc \dotsb \vdots ... .. .... …",
    bar=r"| \vert",
    norm=r"\| \Vert \parallel ‖",
    opening=r"[ \lbrack",
    closing=r"] \rbrack",
    brace=r"\{ \lbrace",
    end_brace=r"\} \rbrace",
    transposed=r"\top \intercal",
    prime=r"' \prime ′",
    to=r"\to \rightarrow \longrightarrow →",
    so=r"\implies \Rightarrow \Longrightarrow \Leftarrow \therefore \because",
    iff=r"\implies \Leftrightarrow \Longleftrightarrow \iff",
    gap=r"\quad \qquad",
    row=r"\\ \cr \newline",
    also=rf"{WORDS}and and",
    otherwise=rf"{WORDS}or or",
    comma=", ， 、",
    stop=". 。",
    colon=r": \colon",
    bold=r"\mathbf \boldsymbol \bm \pmb \vec \bold",
    hat=r"\hat \widehat",
    tilde=r"\tilde \widetilde",
    mean=r"\bar \overline",
    board=r"\mathbb \mathds \mathbbm \Bbb",
    log=r"\log \ln",
    member=r"\in ∈",
    left=r"( （",
    right=r") ）",
) | {letter: f"\\{'epsilon' if name == 'eps' else name}" for letter, name in GREEK_LETTERS.items()}
_BARS = {r"\lvert": "|(", r"\rvert": "|)", r"\lVert": r"\|(", r"\rVert": r"\|)"}
_IDLE = re.compile(
    r"\\(?:[,;:!> \n]|(?:display|text|script)style|(?:no)?limits|nonumber|notag|tiny|small|footnotesize"
    r"|[lL]arge|qed(?:here)?|pause|allowbreak|hfill|qty|middle|(?:neg)?(?:thin|med|thick)space|enspace"
    r"|rm|it|bf|sf|ensuremath|xspace|hline)$|[~$]"
)
_SIZE = re.compile(r"\\(?:m?(left)|m?(right)|[bB]igg?(?:(l)|(r)|m)?)$")
_DROPPED = re.compile(r"\\(?:label|tag|footnote|[hv]?phantom|[hv]space|color|(?:eq)?ref|cite|marginnote)\*?$")
_UNWRAPPED = re.compile(
    r"\\(?:mathop|mathbin|mathrel|boxed|smash|underline|cancel|lefteqn|mathclap"
    r"|shoveleft|shoveright|(under|over)brace)$"
)
_OVERLAY = re.compile(r"\\(?:onslide|only|visible|uncover|alert)$")
_UPRIGHT = re.compile(
    r"\\(?:(?:short)?intertext|text(?:rm|up|it|bf|sf|tt|sc|normal)?|mbox|hbox"
    r"|math(?:rm|sf|it|tt)|operatorname\*?)$"
)
_BLOCKS = re.compile(r"[pbBvV]?matrix|smallmatrix|d?cases|tabular|tikzpicture")
_BARE_WORDS = re.compile(
    r"(?:arg)?m(?:ax|in)|sup|exp|log|ln|tanh|sig(?:n|moid)|sgn|trace|[Tt]r(?=[(\[])|Pr(?=[(\[_])|Prob|[Vv]ar(?:iance)?|[Cc]ov|bias|[Rr]egret"
    r"|rank|diag|det|span|dist|[Vv]ol|[Ee]rr(?:or)?|[Ll]oss|const|KL|VC(?:dim)?|MSE"
)
_RELATION_NAMES = re.compile(r"def|Delta|triangle")
# Of common packages.
_PAIRED = {r"\norm": (r"\|(", r"\|)"), r"\abs": ("|(", "|)"), r"\pqty": ("(", ")"), r"\bqty": ("[", "]")}


class Token(NamedTuple):
    text: str
    start: int  # in the formula's text
    end: int


def tokens_of(latex: str) -> list[Token]:
    raw = [Token(match[0], *match.span()) for match in _TOKEN.finditer(latex)]
    return list(_Cleaner(latex, raw).run())


def joined_words(texts: Sequence[str]) -> list[str]:
    """`trace` and `max` are often typed as bare letters."""
    found: list[str] = []
    index = 0
    while index < len(texts):
        run = "".join(text if len(text) == 1 else " " for text in texts[index : index + 9])
        word = _BARE_WORDS.match(run) if texts[index - 1 : index] not in (["_"], ["^"]) else None
        found.append(WORDS + word[0] if word else texts[index])
        index += len(word[0]) if word else 1
    return found


def latex_of(texts: Sequence[str]) -> str:
    parts = (
        rf"\text{{{t.removeprefix(WORDS)}}}" if t.startswith(WORDS) else t.removeprefix(BLOCK) for t in texts
    )
    latex = re.sub(r"\|[()]", "|", " ".join(parts)).replace(r"^ \cdot", "^ *")
    return re.sub(r" ?([_^{]) ?| (?=\})", r"\1", latex)


class _Cleaner:
    def __init__(self, latex: str, raw: Sequence[Token]) -> None:
        self.latex, self.ahead = latex, list(reversed(raw))

    def peek(self) -> str:
        return self.ahead[-1].text if self.ahead else ""

    def argument(self) -> list[Token]:
        """With its braces."""
        found, depth = list[Token](), 0
        while self.ahead and (depth or not found):
            found.append(self.ahead.pop())
            depth += (found[-1].text == "{") - (found[-1].text == "}")
        return found

    def put_back(self, *parts: Sequence[Token]) -> None:
        self.ahead += reversed([token for part in parts for token in part])

    def written(self, argument: Sequence[Token]) -> str:
        text = self.latex[argument[0].start : argument[-1].end] if argument else ""
        return text[1:-1] if text.startswith("{") else text

    def run(self) -> Iterator[Token]:
        while self.ahead:
            token = self.ahead.pop()
            text = _SAME.get(token.text, _BARS.get(token.text, token.text))
            if text[0].isdigit():
                yield token._replace(text=re.sub(r"[{,}\\ ]", "", text))
            elif text == "|" and self.peek() == "|" and self.ahead[-1].start == token.end:
                yield Token(r"\|", token.start, self.ahead.pop().end)
            elif text == r"\frac" and re.fullmatch("[0-9]{2,}", self.peek()):  # TeX takes one digit
                digits = self.ahead.pop()
                self.put_back([digits._replace(text=part) for part in (digits.text[0], digits.text[1:])])
                yield token._replace(text=text)
            elif text in (r"\cup", r"\cap") and self.peek() == "_":
                yield token._replace(text=rf"\big{text[1:]}")
            elif text == "{" and self.peek() == r"\color":
                self.ahead.append(token)
                self.put_back(_inside(self.argument()))
            elif _OVERLAY.match(text):
                self._skip(token, r"<[^<>]*>")
                self.put_back(_inside(self.argument()) if self.peek() == "{" else ())
            elif text in (r"\eqno", r"\leqno"):
                self.ahead.clear()
            elif text in (r"\mkern", r"\kern"):
                self._skip(token, r"\s*-?[0-9.]+\s*[a-z]{2}")
            elif text == ROW:
                self._skip(token, r"\s*\[-?[0-9.]+\s*[a-z]{2}\]")
                yield token._replace(text=text)
            elif text[0] in "\\~$":
                yield from self._macro(token._replace(text=text))
            else:
                yield token._replace(text=text)

    def _skip(self, token: Token, length: str) -> None:
        if found := re.match(length, self.latex[token.end : token.end + 20]):
            while self.ahead and self.ahead[-1].start < token.end + found.end():
                self.ahead.pop()

    def _macro(self, token: Token) -> Iterator[Token]:
        text = token.text
        if size := _SIZE.match(text):
            yield from self._sized(token, "(" if size[1] or size[3] else ")" if size[2] or size[4] else "")
        elif _DROPPED.match(text):
            self.argument()
        elif text == r"\textcolor":
            self.argument()
            self.put_back(_inside(self.argument()))
        elif unwrapped := _UNWRAPPED.match(text):
            inside = _inside(self.argument())
            if unwrapped[1] and self.peek() in ("_", "^"):
                self.ahead.pop()
                self.argument()
            self.put_back(inside)
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            note, sign = self.argument(), _inside(self.argument())
            if sign and _SAME.get(sign[0].text, sign[0].text) in RELATIONS:
                is_named = sign[0].text == "=" and _RELATION_NAMES.search(self.written(note))
                is_in_law = re.fullmatch(
                    r"(?:\\\w+\W*)?\W*(?:d|D|p|P|a\.s\.)\W*", self.written(note)
                ) and "(" not in self.written(note)
                self.put_back(
                    [sign[0]._replace(text=":=" if is_named else r"\approx")]
                    if is_named or is_in_law
                    else sign
                )
            else:
                self.put_back(sign, [token._replace(text="_" if text == r"\underset" else "^")], note)
        elif text in _PAIRED:
            inside, (opening, closing) = self.argument(), _PAIRED[text]
            self.put_back(
                [token._replace(text=opening)],
                _inside(inside),
                [one._replace(text=closing) for one in inside[-1:]],
            )
        elif _UPRIGHT.match(text):
            argument = self.argument()
            words = Token(WORDS + self.written(argument), token.start, (argument or [token])[-1].end)
            row = token._replace(text=ROW)
            yield from (row, words._replace(text=f"{words.text} "), row) if "inter" in text else (words,)
        elif text in (r"\begin", r"\end"):
            yield from self._environment(token)
        elif text == r"\not" and self.peek():
            denied = self.ahead.pop()
            yield Token(r"\ne" if denied.text == "=" else r"\notin", token.start, denied.end)
        elif not _IDLE.match(text):
            yield token

    def _sized(self, token: Token, side: str) -> Iterator[Token]:
        if not self.ahead:
            return
        sign = self.ahead.pop()
        text = _SAME.get(sign.text, sign.text)
        if text == "|" and self.peek() == "|":
            text, sign = r"\|", self.ahead.pop()
        text = {"<": r"\langle", ">": r"\rangle"}.get(text, _BARS.get(text, text))
        if text != ".":
            yield Token(text + side * (text in ("|", r"\|")), token.start, sign.end)

    def _environment(self, token: Token) -> Iterator[Token]:
        name = self.written(self.argument())
        if token.text == r"\end":
            return
        is_bracketed = re.search(r"[(\[{|]\s*$", self.latex[max(token.start - 12, 0) : token.start])
        if _BLOCKS.fullmatch(name) or (name == "array" and is_bracketed):
            end = self.latex.find(rf"\end{{{name}}}", token.end)
            end = len(self.latex) if end < 0 else end + len(name) + len(r"\end{}")
            while self.ahead and self.ahead[-1].start < end:
                self.ahead.pop()
            yield Token(BLOCK + "".join(self.latex[token.start : end].split()), token.start, end)
        elif name.startswith(("array", "alignat", "alignedat")):
            self.argument()


def _inside(argument: list[Token]) -> list[Token]:
    return argument[1:-1] if len(argument) > 1 and argument[0].text == "{" else argument
