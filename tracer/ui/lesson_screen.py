"""A lesson on the screen: its figures, its paper, and whatever is being typed or chosen."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.scrollbar import ScrollBar, ScrollDown, ScrollTo, ScrollUp
from textual.widget import Widget
from textual.widgets import Static

from tracer.content.blocks import OPERAND_TONES, Prose, Span
from tracer.refusal import Refusal
from tracer.render.terminal.lines import clip, gap, width_of, wrap
from tracer.ui import moving, view
from tracer.ui.cursor import Cursor
from tracer.ui.figures import figures_at
from tracer.ui.keys import ACTS, keys_everywhere
from tracer.ui.modes import Act, Hint, Keys, Mode, nothing
from tracer.ui.panes import Area, Arrangement, Pane, arrange, with_a_caption
from tracer.ui.paper import GUTTER, Paper, PaperLine
from tracer.ui.screen import AppScreen
from tracer.ui.sitting import Sitting
from tracer.ui.staging import Staging
from tracer.ui.widgets import LONGEST_TYPED, Lines, rich_text

if TYPE_CHECKING:
    from tracer.ui.inputs import Entry, Options

_SETTLING_SECONDS = 0.05  # background work starts once the first frame is out
_AFTER_THE_FRAME = 0.02  # seconds; Textual paints within a sixtieth
_WIDEST_PROSE, _WIDE_PAPER = 100, 64
_WHEEL_LINES = 2
_ROWS_ROUND_A_QUESTION = 3  # the frame, and a line of reply
_LIST_KEYS = "up down home end pageup pagedown enter".split()


class LessonScreen(AppScreen):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting, self.reader = sitting, sitting.reader
        self._title, self._paper, self._bar = Lines("title"), Lines("paper"), Lines("bar")
        self._figures, self._scrollbar = (Lines(), Lines()), ScrollBar()
        self._frame = Static(id="frame")
        self._entry: Entry | None = None  # these two are mounted when they are first needed
        self._options: Options | None = None
        self._listed: object = None
        self._page_title, self._margin = "", 0
        self._panes: tuple[Pane, ...] = ()
        self._written: list[PaperLine] = []
        self._hidden = 0, 0  # lines of the paper above those in sight, and below
        self._was_selecting, self._staging = False, Staging()

    def parts(self) -> ComposeResult:
        yield from (self._title, *self._figures, self._frame, self._paper)
        yield from (self._bar, self._scrollbar)

    def on_mount(self) -> None:
        self.call_after_refresh(self.host.after, _SETTLING_SECONDS, self._start_background)

    def _start_background(self) -> None:
        self.host.later(partial(import_module, "tracer.ui.inputs"), lambda _: None)
        self.sitting.start_background()

    # Keys

    def controls(self) -> tuple[Keys, list[Hint]]:
        try:
            return self._controls_of(self.sitting.mode)
        except Refusal:  # drawing says why, and there must still be a way out
            return {key: partial(act, self.reader) for key, act in ACTS.items()} | keys_everywhere(
                self.host
            ), []

    def _controls_of(self, mode: Mode) -> tuple[Keys, list[Hint]]:
        wanted = self._entry_for(mode) or self._options_for(mode)
        if wanted is not self.focused:
            self.set_focus(wanted, scroll_visible=False)
        return self.sitting.keys(mode), mode.hints()

    @property
    def is_typing(self) -> bool:
        return self._entry is not None and self.focused is self._entry

    def _entry_for(self, mode: Mode) -> Widget | None:
        if not mode.is_typing:
            return None
        if not self._entry:
            from tracer.ui.inputs import Entry

            self._entry = Entry(self._typed)
            self.mount(self._entry)
        if self._entry.value != mode.typed:
            self._entry.value = mode.typed
            self._entry.cursor_position = len(mode.typed)
        return self._entry

    def _typed(self, text: str) -> None:
        if text != (mode := self.sitting.mode).typed:
            self.perform(partial(setattr, mode, "typed", text))

    def _options_for(self, mode: Mode) -> Widget | None:
        rows = [(Span(f"{key}  ", "key"), Span(label)) for key, label, _ in mode.options()]
        listed = rows, self.reader.mode, self.reader.cursor.index
        is_new, self._listed = listed != self._listed, listed
        if not rows:
            return None
        if not self._options:
            from tracer.ui.inputs import Options

            self._options = Options()
            self.mount(self._options)
        if is_new:
            self._options.set_options(rich_text(row, self.app.current_theme.dark) for row in rows)
            self._options.highlighted = mode.default if mode.has_default else None
        return self._options

    def perform(self, act: Act, key: str = "") -> None:
        cursor = self.reader.cursor
        if self.is_stale and not cursor.page.is_arithmetic(cursor.index):
            self.redraw()  # prose may be taller than the paper, and a key then reads on in it
        super().perform(partial(self.sitting.perform, act, key))

    def on_key(self, event: events.Key) -> None:
        mode = self.sitting.mode
        if not (mode.is_typing or (mode.options() and event.key in _LIST_KEYS)):
            self.perform(mode.stray_key)

    def on_option_list_option_selected(self, event: Options.OptionSelected) -> None:
        if event.option_index < len(options := self.sitting.mode.options()):
            self.perform(options[event.option_index].act)

    def on_paste(self, event: events.Paste) -> None:
        """Text is dropped unless something can be typed, so that it never acts as keys."""
        if (mode := self.sitting.mode).entry_label():
            self._typed((mode.typed + event.text)[:LONGEST_TYPED])

    # Drawing

    def draw(self, width: int, height: int) -> None:
        reader, mode = self.reader, self.sitting.mode
        backward = reader.page[reader.cursor.index].phase == "backward"
        self._title.show([view.lesson_title(self.sitting.title, reader, width)], width, backward)
        panes, paper = self._arranged(mode, width, height - 2)
        self._panes = panes
        for number, widget in enumerate(self._figures):
            area, lines = panes[number][:2] if number < len(panes) else (None, [])
            self.place(widget, area and area._replace(y=area.y + 1))
            widget.show(lines, area.width if area else 0, backward)
        self._draw_paper(paper._replace(y=paper.y + 1), mode, backward)

    def _arranged(self, mode: Mode, width: int, height: int) -> Arrangement:
        cursor = self.reader.cursor
        if not self.reader.mode:
            self.set_timer(_AFTER_THE_FRAME, partial(self._stage_next, (width, height)))
            if ready := self._staging.ready_for(cursor, (width, height)):
                return ready
        own = figures_at(cursor)
        figures = mode.figures(own)
        if mode.covers_paper and figures:
            return with_a_caption(figures, width, height)
        rows = _rows_to_ask(cursor, mode, width - 4)
        return arrange(figures, width, height, figures is not own, rows)

    def _stage_next(self, size: tuple[int, int]) -> None:
        if not (self.is_stale or self.reader.is_busy):
            self._staging.prepare(self.reader.cursor, size)

    def _draw_paper(self, area: Area, mode: Mode, backward: bool) -> None:
        cursor, inside = (
            self.reader.cursor,
            Area(area.x + 2, area.y + 1, area.width - 4, area.height - 2),
        )
        width = min(_WIDEST_PROSE, inside.width)
        self._margin = (inside.width - width) // 2
        label = clip(mode.entry_label(), width // 2)
        listed = min(_rows_of_options(mode, width), inside.height - 2)
        if listed and mode.covers_paper:  # a list of one height needs no new layout as it changes
            listed = inside.height - 2
        foot = view.remark(self.reader, mode, width, self._panes)[
            : inside.height - listed - bool(label) - 1
        ]
        if label:
            foot.append((gap(GUTTER), Span(label, "key"), Span("▏", "result")))
        # Rows are kept for the sentence, so that the live line holds still as it changes.
        kept = (2 if width >= _WIDE_PAPER else 3) if cursor.page[cursor.index].line else 0
        paper = Paper(cursor, width)
        rows = max(1, inside.height - max(kept, len(foot) + listed))
        self._written = [] if mode.covers_paper else paper.visible(rows)
        lines = [*(line.prose for line in self._written), *foot]
        self.place(self._frame, area)
        self.place(self._paper, inside)
        self._paper.show([(gap(self._margin), *line) for line in lines], inside.width, backward)
        if (title := view.page_title(self.reader)) != self._page_title:
            self._page_title, self._frame.border_title = title, Content(title)
        self.place(self._bar, Area(area.x + 1, area.y + area.height - 1, area.width - 2, 1))
        self._bar.show([view.progress_bar(cursor, area.width - 2)], area.width - 2, backward)
        self._draw_scrollbar(paper, inside._replace(x=inside.x + inside.width, width=1))
        x, y, indent = inside.x + self._margin, inside.y + len(lines), GUTTER + cell_len(label)
        if self._entry:
            self.place(
                self._entry, Area(x + indent, y - 1, width - indent, 1) if mode.is_typing else None
            )
        if self._options:
            self.place(self._options, Area(x, y, width, listed) if listed else None)

    def _draw_scrollbar(self, paper: Paper, area: Area) -> None:
        """It is measured in whole cells, so that most steps leave it as it was."""
        self._hidden, bar, rows = (paper.above, paper.below), self._scrollbar, area.height
        hidden = paper.above + paper.below if self._written else 0
        self.place(bar, area)
        thumb = max(1, min(rows - 1, rows * rows // (rows + hidden))) if hidden else rows
        bar.window_size, bar.window_virtual_size = rows, -(-rows * rows // thumb)
        bar.position = (bar.window_virtual_size - rows) * paper.above / max(1, hidden)

    # The mouse

    def on_mouse_down(self) -> None:
        self._was_selecting = bool(self.selections)

    def on_click(self, event: events.Click) -> None:
        """A click that makes a selection, or puts one away, does nothing else."""
        widget, reader = event.widget, self.reader
        if event.button != 1 or self.selections or self._was_selecting:
            return
        if not widget or widget.parent is not self:
            return
        if self.is_stale:
            self.redraw()
        x, y = event.screen_offset - widget.content_region.offset
        if widget in self._figures[: len(self._panes)]:
            pane = self._panes[self._figures.index(widget)]
            self.perform(partial(self.sitting.mode.click, pane, x, y))
        elif widget is self._bar and not reader.mode:
            steps = len(reader.page)
            share = x / max(1, view.bar_room(steps, widget.size.width) - 1)
            if share <= 1:
                self.perform(partial(reader.cursor.go, round((steps - 1) * share)))
        elif widget in (self._paper, self._frame) and not reader.mode:
            line = self._written[y] if widget is self._paper and y < len(self._written) else None
            self.perform(self._click_on(line, x - self._margin))

    def _click_on(self, line: PaperLine | None, x: int) -> Act:
        """An earlier line goes back to it; an operand of the current one asks why."""
        reader, cursor = self.reader, self.reader.cursor
        if line and line.step != cursor.index and reader.page[line.step].line:
            return partial(cursor.go, line.step)
        live, tone = reader.page[cursor.index].line, line and _tone_at(line.prose, x)
        if live and tone in OPERAND_TONES and not cursor.question:
            return partial(moving.follow, reader, live.step.operands[OPERAND_TONES.index(tone)])
        return self._keys.get("o" if line and cursor.fold(line.step) else "space", nothing)

    def on_mouse_scroll_down(self) -> None:
        self._wheel(+1)

    def on_mouse_scroll_up(self) -> None:
        self._wheel(-1)

    def _wheel(self, notches: int) -> None:
        self._scroll_paper(0 if self.sitting.mode.wheel(notches) else notches * _WHEEL_LINES)

    def on_scroll_down(self, _: ScrollDown) -> None:
        self._scroll_paper(len(self._written))

    def on_scroll_up(self, _: ScrollUp) -> None:
        self._scroll_paper(-len(self._written))

    def on_scroll_to(self, message: ScrollTo) -> None:
        if self.is_stale:
            self.redraw()
        bar, (above, below) = self._scrollbar, self._hidden
        share = (message.y or 0) / max(1, bar.window_virtual_size - bar.window_size)
        # The paper's length is an estimate, so each end is overshot.
        goal = round(share * (above + below)) if 0 < share < 1 else (-1, 1)[share > 0] * 10**12
        self._scroll_paper(goal - above)

    def _scroll_paper(self, lines: int) -> None:
        self.clear_selection()
        self.reader.cursor.scroll += lines
        self.changed()


def _tone_at(line: Prose, x: int) -> str | None:
    return next((span.tone for k, span in enumerate(line) if width_of(line[: k + 1]) > x), None)


def _rows_to_ask(cursor: Cursor, mode: Mode, width: int) -> int:
    prompt = Paper(cursor, width).rows_to_ask()
    return prompt and prompt + max(1, _rows_of_options(mode, width)) + _ROWS_ROUND_A_QUESTION


def _rows_of_options(mode: Mode, width: int) -> int:
    texts = (f"{key}  {label}" for key, label, _ in mode.options())
    return sum(len(wrap((Span(text),), width - GUTTER)) for text in texts)
