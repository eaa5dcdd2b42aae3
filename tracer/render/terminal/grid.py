"""A table or a matrix under its title. A large one is a heat map, with a window of digits."""

from __future__ import annotations

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Grid
from tracer.render.terminal.digits import digits_in, whole
from tracer.render.terminal.heat import heat_map, map_pixels
from tracer.render.terminal.lines import clip, placed

_WINDOW_WIDTH, _WINDOW_HEIGHT = 38, 4  # of the digits that go with a map
_NARROWEST_MAP, _LOWEST_MAP, _BETWEEN = 24, 4, 3
_SMALL, _MOST_MEASURED, _TALLEST = 5, 24, 40  # rows
_AMPLE = 1000


def caption(title: str, width: int) -> Prose:
    """The name, and as many of the notes after it as there is room for."""
    name, *notes = title.split("  ")
    while notes and cell_len("  ".join([name, *notes])) > width:
        notes.pop()
    return Span(clip(name, width), "strong"), Span("".join(f"  {x}" for x in notes), "soft")


def grid_height(grid: Grid) -> int:
    """Of all its digits."""
    return bool(grid.title) + bool(grid.column_name) + grid.shape[0]


def grid_heights(grid: Grid, width: int) -> tuple[int, int]:
    title, rows = bool(grid.title), grid.shape[0]
    if not grid.is_large:
        most = min(_TALLEST, grid_height(grid))
        if rows > _SMALL:
            return title + 4, most
        most = max(most, title + digits_in(grid, width, rows + 1).height)
        return most, most
    is_beside = _is_beside(width)
    room = width - is_beside * (_WINDOW_WIDTH + _BETWEEN)
    lines = 2 + (map_pixels(grid.shape, room, _AMPLE)[0] + 1) // 2
    digits = min(_WINDOW_HEIGHT, rows + 1)
    return title + digits, title + (max(lines, digits + 1) if is_beside else lines + digits)


def grid_widths(grid: Grid) -> tuple[int, int]:
    if grid.is_large:
        across = max(_NARROWEST_MAP, 3 + map_pixels(grid.shape, _AMPLE, _AMPLE)[1])
        return _NARROWEST_MAP, across + _BETWEEN + _WINDOW_WIDTH
    if grid.shape[0] > _MOST_MEASURED:
        return _NARROWEST_MAP, 16 + 10 * grid.shape[1]
    width = whole(grid).width
    return min(width, 34), max(width, cell_len(grid.title))


def _is_beside(width: int) -> bool:
    return width >= _NARROWEST_MAP + _BETWEEN + _WINDOW_WIDTH


def draw_grid(grid: Grid, width: int, height: int) -> list[Prose]:
    room = height - bool(grid.title)
    lines = _with_map(grid, width, room) if grid.is_large else None
    is_whole = False
    if not lines:
        digits = digits_in(grid, width, room)
        lines, is_whole = digits.lines(), digits.is_whole
    if not grid.title:
        return lines
    size = "" if is_whole or "×" in grid.title else "  {:,}×{:,}".format(*grid.shape)
    return [caption(grid.title + size, width), *lines]


def _with_map(grid: Grid, width: int, height: int) -> list[Prose] | None:
    """The digits matter more, so they have the room if there is too little for both."""
    if _is_beside(width) and height >= _LOWEST_MAP:
        room = width - _BETWEEN - _WINDOW_WIDTH
        drawn = heat_map(grid, room, height)
        left = max(_NARROWEST_MAP, 3 + map_pixels(grid.shape, room, height)[1]) + _BETWEEN
        digits = digits_in(grid, _WINDOW_WIDTH, min(2 * _WINDOW_HEIGHT, max(2, len(drawn) - 1)))
        return placed([(0, 0, drawn), (left, 0, digits.lines())])
    rows = min(_WINDOW_HEIGHT, grid.shape[0] + 1)
    if height - rows < min(_LOWEST_MAP, 1 + grid.shape[0]):
        return None
    return [*heat_map(grid, width, height - rows), *digits_in(grid, width, rows).lines()]
