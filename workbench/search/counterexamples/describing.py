"""A counterexample in words and numbers that a reader can recompute."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from flint import arb, ctx, fmpq, fmpz

from ...kernel import build
from ...kernel.arithmetic import Number, Undecided
from ...kernel.evaluate import PRECISIONS, Evaluator, decide
from ...kernel.sorts import REAL
from ...kernel.statement import Statement
from ...kernel.terms import Num, Op, Term, replace
from ...kernel.verdict import Refuted
from ...kernel.worlds import World
from ...language.printing.plain_text import to_text
from ...results import Counterexample
from ..shapes import uses
from .opening import Opened, open_failure
from .round_numbers import without_zeros

_DIGITS = (4, 6, 9, 12, 16, 24, 40, 60)
_LONGEST_EXACT = 14


def describe(
    refuted: Refuted, original: Statement | None = None, plainly: Callable[[Term], Term] | None = None
) -> Counterexample:
    """The values of the real variables and witnesses, and of the sides of the comparisons that fail.

    `plainly` gives another form of a side that cannot be evaluated as it is written.
    """
    opened, world = open_failure(refuted.statement), refuted.world
    values: list[tuple[str, str]] = []
    for variable in build.variables([*refuted.statement.parts, *opened.parts]):
        value = refuted.terms.get(variable)
        if value is not None and value.type == REAL:
            values.append((variable.name, number_text(value)))
        elif variable.type == REAL and (text := value_text(variable, world)) is not None:
            values.append((variable.name, text))
    sides: dict[str, str] = {}
    explanation = ""
    for comparison in _comparisons(_as_written(opened, original), refuted):
        at_point = [replace(side, refuted.terms) for side in comparison.args]
        if None in (texts := _distinct_texts(at_point, world)) and plainly is not None:
            texts = _distinct_texts(at_point := list(map(plainly, at_point)), world)
        for side, text in zip(comparison.args, texts, strict=True):
            if text is not None and not isinstance(side, Num) and (name := to_text(side)) != text:
                sides[name] = text
        if texts[0] is not None and texts[0] == texts[1]:
            gap = value_text(at_point[0] - at_point[1], world)
            if gap not in (None, "0"):
                sides[to_text(comparison.args[0] - comparison.args[1])] = str(gap)
            elif comparison.name in ("lt", "gt"):
                explanation = "The two sides are equal there, and the inequality is strict."
    return Counterexample(tuple(values), tuple(sides.items()), explanation=explanation)


def _as_written(opened: Opened, original: Statement | None) -> Term:
    """The part that denies the conclusion, with its defined names if it can be had with them."""
    written = opened.parts[-1] if original is None else open_failure(original).parts[-1]
    is_same = uses(build.COMPARISONS, written) and written.free == opened.parts[-1].free
    return written if is_same else opened.parts[-1]


def number_text(number: Term) -> str:
    return _exact_text(number.value) if isinstance(number, Num) else to_text(number)


def value_text(term: Term, world: World | None = None) -> str | None:
    """The value of a number: exact if that is short, else after ≈. None if it cannot be told."""
    return _distinct_texts([term], world or World())[0]


def _comparisons(formula: Term, refuted: Refuted) -> Iterator[Op]:
    """The comparisons to which a formula in the opened failure owes its truth."""
    match formula:
        case Op("not", (inner,)):
            yield from _comparisons(inner, refuted)
        case Op("and", args):
            for arg in args:
                yield from _comparisons(arg, refuted)
        case Op("or", args):
            truths = [decide(replace(arg, refuted.terms), refuted.world) for arg in args]
            if (best := True if True in truths else None) in truths:
                yield from _comparisons(args[truths.index(best)], refuted)
        case Op("ite", (condition, then, otherwise)):
            if (truth := decide(replace(condition, refuted.terms), refuted.world)) is not None:
                yield from _comparisons(then if truth else otherwise, refuted)
        case Op(name, args) if name in build.COMPARISONS and args[0].type == REAL:
            yield formula


def _distinct_texts(terms: Sequence[Term], world: World) -> list[str | None]:
    """The values, with the fewest digits that tell them apart."""
    numbers = [_evaluate(term, world) for term in terms]
    for digits in _DIGITS:
        rounded = [None if number is None else _decimal(number, digits) for number in numbers]
        if len(set(rounded)) == len(rounded):
            break
    else:
        digits = _DIGITS[0]
    return [None if number is None else _text(number, digits) for number in numbers]


def _evaluate(term: Term, world: World) -> Number | None:
    for precision in PRECISIONS[1:]:
        try:
            with ctx.workprec(precision):
                value = Evaluator(world).value(term)
        except Undecided:
            continue
        if isinstance(value, fmpq) or (isinstance(value, arb) and value.rel_accuracy_bits() > 220):
            return value
    return None


def _text(number: Number, digits: int) -> str:
    if isinstance(number, fmpq) and number.height_bits() < 20_000:
        exact = _exact_text(Fraction(int(number.p), int(number.q)))
        # A fraction is no help beside a decimal that differs from it in a late digit.
        divisor = without_zeros(int(number.q))[0] if "/" in exact else 1
        readable = divisor in (1, 2, 4, 5) or (divisor <= 100 and digits == _DIGITS[0])
        if readable and len(exact) <= max(_LONGEST_EXACT, digits):
            return exact
    return f"≈ {_decimal(number, digits)}"


def _decimal(number: Number, digits: int) -> str:
    if number == 0:
        return "0"
    with ctx.workprec(PRECISIONS[1]):
        size = abs(arb(number))
        # Logarithms, since a value may have more digits than fit in memory.
        logarithm = size.log() / arb(10).log()
        power = int(logarithm.mid().floor().unique_fmpz() or 0)
        leading = (arb(10) ** (logarithm - power + digits - 1) + 0.5).mid().floor().unique_fmpz()
    text, sign = str(leading), "-" if number < 0 else ""
    if len(text) > digits:
        text, power = text[:digits], power + 1
    if not -5 < power < max(digits, 6):
        return f"{sign}{text[0]}.{text[1:]}*10^{fmpz(power) if power > 0 else f'({fmpz(power)})'}"
    if power < 0:
        return f"{sign}0.{'0' * (-power - 1)}{text}"
    whole = power + 1
    return sign + (f"{text[:whole]}.{text[whole:]}" if whole < digits else text.ljust(whole, "0"))


def _exact_text(value: Fraction) -> str:
    """A number as the claim language reads it: 1/10, 2.718, 10^65, 3/10^20."""
    if value < 0:
        return f"-{_exact_text(-value)}"
    if value.denominator == 1:
        return _whole_text(value.numerator)
    places = next((n for n in range(2, 30) if 10**n % value.denominator == 0), None)
    if places and value.numerator > 20 and Fraction(1, 10**4) < value < 10**9:
        digits = str(int(value * 10**places)).rjust(places + 1, "0")
        return f"{digits[:-places]}.{digits[-places:]}".rstrip("0")
    bottom = _whole_text(value.denominator)
    return f"{_whole_text(value.numerator)}/{f'({bottom})' if '*' in bottom else bottom}"


def _whole_text(whole: int) -> str:
    digits, zeros = without_zeros(whole) if whole else (0, 0)
    if zeros > 5:
        return f"10^{zeros}" if digits == 1 else f"{fmpz(digits)}*10^{zeros}"
    if whole.bit_count() == 1 and whole > 2**20:
        return f"2^{whole.bit_length() - 1}"
    return str(fmpz(whole))
