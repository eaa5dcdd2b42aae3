"""Numbers that know their own error: exact fractions where possible, and intervals elsewhere.

Two values differ only if their intervals are apart, so rounding cannot fake a counterexample.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product
from math import ceil, isqrt
from typing import Any, TypeAlias

from mpmath import MPContext
from mpmath.ctx_iv import MPIntervalContext

from tracer.runtime.owner import remembered

Value: TypeAlias = Any  # a Fraction or an interval

_BITS = 420  # enough for a slope of a slope of a slope
_LONGEST_FRACTION = 4000  # bits
_VASTEST_POWER = 10**7
_INTERVALS = MPIntervalContext()
_POINTS = MPContext()
_INTERVALS.prec = _POINTS.prec = _BITS
PI = +_INTERVALS.pi
_LAST_BITS = Fraction(1, 2 ** (_BITS - 8))
_DIGITS, _TRUSTED = 100, Fraction(1, 10**45)


class NoValue(Exception):
    """It has no value here, or is too near such a place to tell."""


def is_exact(x: Value) -> bool:
    return isinstance(x, Fraction | int)


def _interval(x: Value) -> Value:
    return _ratio(x.numerator, x.denominator) if is_exact(x) else x


@remembered(1024)
def _ratio(top: int, bottom: int) -> Value:
    return _INTERVALS.mpf(top) / bottom


def hull(*values: Value) -> Value:
    spans = [_interval(x) for x in values]
    return _INTERVALS.mpf([min(x.a for x in spans), max(x.b for x in spans)])


def sign(x: Value) -> int | None:
    """None if it may lie on either side of 0."""
    low, high = (x, x) if is_exact(x) else (x.a, x.b)
    return 1 if low > 0 else -1 if high < 0 else 0 if low == high else None


def size(x: Value) -> float:
    """The furthest that it may be from 0."""
    return float(abs(_interval(x)).b)


def middle(x: Value) -> float:
    return float(_interval(x).mid)


def decimal(x: Value, digits: int) -> Decimal:
    return Decimal(_INTERVALS.nstr(_interval(x).mid, digits).strip("[]").split(",")[0])


def _paired(operation: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    def apply(a: Value, b: Value) -> Value:
        if not (is_exact(a) and is_exact(b)):
            return operation(_interval(a), _interval(b))
        result = operation(Fraction(a), b)
        return result if _length(result) < _LONGEST_FRACTION else _interval(result)

    return apply


def _length(x: Value) -> int:
    return int(x.numerator.bit_length() + x.denominator.bit_length())


add, subtract, multiply = map(_paired, (operator.add, operator.sub, operator.mul))
_quotient = _paired(operator.truediv)


def divide(a: Value, b: Value) -> Value:
    if not sign(b):
        raise NoValue
    return _quotient(a, b)


def _exp(x: Value) -> Value:
    if size(x) > _VASTEST_POWER:
        raise NoValue
    return Fraction(1) if sign(x) == 0 else _INTERVALS.exp(_interval(x))


def _ln(x: Value) -> Value:
    if sign(x) != 1:
        raise NoValue
    return _INTERVALS.ln(_interval(x))


def _sqrt(x: Value) -> Value:
    if sign(x) not in (0, 1):
        raise NoValue
    if is_exact(x) and (root := Fraction(isqrt(x.numerator), isqrt(x.denominator))) ** 2 == x:
        return root
    return _INTERVALS.sqrt(_interval(x))


def _power(base: Value, exponent: Value) -> Value:
    if sign(base) == 0 and sign(exponent) == 1:
        return Fraction(0)
    if not (is_exact(exponent) and exponent.denominator == 1) or size(exponent) > _VASTEST_POWER:
        return _exp(multiply(exponent, _ln(base)))
    if exponent <= 0:
        return divide(divide(base, base), _power(base, -exponent) if exponent else 1)
    short = is_exact(base) and _length(base) * exponent < _LONGEST_FRACTION
    return (base if short else _interval(base)) ** int(exponent)


def _stepped(below: int, at: int, above: int) -> Callable[[Value], Value]:
    def apply(x: Value) -> Value:
        side = sign(x)
        return hull(below, above) if side is None else Fraction((below, at, above)[side + 1])

    return apply


def _larger(a: Value, b: Value) -> Value:
    side = sign(subtract(a, b))
    return hull(a, b) if side is None else a if side > 0 else b


def _ceil(x: Value) -> Value:
    if is_exact(x):
        return Fraction(ceil(x))
    if size(x) > _VASTEST_POWER:
        return hull(x, x + 1)
    low, high = (int(end) + bool(end > int(end)) for end in (x.a, x.b))
    return Fraction(low) if low == high else hull(low, high)


def _equal(a: Value, b: Value) -> Value:
    side = sign(subtract(a, b))
    return hull(0, 1) if side is None else Fraction(side == 0)


def _wave(name: str, at_zero: int) -> Callable[[Value], Value]:
    def apply(x: Value) -> Value:
        if size(x) > _VASTEST_POWER:
            raise NoValue
        return Fraction(at_zero) if sign(x) == 0 else getattr(_INTERVALS, name)(_interval(x))

    return apply


def _erf(x: Value) -> Value:
    """It only rises, so its values at the two ends hold all those between."""
    if sign(x) == 0:
        return Fraction(0)
    span = _interval(x)
    ends = (_INTERVALS.mpf(_POINTS.erf(_POINTS.mpf(end))) for end in (span.a, span.b))
    return hull(*ends) * hull(1 - _LAST_BITS, 1 + _LAST_BITS)


def by_decimals(calculate: Callable[..., Decimal], *operands: Value) -> Value:
    """For an operation with no interval form here: its own decimals, trusted to 45 digits."""
    spans = [_interval(x) for x in operands]
    if any(size(x.delta) > _TRUSTED * (1 + size(x)) for x in spans):
        raise NoValue
    ends = ({decimal(x.a, _DIGITS), decimal(x.b, _DIGITS)} for x in spans)
    try:
        found = hull(*(Fraction(calculate(Context(_DIGITS), *at)) for at in product(*ends)))
    except (ArithmeticError, ValueError):
        raise NoValue from None
    return found + (1 + abs(found)) * hull(-_TRUSTED, _TRUSTED)


OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": add,
    "subtract": subtract,
    "multiply": multiply,
    "divide": divide,
    "power": _power,
    "max": _larger,
    "negate": operator.neg,
    "exp": _exp,
    "ln": _ln,
    "tanh": lambda x: subtract(1, divide(2, add(_exp(multiply(2, x)), 1))),
    "sqrt": _sqrt,
    "abs": abs,
    "sign": _stepped(-1, 0, 1),
    "gate": _stepped(0, 0, 1),
    "ceil": _ceil,
    "floor": lambda x: -_ceil(-x),
    "min": lambda a, b: -_larger(-a, -b),
    "equal": _equal,
    "sin": _wave("sin", 0),
    "cos": _wave("cos", 1),
    "erf": _erf,
    "copy": lambda x: x,
}
