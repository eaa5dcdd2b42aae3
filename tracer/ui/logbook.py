"""Keeping the reader's progress as they go: their place, what they solved, and their slips.

The store is imported only where it is used, on a thread, so that no first frame waits for it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tracer.course.catalogue import name_of
from tracer.course.document import Document
from tracer.pages.posed import Posed
from tracer.pages.worked import Question
from tracer.refusal import Refusal
from tracer.ui.reader import Reader
from tracer.ui.score import solved_unaided

if TYPE_CHECKING:
    from tracer.tutor.judgement import Judgement

_PATIENCE = 0.05  # seconds, so that a slip is on the disk before a quick esc shows the menu


def progress_key(document: Document) -> str:
    return name_of(document.path) or str(document.path.resolve())


def place_in(document: Document) -> tuple[int, int]:
    """Where the reader stopped. In a lesson that has been rewritten, about as far through."""
    from tracer.tutor.progress import read_progress

    mark, pages = read_progress().get(progress_key(document)), len(document.leaves)
    if not mark or mark.finished:
        return 0, 0
    return (
        (mark.page, mark.step)
        if mark.pages == pages
        else (mark.page * pages // max(1, mark.pages), 0)
    )


class Logbook:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.has_finished = False
        self.keeps_place = True  # a review does not move the lesson's bookmark, or its score

    def recall(self) -> None:
        def read() -> set[tuple[int, str]]:
            from tracer.tutor.progress import read_solved

            return read_solved(progress_key(self._reader.document))

        def take_up(solved: set[tuple[int, str]] | Refusal) -> None:
            if not isinstance(solved, Refusal):
                self._reader.record.solved_before |= solved

        self._reader.host.later(read, take_up)

    def note_place(self) -> None:
        self._reader.host.later(self._saving(), lambda _: None)

    def note_answer(self, question: Question | Posed, judgement: Judgement) -> None:
        """A slip is put right by solving its question unaided, at a later asking."""
        reader, page = self._reader, question.page.number
        is_whole = isinstance(question, Posed) or question.is_whole
        is_mended = is_whole and reader.quiz.tried(question).is_unaided
        where = progress_key(reader.document), -1 if page is None else page, question.name
        save_place = self._saving()

        def save() -> None:
            from tracer.tutor.progress import Slipped, forget_slips, read_slips, save_slip

            if judgement.is_slip and judgement.mistakes:
                save_slip(Slipped(judgement.mistakes[0], where[0], page or 0, question.name))
            elif is_mended:
                forget_slips(
                    x.mistake for x in read_slips() if (x.lesson, x.page, x.question) == where
                )
                save_place()

        reader.host.later(save, lambda _: None, _PATIENCE)

    def close(self) -> None:
        """Counting the questions may build pages, so it waits until now."""
        reader = self._reader
        score = reader.score() if self.has_finished or solved_unaided(reader.record) else None
        self._saving(*((score.unaided, sum(score)) if score else ()))()

    def _saving(self, solved: int = 0, questions: int = 0) -> Callable[[], None]:
        reader = self._reader
        mark = reader.number, reader.place.step, len(reader.page_cache), self.has_finished

        def save(document: Document, unaided: set[tuple[int, str]]) -> None:
            from tracer.tutor.progress import Bookmark, save_progress

            if self.keeps_place:
                save_progress(progress_key(document), Bookmark(*mark, solved, questions), unaided)

        return partial(save, reader.document, solved_unaided(reader.record))
