"""Trying formulas on numbers: their values at a point, the points worth trying, and roots."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count, pairwise
from random import Random

from tracer.core import operations
from tracer.core.tree import Formula, Number, Op, Tensor
from tracer.proof.search.intervals import (
    OPERATIONS,
    PI,
    NoValue,
    Value,
    add,
    by_decimals,
    divide,
    hull,
    multiply,
    sign,
    size,
    subtract,
)
from tracer.proof.setting import E, Setting, is_slope

Point = Mapping[Formula, Value]

_WIGGLE = Fraction(1, 2**50)
_BLUR = 1000  # wiggles: how far the slope between two points may be from the slope at one
_MOST_DRIFT = 1e-3
_HALVINGS = 48
_SMALLEST_JUMP = 1e-7  # a formula can also change sign by jumping over 0
_MOST_CONSTANTS = 8
_WHOLE = [Fraction(k) for k in (1, 2, 3)]
_TENTHS = [Fraction(k, 10) for k in range(1, 10)]
_LANDMARKS = [Fraction(k) for k in ("0", "0.001", "0.5", "1", "2", "4", "10", "100", "10000")]


class Probe:
    """`work` counts operations, so that a search is as long on every machine."""

    def __init__(self, setting: Setting, formulas: Sequence[Formula]) -> None:
        self.setting, self.letters, self.work = setting, setting.letters(formulas), 0
        reached = list(setting.reached(formulas))
        self._positive = list(dict.fromkeys(filter(setting.is_positive, reached)))
        written = dict.fromkeys(abs(Fraction(x.value)) for x in reached if isinstance(x, Number))
        near = [x + Fraction(k, 2) for x in list(written)[:_MOST_CONSTANTS] for k in (-1, 0, 1)]
        self._special = sorted({side * x for x in (*_LANDMARKS, *near) for side in (1, -1)})

    def values(self, formulas: Sequence[Formula], point: Point) -> list[Value] | None:
        """None if any has no value here, or if a name that should be above 0 is not."""
        place = _Place(self, point)
        with suppress(NoValue):
            if all(sign(place.value(name)) == 1 for name in self._positive):
                return [place.value(formula) for formula in formulas]
        return None

    def points(self) -> Iterator[Point]:
        """Small whole numbers first, since a reader will want to check the counterexample."""
        draw = Random(0)
        for attempt in count() if self.letters else [0]:
            shared = draw.choice(self._special)
            pools: tuple[Sequence[Fraction | int], ...] = (
                _WHOLE,
                _WHOLE + [-x for x in _WHOLE],
                [0, 0, 1, -1, 2],
                _TENTHS,
                [shared],
                self._special,
                _TENTHS + [-x for x in _TENTHS],
                [shared, -shared, 0, 1],
            )
            point = {x: Fraction(draw.choice(pools[attempt % len(pools)])) for x in self.letters}
            self.work += len(point)
            yield {x: abs(v) or _WHOLE[0] if x in self._positive else v for x, v in point.items()}

    def along(self, letter: Formula, point: Point) -> Iterator[Point]:
        """The point, with one letter taking each special value in turn."""
        return ({**point, letter: x} for x in self._special)

    def roots(self, zero: Formula, letter: Formula, point: Point) -> Iterator[Point]:
        """Places along one letter that are sure to be, or to hold, a root."""

        def at(x: Value) -> Value | None:
            found = self.values([zero], {**point, letter: x})
            return found[0] if found else None

        def side(x: Value) -> int | None:
            return None if (value := at(x)) is None else sign(value)

        sides = {x: side(x) for x in self._special}
        yield from ({**point, letter: x} for x in sorted(sides, key=abs) if sides[x] == 0)
        for low, high in pairwise(x for x in sides if sides[x] is not None):
            if not (below := sides[low]) or sides[high] != -below:
                continue
            for _ in range(_HALVINGS):
                # Off centre, so as not to land on a simple root whose sign cannot be told.
                if not (found := side(between := low + (high - low) * Fraction(33, 67))):
                    break
                low, high = (between, high) if found == below else (low, between)
            simple, span = low.limit_denominator(10**4), hull(low, high)
            if side(simple) == 0:
                yield {**point, letter: simple}
            elif (across := at(span)) is not None and size(across) < _SMALLEST_JUMP:
                yield {**point, letter: span}


class _Place:
    """The values of names at one point, with some of them `moved` by a wiggle."""

    def __init__(
        self, probe: Probe, point: Point, moved: Point | None = None, start: _Place | None = None
    ) -> None:
        self.probe, self.point, self.moved, self.start = probe, point, moved or {}, start
        self.wiggle = _WIGGLE
        self._known = dict(self.moved)

    def value(self, formula: Formula) -> Value:
        self.probe.work += 1
        match formula:
            case Number(value):
                return PI if value == operations.PI else Fraction(value)
            case Tensor():
                if formula not in self._known:
                    self._known[formula] = self._named(formula)
                return self._known[formula]
            case Op(_, (of, by)) if is_slope(formula):
                return self.point[formula] if formula in self.point else self._slope(of, by)
            case Op(name, operands) if name in OPERATIONS:
                return OPERATIONS[name](*map(self.value, operands))
            case Op(name, operands) if name in operations.OPERATIONS:
                return by_decimals(operations.OPERATIONS[name].decimal, *map(self.value, operands))
        raise NoValue

    def _named(self, name: Tensor) -> Value:
        meant = self.probe.setting.meanings.get(name)
        if name == E:
            return OPERATIONS["exp"](1)
        if meant is None:
            return self.point[name]
        if name not in self.point:
            return self.value(meant)
        shift = subtract(self.value(meant), self.start.value(meant)) if self.start else 0
        return add(self.point[name], shift)

    def _slope(self, of: Formula, by: Formula) -> Value:
        """Between what a wiggle up and a wiggle down give, which at a corner is a wide range."""

        def moved_by(step: Fraction) -> Value:
            moved = {**self.moved, by: add(self.value(by), step)}
            for name, rate in self.probe.setting.moving_with(by).items():
                moved[name] = add(self.value(name), multiply(self.point[rate], step))
            place = _Place(self.probe, self.point, moved, self.start or self)
            place.wiggle = self.wiggle**2  # a slope inside this one must be far finer
            return place.value(of)

        here, steps = moved_by(Fraction(0)), (self.wiggle, -self.wiggle, 2 * self.wiggle)
        up, down, further = (divide(subtract(moved_by(step), here), step) for step in steps)
        drift, slope = abs(subtract(further, up)), hull(up, down)
        if size(drift) > _MOST_DRIFT * (1 + size(up)):  # a jump, or a bend too sharp to measure
            raise NoValue
        blur = multiply(_BLUR, add(drift, multiply(add(1, abs(slope)), self.wiggle)))
        return hull(subtract(slope, blur), add(slope, blur))
