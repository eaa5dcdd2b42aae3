"""A formula's values along an axis. They are too many for a pencil, so they are floats."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from tracer.core.arrays import Array, Program
from tracer.core.operations import OPERATIONS
from tracer.core.tree import Axis, Cell, Dot, Fold, Formula, Op, Tensor, nodes, tensors_in
from tracer.lesson.lesson import Lesson
from tracer.nn.names import RATE, Quantity, X
from tracer.pages.scope import Scope
from tracer.refusal import Refusal
from tracer.steps.run import batch_tables, run_of
from tracer.train.batches import Batches
from tracer.train.fast_forward import MOST_MULTIPLICATIONS, MOST_UPDATES
from tracer.train.fit import Fit

UPDATES = "updates"
_HEIGHT = Tensor("the height")
_Read = Callable[[list[Quantity]], Iterator[list[float]]]


def heights(lesson: Lesson, formula: Formula, over: str, xs: Sequence[float]) -> list[float]:
    """The formula at each x, where `over` is a free name, a number of the network, or `updates`.

    Where it has no value, the height is not finite.
    """
    if swept := quantity_in(lesson, over):
        return surface(lesson, formula, [swept], [(x,) for x in xs])
    columns = {Tensor(over): np.array(xs, float).reshape(-1, 1)}
    reader = partial(_train, lesson, xs=xs) if over == UPDATES else None
    return _values(lesson, formula, columns, reader, len(xs))


def surface(
    lesson: Lesson, formula: Formula, swept: list[Quantity], places: Sequence[Sequence[float]]
) -> list[float]:
    """The formula at each place, which has a value for each of the network's `swept` numbers."""
    reader = partial(_sweep, lesson, swept=swept, places=places)
    return _values(lesson, formula, {}, reader, len(places))


def _values(
    lesson: Lesson, formula: Formula, columns: dict[Tensor, Array], read: _Read | None, count: int
) -> list[float]:
    """Names in `columns` have those values, the network's are `read`, and the rest stand still."""
    _check(formula)
    names = [table for table in tensors_in(formula) if table not in columns]
    moving = [table for table in names if read and moves(lesson, table)]
    for table in (table for table in names if table not in moving):
        columns[table] = np.array([[float(Scope(lesson).evaluate(table))]])
    with np.errstate(all="ignore"):
        if read and moving:
            rows = list(read([run_of(lesson).quantity(table.name) for table in moving]))
            columns |= zip(moving, np.hsplit(np.array(rows), len(moving)), strict=True)
        program = Program({_HEIGHT: formula}, columns, [_HEIGHT])
        program.run()
    return list(map(float, np.broadcast_to(program[_HEIGHT], (count, 1))[:, 0]))


def quantity_in(lesson: Lesson, name: str) -> Quantity | None:
    """The network's number of this name, if it is not a free name."""
    if not lesson.model:
        return Quantity.match(name)
    if run_of(lesson).tensor(name):
        return run_of(lesson).quantity(name)  # which refuses a whole matrix
    with suppress(Refusal):
        return run_of(lesson).quantity(name)
    return None


def moves(lesson: Lesson, table: Tensor) -> bool:
    """Whether the name follows the axis. One tied to an update, like `loss@3`, does not."""
    return "@" not in table.name and bool(quantity_in(lesson, table.name))


def _check(formula: Formula) -> None:
    for node in nodes(formula):
        if isinstance(node, Op) and node.op not in OPERATIONS:
            raise Refusal("=, <, > and d() cannot be drawn; plot a plain formula")
        if isinstance(node, Dot) or (isinstance(node, Fold) and node.axis is Axis.DOWN):
            raise Refusal("a plot takes single numbers; write products with * and sums with +")


class _Probe:
    """Some quantities of the pass on one batch. `tables` may be changed between readings."""

    def __init__(self, lesson: Lesson, tables: dict[Tensor, Array], cells: list[Cell]) -> None:
        network, size = lesson.network, _rows_of(tables)
        sheet = network.graph(size).rules | (network.backward(size) if network.loss else {})
        self.tables = tables | {RATE: np.array([[float(lesson.training.learning_rate)]])}
        self._cells = cells
        self._program = Program(sheet, self.tables, [cell.table for cell in cells])

    def read(self) -> list[float]:
        self._program.run()
        return [self._program[table][row, column] for table, row, column in self._cells]


def _rows_of(tables: dict[Tensor, Array]) -> int:
    return len(tables[X]) if X in tables else 1


def _sweep(
    lesson: Lesson,
    watched: list[Quantity],
    swept: list[Quantity],
    places: Sequence[Sequence[float]],
) -> Iterator[list[float]]:
    run = run_of(lesson)
    given = lesson.parameters | batch_tables(lesson, 0)
    tables = {table: np.array(rows, float) for table, rows in given.items()}
    probe = _Probe(lesson, tables, list(map(run.locate, watched)))
    cells = list(map(run.locate, swept))
    if lesson.network.products(lesson.batch_size) * len(places) > MOST_MULTIPLICATIONS:
        raise Refusal("this network is too large to work out at every point of the plot")
    for place in places:
        for (table, row, column), x in zip(cells, place, strict=True):
            probe.tables[table][row, column] = x
        yield probe.read()


def _train(lesson: Lesson, watched: list[Quantity], xs: Sequence[float]) -> Iterator[list[float]]:
    run, network = run_of(lesson), lesson.network
    if not network.loss:
        raise Refusal("this lesson has no target and no loss, so it cannot be updated")
    most = min(MOST_UPDATES, MOST_MULTIPLICATIONS // (network.weight_count * lesson.batch_size))
    if xs[-1] > most:
        raise Refusal(f"{xs[-1]:,.0f} updates are over the limit of {most:,} for this network")
    for quantity in watched:
        run.locate(quantity)  # refuses a name that this network lacks
    fit, batches, done = Fit(lesson), Batches(lesson), 0
    probes: dict[int, _Probe] = {}
    for update in map(int, xs):
        fit.advance(update - done)
        done, batch = update, batches.at(lesson.resume.updates + update)
        size = _rows_of(batch)
        if any((quantity.example or 1) > size for quantity in watched):
            yield [np.nan] * len(watched)  # an epoch's last batch may be short
        else:
            if size not in probes:  # the state is trained in place, so only the batch is refilled
                own = {table: rows.copy() for table, rows in batch.items()}
                probes[size] = _Probe(lesson, fit.state | own, [q.cell(size) for q in watched])
            for table, rows in batch.items():
                probes[size].tables[table][:] = rows
            yield probes[size].read()
