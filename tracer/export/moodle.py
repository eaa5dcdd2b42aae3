"""Moodle XML: a category for each thing asked, holding a numerical question for each variant."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tracer.classroom.variants import variant_of, varies
from tracer.content.blocks import Line, Paragraph, Rows
from tracer.core.decimals import LONGEST_WRITTEN, WIDE, brief
from tracer.core.numbers import plain, pretty
from tracer.course.document import Document
from tracer.export.exercises import (
    Exercise,
    exercises,
    network_givens,
    questions_of,
    symbol_of,
    wording_of,
    work_givens,
)
from tracer.export.givens import rounding_words
from tracer.export.options import USUAL, Options
from tracer.export.printout import Item, Reasoned
from tracer.export.spoilers import secrets_of
from tracer.export.worksheet import statement
from tracer.notation.typeset import inline
from tracer.pages.kinds.trace import TracePage
from tracer.pages.kinds.work import WorkPage
from tracer.pages.worked import Question
from tracer.refusal import Fault, Refusal
from tracer.render.markup import block_html
from tracer.tutor.asked import Asked
from tracer.tutor.bands import Band, gap, within
from tracer.tutor.key import Key

MOST_QUESTIONS, MOST_LINES_OF_WORKING = 10_000, 20
# Moodle acts on {placeholders}, $$maths$$, \(maths\), @@FILES@@ and _____ (the answer box).
_ACTIVE = re.compile(r"[{$\\@_\[]")
_WORD_JOINER = "\u2060"


def render(document: Document, options: Options = USUAL) -> Iterator[str]:
    count = len(questions_of(document, options))
    if count * options.variants > MOST_QUESTIONS:
        message = (
            f"{options.variants:,} variants of {count} questions are over the limit of "
            f"{MOST_QUESTIONS:,}; use --variants {MOST_QUESTIONS // count}"
        )
        raise Refusal(Fault(message, str(document.path)))
    banks: dict[tuple[int, str], list[Element]] = defaultdict(list)
    for variant in variants(document, options.variants):
        found = exercises(variant, options)
        secrets = secrets_of([q for exercise in found for q in exercise.questions])
        for part, exercise in enumerate(found):
            story = list(statement(variant, exercise, secrets, with_story=True))
            for question in exercise.questions:
                banks[part, question.name].append(_question(variant, exercise, question, story))
    quiz = Element("quiz")
    for number, ((_, name), questions) in enumerate(banks.items(), 1):
        path = "/".join(map(_category_name, (document.title, f"{number:03} {name}")))
        _text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{path}")
        quiz.extend(questions)
    indent(quiz)
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, "unicode")}\n'


def variants(document: Document, count: int) -> Iterator[Document]:
    if document.variant is not None or count == 1 or not varies(document):
        return iter([document])
    return (variant_of(document, str(number)) for number in range(1, count + 1))


def _category_name(name: str) -> str:
    """Moodle strips tags from a name, and reads one slash as the start of a subcategory."""
    return name.translate(str.maketrans("<>/", "‹›∕"))


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = re.sub("[\ufffe\uffff]", "\ufffd", text)  # not in XML
    return element


def _html(parent: Element, tag: str, html: str) -> None:
    """A joiner that takes no room follows each character that Moodle might act on."""
    _text(parent, tag, _ACTIVE.sub(rf"\g<0>{_WORD_JOINER}", html), format="html")


def _question(
    variant: Document, exercise: Exercise, question: Question, story: list[Paragraph]
) -> Element:
    page, symbol = exercise.page, inline(symbol_of(question))
    items: list[Item] = [*story]
    if isinstance(page, TracePage):
        items += network_givens(page, [question])
    elif isinstance(page, WorkPage):
        items += work_givens(page, network_is_given=False)
    items.append(rounding_words(page.lesson.digits))
    asked = f"<p><strong>{escape(wording_of(question))}: what is {escape(symbol)}?</strong></p>"
    element = Element("question", type="numerical")
    _text(element, "name", question.name + f", variant {variant.variant}" * bool(variant.variant))
    _html(element, "questiontext", "".join(map(_item_html, items)) + asked)
    _html(element, "generalfeedback", _working(question))
    SubElement(element, "defaultgrade").text = plain(question.marks)
    _answers(element, question)
    return element


def _item_html(item: Item) -> str:
    if isinstance(item, Reasoned):
        reason = f" ({item.why})" if item.why else ""
        return f"<p>{escape(inline(item.maths.formula) + reason)}</p>"
    assert isinstance(item, Paragraph | Rows)
    return block_html(item)


def _working(question: Question) -> str:
    lines = (question.page[index].blocks[0] for index in question.steps[-MOST_LINES_OF_WORKING:])
    working = "<br>".join(escape(line.text) for line in lines if isinstance(line, Line))
    written, exact = question.answer
    note = f"<p>With no rounding on the way it is {pretty(brief(exact))}.</p>"
    return f"<p>{working}</p>" + note * (exact != written)


def _answers(element: Element, question: Question) -> None:
    """Moodle takes the first answer that fits, so the right ones come first."""
    key = Key(Asked.of_question(question))
    for band in sorted(
        key.right.bands, key=lambda band: not within(key.right.value.written, [band])
    ):
        _answer(element, 100, band, "<p>Right.</p>")
    alike = defaultdict(list)
    for slip, bands in key.slips():
        for band in bands:
            alike[band].append(slip)
    for band, found in alike.items():
        said = "<p>More than one slip gives this number.</p>" if len(found) > 1 else ""
        _answer(element, 0, band, said + "".join(f"<p>{escape(x.feedback)}</p>" for x in found))
    _answer(element, 0, None, "<p>That is not it. Check each line of your working.</p>")


def _answer(element: Element, percent: int, band: Band | None, feedback: str) -> None:
    """With no band, it takes any number."""
    middle = brief(WIDE.divide(WIDE.add(*band), 2), LONGEST_WRITTEN) if band else Decimal(0)
    answer = _text(element, "answer", plain(middle) if band else "*", fraction=str(percent))
    _html(answer, "feedback", feedback)
    SubElement(answer, "tolerance").text = plain(brief(gap(band.high, middle)) if band else middle)
