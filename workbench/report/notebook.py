"""Results as HTML for Jupyter. Mathematics is MathML and pictures are SVG, so nothing is fetched or run."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from math import inf
from pathlib import Path

from markupsafe import Markup, escape

from ..checking.api import CheckResult
from ..checking.library import load
from ..classes.class_results import ClassResult, DimensionResult, GrowthResult, ShatterResult
from ..derivation.result import Derivation
from ..faults import InputError
from ..language.elaboration.standalone import read_claim
from ..language.model.claims import Claim
from ..language.printing.plain_text import statement_text
from ..results import ClaimResult, Counterexample
from ..simulation.simulation_results import Simulation
from .classes_text import growth_cells, shatter_headline
from .document import notation
from .document.blackboard import Blackboard
from .document.mathml import to_mathml
from .document.model import Line
from .document.rereading import Rereader
from .pictures import Picture, picture_of, pictures_for
from .simulation import least_size_text, row_cells, simulation_figure
from .text import harmless

_SECONDS = 5
_CLAIMS_WITH_PICTURES = 6
_MAX_ROWS = 40
_SIGNS = {"proved": "✓", "conditional": "(✓)", "refuted": "✗", "rejected": "✗", "unknown": "?", "error": "!"}
_STATEMENT = re.compile(r"(?:given (?P<given>.*?); )?(?:assume (?P<assume>.*); )?(?:show )?(?P<show>.*)")


def as_html(result: object) -> str | None:
    match result:
        case CheckResult(claims):
            parts = _checked(claims)
        case ClaimResult():
            parts = _checked([result])
        case Counterexample():
            parts = _counterexample(result)
        case Derivation():
            parts = _derivation(result)
        case ShatterResult() | DimensionResult() | GrowthResult():
            parts = _about_class(result)
        case Simulation():
            parts = _simulation(result)
        case _:
            return None
    # These classes keep MathJax from typesetting dollar signs in the user's text.
    return str(Markup('<div class="tex2jax_ignore mathjax_ignore">{}</div>').format(Markup().join(parts)))


def _text(text: str) -> Markup:
    return text if isinstance(text, Markup) else escape(harmless(text))


def _line(*parts: str, label: str = "") -> Markup:
    lead = [Markup("<b>{}</b>").format(_text(label))] if label else []
    return Markup("<p>{}</p>").format(Markup(" ").join([*lead, *map(_text, parts)]))


def _lines(texts: Iterable[str | None], label: str = "") -> Iterator[Markup]:
    return (_line(text, label=label) for text in texts if text)


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> Markup:
    def row(cells: Sequence[str], tag: str) -> Markup:
        cell = Markup(f'<{tag} style="text-align:left">{{}}</{tag}>')
        return Markup("<tr>{}</tr>").format(Markup().join(cell.format(_text(text)) for text in cells))

    shown = rows if len(rows) <= _MAX_ROWS else [*rows[: _MAX_ROWS - 2], ["…"], rows[-1]]
    body = Markup().join(row(cells, "td") for cells in shown)
    return Markup("<table>{}{}</table>").format(row(heading, "th") if heading else "", body)


def _code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(_text(text))


def _inline(line: Line) -> Markup:
    setters: dict[str, Callable[[str], Markup]] = {"math": partial(to_mathml, large=True), "code": _code}
    return Markup().join(setters.get(node.kind, _text)(node.text) for node in line)


def _typeset(text: str, claim: Claim | None = None) -> Markup:
    return _inline((Rereader(claim)(text),))


def _figure(picture: Picture) -> Markup:
    return Markup('<figure style="margin:1em 0">{}<figcaption>{}</figcaption></figure>').format(
        Markup(picture.svg()), picture.caption
    )


def _claims_behind(results: Sequence[ClaimResult]) -> Iterator[Claim | None]:
    """Each result's claim, read again from its file or else from its statement, if it still says the same."""
    in_files: dict[str, Claim] = {}
    for file in dict.fromkeys(result.file for result in results if not result.file.startswith("<")):
        with suppress(InputError, OSError):
            claims = (entry.claim for entry in load([Path(file)]))
            in_files |= {f"{file}:{c.place.line}:{c.name}": c for c in claims if isinstance(c, Claim)}
    for result in results:
        claim = in_files.get(f"{result.file}:{result.line}:{result.name}")
        if claim is None and (parts := _STATEMENT.fullmatch(result.statement or "")):
            with suppress(InputError):
                claim = read_claim(parts["show"], parts["assume"] or "", parts["given"] or "")
        yield claim if claim and statement_text(claim) == result.statement else None


def _checked(results: Sequence[ClaimResult]) -> Iterator[Markup]:
    room = _CLAIMS_WITH_PICTURES
    for index, (result, claim) in enumerate(zip(results, _claims_behind(results), strict=True)):
        yield Markup("<hr>" if index else "")
        name = [] if result.file.startswith("<") else [result.name]
        yield _line(*name, label=f"{_SIGNS[result.verdict]} {result.verdict}")
        yield from _statement(result, claim)
        yield from _lines([result.message if result.verdict != "proved" else None])
        if step := result.failed_step:
            yield _line(_typeset(step.formula, claim), label=f"Failed at line {step.line}:")
        if example := result.counterexample or (step and step.counterexample):
            yield from _counterexample(example, claim)
        yield from _lines([result.hint], "Try:")
        yield from _lines(result.cites, "Cites:")
        yield from _lines(result.notes, "Note:")
        if result.found_proof:
            yield Markup("<pre>{}</pre>").format(
                Markup("\n").join(map(_text, result.found_proof.splitlines()))
            )
        if claim and room and (pictures := pictures_for(claim, _SECONDS)):
            room -= 1
            yield from map(_figure, pictures)


def _statement(result: ClaimResult, claim: Claim | None) -> Iterator[Markup]:
    parts = _STATEMENT.fullmatch(result.statement or "")
    if claim is None or parts is None:
        yield from _lines([result.statement and _code(result.statement)])
        return
    yield from _lines([parts["given"]], "Given")
    yield from (_line(_inline(line), label=label) for label, line in notation.head(claim))
    yield _line(to_mathml(Blackboard.of(claim).text(claim.show.term), large=True), label="Show")


def _counterexample(example: Counterexample, claim: Claim | None = None) -> Iterator[Markup]:
    if pairs := dict([*example.values, *example.sides]):
        rows = [[_typeset(name, claim), value] for name, value in pairs.items()]
        yield _table(["Counterexample", "Value"], rows)
    yield from (_table(table[0], table[1:]) for table in example.tables)
    yield from _lines([example.explanation])


def _derivation(result: Derivation) -> Iterator[Markup]:
    yield from _lines([Markup("; ").join(map(to_mathml, result.latex_premises))], "Assume")
    rows = []
    for step in result.steps:
        sides = ("{}", *step.latex[1:]) if step.continues else step.latex
        rows.append([to_mathml(" ".join(sides), large=True), step.reason])
    if rows:
        yield _table([], rows)
    yield from _lines([result.message, result.at_values, *result.notes])
    yield from _lines([result.source], "Source:")


def _about_class(result: ClassResult) -> Iterator[Markup]:
    if isinstance(result, ShatterResult):
        yield _line(label=shatter_headline(result))
        yield from _lines(result.warnings, "Warning:")
        yield from _lines([result.reason])
        if result.obstacles:
            yield _table(["Missing", "Why"], list(result.obstacles.items()))
    elif isinstance(result, DimensionResult):
        yield _line(_dimension(result), "for", _code(f"H = {result.family}"))
        yield from _lines([result.lower_reason], "Lower bound:")
        yield from _lines([", ".join(islice(result.point_names, _MAX_ROWS))], "Shattered:")
        yield from _lines([result.upper_reason], "Upper bound:")
    else:
        yield _line(label=f"The growth function of {result.family}")
        yield _table(["n", "growth", "Sauer", "2ⁿ"], list(map(growth_cells, result.rows)))
    yield from _lines([str(read) for read in result.read], "Read:")
    yield from _lines(result.notes, "Note:")
    with suppress(InputError):
        yield _figure(picture_of(result, _SECONDS))


def _dimension(result: DimensionResult) -> Markup:
    name = r"\operatorname{VCdim}(\mathcal{H})"
    lower, upper = (r"\infty" if bound == inf else bound for bound in (result.lower or 0, result.upper))
    if result.settled:
        return to_mathml(f"{name} = {lower}")
    return to_mathml(rf"{name} \ge {lower}" if upper is None else rf"{lower} \le {name} \le {upper}")


def _simulation(result: Simulation) -> Iterator[Markup]:
    caption = "The probability that ERM fails, against the sample size."
    yield _figure(Picture(caption, partial(simulation_figure, result)))
    rows = [row_cells(row) for row in result.rows]
    yield _table(list(rows[0]), [list(row.values()) for row in rows])
    yield _line(result.rule, label="ERM:")
    yield _line(least_size_text(result), label="Least m:")
    if result.bound:
        yield _line(f"{result.m0}, from the bound", _typeset(result.bound), label="m₀:")
    yield from _lines([str(read) for read in result.read], "Read:")
    yield from _lines(result.notes)
    if result.rows[0].evidence:
        yield _line("Trials are evidence, not proof.")
