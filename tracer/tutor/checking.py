"""Checking a lesson's questions: each has an answer, and every wrong one is wrong."""

from __future__ import annotations

from dataclasses import replace

from tracer.course.check import Report, check
from tracer.course.document import Document
from tracer.pages.page import Claim, under
from tracer.pages.posed import Posed, posed_on
from tracer.refusal import Refusal
from tracer.tutor.card import read_shape
from tracer.tutor.judge import judge
from tracer.tutor.kinds import card_of
from tracer.tutor.kinds.choices import value_of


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
    return report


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
