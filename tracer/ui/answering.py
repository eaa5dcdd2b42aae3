"""Answering the open question: typing or choosing, hints, being shown, and the tutor's verdict."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

from tracer.content.blocks import Prose, Span, Tone
from tracer.core.numbers import pretty
from tracer.pages.posed import Posed
from tracer.pages.worked import Question
from tracer.ui import dial
from tracer.ui.asking import hints_for
from tracer.ui.modes import Hint, Keys, Mode, Option, nothing
from tracer.ui.reader import Reader

if TYPE_CHECKING:
    from tracer.tutor.judgement import Judgement

_STARTS_AN_ANSWER = "0123456789.,-−+("
_WHILE_TYPING = "h ! q ? [ ] up down pageup pagedown".split()
_THE_LISTS = "up down home end enter".split()
_OPTION_KEYS = "123456789abc"
_TONES: dict[str, Tone] = {"right": "good", "carried": "good", "wrong": "bad"}


class Asking(Mode):
    def __init__(self, reader: Reader, question: Question | Posed) -> None:
        self._reader, self._question = reader, question

    def hints(self) -> list[Hint]:
        return question_hints(self._reader)

    def instruction(self) -> str:
        raise NotImplementedError

    def message(self) -> Prose:
        if self._reader.cursor.is_nudged:
            passes = "shows it" if self._reader.quiz.asking else "skips it"
            return Span("This one is yours. ", "term"), Span(f"Answer, or space again {passes}.")
        marks = self._question.marks
        worth = f" It is worth {marks} marks." * (marks != 1)
        return Span("Your turn. ", "term"), Span(self.instruction() + worth)


class Choosing(Asking):
    """No option is highlighted at first, so that a stray Enter chooses none."""

    def __init__(self, reader: Reader, question: Posed, options: Sequence[str]) -> None:
        super().__init__(reader, question)
        work = reader.quiz.tried(question)
        tried = work.typed if work.question == question else []
        self._options = [
            Option(key, text + "  ✗" * (str(n) in tried), partial(submit, reader, question, str(n)))
            for n, (key, text) in enumerate(zip(_OPTION_KEYS, options, strict=False), 1)
        ]

    def options(self) -> Sequence[Option]:
        return self._options

    def lets_through(self, key: str) -> bool:
        return key not in _THE_LISTS

    def instruction(self) -> str:
        return "Press its number, or use ↓ and enter."


class Answering(Asking):
    """An answer is to be typed. Until one is begun, the lesson's keys work as ever."""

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
            check = partial(submit, self._reader, self._question, self.typed)
            return {"enter": check, "escape": partial(write, "")}
        # A stray Enter must not pass the question by.
        return {key: partial(write, key) for key in _STARTS_AN_ANSWER} | {"enter": nothing}

    def lets_through(self, key: str) -> bool:
        return not self.typed or key in _WHILE_TYPING

    def hints(self) -> list[Hint]:
        if self.typed:
            return [("enter", "check"), ("escape", "clear"), ("h", "hint"), ("?", "help")]
        return super().hints()

    def instruction(self) -> str:
        if isinstance(self._question, Posed):
            return "Type your answer, and press enter."
        what = "this line" if self._reader.quiz.asking == "operations" else "it"
        return f"Work {what} out, type it, and press enter."

    def entry_label(self) -> str:
        return "› "


class Reaching(Answering):
    """A goal: the number may be typed, or turned while the reader watches what it does."""

    _question: Posed

    def keys(self) -> Keys:
        return super().keys() | {"tab": self._turn}

    def hints(self) -> list[Hint]:
        return super().hints() if self.typed else [("tab", "turn it"), *super().hints()]

    def instruction(self) -> str:
        return "Press tab to turn it and watch, or type a number."

    def _turn(self) -> None:
        from tracer.tutor.kinds.goal import Goal

        reader, posed = self._reader, self._question
        goal, scope, name = Goal(posed), posed.beat.scope, posed.beat.passage.turn

        def check(value: Decimal) -> None:
            submit(reader, posed, pretty(value))

        dial.aim(reader, scope, name, goal.watched[0], goal.between, check)


def answering(reader: Reader) -> Mode | None:
    """What takes the answer, if a question is open."""
    question = reader.cursor.question
    if isinstance(question, Posed) and (card := reader.quiz.card(question)) and card.options:
        return Choosing(reader, question, card.options)
    if isinstance(question, Posed) and question.beat.passage.turn:
        return Reaching(reader, question)
    return Answering(reader, question) if question else None


def question_hints(reader: Reader) -> list[Hint]:
    """In practice they are the same between questions, so that the footer holds still."""
    hints = [("h", "hint"), ("!", "show me"), ("space", "skip"), ("left", "back")]
    if reader.quiz.asking:
        hints = [*hints[:2], ("space", "go on"), ("left", "back"), ("p", "end practice")]
    return [*hints, ("?", "help"), ("q", "quit")]


def submit(reader: Reader, question: Question | Posed, typed: str) -> None:
    slips = reader.quiz.slips

    def judged() -> Judgement:
        from tracer.tutor.judge import judge

        return judge(question, typed, slips)

    def show(judgement: Judgement) -> None:
        reader.notice = (Span(judgement.message, _TONES.get(judgement.outcome, "term")),)
        reader.cursor.is_nudged = False
        if judgement.outcome not in _TONES:  # it costs no attempt, and stays there to be mended
            return
        reader.answer, work = "", reader.quiz.work_on(question)
        work.question, work.is_hinted_since = question, False
        work.judgements.append(judgement)
        work.typed.append(typed.strip())
        if judgement.outcome != "wrong":
            reader.cursor.settle(question)
        reader.on_judged(question, judgement)

    reader.at_once(judged, show)


def hint(reader: Reader) -> None:
    if not (question := reader.cursor.question):
        reader.tell("h gives a hint when there is a question. p turns any trace into questions.")
        return
    work, most = reader.quiz.work_on(question), len(hints_for(reader.cursor, question))
    if work.hints >= most:
        said = "That is every hint." if most else "This one has no hint."
        reader.tell(said + " ! shows the answer.")
    else:
        work.hints, work.is_hinted_since = work.hints + 1, True
    reader.cursor.is_nudged = False


def show_answer(reader: Reader) -> None:
    if question := reader.cursor.question:
        reader.answer = ""
        reader.cursor.settle(question)
    else:
        reader.tell("! shows the answer when there is a question.")
