"""The Textual app: which screen is on show, and the threads that work for it."""

from __future__ import annotations

import asyncio
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.scrollbar import ScrollBar

from tracer.course.catalogue import bundled
from tracer.course.document import Document
from tracer.course.load import load
from tracer.lesson.lesson import Words
from tracer.refusal import Refusal, harmless
from tracer.runtime.worker import Stopped
from tracer.ui.lesson_screen import LessonScreen
from tracer.ui.logbook import place_in
from tracer.ui.reader import A_FRAME
from tracer.ui.saving import quit_after_asking
from tracer.ui.screen import AppScreen
from tracer.ui.sitting import Sitting
from tracer.ui.theme import theme_name, theme_of
from tracer.ui.typeahead import TypeaheadApp
from tracer.ui.watcher import watch_file
from tracer.ui.widgets import LONGEST_TYPED, ThinBar

T = TypeVar("T")
# Terminals with the kitty protocol report these as keys too, such as `left_shift` before a `+`.
_MODIFIERS = ("_shift", "_control", "_alt", "_super", "_hyper", "_meta", "_lock")
_QUITTING = ("ctrl+c", "ctrl+q")


class PencilTrace(TypeaheadApp):
    TITLE = "Pencil Trace"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "copy_or_quit", show=False, priority=True),
        Binding("super+c", "copy", show=False, priority=True),
    ]

    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        self.lesson: LessonScreen | None = None
        self._document, self._is_opening = document, False
        self.animation_level, ScrollBar.renderer = "none", ThinBar
        for dark in (True, False):
            self.register_theme(theme_of(dark))
        # Setting `theme` would have every style worked out twice before the first frame.
        self.set_reactive(PencilTrace.theme, theme_name(dark=True))
        self.stylesheet.set_variables(self.get_css_variables())

    def get_default_screen(self) -> AppScreen:
        """Textual never removes this one. If it is a lesson, others come to lie over it."""
        if self._document:
            self.lesson = LessonScreen(Sitting(self, self._document))
        return self.lesson or _menu()

    def on_mount(self) -> None:
        if not self.is_headless:
            self._take_over_process()

    def _take_over_process(self) -> None:
        # Ending in good order restores the terminal. Windows has no such handlers.
        with suppress(NotImplementedError, RuntimeError):
            loop = asyncio.get_running_loop()
            for ending in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(ending, self.exit)
            loop.add_signal_handler(signal.SIGHUP, self._hang_up)
        gc.freeze()  # what has been loaded stays, so no collection need look at it during a key
        gc.set_threshold(50_000)  # from now on, short collections matter more than few
        sys.setswitchinterval(0.0005)  # a page being built on a thread gives way to a key at once

    def _hang_up(self) -> None:
        """The terminal is gone, and Textual could wait for ever to restore it."""
        self._close_lesson()
        os._exit(128 + signal.SIGHUP)

    def on_unmount(self) -> None:
        self._close_lesson()

    # Keys

    @property
    def is_busy(self) -> bool:
        return self._is_opening or bool(self.lesson and self.lesson.reader.is_busy)

    def take(self, event: events.Event) -> None:
        if isinstance(event, events.Paste):
            event = events.Paste(harmless(event.text.strip().replace("\n", " "))[:LONGEST_TYPED])
        elif isinstance(event, events.Key) and event.key.endswith(_MODIFIERS):
            return
        elif _is_quitting(event) and self.is_busy and any(map(_is_quitting, self.typed_ahead)):
            self.exit()  # so that no slow work can hold the reader
        super().take(event)

    def redraw(self) -> None:
        for screen in self._in_sight():
            if screen.is_mounted and screen.is_stale:
                screen.redraw()

    def action_copy(self) -> bool:
        from textual.widgets import Input

        typed = self.focused if isinstance(self.focused, Input) else None
        text = (typed and typed.selected_text) or self.screen.get_selected_text()
        if text:
            self.copy_to_clipboard(text)
            self.screen.clear_selection()
            if typed:
                typed.cursor_position = typed.cursor_position
        return bool(text)

    def action_copy_or_quit(self) -> None:
        if not self.action_copy():
            self.ask_to_quit()

    async def action_quit(self) -> None:
        self.ask_to_quit()

    def ask_to_quit(self) -> None:
        self._uncover()
        if self.lesson:
            self.lesson.perform(partial(quit_after_asking, self.lesson.reader))
        else:
            self.exit()

    # Screens

    def _in_sight(self) -> list[AppScreen]:
        screens = self.screen_stack[-2:] if self.screen.is_modal else [self.screen]
        return [screen for screen in screens if isinstance(screen, AppScreen)]

    def _uncover(self) -> None:
        while self.screen.is_modal:
            self.pop_screen()

    def _close_lesson(self) -> None:
        lesson, self.lesson = self.lesson, None
        if lesson:
            lesson.sitting.close()

    def _show(self, screen: AppScreen) -> None:
        self._uncover()
        if len(self.screen_stack) > 1:
            self.switch_screen(screen)
        else:
            self.push_screen(screen)

    def sit(self, sitting: Sitting) -> None:
        self._close_lesson()
        self.lesson = LessonScreen(sitting)
        self._show(self.lesson)

    def hold_keys_for(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        def done(outcome: T | Refusal) -> None:
            self._is_opening = False
            if isinstance(outcome, Refusal):
                self.notify(str(outcome), severity="error", markup=False)
            else:
                then(outcome)

        self._is_opening = True
        self.later(work, done, A_FRAME)

    def open_lesson(self, name: str, resume: bool = True) -> None:
        def opened(document: Document) -> None:
            self._close_lesson()  # first, as it may be this very lesson
            self.sit(Sitting(self, document, *(place_in(document) if resume else ())))

        self.hold_keys_for(partial(load, bundled()[name][1]), opened)

    def start_review(self) -> None:
        from tracer.ui.review import Review

        Review(self, self.sit).go_on()

    def leave(self, said: str = "") -> None:
        last = self.lesson.reader.document.path if self.lesson and not said else None
        self._close_lesson()
        self._show(_menu(last, said))

    def show_help(self, words: Words) -> None:
        from tracer.ui.help import Help

        self._uncover()
        self.push_screen(Help(words))

    def show_glossary(self) -> None:
        from tracer.ui.help import Glossary

        self._uncover()
        self.push_screen(Glossary())

    def action_command_palette(self) -> None:
        from tracer.ui.finder import Finder, FinderPalette

        self._uncover()
        placeholder = "Find an action, a lesson, a page or a quantity"
        self.push_screen(FinderPalette([Finder], placeholder=placeholder))

    def switch_theme(self) -> None:
        self.theme = theme_name(not self.current_theme.dark)
        for screen in self._in_sight():
            screen.changed()
            screen.redraw()  # now, so that no frame has the colours of both

    # Work that takes time: see `Host`.

    def deliver(self, then: Callable[[], object]) -> None:
        """Any thread may."""

        def and_redraw() -> None:
            if self.is_running and self.return_code is None:
                then()
                if self.lesson:
                    self.lesson.changed()
                self.proceed()

        with suppress(RuntimeError):  # the app has ended, and its loop with it
            self.call_later(and_redraw)

    def watch_file(self, path: Path, then: Callable[[], object]) -> Callable[[], None]:
        return watch_file(path.resolve(), partial(self.deliver, then))

    def after(self, seconds: float, then: Callable[[], object]) -> None:
        asyncio.get_running_loop().call_later(seconds, self.deliver, then)

    def later(
        self, work: Callable[[], T], then: Callable[[T | Refusal], object], patience: float = 0
    ) -> None:
        outcome: Future[T | Refusal] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Refusal as refusal:
                outcome.set_result(refusal)
            except Stopped:
                outcome.set_result(Refusal("the work was stopped before it finished"))
            except Exception as error:  # a fault of ours must not cost the reader their edits
                outcome.set_result(Refusal(f"Pencil Trace itself failed here: {error!r}"))

        threading.Thread(target=run, daemon=True).start()
        if patience and wait([outcome], patience).done:
            then(outcome.result())
        else:
            outcome.add_done_callback(lambda _: self.deliver(lambda: then(outcome.result())))


def _menu(last: Path | None = None, said: str = "") -> AppScreen:
    from tracer.ui.menu import Menu

    return Menu(last, said)


def _is_quitting(event: events.Event) -> bool:
    return isinstance(event, events.Key) and event.key in _QUITTING
