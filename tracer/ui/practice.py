"""Practice: the reader chooses which steps are asked, and gets a summary at the end."""

from __future__ import annotations

from functools import partial
from itertools import chain

from tracer.content.blocks import Beat
from tracer.pages.page import Stride
from tracer.pages.worked import Asking, Question, WorkedPage
from tracer.steps.words import speak
from tracer.ui.modes import Choice
from tracer.ui.quiz import Quiz
from tracer.ui.reader import Reader, note_page

_OFFERS: dict[Asking, str] = {
    "listed": "the lesson's list",
    "operations": "every operation",
    "units": "each {clerk}",
    "backward": "going back",
}


def practise(reader: Reader) -> None:
    if reader.quiz.asking:
        finish(reader)
        return
    offers = dict(_OFFERS)
    if not (reader.document.keys.ask or reader.page.spec.ask):
        del offers["listed"]
    options = {
        str(n): (speak(label, reader.lesson.words), partial(_begin, reader, asking))
        for n, (asking, label) in enumerate(offers.items(), 1)
    }
    reader.mode = Choice("Practice: you do the arithmetic. What should be asked?", options)


def _begin(reader: Reader, asking: Asking) -> None:
    """Practice starts at the first question on this page, or else on the next that has one."""
    quiz, page_cache = Quiz(asking, reader.document.keys.ask), reader.page_cache
    here = reader.number, reader.page

    def first_question() -> tuple[int, Question] | None:
        numbers = (*range(reader.number, len(page_cache)), *range(reader.number))
        quick = (n for n in numbers if not page_cache.is_slow(n))
        pages = ((n, page_cache.pages.get(n) or page_cache.document.page(n)) for n in quick)
        for number, page in chain([here], pages):
            if isinstance(page, WorkedPage):
                for question in page.questions(asking, quiz.listed(page)):
                    return number, question
        return None

    def start(found: tuple[int, Question] | None) -> None:
        if not found:
            reader.tell("This lesson has no steps of that kind to ask about.")
            return
        number, question = found
        reader.set_quiz(quiz)
        if question.page is reader.page:
            reader.cursor.go(question.steps.start)
        else:
            reader.open_page(number, question.page.place(question.steps.start))

    reader.at_once(first_question, start)


def forward(reader: Reader, stride: Stride | None = None) -> None:
    """Going on past the end of a page of practice ends it, with its summary."""
    cursor = reader.cursor
    is_over = cursor.at_end and not (cursor.question or cursor.unread or reader.is_waiting)
    if reader.quiz.asking and is_over and not _continues(reader):
        finish(reader)
    else:
        reader.forward(stride)


def _continues(reader: Reader) -> bool:
    """Whether a later page carries on with the same numbers."""
    later = reader.document.leaves[reader.number + 1 :]
    same = (leaf.kind == "trace" and leaf.lesson == reader.lesson for leaf in later)
    return not reader.is_aside and any(same)


def finish(reader: Reader) -> None:
    from tracer.tutor.summary import summary

    attempts = [work for work in reader.quiz.tries.values() if work.is_settled or work.judgements]
    reader.record.take_over(reader.quiz)
    reader.set_quiz(reader.record)
    if not attempts:
        reader.tell("Practice is over.")
        return
    beat = Beat(summary(attempts, reader.lesson), why="Back in the lesson, n gives new numbers.")
    reader.open_aside(note_page(reader.lesson, "How it went", beat))
