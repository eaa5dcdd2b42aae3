"""Plots in braille dots, two across and four down to a character."""

from __future__ import annotations

from itertools import cycle, pairwise
from math import ceil, floor, log10
from string import ascii_lowercase
from typing import NamedTuple

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span, Tone
from tracer.content.figures import Plot, Point, Series
from tracer.render.clipping import is_inside, share_of, within_the_axes
from tracer.render.terminal.canvas import Canvas
from tracer.render.terminal.lines import clip, wrap
from tracer.runtime.owner import remembered

_BRAILLE = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_SHAPES = "●○◆×■△+◇▲□"
_SHADES = "·░╱▒╲:-~=^"
_LOWEST, _TALLEST = 12, 48
_TURN = 3  # characters that each of several lines has for its colour, where they run together

_Place = tuple[int, int]  # a character's column and row
_Row = dict[int, tuple[str, Tone]]


class _Frame(NamedTuple):
    """The area within the axes, in characters, and the span of each axis."""

    width: int
    height: int
    across: Point
    up: Point

    def shares(self, point: Point) -> Point:
        return share_of(point[0], self.across), share_of(point[1], self.up)

    def dot(self, shares: Point) -> tuple[int, int]:
        right, bottom = 2 * self.width - 1, 4 * self.height - 1
        return round(shares[0] * right), round((1 - shares[1]) * bottom)

    def place(self, point: Point) -> _Place:
        x, y = self.dot(self.shares(point))
        return x // 2, y // 4


def plot_heights(plot: Plot, width: int) -> tuple[int, int]:
    return _LOWEST, max(_LOWEST, min(_TALLEST, 2 * width // 3))


def plot_widths(plot: Plot) -> tuple[int, int]:
    return 30, 200


def draw_plot(plot: Plot, width: int, height: int) -> list[Prose]:
    marks = _marks(plot)
    legend = _legend(plot, marks, width)
    title: list[Prose] = wrap((Span(plot.title, "strong"),), width)[:2] if plot.title else []
    title += [(Span(clip(plot.y_label, width), "soft"),)] * bool(plot.y_label)
    across, up = plot.bounds(0), plot.bounds(1)
    tall = max(2, height - len(title) - len(legend) - 2)
    heights = _round_numbers(up, tall // 5)
    margin = max(len(_tick(y)) for y in heights)
    frame = _Frame(max(2, width - margin - 1), tall, across, up)
    ticks = {frame.place((across[0], y))[1]: _tick(y) for y in heights}
    rows = _regions(plot, frame)
    _draw_lines(rows, plot, frame)
    _draw_marks(rows, plot, marks, frame)
    lines = [*title]
    for y, row in enumerate(rows):
        axis = ticks.get(y, "").rjust(margin) + ("┤" if y in ticks else "│")
        is_zero = ticks.get(y) == "0" and 0 < y < tall - 1
        lines.append((Span(axis, "soft"), *_spans(row, frame.width, "┄" if is_zero else " ")))
    return [*lines, *_foot(frame, margin, plot.x_label), *legend]


def _tick(value: float) -> str:
    return (f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value + 0:.3g}").replace("-", "−")


@remembered(8)
def _foot(frame: _Frame, margin: int, label: str) -> list[Prose]:
    foot, name = Canvas(margin + 1 + frame.width, 2), clip(label, frame.width // 2)
    foot.put(margin, 0, "└" + "─" * frame.width, "soft")
    places = _round_numbers(frame.across, frame.width // max(16, cell_len(name) + 4))
    columns = [margin + 1 + frame.place((x, frame.up[0]))[0] for x in places]
    for x, column in zip(places, columns, strict=True):
        foot.put(column, 0, "┬", "soft")
        foot.centre(column, 1, 1, _tick(x), "soft")
    if name:
        start = _last_gap([margin, *columns, foot.width], cell_len(name) + 2)
        foot.put(start, 0, f" {name} ", "soft")
    return foot.lines()


def _last_gap(ticks: list[int], length: int) -> int:
    """Where a label starts, as far right as it can without covering a tick."""
    ends = (right for left, right in pairwise(ticks) if right - left > length)
    return max(ends, default=ticks[-1]) - length


def _round_numbers(span: Point, most: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, with four gaps or this many at the most."""
    low, high = span
    least = (high / 2 - low / 2) / (max(4, most) / 2 + 0.2)
    if not least > 1e-300:
        return [low, high]
    power = 10.0 ** floor(log10(least))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= least)
    found = [k * step for k in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]
    return found if len(set(map(_tick, found))) == len(found) > 1 else [low, high]


def _marks(plot: Plot) -> list[str]:
    """A shape for each set of dots and, so that colour is not needed, a letter for each line."""
    is_alone = sum(series.style == "line" and bool(series.name) for series in plot.series) < 2
    shapes, letters = (
        cycle(_SHAPES),
        cycle(x for x in ascii_lowercase if x not in (plot.x_label, plot.y_label)),
    )

    def mark(series: Series) -> str:
        if series.style == "dots":
            return next(shapes)
        return "" if is_alone or not series.name else next(letters)

    return list(map(mark, plot.series))


def _legend(plot: Plot, marks: list[str], width: int) -> list[Prose]:
    entries: list[Span] = []
    for number, (series, mark) in enumerate(zip(plot.series, marks, strict=True)):
        shade = _SHADES[number % len(_SHADES)] * 2 if plot.regions else ""
        sample = "⠤" * (series.style == "line") + mark + shade
        if series.name and (mark or series.name != plot.y_label):
            name = series.name.replace(" ", "\xa0")  # so that no entry is broken across lines
            entries += Span(sample + "\xa0", series.tone), Span(name + "  ", "soft")
    return wrap(tuple(entries), width)[:3] if entries else []


def _regions(plot: Plot, frame: _Frame) -> list[_Row]:
    if not plot.regions:
        return [{} for _ in range(frame.height)]

    def shade(region: int) -> tuple[str, Tone]:
        tone = plot.series[region].tone if region < len(plot.series) else "soft"
        return _SHADES[region % len(_SHADES)], tone

    down, across = len(plot.regions), len(plot.regions[0])
    rows = (plot.regions[(2 * y + 1) * down // (2 * frame.height)] for y in range(frame.height))
    columns = [(2 * x + 1) * across // (2 * frame.width) for x in range(frame.width)]
    return [{x: shade(row[k]) for x, k in enumerate(columns)} for row in rows]


@remembered(256)
def _inked(points: tuple[Point, ...], frame: _Frame) -> dict[_Place, int]:
    """The dots of each character that a line runs through, in the order that it does."""
    inked: dict[_Place, int] = {}
    for run in within_the_axes([frame.shares(point) for point in points[:1] + points]):
        for (left, top), (right, bottom) in pairwise(map(frame.dot, run)):
            steps = max(abs(right - left), abs(bottom - top), 1)
            dx, dy = (right - left) / steps, (bottom - top) / steps
            for k in range(steps + 1):
                x, y = left + round(dx * k), top + round(dy * k)
                place = x // 2, y // 4
                inked[place] = inked.get(place, 0) | _BRAILLE[x % 2][y % 4]
    return inked


def _draw_lines(rows: list[_Row], plot: Plot, frame: _Frame) -> None:
    """Lines share the characters where they meet, and take turns there. A faint one gives way."""
    met: dict[_Place, tuple[int, tuple[Tone, ...]]] = {}
    for series in plot.series:
        tone = series.tone
        for place, dots in _inked(series.points, frame).items() if series.style == "line" else ():
            others, tones = met.get(place, (0, ()))
            if tones == ("soft",) and tone != "soft":
                others, tones = 0, ()
            if tone != "soft" or tones in ((), ("soft",)):
                met[place] = others | dots, tones if tone in tones else (*tones, tone)
    for (x, y), (dots, tones) in met.items():
        if 0 <= y < frame.height and 0 <= x < frame.width:
            tone = tones[-1 - (x + y) // _TURN % len(tones)]
            rows[y][x] = chr(0x2800 + dots), "frame" if tone == "soft" else tone


def _draw_marks(rows: list[_Row], plot: Plot, marks: list[str], frame: _Frame) -> None:
    """A line has its letter at its end and once on the way, and never on another's letter."""
    marked = list(zip(plot.series, marks, strict=True))
    lettered = [(series, mark) for series, mark in marked if series.style == "line" and mark]
    taken: set[_Place] = set()
    for k, (series, letter) in enumerate(lettered):
        places = list(_inked(series.points, frame))
        for stop in (len(places), len(places) * (k + 2) // (len(lettered) + 3)):
            if free := next((x for x in reversed(places[:stop]) if x not in taken), None):
                taken.add(free)
                rows[free[1]][free[0]] = letter, series.tone
    for series, shape in marked:
        for point in series.points if series.style == "dots" else ():
            if is_inside(frame.shares(point)):
                x, y = frame.place(point)
                rows[y][x] = shape, series.tone


def _spans(row: _Row, width: int, blank: str) -> list[Span]:
    spans: list[Span] = []
    text, tone, end = "", Span("").tone, 0
    for x in sorted(row):
        character, own = row[x]
        if text and (own != tone or x > end):
            spans.append(Span(text, tone))
            text = ""
        if x > end:
            spans.append(Span(blank * (x - end), "frame"))
        text, tone, end = text + character, own, x + 1
    return [*spans, Span(text, tone), Span(blank * (width - end), "frame")]
