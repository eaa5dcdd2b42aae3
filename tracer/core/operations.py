"""The cell-by-cell operations. Each is one entry, with all that any part of the program needs."""

from __future__ import annotations

import decimal
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from operator import eq
from typing import Any

from tracer.core.numbers import Ratio
from tracer.core.tree import ZERO, Case, Forms, Formula, Number, exp, gate, ln, op

Blames = tuple[Formula | None, ...]  # one for each operand; None where it has no effect

# To 60 digits. The paper writes 12 of them.
ROOT_OF_PI = Ratio(Fraction("1.77245385090551602729816748334114518279754945612238712821380779"))
PI = Ratio(Fraction("3.141592653589793238462643383279502884197169399375105820974944592"), "π")
_HALF = Number(Decimal("0.5"))
_LARGEST_ANGLE = 1000  # digits before the point


@dataclass(frozen=True)
class Operation:
    """`numpy` and `sympy` are handed their libraries, which are slow to import."""

    decimal: Callable[..., Decimal]  # context, operands → result
    numpy: Callable[[Any], Callable[..., Any]]  # numpy → a function of the operands and `out`
    sympy: Callable[..., Any]  # sympy, operands → result
    back: Callable[..., Blames]  # blame, result, operands → each operand's blame
    python: str  # in a script that has `math`, and `D` for Decimal
    label: str
    sentence: str  # with `{first}` and `{second}` for the operands
    written: str = ""  # on paper, if not as name(a, b); `{0!r}` is bracketed when negative
    keeps_digits: bool = False  # whether the pencil never rounds it
    is_function: bool = True  # whether an author calls it by name

    @property
    def arity(self) -> int:
        return self.back.__code__.co_argcount - 2


def chain(blame: Formula, slope: Formula) -> Formula:
    return (blame * slope).named("chain")


def _tanh(context: Context, x: Decimal) -> Decimal:
    roomy = Context(context.prec + 32, context.rounding, context.Emin, context.Emax)
    if x.adjusted() < -30:  # e^2x − 1 would cancel to nothing; two terms of the series suffice
        return context.fma(roomy.power(x, 3), roomy.divide(-1, 3), x)
    grown = roomy.exp(roomy.multiply(2, max(Decimal(-99), min(x, Decimal(99)))))
    return context.divide(roomy.subtract(grown, 1), roomy.add(grown, 1))


def _by_mpmath(name: str) -> Callable[[Context, Decimal], Decimal]:
    def calculate(context: Context, x: Decimal) -> Decimal:
        from mpmath import libmp  # a context of its own would take longer to make than to use

        if x.adjusted() > _LARGEST_ANGLE:
            raise decimal.Overflow
        digits = context.prec + 20 + max(0, x.adjusted())
        bits = libmp.dps_to_prec(digits)
        found = getattr(libmp, f"mpf_{name}")(libmp.from_str(str(x), bits, "n"), bits, "n")
        return context.plus(Decimal(libmp.to_str(found, digits)))

    return calculate


def _erf(_: Any) -> Any:
    from scipy.special import erf

    return erf


def _numpy_gate(np: Any) -> Callable[..., Any]:
    zero = np.zeros((), np.float32)  # an array is compared quicker than Python's own 0
    return lambda a, out: np.greater(a, zero, out)


def _back_through_power(blame: Formula, result: Formula, a: Formula, b: Formula) -> Blames:
    if not isinstance(b, Number):
        return chain(blame, b * a ** (b - 1)), chain(blame, result * ln(a))
    if b.value in (0, 1):
        return blame if b.value else None, None
    lowered = a if b.value == 2 else a ** Context(64).subtract(b.value, 1)
    return chain(blame, (b * lowered).named("double" if b.value == 2 else "power_slope")), None


def _wins(a: Formula, b: Formula) -> Formula:
    """1 if a is the larger. A tie shares the blame, but not with a plain number, as in ReLU."""
    if isinstance(b, Number) or isinstance(a, Number):
        return gate(a if b == ZERO else a - b).named("wins")
    tie = Case(a - b, eq, Decimal(0), _HALF)
    return Forms(gate(a - b).named("wins"), (tie,), (1 + op("sign", a - b)) / 2)


def _flat(blame: Formula, result: Formula, a: Formula) -> Blames:
    return (None,)


def _through(blame: Formula, result: Formula, a: Formula) -> Blames:
    return (blame,)


# fmt: off
OPERATIONS = {
    "add": Operation(
        Context.add, lambda np: np.add, lambda _, a, b: a + b,
        lambda blame, _, a, b: (blame, blame),
        "{} + {}", "add", "Add {first} and {second}.", "{0} + {1!r}", is_function=False),
    "subtract": Operation(
        Context.subtract, lambda np: np.subtract, lambda _, a, b: a - b,
        lambda blame, _, a, b: (blame, (-blame).named("turn")),
        "{} - {}", "less", "Take {second} from {first}.", "{0} − {1!r}", is_function=False),
    "multiply": Operation(
        Context.multiply, lambda np: np.multiply, lambda _, a, b: a * b,
        lambda blame, _, a, b: ((blame * b).named("swap"), (blame * a).named("swap")),
        "{} * {}", "times", "Multiply {first} by {second}.", "{0} × {1!r}", is_function=False),
    "divide": Operation(
        Context.divide, lambda np: np.divide, lambda _, a, b: a / b,
        lambda blame, result, a, b: ((blame / b).named("share"), chain(blame, -(result / b))),
        "{} / {}", "divide", "Divide {first} by {second}.", "{0} ÷ {1!r}", is_function=False),
    "power": Operation(
        Context.power, lambda np: np.power, lambda _, a, b: a**b, _back_through_power,
        "{} ** {}", "power", "Raise {first} to the power {second}.", "{0!r}^{1}",
        is_function=False),
    "negate": Operation(
        Context.minus, lambda np: np.negative, lambda _, a: -a,
        lambda blame, _, a: ((-blame).named("turn"),),
        "-{}", "flip", "Flip the sign of {first}.", "−({0})", keeps_digits=True, is_function=False),
    "copy": Operation(
        Context.plus, lambda np: np.positive, lambda _, a: a, _through,
        "{}", "copy", "Write down {first} as it is.", "{0}", keeps_digits=True, is_function=False),
    "max": Operation(
        Context.max, lambda np: lambda a, b, out: np.maximum(a, b, out=out),
        lambda s, a, b: s.Piecewise((b, b - a > 0), (a, True)),
        lambda blame, _, a, b: (chain(blame, _wins(a, b)), chain(blame, _wins(b, a))),
        "max({}, {})", "max", "Keep the larger of {first} and {second}.", keeps_digits=True),
    "min": Operation(
        Context.min, lambda np: lambda a, b, out: np.minimum(a, b, out=out),
        lambda s, a, b: s.Piecewise((b, a - b > 0), (a, True)),
        lambda blame, _, a, b: (chain(blame, _wins(b, a)), chain(blame, _wins(a, b))),
        "min({}, {})", "min", "Keep the smaller of {first} and {second}.", keeps_digits=True),
    "exp": Operation(
        Context.exp, lambda np: np.exp, lambda s, a: s.exp(a),
        lambda blame, result, a: (chain(blame, result),),
        "{}.exp()", "exp", "Raise e, about 2.718, to the power {first}.", "e^{0}"),
    "ln": Operation(
        Context.ln, lambda np: np.log, lambda s, a: s.log(a),
        lambda blame, _, a: ((blame / a).named("ln_slope"),),
        "{}.ln()", "ln", "The natural logarithm: the power of e that gives {first}."),
    "tanh": Operation(
        _tanh, lambda np: np.tanh, lambda s, a: s.tanh(a),
        lambda blame, y, a: (
            chain(blame, (1 - (y * y).named("tanh_square", near_one=True)).named("tanh_slope")),),
        "tanh({})", "tanh", "tanh squeezes any score to between −1 and 1."),
    "sqrt": Operation(
        Context.sqrt, lambda np: np.sqrt, lambda s, a: s.sqrt(a),
        lambda blame, result, a: ((blame / (2 * result)).named("root_slope"),),
        "{}.sqrt()", "root", "Take the square root of {first}.", "√{0}"),
    "sin": Operation(
        _by_mpmath("sin"), lambda np: np.sin, lambda s, a: s.sin(a),
        lambda blame, _, a: (chain(blame, op("cos", a)),),
        "sin({})", "sin", "Take the sine of {first}, in radians."),
    "cos": Operation(
        _by_mpmath("cos"), lambda np: np.cos, lambda s, a: s.cos(a),
        lambda blame, _, a: (chain(blame, -op("sin", a)),),
        "cos({})", "cos", "Take the cosine of {first}, in radians."),
    "erf": Operation(
        _by_mpmath("erf"), _erf, lambda s, a: s.erf(a),
        lambda blame, _, a: (chain(blame, 2 * exp(-(a**2)) / ROOT_OF_PI),),
        "erf({})", "erf", "erf squeezes {first} to between −1 and 1, by a bell curve."),
    "abs": Operation(
        Context.abs, lambda np: np.absolute, lambda s, a: s.Abs(a),
        lambda blame, _, a: (chain(blame, op("sign", a).named("direction")),),
        "abs({})", "size", "Take the size of {first}, without its sign.", "|{0}|",
        keeps_digits=True),
    "sign": Operation(
        lambda _, a: Decimal((a > 0) - (a < 0)), lambda np: np.sign, lambda s, a: s.sign(a), _flat,
        "{}.compare(0)", "sign", "Take the sign of {first}: 1, 0 or −1.", keeps_digits=True),
    "gate": Operation(
        lambda _, a: Decimal(a > 0),
        _numpy_gate,
        lambda s, a: s.Piecewise((1, a > 0), (0, True)), _flat,
        "D({} > 0)", "gate", "The gate is open (1) if the score was above 0, else shut (0).",
        keeps_digits=True),
    "equal": Operation(
        lambda _, a, b: Decimal(a == b), lambda np: np.equal,
        lambda s, a, b: s.Piecewise((1, s.Eq(a, b)), (0, True)), lambda _, y, a, b: (None, None),
        "D({} == {})", "equal", "1 if {first} is {second}, else 0.",
        keeps_digits=True, is_function=False),
    "ceil": Operation(
        lambda _, a: a.to_integral_value(decimal.ROUND_CEILING), lambda np: np.ceil,
        lambda s, a: s.ceiling(a), _flat,
        '{}.to_integral_value("ROUND_CEILING")', "up", "Round {first} up to a whole number.",
        keeps_digits=True),
    "floor": Operation(
        lambda _, a: a.to_integral_value(decimal.ROUND_FLOOR), lambda np: np.floor,
        lambda s, a: s.floor(a), _flat,
        '{}.to_integral_value("ROUND_FLOOR")', "down", "Round {first} down to a whole number.",
        keeps_digits=True),
    # Only the paper rounds, so to every other arithmetic this is a copy.
    "round": Operation(
        Context.plus, lambda np: np.positive, lambda _, a: a, _through,
        "+{}", "round", "Round {first} for the paper."),
}
# fmt: on
