"""LaTeX between dollar signs, turned into the tokens of plain text as TeX would set it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...faults import InputError, Place
from ..operators import NAMED, SPELLINGS
from .braces import END_HIDDEN, HIDDEN, drop_braces, unit
from .macros import Macros, expand
from .names import (
    ACCENTS,
    FUNCTIONS,
    GREEK,
    GREEK_LETTERS,
    GREEK_SPELLINGS,
    UNRESERVED_FUNCTIONS,
    accented,
    canonical,
    is_letter,
    stem,
)
from .risks import starred
from .tokens import (
    COMMA_IN_NUMBER,
    END_UNIT,
    LEFT_BAR,
    LEFT_NORM,
    RIGHT_BAR,
    RIGHT_NORM,
    UNIT,
    Locate,
    Token,
    averaging,
    nesting,
    over_sample,
    scan,
    stretch,
    symbol,
    unexpected,
)

MAX_GROUPS = 100

_SPELLINGS = {
    "iff": "iff Leftrightarrow Longleftrightarrow",
    "->": "to mapsto rightarrow",
    "inf": "infty",
    "in": "in",
    "subset": "subseteq",
    "forall": "forall",
    "exists": "exists",
    "ell": "ell",
    ":": "colon",
    "..": "dots ldots",
    "{": "{ lbrace",
    "}": "} rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "⌈": "lceil",
    "⌉": "rceil",
    "⌊": "lfloor",
    "⌋": "rfloor",
    "|": "vert",
    LEFT_BAR: "lvert",
    RIGHT_BAR: "rvert",
    "‖": "| Vert",
    LEFT_NORM: "lVert",
    RIGHT_NORM: "rVert",
    "⟨": "langle",
    "⟩": "rangle",
    "⊤": "top intercal",
    "union": "cup",
    "intersect": "cap",
    "~": "sim",
    "±": "pm",
}
_SIGNS = {f"\\{macro}": sign for sign, macros in _SPELLINGS.items() for macro in macros.split()}
_SIGNS |= {spelling: sign for spelling, sign in SPELLINGS.items() if spelling[0] == "\\"}
_ALPHABETS = {
    r"\mathbb": {"N": "ℕ", "Z": "ℤ", "R": "ℝ", "P": "Pr", "E": "𝔼", "V": "𝕍", "1": "indicator"},
    r"\mathcal": {"H": "H", "R": "R"},
    r"\mathbf": {"P": "Pr", "E": "𝔼", "1": "indicator"},
}
_ACCENTED = {"hat": "hat widehat", "bar": "bar overline", "tilde": "tilde widetilde", "cal": "mathcal"}
_ACCENTED["bold"] = "mathbf boldsymbol bm"
_ACCENTS = {f"\\{macro}": accent for accent, macros in _ACCENTED.items() for macro in macros.split()}
_BIG = {r"\sum": "∑", r"\prod": "∏", r"\max": "∑max", r"\min": "∑min", r"\sup": "∑sup", r"\inf": "∑inf"}
_TEXT = (r"\text", r"\textrm", r"\texttt", r"\mathrm", r"\mathit", r"\mathsf", r"\operatorname")
# Those of the macros read here that LaTeX itself defines.
STANDARD_MACROS = frozenset((*_SIGNS, *_ALPHABETS, *_TEXT)).union(
    (f"\\{name}" for name in (*(GREEK - {"eps"}), *GREEK_SPELLINGS, "ln", "Pr")),
    (f"\\{name}" for name, row in NAMED.items() if row.latex.partition("{")[0] == f"\\{name}"),
)
TEXT_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "_{}#%&$"},
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "\\": r"\textbackslash{}",
}
_UNESCAPED = {escape: sign for sign, escape in TEXT_ESCAPES.items()}
_ESCAPE = re.compile("|".join(map(re.escape, _UNESCAPED)))
_BLANK = re.compile(r"(?:[\s~]|\\[,;:! ]|\\(?:q?quad|(?:display|text)style|(?:no)?limits)(?![A-Za-z]))*")
_SIZE = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)")
_ONE = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_STAR = re.compile(r"\^\s*(\{\s*)?(?:\*|\\(?:star|ast)(?![A-Za-z]))(?(1)\s*\})")
_UPRIGHT = (r"\rm", r"\cal")
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?|(?<![\w.)])\.[0-9]+")
_PAIR = re.compile(r"<=|>=|!=|\.\.")
_DIGIT_COMMA = re.compile(r"\{\s*,\s*\}|(?<=[0-9]),\\!(?=\s*[0-9])")
_SPELLED_OUT = sorted(
    (name for name in FUNCTIONS | UNRESERVED_FUNCTIONS if name.isalpha()), key=len, reverse=True
)
_WORD = re.compile(
    r"(?<![A-Za-z])(?:(?:erm|best|log2|log10)(?![A-Za-z0-9])|Var(?=\s*(?:[(\[]|\\left|\\[bB]ig)))|"
    + "|".join(_SPELLED_OUT)
)


def read_math(text: str, start: int, place: Locate, macros: Macros) -> tuple[list[Token], int]:
    """The tokens between the `$` at `start` and its partner, and where they end. See `drop_braces`."""
    dollars = "$$" if text.startswith("$$", start) else "$"
    opening = place(start, start + len(dollars))
    inside = re.compile(r"(?:\\.|[^$\\])*+").match(text, start + len(dollars))
    if inside is None or not text.startswith(dollars, inside.end()):
        raise InputError(f"this `{dollars}` is not closed on its line", opening)
    reader = _Math(text[: inside.end()], inside.start(), place)
    if any(macro in macros for macro in _ONE.findall(inside.group())):
        expanded, locate = expand(text, *inside.span(), macros, place)
        reader = _Math(expanded, 0, locate)
    tokens = reader.sequence(None)
    end = inside.end() + len(dollars)
    return _hidden(tokens, opening, place(inside.end(), end)), end


def _hidden(tokens: list[Token], opening: Place, closing: Place) -> list[Token]:
    return [Token("symbol", HIDDEN, opening), *tokens, Token("symbol", END_HIDDEN, closing)]


def _call(name: str, place: Place, *arguments: Token) -> list[Token]:
    end = arguments[-1].place
    return unit([symbol(name, place, True), symbol("(", place), *arguments, symbol(")", end)], place)


def _fraction(above: list[Token], below: list[Token], place: Place) -> list[Token]:
    return unit([*above, symbol("/", place), *below], place)


def _choice(above: list[Token], below: list[Token], place: Place) -> list[Token]:
    return _call("binom", place, *above, symbol(",", place), *below)


def _takes_subscript(name: str) -> bool:
    return is_letter(name) or name in ("log", "ell") or any(name.endswith(accent) for accent in ACCENTS)


def _visible(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if not token.means(UNIT, END_UNIT, HIDDEN, END_HIDDEN)]


class _Math:
    def __init__(self, text: str, start: int, place: Locate) -> None:
        self.text, self.at, self.place = text, start, place
        self.depth = 0
        self.in_subscript = False
        self.in_distribution = False  # whether a `\sim` has come before

    def peek(self) -> str:
        """TeX's next token: a macro or one character. It is empty at the end."""
        blank = _BLANK.match(self.text, self.at)
        self.at = blank.end() if blank else self.at
        match = _ONE.match(self.text, self.at)
        return match.group() if match else ""

    def take(self, text: str) -> Place:
        self.at += len(text)
        return self.place(self.at - len(text), self.at)

    def sequence(self, opening: Place | None, closer: str = "}") -> list[Token]:
        """Everything up to the partner of the bracket at `opening`, or up to the end."""
        tokens: list[Token] = []
        bar: tuple[str, Place, list[Token]] | None = None
        while (ahead := self.peek()) != (closer if opening else ""):
            if not ahead:
                raise InputError(f"this bracket is never closed: a `{closer}` is missing", opening)
            if ahead in (r"\over", r"\choose") and bar is None:
                bar, tokens = (ahead, self.take(ahead), tokens), []
            else:
                tokens += self.item(alone=False)
        self.at += len(ahead)
        if bar is None:
            return tokens
        macro, place, above = bar
        return (_fraction if macro == r"\over" else _choice)(unit(above, place), unit(tokens, place), place)

    def argument(self, owner: Place) -> list[Token]:
        """A group in braces or one token, as a unit."""
        ahead = self.peek()
        if ahead in ("", "}", "^", "_"):
            raise InputError("an argument is missing after this", owner)
        tokens = self.item(alone=True)
        return unit(tokens[1:-1] if ahead == "{" else tokens, owner)

    def last_argument(self, owner: Place) -> list[Token]:
        start, digit = self.at, self.peek().isdigit()
        tokens = self.argument(owner)
        if digit and (rest := _NUMBER.match(self.text, self.at)):
            first = self.text[self.at - 1]
            raise InputError(
                f"this has two readings: TeX takes only `{first}` and multiplies by `{rest.group()}`, "
                f"but `{{{first}{rest.group()}}}` may be meant; add braces",
                self.place(start, rest.end()),
            )
        return tokens

    def item(self, alone: bool) -> list[Token]:
        """What the next token stands for. If `alone`, it is an argument and joins with nothing after it."""
        ahead = self.peek()
        self.depth += 1
        if self.depth > MAX_GROUPS:
            raise InputError(f"this is nested more than {MAX_GROUPS} deep", self.take(ahead))
        tokens = self._item(ahead, alone)
        if not alone and len(tokens) == 1 and tokens[0].kind == "name":
            name = self.decorated(self.averaging(tokens[0]))
            if _takes_subscript(name.text) and self.peek() and (star := _STAR.match(self.text, self.at)):
                name = starred(name, self.take(star.group()))
            exponent = self._item("^", alone) if self.peek() == "^" else []
            has_subscript = "_" not in name.text and self.peek() == "_"
            tokens = [self.decorated(name) if has_subscript else name, *exponent]
        elif not alone and tokens and tokens[-1].means("‖", RIGHT_NORM):
            exponent = self._item("^", alone) if self.peek() == "^" else []
            if self.peek() == "_":
                mark = self.take("_")
                tokens += [symbol("_", mark), *self.last_argument(mark)]
            tokens += exponent
        self.depth -= 1
        return tokens

    def _item(self, ahead: str, alone: bool) -> list[Token]:
        if comma := _DIGIT_COMMA.match(self.text, self.at):
            raise InputError(COMMA_IN_NUMBER, self.take(comma.group()))
        for pattern in () if alone else (_NUMBER, _WORD, _PAIR):
            if match := pattern.match(self.text, self.at):
                ahead = match.group()
                break
        place = self.take(ahead)
        if ahead == "!=":
            raise InputError(
                r"in LaTeX `!=` has two readings, a factorial and 'differs'; write `\ne`, "
                "or put a space after the `!`",
                place,
            )
        if ahead == "{":
            return _hidden(self.sequence(place), place, self.place(self.at - 1, self.at))
        if ahead == "}":
            raise InputError("this `}` closes nothing", place)
        if ahead == "^":
            return [symbol("^", place), *self.last_argument(place)]
        if ahead == "_":
            raise InputError("a subscript stands only on a letter, and only once", place)
        if ahead.startswith("\\"):
            return self.macro(ahead, place)
        tokens, _ = scan(ahead, 0, lambda *_: place, ahead.isalpha() or ahead in GREEK_LETTERS)
        if not tokens:
            raise unexpected(ahead, place)
        return tokens

    def averaging(self, name: Token) -> Token:
        """`\\Pr`, `\\mathbb{E}` or `Var` with its subscript. That of a plain P or E must have `\\sim`."""
        if not name.means("Pr", "𝔼", "𝕍", "Var", "P", "E") or self.peek() != "_":
            return name
        start, depth = self.at, 0
        self.take("_")
        while ahead := self.peek():
            self.take(ahead)
            depth += (ahead == "{") - (ahead == "}")
            if depth <= 0 and ahead not in (*_ALPHABETS, *_ACCENTS):
                break
        subscript, place = self.text[start + 1 : self.at], self.place(start, self.at)
        if depth or (name.means("P", "E") and r"\sim" not in subscript):
            self.at = start
            return name
        if (found := over_sample(name, subscript, place)) is not None:
            return found
        self.at = start
        return averaging(name, drop_braces(self.subscript()[1:-1]), place)

    def subscript(self) -> list[Token]:
        outer, self.in_subscript = (self.in_subscript, self.in_distribution), True
        tokens = self.last_argument(self.take("_"))
        self.in_subscript, self.in_distribution = outer
        return tokens

    def decorated(self, name: Token) -> Token:
        """A name with its subscript and primes."""
        subscript = primes = ""
        place = name.place
        index: list[Token] = []
        while _takes_subscript(name.text):
            if self.peek() == "'":
                primes, last = primes + "'", self.take("'")
            elif self.peek() == "_" and not subscript:
                index = self.subscript()
                subscript = "_" + "".join(part.text for part in _visible(index))
                last = self.place(self.at - 1, self.at)
            else:
                break
            place = stretch(place, last)
        name = (
            name._replace(base=name.text + primes, below=tuple(drop_braces(index[1:-1]))) if index else name
        )
        return name._replace(text=name.text + subscript + primes, place=place)

    def macro(self, macro: str, place: Place) -> list[Token]:
        word = canonical(macro[1:])
        self.in_distribution |= macro == r"\sim"
        if (
            macro == r"\otimes"
            and self.in_distribution
            and self.text[: self.at].replace(" ", "").endswith(r"^{\otimes")
        ):
            return []
        if macro in _SIGNS:
            return [symbol(_SIGNS[macro], place, True)]
        if macro in (r"\frac", r"\dfrac", r"\tfrac"):
            return _fraction(self.argument(place), self.last_argument(place), place)
        if macro in (r"\binom", r"\dbinom", r"\tbinom"):
            return _choice(self.argument(place), self.last_argument(place), place)
        if macro == r"\sqrt":
            return self.root(place)
        if macro in (r"\sum", r"\prod") or (macro in _BIG and self.peek() == "_"):
            return self.big_operator(_BIG[macro], place)
        if macro in _TEXT:
            return self.words(place)
        if macro in _ALPHABETS or macro in _ACCENTS:
            return [self.styled_letter(macro, place)]
        if macro == r"\mathop" and len(operator := _visible(self.argument(place))) == 1:
            return operator
        if macro in _UPRIGHT and self.in_subscript:
            return []
        if _SIZE.fullmatch(macro):
            return self.sized_bracket(macro, place)
        if word in GREEK or word in FUNCTIONS or word in UNRESERVED_FUNCTIONS:
            return [symbol(word, place, True)]
        shown = macro if macro.isprintable() else "\\"
        raise InputError(f"the macro `{shown}` is not known; write this part in plain text", place)

    def root(self, place: Place) -> list[Token]:
        if self.peek() != "[":
            return _call("sqrt", place, *self.last_argument(place))
        degree = unit(self.sequence(self.take("["), "]"), place)
        exponent = _fraction([Token("number", "1", place)], degree, place)
        return unit([*self.last_argument(place), symbol("^", place), *exponent], place)

    def big_operator(self, word: str, place: Place) -> list[Token]:
        limits: dict[str, list[Token]] = {}
        while (mark := self.peek()) in ("_", "^") and mark not in limits:
            limits[mark] = self.last_argument(self.take(mark))
        below = limits.get("_", [])
        sign = Token("symbol", word, place, True)
        if below and "^" not in limits:
            return [sign, *below]
        if len(below) > 4 and below[2].means("="):
            ends = [*unit(below[3:-1], place), symbol("..", place), *limits["^"]]
            return [sign, *unit([below[1], symbol("in", below[2].place, True), *ends], place)]
        raise InputError(r"this needs its range, as in `\sum_{i=0}^{d}` or `\sum_{h \in H}`", place)

    def words(self, place: Place) -> list[Token]:
        """The argument of `\\text` and its kin, which is read as plain text."""
        inside = re.compile(r"\{((?:\\[A-Za-z]+\{\}|\\.|[^{}\\])*+)\}|([A-Za-z])")
        match = inside.match(self.text, self.at) if self.peek() else None
        if match is None:
            raise InputError("plain words in braces must follow this", place)
        whole = stretch(place, self.take(match.group()))
        text = _ESCAPE.sub(lambda escape: _UNESCAPED[escape.group()], match.group(1) or match.group(2) or "")
        tokens, end = scan(text, 0, lambda *_: whole, True)
        if end < len(text):
            raise unexpected(text[end], whole)
        return tokens

    def styled_letter(self, macro: str, place: Place) -> Token:
        letters = _visible(self.argument(place))
        letter = letters[0].text if len(letters) == 1 else ""
        whole = stretch(place, self.place(self.at - 1, self.at))
        is_plain = letter in ("D", "P", "S") if self.in_subscript else letter == "D" and self.in_distribution
        if macro == r"\mathcal" and is_plain:
            return symbol(letter, whole, True)
        if letter in _ALPHABETS.get(macro, ()):
            return symbol(_ALPHABETS[macro][letter], whole, True)
        if letter == "0" and _ACCENTS.get(macro) == "bold":
            return Token("number", letter, whole, True)
        is_distribution = (macro, letter) == (r"\mathcal", "D")  # `\mathcal{D}^m(S)` is no product
        if macro not in _ACCENTS or is_distribution or not _takes_subscript(stem(letter)):
            raise InputError(f"`{macro}` has no known meaning with this argument; use a plain name", whole)
        base = letters[0].base and accented(letters[0].base, _ACCENTS[macro])
        return letters[0]._replace(
            text=accented(letter, _ACCENTS[macro]), place=whole, spaced=True, base=base
        )

    def sized_bracket(self, macro: str, place: Place) -> list[Token]:
        ahead = self.peek()
        sign = _SIGNS.get(ahead, ahead)
        whole = stretch(place, self.take(ahead))
        if sign in ("|", "‖") and macro.endswith(("left", "l")):
            sign = LEFT_BAR if sign == "|" else LEFT_NORM
        elif sign in ("|", "‖") and macro.endswith(("right", "r")):
            sign = RIGHT_BAR if sign == "|" else RIGHT_NORM
        if not ahead or ahead in "{}" or not (sign in ("|", "‖", "/") or nesting(symbol(sign, whole))):
            raise InputError(f"a bracket must follow `{macro}`", whole)
        return [symbol(sign, whole)]
