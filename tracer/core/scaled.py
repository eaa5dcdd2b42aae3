"""Decimals as scaled integers in float64, which adds and multiplies them exactly below 2^53.

Past that bound, and after a quotient or a function, each cell has a bound on its error. A rounding
which that error could change is in doubt, and is left for decimals to settle.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import reduce
from math import inf
from typing import Any, NamedTuple

import numpy as np

from tracer.core.decimals import LONGEST_WRITTEN, WIDE
from tracer.core.numbers import on_paper
from tracer.core.operations import OPERATIONS
from tracer.core.placed import Array
from tracer.core.table_rule import EXACT_POWERS

EXACT_BELOW = 2.0**53
EPS = 2.0**-51  # two last places: enough for one operation and one inexact power of ten
_FUNCTION_ERROR = 16 * EPS
_MOST_PLACES = 200


class Scaled(NamedTuple):
    """Each number is its `units` of the last of so many `places`, give or take its `slack`."""

    units: Array
    places: int
    top: float  # no cell has more units, if there is no slack
    slack: Array | None = None  # None: every cell is exact
    over: float = 1  # the true units are fractions with no larger a denominator

    @property
    def error(self) -> Array:
        return np.zeros((1, 1)) if self.slack is None else self.slack

    @property
    def floats(self) -> Array:
        return self.units / 10.0**self.places


def of_decimals(rows: Sequence[Sequence[Decimal]]) -> Scaled:
    numbers = [on_paper(number) for row in rows for number in row]
    places = max(0, -min(int(number.as_tuple().exponent) for number in numbers))
    if places > _MOST_PLACES:
        floats = np.array(numbers, float).reshape(len(rows), -1)
        return Scaled(floats, 0, inf, abs(floats) * EPS + 1e-300, inf)
    units = np.array([float(WIDE.scaleb(number, places)) for number in numbers])
    return checked(units.reshape(len(rows), -1), places, float(abs(units).max()))


def checked(units: Array, places: int, top: float) -> Scaled:
    """Whole numbers, each rounded to a float once."""
    return Scaled(units, places, top, None if top < EXACT_BELOW else abs(units) * EPS)


def aligned(values: Sequence[Scaled]) -> list[Scaled]:
    places = max(value.places for value in values)
    return [x if x.places == places else _finer(x, places) for x in values]


def _finer(x: Scaled, places: int) -> Scaled:
    factor = 10.0 ** (places - x.places)
    if x.slack is None:
        return checked(x.units * factor, places, x.top * factor)
    units = x.units * factor
    return Scaled(units, places, inf, x.slack * factor + abs(units) * EPS, x.over)


def moved(move: Callable[..., Array], values: Sequence[Scaled]) -> Scaled:
    values = aligned(values)
    is_exact = all(x.slack is None for x in values)
    return Scaled(
        move(*(x.units for x in values)),
        values[0].places,
        max(x.top for x in values),
        None if is_exact else move(*(x.error for x in values)),
        max(x.over for x in values),
    )


def _over(*operands: Scaled) -> float:
    return 1 if all(x.over == 1 for x in operands) else inf


def _summed(op: str, operands: Sequence[Scaled]) -> Scaled:
    """For each operation that moves no more than its operands do."""
    operands = aligned(operands)
    units, places = call(op, *(x.units for x in operands)), operands[0].places
    top = (sum if op in ("add", "subtract") else max)(x.top for x in operands)
    if all(x.slack is None for x in operands):
        return checked(units, places, top)
    slack = sum((x.error for x in operands), abs(units) * EPS)
    return Scaled(units, places, inf, slack, _over(*operands))


def times(a: Scaled, b: Scaled) -> Scaled:
    units, places = a.units * b.units, a.places + b.places
    if a.slack is None and b.slack is None:
        return checked(units, places, a.top * b.top)
    slack = abs(units) * EPS + a.error * (abs(b.units) + b.error) + b.error * abs(a.units)
    return Scaled(units, places, inf, slack, _over(a, b))


def totalled(total: Callable[[Array], Array], terms: Scaled, count: int) -> Scaled:
    """Of up to `count` terms in a cell. No running total passes the total of their sizes."""
    units, top = total(terms.units), terms.top * count
    if terms.slack is None and top < EXACT_BELOW:
        return Scaled(units, terms.places, top)
    sizes = total(abs(terms.units))
    if terms.slack is None and (top := float(sizes.max())) < EXACT_BELOW:
        return Scaled(units, terms.places, top)
    return Scaled(units, terms.places, inf, total(terms.error) + sizes * count * EPS, _over(terms))


def apply(op: str, operands: Sequence[Scaled]) -> Scaled:
    """The true result, before any rounding."""
    a, b = operands[0], operands[-1]
    if op == "multiply":
        return times(a, b)
    if op in ("add", "subtract", "max", "min", "negate", "abs", "copy", "round"):
        return _summed(op, operands)
    if op == "power" and is_product(b):
        return reduce(times, [a] * int(b.floats.item()))
    if op == "equal":
        return _summed("subtract", [ONE, _summed("abs", [apply("sign", [difference(a, b)])])])
    is_exact = a.slack is None and b.slack is None
    if op in ("gate", "sign"):
        doubt = None if is_exact else np.where(abs(a.units) > a.error, 0, inf)
        return Scaled(call(op, a.units), 0, 1, doubt)
    if op == "divide" and is_exact:
        units = a.units / b.units
        return Scaled(units, a.places - b.places, inf, abs(units) * EPS, max(2, b.top))
    return _function(op, operands)


ONE = Scaled(np.ones((1, 1)), 0, 1)


def difference(a: Scaled, b: Scaled) -> Scaled:
    return _summed("subtract", [a, b])


def is_product(exponent: Scaled) -> bool:
    is_one_number = exponent.slack is None and exponent.units.size == 1
    return is_one_number and exponent.floats.item() in EXACT_POWERS


def _function(op: str, operands: Sequence[Scaled]) -> Scaled:
    """Its error is how far it moves when each operand does, by all that one may be off."""
    floats = [x.floats for x in operands]
    result = call(op, *floats)
    if op in ("floor", "ceil") and operands[0].slack is None and 0 <= operands[0].places <= 22:
        return checked(result, 0, operands[0].top + 1)
    slack = abs(result) * _FUNCTION_ERROR
    for k, x in enumerate(operands):
        off = 2 * (x.error / 10.0**x.places + abs(floats[k]) * EPS)
        for nudged in (floats[k] - off, floats[k] + off):
            slack = slack + abs(call(op, *floats[:k], nudged, *floats[k + 1 :]) - result)
    if op == "power":
        slack = np.where(np.isin(floats[1], EXACT_POWERS), inf, slack)
    return Scaled(result, 0, inf, slack, 1 if op in ("floor", "ceil") else inf)


def call(op: str, *operands: Array) -> Array:
    out = np.empty(np.broadcast_shapes(*(x.shape for x in operands)))
    OPERATIONS[op].numpy(np)(*operands, out)
    return out


def rounded(value: Scaled, places: Any) -> tuple[Array, Array | None]:
    """Half away from zero, as units of these places; and the cells that are in doubt, if any."""
    factor = 10.0 ** (places - value.places)
    if value.slack is None and np.ndim(places) == 0:
        if factor >= 1 and value.top * factor < EXACT_BELOW:
            return value.units * factor, None
        if factor < 1 and value.top + (step := 10.0 ** (value.places - places)) < EXACT_BELOW / 2:
            return np.trunc((value.units + np.copysign(step / 2, value.units)) / step), None
    size = abs(value.units) * factor
    fuzz = value.error * factor + (size + 1) * EPS
    whole = np.floor(size + (0.5 + fuzz))
    # Fractions of one denominator lie apart, so one that is nearer than that to a tie is a tie.
    apart = np.minimum(factor, 1) / (2 * value.over)
    doubt = ~((size + 0.5 - whole > fuzz) | (4 * fuzz < apart))
    return np.copysign(whole, value.units), doubt if doubt.any() else None


def off_a_calculator(value: Scaled, digits: int) -> Scaled:
    """Each cell as the pencil would round it. One that is in doubt gets endless slack."""
    size = abs(value.floats)
    is_some = np.isfinite(size) & (size > 0)
    leading = np.floor(np.log10(np.where(is_some, size, 1))) + 1
    places = np.minimum(digits - np.minimum(leading, 0), LONGEST_WRITTEN - leading)
    units, doubt = rounded(value, places)
    is_fine = (finest := int(places.max())) <= _MOST_PLACES // 4
    units = units * 10.0 ** (finest * is_fine - places)
    slack = np.where(is_some | (value.error == 0), abs(units) * EPS, inf)
    if doubt is not None:
        slack[doubt] = inf
    elif is_fine and (top := float(abs(units).max())) < EXACT_BELOW and slack.max() < inf:
        return Scaled(units, finest, top)
    return Scaled(units, finest * is_fine, inf, slack, 1 if is_fine else inf)
