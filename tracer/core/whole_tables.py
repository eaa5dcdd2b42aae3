"""All the cells of a formula at once: in floats, and as the table rule writes them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache, partial
from math import inf
from typing import Protocol

import numpy as np

from tracer.core import scaled
from tracer.core.array_walk import ArrayWalk, Move, filled, product
from tracer.core.held import ArrayMatrix
from tracer.core.placed import Array
from tracer.core.scaled import EPS, EXACT_BELOW, Scaled
from tracer.core.shapes import shape_of
from tracer.core.table_rule import SPARE_DIGITS, is_never_rounded
from tracer.core.tree import (
    Case,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Layout,
    Op,
    Sheet,
    Tensor,
    Transpose,
    nodes,
    tensors_in,
)

_BLOCK = 32_768  # cells of a large matrix that are converted at a time, in the processor's cache


class Tables(Protocol):
    sheet: Sheet
    shapes: dict[Tensor, Layout]
    given: dict[Tensor, Sequence[Sequence[Decimal]]]

    def held(self, table: Tensor) -> ArrayMatrix | None: ...


def _large(tables: Tables, side: Formula) -> tuple[ArrayMatrix, bool] | None:
    """The large stored table that this side of a product is, and whether it is transposed."""
    is_turned = False
    while isinstance(side, Tensor | Transpose):
        if isinstance(side, Transpose):
            side, is_turned = side.of, not is_turned
        elif held := tables.held(side):
            return (held, is_turned) if held.array.size > 3 * _BLOCK else None
        elif side in tables.sheet:
            side = tables.sheet[side]
        else:
            break
    return None


def _by_blocks(left: Array, held: ArrayMatrix, is_turned: bool, sizes: bool = False) -> Array:
    """`left` times a matrix that is never copied whole. A written one counts in its units."""
    cells = held.array
    step = max(1, _BLOCK // cells.shape[1])
    out = np.zeros((len(left), cells.shape[not is_turned]))
    buffer = np.empty((step, cells.shape[1]))
    for first in range(0, len(cells), step):
        span = slice(first, first + step)
        block = buffer[: len(cells) - first]
        block[:] = cells[span]
        if held.places is not None:
            np.rint(np.multiply(block, 10.0**held.places, out=block), out=block)
        if sizes:
            np.abs(block, out=block)
        if is_turned:
            out[:, span] = left @ block.T
        else:
            out += left[:, span] @ block
    return out


class InFloats(ArrayWalk[Array]):
    def __init__(self, tables: Tables) -> None:
        self._tables, self.shapes = tables, tables.shapes

    def number(self, value: Decimal) -> Array:
        return np.full((1, 1), float(value))

    def count(self, numbers: Array) -> Array:
        return numbers

    def table(self, table: Tensor, move: Move | None = None) -> Array:
        if held := self._tables.held(table):
            cells = held.array if held.places is None else np.asarray(held)
        elif table in self._tables.sheet:
            cells = filled(self.evaluate(self._tables.sheet[table]), self.shapes[table])
        else:
            cells = np.array(self._tables.given[table], float)
        return np.asarray(move(cells) if move else cells, float)

    def operate(self, node: Op, is_last: bool) -> Array:
        return scaled.call(node.op, *map(self.evaluate, node.operands))

    def dot(self, node: Dot) -> Array:
        left = filled(self.evaluate(node.left), shape_of(node.left, self.shapes))
        large = node.stacks == 1 and _large(self._tables, node.right)
        if large and large[0].places is None and large[0].array.dtype != float:
            return _by_blocks(left, *large)
        right = filled(self.evaluate(node.right), shape_of(node.right, self.shapes))
        return product(left, right, node.stacks)

    def fold(self, node: Fold | Gather, is_last: bool) -> Array:
        return self.folded(node, self.evaluate(node.of))

    def forms(self, node: Forms, is_last: bool) -> Array:
        return self.evaluate(node.steady or node.textbook)

    def moved(self, move: Move, values: Sequence[Array]) -> Array:
        return move(*values)


class InUnits(ArrayWalk[Scaled]):
    """Only the cell's last line is left unrounded."""

    def __init__(self, tables: Tables, digits: int) -> None:
        self._tables, self.shapes, self._digits = tables, tables.shapes, digits + SPARE_DIGITS
        self._typed: dict[Tensor, Scaled] = {}
        self.number = lru_cache(256)(self.number)  # type: ignore[method-assign]
        self.shown = lru_cache(8)(self.shown)  # type: ignore[method-assign]

    def number(self, value: Decimal) -> Scaled:
        return scaled.of_decimals([[value.normalize() if type(value) is Decimal else value]])

    def count(self, numbers: Array) -> Scaled:
        return Scaled(numbers, 0, numbers.size)

    def table(self, table: Tensor, move: Move | None = None) -> Scaled:
        if held := self._tables.held(table):
            assert held.places is not None
            held = ArrayMatrix(move(held.array), held.places) if move else held
            return scaled.checked(held.units(), held.places or 0, _top(held))
        if table in self._tables.sheet:
            fill = partial(filled, layout=self.shapes[table])
            value = scaled.moved(fill, [self.evaluate(self._tables.sheet[table])])
        else:
            if table not in self._typed:
                self._typed[table] = scaled.of_decimals(self._tables.given[table])
            value = self._typed[table]
        return scaled.moved(move, [value]) if move else value

    def places(self, table: Tensor) -> int:
        if held := self._tables.held(table):
            return held.places or 0
        if table in self._tables.sheet:
            return max(map(self.places, tensors_in(self._tables.sheet[table])))
        return self.table(table).places

    def shown(self, formula: Formula) -> ArrayMatrix | None:
        """A part of a rule as its lines have it, if floats hold it exactly and it is not large."""
        layout = shape_of(formula, self.shapes)
        if layout[0] * layout[1] > 8 * _BLOCK or isinstance(formula, Transpose):
            return None
        with np.errstate(all="ignore"):
            value = self.evaluate(formula)
        is_held = value.slack is None and value.top < EXACT_BELOW / 4
        return ArrayMatrix(filled(value.floats, layout), value.places) if is_held else None

    def operate(self, node: Op, is_last: bool) -> Scaled:
        if is_last and node.role == "paths" and any(x.has_holes for x in node.operands):
            return scaled.apply("add", list(map(self._perhaps_last, node.operands)))
        operands = list(map(self.evaluate, node.operands))
        true = scaled.apply(node.op, operands)
        is_product = node.op == "power" and scaled.is_product(operands[1])
        if is_last or is_product or is_never_rounded(node.op):
            return true
        return scaled.off_a_calculator(true, self._digits)

    def _perhaps_last(self, term: Formula) -> Scaled:
        """In a cell with no other term, this one's last line is the cell's, and is not rounded."""
        written = self.evaluate(term)
        if all(is_never_rounded(node.op) for node in nodes(term) if isinstance(node, Op)):
            return written
        gap = scaled.difference(written, self.evaluate(term, is_last=True))
        off = (abs(gap.units) + gap.error) * 10.0 ** (written.places - gap.places)
        return written._replace(slack=written.error + off, over=inf)

    def dot(self, node: Dot) -> Scaled:
        large = node.stacks == 1 and _large(self._tables, node.right)
        if node.stacks == 1 and not large and _large(self._tables, node.left):
            return self.evaluate(Dot(node.right.T, node.left.T).T)
        left, count = self._filled(node.left), shape_of(node.left, self.shapes)[1]
        size = abs(left.units)
        if large and left.slack is None and _top(large[0]) < EXACT_BELOW:
            units, places = _by_blocks(left.units, *large), left.places + (large[0].places or 0)
            if (top := float(size.sum(1).max()) * _top(large[0])) < EXACT_BELOW:
                return Scaled(units, places, top)
            return _summed(units, places, _by_blocks(size, *large, sizes=True), count)
        right = self._filled(node.right)
        times, places = partial(product, stacks=node.stacks), left.places + right.places
        units = times(left.units, right.units)
        if left.slack is None and right.slack is None:
            if (top := left.top * right.top * count) < EXACT_BELOW:
                return Scaled(units, places, top)
            return _summed(units, places, times(size, abs(right.units)), count)
        first, second = filled(left.error, size.shape), filled(right.error, right.units.shape)
        slack = times(first + size * count * EPS, abs(right.units) + second) + times(size, second)
        return Scaled(units, places, inf, slack, 1 if left.over == right.over == 1 else inf)

    def _filled(self, formula: Formula) -> Scaled:
        value = self.evaluate(formula)
        return value._replace(units=filled(value.units, shape_of(formula, self.shapes)))

    def fold(self, node: Fold | Gather, is_last: bool) -> Scaled:
        layout = self.terms_layout(node)
        count = layout[node.axis] if isinstance(node, Fold) else len(node.picks)
        may_be_alone = count == 1 or isinstance(node, Gather) or _may_vanish(node.of)
        terms = self._perhaps_last(node.of) if is_last and may_be_alone else self.evaluate(node.of)
        if node.op == "add":
            return scaled.totalled(partial(self.folded, node), terms, count)
        return scaled.moved(partial(self.folded, node), [terms])

    def forms(self, node: Forms, is_last: bool) -> Scaled:
        found, doubt = self.choices(node)
        values = [self.evaluate(form, is_last) for _, form in found]
        if len(values) > 1:
            masks = [mask for mask, _ in found[:-1]]
            values = [scaled.moved(lambda *x: np.select(masks, x[:-1], x[-1]), values)]
        if doubt is None:
            return values[0]
        slack = np.where(doubt, inf, values[0].error)
        return values[0]._replace(slack=slack, top=inf)

    def choices(self, node: Forms) -> tuple[list[tuple[Array, Formula]], Array | None]:
        """Each form that some cell takes, with those cells; and the cells that are in doubt."""
        left, found, doubt = np.ones((1, 1), bool), [], np.zeros((1, 1), bool)
        for case in node.table_cases:
            holds, unsure = self._holds(case)
            doubt = doubt | (left & unsure)
            if (taken := left & holds).any():
                found.append((taken, case.form))
                left = left & ~holds
        found += [(left, node.textbook)] if left.any() else []
        return found, doubt if doubt.any() else None

    def _holds(self, case: Case) -> tuple[Array, Array]:
        gap = scaled.difference(self.evaluate(case.probe), self.number(case.bound))
        holds = np.asarray(case.relation(gap.units, 0))  # type: ignore[arg-type]
        return holds, np.zeros((1, 1), bool) if gap.slack is None else ~(abs(gap.units) > gap.slack)

    def moved(self, move: Move, values: Sequence[Scaled]) -> Scaled:
        return scaled.moved(move, values)


def _top(held: ArrayMatrix) -> float:
    return held.largest * 10.0 ** (held.places or 0) + 1


def _summed(units: Array, places: int, sizes: Array, count: int) -> Scaled:
    """In whatever order BLAS adds, no running total passes the total of the products' sizes."""
    if (top := float(sizes.max())) < EXACT_BELOW:
        return Scaled(units, places, top)
    return Scaled(units, places, inf, sizes * count * EPS)


def _may_vanish(term: Formula) -> bool:
    return term.has_holes or isinstance(term, Forms)
