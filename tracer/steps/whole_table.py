"""A stretch that is all of one table, which may have millions of rows of lines."""

from __future__ import annotations

import numpy as np

from tracer.core.array_pass import TablePass
from tracer.core.tree import Cell, Tensor
from tracer.steps.line_counts import line_counts
from tracer.steps.stretch import Stretch, Workings


class WholeTable(Stretch):
    """Its units are its cells, row by row."""

    def __init__(self, workings: Workings, table: Tensor, phase: str, update: int) -> None:
        worked = workings.worked
        assert isinstance(worked, TablePass)
        self.workings, self.worked = workings, worked
        self.tables, self.row, self.phase, self.update = (table,), None, phase, update
        rows, self._columns = worked.shapes[table]
        self.units, self.inputs = rows * self._columns, 0
        self._lines = line_counts(worked, table)
        self._each = self._lines.item() if self._lines.size == 1 else 0  # if all are alike
        in_row = self._lines.sum(1) * (self._columns // self._lines.shape[1])
        self._row_starts = np.cumsum(np.append(0, in_row))
        self._repeats = rows // len(in_row)  # of a row that stands for them all

    def __len__(self) -> int:
        return int(self._row_starts[-1]) * self._repeats

    def cell_of(self, unit: int) -> Cell:
        return Cell(self.tables[0], *divmod(unit, self._columns))

    def unit_of(self, cell: Cell) -> int:
        return cell.row * self._columns + cell.column

    def unit_at(self, index: int) -> int:
        if self._each:
            return index // self._each
        repeat, index = divmod(index, int(self._row_starts[-1]))
        row = int(self._row_starts.searchsorted(index, "right")) - 1
        index, lines = index - int(self._row_starts[row]), self._lines[row]
        column = (
            lines.cumsum().searchsorted(index, "right") if lines[1:].size else index // lines[0]
        )
        return (repeat + row) * self._columns + int(column)

    def span(self, unit: int) -> range:
        if self._each:
            return range(unit * self._each, (unit + 1) * self._each)
        row, column = divmod(unit, self._columns)
        repeat, row = divmod(row, len(self._lines))
        lines = self._lines[row]
        before = lines[:column].sum() if lines[1:].size else lines[0] * column
        first = int(repeat * self._row_starts[-1] + self._row_starts[row] + before)
        return range(first, first + int(lines[column % len(lines)]))

    def locate(self, index: int) -> tuple[Cell, int]:
        unit = self.unit_at(index)
        return self.cell_of(unit), index - self.span(unit).start

    def lines_of(self, cell: Cell) -> range:
        return self.span(self.unit_of(cell))
