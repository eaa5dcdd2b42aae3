"""Evaluating a sheet cell by cell, on demand, in any arithmetic."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Generic, Protocol, TypeVar, cast

from tracer.core.tree import (
    ZERO,
    Aside,
    Axis,
    Cell,
    Dot,
    Fold,
    Forms,
    Formula,
    Number,
    Op,
    Pick,
    Sheet,
    Tensor,
    Transpose,
)
from tracer.refusal import Refusal

V = TypeVar("V")
Shape = tuple[int, int]
Matrix = tuple[tuple[Decimal, ...], ...]


class Arithmetic(Protocol[V]):
    numeric: bool  # whether its values are decimals, which can choose between a formula's forms

    def number(self, value: Decimal) -> V: ...
    def apply(self, op: str, operands: Sequence[V], near_one: bool = False) -> V: ...
    def dot(self, left: Sequence[V], right: Sequence[V]) -> V: ...


class Mismatch(Refusal):
    """Two shapes that do not fit."""


def shape_of(formula: Formula, shapes: Mapping[Tensor, Shape]) -> Shape:
    """Rows and columns. As in numpy, a side of 1 stretches to fit the other operand."""
    match formula:
        case Tensor():
            return shapes[formula]
        case Transpose(of):
            return shape_of(of, shapes)[::-1]
        case Aside(_, of) | Forms(of):
            return shape_of(of, shapes)
        case Fold(_, of, axis):
            rows, columns = shape_of(of, shapes)
            return (rows, 1) if axis is Axis.ACROSS else (1, columns)
        case Dot(left, right):
            (rows, across), (down, columns) = shape_of(left, shapes), shape_of(right, shapes)
            if across != down:
                raise Mismatch(f"rows of {across} cannot be paired with columns of {down}")
            return rows, columns
        case Op(_, operands):
            sides = [shape_of(operand, shapes) for operand in operands]
            rows, columns = map(max, zip(*sides, strict=True))
            if any(r not in (1, rows) or c not in (1, columns) for r, c in sides):
                raise Mismatch(" does not fit ".join(f"{r}×{c}" for r, c in sides))
            return rows, columns
    return 1, 1


class Walk(ABC, Generic[V]):
    """The one walk through a formula. A subclass says what its values and operations are."""

    shapes: Mapping[Tensor, Shape]

    @abstractmethod
    def number(self, value: Decimal) -> V: ...

    @abstractmethod
    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> V: ...

    @abstractmethod
    def apply(self, node: Op | Fold, operands: Sequence[V]) -> V: ...

    @abstractmethod
    def dot(self, node: Dot, row: int, column: int) -> V: ...

    @abstractmethod
    def form(self, formula: Formula, row: int, column: int) -> Formula:
        """The form of it that applies to this cell."""

    def evaluate(self, formula: Formula, row: int = 0, column: int = 0) -> V:
        match formula:
            case Tensor():
                rows, columns = self.shapes[formula]
                return self.cell(formula, row if rows > 1 else 0, column if columns > 1 else 0)
            case Op():
                operands = [self.evaluate(operand, row, column) for operand in formula.operands]
                return self.apply(formula, operands)
            case Number():
                return self.number(formula.value)
            case Dot():
                return self.dot(formula, row, column)
            case Forms():
                return self.evaluate(self.form(formula, row, column), row, column)
            case Transpose():
                return self.evaluate(formula.of, column, row)
            case Aside():
                return self.evaluate(formula.of, row, column)
            case Fold():
                return self._fold(formula, row, column)
            case Pick():
                return self.cell(*formula.cell)
        raise TypeError(formula)

    def _fold(self, node: Fold, row: int, column: int) -> V:
        so_far = None
        for k in range(shape_of(node.of, self.shapes)[node.axis]):
            at = (row, k) if node.axis is Axis.ACROSS else (k, column)
            form = self.form(node.of, *at)
            if form != ZERO:  # a term that the rule itself leaves out is not written
                term = self.evaluate(form, *at)
                so_far = term if so_far is None else self.apply(node, (so_far, term))
        return self.evaluate(ZERO) if so_far is None else so_far


class Pass(Walk[V]):
    """A sheet with its given tables, in one arithmetic. A pinned cell overrides its rule."""

    shapes: dict[Tensor, Shape]

    def __init__(
        self,
        sheet: Sheet,
        given: Mapping[Tensor, Sequence[Sequence[V]]],
        arithmetic: Arithmetic[V],
        pins: Mapping[Cell, V] | None = None,
    ) -> None:
        self.sheet, self.given, self.arithmetic = sheet, dict(given), arithmetic
        self.shapes = {table: (len(rows), len(rows[0])) for table, rows in given.items()}
        for table, rule in sheet.items():
            self.shapes[table] = shape_of(rule, self.shapes)
        self._known: dict[Tensor, dict[Shape, V]] = {table: {} for table in sheet}
        self._lines: dict[tuple[Tensor, Axis, int], Sequence[V]] = {}
        for (table, row, column), value in (pins or {}).items():
            if table in sheet:
                self._known[table][row, column] = value
            else:
                self.given[table] = with_cell(self.given[table], row, column, value)

    def __getitem__(self, cell: Cell) -> V:
        return self.cell(*cell)

    def __contains__(self, cell: Cell) -> bool:
        rows, columns = self.shapes.get(cell.table, (0, 0))
        return 0 <= cell.row < rows and 0 <= cell.column < columns

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> V:
        known = self._known.get(table)
        if known is None:
            return self.given[table][row][column]
        if (row, column) not in known:
            known[row, column] = self.evaluate(self.sheet[table], row, column)
        return known[row, column]

    def whole(self, table: Tensor) -> tuple[tuple[V, ...], ...]:
        rows = range(self.shapes[table][0])
        return tuple(tuple(self.line(table, Axis.ACROSS, row)) for row in rows)

    def settle(self, tables: Iterable[Tensor]) -> None:
        """Work these tables out now, in order, so that no later cell has far to recurse."""
        for table in tables:
            self.whole(table)

    def line(self, formula: Formula, axis: Axis, index: int) -> Sequence[V]:
        """One row (across) or one column (down) of a formula."""
        if isinstance(formula, Transpose):
            return self.line(formula.of, Axis(1 - axis), index)
        shape = shape_of(formula, self.shapes)
        index = min(index, shape[1 - axis] - 1)
        across = axis is Axis.ACROSS
        cells = ((index, k) if across else (k, index) for k in range(shape[axis]))
        if not isinstance(formula, Tensor):
            return [self.evaluate(formula, *at) for at in cells]
        if across and formula not in self._known:
            return self.given[formula][index]
        if (key := (formula, axis, index)) not in self._lines:
            self._lines[key] = [self.cell(formula, *at) for at in cells]
        return self._lines[key]

    def pairs(self, node: Dot, row: int, column: int) -> tuple[Sequence[V], Sequence[V]]:
        return self.line(node.left, Axis.ACROSS, row), self.line(node.right, Axis.DOWN, column)

    def number(self, value: Decimal) -> V:
        return self.arithmetic.number(value)

    def apply(self, node: Op | Fold, operands: Sequence[V]) -> V:
        return self.arithmetic.apply(node.op, operands, isinstance(node, Op) and node.near_one)

    def dot(self, node: Dot, row: int, column: int) -> V:
        return self.arithmetic.dot(*self.pairs(node, row, column))

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        if not isinstance(formula, Forms):
            return formula
        for case in formula.cases if self.arithmetic.numeric else ():
            if case.relation(cast(Decimal, self.evaluate(case.probe, row, column)), case.bound):
                return self.form(case.form, row, column)
        return self.form(formula.textbook, row, column)


def with_cell(
    rows: Sequence[Sequence[V]], row: int, column: int, value: V
) -> tuple[Sequence[V], ...]:
    changed = (*rows[row][:column], value, *rows[row][column + 1 :])
    return (*rows[:row], changed, *rows[row + 1 :])
