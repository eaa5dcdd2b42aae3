"""Moodle XML: for each variant, one question in parts that works its network through."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from itertools import count
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tracer.classroom.variants import variant_of, varies
from tracer.content.blocks import Line, Paragraph, Rows, text_of
from tracer.core.decimals import brief
from tracer.core.numbers import plain
from tracer.course.document import Document
from tracer.export.cloze import as_text, box, weights
from tracer.export.exercises import exercises, questions_of, symbol_of, wording_of
from tracer.export.options import USUAL, Options
from tracer.export.printout import Item, Reasoned
from tracer.export.redaction import redacted
from tracer.export.worksheet import marks_words, part_title, setting
from tracer.export.written_questions import all_secrets, without_answers, words_of
from tracer.notation.typeset import inline
from tracer.pages.prose import for_keys
from tracer.pages.worked import Question
from tracer.refusal import Fault, Refusal
from tracer.render.markup import block_html
from tracer.tutor.asked import Asked
from tracer.tutor.card import Card
from tracer.tutor.kinds.numbers import quantity

MOST_QUESTIONS, MOST_LINES_OF_WORKING = 10_000, 20
_WHAT_TO_TYPE = (
    "<p>Type a decimal number in each box, with a hyphen for a minus, and no fraction, percent "
    "sign or unit. Each box is marked on its own, so only right answers earn marks.</p>"
)

Watcher = Callable[[Sequence[str | None]], Iterable[str | None]]


def render(document: Document, options: Options = USUAL, watched: Watcher = iter) -> Iterator[str]:
    """`watched` may show progress as it hands over the variants' IDs."""
    document, _ = redacted(document, options)
    asked = len(questions_of(document, options))
    if asked * options.variants > MOST_QUESTIONS:
        message = (
            f"{options.variants:,} variants of {asked} questions are over the limit of "
            f"{MOST_QUESTIONS:,}; use --variants {MOST_QUESTIONS // asked}"
        )
        raise Refusal(Fault(message, str(document.path)))
    quiz, title = Element("quiz"), _as_name(document.title)
    _text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{title}")
    quiz.extend([_question(own, options) for own in variants(document, options.variants, watched)])
    indent(quiz)
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, "unicode")}\n'


def variants(document: Document, wanted: int, watched: Watcher = iter) -> Iterator[Document]:
    is_alone = document.variant is not None or wanted == 1 or not varies(document)
    for name in watched([None] if is_alone else [str(n) for n in range(1, wanted + 1)]):
        yield variant_of(document, name) if name else document


def _as_name(name: str) -> str:
    """Moodle strips tags from a name, and reads one slash as the start of a subcategory."""
    return name.translate(str.maketrans("<>/", "‹›∕"))


def _text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = re.sub("[\ufffe\uffff]", "\ufffd", text)  # not in XML


def _question(variant: Document, options: Options) -> Element:
    found, numbers = exercises(variant, options), count(1)
    questions = [question for x in found for question in x.tasks]
    shares, secrets = iter(weights([x.marks for x in questions])), all_secrets(questions)
    text, solution = list[str](), list[str]()
    for part, exercise in enumerate(found):
        if title := part_title(found, part):
            text.append(as_text(f"<h4>{escape(title)}</h4>"))
        text += (as_text(_item_html(item)) for item in setting(variant, found, part))
        if not part:
            text.append(_WHAT_TO_TYPE)
        for question in exercise.tasks:
            if isinstance(question, Question):
                card, said = quantity(Asked.of_question(question)), wording_of(question)
                blank, working = f": {escape(inline(symbol_of(question)))} = ", _working(question)
            else:
                card = without_answers(question, secrets)
                said, blank, working = words_of(card), "<br>", _explanation(card)
            asked = f"<strong>{next(numbers)}.</strong> {escape(said)}".replace("\n", "<br>")
            lead = as_text(f"{asked} ({marks_words(question.marks)}){blank}")
            text.append(f"<p>{lead}{box(card, next(shares))}</p>")
            solution.append(as_text(f"<p>{asked}<br>{working}</p>"))
    element = Element("question", type="cloze")
    name = f"{variant.title}, variant {variant.variant}" if variant.variant else variant.title
    _text(element, "name", _as_name(name))
    _text(element, "questiontext", "\n".join(text), format="html")
    _text(element, "generalfeedback", "\n".join(solution), format="html")
    return element


def _item_html(item: Item) -> str:
    """The tables say all that the picture of the network does."""
    if isinstance(item, Reasoned):
        reason = f" ({item.why})" if item.why else ""
        return f"<p>{escape(inline(item.maths.formula) + reason)}</p>"
    return block_html(item) if isinstance(item, Paragraph | Rows) else ""


def _explanation(card: Card) -> str:
    said = (text_of(x.prose) for x in for_keys(card.explanation) if isinstance(x, Paragraph))
    return "<br>".join(map(escape, (card.answer_in_words, *said)))


def _working(question: Question) -> str:
    blocks = (question.page[index].blocks[0] for index in question.steps[-MOST_LINES_OF_WORKING:])
    lines = [escape(line.text) for line in blocks if isinstance(line, Line)]
    written, exact = question.answer
    if exact != written:
        lines.append(f"With no rounding on the way it is {plain(brief(exact))}.")
    return "<br>".join(lines)
