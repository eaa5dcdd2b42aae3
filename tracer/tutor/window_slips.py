"""The usual slips of convolution and pooling."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod

from tracer.core.picks import PADDING
from tracer.core.views import selected, view
from tracer.nn.layers.convolution import Convolution
from tracer.nn.layers.layer import LayerCall, Parts
from tracer.nn.layers.pooling import Pooling
from tracer.nn.layers.windows import plane_of
from tracer.tutor.variations import BACK, FORWARD, THROUGHOUT, layer_mistake


def _flipped(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Convolution):
        along = [range(n) for n in layer.kernel.shape]
        turned = selected(layer.kernel, [*along[:-2], *(x[::-1] for x in along[-2:])])
        yield replace(layer, kernel=turned).lowered()


def _one_channel(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Convolution) and layer.channels > 1:
        kernel, plane = layer.kernel, prod(plane_of(layer.kernel.shape))
        picks = [PADDING if k // plane % layer.channels else k for k in range(kernel.size)]
        yield replace(layer, kernel=view([kernel], kernel.shape, picks)).lowered()


def _other_strides(layer: LayerCall) -> Iterator[Parts | None]:
    """One cell at a time, or a whole window at a time; in convolutions, or in pools."""
    if isinstance(layer, Convolution | Pooling):
        for kind, stride in product((Convolution, Pooling), ((1, 1), layer.window.size)):
            moved = replace(layer, window=replace(layer.window, stride=stride))
            is_other = isinstance(layer, kind) and stride != layer.window.stride
            yield moved.lowered() if is_other else None


def _other_paddings(layer: LayerCall) -> Iterator[Parts]:
    """None, or one ring of zeros. A list has no rows to pad."""
    if isinstance(layer, Convolution):
        for padding in ((0, 0), (int(len(layer.x.shape) > 1), 1)):
            if padding != layer.window.padding:
                yield replace(layer, window=replace(layer.window, padding=padding)).lowered()


def _averaged(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Pooling) and layer.fold == "max":
        yield replace(layer, fold="add", divisor=prod(layer.window.size)).lowered()


def _largest(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Pooling) and layer.fold == "add":
        yield replace(layer, fold="max", divisor=None).lowered()


def _to_every_cell(layer: LayerCall) -> Iterator[Parts]:
    """Whole, or in equal shares."""
    if isinstance(layer, Pooling) and layer.fold == "max":
        yield replace(layer, fold="add").lowered()
        yield from _averaged(layer)


def _undivided(layer: LayerCall) -> Iterator[Parts]:
    if isinstance(layer, Pooling) and layer.divisor:
        yield replace(layer, divisor=None).lowered()


_ANYWHERE = THROUGHOUT, FORWARD, BACK
# fmt: off
WINDOW_MISTAKES = (
    layer_mistake("flipped_kernel", "had the {filter} the other way round",
                  "Each {dial} meets the very cell that lies under it, forward and back.",
                  "convolution", _flipped, extents=_ANYWHERE),
    layer_mistake("one_channel", "read only the first channel",
                  "A filter has {dials} for every channel, and all the products are added.",
                  "convolution", _one_channel),
    layer_mistake("wrong_stride", "moved the window by the wrong stride",
                  "Count the cells from one place to the next. A pool moves by its size, unless "
                  "told.", "convolution", _other_strides, 4),
    layer_mistake("wrong_padding", "started the window in the wrong place",
                  "Draw the padding's zeros first, if there are any, and start in their corner.",
                  "convolution", _other_paddings, 2, _ANYWHERE),
    layer_mistake("mean_for_max", "took the window's mean",
                  "A max pool keeps only its largest cell.", "pooling", _averaged),
    layer_mistake("max_for_mean", "took only the window's largest cell",
                  "In an average pool, every cell counts alike.", "pooling", _largest,
                  extents=_ANYWHERE),
    layer_mistake("blamed_every_cell", "sent {blame} to every cell of a max pool",
                  "Only the winner moved the result, so it takes all of it.", "pooling",
                  _to_every_cell, 2, (BACK,)),
    layer_mistake("pool_not_divided", "did not divide by the size of the pool",
                  "An average divides going forward, and so does its {blame} going back.",
                  "pooling", _undivided, extents=_ANYWHERE,
                  covers=("sum_not_mean", "dropped_factor")),
)
# fmt: on
