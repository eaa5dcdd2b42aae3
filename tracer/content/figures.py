"""What stands beside the paper. A large figure gives its cells on request, to be windowed."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

from tracer.content.blocks import Span, Tone
from tracer.content.graph import GraphFigure
from tracer.content.network import Picture
from tracer.core.numbers import pretty
from tracer.core.tree import Axis

Point = tuple[float, float]
BLANKS = ("?", "…")  # what stands for a number that is not worked out yet, or is being asked for
HOLE = "░"  # padding, or a cell under a mask
_NO_NOTE = Span("")
_FROM_THE_POINT = re.compile(r"(?<=\d)[.e][\de−]*$")


@dataclass(frozen=True)
class Final:
    """The numbers that a grid holds once all are worked out. Equal keys promise equal numbers."""

    key: Hashable
    number: Callable[[int, int], Decimal] = field(compare=False)


class Frame(NamedTuple):
    """A window that lies over a matrix."""

    rows: range
    columns: range
    tone: Tone = "first"

    @property
    def cells(self) -> list[tuple[int, int]]:
        return [(row, column) for row in self.rows for column in self.columns]


@dataclass(frozen=True)
class _Line(Sequence[tuple[int, int]]):
    """The cells of one row or one column, which may be too long to list."""

    rows: range
    columns: range

    def __len__(self) -> int:
        return len(self.rows) * len(self.columns)

    def __getitem__(self, index: Any) -> Any:
        row, column = divmod(range(len(self))[index], len(self.columns))
        return self.rows[row], self.columns[column]

    def __contains__(self, cell: Any) -> bool:
        return cell[0] in self.rows and cell[1] in self.columns

    def index(self, cell: Any, *_: Any) -> int:
        return self.rows.index(cell[0]) + self.columns.index(cell[1])


@dataclass(frozen=True)
class Grid:
    """A table, or a matrix. A cell in any tone but `plain`, `soft` and `strong` is live.

    The parts of a title are two spaces apart, and the later ones may be left out. With `final`,
    room is kept for the blanks, and a heat map is sampled once and not at every step.
    """

    title: str
    shape: tuple[int, int]
    cell: Callable[[int, int], Span]
    row_name: Callable[[int], str] | None = None
    column_name: Callable[[int], str] | None = None
    focus: tuple[int, int] = (0, 0)
    final: Final | None = None
    is_matrix: bool = False
    along: Axis | None = None  # a sum runs this way through the focus
    read: tuple[tuple[int, int], ...] = ()  # or else over these cells
    frame: Frame | None = None

    @cached_property
    def summed(self) -> Sequence[tuple[int, int]]:
        (row, column), (rows, columns) = self.focus, self.shape
        if self.along is Axis.ACROSS:
            return _Line(range(row, row + 1), range(columns))
        return self.read if self.along is None else _Line(range(rows), range(column, column + 1))

    @cached_property
    def at(self) -> Callable[[int, int], Span]:
        """`cell`, asked once however often it is measured and drawn."""
        return cache(self.cell)

    def room_for(self, row: int, column: int) -> str:
        """A cell's text or, for a blank, one as long as it is likely to need."""
        if (text := self.at(row, column).text) not in BLANKS:
            return text
        return pretty(self.final.number(row, column)) if self.final else "−0.000"

    @property
    def is_large(self) -> bool:
        """Too large to take in as digits. A long, thin list is not."""
        rows, columns = self.shape
        return columns > 12 or (rows > 16 and columns > 4)

    @property
    def is_live(self) -> bool:
        """Whether a step is at its focus, even one that only adds up what was read there."""
        return self.focus != (0, 0) or self.at(0, 0).tone not in ("plain", "soft")


class Term(NamedTuple):
    """A matrix in a formula, with the signs on each side of it."""

    before: str
    grid: Grid
    after: str = ""


@dataclass(frozen=True)
class Equation:
    """Every matrix of a formula, and last its result. The title is the formula itself.

    `is_product` says that it starts with a product whose rows and columns are the result's.
    """

    title: str
    terms: tuple[Term, ...]
    is_product: bool = False

    @property
    def result(self) -> Grid:
        return self.terms[-1].grid


@dataclass(frozen=True)
class Unrolled:
    """A column for each time step. Above the rows `inside` a step are its inputs; below, blame."""

    grid: Grid
    inside: range
    carried: tuple[int, ...]  # the rows that are handed on to the next step

    @property
    def title(self) -> str:
        return self.grid.title


class Bar(NamedTuple):
    name: str
    number: Span
    share: float  # of the full length
    note: str = ""


@dataclass(frozen=True)
class Bars:
    title: str
    bars: tuple[Bar, ...]

    def foremost(self, room: int) -> list[Bar]:
        """In their own order: any that are live or have a note, and then the longest."""

        def rank(k: int) -> tuple[bool, float]:
            bar = self.bars[k]
            return bool(bar.note) or bar.number.tone not in ("plain", "soft"), bar.share

        ranked = sorted(range(len(self.bars)), key=rank, reverse=True)
        return [self.bars[k] for k in sorted(ranked[: max(1, room)])]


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
        values = (self.x_range, self.y_range)[axis] or [
            point[axis] for series in self.series for point in series.points
        ]
        low, high = min(values, default=0.0), max(values, default=0.0)
        pad = max(1.0, abs(low) / 10) if high - low <= 1e-9 * abs(low) else 0
        return low - pad, high + pad


@dataclass(frozen=True)
class Pixels:
    """An image, from 0 (blank) to 1 (ink), or from −1 if `signed`. `lit` counts row by row."""

    title: str
    rows: tuple[tuple[float, ...], ...]
    lit: int | None = None
    signed: bool = False
    note: Span = _NO_NOTE  # under it


@dataclass(frozen=True)
class Gallery:
    """Images of one size. Those that there is no room for are left off the end."""

    title: str
    images: tuple[Pixels, ...]


Figure = Picture | GraphFigure | Grid | Equation | Unrolled | Bars | Plot | Pixels | Gallery


def from_the_point(number: str) -> str:
    """What stands to the right of the units, in a column of numbers."""
    return found[0] if (found := _FROM_THE_POINT.search(number)) else ""


def window(size: int, focus: int, room: int) -> range:
    """As many of `size` things as fit, around the one in focus."""
    first = max(0, min(focus - room // 2, size - room))
    return range(first, min(size, first + max(1, room)))
