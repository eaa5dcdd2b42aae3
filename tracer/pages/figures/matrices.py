"""A step seen as whole matrices, with its row and column lit."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal

from tracer.content.blocks import Span
from tracer.content.figures import Grid
from tracer.core.evaluate import Pass
from tracer.core.shapes import shape_of, spoken
from tracer.core.tree import (
    Cell,
    Dot,
    Forms,
    Formula,
    Layout,
    Op,
    Tensor,
    Transpose,
    equals,
    nodes,
    rewrite,
)
from tracer.nn.names import indices_of
from tracer.notation.typeset import inline
from tracer.steps.working import Step

Labels = Callable[[Tensor, int], Callable[[int], str] | None]  # a table's names along an axis


def as_columns(rule: Formula) -> Formula:
    """The rule for the other convention, where each example is a column: Z = W·X + B.

    There every table but the weights is turned over, and (A·B)ᵀ = Bᵀ·Aᵀ does the rest.
    """

    def turn(node: Formula) -> Formula:
        match node:
            case Tensor() if _keeps_its_shape(node):
                return node.T
            case Transpose(of):
                return of.T
            case Dot(left, right):
                return Dot(right, left)
        return node

    return rewrite(rule, turn)


def _keeps_its_shape(table: Tensor) -> bool:
    return table.is_parameter and table.kind.endswith("w")


def _turned(formula: Formula) -> Formula:
    match formula:
        case Dot(left, right):
            return Dot(right.T, left.T)
        case Op(name, operands):
            return Op(name, tuple(map(_turned, operands)))
        case Tensor() | Transpose() if not _is_single(formula):
            return formula.T
    return formula


def _is_single(formula: Formula) -> bool:
    return isinstance(formula, Tensor) and formula.kind in ("rate", "c1", "c2")


def size_of(table: Tensor, layout: Layout) -> str:
    """Its rows and columns, or all of its axes if it has more."""
    return spoken(table.shape if table.shape and len(table.shape) > 2 else layout)


def row_names(table: Tensor) -> Callable[[int], str] | None:
    """Where several axes run down the paper, a row is known by its index along each."""
    if not (shape := table.shape) or len(shape) < 3:
        return None
    return lambda row: ",".join(map(str, indices_of(shape, row, 0)[:-1]))


def tensor_grid(
    layout: Layout, table: Tensor, shown: Callable[[Cell], Span], labels: Labels
) -> Grid:
    title = f"{inline(table)}  {size_of(table, layout)}"
    down, across = labels(table, 0) or row_names(table), labels(table, 1)
    return Grid(title, layout, lambda r, c: shown(Cell(table, r, c)), down, across)


class MatrixView:
    def __init__(
        self,
        step: Step,
        shown: Callable[[Cell], Span],
        columns: bool = False,
        labels: Labels = lambda table, axis: None,
        sides: Callable[[Tensor], tuple[str, ...]] = lambda table: (),
    ) -> None:
        self._sides = sides
        self._step, self._shown, self._columns, self._labels = step, shown, columns, labels
        self._worked: Pass[Decimal] = step.working.worked
        self._rule = rewrite(self._worked.sheet[step.cell.table], self._readable)

    @property
    def equation(self) -> Op:
        table, rule = self._step.cell.table, self._rule
        if self._columns:
            rule = _turned(as_columns(rule)) if _keeps_its_shape(table) else as_columns(rule)
        return equals(table, rule)

    def grids(self) -> list[Grid]:
        """The operands as they stand in the equation, then the result."""
        found = list(nodes(self.equation.operands[1]))
        turned = {node.of for node in found if isinstance(node, Transpose)}
        tables = dict.fromkeys(node for node in found if isinstance(node, Tensor))
        shown = [table for table in tables if self._worked.shapes[table] != (1, 1)] or list(tables)
        return [self._grid(table, table in turned) for table in (*shown, self._step.cell.table)]

    def _readable(self, node: Formula) -> Formula:
        if isinstance(node, Forms):
            return node.textbook
        if isinstance(node, Op) and node.op == "multiply":
            sides = (shape_of(operand, self._worked.shapes) for operand in node.operands)
            is_own = self._step.cell.table.layer is None and (1, 1) not in sides
            if is_own or node.role in ("chain", "mask"):
                return Op("pairwise", node.operands)
        return node

    def _grid(self, table: Tensor, transposed: bool) -> Grid:
        flipped = transposed != (self._columns and not _keeps_its_shape(table))
        shape = self._worked.shapes[table]
        lines, (row, column) = self._live_lines(table), self._focus(table)

        def cell(r: int, c: int) -> Span:
            at = (c, r) if flipped else (r, c)
            span = self._shown(Cell(table, *at))
            on_line = any(at[axis] == index for axis, index in lines)
            if lines and span.tone == "plain":
                return span._replace(tone="strong" if on_line else "soft")
            return span

        down, across = (self._labels(table, axis) for axis in ((1, 0) if flipped else (0, 1)))
        shape = shape[::-1] if flipped else shape
        name = inline(table.T if transposed else table)
        focus = (column, row) if flipped else (row, column)
        title = f"{name}  {spoken(shape) if flipped else size_of(table, shape)}"
        down = down if down or flipped else row_names(table)
        if sides := self._sides(table):
            title += "  " + " × ".join(sides[::-1] if flipped else sides)
        return Grid(title, shape, cell, down, across, focus)

    def _live_lines(self, table: Tensor) -> list[tuple[int, int]]:
        """The row (axis 0) or column (axis 1) of this table that the dot product runs along."""
        lines = []
        for dot in (node for node in nodes(self._rule) if isinstance(node, Dot)):
            for axis, factor in enumerate((dot.left, dot.right)):
                if table in (factor, factor.T):
                    lines.append((axis ^ (factor != table), self._step.cell[1:][axis]))
        return lines

    def _focus(self, table: Tensor) -> tuple[int, int]:
        step, (rows, columns) = self._step, self._worked.shapes[table]
        read = (x.cell for x in step.operands if x.cell and x.cell.table == table)
        at = list(next(read, step.cell)[1:])
        for axis, index in self._live_lines(table):
            at[axis], at[1 - axis] = index, max(rows, columns) if step.term is None else step.term
        return min(at[0], rows - 1), min(at[1], columns - 1)
