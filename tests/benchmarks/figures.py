"""Drawing a figure again after a key: a plot with a moved point, and heat maps of two sizes."""

from collections.abc import Iterator
from decimal import Decimal
from statistics import median
from time import perf_counter

from tracer.content.blocks import Span
from tracer.content.figures import Final, Grid, Plot, Series
from tracer.render.terminal.figures import draw_figure

BOWL = tuple((k / 10, (k / 10 - 5) ** 2) for k in range(121))


def milliseconds(figure_at) -> float:
    times = []
    for key in range(101):
        start = perf_counter()
        draw_figure(figure_at(key), 100, 20)
        times.append(perf_counter() - start)
    return 1000 * median(times)


def plot(key):
    x = key / 10
    tangent = tuple((at, (x - 5) ** 2 + 2 * (x - 5) * (at - x)) for at in (0, 12))
    series = Series("loss", BOWL), Series("slope", tangent, tone="second")
    return Plot("", "w", "", (*series, Series("", (BOWL[key],), "dots")), (0, 12), (0, 50))


def heat_map(rows, columns):
    def number(row, column):
        return Decimal((row * 7919 + column * 104729) % 2001 - 1000) / 1000

    def cell(row, column):
        return Span(str(number(row, column)))

    final = Final(number, number)
    return lambda key: Grid("W", (rows, columns), cell, None, None, (5, key % columns), final, True)


def measure() -> Iterator[tuple[str, ...]]:
    yield "A plot with a moved point and tangent, 100×20", f"{milliseconds(plot):.2f} ms", "", ""
    vast, modest = milliseconds(heat_map(1000, 784)), milliseconds(heat_map(20, 20))
    times = f"{vast:.2f} ms", f"{modest:.2f} ms for 20×20"
    yield "A heat map of 1,000×784", *times, f"{vast / modest:.2f}×"
