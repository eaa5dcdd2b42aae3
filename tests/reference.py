"""Values and gradients that owe nothing to the product: mpmath numbers, laid out by numpy."""

from itertools import count

import numpy as np
from mpmath import MPContext

mp = MPContext()
mp.dps = 70
_CLEARANCE = 1e-4
_ages = count()


class Unfit(Exception):
    """A number has no value, or is so near a corner that rounding could take either side."""


class Scalar:
    """`rates` has its slope by each scalar that it is made from. A `whole` one is exact."""

    def __init__(self, value, *rates, whole=False):
        self.value, self.rates, self.whole, self.age = mp.mpf(value), rates, whole, next(_ages)
        if abs(self.value) > 1000:
            raise Unfit

    def __add__(self, other):
        other = lifted(other)
        return Scalar(self.value + other.value, (self, 1), (other, 1))

    def __mul__(self, other):
        other = lifted(other)
        return Scalar(self.value * other.value, (self, other.value), (other, self.value))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -lifted(other)

    def __truediv__(self, other):
        return self * lifted(other) ** -1

    def __pow__(self, power):
        if isinstance(power, Scalar):
            return exp(power * ln(self))
        if (power < 0 and abs(self.value) < 0.05) or (power % 1 and self.value < 0.05):
            raise Unfit
        return Scalar(self.value**power, (self, power * self.value ** (power - 1)))


def lifted(x):
    return x if isinstance(x, Scalar) else Scalar(str(x))


def smooth(function, least=-np.inf):
    """Its slope is measured, not known."""

    def apply(x):
        if x.value < least:
            raise Unfit
        step = mp.mpf(10) ** -23
        slope = (function(x.value + step) - function(x.value - step)) / (2 * step)
        return Scalar(function(x.value), (x, slope))

    return apply


def side(x):
    if abs(x.value) < _CLEARANCE and not x.whole:
        raise Unfit
    return int(mp.sign(x.value))


def rounded(function):
    def apply(x):
        if abs(x.value - mp.nint(x.value)) < _CLEARANCE and not x.whole:
            raise Unfit
        return Scalar(function(x.value), whole=True)

    return apply


def largest_of(terms):
    """The winners share the gradient."""
    top = max(terms, key=lambda x: x.value)
    winners = [x for x in terms if top.value - x.value < _CLEARANCE]
    if not (all(x is top for x in winners) or all(x.whole for x in winners)):
        raise Unfit
    shares = ((x, mp.mpf(1) / len(winners)) for x in winners)
    return Scalar(top.value, *shares, whole=top.whole)


def _gelu_tanh(x):
    return x / 2 * (1 + mp.tanh(mp.sqrt(2 / mp.pi) * (x + mp.mpf("0.044715") * x**3)))


exp, ln = smooth(mp.exp), smooth(mp.ln, 0.05)
CELL_BY_CELL = {
    "exp": exp,
    "ln": ln,
    "sqrt": smooth(mp.sqrt, 0.05),
    "tanh": smooth(mp.tanh),
    "sin": smooth(mp.sin),
    "cos": smooth(mp.cos),
    "erf": smooth(mp.erf),
    "sigmoid": smooth(mp.sigmoid),
    "gelu": smooth(lambda x: x * mp.ncdf(x)),
    "gelu_tanh": smooth(_gelu_tanh),
    "abs": lambda x: x * side(x),
    "relu": lambda x: x * 1 if side(x) > 0 else Scalar(0, whole=True),
    "leaky_relu": lambda x: x * (1 if side(x) > 0 else "0.01"),
    "step": lambda x: Scalar(int(side(x) > 0), whole=True),
    "sign": lambda x: Scalar(side(x), whole=True),
    "floor": rounded(mp.floor),
    "ceil": rounded(mp.ceil),
}


class Reference:
    """The few calls that a random graph makes of a library, beside Python's own operators."""

    stack, concatenate = staticmethod(np.stack), staticmethod(np.concatenate)

    def array(self, numbers):
        return self._each(lifted, np.array(numbers, object))

    def own(self, x):
        """A copy, so that its gradient counts its own uses and not its source's others."""
        return self._each(lambda cell: Scalar(cell.value, (cell, 1), whole=cell.whole), x)

    def call(self, name, x):
        if name != "softmax":
            return self._each(CELL_BY_CELL[name], x)
        grown = self.call("exp", x)
        return grown / grown.sum(-1, keepdims=True)

    def maximum(self, a, b):
        return np.array(np.frompyfunc(lambda *pair: largest_of(pair), 2, 1)(a, b))

    def amax(self, x, axis):
        rows = np.moveaxis(x, axis, -1)
        tops = [largest_of(row) for row in rows.reshape(-1, rows.shape[-1])]
        return np.array(tops).reshape(rows.shape[:-1])

    def whole(self, x):
        return np.asarray(x, object)

    def _each(self, function, x):
        return np.array(np.frompyfunc(function, 1, 1)(x))


def gradients(loss):
    """The slope of the loss by each scalar that it rests on."""
    found, waiting = {loss: 0}, [loss]
    while waiting:
        for source, _ in waiting.pop().rates:
            if source not in found:
                found[source] = 0
                waiting.append(source)
    found[loss] = 1
    for scalar in sorted(found, key=lambda x: -x.age):
        for source, rate in scalar.rates:
            found[source] += found[scalar] * rate
    return found
