"""The finite difference: move one number a little, redo the forward pass, and see the loss move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import product
from math import prod

from tracer.core.decimals import WIDE, Exact, round_at
from tracer.core.evaluate import Pass, with_cell
from tracer.core.links import Links
from tracer.core.shapes import shape_of
from tracer.core.tree import Cell, Dot, Fold, Formula, Gather, Op, Sheet, Tensor, View, nodes
from tracer.nn.names import LOSS
from tracer.proof import ask
from tracer.proof.setting import textbook
from tracer.proof.spelling import filled

STEP = Decimal("1e-20")
FINE_STEP = Decimal("1e-35")  # for a loss that bends too sharply for the usual step
_AGREEMENT = Decimal("1e-10")
_LAST_PLACE = -16
_CELL_COST, _TENSOR_COST = 12, 30  # each takes about as long as this many products

Rows = Sequence[Sequence[Decimal]]


class _Recalling(Exact):
    """What no wiggle has touched is worked out once: a product of two rows, or a function."""

    def __init__(self, tables: Sequence[Rows]) -> None:
        self._untouched = {id(row): row for rows in tables for row in rows}
        self._products: dict[tuple[int, int], Decimal] = {}
        self._function = lru_cache(maxsize=4096)(super().apply)

    def apply(self, op: str, operands: Sequence[Decimal], near_one: bool = False) -> Decimal:
        if len(operands) == 1:
            return self._function(op, tuple(operands))
        return super().apply(op, operands)

    def dot(self, left: Sequence[Decimal], right: Sequence[Decimal]) -> Decimal:
        pair = id(left), id(right)
        if not (pair[0] in self._untouched and pair[1] in self._untouched):
            return super().dot(left, right)
        if pair not in self._products:
            self._products[pair] = super().dot(left, right)
        return self._products[pair]


class Wiggler:
    """Only what lies between the wiggled number and the loss is worked out again."""

    def __init__(self, forward: Sheet, exact: Pass[Decimal]) -> None:
        needed = {LOSS, *Links(forward).behind(LOSS)}
        self._sheet = {table: rule for table, rule in forward.items() if table in needed}
        self._links, self._exact, self._loss = Links(self._sheet), exact, exact[Cell(LOSS)]
        self._values = exact.given | {table: exact.whole(table) for table in self._sheet}
        self._arithmetic = _Recalling(list(self._values.values()))

    def cost(self, table: Tensor) -> int:
        """Roughly how many products it takes to wiggle one of its cells."""
        shapes, onward, cost = self._exact.shapes, self._onward(table), 0
        for later, rule in onward.items():
            cost += _TENSOR_COST + prod(shapes[later]) * _CELL_COST
            for node in nodes(rule):
                if isinstance(node, Dot):
                    sides = node.left, node.right.T  # each is read row by row
                    recalled = all(isinstance(x, Tensor) and x not in onward for x in sides)
                    columns = 1 if recalled else shape_of(node, shapes)[1]
                    cost += prod(shape_of(node.left, shapes)) * columns
                elif isinstance(node, Fold | Gather):
                    cost += prod(shape_of(node.of, shapes)) * _CELL_COST
                elif isinstance(node, View):
                    cost += prod(node.layout) * _CELL_COST
        return cost

    def slope(self, cell: Cell, size: Decimal = STEP) -> Decimal:
        worked, step = self._moved(cell, size)
        rise = WIDE.subtract(worked[Cell(LOSS)], self._loss)
        return round_at(WIDE.divide(rise, step), _LAST_PLACE)

    @cached_property
    def is_at_corner(self) -> bool:
        """Whether any cell-by-cell operation sits just between two of its branches."""
        kinks = (kink for rule in self._sheet.values() for kink in self._kinks(rule))
        return any(0 in _signs(kink, self._exact) for kink in kinks)

    def crosses_corner(self, cell: Cell) -> bool:
        """Whether anything takes another branch after a wiggle up than after one down."""
        up, down = (self._moved(cell, size)[0] for size in (STEP, -STEP))
        for table, rule in up.sheet.items():
            for kink in self._kinks(rule):
                if _signs(kink, up) != _signs(kink, down):
                    return True
            if any(_signs(gap, up) != _signs(gap, down) for gap in _gaps_to_largest(table, rule)):
                return True
        return False

    def close(self, a: Decimal, b: Decimal, within: Decimal = _AGREEMENT) -> bool:
        scale = WIDE.fma(WIDE.add(1, self._loss.copy_abs()), Decimal("1e-4"), a.copy_abs())
        return WIDE.subtract(a, b).copy_abs() <= WIDE.multiply(within, scale)

    def _onward(self, table: Tensor) -> Sheet:
        reached = self._links.reached_from([table])
        return {later: rule for later, rule in self._sheet.items() if later in reached}

    def _moved(self, cell: Cell, size: Decimal) -> tuple[Pass[Decimal], Decimal]:
        table, row, column = cell
        onward, value = self._onward(table), self._exact[cell]
        step = WIDE.multiply(size, max(Decimal(1), value.copy_abs()))
        given = {x: rows for x, rows in self._values.items() if x not in onward}
        given[table] = with_cell(given[table], row, column, WIDE.add(value, step))
        return Pass(onward, given, self._arithmetic), step

    @cached_property
    def _corners(self) -> dict[str, tuple[Formula, ...]]:
        rules = map(textbook, self._sheet.values())
        used = {node.op for rule in rules for node in nodes(rule) if isinstance(node, Op)}
        return ask.corners(*sorted(used))

    def _kinks(self, rule: Formula) -> Iterator[Formula]:
        """What is 0 at each of the rule's corners."""
        for node in nodes(textbook(rule)):
            if isinstance(node, Op):
                yield from (filled(kink, node.operands) for kink in self._corners[node.op])


def _gaps_to_largest(table: Tensor, rule: Formula) -> Iterator[Formula]:
    """Each is 0 for the winners of a fold: a tensor of its own, or the windows of a pool."""
    match rule:
        case Fold("max", of):
            yield table - of
        case Gather("max", of, spread, _, picks):
            yield View((table,), spread, picks) - of
        case View((Fold("max", of) as fold,)):
            yield fold - of


def _signs(formula: Formula, worked: Pass[Decimal]) -> list[Decimal]:
    places = product(*map(range, shape_of(formula, worked.shapes)))
    return [worked.evaluate(formula, *place).compare(0) for place in places]
