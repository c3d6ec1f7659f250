"""The sign of a sine: sweep one period, or narrow down a frequency for each labeling."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice
from math import floor, gcd

from ...kernel.oracles.classes import FormulaClass, class_term
from ...kernel.oracles.waves import Waves, period_sweep, sweep, waves_of, witnessed_frequencies
from ...language.model.class_terms import number_text
from ...runtime.budget import check_time
from .findings import Bound, Bounds, Finding, Sample, counted, lower_bound

_QUICK_SWEEP_STEPS = 100_000
_MAX_SWEEP_STEPS = 10_000_000
_MAX_LABELINGS = 1 << 16
_SIZES_TRIED = (4, 8, 12)
_MAX_RANGES = 2000
_RANGES_SHOWN = 6

# An end of a range of t: (t, 0) if t belongs to it, and else (t, 1) at the start and (t, -1) at the stop.
_End = tuple[Fraction, int]
_Range = tuple[_End, _End]
_Stops = Mapping[int, tuple[int, int]]  # for each labeling a t that gives it, as a ratio


def _parameter_text(waves: Waves, t: Fraction) -> str:
    if t == 0:
        return "0"
    value, power = t * waves.unit, 1 - waves.pi_power
    top, _, bottom = number_text(value).partition("/")
    if power > 0:
        top = "pi" if top == "1" else f"{top}*pi"
    text = f"{top}/{bottom}" if bottom else top
    return text if power >= 0 else f"{text}/pi^{-power}".removesuffix("^1")


def _witness(sample: Sample, waves: Waves, stops: _Stops, labeling: int) -> dict[str, str]:
    (parameter,) = sample.formula.parameters
    return {parameter.name: _parameter_text(waves, Fraction(*stops[labeling]))}


def _keep_label(ranges: Sequence[_Range], rate: int, nonnegative: bool) -> Iterator[_Range]:
    """The parts of the ranges in which sin(pi*t*rate) is >= 0, or else is < 0."""
    speed, gap = abs(rate), int(not nonnegative)
    parity = int(nonnegative != (rate > 0))
    for start, stop in ranges:
        first = floor(start[0] * speed) - 1
        for k in range(first + (first + parity) % 2, floor(stop[0] * speed) + 1, 2):
            low, high = max(start, (Fraction(k, speed), gap)), min(stop, (Fraction(k + 1, speed), -gap))
            if low <= high:
                yield low, high


def _forced_ranges(
    waves: Waves, labeling: int, indices: Sequence[int], period: Fraction
) -> list[_Range] | None:
    """Where in [0, period) these points get their labels, unless the ranges are too many to follow."""
    ranges: list[_Range] = [((Fraction(0), 0), (period, -1))]
    for i in sorted(indices, key=lambda i: abs(waves.rates[i])):
        parts = _keep_label(ranges, waves.rates[i], labeling >> i & 1 != waves.flipped)
        if len(ranges := list(islice(parts, _MAX_RANGES + 1))) > _MAX_RANGES:
            return None
    return ranges


def _range_text(waves: Waves, start: _End, stop: _End) -> str:
    low, high = _parameter_text(waves, start[0]), _parameter_text(waves, stop[0])
    opening, closing = "(" if start[1] else "[", ")" if stop[1] else "]"
    return f"{{{low}}}" if start == stop else f"{opening}{low}, {high}{closing}"


def _obstacle(sample: Sample, waves: Waves, labeling: int, indices: Sequence[int]) -> str:
    """The frequencies that all labels but one leave; at each of them the last point gets the wrong label."""
    name = sample.formula.parameters[0].name
    if len(indices) == 1:
        label = 1 - (labeling >> indices[0] & 1)
        return f"At {sample.name(indices[0])} the sine is 0 for every {name}, so the label is {label}."
    period = Fraction(2, gcd(*(waves.rates[i] for i in indices)))
    options = []
    for last in reversed(indices):
        check_time()
        others = [i for i in indices if i != last]
        if ranges := _forced_ranges(waves, labeling, others, period):
            options.append((last, others, ranges))
    if not options:
        return f"No {name} in a whole period gives {sample.demands(labeling, indices)}."
    last, others, ranges = min(options, key=lambda option: len(option[2]))
    shown = [_range_text(waves, *ends) for ends in ranges[:_RANGES_SHOWN]]
    if len(ranges) > _RANGES_SHOWN:
        shown.append(counted(len(ranges) - _RANGES_SHOWN, "more range"))
    return (
        f"Giving {sample.demands(labeling, others)} forces {name} into {' or '.join(shown)}, modulo "
        f"{_parameter_text(waves, period)}. There {sample.name(last)} always gets "
        f"label {1 - (labeling >> last & 1)}."
    )


def _narrow_down(waves: Waves) -> _Stops:
    """Values of t for many labelings: split each stretch by the sign of each wave, slowest first."""
    stretches = [(Fraction(0), Fraction(2))]
    for rate in sorted({abs(rate) for rate in waves.rates if rate}):
        check_time()
        halves = []
        for low, high in stretches[: _MAX_LABELINGS // 2]:
            first = floor(low * rate)
            pieces = [
                (max(low, Fraction(k, rate)), min(high, Fraction(k + 1, rate)))
                for k in range(first, first + 3)
            ]
            widest = max(pieces[::2], key=lambda piece: piece[1] - piece[0])
            halves += [(a, b) for a, b in (widest, pieces[1]) if a < b]
        stretches = halves
    middles = (((low + high) / 2).as_integer_ratio() for low, high in stretches)
    return {waves.labeling(*stop): stop for stop in middles}


def labelings(sample: Sample) -> Iterator[Finding]:
    if (waves := waves_of(sample.formula, sample.points)) is None:
        return
    steps = 2 * sum(map(abs, waves.rates)) * sample.size
    if steps > _QUICK_SWEEP_STEPS:
        stops = _narrow_down(waves)
        values = tuple(Fraction(*stop) for stop in stops.values())
        theorem = witnessed_frequencies(sample.family, sample.members, values)
        reason = "Each labeling that is counted has a frequency that gives it, checked exactly."
        witness = partial(_witness, sample, waves, stops)
        yield Finding(sample, (theorem,), len(stops), sample.possible, reason, stops, witness=witness)
    if steps <= _MAX_SWEEP_STEPS:
        theorem, stops = period_sweep(sample.family, sample.members), sweep(waves)
        reason = (
            f"The labels repeat when the parameter grows by {_parameter_text(waves, Fraction(2))}, and "
            "change only where one of the sines is 0. Each such place in one period was tried, and a value "
            "between each two."
        )
        witness = partial(_witness, sample, waves, stops)
        count, obstacle = len(stops), partial(_obstacle, sample, waves)
        yield Finding(sample, (theorem,), count, count, reason, stops, witness=witness, obstacle=obstacle)


def dimension(data: FormulaClass, _known: Bounds) -> Iterator[Bound]:
    for ratio in (Fraction(2), Fraction(1, 2)):
        for size in _SIZES_TRIED:
            points = [(ratio**k,) * data.dimension for k in range(size + 1)]
            sample = Sample.of(class_term(data), list(filter(data.contains, points))[:size])
            finding = next(labelings(sample), None)
            if finding is None or not finding.shattered or sample.size < size:
                break
            yield lower_bound(finding)
        else:
            return
