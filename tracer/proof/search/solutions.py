"""Solving equations by trial and Newton's method, to find what algebra may have missed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import hypot, isfinite
from operator import mul

from tracer.core.tree import Formula
from tracer.proof.search.intervals import Value, add, middle, sign, size, subtract
from tracer.proof.search.probe import Point, Probe
from tracer.proof.setting import Setting

_WORK = 20_000  # operations
_MOST_STARTS = 40
_MOST_STEPS = 14
_WIGGLE = Fraction(1, 2**70)
_ARRIVED = 1e-11  # how far off a solution may still be
_SAME = 1e-6


class System:
    """Formulas that must all be 0."""

    def __init__(self, setting: Setting, zeros: Sequence[Formula]) -> None:
        self.zeros, self.probe = zeros, Probe(setting, zeros)

    def allows(self, point: Point) -> bool:
        """Whether everything has a value there, and may be 0 at it or right beside it."""
        gaps = self.probe.values(self.zeros, point)
        return gaps is not None and (not any(map(sign, gaps)) or self._has_arrived(point))

    def is_met_exactly(self, point: Point) -> bool:
        gaps = self.probe.values(self.zeros, point)
        return gaps is not None and all(sign(gap) == 0 for gap in gaps)

    def solutions(self) -> Iterator[Point]:
        probe, limit = self.probe, self.probe.work + _WORK
        for number, point in zip(range(_MOST_STARTS), probe.points(), strict=False):
            starts = [point]
            if number < len(probe.letters):
                starts += probe.roots(self.zeros[-1], probe.letters[number], point)
            for start in starts:
                if probe.work > limit:
                    return
                if (found := self._descend(start)) is not None:
                    yield found

    def _descend(self, start: Point) -> Point | None:
        point = {letter: Fraction(middle(x)) for letter, x in start.items()}
        for _ in range(_MOST_STEPS):
            # A simple number is tried as itself, since that is where a formula may have a hole.
            point = {letter: _simplest(x) for letter, x in point.items()}
            if self._has_arrived(point):
                return point
            if not (linear := self._linearised(point)):
                return None
            step = _shortest_step(*linear)
            if not (_ARRIVED / 10 < hypot(*step) < 1e12):
                return None
            point = {x: point[x] + Fraction(by) for x, by in zip(point, step, strict=True)}
        return None

    def _has_arrived(self, point: Point) -> bool:
        """A small gap is not enough: e^x is small far from any root. The step must be small."""
        if self.is_met_exactly(point):
            return True
        if not (linear := self._linearised(point)):
            return False
        rows = zip(*linear, strict=True)
        return all(sign(gap) == 0 or size(gap) < _ARRIVED * hypot(*row) for gap, row in rows)

    def _linearised(self, point: Point) -> tuple[list[Value], list[list[float]]] | None:
        """The gaps, and for each its slope by every letter."""
        if (gaps := self.probe.values(self.zeros, point)) is None:
            return None
        rows: list[list[float]] = [[] for _ in gaps]
        for letter, x in point.items():
            up, down = (
                self.probe.values(self.zeros, {**point, letter: add(x, step)})
                for step in (_WIGGLE, -_WIGGLE)
            )
            for row, gap, above, below in zip(rows, gaps, up or gaps, down or gaps, strict=True):
                # The gentler side, or a jump would pass for a steep slope.
                rise = min(subtract(above, gap), subtract(gap, below), key=size)
                row.append(middle(rise) / _WIGGLE if sign(rise) else 0.0)
        return (gaps, rows) if all(isfinite(hypot(*row)) for row in rows) else None


def are_same(a: Point, b: Point) -> bool:
    return all(abs(a[x] - b[x]) <= _SAME * (1 + abs(a[x])) for x in a if x in b)


def _simplest(x: Fraction) -> Fraction:
    simple = x.limit_denominator(10**4)
    return simple if abs(simple - x) < 10 * _ARRIVED else x


def _shortest_step(gaps: list[Value], rows: list[list[float]]) -> list[float]:
    """Meets each equation in turn, moving only in ways that keep the earlier ones met."""
    step = [0.0] * len(rows[0])
    used: list[list[float]] = []
    for gap, row in zip(gaps, rows, strict=True):
        fresh = row
        for way in used:
            overlap = sum(map(mul, fresh, way))
            fresh = [x - overlap * y for x, y in zip(fresh, way, strict=True)]
        if (length := hypot(*fresh)) > 1e-9 * hypot(*row):
            used.append(way := [x / length for x in fresh])
            distance = (middle(gap) + sum(map(mul, row, step))) / length
            step = [x - distance * y for x, y in zip(step, way, strict=True)]
    return step
