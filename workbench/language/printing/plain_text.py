"""Terms as text that reads back as the same term."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Self

from ...kernel import build
from ...kernel.build import FALSE, TRUE
from ...kernel.sorts import BINDERS, BOOL
from ...kernel.terms import App, Bound, Def, Lam, Lit, Num, Op, Term, Var
from ..model.claims import Claim, Formula
from ..model.dimensions import as_comparison
from ..model.kinds import follows, is_class
from ..model.randomness import RandomLine, plain_name
from ..model.sequences import Recursion, as_recursion
from ..model.setting import POINT, Setting
from ..model.strictness import needing, with_marks_stated
from ..operators import ATOM, COMPARISON, IFF, IMPLIES, OPERATORS, OR, PRODUCT, RANGE, SIGN, SUM
from ..syntax.numerals import decimal_text
from .algebra_printing import of_sequences, of_vectors, set_text
from .binder_printing import abstraction, binder, membership
from .declarations import declared_sequences
from .layout import QUANTIFIER, Printed, Writer
from .matrix_printing import of_matrices
from .random_printing import declarations, note_families, of_randomness
from .setting_printing import learner, of_setting, under


def to_text(term: Term) -> str:
    return _text(id(term), term)


@lru_cache(maxsize=1024)
def _text(_id: int, term: Term) -> str:
    """The id keeps apart terms that are equal but name their bound variables differently."""
    return Printer().text(term)


def statement_text(claim: Claim) -> str:
    """The claim on one line, as it was read."""
    lines = statement_lines(claim)
    return "; ".join(lines) if lines[1:] else lines[0].removeprefix("show ")


def statement_lines(claim: Claim) -> list[str]:
    printer = Printer.of(claim)
    chosen = printer.text(claim.assumptions[0].term.children[1]) if claim.names_class else ""
    given = (
        [f"given {setting_text(claim.setting, chosen, is_given_measurable(claim))}"] if claim.setting else []
    )
    return [*given, *printer.head_lines(written_head(claim)), f"show {printer.text(claim.show.term)}"]


def is_given_measurable(claim: Claim) -> bool:
    """Whether `given` has the word, which then is the place of the assumption `measurable(H)`."""
    written = (formula for formula in claim.assumptions[claim.names_class :] if not formula.is_implied)
    if claim.setting is None or (first := next(written, None)) is None:
        return False
    place = first.place
    is_word = place.text[place.column - 1 :][: place.width] == "measurable"
    return is_word and to_text(first.term) == "measurable(H)"


def written_head(claim: Claim) -> list[Formula | RandomLine]:
    """What stands after `given`. A variable `e` is declared, or it would be read as Euler's number."""
    head: list[Formula | RandomLine] = [formula for formula in claim.assumptions if not formula.is_implied]
    for line in reversed(claim.randomness):
        head.insert(line.after, line)
    has_e = any(Var("e") in formula.term.free for formula in (*claim.assumptions, claim.show))
    return [Formula(TRUE, claim.place, Var("e"))] * has_e + [
        part
        for part in head[claim.names_class + is_given_measurable(claim) :]
        if isinstance(part, RandomLine) or part.term != TRUE or part.declares is not None
    ]


def by_line(head: Iterable[Formula | RandomLine]) -> Iterator[Recursion | RandomLine | list[Formula]]:
    """The lines `iterate`, `random` and `draw`, and what each `assume` line between them holds."""
    for line, run in groupby(head, lambda one: as_recursion(one.term) if isinstance(one, Formula) else one):
        yield line if isinstance(line, Recursion | RandomLine) else [x for x in run if isinstance(x, Formula)]


def setting_text(setting: Setting, chosen: str = "", is_measurable: bool = False) -> str:
    """What follows `given`. `chosen` is the class that `H` is given as."""
    points = "" if setting.point == POINT else Printer(setting.point).kind(setting.point)
    loss = "" if setting.loss is None else f", loss in {set_text(Printer(), setting.loss)}"
    if not setting.has_class:
        return (f"X = {points}" if points else "X") + loss
    named = f"H = {chosen}" if chosen else f"H on {points}" if points else "H"
    return class_words(setting, is_measurable) + named + ", realizable" * setting.realizable + loss


def class_words(setting: Setting, is_measurable: bool) -> str:
    """Those before `H`, each with a space after it."""
    return "measurable " * is_measurable + "finite " * setting.finite + "countable " * setting.countable


def _with_parts_defined(membership: Term, member: Term) -> Term:
    """The membership as it is read on its own, where its listed members or its ends may be undefined."""
    is_listed = isinstance(membership, Op) and membership.name == "or"
    listed = [option.children[1] for option in membership.children] if is_listed else []
    return with_marks_stated(needing(listed or build.range_ends(member, membership) or (), membership))


def _is_label(term: Term) -> bool:
    return isinstance(term, App | Var) or (isinstance(term, Op) and term.name == "snd")


class Printer(Writer):
    """`show` recognises the notation in a term, and the style sets it."""

    @classmethod
    def of(cls, claim: Claim) -> Self:
        """For the terms of this claim."""
        printer = cls.given(claim.setting, claim.randomness)
        printer.sequences |= declared_sequences(claim.assumptions)
        return printer

    @classmethod
    def given(cls, setting: Setting | None, randomness: Iterable[RandomLine]) -> Self:
        """Where just these things are random."""
        printer = cls(setting.point if setting else POINT)
        printer.has_sample = setting is not None
        printer.has_series = setting is not None and setting.countable
        printer.sources = ()
        for line in randomness:
            printer.declare(line)
        return printer

    def declare(self, line: RandomLine) -> None:
        self.sources = (*(self.sources or ()), *line.sources)
        note_families(self, line)

    def text(self, term: Term) -> str:
        try:
            self.start(term)
            return self.show(term).text
        except RecursionError:
            return self.style.verbatim("(a formula too deep to print)")

    def assumption(self, formula: Formula) -> str:
        return self.text(formula.term) if formula.declares is None else self.declaration(formula.declares)

    def head_lines(self, head: Iterable[Formula | RandomLine]) -> list[str]:
        return [*map(self._head_line, by_line(head))]

    def _head_line(self, line: Recursion | RandomLine | list[Formula]) -> str:
        if isinstance(line, Recursion):
            return self.text(line.formula)
        if isinstance(line, RandomLine):
            return f"{line.words} {'; '.join(declarations(self, line))}"
        return f"assume {'; '.join(map(self.assumption, line))}"

    def start(self, term: Term) -> None:
        """A term of a proof may speak of a fixed `m'` alone. That is then the size that its author meant."""
        self.current, self.free = {}, term.free
        for name in "HmSf" if self.point is None else "":
            found = {v.name for v in term.free if v.name.rstrip("'") == name and follows(name, v.type)}
            if len(found) == 1:
                self.current[name] = found.pop()

    def show(self, term: Term) -> Printed:
        if (
            printed := under(self, term)
            or of_vectors(self, term)
            or of_matrices(self, term)
            or of_sequences(self, term)
            or of_randomness(self, term)
            or of_setting(self, term)
        ):
            return printed
        match term:
            case Num(value):
                return self._numeral(value)
            case Var():
                return Printed(self.name(plain_name(term)))
            case Bound(index):
                return Printed(self.name(f"bound_{index}"))
            case Lit(data):
                return Printed(self.style.verbatim(str(getattr(data, "label", type(data).__name__))))
            case Lam():
                return learner(self, term) or abstraction(self, term)
            case Op():
                printed = self._general(term) or (self._formula(term) if term.type == BOOL else None)
                return printed or self._operation(term)
        return self._application(term)

    def _numeral(self, value: Fraction) -> Printed:
        if value < 0:
            text, level = self._numeral(-value)
            return Printed(f"-{text}", min(level, SIGN))
        digits = decimal_text(value, self.style.scientific)
        if digits is None:
            return self.style.layouts["div"](self, Num(value.numerator), Num(value.denominator))
        return Printed(digits)

    def _application(self, term: Term) -> Printed:
        if (found := membership(self, term)) is not None and self._reads_as_member(term):
            return self.infix("in", COMPARISON, self.at(found[0], RANGE), found[1])
        if isinstance(term, Def):
            return Printed(self.name(term.name))
        function, argument = term.children
        if self.takes_index(function):
            return self.indexed(self.at(function, ATOM), self.show(argument).text)
        return Printed(self.at(function, ATOM) + self.enclose("(", self.show(argument).text, ")"))

    def _reads_as_member(self, term: Term) -> bool:
        """`h in H` and `u in T`, but `h(u)`."""
        members = term.children[0]
        return is_class(members.type) or (isinstance(members, Var) and members.name[0].isupper())

    def _coordinate(self, term: Op) -> Printed | None:
        index, whole = 1 + (term.name == "snd"), term.args[0]
        if term.name == "snd" and term.type.name == "Pair":
            return None
        while isinstance(whole, Op) and whole.name == "snd":
            index, whole = index + 1, whole.args[0]
        return self.indexed(self.at(whole, ATOM), str(index))

    def _general(self, term: Op) -> Printed | None:
        """The notations whose value may have any type."""
        match term.name, term.args:
            case "fst" | "snd", _:
                return self._coordinate(term)
            case "ite", (condition, Num(value=1), Num(value=0)):
                return self.style.layouts["indicator"](self, condition)
            case "ite", parts if as_comparison(term) is None:
                words = zip(("if", "then", "else"), parts, strict=True)
                return Printed(
                    " ".join(f"{self.sign(w)} {self.at(part, IFF)}" for w, part in words), QUANTIFIER
                )
        return None if term.loose else binder(self, term)

    def _chain(self, parts: Sequence[Term]) -> Printed | None:
        """The comparisons as one chain, if each starts where the one before it ends."""
        links = [link for link in map(as_comparison, parts) if link and link[1].type != BOOL]
        if len(links) < len(parts) or any(a[2] != b[1] for a, b in pairwise(links)):
            return None
        rest = [self._relation(relation, right) for relation, _, right in links]
        return Printed(self.at(links[0][1], RANGE) + "".join(rest), COMPARISON)

    def _relation(self, name: str, right: Term) -> str:
        return f" {self.sign(OPERATORS[name].text)} {self.at(right, RANGE)}"

    def _formula(self, term: Op) -> Printed | None:
        if term in (TRUE, FALSE):
            return Printed(self.name("true" if term == TRUE else "false"))
        for core in (term, *term.args[-1:]) if term.name == "and" else (term,):
            found = membership(self, core)
            if found and (core is term or _with_parts_defined(core, found[0]) == term):
                return self.infix("in", COMPARISON, self.at(found[0], RANGE), found[1])
        if chain := self._chain(term.args if term.name == "and" else (term,)):
            return chain
        match term.name, term.args:
            case ("vc_finite", families) | ("not", (Op("vc_finite", families),)):
                dimension = self.call("VCdim", self.commas(families)).text
                return self.infix("=" if term.name == "not" else "<", COMPARISON, dimension, self.name("inf"))
            case "and" | "or", parts:
                level = OPERATORS[term.name].level
                return self.infix(term.name, level, *[self.at(part, level + 1) for part in parts])
            case "implies", (condition, consequence):
                level = OR if "implies" in self.style.signs else IMPLIES  # a chain of arrows has two readings
                return self.infix("implies", IMPLIES, self.at(condition, OR), self.at(consequence, level))
            case "eq" | "ne", (left, right) if term.name == "ne" or (_is_label(left) and _is_label(right)):
                return Printed(self.at(left, RANGE) + self._relation(term.name, right), COMPARISON)
            case "eq", parts:
                return self.infix("iff", IFF, *[self.at(part, IMPLIES) for part in parts])
        return None

    def _operation(self, term: Op) -> Printed:
        match term.name, term.args:
            case "e" | "pi", _:
                return Printed(self.name(term.name))
            case "add" | "sub", (left, right):
                sign = OPERATORS[term.name].text
                return self.infix(sign, SUM, self.at(left, SUM), self.unsigned(right, PRODUCT))
            case "pair", _:
                return Printed(self.enclose("(", self.commas(build.coordinates_of(term)), ")"))
            case "card", (members,):
                return Printed(self.enclose("|", self.show(members).text, "|"))
            case "min" | "max", (first, *rest):
                while isinstance(first, Op) and first.name == term.name:
                    rest.insert(0, first.args[1])
                    first = first.args[0]
                return self.call(term.name, self.commas([first, *rest]))
        if term.name in self.style.layouts and term.name not in BINDERS:
            return self.style.layouts[term.name](self, *term.args)
        return self.call("VCdim" if term.name == "vc" else term.name, self.commas(term.args))
