"""Training in floats, by the same rules that the paper shows."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

from tracer.core.arrays import Array, Program
from tracer.core.tree import Sheet, Tensor
from tracer.nn.model import Model
from tracer.nn.names import LOSS, OWN_LOSS, X
from tracer.nn.optimisers import Training
from tracer.runtime.owner import MOST_THREADS, runtime
from tracer.train.update import Update, parts_of

Batch = Mapping[Tensor, Array]

# A block of rows is still in the processor's cache when the backward pass comes for it.
_BLOCK_ROWS = 512
_MOST_LANES = min(os.cpu_count() or 1, MOST_THREADS)
_FEWEST_PRODUCTS_IN_LANE = 5_000_000
_libraries = cache(ThreadpoolController)


class Answers(NamedTuple):
    """A row of `outputs` and one loss for each example, and how many ReLU units none wakes.

    Where the loss is an author's own formula, an example has the loss of its whole batch.
    """

    outputs: Array
    losses: Array
    dead: int


class _Answering(NamedTuple):
    program: Program
    output: Tensor | None
    loss: Tensor
    relu_scores: list[Tensor]


class Trainer:
    """A model's numbers in floats. `tables` holds its parameters, constants and memory."""

    def __init__(
        self,
        network: Model,
        training: Training,
        start: Mapping[Tensor, ArrayLike],
        updates: int = 0,
        dtype: DTypeLike = np.float64,
    ) -> None:
        self.network, self.updates, self.dtype = network, updates, dtype
        self.tables = {table: np.array(rows, dtype) for table, rows in start.items()}
        self._moving = network.moving(training)
        self._update = Update(self._moving, training, self.tables, dtype)
        self._lanes = [_Lane(network, self.tables, self._moving, self._update.gradient)]
        # Lanes only add up independent rows, so their mean is one division for all the gradients.
        self._takes_mean = network.has_independent_rows and network.reduction == "mean"
        self._rows = np.zeros((), dtype)
        self._answering: dict[int, _Answering] = {}

    @property
    def is_finite(self) -> bool:
        update = self._update
        return all(np.isfinite(row).all() for row in (update.parameters, *update.memory))

    def step(self, batch: Batch) -> float:
        """One update on a batch (inputs, targets and any masks). Returns the loss before it."""
        with np.errstate(all="ignore"):
            return self.learn(batch, with_loss=True)

    def learn(self, batch: Batch, with_loss: bool = False) -> float:
        """The bare update, for a loop: the loss is 0 unless asked for, and numpy may warn."""
        rows = len(batch[X]) if batch else 1
        if rows <= _BLOCK_ROWS or not self.network.has_independent_rows:
            loss = self._lanes[0].sweep(batch, rows, with_loss)
        else:
            loss = self._sweep_blocks(batch, with_loss)
        if self._takes_mean:
            self._rows.fill(rows)
            np.divide(self._update.gradient, self._rows, self._update.gradient)
            loss /= rows
        self.updates += 1
        self._update.run(self.updates)
        return loss

    def flush(self) -> None:
        """Zero the memory that has faded to nothing: processors crawl on the very least floats."""
        for row in self._update.memory:
            row[np.abs(row) < np.finfo(row.dtype).tiny * 1e6] = 0

    def answer(self, rows: Batch, batch_size: int) -> Answers:
        """The forward pass and the losses, with nothing silenced.

        A model that may mix its rows takes them in order, `batch_size` at a time.
        """
        size = _BLOCK_ROWS if self.network.has_independent_rows else batch_size
        with np.errstate(all="ignore"), _one_thread():
            outputs, losses, tops = zip(*map(self._answer, _blocks(rows, size)), strict=True)
        dead = sum(int(np.sum(np.max(blocks, axis=0) <= 0)) for blocks in zip(*tops, strict=True))
        return Answers(np.concatenate(outputs), np.concatenate(losses), dead)

    def _answer(self, block: Batch) -> tuple[Array, Array, list[Array]]:
        if (rows := len(block[X]) if block else 1) not in self._answering:
            network = self.network.without_dropout()
            sheet, output = network.graph(rows).rules, network.prediction(rows)
            loss, scores = OWN_LOSS if OWN_LOSS in sheet else LOSS, network.relu_scores()
            wanted = [loss, output, *scores] if output else [loss]
            program = _bind(sheet, self.tables, block, wanted, self.dtype)
            self._answering[rows] = _Answering(program, output, loss, scores)
        program, output, loss, scores = self._answering[rows]
        _run(program, block)
        outputs = program[output].copy() if output else np.empty((rows, 0))
        losses = np.full(rows, program[loss][:, 0])
        return outputs, losses, [program[z].max(axis=0) for z in scores]

    def _sweep_blocks(self, batch: Batch, with_loss: bool) -> float:
        """A large batch's blocks are dealt out to the cores, and their gradients added up."""
        blocks, examples = list(_blocks(batch, _BLOCK_ROWS)), len(batch[X])
        worthwhile = examples * self.network.weight_count // _FEWEST_PRODUCTS_IN_LANE
        count = max(1, min(_MOST_LANES, len(blocks), worthwhile))
        while len(self._lanes) < count:
            own = np.zeros_like(self._update.gradient)
            self._lanes.append(_Lane(self.network, self.tables, self._moving, own))

        def work(number: int) -> tuple[float, Array]:
            lane, loss, gradient = self._lanes[number], 0.0, np.zeros_like(self._update.gradient)
            with np.errstate(all="ignore"):
                for block in blocks[number::count]:
                    loss += lane.sweep(block, len(block[X]), with_loss)
                    gradient += lane.gradient
            return loss, gradient

        with _one_thread():
            others = runtime().threads.map(work, range(1, count))
            losses, gradients = zip(work(0), *others, strict=True)
        self._update.gradient[:] = sum(gradients)
        return float(sum(losses))


class _Lane:
    """Forward and back, on shared parameters, into a gradient of its own."""

    def __init__(self, network: Model, tables: Batch, moving: list[Tensor], into: Array) -> None:
        shapes = {table.gradient: tables[table].shape for table in moving}
        self._network, self.gradient = network, into
        self._tables = {**tables, **parts_of(into, shapes)}
        self._gradients = list(reversed(shapes))
        self._programs: dict[tuple[int, bool], Program] = {}

    def sweep(self, block: Batch, rows: int, with_loss: bool) -> float:
        """The block's gradient and loss. Where rows are independent, the totals of their own."""
        if (key := (rows, with_loss)) not in self._programs:
            network, dtype = self._network, self.gradient.dtype
            examples = 1 if network.has_independent_rows else rows
            sheet = network.graph(rows, examples).rules | network.backward(rows, examples)
            wanted = [LOSS, *self._gradients] if with_loss else self._gradients
            self._programs[key] = _bind(sheet, self._tables, block, wanted, dtype)
        program = _run(self._programs[key], block)
        return float(program[LOSS].sum()) if with_loss else 0.0


def _one_thread() -> Any:
    """A block is too small for the matrix library's own threads, which stall on a busy machine."""
    return _libraries().limit(limits=1, user_api="blas")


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


def _blocks(batch: Batch, size: int) -> Iterator[Batch]:
    """A model with no examples has an empty batch, which is one block."""
    for first in range(0, len(batch[X]) if batch else 1, size):
        yield {table: rows[first : first + size] for table, rows in batch.items()}
