"""A dense layer in a model: each cell is one sum, with its bias."""

from __future__ import annotations

from dataclasses import dataclass

from tracer.core.shapes import spoken
from tracer.core.views import Shaped
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import RESULT, LayerCall, Parts

_PHRASES = {
    "result.product": ("times", "Multiply {first} by its {dial}, {second}."),
    "result.sum": ("add", "Each product is added to the running total."),
    "result.bias": ("{nudge}", "Last comes this {clerk}'s {nudge}."),
    ">weights.product": ("times", "This {dial} multiplied {first}: times the {blame} there."),
    ">weights.sum": ("shared", "One {dial} served every row, so the {blame} from each is summed."),
    ">bias.fold_add": ("shared", "One {nudge} served every row, so their {blame} is summed."),
    ">x.product": ("path", "One {clerk}'s {blame} comes back along its {dial}, {second}."),
    ">x.sum": ("paths", "Every {clerk} read this number, so the {blame} from each is summed."),
}


@dataclass(frozen=True, eq=False)
class DenseCall(LayerCall):
    x: Shaped
    weights: Shaped
    bias: Shaped

    phrases = _PHRASES

    def build(self, parts: Parts) -> None:
        scores = (self.x.formula @ self.weights.formula + self.bias.formula).named("bias")
        parts.add(RESULT, Shaped(scores, (*self.x.shape[:-1], *self.bias.shape)))


def dense(given: Arguments) -> DenseCall:
    x, weights, bias = given["x"], given["W"], given["b"]
    if not (x.shape and len(bias.shape) == 1 and weights.shape == (x.shape[-1], *bias.shape)):
        raise given.refusal(
            f"x is {spoken(x.shape)}, W is {spoken(weights.shape)} and b is {spoken(bias.shape)}; "
            "W needs a row for each number in a row of x, and a column for each number of b"
        )
    return DenseCall(x, weights, bias)
