"""Exact numerals, read and written at sizes where `int` and `str` refuse."""

from __future__ import annotations

from fractions import Fraction

from flint import fmpz

from ...faults import InputError, Place

MAX_DIGITS = 100_000
_PLAIN_ZEROS = 9


def read_numeral(text: str, place: Place) -> Fraction:
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    scale = fmpz(exponent.lstrip("+") or "0")
    if len(mantissa) + abs(scale) > MAX_DIGITS:
        raise InputError(
            f"this numeral has more than {MAX_DIGITS} digits; write it as a power, `10^…`", place
        )
    return int(fmpz(whole + decimals)) * Fraction(10) ** (int(scale) - len(decimals))


def decimal_text(value: Fraction, scientific: bool) -> str | None:
    """The digits of a number that is not negative, or None if they never end."""
    places = value.denominator.bit_length()
    scaled, remainder = divmod(fmpz(value.numerator) * fmpz(10) ** places, fmpz(value.denominator))
    if remainder:
        return None
    padded = str(scaled).rjust(places + 1, "0")
    whole, decimals = padded[:-places], padded[-places:].rstrip("0")
    if scientific and whole == "0" and len(decimals) - len(decimals.lstrip("0")) > _PLAIN_ZEROS:
        return f"{decimals.lstrip('0')}e-{len(decimals)}"
    if scientific and not decimals and (zeros := len(whole) - len(whole.rstrip("0"))) > _PLAIN_ZEROS:
        return f"{whole[:-zeros]}e{zeros}"
    return f"{whole}.{decimals}" if decimals else whole
