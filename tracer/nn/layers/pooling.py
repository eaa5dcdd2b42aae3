"""Pooling: each window's largest cell, or its mean."""

from __future__ import annotations

from dataclasses import dataclass

from tracer.core.backward import Path
from tracer.core.tree import Axis, Count, Fold, Formula, largest, op
from tracer.core.views import Shaped, reshaped
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import (
    RESULT,
    LayerCall,
    Parts,
    Phrase,
    Place,
    Spot,
    numbered,
    routed,
    whole,
)
from tracer.nn.layers.windows import Window

_PHRASES = {
    "result.fold_max": (
        "max",
        "{Pooling} keeps only the largest in the {window}. Compare two at a time.",
    ),
    "result.fold_add": ("add", "{Pooling} takes the {window}'s mean. First, add up its cells."),
    "result.mean": ("mean", "Dividing by the number of cells gives the {window}'s mean."),
    "result.copy": ("pass", "The {window} holds only this cell, so it is handed on."),
    ">x.copy": ("won", "This cell won its {window}, so it gets all of that {window}'s {blame}."),
    ">x.nothing": ("lost", "It won no {window}, so its {blame} is 0. In a tie, the first wins."),
    ">x.share": ("share", "Each cell was one part in {second} of the mean, and so is its {blame}."),
    ">x.fold_add": (
        "paths",
        "It counted in several {windows}, so the {blame} from each is summed.",
    ),
}
_LEFT_OUT = "none", "No {window} ever covered this cell, so its {blame} is 0."


@dataclass(frozen=True, eq=False)
class Pooling(LayerCall):
    """The `fold` is `max`, or `add` and then a division by the `divisor`, if there is one."""

    x: Shaped
    window: Window
    fold: str
    divisor: int | None = None

    phrases = _PHRASES

    def phrase(self, key: str) -> Phrase | None:
        return _LEFT_OUT if key == ">x.nothing" and self.fold == "add" else super().phrase(key)

    def place(self, spot: Spot) -> Place:
        (picture, channel), (pictures, channels) = (
            (1, 1, *x[:-2])[-2:] for x in (spot.indices, self.x.shape)
        )
        return [], numbered("{patient}", picture, pictures) + numbered(
            "{channel}", channel, channels
        )

    def build(self, parts: Parts) -> None:
        windows, (rows, cells) = self.window.over(self.x)
        folded = Fold(self.fold, windows, Axis.ACROSS, first=self.fold == "max")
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
