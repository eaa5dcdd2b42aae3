"""Evaluating a sheet cell by cell, on demand, in any arithmetic."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from typing import Generic, NamedTuple, Protocol, TypeVar, cast

from tracer.core.links import Links
from tracer.core.shapes import shape_of, shapes_of
from tracer.core.tree import (
    PADDING,
    ZERO,
    Aside,
    Axis,
    Case,
    Cell,
    Count,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Layout,
    Number,
    Op,
    Sheet,
    Tensor,
    Transpose,
    View,
    is_view,
)
from tracer.refusal import Refusal

V = TypeVar("V")
Matrix = Sequence[Sequence[Decimal]]  # tuples, or an `ArrayMatrix`

_SHORT_SHEET = 4


class Arithmetic(Protocol[V]):
    numeric: bool  # whether its values are decimals, which can choose between a formula's forms

    def number(self, value: Decimal) -> V: ...
    def apply(self, op: str, operands: Sequence[V], near_one: bool = False) -> V: ...
    def dot(self, left: Sequence[V], right: Sequence[V]) -> V: ...


class Running(NamedTuple, Generic[V]):
    """The lines of a dot product: each product, and the total so far."""

    products: Sequence[V]
    sums: Sequence[V]


class Walk(ABC, Generic[V]):
    """The one walk through a formula. A subclass says what its values and operations are."""

    shapes: Mapping[Tensor, Layout]

    @abstractmethod
    def number(self, value: Decimal) -> V: ...

    @abstractmethod
    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> V: ...

    @abstractmethod
    def apply(self, node: Op | Fold | Gather, operands: Sequence[V]) -> V: ...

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
                if formula.role == "paths" and (only := self._only_path(formula, row, column)):
                    return self.evaluate(only, row, column)
                operands = [self.evaluate(operand, row, column) for operand in formula.operands]
                return self.apply(formula, operands)
            case Number():
                return self.number(formula.value)
            case Dot():
                return self.dot(unstacked(formula, row, self.shapes), row, column)
            case Count(last):
                return self.number(Decimal(min(column + 1, last)))
            case Forms():
                return self.evaluate(self.form(formula, row, column), row, column)
            case Transpose():
                return self.evaluate(formula.of, column, row)
            case Aside():
                return self.evaluate(formula.of, row, column)
            case Fold():
                return self.fold(formula, row if formula.axis is Axis.ACROSS else column)
            case View():
                found = viewed(formula, row, column, self.shapes)
                return self.evaluate(*found) if found else self.evaluate(ZERO)
            case Gather():
                position = _position(formula.layout, row, column)
                pickers = formula.pickers.get(position, ())
                return self._fold(formula, (divmod(k, formula.spread[1]) for k in pickers))
        raise TypeError(formula)

    def fold(self, node: Fold, index: int, most: int | None = None) -> V:
        """Of the row or column with this index, or of only its first terms."""
        terms, across = self.kept(node, index)[:most], node.axis is Axis.ACROSS
        return self._fold(node, ((index, k) if across else (k, index) for k in terms))

    def kept(self, node: Fold, index: int) -> Sequence[int]:
        """Its terms, less any that are known to be left out."""
        return range(shape_of(node.of, self.shapes)[node.axis])

    def _fold(self, node: Fold | Gather, places: Iterable[tuple[int, int]]) -> V:
        so_far = None
        for at in places:
            form = self.form(node.of, *at)
            # A term that the rule itself leaves out is not written.
            if form != ZERO and not (node.op == "add" and self.is_hole(form, *at)):
                term = self.evaluate(form, *at)
                so_far = term if so_far is None else self.apply(node, (so_far, term))
        return self.evaluate(ZERO) if so_far is None else so_far

    def is_hole(self, formula: Formula, row: int, column: int) -> bool:
        """Whether the cell is padding or an empty sum: a 0 that the shapes alone put there."""
        match formula if formula.has_holes else None:
            case View() as view:
                found = viewed(view, row, column, self.shapes)
                return not found or self.is_hole(*found)
            case Transpose(of):
                return self.is_hole(of, column, row)
            case Op(_, paths):
                return all(self.is_hole(path, row, column) for path in paths)
            case Gather(_, of, spread, layout) as gather:
                pickers = gather.pickers.get(_position(layout, row, column), ())
                return all(self.is_hole(of, *divmod(k, spread[1])) for k in pickers)
        return False

    def terms(self, node: Dot, row: int, column: int) -> Sequence[int]:
        """Which pairs of a product are written: those with no hole in them, or else the first."""
        every = range(shape_of(node.left, self.shapes)[1])
        if not (node.left.has_holes or node.right.has_holes):
            return every
        holes = self._holes(node.left, Axis.ACROSS, row) | self._holes(
            node.right, Axis.DOWN, column
        )
        return [k for k in every if k not in holes] or every[:1]

    def _holes(self, formula: Formula, axis: Axis, index: int) -> set[int]:
        """Along one row or column. The shapes alone decide them, so the formula keeps them."""
        if not formula.has_holes:
            return set()
        if (axis, index) not in formula.holes:
            along = range(shape_of(formula, self.shapes)[axis])
            cells = ((index, k) if axis is Axis.ACROSS else (k, index) for k in along)
            found = {k for k, at in enumerate(cells) if self.is_hole(formula, *at)}
            formula.holes[axis, index] = found
        return formula.holes[axis, index]

    def _only_path(self, paths: Op, row: int, column: int) -> Formula | None:
        first, second = paths.operands
        if self.is_hole(second, row, column):
            return first
        return second if self.is_hole(first, row, column) else None


class Pass(Walk[V]):
    """A sheet with its given tables, in one arithmetic. A pinned cell overrides its rule."""

    shapes: dict[Tensor, Layout]

    def __init__(
        self,
        sheet: Sheet,
        given: Mapping[Tensor, Sequence[Sequence[V]]],
        arithmetic: Arithmetic[V],
        pins: Mapping[Cell, V] | None = None,
    ) -> None:
        self.sheet, self.given, self.arithmetic = sheet, dict(given), arithmetic
        self.shapes = shapes_of(sheet, {t: (len(rows), len(rows[0])) for t, rows in given.items()})
        self._settled: set[Tensor] = set()
        self._known: dict[Tensor, dict[Layout, V]] = {table: {} for table in sheet}
        self._lines: dict[tuple[Formula, Axis, int], Sequence[V]] = {}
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
        if (value := known.get((row, column))) is None:
            self.approach(table)
            result = self.evaluate(self.sheet[table], row, column)
            value = known[row, column] = self.carried(table, result)
        return value

    def places(self, table: Tensor) -> int | None:
        """How many its cells are rounded to, if the table rule rounds them."""
        return None

    def carried(self, table: Tensor, result: V) -> V:
        """What a cell of this table holds, given the result of its last line."""
        return result

    def whole(self, table: Tensor) -> Sequence[Sequence[V]]:
        rows = range(self.shapes[table][0])
        return tuple(tuple(self.line(table, Axis.ACROSS, row)) for row in rows)

    def settle(self, tables: Iterable[Tensor]) -> None:
        """Work these tensors out now, in order."""
        for table in tables:
            if table not in self._settled:
                self.approach(table)
                self._settled.add(table)
                try:
                    self.whole(table)
                except Refusal:
                    self._settled.remove(table)
                    raise

    def approach(self, table: Tensor) -> None:
        """Cells are found by recursion. A long chain is first worked out from its far end."""
        deep = len(self.sheet) >= _SHORT_SHEET and self.links.deep
        if deep and table in deep and table not in self._settled:
            self.settle(self.links.behind(table, done=self._settled))

    @cached_property
    def links(self) -> Links:
        return Links(self.sheet)

    def home(self, cell: Cell) -> Cell:
        """The cell that this one shows, if its tensor is only a view."""
        formula, row, column = self.sheet.get(cell.table), cell.row, cell.column
        while formula is not None and is_view(formula):
            if isinstance(formula, Tensor):
                cell, formula = Cell(formula, row, column), self.sheet.get(formula)
            elif isinstance(formula, Transpose):
                formula, row, column = formula.of, column, row
            elif isinstance(formula, View) and (found := viewed(formula, row, column, self.shapes)):
                formula, row, column = found
            else:
                break
        return cell

    def line(self, formula: Formula, axis: Axis, index: int) -> Sequence[V]:
        """One row (across) or one column (down) of a formula."""
        across = axis is Axis.ACROSS
        if isinstance(formula, Transpose):
            return self.line(formula.of, Axis.DOWN if across else Axis.ACROSS, index)
        if isinstance(formula, Tensor | View) and (kept := self._lines.get((formula, axis, index))):
            return kept
        shape = shape_of(formula, self.shapes)
        index = min(index, shape[1 - axis] - 1)
        cells = ((index, k) if across else (k, index) for k in range(shape[axis]))
        if not isinstance(formula, Tensor):
            line = [self.evaluate(formula, *at) for at in cells]
            if isinstance(formula, View):  # each filter reads a window again
                self._lines[formula, axis, index] = line
            return line
        if (key := (formula, axis, index)) not in self._lines:
            if across and formula not in self._known:
                self._lines[key] = self.given[formula][index]
            else:
                self._lines[key] = [self.cell(formula, *at) for at in cells]
        return self._lines[key]

    def pairs(self, node: Dot, row: int, column: int) -> tuple[Sequence[V], Sequence[V]]:
        """The numbers of its `terms`."""
        left, right = (
            self.line(node.left, Axis.ACROSS, row),
            self.line(node.right, Axis.DOWN, column),
        )
        if not (node.left.has_holes or node.right.has_holes):
            return left, right
        terms = self.terms(node, row, column)
        return [left[k] for k in terms], [right[k] for k in terms]

    def running(self, left: Sequence[V], right: Sequence[V]) -> Running[V]:
        apply = self.arithmetic.apply
        products = [apply("multiply", pair) for pair in zip(left, right, strict=True)]
        return Running(products, self.totals("add", products))

    def totals(self, op: str, terms: Sequence[V]) -> Sequence[V]:
        """The total, or the largest, of the terms up to each."""
        return list(accumulate(terms, lambda *pair: self.arithmetic.apply(op, pair)))

    def cases(self, forms: Forms) -> Sequence[Case]:
        return forms.cases if self.arithmetic.numeric else ()

    def number(self, value: Decimal) -> V:
        return self.arithmetic.number(value)

    def apply(self, node: Op | Fold | Gather, operands: Sequence[V]) -> V:
        return self.arithmetic.apply(node.op, operands, isinstance(node, Op) and node.near_one)

    def dot(self, node: Dot, row: int, column: int) -> V:
        return self.arithmetic.dot(*self.pairs(node, row, column))

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        if not isinstance(formula, Forms):
            return formula
        for case in self.cases(formula):
            if case.relation(cast(Decimal, self.evaluate(case.probe, row, column)), case.bound):
                return self.form(case.form, row, column)
        return self.form(formula.textbook, row, column)


def unstacked(node: Dot, row: int, shapes: Mapping[Tensor, Layout]) -> Dot:
    """The plain product that has this row, with only the matrix on the right that it meets."""
    if node.stacks == 1:
        return node
    (rows, across), columns = shape_of(node.left, shapes), shape_of(node.right, shapes)[1]
    first = row // (rows // node.stacks) * (cells := across * columns)
    if first not in node.plain:
        matrix = View((node.right,), (across, columns), range(first, first + cells))
        node.plain[first] = Dot(node.left, matrix)
    return node.plain[first]


def viewed(
    view: View, row: int, column: int, shapes: Mapping[Tensor, Layout]
) -> tuple[Formula, int, int] | None:
    """The source and the place in it that a view's cell shows, unless that is padding."""
    position = view.picks[_position(view.layout, row, column)]
    for source in view.sources if position != PADDING else ():
        rows, columns = source.layout if type(source) is View else shape_of(source, shapes)
        if position < rows * columns:
            return source, *divmod(position, columns)
        position -= rows * columns
    return None


def _position(layout: Layout, row: int, column: int) -> int:
    """Row by row. A side of 1 stretches, so any index along it is the first."""
    rows, columns = layout
    return (row if rows > 1 else 0) * columns + (column if columns > 1 else 0)


def with_cell(
    rows: Sequence[Sequence[V]], row: int, column: int, value: V
) -> tuple[Sequence[V], ...]:
    changed = (*rows[row][:column], value, *rows[row][column + 1 :])
    return (*rows[:row], changed, *rows[row + 1 :])
