"""A kernel's statement in words. Text is shown only if the reader turns it back into that very statement."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from ..faults import InputError
from ..kernel.axioms.extremes import has_lower_bound
from ..kernel.build import TRUE, conj, conjuncts, ge, is_integer, open_function, rational, spine, variables
from ..kernel.oracles.classes import FormulaClass, class_data, class_term
from ..kernel.sorts import REAL, KernelError
from ..kernel.statement import Statement
from ..kernel.terms import Def, Lam, Lit, Num, Op, Term, Var, subterms
from ..kernel.terms import replace as replaced_in
from ..language.elaboration.claim_reader import ClaimReader
from ..language.elaboration.definitions import read_definition
from ..language.elaboration.elaborate import Elaborator
from ..language.elaboration.families import family
from ..language.elaboration.scope import Scope
from ..language.model.claims import HIDDEN_MARK, WRITTEN_MARK, Definition, Formula
from ..language.model.constants import constants, inside, transformer
from ..language.model.kinds import function_of
from ..language.model.losses import with_any_loss
from ..language.model.matrices import sizes_in
from ..language.model.randomness import SIGN, RandomLine, is_law
from ..language.model.sequences import as_recursion, as_series, as_series_over
from ..language.model.setting import EXAMPLE, HYPOTHESIS, IS_LOSS_ERM_RULE, LOSS, POINT, Setting
from ..language.model.standard_definitions import STANDARD_DEFINITIONS
from ..language.model.strictness import without_marks
from ..language.model.vectors import dimensions_in, over_vectors
from ..language.printing.binder_printing import signature
from ..language.printing.declarations import declared_sequences
from ..language.printing.plain_text import Printer, setting_text, to_text
from ..language.syntax.lines import Line, logical_lines, source_lines
from ..language.syntax.parser import Parser
from .guessed_lines import NOWHERE, guessed_lines, is_unwritable, size_facts, source_of
from .kernel_notation import PREFIX, meaning_text, term_text
from .naming import is_notation, is_standard, points_in, renamed

_MOST_READINGS = 32
_ERM_EXISTS = "erm is a member of H with the least training error, and it is assumed that there is one"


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
        self._spell_out_notation(*inside(constant))
        return f"{to_text(constant)} = {meaning_text(constant)}"

    def _spell_out_notation(self, *terms: Term) -> None:
        """The kernel's notation has no signs for vectors, and no loss goes unsaid in it."""
        self.where += [
            f"{term_text(one)} = {meaning_text(one)}"
            for one in constants(*terms)
            if is_notation(one) or _takes_loss(one)
        ]

    def _class(self, text: str) -> Term:
        scope, (line,) = self._scope(), _lines(text)
        return family(Elaborator(scope), Parser(line.tokens, line.place, scope).final_expression())

    def _defines(self, text: str, constant: Def) -> bool:
        def read() -> list[Term]:
            scope, (line,) = self._scope(), _lines(text)
            parser = Parser(line.tokens, line.place, scope)
            self._definitions[constant.name] = found = read_definition(parser.take().text, parser, scope)
            if _takes_loss(constant):
                return [spine(with_any_loss(found.constant, POINT))[0]]
            return [found.constant]

        if not (is_right := _reads_back(read, constant)):
            self._definitions.pop(constant.name, None)
        return is_right

    def statement(self, statement: Statement) -> str:
        """Every assumption is shown, but for those that `given` or the notation brings back."""
        settings = list(_settings(statement))
        guesses = [(lines, one) for lines in guessed_lines(statement) for one in _omissions(statement, lines)]
        for setting, declares_all, (random, omitted) in product(settings, (False, True), guesses):
            lines = _claim_lines(statement, setting, random, declares_all, omitted)
            if _reads_back(partial(self._claim, "\n".join(lines)), *statement.parts):
                if IS_LOSS_ERM_RULE in statement.assumptions[len(setting.assumptions) if setting else 0 :]:
                    self.where.append(_ERM_EXISTS)
                return "; ".join(lines) if lines[1:] else lines[0].removeprefix("show ")
        # The set of the losses is any term of the certificate's, and has not been read back.
        setting = next(one for one in settings if one is None or one.loss is None)
        self._spell_out_notation(*statement.parts)
        given = f"given {setting_text(setting)}; " if setting else ""
        *assumed, conclusion = parts = statement.parts[len(setting.assumptions) if setting else 0 :]
        assumptions = "".join(f"assume {term_text(part)}; " for part in assumed if part != TRUE)
        declarations = "".join(f"for all {x.name}: {x.type}; " for x in variables(parts))
        return f"{PREFIX}{given}{declarations}{assumptions}show {term_text(conclusion)}"

    def _claim(self, text: str) -> tuple[Term, ...]:
        lines = _lines(text)
        return ClaimReader(self._scope()).read("", lines[0].place, lines).statement.parts


def _takes_loss(constant: Term) -> bool:
    return isinstance(constant, Def) and signature(constant)[0][:1] == (LOSS.name,)


def _definition_texts(constant: Def) -> Iterator[str]:
    body, written = constant.body, []
    while isinstance(body, Lam) and body.hint.endswith((HIDDEN_MARK, WRITTEN_MARK)):
        variable = Var(body.hint.partition("#")[0], body.parameter)
        written += [variable] * body.hint.endswith(WRITTEN_MARK)
        body = body(variable)
    points = (point for part in subterms(constant, constant.body) for point in points_in(part.type))
    for point in dict.fromkeys((POINT, *points)):
        printer = Printer(point)
        on = f" on {printer.kind(point)}" * (point != POINT)
        options = [_parameter_texts(printer, x, body, written[:place]) for place, x in enumerate(written)]
        for parameters in map(", ".join, islice(product(*options), _MOST_READINGS)):
            yield f"{constant.name}{f'({parameters})' * bool(written)}{on} = {printer.text(body)}"


def _parameter_texts(printer: Printer, variable: Var, body: Term, earlier: Sequence[Var]) -> list[str]:
    """A definition does not record which of its sequences are vectors, or of what dimension."""
    if variable.type == REAL:
        return [variable.name]

    def as_vectors(dimensions: Sequence[Term]) -> list[str]:
        sets = (over_vectors(variable.type, dimension) for dimension in dimensions)
        return [printer.text(members(variable)) for members in sets if not isinstance(members, Lam)]

    numbers = [x for x in earlier if x.type == REAL]
    texts = [*as_vectors(dimensions_in(body)), printer.declaration(variable), *as_vectors(numbers)]
    return list(dict.fromkeys(texts))


def _settings(statement: Statement) -> Iterator[Setting | None]:
    """Those whose assumptions the statement starts with, the fullest first."""
    free = variables(statement.parts)
    points = dict.fromkeys((*(point for variable in free for point in points_in(variable.type)), POINT))
    has_distribution = any(variable.type.name == "Dist" and not is_law(variable) for variable in free)
    losses = [*_losses(statement), None]
    fullest = [
        Setting(finite, realizable, point, countable=countable, loss=loss)
        for loss, point, finite, countable, realizable in product(losses, points, *[(True, False)] * 3)
    ]
    classless = [Setting(point=point, has_class=False, loss=loss) for loss, point in product(losses, points)]
    has_setting = has_distribution or losses[1:]
    for setting in (*fullest, *classless, None) if has_setting else (None, *classless):
        if setting is None or statement.assumptions[: len(setting.assumptions)] == setting.assumptions:
            yield setting


def _losses(statement: Statement) -> Iterator[Term]:
    """The set that the loss lies in, if the statement says so where `given` would."""
    match statement.assumptions[2:3]:
        case (Op("forall", (Lam(_, Op("forall")) as function,)),) if LOSS in function.free:
            h, each = open_function(function)
            z, within = open_function(each.children[0], h)
            if (h.type, z.type) == (HYPOTHESIS, EXAMPLE):
                value = Var("#value")
                yield function_of(value, replaced_in(within, {LOSS(h, z): value}), "x")


def _convergent(statement: Statement) -> frozenset[Term]:
    parts = subterms(*statement.assumptions)
    return frozenset(has_lower_bound(*one.children) for one in parts if as_series(one) or as_series_over(one))


def _omissions(statement: Statement, random: Sequence[RandomLine]) -> list[frozenset[Term]]:
    """The assumptions that may be left to the reader, the most first."""
    least = frozenset(filter(is_unwritable, statement.assumptions)) | {IS_LOSS_ERM_RULE}
    implied, sizes = least | _implied(statement), [fact for line in random for fact in size_facts(line)]
    options = (implied.union(sizes), implied, least | _convergent(statement), least)
    return list(dict.fromkeys(one.intersection(statement.assumptions) for one in options))


def _implied(statement: Statement) -> frozenset[Term]:
    """What the reader may add by itself: that a dimension is a natural number, that a series converges."""
    signs = (
        part.args[1]
        for part in subterms(*statement.parts)
        if isinstance(part, Op) and part.args[:1] == (SIGN,) and part.name == "iid"
    )
    dimensions = (*dimensions_in(*statement.parts), *sizes_in(*statement.parts))
    sizes = [size for size in (*dimensions, *signs) if size.free and not size.loose]
    return _convergent(statement).union(fact for size in sizes for fact in (is_integer(size), ge(size, 1)))


def _introduced(printer: Printer, assumption: Term) -> list[Term]:
    """The vectors and sequences that it declares. An earlier declaration would lose their sets."""
    if (recursion := as_recursion(assumption)) is not None:
        return recursion.sequences
    return [
        variable
        for part in conjuncts(assumption)
        if any(map(is_notation, constants(part)))
        for variable in part.free
        if printer.text(part).startswith((f"{variable.name} in ", f"{variable.name} subset "))
    ]


def _claim_lines(
    statement: Statement,
    setting: Setting | None,
    random: Sequence[RandomLine],
    declares_all: bool,
    omitted: frozenset[Term],
) -> list[str]:
    printer, given = Printer.given(setting, random), setting.assumptions if setting else ()
    parts = [part for part in statement.assumptions[len(given) :] if part != TRUE]
    written = [part for part in parts if part not in omitted]
    known = {*conj(*given).free, *(variable for part in written for variable in _introduced(printer, part))}
    head: list[Formula | RandomLine] = [
        Formula(TRUE, NOWHERE, variable)
        for variable in variables(statement.parts)
        if (variable.type != REAL or variable.name == "e" or declares_all) and not is_law(variable)
        if variable not in known and not (setting and variable.name in ("D", "erm") and is_standard(variable))
    ]
    waiting = list(random)
    for part in parts:
        while any(
            _is_needed(line, part) or (part in omitted and part in size_facts(line)[1::2]) for line in waiting
        ):
            head.append(waiting.pop(0))
        head += [Formula(part, NOWHERE)] * (part not in omitted)
    printer.sequences |= declared_sequences(one for one in head if isinstance(one, Formula))
    return [
        *([f"given {setting_text(setting)}"] if setting else []),
        *printer.head_lines([*head, *waiting]),
        f"show {printer.text(statement.conclusion)}",
    ]


def _is_needed(line: RandomLine, assumption: Term) -> bool:
    if line.words != "draw":
        return any(map(is_law, assumption.free))
    return any(source_of(part) in line.sources for part in subterms(assumption))
