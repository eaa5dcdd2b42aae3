"""The optimiser's step, in floats and in place."""

from __future__ import annotations

from collections.abc import Mapping
from math import prod

import numpy as np
from numpy.typing import DTypeLike

from tracer.core.arrays import Array, Program
from tracer.core.tree import Dot, Fold, Gather, Sheet, Tensor, Transpose, View, nodes, tensors_in
from tracer.nn.names import RATE, UPDATE_NUMBER, built_in
from tracer.nn.optimisers import Training, memory_letters, update_rules

_ALL = built_in("w", 0)  # every parameter, as one long row


class Update:
    """Gathers the `moving` ones of the `tables`, and their memory, into long rows.

    The tables become views of those rows. An optimiser that works cell by cell then takes one
    call for each of its operations, however many parameters there are.
    """

    def __init__(
        self,
        moving: list[Tensor],
        training: Training,
        tables: dict[Tensor, Array],
        dtype: DTypeLike,
    ) -> None:
        letters = memory_letters(training)

        def companions(table: Tensor) -> list[Tensor]:
            return [table, table.gradient, *map(table.memory, letters)]

        shapes = [tables[table].shape for table in moving]
        buffers: dict[Tensor, Array] = {}
        for whole, *each in zip(*map(companions, (_ALL, *moving)), strict=True):
            buffers[whole] = np.zeros((1, sum(map(prod, shapes))), dtype)
            parts = parts_of(buffers[whole], dict(zip(each, shapes, strict=True)))
            for table, part in parts.items():
                part[:] = tables.get(table, 0)
                tables[table] = part
        self.parameters, self.gradient, *self.memory = buffers.values()
        rules = update_rules(_ALL, training)
        if not _is_cell_by_cell(rules):
            buffers = dict(tables)
            rules = {x: rule for p in moving for x, rule in update_rules(p, training).items()}
        self._number = np.zeros((1, 1), dtype)
        rate = np.full((1, 1), float(training.learning_rate), dtype)
        kept = [table for table in buffers if table.next in rules]
        late = [table for table in kept if _is_read_once_replaced(table, rules)]
        buffers |= {x.next: np.empty_like(buffers[x]) if x in late else buffers[x] for x in kept}
        self._copies = [(buffers[table], buffers[table.next]) for table in late]
        buffers |= {RATE: rate, UPDATE_NUMBER: self._number}
        self._program = Program(rules, buffers, rules, dtype)

    def run(self, number: int) -> None:
        self._number.fill(number)
        self._program.run()
        for old, new in self._copies:
            old[:] = new


def parts_of(row: Array, shapes: Mapping[Tensor, tuple[int, ...]]) -> dict[Tensor, Array]:
    """Views of one long row, each column by column."""
    parts, end = {}, 0
    for table, shape in shapes.items():
        start, end = end, end + prod(shape)
        parts[table] = row[0, start:end].reshape(shape, order="F")
    return parts


def _is_cell_by_cell(rules: Sheet) -> bool:
    every = (node for rule in rules.values() for node in nodes(rule))
    return not any(isinstance(node, Dot | Fold | Gather | Transpose | View) for node in every)


def _is_read_once_replaced(table: Tensor, rules: Sheet) -> bool:
    later = list(rules.values())[list(rules).index(table.next) + 1 :]
    return any(table in tensors_in(rule) for rule in later)
