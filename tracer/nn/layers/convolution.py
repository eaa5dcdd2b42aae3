"""A convolution: each window laid out as a row, times the filters."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod

from tracer.core.shapes import spoken
from tracer.core.tree import Formula
from tracer.core.views import Shaped, permuted, reshaped
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import RESULT, LayerCall, Parts, Place, Spot, numbered
from tracer.nn.layers.windows import Window, plane_of
from tracer.refusal import counted

_PHRASES = {
    "result.product": (
        "times",
        "In the {window}, {first} lies under the {filter}'s {dial} {second}.",
    ),
    "result.sum": ("add", "All the products in the {window} are added into one number."),
    "result.bias": ("{nudge}", "The {filter}'s {nudge} is added, the same in every {window}."),
    ">kernel.product": (
        "times",
        "In this {window} the {dial} met {second}: times the {blame} there.",
    ),
    ">kernel.sum": (
        "shared",
        "One {dial} served every {window}, so the {blame} from each is summed.",
    ),
    ">bias.fold_add": ("shared", "One {nudge} served every {window}, so their {blame} is summed."),
    ">bias.copy": ("{nudge}", "{A nudge} is multiplied by 1, so it takes the {blame} whole."),
    ">x.product": (
        "path",
        "This cell lay under the {dial} {second}: times that {window}'s {blame}.",
    ),
    ">x.sum": ("paths", "Every {filter} read this cell, so the {blame} from each is summed."),
    ">x.fold_add": ("paths", "It lay in several {windows}, so the {blame} from each is summed."),
    ">x.nothing": ("none", "No {window} ever covered this cell, so its {blame} is 0."),
}


@dataclass(frozen=True, eq=False)
class Convolution(LayerCall):
    x: Shaped
    kernel: Shaped
    bias: Shaped | None
    window: Window

    phrases = _PHRASES

    @property
    def filters(self) -> int:
        return prod(self.kernel.shape[:-3])

    @property
    def channels(self) -> int:
        return prod(self.kernel.shape[-3:-2])

    def place(self, spot: Spot) -> Place:
        picture, which, row, _ = (1, 1, 1, *spot.indices)[-4:]
        pictures = numbered("{patient}", picture, prod(self.x.shape[:-3]))
        rows = numbered("row", row, self.window.places[0])
        return [], [*pictures, *numbered("{filter}", which, self.filters), *rows]

    def build(self, parts: Parts) -> None:
        windows, filters = self.window.over(self.x, self.channels), self.filters
        rows = reshaped(self.kernel, (filters, windows.shape[1]))
        scores: Formula = windows.formula @ rows.formula.T
        if self.bias:
            scores = (scores + reshaped(self.bias, (filters,)).formula).named("bias")
        places, axes = self.window.places, len(self.x.shape)
        if axes <= 2:
            parts.add(RESULT, reshaped(Shaped(scores, (prod(places), 1)), places[-axes:]))
            return
        by_place = Shaped(scores, (*self.x.shape[:-3], *places, filters))
        parts.add(RESULT, permuted(by_place, [*range(axes - 3), axes - 1, axes - 3, axes - 2]))


def conv(given: Arguments) -> Convolution:
    x, kernel, bias = given["x"], given["K"], given.optional("bias")
    if (len(x.shape), len(kernel.shape)) not in ((1, 1), (2, 2), (3, 4), (4, 4)):
        raise given.refusal(
            f"the input is {spoken(x.shape)} and the kernel {spoken(kernel.shape)}; a list takes a "
            "list, H×W takes h×w, and channels×H×W, or a batch of those, takes filters×channels×h×w"
        )
    layer = Convolution(
        x, kernel, bias, Window.read(given, x.shape, plane_of(kernel.shape), (1, 1))
    )
    if len(x.shape) > 2 and x.shape[-3] != layer.channels:
        raise given.refusal(
            f"the input, {spoken(x.shape)}, has {counted(x.shape[-3], 'channel')}, but the kernel, "
            f"{spoken(kernel.shape)}, is for {layer.channels}; its axes are filters×channels×h×w"
        )
    if bias and bias.size != layer.filters:
        raise given.refusal(
            f"the bias is {spoken(bias.shape)}; it needs one number for each filter, "
            f"and the kernel has {layer.filters}"
        )
    return layer
