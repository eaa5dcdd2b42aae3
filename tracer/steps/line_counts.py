"""How many lines each cell of a table has, found for all of them at once."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from tracer.core.array_pass import TablePass
from tracer.core.array_walk import ArrayWalk, Move, filled, positions, product
from tracer.core.arrays import Array
from tracer.core.shapes import shape_of
from tracer.core.tree import ZERO, Cell, Dot, Fold, Forms, Formula, Gather, Op, Tensor, View
from tracer.steps.working import Working, is_copied, is_uneven

_NONE, _ALL = np.zeros((1, 1), np.int64), np.ones((1, 1), np.int64)


class _Count(NamedTuple):
    lines: Array
    is_there: Array = _ALL  # 0 in a hole


def line_counts(worked: TablePass, table: Tensor) -> Array:
    """A side along which they are all alike may have a length of 1."""
    rule, counter = worked.sheet[table], _Counter(worked)
    with np.errstate(all="ignore"):
        lines = counter.evaluate(rule).lines
    if counter.is_in_doubt:
        cells = np.ndindex(layout := worked.shapes[table])
        return np.reshape([len(Working(worked, Cell(table, *at))) for at in cells], layout)
    if lines.all():
        return lines.astype(np.int64)
    every = Cell._make((table, *np.indices(worked.shapes[table], sparse=True)))
    return np.where(lines, lines, is_copied(every, rule)).astype(np.int64)


class _Counter(ArrayWalk[_Count]):
    """It counts what `Working` writes."""

    def __init__(self, worked: TablePass) -> None:
        self._worked, self.shapes, self.is_in_doubt = worked, worked.shapes, False

    def evaluate(self, formula: Formula, is_last: bool = False) -> _Count:
        if isinstance(formula, View) and not is_uneven(formula):
            counts = {self.evaluate(source).lines.item() for source in formula.sources}
            if len(counts) == 1:
                return _Count(_ALL * counts.pop())
        count = super().evaluate(formula)
        return count if formula.has_holes else _Count(count.lines)

    def number(self, value: Decimal) -> _Count:
        return _Count(_NONE)

    def count(self, numbers: Array) -> _Count:
        return _Count(_NONE)

    def table(self, table: Tensor, move: Move | None = None) -> _Count:
        return _Count(_NONE, move(_ALL) if move else _ALL)

    def operate(self, node: Op, is_last: bool) -> _Count:
        operands = list(map(self.evaluate, node.operands))
        every = sum((x.lines for x in operands), _ALL)
        if node.role != "paths":
            return _Count(every)
        first, second = operands
        lines = np.where(
            second.is_there, np.where(first.is_there, every, second.lines), first.lines
        )
        return _Count(lines, np.maximum(first.is_there, second.is_there))

    def dot(self, node: Dot) -> _Count:
        if not (node.left.has_holes or node.right.has_holes):
            return _Count(_ALL * (2 * shape_of(node.left, self.shapes)[1] - 1))
        left, right = (
            filled(self.evaluate(x).is_there, shape_of(x, self.shapes)).astype(float)
            for x in (node.left, node.right)
        )
        return _Count(2 * np.maximum(1, product(left, right, node.stacks)) - 1)

    def fold(self, node: Fold | Gather, is_last: bool) -> _Count:
        each, is_kept = self.evaluate(node.of), self._is_kept(node.of, node.op)
        if isinstance(node, Fold) and each.lines.size == is_kept.size == 1:
            count = self.terms_layout(node)[node.axis]
            return _Count(np.maximum(0, (each.lines + 1) * is_kept * count - 1))
        if isinstance(node, Gather) and each.lines.size == is_kept.size == each.is_there.size == 1:
            pickers = _pickers(node)
            lines = np.maximum(0, (each.lines + 1) * is_kept * pickers - 1)
            return _Count(lines, np.sign(pickers * each.is_there))
        lines = np.maximum(0, self.folded(node, (each.lines + 1) * is_kept, "add") - 1)
        return _Count(lines, np.sign(self.folded(node, each.is_there, "add")))

    def _is_kept(self, term: Formula, op: str) -> Array:
        if isinstance(term, Forms):
            found, _ = self._worked.walk.choices(term)
            return np.select([x for x, _ in found], [self._is_kept(x, op) for _, x in found])
        if term == ZERO:
            return _NONE
        return self.evaluate(term).is_there if op == "add" and term.has_holes else _ALL

    def forms(self, node: Forms, is_last: bool) -> _Count:
        found, doubt = self._worked.walk.choices(node)
        self.is_in_doubt |= doubt is not None
        return _Count(np.select([x for x, _ in found], [self.evaluate(x).lines for _, x in found]))

    def moved(self, move: Move, values: Sequence[_Count]) -> _Count:
        return _Count(*(move(*side) for side in zip(*values, strict=True)))


def _pickers(gather: Gather) -> Array:
    """How many places pick each cell. Where whole rows are picked, rows are counted."""
    picks, (rows, columns) = positions(gather.picks), gather.layout
    if picks.size % columns == 0:
        by_row = picks.reshape(-1, columns)
        if (by_row == by_row[:, :1] // columns * columns + np.arange(columns)).all():
            return np.bincount(by_row[:, 0] // columns + 1, minlength=rows + 1)[1:, None]
    return np.bincount(picks + 1, minlength=rows * columns + 1)[1:].reshape(gather.layout)
