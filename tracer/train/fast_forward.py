"""Many updates at once, in floats, for when a pencil would take too long."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from threading import Lock

import numpy as np

from tracer.core.arrays import Array
from tracer.core.decimals import Pencil
from tracer.core.evaluate import Matrix
from tracer.core.held import ArrayMatrix
from tracer.core.tree import Tensor
from tracer.lesson.lesson import MOST_PRODUCTS, Lesson
from tracer.refusal import Refusal
from tracer.runtime.owner import remembered
from tracer.train.batches import Batches, entered
from tracer.train.fit import Fit

MOST_UPDATES = 1_000_000
MOST_MULTIPLICATIONS = 20_000_000_000
_ENTRY_COST = 4000  # in multiplications, about what its calls to numpy take


@dataclass(frozen=True)
class Trained:
    state: dict[Tensor, Array]
    losses: list[float]  # before each update
    lesson: Lesson

    def on_paper(self, exact: bool = False) -> dict[Tensor, Matrix]:
        if self.lesson.follows_table_rule:
            return {table: ArrayMatrix(rows) for table, rows in self.state.items()}
        enter = Decimal if exact else Pencil(self.lesson.digits).enter
        return {
            table: tuple(tuple(map(enter, row)) for row in rows.tolist())
            for table, rows in self.state.items()
        }


def fast_forward(lesson: Lesson, updates: int) -> Trained:
    return _fast_forward(lesson, updates, lesson.data_version)


@remembered(4)
def _furthest(lesson: Lesson, _version: object) -> tuple[Fit, list[float], Lock]:
    """The training so far and its losses, so that a later update goes on from an earlier one."""
    return Fit(lesson), [], Lock()


@remembered(4)
def _fast_forward(lesson: Lesson, updates: int, version: object) -> Trained:
    cost = lesson.network.products(lesson.batch_size) + _ENTRY_COST * len(lesson.model)
    if updates > (most := min(MOST_UPDATES, MOST_MULTIPLICATIONS // cost)):
        raise Refusal(f"{updates:,} updates are over the limit of {most:,} for this network")
    fit, losses, busy = _furthest(lesson, version)
    with busy:
        if fit.updates > updates:
            fit, losses = Fit(lesson), []
        fit.advance(updates - fit.updates, losses)
        state, losses = {table: rows.copy() for table, rows in fit.learnt.items()}, losses.copy()
    if not all(np.isfinite(rows).all() for rows in state.values()):
        raise Refusal(
            f"training diverges within {updates:,} updates: the numbers grow without bound; "
            "lower the learning rate"
        )
    return Trained(state, losses, lesson)


def data_batch(lesson: Lesson, update: int) -> dict[Tensor, Matrix]:
    """The rows and masks that training uses after this many updates, as they go on paper."""
    return _data_batch(lesson, update, lesson.data_version)


@remembered(8)
def _data_batch(lesson: Lesson, update: int, _version: object) -> dict[Tensor, Matrix]:
    if lesson.network.products(lesson.batch_size) > MOST_PRODUCTS:
        raise Refusal(
            f"a batch of {lesson.batch_size:,} rows is over the paper's limit of {MOST_PRODUCTS:,} "
            "products; set a batch_size, or trace one row with a `row` page"
        )
    batch = Batches(lesson).at(lesson.resume.updates + update)
    return {table: entered(rows, lesson.digits) for table, rows in batch.items()}
