"""Sharing a pane among figures."""

from __future__ import annotations

from collections.abc import Sequence

from tracer.content.blocks import Prose
from tracer.content.figures import Figure, Grid
from tracer.content.network import Picture
from tracer.render.terminal.figures import draw_figure, heights
from tracer.render.terminal.grid import draw_grid, grid_height
from tracer.render.terminal.lines import beside, width_of
from tracer.render.terminal.network import picture_height

_MOST_BESIDE = 6  # rows or columns, for a grid that may stand beside another


def full_height(figures: Sequence[Figure], width: int = 80) -> int:
    return sum(heights(figure, width)[1] + 1 for figure in figures) - 1


def draw_figures(figures: Sequence[Figure], width: int, height: int) -> list[Prose]:
    """One under another. Short of room, small grids stand side by side, and then the last go."""
    is_roomy = full_height(figures, width) <= height
    shelves = [[figure] for figure in figures] if is_roomy else _shelves(figures, width)
    needs = [
        list(map(max, zip(*(heights(x, width) for x in shelf), strict=True))) for shelf in shelves
    ]
    while len(shelves) > 1 and sum(least for least, _ in needs) > height:
        del shelves[-1], needs[-1]
    given = [least for least, _ in needs]
    spaced = sum(min(most, least + 2) for least, most in needs) + len(needs) - 1 <= height
    for _ in range(height - sum(given) - spaced * (len(given) - 1)):
        if hungry := [k for k, (_, most) in enumerate(needs) if given[k] < most]:
            given[min(hungry, key=lambda k: given[k] - needs[k][0])] += 1
    if figures and isinstance(first := figures[0], Picture):  # spread out, if there is room to
        airy = picture_height(first, pitch=4)
        given[0] = airy if sum(given) - given[0] + airy + len(given) <= height - 4 else given[0]
    lines: list[Prose] = []
    for shelf, rows in zip(shelves, given, strict=True):
        lines += [()] * (spaced and bool(lines))
        drawn = [draw_figure(figure, width, rows) for figure in shelf]
        lines += beside(drawn, 3) if len(drawn) > 1 else drawn[0]
    return lines[:height]


def _shelves(figures: Sequence[Figure], width: int) -> list[list[Figure]]:
    shelves: list[list[Figure]] = []
    room = 0
    for figure in figures:
        cells = width
        if isinstance(figure, Grid) and not figure.row_name and max(figure.shape) <= _MOST_BESIDE:
            # Room is kept for numbers not yet worked out, so that nothing jumps when they are.
            drawn = draw_grid(figure, 10 * width, grid_height(figure))
            cells = max(8 * figure.shape[1], *map(width_of, drawn))
        if cells > room:
            shelves.append([])
            room = width
        shelves[-1].append(figure)
        room -= cells + 3
    return shelves
