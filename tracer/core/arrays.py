"""Evaluating a sheet in floats, as a list of numpy calls that is bound once and run many times."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tracer.core.links import Links
from tracer.core.operations import OPERATIONS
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
    Number,
    Op,
    Sheet,
    Tensor,
    Transpose,
    View,
)

Array = NDArray[Any]
_Use = tuple[Any, Any, bool]  # what holds an array, under which key, and whether it is transposed


class Program:
    """The calls that fill the `wanted` tables.

    `buffers` holds the given tables, which the caller refills or `feed`s between runs. It may also
    hold computed tables, whose results then land there.

    Other results are stored column by column: a layer has few units and a batch many examples, so
    numpy's inner loops then run along the longer side.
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
        self._bound: dict[Formula, Array] = {}
        self._calls: list[tuple[Callable[..., object], list[Any]]] = []
        self._uses: dict[Tensor, list[_Use]] = {}
        links, wanted = Links(sheet), list(wanted)
        for table in wanted:  # each after all that it reads, so that binding never recurses far
            for each in (*links.behind(table, done=self._bound), table):
                self._bind(each)

    def __getitem__(self, table: Tensor) -> Array:
        return self._bound[table]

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
        places: list[tuple[Any, Any]] = [(self._bound, x) for x in self._sheet if x in self._bound]
        places += [(given, n) for _, given in self._calls for n in range(len(given))]
        upright = buffer.shape, buffer.strides
        return [
            (holder, key, (array.shape, array.strides) != upright)
            for holder, key in places
            if isinstance(array := holder[key], np.ndarray) and np.may_share_memory(array, buffer)
        ]

    def _bind(self, formula: Formula, out: Array | None = None) -> Array:
        if formula not in self._bound:
            self._bound[formula] = self._plan(formula, out)
        result = self._bound[formula]
        if out is None or out is result:
            return result
        return self._call(np.positive, result, out=out)

    def _plan(self, formula: Formula, out: Array | None) -> Array:
        match formula:
            case Tensor() if formula in self._sheet:
                return self._filled(formula, self._buffers.get(formula))
            case Tensor():
                return self._buffers[formula]
            case Transpose(of):
                return self._bind(of).T
            case Count(last):
                return np.arange(1, last + 1, dtype=self._dtype)[None]
            case Aside(_, of):
                return self._bind(of, out)
            case Forms(textbook, _, steady):
                return self._bind(steady or textbook, out)
        if (constant := _constant(formula)) is not None:
            return np.array(constant, self._dtype)
        if out is None:
            out = np.empty(shape_of(formula, self._shapes), self._dtype, order="F")
        match formula:
            case Op(op, operands):
                arrays = (_quickest(op, self._bind(operand), out) for operand in operands)
                return self._call(OPERATIONS[op].numpy(np), *arrays, out=out)
            case Dot(left, right, stacks) if stacks > 1:
                self._calls.append((_stacked, [self._bind(left), self._bind(right), stacks, out]))
                return out
            case Dot(left, right):
                return self._product(self._bind(left), self._bind(right), out)
            case Fold("add", of, axis):  # a product with ones is quicker than numpy's own total
                terms = self._bind(of)
                ones = np.ones((1, terms.shape[axis]), self._dtype)
                first, second = (ones, terms) if axis is Axis.DOWN else (terms, ones.T)
                return self._product(first, second, out)
            case Fold(_, of, axis):
                self._calls.append((np.maximum.reduce, [self._bind(of), axis, None, out, True]))
                return out
            case View(sources, _, picks):
                cells = np.empty(
                    1 + sum(prod(shape_of(x, self._shapes)) for x in sources), self._dtype
                )
                index = np.fromiter(picks, np.intp).reshape(out.shape)
                self._calls.append((_view, [cells, index, out, *map(self._bind, sources)]))
                return out
            case Gather(op, of, spread, _, picks):
                terms = self._call(np.positive, self._bind(of), out=np.empty(spread, self._dtype))
                return self._call(
                    _GATHERS[op], terms.ravel(), np.fromiter(picks, np.intp) + 1, out=out
                )
        raise TypeError(formula)

    def _filled(self, table: Tensor, out: Array | None) -> Array:
        """A rule with fewer cells than its tensor, or a plain number, is stretched to fill it."""
        rule, shape = self._sheet[table], self._shapes[table]
        if shape_of(rule, self._shapes) == shape and _constant(rule) is None:
            return self._bind(rule, out)
        out = np.empty(shape, self._dtype, order="F") if out is None else out
        return self._call(np.positive, self._bind(rule), out=out)

    def _product(self, left: Array, right: Array, out: Array) -> Array:
        if out.flags.c_contiguous:
            return self._call(np.ndarray.dot, left, right, out=out)
        self._call(np.ndarray.dot, right.T, left.T, out=out.T)  # dot writes only row by row
        return out

    def _call(self, call: Callable[..., object], *operands: Array, out: Array) -> Array:
        self._calls.append((call, [*operands, out]))
        return out


def _view(cells: Array, picks: Array, out: Array, *sources: Array) -> None:
    """The last of the `cells` is the 0 that padding picks."""
    np.concatenate([*(source.ravel() for source in sources), [0]], out=cells, casting="unsafe")
    out[:] = cells.take(picks)


def _stacked(left: Array, right: Array, stacks: int, out: Array) -> None:
    first, second = (x.reshape(stacks, -1, x.shape[1]) for x in (left, right))
    out[:] = (first @ second).reshape(out.shape)


def _totals(terms: Array, bins: Array, out: Array) -> None:
    """Bin 0 is the padding's."""
    out[:] = np.bincount(bins, terms, out.size + 1)[1:].reshape(out.shape)


def _largest(terms: Array, bins: Array, out: Array) -> None:
    tops = np.full(out.size + 1, -np.inf)
    np.maximum.at(tops, bins, terms)
    out[:] = tops[1:].reshape(out.shape)


_GATHERS = {"add": _totals, "max": _largest}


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
