"""The course, in teaching order, with how far the reader has got."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets.option_list import Option

from tracer.content.blocks import Prose, Span
from tracer.course.catalogue import Listing, listings, name_of
from tracer.render.terminal.lines import fit, gap, wrap
from tracer.tutor.progress import Bookmark, read_progress
from tracer.ui.keys import keys_everywhere
from tracer.ui.modes import Hint, Keys
from tracer.ui.screen import AppScreen
from tracer.ui.view import title_line
from tracer.ui.widgets import Lines, Options, rich_text

_NAME_COLUMN, _TITLE_COLUMN, _WIDE = 16, 42, 124


class Menu(AppScreen):
    AUTO_FOCUS = "Options"

    def __init__(self, last: Path | None = None) -> None:
        super().__init__()
        self.lessons = {lesson.name: lesson for lesson in listings()}
        self.chosen = next(iter(self.lessons.values()))
        self._title, self._list, self._about = Lines("title"), Options(), Lines("about")
        self._listed: object = None
        self.arrive(last)

    def parts(self) -> ComposeResult:
        yield self._title
        with Vertical(classes="card") as card:
            card.border_title = "A neural network, one multiplication at a time"
            yield self._list
        yield self._about

    def arrive(self, last: Path | None) -> None:
        """The cursor moves on from a finished lesson to the next that is not."""
        self.progress = read_progress()
        here = self.lessons.get(name_of(last) or "" if last else "", self.chosen)
        lessons = list(self.lessons.values())
        self.chosen = next(
            (x for x in lessons[lessons.index(here) :] if not self._is_done(x)), here
        )
        self._listed = None

    def _is_done(self, lesson: Listing) -> bool:
        return lesson.name in self.progress and self.progress[lesson.name].finished

    def _stopped_at(self, lesson: Listing) -> Bookmark | None:
        record = self.progress.get(lesson.name)
        return record if record and not record.finished and (record.page or record.step) else None

    def controls(self) -> tuple[Keys, list[Hint]]:
        keys: Keys = {
            **keys_everywhere(self.host),
            **dict.fromkeys(("enter", "space", "right"), partial(self._open, True)),
            "s": partial(self._open, False),
            "j": self._list.action_cursor_down,
            "k": self._list.action_cursor_up,
        }
        resumes = self._stopped_at(self.chosen)
        hints = [("enter", "resume"), ("s", "start over")] if resumes else [("enter", "open")]
        hints += [("↑↓", "choose"), ("ctrl+p", "find"), ("v", "glossary")]
        return keys, [*hints, ("?", "help"), ("q", "quit")]

    def _open(self, resume: bool) -> None:
        self.host.open_lesson(self.chosen.name, resume)

    def on_option_list_option_highlighted(self) -> None:
        if option := self._list.highlighted_option:
            self.chosen = self.lessons[option.id or ""]
            self.changed()

    def on_option_list_option_selected(self, event: Options.OptionSelected) -> None:
        self.host.open_lesson(event.option_id or "")

    def draw(self, width: int, height: int) -> None:
        count = f"{sum(map(self._is_done, self.lessons.values()))} of {len(self.lessons)} done"
        self._title.show([title_line("Pencil Trace", width, (Span(count, "soft"),))], width)
        self._about.show([(gap(1), *line) for line in wrap(self._description(), width - 2)], width)
        if (listed := (width, self.app.current_theme.dark)) != self._listed:
            self._listed = listed
            self._list.set_options(self._options(width - 7, listed[1]))
            self._list.highlighted = self._list.get_option_index(self.chosen.name)
        self.call_after_refresh(self._list.scroll_to_highlight)

    def _options(self, width: int, dark: bool) -> list[Option]:
        options: list[Option] = []
        shelf = ""
        for lesson in self.lessons.values():
            if lesson.shelf != shelf:
                heading = Span("\n" * bool(shelf) + lesson.shelf, "strong")
                options.append(Option(rich_text((heading,), dark), disabled=True))
                shelf = lesson.shelf
            options.append(
                Option(rich_text(fit(self._row(lesson, width), width), dark), lesson.name)
            )
        return options

    def _row(self, lesson: Listing, width: int) -> Prose:
        mark = Span("◐" if self._stopped_at(lesson) else " ", "term")
        mark = Span("✓", "good") if self._is_done(lesson) else mark
        title = fit([Span(lesson.title)], _TITLE_COLUMN) if width >= _WIDE else ()
        name = Span(lesson.name.ljust(_NAME_COLUMN - 1))
        return mark, gap(1), name, *title, Span(lesson.summary, "soft")

    def _description(self) -> Prose:
        record = self._stopped_at(self.chosen)
        where = f"  You stopped on page {record.page + 1} of {record.pages}." if record else ""
        if not self.progress and self.chosen.name == next(iter(self.lessons)):
            where = "  New here? This one assumes nothing."
        return Span(self.chosen.title, "strong"), Span(where, "term")
