"""Following the lesson's file: a good save is taken up in place, a broken one is only reported."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tracer.course.document import Document
from tracer.course.load import load
from tracer.refusal import Refusal
from tracer.ui.page_cache import Binder
from tracer.ui.reader import Reader, faults_page, in_words
from tracer.ui.saving import ask_before

_BROKEN = "The file has faults; the last good version stays"


class Reloader:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.stop: Callable[[], None] = lambda: None

    def start(self) -> None:
        if self._reader.binder.is_current:
            self.stop = self._reader.host.watch_file(self._reader.document.path, self._saved)

    def _saved(self) -> None:
        self._reader.host.later(partial(self._read, self._reader.document), self._take_up)

    def _read(self, old: Document) -> Binder:
        reader, document = self._reader, load(old.path, old.data_file)
        if old.variant is not None:
            from tracer.classroom.variants import variant_of

            document = variant_of(document, old.variant)
        if document.keys.words == old.keys.words:
            document = in_words(document, old.lesson.words)
        binder = reader.bind(document)
        quick = [number for number in range(len(binder)) if not binder.is_slow(number)]
        binder.pages |= zip(quick, document.pages(quick), strict=True)
        return binder

    def _take_up(self, outcome: Binder | Refusal) -> None:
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

    def _adopt(self, binder: Binder) -> None:
        reader = self._reader
        if reader.edits.history:
            reader.edits.history.append(reader.document)
        reader.mode = None
        reader.edits.as_written = binder.document.as_written()
        reader.edits.note_file(binder.document.path, binder.document)
        reader.adopt(binder, marks=reader.binder)
        reader.tell("The file changed, and has been read again.")
