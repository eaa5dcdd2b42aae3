"""A matrix with its labels. One that does not fit is a window on its live cell."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Grid, window
from tracer.render.terminal.lines import clip, fit, gap

_NARROWEST_CELL, _WIDEST_LABEL = 4, 14
_MARKS = {"first": "[]", "second": "[]", "result": "[]", "changed": " *"}


def grid_height(grid: Grid) -> int:
    return bool(grid.title) + bool(grid.column_name) + grid.shape[0]


def draw_grid(grid: Grid, width: int, height: int) -> list[Prose]:
    grid = replace(grid, cell=cache(grid.cell))  # a cell is measured, and may be drawn thrice
    lines, is_whole = _draw_window(grid, width, height)
    if is_whole:
        return lines
    if grid.row_name and grid.row_name(0).endswith(" 1"):  # "unit 1" can spare its word
        lines, is_whole = _draw_window(replace(grid, row_name=_numbered), width, height)
        if is_whole:
            return lines
    # A window says how large the whole is, and numbers its rows and columns if nothing names them.
    size = "{:,}×{:,}".format(*grid.shape)
    title = grid.title if "×" in grid.title or not grid.title else f"{grid.title} ({size})"
    has_room = height > 3 or grid.column_name
    names = grid.row_name or _numbered, (grid.column_name or _numbered) if has_room else None
    return _draw_window(Grid(title, grid.shape, grid.cell, *names, grid.focus), width, height)[0]


def _numbered(index: int) -> str:
    return str(index + 1)


def _draw_window(grid: Grid, width: int, height: int) -> tuple[list[Prose], bool]:
    header = bool(grid.title) + bool(grid.column_name)
    rows = window(grid.shape[0], grid.focus[0], height - header)
    longest = max(_WIDEST_LABEL, min(width - 10 * grid.shape[1], 2 * _WIDEST_LABEL))
    names = [clip(grid.row_name(row), longest) if grid.row_name else "" for row in rows]
    margin = max(map(cell_len, names)) + any(names)
    columns = _columns_that_fit(grid, rows, width - margin)
    lines: list[Prose] = []
    if grid.title:
        lines.append((Span(grid.title, "strong"),))
    if name := grid.column_name:
        labels = (_right(clip(name(c), size + 1), size + 1) + " " for c, size in columns.items())
        lines.append((gap(margin), Span("".join(labels), "soft")))
    for row, row_name in zip(rows, names, strict=True):
        cells = (_cell(grid.cell(row, column), size) for column, size in columns.items())
        lines.append((*fit([Span(row_name, "soft")], margin), *cells))
    return lines, (len(rows), len(columns)) == grid.shape


def _columns_that_fit(grid: Grid, rows: range, room: int) -> dict[int, int]:
    """The width of each column shown. Labels are cut before any column is left out."""
    near = window(grid.shape[1], grid.focus[1], max(1, room // (_NARROWEST_CELL + 2)))
    sizes: dict[int, int] = {}
    spare = room
    for column in sorted(near, key=lambda column: (abs(column - grid.focus[1]), -column)):
        size = max(_NARROWEST_CELL, *(len(grid.cell(row, column).text) for row in rows))
        if sizes and size + 2 > spare:
            break
        sizes[column], spare = size, spare - size - 2
    sizes = dict(sorted(sizes.items()))
    for column in sorted(sizes, key=lambda column: abs(column - grid.focus[1])):
        label = cell_len(grid.column_name(column)) - 1 if grid.column_name else 0
        extra = max(0, min(spare, min(label, _WIDEST_LABEL) - sizes[column]))
        sizes[column], spare = sizes[column] + extra, spare - extra
    return sizes


def _right(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text


def _cell(span: Span, width: int) -> Span:
    marks = _MARKS.get(span.tone, "  ")
    return Span(_right(marks[0] + span.text + marks[1], width + 2), span.tone)
