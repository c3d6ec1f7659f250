"""A line as tokens. LaTeX gives those of plain text, with `⟨` and `⟩` round what TeX sets as one unit."""

import re

from .limits import NoOpinion

PLAIN = re.compile(r"\d+(?:\.\d+)?(?:e-?\d{1,3}\b)?|[A-Za-z]\w*'*|<=|>=|!=|->|\.\.|\S", re.ASCII)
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
        ") ⟩": "rvert right| rceil rfloor",
    }.items()
    for macro in macros.split()
}
AS_WRITTEN = "in forall exists Pr exp log ln sin cos sinh cosh tanh min max pi delta alpha beta gamma omega"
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
BIG_OPERATORS = {r"\sum": "sum"}
ALIASES = {"epsilon": "eps", "L_D": "R", "L_S": "Rhat"}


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
            return ["∑", BIG_OPERATORS[token], *below, ":"]
        tokens = self.symbol(token)
        if not alone and len(tokens) == 1 and self.take("_"):
            return [tokens[0] + ("" if tokens == ["log"] else "_") + "".join(self.argument())]
        return tokens

    def symbol(self, token):
        if token in (r"\mathbb", r"\mathcal"):
            return ["Pr" if letter == "P" else letter for letter in self.argument()]
        if token in (r"\hat", r"\widehat"):
            return ["".join(self.argument()) + "hat"]
        if token in MACROS:
            return MACROS[token]
        if token.endswith("}") and "{" in token:
            return PLAIN.findall(token[token.index("{") + 1 : -1].replace("\\_", "_"))
        if token.startswith("\\"):
            raise NoOpinion
        return [token]


def tokens_of(line):
    tokens = []
    for number, part in enumerate(line.split("$")):
        tokens += _Math(part).until("") if number % 2 else PLAIN.findall(part)
    return [ALIASES.get(token, token) for token in tokens]
