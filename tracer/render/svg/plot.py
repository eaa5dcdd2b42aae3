"""Curves and points on a pair of axes."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby
from math import ceil, floor, log10

from tracer.content.figures import Plot, Point, Series
from tracer.core.numbers import pretty
from tracer.render.clipping import is_inside, share_of, within_the_axes
from tracer.render.svg.canvas import Canvas, shortened, width_of

_LEFT, _TOP, _ACROSS, _DOWN, _INSET, _KEY_ROW = 56, 46, 330, 200, 8, 18
_LONGEST_NAME, _LONGEST_BESIDE_ANOTHER = 40, 18
# Series differ in shape as well as in colour.
_DASHES = ("", "7 4", "2 3", "9 3 2 3")
_MARKS = (
    ((-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2)),
    ((0, -5.5), (5, 4), (-5, 4)),
    ((0, -5.5), (5, 0), (0, 5.5), (-5, 0)),
    ((-4, -4), (4, -4), (4, 4), (-4, 4)),
)


def draw_plot(plot: Plot) -> Canvas:
    named = [series for series in plot.series if series.name]
    key_top = _TOP + _DOWN + 50
    across = 1 if any(len(series.name) > _LONGEST_BESIDE_ANOTHER for series in named) else 2
    label = f"{plot.title}: {plot.y_label} against {plot.x_label}"
    canvas = Canvas(
        max(_LEFT + _ACROSS + 20, width_of(plot.title)),
        key_top - 6 + _KEY_ROW * ceil(len(named) / across),
        ", ".join([label, *(series.name for series in named)]),
    )
    _regions(canvas, plot)
    _axes(canvas, plot)
    bounds, keyed = (plot.bounds(0), plot.bounds(1)), 0
    tones: dict[str, dict[str, int]] = {"line": {}, "dots": {}}
    for series in plot.series:
        seen = tones[series.style]  # the pieces of a broken curve share a tone, and so a look
        look = seen.setdefault(series.tone, len(seen)) % len(_MARKS)
        shares = [(share_of(x, bounds[0]), share_of(y, bounds[1])) for x, y in series.points]
        if series.style == "line":
            for run in within_the_axes(shares):
                canvas.line(map(_placed, run), series.tone, 2, _DASHES[look])
        else:
            for share in filter(is_inside, shares):
                _mark(canvas, _placed(share), series, look)
        if series.name:
            at = _LEFT + _ACROSS / 2 * (keyed % across), key_top + _KEY_ROW * (keyed // across)
            _key(canvas, at, series, look)
            keyed += 1
    return canvas


def _placed(share: Point) -> Point:
    across, down = _ACROSS - 2 * _INSET, _DOWN - 2 * _INSET
    return _LEFT + _INSET + across * share[0], _TOP + _INSET + down * (1 - share[1])


def _mark(canvas: Canvas, at: Point, series: Series, look: int) -> None:
    scale = 1 if len(series.points) < 60 else 0.6
    canvas.solid(((at[0] + x * scale, at[1] + y * scale) for x, y in _MARKS[look]), series.tone)


def _key(canvas: Canvas, at: Point, series: Series, look: int) -> None:
    x, y = at
    if series.style == "line":
        canvas.line([(x, y), (x + 22, y)], series.tone, 2, _DASHES[look])
    else:
        _mark(canvas, (x + 11, y), series, look)
    canvas.text((x + 28, y), shortened(series.name, _LONGEST_NAME), anchor="start", size=12)


def _ticks(bounds: Point) -> Iterator[Decimal]:
    """Round numbers, about five of them."""
    rough = bounds[1] / 6 - bounds[0] / 6
    power = floor(log10(rough))
    step = next(s for m in (1, 2, 5, 10) if (s := Decimal(m).scaleb(power)) >= Decimal(str(rough)))
    low, high = (Decimal(str(bound)) / step for bound in bounds)
    return ((k * step).normalize() for k in range(ceil(low), floor(high) + 1))


def _axes(canvas: Canvas, plot: Plot) -> None:
    bottom, right = _TOP + _DOWN, _LEFT + _ACROSS
    canvas.text((1, 11), plot.title, "strong", "start")
    canvas.text((_LEFT, _TOP - 11), shortened(plot.y_label, 44), "soft", "start", 12)
    canvas.text((right, bottom + 30), shortened(plot.x_label, 46), "soft", "end", 12)
    for axis in (0, 1):
        bounds = plot.bounds(axis)
        for tick in _ticks(bounds):
            x, y = _placed((share := share_of(float(tick), bounds), share))
            ends = [(_LEFT, y), (right, y)] if axis else [(x, _TOP), (x, bottom)]
            canvas.line(ends, weight=0.4 if tick else 1.2)
            at, anchor = ((_LEFT - 6, y), "end") if axis else ((x, bottom + 12), "middle")
            canvas.text(at, pretty(tick), "soft", anchor, 12)
    canvas.box((_LEFT, _TOP), (_ACROSS, _DOWN), "rule", weight=1)


def _regions(canvas: Canvas, plot: Plot) -> None:
    for row, cells in enumerate(plot.regions):
        column = 0
        for index, run in groupby(cells):
            first, column = column, column + len(list(run))
            left, top = _placed((first / len(cells), 1 - row / len(plot.regions)))
            right, bottom = _placed((column / len(cells), 1 - (row + 1) / len(plot.regions)))
            # Rounded as they will be written, so that neighbours neither overlap nor part.
            left, top, right, bottom = (round(edge, 1) for edge in (left, top, right, bottom))
            if 0 <= index < len(plot.series):
                canvas.box((left, top), (right - left, bottom - top), plot.series[index].tone, 0.14)
