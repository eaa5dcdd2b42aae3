"""Following a step down its formula, to the cell that it reads in each matrix."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from tracer.content.figures import window
from tracer.core.evaluate import viewed
from tracer.core.shapes import shape_of
from tracer.core.tree import (
    Aside,
    Axis,
    Cell,
    Dot,
    Fold,
    Formula,
    Gather,
    Layout,
    Op,
    Tensor,
    Transpose,
    View,
    is_view,
)
from tracer.pages.figures.operands import Place, cells_near, home_of, place_of
from tracer.steps.working import Step

SLOT = Tensor("□")  # stands in a formula for a matrix that is drawn
_MOST_TERMS, _MOST_READ = 8, 2000


class Slot(NamedTuple):
    """A tensor or a view of one, and where in it the step is. It may be a stack of `planes`."""

    formula: Formula
    focus: Place
    along: Axis | None = None
    read: tuple[Place, ...] = ()
    planes: int = 1


@dataclass(frozen=True)
class Descent:
    """With examples as `columns`, `flipped` turns a cell of the pass into the one on show."""

    step: Step
    shapes: Mapping[Tensor, Layout]
    columns: bool
    flipped: Callable[[Cell], Cell]

    def slotted(
        self, formula: Formula, at: Place, along: Axis | None, found: list[Slot]
    ) -> Formula:
        """The formula with a slot for each matrix, which is added to those `found`."""
        shape = shape_of(formula, self.shapes)
        row, column = min(at[0], shape[0] - 1), min(at[1], shape[1] - 1)
        if is_view(formula):
            is_summed = along is not None and shape[along] > 1
            found.append(Slot(formula, (row, column), along if is_summed else None))
            return SLOT
        first = len(found)
        match formula:
            case Op("add", (one, other)) if along is None and self._misses(other, row, column):
                return self.slotted(one, (row, column), along, found)
            case Op("add", (one, other)) if along is None and self._misses(one, row, column):
                return self.slotted(other, (row, column), along, found)
            case Op(_, operands):
                each = tuple(self.slotted(x, (row, column), along, found) for x in operands)
                return replace(formula, operands=each)
            case Dot(left, right, stacks):
                terms = shape_of(left, self.shapes)[1]
                k = terms - 1 if self.step.term is None else min(terms - 1, self.step.term)
                down = row // (shape[0] // stacks) * terms + k
                left = self.slotted(left, (row, k), Axis.ACROSS, found)
                right = self.slotted(right, (down, column), Axis.DOWN, found)
                found[first:] = (x._replace(planes=stacks) for x in found[first:])
                return Dot(left, right)
            case Fold(_, of, axis):
                of = self.slotted(of, (row, column), Axis(axis ^ self.columns), found)
                found[first:] = (self._as_read(self._unflattened(x)) for x in found[first:])
                return replace(formula, of=of)
            case Gather(of=of):
                position = row * shape[1] + column
                pickers = [divmod(k, formula.spread[1]) for k in formula.pickers.get(position, ())]
                inner = self.slotted(of, pickers[0] if pickers else (0, 0), None, found)
                if is_view(of) and len(pickers) > 1 and shape_of(of, self.shapes) == formula.spread:
                    found[-1] = found[-1]._replace(read=tuple(pickers))
                found[first:] = map(self._as_read, found[first:])
                return replace(formula, of=inner) if len(pickers) > 1 else inner
            case Transpose(of):
                turned = None if along is None else Axis(1 - along)
                return Transpose(self.slotted(of, (column, row), turned, found))
            case Aside(of=of):
                return self.slotted(of, (row, column), along, found)
            case View(sources):
                source, *place = viewed(formula, row, column, self.shapes) or (sources[0], *at)
                stays = shape_of(source, self.shapes) == shape
                inner = self.slotted(source, (place[0], place[1]), along if stays else None, found)
                if along is not None:
                    found[first:] = map(self._as_read, found[first:])
                return inner
        return formula

    def _misses(self, formula: Formula, row: int, column: int) -> bool:
        """Whether it is a gradient that goes only to other cells than this one."""
        match formula:
            case Gather():
                return not formula.pickers.get(row * formula.layout[1] + column)
            case Op("add", operands):
                return all(self._misses(x, row, column) for x in operands)
        return False

    def _unflattened(self, operand: Slot) -> Slot:
        """A sum over all of a tensor shows the tensor, and not the list that is made of it."""
        view = operand.formula
        if not (isinstance(view, View) and view.layout[0] == 1 and len(view.sources) == 1):
            return operand
        rows, columns = shape_of(view.sources[0], self.shapes)
        if view.picks != range(rows * columns) or not 1 < rows * columns <= _MOST_READ:
            return operand
        every = tuple(divmod(k, columns) for k in view.picks)
        return Slot(view.sources[0], every[operand.focus[1]], None, every)

    def _as_read(self, operand: Slot) -> Slot:
        """Only the working knows which term of a sum it has got to."""
        for cell in cells_near(self.step):
            home = home_of(operand.formula, *operand.focus, self.shapes)
            if home == (cell := self.flipped(cell)):
                break
            if at := place_of(operand.formula, cell, self.shapes):
                return operand._replace(focus=at)
        return operand

    def kept(self, operands: list[Slot]) -> range:
        """A sum over many time steps shows those round the live one."""
        if len(operands) <= _MOST_TERMS:
            return range(len(operands))
        homes = [home_of(x.formula, *x.focus, self.shapes) for x in operands]
        near = (cell for cell in cells_near(self.step) if homes.count(cell) == 1)
        live = next(map(homes.index, near), 0)
        return window(len(operands), live, _MOST_TERMS)
