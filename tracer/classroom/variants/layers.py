"""Version 2: what a model's layers ask of its numbers, beyond what any formula does. Frozen."""

from __future__ import annotations

from decimal import Decimal

from tracer.core.evaluate import Pass
from tracer.core.tree import Axis, Formula, Tensor, tensors_in
from tracer.nn.layers.attention import Attention
from tracer.nn.layers.convolution import Convolution
from tracer.nn.layers.embedding import Embedding
from tracer.nn.layers.layer import LayerCall, part_of
from tracer.nn.layers.norms import Norm
from tracer.nn.layers.pooling import Pooling
from tracer.nn.layers.windows import plane_of


def _layers(worked: Pass[Decimal]) -> list[LayerCall]:
    return list(dict.fromkeys(part.layer for part in map(part_of, worked.sheet) if part))


def settings(worked: Pass[Decimal]) -> set[Tensor]:
    """The tensors that hold token numbers, a scale or an eps."""

    def setting(layer: LayerCall) -> Formula | None:
        match layer:
            case Embedding(rows=None):
                return layer.tokens.formula
            case Attention(scale=value) | Norm(eps=value):
                return value
        return None

    return {x for each in filter(None, map(setting, _layers(worked))) for x in tensors_in(each)}


def blemishes(worked: Pass[Decimal]) -> int:
    """Windows with a tie for the win, and kernels that hide a flip by their symmetry."""
    count = 0
    for layer in _layers(worked):
        if isinstance(layer, Pooling) and layer.fold == "max":
            windows, (rows, _) = layer.window.over(layer.x)
            every = (worked.line(windows, Axis.ACROSS, row) for row in range(rows))
            # Zeros that a ReLU made may tie, as no blame gets past it.
            count += sum(bool(max(cells)) and cells.count(max(cells)) > 1 for cells in every)
        elif isinstance(layer, Convolution):
            height, width = plane_of(layer.kernel.shape)
            lines = (worked.line(layer.kernel.formula, Axis.ACROSS, row) for row in range(height))
            first = [cell for line in lines for cell in line]
            count += height * width > 1 and first == first[::-1]
    return count
