"""Formulas, classes and points given on their own, as on a command line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial

from ...faults import InputError
from ...kernel.build import coordinates_of, rational
from ...kernel.sorts import BOOL, REAL, Type
from ...kernel.terms import Term
from ..model.claims import Claim, Formula
from ..model.strictness import with_marks_stated
from ..syntax.lines import source_lines
from ..syntax.parser import Parser
from ..syntax.tokens import Token
from .elaborate import Elaborator
from .families import family
from .heads import Text, completed, read_assumed, read_given, statement_of, with_sequences
from .lone_names import with_lone_names
from .scope import Scope


def _text(text: str, source: str) -> Text:
    lines = source_lines(text, f"<{source}>")
    tokens = [token for line in lines for token in line.tokens()]
    return lambda scope: Parser(tokens, lines[0].place(0, 1), scope)


def _head(assume: str, given: str, elaborator: Elaborator) -> tuple[list[Formula], bool]:
    """The assumptions, and whether the first comes from `given H = …`."""
    assumed = [_text(assume, "assume")] if assume.strip() else []
    formulas, names_class = read_given([_text(given, "given")] if given.strip() else [], assumed, elaborator)
    formulas += [formula for text in assumed for formula in read_assumed(text(elaborator.scope), elaborator)]
    return formulas, names_class


def read_claim(formula: str, assume: str = "", given: str = "", numbers: Iterable[str] = ()) -> Claim:
    """`numbers` are the names that a command's other options use as numbers."""
    return with_sequences(Scope(numbers=set(numbers)), partial(_read_claim, formula, assume, given))


def _read_claim(formula: str, assume: str, given: str, scope: Scope) -> Claim:
    elaborator = Elaborator(scope)
    scope.note_spelling(_text(*pair)(scope).tokens for pair in ((assume, "assume"), (formula, "formula")))
    assumptions, names_class = _head(assume, given, elaborator)
    show = statement_of(_text(formula, "formula")(scope).final_expression(), elaborator)
    scope.check_readings()
    assumed = completed(assumptions, show, scope, show.place)
    warnings = tuple(dict.fromkeys(scope.warnings))
    claim = Claim(
        "claim",
        show.place,
        show,
        scope.setting,
        assumed,
        warnings=warnings,
        names_class=names_class,
    )
    tokens = (token for line in source_lines(f"{assume}\n{formula}", "") for token in line.tokens())
    return with_lone_names(claim.unmarked(), scope.used, tokens)


def _read(text: str, source: str, wanted: Type) -> Term:
    scope = Scope()
    parser = _text(text, source)(scope)
    scope.note_spelling([parser.tokens])
    term = Elaborator(scope).typed(parser.final_expression(), wanted)
    scope.check_readings()
    return with_marks_stated(term)


def read_formula(text: str) -> Term:
    return _read(text, "formula", BOOL)


def read_number(text: str) -> Term:
    return _read(text, "number", REAL)


def read_assumptions(text: str) -> tuple[Term, ...]:
    scope = Scope()
    formulas, _ = _head(text, "", Elaborator(scope))
    scope.check_readings()
    return tuple(with_marks_stated(formula.term) for formula in formulas)


def read_values(text: str) -> dict[str, Term]:
    """Settings such as `eps=0.05, K=2^64`."""
    scope = Scope()
    parser, elaborator = _text(text, "values")(scope), Elaborator(scope)
    values: dict[str, Term] = {}
    while parser.next.kind != "end":
        name = parser.name("a name and its value, as in `eps=0.05`")
        if name.text in values:
            raise InputError(f"`{name.text}` is set twice", name.place)
        parser.expect("=", f"and a value after `{name.text}`")
        values[name.text] = with_marks_stated(elaborator.typed(parser.expression(), REAL))
        if not parser.accept(",", ";"):
            parser.finish()
    scope.check_readings()
    return values


def read_class(text: str) -> Term:
    if (file := text.strip()).lower().endswith((".csv", ".tsv")) and '"' not in file:
        raise InputError(f'a file is not a class; did you mean `table("{file}")`?')
    scope = Scope()
    return family(Elaborator(scope), _text(text, "class")(scope).final_expression())


def _check_commas(tokens: Sequence[Token]) -> None:
    """Refuse points that only spaces part. As a formula, `1 -2 -3` would be the one point -4."""
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False):
        is_apart = token.spaced or token.place.line != before.place.line
        is_signed = token.means("+", "-") and after is not None and not after.spaced
        starts = token.kind == "number" or token.means("(") or is_signed
        ends = before.kind == "number" or before.means(")")
        if ends and starts and (is_apart or (before.means(")") and token.means("("))):
            raise InputError(
                "a comma is missing here: write points as in `1, -2, 3` or `(0, 0), (1, 1/2)`", token.place
            )


def read_points(text: str) -> tuple[tuple[Fraction, ...], ...]:
    """`1, 2, 3` or `(0, 0), (1, 1/2)`, with or without braces, in the given order and with repeats."""
    elaborator = Elaborator(Scope())
    parser = _text(text, "points")(elaborator.scope)
    _check_commas(parser.tokens)
    nodes = [parser.expression()]
    while parser.accept(",", ";"):
        nodes.append(parser.expression())
    parser.finish()
    points: list[tuple[Fraction, ...]] = []
    for node in nodes[0].children if len(nodes) == 1 and nodes[0].kind == "set" else nodes:
        values = [rational(coordinate) for coordinate in coordinates_of(elaborator.term(node))]
        point = tuple(value for value in values if value is not None)
        if len(point) != len(values):
            raise InputError(
                "a coordinate must be a rational number of modest size, such as 0.25 or 1/3", node.place
            )
        if points and len(point) != len(points[0]):
            raise InputError(
                f"this point has dimension {len(point)}, but the first has {len(points[0])}", node.place
            )
        points.append(point)
    return tuple(points)
