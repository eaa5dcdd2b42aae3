"""A worksheet with blanks, and its answer key."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import count, takewhile

from tracer.classroom.check_code import check_code
from tracer.classroom.marking import shown
from tracer.content.blocks import Paragraph, paragraph, text_of
from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.core.tree import Role, Tensor
from tracer.course.document import Document
from tracer.export import givens
from tracer.export.exercises import (
    MOST_GIVEN,
    Exercise,
    exercises,
    is_set,
    network_givens,
    symbol_of,
    wording_of,
    work_givens,
)
from tracer.export.options import Options
from tracer.export.printout import Item, Notes, Printout, Section, Task, variant_words
from tracer.export.redaction import redacted
from tracer.export.spoilers import is_safe
from tracer.export.written_questions import all_secrets, without_answers, words_of
from tracer.pages.kinds.text import Spec as TextSpec
from tracer.pages.kinds.trace import Spec as TraceSpec
from tracer.pages.kinds.trace import TracePage
from tracer.pages.kinds.work import WorkPage
from tracer.pages.posed import Posed
from tracer.pages.prose import ABOUT_A_KEY, for_keys, paragraphs_of
from tracer.pages.scope import Scope
from tracer.pages.worked import Question, WorkedPage
from tracer.refusal import Refusal
from tracer.steps.words import speak
from tracer.tutor.card import Card

_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?=\n\s*\n|\n- )")


def worksheet(document: Document, options: Options, student: str = "") -> tuple[Printout, Printout]:
    """The sheet, then the key."""
    return sheet_and_key(redacted(document, options)[0], options, student)


def sheet_and_key(
    document: Document, options: Options, student: str = ""
) -> tuple[Printout, Printout]:
    """Of a lesson that is already redacted, as it is once for a whole class."""
    found, numbers = exercises(document, options), count(1)
    questions = [question for exercise in found for question in exercise.tasks]
    sheet, key, secrets = list[Section](), list[Section](), all_secrets(questions)
    for part, exercise in enumerate(found):
        ends = [0, *(question.steps.stop for question in exercise.tasks)]
        tasks = [
            _task(next(numbers), question, question.steps.stop - before)
            if isinstance(question, Question)
            else _written_task(next(numbers), question, without_answers(question, secrets))
            for question, before in zip(exercise.tasks, ends, strict=False)
        ]
        title, items = part_title(found, part), list(setting(document, found, part))
        if not part:
            items.append(givens.follow_through_words(document.keys.follow_through))
        blanks = (replace(task, answer="", exact="") for task in tasks)
        sheet.append(Section(title, [*items, *blanks]))
        key.append(Section(title, tasks))
    total = marks_words(sum((q.marks for q in questions), Decimal(0)))
    variant = variant_words(document) if document.variant != student else ""
    whose = _dotted(student, variant, f"Check {check_code(document)}")
    named = whose if student else _dotted("Name: " + "_" * 28, whose)
    return (
        Printout(document.title, _dotted(named, total), sheet, student=whose),
        Printout(document.title, _dotted("Answer key", whose, total), key, "", whose, is_key=True),
    )


def answer_notes(document: Document, options: Options) -> Notes:
    """For a worked solution: which lines answer the author's questions, and for what marks."""
    if not (document.keys.ask or any(map(is_set, document.leaves))):
        return {}
    try:
        found = exercises(document, options)
    except Refusal:  # what makes no worksheet still has a solution
        return {}
    asked = ((x.number, question) for x in found if x.is_authored for question in x.tasks)
    return {(page, q.name): f"Q{n}, {marks_words(q.marks)}" for n, (page, q) in enumerate(asked, 1)}


def _dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def part_title(found: Sequence[Exercise], part: int) -> str:
    page = found[part].page
    own = page.spec.title if is_safe(page.spec.title, page) else ""
    return ": ".join(filter(None, (f"Part {part + 1}" if len(found) > 1 else "", own)))


def setting(document: Document, found: Sequence[Exercise], part: int) -> Iterator[Item]:
    """All that comes before one part's questions, given that the earlier parts have been read."""
    yield from statement(document, found[part], with_story=not part)
    yield from _givens(found[part], found)
    digits = found[part].page.lesson.digits
    if not part or digits != found[part - 1].page.lesson.digits:
        yield givens.rounding_words(digits)


def statement(document: Document, exercise: Exercise, with_story: bool) -> Iterator[Paragraph]:
    """A redacted lesson's opening prose and the page's `intro`, less what holds only in the app."""
    if not exercise.is_authored:
        return  # prose that was not written round questions is free to tell the answers
    page = exercise.page
    before = document.leaves[: exercise.number - 1] if with_story else ()
    opening = takewhile(lambda leaf: leaf.kind == "text" and not is_set(leaf), before)
    told = [
        (passage, Scope(leaf.lesson))
        for leaf in opening
        if isinstance(leaf.spec, TextSpec)
        for passage in leaf.spec.text
    ]
    # What a page says after one of its questions may tell the answer.
    own = takewhile(lambda x: not x.kind, (*page.spec.intro, *getattr(page.spec, "text", ())))
    for passage, scope in (*told, *((passage, page.scope) for passage in own)):
        if not passage.when and is_safe(passage.text, page):
            kept = (x for x in _SENTENCE_END.split(passage.text) if not ABOUT_A_KEY.search(x))
            yield from for_keys(paragraphs_of("".join(kept), scope))


def _givens(exercise: Exercise, found: Sequence[Exercise]) -> Iterator[Item]:
    """A network is given once: its weights on a later page may be answers on an earlier one."""
    page = exercise.page
    sharing = [
        other
        for other in found
        if _needs_network(other) and other.page.lesson.unworded == page.lesson.unworded
    ]
    if isinstance(page, WorkPage):
        yield from work_givens(page, exercise.questions, network_is_given=bool(sharing))
    elif sharing and sharing[0] is exercise:
        trace = page if isinstance(page, TracePage) else TraceSpec().build(page.lesson)
        questions = [q for other in sharing for q in other.questions]
        yield from network_givens(trace, questions, any(other.posed for other in sharing))
    elif _needs_network(exercise):
        part = next(n for n, other in enumerate(found, 1) if other is sharing[0])
        said = speak("Go on with the {building} of part {n}.", page.lesson.words, n=part)
        yield paragraph(said)


def _needs_network(exercise: Exercise) -> bool:
    page, lesson = exercise.page, exercise.page.lesson
    if isinstance(page, WorkedPage):
        return isinstance(page, TracePage)
    is_small = lesson.has_network and not lesson.data and lesson.network.weight_count <= MOST_GIVEN
    return is_small and any(not posed.beat.passage.right for posed in exercise.posed)


def marks_words(marks: Decimal) -> str:
    return "1 mark" if marks == 1 else f"{shown(marks)} marks"


def _task(number: int, question: Question, steps: int) -> Task:
    written, exact = question.answer
    closer = written if exact == written else brief(exact, question.page.lesson.digits + 3)
    return Task(
        number,
        wording_of(question),
        question.name,
        symbol_of(question),
        marks_words(question.marks),
        pretty(written),
        pretty(closer) if closer != written else "",
        question.step.cell.table.role is Role.GRADIENT,
        steps,
    )


def _written_task(number: int, posed: Posed, card: Card) -> Task:
    asked = "\n".join([words_of(card), *(text_of(option.prose) for option in card.listed)])
    name = "option" if card.options else "answer"
    answer = f"{card.answer}, for one" if posed.beat.passage.turn else card.answer
    return Task(number, asked, name, Tensor(name), marks_words(posed.marks), answer)
