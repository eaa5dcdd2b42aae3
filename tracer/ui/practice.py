"""Answering questions: typing, hints, the tutor's judgement and the closing summary."""

from __future__ import annotations

from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from tracer.content.blocks import Beat, Prose, Span, Tone
from tracer.pages.worked import Asking, Question, WorkedPage
from tracer.steps.words import speak
from tracer.ui.modes import Choice, Hint, Keys, Mode, nothing
from tracer.ui.quiz import Quiz
from tracer.ui.reader import Reader, note_page

if TYPE_CHECKING:
    from tracer.tutor.judgement import Judgement

MOST_HINTS = 3
_STARTS_AN_ANSWER = "0123456789.,-−+("
_WHILE_TYPING = "h q ? [ ] up down pageup pagedown".split()
_TONES: dict[str, Tone] = {"right": "good", "carried": "good", "wrong": "bad"}
_OFFERS: dict[Asking, str] = {
    "listed": "the lesson's list",
    "operations": "every operation",
    "units": "each {clerk}",
    "backward": "going back",
}


class Answering(Mode):
    """A number is asked for. Until one is begun, the lesson's keys work as ever."""

    def __init__(self, reader: Reader, question: Question) -> None:
        self._reader, self._question = reader, question

    @property
    def typed(self) -> str:
        return self._reader.answer

    @typed.setter
    def typed(self, text: str) -> None:
        self._reader.answer = text

    @property
    def is_typing(self) -> bool:
        return bool(self.typed)

    def keys(self) -> Keys:
        write = partial(setattr, self, "typed")
        if self.typed:
            submit = partial(_submit, self._reader, self._question)
            return {"enter": submit, "escape": partial(write, "")}
        # A stray Enter must not give the answer away.
        return {key: partial(write, key) for key in _STARTS_AN_ANSWER} | {"enter": nothing}

    def lets_through(self, key: str) -> bool:
        return not self.typed or key in _WHILE_TYPING

    def hints(self) -> list[Hint]:
        if self.typed:
            return [("enter", "check"), ("escape", "clear"), ("h", "hint"), ("?", "help")]
        return question_hints(self._reader)

    def message(self) -> Prose:
        question = self._question
        what = "this line" if self._reader.quiz.asking == "operations" else question.description
        marks = f" ({question.marks} marks)" * (question.marks != 1)
        return Span("Your turn. ", "term"), Span(f"Work out {what}{marks}, and type it.")

    def entry_label(self) -> str:
        return f"{self._question.name} = " if self._question.is_whole else "› "


def answering(reader: Reader) -> Mode | None:
    """What takes the answer, if a question is open."""
    question = reader.cursor.question
    return Answering(reader, question) if question else None


def question_hints(reader: Reader) -> list[Hint]:
    """In practice they are the same between questions, so that the footer holds still."""
    hints = [("space", "show me"), ("h", "hint"), ("left", "back")]
    if reader.quiz.asking:
        hints = [("space", "show me, go on"), *hints[1:], ("p", "end practice")]
    return [*hints, ("?", "help"), ("q", "quit")]


def _submit(reader: Reader, question: Question) -> None:
    typed, slips = reader.answer, reader.quiz.slips

    def judged() -> Judgement:
        from tracer.tutor.judge import judge

        return judge(question, typed, slips)

    def show(judgement: Judgement) -> None:
        reader.notice = (Span(judgement.message, _TONES.get(judgement.outcome, "term")),)
        if judgement.outcome not in _TONES:  # it costs no attempt, and stays there to be mended
            return
        reader.answer = ""
        reader.quiz.work_on(question).judgements.append(judgement)
        if judgement.outcome != "wrong":
            reader.cursor.forward("operation")

    reader.at_once(judged, show)


def hint(reader: Reader) -> None:
    if not (question := reader.cursor.question):
        reader.tell("h gives a hint when there is a question. p turns any trace into questions.")
        return
    work = reader.quiz.work_on(question)
    if work.hints == MOST_HINTS:
        reader.tell("That is every hint. Space shows the working.")
    work.hints = min(MOST_HINTS, work.hints + 1)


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


def forward(reader: Reader) -> None:
    """Going on past the end of a page of practice ends it, with its summary."""
    cursor = reader.cursor
    is_over = cursor.at_end and not (cursor.question or cursor.unread or reader.is_waiting)
    if reader.quiz.asking and is_over and not _continues(reader):
        finish(reader)
    else:
        reader.forward()


def _continues(reader: Reader) -> bool:
    """Whether a later page carries on with the same numbers."""
    later = reader.document.leaves[reader.number + 1 :]
    same = (leaf.kind == "trace" and leaf.lesson == reader.lesson for leaf in later)
    return not reader.is_aside and any(same)


def finish(reader: Reader) -> None:
    from tracer.tutor.summary import Attempt, summary

    tries = [work for work in reader.quiz.tries.values() if work.settled or work.judgements]
    attempts = [Attempt(work.question, tuple(work.judgements), work.hints) for work in tries]
    reader.set_quiz(Quiz())
    if not attempts:
        reader.tell("Practice is over.")
        return
    beat = Beat(summary(attempts, reader.lesson), why="Back in the lesson, n gives new numbers.")
    reader.open_aside(note_page(reader.lesson, "How it went", beat))
