"""A convolution: each window laid out as a row, times the filters."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod

from tracer.core.shapes import spoken
from tracer.core.tree import Formula
from tracer.core.views import Shaped, permuted, reshaped
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import RESULT, LayerCall, Parts
from tracer.nn.layers.windows import Window, plane_of
from tracer.refusal import counted


@dataclass(frozen=True, eq=False)
class Convolution(LayerCall):
    x: Shaped
    kernel: Shaped
    bias: Shaped | None
    window: Window

    @property
    def filters(self) -> int:
        return prod(self.kernel.shape[:-3])

    @property
    def channels(self) -> int:
        return prod(self.kernel.shape[-3:-2])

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
