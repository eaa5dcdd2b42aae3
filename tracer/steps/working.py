"""The working for one cell: its formula replayed, with every operation written down."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from tracer.core.decimals import Exact, is_exact
from tracer.core.evaluate import Pass, Walk
from tracer.core.held import largest_first
from tracer.core.shapes import shape_of
from tracer.core.table_rule import TableRule
from tracer.core.tree import (
    Axis,
    Cell,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Number,
    Op,
    Shape,
    Tensor,
    nodes,
    op,
    slope,
)
from tracer.nn.layers.layer import part_of
from tracer.nn.names import LOSS, OWN_LOSS, Quantity, counts_of, indices_of
from tracer.notation.authors import cell_of
from tracer.runtime.lazy import Chain, Lazy, Made

_LONGEST_SPELT_SUM = 4
_LONGEST_LISTED_FOLD = 32
Pairs = tuple[Sequence[Decimal], Sequence[Decimal]]


@dataclass(frozen=True, slots=True)
class Operand:
    """A number on a line. It comes from a `cell`, from an earlier `line`, or from the rule."""

    value: Decimal
    symbol: Formula
    spelt: Formula  # the symbol, with numbers in place of names
    cell: Cell | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Step:
    working: Working
    line: int
    op: str
    operands: tuple[Operand, ...]
    result: Decimal
    role: str = ""
    term: int | None = None  # which pair of a dot product it belongs to

    @property
    def cell(self) -> Cell:
        return self.working.target

    @property
    def completes(self) -> bool:
        return self.line == len(self.working) - 1

    @property
    def values(self) -> list[Decimal]:
        return [operand.value for operand in self.operands]

    @property
    def is_exact(self) -> bool:
        return is_exact(self.op, self.values, self.result)

    @property
    def places(self) -> int | None:
        """Under the table rule, how many its result is rounded to."""
        worked = self.working.worked
        if not isinstance(worked.arithmetic, TableRule):
            return None
        if self.completes:
            return worked.places(self.cell.table)
        return None if self.is_exact else -int(self.result.as_tuple().exponent)

    @property
    def unrounded(self) -> Decimal:
        """What a calculator shows for this line."""
        return Exact().apply(self.op, self.values)

    @property
    def formula(self) -> Formula:
        return op(self.op, *(operand.symbol for operand in self.operands))

    @property
    def spelt(self) -> Formula:
        return op(self.op, *(operand.spelt for operand in self.operands))

    @property
    def as_operand(self) -> Operand:
        return Operand(self.result, self.formula, self.spelt, line=self.line)


def _so_far(value: Decimal, line: int | None) -> Operand:
    """A long sum is not spelt out again on every line."""
    return Operand(value, Tensor("…"), Number(value), line=line)


def cell_symbol(worked: Pass[Decimal], cell: Cell) -> Tensor:
    """The cell as it appears in a formula: `w1_2_1`, or `scores_2` for an author's own table."""
    table = cell.table
    quantity = None if table.origin else Quantity.of(cell)
    if table.layer is not None and not table.meaning:
        if quantity:
            return Tensor(str(quantity.bare), updated=table.updated)
        return Tensor(table.name, meaning=slope(LOSS, OWN_LOSS) if table.of == OWN_LOSS else None)
    indices = cell_indices(worked.shapes[table] if table.shape is None else table.shape, cell)
    name = str(quantity.bare) if quantity else "_".join([table.name, *map(str, indices)])
    meaning = cell_of(table, indices) if table.in_model or table.meaning or table.origin else None
    return Tensor(name, updated=table.updated, meaning=meaning)


def cell_indices(shape: Shape, cell: Cell) -> list[int]:
    """Along each axis that has more than one place."""
    indices = indices_of(shape, cell.row, cell.column)
    return [index for index, size in zip(indices, shape, strict=True) if size > 1]


def is_uneven(formula: Formula) -> bool:
    """Whether its cells can differ in their number of lines."""
    return any(isinstance(node, Forms) or node.has_holes for node in nodes(formula))


def is_copied(cell: Cell, rule: Formula) -> bool:
    """Whether a cell that takes no arithmetic is written down all the same.

    Softmax's shift is not where it is 0, nor is a cell that a mask hides.
    """
    table = cell.table
    if table.in_model and table.shape is None and not (table.of or counts_of(table)):
        return False
    if part := part_of(table):
        return part.layer.spares(part.kind, cell) ^ True  # the cell may stand for many
    return not (table.meaning and isinstance(rule, Forms))


class Working(Walk[Operand], Lazy[Step]):
    def __init__(self, worked: Pass[Decimal], target: Cell, rule: Formula | None = None) -> None:
        self.worked, self.target, self.shapes = worked, target, worked.shapes
        self._parts: list[Lazy[Step] | list[Step]] = []
        self._count = self._folded = 0
        self.dots: dict[int, Pairs] = {}  # the numbers of each dot product, by its first line
        # Each long sum's factors, and the line that has each of its terms.
        self._sums: list[tuple[Sequence[Sequence[Decimal]], Callable[[int], int]]] = []
        table = target.table
        rule = rule or worked.sheet[table]
        result = self.evaluate(rule, target.row, target.column)
        if not self._count and is_copied(target, rule):
            self._write([Step(self, 0, "copy", (result,), result.value)])
        self._steps = Chain(self._parts)

    def __len__(self) -> int:
        return self._count

    def make(self, index: int) -> Step:
        step = self._steps[index]
        if not step.completes:
            return step
        result = self.worked.carried(self.target.table, step.result)
        return step if result is step.result else replace(step, result=result)

    def largest_terms(self, most: int) -> list[int]:
        """The lines that have the largest terms of its longest sum, or else its first lines."""
        if not self._sums:
            return list(range(min(most, len(self) - 1)))
        factors, line_of = max(self._sums, key=lambda each: len(each[0][0]))
        return list(map(line_of, largest_first(factors, most)))

    def kept(self, node: Fold, index: int) -> Sequence[int]:
        return self.worked.kept(node, index)

    def number(self, value: Decimal) -> Operand:
        return Operand(value, Number(value), Number(value))

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> Operand:
        cell = Cell(table, row, column)
        value, symbol = self.worked[cell], cell_symbol(self.worked, cell)
        across_examples = self.target.table.is_parameter or self.target.table == LOSS
        if across_examples and (quantity := Quantity.of(cell, self.shapes[table][0])):
            symbol = Tensor(str(quantity)) if quantity.example else symbol
        return Operand(value, symbol, Number(value), cell)

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        return self.worked.form(formula, row, column)

    def apply(self, node: Op | Fold | Gather, operands: Sequence[Operand]) -> Operand:
        result = self.worked.apply(node, [operand.value for operand in operands])
        role = node.role if isinstance(node, Op) else f"fold_{node.op}"
        if not isinstance(node, Op) or role == "paths":
            self._folded += 1
            if self._folded >= _LONGEST_SPELT_SUM:
                operands = _so_far(operands[0].value, operands[0].line), operands[1]
        step = Step(self, self._count, node.op, tuple(operands), result, role)
        self._write([step])
        return step.as_operand

    def dot(self, node: Dot, row: int, column: int) -> Operand:
        """First product, second product, add, third product, add… Steps are made on request."""
        first = self._count
        self.dots[first] = self.worked.pairs(node, row, column)
        terms = self.terms(node, row, column)
        products, sums = self.worked.running(*self.dots[first])
        self._sums.append((self.dots[first], lambda k: first + max(0, 2 * k - 1)))

        @cache  # a running sum asks for it again
        def product(k: int) -> Step:
            pair = (
                self._factor(node.left, row, terms[k]),
                self._factor(node.right, terms[k], column),
            )
            line = first + max(0, 2 * k - 1)
            return Step(self, line, "multiply", pair, products[k], "product", terms[k])

        def running(k: int) -> Step:
            if not k:
                return product(0)
            if k < _LONGEST_SPELT_SUM:
                before = running(k - 1).as_operand
            else:
                before = _so_far(sums[k - 1], first + 2 * k - 2)
            pair = before, product(k).as_operand
            return Step(self, first + 2 * k, "add", pair, sums[k], "sum", terms[k])

        def step(line: int) -> Step:
            return product((line + 1) // 2) if line % 2 else running(line // 2)

        self._write(Made(2 * len(products) - 1, step))
        return running(len(products) - 1).as_operand

    def fold(self, node: Fold, index: int, most: int | None = None) -> Operand:
        """After the first few terms of a long one, steps are made on request."""
        count, head = shape_of(node.of, self.shapes)[node.axis], _LONGEST_SPELT_SUM
        is_nested = any(isinstance(x, Dot | Fold) for x in nodes(node.of))
        if count <= _LONGEST_LISTED_FOLD or is_nested or is_uneven(node.of):
            return super().fold(node, index)
        start = self._count
        super().fold(node, index, head)
        each, first = (self._count - start + 1) // head, self._count
        terms = self.worked.line(node.of, node.axis, index)
        totals = self.worked.totals(node.op, terms)
        self._sums.append(([terms], lambda k: start + max(0, (k + 1) * each - 2)))

        @cache
        def lines(k: int) -> list[Step]:
            aside = copy(self)
            aside._parts, aside._count = [], first + (k - head) * each
            before = _so_far(totals[k - 1], aside._count - 1)
            term = aside.evaluate(
                node.of, *((index, k) if node.axis is Axis.ACROSS else (k, index))
            )
            last = Step(self, aside._count, node.op, (before, term), totals[k], f"fold_{node.op}")
            return [*(replace(step, working=self) for step in Chain(aside._parts)), last]

        self._write(Made((count - head) * each, lambda n: lines(head + n // each)[n % each]))
        return lines(count - 1)[-1].as_operand

    def _factor(self, formula: Formula, row: int, column: int) -> Operand:
        assert not any(isinstance(node, Op | Dot | Fold | Gather) for node in nodes(formula)), (
            "set compound factors aside first"
        )
        return self.evaluate(formula, row, column)

    def _write(self, steps: Lazy[Step] | list[Step]) -> None:
        self._parts.append(steps)
        self._count += len(steps)
