"""Matrices whose cells lie anywhere in a buffer, so that a view moves nothing until it must.

All of this is worked out once, as a program is bound.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tracer.core.picks import PADDING, Lattice
from tracer.core.tree import Layout

Array = NDArray[Any]
Order = Array | None  # of rows or of columns; None is the usual one

_FEWEST_WORTH_SORTING = 512  # cells


@dataclass(frozen=True, eq=False)
class Placed:
    """`at` has each cell's place among the `cells`, or `PADDING`.

    One that `fills` them is the result of a call, with one cell in each place.
    """

    cells: Array
    at: Array
    fills: bool = False

    @property
    def shape(self) -> Layout:
        return self.at.shape[0], self.at.shape[1]

    @property
    def size(self) -> int:
        return self.at.size

    @cached_property
    def T(self) -> Placed:
        turned = Placed(self.cells, self.at.T, self.fills)
        vars(turned)["T"] = self  # so that the two share their orders
        return turned

    def viewed(self, picks: Array) -> Placed:
        return Placed(self.cells, np.append(self.at, PADDING)[picks])

    def order(self, axis: int) -> Order:
        return self.T._row_order if axis else self._row_order

    @cached_property
    def _row_order(self) -> Order:
        """Rows as they lie in the buffer, so that whole runs of cells can be copied at once.

        A window at an edge starts where its neighbour does, so those of one extent go together.
        """
        if self.size < _FEWEST_WORTH_SORTING:
            return None
        at = np.asfortranarray(self.at) if self.shape[0] > self.shape[1] else self.at
        first = at.view(np.uintp).min(1).view(np.intp)  # as unsigned, padding is never least
        order = np.lexsort((first, at.max(1) - first))
        return None if is_run(order) else order


def placed(matrix: Array, rows: Order = None, columns: Order = None) -> Placed:
    """A contiguous matrix, whose rows and columns are those of another in these orders."""
    way: Any = "F" if matrix.flags.f_contiguous else "C"
    at = np.arange(matrix.size).reshape(matrix.shape, order=way)
    undone = (None if order is None else inverted(order) for order in (rows, columns))
    return Placed(matrix.ravel(way), in_order(at, *undone), fills=True)


def in_order(at: Array, rows: Order, columns: Order) -> Array:
    at = at if rows is None else at.take(rows, 0)
    return at if columns is None else at.take(columns, 1)


def inverted(order: Array) -> Array:
    undone = np.empty_like(order)
    undone[order] = np.arange(order.size)
    return undone


def listed(picks: Sequence[int], layout: Layout) -> Array:
    if not isinstance(picks, Lattice):
        return np.array(picks, np.intp).reshape(layout)
    offsets = (np.array(along, np.intp) for along in picks.offsets)
    every = reduce(np.add.outer, offsets, np.zeros((), np.intp))
    return np.maximum(every, PADDING).reshape(layout)


def pickers(picks: Array, count: int, most: int) -> Array | None:
    """A row for each of so many cells, with the places that pick it, unless that is over `most`."""
    places = np.flatnonzero(picks != PADDING)
    counts = np.bincount(picked := picks[places], minlength=count)
    if count * (width := max(1, counts.max())) > most:
        return None
    table = np.full((count, width), PADDING)
    if width == 1:
        table[picked, 0] = places
    else:
        table[np.arange(width) < counts[:, None]] = places[np.argsort(picked, kind="stable")]
    return table


def is_run(places: Array) -> bool:
    """Whether each is the one after the last."""
    spans = places[0] >= 0 and places[-1] - places[0] == places.size - 1
    return bool(spans and (places[1:] - places[:-1] == 1).all())


def run_length(places: Array, count: int) -> int:
    """The longest runs that both these places and a buffer of `count` cells fall into."""
    is_padding = places == PADDING
    goes_on = np.where(is_padding[1:], is_padding[:-1], places[1:] - places[:-1] == 1)
    starts = np.flatnonzero(np.append(True, ~goes_on | (is_padding[1:] != is_padding[:-1])))
    bounds = np.append(starts, places[starts].clip(0))
    return gcd(int(np.gcd.reduce(bounds)), places.size, count)
