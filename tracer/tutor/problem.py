"""The passes that a set of questions is about, and what depends on what in them."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from decimal import Decimal
from functools import cache, lru_cache

from tracer.core.evaluate import Pass, Walk
from tracer.core.shapes import shape_of
from tracer.core.tree import Cell, Dot, Fold, Forms, Formula, Gather, Op, Tensor
from tracer.lesson.lesson import Lesson
from tracer.nn.layers.layer import RESULT, part_of
from tracer.pages.scope import Scope
from tracer.pages.worked import Spot
from tracer.runtime.owner import remembered
from tracer.steps.run import Run, first_written, is_by_pencil
from tracer.tutor.rerun import Change, Rerun, Rule, contestants

Passes = Callable[[int, bool], Pass[Decimal]]  # by update, and whether exact

_MOST_PRODUCTS, _MOST_PASSES = 1000, 4
_MOST_PRODUCTS_REDONE = 20_000


class Problem:
    """A network through its updates, or a page of work. Its questions share their reruns."""

    def __init__(
        self, lesson: Lesson, passes: Passes, products: int = 0, borrowed: Sequence[Tensor] = ()
    ) -> None:
        self.lesson, self.passes, self._products = lesson, passes, products
        self.borrowed = borrowed  # the tables of a page of work that are the network's
        self._chain = lru_cache(8 if products > _MOST_PRODUCTS else 256)(self._new_chain)
        self.operands = cache(self._operands)
        self.widened = lru_cache(256)(self._widened)

    def is_large(self, update: int) -> bool:
        """Whether so much lies behind this pass that only the likeliest workings can be tried."""
        passes = update + 1 if is_by_pencil(self.lesson, update) else 1
        return passes > _MOST_PASSES or self._products * passes > _MOST_PRODUCTS

    @property
    def is_vast(self) -> bool:
        """Whether a student can only have worked from the written numbers that a cell reads."""
        return self._products > _MOST_PRODUCTS_REDONE and self.lesson.follows_table_rule

    def rerun(self, change: Change, update: int, exact: bool = False) -> Rerun:
        chain = self._chain(change, exact)
        if update not in chain:
            before = None
            if is_by_pencil(self.lesson, update):
                before = self.rerun(change, update - 1, exact)
                before.finish()
            chain[update] = Rerun(self.passes(update, exact), update, change, before)
        return chain[update]

    def _new_chain(self, change: Change, exact: bool) -> dict[int, Rerun]:
        return {}

    def _operands(self, spot: Spot) -> list[Spot]:
        """What the paper reads to work this cell out."""
        update, cell = spot
        worked = self._written(update)
        if cell.table not in worked.sheet:
            return []
        reader = _Reader(worked)
        reader.evaluate(worked.sheet[cell.table], cell.row, cell.column)
        return [first_written(self.lesson, self._written, update, read) for read in reader.cells]

    def _written(self, update: int) -> Pass[Decimal]:
        return self.passes(update, False)

    def behind(self, spot: Spot, stops: Container[Spot] = ()) -> set[Spot]:
        """The cell and all that it rests on, going no further back than any of the `stops`."""
        found, waiting = {spot}, [spot]
        while waiting:
            for operand in self.operands(waiting.pop()):
                if operand not in found:
                    found.add(operand)
                    if operand not in stops:
                        waiting.append(operand)
        return found

    def _widened(self, rule: Rule, spots: frozenset[Spot]) -> frozenset[Spot]:
        """With the cells of a layer that only this wrong rule reads, such as those under a mask."""
        found, waiting = set(spots), [spot for spot in spots if spot[1].table.phase != "update"]
        while waiting:
            update, cell = spot = waiting.pop()
            worked = self._written(update)
            if not any(map(_is_inner, worked.links.sources.get(cell.table, ()))):
                continue
            reader = _Reader(worked)
            reader.evaluate(rule(worked, cell) or worked.sheet[cell.table], cell.row, cell.column)
            usual = self.operands(spot) if spot in spots else ()
            for read in ((update, x) for x in reader.cells if _is_inner(x.table)):
                if read not in found and read not in usual:
                    found.add(read)
                    waiting.append(read)
        return frozenset(x for x in found if x in spots or rule(self._written(x[0]), x[1]))

    def order(self, spot: Spot) -> tuple[int, ...]:
        """Sorts cells as they are worked out."""
        update, (table, row, column) = spot
        return update, self._written(update).links.position.get(table, -1), row, column


@remembered(4)
def of_run(run: Run) -> Problem:
    products = run.network.weight_count * run.lesson.batch_size
    if run.lesson.model:  # a long chain may have few weights
        paper = run.written()
        products = max(products, sum(rows * columns for rows, columns in paper.shapes.values()))
    return Problem(run.lesson, lambda k, exact: (run.exact if exact else run.written)(k), products)


@remembered(16)
def of_scope(scope: Scope) -> Problem:
    borrowed = [table for table in scope.written.given if table.name not in scope.own]
    return Problem(scope.lesson, lambda _, x: scope.exact if x else scope.written, 0, borrowed)


def _is_inner(table: Tensor) -> bool:
    return (part := part_of(table)) is not None and part.kind != RESULT


class _Reader(Walk[None]):
    """The walk that only notes which cells it meets."""

    def __init__(self, worked: Pass[Decimal]) -> None:
        self.shapes, self._worked = worked.shapes, worked
        self.cells: dict[Cell, None] = {}

    def number(self, value: Decimal) -> None:
        pass

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> None:
        self.cells[Cell(table, row, column)] = None

    def apply(self, node: Op | Fold | Gather, operands: Sequence[None]) -> None:
        pass

    def dot(self, node: Dot, row: int, column: int) -> None:
        for k in range(shape_of(node.left, self.shapes)[1]):
            self.evaluate(node.left, row, k)
            self.evaluate(node.right, k, column)

    def kept(self, node: Fold, index: int) -> Sequence[int]:
        return self._worked.kept(node, index)

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        if isinstance(formula, Forms) and (windows := contestants(formula)):
            for k in range(shape_of(windows, self.shapes)[1]):
                self.evaluate(windows, row, k)
            self.evaluate(formula.cases[True].form, row, column)  # what a loser would have had
        return self._worked.form(formula, row, column)
