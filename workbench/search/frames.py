"""What a step of a proof may use."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from .facts import Facts, assuming
from .methods.lemmas import Lemma
from .methods.method import Fit


@dataclass(frozen=True)
class Frame:
    """What is assumed at some point of a proof, and the steps that can be named there."""

    context: tuple[Term, ...]
    haves: Mapping[str, Theorem] = field(default_factory=dict)

    @cached_property
    def facts(self) -> Facts:
        return assuming((), *self.context)

    def under(self, *conditions: Term) -> Frame:
        return Frame((*self.context, *conditions), self.haves)


@dataclass(frozen=True)
class Premises:
    """What a step may assume, and what it names."""

    frame: Frame
    rules: tuple[str, ...] = ()
    facts: Facts = ()
    lemmas: tuple[Lemma, ...] = ()
    fits: list[Fit] = field(default_factory=list, compare=False)
