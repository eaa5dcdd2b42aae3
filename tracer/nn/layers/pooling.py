"""Pooling: each window's largest cell, or its mean."""

from __future__ import annotations

from dataclasses import dataclass

from tracer.core.backward import Path
from tracer.core.tree import Count, Fold, Formula, largest, op, total
from tracer.core.views import Shaped, reshaped
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import RESULT, LayerCall, Parts, routed, whole
from tracer.nn.layers.windows import Window


@dataclass(frozen=True, eq=False)
class Pooling(LayerCall):
    """The `fold` is `max`, or `add` and then a division by the `divisor`, if there is one."""

    x: Shaped
    window: Window
    fold: str
    divisor: int | None = None

    def build(self, parts: Parts) -> None:
        windows, (rows, cells) = self.window.over(self.x)
        folded: Fold = largest(windows) if self.fold == "max" else total(windows)
        each = (folded / self.divisor).named("mean") if self.divisor else folded
        shape = *self.x.shape[:-2], *self.window.places[-len(self.x.shape) :]
        pooled = parts.add(RESULT, reshaped(Shaped(each, (rows, 1)), shape))

        def to_the_winners(blame: Formula) -> list[Path]:
            column = reshaped(Shaped(blame, shape), (rows, 1)).formula
            top = reshaped(whole(pooled), (rows, 1)).formula
            return [(windows, routed(column, first_winner(windows, top, cells)))]

        if self.fold == "max":
            parts.declared[pooled] = to_the_winners


def first_winner(rows: Formula, top: Formula, cells: int) -> Formula:
    """1 at the first cell of each row that is its `top`, and else 0."""
    lead = op("equal", rows, top) * (cells + 1 - Count(cells))
    return op("equal", lead, largest(lead)).named("first_winner")


def max_pool(given: Arguments) -> Pooling:
    return Pooling(given["x"], _window(given), "max")


def avg_pool(given: Arguments) -> Pooling:
    window = _window(given)
    return Pooling(given["x"], window, "add", window.size[0] * window.size[1])


def _window(given: Arguments) -> Window:
    if not (shape := given["x"].shape):
        raise given.refusal("the input is one number; it needs a list, or rows and columns")
    size = (1, *given.counts("size", (1, 1)[-len(shape) :]))[-2:]
    return Window.read(given, shape, size, size)
