"""A trace as an outline that opens: block, entry, tensor, row, cell, and the terms of its sum."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

from tracer.content.blocks import Line
from tracer.core.held import largest_first
from tracer.core.numbers import pretty
from tracer.core.tree import Axis, Cell, Tensor
from tracer.notation.typeset import inline
from tracer.pages.figures.matrices import row_names, size_of
from tracer.pages.kinds.trace import TracePage
from tracer.refusal import counted
from tracer.steps.words import capital
from tracer.steps.working import Step

MOST_LISTED = 20
T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class Item:
    """It opens into the items `inside` it, or else goes to a `step`.

    Of the `count` that it has, it may list only some. `nth` makes any of them.
    """

    name: str
    detail: str = ""
    inside: Callable[[], list[Item]] | None = None
    step: tuple[TracePage, int] | None = None
    is_current: bool = False
    count: int = 0
    nth: Callable[[int], Item] | None = None
    order: str = ""  # how those that are listed were chosen


def outline(pages: Iterable[TracePage], here: TracePage, index: int) -> Item:
    place = here.place(here.pictured(index))
    passes = (
        _Pass(page, update, place.cell if (page, update) == (here, place.update) else None)
        for page in pages
        for update in page.updates
    )
    return Item("Outline", inside=lambda: [item for each in passes for item in each.blocks()])


def terms_of(page: TracePage, update: int, cell: Cell) -> Item:
    return _Pass(page, update, None).cell(cell)


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


class _Pass:
    def __init__(self, page: TracePage, update: int, current: Cell | None) -> None:
        self._page, self._update, self._current = page, update, current
        self._worked = page.run.written(update)

    @cached_property
    def _blocks(self) -> dict[str, str]:
        """Each entry's. A heading holds until the next."""
        blocks, block = {}, ""
        for name, keys in self._page.lesson.captions.items():
            block = blocks[name] = keys.block or block
        return blocks

    def _block_of(self, table: Tensor) -> str:
        if table.layer and self._page.lesson.layers:
            return self._page.wording.say("{Room} {n}", n=table.layer)
        return self._blocks.get(self._page.entry_of(table, self._update), "")

    def _holds(self, tables: Sequence[Tensor]) -> bool:
        return bool(self._current and self._current.table in tables)

    def blocks(self) -> list[Item]:
        stretches = (x for x in self._page.stretches.values() if x.worked is self._worked)
        tables = dict.fromkeys(table for stretch in stretches for table in stretch.tables)
        first = f"Update {self._update + 1}" * (len(self._page.updates) > 1)
        return [
            Item(
                " · ".join(filter(None, (first, capital(phase), block))),
                counted(len(own), "table"),
                partial(self._entries, own),
                is_current=self._holds(own),
            )
            for (phase, block), own in _grouped(
                tables, lambda x: (x.phase, self._block_of(x))
            ).items()
        ]

    def _entries(self, tables: list[Tensor]) -> list[Item]:
        if self._page.lesson.layers:
            return list(map(self._table, tables))
        return [
            self._table(own[0])
            if len(own) == 1
            else Item(
                inline(Tensor("d" * (own[0].phase == "backward") + name)),
                f"{counted(len(own), 'table')}  {self._page.formula_of(name)}",
                partial(list, map(self._table, own)),
                is_current=self._holds(own),
            )
            for name, own in _grouped(
                tables, lambda x: self._page.entry_of(x, self._update)
            ).items()
        ]

    def _table(self, table: Tensor) -> Item:
        rows, _ = layout = self._worked.shapes[table]
        if layout == (1, 1):
            return self.cell(Cell(table))
        if 1 in layout:
            item = self._line(table, Axis.ACROSS if rows == 1 else Axis.DOWN, 0)
        else:
            row = partial(self._line, table, Axis.ACROSS)
            listed = partial(self._some, row, range(min(rows, MOST_LISTED)), table, 1)
            item = Item("", inside=listed, count=rows, nth=row, order="the first")
        detail = f"{size_of(table, layout)}  {self._page.formula_of(table.name)}"
        return replace(item, name=inline(table), detail=detail, is_current=self._holds([table]))

    def _some(
        self, make: Callable[[int], Item], listed: Iterable[int], table: Tensor, side: int
    ) -> list[Item]:
        """With the one that the reader is at, whatever else is listed."""
        current = self._current if self._holds([table]) else None
        own = [(current.row, current.column)[side - 1]] if current else []
        return [make(k) for k in dict.fromkeys([*listed, *own])]

    def _line(self, table: Tensor, axis: Axis, index: int) -> Item:
        count = self._worked.shapes[table][axis]
        # A row of a weight's gradient is as long to work out as it is wide.
        is_ranked = count > MOST_LISTED and not table.is_parameter

        def cell(k: int) -> Item:
            return self.cell(Cell(table, *((index, k) if axis is Axis.ACROSS else (k, index))))

        def cells() -> list[Item]:
            listed: Iterable[int] = range(min(count, MOST_LISTED))
            if is_ranked:
                listed = largest_first([self._worked.line(table, axis, index)], MOST_LISTED)
            return self._some(cell, listed, table, axis + 1)

        label = self._page.captions.labels(table, 0) or row_names(table)
        return Item(
            f"row {index + 1}",
            label(index) if label else "",
            cells,
            is_current=self._holds([table]) and bool(self._current and self._current.row == index),
            count=count,
            nth=cell,
            order="the largest" if is_ranked else "the first",
        )

    def cell(self, cell: Cell) -> Item:
        page, spot = self._page, (self._update, cell)
        label = page.captions.labels(cell.table, 1)
        name = page.name(*spot) or page.describe(cell)
        value = "?" if spot in page.asked else pretty(self._worked[cell])
        item = Item(name, f"{value}  {label(cell.column) if label else ''}")
        item = replace(item, is_current=cell == self._current)
        if not (steps := page.steps_of(*spot)):
            return replace(item, inside=list)
        if len(steps) <= MOST_LISTED or spot in page.asked:
            return replace(item, step=(page, steps[-1]))
        return replace(item, inside=partial(self._terms, steps), order="the largest terms")

    def _terms(self, steps: range) -> list[Item]:
        last = self._page[steps[-1]].line
        assert last
        working = last.step.working

        def item(step: Step) -> Item:
            read = (self._called(self._worked.home(x.cell)) for x in step.operands if x.cell)
            detail = "its last line" if step.completes else "  ".join(read)
            return Item(Line(step, "").text, detail, step=(self._page, steps[step.line]))

        return [item(working[line]) for line in (*working.largest_terms(MOST_LISTED - 1), -1)]

    def _called(self, cell: Cell) -> str:
        label = self._page.captions.labels(cell.table, 1)
        name = self._page.name(self._update, cell) or self._page.describe(cell)
        return f"{name} ({label(cell.column)})" if label else name
