"""The numbers that stand for a computed one. They are values, so spelling never counts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from tracer.core.decimals import WIDE, round_at

_WIDEST_SPREAD = 50  # in last places. Values further apart differ by more than rounding.
_TRUSTED_DIGITS = 10  # past these, a calculator's or a float's digits are its own
_FINER_ROUNDINGS = 3


class Band(NamedTuple):
    low: Decimal
    high: Decimal


def within(number: Decimal, bands: Iterable[Band]) -> bool:
    return any(low <= number <= high for low, high in bands)


def gap(a: Decimal, b: Decimal) -> Decimal:
    return WIDE.subtract(a, b).copy_abs()


def are_close(a: Decimal, b: Decimal, digits: int) -> bool:
    size = max(Decimal(1), a.copy_abs(), b.copy_abs())
    return gap(a, b) <= WIDE.scaleb(WIDE.multiply(size, _WIDEST_SPREAD), -digits)


@dataclass(frozen=True)
class Precision:
    """How finely an answer of this `size` is written. A `new_weight` has the size of its step."""

    size: Decimal
    digits: int
    new_weight: Decimal | None = None

    @property
    def asked(self) -> int:
        """The last place that the paper keeps, as a power of ten."""
        return min(-self.digits, self.size.adjusted() + 1 - self.digits)

    @property
    def least(self) -> int:
        """The last place of the shortest answer that counts."""
        leading = self.size.adjusted()
        place = max(self.asked, min(0, leading - 2) if leading >= 0 else leading - 1)
        if self.new_weight is None:
            return place
        return max(place, min(Precision(self.new_weight, self.digits).least, leading))

    def bands(self, values: Iterable[Decimal], least: int | None = None) -> Iterator[Band]:
        """The values, the numbers between those that are close, and their roundings."""
        for low, high in self._spans(sorted(values)):
            finer = range(self.asked - _FINER_ROUNDINGS, self.asked + 1)
            ends = [low, high, *(round_at(end, place) for end in (low, high) for place in finer)]
            yield _padded(min(ends), max(ends))
            shorter = range(self.asked + 1, (self.least if least is None else least) + 1)
            for point in {round_at(end, place) for end in (low, high) for place in shorter}:
                yield _padded(point, point)

    def _spans(self, rising: list[Decimal]) -> list[Band]:
        spans: list[Band] = []
        for value in rising:
            if spans and are_close(spans[-1].high, value, self.digits):
                spans[-1] = Band(spans[-1].low, value)
            else:
                spans.append(Band(value, value))
        return spans


def _padded(low: Decimal, high: Decimal) -> Band:
    blur = WIDE.scaleb(max(low.copy_abs(), high.copy_abs()), -_TRUSTED_DIGITS)
    return Band(WIDE.subtract(low, blur), WIDE.add(high, blur))
