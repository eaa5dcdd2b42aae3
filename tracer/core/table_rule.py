"""The table rule, one line at a time, in decimals. This is what numpy's whole tables are held to.

Within a cell, sums and products are exact. Any other result is read off a calculator, with two
digits more than the lesson's. The cell's last line is rounded once, to its table's places.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import reduce

from tracer.core.decimals import WIDE, Pencil, calculate, round_at
from tracer.core.numbers import on_paper
from tracer.core.operations import OPERATIONS

SPARE_DIGITS = 2
EXACT_POWERS = (2, 3)  # which are products
# An exact sum can be of any length, as 1 + e^−900 is.
_LONGEST = Context(24, ROUND_HALF_UP, WIDE.Emin, WIDE.Emax)


class _Rounded(Decimal):
    """It keeps its `true` value, so that a cell which ends with it is not rounded twice."""

    true: Decimal


def _rounded(written: Decimal, true: Decimal) -> Decimal:
    if written == true:
        return bare(true)
    number = _Rounded(written)
    number.true = true
    return number


def bare(number: Decimal) -> Decimal:
    """With no zeros after its last decimal."""
    whole = number.to_integral_value()
    return (whole or Decimal(0)) if whole == number else WIDE.normalize(number)


def written_to(result: Decimal, places: int) -> Decimal:
    """What a table of so many places has in a cell whose last line gives this result."""
    true = result.true if isinstance(result, _Rounded) else on_paper(result)
    return round_at(true, -places) or Decimal(0)


def is_never_rounded(op: str) -> bool:
    return op in ("add", "subtract", "multiply") or OPERATIONS[op].keeps_digits


class TableRule:
    numeric = True

    def __init__(self, digits: int) -> None:
        self._calculator = Pencil(digits + SPARE_DIGITS)

    def number(self, value: Decimal) -> Decimal:
        return value

    def apply(self, op: str, operands: Sequence[Decimal], near_one: bool = False) -> Decimal:
        true = calculate(WIDE, op, list(map(on_paper, operands)))
        if is_never_rounded(op) or (op == "power" and operands[1] in EXACT_POWERS):
            return _rounded(_LONGEST.plus(true), true)
        return _rounded(self._calculator.round(true), true)

    def dot(self, left: Sequence[Decimal], right: Sequence[Decimal]) -> Decimal:
        products = (self.apply("multiply", pair) for pair in zip(left, right, strict=True))
        return reduce(lambda *pair: self.apply("add", pair), products)
