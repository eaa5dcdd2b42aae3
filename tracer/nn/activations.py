"""Activations: how a score z becomes an output a, and how blame for a becomes blame for z."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from operator import lt, ne
from typing import cast

from tracer.core.operations import OPERATIONS, PI, chain
from tracer.core.tree import (
    NEVER,
    ZERO,
    Aside,
    Case,
    Forms,
    Formula,
    exp,
    gate,
    larger,
    largest,
    op,
    total,
)

LEAK = Decimal("0.01")
# Beyond these scores the textbook forms would ask for exponentials too vast to be of use.
_VAST_FOR_SIGMOID = Decimal(-1000)
_VAST_FOR_SOFTMAX = Decimal(25)


@dataclass(frozen=True)
class Activation:
    forward: Callable[[Formula], Formula]
    backward: Callable[[Formula, Formula, Formula], Formula]  # blame for a, z, a → blame for z


def sigmoid(z: Formula) -> Formula:
    """1 / (1 + e^−z), which is also e^z / (1 + e^z)."""

    def share(part: Formula | int, power: Formula) -> Formula:
        whole = (1 + exp(power).named("sigmoid_exp")).named("sigmoid_add")
        return (part / whole).named("sigmoid_divide", near_one=True)

    mirrored = share(exp(z).named("sigmoid_exp"), z)
    return Forms(share(1, (-z).named("sigmoid_flip")), (Case(z, lt, _VAST_FOR_SIGMOID, mirrored),))


def softmax_parts(z: Formula) -> tuple[Formula, Formula, Formula]:
    """The shift, the exponentials and their total. Shifting all scores alike changes no share."""
    modest = Case(largest(abs(z)), lt, _VAST_FOR_SOFTMAX, ZERO, in_tables=NEVER)
    shift = Aside("shift", Forms(largest(z), (modest,)))
    shifted = exp((z - shift).named("softmax_shift")).named("softmax_exp")
    cases = (Case(shift, ne, Decimal(0), shifted),)
    grown = Aside("e", Forms(exp(z).named("softmax_exp"), cases, shifted))
    return shift, grown, Aside("total", total(grown))


def softmax(z: Formula) -> Formula:
    """Each e^z as a share of their total."""
    _, grown, whole = softmax_parts(z)
    return (grown / whole).named("softmax_share", near_one=True)


def _back_through_softmax(blame: Formula, z: Formula, a: Formula) -> Formula:
    """Raising one score lowers every other share, so blame counts only beyond the average."""
    average = Aside("average", total((blame * a).named("softmax_weigh", near_one=True)))
    return chain((blame - average).named("softmax_excess"), a)


def _share_below(z: Formula) -> Formula:
    """Φ(z): how much of the standard bell curve lies below z."""
    squeezed = op("erf", (z / op("sqrt", 2)).named("gelu_scale")).named("gelu_erf", near_one=True)
    return ((1 + squeezed).named("gelu_lift") / 2).named("gelu_share", near_one=True)


def _gelu_slope(z: Formula) -> Formula:
    bell = exp(-((z**2).named("bell_square") / 2)).named("bell")
    height = (bell / op("sqrt", op("multiply", 2, PI)).named("bell_area")).named("bell_height")
    return (_share_below(z) + (z * height).named("gelu_growth")).named("gelu_slope")


ACTIVATIONS = {
    "linear": Activation(
        forward=lambda z: z,
        backward=lambda blame, z, a: blame,
    ),
    "relu": Activation(
        forward=lambda z: larger(0, z).named("relu"),
        backward=lambda blame, z, a: chain(blame, gate(z).named("gate")),
    ),
    "leaky_relu": Activation(
        forward=lambda z: larger((LEAK * z).named("leak"), z).named("leaky_relu"),
        backward=lambda blame, z, a: chain(
            blame, larger(LEAK, gate(z).named("gate")).named("leaky_slope")
        ),
    ),
    "sigmoid": Activation(
        forward=sigmoid,
        backward=lambda blame, z, a: chain(
            blame, (a * (1 - a).named("sigmoid_gap")).named("sigmoid_slope")
        ),
    ),
    "tanh": Activation(
        forward=lambda z: op("tanh", z).named("tanh", near_one=True),
        backward=lambda blame, z, a: cast(Formula, OPERATIONS["tanh"].back(blame, a, z)[0]),
    ),
    "softmax": Activation(forward=softmax, backward=_back_through_softmax),
    "gelu": Activation(
        forward=lambda z: (z * _share_below(z)).named("gelu"),
        backward=lambda blame, z, a: chain(blame, _gelu_slope(z)),
    ),
    "step": Activation(
        forward=lambda z: gate(z).named("threshold"),
        backward=lambda blame, z, a: (blame * 0).named("flat"),
    ),
}
