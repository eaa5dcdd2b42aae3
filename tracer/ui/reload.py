"""Following the lesson's file: a good save is taken up in place, a broken one is only reported."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tracer.course.document import Document
from tracer.course.load import load
from tracer.refusal import Refusal
from tracer.ui.page_cache import PageCache
from tracer.ui.reader import Reader, faults_page
from tracer.ui.saving import ask_before

_BROKEN = "The file has faults; the last good version stays"


class Reloader:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.stop: Callable[[], None] = lambda: None

    def start(self) -> None:
        if self._reader.page_cache.is_current:
            self.stop = self._reader.host.watch_file(self._reader.document.path, self._saved)

    def _saved(self) -> None:
        self._reader.host.later(partial(self._read, self._reader.document), self._take_up)

    def _read(self, old: Document) -> PageCache:
        reader, document = self._reader, load(old.path, old.data_file, old.prompt)
        if old.variant is not None:
            from tracer.classroom.variants import variant_of

            document = variant_of(document, old.variant)
        if document.keys.words == old.keys.words:
            document = document.in_words(old.lesson.words)
        page_cache = reader.bind(document)
        quick = [number for number in range(len(page_cache)) if not page_cache.is_slow(number)]
        page_cache.pages |= zip(quick, document.pages(quick), strict=True)
        return page_cache

    def _take_up(self, outcome: PageCache | Refusal) -> None:
        reader = self._reader
        if reader.is_busy:
            reader.host.after(0.05, partial(self._take_up, outcome))
            return
        if isinstance(outcome, Refusal):
            if reader.page.title == _BROKEN:
                reader.close_aside()
            reader.open_aside(faults_page(reader.lesson, _BROKEN, outcome))
        elif reader.edits.are_lost_to(outcome.document):
            ask_before(reader, "The file has changed", partial(self._adopt, outcome))
        else:
            self._adopt(outcome)

    def _adopt(self, page_cache: PageCache) -> None:
        reader = self._reader
        if reader.edits.history:
            reader.edits.history.append(reader.document)
        reader.mode = None
        reader.edits.as_written = page_cache.document.as_written()
        reader.edits.note_file(page_cache.document.path, page_cache.document)
        reader.adopt(page_cache, marks=reader.page_cache)
        reader.tell("The file changed, and has been read again.")
