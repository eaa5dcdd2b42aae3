"""Numbers as people type them and as the paper prints them."""

from __future__ import annotations

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any

LONGEST_WRITTEN = 12
MOST_TYPED_DIGITS = 30
LARGEST_TYPED_EXPONENT = 100

MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,9})?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")


class Ratio(Decimal):
    """A number typed as a fraction. Its value outruns the exact digits; the paper has `written`."""

    typed: str
    written: Decimal
    _true: Fraction

    def __new__(cls, true: Fraction, typed: str = "") -> Ratio:
        ratio = super().__new__(cls, Context(64).divide(*true.as_integer_ratio()))
        ratio._true, ratio.typed = true, typed or str(true)
        ratio.written = Context(LONGEST_WRITTEN, ROUND_HALF_UP).plus(ratio)
        return ratio

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._true.as_integer_ratio()

    def __reduce__(self) -> Any:
        return Ratio, (self._true, self.typed)


def on_paper(number: Decimal) -> Decimal:
    return number.written if type(number) is Ratio else number


def spelt_alike(first: object, second: object) -> bool:
    """Equal, and with the same digits in every number: on paper, 2.0 is not 2."""
    return first is second or (first == second and repr(first) == repr(second))


def read_number(typed: str, largest_exponent: int = LARGEST_TYPED_EXPONENT) -> Decimal:
    """The number, with the digits that were typed. Raises ValueError, saying why, if it is none."""
    shown = typed if len(typed) < 40 else typed[:37] + "…"
    parts = [part.strip() for part in typed.translate(MINUS_SIGNS).split("/", 1)]
    top, *bottom = (_read_decimal(part, shown, largest_exponent) for part in parts)
    if not bottom:
        return top
    if not bottom[0]:
        raise ValueError(f'"{shown}" divides by 0')
    ratio = Ratio(Fraction(top) / Fraction(bottom[0]), "/".join(parts))
    _check_range(ratio, shown, largest_exponent)
    return ratio


def _read_decimal(text: str, shown: str, largest_exponent: int) -> Decimal:
    if _DECIMAL_COMMA.fullmatch(text):
        raise ValueError(f'"{shown}" has a comma; write decimals with a point, as in 0.5')
    if not _NUMBER.fullmatch(text):
        raise ValueError(f'"{shown}" is not a number; write a finite one, such as -1.2 or 1/3')
    number = Decimal(text)
    if len(number.as_tuple().digits) > MOST_TYPED_DIGITS:
        raise ValueError(f'"{shown}" has over {MOST_TYPED_DIGITS} digits; round it')
    _check_range(number, shown, largest_exponent)
    return number if number else number.copy_abs()


def _check_range(number: Decimal, shown: str, limit: int) -> None:
    if abs(number.adjusted()) > limit:
        raise ValueError(f'"{shown}" is out of range; sizes run from 1e-{limit} to 1e{limit}')


def plain(number: Decimal) -> str:
    """Its digits in ASCII, for programs."""
    number = on_paper(number)
    if -7 < number.adjusted() < 12 or not number:
        return f"{number:f}"
    return f"{number:e}".replace("e+", "e")


def pretty(number: Decimal) -> str:
    """Its digits with a true minus sign, for people."""
    return plain(number).replace("-", "−")
