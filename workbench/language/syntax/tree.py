"""The syntax tree of a formula, and a cursor over tokens to build it with."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from ...faults import InputError, Place
from .tokens import CLOSERS, END_UNIT, UNIT, Token, nesting, spell, stretch

MAX_DEPTH = 150
TOO_DEEP = (
    f"this formula is more than {MAX_DEPTH} operations deep, where each term of a long sum or product "
    "counts as one; write a long sum as `sum(i in 1..n: …)`, or bracket it in parts"
)


class Role(Enum):
    """What the parser must know of a name to tell `g(u)`, an application, from `K(1 - eps)`, a product."""

    UNKNOWN = auto()
    NUMBER = auto()
    NUMBERS = auto()  # a set of numbers
    OBJECT = auto()  # anything else, or what only its type will tell
    SAMPLE_PART = auto()  # the `x` of `x[i]`, or the `S` of `S[i]`


class Vocabulary(Protocol):
    def role(self, name: str) -> Role: ...

    def is_abbreviation(self, name: str) -> bool:
        """Whether a `let` or a step has introduced it."""

    def note_sequence(self, member: Token, indices: int) -> None:
        """Told of an undeclared name that has bound indices. It raises, or the claim is read again."""

    def is_random(self, name: str) -> bool:
        """Whether it is the sample, or `random` or `draw` has declared it."""

    def is_own(self, name: str) -> bool:
        """Whether the claim has a number or a class of this name, which hides a word of the language."""

    def is_function(self, name: str) -> bool:
        """Whether it is built in here, beside the standard functions."""


class Bracket(NamedTuple):
    """What follows a name that may be a factor or a function."""

    inside: str
    refusal: str  # the error unless the name is also used as a number; empty if it may stand alone


class Node(NamedTuple):
    """By kind, the text and the children are:

    number, string: as written        name: the name; `doubt` is an error unless it is known by then
    operation: a kernel operation and its arguments; `doubt` is an error unless the first is plainly a number
    call: the function and its arguments
    chain: operands with `relation` nodes between them        in, subset: the two sides
    binder: its word, or `set` or `image`; the name, perhaps its range, and the body
    kind: a word such as `X`; or `^` and the exponent; or `->` and two kinds or sets
    apply: the opening bracket; the function and its arguments         conditional: its three parts
    drawn: prob, mean or variance; what it is over, and the body        draw: a name and its distribution
    fresh: the same three; the names and the body        under: the distribution and the body
    bars, set, range: the parts       tuple: its two brackets, and the parts
    class: a tuple of names, the formula and the conditions; the text spells it all
    """

    kind: str
    text: str
    place: Place
    children: tuple[Node, ...] = ()
    depth: int = 1
    doubt: str = ""
    is_refused: bool = False  # whether the doubt is an error in any case
    bracket: Bracket | None = None
    # The books' name by which a function is called, such as `L_D`. For a product: `·` if it has a dot, and
    # `[` if its second factor follows in square brackets.
    alias: str = ""
    over: str = ""  # the subscript of a risk, a probability or an expectation

    def is_name(self, *names: str) -> bool:
        return self.kind == "name" and self.text in names

    def is_operation(self, *operations: str) -> bool:
        return self.kind == "operation" and self.text in operations


class Cursor:
    def __init__(self, tokens: Sequence[Token], whole: Place) -> None:
        last = tokens[-1].place if tokens else whole
        self.tokens = [*tokens, Token("end", "", last)]
        self.at = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    @property
    def last(self) -> Token:
        return self.tokens[max(self.at - 1, 0)]

    def ahead(self, steps: int) -> Token:
        return self.tokens[min(self.at + steps, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.next
        self.at += token.kind != "end"
        return token

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self.next.means(*texts) else None

    def expect(self, text: str, purpose: str) -> Token:
        if not self.next.means(text):
            raise self.missing(f"`{text}` {purpose}")
        return self.take()

    def missing(self, wanted: str) -> InputError:
        if self.next.kind == "end" or self.next.means(END_UNIT):
            after = f" after `{spell([self.last])}`" if self.at and not self.last.means(UNIT) else ""
            return InputError(f"expected {wanted}, but nothing follows{after}", self.next.place)
        return InputError(f"expected {wanted}, but found `{spell([self.next])}`", self.next.place)

    def close(self, opening: Token, *others: str) -> Token:
        """Take the partner of an opening bracket."""
        closer = CLOSERS.get(opening.text, opening.text)
        if self.next.means(closer, *others):
            return self.take()
        shown = closer[0]
        if opening.means(UNIT):
            raise self.stray()
        if self.next.kind == "end" or self.next.means(END_UNIT, "by", ";"):
            raise InputError(f"this bracket is never closed: a `{shown}` is missing", opening.place)
        if shown == "|" and self.next.means("]"):
            advice = "for a conditional probability, write `Pr[A and B]/Pr[B]`"
            raise InputError(f"this `|` is never closed; {advice}", opening.place)
        raise self.missing(f"`{shown}` to close the bracket in column {opening.place.column}")

    def enclosed_by(self, opening: int) -> Iterator[int]:
        """The positions of the tokens in the bracket that opens there, without those in further brackets."""
        depth = 0
        for index in range(opening, len(self.tokens)):
            depth += nesting(self.tokens[index])
            if depth <= 0:
                return
            if depth == 1 and index > opening:
                yield index

    def finish(self) -> None:
        if self.next.kind != "end":
            raise self.stray()

    def stray(self) -> InputError:
        token, shown = self.next, spell([self.next])
        if token.kind == "end" or token.means(END_UNIT):
            return InputError("the brackets in this LaTeX group do not match", token.place)
        if nesting(token) < 0:
            return InputError(f"this `{shown}` closes nothing: an opening bracket is missing", token.place)
        advice = {
            ",": "; separate assumptions with `;`, and write 0.5 or 1000 without a comma",
            ";": "; join formulas with `and`",
            "->": "; write `implies`, or `(x) -> …` for a class",
            "by": "; it belongs to a step of a proof, other than a `cite`",
        }
        return InputError(f"`{shown}` cannot stand here{advice.get(token.text, '')}", token.place)

    def since(self, start: int) -> Place:
        return stretch(self.tokens[start].place, self.last.place)

    def spelled(self, start: int, end: int | None = None) -> str:
        return spell(self.tokens[start : self.at if end is None else end])

    def node(self, kind: str, text: str, start: int, *children: Node) -> Node:
        """A node for the tokens from `start` up to here."""
        depth = 1 + max([child.depth for child in children]) if children else 1
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP, self.last.place)
        return Node(kind, text, self.since(start), children, depth)


def free_parts(node: Node) -> Iterator[Node]:
    """The node and its parts, without those under a binder."""
    yield node
    for child in () if node.kind == "binder" else node.children:
        yield from free_parts(child)
