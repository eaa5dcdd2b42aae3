"""One real row by pencil: its raw measurements, their scaling, and then the usual trace."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from tracer.content.blocks import Beat, Line, Span, paragraph
from tracer.content.figures import Bars, Figure, Gallery, Grid, Pixels
from tracer.content.network import Picture
from tracer.core.decimals import Exact
from tracer.core.evaluate import Pass
from tracer.core.numbers import pretty
from tracer.core.tree import Axis, Cell, Tensor
from tracer.data.splits import NotDownloaded
from tracer.lesson.checks import predicts_targets
from tracer.lesson.lesson import Lesson
from tracer.nn.names import X, Y
from tracer.pages.figures.network import Moment, tones_of
from tracer.pages.figures.pictures import chance_bars, pixels_of
from tracer.pages.kinds import trace
from tracer.pages.page import Action, Page, PageSpec, Unwritten, under
from tracer.pages.scope import Scope
from tracer.pages.training.preparing import PHRASES, answer_grid, preparation_beats
from tracer.pages.training.report import SPLIT_WORDS
from tracer.pages.training.runs import SIDE, ask, bare
from tracer.refusal import Refusal, counted
from tracer.runtime.owner import remembered
from tracer.steps.run import Run
from tracer.steps.stretch import Stretch, Workings
from tracer.steps.trace import PHASES
from tracer.steps.words import capital
from tracer.steps.working import Operand, Step, Working
from tracer.train.measured import OUTPUT, PREDICTION, RAW, Preparation
from tracer.train.one_row import OneRow, Request, one_row_of

_REQUEST = re.compile(r"(?:row ?)?(\d{1,9}|worst)?(?: ?(?:after )?(?:epoch |@|after )(\d{1,9}))?")


def read_request(typed: str, epoch: int, sealed: bool) -> Request:
    """From a line such as `17`, `worst epoch 0` or `17 update dropout`."""
    words = typed.lower().replace(",", " ").split()
    extras = {word: word in words for word in ("update", "dropout")}
    if not (found := _REQUEST.fullmatch(" ".join(word for word in words if word not in extras))):
        raise Refusal("type a row's number or `worst`, then any of `epoch 3`, `update`, `dropout`")
    row = int(found[1]) if found[1] and found[1] != "worst" else None
    return Request(row, int(found[2] or epoch), sealed=sealed, **extras)


def requested_row(lesson: Lesson, request: Request, worded: Lesson) -> RowPage:
    steps = PHASES if request.update else PHASES[:-1]
    return _page(Traced.model_construct(trace=steps), ask(one_row_of, lesson, request), worded)


def authored_row(
    spec: PageSpec,
    lesson: Lesson,
    row: int | None,
    epoch: int | None,
    steps: tuple[str, ...],
    dropout: bool,
) -> Page:
    epoch = lesson.training.epochs if epoch is None else epoch
    request = Request(row, epoch, "update" in steps or "all" in steps, dropout)
    try:
        one_row = ask(one_row_of, bare(lesson), request, worker=SIDE)
    except NotDownloaded as refusal:
        return _Awaited(spec, lesson, refusal)
    except Refusal as refusal:
        with under(*() if any(fault.key for fault in refusal.faults) else ("row",)):
            raise
    shared = {name: getattr(spec, name) for name in PageSpec.model_fields}
    return _page(Traced.model_construct(trace=steps, **shared), one_row, lesson)


class _Awaited(Page):
    """Stands in for a row whose data is not downloaded."""

    def __init__(self, spec: PageSpec, lesson: Lesson, refusal: Refusal) -> None:
        notice = Beat((paragraph(f"{capital(str(refusal))}."),), "The data is not here yet")
        super().__init__(
            Unwritten.model_construct(title=spec.title), Scope(lesson), "One row", [[notice]]
        )
        self.spec, self.missing = spec, str(refusal)

    def actions(self, index: int) -> tuple[Action, ...]:
        return (Action("enter", "look again", self._look_again),)

    def _look_again(self, _: str) -> Page | str:
        page = self.spec.build(self.lesson)
        return "The data is still not here." if isinstance(page, _Awaited) else page


def _page(spec: Traced, one_row: OneRow, worded: Lesson) -> RowPage:
    spec._row = one_row
    return spec.build(
        replace(
            one_row.lesson,
            title=worded.title,
            words=worded.words,
            input_names=_fitting(worded.input_names, one_row.lesson.input_names),
            output_names=worded.output_names or one_row.lesson.output_names,
        )
    )


def _fitting(typed: tuple[str, ...], read: tuple[str, ...]) -> tuple[str, ...]:
    return typed if typed and len(read) in (0, len(typed)) else read


@remembered(4)
def _unit_picture(worked: Pass[Decimal], weights: Tensor, unit: int, width: int) -> Pixels:
    return pixels_of("", worked.line(weights, Axis.ACROSS, unit), width)


class Traced(trace.Spec):
    """Builds the same row again from its one-example lesson, once that is edited or reworded."""

    _row: OneRow

    def build(self, lesson: Lesson) -> RowPage:
        return RowPage(self, lesson, self._row)


class RowPage(trace.TracePage):
    def __init__(self, spec: trace.Spec, lesson: Lesson, one_row: OneRow) -> None:
        self.one_row, (example,), (as_read,) = one_row, lesson.examples, one_row.lesson.examples
        measured = one_row.measured
        if example.inputs != as_read.inputs:
            measured = replace(measured, scale="none", preparations=())
        if example.target != as_read.target:
            measured = replace(measured, target=None)
        self._measured, self._scaling = measured, measured.inputs(lesson.digits)
        self._target = measured.scaled_target(lesson.digits)
        self._read_back: list[Step] = []
        self._prepared: list[tuple[Preparation, Beat]] = []
        super().__init__(spec, lesson)
        self.title = spec.title or f"Row {one_row.row}"

    def _parts(
        self, run: Run, update: int, phases: tuple[str, ...], also: set[Tensor]
    ) -> Iterator[Stretch | list[Beat]]:
        if "forward" in phases:
            self._prepared = preparation_beats(self._measured, self.wording)
        yield [self._introduction(phases), *(beat for _, beat in self._prepared)]
        if self._scaling.sheet and "forward" in phases:
            yield Stretch(Workings(self._scaling), [X], 0, "forward")
        if self._target and "forward" in phases:
            yield Stretch(Workings(self._target), [Y], 0, "forward")
        parts = list(super()._parts(run, update, phases, also))
        forward = [x for x in parts if isinstance(x, list) or x.phase == "forward"]
        yield from forward
        if self._target and forward and predicts_targets(run.lesson):
            yield self._reading_back(run)
        yield from parts[len(forward) :]

    def _opening(self, phase: str) -> list[Beat]:
        """Its introduction says the same."""
        return []

    def _reading_back(self, run: Run) -> list[Beat]:
        prediction = run.network.prediction(1)
        assert prediction
        self._output = Cell(prediction)
        worked = self._measured.own_units(run.written()[self._output], run.lesson.digits)
        self._read_back = [s for table in worked.sheet for s in Working(worked, Cell(table))]
        return [self._scaling_beat(s, f"Back to {self.one_row.label}") for s in self._read_back]

    def _introduction(self, phases: tuple[str, ...]) -> Beat:
        one_row, lesson, say = self.one_row, self.run.lesson, self.wording.say
        count = lesson.input_count - sum(len(x.inputs) - 1 for x in one_row.measured.preparations)
        when = "as they were before any training"
        if one_row.epoch:
            when = f"as they stood after {counted(one_row.epoch, 'epoch')}, rounded"
        sentences = [
            f"Row {one_row.row} is in the {SPLIT_WORDS[one_row.split]}. It has {count:,} "
            + ("{measurements}." if count > 1 else "{measurement}."),
            f"The {{dials}} are {when}.",
        ]
        if any(layer.dropout for layer in lesson.layers):
            sentences.append("Some {clerks} are silenced at random, as in training.")
        if not lesson.network.has_independent_rows:
            sentences.append("Here it is a batch of its own.")
        if "update" in phases:
            remembers = lesson.resume.memory and ", with what is remembered of earlier ones"
            sentences.append(f"The update is for this row alone{remembers or ''}.")
        if lesson.follows_table_rule:
            sentences.append(trace.table_rule(lesson))
        why = say("A real row, and the same arithmetic as ever: multiply, add, bend.")
        blocks = tuple(paragraph(say(sentence)) for sentence in sentences)
        return Beat(blocks, "As measured", why, phase="forward")

    def beat(self, stretch: Stretch, step: Step) -> Beat:
        say = self.wording.say
        if stretch.worked is self._target:
            heading = say("{Humbling}: {name}, the answer", name=self.one_row.label)
        elif stretch.worked is not self._scaling:
            return super().beat(stretch, step)
        elif step.op == "copy":
            heading = "Categories, as they are"
        elif self._measured.scale == "standard":
            heading = say("{Humbling}: {name}", name=self.wording.input_name(step.cell.column))
        else:
            heading = "Scaling"
        return self._scaling_beat(step, heading)

    def _scaling_beat(self, step: Step, heading: str) -> Beat:
        wording, (label, why) = self.wording, PHRASES[step.role]
        line = Line(step, label, self.name(0, step.cell) if step.completes else None)
        return Beat((line,), heading, wording.say(why), wording.formula(step), "forward")

    def exact(self, update: int, cell: Cell) -> Decimal:
        for worked in (self._scaling, self._target):
            if worked and cell.table in worked.sheet:
                return Pass(worked.sheet, worked.given, Exact())[cell]
        return super().exact(update, cell)

    def origin(self, index: int, operand: Operand) -> int | None:
        if self.stretch_at(index):
            return super().origin(index, operand)
        if operand.cell == Cell(OUTPUT):
            return max(self.steps_of(0, self._output) or (), default=None)
        # Each step of reading back goes on from the one before.
        return index - 1 if operand.cell in (None, Cell(PREDICTION)) else None

    def moment(self, index: int, hidden: bool = False) -> Moment:
        """While the row is scaled or its answer read back, the network is at rest."""
        moment = super().moment(index, hidden)
        if moment.worked in (self._scaling, self._target):
            return replace(moment, worked=self.run.written(0), step=None, tones={})
        if moment.step in self._read_back:
            return replace(moment, step=None, tones={}, resting=0)
        return moment

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        line, found = self[index].line, self.stretch_at(index)
        step = line.step if line else None
        if index <= self.body.start + len(self._prepared) or (
            found and found[0].worked is self._scaling
        ):
            drawn = self._drawn(step.cell.column if step else None)
            return *drawn, self._measurements(step, index, hidden)
        if step and (step.working.worked is self._target or step in self._read_back):
            return (answer_grid(self.one_row.label, step, hidden),)
        usual = super().figures(index, hidden)
        if not (image := self._drawn(None)):
            return usual
        moment = self.moment(index, hidden)
        bars = [x for x in usual if isinstance(x, Bars)]
        output = self.lesson.network.prediction(1)
        if output and self.lesson.model and self.lesson.last_activation == "softmax":
            bars = [chance_bars(moment, output)]
            usual = tuple(bars[0] if isinstance(x, Bars) else x for x in usual)
        if not moment.step and bars:
            return *bars, *image
        if not self.lesson.layers:
            return (*usual[:2], *bars) if moment.phase == "loss" else usual
        first = usual[0]
        if isinstance(first, Picture):
            inputs = replace(first.columns[0], title="pixels")
            first = replace(first, columns=(inputs, *first.columns[1:]))
        layer, unit, source = moment.focus
        if not moment.step or layer.number > 1:
            return first, *bars, *image
        weights = _unit_picture(moment.worked, layer.table("w"), unit, len(image[0].rows[0]))
        name = self.wording.say("{Clerk} {n}", n=unit + 1)
        pair = replace(image[0], lit=source), replace(weights, title=name, lit=source)
        return Gallery("", pair), first

    def _drawn(self, lit: int | None) -> list[Pixels]:
        return (
            [Pixels(f"Row {self.one_row.row}", self.one_row.image, lit)]
            if self.one_row.image
            else []
        )

    def _measurements(self, step: Step | None, index: int, hidden: bool) -> Grid:
        """Each measurement under its name: as read, as a number and, once worked out, scaled."""
        tones, done = tones_of(step) if step else {}, max(0, index - self.body.start)
        waiting = {k: cell for cell, _ in self._prepared[done:] for k in cell.inputs}
        live = self._prepared[done - 1][0].inputs if 0 < done <= len(self._prepared) else range(0)

        def cell(row: int, column: int) -> Span:
            if row in waiting:
                is_blank = waiting[row].is_missing and row not in live
                text = "missing" if is_blank else waiting[row].category[:12]
                return Span(text, "result" if row in live else "soft")
            at = Cell((RAW, X)[column], 0, row)
            tone, steps = tones.get(at, "plain"), self.steps_of(0, at)
            if steps and steps[-1] > index - hidden:
                return Span("?", "soft") if tone == "plain" else Span("…", tone)
            return Span(pretty(self._scaling[at]), "result" if row in live else tone)

        return Grid(
            f"Row {self.one_row.row}",
            (self.lesson.input_count, 2 if step else 1),
            cell,
            self.wording.input_name,
            ("raw", "scaled").__getitem__,
            (step.cell.column, int(step.completes)) if step else (live.start, 0),
        )
