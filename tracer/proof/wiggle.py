"""The finite difference: move one number a little, redo the forward pass, and see the loss move."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import product

from tracer.core.decimals import WIDE, Exact, round_at
from tracer.core.evaluate import Pass, with_cell
from tracer.core.shapes import shape_of
from tracer.core.tree import Cell, Formula, Op, Tensor, nodes
from tracer.nn.names import LOSS, X
from tracer.nn.network import Network
from tracer.proof.setting import textbook

STEP = Decimal("1e-20")
FINE_STEP = Decimal("1e-35")  # for a loss that bends too sharply for the usual step
_AGREEMENT = Decimal("1e-10")
_LAST_PLACE = -16
_CELL_COST = 25  # working out one unit takes about as long as this many products


class Wiggler:
    """Only what lies between the wiggled number and the loss is worked out again."""

    def __init__(self, network: Network, exact: Pass[Decimal]) -> None:
        self.network, self._exact = network, exact
        self._examples = exact.shapes[X][0]
        self._sheet = network.forward() | network.losses(self._examples)
        self._loss = exact[Cell(LOSS)]

    def cost(self, cell: Cell) -> int:
        """Roughly how many products one wiggle of it takes."""
        own, *later = self.network.layers[(cell.table.layer or 1) - 1 :]
        onward = sum(layer.units * (layer.inputs + _CELL_COST) for layer in later)
        return self._examples * (own.inputs + own.units * _CELL_COST + onward)

    def slope(self, cell: Cell, size: Decimal = STEP) -> Decimal:
        worked, step = self._moved(cell, size)
        rise = WIDE.subtract(worked[Cell(LOSS)], self._loss)
        return round_at(WIDE.divide(rise, step), _LAST_PLACE)

    def crosses_corner(self, cell: Cell) -> bool:
        """Whether some max or |x| takes another branch after a wiggle up than after one down."""
        up, down = (self._moved(cell, size)[0] for size in (STEP, -STEP))
        for kink in (x for rule in up.sheet.values() for x in _kinks(rule)):
            for place in product(*map(range, shape_of(kink, up.shapes))):
                if up.evaluate(kink, *place).compare(0) != down.evaluate(kink, *place).compare(0):
                    return True
        return False

    def _moved(self, cell: Cell, size: Decimal) -> tuple[Pass[Decimal], Decimal]:
        table, row, column = cell
        exact, layer = self._exact, self.network.layers[(table.layer or 1) - 1]
        step = WIDE.multiply(size, max(Decimal(1), exact[cell].copy_abs()))
        moved = with_cell(exact.given[table], row, column, WIDE.add(exact[cell], step))
        z, source = layer.table("z"), self.network.source(layer)
        given = exact.given | {table: moved, source: exact.whole(source)}
        scoring = Pass({z: self._sheet[z]}, given, Exact())
        unit = row if table.kind == "w" else column
        given[z] = [
            (*scores[:unit], scoring.cell(z, example, unit), *scores[unit + 1 :])
            for example, scores in enumerate(exact.whole(z))
        ]
        order = list(self._sheet)
        onward: list[Tensor] = order[order.index(z) + 1 :]
        worked = Pass({later: self._sheet[later] for later in onward}, given, Exact())
        worked.settle(later for later in onward if later.kind == "z")
        return worked, step

    def close(self, a: Decimal, b: Decimal) -> bool:
        scale = WIDE.fma(WIDE.add(1, self._loss.copy_abs()), Decimal("1e-4"), a.copy_abs())
        return WIDE.subtract(a, b).copy_abs() <= WIDE.multiply(_AGREEMENT, scale)


def _kinks(rule: Formula) -> Iterator[Formula]:
    """What is 0 at each of the rule's corners."""
    for node in nodes(textbook(rule)):
        match node:
            case Op("max", (left, right)):
                yield left - right
            case Op("abs" | "sign" | "gate", (inner,)):
                yield inner
