"""Two quantities against each other as training goes on: a path for each way of training."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from tracer.content.blocks import Span
from tracer.content.figures import Plot, Point, Series
from tracer.core.tree import Formula, Tensor
from tracer.lesson.lesson import Lesson
from tracer.nn.optimisers import optimiser_words
from tracer.pages.page import under
from tracer.pages.plots.contours import contours
from tracer.pages.plots.curves import UPDATES, heights, moves, quantity_in, surface
from tracer.pages.plots.keys import Path, PlotKeys
from tracer.pages.plots.sketch import FARTHEST, label_of, with_settings
from tracer.pages.plots.stages import TONES, PlotStage, padded
from tracer.pages.prose import fill_plainly
from tracer.pages.scope import Scope, read_formula
from tracer.refusal import Refusal, counted
from tracer.steps.wording import Wording
from tracer.train.fit import amount

_NOT_WITH_PATHS = ("points", "marks", "descent")
_MOST_POINTS, _GRID, _MARGIN = 500, 48, 0.1


def path_stages(keys: PlotKeys, lesson: Lesson) -> Iterator[PlotStage]:
    for name in (name for name in _NOT_WITH_PATHS if getattr(keys, name)):
        raise Refusal(f"`{name}` is for curves; put `paths` on a page of their own").under(name)
    if len(keys.y) != 1 or not keys.over:
        raise Refusal("paths need one quantity across and one up, as in {over: a, y: b}")
    axes = []
    for key, text in (("over", keys.over), ("y", keys.y[0].formula)):
        with under(key):
            axes.append(read_formula(text))
            heights(lesson, axes[-1], UPDATES, [0])  # refuses it at its own line
    trails = []
    for k, path in enumerate(keys.paths):
        with under("paths", k):
            trails.append(_trail(path, with_settings(lesson, path.settings), axes, keys))
    scope, every = Scope(lesson), [point for _, points, _ in trails for point in points]
    across, up = (
        (float(typed[0]), float(typed[1])) if typed else padded(values, _MARGIN)
        for typed, values in zip(
            (keys.x_range, keys.y_range), zip(*every, strict=True), strict=True
        )
    )
    x_label, y_label = (
        fill_plainly(typed, scope) or label_of(lesson, axis)
        for typed, axis in zip((keys.x_label, keys.y_label), axes, strict=True)
    )
    plot = Plot("", x_label, y_label, (), across, up)
    start = Series("start", (every[0],), "dots", "plain")
    if keys.contours:
        with under("contours"):
            height = read_formula(keys.contours)
            plot = replace(plot, series=(*_contours(lesson, height, axes, across, up), start))
        said = f"Along each faint line, {label_of(lesson, height)} stays the same."
        yield PlotStage(plot, (Span(said),), keys.y[0].say, ("y", 0))
    else:
        plot = replace(plot, series=(start,))
    for k, (path, (name, points, end)) in enumerate(zip(keys.paths, trails, strict=True)):
        series = Series(
            fill_plainly(path.name, scope) or name, points, "line", TONES[k % len(TONES)]
        )
        plot = replace(plot, series=(*plot.series, series))
        caption = Span(series.name, series.tone), Span(end.format(x_label, y_label))
        yield PlotStage(plot, caption, path.say, ("paths", k))


def _trail(
    path: Path, lesson: Lesson, axes: list[Formula], keys: PlotKeys
) -> tuple[str, tuple[Point, ...], str]:
    """Its name, its points as far as they stay on the plot, and how it ends."""
    last = path.updates or keys.updates
    updates = sorted({last * k // _MOST_POINTS for k in range(_MOST_POINTS + 1)})
    xs, ys = (heights(lesson, axis, UPDATES, updates) for axis in axes)
    ranges = [tuple(map(float, x or (-FARTHEST, FARTHEST))) for x in (keys.x_range, keys.y_range)]

    def is_shown(point: Point) -> bool:
        return all(low <= x <= high for x, (low, high) in zip(point, ranges, strict=True))

    points = tuple(takewhile(is_shown, zip(xs, ys, strict=True)))
    if not points:
        raise Refusal("this path starts outside the plot; change x_range or y_range")
    if len(points) < len(updates):
        end = f" leaves the plot after {counted(updates[len(points)], 'update')}."
    else:
        x, y = (amount(number).replace("-", "−") for number in points[-1])
        end = f": after {counted(last, 'update')}, {{}} is {x} and {{}} is {y}."
    name = ", ".join(optimiser_words(lesson.training, Wording(lesson).say("{shrinking}")))
    return name, points, end


def _contours(
    lesson: Lesson, height: Formula, axes: list[Formula], across: Point, up: Point
) -> list[Series]:
    named = [x.name for x in axes if isinstance(x, Tensor) and moves(lesson, x)]
    swept = [x for name in dict.fromkeys(named) if (x := quantity_in(lesson, name))]
    if len(swept) < 2 or any(x.cell().table not in lesson.parameters for x in swept):
        raise Refusal("contours need a different weight, bias or given number on each axis")
    xs, ys = (np.linspace(*ends, _GRID).tolist() for ends in (across, up))
    grid = np.reshape(surface(lesson, height, swept, [(x, y) for x in xs for y in ys]), (_GRID, -1))
    return [Series("", tuple(line), "line", "soft") for line in contours(xs, ys, grid)]
