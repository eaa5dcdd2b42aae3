"""The network: a column of units for each layer, and the wires between them."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise, product
from math import hypot

from tracer.content.figures import Point, window
from tracer.content.network import Column, Picture
from tracer.render.svg.canvas import QUIET, Canvas, shortened, width_of

MOST_COLUMNS, MOST_UNITS = 6, 6
_TOP, _PITCH, _NODE_HEIGHT, _NARROWEST, _GAP = 46, 44, 30, 74, 62
_LONGEST_NAME = 22


@dataclass(frozen=True)
class _Placed:
    number: int
    column: Column
    middle: float
    width: float
    heights: dict[int, float]  # of each unit that is shown


def draw_network(picture: Picture) -> Canvas:
    numbers = window(len(picture.columns), picture.focus, MOST_COLUMNS)
    columns = [picture.columns[number] for number in numbers]
    units = [window(column.size, column.focus, MOST_UNITS) for column in columns]
    tallest = max(map(len, units))
    left, right = (_names_width(columns[end], units[end]) for end in (0, -1))
    placed, x = [], left
    for number, column, shown in zip(numbers, columns, units, strict=True):
        width = max(_NARROWEST, *(width_of(column.value(unit).text) + 16 for unit in shown))
        first = _TOP + _PITCH * (tallest - len(shown) + 1) / 2
        heights = {unit: first + _PITCH * k for k, unit in enumerate(shown)}
        placed.append(_Placed(number, column, x + width / 2, width, heights))
        x += width + _GAP
    is_cut = any(column.size > MOST_UNITS for column in columns)
    canvas = Canvas(x - _GAP + right, _TOP + _PITCH * tallest + 18 * is_cut, _label(placed))
    for before, after in pairwise(placed):
        _wires(canvas, picture, before, after)
    for column_placed in placed:
        _column(canvas, column_placed, column_placed is placed[0])
    return canvas


def _names_width(column: Column, units: range) -> float:
    return 14 + max(width_of(shortened(column.name(unit), _LONGEST_NAME), 12) for unit in units)


def _label(placed: list[_Placed]) -> str:
    said = (
        f"{p.column.title}: {', '.join(p.column.value(unit).text for unit in p.heights)}"
        for p in placed
    )
    return f"The network. {'. '.join(said)}."


def _wires(canvas: Canvas, picture: Picture, before: _Placed, after: _Placed) -> None:
    live = []
    for source, unit in product(before.heights, after.heights):
        start = before.middle + before.width / 2, before.heights[source]
        end = after.middle - after.width / 2, after.heights[unit]
        if picture.lit(after.number, source, unit):
            live.append((end, start) if picture.backward else (start, end))
        else:
            canvas.line([start, end])
    for start, end in live:
        _arrow(canvas, start, end, "5 3" if picture.backward else "")


def _arrow(canvas: Canvas, start: Point, end: Point, dashes: str) -> None:
    length = hypot(end[0] - start[0], end[1] - start[1])
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    x, y = end[0] - 11 * dx, end[1] - 11 * dy
    canvas.line([start, (x, y)], "second", 2.5, dashes)
    canvas.solid([end, (x - 5 * dy, y + 5 * dx), (x + 5 * dy, y - 5 * dx)], "second")


def _column(canvas: Canvas, placed: _Placed, is_first: bool) -> None:
    column, x, half = placed.column, placed.middle, placed.width / 2
    canvas.text((x, 11), column.title, "strong")
    canvas.text((x, 29), column.subtitle, "soft", size=12)
    for unit, y in placed.heights.items():
        text, tone = column.value(unit)
        corner, size = (x - half, y - _NODE_HEIGHT / 2), (placed.width, _NODE_HEIGHT)
        radius = _NODE_HEIGHT / 2 if placed.number else 4
        if tone in QUIET:
            canvas.box(corner, size, "soft", 0.05, 1, radius)
        else:
            canvas.box(corner, size, tone, 0.12, 2.2, radius)
        canvas.text((x, y), text, tone)
        beside, anchor = (x - half - 8, "end") if is_first else (x + half + 8, "start")
        canvas.text((beside, y), shortened(column.name(unit), _LONGEST_NAME), "soft", anchor, 12)
    if column.size > len(placed.heights):
        shown = f"{min(placed.heights) + 1}–{max(placed.heights) + 1} of {column.size:,}"
        canvas.text((x, canvas.height - 11), shown, "soft", size=11)
