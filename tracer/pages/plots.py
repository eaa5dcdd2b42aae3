"""What plots share, and decision regions: what a network says at every point of a plane."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import cycle
from typing import NamedTuple

from tracer.content.blocks import Prose, Tone
from tracer.content.figures import Plot, Point, Series
from tracer.core.numbers import pretty
from tracer.lesson.lesson import Lesson
from tracer.nn.names import X
from tracer.pages.spec import Passage
from tracer.refusal import Refusal
from tracer.steps.wording import Wording

TONES: tuple[Tone, ...] = ("first", "second", "result", "good", "bad", "changed")
_ROWS, _COLUMNS = 32, 64
_MARGIN = 0.25  # of the examples' span, on each side


class Stage(NamedTuple):
    """The plot so far. The `caption` stands in where the author says nothing at this `key`."""

    plot: Plot
    caption: Prose
    say: tuple[Passage, ...] = ()
    key: tuple[str | int, ...] = ()


def padded(values: Sequence[float], margin: float = _MARGIN) -> Point:
    """A span that holds the values with room to spare, and is never empty."""
    low, high = min(values), max(values)
    spare = (high - low) * margin if high - low > 1e-9 * abs(low) else max(1.0, abs(low))
    return low - spare, high + spare


def decision_regions(lesson: Lesson) -> Plot:
    """The examples as dots, by their true class, over the class that the network picks."""
    if not (lesson.layers and lesson.examples and lesson.input_count == 2):
        raise Refusal("decision regions need a network and examples with exactly two inputs")
    wording, single = Wording(lesson), lesson.layers[-1].units == 1
    cut = _cut(lesson)
    if single:
        names = list(lesson.classes) or [f"below {pretty(cut)}", "above"]
    else:
        names = [wording.output_name(k) for k in range(lesson.layers[-1].units)]
    dots: list[list[Point]] = [[] for _ in names]
    places = [(float(example.inputs[0]), float(example.inputs[1])) for example in lesson.examples]
    for place, example in zip(places, lesson.examples, strict=True):
        if target := example.target:
            dots[_class_of(target, cut)].append(place)
    across, up = (padded(values) for values in zip(*places, strict=True))
    classes = zip(names, dots, cycle(TONES), strict=False)
    return Plot(
        "Decision regions",
        wording.input_name(0),
        wording.input_name(1),
        tuple(Series(name, tuple(points), "dots", tone) for name, points, tone in classes),
        across,
        up,
        _shading(lesson, across, up),
    )


def tally(lesson: Lesson) -> tuple[int, int]:
    """How many examples lie in their own class's region, and how many have a class."""
    cut, known = _cut(lesson), [(x.inputs, x.target) for x in lesson.examples if x.target]
    chosen = _choices(lesson, [(float(x), float(y)) for (x, y), _ in known]) if known else []
    pairs = zip(chosen, known, strict=True)
    return sum(choice == _class_of(target, cut) for choice, (_, target) in pairs), len(known)


def _class_of(target: Sequence[Decimal], cut: Decimal) -> int:
    return target[0] > cut if len(target) == 1 else target.index(max(target))


def _cut(lesson: Lesson) -> Decimal:
    """Where a single output changes its mind: at an even chance, or midway between the targets."""
    targets = [example.target[0] for example in lesson.examples if example.target]
    if lesson.layers[-1].activation == "sigmoid":
        return Decimal("0.5")
    return (min(targets) + max(targets)) / 2 if targets else Decimal(0)


def _shading(lesson: Lesson, across: Point, up: Point) -> tuple[tuple[int, ...], ...]:
    def middles(start: float, stop: float, count: int) -> list[float]:
        return [start + (stop - start) * (k + 0.5) / count for k in range(count)]

    xs, ys = middles(*across, _COLUMNS), middles(up[1], up[0], _ROWS)
    chosen = _choices(lesson, [(x, y) for y in ys for x in xs])
    return tuple(tuple(chosen[k : k + _COLUMNS]) for k in range(0, len(chosen), _COLUMNS))


def _choices(lesson: Lesson, places: Sequence[Point]) -> list[int]:
    import numpy as np

    from tracer.core.arrays import Program

    awake = tuple(replace(layer, dropout=Decimal(0)) for layer in lesson.dense.layers)
    tables = {table: np.array(rows, float) for table, rows in lesson.parameters.items()}
    tables[X] = np.array(places)
    sheet = replace(lesson.dense, layers=awake).forward()
    program = Program(sheet, tables, sheet)
    with np.errstate(all="ignore"):
        program.run()
    outputs = program[awake[-1].output]
    cut = float(_cut(lesson))
    chosen = outputs[:, 0] > cut if awake[-1].units == 1 else outputs.argmax(axis=1)
    return list(chosen.astype(int).tolist())
