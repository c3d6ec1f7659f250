"""What each macro means at one place of a LaTeX document, or why that is not certain."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from ..syntax.latex_math import STANDARD_MACROS
from ..syntax.macros import Macro, names_in

_PRELOADED = {r"\ensuremath": Macro("#1", 1), r"\xspace": Macro()}
_VAGUE = "in a group of unknown extent"
# Each of their cells is a group.
_ALIGNMENT = re.compile("tab|array|align|matrix|cases|gather|split")


@dataclass(eq=False)
class Branch:
    holds: bool | None = None  # None where only TeX can tell


@dataclass
class _Group:
    kind: str
    name: str = ""
    is_argument: bool = False  # of some macro, which may carry out the definitions in it later, or never
    branches: tuple[Branch, ...] = ()
    macros: dict[str, Macro] = field(default_factory=dict)


class Meanings:
    def __init__(self, where: Callable[[], str]) -> None:
        self.where = where
        self.groups = [_Group("", macros=dict(_PRELOADED))]
        self.branches: list[Branch] = []
        self.redefined: set[str] = set()
        # A doubt outlasts later definitions, since its cause may act again at any time.
        self.doubts: dict[str, Macro] = {}
        self.wide_doubts: dict[re.Pattern[str], Macro] = {}

    @property
    def in_argument(self) -> bool:
        return any(group.is_argument for group in self.groups)

    @property
    def is_plain(self) -> bool:
        """Whether TeX is sure to carry out what stands here."""
        return all(branch.holds for branch in self.branches) and not self.in_argument

    def written(self, name: str) -> Macro | None:
        """The last definition, certain or not."""
        return next((group.macros[name] for group in reversed(self.groups) if name in group.macros), None)

    def find(self, name: str) -> Macro | None:
        wide = (doubt for pattern, doubt in self.wide_doubts.items() if pattern.fullmatch(name))
        return self.doubts.get(name) or next(wide, None) or self.written(name)

    def needed_by(self, text: str) -> dict[str, Macro]:
        found: dict[str, Macro] = {}
        names = names_in(text)
        while names:
            if (name := names.pop()) not in found and (macro := self.find(name)):
                found[name] = macro
                names |= names_in(f"{macro.body} {macro.default}")
        return found

    def unusable(self, how: str, macro: Macro | None = None) -> Macro:
        advice = r"define it only by a plain `\newcommand`, or write this part in plain text"
        return replace(macro or Macro(), refusal=f"is defined {how} ({self.where()}); {advice}")

    def doubt(self, names: Iterable[str], how: str) -> None:
        for name in names:
            if name not in self.doubts:
                self.doubts[name] = self.unusable(how)

    def doubt_all(self, cause: str, pattern: str = ".*") -> None:
        refusal = f"may be redefined {cause} ({self.where()}); mend that, or write this part in plain text"
        self.wide_doubts.setdefault(re.compile(pattern), Macro(refusal=refusal))

    def define(self, name: str, macro: Macro, is_global: bool) -> None:
        old = self.written(name)
        if old != macro and (old or name in STANDARD_MACROS):
            self.redefined.add(name)
        if old != macro and not all(branch.holds for branch in self.branches):
            macro = self.unusable("under a condition", macro)
        if is_global and any(group.kind == "environment" for group in self.groups):
            self.doubt([name], "globally inside an environment")
        if _ALIGNMENT.search(self.groups[-1].name):
            self.doubt([name], _VAGUE)
        for group in self.groups if is_global else self.groups[-1:]:
            group.macros[name] = macro

    def enter(self, kind: str, name: str = "", is_argument: bool = False) -> None:
        self.groups.append(_Group(kind, name, is_argument, tuple(self.branches)))

    def leave(self, kind: str, name: str = "") -> None:
        if all(group.kind != kind for group in self.groups):
            self.lose_track(_VAGUE)
            return
        is_matched = True
        while True:
            group = self.groups.pop()
            is_matched &= (group.kind, group.name, group.branches) == (kind, name, tuple(self.branches))
            if group.is_argument or not is_matched:
                self.doubt(group.macros, "inside an argument of another macro" if is_matched else _VAGUE)
                self.groups[-1].macros.update(group.macros)
            if group.kind == kind:
                return

    def lose_track(self, how: str) -> None:
        """Something ends whose start was not seen. A first definition is safe: it holds, or TeX stops."""
        self.doubt(self.redefined, how)
