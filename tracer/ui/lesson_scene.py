"""An open lesson: it routes keys, keeps the reader's progress, and follows the file."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from tracer.course.catalogue import bundled
from tracer.course.document import Document
from tracer.pages.page import Action, Page
from tracer.refusal import Refusal, harmless
from tracer.ui import practice, saving
from tracer.ui.help import press_anywhere
from tracer.ui.keys import ACTS
from tracer.ui.modes import Typing, edited
from tracer.ui.reader import Reader
from tracer.ui.reload import Reloader
from tracer.ui.scene import Host, Scene, Screenful
from tracer.ui.view import ReaderView

_SETTLING_SECONDS = 0.05  # background work starts once the first frame is out
_KEEP_PLAYING = ("a", "+", "-", "x", "m", "d")


class LessonScene(Scene):
    def __init__(self, host: Host, document: Document, page: int = 0, step: int = 0) -> None:
        super().__init__(host)
        self.reader = reader = Reader(host, document, page, step)
        self._reloader = Reloader(reader)
        self._has_finished = self._has_started = False
        reader.on_turn = lambda: host.later(self._progress(), lambda _: None)

    @property
    def is_busy(self) -> bool:
        return self.reader.is_busy

    @property
    def has_unsaved_work(self) -> bool:
        return self.reader.edits.are_unsaved

    def quit(self) -> None:
        if isinstance(self.reader.mode, saving.LastChance):
            self.host.stop()  # they insist, and closing keeps the draft
        else:
            saving.ask_before(self.reader, "You are quitting", self.host.stop, later_key="q")

    def draw(self, width: int, height: int) -> Screenful:
        if not self._has_started:
            self._has_started = True
            self.host.after(_SETTLING_SECONDS, self._start_background)
        return ReaderView(self.reader, width, height, self.host.queue_keys).draw()

    def _start_background(self) -> None:
        self.reader.page_cache.build_ahead(self.reader.number)
        self._reloader.start()
        saving.offer_draft(self.reader)

    def close(self) -> None:
        self.reader.page_cache.is_current, self.reader.playing = False, 0
        self._reloader.stop()
        with suppress(Refusal):
            self.reader.edits.draft.write()
        self._progress()()

    def _progress(self) -> Callable[[], None]:
        reader, finished = self.reader, self._has_finished
        where = reader.number, reader.place.step, len(reader.page_cache)

        def save() -> None:
            from tracer.tutor.progress import Bookmark, save_progress

            save_progress(_progress_key(reader.document.path), Bookmark(*where, finished))

        return save

    def scroll(self, lines: int) -> None:
        self.reader.cursor.scroll += lines

    def paste(self, text: str) -> None:
        reader = self.reader
        for character in harmless(text.strip().replace("\n", " "))[:300]:
            if reader.mode:
                reader.mode.typed = edited(reader.mode.typed, character)
            elif reader.cursor.question:
                reader.answer = edited(reader.answer, character)

    def press(self, key: str) -> None:
        reader = self.reader
        was_explaining, reader.is_explaining, reader.notice = reader.is_explaining, False, ()
        if key == "escape" and was_explaining:
            return
        if key not in _KEEP_PLAYING:
            reader.playing = 0
        asked = reader.page, reader.cursor.index
        try:
            self._route(key)
        except Refusal as refusal:
            reader.refuse(refusal)
        if asked != (reader.page, reader.cursor.index):
            reader.answer = ""
        on_last_page = reader.number == len(reader.page_cache) - 1 and not reader.is_waiting
        self._has_finished |= on_last_page and reader.cursors[0].at_end
        reader.keep_running()

    def _route(self, key: str) -> None:
        reader = self.reader
        if reader.mode:
            if then := reader.mode.press(key):
                reader.mode = None
                then()
        elif (question := reader.cursor.question) and practice.answer_key(reader, question, key):
            return
        elif action := {a.key: a for a in reader.page.actions(reader.cursor.index)}.get(key):
            if action.prompt:
                reader.mode = Typing(action.prompt, partial(self._act, action))
            else:
                self._act(action, "")
        elif not press_anywhere(self, key, reader.lesson.words) and key in ACTS:
            ACTS[key](reader)

    def _act(self, action: Action, typed: str) -> None:
        reader, asked_on = self.reader, self.reader.page

        def done(outcome: Page | str | Refusal | None) -> None:
            if reader.page is not asked_on:
                return
            reader.notice = ()
            if isinstance(outcome, Refusal):
                reader.refuse(outcome)
            elif isinstance(outcome, Page):
                reader.open_aside(outcome)
            elif outcome:
                reader.tell("{said}", said=outcome)
            reader.keep_running()

        reader.tell("Working on it…", "soft")
        self.host.later(partial(action.run, typed), done, 0.008)


def _progress_key(path: Path) -> str:
    names = {file.resolve(): name for name, (_, file) in bundled().items()}
    return names.get(path.resolve(), str(path.resolve()))
