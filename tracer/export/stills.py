"""Which figures a printed page shows, and where. The screen has one for each step; paper cannot."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import prod

from tracer.content.blocks import Paragraph, Rows, Span
from tracer.content.figures import Equation, Figure, Grid
from tracer.content.network import Picture
from tracer.core.evaluate import Matrix
from tracer.core.numbers import pretty
from tracer.core.tree import Tensor
from tracer.export.entry_givens import entry_tables, model_graph, model_numbers
from tracer.export.givens import (
    batch_table,
    network_picture,
    weight_tables,
    work_start,
)
from tracer.pages.figures.matrices import tensor_grid
from tracer.pages.figures.network import Moment
from tracer.pages.kinds.trace import TracePage
from tracer.pages.kinds.work import WorkPage
from tracer.pages.page import Page
from tracer.pages.worked import WorkedPage

MOST_LISTED = 200  # numbers in a table of what is given


class Stills:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._last_seen: dict[tuple[type, str], tuple[int, Figure]] = {}
        if not isinstance(page, WorkedPage):
            # A figure that grows step by step is printed once, when it is complete.
            for index in page.body or range(len(page)):
                for figure in page.figures(index):
                    title = "" if isinstance(figure, Picture) else figure.title
                    seen = self._last_seen.get(key := (type(figure), title))
                    self._last_seen[key] = seen if seen and seen[1] == figure else (index, figure)

    def before(self, steps: range) -> Iterator[Figure | Rows | Paragraph]:
        """What the working starts from."""
        page = self._page
        if steps.start != page.body.start:
            return
        if isinstance(page, TracePage):
            update, lesson = page.updates[0], page.lesson
            moment = Moment(page.wording, page.run.written(update))
            if lesson.model:
                yield from model_graph(page, moment, update)
            else:
                yield network_picture(lesson, update)
            if lesson.batch_size * lesson.input_count <= MOST_LISTED:
                yield from batch_table(lesson, update)
            if lesson.model:
                yield from entry_tables(page, _listed(model_numbers(page, update)))
            elif lesson.network.weight_count <= MOST_LISTED:
                yield from weight_tables(lesson, update)
            else:
                yield from (moment.weights(layer) for layer in lesson.dense.layers)
        elif isinstance(page, WorkPage):
            yield from entry_tables(page, _listed(work_start(page)))

    def after(self, steps: range) -> Iterator[Figure]:
        """What it has come to."""
        page, last = self._page, steps[-1]
        if not isinstance(page, WorkedPage):
            yield from (figure for index, figure in self._last_seen.values() if index in steps)
        elif isinstance(page, TracePage) and page.lesson.model and last == page.body.stop - 1:
            yield from model_graph(page, page.moment(last), page.updates[-1])
        elif self._ends_a_matrix(page, last):
            yield _finished(page, last)
        elif isinstance(page, TracePage) and last == page.body.stop - 1:
            moment = replace(page.moment(last), step=None, tones={})
            if moment.phase == "update":
                yield from (moment.weights(layer) for layer in page.lesson.dense.layers)
            else:
                yield moment.picture()

    def _ends_a_matrix(self, page: WorkedPage, index: int) -> bool:
        if isinstance(page, TracePage) and page.spec.view == "network":
            return False
        if not (found := page.stretch_at(index)):
            return False
        stretch, start = found
        shape = stretch.worked.shapes[stretch.tables[0]]
        is_last_row = shape != (1, 1) and stretch.row in (None, shape[0] - 1)
        return is_last_row and index == start + len(stretch) - 1


def _listed(given: Mapping[Tensor, Matrix]) -> Mapping[Tensor, Matrix]:
    return given if sum(len(rows) * len(rows[0]) for rows in given.values()) <= MOST_LISTED else {}


def _finished(page: WorkedPage, index: int) -> Grid:
    """The matrix that a step completes: all of it, where the screen has one plane of a stack."""
    line = page[index].line
    assert line
    table, worked = line.step.cell.table, line.step.working.worked
    layout, shown = worked.shapes[table], page.figures(index)
    for grid in (figure.result for figure in shown if isinstance(figure, Equation)):
        if prod(grid.shape) == prod(layout):
            return _unlit(grid)
    return tensor_grid(layout, table, lambda cell: Span(pretty(worked[cell])), lambda *_: None)


def _unlit(grid: Grid) -> Grid:
    return replace(grid, cell=lambda row, column: Span(grid.cell(row, column).text), frame=None)
