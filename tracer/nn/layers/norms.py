"""Layer norm and batch norm: one recipe, for two ways of grouping the cells."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from tracer.core.shapes import spoken
from tracer.core.tree import ZERO, Axis, Fold, Formula, Number, op
from tracer.core.views import Shaped, permuted, reshaped, stretched
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import RESULT, LayerCall, Parts, whole

EPS = Number(Decimal("1e-5"))


@dataclass(frozen=True, eq=False)
class Norm(LayerCall):
    """A group is a row or, `by_channel`, all the cells that share an index along the second axis.

    The variance divides by the size of a group, less the `correction`.
    """

    x: Shaped
    eps: Formula
    by_channel: bool
    correction: int = 0

    kinds = ("mean", "gaps", "variance", "spread")

    @property
    def count(self) -> int:
        """How many cells a group has."""
        return self.x.size // self.x.shape[1] if self.by_channel else self.x.shape[-1]

    def build(self, parts: Parts) -> None:
        shape = self.x.shape
        mean = parts.add("mean", self._mean_of(self.x.formula, self.count))
        gaps = parts.add("gaps", Shaped(self.x.formula - self._beside(whole(mean)), shape))
        variance = parts.add("variance", self._mean_of(gaps**2, self.count - self.correction))
        padded = variance if self.eps == ZERO else (variance + self.eps).named("eps")
        spread = parts.add("spread", Shaped(op("sqrt", padded), whole(mean).shape))
        parts.add(RESULT, Shaped(gaps / self._beside(whole(spread)), shape))

    def _mean_of(self, cells: Formula, count: int) -> Shaped:
        shape = self.x.shape
        if not self.by_channel:
            means = (Fold("add", cells, Axis.ACROSS) / count).named("mean")
            return reshaped(Shaped(means, (*shape[:-1], 1)), shape[:-1])
        if len(shape) > 2:
            cells = permuted(Shaped(cells, shape), [0, *range(2, len(shape)), 1]).formula
        return Shaped((Fold("add", cells, Axis.DOWN) / count).named("mean"), shape[1:2])

    def _beside(self, each: Shaped) -> Formula:
        """One number for each group, ready to meet that group's cells."""
        ones = len(self.x.shape) - 2 if self.by_channel else 1
        return stretched(reshaped(each, (*each.shape, *[1] * ones)), self.x.shape)


def layer_norm(given: Arguments) -> Norm:
    if not given["x"].shape:
        raise given.refusal("the input is one number; it needs a list, or rows")
    return Norm(given["x"], _eps(given), by_channel=False)


def batch_norm(given: Arguments) -> Norm:
    if len(shape := given["x"].shape) < 2:
        raise given.refusal(
            f"the input is {spoken(shape)}; it needs a row for each example, "
            "so stand a list up with transpose(…)"
        )
    return Norm(given["x"], _eps(given), by_channel=True)


def _eps(given: Arguments) -> Formula:
    eps = given.number("eps") or EPS
    if isinstance(eps, Number) and eps.value < 0:
        raise given.refusal("eps cannot be negative")
    return eps
