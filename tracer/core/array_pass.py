"""Passes whose tables numpy works out whole: in floats, and by the table rule."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

from tracer.core import scaled
from tracer.core.array_walk import filled
from tracer.core.decimals import Exact
from tracer.core.evaluate import Arithmetic, Matrix, Pass, Running
from tracer.core.held import ArrayMatrix, ArrayRow, from_units
from tracer.core.placed import Array
from tracer.core.places import (
    MOST_PLACES,
    places_for,
    places_of,
    reach,
    sample_of,
    spare_digits,
    within_reach,
)
from tracer.core.shapes import shape_of
from tracer.core.table_rule import TableRule, bare, written_to
from tracer.core.tree import (
    ZERO,
    Axis,
    Case,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Op,
    Role,
    Sheet,
    Tensor,
    is_view,
    nodes,
    tensors_in,
)
from tracer.core.whole_tables import InFloats, InUnits
from tracer.refusal import Refusal
from tracer.runtime.lazy import Made

_SHORT_LINE = 64  # cells, which are read one by one
_ROOM_IN_INT64 = 2.0**62
_libraries = cache(ThreadpoolController)


class ArrayPass(Pass[Decimal]):
    """A table with a cell for each parameter may be vast, so its cells come singly until the whole
    of it is wanted. A view is never stored."""

    def __init__(
        self, sheet: Sheet, given: Mapping[Tensor, Matrix], arithmetic: Arithmetic[Decimal]
    ) -> None:
        super().__init__(sheet, given, arithmetic)
        self.stored = {x: rows for x, rows in given.items() if isinstance(rows, ArrayMatrix)}
        self.views = {table for table, rule in sheet.items() if is_view(rule)}

    @abstractmethod
    def worked_out(self, table: Tensor) -> ArrayMatrix: ...

    def held(self, table: Tensor) -> ArrayMatrix | None:
        """All of a table, unless it was typed or is a view."""
        if table not in self.stored and table in self.sheet and table not in self.views:
            behind = self.links.behind(table, done=self.stored)
            # Thin products gain nothing from BLAS's threads, which spin on a busy machine.
            with np.errstate(all="ignore"), _libraries().limit(limits=1, user_api="blas"):
                for each in (x for x in (*behind, table) if x not in self.views):
                    self.stored[each] = self.worked_out(each)
        return self.stored.get(table)

    def array(self, table: Tensor) -> Array:
        """Its numbers as floats, in rows and columns."""
        return np.asarray(self.whole(table), float)

    def whole(self, table: Tensor) -> Matrix:
        return (
            self.worked_out(table)
            if table in self.views
            else (self.held(table) or self.given[table])
        )

    def settle(self, tables: Iterable[Tensor]) -> None:
        for table in tables:
            self.held(table)

    def approach(self, table: Tensor) -> None:
        """Whole tables are worked out in order, so nothing recurses far."""

    def _is_singly(self, table: Tensor) -> bool:
        return table not in self.stored and (table.is_parameter or table in self.views)

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> Decimal:
        if (held := self.stored.get(table)) is None and not self._is_singly(table):
            held = self.held(table)
        return super().cell(table, row, column) if held is None else held.cell(row, column)

    def line(self, formula: Formula, axis: Axis, index: int) -> Sequence[Decimal]:
        if isinstance(formula, Tensor) and not self._is_singly(formula) and self.held(formula):
            held = self.stored[formula]
            index = min(index, self.shapes[formula][1 - axis] - 1)
            return held[index] if axis is Axis.ACROSS else held.column(index)
        return super().line(formula, axis, index)

    def cases(self, forms: Forms) -> Sequence[Case]:
        return forms.table_cases


class FloatPass(ArrayPass):
    """The unrounded model. Weights of single precision are multiplied as they are."""

    def __init__(self, sheet: Sheet, given: Mapping[Tensor, Matrix]) -> None:
        super().__init__(sheet, given, Exact())
        self._walk = InFloats(self)

    def worked_out(self, table: Tensor) -> ArrayMatrix:
        return ArrayMatrix(filled(self._walk.evaluate(self.sheet[table]), self.shapes[table]))


class TablePass(ArrayPass):
    """Typed numbers stay as they are. An array is written to its places as it is read."""

    def __init__(self, sheet: Sheet, given: Mapping[Tensor, Matrix], digits: int) -> None:
        self.digits, self._places = digits, dict[Tensor, int]()
        self._roots = _under_roots(sheet)
        super().__init__(sheet, entered(given, sheet, digits), TableRule(digits))
        self.walk = InUnits(self, digits)
        self.line = lru_cache(128)(self.line)  # type: ignore[method-assign]
        self.kept = lru_cache(8)(self.kept)  # type: ignore[method-assign]

    def places(self, table: Tensor) -> int | None:
        if table in self.views or table not in self.sheet:
            return None
        if not table.is_parameter:
            self.held(table)
        elif table not in self._places:
            self._places[table] = self._places_unseen(table)
        return self._places[table]

    def carried(self, table: Tensor, result: Decimal) -> Decimal:
        places = self.places(table)
        return result if places is None else written_to(result, places)

    def _places_unseen(self, table: Tensor) -> int:
        """From how large its cells can be, so that one of them is known without all the others."""
        rule, digits, whose = self.sheet[table], self.digits, table.of or table
        largest = self._reach(rule)
        if table in self._roots:  # squares, whose roots must keep their digits
            return within_reach(MOST_PLACES, largest)
        if table.role is Role.PARAMETER and isinstance(rule, Op):  # its change must be seen
            places = places_for(self._reach(rule.operands[-1]), digits + 1)
        else:
            is_squared = any(x.of == whose for x in self._roots)
            spare = 1 if is_squared else spare_digits(self.shapes[table][1])
            places = places_for(largest, digits + 1 + spare)
        return within_reach(max(digits + 1, places), largest)

    def _reach(self, formula: Formula) -> float:
        with np.errstate(all="ignore"):
            return reach(formula, self._largest, self._terms)

    def _largest(self, table: Tensor) -> float:
        if table in self.sheet and (table.is_parameter or table in self.views):
            return self._reach(self.sheet[table])
        if held := self.held(table):
            return held.largest
        typed = self.walk.table(table)
        return float(abs(typed.floats).max())

    def _terms(self, node: Dot | Fold | Gather) -> int:
        if isinstance(node, Gather):
            return max(1, len(node.picks) // (node.layout[0] * node.layout[1]))
        of, axis = (node.left, 1) if isinstance(node, Dot) else (node.of, node.axis)
        return shape_of(of, self.shapes)[axis]

    def worked_out(self, table: Tensor) -> ArrayMatrix:
        rule, layout = self.sheet[table], self.shapes[table]
        value = self.walk.evaluate(rule, is_last=True)
        if table in self.views:
            return ArrayMatrix(filled(value.floats, layout), value.places)
        places = self._places[table] = self._places_of(table, value)
        units, doubt = scaled.rounded(value, places)
        if doubt is not None:
            units = np.array(filled(units, layout))
            for row, column in np.argwhere(filled(doubt, layout)).tolist():
                units[row, column] = written_to(self.evaluate(rule, row, column), places).scaleb(
                    places
                )
        held = ArrayMatrix(filled(units / 10.0**places, layout), places)
        if not held.largest * 10.0**places < scaled.EXACT_BELOW / 4:
            raise Refusal("the numbers grow too large to write down; use smaller ones")
        return held

    def _places_of(self, table: Tensor, value: scaled.Scaled) -> int:
        if table.is_parameter:
            return self.places(table) or 0
        cells = value.floats
        read = (self.walk.places(x) for x in self.links.sources[table])
        if value.over == 1 and value.places <= max(read, default=0):  # it adds no places of its own
            return within_reach(value.places, float(np.nanmax(abs(cells))))
        places = places_of(cells, self.shapes[table][1], self.digits)
        return min(places, value.places) if value.over == 1 else places

    def line(self, formula: Formula, axis: Axis, index: int) -> Sequence[Decimal]:
        """A long one is worked out as integers, if they can hold it."""
        layout = shape_of(formula, self.shapes)
        is_typed = formula in self.given and formula not in self.stored
        is_plain = isinstance(formula, Tensor) and not (is_typed or formula in self.views)
        if not is_plain and layout[axis] > _SHORT_LINE and (held := self.walk.shown(formula)):
            index = min(index, layout[1 - axis] - 1)
            return held[index] if axis is Axis.ACROSS else held.column(index)
        return super().line(formula, axis, index)

    def kept(self, node: Fold, index: int) -> Sequence[int]:
        """Of 50,000 chances, a loss may take only one."""
        every = super().kept(node, index)
        if len(every) <= _SHORT_LINE or not isinstance(node.of, Forms):
            return every
        with np.errstate(all="ignore"):
            found, doubt = self.walk.choices(node.of)
        written = sum(
            (cells for cells, form in found if form != ZERO), 0 if doubt is None else doubt
        )
        written = filled(np.atleast_2d(written), shape_of(node.of, self.shapes))
        lines = written if node.axis is Axis.ACROSS else written.T
        return list(np.flatnonzero(lines[min(index, len(lines) - 1)]).tolist())

    def dot(self, node: Dot, row: int, column: int) -> Decimal:
        pairs = self.pairs(node, row, column)
        if found := _as_integers(*pairs):
            return bare(from_units(int(found[0] @ found[1]), found[2]))
        return self.arithmetic.dot(*pairs)

    def running(self, left: Sequence[Decimal], right: Sequence[Decimal]) -> Running[Decimal]:
        if not (found := _as_integers(left, right)):
            return super().running(left, right)
        products, places = found[0] * found[1], found[2]
        return Running(_read_out(places, products), _read_out(places, products.cumsum()))

    def totals(self, op: str, terms: Sequence[Decimal]) -> Sequence[Decimal]:
        if isinstance(terms, ArrayRow) and abs(units := terms.units()).sum() < _ROOM_IN_INT64:
            fold = np.add if op == "add" else np.maximum
            return _read_out(terms.places or 0, fold.accumulate(units.astype(np.int64)))
        return super().totals(op, terms)


def entered(given: Mapping[Tensor, Matrix], sheet: Sheet, digits: int) -> dict[Tensor, Matrix]:
    """With each array written to its places."""
    squares = _under_roots(sheet)

    def places(table: Tensor, rows: ArrayMatrix) -> int:
        cells = sample_of(rows.array)
        if not (cells % 1).any() and not (rows.array % 1).any():
            return 0
        if table.next in squares:
            return within_reach(MOST_PLACES, rows.largest)
        return places_of(cells, rows.array.shape[1], digits)

    return {
        table: rows.written(places(table, rows))
        if isinstance(rows, ArrayMatrix) and rows.places is None
        else rows
        for table, rows in given.items()
    }


def _as_integers(
    left: Sequence[Decimal], right: Sequence[Decimal]
) -> tuple[Array, Array, int] | None:
    """Two written rows and their products' places, if int64 can hold every running total."""
    if not (isinstance(left, ArrayRow) and isinstance(right, ArrayRow)):
        return None
    (first, length), (second, other) = left.integers, right.integers
    places = (left.places or 0) + (right.places or 0)
    return (first, second, places) if length * other < _ROOM_IN_INT64 else None


def _read_out(places: int, units: Array) -> Sequence[Decimal]:
    return Made(len(units), lambda k: bare(from_units(int(units[k]), places)))  # type: ignore[return-value]


def _under_roots(sheet: Sheet) -> set[Tensor]:
    """The optimiser's tables of squares."""
    updates = (rule for table, rule in sheet.items() if table.updated)
    roots = (x for rule in updates for x in nodes(rule) if isinstance(x, Op) and x.op == "sqrt")
    return {table for root in roots for table in tensors_in(root) if table.role is Role.MEMORY}
