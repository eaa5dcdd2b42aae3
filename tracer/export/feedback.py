"""What a student gets back: each answer's verdict, in sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal

from tracer.classroom.columns import AnswerColumn
from tracer.classroom.marking import Marked, MarkedSheet, shown
from tracer.content.blocks import Paragraph, Span, paragraph, text_of
from tracer.export.printout import Heading, Item, Printout, Section
from tracer.export.worksheet import marks_words
from tracer.pages.posed import Posed
from tracer.pages.prose import for_keys
from tracer.refusal import harmless
from tracer.steps.words import heading_of
from tracer.tutor.asked import Asked
from tracer.tutor.likely import place_of
from tracer.tutor.mistakes import NAMED


def feedback(
    title: str, student: str, columns: Sequence[AnswerColumn], sheet: MarkedSheet
) -> Printout:
    """The instructor's flag is not on it, and it names no other student."""
    out_of = sum((column.marks for column in columns), Decimal(0))
    items: list[Item] = []
    for column in columns:
        marked = sheet.answers.get(column)
        earned = f"{shown(marked.marks if marked else Decimal(0))} of {marks_words(column.marks)}"
        if marked:
            what = _what(marked.asked)
            items += Heading(f"{what} ({column.name}): {earned}"), *_sentences(marked)
        else:
            items += Heading(f"{column.name}: {earned}"), paragraph("You gave no answer.")
    slips = (x.judgement for x in sheet.answers.values() if x.judgement.is_slip)
    if lessons := dict.fromkeys(NAMED[name].lesson for slip in slips for name in slip.mistakes):
        commands = " and ".join(f"`tracer {lesson}`" for lesson in lessons)
        items.append(Paragraph((Span(f"To go over what went wrong, run {commands}."),), "verdict"))
    byline = f"Feedback for {student} · {shown(sheet.total)} of {marks_words(out_of)}"
    return Printout(title, byline, [Section("", items)], student=student)


def _what(asked: Asked | Posed) -> str:
    if isinstance(asked, Posed):
        return " ".join(text_of(block.prose) for block in for_keys(asked.beat.blocks))
    return heading_of(place_of(asked, asked.spot))


def _sentences(marked: Marked) -> Iterator[Item]:
    judgement, wrote = marked.judgement, f"You wrote {harmless(marked.typed)}"
    answer = marked.answer.rstrip(".")
    if judgement.outcome == "right":
        yield paragraph(f"{wrote}, which is right.")
    elif judgement.outcome == "coarse":
        yield paragraph(f"{wrote}, which has too few digits to count. The answer is {answer}.")
    else:
        yield paragraph(f"{wrote}; the answer is {answer}. {judgement.message}")
        yield from (block for block in judgement.blocks if isinstance(block, Paragraph))
