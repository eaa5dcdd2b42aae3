"""The walk through a formula that takes all of its cells at once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from tracer.core.picks import PADDING
from tracer.core.placed import Array, listed
from tracer.core.shapes import shape_of
from tracer.core.tree import (
    Aside,
    Count,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Layout,
    Number,
    Op,
    Tensor,
    Transpose,
    View,
)

A = TypeVar("A")
Move = Callable[..., Array]  # puts the cells of some arrays in other places, and 0 in any others


class ArrayWalk(ABC, Generic[A]):
    """A subclass says what its values are. A side of 1 stretches, as in numpy.

    A formula `is_last` if its result is the cell's own, with no line after it.
    """

    shapes: Mapping[Tensor, Layout]

    @abstractmethod
    def number(self, value: Decimal) -> A: ...

    @abstractmethod
    def count(self, numbers: Array) -> A: ...

    @abstractmethod
    def table(self, table: Tensor, move: Move | None = None) -> A:
        """With a `move`, only the cells that it picks need be read."""

    @abstractmethod
    def operate(self, node: Op, is_last: bool) -> A: ...

    @abstractmethod
    def dot(self, node: Dot) -> A: ...

    @abstractmethod
    def fold(self, node: Fold | Gather, is_last: bool) -> A: ...

    @abstractmethod
    def forms(self, node: Forms, is_last: bool) -> A: ...

    @abstractmethod
    def moved(self, move: Move, values: Sequence[A]) -> A: ...

    def evaluate(self, formula: Formula, is_last: bool = False) -> A:
        match formula:
            case Tensor():
                return self.table(formula)
            case Op():
                return self.operate(formula, is_last)
            case Number(value):
                return self.number(value)
            case Dot():
                return self.dot(formula)
            case Count(last):
                return self.count(np.arange(1.0, last + 1)[None])
            case Forms():
                return self.forms(formula, is_last)
            case Transpose(of):
                return self.moved(np.transpose, [self.evaluate(of, is_last)])
            case Aside(_, of):
                return self.evaluate(of, is_last)
            case Fold() | Gather():
                return self.fold(formula, is_last)
            case View(sources, layout, picks):
                layouts = [shape_of(source, self.shapes) for source in sources]
                move = partial(_viewed, positions(picks).reshape(layout), layouts)
                if len(sources) == 1 and isinstance(sources[0], Tensor):
                    return self.table(sources[0], move)
                return self.moved(move, [self.evaluate(x, is_last) for x in sources])
        raise TypeError(formula)

    def terms_layout(self, node: Fold | Gather) -> Layout:
        return node.spread if isinstance(node, Gather) else shape_of(node.of, self.shapes)

    def folded(self, node: Fold | Gather, terms: Array, op: str = "") -> Array:
        """Each cell's total or largest. One that gathers nothing is 0."""
        terms, is_total = filled(terms, self.terms_layout(node)), (op or node.op) == "add"
        if isinstance(node, Fold):
            fold = np.add if is_total else np.maximum
            return np.asarray(fold.reduce(terms, node.axis, keepdims=True))
        bins, size = positions(node.picks) + 1, 1 + node.layout[0] * node.layout[1]
        if is_total:
            return np.bincount(bins, terms.ravel(), size)[1:].reshape(node.layout)
        tops = np.zeros(size)
        tops[bins] = -np.inf
        np.maximum.at(tops, bins, terms.ravel())
        return tops[1:].reshape(node.layout)


def positions(picks: Sequence[int]) -> Array:
    if isinstance(picks, range):
        return np.arange(picks.start, picks.stop, picks.step)
    return listed(picks, (1, len(picks))).ravel()


def filled(cells: Array, layout: Layout) -> Array:
    return cells if cells.shape == layout else np.broadcast_to(cells, layout)


def _viewed(picks: Array, layouts: Sequence[Layout], *sources: Array) -> Array:
    if len(sources) == 1:
        cells = filled(sources[0], layouts[0])[np.divmod(picks, layouts[0][1])]
    else:
        cells = np.concatenate([x.ravel() for x in map(filled, sources, layouts)])[picks]
    cells[picks == PADDING] = 0
    return np.asarray(cells)


def product(left: Array, right: Array, stacks: int = 1) -> Array:
    if stacks == 1:
        return np.asarray(left @ right)
    first, second = (x.reshape(stacks, -1, x.shape[1]) for x in (left, right))
    return np.asarray((first @ second).reshape(len(left), -1))
