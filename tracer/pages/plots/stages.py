"""What every plot shares: its stages, its tones and the span of an axis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tracer.content.blocks import Prose, Tone
from tracer.content.figures import Plot, Point
from tracer.pages.spec import Passage

TONES: tuple[Tone, ...] = ("first", "second", "result", "changed", "bad", "good")
_MARGIN = 0.25  # of the examples' span, on each side


class PlotStage(NamedTuple):
    """The plot so far. The `caption` stands in where the author says nothing at this `key`."""

    plot: Plot
    caption: Prose
    say: tuple[Passage, ...] = ()
    key: tuple[str | int, ...] = ()


def padded(values: Sequence[float], margin: float = _MARGIN) -> Point:
    """A span that holds the values with room to spare, and is never empty."""
    low, high = min(values), max(values)
    spare = (high - low) * margin if high - low > 1e-9 * abs(low) else max(1.0, abs(low))
    return low - spare, high + spare
