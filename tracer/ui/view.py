"""The words around the paper: the title, the sentence under the live line, and the bar."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span, text_of
from tracer.notation.typeset import inline
from tracer.pages.at_hand import at_hand
from tracer.pages.kinds.trace import TracePage
from tracer.pages.worked import Question, WorkedPage
from tracer.render.terminal.lines import gap, spread, width_of, wrap
from tracer.steps.drift import drift
from tracer.steps.run import Value
from tracer.steps.words import capital
from tracer.ui.cursor import Cursor
from tracer.ui.modes import Mode
from tracer.ui.panes import Pane
from tracer.ui.paper import GUTTER
from tracer.ui.reader import Reader


def title_line(title: str, width: int, *choices: Prose) -> Prose:
    """The title in full if it can be, with the first of the `choices` that fits beside it."""
    room = width - cell_len(title) - 4
    right = next((choice for choice in choices if width_of(choice) <= room), ())
    return spread((gap(1), Span(title, "strong")), (*right, gap(1)), width)


def lesson_title(title: str, reader: Reader, width: int) -> Prose:
    page, document = reader.page, reader.document
    flags = [
        f"variant {document.variant}" if document.variant else "",
        "edited" if reader.edits.history and not document.variant else "",
        "practice" if reader.quiz.asking else "",
    ]
    marks = tuple(Span(f"  {flag}", "changed") for flag in flags if flag)
    dots = [
        Span(f"  ● {capital(phase)}", "result")
        if phase == page[reader.cursor.index].phase
        else Span(f"  ○ {capital(phase)}", "soft")
        for phase in (page.phases if isinstance(page, TracePage) else ())
    ]
    live = (dot for dot in dots if dot.tone == "result")
    return title_line(title, width, (*marks, *dots), (*marks, *live), marks)


def page_title(reader: Reader) -> str:
    where = "" if reader.is_aside else f"{reader.number + 1}/{len(reader.page_cache)}  "
    return (where + reader.page.title).strip()


def remark(reader: Reader, mode: Mode, width: int, panes: Sequence[Pane]) -> list[Prose]:
    """What hangs under the live line: a notice, a question, or its sentence and its formula."""
    cursor, width = reader.cursor, width - GUTTER
    message = mode.message()
    said = reader.notice or message or _sentence(cursor)
    if mode.covers_paper:
        return wrap(said, width + GUTTER)
    if isinstance(question := cursor.question, Question) and not reader.mode:
        spots = {cell for pane in panes for cell in pane.spots}
        said += at_hand(question, spots, (text_of(line) for pane in panes for line in pane.lines))
    lines = wrap(said, width) if width_of(said) else []
    formula = cursor.page[cursor.index].formula
    if formula and cursor.shows_symbols and not (message or cursor.fold(cursor.index)):
        symbols = (Span(inline(formula), "formula"),)
        if lines and width_of((*lines[-1], *symbols)) + 3 <= width:
            lines[-1] += (gap(3), *symbols)
        else:
            lines += wrap(symbols, width)[:2]
    return [(gap(GUTTER) if k else Span("╰ ", "soft"), *line) for k, line in enumerate(lines)]


def _sentence(cursor: Cursor) -> Prose:
    if cursor.fold(cursor.index):
        return (Span("Every product here has a 0 in it, so every one is 0. Press o to see them."),)
    if drifted := _drift(cursor):
        return (Span(capital(drifted) + ".", "bad"),)
    return (Span(cursor.page[cursor.index].why),)


def _drift(cursor: Cursor) -> str | None:
    """With exact values on show, a written one that is far from its own is pointed out."""
    page, line = cursor.page, cursor.page[cursor.index].line
    if not (cursor.habits.exact and isinstance(page, WorkedPage) and line and line.step.completes):
        return None
    exact = page.exact(page.place(cursor.index).update, line.step.cell)
    return drift(line.name or "this", Value(line.step.result, exact), page.lesson.digits)


def bar_room(steps: int, width: int) -> int:
    return max(1, width - len(f" step {steps:,} of {steps:,} "))


def progress_bar(cursor: Cursor, width: int) -> Prose:
    """It is drawn over the foot of the paper's frame."""
    steps, index = len(cursor.page), cursor.index
    count = Span(f" step {index + 1:,} of {steps:,} ", "soft")
    more = Span(" ↓ more " if cursor.unread or cursor.scroll < 0 else "", "term")
    room = width - width_of((more, count))
    done = min(room, round((index + 1) / steps * bar_room(steps, width)))
    return Span("━" * done, "result"), Span("─" * (room - done), "frame"), more, count
