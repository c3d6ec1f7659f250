"""A document as it was read: claims and their steps, with every `let` written out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...faults import InputError, Place
from ...kernel.statement import Statement
from ...kernel.terms import Def, Term, Var
from .randomness import RandomLine, Source
from .setting import Setting
from .strictness import without_marks

VERDICTS = ("proved", "conditional", "refuted", "rejected", "unknown", "error")
RULES = ("inclusion", "complement", "union_bound", "independence", "markov", "hoeffding")
# A claim or a step may take one of these names, and then hides the rule.
FURTHER_RULES = (
    *("linearity", "induction", "counting", "quantile", "relabelling", "telescoping"),
    *("conditioning", "symmetry", "chebyshev", "hoeffding_lemma", "mcdiarmid"),
)
# Each stands for the bundled theorems whose names start so, unless a claim or a step takes the name.
INEQUALITIES = ("cauchy_schwarz", "triangle", "jensen")
# The hints of a definition's λs end in these, so that a use can be printed as it was written.
HIDDEN_MARK, WRITTEN_MARK = "#hidden", "#written"


@dataclass(frozen=True)
class Formula:
    term: Term
    place: Place
    declares: Var | None = None  # set for an assumption such as `g in X -> R`, whose term is `true`
    is_implied: bool = False  # it was not written: a dimension is a natural number, a series converges
    sources: tuple[Source, ...] = ()  # of a step: what has been drawn before it, beside the sample


@dataclass(frozen=True)
class Reference:
    """One name after `by`, with the variables that it sets: `tail(eps = eps/2)`."""

    name: str
    values: tuple[tuple[str, Term], ...]
    place: Place


@dataclass(frozen=True)
class Have:
    """`have NAME: FORMULA by …`, or a bare formula that is no chain, whose name is None."""

    name: str | None
    formula: Formula
    by: tuple[Reference, ...]
    proof: tuple[Step, ...] | None = None  # the steps indented under it, in the place of `by`


@dataclass(frozen=True)
class Cite:
    name: str
    formula: Formula


@dataclass(frozen=True)
class Link:
    """One relation of a chain. Its formula is the previous term, the relation and the new term."""

    formula: Formula
    by: tuple[Reference, ...]


@dataclass(frozen=True)
class Chain:
    links: tuple[Link, ...]
    name: str | None = None  # set by `have NAME:` before a chain


@dataclass(frozen=True)
class Fix:
    """`fix eps > 0`: new variables for the goal's leading `forall`s. The condition may be `true`."""

    variables: tuple[Var, ...]
    condition: Formula


@dataclass(frozen=True)
class Suppose:
    """`suppose A`, where the goal holds trivially unless A does."""

    condition: Formula


@dataclass(frozen=True)
class Take:
    """`take n = …`: the value for the goal's leading `exists`."""

    value: Term
    place: Place


@dataclass(frozen=True)
class Obtain:
    """`obtain t > 0: P by …`: new variables for values that exist. The condition includes their ranges."""

    variables: tuple[Var, ...]
    condition: Formula
    by: tuple[Reference, ...]


@dataclass(frozen=True)
class Case:
    condition: Formula
    proof: tuple[Step, ...]


@dataclass(frozen=True)
class Cases:
    """Consecutive `case` blocks. They end their proof, and each must give its goal."""

    cases: tuple[Case, ...]


Step = Have | Cite | Chain | Fix | Suppose | Take | Obtain | Cases


@dataclass(frozen=True)
class Claim:
    name: str
    place: Place
    show: Formula
    setting: Setting | None = None
    assumptions: tuple[Formula, ...] = ()
    proof: tuple[Step, ...] | None = None
    expect: str | None = None
    warnings: tuple[str, ...] = ()
    names_class: bool = False  # whether the first assumption comes from `given H = …`
    # The claim as it was read, if that has parts which must be defined but are not in the terms above.
    marked: Claim | None = None
    # Why the proof's last step, which stands for the rest of it, could not be read; and where.
    unread: tuple[str, Place] | None = None
    randomness: tuple[RandomLine, ...] = ()  # the assumptions that these lines stand for are implied ones
    draws: tuple[RandomLine, ...] = ()  # those in the proof; each step knows the ones in force

    def unmarked(self) -> Claim:
        plain = without_marks(self)
        return self if plain == self else replace(plain, marked=self)

    @property
    def statement(self) -> Statement:
        given = self.setting.assumptions if self.setting else ()
        return Statement((*given, *(assumption.term for assumption in self.assumptions)), self.show.term)


@dataclass(frozen=True)
class Unreadable:
    """A claim, or a stray part of a file, that could not be read. Its verdict is `error`."""

    name: str
    place: Place
    fault: InputError
    expect: str | None = None
    readable_part: Claim | None = None  # if the fault lies in the proof, the claim up to there


@dataclass(frozen=True)
class Use:
    name: str
    place: Place


@dataclass(frozen=True)
class Definition:
    """`define NAME(…) = …`. The constant takes the hidden arguments first, and then the written ones."""

    constant: Def
    hidden: tuple[str, ...]  # those of D, H, m, S and f that it takes from the place of each use
    parameters: tuple[str, ...]
    # As functions of all the arguments: for each parameter and then for the value, its set, if that matters.
    sets: tuple[Term | None, ...] = ()
    has_labels: bool = False  # whether it speaks of points or labels, and so cannot follow a general loss


@dataclass(frozen=True)
class Document:
    file: str
    uses: tuple[Use, ...]
    claims: tuple[Claim | Unreadable, ...]
    definitions: Mapping[str, Definition | InputError] = field(default_factory=dict)
