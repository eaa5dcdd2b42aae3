"""A grid's numbers in columns that line up on the point, whole or as a window on the live cell."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from rich.cells import cell_len

from tracer.content.blocks import LIVE_TONES, Prose, Span
from tracer.content.figures import Final, Frame, Grid, from_the_point, window
from tracer.core.numbers import pretty
from tracer.render.terminal.heat import bracketed
from tracer.render.terminal.lines import clip, fit, gap
from tracer.runtime.owner import remembered

_NARROWEST_LABELLED, _WIDEST_LABEL = 6, 14
_MARKS = {"changed": " *", "good": "()"}


class Column(NamedTuple):
    """Characters before the point, and from it on. Its label may need the `spare` ones too."""

    before: int
    after: int
    spare: int = 0

    @property
    def width(self) -> int:
        """With a place on each side for the marks of a live cell."""
        return self.before + self.after + self.spare + 2


def _sides(text: str) -> Column:
    after = len(from_the_point(text))
    return Column(cell_len(text) - after, after)


def widest(columns: Iterable[Column]) -> Column:
    before, after, width = map(max, zip(*((*x[:2], x.width) for x in columns), strict=True))
    return Column(before, after, max(0, width - before - after - 2))


def measure(grid: Grid, rows: range, column: int) -> Column:
    if grid.final and grid.is_matrix:  # whose cells show nothing but those numbers
        return _measure_once(grid.final, rows, column)
    return widest(_sides(grid.room_for(row, column)) for row in rows)


@remembered(512)
def _measure_once(final: Final, rows: range, column: int) -> Column:
    return widest(_sides(pretty(final.number(row, column))) for row in rows)


@dataclass(frozen=True)
class Digits:
    """Part or all of a grid, measured and ready to draw. It leaves out the title."""

    grid: Grid
    rows: range
    columns: dict[int, Column]
    margin: int = 0  # for the names of the rows
    is_spaced: bool = False  # with a line between the rows, for a frame to run along

    @property
    def frame(self) -> Frame | None:
        return self.grid.frame if self.is_whole else None

    @property
    def is_whole(self) -> bool:
        return (len(self.rows), len(self.columns)) == self.grid.shape

    @property
    def has_brackets(self) -> bool:
        return (
            self.grid.is_matrix and self.is_whole and self.grid.shape != (1, 1) and not self.frame
        )

    @property
    def head(self) -> int:
        return int(bool(self.grid.column_name))

    @property
    def width(self) -> int:
        edges = len(self.columns) + 1 if self.frame else 2 * self.has_brackets
        return self.margin + edges + sum(x.width for x in self.columns.values())

    @property
    def height(self) -> int:
        return self.head + len(self.rows) + (len(self.rows) + 1) * self.is_spaced

    def x_of(self, column: int) -> int:
        """Where a column's units stand."""
        before = sum(size.width for k, size in self.columns.items() if k < column)
        size = self.columns[column]
        return self.margin + self.has_brackets + before + size.spare + size.before

    def lines(self) -> list[Prose]:
        grid = self.grid
        lines: list[Prose] = [
            tuple(self._cell(grid.at(row, k), size) for k, size in self.columns.items())
            for row in self.rows
        ]
        lines = bracketed(lines) if self.has_brackets else lines
        if self.frame:
            lines = [self._framed(self.frame, *each) for each in enumerate(lines)]
        if self.margin and (name := grid.row_name):
            names = (Span(clip(name(row), self.margin - 1), "soft") for row in self.rows)
            lines = [(*fit([x], self.margin), *line) for x, line in zip(names, lines, strict=True)]
        if self.is_spaced and self.frame:
            rules = [self._rule(self.frame, row) for row in range(len(lines) + 1)]
            lines = [x for pair in zip(rules, lines, strict=False) for x in pair] + rules[-1:]
        if name := grid.column_name:
            labels = ((clip(name(k), x.width - 1), x.width - 1) for k, x in self.columns.items())
            lead = bool(self.frame)
            header = "".join(" " * lead + self._headed(text, room) for text, room in labels)
            lines.insert(0, (gap(self.margin + self.has_brackets), Span(header, "soft")))
        return lines

    def _headed(self, label: str, room: int) -> str:
        """Flush right in a table, and centred over a matrix's column."""
        spare = room - cell_len(label)
        before = (spare + 1) // 2 if self.grid.is_matrix else spare
        return " " * before + label + " " * (1 + spare - before)

    def _framed(self, frame: Frame, row: int, cells: Prose) -> Prose:
        """With no lines to spare, the frame's corners stand in its first and last rows."""
        sides = "││"
        if not self.is_spaced and len(frame.rows) > 1:
            sides = "⎡⎤" if row == frame.rows[0] else "⎣⎦" if row == frame.rows[-1] else "⎢⎥"
        elif not self.is_spaced:
            sides = "[]" if len(frame.columns) > 1 else "  "
        edges = self._edges(frame, sides if row in frame.rows else "  ", " ")
        return (*(x for pair in zip(edges, cells, strict=False) for x in pair), edges[-1])

    def _rule(self, frame: Frame, row: int) -> Prose:
        """The line above a row."""
        if not (frame.rows and frame.rows.start <= row <= frame.rows.stop):
            return ()
        sides = {frame.rows.start: "╭╮", frame.rows.stop: "╰╯"}.get(row, "││")
        fill = " " if sides == "││" else "─"
        edges = self._edges(frame, sides, fill)
        cells = ((fill if k in frame.columns else " ") * x.width for k, x in self.columns.items())
        text = "".join(edge.text + cell for edge, cell in zip(edges, (*cells, ""), strict=True))
        return gap(self.margin), Span(text, frame.tone)

    def _edges(self, frame: Frame, sides: str, inside: str) -> list[Span]:
        """What stands before each column, and after the last."""
        ends = {frame.columns.start: sides[0], frame.columns.stop: sides[1]}
        texts = (
            ends.get(k, inside if k in frame.columns else " ") for k in range(len(self.columns) + 1)
        )
        return [Span(text, frame.tone) for text in texts]

    def _cell(self, span: Span, size: Column) -> Span:
        """A live cell's marks are not those of the matrix round it."""
        live = "‹›" if self.grid.is_matrix else "[]"
        marks = live if span.tone in LIVE_TONES else _MARKS.get(span.tone, "  ")
        before, after, _ = _sides(span.text)
        left, right = " " * (size.spare + size.before - before), " " * (size.after - after)
        return Span(f"{left}{marks[0]}{span.text}{marks[1]}{right}", span.tone)


def whole(grid: Grid) -> Digits:
    return _window(grid, 1_000_000, grid.shape[0] + 1)


def digits_in(grid: Grid, width: int, height: int) -> Digits:
    """A window numbers its rows and columns if nothing names them."""
    digits = _window(grid, width, height)
    if not digits.is_whole and grid.row_name and grid.row_name(0).endswith(" 1"):
        terse = _window(_named(grid, _numbered, grid.column_name), width, height)
        digits = terse if terse.is_whole else digits  # "unit 1" can spare its word
    if digits.is_whole:
        return digits
    across = (grid.column_name or _numbered) if height > 1 else None
    return _window(_named(grid, grid.row_name or _numbered, across), width, height)


def _named(grid: Grid, down: Callable[[int], str], across: Callable[[int], str] | None) -> Grid:
    return replace(grid, cell=grid.at, row_name=down, column_name=across)


def _numbered(index: int) -> str:
    return str(index + 1)


def _window(grid: Grid, width: int, height: int) -> Digits:
    """Labels are cut before any column is left out."""
    rows = window(grid.shape[0], grid.focus[0], height - bool(grid.column_name))
    longest = max(_WIDEST_LABEL, min(width - 10 * grid.shape[1], 2 * _WIDEST_LABEL))
    longest = min(longest, max(3, width - 1 - measure(grid, rows, grid.focus[1]).width))
    margin = 0
    if name := grid.row_name:  # the last row's too, so that a window holds still as it moves
        margin = 1 + min(longest, max(cell_len(name(row)) for row in (*rows, grid.shape[0] - 1)))
    spare, focus = (
        width - margin - 2 * grid.is_matrix - grid.shape[1] * bool(grid.frame),
        grid.focus[1],
    )
    sizes: dict[int, Column] = {}
    near = window(grid.shape[1], focus, max(1, spare // 3))
    for column in sorted(near, key=lambda column: (abs(column - focus), -column)):
        size = measure(grid, rows, column)
        if grid.column_name or not grid.is_matrix:
            size = size._replace(spare=max(0, _NARROWEST_LABELLED - size.width))
        if sizes and size.width > spare:
            break
        sizes[column], spare = size, spare - size.width
    for column, size in sizes.items():
        label = cell_len(grid.column_name(column)) if grid.column_name else 0
        extra = max(0, min(spare, min(label, _WIDEST_LABEL) + 2 - size.width))
        sizes[column], spare = size._replace(spare=size.spare + extra), spare - extra
    return Digits(grid, rows, dict(sorted(sizes.items())), margin)
