"""LaTeX mathematics as tokens: whether it is a formula and nothing more, how wide, and where it can break."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from ...language.syntax.latex_math import TEXT_ESCAPES
from .symbols import OPERATORS, RELATIONS, SIGNS


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


ONE = r"\mathbb{1}"  # one token, since neither amssymb nor the browsers have it in that alphabet
FUNCTIONS = _commands("exp log ln lg sin cos tan sinh cosh tanh arctan det dim ker deg gcd arg")
_SPACES = _commands(", ; : ! quad qquad displaystyle textstyle") | {"\\ ", "~"}
BREAKS = _commands("neq rightarrow Longrightarrow Longleftrightarrow wedge vee colon bmod").union(
    RELATIONS.values(), OPERATORS.values(), "=<>+,:"
)
_DELIMITERS = _commands(
    "{ } | lceil rceil lfloor rfloor langle rangle vert Vert lvert rvert lVert rVert"
).union("()[]|/.")
_ATOMS = _commands(
    "epsilon vartheta varphi varrho varnothing neg dots prime min max sup inf lim limsup liminf Pr % # & _ $"
).union(FUNCTIONS, _SPACES, BREAKS, _DELIMITERS, SIGNS.values(), (ONE,))
# What TeX takes for one sign, without braces round it.
_SINGLE = _commands("epsilon prime").union(SIGNS.values(), "+*") - _commands(
    "ne notin cong mapsto implies iff longrightarrow models ldots cdots vdots ddots"
    " int sum prod bigcup bigcap"
)
_TWO = _commands("frac tfrac dfrac binom tbinom dbinom overset underset stackrel")
_ONE = _commands(
    "sqrt hat widehat bar overline underline tilde widetilde vec dot ddot mathbb mathcal mathbf mathrm mathit"
    " mathsf mathfrak boldsymbol pmod underbrace overbrace"
)
OPENERS = _commands("{ lceil lfloor langle lvert lVert").union("([")
_CLOSERS = _commands("} rceil rfloor rangle rvert rVert").union(")]")
SIZE = re.compile(r"\\([bB]igg?)([lrm]?)")
_ENVIRONMENTS = ("aligned", "cases", "matrix", "pmatrix", "bmatrix")
_UNESCAPED = {escape: sign for sign, escape in TEXT_ESCAPES.items()}
_ESCAPE = "|".join(map(re.escape, _UNESCAPED))
_TOKEN = re.compile(
    rf"(\\(?:text(?:rm|tt|it|bf)?|mathrm|mathit|operatorname\*?))\s*\{{((?:{_ESCAPE}|[^\\{{}}$^_])*)\}}"
    r"|\\mathbb\{1\}|\\(?:begin|end)\{[a-z]+\}|\\[A-Za-z]+|\\.|\s+|.",
    re.DOTALL,
)
_LONGEST_NUMERAL, _SHORT = 24, 16
_WIDEST = 400  # glyphs that cannot be broken; TeX cannot measure a box that is many times wider


class Token(NamedTuple):
    text: str
    word: str | None = None  # the plain text in the braces of `\text` and its like


def _tokens(latex: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(latex):
        if match[1]:
            tokens.append(Token(match[1], re.sub(_ESCAPE, lambda escape: _UNESCAPED[escape[0]], match[2])))
        elif match[0] in SIGNS:
            tokens += [Token(part[0]) for part in _TOKEN.finditer(SIGNS[match[0]])]
        elif not match[0].isascii() and match[0].isalpha():
            tokens.append(Token(r"\mathit", match[0]))
        elif not match[0].isspace():
            tokens.append(Token(match[0]))
    return tokens


def read(latex: str) -> list[Token] | None:
    """None unless this is well-formed mathematics, in commands that can do nothing but set it."""
    tokens = _tokens(latex)
    try:
        _Grammar(tokens).sequence("", 0)
    except ValueError:
        return None
    return tokens if tokens and max(map(width, pieces(tokens))) <= _WIDEST else None


class _Grammar:
    """Raises ValueError where TeX would stop with an error."""

    DEEPEST = 40

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.rest = deque(tokens)

    def take(self) -> Token:
        if not self.rest:
            raise ValueError("unfinished")
        return self.rest.popleft()

    def sequence(self, closer: str, depth: int) -> None:
        scripts, columns, before = "", 1, ""
        while self.rest or closer:
            token = self.take()
            if token.text == closer:
                return
            if token.text in ("^", "_", "'"):
                script = "_" if token.text == "_" else "^"
                if script in scripts and not (before == "'" and script == "^"):
                    raise ValueError("double script")
                scripts += script
                if token.text != "'":
                    self.argument(depth + 1, is_script=True)
            elif token.text in ("&", "\\\\") and closer.startswith(r"\end"):
                scripts, columns = "", columns + 1 if token.text == "&" else 1
                if columns > (2 if "cases" in closer else 10):
                    raise ValueError("too many columns")
            else:
                scripts = ""
                self.atom(token, depth)
            before = token.text

    def argument(self, depth: int, is_script: bool = False) -> None:
        token = self.take()
        is_font = is_script and token.text.startswith((r"\math", r"\text"))
        if not (token.text == "{" or token.text.isalnum() or token.text in _SINGLE or is_font):
            raise ValueError("no argument")
        self.atom(token, depth)

    def atom(self, token: Token, depth: int) -> None:
        text = token.text
        if depth > self.DEEPEST:
            raise ValueError("too deep")
        if text == "{":
            self.sequence("}", depth + 1)
        elif token.word is not None or text in _ATOMS or re.fullmatch(r"[A-Za-z0-9!*;?]", text):
            return
        elif text in _ONE or text in _TWO:
            if text == r"\sqrt" and self.rest and self.rest[0].text == "[":
                self.take()
                self.sequence("]", depth + 1)
            for _ in range(1 + (text in _TWO)):
                self.argument(depth + 1)
        elif text == r"\left":
            self.delimiter()
            self.sequence(r"\right", depth + 1)
            self.delimiter()
        elif SIZE.fullmatch(text):
            self.delimiter()
        elif text.startswith(r"\begin{") and text[7:-1] in _ENVIRONMENTS:
            self.sequence(text.replace("begin", "end"), depth + 1)
        else:
            raise ValueError("not mathematics")

    def delimiter(self) -> None:
        if self.take().text not in _DELIMITERS:
            raise ValueError("no delimiter")


def _nesting(text: str) -> int:
    opens = text in ("{", r"\left") or text.startswith(r"\begin{")
    return opens - (text in ("}", r"\right") or text.startswith(r"\end{"))


def _in_short_brackets(tokens: Sequence[Token]) -> set[int]:
    inside: set[int] = set()
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.text in OPENERS:
            opened.append(index)
        elif token.text in _CLOSERS and opened and width(tokens[(start := opened.pop()) : index]) <= _SHORT:
            inside.update(range(start, index))
    return inside


def pieces(tokens: Sequence[Token]) -> list[list[Token]]:
    """The stretches between the places where a line may end, which are after a sign or a word."""
    found: list[list[Token]] = [[]]
    depth = digits = 0
    held = _in_short_brackets(tokens)
    for index, token in enumerate(tokens):
        piece, following = found[-1], tokens[index + 1].text if index + 1 < len(tokens) else "^"
        piece.append(token)
        depth += _nesting(token.text) if token.word is None else 0
        digits = digits + 1 if token.text.isdigit() else 0
        before = piece[-2].text if len(piece) > 1 else "("
        is_attached = before in ("^", "_", *OPENERS) or any(t.text in _ONE | _TWO for t in piece[-3:])
        is_break = token.text in BREAKS or (token.word or "").endswith(" ") or digits >= _LONGEST_NUMERAL
        if (
            is_break
            and not depth
            and not is_attached
            and index not in held
            and following not in ("^", "_", "'")
        ):
            found.append([])
            digits = 0
    return found


def width(tokens: Sequence[Token]) -> int:
    """In glyphs, roughly, and never much too few."""
    total = 0
    for text, word in tokens:
        if word is not None:
            total += len(word)
        elif text in FUNCTIONS or text in (r"\implies", r"\iff", r"\min", r"\max", r"\ldots", r"\quad"):
            total += 3
        elif text in BREAKS or text in (r"\sum", r"\prod", r"\Pr"):
            total += 2
        elif (
            text not in ("{", "}", "^", "_", r"\left", r"\right")
            and text not in _ONE
            and not SIZE.fullmatch(text)
        ):
            total += 1
    return total


def width_of(latex: str) -> int:
    return width(_tokens(latex))


def source(texts: Sequence[str]) -> str:
    """Tokens put together again, with spaces where TeX or a reader needs them."""
    parts = []
    for text, following in zip(texts, [*texts[1:], ""], strict=True):
        is_spaced = text in BREAKS or (following in BREAKS and following not in ",:")
        needs_space = re.search(r"\\[A-Za-z]+$", text) and following[:1].isalnum()
        # A bracket after these would be taken for their option.
        takes_option = (text == "\\\\" or text.startswith(r"\begin")) and following in ("[", "*")
        parts.append(
            text + ("{}" if takes_option else " " if following and (is_spaced or needs_space) else "")
        )
    return "".join(parts)
