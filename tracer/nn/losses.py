"""Losses: how wrong one example's outputs a are, given its targets y, and the slope of that."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from operator import eq, lt, ne
from typing import NamedTuple

from tracer.core.backward import Declared
from tracer.core.operations import chain
from tracer.core.tree import (
    ONE,
    ZERO,
    Case,
    Forms,
    Formula,
    Number,
    Tensor,
    exp,
    gate,
    larger,
    ln,
    op,
    total,
)
from tracer.nn.activations import softmax_parts

# Closer to 1 than this, twelve digits no longer hold three digits of a probability's gap.
_NARROWEST_GAP = Decimal("1e-10")
NARROWEST_IN_TABLES = Decimal("0.001")
_NO, _YES = Decimal(0), Decimal(1)


class Exit(NamedTuple):
    """The last layer's scores and outputs, the targets, and how many outputs there are."""

    z: Tensor
    a: Tensor
    y: Formula
    outputs: int

    @property
    def miss(self) -> Formula:
        return (self.a - self.y).named("miss")

    def mean(self, formula: Formula) -> Formula:
        return (formula / self.outputs).named("output_mean") if self.outputs > 1 else formula

    def unless_certain(self, textbook: Formula, stable: Formula) -> Formula:
        """Once an output is all but 0 or 1, only its score still tells the loss."""
        certain = Case(1 - self.a, lt, _NARROWEST_GAP, stable, NARROWEST_IN_TABLES)
        unlikely = Case(self.a, lt, _NARROWEST_GAP, stable, NARROWEST_IN_TABLES)
        return Forms(textbook, (certain, unlikely), stable)


@dataclass(frozen=True)
class Loss:
    words: str  # for a worksheet: what one example's loss is
    over_outputs: str  # "summed" or "averaged", if it can have several
    value: Callable[[Exit], Formula]
    slope: Callable[[Exit], Formula]  # by a
    shortcut: Callable[[Exit], Formula] | None = None  # the slope by z, where that is simpler
    why: str = "sympy differentiates it."  # for the derivation of its slope

    def declared(self, out: Exit, own_loss: Tensor, blame: Formula) -> dict[Tensor, Declared]:
        """Its paths back, given its own `blame`. A shortcut goes past the outputs to the scores."""

        def path(to: Tensor, slope: Formula) -> Declared:
            return lambda _: [(to, slope if blame == ONE else chain(blame, slope))]

        paths = {own_loss: path(out.a, self.slope(out))}
        return paths | {out.a: path(out.z, self.shortcut(out))} if self.shortcut else paths


def _minus_ln(chance: Formula) -> Formula:
    return (-ln(chance).named("log")).named("log_flip")


def _by_target(y: Formula, general: Formula, if_yes: Formula, if_no: Formula) -> Formula:
    """A target of 1 or 0 wipes out half of the general form, so nobody writes that half."""
    return Forms(general, (Case(y, eq, _YES, if_yes), Case(y, eq, _NO, if_no)))


def _binary_cross_entropy(out: Exit) -> Formula:
    z, a, y, _ = out
    other = (1 - a).named("other_chance")
    both = -(y * ln(a).named("log") + (1 - y) * ln(other).named("log"))
    textbook = _by_target(y, both.named("log_flip"), _minus_ln(a), _minus_ln(other))
    stable = (larger(0, z) - z * y + ln(1 + exp(-abs(z))).named("stable_log")).named("stable")
    return out.mean(total(out.unless_certain(textbook, stable)))


def _binary_slope(out: Exit) -> Formula:
    z, a, y, _ = out
    textbook = _by_target(y, (1 - y) / (1 - a) - y / a, -(1 / a), 1 / (1 - a))
    yes, no = -(1 + exp(-z)), 1 + exp(z)
    return out.mean(out.unless_certain(textbook, _by_target(y, y * yes + (1 - y) * no, yes, no)))


def _softmax_cross_entropy(out: Exit) -> Formula:
    z, a, y, _ = out
    shift, _, whole = softmax_parts(z)
    stable = (ln(whole).named("stable_log") - (z - shift)).named("stable")
    surprise = out.unless_certain(_minus_ln(a), stable)
    return total(_by_target(y, (y * surprise).named("target_weigh"), surprise, ZERO))


def _squares(out: Exit) -> Formula:
    return total((out.miss**2).named("square"))


def side_of(y: Formula) -> Formula:
    """The target as 1 or −1. Classes and data write the second as 0."""
    return Forms(2 * gate(y) - 1, (Case(y, eq, _NO, Number(-_YES)), Case(y, ne, _NO, y)))


def _shortfall(out: Exit) -> Formula:
    return (1 - (side_of(out.y) * out.a).named("margin")).named("shortfall")


def _hinge_slope(out: Exit) -> Formula:
    is_short = gate(_shortfall(out)).named("short")
    return out.mean((is_short * (-side_of(out.y)).named("hinge_flip")).named("hinge_slope"))


def _perceptron_rule(out: Exit) -> Formula:
    return (out.a - out.y).named("perceptron")


LOSSES = {
    "half_squared_error": Loss(
        "half the squared error, ½ Σ (a − y)²",
        "summed",
        why="A square u² moves at 2u, and the half is there to cancel that 2.",
        value=lambda out: (_squares(out) / 2).named("halve"),
        slope=lambda out: out.miss,
    ),
    "mean_squared_error": Loss(
        "the squared error (a − y)²",
        "averaged",
        why="A square u² moves at 2u, so a larger miss pulls harder.",
        value=lambda out: out.mean(_squares(out)),
        slope=lambda out: out.mean((2 * out.miss).named("double")),
    ),
    "mean_absolute_error": Loss(
        "the absolute error |a − y|",
        "averaged",
        why="Only the miss's direction counts: sign is 1, −1, or 0 at the corner.",
        value=lambda out: out.mean(total(abs(out.miss).named("size"))),
        slope=lambda out: out.mean(op("sign", out.miss).named("direction")),
    ),
    "hinge": Loss(
        "the hinge, max(0, 1 − y·a), where a target y of 0 counts as −1",
        "averaged",
        why="With y as 1 or −1: the rate is −y until the margin y·a reaches 1, and then 0.",
        value=lambda out: out.mean(total(larger(0, _shortfall(out)).named("hinge"))),
        slope=_hinge_slope,
    ),
    "perceptron": Loss(
        "the perceptron's criterion (a − y)·z, where z is the score",
        "summed",
        value=lambda out: total((out.miss * out.z).named("criterion")),
        slope=lambda out: out.z,
    ),
    "output": Loss(
        "the output itself",
        "",
        why="The output is itself the thing that we follow.",
        value=lambda out: out.a,
        slope=lambda out: ONE,
    ),
}
CROSS_ENTROPIES = {
    "sigmoid": Loss(
        "the cross-entropy, −(y·ln a + (1 − y)·ln(1 − a))",
        "averaged",
        value=_binary_cross_entropy,
        slope=_binary_slope,
        shortcut=lambda out: out.mean((out.a - out.y).named("shortcut")),
    ),
    "softmax": Loss(
        "the cross-entropy, −Σ y·ln a",
        "summed",
        value=_softmax_cross_entropy,
        slope=lambda out: Forms(-(out.y / out.a), (Case(out.y, eq, _NO, ZERO),)),
        shortcut=lambda out: (out.a - out.y).named("shortcut"),
    ),
}


def loss_names() -> list[str]:
    return ["cross_entropy", *LOSSES]


def loss_fault(name: str | None, last_activation: str) -> str | None:
    """What the loss needs of the last activation, if that will not do."""
    if name == "cross_entropy" and last_activation not in CROSS_ENTROPIES:
        return "sigmoid or softmax"
    if name == "perceptron" and last_activation != "step":
        return "step"
    return "linear" if (name, last_activation) == ("hinge", "step") else None


def loss_for(name: str, last_activation: str) -> Loss:
    """A step has no slope to follow, so its score is blamed by the perceptron rule instead."""
    if last_activation == "step" and name != "output":
        return replace(LOSSES[name], shortcut=_perceptron_rule)
    return CROSS_ENTROPIES[last_activation] if name == "cross_entropy" else LOSSES[name]
