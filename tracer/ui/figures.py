"""Which figures go with the reader's step, given how they like to see it."""

from __future__ import annotations

from dataclasses import replace

from tracer.content.blocks import Span
from tracer.content.figures import Equation, Figure, Grid
from tracer.pages.figures.contributions import contributions
from tracer.pages.kinds.trace import TracePage
from tracer.pages.page import Page
from tracer.pages.worked import Question
from tracer.ui.cursor import Cursor, Habits


def figures_at(cursor: Cursor) -> tuple[Figure, ...]:
    question, page = cursor.question, cursor.page
    index = question.steps.start if question else cursor.index
    hidden = isinstance(question, Question)
    figures = _figures_of(page, index, hidden, cursor.habits)
    if not (before := cursor.before):
        return figures
    old = _figures_of(before, before.index_of(page.place(index)), hidden, cursor.habits)
    return tuple(map(_with_changes, figures, old)) if len(old) == len(figures) else figures


def _figures_of(page: Page, index: int, hidden: bool, habits: Habits) -> tuple[Figure, ...]:
    if not isinstance(page, TracePage):
        return page.figures(index, hidden)
    line = page[index].line
    wants_largest = line and habits.largest_first and not hidden
    if line and wants_largest and (grid := contributions(line.step.working, page.wording)):
        return (grid,)
    if matrices := page.matrices(index, habits.view or page.spec.view, hidden):
        beside = [page.moment(index, hidden).picture()] if page.lesson.layers else []
        return matrices.figure(), *beside
    if page.spec.view == "network":
        return page.figures(index, hidden)
    return page.moment(index, hidden).figures()


def _with_changes(figure: Figure, old: Figure) -> Figure:
    """Cells that the last edit changed are marked."""
    if isinstance(figure, Equation) and isinstance(old, Equation) and figure.title == old.title:
        pairs = zip(figure.terms, old.terms, strict=False)
        terms = (term._replace(grid=_marked(term.grid, was.grid)) for term, was in pairs)
        return replace(figure, terms=tuple(terms))
    return _marked(figure, old) if isinstance(figure, Grid) and isinstance(old, Grid) else figure


def _marked(figure: Grid, old: Grid) -> Grid:
    if figure.shape != old.shape:
        return figure

    def cell(row: int, column: int) -> Span:
        span = figure.cell(row, column)
        is_changed = span.tone in ("plain", "strong") and span.text != old.cell(row, column).text
        return Span(span.text, "changed") if is_changed else span

    return replace(figure, cell=cell)
