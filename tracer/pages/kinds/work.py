"""A page of the author's own arithmetic: named numbers, matrices and formulas, step by step."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import zip_longest
from typing import Annotated

from tracer.content.blocks import Beat, Line, Maths, Paragraph, Rows, Span
from tracer.content.figures import Figure, Grid
from tracer.core.numbers import pretty
from tracer.core.shapes import shape_of
from tracer.core.tree import Cell, Dot, Formula, Op, Tensor, equals, rewrite, tensors_in
from tracer.lesson.lesson import Lesson
from tracer.notation.typeset import inline
from tracer.pages.entries import EntryKeys, EntrySheet
from tracer.pages.fields import OrBare, key
from tracer.pages.matrices import MatrixView
from tracer.pages.network_figures import tones_of
from tracer.pages.page import prose_beats, under
from tracer.pages.prose import fill_plainly
from tracer.pages.scope import read_formula
from tracer.pages.spec import PageSpec
from tracer.pages.worked import Spot, WorkedPage
from tracer.refusal import Refusal, counted
from tracer.steps.run import Value
from tracer.steps.stretch import Stretch, Workings
from tracer.steps.wording import Wording
from tracer.steps.words import heading_of
from tracer.steps.working import Step, cell_symbol

MOST_ENTRIES = 200
MOST_AT_ONCE = 400
Part = Stretch | list[Beat]


class Spec(PageSpec):
    work: dict[str, Annotated[EntryKeys, OrBare("value")]] = key(
        "A page of arithmetic: names, in order, each with a value or a formula.",
        min_length=1,
        max_length=MOST_ENTRIES,
    )

    def build(self, lesson: Lesson) -> WorkPage:
        return WorkPage(self, lesson)


class WorkPage(WorkedPage):
    spec: Spec

    def __init__(self, spec: Spec, lesson: Lesson) -> None:
        self.spec, self.wording, self._entries = spec, Wording(lesson), EntrySheet(lesson)
        for name, entry in spec.work.items():
            with under("work", name):
                self._entries.add(name, entry)
        self.scope = self._entries.scope()
        # All are worked out before any prose is filled, so that a fault is laid at its own entry.
        for table, name in self._entries.worked_for.items():
            with under("work", name):
                self.scope.written.settle([table])
                self.scope.exact.settle([table])
        parts: list[tuple[str, Part]] = []
        for name, entry in spec.work.items():
            with under("work", name):
                parts += [(name, part) for part in self._parts(name, entry) if part]
        # The page's own intro stands by the first entry that has steps, and its `say` by the last.
        names = [name for name, _ in parts] or [*spec.work][-1:]
        self._entry_of_part = [names[0], *(name for name, _ in parts), names[-1]]
        super().__init__(spec, self.scope, "Work", (part for _, part in parts))

    def _parts(self, name: str, entry: EntryKeys) -> Iterator[Part]:
        for text in (entry.title, entry.why, *entry.rows, *entry.columns):
            self._say(text)  # so that a bad placeholder is refused now, with its line
        with under("slips"):
            self.foreseen(Cell(Tensor(name)))
        yield prose_beats(entry.intro, self.scope, "intro")
        if misfit := self._entries.misfits.get(name):
            yield [self._unpaired(name, misfit)]
        elif entry.at_once:
            yield [self._whole(name)]
        else:
            yield from self._working(name)
        yield prose_beats(entry.say, self.scope, "say")

    def _working(self, name: str) -> Iterator[Stretch]:
        workings = Workings(self.scope.written)
        for table, owner in self._entries.worked_for.items():
            if owner == name:
                rows = range(self.scope.written.shapes[table][0])
                yield from (Stretch(workings, [table], row) for row in rows)

    def _whole(self, name: str) -> Beat:
        """The formula and all of its result."""
        table, matrix = Tensor(name), self.scope.matrix(name)
        if len(matrix) * len(matrix[0]) > MOST_AT_ONCE:
            raise Refusal(f"at_once shows at most {MOST_AT_ONCE} numbers; leave it out")
        down, across = (self._labels(table, axis) or (lambda k: "") for axis in (0, 1))
        rows = tuple(
            (Span(down(r), "soft"), *(Span(pretty(number), "result") for number in row))
            for r, row in enumerate(matrix)
        )
        result = Rows(
            (f"{len(matrix)}×{len(matrix[0])}", *map(across, range(len(matrix[0])))), rows
        )
        formula = self._entries.formulas.get(name)
        blocks = (
            (Maths(equals(table, rewrite(formula, self._pairwise))), result)
            if formula
            else (result,)
        )
        return Beat(blocks, heading_of(self._title(name)), self._say(self.spec.work[name].why))

    def _pairwise(self, node: Formula) -> Formula:
        """Two matrices multiplied cell by cell get a sign that a matrix product does not have."""
        if not (isinstance(node, Op) and node.op == "multiply"):
            return node
        shapes = (shape_of(operand, self.scope.written.shapes) for operand in node.operands)
        return node if (1, 1) in shapes else Op("pairwise", node.operands)

    def _unpaired(self, name: str, misfit: Dot) -> Beat:
        """A product that cannot be done, with its numbers paired off as far as they go."""
        left, right = self.scope.written.pairs(misfit, 0, 0)
        sides = ([Span(pretty(number)) for number in side] for side in (left, right))
        pairs = zip_longest(*sides, fillvalue=Span("none", "bad"))
        rows = tuple((Span(f"pair {k}"), *pair) for k, pair in enumerate(pairs, 1))
        names = (tensors_in(side)[0].name for side in (misfit.left, misfit.right))
        header = ("", *(self._title(n) if n in self.spec.work else n for n in names))
        spare = counted(abs(len(left) - len(right)), "number")
        said = Span(f"{len(left)} against {len(right)}: {spare} with no partner.", "strong")
        blocks = Rows(header, rows), Paragraph((said,), "verdict")
        return Beat(blocks, heading_of(self._title(name)), self._say(self.spec.work[name].why))

    def _say(self, text: str) -> str:
        return fill_plainly(text, self.scope)

    def _title(self, name: str) -> str:
        return self._say(self.spec.work[name].title) or name.replace("_", " ")

    def _labels(self, table: Tensor, axis: int) -> Callable[[int], str] | None:
        entry = self.spec.work.get(table.name)
        labels = entry and (entry.rows, entry.columns)[axis]
        return (lambda k: self._say(labels[k])) if labels else None

    def beat(self, stretch: Stretch, step: Step) -> Beat:
        owner, wording = self._entries.worked_for[step.cell.table], self.wording
        name = self.name(0, step.cell) if step.completes else None
        why = self._say(self.spec.work[owner].why) or wording.sentence(step)
        line = Line(step, wording.label(step), name, wording.note(step))
        return Beat(
            (line,), heading_of(self._describe(step.cell, owner)), why, wording.formula(step)
        )

    def name(self, update: int, cell: Cell) -> str | None:
        is_entry = cell.table.name in self.spec.work
        return cell_symbol(self.scope.written, cell).name if is_entry else None

    def describe(self, cell: Cell) -> str:
        name = cell.table.name
        return self._describe(cell, name) if name in self.spec.work else name

    def _describe(self, cell: Cell, owner: str) -> str:
        sides = ((self._labels(cell.table, axis), cell[1:][axis]) for axis in (0, 1))
        return ", ".join([self._title(owner), *(label(at) for label, at in sides if label)])

    def advice(self, cell: Cell) -> str:
        return self._say(self.spec.work[self._entries.worked_for[cell.table]].why)

    def foreseen(self, cell: Cell) -> list[tuple[Value, str]]:
        entry, found = self.spec.work.get(cell.table.name), []
        for text, said in entry.slips.items() if entry else ():
            formula = read_formula(text)
            written, exact = (self.scope.evaluate(formula, x, cell) for x in (False, True))
            found.append((Value(written, exact), self._say(said)))
        return found

    def exact(self, update: int, cell: Cell) -> Decimal:
        return self.scope.exact[cell]

    def named(self, name: str) -> list[Spot]:
        if cell := self.scope.own_cell(name):
            return [(0, cell)]
        rows = self.scope.matrix(name)
        return [
            (0, Cell(Tensor(name), r, c)) for r in range(len(rows)) for c in range(len(rows[0]))
        ]

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        """The matrices that the entry in hand uses, or else the single numbers so far."""
        name, line = self._entry_of_part[self.part_at(index)], self[index].line
        worked, tones = self.scope.written, tones_of(line.step) if line else {}

        def shown(cell: Cell) -> Span:
            tone, steps = tones.get(cell, "plain"), self.steps_of(0, cell)
            if steps and steps[-1] > index - hidden:
                return Span("?", "soft") if tone == "plain" else Span("…", tone)
            return Span(pretty(worked[cell]), tone)

        def is_matrix(table: Tensor) -> bool:
            return worked.shapes.get(table, (1, 1)) != (1, 1)

        if line and any(map(is_matrix, tensors_in(worked.sheet[line.step.cell.table]))):
            return tuple(MatrixView(line.step, shown, labels=self._labels).grids())
        used = tensors_in(self._entries.formulas.get(name, Tensor(name)))
        used += [Tensor(name)] * (not self.spec.work[name].at_once)  # else it is on the paper
        used = [table for table in dict.fromkeys(used) if table.name in self.spec.work]
        if matrices := list(filter(is_matrix, used)):
            return tuple(self._matrix(table, shown) for table in matrices)
        names = [*self.spec.work]
        so_far = map(Tensor, names[: names.index(name) + 1])
        singles = [table for table in so_far if worked.shapes.get(table) == (1, 1)]
        return (self._singles(singles, shown),) if singles else ()

    def _matrix(self, table: Tensor, shown: Callable[[Cell], Span]) -> Grid:
        rows, columns = self.scope.written.shapes[table]
        title = f"{inline(table)}  {rows}×{columns}"
        down, across = self._labels(table, 0), self._labels(table, 1)
        return Grid(title, (rows, columns), lambda r, c: shown(Cell(table, r, c)), down, across)

    def _singles(self, tables: list[Tensor], shown: Callable[[Cell], Span]) -> Grid:
        return Grid(
            "So far",
            (len(tables), 1),
            lambda row, _: shown(Cell(tables[row])),
            lambda row: self._title(tables[row].name),
            focus=(len(tables) - 1, 0),
        )
