"""Time steps side by side: a card for each, its state handed on and its blame handed back."""

from __future__ import annotations

from tracer.content.blocks import LIVE_TONES
from tracer.content.figures import Point, Unrolled, window
from tracer.render.svg.canvas import Canvas, width_of

_ROW, _LINK, _EDGE, _TOP, _MOST_STEPS = 21, 30, 12, 54, 4


def draw_unrolled(figure: Unrolled) -> Canvas:
    grid, inside = figure.grid, figure.inside
    assert grid.row_name and grid.column_name
    rows, steps = range(grid.shape[0]), window(grid.shape[1], grid.focus[1], _MOST_STEPS)
    names = list(map(grid.row_name, rows))
    card = max(56, 20 + max(width_of(grid.room_for(row, t)) for row in rows for t in steps))
    left = max(map(width_of, names)) + 10
    ys = [
        _TOP + _ROW * row + _EDGE * ((row >= inside.start) + (row >= inside.stop)) for row in rows
    ]
    said = (f"{names[row]} {', '.join(grid.at(row, t).text for t in steps)}" for row in rows)
    width = max(width_of(grid.title), left + len(steps) * (card + _LINK))
    canvas = Canvas(width, ys[-1] + 20, f"{grid.title}: {'; '.join(said)}")
    canvas.text((1, 11), grid.title, "strong", "start")
    for name, y in zip(names, ys, strict=True):
        canvas.text((left - 8, y), name, "soft", "end", 12)
    top = ys[inside.start] - _EDGE
    for k, step in enumerate(steps):
        x, tone = left + k * (card + _LINK), "result" if step == grid.focus[1] else "soft"
        canvas.text((x + card / 2, _TOP - _ROW), grid.column_name(step), tone, size=12)
        canvas.box((x, top), (card, ys[inside[-1]] + _EDGE - top), tone, 0.05, 1.4, 7)
        _arrow(canvas, (x + card / 2, top - 12), (x + card / 2, top), "soft")
        for row, y in enumerate(ys):
            text, own = grid.at(row, step)
            if own in LIVE_TONES:
                canvas.box((x + 4, y - 9), (card - 8, 18), own, 0.12, 1.4, 4)
            canvas.text((x + card / 2, y), text, own)
            ends = (x + card + 2, y), (x + card + _LINK - 2, y)
            if step + 1 < grid.shape[1] and row in figure.carried:
                _arrow(canvas, *ends, "soft")
            elif step + 1 < grid.shape[1] and row >= inside.stop:
                _arrow(canvas, *ends[::-1], "gradient")
    return canvas


def _arrow(canvas: Canvas, start: Point, end: Point, tone: str) -> None:
    """Straight across or straight down."""
    x, y = end
    dx, dy = ((b > a) - (b < a) for a, b in zip(start, end, strict=True))
    canvas.line([start, end], tone, 1.3)
    wings = ((x - 6 * dx + side * dy, y - 6 * dy + side * dx) for side in (-3.5, 3.5))
    canvas.solid([end, *wings], tone)
