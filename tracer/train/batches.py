"""Which rows each update learns from, and which units it silences. Training and paper both ask."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from decimal import Decimal

import numpy as np
from numpy.typing import DTypeLike

from tracer.core.arrays import Array
from tracer.core.decimals import Pencil
from tracer.core.evaluate import Matrix
from tracer.core.tree import Tensor
from tracer.data.splits import Split
from tracer.lesson.lesson import Lesson, splits_of
from tracer.lesson.seeded import draw_mask
from tracer.nn.names import X, Y
from tracer.nn.network import Dense


class Batches:
    """Updates count from the very start of training, whatever the lesson resumes from."""

    def __init__(self, lesson: Lesson, dtype: DTypeLike = np.float64) -> None:
        self._lesson, self._dtype, self._split = lesson, dtype, splits_of(lesson).train
        self._rows = {x: np.asarray(rows, dtype) for x, rows in tables_of(self._split).items()}
        self._size, self._in_epoch = lesson.batch_size, lesson.batches_in_epoch
        self._dropping = {layer.table("keep"): layer for layer in lesson.dropping}

    def between(self, first: int, stop: int) -> Iterator[dict[Tensor, Array]]:
        for epoch in range(first // self._in_epoch, -(-stop // self._in_epoch)):
            tables, start = self._epoch(epoch), epoch * self._in_epoch
            for batch in range(max(0, first - start), min(self._in_epoch, stop - start)):
                rows = slice(batch * self._size, (batch + 1) * self._size)
                yield {table: cells[rows] for table, cells in tables}

    def at(self, update: int) -> dict[Tensor, Array]:
        return next(self.between(update, update + 1))

    def _epoch(self, epoch: int) -> list[tuple[Tensor, Array]]:
        """Every row in this epoch's order, with its masks."""
        tables, rows = dict(self._rows), len(self._split)
        if not self._lesson.data:
            masks = {keep: self._typed_mask(x, epoch) for keep, x in self._dropping.items()}
            return list((tables | masks).items())
        # A generator's raw bits are the one stream that numpy promises never to change.
        draw = np.random.PCG64([self._lesson.seed, epoch]).random_raw
        if self._in_epoch > 1:
            order = np.argsort(draw(rows))
            tables = {table: cells.take(order, axis=0) for table, cells in tables.items()}
        for keep, layer in self._dropping.items():
            kept = np.uint64(int(layer.dropout * 2**64)) <= draw((layer.units, rows)).T
            tables[keep] = kept.astype(self._dtype)
        return list(tables.items())

    def _typed_mask(self, layer: Dense, epoch: int) -> Array:
        updates = range(epoch * self._in_epoch, (epoch + 1) * self._in_epoch)
        masks = (draw_mask(self._lesson.seed, layer, update, self._size) for update in updates)
        return np.array([row for mask in masks for row in mask], float)[: len(self._split)]


def tables_of(split: Split) -> dict[Tensor, Array]:
    """X and Y, where there are any."""
    return {table: rows for table, rows in ((X, split.inputs), (Y, split.targets)) if rows.shape[1]}


def entered(rows: Iterable[Array], digits: int) -> Matrix:
    """Floats as they come onto the paper: rounded once, and whole numbers written as such."""
    enter = Pencil(digits).enter
    return tuple(
        tuple(Decimal(int(x)) if x.is_integer() and abs(x) < 1e12 else enter(x) for x in row)
        for row in np.asarray(rows, float).tolist()
    )
