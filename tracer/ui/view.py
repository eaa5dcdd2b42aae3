"""Drawing the reader's state: the figures, the paper, the sentence and the keys."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tracer.content.blocks import OPERAND_TONES, Prose, Span
from tracer.content.figures import Figure, Grid, Plot
from tracer.content.graph import GraphFigure
from tracer.content.network import Picture
from tracer.core.tree import Formula
from tracer.notation.typeset import inline
from tracer.pages.figures.contributions import contributions
from tracer.pages.kinds.trace import TracePage
from tracer.pages.page import Page
from tracer.pages.worked import WorkedPage
from tracer.render.terminal import draw_figures
from tracer.render.terminal.lines import gap, spread, width_of, wrap
from tracer.steps.drift import drift
from tracer.steps.run import Value
from tracer.steps.words import capital, speak
from tracer.ui import moving
from tracer.ui.chrome import BOX_MARGIN, Hint, add_keys, bar, box, title_line
from tracer.ui.graph_pane import graph_title, rows_on_top
from tracer.ui.modes import CARET
from tracer.ui.paper import Paper, PaperLine
from tracer.ui.reader import Reader
from tracer.ui.scene import Screenful

NARROWEST_WITH_FIGURES = 70
_WIDEST_PAPER, _WIDEST_PROSE = 68, 100
_ROWS_AROUND_PANES, _TALL_PANE = 3, 24


class ReaderView:
    def __init__(
        self, reader: Reader, width: int, height: int, press: Callable[[str], object]
    ) -> None:
        self.reader, self.cursor, self.page = reader, reader.cursor, reader.page
        self.width, self.height, self.press = width, height, press
        self.beat, self.question = self.page[self.cursor.index], self.cursor.question
        self.index = self.question.steps.start if self.question else self.cursor.index
        self.screen = Screenful(backward=self.beat.phase == "backward")
        self.equation: Formula | None = None

    def draw(self) -> Screenful:
        self.screen.lines.append(self._title())
        said = wrap(self._sentence(), self.width - 2)[: self.height // 4]
        last = [self._entry()] if self._entry() else wrap(self._formula(), self.width - 2)[:2]
        # Three lines are kept for these. Any more are borrowed from the panes.
        below = [*said, *[()] * (3 - len(said) - len(last)), *last]
        self._add_panes(self.height - _ROWS_AROUND_PANES - len(below))
        self.screen.lines += [(gap(1), *line) for line in below]
        self._add_progress()
        add_keys(self.screen, self._hints(), self.width, self.press)
        return self.screen

    def _title(self) -> Prose:
        reader, page = self.reader, self.page
        flags = [
            f"variant {reader.document.variant}" if reader.document.variant else "",
            "edited" if reader.edits.history and not reader.document.variant else "",
            "practice" if reader.quiz.asking else "",
        ]
        marks = tuple(Span(f"{flag}  ", "changed") for flag in flags if flag)
        phases = page.phases if isinstance(page, TracePage) else ()
        dots = [
            Span(f"  ● {capital(phase)}", "result")
            if phase == self.beat.phase
            else Span(f"  ○ {capital(phase)}", "soft")
            for phase in phases
        ]
        live = (dot for dot in dots if dot.tone == "result")
        return title_line(
            reader.document.title, self.width, (*marks, *dots), (*marks, *live), marks
        )

    def _figures(self, height: int) -> tuple[Figure, ...]:
        if self.reader.mode and (picked := self.reader.mode.figures()):
            return picked
        figures = self._figures_of(self.page, self.index, height)
        if before := self.cursor.before:
            old = self._figures_of(before, before.index_of(self.page.place(self.index)), height)
            return tuple(map(_with_changes, figures, old)) if len(old) == len(figures) else figures
        return figures

    def _figures_of(self, page: Page, index: int, height: int) -> tuple[Figure, ...]:
        habits, hidden = self.reader.habits, bool(self.question)
        if not isinstance(page, TracePage):
            return page.figures(index, hidden)
        line = page[index].line
        wants_largest = line and habits.largest_first and not hidden
        if line and wants_largest and (grid := contributions(line.step.working, page.wording)):
            return (grid,)
        if matrices := page.matrices(index, habits.view or page.spec.view, hidden):
            self.equation = matrices.equation
            return tuple(matrices.grids())
        moment = page.moment(index, hidden)
        return page.figures(index, hidden) if page.spec.view == "network" else moment.figures()

    def _add_panes(self, height: int) -> None:
        figures, width, reader = self._figures(height - 2), self.width, self.reader
        words = self.page.lesson.words
        is_picking = reader.mode and reader.mode.figures()
        paper = min(_WIDEST_PAPER, (11 * width + 19) // 20)
        graph = next((figure for figure in figures if isinstance(figure, GraphFigure)), None)
        if graph and width >= NARROWEST_WITH_FIGURES:
            others = tuple(figure for figure in figures if figure is not graph)
            if rows := rows_on_top(graph, bool(others), width - paper - BOX_MARGIN, height):
                drawn = draw_figures((graph,), width - BOX_MARGIN, rows - 2)
                self.screen.lines += box(graph_title(graph, width, words), drawn, width, rows)
                figures, height, graph = others, height - rows, None
        paper = paper if figures else width
        if width < NARROWEST_WITH_FIGURES:
            paper = 0 if is_picking else width
        panes = []
        if left := width - paper:
            title = graph_title(graph, left, words) if graph else self._figure_title(figures)
            inner, above = left - BOX_MARGIN, []
            if len(title) > inner - 2:
                title, above = "Matrices", wrap((Span(title, "formula"),), inner)
            drawn = draw_figures(figures, inner, height - 2 - len(above))
            panes.append(box(title, [*above, *drawn], left, height))
        own = self.page.figures(self.index) if is_picking else ()
        if paper and any(isinstance(figure, Plot) for figure in own):  # to watch it change
            panes.append(
                box("Plot", draw_figures(own, paper - BOX_MARGIN, height - 2), paper, height)
            )
        elif paper:
            panes.append(self._paper(left, paper, height))
        self.screen.lines += [sum(row, ()) for row in zip(*panes, strict=True)]

    def _figure_title(self, figures: tuple[Figure, ...]) -> str:
        if self.equation:
            return inline(self.equation)
        if any(isinstance(figure, Picture) for figure in figures):
            return speak("{Building}", self.page.lesson.words)
        return "Plot" if isinstance(figures[0], Plot) else "Numbers"

    def _paper(self, x: int, width: int, height: int) -> list[Prose]:
        inner = min(_WIDEST_PROSE, width - BOX_MARGIN)
        margin = (width - BOX_MARGIN - inner) // 2
        lines = Paper(self.cursor, inner).visible(height - 2)
        for row, line in enumerate(lines, 1):
            self.screen.clickable(x + 2 + margin, inner, partial(self._click_line, line), row)
        for row in range(1, height - 1):
            self.screen.clickable(x, width, lambda _: self.reader.mode or self.press("space"), row)
        reader = self.reader
        where = "" if reader.is_aside else f"{reader.number + 1}/{len(reader.page_cache)}  "
        foot = "↓ more" if self.cursor.unread or self.cursor.scroll < 0 else ""
        prose = [(gap(margin), *line.prose) for line in lines]
        return box((where + self.page.title).strip(), prose, width, height, foot)

    def _click_line(self, line: PaperLine, x: int) -> None:
        """An earlier line goes back to it; an operand of the current one asks why."""
        if self.reader.mode or self.reader.is_busy:
            return
        clicked = next(
            (s for k, s in enumerate(line.prose) if width_of(line.prose[: k + 1]) > x), None
        )
        if line.step != self.cursor.index and self.page[line.step].line:
            self.cursor.go(line.step)
        elif clicked and clicked.tone in OPERAND_TONES and self.beat.line and not self.question:
            operands = self.beat.line.step.operands
            moving.follow(self.reader, operands[OPERAND_TONES.index(clicked.tone)])
        else:
            self.press("o" if self.cursor.fold(line.step) else "space")

    def _sentence(self) -> Prose:
        reader = self.reader
        if reader.notice or reader.mode:
            return reader.notice or (reader.mode.message() if reader.mode else ())
        if question := self.question:
            what = "this line" if reader.quiz.asking == "operations" else question.description
            marks = f" ({question.marks} marks)" * (question.marks != 1)
            return Span("Your turn. ", "term"), Span(f"Work out {what}{marks}, and type it.")
        if self.cursor.fold(self.index):
            said = "Every product here has a 0 in it, so every one is 0. Press o to see them."
            return (Span(said),)
        if drifted := self._drift():
            return (Span(capital(drifted) + ".", "bad"),)
        return (Span(self.beat.why),)

    def _drift(self) -> str | None:
        """With exact values on show, a written one that is far from its own is pointed out."""
        page, line = self.page, self.beat.line
        if not (self.reader.habits.exact and isinstance(page, WorkedPage)):
            return None
        if not (line and line.step.completes):
            return None
        exact = page.exact(page.place(self.index).update, line.step.cell)
        return drift(line.name or "this", Value(line.step.result, exact), page.lesson.digits)

    def _entry(self) -> Prose:
        if self.reader.mode:
            return _tail(self.reader.mode.entry(), self.width - 2)
        if not self.question:
            return ()
        name = f"{self.question.name} = " if self.question.is_whole else "› "
        return _tail((Span(name, "key"), Span(self.reader.answer, "strong"), CARET), self.width - 2)

    def _formula(self) -> Prose:
        if not self.beat.formula or self.cursor.fold(self.index) or self.reader.mode:
            return ()
        return (Span(inline(self.beat.formula), "formula"),)

    def _add_progress(self) -> None:
        steps, index = len(self.page), self.cursor.index
        count = Span(f"  step {index + 1:,} of {steps:,} ", "soft")
        room = self.width - 1 - len(f"  step {steps:,} of {steps:,} ")
        self.screen.clickable(
            1, room, lambda x: self.cursor.go(round((steps - 1) * x / max(1, room - 1)))
        )
        self.screen.lines.append(
            spread((gap(1), *bar((index + 1) / steps, room)), (count,), self.width)
        )

    def _hints(self) -> list[Hint]:
        reader, always = self.reader, [("?", "help"), ("q", "quit")]
        if reader.mode:
            return reader.mode.hints()
        if self.question:
            skip = (
                [("enter", "check"), ("right", "show me")]
                if reader.answer
                else [("space", "show me")]
            )
            ending = [("p", "end practice")] * bool(reader.quiz.asking and not reader.answer)
            return [*skip, ("h", "hint"), ("left", "back"), *ending, *always]
        if reader.playing:
            return [("a", "stop"), ("+", "faster"), ("-", "slower"), *always]
        hints = [("space", "next"), *((a.key, a.label) for a in self.page.actions(self.index))]
        hints += [("escape", "return") if reader.is_aside else ("left", "back")]
        hints += [("b", "jump back")] * bool(
            self.cursor.trail or (reader.trail and not reader.is_aside)
        )
        hints += [("o", "open")] * bool(self.cursor.fold(self.index))
        hints += [("w", "why?")] * bool(self.beat.line)
        if not reader.is_aside:
            hints += [("u", "undo")] * bool(reader.edits.history)
            hints += [("e", "edit")] if reader.can_edit else []
            hints += [("t", "words")]
        hints += [("p", "practise")] * isinstance(self.page, WorkedPage)
        return [*hints, ("v", "glossary"), *always]


def _tail(entry: Prose, width: int) -> Prose:
    """A typed line that has grown too long shows its end."""
    if (over := width_of(entry) - width) <= 0:
        return entry
    label, typed, caret = entry
    return label, typed._replace(text="…" + typed.text[over + 1 :]), caret


def _with_changes(figure: Figure, old: Figure) -> Figure:
    """Cells that the last edit changed are marked."""
    if not (isinstance(figure, Grid) and isinstance(old, Grid) and figure.shape == old.shape):
        return figure

    def cell(row: int, column: int) -> Span:
        span = figure.cell(row, column)
        is_changed = span.tone in ("plain", "strong") and span.text != old.cell(row, column).text
        return Span(span.text, "changed") if is_changed else span

    return replace(figure, cell=cell)
