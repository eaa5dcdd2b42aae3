"""Evaluating a sheet in floats, as a list of numpy calls that is bound once and run many times."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from tracer.core.links import Links
from tracer.core.operations import OPERATIONS
from tracer.core.picks import PADDING
from tracer.core.placed import Array as Array
from tracer.core.placed import (
    Order,
    Placed,
    in_order,
    inverted,
    is_run,
    listed,
    pickers,
    placed,
    run_length,
)
from tracer.core.shapes import shape_of, shapes_of
from tracer.core.tree import (
    Aside,
    Axis,
    Count,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Layout,
    Number,
    Op,
    Shape,
    Sheet,
    Tensor,
    Transpose,
    View,
)

Value = Array | Placed
_Use = tuple[Any, Any, bool]  # what holds an array, under which key, and whether it is transposed


class Program:
    """The calls that fill the `wanted` tables.

    `buffers` holds the given tables, which the caller refills or `feed`s between runs. It may also
    hold computed tables, whose results then land there.

    Other results are stored column by column: a layer has few units and a batch many examples, so
    numpy's inner loops then run along the longer side. A view is no call at all: its cells stay
    where they are `Placed`, and what is worked out from them lies as they do.
    """

    def __init__(
        self,
        sheet: Sheet,
        buffers: Mapping[Tensor, Array],
        wanted: Iterable[Tensor],
        dtype: DTypeLike = np.float64,
    ) -> None:
        self._sheet, self._buffers, self._dtype = sheet, buffers, np.dtype(dtype)
        self._shapes = shapes_of(sheet, {t: (a.shape[0], a.shape[1]) for t, a in buffers.items()})
        self._bound: dict[Formula, Value] = {}
        self._results: dict[Tensor, Array] = {}
        self._copies: dict[int, tuple[Array, Placed]] = {}  # each keeps alive what its key is of
        self._moved: dict[tuple[int, bytes], tuple[Array, Array]] = {}
        self._calls: list[tuple[Callable[..., object], list[Any]]] = []
        self._uses: dict[Tensor, list[_Use]] = {}
        links, wanted = Links(sheet), list(wanted)
        for table in wanted:  # each after all that it reads, so that binding never recurses far
            for each in links.behind(table, done=self._bound):
                self._value(each)
            self._results[table] = self._bind(table)
        for table in sheet:  # any other that has been worked out in the usual order is there too
            if isinstance(value := self._bound.get(table), np.ndarray):
                self._results[table] = value
        for working in (self._bound, self._copies, self._moved):
            working.clear()

    def __getitem__(self, table: Tensor) -> Array:
        return self._results[table]

    def run(self) -> None:
        for call, arguments in self._calls:
            call(*arguments)

    def feed(self, table: Tensor, rows: Array) -> None:
        """Read a given table from these rows from now on, without copying them."""
        uses = self._uses.get(table)
        if uses is None:
            uses = self._uses[table] = self._find_uses(self._buffers[table])
        if rows.dtype != self._dtype:
            rows = rows.astype(self._dtype)
        for holder, key, turned in uses:
            holder[key] = rows.T if turned else rows

    def _find_uses(self, buffer: Array) -> list[_Use]:
        """Among the calls' arguments, and the results that only rename or transpose it."""
        places: list[tuple[Any, Any]] = [(self._results, table) for table in self._results]
        places += [(given, n) for _, given in self._calls for n in range(len(given))]
        upright = buffer.shape, buffer.strides
        return [
            (holder, key, (array.shape, array.strides) != upright)
            for holder, key in places
            if isinstance(array := holder[key], np.ndarray) and np.may_share_memory(array, buffer)
        ]

    def _bind(self, formula: Formula, out: Array | None = None) -> Array:
        """As a matrix with its rows and columns in the usual order."""
        result = self._matrix(self._value(formula, out))
        if out is None or out is result:
            return result
        return self._call(np.positive, result, out=out)

    def _value(self, formula: Formula, out: Array | None = None) -> Value:
        if formula not in self._bound:
            self._bound[formula] = self._plan(formula, out)
        return self._bound[formula]

    def _grid(self, formula: Formula) -> Value:
        """With rows and columns, even if it is a plain number."""
        value = self._value(formula)
        return value if isinstance(value, Placed) else np.atleast_2d(value)

    def _plan(self, formula: Formula, out: Array | None) -> Value:
        match formula:
            case Tensor() if formula in self._sheet:
                return self._filled(formula, self._buffers.get(formula))
            case Tensor():
                return self._buffers[formula]
            case Transpose(of):
                return self._value(of).T
            case Count(last):
                return np.arange(1, last + 1, dtype=self._dtype)[None]
            case Aside(_, of):
                return self._value(of, out)
            case Forms(textbook, _, steady):
                return self._value(steady or textbook, out)
            case View(sources, layout, picks):
                return self._end_to_end(sources).viewed(listed(picks, layout))
        if (constant := _constant(formula)) is not None:
            return np.array(constant, self._dtype)
        layout = shape_of(formula, self._shapes)
        match formula:
            case Op(op, operands):
                return self._cell_by_cell(op, list(map(self._value, operands)), layout, out)
            case Dot(left, right, stacks) if stacks > 1:
                sides = (np.atleast_2d(self._bind(side)) for side in (left, right))
                self._calls.append((_stacked, [*sides, stacks, out := self._empty(layout, "C")]))
                return out
            case Dot(left, right):
                return self._dot(self._grid(left), self._grid(right), out)
            case Fold(op, of, axis):
                return self._fold(op, self._grid(of), axis, out)
            case Gather():
                return self._gather(formula)
        raise TypeError(formula)

    def _filled(self, table: Tensor, out: Array | None) -> Value:
        """A rule with fewer cells than its tensor, or a plain number, is stretched to fill it."""
        rule, shape = self._sheet[table], self._shapes[table]
        if shape_of(rule, self._shapes) == shape and _constant(rule) is None:
            return self._value(rule) if out is None else self._bind(rule, out)
        out = self._empty(shape) if out is None else out
        return self._call(np.positive, self._bind(rule), out=out)

    def _cell_by_cell(
        self, op: str, operands: list[Value], layout: Layout, out: Array | None
    ) -> Value:
        """The result lies as an operand does, so that only the others need moving."""

        def apply(arrays: Iterable[Array], out: Array) -> Array:
            quickest = (_quickest(op, array, out) for array in arrays)
            return self._call(OPERATIONS[op].numpy(np), *quickest, out=out)

        whole = [x for x in operands if isinstance(x, Placed) and x.shape == layout]
        if not whole or layout == (1, 1):
            return apply(map(self._matrix, operands), self._empty(layout) if out is None else out)
        lead = max(whole, key=lambda x: x.fills)
        if all(x.size == 1 or x.shape == layout for x in operands) and _is_one_to_one(lead):
            order = inverted(lead.at.ravel())
            flat = (
                self._taken(x.cells, x.at.ravel()[order]) if isinstance(x, Placed) else x
                for x in (self._matrix(x) if x.size == 1 else self._placed(x) for x in operands)
            )
            return Placed(apply(flat, np.empty(lead.size, self._dtype)), lead.at, fills=True)
        orders = lead.order(0), lead.order(1)
        like = np.empty_like(self._matrix(lead, *orders))
        return _result(apply((self._matrix(x, *orders) for x in operands), like), *orders)

    def _dot(self, left: Value, right: Value, out: Array | None) -> Value:
        """The larger side chooses the order of the terms."""
        rows, columns = _order(left, 0), _order(right, 1)
        terms = _order(left, 1) if left.size >= right.size else _order(right, 0)
        if out is None or rows is not None or columns is not None:
            out = self._empty((left.shape[0], right.shape[1]))
        sides = self._matrix(left, rows, terms), self._matrix(right, terms, columns)
        return _result(self._product(*sides, out), rows, columns)

    def _fold(self, op: str, of: Value, axis: Axis, out: Array | None) -> Value:
        orders = [_order(of, 0), _order(of, 1)]
        terms, layout = self._matrix(of, *orders), list(of.shape)
        orders[axis], layout[axis] = None, 1
        if out is None or orders[1 - axis] is not None:
            out = self._empty((layout[0], layout[1]))
        if op == "add":  # a product with ones is quicker than numpy's own total
            ones = np.ones((1, terms.shape[axis]), self._dtype)
            first, second = (ones, terms) if axis is Axis.DOWN else (terms, ones.T)
            self._product(first, second, out)
        else:
            self._calls.append((np.maximum.reduce, [terms, axis, None, out, True]))
        return _result(out, *orders)

    def _gather(self, gather: Gather) -> Value:
        """Each cell's terms are laid out as a row, and folded, unless few cells have them all."""
        terms, count = self._placed(self._value(gather.of)), prod(gather.layout)
        terms = Placed(terms.cells, np.broadcast_to(terms.at, gather.spread))
        picks = listed(gather.picks, gather.spread).ravel()
        most = 4 * (count + picks.size) if gather.op == "add" else count * picks.size
        if (table := pickers(picks, count, most)) is None:
            flat = self._taken(terms.cells, terms.at.ravel())
            return self._call(_totals, flat, picks + 1, out=self._empty(gather.layout))
        if table.shape[1] == 1:
            return terms.viewed(table.reshape(gather.layout))
        if gather.op == "max":  # a term that is repeated changes nothing, and a 0 might
            table = np.where(table == PADDING, table[:, :1], table)
        column = self._placed(self._fold(gather.op, terms.viewed(table), Axis.ACROSS, None))
        return column.viewed(np.arange(count).reshape(gather.layout))

    def _end_to_end(self, sources: Sequence[Formula]) -> Placed:
        each = [self._placed(self._value(source)) for source in sources]
        if len(each) == 1:
            return each[0]
        buffers = {id(x.cells): x.cells for x in each}
        *firsts, count = accumulate((x.size for x in buffers.values()), initial=0)
        first = dict(zip(buffers, firsts, strict=True))
        cells = np.empty(count, self._dtype)
        self._calls.append((np.concatenate, [list(buffers.values()), 0, cells]))
        at = (np.where(x.at == PADDING, PADDING, x.at + first[id(x.cells)]).ravel() for x in each)
        return Placed(cells, np.concatenate(list(at))[None])

    def _placed(self, value: Value) -> Placed:
        """Given rows are copied first, as they may be fed from elsewhere, and lie row by row."""
        if isinstance(value, Placed):
            return value
        if id(value) not in self._copies:
            own = np.atleast_2d(value)
            if any(np.may_share_memory(own, buffer) for buffer in self._buffers.values()):
                own = self._call(np.positive, own, out=self._empty(own.shape))
            self._copies[id(value)] = value, placed(own)
        return self._copies[id(value)][1]

    def _matrix(self, value: Value, rows: Order = None, columns: Order = None) -> Array:
        """With its rows and columns in these orders. A side of 1 stretches, and so has none."""
        sides = zip((rows, columns), value.shape, strict=False)
        orders = [order if size > 1 else None for order, size in sides]
        if not isinstance(value, Placed) and all(order is None for order in orders):
            return value
        value = self._placed(value)
        at = in_order(value.at, *orders)
        ways: Any = "FC" if at.shape[0] >= at.shape[1] else "CF"  # the longer side runs fastest
        way = ways[1] if is_run(at.ravel(ways[1])) else ways[0]
        return self._taken(value.cells, at.ravel(way)).reshape(at.shape, order=way)

    def _taken(self, cells: Array, places: Array) -> Array:
        """The cells at these places, one after another."""
        if is_run(places):
            return cells[places[0] : places[-1] + 1]
        if (key := (id(cells), places.tobytes())) not in self._moved:
            length = run_length(places, cells.size)
            runs, out = places[::length] // length, np.empty(places.size, self._dtype)
            into = out.reshape(-1, length)
            self._calls.append((cells.reshape(-1, length).take, [runs, 0, into, "clip"]))
            if (holes := np.flatnonzero(runs < 0)).size:
                self._calls.append((into.__setitem__, [holes, 0]))
            self._moved[key] = cells, out
        return self._moved[key][1]

    def _empty(self, layout: Shape, way: Any = "F") -> Array:
        return np.empty(layout, self._dtype, order=way)

    def _product(self, left: Array, right: Array, out: Array) -> Array:
        if out.flags.c_contiguous:
            return self._call(np.ndarray.dot, left, right, out=out)
        self._call(np.ndarray.dot, right.T, left.T, out=out.T)  # dot writes only row by row
        return out

    def _call(self, call: Callable[..., object], *operands: Array, out: Array) -> Array:
        self._calls.append((call, [*operands, out]))
        return out


def _order(value: Value, axis: int) -> Order:
    return value.order(axis) if isinstance(value, Placed) else None


def _result(matrix: Array, rows: Order, columns: Order) -> Value:
    return matrix if rows is None and columns is None else placed(matrix, rows, columns)


def _is_one_to_one(value: Placed) -> bool:
    if value.fills or value.size != value.cells.size or value.at.min() < 0:
        return value.fills
    return bool(np.bincount(value.at.ravel()).max() == 1)


def _stacked(left: Array, right: Array, stacks: int, out: Array) -> None:
    first, second = (x.reshape(stacks, -1, x.shape[1]) for x in (left, right))
    out[:] = (first @ second).reshape(out.shape)


def _totals(terms: Array, bins: Array, out: Array) -> None:
    """Bin 0 is the padding's."""
    out[:] = np.bincount(bins, terms, out.size + 1)[1:].reshape(out.shape)


def _quickest(op: str, operand: Array, out: Array) -> Array:
    """The same operand, in the shape that numpy is quickest with."""
    if op in ("max", "min") and not operand.ndim:
        return np.full_like(out, operand)
    return operand.reshape(()) if operand.size == 1 < out.size else operand


def _constant(formula: Formula) -> float | None:
    """The value of a formula of plain numbers, worked out once and in double precision."""
    if isinstance(formula, Number):
        return float(formula.value)
    if isinstance(formula, Op) and all(isinstance(x, Number) for x in formula.operands):
        return float(
            OPERATIONS[formula.op].numpy(np)(*map(_constant, formula.operands), np.empty(()))
        )
    return None
