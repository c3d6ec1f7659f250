"""The commands by which LaTeX defines a macro. The plain ones are read, and the others put it in doubt."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

from ...faults import InputError
from ..syntax.latex_math import STANDARD_MACROS
from ..syntax.macros import Macro
from .tex_meanings import Meanings
from .tex_text import CONTROL, TOKEN, Text

_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
# These keep an older meaning.
_FRESH = (r"\newcommand", r"\DeclareMathOperator", r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX")
_ENVIRONMENT = re.compile(r"\\(?:(?:re)?newenvironment|(?:New|Renew|Provide|Declare)DocumentEnvironment)")
_BY_NAME = re.compile(r"\\(?:cs[gex]?def|cslet(?:cs)?|csundef|cs[gex]?(?:app|pre)to|@namedef|\w+:c\w*)")
_DEFINER = re.compile(
    rf"{_ENVIRONMENT.pattern}|{_BY_NAME.pattern}|\\(?:"
    r"(?:protected@)?[gex]?def|g?let|futurelet|letcs|LetLtxMacro|g?undef|(?:math)?chardef|[gex]?(?:app|pre)to"
    r"|(?:new|renew|provide)(?:commandx?|robustcmd)|x?(?:patch|appto|preto)cmd|g@addto@macro|\w+:N\w*"
    r"|(?:New|Renew|Provide|Declare)\w*(?:Command|CommandCopy)|DeclarePairedDelimiter\w*"
    r"|DeclareMath(?:Operator|Symbol|Delimiter|Accent|Alphabet)|pgfmath\w+macro|foreach|@t?for)"
)
_HOLE = re.compile(rf"(?:(?:{CONTROL.pattern})\s*|#+[0-9]|\{{[^{{}}]*\}})+")
_INSIDE = "inside another macro or an environment"


def is_definer(word: str) -> bool:
    return bool(_DEFINER.fullmatch(word))


def target(word: str, text: Text) -> str:
    """What the command defines: a macro, a parameter or `\\csname…\\endcsname`."""
    text.accept("*")
    while text.accept(r"\expandafter"):
        pass
    if text.peek() == "}":
        return ""
    name = text.name()
    by_name = _BY_NAME.fullmatch(word) or _ENVIRONMENT.fullmatch(word)
    return rf"\csname {name}\endcsname" if by_name else name


def spelled(name: str) -> str:
    """The macro that `\\csname…\\endcsname` stands for, if its name is written out."""
    match = re.fullmatch(r"\\csname\s+([^\\#]*)\\endcsname", name)
    return f"\\{match[1]}" if match else name


class Definer:
    def __init__(self, meanings: Meanings, source: Callable[[], Text]) -> None:
        self.meanings, self.source = meanings, source

    def read(self, word: str, text: Text, prefixes: set[str], in_macro: bool) -> None:
        written = target(word, text)
        name, meanings = spelled(written), self.meanings
        is_global = r"\global" in prefixes or word in (r"\gdef", r"\xdef")
        if _ENVIRONMENT.fullmatch(word):
            self._keep(name, self._command(word, text), False)
            self._keep(rf"\end{name[1:]}", Macro(text.argument()), False)
            return
        macro, old = self._macro(word, text), meanings.written(name)
        if in_macro or macro is None or name != written or r"\expandafter" in prefixes:
            how = _INSIDE if in_macro else f"by `{word}`" if macro is None else r"through `\expandafter`"
            self._doubt(written, how)
            if old and r"\expandafter" in prefixes:
                self._doubt(old.body.strip(), how)
        is_taken = old is not None and old.body not in (r"\relax", r"\undefined", r"\@undefined")
        if macro is None or (word == r"\providecommand" and (is_taken if old else name in STANDARD_MACROS)):
            return
        if word in _FRESH and is_taken and old != macro:
            macro = meanings.unusable(f"a second time by `{word}`, which LaTeX refuses", macro)
        self._keep(name, macro, is_global)

    def _keep(self, name: str, macro: Macro, is_global: bool) -> None:
        if CONTROL.fullmatch(name):
            self.meanings.define(name, macro, is_global)
        # LaTeX may call it unseen, so what its body defines is in doubt from here on.
        body = Text(macro.body)
        for match in () if macro.is_alias else TOKEN.finditer(body.text):
            if is_definer(match.group()):
                body.at = match.end()
                with suppress(InputError):
                    if "#" not in (inner := target(match.group(), body)):
                        self._doubt(inner, _INSIDE)

    def _doubt(self, written: str, how: str) -> None:
        name = spelled(written)
        if name.startswith(r"\csname"):
            self._doubt_built(name.removeprefix(r"\csname").removesuffix(r"\endcsname").strip())
        elif "#" in name:
            source = self.source()
            self.meanings.doubt([*CONTROL.findall(source.line.text), *source.ahead(1)], how)
        else:
            self.meanings.doubt([name], how if name == written else r"through `\csname`")

    def _doubt_built(self, name: str) -> None:
        """An unknown part of the name is a letter, a word that stands nearby, or what its macros hold."""
        parts = _HOLE.split(name)
        if not re.fullmatch("[A-Za-z]*", "".join(parts)):
            return  # no formula can name it
        nearby = self.source().paragraph()
        if re.search(r"\\(?:string|detokenize)", name):  # these turn a macro into letters
            nearby += f" {name} {self.source().line.text}".replace("\\", " ")
        hole = f"(?:[A-Za-z]|{self._words(nearby)}|(?:{self._words(name)})+)"
        self.meanings.doubt_all(r"through `\csname`", rf"\\{hole.join(parts)}" if name else ".*")

    def _words(self, text: str) -> str:
        bodies = (macro.body for macro in self.meanings.needed_by(text).values())
        whole = " ".join([text, *(body for body in bodies if "\\" not in body)])
        return "|".join(sorted(set(re.findall("[A-Za-z]+", CONTROL.sub(" ", whole)))))

    def _command(self, word: str, text: Text) -> Macro:
        if "Document" in word:
            count = len(re.findall("[A-Za-z]", re.sub(r"\{.*?\}", "", text.argument())))
            return self.meanings.unusable(f"by `{word}`, which is not read", Macro(text.argument(), count))
        written, default = (text.optional() or "0").strip(), text.optional()
        if re.fullmatch("[0-9]", written):
            return Macro(text.argument(), int(written), default)
        return self.meanings.unusable("with a bad count", Macro(text.argument()))

    def _macro(self, word: str, text: Text) -> Macro | None:
        """None if the command is not read."""
        if word in _COMMANDS or word.endswith("DocumentCommand"):
            return self._command(word, text)
        if word in (r"\def", r"\gdef", r"\edef", r"\xdef"):
            pattern = ""
            while text.peek() not in ("{", "}", ""):
                pattern += text.take()
            macro = Macro(text.argument() if text.peek() == "{" else "", len(pattern) // 2)
            if len(pattern) % 2 or not "#1#2#3#4#5#6#7#8#9".startswith(pattern):
                return self.meanings.unusable("with delimited arguments", Macro(macro.body))
            is_read = word in (r"\def", r"\gdef")
            return macro if is_read else self.meanings.unusable(f"by `{word}`, which is not read", macro)
        if word == r"\DeclareMathOperator":
            body = text.argument().strip()
            return Macro(rf"\mathop{{{body}}}" if body.startswith("\\") else rf"\operatorname{{{body}}}")
        if word == r"\DeclarePairedDelimiter":
            return Macro(rf"\left{text.argument()} #1 \right{text.argument()} ", 1, takes_star=True)
        if word == r"\DeclarePairedDelimiterX" and re.fullmatch("[1-9]", count := text.optional() or ""):
            opening, closing, body = text.argument(), text.argument(), text.argument()
            return Macro(rf"\left{opening} {body} \right{closing} ", int(count), takes_star=True)
        if word == r"\let":
            text.accept("=")
            old = text.take()
            known, doubt = self.meanings.written(old), self.meanings.find(old)
            macro = known or Macro(old or " ", is_alias=True)
            return (
                self.meanings.unusable(f"as `{old}`, which is in doubt", macro) if doubt != known else macro
            )
        return None
