"""Evaluating a sheet in floats, as a list of numpy calls that is bound once and run many times."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tracer.core.evaluate import shape_of
from tracer.core.tree import (
    Aside,
    Axis,
    Dot,
    Fold,
    Forms,
    Formula,
    Number,
    Op,
    Sheet,
    Tensor,
    Transpose,
)

Array = NDArray[Any]

_ZERO = np.zeros((), np.float32)
_UFUNCS: dict[str, Any] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "power": np.power,
    "max": lambda a, b, out: np.maximum(a, b, out=out),
    "negate": np.negative,
    "exp": np.exp,
    "ln": np.log,
    "tanh": np.tanh,
    "sqrt": np.sqrt,
    "abs": np.absolute,
    "sign": np.sign,
    "gate": lambda x, out: np.greater(x, _ZERO, out),
    "ceil": np.ceil,
    "round": np.positive,
    "copy": np.positive,
}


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
        self._shapes = {table: (a.shape[0], a.shape[1]) for table, a in buffers.items()}
        for table, rule in sheet.items():
            self._shapes[table] = shape_of(rule, self._shapes)
        self._bound: dict[Formula, Array] = {}
        self._calls: list[tuple[Callable[..., object], list[Any]]] = []
        self._uses: dict[Tensor, list[tuple[list[Any], int, bool]]] = {}
        for table in wanted:
            self._bind(table)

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
        for arguments, position, turned in uses:
            arguments[position] = rows.T if turned else rows

    def _find_uses(self, buffer: Array) -> list[tuple[list[Any], int, bool]]:
        upright = buffer.shape, buffer.strides
        return [
            (arguments, position, (argument.shape, argument.strides) != upright)
            for _, arguments in self._calls
            for position, argument in enumerate(arguments)
            if isinstance(argument, np.ndarray) and np.may_share_memory(argument, buffer)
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
                return self._bind(self._sheet[formula], self._buffers.get(formula))
            case Tensor():
                return self._buffers[formula]
            case Transpose(of):
                return self._bind(of).T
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
                return self._call(_UFUNCS[op], *arrays, out=out)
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
        raise TypeError(formula)

    def _product(self, left: Array, right: Array, out: Array) -> Array:
        if out.flags.c_contiguous:
            return self._call(np.ndarray.dot, left, right, out=out)
        self._call(np.ndarray.dot, right.T, left.T, out=out.T)  # dot writes only row by row
        return out

    def _call(self, call: Callable[..., object], *operands: Array, out: Array) -> Array:
        self._calls.append((call, [*operands, out]))
        return out


def _quickest(op: str, operand: Array, out: Array) -> Array:
    """The same operand, in the shape that numpy is quickest with."""
    if op == "max" and not operand.ndim:
        return np.full_like(out, operand)
    return operand.reshape(()) if operand.size == 1 < out.size else operand


def _constant(formula: Formula) -> float | None:
    """The value of a formula of plain numbers, worked out once and in double precision."""
    if isinstance(formula, Number):
        return float(formula.value)
    if isinstance(formula, Op) and all(isinstance(x, Number) for x in formula.operands):
        return float(_UFUNCS[formula.op](*map(_constant, formula.operands), np.empty(())))
    return None
