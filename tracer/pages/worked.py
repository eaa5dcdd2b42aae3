"""Pages of arithmetic. They know where every number came from, and can hide it as a question."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, partial
from typing import Literal

from tracer.content.blocks import Beat
from tracer.core.tree import Cell, Formula, Tensor, equals
from tracer.nn.names import Quantity
from tracer.pages.page import Page, PageSpec, Place, Stride, under
from tracer.pages.scope import Scope
from tracer.refusal import Refusal
from tracer.runtime.lazy import Made
from tracer.steps.run import Value, run_of
from tracer.steps.stretch import Stretch
from tracer.steps.working import Operand, Step, cell_symbol
from tracer.steps.zeros import zero_run

# Which steps are put to the reader: those named in `ask`, every operation, each unit's results,
# or each result of the backward pass.
Asking = Literal["listed", "operations", "units", "backward"]
Spot = tuple[int, Cell]  # a cell, in the pass after this many updates


@dataclass(frozen=True)
class Question:
    """Steps with their result hidden: a cell's whole working, or one operation of it."""

    page: WorkedPage
    steps: range
    update: int
    step: Step  # the last of them
    marks: Decimal = Decimal(1)

    @property
    def is_whole(self) -> bool:
        return len(self.steps) == len(self.step.working)

    @property
    def name(self) -> str:
        """The name of the cell that it is part of."""
        cell = self.step.cell
        named = self.page.name(self.update, cell)
        return named or cell_symbol(self.step.working.worked, cell).name

    @property
    def description(self) -> str:
        return self.page.describe(self.step.cell)

    @property
    def quantity(self) -> Quantity | None:
        """Its name in the network, if it asks for the whole of such a quantity."""
        if not (self.is_whole and self.step.cell.table.in_model):
            return None
        return Quantity.of(
            self.step.cell, run_of(self.page.lesson).examples(self.update), self.update
        )

    @property
    def formula(self) -> Formula:
        symbol = cell_symbol(self.step.working.worked, self.step.cell)
        return equals(symbol, self.step.formula) if self.step.completes else self.step.formula

    @property
    def answer(self) -> Value:
        if self.is_whole:
            return Value(self.step.result, self.page.exact(self.update, self.step.cell))
        return Value(self.step.result, self.step.unrounded)


class WorkedPage(Page):
    def __init__(
        self, spec: PageSpec, scope: Scope, title: str, parts: Iterable[Stretch | list[Beat]]
    ) -> None:
        parts = list(parts)
        # Part 0 of every page is its intro.
        self.stretches = {n: p for n, p in enumerate(parts, 1) if isinstance(p, Stretch)}
        self._homes: dict[tuple[int, Tensor, int | None], int] = {
            (stretch.update, table, stretch.row): part
            for part, stretch in self.stretches.items()
            for table in stretch.tables
        }
        body = [
            Made(len(p), partial(self._beat, p)) if isinstance(p, Stretch) else p for p in parts
        ]
        super().__init__(spec, scope, title, body)
        self.make = lru_cache(maxsize=256)(self.make)  # type: ignore[method-assign]
        with under("ask"):
            self.asked = self.spots(spec.ask, strict=True)

    @abstractmethod
    def beat(self, stretch: Stretch, step: Step) -> Beat: ...

    @abstractmethod
    def name(self, update: int, cell: Cell) -> str | None: ...

    @abstractmethod
    def describe(self, cell: Cell) -> str: ...

    @abstractmethod
    def exact(self, update: int, cell: Cell) -> Decimal: ...

    @abstractmethod
    def named(self, name: str) -> list[Spot]:
        """The cells that a name stands for. An unknown name is refused."""

    def advice(self, cell: Cell) -> str:
        """How to go about a cell, if the author has said."""
        return ""

    def foreseen(self, cell: Cell, update: int = 0) -> list[tuple[Value, str]]:
        """Wrong answers that the author expects for a cell, each with what to say."""
        return []

    def _beat(self, stretch: Stretch, index: int) -> Beat:
        return self.beat(stretch, stretch[index])

    def stretch_at(self, index: int) -> tuple[Stretch, int] | None:
        """The stretch that holds a step, and where on the page it starts."""
        part = self.part_at(index)
        return (self.stretches[part], self.starts[part]) if part in self.stretches else None

    def steps_of(self, update: int, cell: Cell) -> range | None:
        """Where on this page a cell is worked out."""
        for row in (cell.row, None):
            part = self._homes.get((update, cell.table, row))
            if part and cell in self.stretches[part].worked:
                return _moved(self.stretches[part].lines_of(cell), self.starts[part]) or None
        return None

    def find(self, name: str) -> int | None:
        """The step that completes a quantity."""
        found = (self.completion(*spot) for spot in self.named(name))
        return next((index for index in found if index is not None), None)

    def completion(self, update: int, cell: Cell) -> int | None:
        """The step after which a cell is known."""
        steps = self.steps_of(update, cell)
        return steps[-1] if steps else None

    def origin(self, index: int, operand: Operand) -> int | None:
        """The step that produced one of this step's operands."""
        stretch, line = self.stretches[self.part_at(index)], self[index].line
        assert line
        if operand.line is not None:
            return index - line.step.line + operand.line
        if not operand.cell:
            return None
        home = stretch.worked.home(operand.cell)
        carried = home._replace(table=home.table.next)
        spots = (
            (stretch.update, operand.cell),
            (stretch.update, home),
            (stretch.update - 1, carried),
        )
        found = (self.completion(*spot) for spot in spots)
        return next((index for index in found if index is not None), None)

    def spots(self, ask: Mapping[str, Decimal], strict: bool = False) -> dict[Spot, Decimal]:
        """The asked cells that this page works out, with their marks."""
        spots: dict[Spot, Decimal] = {}
        for name, marks in ask.items():
            here = [spot for spot in self.named(name) if self.steps_of(*spot)]
            if strict and not here:
                raise Refusal(f"this page does not work out {name}, so it cannot ask for it")
            spots |= dict.fromkeys(here, marks)
        return spots

    def question(
        self, index: int, asking: Asking = "listed", listed: Mapping[Spot, Decimal] | None = None
    ) -> Question | None:
        """The question, if any, that this step belongs to. `listed` defaults to the page's own."""
        if not (found := self.stretch_at(index)):
            return None
        stretch, start = found
        cell, line = stretch.locate(index - start)
        working, update = stretch.workings.of(cell), stretch.update
        steps = range(index - line, index - line + len(working))
        if asking == "listed":
            marks = (self.asked if listed is None else listed).get((update, cell))
            return None if marks is None else Question(self, steps, update, working[-1], marks)
        if working[line].op == "copy" or (asking == "backward" and stretch.phase != "backward"):
            return None
        if asking == "operations":
            return Question(self, range(index, index + 1), update, working[line])
        return Question(self, steps, update, working[-1]) if self.name(update, cell) else None

    def questions(
        self, asking: Asking = "listed", listed: Mapping[Spot, Decimal] | None = None
    ) -> Iterator[Question]:
        if asking == "listed":
            spans = (self.steps_of(*spot) for spot in (self.asked if listed is None else listed))
            firsts = sorted(steps[0] for steps in spans if steps)
            yield from filter(None, (self.question(first, asking, listed) for first in firsts))
            return
        index = 0
        while index < len(self):
            if question := self.question(index, asking):
                yield question
            index = question.steps.stop if question else index + 1

    def zeros(self, index: int, forward_too: bool = False) -> range | None:
        """The run of steps around this one that only multiply by zero."""
        if not (found := self.stretch_at(index)):
            return None
        stretch, start = found
        if stretch.phase != "backward" and not (forward_too and stretch.phase == "forward"):
            return None
        run = zero_run(stretch, index - start)
        return run and _moved(run, start)

    def stops(self, index: int, stride: Stride) -> range:
        if stride == "operation" or not (found := self.stretch_at(index)):
            return super().stops(index, stride)
        stretch, start = found
        if stride == "unit":
            return _moved(stretch.span(stretch.unit_at(index - start)), start)

        def group(part: int) -> object:
            if (other := self.stretches.get(part)) is None:
                return None
            return other.update, other.phase, self.layer_of(other) if stride == "layer" else None

        first = last = self.part_at(index)
        while group(first - 1) == group(first):
            first -= 1
        while group(last + 1) == group(last):
            last += 1
        return range(self.starts[first], self.starts[last + 1])

    def layer_of(self, stretch: Stretch) -> object:
        """What the stretches that one stride of a layer takes have in common."""
        table = stretch.tables[0]
        return table if table.layer is None else table.layer

    def place(self, index: int) -> Place:
        if not (found := self.stretch_at(index)):
            return super().place(index)
        cell, line = found[0].locate(index - found[1])
        return Place(index, cell, found[0].update, line)

    def index_of(self, place: Place) -> int:
        if place.cell and (steps := self.steps_of(place.update, place.cell)):
            return steps[min(place.line, len(steps) - 1)]
        return super().index_of(place)


def _moved(steps: range, by: int) -> range:
    return range(steps.start + by, steps.stop + by)
