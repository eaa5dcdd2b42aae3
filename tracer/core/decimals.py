"""The two decimal arithmetics: the pencil's, which carries what it writes, and the exact one."""

from __future__ import annotations

import decimal
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal, DecimalException, Inexact
from functools import cache, reduce

from tracer.core.numbers import LONGEST_WRITTEN as LONGEST_WRITTEN
from tracer.core.numbers import Ratio, on_paper, pretty
from tracer.core.operations import OPERATIONS
from tracer.refusal import Refusal

EXACT_DIGITS = 50

_ZERO, _ONE, _TENTH, _NEARLY_ONE = Decimal(0), Decimal(1), Decimal("0.1"), Decimal("0.99")


def _context(digits: int, *traps: type[DecimalException]) -> Context:
    traps += (decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow)
    limits = decimal.MIN_EMIN, decimal.MAX_EMAX
    return Context(digits, decimal.ROUND_HALF_UP, *limits, traps=list(traps))


# Every call names its context, because the default one is per thread and too narrow.
WIDE, _STRICT = _context(64), _context(64, Inexact)
_LONGEST, _LONGEST_STRICT = _context(LONGEST_WRITTEN), _context(LONGEST_WRITTEN, Inexact)
_EXACT = _context(EXACT_DIGITS)


def calculate(context: Context, op: str, operands: Sequence[Decimal]) -> Decimal:
    if op not in OPERATIONS:
        raise Refusal("=, <, > and d() cannot be worked out as a number; they belong to algebra")
    try:
        result = OPERATIONS[op].decimal(context, *operands)
        if result.is_finite():
            return result
    except decimal.Overflow:
        raise Refusal("the numbers grow too large to write down; use smaller ones") from None
    except (decimal.InvalidOperation, decimal.DivisionByZero):
        pass
    raise Refusal(f"{op}({', '.join(map(pretty, operands))}) has no value")


def is_exact(op: str, operands: Sequence[Decimal], result: Decimal) -> bool:
    """Whether the line earns `=` and not `≈`."""
    try:
        return calculate(_STRICT, op, list(map(on_paper, operands))) == result
    except Inexact:
        return False


@cache
def _unit(place: int) -> Decimal:
    return Decimal((0, (1,), place))


def at_place(count: int, place: int) -> Decimal:
    """count × 10^place, with a whole number's zeros written out."""
    return Decimal(count * 10**place) if place >= 0 else Decimal(f"{count}e{place}")


def round_at(number: Decimal, place: int) -> Decimal:
    """Rounded, half away from zero, so that its last digit counts 10^place."""
    if number.adjusted() - place >= WIDE.prec:
        return number
    return WIDE.quantize(number, _unit(place))


def _tidy(result: Decimal, operands: Iterable[Decimal]) -> Decimal:
    """An exact result loses its trailing zeros, but keeps one decimal if an operand has one."""
    if not result:
        return _ZERO
    bare = WIDE.normalize(result)
    if bare != bare.to_integral_value() or bare.adjusted() >= LONGEST_WRITTEN - 1:
        return bare
    whole = all(x.same_quantum(x.to_integral_value()) for x in operands)
    return WIDE.quantize(bare, _ONE if whole else _TENTH)


def _gap(number: Decimal, beyond: Decimal = _NEARLY_ONE) -> Decimal | None:
    """How far its size falls short of 1, if it is past `beyond`."""
    size = number.copy_abs()
    return WIDE.subtract(_ONE, size) if beyond < size < _ONE else None


class Pencil:
    """What is written is what is carried, so any line can be redone from its printed operands."""

    numeric = True

    def __init__(self, digits: int) -> None:
        self.digits = digits

    def number(self, value: Decimal) -> Decimal:
        return value

    def apply(self, op: str, operands: Sequence[Decimal], near_one: bool = False) -> Decimal:
        if op == "add":
            return self.add(*operands)
        if op == "multiply":
            return self.multiply(operands[0], operands[1], near_one)
        operands = list(map(on_paper, operands))
        if op in OPERATIONS and OPERATIONS[op].keeps_digits:
            return calculate(_LONGEST, op, operands) or _ZERO
        if op == "subtract":
            return self.add(operands[0], operands[1].copy_negate())
        true = calculate(WIDE, op, operands)
        # A power near 1 is Adam's β^t, of which only the gap is ever used.
        gap = _gap(true, _ZERO if op == "power" else _NEARLY_ONE) if near_one else None
        written = self.round(true, gap)
        return _tidy(written, operands) if is_exact(op, operands, written) else written

    def add(self, a: Decimal, b: Decimal) -> Decimal:
        if type(a) is Ratio or type(b) is Ratio:  # asked first, as this runs for every product
            a, b = on_paper(a), on_paper(b)
        try:
            return _tidy(_LONGEST_STRICT.add(a, b), (a, b))
        except Inexact:
            return calculate(_LONGEST, "add", (a, b))

    def multiply(self, a: Decimal, b: Decimal, near_one: bool = False) -> Decimal:
        """With `near_one`, a `b` close to 1 takes little off `a`, and that little must survive."""
        if not (a and b):
            return _ZERO
        if type(a) is Ratio or type(b) is Ratio:  # asked first, as this runs for every product
            a, b = on_paper(a), on_paper(b)
        taken_off = WIDE.multiply(a, gap) if near_one and (gap := _gap(b)) else None
        true = calculate(WIDE, "multiply", (a, b))
        by_one = a.copy_abs() == _ONE or b.copy_abs() == _ONE
        written = _LONGEST.plus(true) if by_one else self.round(true, taken_off)
        return _tidy(true, (a, b)) if written == true else written

    def dot(self, left: Sequence[Decimal], right: Sequence[Decimal]) -> Decimal:
        return reduce(self.add, map(self.multiply, left, right))

    def enter(self, measured: float) -> Decimal:
        """A number from data or training, rounded once as it comes onto the paper."""
        return self.apply("round", [Decimal(repr(float(measured)))])

    def round(self, true: Decimal, telling: Decimal | None = None) -> Decimal:
        """`telling` is a small part of the number, whose digits count in place of its own."""
        if not true:
            return _ZERO
        size = true.adjusted()
        leading = min(size, telling.adjusted()) if telling else size
        place = max(min(leading + 1, 0) - self.digits, size + 1 - LONGEST_WRITTEN)
        return _LONGEST.plus(WIDE.quantize(true, _unit(place)))


class Exact:
    """Fifty digits: what the pencil's numbers are close to."""

    numeric = True

    def number(self, value: Decimal) -> Decimal:
        return value

    def apply(self, op: str, operands: Sequence[Decimal], near_one: bool = False) -> Decimal:
        return calculate(_EXACT, op, operands) or _ZERO

    def dot(self, left: Sequence[Decimal], right: Sequence[Decimal]) -> Decimal:
        return reduce(_EXACT.add, map(_EXACT.multiply, left, right)) or _ZERO


def brief(exact: Decimal, digits: int = 6) -> Decimal:
    """An exact value cut down for showing, by the pencil's own rounding."""
    return Pencil(digits).apply("round", [WIDE.normalize(exact)])
