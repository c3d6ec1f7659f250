"""A line as tokens. LaTeX gives those of plain text, with `⟨` and `⟩` round what TeX sets as one unit."""

import re

from .limits import NoOpinion

PLAIN = re.compile(r"\d+(?:\.\d+)?(?:e-?\d{1,3}\b)?|[A-Za-z]\w*'*|<=|>=|!=|->|\.\.|‖[₁₂]|\S", re.ASCII)
TEX = re.compile(
    r"\\(?:text|mathrm|mathit|operatorname)\{[^{}]*\}|\\(?:left|right)\||\\[A-Za-z]+|\\.|<=|>=|\.\.|\S"
)
MACROS = {
    f"\\{macro}": tokens.split()
    for tokens, macros in {
        "": "left right big Big bigl bigr quad , ; ! displaystyle limits",
        "<=": "le leq leqslant",
        ">=": "ge geq geqslant",
        "<": "lt",
        ">": "gt",
        "!=": "ne neq",
        "*": "cdot times",
        "and": "land wedge",
        "or": "lor vee",
        "not": "lnot neg",
        "implies": "implies Rightarrow",
        "iff": "iff Leftrightarrow",
        "subset": "subseteq",
        "->": "to",
        ":": "colon",
        "..": "dots ldots",
        "{": "{",
        "}": "}",
        "inf": "infty",
        "eps": "epsilon varepsilon",
        "⟨ abs (": "lvert left|",
        "⟨ ceil (": "lceil",
        "⟨ floor (": "lfloor",
        "⟨ dot (": "langle",
        ") ⟩": "rvert right| rceil rfloor rangle",
        "‖": "| lVert rVert",
        "⊤": "top",
        "union": "cup",
        "intersect": "cap",
    }.items()
    for macro in macros.split()
}
AS_WRITTEN = "in forall exists Pr exp log ln sin cos sinh cosh tanh min max pi delta alpha beta gamma omega"
AS_WRITTEN += " eta rho sup"
MACROS |= {f"\\{word}": [word] for word in AS_WRITTEN.split()}
# The tokens of each, with numbers for its arguments.
WITH_ARGUMENTS = {
    r"\frac": "⟨ #1 / #2 ⟩",
    r"\dfrac": "⟨ #1 / #2 ⟩",
    r"\tfrac": "⟨ #1 / #2 ⟩",
    r"\binom": "⟨ binom ( #1 , #2 ) ⟩",
    r"\sqrt": "⟨ sqrt ( #1 ) ⟩",
    "^": "^ #1",
}
BIG_OPERATORS = {f"\\{word}": word for word in ("sum", "prod", "max", "min", "sup", "inf")}
ACCENTS = {r"\hat": "hat", r"\widehat": "hat", r"\bar": "bar", r"\tilde": "tilde", r"\mathbf": "bold"}
UNICODE = {"⟨": "⟨ dot (", "⟩": ") ⟩", "²": "^ 2", "∪": "union", "∩": "intersect", "∈": "in", "∞": "inf"}
UNICODE |= {"≤": "<=", "≥": ">=", "≠": "!=", "·": "*", "−": "-", "→": "->", "∀": "forall", "∃": "exists"}
UNICODE |= {"ℝ": "R", "\N{DOUBLE-STRUCK CAPITAL N}": "N", "‖₁": "‖_1", "‖₂": "‖_2"}
ALIASES = {"epsilon": "eps", "L_D": "R", "L_S": "Rhat"}


class Subscripted(str):
    """`c_j`, which is a name, or a member of a sequence."""

    def __new__(cls, base, below):
        token = super().__new__(cls, f"{base}_{''.join(below)}")
        token.base, token.below = base, below
        return token


class _Math:
    def __init__(self, text):
        self.rest = [*TEX.findall(text), ""]

    def take(self, wanted):
        return self.rest[0] == wanted and self.rest.pop(0)

    def until(self, end):
        tokens = []
        while self.rest[0] != end:
            if self.take(r"\choose"):
                return ["binom", "(", *tokens, ",", *self.until(end), ")"]
            tokens += self.item()
        self.rest.pop(0)
        return tokens

    def argument(self):
        return self.until("}") if self.take("{") else self.item(alone=True)

    def item(self, alone=False):
        if not (token := self.rest.pop(0)):
            raise NoOpinion
        if token.isdigit():
            while not alone and (self.rest[0].isdigit() or (self.rest[0] == "." and self.rest[1].isdigit())):
                token += self.rest.pop(0)
            return [token]
        if token == "{":
            return ["⟨", *self.until("}"), "⟩"]
        if token in WITH_ARGUMENTS and self.rest[0] != "[":
            pattern = WITH_ARGUMENTS[token].split()
            return [t for part in pattern for t in (["⟨", *self.argument(), "⟩"] if "#" in part else [part])]
        if token in BIG_OPERATORS and self.take("_"):
            below = self.argument()
            if self.take("^"):
                below = [below[0], "in", "⟨", *below[2:], "⟩", "..", "⟨", *self.argument(), "⟩"]
            elif "in" not in below and "subset" not in below:
                raise NoOpinion
            return ["∑", BIG_OPERATORS[token], *below, ":"]
        tokens = self.symbol(token)
        if not alone and self.rest[:2] == ["^", "*"] and len(tokens) == 1 and tokens[0].isalpha():
            tokens, self.rest = [tokens[0] + "star"], self.rest[2:]
        if not alone and len(tokens) == 1 and self.take("_"):
            below = self.argument()
            return ["log" + "".join(below) if tokens == ["log"] else Subscripted(tokens[0], below)]
        return tokens

    def symbol(self, token):
        if token in (r"\mathbb", r"\mathcal"):
            return ["Pr" if letter == "P" else letter for letter in self.argument()]
        if token in ACCENTS:
            return ["".join(self.argument()) + ACCENTS[token]]
        if token in MACROS:
            return MACROS[token]
        if token.endswith("}") and "{" in token:
            return PLAIN.findall(token[token.index("{") + 1 : -1].replace("\\_", "_"))
        if token.startswith("\\"):
            raise NoOpinion
        return [token]


def _with_norms(tokens):
    """A double bar closes a norm if one is open and an operand has just ended."""
    found, depth = [], 0
    for token in tokens:
        if token[0] != "‖":
            found.append(token)
        elif depth and (found[-1][0].isalnum() or found[-1] in ")]⟩"):
            below = getattr(token, "below", [token[2:]] if token[2:] else [])
            found += [",", *below, ")", "⟩"] if below else [")", "⟩"]
            depth -= 1
        else:
            found += ["⟨", "norm", "("]
            depth += 1
    return found


def _plain(text):
    return [part for token in PLAIN.findall(text) for part in UNICODE.get(token, token).split()]


def tokens_of(line):
    tokens = []
    for number, part in enumerate(line.split("$")):
        tokens += _Math(part).until("") if number % 2 else _plain(part)
    return [ALIASES.get(token, token) for token in _with_norms(tokens)]
