"""Pages of arithmetic. They know where every number came from, and can hide it as a question."""

from __future__ import annotations

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Literal

from tracer.content.blocks import Beat
from tracer.core.tree import Cell, Formula, Tensor, equals
from tracer.nn.names import Quantity
from tracer.pages.page import Page, PageSpec, Place, Stride, prose_beats, under
from tracer.pages.scope import Scope
from tracer.pages.tour import Interleaved
from tracer.refusal import Refusal
from tracer.runtime.lazy import Lazy, Made
from tracer.steps.run import Value, run_of
from tracer.steps.stretch import Stretch
from tracer.steps.working import Operand, Step, cell_symbol
from tracer.steps.zeros import zero_run

# Which steps are put to the reader: those named in `ask`, every operation, each unit's results,
# or each result of the backward pass.
Asking = Literal["listed", "operations", "units", "backward"]
Spot = tuple[int, Cell]  # a cell, in the pass after this many updates
MOST_UNLISTED = 100  # questions of a closed book that has no `ask`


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
    def prompt(self) -> str:
        """In words alone, down to which example or which cell."""
        return self.description + self.page.which(self.update, self.step.cell)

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
    has_arithmetic = True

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
        prose = self._prose_of_stops(spec, scope)
        body = [
            self._beats(p, prose.get(n)) if isinstance(p, Stretch) else p
            for n, p in enumerate(parts, 1)
        ]
        super().__init__(spec, scope, title, body)
        self.make = lru_cache(maxsize=256)(self.make)  # type: ignore[method-assign]
        self._breaks = [index for index, beat in self.prose() if not beat.line] if prose else []
        with under("ask"):
            self.asked = self.spots(spec.ask, strict=True)
        if spec.closed_book and not spec.ask:
            self.asked = self._every_result()

    def _beats(self, stretch: Stretch, prose: Mapping[int, list[Beat]] | None) -> Lazy[Beat]:
        make = partial(self._beat, stretch)
        return Interleaved(len(stretch), make, prose) if prose else Made(len(stretch), make)

    def _prose_of_stops(self, spec: PageSpec, scope: Scope) -> dict[int, dict[int, list[Beat]]]:
        """By part, and then by the step that it comes before."""
        placed: list[tuple[int, int, int, list[Beat]]] = []
        for number, stop in enumerate(spec.tour):
            with under("tour", number):
                homes = [home for spot in self.named(stop.at) if (home := self._home(*spot))]
                if not homes:
                    raise Refusal(f"this page does not work out {stop.at}, so it cannot stop there")
                first = min((part, lines.start) for part, lines in homes)
                last = max((part, lines.stop) for part, lines in homes)
                placed.append((*first, 1, prose_beats(stop.intro, scope, "intro")))
                placed.append((*last, 0, prose_beats(stop.say, scope, "say")))
        prose: dict[int, dict[int, list[Beat]]] = {}
        for part, step, _, beats in sorted(placed, key=lambda found: found[:3]):
            if phased := [replace(beat, phase=self.stretches[part].phase) for beat in beats]:
                prose.setdefault(part, {}).setdefault(step, []).extend(phased)
        return prose

    def _every_result(self) -> dict[Spot, Decimal]:
        found = list(islice(self.questions("units"), MOST_UNLISTED + 1))
        if len(found) > MOST_UNLISTED:
            with under("closed_book"):
                raise Refusal(f"this makes over {MOST_UNLISTED} questions; list some under `ask`")
        return {(question.update, question.step.cell): Decimal(1) for question in found}

    @cached_property
    def tour(self) -> list[int]:
        """Where Space stops, if not at every step: the named stops, questions, and all prose."""
        if not (self.spec.tour or self.spec.closed_book):
            return []
        stops = {index for index, beat in self.prose() if not beat.line}
        for stop in self.spec.tour:
            spans = [steps for spot in self.named(stop.at) if (steps := self.steps_of(*spot))]
            if stop.every_line:
                stops.update(*spans)
            elif (last := max(steps[-1] for steps in spans)) not in self._remarked.values():
                stops.add(last)
        stops.update(steps[-1] for spot in self.asked if (steps := self.steps_of(*spot)))
        return sorted(stops)

    @cached_property
    def _remarked(self) -> dict[int, int]:
        """The step that each passage of a stop's `say` is about."""
        found: dict[int, int] = {}
        for stop in self.spec.tour:
            spans = (self.steps_of(*spot) for spot in self.named(stop.at))
            last, said = max(x[-1] for x in spans if x), prose_beats(stop.say, self.scope, "say")
            found |= dict.fromkeys(range(last + 1, last + 1 + len(said)), last)
        return found

    def pictured(self, index: int) -> int:
        """The step that the figures show. It stays lit while a stop's prose speaks of it."""
        return self._remarked.get(index, index)

    def is_secret(self, update: int, cell: Cell) -> bool:
        """With the book closed, a result that is not asked for is never shown."""
        is_unasked = self.spec.closed_book and (update, cell) not in self.asked
        return is_unasked and self.steps_of(update, cell) is not None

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

    def which(self, update: int, cell: Cell) -> str:
        """Words to tell a cell from others that have the same description."""
        return ""

    def advice(self, cell: Cell) -> str:
        """How to go about a cell, if the author has said."""
        return ""

    def foreseen(self, cell: Cell, update: int = 0) -> list[tuple[Value, str]]:
        """Wrong answers that the author expects for a cell, each with what to say."""
        return []

    def _beat(self, stretch: Stretch, index: int) -> Beat:
        return self.beat(stretch, stretch[index])

    def stretch_at(self, index: int) -> tuple[Stretch, int] | None:
        """The stretch that holds a step, and what to take from its index to find it there."""
        part = self.part_at(index)
        if part not in self.stretches:
            return None
        beats, start = self.parts[part], self.starts[part]
        shift = beats.prose_before(index - start) if isinstance(beats, Interleaved) else 0
        return None if shift is None else (self.stretches[part], start + shift)

    def is_arithmetic(self, index: int) -> bool:
        return self.stretch_at(index) is not None

    def _home(self, update: int, cell: Cell) -> tuple[int, range] | None:
        """The part that works out a cell, and which of its stretch's steps do."""
        for row in (cell.row, None):
            part = self._homes.get((update, cell.table, row))
            if part and cell in self.stretches[part].worked:
                return (part, lines) if (lines := self.stretches[part].lines_of(cell)) else None
        return None

    def steps_of(self, update: int, cell: Cell) -> range | None:
        """Where on this page a cell is worked out."""
        if not (home := self._home(update, cell)):
            return None
        beats, lines = self.parts[home[0]], home[1]
        first = beats.index_of(lines.start) if isinstance(beats, Interleaved) else lines.start
        return _moved(range(len(lines)), self.starts[home[0]] + first)

    def _unbroken(self, steps: range, index: int) -> range:
        """Those of the steps that no stop's prose parts from this one."""
        at = bisect_right(self._breaks, index)
        first = self._breaks[at - 1] + 1 if at else 0
        stop = self._breaks[at] if at < len(self._breaks) else len(self)
        return range(max(first, steps.start), min(stop, steps.stop))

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
        return run and self._unbroken(_moved(run, start), index)

    def stops(self, index: int, stride: Stride) -> range:
        if stride == "operation" or not (found := self.stretch_at(index)):
            return super().stops(index, stride)
        stretch, start = found
        if stride == "unit":
            return self._unbroken(
                _moved(stretch.span(stretch.unit_at(index - start)), start), index
            )

        def group(part: int) -> object:
            if (other := self.stretches.get(part)) is None:
                return None
            return other.update, other.phase, self.layer_of(other) if stride == "layer" else None

        first = last = self.part_at(index)
        while group(first - 1) == group(first):
            first -= 1
        while group(last + 1) == group(last):
            last += 1
        return self._unbroken(range(self.starts[first], self.starts[last + 1]), index)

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
