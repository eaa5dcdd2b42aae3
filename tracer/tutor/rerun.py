"""The engine's passes done again as a student might: by a wrong rule, or from their own numbers.

Only the cells that lie between the change and the question are worked out again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from tracer.core.decimals import WIDE
from tracer.core.evaluate import Arithmetic, Pass
from tracer.core.tree import (
    Axis,
    Cell,
    Fold,
    Forms,
    Formula,
    Gather,
    Op,
    Tensor,
    Transpose,
)
from tracer.pages.worked import Spot
from tracer.runtime.owner import remembered
from tracer.steps.working import Working

Rule = Callable[[Pass[Decimal], Cell], Formula | None]  # a cell's other formula, if it has one


class Habit(NamedTuple):
    """A way to round: an arithmetic, and what is noted down of each result."""

    arithmetic: Arithmetic[Decimal]
    note: Callable[[Spot, Decimal], Decimal] | None = None


@dataclass(frozen=True)
class Change:
    """How a student's working differs from the paper's. A pinned cell is taken as it is given."""

    everywhere: Rule | None = None
    slips: frozenset[tuple[Spot, Rule]] = frozenset()
    pins: frozenset[tuple[Spot, Decimal]] = frozenset()
    habit: Habit | None = None

    def slipping(self, rule: Rule, spots: Iterable[Spot]) -> Change:
        return replace(
            self, slips=frozenset((dict(self.slips) | dict.fromkeys(spots, rule)).items())
        )

    def pinning(self, numbers: Mapping[Spot, Decimal]) -> Change:
        return replace(self, pins=frozenset({**dict(self.pins), **numbers}.items()))


UNCHANGED = Change()


class Rerun(Pass[Decimal]):
    """One pass, changed. `before` is the changed pass of the update before it."""

    stale: set[Tensor]  # the tables that the change may reach

    def __init__(
        self, base: Pass[Decimal], update: int, change: Change, before: Rerun | None = None
    ) -> None:
        super().__init__({}, {}, change.habit.arithmetic if change.habit else base.arithmetic)
        self.base, self.update, self.change, self.before = base, update, change, before
        self.sheet, self.shapes, self.links = base.sheet, base.shapes, base.links
        self._values = {cell: number for (k, cell), number in change.pins if k == update}
        self._slips = {cell: rule for (k, cell), rule in change.slips if k == update}
        self._revised = tables_revised(base, change.everywhere) if change.everywhere else ()
        changed = {*self._revised, *(cell.table for cell in (*self._values, *self._slips))}
        if before:
            changed |= {t for t in base.given if t.is_parameter and t.next in before.stale}
        self.stale = changed | set(base.sheet) if change.habit else base.links.reached_from(changed)
        self._settled = set(base.sheet) - self.stale
        # A table that is changed only in some cells has the paper's numbers in all the others.
        worked = () if change.habit else (changed & base.sheet.keys()).difference(self._revised)
        self._spotted = {x for x in worked if self.stale.isdisjoint(base.links.sources[x])}

    def finish(self) -> None:
        """Work out the next pass's weights now, so that it never recurses through this one."""
        self.settle(table for table in self.sheet if table.updated)

    def settle(self, tables: Iterable[Tensor]) -> None:
        super().settle(x for x in tables if x in self.stale and x not in self._spotted)

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> Decimal:
        if table not in self.stale:
            return self.base.cell(table, row, column)
        if (cell := Cell(table, row, column)) not in self._values:
            if table in self._spotted and cell not in self._slips:
                return self.base[cell]
            value, habit = self.afresh(cell), self.change.habit
            if habit and habit.note and table in self.sheet:
                value = habit.note((self.update, cell), value)
            self._values[cell] = value
        return self._values[cell]

    def afresh(self, cell: Cell) -> Decimal:
        """The cell from its operands, whatever is pinned or noted for the cell itself."""
        if cell.table in self.sheet:
            self.approach(cell.table)
            return self.carried(
                cell.table, self.evaluate(self.rule_at(cell), cell.row, cell.column)
            )
        if self.before and cell.table.next in self.before.stale:
            return self.before.cell(cell.table.next, cell.row, cell.column)
        return self.base[cell]

    def kept(self, node: Fold, index: int) -> Sequence[int]:
        return self.base.kept(node, index)

    def places(self, table: Tensor) -> int | None:
        return None if self.change.habit else self.base.places(table)

    def carried(self, table: Tensor, result: Decimal) -> Decimal:
        return result if self.change.habit else self.base.carried(table, result)

    def rule_at(self, cell: Cell) -> Formula:
        rule = self.change.everywhere if cell.table in self._revised else self._slips.get(cell)
        return (rule and rule(self.base, cell)) or self.sheet[cell.table]

    def working(self, cell: Cell, formula: Formula | None = None) -> Working:
        """The lines of one cell, by this formula or its own, from the numbers of this pass."""
        return Working(self, cell, formula or self.rule_at(cell))

    def line(self, formula: Formula, axis: Axis, index: int) -> Sequence[Decimal]:
        if not isinstance(formula, Tensor):
            return super().line(formula, axis, index)
        if formula not in self.stale:
            return self.base.line(formula, axis, index)
        along = formula if axis is Axis.ACROSS else Transpose(formula)
        return [self.evaluate(along, index, k) for k in range(self.shapes[formula][axis])]

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        """A student follows the form on the paper, wherever their own numbers have gone.

        But they send a pool's blame to their own winner.
        """
        if isinstance(formula, Forms) and (windows := contestants(formula)):
            cells = self.line(windows, Axis.ACROSS, row)
            return formula.cases[cells.index(max(cells)) == column].form
        return self.base.form(formula, row, column)

    def apply(self, node: Op | Fold | Gather, operands: Sequence[Decimal]) -> Decimal:
        if node.op != "log10":  # the one key on a calculator that no right rule presses
            return super().apply(node, operands)
        self.arithmetic.apply("ln", operands)  # refuses what has no logarithm
        return self.arithmetic.apply("round", [WIDE.log10(operands[0])])


def contestants(formula: Forms) -> Formula | None:
    """A max pool's windows, a row each, if this is the blame that goes to their winners."""
    match formula.textbook:
        case Op(_, (_, Op(_, (Op(_, (Op(_, (windows, _)), _)), _), "first_winner")), "routed"):
            return windows
    return None


@remembered(2048)
def tables_revised(base: Pass[Decimal], rule: Rule) -> frozenset[Tensor]:
    return frozenset(table for table in base.sheet if rule(base, Cell(table)))
