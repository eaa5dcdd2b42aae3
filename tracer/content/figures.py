"""What stands beside the paper. A large figure gives its cells on request, to be windowed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from tracer.content.blocks import Span, Tone
from tracer.content.graph import GraphFigure
from tracer.content.network import Picture

Point = tuple[float, float]


@dataclass(frozen=True)
class Grid:
    """A labelled matrix. A cell in any tone but `plain`, `soft` and `strong` is live."""

    title: str
    shape: tuple[int, int]
    cell: Callable[[int, int], Span]
    row_name: Callable[[int], str] | None = None
    column_name: Callable[[int], str] | None = None
    focus: tuple[int, int] = (0, 0)


@dataclass(frozen=True)
class Series:
    name: str
    points: tuple[Point, ...]
    style: Literal["line", "dots"] = "line"
    tone: Tone = "first"


@dataclass(frozen=True)
class Plot:
    """`regions`, if any, fill the axes: rows from the top, each cell the index of a `Series`."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    x_range: Point | None = None
    y_range: Point | None = None
    regions: tuple[tuple[int, ...], ...] = ()

    def bounds(self, axis: int) -> Point:
        """The span of an axis (0 is x), never empty."""
        values = [point[axis] for series in self.series for point in series.points] or [0.0]
        low, high = (self.x_range, self.y_range)[axis] or (min(values), max(values))
        pad = max(1.0, abs(low) / 10) if high - low <= 1e-9 * abs(low) else 0
        return low - pad, high + pad


@dataclass(frozen=True)
class Pixels:
    """An image, from 0 (blank) to 1 (ink). `lit` counts pixels row by row."""

    title: str
    rows: tuple[tuple[float, ...], ...]
    lit: int | None = None


Figure = Picture | GraphFigure | Grid | Plot | Pixels


def window(size: int, focus: int, room: int) -> range:
    """As many of `size` things as fit, around the one in focus."""
    first = max(0, min(focus - room // 2, size - room))
    return range(first, min(size, first + max(1, room)))
