"""A short review: each of the reader's slips is put to them again, on a page with new numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial

from tracer.classroom.variants import fresh_id, variant_of
from tracer.content.blocks import Span
from tracer.course.catalogue import bundled, find
from tracer.course.document import Document
from tracer.course.load import load
from tracer.pages.posed import Posed
from tracer.pages.worked import Question
from tracer.refusal import Refusal, counted
from tracer.steps.words import speak
from tracer.tutor.judgement import Judgement
from tracer.tutor.mistakes import NAMED
from tracer.tutor.progress import Slipped, forget_slips, read_slips
from tracer.tutor.review import Exercise, exercise_for
from tracer.ui.host import Host
from tracer.ui.modes import Hint, Keys, Mode
from tracer.ui.quiz import Quiz
from tracer.ui.saving import ask_before
from tracer.ui.sitting import Reading, Sitting

LONGEST_REVIEW = 5
_VARIANTS_TRIED = 3


def _variants(lesson: str, count: int) -> Iterator[Document]:
    """None, of a file that has gone or has faults."""
    with suppress(Refusal):
        document = load(find(lesson))
        for _ in range(count):
            yield variant_of(document, fresh_id())


def _exercise(slip: Slipped) -> Exercise | None:
    lessons = NAMED[slip.mistake].lesson, next(iter(bundled()))
    teaching = (variant for lesson in lessons for variant in _variants(lesson, 1))
    return exercise_for(slip, _variants(slip.lesson, _VARIANTS_TRIED), teaching)


class Review:
    def __init__(self, host: Host, sit: Callable[[Sitting], None]) -> None:
        self.host, self._sit = host, sit
        self.waiting = [slip for slip in read_slips() if slip.mistake in NAMED][:LONGEST_REVIEW]
        self.asked = self.mended = 0

    def go_on(self) -> None:
        self.host.hold_keys_for(self._next, self._put)

    def _next(self) -> tuple[Slipped, Exercise] | None:
        while self.waiting:
            if exercise := _exercise(slip := self.waiting.pop(0)):
                return slip, exercise
            forget_slips([slip.mistake])  # no question is left that could ever put it right
        return None

    def _put(self, found: tuple[Slipped, Exercise] | None) -> None:
        if found:
            self.asked += 1
            self._sit(ReviewSitting(self, *found))
        elif self.asked:
            self.host.leave(f"You put {self.mended} of {counted(self.asked, 'slip')} right.")
        else:
            self.host.leave("The questions that those slips were made on are no longer there.")


class ReviewSitting(Sitting):
    """All that comes before the question is written out, as it is there to be worked from."""

    def __init__(self, review: Review, slip: Slipped, exercise: Exercise) -> None:
        document, question, is_new = exercise
        super().__init__(review.host, document, question.page.number or 0)
        self._review, self._slip, reader = review, slip, self.reader
        self.logbook.keeps_place = False
        reader.record = quiz = Quiz(
            ask={} if isinstance(question, Posed) else {question.name: Decimal(1)}
        )
        reader.set_quiz(quiz)
        for earlier in quiz.questions_on(reader.page):
            if earlier.steps.stop <= question.steps.start:
                quiz.work_on(earlier).is_settled = True
        reader.cursor.go(question.steps.start)
        self._attempt = quiz.work_on(reader.cursor.question or question)
        reader.on_judged = self._judged
        numbers = "new numbers" if is_new else "the lesson's own numbers"
        said = f"Last time you {NAMED[slip.mistake].did}. Here is one with {numbers}."
        reader.notice = (Span(speak(said, reader.lesson.words), "term"),)

    @property
    def title(self) -> str:
        review = self._review
        return f"Review {review.asked} of {review.asked + len(review.waiting)}"

    @property
    def mode(self) -> Mode:
        attempt = self._attempt
        has_read_on = attempt.was_passed or self.reader.number > (attempt.question.page.number or 0)
        is_done = attempt.is_settled or has_read_on
        if self.reader.mode or not is_done:
            return super().mode
        return _Reviewed(self, self._review)

    def start_background(self) -> None:
        """The rest of the lesson is not wanted, and nor are its drafts."""

    def _judged(self, question: Question | Posed, judgement: Judgement) -> None:
        if self.reader.quiz.tried(question) is self._attempt and self._attempt.is_unaided:
            self._review.mended += 1
            forget_slips([self._slip.mistake])
            self.reader.notice += (Span(" That slip is off your list.", "good"),)
        else:
            self.logbook.note_answer(question, judgement)


class _Reviewed(Reading):
    def __init__(self, sitting: Sitting, review: Review) -> None:
        super().__init__(sitting.reader)
        self._review = review

    def keys(self) -> Keys:
        onward = partial(ask_before, self._reader, "The review goes on", self._go_on)
        return super().keys() | dict.fromkeys(("space", "enter"), onward)

    def _go_on(self) -> None:
        self._reader.tell("One moment…", "soft")
        self._review.go_on()

    def hints(self) -> list[Hint]:
        onward = "next slip" if self._review.waiting else "finish"
        return [("space", onward), ("left", "back"), ("w", "why?"), ("?", "help"), ("q", "quit")]
