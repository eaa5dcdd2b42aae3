"""The course, in teaching order, with how far the reader has got."""

from __future__ import annotations

from functools import partial

from tracer.content.blocks import Prose, Span
from tracer.content.figures import window
from tracer.course.catalogue import Listing, listings
from tracer.course.document import Document
from tracer.course.load import load
from tracer.refusal import Refusal
from tracer.render.terminal.lines import fit, gap, wrap
from tracer.tutor.progress import Bookmark, read_progress
from tracer.ui.chrome import BOX_MARGIN, add_keys, box, title_line
from tracer.ui.help import press_anywhere
from tracer.ui.lesson_scene import LessonScene
from tracer.ui.scene import Host, Scene, Screenful

_MOVES = {"down": 1, "up": -1, "j": 1, "k": -1, "pagedown": 8, "pageup": -8, "end": 99, "home": -99}
_NAME_COLUMN, _TITLE_COLUMN, _WIDE = 16, 42, 124


class Menu(Scene):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.lessons = listings()
        self.progress: dict[str, Bookmark] = {}
        self.chosen = 0
        self._fault = ""

    def arrive(self) -> None:
        """The cursor moves on from a finished lesson to the next that is not."""
        self.progress = read_progress()
        onward = range(self.chosen, len(self.lessons))
        self.chosen = next((k for k in onward if not self._is_done(self.lessons[k])), self.chosen)

    def _is_done(self, lesson: Listing) -> bool:
        return lesson.name in self.progress and self.progress[lesson.name].finished

    def _stopped_at(self, lesson: Listing) -> Bookmark | None:
        record = self.progress.get(lesson.name)
        return record if record and not record.finished and (record.page or record.step) else None

    def draw(self, width: int, height: int) -> Screenful:
        done = Span(f"{sum(map(self._is_done, self.lessons))} of {len(self.lessons)} done", "soft")
        screen = Screenful([title_line("Pencil Trace", width, (done,))])
        rows: list[tuple[Prose, int | None]] = []
        for k, lesson in enumerate(self.lessons):
            if not k or lesson.shelf != self.lessons[k - 1].shelf:
                rows += [((), None)] * bool(k) + [((Span(lesson.shelf, "strong"),), None)]
            rows.append((self._row(k, width - BOX_MARGIN), k))
        shown = window(len(rows), [k for _, k in rows].index(self.chosen), height - 6)
        for y, (_, number) in enumerate(rows[shown.start : shown.stop], 1):
            if number is not None:
                screen.clickable(0, width, partial(self._click, number), y)
        lines = [line for line, _ in rows[shown.start : shown.stop]]
        foot = "↓ more" if shown.stop < len(rows) else ""
        screen.lines += box(
            "A neural network, one multiplication at a time", lines, width, height - 4, foot
        )
        screen.lines += [(gap(1), *line) for line in [*wrap(self._about(), width - 2), ()][:2]]
        resumes = self._stopped_at(self.lessons[self.chosen])
        opening = [("enter", "resume"), ("s", "start over")] if resumes else [("enter", "open")]
        hints = [*opening, ("↑↓", "choose"), ("v", "glossary"), ("?", "help"), ("q", "quit")]
        add_keys(screen, hints, width, self.press)
        return screen

    def _row(self, number: int, width: int) -> Prose:
        lesson, is_chosen = self.lessons[number], number == self.chosen
        mark = (
            Span("✓", "good")
            if self._is_done(lesson)
            else Span("◐" if self._stopped_at(lesson) else " ", "term")
        )
        name = Span(lesson.name.ljust(_NAME_COLUMN - 1), "result" if is_chosen else "plain")
        title = fit([Span(lesson.title)], _TITLE_COLUMN) if width >= _WIDE else ()
        summary = Span(lesson.summary, "plain" if is_chosen else "soft")
        return Span("▶" if is_chosen else " ", "result"), mark, gap(1), name, *title, summary

    def _about(self) -> Prose:
        if self._fault:
            return (Span(self._fault, "bad"),)
        lesson = self.lessons[self.chosen]
        record = self._stopped_at(lesson)
        where = f"  You stopped on page {record.page + 1} of {record.pages}." if record else ""
        if not self.progress and not self.chosen:
            where = "  New here? This one assumes nothing."
        return Span(lesson.title, "strong"), Span(where, "term")

    def _click(self, number: int, _: int) -> None:
        self.chosen = number
        self.press("enter")

    def press(self, key: str) -> None:
        self._fault = ""
        if key in _MOVES:
            self.chosen = max(0, min(self.chosen + _MOVES[key], len(self.lessons) - 1))
        elif key in ("enter", "space", "right", "s"):
            lesson = self.lessons[self.chosen]
            record = None if key == "s" else self._stopped_at(lesson)
            self.host.later(partial(load, lesson.path), partial(self._open, record), patience=1)
        else:
            press_anywhere(self, key, "pencil")

    def _open(self, record: Bookmark | None, document: Document | Refusal) -> None:
        if isinstance(document, Refusal):
            self._fault = str(document)
        else:
            page, step = (record.page, record.step) if record else (0, 0)
            self.host.show(LessonScene(self.host, document, page, step))
