"""The page that stands in for a lesson until its model has been downloaded."""

from __future__ import annotations

import time
from threading import Thread

from tracer.content.blocks import Beat, Span, paragraph
from tracer.content.figures import Bar, Bars, Figure
from tracer.lesson.lesson import Lesson
from tracer.pages.page import Action, Page, PageSpec
from tracer.pages.scope import Scope
from tracer.pretrained.checkpoint import read_settings
from tracer.pretrained.hub import MEGABYTES, NotDownloaded, NotHere, cache_folder, download
from tracer.refusal import Refusal
from tracer.steps.words import capital


class Awaited(PageSpec):
    _why: NotHere

    def build(self, lesson: Lesson) -> Fetching:
        return Fetching(self, lesson, self._why)


class Fetching(Page):
    def __init__(self, spec: PageSpec, lesson: Lesson, why: NotHere) -> None:
        self._name = why.name if isinstance(why, NotDownloaded) else ""
        said = [f"{capital(str(why))}."]
        if self._name:
            size = f", about {MEGABYTES[self._name]} MB" if self._name in MEGABYTES else ""
            said = [
                f"This lesson needs {self._name} from the Hugging Face hub{size}. It is "
                f"downloaded once, into {cache_folder()}.",
                "Download it now? Press y for yes. In a script, run `tracer gpt2 --download`. If "
                "you have the files already, run `tracer gpt2 --model FOLDER`.",
            ]
        notice = Beat(tuple(map(paragraph, said)), "The model is not here yet")
        super().__init__(spec, Scope(lesson), "The model", [[notice]])
        self.missing = str(why)
        self._thread: Thread | None = None
        self._failure: Refusal | None = None
        self._bytes = 0, 0

    def actions(self, index: int) -> tuple[Action, ...]:
        can_start = self._name and not self._thread
        return (Action("y", "yes, download", self._start),) if can_start else ()

    def _start(self, _: str) -> str:
        def fetch() -> None:
            try:
                download(self._name, lambda *now: setattr(self, "_bytes", now), read_settings)
            except Refusal as refusal:
                self._failure = refusal

        if not self._thread:
            self._failure, self._bytes = None, (0, 0)
            self._thread = Thread(target=fetch, daemon=True)  # so that quitting never waits
            self._thread.start()
        return "Downloading. If you quit before it is done, the lesson will ask again."

    def is_running(self, index: int) -> bool:
        return self._thread is not None

    def go_on(self) -> None:
        if self._thread and self._thread.is_alive():
            time.sleep(0.1)
            return
        self._thread, self.is_outdated = None, not self._failure
        if self._failure:
            raise self._failure

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        done, size = self._bytes
        bar = Bar("", Span(f"{done // 10**6} of {size // 10**6} MB"), done / max(1, size))
        return (Bars(self._name, (bar,)),) if self._thread else ()
