"""The Textual app: one widget that shows the desk's lines, and repaints only those that change."""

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
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from rich.segment import Segment
from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tracer.course.document import Document
from tracer.refusal import Refusal
from tracer.render.terminal.lines import fit
from tracer.runtime.worker import Stopped
from tracer.ui.desk import Desk
from tracer.ui.palette import style_of
from tracer.ui.scene import QUIT, Scene, Screenful
from tracer.ui.watcher import watch_file

T = TypeVar("T")
# Terminals with the kitty protocol report these as keys too, such as `left_shift` before a `+`.
_MODIFIERS = ("_shift", "_control", "_alt", "_super", "_hyper", "_meta", "_lock")


class Surface(Widget):
    DEFAULT_CSS = "Surface { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._shown, self._dark = Screenful(), True

    def show(self, screen: Screenful, dark: bool) -> None:
        old, self._shown = self._shown, screen
        if (dark, screen.backward) != (self._dark, old.backward):
            self._dark = dark
            self.refresh()
            return
        pairs = enumerate(zip_longest(old.lines, screen.lines))
        if changed := [Region(0, y, self.size.width, 1) for y, (a, b) in pairs if a != b]:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        shown, width = self._shown, self.size.width
        line = fit(shown.lines[y] if y < len(shown.lines) else (), width)
        styled = (Segment(text, style_of(tone, self._dark, shown.backward)) for text, tone in line)
        return Strip(Segment.simplify(styled), width)


class Deferred(Message):
    def __init__(self, then: Callable[[], object]) -> None:
        super().__init__()
        self.then = then


class PencilTrace(App[None]):
    TITLE = "Pencil Trace"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        self.desk, self._document = Desk(self), document
        self._surface = Surface()
        self._is_dark, self._is_stale = True, False

    def compose(self) -> ComposeResult:
        self.desk.open(self._document)
        self._surface.show(self.desk.draw(*self.size), self._is_dark)
        yield self._surface

    def on_mount(self) -> None:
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
        self.desk.close()
        os._exit(128 + signal.SIGHUP)

    def on_unmount(self) -> None:
        self.desk.close()

    async def on_event(self, event: events.Event) -> None:
        match event:
            case events.Key(key="ctrl+c" | "ctrl+q"):
                self.desk.press(QUIT)
            case events.Key() if event.key.endswith(_MODIFIERS):
                return
            case events.Key():
                is_text = event.is_printable and event.key != "space"
                self.desk.press(str(event.character) if is_text else event.key)
            case events.Paste():
                self.desk.scene.paste(event.text)
            case events.MouseDown(button=1):
                self.desk.screen.click(event.x, event.y)
            case events.MouseScrollDown() | events.MouseScrollUp():
                self.desk.scene.scroll(2 if isinstance(event, events.MouseScrollDown) else -2)
            case events.MouseEvent():
                return
            case _:
                await super().on_event(event)
                if not isinstance(event, events.Resize):
                    return
        self._redraw_soon()

    def on_deferred(self, message: Deferred) -> None:
        """Textual finds this by the name of the message's class."""
        message.then()

    def _redraw_soon(self) -> None:
        """Keys that are already waiting go first, so that a held key builds no backlog."""
        if not self._is_stale:
            self._is_stale = True
            self.post_message(Deferred(self._redraw))

    def _redraw(self) -> None:
        self._is_stale = False
        if self.desk.scenes:
            self._surface.show(self.desk.draw(*self.size), self._is_dark)

    def _deliver(self, then: Callable[[], object]) -> None:
        def and_redraw() -> None:
            if self.desk.scenes:
                then()
                self._redraw_soon()

        self.post_message(Deferred(and_redraw))

    # What scenes may ask for: see `Host`.

    def show(self, scene: Scene) -> None:
        self.desk.show(scene)

    def leave(self) -> None:
        self.desk.leave()

    def queue_keys(self, *keys: str) -> None:
        self.desk.press(*keys)

    def stop(self) -> None:
        self.exit()

    def switch_theme(self) -> None:
        self._is_dark = not self._is_dark

    def watch_file(self, path: Path, then: Callable[[], object]) -> Callable[[], None]:
        return watch_file(path.resolve(), partial(self._deliver, then))

    def after(self, seconds: float, then: Callable[[], object]) -> None:
        self.set_timer(seconds, partial(self._deliver, then))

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
            outcome.add_done_callback(lambda _: self._deliver(lambda: then(outcome.result())))
