"""A page of the author's own arithmetic: named numbers, matrices and formulas, step by step."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import zip_longest
from typing import Annotated

from tracer.content.blocks import Beat, Line, Paragraph, Rows, Span
from tracer.content.figures import Figure, Grid
from tracer.core.evaluate import with_cell
from tracer.core.numbers import Ratio, pretty
from tracer.core.tree import Cell, Dot, Formula, Op, Tensor, rewrite, tensors_in
from tracer.lesson.lesson import Lesson
from tracer.nn.layers.layer import shown_as
from tracer.pages.captions import Captions, Part
from tracer.pages.entries import EntryKeys, EntrySheet
from tracer.pages.fields import Numbers, OrBare, key
from tracer.pages.figures.matrices import tensor_grid
from tracer.pages.figures.network import tones_of
from tracer.pages.page import PageSpec, under
from tracer.pages.worked import Spot, WorkedPage
from tracer.refusal import Refusal, counted
from tracer.steps.run import Value, worked_as
from tracer.steps.stretch import Stretch, Workings
from tracer.steps.wording import Wording
from tracer.steps.words import heading_of
from tracer.steps.working import Step, cell_symbol

MOST_ENTRIES = 200


class Spec(PageSpec):
    work: dict[str, Annotated[EntryKeys, OrBare("value")]] = key(
        "A page of arithmetic: names, in order, each with a value or a formula.",
        min_length=1,
        max_length=MOST_ENTRIES,
    )

    @property
    def typed(self) -> dict[str, Numbers]:
        return {name: x.value for name, x in self.work.items() if isinstance(x.value, Numbers)}

    def with_number(self, cell: Cell, value: Decimal) -> Spec:
        """The page with one of its typed numbers changed."""
        name = cell.table.name
        rows, shape = self.typed[name]
        if isinstance(value, Ratio) and not shape:
            raise Refusal("on this page a lone fraction is a division to work out; type a decimal")
        changed = Numbers(tuple(map(tuple, with_cell(rows, cell.row, cell.column, value))), shape)
        entry = self.work[name].model_copy(update={"value": changed})
        return self.model_copy(update={"work": self.work | {name: entry}})

    def build(self, lesson: Lesson) -> WorkPage:
        return WorkPage(self, lesson)


class WorkPage(WorkedPage):
    spec: Spec

    def __init__(self, spec: Spec, lesson: Lesson) -> None:
        self.spec, self.wording, self._entries = spec, Wording(lesson), EntrySheet(lesson)
        for name, entry in spec.work.items():
            with under("work", name):
                cells = re.compile(re.escape(name) + r"(_\d+)*")
                self._entries.add(name, entry, any(map(cells.fullmatch, spec.ask)))
        self.scope = self._entries.scope()
        self.captions = Captions(spec.work, self.scope.own, self.scope)
        # All are worked out before any prose is filled, so that a fault is laid at its own entry.
        for table, name in self._entries.worked_for.items():
            with under("work", name):
                self.scope.written.settle([table])
                self.scope.exact.settle([table])
        parts: list[tuple[str, Part]] = []
        for name, entry in spec.work.items():
            with under("work", name):
                parts += [
                    (name, x) for x in self.captions.around(name, self._parts(name, entry)) if x
                ]
        # The page's own intro stands by the first entry that has steps, and its `say` by the last.
        names = [name for name, _ in parts] or [*spec.work][-1:]
        self._entry_of_part = [names[0], *(name for name, _ in parts), names[-1]]
        super().__init__(spec, self.scope, "Work", (part for _, part in parts))

    def _parts(self, name: str, entry: EntryKeys) -> Iterator[Part]:
        if misfit := self._entries.misfits.get(name):
            yield [self._unpaired(name, misfit)]
        elif entry.at_once:
            typed = self._entries.formulas.get(name)
            formula = typed and rewrite(typed, self._pairwise)
            yield [self.captions.whole(name, self.scope.matrix(name), formula)]
        else:
            yield from self._working(name)

    def _working(self, name: str) -> Iterator[Stretch]:
        workings = Workings(self.scope.written)
        for table, owner in self._entries.worked_for.items():
            if owner == name:
                rows = range(self.scope.written.shapes[table][0])
                yield from (Stretch(workings, [table], row) for row in rows)

    def _pairwise(self, node: Formula) -> Formula:
        """Two matrices multiplied cell by cell get a sign that a matrix product does not have."""
        if not (isinstance(node, Op) and node.op == "multiply"):
            return node
        is_pairwise = all(self.scope.lower(operand).size > 1 for operand in node.operands)
        return node.named("pairwise") if is_pairwise else node

    def _unpaired(self, name: str, misfit: Dot) -> Beat:
        """A product that cannot be done, with its numbers paired off as far as they go."""
        left, right = self.scope.written.pairs(misfit, 0, 0)
        sides = ([Span(pretty(number)) for number in side] for side in (left, right))
        pairs = zip_longest(*sides, fillvalue=Span("none", "bad"))
        rows = tuple((Span(f"pair {k}"), *pair) for k, pair in enumerate(pairs, 1))
        names = (tensors_in(side)[0].name for side in (misfit.left, misfit.right))
        header = ("", *(self.captions.title(n) if n in self.spec.work else n for n in names))
        spare = counted(abs(len(left) - len(right)), "number")
        said = Span(f"{len(left)} against {len(right)}: {spare} with no partner.", "strong")
        blocks = Rows(header, rows), Paragraph((said,), "verdict")
        return Beat(blocks, heading_of(self.captions.title(name)), self.captions.why(name))

    def beat(self, stretch: Stretch, step: Step) -> Beat:
        owner, wording = self._entries.worked_for[step.cell.table], self.wording
        name = self.name(0, step.cell) if step.completes else None
        why = self.captions.why(owner) or wording.sentence(step)
        line = Line(step, wording.label(step), name, wording.note(step))
        heading = self.captions.placed(self.captions.title(owner), step.cell)
        return Beat(
            (line,), wording.placed(heading_of(heading), step.cell), why, wording.formula(step)
        )

    def name(self, update: int, cell: Cell) -> str | None:
        cell = shown_as(cell)
        is_entry = cell.table.name in self.spec.work or (
            cell.table.origin and not cell.table.meaning
        )
        return cell_symbol(self.scope.written, cell).name if is_entry else None

    def describe(self, cell: Cell) -> str:
        if cell.table not in self.captions.names and cell.table in self.scope.written.sheet:
            cell = self.scope.written.home(cell)  # a formula's z_2 is a cell of z
        if name := self.captions.names.get(cell.table):
            return self.captions.placed(self.captions.title(name), cell)
        return (
            self.wording.describe(cell)
            if cell.table.meaning or cell.table.origin
            else cell.table.name
        )

    def which(self, update: int, cell: Cell) -> str:
        sizes, labels = self.scope.written.shapes[cell.table], self.captions.labels
        axes = [k for k in (0, 1) if sizes[k] > 1 and not labels(cell.table, k)]
        words = ("row", "column") if min(sizes) > 1 else ("number", "number")
        return "".join(f", {words[k]} {cell[1:][k] + 1}" for k in axes)

    def advice(self, cell: Cell) -> str:
        return self.captions.why(self._entries.worked_for[cell.table])

    def foreseen(self, cell: Cell, update: int = 0) -> list[tuple[Value, str]]:
        return self.captions.foreseen(cell)

    def exact(self, update: int, cell: Cell) -> Decimal:
        return self.scope.exact[cell]

    def named(self, name: str) -> list[Spot]:
        if cell := self.scope.own_cell(name):
            return [(0, worked_as(self.scope.written, cell))]
        rows, table = self.scope.matrix(name), self.scope.own.get(name, Tensor(name))
        cells = (Cell(table, r, c) for r in range(len(rows)) for c in range(len(rows[0])))
        return [(0, worked_as(self.scope.written, cell)) for cell in cells]

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        """The matrices that the entry in hand uses, or else the single numbers so far."""
        index = self.pictured(index)
        name, line = self._entry_of_part[self.part_at(index)], self[index].line
        line = None if hidden and self.spec.closed_book else line
        worked, tones = self.scope.written, tones_of(line.step) if line else {}

        def shown(cell: Cell) -> Span:
            tone, steps = tones.get(cell, "plain"), self.steps_of(0, cell)
            if steps and (steps[-1] > index - hidden or self.is_secret(0, cell)):
                return Span("?", "soft") if tone == "plain" else Span("…", tone)
            return Span(pretty(worked[cell]), tone)

        def is_matrix(table: Tensor) -> bool:
            return worked.shapes.get(table, (1, 1)) != (1, 1)

        if line and any(map(is_matrix, tensors_in(worked.sheet[line.step.cell.table]))):
            from tracer.pages.figures.layers import step_figures  # it loads every layer

            return step_figures(line.step, shown, self.captions.labels)
        used = tensors_in(self._entries.formulas.get(name, Tensor(name)))
        used += [Tensor(name)] * (not self.spec.work[name].at_once)  # else it is on the paper
        used = [table for table in dict.fromkeys(used) if table.name in self.spec.work]
        if matrices := list(filter(is_matrix, used)):
            return tuple(
                tensor_grid(worked.shapes[table], table, shown, self.captions.labels, worked)
                for table in matrices
            )
        names = [*self.spec.work]
        so_far = map(Tensor, names[: names.index(name) + 1])
        singles = [table for table in so_far if worked.shapes.get(table) == (1, 1)]
        return (self._singles(singles, shown),) if singles else ()

    def _singles(self, tables: list[Tensor], shown: Callable[[Cell], Span]) -> Grid:
        return Grid(
            "So far",
            (len(tables), 1),
            lambda row, _: shown(Cell(tables[row])),
            lambda row: self.captions.title(tables[row].name),
            focus=(len(tables) - 1, 0),
        )
