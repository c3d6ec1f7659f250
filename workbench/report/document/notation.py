"""Statements, definitions and proofs, as they would stand on a blackboard."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...faults import InputError, Place
from ...kernel.build import TRUE
from ...kernel.oracles.classes import FormulaClass, class_data
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import App, Lam, Term, Var
from ...language.elaboration.standalone import read_class
from ...language.model import claims
from ...language.model.claims import Claim, Definition, Formula, Reference, Step
from ...language.model.dimensions import as_comparison
from ...language.model.randomness import RandomLine
from ...language.model.sequences import Recursion
from ...language.model.setting import POINT
from ...language.model.strictness import without_marks
from ...language.model.vectors import use_of
from ...language.operators import OPERATORS, RANGE
from ...language.printing.algebra_printing import equations, set_text
from ...language.printing.binder_printing import awaits_arguments
from ...language.printing.declarations import sequences_in
from ...language.printing.plain_text import by_line, class_words, is_given_measurable, written_head
from ...language.printing.random_printing import declarations
from .blackboard import LOSS, Blackboard
from .model import Line, Node, Row, code, joined, math, words

_DEPENDENCE = {
    "random": "with any joint distribution",
    "random independent": "independent",
    "random iid": "independent and identically distributed",
    "draw": "independently",
}


def typeset(term: Term) -> Node:
    return math(Blackboard().text(term))


def statement(claim: Claim) -> Iterator[tuple[str, Line]]:
    printer = Blackboard.of(claim)
    if claim.setting:
        setting, parts = claim.setting, []
        if setting.has_class:
            named = printer.text(claim.assumptions[0].term) if claim.names_class else printer.name("H")
            parts += [words(f"a {class_words(setting, is_given_measurable(claim))}class "), math(named)]
            parts += [words(", realizable")] * setting.realizable
        else:
            parts += [words("a distribution and a sample of size "), math("m")]
        if setting.point != POINT and not claim.names_class:
            parts += [words(", with points in "), math(printer.kind(setting.point))]
        if setting.loss is not None:
            parts += [
                words(", and a loss "),
                math(LOSS),
                words(" with values in "),
                math(set_text(printer, setting.loss)),
            ]
        yield "Given", tuple(parts)
    yield from head(claim)
    yield "Claim", (math(printer.text(claim.show.term)),)


def head(claim: Claim) -> Iterator[tuple[str, Line]]:
    """The assumptions and the recursions."""
    printer = Blackboard.of(claim)
    for line in by_line(written_head(claim)):
        if isinstance(line, Recursion):
            yield "Iterate", joined([(math(text),) for text in equations(printer, line)], "; ")
        elif isinstance(line, RandomLine):
            yield line.words.split()[0].title(), _declared(printer, line)
        else:
            yield "Assume", joined([(math(_assumption(printer, formula)),) for formula in line], "; ")


def _declared(printer: Blackboard, line: RandomLine) -> Line:
    are_several = len(line.declared) > 1 or line.declared[0].index is not None
    parts = joined([(math(text),) for text in declarations(printer, line)], "; ")
    return (*parts, words(f", {_DEPENDENCE[line.words]}")) if are_several else parts


def _assumption(printer: Blackboard, formula: Formula) -> str:
    """A function is declared with a colon."""
    text = printer.assumption(formula)
    is_signature = use_of(formula.term)[0] == "maps" or (formula.declares is not None and r" \to " in text)
    return text.replace(r" \in ", r" \colon ", 1) if is_signature else text


def definition(defined: Definition) -> Line:
    body, variables, printer = without_marks(defined.constant.body), [], Blackboard()
    for name in (*defined.hidden, *defined.parameters):
        if isinstance(body, Lam):
            variables.append(Var(name, body.parameter))
            body = body(variables[-1])
    written = variables[len(defined.hidden) :]
    names = [printer.name(v.name) if v.type == REAL else printer.declaration(v) for v in written]
    for place, (variable, members) in enumerate(zip(written, defined.sets, strict=False)):
        if members is not None and use_of(members(*variables))[0] and variable.type.args[-1:] != (BOOL,):
            printer.sequences |= sequences_in(membership := members(*variables, variable))
            names[place] = printer.text(membership)
    head = printer.name(defined.constant.name) + (f"({', '.join(names)})" if names else "")
    return math(head), words(" means "), math(printer.text(body))


def class_definition(name: str, text: str) -> Line:
    """`text` is what follows the equals sign."""
    with suppress(InputError, RecursionError):
        is_formula = "->" in text or "↦" in text or "→" in text
        if is_formula and isinstance(data := class_data(read_class(text)), FormulaClass):
            printer = Blackboard()
            point = ", ".join(printer.text(x) for x in data.coordinates)
            conditions: list[Line] = [(typeset(part),) for part in (*data.conditions, *data.domain)]
            return (
                *(code(name), words(" labels "), math(f"({point})" if data.dimension > 1 else point)),
                *(words(" with 1 when "), typeset(data.body)),
                *((words(", where "), *joined(conditions, "; ")) if conditions else ()),
            )
    return (code(f"{name} = {text}"),)


class ProofSetter:
    def __init__(
        self, claim: Claim | None, mention: Callable[[str], Node], is_bad: Callable[[Formula], bool]
    ) -> None:
        self.mention, self.is_bad = mention, is_bad
        self.printer = Blackboard.for_steps(claim)
        self.draws = list(claim.draws if claim else ())  # those that have no row yet

    def _typeset(self, term: Term) -> Node:
        return math(self.printer.text(term))

    def _setting(self, name: str, value: Term) -> str:
        self.printer.start(value)
        return f"{self.printer.name(name)} = {self.printer.at(value, RANGE)}"

    def rows(self, steps: Sequence[Step], depth: int = 0, own: frozenset[str] = frozenset()) -> Iterator[Row]:
        """`own` are the names of the steps before these."""
        outer = self.printer.sources
        for step in steps:
            yield from self._draws_before(_place_of(step), depth)
            yield from self._step(step, depth, own)
            if isinstance(step, claims.Have | claims.Cite | claims.Chain) and step.name:
                own |= {step.name}
        self.printer.sources = outer

    def _draws_before(self, place: Place, depth: int) -> Iterator[Row]:
        while self.draws and self.draws[0].place.line < place.line:
            self.printer.declare(line := self.draws.pop(0))
            yield Row(depth, (words("Draw "), *_declared(self.printer, line)))

    def _step(self, step: Step, depth: int, own: frozenset[str]) -> Iterator[Row]:
        def row(formula: Formula, *body: Node, label: str | None = None, by: Sequence[Reference] = ()) -> Row:
            return Row(
                depth,
                body,
                label or "",
                reasons=self._reasons(by, own),
                is_bad=self.is_bad(formula),
                line=formula.place.line,
            )

        match step:
            case claims.Have(name, formula, by, proof):
                lead = [words("We show ")] if proof else []
                yield row(formula, *lead, self._typeset(formula.term), label=name, by=by)
                yield from self.rows(proof or (), depth + 1, own)
            case claims.Cite(name, formula):
                trust = (Node("strong", children=(words("cited, not proved"),)),)
                yield replace(row(formula, self._typeset(formula.term), label=name), reasons=trust)
            case claims.Chain(links, name):
                for index, link in enumerate(links):
                    formula, label = link.formula, None if index else name
                    sides = as_comparison(formula.term)
                    if sides is None or len(links) == 1:
                        yield row(formula, self._typeset(formula.term), label=label, by=link.by)
                        continue
                    printer = self.printer
                    printer.start(formula.term)
                    left, right = (math(printer.at(side, RANGE)) for side in sides[1:])
                    sign = printer.sign(OPERATORS[sides[0]].text)
                    linked = row(formula, right, label=label, by=link.by)
                    yield replace(linked, start=() if index else (left,), relation=sign)
            case claims.Fix(variables, condition):
                yield row(condition, words("Fix "), *_introduced(self.printer, variables, condition.term))
            case claims.Suppose(condition):
                yield row(condition, words("Suppose "), self._typeset(condition.term))
            case claims.Take(value, place):
                name = place.text[place.column - 1 :].partition("=")[0].strip(" $\\")
                taken = math(self._setting(name, value))
                yield row(Formula(value, place), words("Take "), taken)
            case claims.Obtain(variables, condition, by):
                yield row(
                    condition,
                    words("Obtain "),
                    *_introduced(self.printer, variables, condition.term, False),
                    by=by,
                )
            case claims.Cases(cases):
                for case in cases:
                    yield row(case.condition, words("Case "), self._typeset(case.condition.term), words(":"))
                    yield from self.rows(case.proof, depth + 1, own)

    def _reasons(self, references: Sequence[Reference], own: frozenset[str]) -> Line:
        lines = []
        for reference in references:
            name = words(f"({reference.name})") if reference.name in own else self.mention(reference.name)
            values: list[Line] = [
                (math(self._setting(variable, value)),)
                for variable, value in reference.values
                if not (isinstance(value, Var) and value.name == variable)
            ]
            lines.append((name, words(" with "), *joined(values, " and ")) if values else (name,))
        return (words("by "), *joined(lines)) if lines else ()


def _place_of(step: Step) -> Place:
    match step:
        case claims.Chain(links):
            return links[0].formula.place
        case claims.Cases(cases):
            return cases[0].condition.place
        case claims.Take(_, place):
            return place
    return step.formula.place if isinstance(step, claims.Have | claims.Cite) else step.condition.place


def _introduced(
    printer: Blackboard, variables: Sequence[Var], condition: Term, is_range: bool = True
) -> Line:
    printer.sequences |= sequences_in(condition)
    names = [printer.name(v.name) if v in condition.free else printer.declaration(v) for v in variables]
    if condition == TRUE:
        return (math(", ".join(names)),)
    if isinstance(condition, App) and tuple(variables) == (condition.argument,) and is_range:
        members = condition.function
        if not awaits_arguments(members) and condition.argument not in members.free:
            return (math(rf"{names[0]} \in {printer.text(members)}"),)
    text = printer.text(condition)
    ranges = tuple(f"{', '.join(names)} {sign} " for sign in (r"\in", "<", ">", r"\ge", r"\le"))
    if is_range and len(names) == 1 and text.startswith(ranges):
        return (math(text),)
    return math(", ".join(names)), words(" with "), math(text)
