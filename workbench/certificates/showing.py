"""A kernel's statement in words. Text is shown only if the reader turns it back into that very statement."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from ..faults import InputError
from ..kernel.build import TRUE, conj, rational, variables
from ..kernel.oracles.classes import FormulaClass, class_data, class_term
from ..kernel.sorts import REAL, KernelError
from ..kernel.statement import Statement
from ..kernel.terms import Def, Lam, Lit, Num, Term, Var, subterms
from ..language.elaboration.claim_reader import ClaimReader
from ..language.elaboration.definitions import read_definition
from ..language.elaboration.elaborate import Elaborator
from ..language.elaboration.families import family
from ..language.elaboration.scope import Scope
from ..language.model.claims import HIDDEN_MARK, WRITTEN_MARK, Definition
from ..language.model.constants import constants, transformer
from ..language.model.setting import POINT, Setting
from ..language.model.standard_definitions import STANDARD_DEFINITIONS
from ..language.model.strictness import without_marks
from ..language.printing.plain_text import Printer, setting_text, to_text
from ..language.syntax.lines import Line, logical_lines, source_lines
from ..language.syntax.parser import Parser
from .kernel_notation import PREFIX, meaning_text, term_text
from .naming import is_standard, points_in, renamed


@dataclass(frozen=True)
class Shown:
    statements: tuple[str, ...]
    where: tuple[str, ...]  # what each defined name and each class stands for


def shown(statements: Sequence[Statement]) -> Shown:
    """With the certificate's own names if the first statement reads back with them, else with new ones."""
    for keeps_words in (True, False):
        parts = iter(renamed([part for statement in statements for part in statement.parts], keeps_words))
        words = _Words()
        named = [[words.defining(part) for part in islice(parts, len(s.parts))] for s in statements]
        texts = [words.statement(Statement(tuple(terms[:-1]), terms[-1])) for terms in named]
        if words.all_read_back and not texts[0].startswith(PREFIX):
            break
    return Shown(tuple(texts), tuple(dict.fromkeys(words.where)))


def _comparable(term: Term) -> Term:
    """Without what the text cannot keep: how a rational number is spelled, and the label of a class."""

    def change(_: Term, part: Term) -> Term:
        if isinstance(data := class_data(part), FormulaClass):
            return class_term(replace(data, label=""))
        return part if (value := rational(part)) is None else Num(value)

    return transformer(change)(without_marks(term))


def _lines(text: str) -> list[Line]:
    return list(logical_lines(source_lines(text, "<certificate>")))


def _reads_back(read: Callable[[], Sequence[Term]], *terms: Term) -> bool:
    with suppress(InputError, KernelError, RecursionError):
        found, wanted = ([_comparable(t) for t in side if t != TRUE] for side in (read(), terms))
        return found == wanted
    return False


def _class_text(data: FormulaClass) -> str:
    conditions = [to_text(part) for part in (*data.conditions, *data.domain)]
    conditions += ["e in R"] * (Var("e") in data.parameters)
    head = ", ".join(x.name for x in data.coordinates)
    return f"({head}) -> {to_text(data.body)}" + f" where {'; '.join(conditions)}" * bool(conditions)


class _Words:
    """The classes and definitions that have been spelled out so far, as a reader of the output has them."""

    def __init__(self) -> None:
        self.where: list[str] = []
        self.all_read_back = True
        self._classes: dict[str, Term] = {}
        self._definitions: dict[str, Definition] = dict(STANDARD_DEFINITIONS)
        self._done: set[Term] = set()

    def _scope(self) -> Scope:
        return Scope(find_class=self._classes.get, find_definition=self._definitions.get)

    def defining(self, term: Term) -> Term:
        """Spell out the term's constants. A class without a name gets its formula for a label."""

        def labelled(_: Term, part: Term) -> Term:
            if isinstance(data := class_data(part), FormulaClass) and not data.label:
                return class_term(replace(data, label=_class_text(data)))
            return part

        term = transformer(labelled)(term)
        for constant in constants(term):
            if constant not in self._done:
                self._done.add(constant)
                self._spell_out(constant)
        return term

    def _spell_out(self, constant: Def | Lit) -> None:
        data, name = class_data(constant), to_text(constant)
        if isinstance(constant, Def):
            texts = (line for line in _definition_texts(constant) if self._defines(line, constant))
            if not is_standard(constant):
                self.where.append(next(texts, None) or self._unreadable(constant))
        elif isinstance(data, FormulaClass):
            text = _class_text(data)
            if not is_standard(constant) and not _reads_back(lambda: [self._class(text)], constant):
                self.where.append(self._unreadable(constant))
            elif text != name:
                self.where.append(f"{name} = {text}")
        elif data is not None:
            self.where.append(f"{name} = {meaning_text(constant)}")
        if data is not None and not is_standard(constant):
            self._classes[name] = constant

    def _unreadable(self, constant: Def | Lit) -> str:
        self.all_read_back = False
        return f"{to_text(constant)} = {meaning_text(constant)}"

    def _class(self, text: str) -> Term:
        scope, (line,) = self._scope(), _lines(text)
        return family(Elaborator(scope), Parser(line.tokens, line.place, scope).final_expression())

    def _defines(self, text: str, constant: Def) -> bool:
        def read() -> list[Term]:
            scope, (line,) = self._scope(), _lines(text)
            parser = Parser(line.tokens, line.place, scope)
            self._definitions[constant.name] = found = read_definition(parser.take().text, parser, scope)
            return [found.constant]

        if not (is_right := _reads_back(read, constant)):
            self._definitions.pop(constant.name, None)
        return is_right

    def statement(self, statement: Statement) -> str:
        """Every assumption is shown, but for those at the start that are just what a `given` stands for."""
        settings = list(_settings(statement))
        for setting, declares_all in product(settings, (False, True)):
            lines = _claim_lines(statement, setting, declares_all)
            if _reads_back(partial(self._claim, "\n".join(lines)), *statement.parts):
                return "; ".join(lines) if lines[1:] else lines[0].removeprefix("show ")
        setting = settings[0]
        given = f"given {setting_text(setting)}; " if setting else ""
        *assumed, conclusion = parts = statement.parts[len(setting.assumptions) if setting else 0 :]
        assumptions = "".join(f"assume {term_text(part)}; " for part in assumed if part != TRUE)
        declarations = "".join(f"for all {x.name}: {x.type}; " for x in variables(parts))
        return f"{PREFIX}{given}{declarations}{assumptions}show {term_text(conclusion)}"

    def _claim(self, text: str) -> tuple[Term, ...]:
        lines = _lines(text)
        return ClaimReader(self._scope()).read("", lines[0].place, lines).statement.parts


def _definition_texts(constant: Def) -> Iterator[str]:
    body, written = constant.body, []
    while isinstance(body, Lam) and body.hint.endswith((HIDDEN_MARK, WRITTEN_MARK)):
        variable = Var(body.hint.partition("#")[0], body.parameter)
        written += [variable] * body.hint.endswith(WRITTEN_MARK)
        body = body(variable)
    points = (point for part in subterms(constant, constant.body) for point in points_in(part.type))
    for point in dict.fromkeys((POINT, *points)):
        printer = Printer(point)
        parameters = ", ".join(v.name if v.type == REAL else printer.declaration(v) for v in written)
        on = f" on {printer.kind(point)}" * (point != POINT)
        yield f"{constant.name}{f'({parameters})' * bool(written)}{on} = {printer.text(body)}"


def _settings(statement: Statement) -> Iterator[Setting | None]:
    """Those whose assumptions the statement starts with, the fullest first."""
    free = variables(statement.parts)
    points = dict.fromkeys((*(point for variable in free for point in points_in(variable.type)), POINT))
    has_distribution = any(variable.type.name == "Dist" for variable in free)
    fullest = [Setting(a, b, point) for point, a, b in product(points, (True, False), (True, False))]
    classless = [Setting(point=point, has_class=False) for point in points]
    for setting in (*fullest, *classless, None) if has_distribution else (None, *classless):
        if setting is None or statement.assumptions[: len(setting.assumptions)] == setting.assumptions:
            yield setting


def _claim_lines(statement: Statement, setting: Setting | None, declares_all: bool) -> list[str]:
    printer, given = Printer(setting.point if setting else POINT), setting.assumptions if setting else ()
    assumed = [
        printer.declaration(variable)
        for variable in variables(statement.parts)
        if variable.type != REAL or variable.name == "e" or declares_all
        if variable not in conj(*given).free
        and not (setting and variable.name == "D" and is_standard(variable))
    ]
    assumed += [printer.text(part) for part in statement.assumptions[len(given) :] if part != TRUE]
    return [
        *([f"given {setting_text(setting)}"] if setting else []),
        *([f"assume {'; '.join(assumed)}"] if assumed else []),
        f"show {printer.text(statement.conclusion)}",
    ]
