"""Layer norm and batch norm: one recipe, for two ways of grouping the cells."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from tracer.core.shapes import spoken
from tracer.core.tree import ZERO, Axis, Fold, Formula, Number, op
from tracer.core.views import Shaped, permuted, reshaped, stretched
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import RESULT, LayerCall, Parts, Place, Spot, whole

EPS = Number(Decimal("1e-5"))

_TITLES = {"mean": "mean", "gaps": "gaps", "variance": "{variance}", "spread": "spread"}
_PHRASES = {
    "mean.fold_add": ("add", "To put these numbers on one ruler, first add them up."),
    "mean.mean": ("mean", "Dividing by how many there are gives their mean."),
    "gaps.subtract": ("gap", "Take away the mean: the gaps that are left centre on 0."),
    "variance.power": ("square", "Squaring a gap keeps its size and drops its sign."),
    "variance.fold_add": ("add", "The squared gaps are added up."),
    "variance.mean": ("mean", "Their mean is the {variance}. It divides by all {second} of them."),
    "spread.eps": ("guard", "A speck is added, so that nothing is ever divided by 0."),
    "spread.sqrt": ("root", "The root of the {variance} is the spread: a gap's usual size."),
    "result.divide": ("divide", "Gap over spread: how many spreads it lies from the mean."),
    "result>spread.divide": ("divide", "A wider spread shrinks each result. By how much? Divide."),
    "result>spread.negate": ("flip", "It shrinks, so the slope has the other sign."),
    "result>spread.chain": ("chain", "The chain rule: that result's {blame}, times this slope."),
    "result>spread.fold_add": ("paths", "Every gap was divided by this spread, so sum the paths."),
    "result>gaps.share": (
        "divide",
        "The direct path: the {blame} is divided by the spread, as the gap was.",
    ),
    "spread>.multiply": ("double", "A square root's slope is 1 over twice the root. Double it."),
    "spread>.root_slope": ("divide", "Dividing by that takes the {blame} back through the root."),
    "variance>.share": ("share", "The path by the {variance}: each square was one part of a mean."),
    "variance>.double": ("double", "The slope of a square is twice the gap that was squared."),
    "variance>.chain": ("chain", "The chain rule: the square's {blame}, times that slope."),
    ">gaps.paths": ("paths", "A gap counts directly, and through the {variance}. Sum the two."),
    "gaps>mean.turn": ("flip", "The mean was taken from this gap, so its {blame} changes sign."),
    "gaps>mean.fold_add": ("paths", "It was taken from every gap, so their {blame} is summed."),
    "mean>.share": (
        "share",
        "The path by the mean, of which each number was one part in {second}.",
    ),
    ">x.paths": ("paths", "It counts in its own gap, and through the mean. Sum the two."),
}


@dataclass(frozen=True, eq=False)
class Norm(LayerCall):
    """A group is a row or, `by_channel`, all the cells that share an index along the second axis.

    The variance divides by the size of a group, less the `correction`.
    """

    x: Shaped
    eps: Formula
    by_channel: bool
    correction: int = 0

    titles, phrases = _TITLES, _PHRASES

    @property
    def count(self) -> int:
        """How many cells a group has."""
        return self.x.size // self.x.shape[1] if self.by_channel else self.x.shape[-1]

    def place(self, spot: Spot) -> Place:
        is_each_cell = spot.kind in ("gaps", RESULT)
        return [], [group] if not is_each_cell and (group := self._group(spot)) else []

    def describe(self, spot: Spot) -> str:
        if spot.kind in ("gaps", RESULT):
            return ""
        return f"the {_TITLES[spot.kind]}" + (
            f" of {group}" if (group := self._group(spot)) else ""
        )

    def _group(self, spot: Spot) -> str:
        if self.count == self.x.size:
            return ""
        noun = "row" if not self.by_channel else "{channel}" if self.x.shape[2:] else "column"
        return f"{noun} {','.join(map(str, spot.indices))}"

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
