"""Sharing a pane among figures: side by side on shelves, and the shelves one under another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tracer.content.blocks import Prose
from tracer.content.figures import Figure, Grid
from tracer.render.terminal.figures import draw_figure, heights, widths
from tracer.render.terminal.lines import fit, gap, width_of

_BETWEEN = 4
_SMALL_GRID = 8  # rows: so few are not worth a window


class Placed(NamedTuple):
    figure: Figure
    x: int
    y: int
    width: int
    height: int


def place_figures(figures: Sequence[Figure], width: int, height: int) -> list[Placed]:
    """The first figure is always there. The others are if they fit, the earlier the sooner."""
    shelves = _shelves(figures, width, height)
    spans = [_shared([widths(x) for x in shelf], width, _BETWEEN) for shelf in shelves]
    needs = list(map(_needs, shelves, spans))
    is_spaced = sum(least + 1 for least, _ in needs) - 1 <= height
    rows = _shared(needs, height, is_spaced)
    spare = height - sum(rows) - is_spaced * (len(rows) - 1)
    between = is_spaced + min(1, spare // len(rows))
    y, placed = (height - sum(rows) - between * (len(rows) - 1)) // 2, []
    for shelf, cells, tall in zip(shelves, spans, rows, strict=True):
        x = (width - sum(cells) - _BETWEEN * (len(cells) - 1)) // 2
        for figure, wide in zip(shelf, cells, strict=True):
            placed.append(Placed(figure, x, y, wide, tall))
            x += wide + _BETWEEN
        y += tall + between
    return placed


def _shelves(figures: Sequence[Figure], width: int, height: int) -> list[list[Figure]]:
    shelves = [list(figures[:1])]
    for figure in figures[1:]:
        beside, below = [*shelves[:-1], [*shelves[-1], figure]], [*shelves, [figure]]
        shelves = next((way for way in (beside, below) if _fits(way, width, height)), shelves)
    return shelves


def _fits(shelves: list[list[Figure]], width: int, height: int) -> bool:
    """No figure is narrowed to let another stand beside it, unless it stretches anyway."""
    last = [
        most if most <= width else min(most, 2 * least) for least, most in map(widths, shelves[-1])
    ]
    if len(last) > 1 and sum(last) + _BETWEEN * (len(last) - 1) > width:
        return False
    if len(last) == 1 and widths(shelves[-1][0])[0] > width:
        return False
    spans = (_shared([widths(x) for x in shelf], width, _BETWEEN) for shelf in shelves)
    return sum(_needs(*pair)[0] + 1 for pair in zip(shelves, spans, strict=True)) - 1 <= height


def _needs(shelf: Sequence[Figure], spans: Sequence[int]) -> tuple[int, int]:
    def need(figure: Figure, width: int) -> tuple[int, int]:
        least, most = heights(figure, width)
        return most if isinstance(figure, Grid) and figure.shape[0] <= _SMALL_GRID else least, most

    least, most = map(max, zip(*map(need, shelf, spans), strict=True))
    return least, most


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
    return draw_placed(place_figures(figures, width, height), height)[0]
