"""What an author's `pin` holds still: the numbers named, and all that a named result rests on."""

from __future__ import annotations

from collections.abc import Iterable

from tracer.core.tree import Cell, Tensor
from tracer.nn.names import Quantity, match_matrix

_GIVEN = ("x", "y", "w", "b")
_FORWARD = ("z", "a", "e", "h")


class Pins:
    def __init__(self, names: Iterable[str]) -> None:
        self._whole: set[Tensor] = set()
        self._cells: set[Cell] = set()
        self._depth = -1  # the inputs, and the layers up to this one, are pinned
        self._everything = False
        for name in names:
            if whole := match_matrix(name):
                self._whole.add(whole[0])
                self._pin_sources(*whole)
            else:
                quantity = Quantity.parse(name)
                self._cells.add(quantity.cell())
                self._pin_sources(quantity.cell().table, quantity.update)

    def _pin_sources(self, table: Tensor, update: int) -> None:
        if table.kind in _FORWARD and not update:
            self._depth = max(self._depth, table.layer or 0)
        elif table.kind not in ("rate", "keep") and (update or table.kind not in _GIVEN):
            self._everything = True

    def hold(self, cell: Cell) -> bool:
        return cell in self._cells or self._hold_all(cell.table)

    def touch(self, table: Tensor) -> bool:
        """Whether any cell of it is pinned."""
        return self._hold_all(table) or any(cell.table == table for cell in self._cells)

    def _hold_all(self, table: Tensor) -> bool:
        behind = table.kind != "y" and (table.layer or 0) <= self._depth
        return self._everything or behind or table in self._whole
