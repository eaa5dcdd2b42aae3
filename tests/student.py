"""The real app with no terminal: keys go in, and each call returns when the screen is drawn."""

import asyncio
import contextvars
from pathlib import Path

from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key

from tracer.course.catalogue import find
from tracer.course.load import load
from tracer.refusal import Refusal
from tracer.ui.app import PencilTrace

_open = []


def close_all():
    while _open:
        _open.pop().close()


def key_event(key):
    if key == "space":
        return events.Key(key, " ")
    return events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None)


def keys_in(words):
    """Keys apart by spaces; `space*7` repeats one, and `'0.5` types the rest of the word."""
    for word in words.split():
        key, _, times = word.partition("*")
        yield from word[1:] if word[0] == "'" else [key] * int(times or 1)


class Unthreaded(PencilTrace):
    """Work is done on the spot, or kept with the timers until the student catches up."""

    def __init__(self, document, prompt):
        super().__init__(document)
        self.prompt, self.jobs, self.timers, self.on_save = prompt, [], [], None

    def watch_file(self, path, then):
        self.on_save = then
        return lambda: None

    def after(self, seconds, then):
        self.timers.append(then)

    def later(self, work, then, patience=0):
        def job():
            try:
                outcome = work()
            except Refusal as refusal:
                outcome = refusal
            then(outcome)

        if self.prompt or patience > 1:
            job()
        else:
            self.jobs.append(job)


class Student:
    """With `prompt` off, background work waits until `catch_up`, as it does behind quick keys.

    With `threads`, the app has its own threads, timers and watcher.
    """

    def __init__(self, lesson=None, size=(80, 24), prompt=True, threads=False):
        path = lesson if isinstance(lesson, Path) else lesson and find(lesson)
        document = path and load(path)
        self._runner, self._context = asyncio.Runner(), contextvars.copy_context()
        self._lines = self._reader = self._test = None
        self._run(self._start(document, size, prompt, threads))
        _open.append(self)
        self.wait()

    async def _start(self, document, size, prompt, threads):
        self.app = PencilTrace(document) if threads else Unthreaded(document, prompt)
        self._test = self.app.run_test(size=size)
        await self._test.__aenter__()

    def _run(self, coroutine):
        loop = self._runner.get_loop()
        return loop.run_until_complete(loop.create_task(coroutine, context=self._context))

    def close(self):
        """Ends the app as a signal would, and raises whatever it may have crashed on."""
        if test := self._test:
            self._test = None
            try:
                self._run(test.__aexit__(None, None, None))
            finally:
                self._runner.close()

    @property
    def has_quit(self):
        return self.app.return_code is not None

    @property
    def reader(self):
        return self._reader

    @property
    def lines(self):
        if self._lines is None:
            strips = self._context.run(self._strips)
            self._lines = [strip.text for strip in strips]
        return self._lines

    def _strips(self):
        return self.app.screen._compositor.render_strips() if self._test else []

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.lines)

    @property
    def words(self):
        """The screen without its padding, and then the paper alone, in which lines run on."""
        lesson = self.app.lesson
        paper = lesson.query_one("#paper").lines if lesson and lesson is self.app.screen else ()
        written = " ".join("".join(span.text for span in line) for line in paper)
        return " ".join(f"{self.text} {written}".split())

    def wait(self, seconds=0):
        if self._test:
            self._run(self._settle(seconds))
            self._lines = None
            self._reader = self.app.lesson.reader if self.app.lesson else self._reader
            if self.has_quit:
                self.close()
        return self

    async def _settle(self, seconds):
        """Frames are drawn as soon as they are due, and not at the next tick of the clock."""
        app, calm = self.app, 0
        await asyncio.sleep(seconds)
        while calm < 3 and not self.has_quit:
            await asyncio.sleep(0)
            screen = app.screen
            is_calm = app.is_settled and all(worker.is_finished for worker in app.workers)
            is_calm &= not app._batch_count and (app.is_busy or not app.typed_ahead)
            is_due = screen._layout_required or screen._repaint_required or screen._scroll_required
            if is_calm and (is_due or screen._dirty_widgets or screen._callbacks):
                screen._on_timer_update()
                is_calm = False
            calm = calm + 1 if is_calm else 0

    def send(self, *messages):
        """All at once, as from one write to the terminal."""
        for message in messages if self._test else ():
            self._context.run(self.app.post_message, message)
        return self.wait()

    def burst(self, keys):
        return self.send(*map(key_event, keys_in(keys)))

    def press(self, keys):
        for key in keys_in(keys):
            self.send(key_event(key))
        return self

    def paste(self, text):
        return self.send(events.Paste(text))

    def until(self, words, key="space", most=400):
        for _ in range(most):
            if words in self.words:
                return self
            self.press(key)
        raise AssertionError(f"never saw {words!r}; the last screen was\n{self.text}")

    def find(self, text):
        return next((line.index(text), y) for y, line in enumerate(self.lines) if text in line)

    def mouse(self, kind, x, y):
        return self.send(kind(None, x, y, 0, 0, 1, False, False, False))

    def click(self, where):
        at = self.find(where) if isinstance(where, str) else where
        return self.mouse(events.MouseDown, *at).mouse(events.MouseUp, *at)

    def drag(self, start, end):
        self.mouse(events.MouseDown, *start).mouse(events.MouseMove, *end)
        return self.mouse(events.MouseUp, *end)

    def wheel(self, notches, at=(20, 10)):
        for _ in range(abs(notches)):
            self.mouse(events.MouseScrollDown if notches > 0 else events.MouseScrollUp, *at)
        return self

    def resize(self, width, height):
        size = Size(width, height)
        self.app._driver._size = size
        return self.send(events.Resize(size, size)).wait(0.01)

    def _deliver(self, job):
        self._context.run(self.app.deliver, job)
        return self.wait()

    def saved(self):
        """The lesson's file has been saved."""
        return self._deliver(self.app.on_save)

    def catch_up(self, rounds=1):
        app = self.app
        for _ in range(rounds):
            due, app.jobs, app.timers = app.jobs + app.timers, [], []
            for job in due:
                self._deliver(job)
        return self
