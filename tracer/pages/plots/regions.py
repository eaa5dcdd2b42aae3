"""Decision regions: what a network says at every point of a plane."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from itertools import cycle

from tracer.content.figures import Plot, Point, Series
from tracer.core.numbers import pretty
from tracer.lesson.lesson import Lesson
from tracer.nn.names import X, Y
from tracer.pages.plots.stages import TONES, padded
from tracer.refusal import Refusal
from tracer.steps.run import run_of
from tracer.steps.wording import Wording

_ROWS, _COLUMNS = 32, 64


def has_regions(lesson: Lesson) -> bool:
    """Whether it answers each point of a plane, as it does each of its examples."""
    if not (lesson.has_network and lesson.examples and lesson.input_count == 2):
        return False
    output, worked = lesson.network.prediction(lesson.batch_size), run_of(lesson).written()
    if not output:
        return False
    rows, columns = worked.shapes[output]
    return rows == worked.shapes[X][0] and lesson.output_count in (0, columns)


def decision_regions(lesson: Lesson) -> Plot:
    """The examples as dots, by their true class, over the class that the network picks."""
    if not has_regions(lesson):
        needs = "a model with an `output`" if lesson.model else "a network"
        raise Refusal(f"decision regions need {needs} and examples with exactly two inputs")
    wording, cut = Wording(lesson), _cut(lesson)
    if wording.output_count == 1:
        names = list(lesson.classes) or [f"below {pretty(cut)}", "above"]
    else:
        names = [wording.output_name(k) for k in range(wording.output_count)]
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
    if lesson.loss == "hinge":
        return Decimal(0)
    if lesson.last_activation in ("sigmoid", "step"):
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

    network = lesson.network.without_dropout()
    # An author's formulas may be for batches of one size only, so they get the points in those.
    rows = len(places) if network.has_independent_rows else lesson.batch_size
    tables = {table: np.array(numbers, float) for table, numbers in lesson.parameters.items()}
    tables[X], tables[Y] = np.zeros((rows, 2)), np.zeros((rows, lesson.output_count))
    output = network.prediction(rows)
    assert output
    program, answers = Program(network.graph(rows).rules, tables, [output]), []
    for batch in np.resize(np.array(places), (-(-len(places) // rows), rows, 2)):
        tables[X][:] = batch
        with np.errstate(all="ignore"):
            program.run()
        answers.append(program[output].copy())
    outputs, cut = np.concatenate(answers)[: len(places)], float(_cut(lesson))
    chosen = outputs[:, 0] > cut if outputs.shape[1] == 1 else outputs.argmax(axis=1)
    return list(chosen.astype(int).tolist())
