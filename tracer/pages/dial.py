"""One given number, being turned: what it does to the pass, and to the loss along a fixed curve."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from math import isfinite, nan

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Figure, Plot, Point, Series
from tracer.core.decimals import WIDE
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Formula, Role, Tensor, tensors_in
from tracer.lesson.lesson import Lesson
from tracer.nn.names import LOSS, RATE, Quantity, X, Y
from tracer.notation.typeset import inline
from tracer.pages.captions import Captions
from tracer.pages.figures.network import Moment
from tracer.pages.kinds.plot import PlotPage
from tracer.pages.page import Page
from tracer.pages.scope import Scope
from tracer.refusal import Refusal
from tracer.steps.run import run_of
from tracer.steps.wording import Wording
from tracer.steps.words import heading_of

MOST_PRODUCTS = 20_000  # in a pass that is worked again at every turn
_REACH, _SAMPLES, _SAMPLES_BY_PENCIL = 30, 120, 30  # notches either way, and points on the curve
_TANGENT, _FARTHEST = 0.18, 1e150  # the tangent's reach, as a share of the axis
Limits = tuple[Decimal, Decimal]


@dataclass(frozen=True)
class Dial:
    """`scope` has the numbers as they now stand, and `curve` is `watched` against this one."""

    scope: Scope
    name: str
    watched: Formula
    value: Decimal
    notch: Decimal
    curve: Plot
    limits: Limits | None

    @staticmethod
    def picked(
        scope: Scope, name: str, watched: Formula | None = None, limits: Limits | None = None
    ) -> Dial:
        lesson = scope.lesson
        if lesson.has_network and lesson.network.weight_count * lesson.batch_size > MOST_PRODUCTS:
            raise Refusal("this network is too large to turn by hand; e sets any of its numbers")
        value, watched = scope.evaluate(Tensor(name)), watched or _result_of(lesson)
        notch = _notch(value, limits)
        span = limits or (value - _REACH * notch, value + _REACH * notch)
        return Dial(scope, name, watched, value, notch, _curve(scope, name, watched, span), limits)

    @property
    def cell(self) -> Cell | None:
        """Where it is in the network, unless it is one of a page's own numbers."""
        return None if self.scope.own_cell(self.name) else self.scope.given_cell(self.name)

    def turned(self, notches: Decimal) -> Dial:
        """The axes hold still until it runs off their end."""
        value = WIDE.add(self.value, WIDE.multiply(notches, self.notch))
        if self.limits:
            value = max(self.limits[0], min(value, self.limits[1]))
        scope = self.scope.with_number(self.name, value)
        scope.evaluate(self.watched)  # a turn that leaves it with no value is refused
        low, high = self.curve.bounds(0)
        if self.limits or low <= value <= high:
            return replace(self, scope=scope, value=value)
        span = value - _REACH * self.notch, value + _REACH * self.notch
        curve = _curve(scope, self.name, self.watched, span)
        return replace(self, scope=scope, value=value, curve=curve)

    def beside(self, places: int) -> Dial:
        """Another of the network's numbers, so many further on in the picture's order."""
        cells = dial_cells(self.scope.lesson)
        here = cells.index(self.cell) if self.cell in cells else -1
        return self.moved_to(cells[(here + places) % len(cells)])

    def moved_to(self, cell: Cell) -> Dial:
        return Dial.picked(self.scope, name_of(self.scope.lesson, cell), self.watched)

    @property
    def height(self) -> Decimal:
        return self.scope.evaluate(self.watched)

    @property
    def slope(self) -> Decimal | None:
        """The backward pass's own number, wherever that is the slope of this curve."""
        lesson, cell = self.scope.lesson, self.cell
        if not cell or self.watched != Tensor("loss") or "loss" in self.scope.own:
            return None
        is_of_one_example = cell.table in (X, Y) and lesson.layers and lesson.batch_size > 1
        if is_of_one_example or any(layer.activation == "step" for layer in lesson.layers):
            return None
        worked, gradient = run_of(lesson).written(), cell._replace(table=cell.table.gradient)
        return worked.cell(*gradient) if gradient in worked else None

    def plot(self) -> Plot:
        """The dot is put on the curve, which the written height misses by its rounding."""
        x, series = float(self.value), self.curve.series
        y = _height_at(series[0].points, x, float(self.height))
        if (slope := self.slope) is not None:
            low, high = self.curve.bounds(0)
            ends = (-_TANGENT * (high - low), _TANGENT * (high - low))
            tangent = tuple((x + run, y + run * float(slope)) for run in ends)
            series += (Series("", tangent, "line", "gradient"),)
        return replace(self.curve, series=(*series, Series("", ((x, y),), "dots", "result")))

    def picture(self) -> tuple[Figure, ...]:
        """The whole forward pass, with the dial lit."""
        lesson, cell = self.scope.lesson, self.cell
        if not cell:
            return ()
        run, model = run_of(lesson), None
        if lesson.model:
            from tracer.pages.figures.model import ModelPicture

            model = ModelPicture(run, 0, Captions.of_model(lesson).labels)
        moment = Moment(
            Wording(lesson),
            run.written(),
            lambda cell: cell.table.phase in ("forward", "loss"),
            example=cell.row if cell.table in (X, Y) else 0,
            tones={cell: "result"},
            picked=cell,
            model=model,
            resting_at=cell.table,
        )
        return moment.figures()[: 1 + bool(model)]

    def follow(self, page: Page, index: int) -> tuple[Figure, ...]:
        """A page's own plot with the numbers as they now stand, on the axes that it had."""
        if not (isinstance(page, PlotPage) and self.cell):
            return ()
        (old,), rebuilt = page.figures(index), page.spec.build(self.scope.lesson)
        (new,) = rebuilt.figures(min(index, len(rebuilt) - 1))
        assert isinstance(old, Plot) and isinstance(new, Plot)
        return (replace(new, x_range=old.bounds(0), y_range=old.bounds(1)),)

    def sentence(self) -> Prose:
        lesson, cell = self.scope.lesson, self.cell
        wording = Wording(lesson)
        what = wording.describe(cell) if cell and lesson.layers else self.name
        said = [Span(f"{heading_of(what)} is "), Span(pretty(self.value), "result")]
        said += Span(f", so {self.curve.y_label} is "), Span(pretty(self.height), "strong")
        if (slope := self.slope) is None:
            return *said, Span(".")
        way = "turning it up makes that grow" if slope > 0 else "turning it up makes that shrink"
        way = way if slope else "a small turn changes nothing"
        lead = Span(wording.say(". The straight line is its {slope}, "))
        return *said, lead, Span(pretty(slope), "gradient"), Span(f": {way}.")


def dial_cells(lesson: Lesson) -> list[Cell]:
    """Each unit's weights and then its bias, or a model's given numbers; the inputs come last."""
    shapes = run_of(lesson).written().shapes

    def cells(table: Tensor) -> list[Cell]:
        rows, columns = shapes.get(table, (0, 0))
        return [Cell(table, row, column) for row in range(rows) for column in range(columns)]

    if lesson.model:
        given = (x for x in lesson.parameters if x.gradient in shapes or not lesson.network.loss)
        learnt_first = sorted(given, key=lambda table: table.role is not Role.PARAMETER)
        return [cell for table in (*learnt_first, X) for cell in cells(table)]
    found = []
    for layer in lesson.dense.layers:
        for unit in range(layer.units):
            found += [Cell(layer.table("w"), unit, source) for source in range(layer.inputs)]
            found += [Cell(layer.table("b"), 0, unit)] * layer.biased
    return found + cells(X)


def name_of(lesson: Lesson, cell: Cell) -> str:
    return str(Quantity.of(cell, run_of(lesson).examples()))


def _result_of(lesson: Lesson) -> Tensor:
    """The loss or, with none, the first number that comes out."""
    if lesson.network.loss:
        return Tensor(LOSS.name)
    last = lesson.dense.layers[-1].output if lesson.layers else None
    run = run_of(lesson)
    found = (last, 0) if last else run.tensor(lesson.model[-1].name)
    assert found
    return Tensor(name_of(lesson, Cell(found[0])))


def _height_at(curve: Sequence[Point], x: float, otherwise: float) -> float:
    for (left, low), (right, high) in pairwise(curve):
        if left <= x <= right and left < right:
            return low + (high - low) * (x - left) / (right - left)
    return otherwise


def _notch(value: Decimal, limits: Limits | None) -> Decimal:
    """A power of ten: a tenth, unless the number is far from 1 or its range says otherwise."""
    if limits:
        return Decimal(1).scaleb(WIDE.divide(limits[1] - limits[0], 15).adjusted())
    size = value.adjusted() if value else 0
    return Decimal(1).scaleb(size if size < -2 else max(-1, size - 1))


def _curve(scope: Scope, name: str, watched: Formula, span: Limits) -> Plot:
    wording, (low, high) = Wording(scope.lesson), map(float, span)
    points = [
        (x, y) for x, y in _points(scope, name, watched, span) if isfinite(y) and abs(y) < _FARTHEST
    ]
    heights = [y for _, y in points] + [float(scope.evaluate(watched))]
    floor = 0.0 if 0 <= min(heights) < max(heights) / 2 else min(heights)
    up = wording.say("the {wrongness}") if watched == Tensor("loss") else inline(watched)
    across = name
    if not scope.own_cell(name) and scope.lesson.layers:
        table = scope.given_cell(name).table
        words = {"w": "{dial}", "b": "{nudge}", X.kind: "input", RATE.kind: "{step size}"}
        across = wording.say(words.get(table.kind, "target"))
    return Plot("", across, up, (Series("", tuple(points)),), (low, high), (floor, max(heights)))


def _points(scope: Scope, name: str, watched: Formula, span: Limits) -> list[Point]:
    """In floats if it is all one pass of the network, and otherwise a few by pencil."""
    low, high = span
    names = [name, *(tensor.name for tensor in tensors_in(watched))]
    if not any("@" in x or x == RATE.name or scope.own_cell(x) or x in scope.own for x in names):
        from tracer.pages.plots.curves import heights  # numpy, which a first frame does without

        xs = [float(low) + float(high - low) * k / _SAMPLES for k in range(_SAMPLES + 1)]
        with suppress(Refusal):  # such as a formula of whole matrices
            return list(zip(xs, heights(scope.lesson, watched, name, xs), strict=True))

    def height(value: Decimal) -> float:
        with suppress(Refusal):
            return float(scope.with_number(name, value).evaluate(watched))
        return nan

    step = Decimal(f"{(high - low) / _SAMPLES_BY_PENCIL:.3g}")
    values = (min(high, low + step * k) for k in range(_SAMPLES_BY_PENCIL + 1))
    return [(float(value), height(value)) for value in values]
