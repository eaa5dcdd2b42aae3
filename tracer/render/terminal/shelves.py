"""Sharing a pane among figures: side by side on shelves, and the shelves one under another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tracer.content.blocks import Prose
from tracer.content.figures import Figure, Grid, Plot
from tracer.render.terminal.figures import draw_figure, heights, widths
from tracer.render.terminal.lines import fit, gap, width_of

_BETWEEN, _FLATTEST_PLOT = 4, 6  # columns; columns for each row
_SMALL_GRID = 8  # rows: so few are not worth a window


class Placed(NamedTuple):
    figure: Figure
    x: int
    y: int
    width: int
    height: int


class Sized(NamedTuple):
    """A figure with the least width that it can do with, and the most that it can use."""

    figure: Figure
    least: int
    most: int


def sized(figures: Sequence[Figure]) -> list[Sized]:
    return [Sized(figure, *widths(figure)) for figure in figures]


class _Shelf:
    def __init__(self, figures: Sequence[Sized], width: int) -> None:
        self.figures = figures
        self.spans = _shared([x[1:] for x in figures], width, _BETWEEN)
        self.is_a_table = [type(x.figure) for x in figures] == [Grid]  # these share a left edge
        self.least, self.most = map(max, zip(*map(_heights, figures, self.spans), strict=True))


def _heights(one: Sized, width: int) -> tuple[int, int]:
    least, most = heights(one.figure, width)
    is_small = isinstance(one.figure, Grid) and one.figure.shape[0] <= _SMALL_GRID
    return most if is_small else least, most


def place_figures(figures: Sequence[Sized], width: int, height: int) -> list[Placed]:
    """The first figure is always there. The others are if they fit, the earlier the sooner."""
    shelves = [_Shelf(figures[:1], width)]
    for one in figures[1:]:
        shelves = _with(one, shelves, width, height)
    rows = _shared([(shelf.least, shelf.most) for shelf in shelves], height, 1)
    between = 1 + min(1, (height - sum(rows) - len(rows) + 1) // len(rows))
    y, placed = (height - sum(rows) - between * (len(rows) - 1)) // 2, []
    tables = max((shelf.spans[0] for shelf in shelves if shelf.is_a_table), default=0)
    for shelf, tall in zip(shelves, rows, strict=True):
        spans = [_trimmed(*pair, tall) for pair in zip(shelf.figures, shelf.spans, strict=True)]
        used = tables if shelf.is_a_table else sum(spans) + _BETWEEN * (len(spans) - 1)
        x = (width - used) // 2
        for one, wide in zip(shelf.figures, spans, strict=True):
            placed.append(Placed(one.figure, x, y, wide, tall))
            x += wide + _BETWEEN
        y += tall + between
    return placed


def _trimmed(one: Sized, width: int, height: int) -> int:
    return min(width, _FLATTEST_PLOT * height) if isinstance(one.figure, Plot) else width


def _with(one: Sized, shelves: list[_Shelf], width: int, height: int) -> list[_Shelf]:
    """No figure is narrowed to let another stand beside it, unless it stretches anyway."""
    row = [*shelves[-1].figures, one]
    wanted = (x.most if x.most <= width else min(x.most, 3 * x.least // 2) for x in row)
    ways = [(shelves[:-1], row)] * (sum(wanted) + _BETWEEN * (len(row) - 1) <= width)
    for above, last in [*ways, *[(shelves, [one])] * (one.least <= width)]:
        room = height - sum(shelf.least + 1 for shelf in above)
        if room > 0 and (shelf := _Shelf(last, width)).least <= room:
            return [*above, shelf]
    return shelves


def _shared(needs: Sequence[tuple[int, int]], room: int, between: int) -> list[int]:
    """Each gets its least, and then an equal share of the rest, as far as it can use that."""
    room -= between * (len(needs) - 1)
    given = [min(least, room) for least, _ in needs]
    spare = max(0, room - sum(given))
    by_hunger = sorted(range(len(needs)), key=lambda k: needs[k][1] - given[k])
    for served, k in enumerate(by_hunger):
        extra = max(0, min(needs[k][1] - given[k], spare // (len(needs) - served)))
        given[k], spare = given[k] + extra, spare - extra
    return given


def draw_placed(placed: Sequence[Placed], height: int) -> tuple[list[Prose], list[tuple[int, int]]]:
    """The pane's lines, and the corner of each drawing, which is centred in its place."""
    lines: list[Prose] = [()] * height
    ends, corners = [0] * height, []
    for figure, x, y, wide, tall in placed:
        drawn = draw_figure(figure, wide, tall)[:tall]
        used = min(wide, max(map(width_of, drawn), default=0))
        x, y = x + (wide - used) // 2, y + (tall - len(drawn)) // 2
        for row, line in enumerate(drawn, y):
            lines[row] += gap(x - ends[row]), *fit(line, used)
            ends[row] = x + used
        corners.append((x, y))
    return lines, corners


def draw_figures(figures: Sequence[Figure], width: int, height: int) -> list[Prose]:
    return draw_placed(place_figures(sized(figures), width, height), height)[0]
