"""Training in floats, by the same rules that the paper shows."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

from tracer.core.arrays import Array, Program
from tracer.core.tree import Role, Sheet, Tensor
from tracer.nn.names import LOSS, OWN_LOSS, RATE, UPDATE_NUMBER, X, built_in
from tracer.nn.network import Network
from tracer.nn.optimisers import Training, update_rules

Batch = Mapping[Tensor, Array]
Shapes = dict[Tensor, tuple[int, ...]]

# An update treats every weight and bias alike, so they are updated together as one long row.
_ALL = built_in("w", 0)
# A block of rows is still in the processor's cache when the backward pass comes for it.
_BLOCK_ROWS = 512
_MOST_LANES = min(os.cpu_count() or 1, 8)
_FEWEST_PRODUCTS_IN_LANE = 5_000_000
_THREADS = ThreadPoolExecutor(_MOST_LANES)
_libraries = cache(ThreadpoolController)


class Answers(NamedTuple):
    """A row of `outputs` and one loss for each example; for each layer, each unit's top score."""

    outputs: Array
    losses: Array
    top_scores: list[Array]


class Trainer:
    """A network's numbers in floats. `tables` holds its parameters, gradients and memory."""

    def __init__(
        self,
        network: Network,
        training: Training,
        start: Mapping[Tensor, ArrayLike],
        updates: int = 0,
        dtype: DTypeLike = np.float64,
    ) -> None:
        self.network, self.updates, self.dtype = network, updates, dtype
        self.tables = {table: np.array(rows, dtype) for table, rows in start.items()}
        moving = {table: self.tables[table].shape for table in network.moving(training)}
        rules = update_rules(_ALL, training)
        flat = {_ALL: _flatten(self.tables, moving, dtype)}
        for memory in (replace(x, updated=False) for x in rules if x.role is Role.MEMORY):
            letter = memory.name.removesuffix(_ALL.name)
            flat[memory] = _flatten(
                self.tables, {p.memory(letter): moving[p] for p in moving}, dtype
            )
        self._parameters, *self._memory = flat.values()
        self._moving, self._lanes = moving, [_Lane(network, self.tables, moving, dtype)]
        self.tables = self._lanes[0].tables
        self._gradient = flat[_ALL.gradient] = self._lanes[0].gradient
        in_place = {table.next: row for table, row in flat.items()}
        self._number = np.zeros((1, 1), dtype)
        rate = np.full((1, 1), float(training.learning_rate), dtype)
        buffers = flat | in_place | {RATE: rate, UPDATE_NUMBER: self._number}
        self._update = Program(rules, buffers, rules, dtype)
        self._answering: dict[int, Program] = {}

    @property
    def is_finite(self) -> bool:
        return all(np.isfinite(row).all() for row in (self._parameters, *self._memory))

    def step(self, batch: Batch) -> float:
        """One update on a batch (inputs, targets and any masks). Returns the loss before it."""
        with np.errstate(all="ignore"):
            return self.learn(batch, with_loss=True)

    def learn(self, batch: Batch, with_loss: bool = False) -> float:
        """The bare update, for a loop: the loss is 0 unless asked for, and numpy may warn."""
        if len(batch[X]) <= _BLOCK_ROWS:
            loss = self._lanes[0].sweep(batch, len(batch[X]), with_loss)
        else:
            loss = self._sweep_blocks(batch, with_loss)
        self.updates += 1
        self._number.fill(self.updates)
        self._update.run()
        return loss

    def flush(self) -> None:
        """Zero the memory that has faded to nothing: processors crawl on the very least floats."""
        for row in self._memory:
            row[np.abs(row) < np.finfo(row.dtype).tiny * 1e6] = 0

    def answer(self, rows: Batch) -> Answers:
        """The forward pass and each example's own loss, with nothing silenced."""
        layers = tuple(replace(layer, dropout=Decimal(0)) for layer in self.network.layers)
        network, scores = replace(self.network, layers=layers), [x.table("z") for x in layers]
        outputs, losses, tops = [], [], []
        for block in _blocks(rows):
            if (size := len(block[X])) not in self._answering:
                sheet = network.forward() | {OWN_LOSS: network.losses(1)[LOSS]}
                self._answering[size] = _bind(sheet, self.tables, block, list(sheet), self.dtype)
            with np.errstate(all="ignore"), _one_thread():
                program = _run(self._answering[size], block)
            outputs.append(program[layers[-1].output].copy())
            losses.append(program[OWN_LOSS][:, 0].copy())
            tops.append([program[z].max(axis=0) for z in scores])
        top_scores = [np.stack(blocks).max(axis=0) for blocks in zip(*tops, strict=True)]
        return Answers(np.concatenate(outputs), np.concatenate(losses), top_scores)

    def _sweep_blocks(self, batch: Batch, with_loss: bool) -> float:
        """A large batch's blocks are dealt out to the cores, and their gradients added up."""
        blocks, examples = list(_blocks(batch)), len(batch[X])
        worthwhile = examples * self.network.weight_count // _FEWEST_PRODUCTS_IN_LANE
        count = max(1, min(_MOST_LANES, len(blocks), worthwhile))
        while len(self._lanes) < count:
            self._lanes.append(_Lane(self.network, self.tables, self._moving, self.dtype))

        def work(number: int) -> tuple[float, Array]:
            lane, loss, gradient = self._lanes[number], 0.0, np.zeros_like(self._gradient)
            with np.errstate(all="ignore"):
                for block in blocks[number::count]:
                    loss += lane.sweep(block, examples, with_loss)
                    gradient += lane.gradient
            return loss, gradient

        with _one_thread():
            others = _THREADS.map(work, range(1, count))
            losses, gradients = zip(work(0), *others, strict=True)
        self._gradient[:] = sum(gradients)
        return float(sum(losses))


class _Lane:
    """Forward and back, on shared parameters, into a gradient of its own."""

    def __init__(self, network: Network, tables: Batch, moving: Shapes, dtype: DTypeLike) -> None:
        self._network, self.tables, self._dtype = network, dict(tables), dtype
        self.gradient = _flatten(self.tables, {p.gradient: moving[p] for p in moving}, dtype)
        self._gradients = [table.gradient for table in reversed(moving)]
        self._programs: dict[tuple[int, int, bool], Program] = {}

    def sweep(self, block: Batch, examples: int, with_loss: bool) -> float:
        """For some of a batch's `examples`: their share of its gradient, and of its loss."""
        if (key := (len(block[X]), examples, with_loss)) not in self._programs:
            network, rows = self._network, len(block[X])
            sheet = network.graph(rows, examples).rules | network.backward(rows, examples)
            wanted = [*network.forward(rows), LOSS] if with_loss else [*network.forward(rows)]
            wanted += self._gradients
            self._programs[key] = _bind(sheet, self.tables, block, wanted, self._dtype)
        program = _run(self._programs[key], block)
        return float(program[LOSS][0, 0]) if with_loss else 0.0


def _one_thread() -> Any:
    """A block is too small for the matrix library's own threads, which stall on a busy machine."""
    return _libraries().limit(limits=1, user_api="blas")


def _flatten(tables: dict[Tensor, Array], shapes: Shapes, dtype: DTypeLike) -> Array:
    """One row that these tensors become views of, each column by column."""
    ends = np.cumsum([np.prod(shape) for shape in shapes.values()])
    row = np.zeros(ends[-1], dtype)
    for (table, shape), part in zip(shapes.items(), np.split(row, ends[:-1]), strict=True):
        view = part.reshape(shape, order="F")
        view[:] = tables.get(table, 0)
        tables[table] = view
    return row[np.newaxis]


def _bind(
    sheet: Sheet, tables: Batch, block: Batch, wanted: list[Tensor], dtype: DTypeLike
) -> Program:
    stand_ins = {table: np.empty(rows.shape, dtype) for table, rows in block.items()}
    return Program(sheet, {**tables, **stand_ins}, wanted, dtype)


def _run(program: Program, block: Batch) -> Program:
    for table, rows in block.items():
        program.feed(table, rows)
    program.run()
    return program


def _blocks(batch: Batch) -> Iterator[Batch]:
    for first in range(0, len(batch[X]), _BLOCK_ROWS):
        yield {table: rows[first : first + _BLOCK_ROWS] for table, rows in batch.items()}
