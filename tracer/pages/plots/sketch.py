"""A plot of curves, built up in stages: the examples, each curve, each mark, each step downhill."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Plot, Point, Series
from tracer.core.numbers import pretty
from tracer.core.tree import Formula, Role, Tensor, rewrite
from tracer.lesson.edits import with_entry
from tracer.lesson.lesson import Lesson
from tracer.nn.names import Quantity, X
from tracer.notation.typeset import inline
from tracer.pages.page import under
from tracer.pages.plots.curves import UPDATES, heights, moves, quantity_in
from tracer.pages.plots.keys import Curve, Mark, PlotKeys
from tracer.pages.plots.stages import TONES, PlotStage, padded
from tracer.pages.prose import fill_plainly
from tracer.pages.scope import Scope, read_formula
from tracer.refusal import Refusal
from tracer.steps.run import after_updates, run_of
from tracer.steps.wording import Wording
from tracer.steps.working import cell_symbol
from tracer.train.knobs import turned

AT, HEIGHT = Tensor("at"), Tensor("height")
_SAMPLES = 120  # gaps between a curve's points
_USUAL_SPAN, _USUAL_REACH, _USUAL_UPDATES = (-5.0, 5.0), 2.0, 100
_NEAR_THE_FLOOR = 0.1  # a curve that comes this close to 0 is drawn from 0
FARTHEST = 1e150  # beyond this a point is left out, so that spans stay finite
Spot = tuple[Decimal, Decimal]


class Sketch:
    def __init__(self, keys: PlotKeys, lesson: Lesson) -> None:
        self._keys, self._lesson, self._over = keys, lesson, keys.over
        with under("over"):
            self._swept = self._read_axis()
        self._formulas = []
        for k, curve in enumerate(keys.y):
            with under("y", k):
                self._formulas.append(read_formula(curve.formula))
        self._marks = []
        for k, mark in enumerate(keys.marks):
            with under("marks", k):
                self._marks.append(self._place(mark))
        with under("descent"):
            self._path = self._descent()
        with under("points"):
            self._examples = self._example_points()
        rows = [(row,) for row in zip(*self._marks, strict=True)]
        self.scope = Scope(lesson, given=dict(zip((AT, HEIGHT), rows, strict=False)))

    def _read_axis(self) -> Quantity | None:
        if not (swept := quantity_in(self._lesson, self._over)):
            if not self._over.isidentifier():
                raise Refusal("a plot needs `over`: a name such as z, x1, w1_1_1, b1_1 or updates")
            return None
        table = swept.cell().table
        if not (table == X or (table.is_parameter and not table.of)) or "@" in self._over:
            given = "a given number" if self._lesson.model else "an input, weight, bias"
            raise Refusal(f"{swept} cannot be an axis; use {given} or a free name")
        run_of(self._lesson).locate(swept)
        return swept

    def _need_examples(self, what: str) -> None:
        if not self._lesson.examples:
            raise Refusal(f"{what} needs typed `examples`; give this page some")

    def _network_of(self, curve: Curve) -> Lesson:
        lesson = with_settings(self._lesson, curve.settings)
        return after_updates(lesson, curve.after) if curve.after else lesson

    def _place(self, mark: Mark) -> Spot:
        """A mark is worked out with the pencil, since prose may quote it."""
        at = Scope(self._lesson).evaluate(read_formula(mark.at))
        formula = read_formula(mark.y) if mark.y else self._formulas[0]
        lesson = self._network_of(self._keys.y[0])
        if self._swept:
            cell = self._swept.cell()
            if cell.table == X:
                self._need_examples("a mark on an input")
                cell = cell._replace(row=lesson.batch_start(0) + cell.row)
            return at, Scope(with_entry(lesson, cell, at)).evaluate(formula)
        if self._over == UPDATES:
            if at < 0 or at != at.to_integral_value():
                raise Refusal("a mark among updates needs a whole number, 0 or more")
            formula = self._after(formula, int(at))
        return at, Scope(lesson, given={Tensor(self._over): ((at,),)}).evaluate(formula)

    def _descent(self) -> list[Spot]:
        if not self._keys.descent:
            return []
        if not self._swept or self._swept.cell().table.role is not Role.PARAMETER:
            raise Refusal("a descent follows a weight or a bias; name one under `over`")
        scope = Scope(self._network_of(self._keys.y[0]))
        axis, first = Tensor(self._over), self._formulas[0]
        updates = range(self._keys.descent + 1)
        return [
            (scope.evaluate(self._after(axis, k)), scope.evaluate(self._after(first, k)))
            for k in updates
        ]

    def _after(self, formula: Formula, update: int) -> Formula:
        """The formula with the network's quantities as they are after so many updates."""

        def later(node: Formula) -> Formula:
            if isinstance(node, Tensor) and moves(self._lesson, node):
                return Tensor(f"{node.name}@{update}")
            return node

        return rewrite(formula, later)

    def _example_points(self) -> list[Spot]:
        if not self._keys.points:
            return []
        self._need_examples("`points: examples`")
        if not (self._swept and self._swept.cell().table == X and self._lesson.examples[0].target):
            raise Refusal("`points: examples` needs targets, and an input such as x1 under `over`")
        first, run = (
            quantity_in(self._lesson, self._keys.y[0].formula.strip()),
            run_of(self._lesson),
        )
        is_output = first and first.cell().table == run.network.prediction(run.examples())
        output = run.locate(first).column if first and is_output else 0
        column = self._swept.cell().column
        return [(e.inputs[column], e.target[output]) for e in self._lesson.examples if e.target]

    def _axis(self, dots: tuple[Point, ...]) -> list[float]:
        """Where the curves are sampled. It always reaches every dot, so an edit loses none."""
        ends, xs = list(map(float, self._keys.x_range)), [x for x, _ in dots]
        if self._over == UPDATES:
            ends = [*(ends or [0, _USUAL_UPDATES]), *xs]
            low, high = max(0, int(min(ends))), max(1, int(max(ends)))
            return sorted({low + (high - low) * k // _SAMPLES for k in range(_SAMPLES + 1)})
        if not ends and len(set(xs)) > 1:
            ends = list(padded(xs))
        elif not ends and self._swept:
            now = float(Scope(self._lesson).evaluate(Tensor(self._over)))
            ends = [now - _USUAL_REACH, now + _USUAL_REACH]
        left, right = padded([*(ends or _USUAL_SPAN), *xs], margin=0)
        return [left + (right - left) * k / _SAMPLES for k in range(_SAMPLES + 1)]

    def _name(self, k: int) -> str:
        curve = self._keys.y[k]
        plain = filter(None, (label_of(self._lesson, self._formulas[k]), curve.settings))
        return fill_plainly(curve.name, self.scope) or ", ".join(plain)

    def _curve(self, k: int, xs: list[float]) -> tuple[Series, ...]:
        """One series for each unbroken piece. Only the first has a name."""
        lesson = self._network_of(self._keys.y[k])
        low, high = map(float, self._keys.y_range or (-FARTHEST, FARTHEST))
        points = zip(
            map(float, xs), heights(lesson, self._formulas[k], self._over, xs), strict=True
        )
        runs = groupby(points, lambda point: low <= point[1] <= high)
        pieces = [tuple(piece) for is_shown, piece in runs if is_shown]
        if not pieces:
            raise Refusal("this curve has no value within the plot; change x_range or y_range")
        tone = TONES[k % len(TONES)]
        return tuple(Series(self._name(k) * (not n), p, "line", tone) for n, p in enumerate(pieces))

    def stages(self) -> Iterator[PlotStage]:
        keys, dots = self._keys, _points([*self._examples, *self._marks, *self._path])
        xs, curves = self._axis(dots), []
        for k in range(len(keys.y)):
            with under("y", k):
                curves.append(self._curve(k, xs))
        drawn = [y for curve in curves for piece in curve for _, y in piece.points]
        low, high = padded([*map(float, keys.y_range), *drawn, *(y for _, y in dots)], margin=0)
        y_range = (0.0 if 0 < low < high * _NEAR_THE_FLOOR and not keys.y_range else low), high
        across = fill_plainly(keys.x_label, self.scope) or label_of(
            self._lesson, Tensor(self._over)
        )
        up = fill_plainly(keys.y_label, self.scope) or (self._name(0) if len(curves) == 1 else "")
        plot = Plot("", across, up, (), padded(xs, margin=0), y_range)

        def adding(*series: Series) -> Plot:
            return replace(plot, series=(*plot.series, *(one for one in series if one.points)))

        if self._examples:
            plot = adding(Series("targets", _points(self._examples), "dots", "good"))
            yield PlotStage(plot, (Span("The dots are the targets."),))
        for k, (curve, series) in enumerate(zip(keys.y, curves, strict=True)):
            plot = adding(*series)
            named = Span(self._name(k), series[0].tone), Span(f" against {across}.")
            if curve.say or not self._path:  # a descent sets off at once
                yield PlotStage(plot, (Span("The curve shows "), *named), curve.say, ("y", k))
        for k, (mark, spot) in enumerate(zip(keys.marks, self._marks, strict=True)):
            marked = adding(Series("", _points(self._marks[: k + 1]), "dots", "result"))
            name = label_of(self._lesson, read_formula(mark.y)) if mark.y else self._name(0)
            caption = _reading(f"At {across} = ", spot, f", {name} is ", ".")
            yield PlotStage(marked, caption, mark.say, ("marks", k))
        plot = adding(Series("", _points(self._marks), "dots", "result"))
        for k, spot in enumerate(self._path):
            path = _points(self._path[: k + 1])
            trail = Series("", path, "line", "second"), Series("", path, "dots", "result")
            lead = f"Step {k}: " if k else "Start: "
            yield PlotStage(
                adding(*trail), _reading(f"{lead}{across} ", spot, f", {self._name(0)} ")
            )


def label_of(lesson: Lesson, formula: Formula) -> str:
    wording = Wording(lesson)
    if formula == Tensor("loss"):
        return wording.say("{wrongness}")
    quantity = quantity_in(lesson, formula.name) if isinstance(formula, Tensor) else None
    if quantity and quantity.entry:
        return inline(cell_symbol(run_of(lesson).written(), quantity.cell()))
    if quantity and quantity.kind == "x" and lesson.input_names:
        return wording.input_name(quantity.cell().column)
    return inline(formula)


def with_settings(lesson: Lesson, typed: str) -> Lesson:
    with under("settings"):
        return turned(lesson, typed) if typed.strip() else lesson


def _reading(lead: str, spot: Spot, between: str, end: str = "") -> Prose:
    at, height = (Span(pretty(number), "strong") for number in spot)
    return Span(lead), at, Span(between), height, Span(end)


def _points(spots: list[Spot]) -> tuple[Point, ...]:
    near = (spot for spot in spots if max(abs(float(number)) for number in spot) < FARTHEST)
    return tuple((float(x), float(y)) for x, y in near)
