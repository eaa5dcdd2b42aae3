"""A page that traces the network, one operation at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Annotated

from tracer.content.blocks import Beat, Line, Paragraph, Rows, Span, paragraph
from tracer.content.figures import Figure
from tracer.core.decimals import brief
from tracer.core.held import largest_first
from tracer.core.numbers import pretty
from tracer.core.tree import Axis, Cell, Tensor
from tracer.lesson.lesson import Lesson
from tracer.nn.layers.layer import part_of
from tracer.nn.names import Counts, Quantity, Y, counts_of
from tracer.notation.authors import as_authors
from tracer.notation.typeset import inline
from tracer.pages.captions import Captions, Part
from tracer.pages.fields import Name, OneOf, Several, key, whole_number
from tracer.pages.figures.matrices import MatrixView
from tracer.pages.figures.network import Moment, tones_of
from tracer.pages.model_parts import EntryBeats, ModelParts
from tracer.pages.page import PageSpec
from tracer.pages.scope import Scope
from tracer.pages.worked import Spot, WorkedPage
from tracer.refusal import Refusal
from tracer.steps.run import MOST_PENCIL_UPDATES, Run, Value, batch_of, run_of
from tracer.steps.stretch import Stretch
from tracer.steps.trace import PHASES, trace
from tracer.steps.verdict import verdict
from tracer.steps.wording import Wording, percent
from tracer.steps.working import Step

if TYPE_CHECKING:
    from tracer.pages.figures.model import ModelPicture

VIEWS = ("network", "rows", "columns")
MOST_REPEATED_PRODUCTS = 200_000  # in a page of several updates, each of which is worked in full

_MOST_LIKELY = 5
_SIDES: dict[Counts | None, tuple[str, ...]] = {
    Counts.OUTSIDE: ("{patients}", "inputs"),
    Counts.PER_UNIT: ("{patients}", "{clerks}"),
    Counts.PER_WEIGHT: ("{clerks}", "inputs"),
}


class Spec(PageSpec):
    trace: Several[Annotated[str, OneOf("all", *PHASES)]] = key(
        "A page that traces the network: `all`, or any of forward, loss, backward, update.",
        ("all",),
    )
    after: Annotated[int, whole_number(0)] = key("Start after this many updates.", 0)
    updates: Annotated[int, whole_number(1, MOST_PENCIL_UPDATES)] = key(
        "How many updates to trace, one after another.", 1
    )
    view: Annotated[str, OneOf(*VIEWS)] = key(
        "The picture of the `network`, or matrices with examples as `rows` or as `columns`.",
        "network",
    )
    include: Several[Name] = key("Slopes to write although no weight needs them, like dx1.", ())

    def build(self, lesson: Lesson) -> TracePage:
        return TracePage(self, lesson)


class TracePage(WorkedPage):
    spec: Spec

    def __init__(self, spec: Spec, lesson: Lesson) -> None:
        self.spec = spec
        self.run, self.captions = run_of(lesson), Captions.of_model(lesson)
        self.wording = Wording(lesson, self.captions.titled)
        self._model = ModelParts(self.run, self.captions) if lesson.model else None
        self._next_word = self._shares_of_words(lesson)
        self.entry_of = cache(self.entry_of)  # type: ignore[method-assign]
        self._is_prepared = not lesson.is_vast
        self._pictures: dict[int, ModelPicture] = {}
        self.updates = range(spec.after, spec.after + spec.updates)
        if spec.updates > 1 and spec.updates * products(lesson) > MOST_REPEATED_PRODUCTS:
            raise Refusal("this network is too large to trace several updates on one page")
        phases = PHASES if "all" in spec.trace else spec.trace
        names = (*spec.ask, *spec.include, *(stop.at for stop in spec.tour))
        also = {tensor for name in names for tensor in self._tensors(name)}
        parts = [part for k in self.updates for part in self._parts(self.run, k, phases, also)]
        if not parts and self._model and "forward" in phases:
            raise Refusal("this model has nothing to work out; give an entry a formula")
        if not parts:
            raise Refusal("with no target and no loss there is only a forward pass to trace")
        title = "Trace" if len(phases) > 1 else phases[0].capitalize()
        super().__init__(spec, Scope(lesson), title, parts)
        owned = {n: part for n, part in enumerate(parts, 1) if isinstance(part, EntryBeats)}
        self._resting = {n: part.table for n, part in owned.items()}
        self._at_once = {
            (x.update, x.table): self.starts[n] for n, x in owned.items() if x.is_whole
        }
        shown = {x.phase if isinstance(x, Stretch) else x[0].phase for x in parts if x}
        self.phases = tuple(phase for phase in PHASES if phase in shown) or phases[:1]

    def _tensors(self, name: str) -> set[Tensor]:
        try:
            quantities = self.run.quantities(name.partition("@")[0])
            return {self.run.locate(quantity).table for quantity in quantities}
        except Refusal:  # it is refused where it is asked, with its own line
            return set()

    def _parts(
        self, run: Run, update: int, phases: tuple[str, ...], also: set[Tensor]
    ) -> Iterator[Stretch | list[Beat]]:
        stretches = trace(run, update, phases, also)
        if stretches and update == self.updates[0]:
            yield from filter(None, [self._opening(stretches[0].phase)])
        if self._model:
            yield from self._entries(self._model, stretches, update, phases)
            yield from (x for x in stretches if x.phase in ("backward", "update"))
            return
        output = run.lesson.dense.layers[-1].output
        for stretch in stretches:
            yield stretch
            if output in stretch.tables and not self.spec.closed_book:
                heading = self._heading(stretch, stretch.units - 1)
                yield [self._verdict(output, update, stretch.row or 0, heading)]

    def _entries(
        self, model: ModelParts, stretches: list[Stretch], update: int, phases: tuple[str, ...]
    ) -> Iterator[Part]:
        worked = self.run.written(update)
        for table, parts in model.entries(stretches, update, phases, update == self.updates[0]):
            yield from parts
            rows = worked.shapes[table][0]
            is_output = table == self.captions.tensors.get("output") and not self.spec.closed_book
            if self._next_word:
                if table == self._next_word:
                    yield EntryBeats([self._likeliest(table, update)], table, update)
            elif is_output and rows == self.run.examples(update):
                say = self.wording.say
                names = (say("{Patient} {n}", n=k + 1) if rows > 1 else "" for k in range(rows))
                verdicts = [self._verdict(table, update, k, name) for k, name in enumerate(names)]
                yield EntryBeats(verdicts, table, update)

    def _shares_of_words(self, lesson: Lesson) -> Tensor | None:
        """A large model's last softmax, if it is one row of named chances."""
        names = (x.name for x in reversed(lesson.model) if x.activation == "softmax")
        table = self.captions.tensors.get(next(names, "")) if lesson.follows_table_rule else None
        is_named = table and len(table.shape or ()) == 1 and self.captions.labels(table, 1)
        return table if is_named and not lesson.examples else None

    def _likeliest(self, table: Tensor, update: int) -> Beat:
        run, label = self.run, self.captions.labels(table, 1)
        assert label
        written, exact = (x(update).line(table, Axis.ACROSS, 0) for x in (run.written, run.exact))
        best = largest_first([written], _MOST_LIKELY)
        rows = tuple(
            (
                Span(label(k)),
                Span(pretty(written[k]), "result"),
                Span(pretty(brief(exact[k])), "soft"),
            )
            for k in best
        )
        said = Span(f"{percent(brief(written[best[0]], 3))} for {label(best[0])}", "strong")
        blocks = (
            Paragraph((Span("Verdict: "), said), "verdict"),
            Rows(("", "chance", "unrounded"), rows),
        )
        why = self.wording.say("The forward pass is over: this is the {building}'s answer.")
        return Beat(blocks, "", why, phase="forward")

    def is_running(self, index: int) -> bool:
        return not self._is_prepared

    def go_on(self) -> None:
        """A vast model's unrounded pass and its outline are made now, so that no key waits."""
        self._is_prepared = True
        for stretch in self.stretches.values():
            self.run.exact(stretch.update).settle(x for x in stretch.tables if not x.is_parameter)
            self.entry_of(stretch.tables[0], stretch.update)

    def entry_of(self, table: Tensor, update: int) -> str:
        """The name of the entry that a tensor, or its gradient, is a part of."""
        whose = table.of or table
        if part := part_of(whose):
            whose = part.layer.naming.result
        return (self._model and self._model.owner(whose, update)) or whose.name.partition(" ")[0]

    def formula_of(self, entry: str) -> str:
        typed = self._model and self._model.formulas.get(entry)
        return inline(as_authors(typed)) if typed else ""

    def _opening(self, phase: str) -> list[Beat]:
        why = "This is how a person with a calculator works, and any line can be redone on one."
        rule = Beat((paragraph(table_rule(self.run.lesson)),), "The table rule", why, phase=phase)
        return [rule] if self.run.lesson.follows_table_rule else []

    def _verdict(self, output: Tensor, update: int, example: int, heading: str) -> Beat:
        outputs = self.run.written(update).line(output, Axis.ACROSS, example)
        batch = batch_of(self.run.lesson, update)
        said, truth = verdict(self.wording, outputs, batch[example].target if batch else None)
        prose = [Span("Verdict: "), Span(said, "strong"), Span(f". {truth}".rstrip())]
        if self.run.lesson.follows_table_rule:
            exact = self.run.exact(update).line(output, Axis.ACROSS, example)
            unrounded, _ = verdict(self.wording, list(map(brief, exact)), None)
            prose.append(Span(f" Unrounded: {unrounded}.", "soft"))
        why = self.wording.say("The forward pass is over: this is the {building}'s answer.")
        return Beat((Paragraph(tuple(prose), "verdict"),), heading, why, phase="forward")

    def _heading(self, stretch: Stretch, unit: int) -> str:
        cell = stretch.cell_of(unit)
        own = self._model and self._model.heading(cell, stretch.update)
        heading = self.wording.placed(own or self.wording.heading(stretch, unit), cell)
        return f"Update {stretch.update + 1} · {heading}" if len(self.updates) > 1 else heading

    def beat(self, stretch: Stretch, step: Step) -> Beat:
        wording = self.wording
        name = self.name(stretch.update, step.cell) if step.completes else None
        return Beat(
            (Line(step, wording.label(step), name, wording.note(step)),),
            self._heading(stretch, stretch.unit_of(step.cell)),
            self.advice(step.cell) or wording.sentence(step),
            wording.formula(step),
            stretch.phase,
        )

    def name(self, update: int, cell: Cell) -> str | None:
        quantity = Quantity.of(cell, self.run.examples(update), update)
        if quantity and self._model and quantity.entry and cell.table.of:
            is_taken = cell.table.name in self.captions.keys  # the author's own name wins
            return None if is_taken else str(quantity)
        return str(quantity) if quantity else None

    def advice(self, cell: Cell) -> str:
        return self.captions.why(self._model.owner(cell.table)) if self._model else ""

    def foreseen(self, cell: Cell, update: int = 0) -> list[tuple[Value, str]]:
        return self.captions.foreseen(cell, update or self.updates[0])

    def layer_of(self, stretch: Stretch) -> object:
        if not self._model:
            return super().layer_of(stretch)
        table = stretch.tables[0]
        return self._model.owner(table.of or table, stretch.update) or (table.of or table).name

    def completion(self, update: int, cell: Cell) -> int | None:
        """A view is complete with the cell that it shows, and a part with an entry `at_once`."""
        found = super().completion(update, cell)
        if found is not None or not self._model or update not in self.updates:
            return found
        home = self.run.written(update).home(cell)
        for table in (cell.table, home.table):
            entry = self.captions.tensors.get(self._model.owner(table, update) or "")
            if entry and (update, entry) in self._at_once:
                return self._at_once[update, entry]
        return super().completion(update, home)

    def describe(self, cell: Cell) -> str:
        return self.wording.describe(cell)

    def which(self, update: int, cell: Cell) -> str:
        quantity = Quantity.of(cell, self.run.examples(update), update)
        example = quantity and quantity.example
        said = self.wording.say(", for {patient} {n}", n=example) if example else ""
        return said + f", in update {update + 1}" * (len(self.updates) > 1)

    def exact(self, update: int, cell: Cell) -> Decimal:
        return self.run.exact(update)[cell]

    def named(self, name: str) -> list[Spot]:
        quantities = self.run.quantities(name)
        cells, update = list(map(self.run.locate, quantities)), quantities[0].update
        if update and cells[0].table in self.run.written(update).given:  # made by the update before
            return [(update - 1, cell._replace(table=cell.table.next)) for cell in cells]
        return [(update, cell) for cell in cells]

    def moment(self, index: int, hidden: bool = False) -> Moment:
        """The pass as it stands at a step. Prose shows it as the last step before left it."""
        index = self.pictured(index)
        part = self.part_at(index)
        near = next((p for p in range(part, 0, -1) if p in self.stretches), None)
        stretch = self.stretches.get(near or next(iter(self.stretches), 0))
        update, line = stretch.update if stretch else self.updates[0], self[index].line
        if hidden and self.spec.closed_book:  # lighting its numbers would show the working
            line = None
        reached, worked = index - hidden, self.run.written(update)

        def known(cell: Cell) -> bool:
            if (done := self.completion(update, cell)) is not None:
                return done <= reached and not self.is_secret(update, cell)
            if self._model and worked.home(cell).table in worked.given:
                return True
            return PHASES.index(cell.table.phase) < PHASES.index(self.phases[0])

        if self._model:
            step = line.step if line else None
            moment = Moment(self.wording, worked, known, step, tones=tones_of(step) if step else {})
            resting = self._resting.get(part) or (stretch.tables[0] if near and stretch else None)
            if self.spec.closed_book and self._picture(update).matrices:
                resting = None  # the reader works from the given numbers
            phase = stretch.phase if stretch else "forward"
            return replace(moment, phase=phase, model=self._picture(update), resting_at=resting)
        assert stretch
        example = stretch.row or 0
        if stretch.phase == "loss" and stretch.worked.shapes[stretch.tables[0]][0] == 1:
            example = self.run.examples(stretch.update) - 1
        moment = Moment(self.wording, stretch.worked, known, None, example, stretch.phase)
        if not line:
            return replace(moment, resting=stretch.tables[0].layer or 0)
        step = line.step
        if step.cell.table.kind == "dw":
            example = step.term or 0
        return replace(moment, step=step, example=example, tones=tones_of(step), hidden=hidden)

    def _picture(self, update: int) -> ModelPicture:
        from tracer.pages.figures.model import ModelPicture  # a dense first frame does without

        if update not in self._pictures:
            tables = (stretch.tables[0] for stretch in self.stretches.values())
            written = {table for table in tables if table.phase in ("backward", "update")}
            self._pictures[update] = ModelPicture(self.run, update, self.captions.labels, written)
        return self._pictures[update]

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        if matrices := self.matrices(index, self.spec.view, hidden):
            return (matrices.figure(),)
        return self.moment(index, hidden).figures()

    def matrices(self, index: int, view: str, hidden: bool = False) -> MatrixView | None:
        moment = self.moment(index, hidden)
        if view == "network" or not moment.step:
            return None
        columns = view == "columns" and view in self.views
        return MatrixView(moment.step, moment.shown, columns, self.captions.labels, self._sides)

    @property
    def views(self) -> tuple[str, ...]:
        """An author's formulas have already chosen between rows and columns."""
        return VIEWS[:2] if self._model else VIEWS

    def _sides(self, table: Tensor) -> tuple[str, ...]:
        """What a matrix's rows and columns stand for."""
        sides = _SIDES.get(counts_of(table), ())
        return tuple(map(self.wording.say, ("{patients}", "outputs") if table == Y else sides))


def products(lesson: Lesson) -> int:
    """Multiplications in one forward pass."""
    return lesson.network.weight_count * lesson.batch_size


def table_rule(lesson: Lesson) -> str:
    return (
        "With this many numbers we round less often. Products and sums are kept exact. Each "
        f"result is rounded to {lesson.digits + 1} places, or more if it is small, and we go on "
        "from that. This is called the table rule."
    )
