"""Finding a question on which a slip could be made again, with numbers that are new."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice
from typing import NamedTuple

from tracer.course.document import Document
from tracer.pages.posed import Posed, asks, posed_on
from tracer.pages.worked import Question, WorkedPage
from tracer.refusal import Refusal
from tracer.tutor.card import Card
from tracer.tutor.kinds import card_of
from tracer.tutor.progress import Slipped

_MOST_TRIED = 60  # questions in one lesson


class Exercise(NamedTuple):
    document: Document
    question: Question | Posed
    is_new: bool  # whether its answer differs from the one in the lesson as written


def exercise_for(
    slip: Slipped, own: Iterable[Document], others: Iterable[Document]
) -> Exercise | None:
    """`own` are variants of the lesson where it was made, and `others` of one that teaches it.

    The best has a new answer, and a wrong one for that slip, or else being right proves nothing.
    """
    second_best = third_best = None
    for document, question, is_same in _candidates(slip, own, others):
        with suppress(Refusal):
            card = card_of(question)
            can_slip = any(reply.mistake == slip.mistake for reply in card.replies)
            if can_slip or is_same:
                exercise = Exercise(document, question, _is_new(document, question, card))
                if can_slip and exercise.is_new:
                    return exercise
                second_best = second_best or (exercise if can_slip else None)
                third_best = third_best or exercise
    return second_best or third_best


def _candidates(
    slip: Slipped, own: Iterable[Document], others: Iterable[Document]
) -> Iterator[tuple[Document, Question | Posed, bool]]:
    first: list[Document] = []
    for document in own:
        first = first or [document]
        if question := question_at(document, slip.page, slip.question):
            yield document, question, True
    for document in chain(first, others):
        for question in islice(_questions_in(document), _MOST_TRIED):
            yield document, question, False


def question_at(document: Document, number: int, name: str) -> Question | Posed | None:
    """The author's question of that name, or else the whole working of that quantity."""
    if number >= len(document.leaves) or not _is_quick(document, number):
        return None
    with suppress(Refusal):
        page = document.page(number)
        if posed := next((x for x in posed_on(page) if x.name == name), None):
            return posed
        if isinstance(page, WorkedPage):
            return next(page.questions("listed", page.spots({name: Decimal(1)})), None)
    return None


def _is_quick(document: Document, number: int) -> bool:
    leaf = document.leaves[number]
    return not (leaf.spec.slow or leaf.lesson.data)


def _questions_in(document: Document) -> Iterator[Question | Posed]:
    """The author's first, and then any quantity that a page works out."""
    pages = []
    for number, leaf in enumerate(document.leaves):
        if _is_quick(document, number) and (asks(leaf.spec, leaf.lesson) or leaf.kind == "trace"):
            with suppress(Refusal):
                pages.append(page := document.page(number))
                yield from page.questions() if isinstance(page, WorkedPage) else ()
                yield from posed_on(page)
    for page in pages:
        yield from page.questions("units") if isinstance(page, WorkedPage) else ()


def _is_new(document: Document, question: Question | Posed, card: Card) -> bool:
    written = question_at(document.as_written(), question.page.number or 0, question.name)
    return not written or card_of(written).answer_in_words != card.answer_in_words
