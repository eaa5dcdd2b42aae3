"""A stretch of the trace: a few tables, worked through unit by unit.

Its length follows from the shapes, and a step is found in it by bisection.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate

from tracer.core.evaluate import Pass
from tracer.core.tree import Cell, Tensor
from tracer.nn.names import Counts, counts_of
from tracer.runtime.lazy import Lazy
from tracer.steps.working import Step, Working, is_uneven


class Workings:
    """The workings of one pass, and how many lines each has."""

    def __init__(self, worked: Pass[Decimal]) -> None:
        self.worked = worked
        self.of = lru_cache(maxsize=64)(lambda cell: Working(worked, cell))
        self.varies = lru_cache(maxsize=None)(lambda table: is_uneven(worked.sheet[table]))
        self._lines: dict[tuple[Tensor, int], int] = {}

    def lines(self, cell: Cell) -> int:
        """Cells that share a form have the same number of lines, so one of them is replayed."""
        form = self.worked.form(self.worked.sheet[cell.table], cell.row, cell.column)
        if (key := (cell.table, id(form))) in self._lines:
            return self._lines[key]
        lines = len(self.of(cell))
        if not is_uneven(form):
            self._lines[key] = lines
        return lines


class Stretch(Lazy[Step]):
    """One `row` of its tables or, with no row, each unit's weights and then its bias."""

    def __init__(
        self,
        workings: Workings,
        tables: Sequence[Tensor],
        row: int | None,
        phase: str = "",
        update: int = 0,
    ) -> None:
        self.workings, self.worked = workings, workings.worked
        self.tables, self.row, self.phase, self.update = tuple(tables), row, phase, update
        rows, columns = self.worked.shapes[tables[0]]
        # A unit's cells: the `_weighted` tables for each input in turn, then the `_single` ones.
        self._weighted = [t for t in tables if row is None and counts_of(t) is Counts.PER_WEIGHT]
        self._single = [t for t in tables if t not in self._weighted]
        self.units, self.inputs = (rows, columns) if self._weighted else (columns, 0)
        self._per_input = self._offsets([Cell(table) for table in self._weighted])
        self._unit_starts: Sequence[int]
        if any(map(workings.varies, tables)) or not self._size(0):
            self._unit_starts = list(accumulate(map(self._size, range(self.units)), initial=0))
        else:
            self._unit_starts = range(0, self._size(0) * self.units + 1, self._size(0))

    def __len__(self) -> int:
        return self._unit_starts[-1]

    def unit_at(self, index: int) -> int:
        return bisect_right(self._unit_starts, index) - 1

    def span(self, unit: int) -> range:
        return range(self._unit_starts[unit], self._unit_starts[unit + 1])

    def unit_of(self, cell: Cell) -> int:
        return cell.row if cell.table in self._weighted else cell.column

    def cell_of(self, unit: int) -> Cell:
        """For an author's table, in which a unit is a cell."""
        return Cell(self.tables[0], self.row or 0, unit)

    def make(self, index: int) -> Step:
        cell, line = self.locate(index)
        return self.workings.of(cell)[line]

    def locate(self, index: int) -> tuple[Cell, int]:
        """The cell that a step belongs to, and its line there."""
        unit = self.unit_at(index)
        index -= self._unit_starts[unit]
        if index < (weights := self.inputs * self._per_input[-1]):
            source, index = divmod(index, self._per_input[-1])
            cells = [Cell(table, unit, source) for table in self._weighted]
        else:
            cells, index = self._single_cells(unit), index - weights
        offsets = self._offsets(cells)
        which = bisect_right(offsets, index) - 1
        return cells[which], index - offsets[which]

    def lines_of(self, cell: Cell) -> range:
        """The steps that work out one of its cells."""
        unit, per_input = self.unit_of(cell), self._per_input
        if cell.table in self._weighted:
            within = cell.column * per_input[-1] + per_input[self._weighted.index(cell.table)]
        else:
            offsets = self._offsets(self._single_cells(unit))
            within = self.inputs * per_input[-1] + offsets[self._single.index(cell.table)]
        first = self._unit_starts[unit] + within
        return range(first, first + self.workings.lines(cell))

    def _single_cells(self, unit: int) -> list[Cell]:
        return [Cell(table, self.row or 0, unit) for table in self._single]

    def _offsets(self, cells: list[Cell]) -> list[int]:
        return list(accumulate(map(self.workings.lines, cells), initial=0))

    def _size(self, unit: int) -> int:
        return self.inputs * self._per_input[-1] + self._offsets(self._single_cells(unit))[-1]
