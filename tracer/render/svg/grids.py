"""Matrices, and images made of pixels."""

from __future__ import annotations

from itertools import accumulate

from tracer.content.figures import Grid, Pixels, window
from tracer.render.svg.canvas import QUIET, Canvas, shortened, width_of

MOST_ROWS, MOST_COLUMNS = 10, 7
_ROW, _IMAGE_SIDE = 23, 168
_LONGEST_NAME, _ALL_COLUMN_NAMES = 24, 84  # in characters


def draw_grid(grid: Grid) -> Canvas:
    rows, columns = map(window, grid.shape, grid.focus, (MOST_ROWS, MOST_COLUMNS))
    cells = [[grid.cell(row, column) for column in columns] for row in rows]
    down, across = (
        [shortened(name(k), most) if name else "" for k in shown]
        for name, shown, most in (
            (grid.row_name, rows, _LONGEST_NAME),
            (grid.column_name, columns, min(_LONGEST_NAME, _ALL_COLUMN_NAMES // len(columns))),
        )
    )
    widths = [
        max(44, width_of(name, 12) + 14, *(width_of(row[k].text) + 18 for row in cells))
        for k, name in enumerate(across)
    ]
    edges = list(accumulate(widths, initial=max(map(width_of, down)) + 4 + 6 * any(down)))
    top = 2 + _ROW * (bool(grid.title) + any(across))
    bottom, cut = top + _ROW * len(rows), _cut(grid, rows, columns)
    said = (
        f"{name} {', '.join(c.text for c in row)}" for name, row in zip(down, cells, strict=True)
    )
    canvas = Canvas(
        max(edges[-1] + 4, width_of(grid.title), width_of(cut, 11)),
        bottom + 3 + 18 * bool(cut),
        f"{grid.title}: {'; '.join(said)}",
    )
    canvas.text((1, 11), grid.title, "strong", "start")
    canvas.box((edges[0], top), (sum(widths), bottom - top), "rule", 0.1, 1, 4)
    for name, edge in zip(across, edges[1:], strict=True):
        canvas.text((edge - 8, top - 11), name, "soft", "end", 12)
    for k, row in enumerate(cells):
        y = top + _ROW * (k + 0.5)
        canvas.text((edges[0] - 8, y), down[k], "soft", "end", 12)
        for (text, tone), left, width in zip(row, edges, widths, strict=False):
            if tone not in QUIET:
                canvas.box((left + 2, y - 9.5), (width - 4, 19), tone, 0.12, 1.4, 4)
            canvas.text((left + width - 8, y), text, tone, "end")
    canvas.text((1, bottom + 12), cut, "soft", "start", 11)
    return canvas


def _cut(grid: Grid, rows: range, columns: range) -> str:
    sides = zip(("rows", "columns"), (rows, columns), grid.shape, strict=True)
    return ", ".join(
        f"{side} {shown.start + 1}–{shown.stop} of {size:,}"
        for side, shown, size in sides
        if len(shown) < size
    )


def draw_pixels(image: Pixels) -> Canvas:
    across, down = len(image.rows[0]), len(image.rows)
    side = max(1, _IMAGE_SIDE // max(across, down))
    width = max(side * across + 4, width_of(image.title))
    canvas = Canvas(width, side * down + 28, f"{image.title}: {across} by {down} pixels")
    canvas.text((1, 11), image.title, "strong", "start")
    for row, inks in enumerate(image.rows):
        for column, ink in enumerate(inks):
            if ink > 0.01:
                canvas.box((2 + side * column, 24 + side * row), (side, side), "plain", ink)
    canvas.box((2, 24), (side * across, side * down), "rule", weight=1)
    if image.lit is not None:
        row, column = divmod(image.lit, across)
        canvas.box((2 + side * column, 24 + side * row), (side, side), "first", weight=2)
    return canvas
