"""The parameters of a bound, and its exact solution at given values. It runs in a worker."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace as amended
from fractions import Fraction
from math import log
from typing import NamedTuple

from flint import fmpz
from markupsafe import Markup

from ...derivation.deriving import General, answer_from, in_general
from ...derivation.question import Question, limits_on, read_question
from ...derivation.result import Derivation
from ...derivation.sentences import math
from ...derivation.targets import Target
from ...kernel import build
from ...kernel.evaluate import decide
from ...kernel.oracles.classes import world_of
from ...kernel.sorts import REAL
from ...kernel.terms import Term, Var
from ...language.elaboration.standalone import read_claim
from ...language.printing.latex_printing import to_latex
from ...language.syntax.latex_math import TEXT_ESCAPES
from ...report.derivation import as_latex
from ...report.document.mathml import to_mathml
from ...report.drawing.style import letter
from .jobs import News
from .panels import TEMPLATES
from .size_curves import size_curve

_ROUND = ("1", "1.2", "1.5", "2", "2.5", "3", "4", "5", "6", "7", "8", "9")
# Where a slider starts. Any other count starts at 10, and any other number at 1.
_USUAL = {"eps": 0.1, "delta": 0.05, "gamma": 0.1, "K": 1000, "m": 1000, "n": 1000, "N": 1000, "T": 1000}
_SHARES = ("eps", "delta")
_UNESCAPED = {command: character for character, command in TEXT_ESCAPES.items()}
_ESCAPE = re.compile("|".join(map(re.escape, _UNESCAPED)))


class Asked(NamedTuple):
    target: str
    unknown: str | None
    assume: str
    stated: Target | None  # what the library says of the target

    def read(self, at: str = "") -> Question:
        return read_question(self.target, self.unknown, self.assume, at, self.stated)


class Bound(NamedTuple):
    asked: Asked
    steps: Derivation
    general: General
    shown: News


def validate(asked: Asked) -> None:
    asked.read()


def _conditions(question: Question, steps: Derivation) -> list[Term]:
    names = [variable.name for variable in build.variables([question.inequality, *question.assumptions])]
    return [read_claim(text, numbers=names).show.term for text in steps.conditions]


def _prose(latex: str) -> Markup:
    """A sentence in LaTeX, typeset."""
    pieces = re.split(r"(?<!\\)\$", latex)
    return Markup().join(
        to_mathml(piece) if index % 2 else _ESCAPE.sub(lambda found: _UNESCAPED[found[0]], piece)
        for index, piece in enumerate(pieces)
    )


def prepared(asked: Asked, steps: Derivation) -> Bound:
    question = asked.read()
    conditions = _conditions(question, steps)
    added = list(map(to_latex, conditions))
    html = TEMPLATES.get_template("steps.html").render(
        result=steps,
        prose=_prose,
        assumed=[premise for premise in steps.latex_premises if premise not in added],
        conditions=added,
    )
    names = build.variables([question.inequality, *question.assumptions])
    others = [name for name in names if name != question.unknown]
    has_size = all(name.type == REAL for name in names)
    shown = {
        "html": html,
        "latex": as_latex(steps) if steps.steps else None,
        "parameters": _parameters(others, [*question.assumptions, *conditions]) if has_size else None,
    }
    return Bound(asked, steps, in_general(question) if steps.steps else General(), shown)


def _parameters(names: Sequence[Var], premises: Sequence[Term]) -> list[News]:
    """Each with the stops of its slider, and a first value that the premises allow if one of these does."""
    found, chosen = [], dict[Var, Fraction]()
    for name in sorted(names, key=lambda name: (*_SHARES, name.name).index(name.name)):
        limits = limits_on(name, premises)
        whole = build.is_integer(name) in limits
        stops = _stops(name, whole, [limit for limit in limits if limit.free == {name}])
        usual = _USUAL.get(name.name, 10 if whole else 1)
        nearest = sorted(stops, key=lambda stop: abs(log(abs(float(stop)) / usual))) or ["1"]
        joint = [limit for limit in limits if limit.free <= {name, *chosen}]
        first = next((v for v in nearest if _allow(joint, chosen | {name: Fraction(v)})), nearest[0])
        chosen[name] = Fraction(first)
        found.append({"name": name.name, "sign": letter(name.name), "stops": stops, "value": first})
    return found


def _stops(name: Var, whole: bool, limits: Sequence[Term]) -> list[str]:
    powers = range(7) if whole else range(-3, 0) if name.name in _SHARES else range(-3, 4)
    for scale, sign in ((powers, ""), (range(-4, 10), ""), (range(-3, 4), "-")):
        texts = (f"{float(f'{sign}{digits}e{power}'):.10g}" for power in scale for digits in _ROUND)
        if stops := [text for text in texts if _allow(limits, {name: Fraction(text)})]:
            return sorted(stops, key=float)
    return []


def _allow(formulas: Sequence[Term], values: Mapping[Var, Fraction]) -> bool:
    return decide(build.conj(*formulas), world_of(dict(values))) is not False


def sized(bound: Bound, at: str, along: str, ends: tuple[float, float] | None) -> News:
    """What `derive --at` says, and a curve between these values of one parameter."""
    question, steps, minimum = bound.asked.read(at), bound.steps, bound.general.minimum
    valued, place = answer_from(bound.general, question), minimum[0] if minimum else None
    relation, value = ("<=", valued.greatest) if valued.value is None else (">=", valued.value)
    text = str(fmpz(value)) if isinstance(value, int) else value
    size = text and math(question.unknown, r"\approx" if question.minimise else relation, text)[1]
    remarks = tuple(dict.fromkeys((*valued.latex_remarks, *steps.latex_remarks)))
    curve = text and ends and size_curve(question, Var(along), ends, float(text), relation == ">=", place)
    html = TEMPLATES.get_template("size.html").render(
        size=size and to_mathml(size),
        value=text,
        result=valued,
        prose=_prose,
        curve=curve,
        across=letter(along),
        up=letter(question.unknown.name),
    )
    return {
        "html": html,
        "latex": as_latex(amended(steps, latex_remarks=remarks)) if steps.steps else None,
    }
