"""The pictures that go with a claim, or with an answer about a class."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from hashlib import sha256
from html import escape
from time import monotonic
from typing import TYPE_CHECKING

from ..classes import answers
from ..classes.class_results import ClassResult, GrowthResult, ShatterResult
from ..faults import InputError
from ..kernel.build import rational
from ..kernel.oracles.classes import FormulaClass, class_data, listed_points
from ..kernel.terms import Op, Term, op, subterms
from ..language.elaboration.standalone import read_class, read_points
from ..language.model.claims import Claim
from ..runtime.budget import OutOfTime
from ..runtime.pool import WorkerFailed, run_limited
from .drawing import class_scenes as scenes
from .drawing.style import clipped, letter
from .figures import figure_bytes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_PICTURES = 3
_LEAST_ROWS, _MOST_ROWS = 8, 20
_USUAL_DIMENSION = 3
_NOT_DRAWN = (InputError, OutOfTime, WorkerFailed)


@dataclass(frozen=True)
class Picture:
    """`caption` is plain text. `key` keeps the ids of equal pictures on one page apart."""

    caption: str
    draw: Callable[[], Figure]
    key: str = ""

    def svg(self) -> str:
        """An element to stand in a page. It is as wide as its container, up to its own size."""
        text = figure_bytes(self.draw(), "svg", outlines=False).decode()
        # Matplotlib's style sheet would apply to the whole page.
        text = re.sub(r"<(metadata|style)\b.*?</\1>", "", text[text.index("<svg") :], flags=re.DOTALL)
        prefix = "p" + sha256((self.key + text).encode()).hexdigest()[:8]
        head, body = re.sub(r"<[^>]*>\s*", lambda tag: _compact(tag[0].strip(), prefix), text).split(">", 1)
        box = head.split('viewBox="')[1].split('"')[0]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" role="img" stroke-linejoin="round" '
            f'aria-label="{escape(self.caption)}" '
            f'style="width:100%;height:auto;max-width:{box.split()[2]}pt">{body}'
        )

    def pdf(self) -> bytes:
        return figure_bytes(self.draw(), "pdf")


def _compact(tag: str, prefix: str) -> str:
    tag = re.sub(r'^<g id="[^"]*"', "<g", " ".join(tag.split())).replace("xlink:href", "href")
    tag = re.sub(
        r"font-family: [^;\"]*?((?:sans-serif|monospace))(?=[;\"])", r"font-family: 'DejaVu Sans', \1", tag
    )
    tag = tag.replace("'DejaVu Sans', monospace", "monospace")
    tag = re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}", tag)
    return re.sub(r"(\.\d\d)\d+", r"\1", tag)


def pictures_for(claim: Claim, timeout: float) -> list[Picture]:
    """What can be drawn of the claim, with `timeout` seconds for all the searches."""
    pictures: dict[str, Picture] = {}
    deadline = monotonic() + timeout
    for make in list(_makers(claim))[:_MAX_PICTURES]:
        with suppress(*_NOT_DRAWN):
            picture = make(deadline - monotonic())
            pictures[picture.caption] = replace(picture, key=f"{claim.name}:{claim.place.line}")
    return list(pictures.values())


def _makers(claim: Claim) -> Iterator[Callable[[float], Picture]]:
    """For each thing worth drawing, a function of the seconds that it may take."""
    parts = [part for part in subterms(claim.show.term) if isinstance(part, Op)]
    if any(part.name == "prob" for part in parts):
        yield lambda _: _sample_size_picture(claim)
        return
    makers: dict[object, Callable[[float], Picture]] = {}
    for part in parts:
        match part:
            case Op("shatters" | "labelings", (family, members)) if class_data(family) and not members.loose:
                if points := listed_points(members):
                    makers[family, points] = partial(_searched, scenes.labelings_scene, (family, points))
            case Op("vc" | "vc_finite", (family,)) if class_data(family):
                makers[family] = partial(_searched, scenes.shattered_scene, (family,))
            case Op("growth", (family, size)) if class_data(family):
                largest = min(max(int(rational(size) or 0), _LEAST_ROWS), _MOST_ROWS)
                makers[family, "growth"] = partial(_searched, answers.growth, (family, largest))
            case Op("growth", (family, _)) if not family.loose:
                makers["sauer"] = partial(_sauer_picture, claim, family)
    yield from makers.values()


def _searched(
    search: Callable[..., scenes.Scene | GrowthResult | None], arguments: tuple[object, ...], seconds: float
) -> Picture:
    found = run_limited(search, arguments, seconds)
    if found is None:
        raise InputError("nothing was proved that could be drawn")
    return _growth_picture(found) if isinstance(found, GrowthResult) else _labelings_picture(found)


def _labelings_picture(scene: scenes.Scene) -> Picture:
    from .drawing.labelings import labelings_figure, summary, window

    window(scene)
    caption = f"{summary(scene)}. Discs have label 1 and squares label 0."
    if scene.formula:
        caption += " In each panel, one classifier gives label 1 to the shaded part."
    if scene.missing:
        caption += " No classifier gives a labeling that is crossed out."
    return Picture(caption, partial(labelings_figure, scene))


def _growth_picture(result: GrowthResult) -> Picture:
    from .drawing.growth_curves import growth_figure

    if not result.rows:
        raise InputError("no bound on the growth function was proved")
    against = "2ⁿ" if result.rows[0].sauer is None else "Sauer's bound and 2ⁿ"
    caption = f"The most labelings that {clipped(result.family)} gives to n points, against {against}."
    return Picture(caption, partial(growth_figure, result))


def _sauer_picture(claim: Claim, family: Term, _seconds: float) -> Picture:
    from .drawing.growth_curves import sauer_figure
    from .drawing.sample_sizes import stated_value

    stated = stated_value(op("vc", family), claim.statement)
    dimension = _USUAL_DIMENSION if stated is None else int(rational(stated) or 0)
    if not 1 <= dimension <= _MOST_ROWS:
        raise InputError("the dimension is too large or too small to draw")
    caption = f"Sauer's bound on the labelings of n points at VC dimension {dimension}, against 2ⁿ."
    return Picture(caption, partial(sauer_figure, dimension))


def _sample_size_picture(claim: Claim) -> Picture:
    from .drawing.growth_curves import MARGINS, sample_size_figure
    from .drawing.sample_sizes import requirement_of

    size = requirement_of(claim.statement)
    if size is None or not (size(MARGINS, 0.01) > 0).any():
        raise InputError("the claim assumes no sample size in a margin and a confidence")
    margin, confidence = letter(size.margin.name), letter(size.confidence.name)
    heading = "The sample size m₀ that the claim assumes" + (size.chosen and f", at {clipped(size.chosen)}")
    caption = f"{heading}, against {margin} and {confidence}. The axes are logarithmic."
    return Picture(caption, partial(sample_size_figure, size, margin, confidence, heading))


def picture_of(result: ClassResult, timeout: float) -> Picture:
    """The picture of an answer. Where there is none, InputError says why."""
    if isinstance(result, GrowthResult):
        return _growth_picture(result)
    if isinstance(result, ShatterResult):
        return _labelings_picture(_scene_of(result))
    family = read_class(result.family)
    try:
        if not result.shattered_set:
            return _searched(scenes.shattered_scene, (family,), timeout)
        points = read_points(", ".join(f"({', '.join(point)})" for point in result.shattered_set))
        return _searched(scenes.labelings_scene, (family, scenes.part_to_draw(points)), timeout)
    except (OutOfTime, WorkerFailed) as fault:
        raise InputError(str(fault)) from None


def _scene_of(result: ShatterResult) -> scenes.Scene:
    names, formula = result.points, None
    scenes.require_small(len(names), 1)
    with suppress(InputError):  # an array has no text that reads back
        data = class_data(read_class(result.family))
        formula = data if isinstance(data, FormulaClass) else None
    points: tuple[tuple[Fraction, ...], ...] = ()
    with suppress(InputError):
        points = read_points(", ".join(names))
    if len(points) != len(names):  # the columns of a table, known by their names
        points, formula = tuple((Fraction(index),) for index in range(len(names))), None
    scenes.require_small(len(points), len(points[0]))
    every = (f"{labeling:0{len(names)}b}" for labeling in range(2 ** len(names)))
    occurring = result.witnesses if result.count is None else (k for k in every if k not in result.missing)
    members = {labeling: result.witnesses.get(labeling, {}) for labeling in occurring}
    return scenes.Scene(result.family, formula, points, names, members, result.missing)
