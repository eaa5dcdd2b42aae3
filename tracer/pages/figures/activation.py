"""A layer's activation as a curve, with a dot for each unit that has been through it."""

from __future__ import annotations

from decimal import Decimal
from math import ceil

from tracer.content.figures import Plot, Point, Series
from tracer.core.decimals import Pencil
from tracer.core.evaluate import Pass
from tracer.core.tree import Axis, Cell, Tensor
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.network import Dense
from tracer.pages.figures.pass_state import PassState
from tracer.runtime.owner import remembered

_SHAPELESS = ("linear", "softmax")
_SAMPLES, _LEAST_REACH, _FARTHEST, _MOST_DOTS = 20, 3, 50, 12  # samples on each side of 0
_SCORE, _OUTPUT = Tensor("z"), Tensor("a")


def activation_plot(state: PassState, layer: Dense, title: str) -> Plot | None:
    scores = state.worked.line(layer.table("z"), Axis.ACROSS, state.example)
    if layer.activation in _SHAPELESS or len(scores) > _MOST_DOTS:
        return None
    if (farthest := max(map(abs, scores))) > _FARTHEST:
        return None
    curve = _curve(layer.activation, max(_LEAST_REACH, ceil(farthest)))
    outputs = (Cell(layer.table("a"), state.example, unit) for unit in range(layer.units))
    dots = tuple(
        (float(score), float(state.worked[output]))
        for score, output in zip(scores, outputs, strict=True)
        if state.known(output)
    )
    series = Series("", curve, tone="positive"), Series("", dots, "dots", "second")
    return Plot(title, *state.unit_words[:2], series)


@remembered(16)
def _curve(activation: str, reach: int) -> tuple[Point, ...]:
    scores = [Decimal(reach * k) / _SAMPLES for k in range(-_SAMPLES, _SAMPLES + 1)]
    worked = Pass({_OUTPUT: ACTIVATIONS[activation].forward(_SCORE)}, {_SCORE: [scores]}, Pencil(3))
    return tuple(zip(map(float, scores), map(float, worked.whole(_OUTPUT)[0]), strict=True))
