"""A step seen as whole matrices, with its row and column lit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial

from tracer.content.blocks import Span
from tracer.content.figures import Equation, Final, Grid, Term
from tracer.core.evaluate import Pass
from tracer.core.shapes import shape_of, spoken
from tracer.core.tree import (
    Axis,
    Cell,
    Dot,
    Forms,
    Formula,
    Gather,
    Layout,
    Op,
    Tensor,
    Transpose,
    View,
    equals,
    nodes,
    rewrite,
    tensors_in,
)
from tracer.nn.names import indices_of
from tracer.notation.typeset import inline
from tracer.pages.figures.operands import (
    NEAR,
    Labels,
    Shown,
    counted_from,
    grid_of,
    home_of,
    named_block,
    stressed,
)
from tracer.pages.figures.slots import SLOT, Descent, Slot
from tracer.steps.working import Step

_CLOSING = ")|ᵀ⁰¹²³⁴⁵⁶⁷⁸⁹⁻"  # signs that belong to the matrix before them
_MOST_STACKED = 5  # rows, of a stack of matrices that is shown whole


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


class MatrixView:
    def __init__(
        self,
        step: Step,
        shown: Shown,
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

    def figure(self) -> Equation:
        """The formula is set with a slot for each matrix, and the signs are what lies between."""
        table, *at = self._flipped(self._step.cell)
        operands: list[Slot] = []
        descent = Descent(self._step, self._shapes, self._columns, self._flipped)
        slotted = descent.slotted(self._rule, (at[0], at[1]), None, operands)
        before, *between = _spaced(inline(equals(slotted, SLOT))).split(SLOT.name)
        signs = []
        for sign in between:
            cut = sign.rindex("= ") if "= " in sign else len(sign) - len(sign.lstrip(_CLOSING))
            signs.append((before, sign[:cut].rstrip()))
            before = sign[cut:].lstrip()
        result = Slot(table, (at[0], at[1]))
        is_tall = any(self._shapes[x][0] > _MOST_STACKED for x in self._shapes)
        is_sliced = is_tall or any(operand.planes > 1 for operand in operands)
        kept = descent.kept(operands)
        terms = [
            Term(
                "⋯ " * (0 < k == kept.start) + signs[k][0],
                self._grid(operands[k], is_sliced),
                signs[k][1] + " ⋯" * (k == kept[-1] < len(operands) - 1),
            )
            for k in kept
        ]
        terms.append(Term(signs[-1][0], self._grid(result, is_sliced)))
        title = inline(equals(table, self._rule))
        if any(isinstance(node, View | Gather) for node in nodes(self._rule)):
            # Notation leaves out which cells a view picks, and the matrices' names do not.
            *named, own = (x.before + x.grid.title.split("  ")[0] + x.after for x in terms)
            title = f"{own.removeprefix('= ')} = {' '.join(named)}" if named else title
        return Equation(title, tuple(terms), _is_product(slotted, terms))

    def _is_flipped(self, table: Tensor) -> bool:
        return self._columns and not _keeps_its_shape(table)

    def _flipped(self, cell: Cell) -> Cell:
        """From the pass's rows and columns to those on show, or back."""
        return Cell(cell.table, cell.column, cell.row) if self._is_flipped(cell.table) else cell

    def _readable(self, node: Formula) -> Formula:
        if isinstance(node, Forms):
            # The textbook's, unless the working took a form that reads other tensors.
            working = self._step.working
            steps = self._step, *map(working.make, range(min(len(working), NEAR)))
            read = {x.cell.table for step in steps for x in step.operands if x.cell}
            forms = node.textbook, *(case.form for case in node.cases)
            return max(forms, key=lambda form: len(read.intersection(tensors_in(form))))
        if isinstance(node, Op) and node.op == "multiply":
            sides = (shape_of(operand, self._worked.shapes) for operand in node.operands)
            is_own = self._step.cell.table.layer is None and (1, 1) not in sides
            if is_own or node.role in ("chain", "mask"):
                return Op("pairwise", node.operands)
        return node

    def _grid(self, operand: Slot, is_sliced: bool) -> Grid:
        """Of a stack of matrices, only the live one if it `is_sliced`."""
        formula, (row, column), along, read, planes = operand
        (rows, columns), name = shape_of(formula, self._shapes), inline(formula)
        table = formula.of if isinstance(formula, Transpose) else formula
        is_turned = (table is not formula) != (
            isinstance(table, Tensor) and self._is_flipped(table)
        )
        axes = (table.shape or ()) if isinstance(table, Tensor) and not is_turned else ()
        if is_sliced and len(axes) > 2 and along is not Axis.DOWN and not read:
            planes = rows // axes[-2]
        rows //= planes
        top = row // rows * rows

        def home(r: int, c: int) -> Cell | None:
            return (cell := home_of(formula, top + r, c, self._shapes)) and self._flipped(cell)

        notes, down, across = [spoken((rows, columns))], None, None
        if isinstance(table, Tensor):
            turn = -1 if is_turned else 1
            down, across = (self._labels(table, 0), self._labels(table, 1))[::turn]
            if axes and planes == 1:
                notes, down = [size_of(table, (rows, columns))], down or row_names(table)
            notes.append(" × ".join(self._sides(table)[::turn]))
        else:
            name, down, across = named_block(
                name, self._labels, self._shapes, (rows, columns), home
            )
        if planes > 1:
            index = indices_of(axes, top, 0)[:-2] if len(axes) > 2 else [top // rows + 1]
            name += f"[{','.join(map(str, index))}]" if axes else ""
        title = "  ".join(filter(None, [name, *(notes if (rows, columns) != (1, 1) else ())]))
        grid = grid_of(title, (rows, columns), home, self._shown, self._worked)
        if down and isinstance(table, Tensor):
            down = partial(counted_from, down, top)
        grid = replace(grid, focus=(row - top, column), along=along, read=read)
        return stressed(replace(grid, row_name=down, column_name=across))


def _is_product(slotted: Formula, terms: Sequence[Term]) -> bool:
    first = slotted
    while isinstance(first, Op):
        first = first.operands[0]
    if first != Dot(SLOT, SLOT) or terms[0].before.startswith("⋯"):
        return False
    left, right, *rest = (term.grid for term in terms)
    meets = (left.shape[0], right.shape[1]) == rest[-1].shape
    is_at = (left.focus[0], right.focus[1]) == rest[-1].focus
    return meets and is_at and not any(grid.summed for grid in rest)
