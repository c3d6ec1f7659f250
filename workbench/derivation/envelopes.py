"""Steps that help the prover from one value of the unknown to all that are larger.

A polynomial is at most a multiple of its leading term, and a logarithm lies below its tangent. What is
left then falls as the unknown grows, summand by summand. The steps are only proposed here.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from ..kernel import build
from ..kernel.oracles.expansion import summands
from ..kernel.terms import Num, Op, Term, Var, replace, subterms
from ..language.operators import LOGS
from ..search.counterexamples.round_numbers import magnitude
from .claim_text import Have
from .threshold import centre, numeral

_SPARE_DIGITS = 12
_FAR = Fraction(10**30)


def polynomial_sums(term: Term, x: Var) -> Iterator[tuple[Term, Term, Term]]:
    """Each sum with a power of `x` that stands in a logarithm or a product, and its two summands."""
    for outer in subterms(term, under_binders=False):
        if isinstance(outer, Op) and outer.name in (*LOGS, "mul", "div", "pow"):
            for part in outer.args[:1] if outer.name in ("div", "pow") else outer.args:
                if isinstance(part, Op) and part.name == "add" and x in part.free:
                    a, b = part.args
                    lead, rest = (a, b) if x in a.free else (b, a)
                    if _is_polynomial(part, x):
                        yield part, lead, rest


def _is_polynomial(term: Term, x: Var) -> bool:
    if x not in term.free or term == x:
        return True
    if not isinstance(term, Op) or (term.name in ("pow", "div") and x in term.args[1].free):
        return False
    return term.name in ("add", "mul", "div", "pow") and all(_is_polynomial(arg, x) for arg in term.args)


def _above(term: Term, x: Var, start: Fraction) -> Term | None:
    """A short number just above the term's value at `start`."""
    value = centre(replace(term, {x: Num(start)}), whole=False)
    if not value:
        return None
    step = Fraction(10) ** (magnitude(value) - max(magnitude(start), 0) - _SPARE_DIGITS)
    return numeral((ceil(value / step) + 1) * step)


def steps_from(inequality: Op, x: Var, start: Fraction) -> list[Have]:
    """The last of them, with the ones it names, should give the inequality for x >= start."""
    if start <= 0:
        return []
    steps: list[Have] = []
    absorbed: dict[Term, Term] = {}
    facts: list[int] = []
    for total, lead, _ in polynomial_sums(inequality, x):
        if total not in absorbed and (factor := _above(total / lead, x, start)) is not None:
            absorbed[total] = factor * lead
            facts.append(len(steps))
            steps.append(Have(build.le(total, factor * lead)))
    small = inequality.args[inequality.name in ("ge", "gt")]
    logs = [t for t in subterms(small, under_binders=False) if isinstance(t, Op) and t.name in LOGS]
    tangents: dict[Term, int] = {}
    for log in (log for log in logs if x in log.free):
        plain = replace(log, absorbed)
        height = _above(plain, x, start)
        slope = _above(replace(plain, {x: x * Num(1 + 1 / _FAR)}) * Num(_FAR) - plain * Num(_FAR), x, start)
        if height is None or slope is None:
            continue
        if plain != log:
            steps.append(Have(build.le(log, plain), tuple(facts)))
        line = height + slope * (x / Num(start) - 1)
        steps.append(Have(build.le(plain, line)))
        if plain != log:
            steps.append(Have(build.le(log, line), (len(steps) - 2, len(steps) - 1)))
        tangents[log] = len(steps) - 1
    if tangents:
        facts = list(tangents.values())
    elif absorbed:
        facts.append(len(steps))
        steps.append(Have(replace(inequality, absorbed)))
    parts = [part for part in summands(small) if x in part.free]
    if len(parts) > 1 and x not in inequality.args[inequality.name in ("le", "lt")].free:
        facts = []
        for part in parts:
            if (height := _above(part, x, start)) is not None:
                by = tuple(index for log, index in tangents.items() if log in subterms(part))
                facts.append(len(steps))
                steps.append(Have(build.le(part, height), by))
    return [*steps, Have(inequality, tuple(facts))] if steps else []
