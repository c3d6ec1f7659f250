"""A formula as the signs that a reader sees: without labels, sizes, colours, spacing and annotations."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from .braces import idle_braces
from .signs import MEANS, RELATIONS, STYLES, WORDS, nesting
from .synonyms import SAME, in_ascii

Texts = tuple[str, ...]
MAX_TOKENS = 4000
ROW, GAP, ALIGN = "\\\\", r"\quad", "&"
BLOCK = "\\block:"  # starts a token that holds a whole matrix, or a list of cases

_SPACE, _RANGE = r"(?:~|\\[;: ])\s?", r"-?\\?\w+\s*(?:[=<>]|\\(?:[lg]eq?|in)\b)"
# Small spaces part two formulas if they are many, or if a range or the number of an equation follows.
_WIDE = rf"(?:{_SPACE}){{3,}}|(?:{_SPACE}){{2}}(?=\(?{_RANGE}|\([0-9]+\))"
_WIDE += rf"|{_SPACE}(?=\({_RANGE}|[a-z]\s*=\s*[01]\s*,)"
_ANGLES = re.compile(r"((?:^|[=+(&2-]|\\[lg]eq?)\s*)<([^<>=]{1,40},[^<>=,]{1,40})>(?!\s*\w)")
# A blackboard letter, made by pushing an I against it.
_BOARD = r"(?:\\rm )?\b[I1]\s?(?:\\!|\\kern ?-[0-9.]+[a-z]{2})+\s?[EPR1]"
_SCRIPTS = "[⁰¹²³⁴-⁻ⁱⁿᵀ]+|[₀-₋ᵢⱼₖₘₙₜ]+"
_TOKEN = re.compile(
    rf"{_WIDE}|{_BOARD}|{_SCRIPTS}|\\[A-Za-z]+\*?|\\\\\*|\\.|"
    r"\bs\.t\.|[0-9]{1,3}(?:(?:\{,\}|\\[, ]|~|(?<![(\[][0-9]),(?=[0-9]{3}\b))[0-9]{3})+(?![0-9])"
    r"|[0-9]*\.[0-9]+|[0-9]+|:=|=:|<=|>=|\.{2,}|\b(?:and|or)\b|\S",
    re.DOTALL,
)
_IS_WIDE = re.compile(_WIDE)
_BARS = {r"\lvert": "|(", r"\rvert": "|)", r"\lVert": r"\|(", r"\rVert": r"\|)"}
_LIMITS = {r"\overline": r"\limsup", r"\underline": r"\liminf"}
_IDLE = re.compile(
    r"\\(?:[,;:!> \n]|(?:display|text|(?:script)+)style|(?:no)?limits|(?:IEEE)?(?:no|yes)number|notag"
    r"|tiny|small|(?:footnote|script|normal|delim)size|[lL]arge|qed(?:here)?|pause|allowbreak|qty|middle"
    r"|(?:math)?strut|(?:neg)?(?:thin|med|thick)space|ens(?:pace|kip)|rm|it|bf|sf"
    r"|ensuremath|xspace|hline|footnotemark|numberthis)$|[~$]"
)
_SIZE = re.compile(r"\\(?:m?(left)|m?(right)|[bB]igg?(?:(l)|(r)|m)?)$")
_DROPPED = re.compile(
    r"\\(?:label|tag|footnote|[hv]?phantom|vspace|color|(?:eq|[cC])?ref|cite|marginnote|noalign|scalebox"
    r"|(?:ref)?stepcounter|(addtocounter|setlength|resizebox))\*?$"
)
_UNWRAPPED = re.compile(
    r"\\(?:math(?:op|bin|rel|ord|open|close|clap)|A?boxed|fbox|smash|underline|cancel|lefteqn"
    r"|eqalign(?:no)?|smashoperator|displaylines|shoveleft|shoveright|(under|over)brace)$"
)
_OVERLAY = re.compile(r"\\(?:onslide|only|visible|uncover|alert)$")
_UPRIGHT = re.compile(
    r"\\(?:(?:short)?intertext|text(?:rm|up|it|bf|sf|tt|sc|normal)?|mbox|hbox|qq"
    r"|math(?:rm|sf|it|tt)|operatorname\*?)$"
)
_BLOCKS = re.compile(r"[pbBvV]?matrix|smallmatrix|d?cases|tabular|tikzpicture")
_BARE_WORDS = re.compile(
    r"(?:arg)?m(?:ax|in)|sup|exp|log|ln|tanh|sig(?:n|moid)|sgn|trace|[Tt]r(?=[(\[])|Pr(?=[(\[_])|Prob|[Vv]ar(?:iance)?|[Cc]ov|bias|[Rr]egret"
    r"|rank|diag|det|span|dist|ReLU|[Vv]ol|[Ee]rr(?:or)?|[Ll]oss|const|KL(?!_)|VC(?:dim)?"
    r"|R?MSE|[RTE]SS|SS[ERT]|OPT|[UL]CB|ELBO|[AB]IC|SNR|AUC|[TF][PN]R|FDR"
)
_LABELS = "old|new|opt|ML|MLE|MAP|OLS|ridge|lasso|train|test|val"
_IN_SCRIPTS = {
    "^{": re.compile(rf"(?:{_LABELS})(?=\}})"),
    "_{": re.compile(rf"(?:{_LABELS}|in|lin|cv|(?=[a-z]*[aeou])(?=[a-z]*[b-hp-ru-w])[a-z]{{3,}})(?=[,}}])"),
}
_SWITCHED = re.compile(r"\{\s?\\(rm|sf|it|bf|cal)\s([A-Za-z]{1,9}|1)\s?\}")
_RELATION_NAMES = re.compile(r"def|Delta|triangle")
_BOLD_WORD = re.compile(r"\{(?:Var|Cov|Pr|Prob|[Tt]r)\}")
_FONT = re.compile(r"\\(?:rm|bf|sf|it)\b\s*")
# A whole display that is a system of formulas.
_SYSTEM = re.compile(
    r"\s*(?:\\(?:Rightarrow|Leftrightarrow|implies|iff)\s*)?(?:\\left\s*(?:\\\{|\.)\s*)?"
    r"\\begin\{(?P<name>[dr]?cases|array|matrix|aligned|split)\}(?:\[[tbc]\])?(?:\{[lcr ]+\})?"
    r"(?P<rows>(?:(?!\\begin\{(?P=name)\}).)*)\\end\{(?P=name)\}\s*(?:\\right\s*(?:\\\}|\.))?[\s.,]*\Z",
    re.DOTALL,
)
NUMBERING = re.compile(r"\\(?:label|tag)\*?\{[^{}]*\}|\\no(?:number|tag)\b")
_DOUBLED_BAR = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)\s*\|\|")
_LENGTH = r"\s*(-?[0-9]*\.?[0-9]*)\s*(\\[a-z]+|[a-z]{2})"
_EMS = {"cm": 2.8, "in": 7.2, "mm": 0.28, "pt": 0.1, "ex": 0.43, "mu": 0.055}
_LIMIT = re.compile(r"_\s*\{\s*[a-z]\s*(?:=|\\in\b)")
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
# Of common packages.
_PAIRED = {r"\norm": (r"\|(", r"\|)"), r"\abs": ("|(", "|)"), r"\pqty": ("(", ")"), r"\bqty": ("[", "]")}


class Token(NamedTuple):
    text: str
    start: int  # in the formula's text
    end: int


def tokens_of(latex: str) -> list[Token]:
    latex = _ANGLES.sub(r"\1⟨\2⟩", latex)
    if system := _SYSTEM.match(NUMBERING.sub(lambda label: " " * len(label[0]), latex)):
        latex = " " * system.start("rows") + system["rows"]
    raw = [Token(match[0], *match.span()) for match in _TOKEN.finditer(latex)]
    raw = list(_as_cases(raw)) if system and system["name"].endswith("cases") else raw
    tokens = list(_Cleaner(latex, raw).run())
    if len(tokens) > MAX_TOKENS:
        return tokens
    tokens = _with_fractions(_without_inner_stop(tokens))
    idle = idle_braces([token.text for token in tokens])
    return [token for at, token in enumerate(tokens) if at not in idle]


def _as_cases(tokens: Sequence[Token]) -> Iterator[Token]:
    """The second column of `cases` says when the first holds."""
    is_complete = False
    for token in tokens:
        yield token._replace(text=f"{WORDS}if ") if token.text == ALIGN and is_complete else token
        is_complete = token.text != ROW and (is_complete or SAME.get(token.text, token.text) in RELATIONS)


def _without_inner_stop(tokens: list[Token]) -> list[Token]:
    """The full stop of a sentence may have slipped inside the last brackets."""
    at = len(tokens) - 1
    while at > 0 and nesting(tokens[at].text) < 0:
        at -= 1
    return tokens[:at] + tokens[at + 1 :] if 0 < at < len(tokens) - 1 and tokens[at].text == "." else tokens


def _with_fractions(tokens: list[Token]) -> list[Token]:
    """Plain TeX's `a \\over b` reaches to the brackets around it."""

    def reach(places: range, outward: int) -> int:
        depths = accumulate(nesting(tokens[at].text) * outward for at in places)
        ends = (
            at for at, depth in zip(places, depths, strict=True) if depth > 0 or (not depth and is_end(at))
        )
        return next(ends, places.stop)

    def is_end(at: int) -> bool:
        return tokens[at].text in (ROW, ALIGN, *RELATIONS)

    while (at := next((n for n, one in enumerate(tokens) if one.text in _INFIX), None)) is not None:
        first, last = reach(range(at - 1, -1, -1), 1) + 1, reach(range(at + 1, len(tokens)), -1)
        sign, opening, closing = (tokens[at]._replace(text=one) for one in (_INFIX[tokens[at].text], *"{}"))
        above, below = tokens[first:at], tokens[at + 1 : last]
        tokens[first:last] = sign, opening, *above, closing, opening, *below, closing
    return tokens


def texts_of(tokens: Sequence[Token]) -> Texts:
    return tuple(joined_words([token.text for token in tokens]))


def joined_words(texts: Sequence[str]) -> list[str]:
    """`trace`, `max` and the `out` of E_{out} are often typed as bare letters."""
    found: list[str] = []
    index = 0
    while index < len(texts):
        run = "".join(text if len(text) == 1 else " " for text in texts[index : index + 9])
        word = _BARE_WORDS.match(run) if texts[index - 1 : index] not in (["_"], ["^"]) else None
        if pattern := _IN_SCRIPTS.get("".join(texts[max(index - 2, 0) : index])):
            word = pattern.match(run) or word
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
        self._has_double_bars = len(_DOUBLED_BAR.findall(latex)) % 2 == 0  # else one is that of ||a| - b|

    def peek(self) -> str:
        return self.ahead[-1].text if self.ahead else ""

    def argument(self) -> list[Token]:
        """With its braces."""
        found, depth = list[Token](), 0
        while self.ahead and (depth or not found):
            found.append(self.ahead.pop())
            depth += (found[-1].text == "{") - (found[-1].text == "}")
        return found

    def script(self) -> list[Token]:
        """What follows `^` or `_`, which may be a command with an argument of its own."""
        found = self.argument()
        is_command = len(found) == 1 and (_UPRIGHT.match(found[0].text) or found[0].text in STYLES)
        return found + self.argument() if is_command else found

    def put_back(self, *parts: Sequence[Token]) -> None:
        self.ahead += reversed([token for part in parts for token in part])

    def written(self, argument: Sequence[Token]) -> str:
        text = self.latex[argument[0].start : argument[-1].end] if argument else ""
        return text[1:-1] if text.startswith("{") else text

    def run(self) -> Iterator[Token]:
        while self.ahead:
            token = self.ahead.pop()
            text = SAME.get(token.text, _BARS.get(token.text, token.text))
            if _IS_WIDE.match(self.latex, token.start):
                yield token._replace(text=GAP)
            elif re.fullmatch(_BOARD, text):
                yield from (token._replace(text=one) for one in (r"\mathbb", text[-1]))
            elif unicodedata.decomposition(text[0]).startswith(("<su", "<font")):
                self.put_back([token._replace(text=one) for one in in_ascii(text)])
            elif text in (r"\Sigma", r"\Pi") and _LIMIT.match(self.latex, token.end):
                yield token._replace(text=r"\sum" if text == r"\Sigma" else r"\prod")
            elif text == "^" and self.peek() == r"\tr":
                self.ahead[-1] = self.ahead[-1]._replace(text=r"\top")
                yield token
            elif text[0].isdigit():
                yield token._replace(text=re.sub(r"[{,}\\ ~]", "", text))
            elif text == "|" and self.peek() == "|" and self.ahead[-1].start == token.end:
                yield Token(r"\|", token.start, self.ahead.pop().end)
            elif text == r"\frac" and re.fullmatch("[0-9]{2,}", self.peek()):  # TeX takes one digit
                digits = self.ahead.pop()
                self.put_back([digits._replace(text=part) for part in (digits.text[0], digits.text[1:])])
                yield token._replace(text=text)
            elif token.text in _LIMITS and r"\lim" in (one.text for one in self.ahead[-2:]):
                self.argument()
                yield token._replace(text=_LIMITS[token.text])
            elif text in (r"\cup", r"\cap") and self.peek() == "_":
                yield token._replace(text=rf"\big{text[1:]}")
            elif text == "{" and self.peek() == r"\color":
                self.ahead.append(token)
                self.put_back(_inside(self.argument()))
            elif text == "{" and (switched := _SWITCHED.match(self.latex, token.start)):
                self._skip(token, re.escape(switched[0][1:]))
                yield from (Token(one, *switched.span()) for one in _in_font(*switched.groups()))
            elif text[0] in "\\~$":
                yield from self._layout(token._replace(text=text))
            else:
                yield token._replace(text=text)

    def _skip(self, token: Token, pattern: str) -> re.Match[str] | None:
        """What follows it, if that matches."""
        found = re.match(pattern, self.latex[token.end : token.end + 30])
        while found and self.ahead and self.ahead[-1].start < token.end + found.end():
            self.ahead.pop()
        return found

    def _layout(self, token: Token) -> Iterator[Token]:
        """Commands that only place or size what is written. Others are passed on."""
        text = token.text
        if _OVERLAY.match(text):
            self._skip(token, r"<[^<>]*>")
            self.put_back(_inside(self.argument()) if self.peek() == "{" else ())
        elif text in (r"\eqno", r"\leqno"):
            self.ahead.clear()
        elif text in (r"\mkern", r"\kern", r"\hskip", r"\hspace", r"\hspace*", r"\arraycolsep"):
            length = self._skip(token, rf"\s*\{{?{_LENGTH}\}}?" if "space" in text else f"=?{_LENGTH}")
            ems = float(length[1]) * _EMS.get(length[2], 1) if length and length[1].strip("-.") else 0
            yield from [token._replace(text=GAP)] * (ems >= 1)
        elif text in (r"\displaybreak", r"\MoveEqLeft"):
            self._skip(token, r"\[[0-9.]+\]")
        elif text == ROW:
            self._skip(token, rf"\s*\[(?=-?[0-9.]|\\jot|\\\w+skip){_LENGTH}\]")
            yield token
        elif size := _SIZE.match(text):
            yield from self._sized(token, "(" if size[1] or size[3] else ")" if size[2] or size[4] else "")
        elif dropped := _DROPPED.match(text):
            self._skip(token, r"\[\w+\]")
            for _ in range(2 if dropped[1] else 1):
                self.argument()
        elif text == r"\mathchoice":
            displayed, *_ = (self.argument() for _ in range(4))
            self.put_back(_inside(displayed))
        else:
            yield from self._macro(token)

    def _macro(self, token: Token) -> Iterator[Token]:
        text = token.text
        if text in MEANS and text != r"\Pr":  # a macro that is not defined may well print brackets
            below = [self.ahead.pop(), *self.script()] if self.peek() == "_" else []
            inside = self.argument() if self.peek() == "{" else []
            brackets = [
                one._replace(text=own) for one, own in zip((*inside[:1], *inside[-1:]), "[]", strict=False)
            ]
            self.put_back(below, brackets[:1], _inside(inside), brackets[1:])
            yield token
        elif text in (r"\textcolor", r"\cancelto"):
            self._skip(token, r"\[\w+\]")
            self.argument()
            self.put_back(_inside(self.argument()))
        elif unwrapped := _UNWRAPPED.match(text):
            inside = _inside(self.argument())
            if unwrapped[1] and self.peek() in ("_", "^"):
                self.ahead.pop()
                self.script()
            self.put_back(inside)
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            note, sign = self.argument(), _inside(self.argument())
            if sign and SAME.get(sign[0].text, sign[0].text) in RELATIONS:
                is_named = sign[0].text == "=" and _RELATION_NAMES.search(self.written(note))
                is_weaker = re.fullmatch(
                    r"(?:\\\w+\W*)?\W*(?:[cdDLpP+?]|a\.s\.)\W*", self.written(note)
                ) and "(" not in self.written(note)
                self.put_back(
                    [sign[0]._replace(text=":=" if is_named else r"\approx")]
                    if is_named or is_weaker
                    else sign
                )
            else:
                self.put_back(sign, [token._replace(text="_" if text == r"\underset" else "^")], note)
        elif text.rstrip("*") in _PAIRED:
            inside, (opening, closing) = self.argument(), _PAIRED[text.rstrip("*")]
            self.put_back(
                [token._replace(text=opening)],
                _inside(inside),
                [one._replace(text=closing) for one in inside[-1:]],
            )
        elif _UPRIGHT.match(text) or (text == r"\mathbf" and _BOLD_WORD.match(self.latex, token.end)):
            argument = self.argument()
            if text.startswith(r"\operatorname") and self.written(argument).startswith(r"\mathbb"):
                self.put_back(_inside(argument))
                return
            if not (said := _FONT.sub("", self.written(argument))).strip():
                return
            words = Token(WORDS + said, token.start, argument[-1].end)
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
        text = SAME.get(sign.text, sign.text)
        if text == "|" and self.peek() == "|" and self._has_double_bars and self.ahead[-1].start == sign.end:
            text, sign = r"\|", self.ahead.pop()
        text = {"<": r"\langle", ">": r"\rangle"}.get(text, _BARS.get(text, text))
        if (text, side) == (".", "(") and (bar := self._closing_bar()) is not None:  # a value at a point
            self.ahead.insert(bar + 1, self.ahead[bar]._replace(text=")"))
            del self.ahead[bar + 2]
            yield token._replace(text="(")
        elif text != ".":
            yield Token(text + side * (text in ("|", r"\|")), token.start, sign.end)

    def _closing_bar(self) -> int | None:
        """Its place, if `\\right|` closes what has just been opened."""
        depth = 1
        for at in reversed(range(1, len(self.ahead))):
            depth += (self.ahead[at].text == r"\left") - (self.ahead[at].text == r"\right")
            if not depth:
                return at - 1 if self.ahead[at - 1].text in ("|", r"\vert") else None
        return None

    def _environment(self, token: Token) -> Iterator[Token]:
        name = self.written(argument := self.argument())
        if token.text == r"\end" or not argument:
            return
        self._skip(argument[-1], r"\[[tbc]\]")
        is_bracketed = re.search(r"(?:[(\[|]|\\\{)\s*$", self.latex[max(token.start - 12, 0) : token.start])
        if _BLOCKS.fullmatch(name) or (name == "array" and is_bracketed):
            end = self.latex.find(rf"\end{{{name}}}", token.end)
            end = len(self.latex) if end < 0 else end + len(name) + len(r"\end{}")
            while self.ahead and self.ahead[-1].start < end:
                self.ahead.pop()
            yield Token(BLOCK + " ".join(self.latex[token.start : end].split()), token.start, end)
        elif name.startswith(("array", "alignat", "alignedat", "IEEEeqnarray")):
            self.argument()


def _in_font(switch: str, letters: str) -> Texts:
    """As plain TeX writes it: {\\bf x}, {\\rm Var}."""
    if len(letters) > 1:
        return (WORDS + letters,)
    return (*{"bf": [r"\mathbf"], "cal": [r"\mathcal"]}.get(switch, []), letters)


def _inside(argument: list[Token]) -> list[Token]:
    return argument[1:-1] if len(argument) > 1 and argument[0].text == "{" else argument
