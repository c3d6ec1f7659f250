"""Statements, definitions and proofs, as they would stand on a blackboard."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from ...faults import InputError
from ...kernel.build import TRUE
from ...kernel.oracles.classes import FormulaClass, class_data
from ...kernel.sorts import REAL
from ...kernel.terms import App, Lam, Op, Term, Var
from ...language.elaboration.standalone import read_claim, read_class
from ...language.model import claims
from ...language.model.claims import Claim, Definition, Formula, Reference, Step
from ...language.model.dimensions import as_comparison
from ...language.model.setting import POINT
from ...language.model.strictness import without_marks
from ...language.operators import ATOM, NOT, OPERATORS, POWER, PRODUCT, RANGE, SIGN, SUM
from ...language.printing import latex_printing
from ...language.printing.binder_printing import awaits_arguments
from ...language.printing.latex_printing import LATEX
from ...language.printing.layout import Printed, Writer
from ...language.printing.plain_text import Printer, to_text
from . import formulas
from .model import Line, Node, Row, code, joined, math, words

_TALL = re.compile(r"\\(?:frac|sum|binom|Big)")
_LONG, _LONG_FRACTION = 22, 60  # glyphs


def _enclose(opening: str, inside: str, closing: str) -> str:
    r"""No line can end between `\left` and `\right`, so those are kept for what is tall and short."""
    if opening == "{":
        opening, closing = r"\{", r"\}"
    if not _TALL.search(inside):
        return rf"\lvert {inside}\rvert " if opening == "|" else f"{opening}{inside}{closing} "
    if formulas.width_of(inside) > _LONG:
        return rf"\Bigl{opening}{inside}\Bigr{closing} "
    return rf"\left{opening}{inside}\right{closing} "


def _power(out: Writer, base: Term, exponent: Term) -> Printed:
    is_root = isinstance(base, Op) and base.name == "sqrt"
    return Printed(f"{out.at(base, ATOM + is_root)}^{{{out.show(exponent).text}}}", POWER)


def _quotient(out: Writer, above: Term, below: Term) -> Printed:
    """Nor can a line end in a fraction."""
    top, bottom = parts = out.show(above), out.show(below)
    if max(map(formulas.width_of, (top.text, bottom.text))) <= _LONG_FRACTION:
        return Printed(rf"\frac{{{top.text}}}{{{bottom.text}}}", POWER)
    return out.infix(
        "/", SUM, *[text if level >= ATOM else _enclose("(", text, ")") for text, level in parts]
    )


def _product(out: Writer, first: Term, second: Term) -> Printed:
    left, right = out.at(first, PRODUCT), out.unsigned(second, SIGN)
    if left in ("1", "-1"):  # 1(…) would look like an indicator
        return Printed(rf"{left} \cdot {right}", PRODUCT)
    return latex_printing.product(left.rstrip(), right)


_BLACKBOARD = LATEX._replace(
    layouts={**LATEX.layouts, "pow": _power, "div": _quotient, "mul": _product}
    | {"not": lambda out, a: Printed(rf"\lnot {out.at(a, RANGE)}", NOT)},
    signs={**LATEX.signs, "->": r"\to"},
    enclose=_enclose,
)
_printer = partial(Printer, style=_BLACKBOARD)


def typeset(term: Term) -> Node:
    return math(_printer().text(term))


def reread(text: str) -> Node:
    """A number or a formula that a result gives as text: typeset if it reads back, and else as it is."""
    sign, rest = (r"\approx ", text[1:]) if text.startswith("≈") else ("", text)
    if re.fullmatch(r" ?-?[0-9]+([./][0-9]+)?", rest):
        return math(sign + rest)
    for given, ending in product(("", "finite H, realizable"), ("", " = 0")):
        with suppress(InputError, RecursionError):
            term = read_claim(rest + ending, given=given).show.term
            if ending and (sides := as_comparison(term)):
                term = sides[1]
            if to_text(term) == rest.strip():
                return math(sign + _printer().text(term))
    return code(text)


def statement(claim: Claim) -> Iterator[tuple[str, Line]]:
    printer = _printer(claim.setting.point if claim.setting else POINT)
    if claim.setting:
        setting, parts = claim.setting, []
        if setting.has_class:
            named = printer.text(claim.assumptions[0].term) if claim.names_class else printer.name("H")
            parts += [words("a finite class " if setting.finite else "a class "), math(named)]
            parts += [words(", realizable")] * setting.realizable
        else:
            parts += [words("a distribution and a sample of size "), math("m")]
        if setting.point != POINT and not claim.names_class:
            parts += [words(", with points in "), math(printer.kind(setting.point))]
        yield "Given", tuple(parts)
    if assumed := printer.assumptions(claim):
        yield "Assume", joined([(math(text),) for text in assumed], "; ")
    yield "Claim", (math(printer.text(claim.show.term)),)


def definition(defined: Definition) -> Line:
    body, variables, printer = without_marks(defined.constant.body), [], _printer()
    for name in (*defined.hidden, *defined.parameters):
        if isinstance(body, Lam):
            variables.append(Var(name, body.parameter))
            body = body(variables[-1])
    written = variables[len(defined.hidden) :]
    names = [printer.name(v.name) if v.type == REAL else printer.declaration(v) for v in written]
    head = printer.name(defined.constant.name) + (f"({', '.join(names)})" if names else "")
    return math(head), words(" means "), math(printer.text(body))


def class_definition(name: str, text: str) -> Line:
    """`text` is what follows the equals sign."""
    with suppress(InputError, RecursionError):
        is_formula = "->" in text or "↦" in text or "→" in text
        if is_formula and isinstance(data := class_data(read_class(text)), FormulaClass):
            printer = _printer()
            point = ", ".join(printer.text(x) for x in data.coordinates)
            conditions: list[Line] = [(typeset(part),) for part in (*data.conditions, *data.domain)]
            return (
                *(code(name), words(" labels "), math(f"({point})" if data.dimension > 1 else point)),
                *(words(" with 1 when "), typeset(data.body)),
                *((words(", where "), *joined(conditions, "; ")) if conditions else ()),
            )
    return (code(f"{name} = {text}"),)


class ProofSetter:
    def __init__(self, mention: Callable[[str], Node], is_bad: Callable[[Formula], bool]) -> None:
        self.mention, self.is_bad = mention, is_bad

    def rows(self, steps: Sequence[Step], depth: int = 0, own: frozenset[str] = frozenset()) -> Iterator[Row]:
        """`own` are the names of the steps before these."""
        for step in steps:
            yield from self._step(step, depth, own)
            if isinstance(step, claims.Have | claims.Cite | claims.Chain) and step.name:
                own |= {step.name}

    def _step(self, step: Step, depth: int, own: frozenset[str]) -> Iterator[Row]:
        def row(formula: Formula, *body: Node, label: str | None = None, by: Sequence[Reference] = ()) -> Row:
            return Row(depth, body, label or "", reasons=self._reasons(by, own), is_bad=self.is_bad(formula))

        match step:
            case claims.Have(name, formula, by, proof):
                lead = [words("We show ")] if proof else []
                yield row(formula, *lead, typeset(formula.term), label=name, by=by)
                yield from self.rows(proof or (), depth + 1, own)
            case claims.Cite(name, formula):
                trust = (Node("strong", children=(words("cited, not proved"),)),)
                yield Row(depth, (typeset(formula.term),), name, reasons=trust, is_bad=self.is_bad(formula))
            case claims.Chain(links, name):
                for index, link in enumerate(links):
                    formula, label = link.formula, None if index else name
                    sides = as_comparison(formula.term)
                    if sides is None or len(links) == 1:
                        yield row(formula, typeset(formula.term), label=label, by=link.by)
                        continue
                    printer = _printer()
                    printer.start(formula.term)
                    left, right = (math(printer.at(side, RANGE)) for side in sides[1:])
                    sign = printer.sign(OPERATORS[sides[0]].text)
                    linked = row(formula, right, label=label, by=link.by)
                    yield replace(linked, start=() if index else (left,), relation=sign)
            case claims.Fix(variables, condition):
                yield row(condition, words("Fix "), *_introduced(variables, condition.term))
            case claims.Suppose(condition):
                yield row(condition, words("Suppose "), typeset(condition.term))
            case claims.Take(value, place):
                name = place.text[place.column - 1 :].partition("=")[0].strip(" $\\")
                taken = math(f"{_printer().name(name)} = {_printer().text(value)}")
                yield row(Formula(value, place), words("Take "), taken)
            case claims.Obtain(variables, condition, by):
                yield row(condition, words("Obtain "), *_introduced(variables, condition.term, False), by=by)
            case claims.Cases(cases):
                for case in cases:
                    yield row(case.condition, words("Case "), typeset(case.condition.term), words(":"))
                    yield from self.rows(case.proof, depth + 1, own)

    def _reasons(self, references: Sequence[Reference], own: frozenset[str]) -> Line:
        lines = []
        for reference in references:
            name = words(f"({reference.name})") if reference.name in own else self.mention(reference.name)
            values: list[Line] = [
                (math(f"{_printer().name(variable)} = {_printer().text(value)}"),)
                for variable, value in reference.values
                if not (isinstance(value, Var) and value.name == variable)
            ]
            lines.append((name, words(" with "), *joined(values, " and ")) if values else (name,))
        return (words("by "), *joined(lines)) if lines else ()


def _introduced(variables: Sequence[Var], condition: Term, is_range: bool = True) -> Line:
    printer = _printer()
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
