"""Which files are the chapters of a report, and in what order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...checking.library import Entry, Source

# The bundled chapters in the order of a course. Any other comes before the first that uses it, or else last.
_COURSE = (
    "concentration",
    "finite_classes",
    "sample_sizes",
    "first_examples",
    "tightest_fit",
    "vc_dimension",
    "halfspaces",
    "unions",
    "counting_step",
    "growth",
    "no_free_lunch",
    "ghost_sample",
    "fundamental_theorem",
    "inequalities",
    "products",
    "binomials",
    "means",
    "online_learning",
    "boosting",
    "optimisation",
    "tail_bounds",
    "rademacher",
    "model_selection",
    "beyond_classes",
    "guarantees",
)


def files_reached(sources: Iterable[Source]) -> list[Source]:
    """The files as they were given, but each after those that it uses."""
    ordered: dict[Source, None] = {}

    def visit(source: Source) -> None:
        if source not in ordered:
            for used in source.used.values():
                visit(used)
            ordered[source] = None

    for source in sources:
        visit(source)
    return list(ordered)


def chapters_of(entries: Sequence[Entry]) -> list[Source]:
    """A file of definitions alone has no entries, but the reader needs it."""
    given = dict.fromkeys(entry.source for entry in entries)
    return [source for source in files_reached(given) if source in given or not source.entries]


def bundled_chapters(entries: Sequence[Entry]) -> list[Source]:
    places = {name: place for place, name in enumerate(_COURSE)}
    return chapters_of(sorted(entries, key=lambda entry: places.get(entry.source.path.stem, len(places))))
