"""The app's scenes without a terminal: keys go in, lines come out, and all work is done at once."""

from pathlib import Path

from tracer.content.blocks import text_of
from tracer.course.catalogue import find
from tracer.course.load import load
from tracer.refusal import Refusal
from tracer.ui.desk import Desk


class Student:
    """With `prompt` off, background work waits until `catch_up`, as it does behind quick keys."""

    def __init__(self, lesson=None, size=(80, 24), prompt=True):
        self.size, self.prompt = size, prompt
        self.waiting, self.timers, self.has_quit, self.is_dark = [], [], False, True
        self.desk = Desk(self)
        path = lesson if isinstance(lesson, Path) else lesson and find(lesson)
        self.desk.open(path and load(path))
        self.draw()

    @property
    def reader(self):
        return self.desk.scene.reader

    @property
    def text(self):
        return "\n".join(text_of(line).rstrip() for line in self.desk.screen.lines)

    @property
    def words(self):
        """The screen without its padding, for finding a line whatever its alignment."""
        return " ".join(self.text.split())

    def draw(self):
        return self.desk.draw(*self.size)

    def press(self, keys):
        """Keys apart by spaces; `space*7` repeats one, and `'0.5` types the rest of the word."""
        for word in keys.split():
            key, _, times = word.partition("*")
            for each in word[1:] if word[0] == "'" else [key] * int(times or 1):
                self.desk.press(each)
                self.draw()
        return self

    def until(self, words, key="space", most=400):
        for _ in range(most):
            if words in self.words:
                return self
            self.press(key)
        raise AssertionError(f"never saw {words!r}; the last screen was\n{self.text}")

    def click(self, text):
        y, line = next((y, x) for y, x in enumerate(self.text.splitlines()) if text in x)
        self.desk.screen.click(line.index(text), y)
        self.draw()
        return self

    def catch_up(self, rounds=1):
        for _ in range(rounds):
            due, self.waiting, self.timers = self.waiting + self.timers, [], []
            for job in due:
                job()
        self.draw()
        return self

    # The rest is what the scenes ask of their host.

    def show(self, scene):
        self.desk.show(scene)

    def leave(self):
        self.desk.leave()

    def queue_keys(self, *keys):
        self.desk.press(*keys)

    def stop(self):
        self.has_quit = True

    def switch_theme(self):
        self.is_dark = not self.is_dark

    def watch_file(self, path, then):
        self.saved = then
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
            self.waiting.append(job)
