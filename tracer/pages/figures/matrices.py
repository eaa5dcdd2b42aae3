"""A step seen as whole matrices, with its row and column lit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from tracer.content.blocks import Span
from tracer.content.figures import Equation, Final, Grid, Term
from tracer.core.evaluate import Pass, viewed
from tracer.core.shapes import shape_of, spoken
from tracer.core.tree import (
    Aside,
    Axis,
    Call,
    Cell,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Layout,
    Op,
    Tensor,
    Transpose,
    View,
    equals,
    is_view,
    rewrite,
    tensors_in,
)
from tracer.nn.names import indices_of
from tracer.notation.typeset import inline
from tracer.steps.working import Step

Labels = Callable[[Tensor, int], Callable[[int], str] | None]  # a table's names along an axis
_HOLE = Tensor("□")
_CLOSING = ")|ᵀ⁰¹²³⁴⁵⁶⁷⁸⁹⁻"  # signs that belong to the matrix before them
_LAST = 10**9  # as an index, which is then cut to fit
_NEAR = 8  # lines of a working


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
    layout: Layout,
    table: Tensor,
    shown: Callable[[Cell], Span],
    labels: Labels,
    worked: Pass[Decimal] | None = None,
) -> Grid:
    """With the pass that it is `worked` out in, it keeps room for its blanks."""
    title = f"{inline(table)}  {size_of(table, layout)}"
    down, across = labels(table, 0) or row_names(table), labels(table, 1)
    final = Final((worked, table), partial(worked.cell, table)) if worked else None
    return Grid(
        title, layout, lambda r, c: shown(Cell(table, r, c)), down, across, (0, 0), final, True
    )


def _spaced(formula: str) -> str:
    """A slash is lost between matrices, and a product that is divided needs no brackets."""
    return formula.replace("(□ · □)/", "□ · □/").replace("/", " ÷ ")


class _Operand(NamedTuple):
    """A tensor or a view of one, and where in it the step is."""

    formula: Formula
    focus: tuple[int, int]
    along: Axis | None = None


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
        table = step.cell.table
        rule = rewrite(self._worked.sheet[table], self._readable)
        if columns:
            rule = _turned(as_columns(rule)) if _keeps_its_shape(table) else as_columns(rule)
        self._rule = rule
        self._shapes = {
            x: shape_of(x.T if self._is_flipped(x) else x, self._worked.shapes)
            for x in (table, *tensors_in(rule))
        }

    @property
    def equation(self) -> Op:
        return equals(self._step.cell.table, self._rule)

    def figure(self) -> Equation:
        """The formula is set with a hole for each matrix, and the signs are what lies between."""
        table, row, column = self._step.cell
        at = (column, row) if self._is_flipped(table) else (row, column)
        operands: list[_Operand] = []
        holed = self._holed(self._rule, *at, None, operands)
        before, *signs = _spaced(inline(equals(holed, _HOLE))).split(_HOLE.name)
        terms = []
        for operand, sign in zip((*operands, _Operand(table, at)), signs, strict=True):
            cut = sign.rindex("= ") if "= " in sign else len(sign) - len(sign.lstrip(_CLOSING))
            terms.append(Term(before, self._grid(operand), sign[:cut].rstrip()))
            before = sign[cut:].lstrip()
        return Equation(inline(self.equation), tuple(terms), self._is_product(operands))

    def _is_flipped(self, table: Tensor) -> bool:
        return self._columns and not _keeps_its_shape(table)

    def _readable(self, node: Formula) -> Formula:
        if isinstance(node, Forms):
            # The textbook's, unless the working took a form that reads other tensors.
            working = self._step.working
            steps = self._step, *map(working.make, range(min(len(working), _NEAR)))
            read = {x.cell.table for step in steps for x in step.operands if x.cell}
            forms = node.textbook, *(case.form for case in node.cases)
            return max(forms, key=lambda form: len(read.intersection(tensors_in(form))))
        if isinstance(node, Op) and node.op == "multiply":
            sides = (shape_of(operand, self._worked.shapes) for operand in node.operands)
            is_own = self._step.cell.table.layer is None and (1, 1) not in sides
            if is_own or node.role in ("chain", "mask"):
                return Op("pairwise", node.operands)
        return node

    def _holed(
        self, formula: Formula, row: int, column: int, along: Axis | None, found: list[_Operand]
    ) -> Formula:
        """Follows the step's cell down the formula, to the cell that it reads in each operand."""
        if is_view(formula):
            shape = shape_of(formula, self._shapes)
            focus = min(row, shape[0] - 1), min(column, shape[1] - 1)
            is_summed = along is not None and shape[along] > 1
            found.append(_Operand(formula, focus, along if is_summed else None))
            return _HOLE
        match formula:
            case Op(_, operands):
                holed = tuple(self._holed(x, row, column, along, found) for x in operands)
                return replace(formula, operands=holed)
            case Dot(left, right):
                k = _LAST if self._step.term is None else self._step.term
                left = self._holed(left, row, k, Axis.ACROSS, found)
                return Dot(left, self._holed(right, k, column, Axis.DOWN, found))
            case Fold(_, of, axis):
                axis = Axis(axis ^ self._columns)
                k = self._read(of)[axis]
                at = (row, k) if axis is Axis.ACROSS else (k, column)
                return replace(formula, of=self._holed(of, *at, axis, found))
            case Transpose(of):
                turned = None if along is None else Axis(1 - along)
                return Transpose(self._holed(of, column, row, turned, found))
            case Gather(of=of) | Aside(of=of):
                return replace(formula, of=self._holed(of, *self._read(of), None, found))
            case View(sources):
                holed = tuple(self._holed(x, *self._read(x), None, found) for x in sources)
                return Call("pick", holed)
        return formula

    def _read(self, formula: Formula) -> tuple[int, int]:
        """The cell of it that this step reads or, failing that, the nearest step before."""
        tables, working = tensors_in(formula), self._step.working
        lines = range(self._step.line, max(-1, self._step.line - _NEAR), -1)
        cells = (x.cell for line in lines for x in reversed(working[line].operands) if x.cell)
        table, row, column = next((x for x in cells if x.table in tables), self._step.cell)
        return (column, row) if self._is_flipped(table) else (row, column)

    def _is_product(self, operands: list[_Operand]) -> bool:
        first = self._rule
        while isinstance(first, Op):
            first = first.operands[0]
        if not (isinstance(first, Dot) and is_view(first.left) and is_view(first.right)):
            return False
        fits = shape_of(first, self._shapes) == self._shapes[self._step.cell.table]
        return fits and all(operand.along is None for operand in operands[2:])

    def _home(self, formula: Formula, row: int, column: int) -> Cell | None:
        """The tensor's cell that stands at this place of an operand, unless it is padding."""
        match formula:
            case Tensor():
                return Cell(
                    formula, *((column, row) if self._is_flipped(formula) else (row, column))
                )
            case Transpose(of):
                return self._home(of, column, row)
        assert isinstance(formula, View)
        found = viewed(formula, row, column, self._shapes)
        return found and self._home(*found)

    def _grid(self, operand: _Operand) -> Grid:
        formula, focus, along = operand
        shape, worked = shape_of(formula, self._shapes), self._worked

        def cell(row: int, column: int) -> Span:
            home = self._home(formula, row, column)
            span = self._shown(home) if home else Span("0", "soft")
            if along is not None and span.tone == "plain":
                is_on_line = (row, column)[1 - along] == focus[1 - along]
                return span._replace(tone="strong" if is_on_line else "soft")
            return span

        def number(row: int, column: int) -> Decimal:
            home = self._home(formula, row, column)
            return worked[home] if home else Decimal(0)

        table = formula.of if isinstance(formula, Transpose) else formula
        notes, down, across = [spoken(shape)], None, None
        if isinstance(table, Tensor):
            turn = -1 if (table is not formula) != self._is_flipped(table) else 1
            down, across = (self._labels(table, 0), self._labels(table, 1))[::turn]
            if turn == 1:
                notes, down = [size_of(table, shape)], down or row_names(table)
            notes.append(" × ".join(self._sides(table)[::turn]))
        title = "  ".join(filter(None, [inline(formula), *(notes if shape != (1, 1) else ())]))
        final = Final((worked, formula, self._columns), number)
        return Grid(title, shape, cell, down, across, focus, final, True, along)
