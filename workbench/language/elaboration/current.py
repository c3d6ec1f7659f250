"""The current distribution, class, size, sample and target, which `R`, `Pr` and definitions imply."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ...faults import InputError
from ...kernel.sorts import Type
from ...kernel.terms import Term, Var
from ..model.kinds import follows, kind_named
from ..model.randomness import Source
from ..model.setting import HIDDEN, POINT, TARGET, Setting, on
from ..syntax.tree import Node

_MISSING = {
    "D": "a distribution: add `given X` or `given H`",
    "H": "a class `H`: write `given H`, or add `assume H in classes`",
    "m": "a sample size: add `given X` or `given H`",
    "S": "a sample: add `given X` or `given H`",
    "f": "the hypothesis `f` that labels every example: add `realizable` to `given H`, or bind `f`",
}


@dataclass(frozen=True)
class Current:
    values: dict[str, Term] = field(default_factory=dict)  # by the names in HIDDEN; never changed in place
    refusal: str = ""  # why the sample may not be mentioned here, if it may not
    is_open: bool = False  # whether a `Pr` here draws this very sample, so that a `let` may speak of it
    names_sample: bool = False  # whether `S` is bound to it
    is_under: bool = False  # whether the distribution is that of an `under`
    moved: str = ""  # what has taken this place out of the setting, if anything has
    sources: tuple[Source, ...] = ()  # what `random` and `draw` have declared, for this D and m
    inline: frozenset[Var] = frozenset()  # what an enclosing `E[… ~ …: …]` has drawn


class Context:
    def __init__(self, setting: Setting | None = None, has_class: bool = False) -> None:
        self.setting = setting
        self.point = setting.point if setting else POINT
        self.current = Current()
        self._drawn: set[Term] = set()  # the samples that no text has bound by name
        self._count = 0
        # For each `Pr` or `E` that is being read, its mentions of the sample: a `let`'s name, or None.
        self._mentions: list[list[Node | None]] = []
        if setting:
            present = {"H": has_class, "f": setting.realizable}
            values = {name: on(self.point, term) for name, term in HIDDEN.items() if present.get(name, True)}
            self.current = Current(values, is_open=True)
            self._drawn.add(values["S"])

    def new_variable(self, name: str, type_: Type) -> Var:
        self._count += 1
        return Var(f"{name}#{self._count}", type_)

    def adopt(self, name: str, value: Term) -> None:
        if follows(name, value.type):
            self.current = replace(self.current, values=self.current.values | {name: value})

    def rebind(self, name: str, value: Term) -> bool:
        """Make the value current if its name and type call for that, and say whether they do."""
        if not follows(name, value.type):
            return False
        self.adopt(name, value)
        if name == "S":
            self.current = replace(self.current, refusal="", is_open=False, names_sample=True)
        elif name != "f":
            self.current = replace(self.current, moved=f"`{name}` is bound anew")
        if name in ("D", "m"):
            self.current = replace(self.current, sources=())
            self._new_sample(
                f"`{name}` is bound anew here: put it inside a new `Pr[…]` or `E[…]`, or bind `S in samples`"
            )
        return True

    def move_under(self, distribution: Term) -> None:
        self.adopt("D", distribution)
        moved = "`under` is in force"
        self.current = replace(self.current, is_open=False, is_under=True, moved=moved, sources=())

    def draw(self, *sources: Source) -> None:
        self.current = replace(self.current, sources=(*self.current.sources, *sources))

    def draw_inline(self, outcome: Var) -> None:
        self.current = replace(self.current, inline=self.current.inline | {outcome})

    def _new_sample(self, refusal: str) -> None:
        sample = self.new_variable("S", kind_named("samples", self.point))
        self._drawn.add(sample)
        self.adopt("S", sample)
        self.current = replace(self.current, refusal=refusal, is_open=True)

    @contextmanager
    def drawing(self) -> Iterator[Var]:
        """The sample for a `Pr` or an `E` to bind. It may be mentioned until the scope's block ends."""
        if not self.current.is_open:
            self._new_sample("")
        self.current = replace(self.current, refusal="")
        self._mentions.append([])
        try:
            yield next(iter(self.current.values["S"].free))
        finally:
            mentions = self._mentions.pop()
        if self._mentions and None in mentions and (name := next(filter(None, mentions), None)):
            raise InputError(
                f"`{name.text}` has two readings here, its value on the outer sample and on the inner one; "
                "write it out for the inner one",
                name.place,
            )

    def abbreviated(self, value: Term, name: Node) -> Term:
        """The meaning of a name, if it may stand here."""
        if self._mentions and self.depends_on_sample(value):
            self._mentions[-1].append(name)
        return self._checked(value, f"`{name.text}`", name)

    @contextmanager
    def refusing_sample(self, reason: str) -> Iterator[None]:
        """An empty reason allows the sample."""
        outer, self.current = self.current.refusal, replace(self.current, refusal=reason)
        try:
            yield
        finally:
            self.current = replace(self.current, refusal=outer)

    def hidden(self, name: str, what: str, node: Node) -> Term:
        """The current D, H, m, S or f, which `what` needs."""
        if name not in self.current.values:
            subject = "the claim" if what == f"`{name}`" else what
            raise InputError(f"{subject} needs {_MISSING[name]}", node.place)
        value = self.current.values[name]
        if name == "f" and self.setting and self.setting.realizable and value == on(self.point, TARGET):
            self.require_unmoved(what if what == "`f`" else f"the `f` of {what}", node)
        if name == "S" and self._mentions:
            self._mentions[-1].append(None)
        return self._checked(value, what, node)

    def require_unmoved(self, what: str, node: Node) -> None:
        if self.current.moved:
            raise InputError(
                f"{what} belongs to the outer setting, and cannot stand where {self.current.moved}",
                node.place,
            )

    def require_distribution(self, named: Term | None, node: Node) -> None:
        """A subscript is dropped, so it must name the current distribution, or nothing that the claim has."""
        is_other = named is not None and named.type.name == "Dist" and named != self.current.values.get("D")
        if is_other or self.current.is_under:
            raise InputError(
                f"the subscript `{node.over}` has two readings, that distribution and the current one; "
                f"drop it, and write `under({node.over}: …)` for another distribution",
                node.place,
            )

    def depends_on_sample(self, term: Term) -> bool:
        return not self._drawn.isdisjoint(term.free)

    def _checked(self, term: Term, what: str, node: Node) -> Term:
        """The term, unless it depends on a sample that may not be mentioned here."""
        samples = self._drawn.intersection(term.free)
        if samples - {self.current.values.get("S")}:
            raise InputError(
                f"{what} depends on the sample of the place where it was defined, and this place has another",
                node.place,
            )
        if samples and self.current.refusal:
            raise InputError(f"{what} depends on the sample, and {self.current.refusal}", node.place)
        return term
