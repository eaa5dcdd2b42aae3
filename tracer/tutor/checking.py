"""Checking a lesson's questions: each has an answer, and every wrong one is wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from tracer.content.blocks import Beat, Paragraph
from tracer.core.numbers import pretty
from tracer.course.check import Report, check
from tracer.course.document import Document, placed
from tracer.pages.page import Claim, under
from tracer.pages.posed import Posed, posed_on
from tracer.pages.worked import WorkedPage
from tracer.refusal import Fault, Refusal
from tracer.tutor.card import read_shape
from tracer.tutor.judge import judge
from tracer.tutor.kinds import card_of
from tracer.tutor.kinds.choices import value_of

_NUMBER = re.compile(r"(?<![\w.])[0-9]+(?:\.[0-9]+)?")


def check_with_questions(document: Document) -> Report:
    report = check(document)
    for leaf, page in zip(document.leaves, report.pages, strict=True):
        for posed in posed_on(page):
            try:
                with document.placing(*leaf.key):
                    _try(posed)
                report.claims.append(Claim("question"))
            except Refusal as refusal:
                report.failures += (replace(fault, key=()) for fault in refusal.faults)
        if isinstance(page, WorkedPage) and page.spec.closed_book:
            told = (Fault(said, key=(*leaf.key, "closed_book")) for said in _told_answers(page))
            report.failures += placed(Refusal(*told), document.path, document.tree).faults
    return report


def _told_answers(page: WorkedPage) -> Iterator[str]:
    """Prose may repeat a given number or an earlier answer, and no other number that is asked."""
    prose = [(index, _numbers_in(beat)) for index, beat in page.prose()]
    free: set[Decimal] = set()
    for question in page.questions():
        given, size = question.step.working.worked.given.values(), abs(question.step.result)
        is_told = any(size in numbers for index, numbers in prose if index < question.steps.start)
        if (
            is_told
            and size not in free
            and all(size != abs(x) for m in given for r in m for x in r)
        ):
            yield f"the prose tells {question.name} before it is asked; take {pretty(size)} out"
        free.add(size)


def _numbers_in(beat: Beat) -> set[Decimal]:
    """A lone digit counts only if a placeholder wrote it, since prose is full of them."""
    spans = (span for block in beat.blocks if isinstance(block, Paragraph) for span in block.prose)
    found = ((span, typed) for span in spans for typed in _NUMBER.findall(span.text))
    return {Decimal(typed) for span, typed in found if len(typed) > 1 or span.tone == "strong"}


def _try(posed: Posed) -> None:
    card, passage = card_of(posed), posed.beat.passage
    with under(*posed.key):
        if judge(posed, card.answer).outcome != "right":
            raise Refusal(f"its own answer, {card.answer}, is not marked right")
        for typed in () if card.options else passage.wrong:
            is_shape = card.entry == "shape"
            wrong = read_shape(typed) if is_shape else value_of(typed, posed.beat.scope).written
            if wrong is not None and card.reply_to(wrong).outcome == "right":
                with under("wrong", typed):
                    raise Refusal(f'"{typed[:40]}" gives the right answer; change the numbers')
