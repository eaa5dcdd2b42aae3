"""The rule of marking: which numbers are right for a question."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property

from tracer.core.decimals import WIDE, round_at
from tracer.tutor.asked import Asked
from tracer.tutor.bands import Band, Precision, are_close, gap, within
from tracer.tutor.rerun import UNCHANGED, Change
from tracer.tutor.rounding import mixed_results, rough_results, steady_results

_SMALL = Decimal("0.05")  # below this, a bare 0 may be a rounding and not a claim
_MIXTURE_REACH = 3  # times the spread of the steady habits


class Right:
    """Where sound working leads, from the paper's numbers or from those of a `change`.

    The bands come in tiers, each dearer to find than the last, so that most answers need one.
    """

    def __init__(self, asked: Asked, change: Change = UNCHANGED) -> None:
        self.asked, self.change, self.value = asked, change, asked.value(change)
        self._old = old = asked.before_update(change)
        self._digits, origin = asked.lesson.digits, old or Decimal(0)
        size = gap(self.value.written, origin) or gap(self.value.exact, origin)
        self.precision = Precision(size, self._digits, None if old is None else self.value.written)

    def __contains__(self, number: Decimal) -> bool:
        if within(number, self.plain):
            return True
        if self.asked.line is not None or not within(number, self._reach):
            return False
        if within(number, self._steady_bands):
            return True
        return within(number, self._around(self._mixture_reach)) and within(number, self._mixed)

    @property
    def bands(self) -> list[Band]:
        """Every right number, for a judge that can only compare."""
        more = [*self._steady_bands, *self._mixed] if self.asked.line is None else []
        return _merged([*self.plain, *more])

    @cached_property
    def plain(self) -> list[Band]:
        """The written value, the exact one, what lies between, and their roundings."""
        written, exact = self.value
        bands = self._around(self.value)
        if exact.adjusted() < written.adjusted() - 30:  # only rounding keeps the paper from 0
            bands.append(Band(Decimal(0), Decimal(0)))
        return bands

    def is_too_short(self, number: Decimal) -> bool:
        """Whether it is a rounding of the answer that leaves out too much to count."""
        if number == (self._old or 0):
            return self.precision.size < _SMALL
        places = range(self.precision.least, min(0, self.value.written.adjusted()) + 1)
        return any(round_at(value, place) == number for value in self.value for place in places)

    @cached_property
    def _reach(self) -> list[Band]:
        """Beyond this, more than rounding is at work."""
        written, exact = self.value
        size = WIDE.scaleb(max(Decimal(1), written.copy_abs()), -self._digits)
        reach = WIDE.multiply(size, 50)
        around = (Band(WIDE.subtract(x, reach), WIDE.add(x, reach)) for x in (written, exact))
        return [band for ends in around for band in (ends, *self._around(ends))]

    def _near(self, results: Iterable[Decimal]) -> list[Decimal]:
        """A 0 counts only where terms cancel, and not where a chance was rounded up to 1."""
        may_cancel = gap(*self.value) * 2 >= self.value.exact.copy_abs()
        near = (x for x in results if any(are_close(x, y, self._digits) for y in self.value))
        return [result for result in near if result or may_cancel]

    @cached_property
    def _steady(self) -> list[Decimal]:
        return [*self.value, *self._near(steady_results(self.asked, self.change))]

    @cached_property
    def _steady_bands(self) -> list[Band]:
        # What fixed places give is right, but does not vouch for the numbers between.
        rough = self._near(rough_results(self.asked, self.change))
        least = WIDE.scaleb(1, self.precision.least + 1)
        telling = (x for x in rough if gap(x, self._old or Decimal(0)) >= least)
        return [*self._around(self._steady), *(b for x in telling for b in self._around([x]))]

    @cached_property
    def _mixture_reach(self) -> Band:
        low, high = min(self._steady), max(self._steady)
        # Where terms cancel to 0, what rounding leaves of them has the paper's own places.
        last_place = self.precision.asked if self.value.written else -self._digits
        spread = max(gap(low, high), WIDE.scaleb(1, last_place))
        reach = WIDE.multiply(spread, _MIXTURE_REACH)
        return Band(WIDE.subtract(low, reach), WIDE.add(high, reach))

    @cached_property
    def _mixed(self) -> list[Band]:
        if self.asked.is_large or not are_close(*self.value, self._digits):
            return []
        results = self._near(mixed_results(self.asked, self.change))
        sample = [*self._steady, *(x for x in results if within(x, [self._mixture_reach]))]
        low, high = min(sample), max(sample)
        margin = WIDE.divide(gap(low, high), 3)  # a sample falls a little short of the extremes
        least, most = self._mixture_reach
        ends = max(least, WIDE.subtract(low, margin)), min(most, WIDE.add(high, margin))
        return self._around([*sample, *ends])

    def _around(self, values: Iterable[Decimal]) -> list[Band]:
        return list(self._moved_the_right_way(self.precision.bands(values)))

    def _moved_the_right_way(self, bands: Iterable[Band]) -> Iterator[Band]:
        """An update is judged by its change, so the old weight and all beyond it are cut off."""
        if (old := self._old) is None or old in self.value:
            yield from bands
            return
        speck = WIDE.scaleb(min(gap(value, old) for value in self.value), -1)
        above, below = WIDE.add(old, speck), WIDE.subtract(old, speck)
        for low, high in bands:
            if max(self.value) > old and high >= above:
                yield Band(max(low, above), high)
            if min(self.value) < old and low <= below:
                yield Band(low, min(high, below))


def _merged(bands: Iterable[Band]) -> list[Band]:
    merged: list[Band] = []
    for band in sorted(bands):
        if merged and band.low <= merged[-1].high:
            merged[-1] = Band(merged[-1].low, max(merged[-1].high, band.high))
        else:
            merged.append(band)
    return merged
