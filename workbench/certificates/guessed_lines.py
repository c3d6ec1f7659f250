"""A statement does not record its `random` and `draw` lines. These are guesses, to be read back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import islice, product
from typing import NamedTuple

from ..faults import Place
from ..kernel.build import TRUE, as_range, ge, integer_range, is_integer, open_function, spine, variables
from ..kernel.sorts import REAL, Type
from ..kernel.statement import Statement
from ..kernel.terms import Lam, Op, Term, Var, lam, replace, subterms
from ..language.model.kinds import SEQUENCE
from ..language.model.randomness import LAW_MARK, Declared, RandomLine, Source, is_law
from ..language.model.sequences import components
from ..language.model.vectors import SPACE, dimensions_in
from ..language.printing.binder_printing import reduced
from ..language.printing.declarations import declared_names

NOWHERE = Place("<certificate>", 1, 1, 0, "")
_MOST_GUESSES = 4
_INDEX = Var("i#place")


class _Range(NamedTuple):
    """What an assumption says: all outcomes of the law meet a condition, perhaps at some places."""

    law: Var
    outcome: Var
    condition: Term
    places: Term | None


def _range(assumption: Term) -> _Range | None:
    places, rest = _at_places(assumption)
    match rest:
        case Op("forall", (Lam(kind, Op("implies", (Op("carrier"), _))) as function,)):
            outcome = Var("#outcome", kind)
            guard, condition = function(outcome).children
            if isinstance(law := spine(guard.children[0])[0], Var) and is_law(law):
                inner, condition = _at_places(condition) if places is None else (places, condition)
                return _Range(law, outcome, condition, inner)
    return None


def _at_places(formula: Term) -> tuple[Term | None, Term]:
    match formula:
        case Op("forall", (Lam(kind, Op("implies")) as function,)) if kind == REAL:
            guard, rest = function(_INDEX).children
            if as_range(places := lam(_INDEX, guard)) is not None:
                return places, rest
    return None, formula


def is_unwritable(assumption: Term) -> bool:
    """Whether it says where a random variable lies or that a mean exists, as only the reader can."""
    return _says_mean_exists(assumption) or _range(assumption) is not None


def _says_mean_exists(assumption: Term) -> bool:
    last = assumption
    while isinstance(last, Op) and last.name in ("forall", "implies"):
        last = open_function(last.args[0])[1] if last.name == "forall" else last.args[1]
    return isinstance(last, Op) and last.name == "integrable"


def source_of(part: Term) -> Source | None:
    match part:
        case Op("mean" | "prob" | "integrable", (distribution, Lam(kind, _, hint))) if not distribution.loose:
            names = declared_names(distribution, hint)
            return Source(Var(",".join(names), kind), distribution) if names else None
    return None


def _sources(statement: Statement) -> list[Source]:
    """Each stands before those that are averaged directly inside its mean."""
    outer: dict[Source, list[Source]] = {}
    for part in subterms(*statement.parts):
        if (source := source_of(part)) is not None:
            outer.setdefault(source, [])
            if (inner := source_of(part.children[1].children[0])) not in (None, source):
                outer.setdefault(inner or source, []).append(source)
    with suppress(CycleError):
        return list(TopologicalSorter(outer).static_order())
    return list(outer)


def guessed_lines(statement: Statement) -> Iterator[tuple[RandomLine, ...]]:
    """At last without `draw` lines, since any mean can name its distribution itself."""
    sources = _sources(statement)
    draws = tuple(_draw(one) for one in sources if not any(map(is_law, one.distribution.free)))
    for lines in islice(_random_lines(statement, sources), _MOST_GUESSES):
        yield from dict.fromkeys(((*lines, *draws), lines))


def size_facts(line: RandomLine) -> list[Term]:
    """What the line may imply of the numbers of its draws."""
    laws = (source.distribution for source in line.sources)
    sizes = (law.args[1] for law in laws if isinstance(law, Op) and law.name in ("iid", "draws"))
    return [fact for size in sizes for fact in (is_integer(size), ge(size, 0))]


def _draw(source: Source) -> RandomLine:
    name = source.outcome.name
    match source.distribution:
        case Op("draws", (laws, size)):
            declared = Declared(name, laws(_INDEX), _INDEX, integer_range(1, size))
        case law:
            declared = Declared(name, law)
    return RandomLine("draw", (declared,), (source,), NOWHERE)


def _random_lines(statement: Statement, sources: Sequence[Source]) -> Iterator[tuple[RandomLine, ...]]:
    laws = [variable for variable in variables(statement.parts) if is_law(variable)]
    written = (one for one in statement.assumptions if not _says_mean_exists(one))
    ranges = [one for one in map(_range, written) if one is not None]
    sizes = dimensions_in(*statement.parts)
    if not laws:
        yield ()
        return
    names = laws[0].name.removeprefix(LAW_MARK).split(",")
    is_joint = len(laws) == 1 and all(
        one.outcome.name == ",".join(names) and one.distribution == laws[0]
        for one in sources
        if laws[0] in one.distribution.free
    )
    if is_joint and laws[0].type.name == "Dist" and _holds(kind := laws[0].type.args[0], len(names)):
        source = Source(Var(",".join(names), kind), laws[0])
        values = components(Var("#outcome", kind), len(names))
        options = [_joint(name, value, ranges, sizes) for name, value in zip(names, values, strict=True)]
        yield from ((RandomLine("random", one, (source,), NOWHERE),) for one in product(*options))
    named = [(name, law) for law in laws for name in law.name.removeprefix(LAW_MARK).split(",")]
    nesting = {one.outcome.name: place for place, one in enumerate(sources)}
    orders = dict.fromkeys((tuple(sorted(named, key=lambda pair: nesting.get(pair[0], 0))), tuple(named)))
    is_alike = len(laws) == 1 and laws[0].type.name == "Dist"
    apart = ([_independent(*pair, sources, ranges, sizes) for pair in order] for order in orders)
    for found in (one for options in apart for one in product(*options)):
        words = "random iid" if is_alike else "random independent"
        yield (RandomLine(words, tuple(one for one, _ in found), tuple(one for _, one in found), NOWHERE),)


def _holds(kind: Type, count: int) -> bool:
    return count == 1 or (kind.name == "Pair" and _holds(kind.args[1], count - 1))


def _sets(value: Term, condition: Term | None, sizes: Sequence[Term]) -> list[Term]:
    """Those that the value may have been declared in."""
    member = Var("#member", value.type)
    if condition is not None:
        return [reduced(Lam(value.type, lam(member, replace(condition, {value: member})).body, "x"))]
    return [*(SPACE(size) for size in sizes if value.type == SEQUENCE), Lam(value.type, TRUE, "x")]


def _joint(name: str, value: Term, ranges: Sequence[_Range], sizes: Sequence[Term]) -> list[Declared]:
    for one in ranges:
        is_family = one.places is not None and value.type.name == "Fun" and value.type.args[0] == REAL
        member = value(_INDEX) if is_family else value
        (members,) = _sets(member, one.condition, ())
        if one.outcome not in members.free:
            return [Declared(name, members, _INDEX if is_family else None, one.places)]
    return [Declared(name, members) for members in _sets(value, None, sizes)]


def _independent(
    name: str, law: Var, sources: Sequence[Source], ranges: Sequence[_Range], sizes: Sequence[Term]
) -> list[tuple[Declared, Source]]:
    own = next((one for one in ranges if one.law == law), None)
    source = next((one for one in sources if one.outcome.name == name and law in one.distribution.free), None)
    one_law = law(_INDEX) if law.type.name == "Fun" and law.type.args[0] == REAL else law
    if one_law.type.name != "Dist":
        return []
    value, places = Var("#outcome", one_law.type.args[0]), own.places if own else None
    if (
        source is not None
        and isinstance(source.distribution, Op)
        and source.distribution.name in ("iid", "draws")
    ):
        places = integer_range(1, source.distribution.args[1])
    return [
        (
            Declared(name, members, None if places is None else _INDEX, places),
            source or Source(Var(name, value.type), one_law),
        )
        for members in _sets(value, own.condition if own else None, sizes)
    ]
