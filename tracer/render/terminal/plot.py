"""Plots in braille dots, two across and four down to a character."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, pairwise
from math import ceil, floor, log10
from string import ascii_lowercase

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Plot, Point
from tracer.render.terminal.canvas import Canvas
from tracer.render.terminal.lines import clip, wrap

_BRAILLE = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_SHAPES = "●○◆×■△+◇▲□"
_SHADES = "·░╱▒╲:-~=^"


def _tick(value: float) -> str:
    return (f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value + 0:.3g}").replace("-", "−")


def _share(value: float, span: Point) -> float:
    """How far along the span it lies. Halving first keeps the largest floats from overflowing."""
    return max(-1e3, min(1e3, (value / 2 - span[0] / 2) / (span[1] / 2 - span[0] / 2)))


def draw_plot(plot: Plot, width: int, height: int) -> list[Prose]:
    marks = _marks(plot)
    legend = _legend(plot, marks, width)
    title: list[Prose] = wrap((Span(plot.title, "strong"),), width)[:2] if plot.title else []
    title += [(Span(clip(plot.y_label, width), "soft"),)] * bool(plot.y_label)
    across, up = plot.bounds(0), plot.bounds(1)
    heights, places = _round_numbers(up), _round_numbers(across)
    margin = max(len(_tick(y)) for y in heights)
    area = Canvas(max(2, width - margin - 1), max(2, height - len(title) - len(legend) - 2))
    _shade(area, plot)
    ticks = {_dot(area, (across[0], y), across, up)[1] // 4: _tick(y) for y in heights}
    for row, tick in ticks.items():
        if tick == "0" and 0 < row < area.height - 1 and not plot.regions:
            area.put(0, row, "┄" * area.width, "frame")
    _draw_series(area, plot, marks)
    lines = [*title]
    for y, drawn in enumerate(area.lines()):
        axis = ticks.get(y, "").rjust(margin) + ("┤" if y in ticks else "│")
        lines.append((Span(axis, "soft"), *drawn))
    foot = Canvas(width, 2)
    name = clip(plot.x_label, area.width // 2)
    foot.put(margin, 0, "└" + "─" * area.width, "soft")
    columns = [margin + 1 + _dot(area, (x, up[0]), across, up)[0] // 2 for x in places]
    for x, column in zip(places, columns, strict=True):
        foot.put(column, 0, "┬", "soft")
        foot.centre(column, 1, 1, _tick(x), "soft")
    if name:
        foot.put(_last_gap([margin, *columns, width], cell_len(name) + 2), 0, f" {name} ", "soft")
    return [*lines, *foot.lines(), *legend]


def _last_gap(ticks: list[int], length: int) -> int:
    """Where a label starts, as far right as it can without covering a tick."""
    ends = (right for left, right in pairwise(ticks) if right - left > length)
    return max(ends, default=ticks[-1]) - length


def _round_numbers(span: Point) -> list[float]:
    """Two to five of them within the span: multiples of 1, 2 or 5 times a power of ten."""
    low, high = span
    least = (high / 2 - low / 2) / 2.2
    if not least > 1e-300:
        return [low, high]
    power = 10.0 ** floor(log10(least))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= least)
    found = [k * step for k in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]
    return found if len(set(map(_tick, found))) == len(found) > 1 else [low, high]


def _marks(plot: Plot) -> list[str]:
    """A shape for each set of dots and, so that colour is not needed, a letter for each line."""
    is_alone = sum(series.style == "line" and bool(series.name) for series in plot.series) < 2
    shapes, letters = cycle(_SHAPES), cycle(ascii_lowercase)
    return [
        next(shapes)
        if series.style == "dots"
        else ""
        if is_alone or not series.name
        else next(letters)
        for series in plot.series
    ]


def _legend(plot: Plot, marks: list[str], width: int) -> list[Prose]:
    entries: list[Span] = []
    for number, (series, mark) in enumerate(zip(plot.series, marks, strict=True)):
        shade = _SHADES[number % len(_SHADES)] * 2 if plot.regions else ""
        sample = "⠤" * (series.style == "line") + mark + shade
        if series.name and (mark or series.name != plot.y_label):
            name = series.name.replace(" ", "\xa0")  # so that no entry is broken across lines
            entries += Span(sample + "\xa0", series.tone), Span(name + "  ", "soft")
    return wrap(tuple(entries), width)[:3] if entries else []


def _shade(area: Canvas, plot: Plot) -> None:
    for y in range(area.height if plot.regions else 0):
        row = plot.regions[(2 * y + 1) * len(plot.regions) // (2 * area.height)]
        for x in range(area.width):
            region = row[(2 * x + 1) * len(row) // (2 * area.width)]
            tone = plot.series[region].tone if region < len(plot.series) else "soft"
            area.put(x, y, _SHADES[region % len(_SHADES)], tone)


def _dot(area: Canvas, point: Point, across: Point, up: Point) -> tuple[int, int]:
    right, bottom = 2 * area.width - 1, 4 * area.height - 1
    return round(_share(point[0], across) * right), round((1 - _share(point[1], up)) * bottom)


def _draw_series(area: Canvas, plot: Plot, marks: list[str]) -> None:
    """Lines first, sharing the characters where they cross; then every mark on top."""
    across, up = plot.bounds(0), plot.bounds(1)
    inked: dict[tuple[int, int], int] = defaultdict(int)
    marked = []
    for series, mark in zip(plot.series, marks, strict=True):
        dots = [_dot(area, point, across, up) for point in series.points]
        seen = [(x // 2, y // 4) for x, y in dots if 0 <= y < 4 * area.height]
        marked += [
            (*at, mark, series.tone) for at in (seen if series.style == "dots" else seen[-1:])
        ]
        for start, end in pairwise(dots[:1] + dots) if series.style == "line" else ():
            for x, y in _between(start, end, 8 * (area.width + area.height)):
                inked[x // 2, y // 4] |= _BRAILLE[x % 2][y % 4]
                area.put(x // 2, y // 4, chr(0x2800 + inked[x // 2, y // 4]), series.tone)
    for placing in marked:
        area.put(*placing)


def _between(start: tuple[int, int], end: tuple[int, int], most: int) -> Iterator[tuple[int, int]]:
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = min(most, max(abs(dx), abs(dy), 1))
    for k in range(steps + 1):
        yield start[0] + round(dx * k / steps), start[1] + round(dy * k / steps)
