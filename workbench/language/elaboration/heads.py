"""The head of a claim: its setting, the variables that it declares, its assumptions and its statement."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...faults import InputError, Place
from ...kernel.build import TRUE, conjuncts, eq, ge, is_integer
from ...kernel.sorts import BOOL, REAL, Type, function_type
from ...kernel.terms import Lam, Op, Term, Var, subterms
from ..model import vectors
from ..model.claims import Claim, Formula
from ..model.kinds import is_class
from ..model.matrices import sizes_in
from ..model.randomness import existence
from ..model.setting import IS_LOSS_ERM_RULE, LEARNER, POINT, H, Setting, on
from ..model.strictness import without_marks
from ..syntax.names import KIND_WORDS, NUMBER_SETS
from ..syntax.parser import Parser
from ..syntax.tree import Node, free_parts
from . import learning
from .ambiguities import check_constants, check_random_variables, check_ranges
from .elaborate import Elaborator
from .families import family, named_class
from .iteration import read_iteration
from .reader import kind_type
from .scope import Scope, UndeclaredSequence
from .sets import member_range, members_of

Text = Callable[[Scope], Parser]  # a parser at the start of some text, for the names of a scope

_OF_THE_CLASS = ("finite", "countable", "measurable")
_PLAIN_SETS = ("name", "range", "tuple", "set")
_IN_ASSUMPTION = "outside `Pr[…]` and `E[…]` an assumption may not: it is fixed before the sample is drawn"
_IN_SHOW = "in a `show` it may stand only inside `Pr[…]` or `E[…]`"


def read_points_kind(parser: Parser) -> Type:
    """What follows `on` or `X =`."""
    place, kind = parser.next.place, parser.kind()
    if kind is None or any(p.text in KIND_WORDS and p.text != "sequences" for p in free_parts(kind)):
        raise InputError("expected the kind of the points: `R`, `R^2` or `sequences`", place)
    return kind_type(kind, POINT)


def read_given(
    given: Sequence[Text], assumed: Sequence[Text], elaborator: Elaborator, abbreviated: Collection[str] = ()
) -> tuple[list[Formula], bool]:
    """Enter the setting and make the declarations that hold in the whole claim.

    Returns what `given` adds to the assumptions, and whether the first of that is `H = …`.
    """
    scope, chosen, measurable = elaborator.scope, None, None
    if given:
        # The class may mention declared variables, whose types may in turn depend on its points.
        trial = Elaborator(scope.blank())
        trial.scope.enter(Setting())
        _declare_ahead(assumed, trial, abbreviated)
        setting, chosen, measurable, losses = _setting([text(trial.scope) for text in given])
        if chosen is not None:
            trial.scope.setting = setting
            setting = replace(setting, point=family(trial, chosen).type.args[0].args[0])
        if losses is not None:
            setting = replace(setting, loss=_losses(elaborator, losses))
        scope.enter(setting)
    _declare_ahead(assumed, elaborator, abbreviated)
    whole = on(scope.point, H)
    formulas = [] if measurable is None else [Formula(learning.measurable(elaborator, whole), measurable)]
    if chosen is None:
        return formulas, False
    with scope.context.refusing_sample(_IN_ASSUMPTION):
        value = elaborator.typed(chosen, whole.type)
    if whole in value.free:
        raise InputError("the class that `H` is given as cannot mention `H`", chosen.place)
    return [Formula(eq(whole, value), chosen.place), *formulas], True


def _losses(elaborator: Elaborator, node: Node) -> Term:
    is_endless = any(part.is_name("inf") for part in free_parts(node))
    members = None if node.kind not in ("tuple", "set") or is_endless else members_of(elaborator, node)
    if members is None or members.type.args[0] != REAL:
        raise InputError("a loss lies in an interval with two ends, as in `loss in [0, 1]`", node.place)
    return members


def _setting(parsers: Sequence[Parser]) -> tuple[Setting, Node | None, Place | None, Node | None]:
    """With the class that `H` is given as, the place of the word `measurable`, and the set of the losses."""
    point, chosen, measurable, losses, has_points = POINT, None, None, None, False
    words: set[str] = set()
    for parser in parsers:
        while parser.next.kind != "end" or not parser.at or parser.last.means(",", ";", "given"):
            if losses is None and parser.next.means("loss", "ell") and parser.ahead(1).means("in"):
                losses = parser.memberships(parser.at, parser.name("`loss`"))[0].children[1]
                if parser.next.kind != "end" and not parser.accept(",", ";"):
                    raise parser.missing("a comma")
                continue
            word = parser.accept(*_OF_THE_CLASS, "realizable", "H", "X")
            if word is None:
                raise parser.missing("`H`, `finite H`, `realizable`, `X` or `loss in [a, b]`")
            while word.means(*_OF_THE_CLASS):
                words.add(word.text)
                measurable = word.place if word.means("measurable") else measurable
                word = parser.accept(*_OF_THE_CLASS) or parser.expect("H", f"after `{word.text}`")
            words.add(word.text)
            if "X" in words and len(words) > 1:
                raise InputError(
                    "`given X` is the setting without a class; with one, write `given H` or `given H on R`",
                    word.place,
                )
            if sign := parser.accept(*{"X": ("=",), "realizable": ()}.get(word.text, ("=", "on"))):
                if has_points:
                    raise InputError("`given` has already said what the points are", sign.place)
                has_points = True
                if sign.means("=") and not word.means("X"):
                    chosen = parser.expression()
                else:
                    point = read_points_kind(parser)
            if parser.next.kind != "end" and not parser.accept(",", ";"):
                raise parser.missing("a comma")
    if losses is not None and (has_points or "realizable" in words or not words):
        raise InputError(
            "a `loss` goes with `H` or `X`, whose hypotheses and examples are then of any kind; "
            "`realizable`, a named class and a kind of points belong to the 0/1 loss",
            losses.place,
        )
    setting = Setting("finite" in words, "realizable" in words, point, "X" not in words, "countable" in words)
    return setting, chosen, measurable, losses


def _declarations(nodes: Sequence[Node]) -> Iterator[Node]:
    """The parts of these assumptions that have the form `NAME in …` or `NAME subset …`."""
    for node in nodes:
        if node.is_operation("and"):
            yield from _declarations(node.children)
        elif node.kind in ("in", "subset") and node.children[0].kind == "name":
            yield node


def _declare_ahead(assumed: Sequence[Text], elaborator: Elaborator, abbreviated: Collection[str]) -> None:
    """Make the declarations whose sets need no other line. A fault is left for when its line is read."""
    scope = elaborator.scope
    for text in assumed:
        parser, goes_on = text(scope), True
        with suppress(InputError):
            while goes_on:
                for node in _declarations(parser.statement()):
                    name, members = node.children
                    is_known = members.kind == "name" and (
                        scope.knows(members.text) or members.text in NUMBER_SETS
                    )
                    is_plain = not any(
                        part.kind == "name" and part.text in abbreviated for part in free_parts(members)
                    )
                    if (members.kind == "kind" or is_known) and is_plain:
                        _declare(node, elaborator)
                    elif name.text == "e" and node.kind == "in" and members.kind in _PLAIN_SETS:
                        scope.declare(name, REAL)
                goes_on = parser.goes_on()


def _declare(node: Node, elaborator: Elaborator) -> bool:
    """Give a new name the type that this says. A number needs no declaring, unless it is called `e`."""
    scope, (name, members) = elaborator.scope, node.children
    if scope.definition(name.text):
        raise InputError(
            f"`{name.text}` is a definition, and this would declare a variable of that name; choose another",
            name.place,
        )
    if name.text == "e" and "e" in scope.used:
        raise InputError("`e` has been read as Euler's number; declare it before it is used", name.place)
    if scope.knows(name.text) or (name.text == "f" and scope.setting and scope.setting.has_class):
        return False
    whole = members_of(elaborator, members)
    type_ = whole.type if node.kind == "subset" else whole.type.args[0]
    if scope.knows(name.text) or (type_ == REAL and name.text != "e"):
        return False
    if is_class(type_) and named_class(elaborator, name) is not None:
        return False
    scope.declare(name, type_)
    if (within := member_range(elaborator, whole)) is not None:
        scope.ranges[Var(name.text, type_)] = (
            vectors.maps(within, Lam(BOOL, TRUE, "x")) if node.kind == "subset" else within
        )
    return True


def _declared_by(node: Node, scope: Scope) -> Var | None:
    name = node.children[0].text if node.kind in ("in", "subset") else ""
    meaning = scope.meanings.get(name)
    return meaning if isinstance(meaning, Var) and meaning.name == name and meaning.type != REAL else None


def read_assumed(parser: Parser, elaborator: Elaborator) -> list[Formula]:
    """The rest of the text: assumptions separated by `;`."""
    scope = elaborator.scope
    found: list[Formula] = []
    with scope.context.refusing_sample(_IN_ASSUMPTION):
        while not found or parser.goes_on():
            if parser.next.means("iterate") and parser.ahead(1).kind == "name" and not scope.knows("iterate"):
                parser.take()
                return [*found, read_iteration(parser, elaborator)]
            start, nodes = parser.at, parser.statement()
            if not parser.next.means(";"):
                parser.finish()
            if sum(_declare(node, elaborator) for node in _declarations(nodes)):
                parser.at = start  # what has been declared may be applied in the same assumption
                nodes = parser.statement()
            for node in nodes:
                scope.convergent.clear()
                term = _stated(node, elaborator, is_assumed=True)
                series = (fact for fact in scope.convergent if fact.free <= term.free)
                means = map(without_marks, existence(term))
                found += (Formula(fact, node.place, is_implied=True) for fact in (*means, *series))
                found.append(Formula(term, node.place, _declared_by(node, scope) if term == TRUE else None))
    parser.finish()
    return found


def completed(
    assumptions: Sequence[Formula], show: Formula, scope: Scope, place: Place
) -> tuple[Formula, ...]:
    """With what the notation implies, unless it was written too."""
    setting = scope.setting
    may_lack_erm = setting is not None and setting.loss is not None and not setting.finite
    if may_lack_erm and any(LEARNER in formula.term.free for formula in (*assumptions, show)):
        assumptions = [Formula(IS_LOSS_ERM_RULE, place, is_implied=True), *assumptions]
        scope.warnings.append("With `erm`, it is assumed that some member has the least training error.")
    written = {
        part for one in assumptions if not one.is_implied for part in conjuncts(without_marks(one.term))
    }
    sizes = [size for size in scope.dimensions if size.free]
    # Where the statement shows no such dimension, it must show what is assumed of it.
    terms = [without_marks(formula.term) for formula in (*assumptions, show)]
    laws = subterms(*terms, *(source.distribution for source in scope.context.current.sources))
    draws = (law.args[1] for law in laws if isinstance(law, Op) and law.name == "iid")
    shown = {*vectors.dimensions_in(*terms), *sizes_in(*terms), *draws}
    implied = [
        Formula(fact, place, is_implied=without_marks(size) in shown)
        for size in sizes
        for fact in (is_integer(size), ge(size, 1))
    ]
    kept: list[Formula] = []
    first = int(bool(scope.setting and scope.setting.has_class))  # `H = …` keeps its place
    for formula in (*assumptions[:first], *implied, *assumptions[first:]):
        if not formula.is_implied or without_marks(formula.term) not in written:
            kept.append(formula)
            written.add(without_marks(formula.term))
    return (*kept, *scope.inferred)


def with_sequences(blank: Scope, read: Callable[[Scope], Claim]) -> Claim:
    """The claim, in which each name that has a bound index in LaTeX is a sequence."""
    found: list[UndeclaredSequence] = []
    while True:
        scope = blank.blank()
        scope.infers_sequences = True
        for one in found:
            scope.declare(one.name, kind := function_type(*[REAL] * (one.indices + 1)))
            scope.inferred.append(Formula(TRUE, one.name.place, Var(one.name.text, kind)))
            scope.warnings.append(
                f"{one.name.text} has a bound index, so it was read as a sequence of numbers."
            )
        try:
            return read(scope)
        except UndeclaredSequence as fault:
            found.append(fault)


def statement_of(node: Node, elaborator: Elaborator) -> Formula:
    with elaborator.scope.context.refusing_sample(_IN_SHOW):
        return Formula(_stated(node, elaborator, is_assumed=False), node.place)


def _stated(node: Node, elaborator: Elaborator, is_assumed: bool) -> Term:
    scope = elaborator.scope
    check_ranges(node, lambda n: scope.knows(n) or scope.definition(n) or n in scope.numbers, not is_assumed)
    term = elaborator.typed(node, BOOL)
    check_constants(term, node.place, is_assumed)
    scope.refuse_random(term, node)
    if scope.setting or scope.context.current.sources:
        check_random_variables(term, node.place)
    return term
