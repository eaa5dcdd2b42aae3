"""Which steps are put to the reader, and how their answers have gone."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

from tracer.pages.page import Page
from tracer.pages.worked import Asking, Question, Spot, WorkedPage
from tracer.refusal import Refusal

if TYPE_CHECKING:
    from tracer.tutor.judgement import Judgement

_LONGEST_LOOK_AHEAD = 40


@dataclass
class Try:
    """The reader's work on one question."""

    question: Question
    judgements: list[Judgement] = field(default_factory=list)
    hints: int = 0
    settled: bool = False


class Quiz:
    """Outside practice, only a page's own `ask` is put. In practice, the reader chooses."""

    def __init__(self, asking: Asking | None = None, ask: Mapping[str, Decimal] | None = None):
        self.asking, self._ask = asking, ask or {}
        self.tries: dict[Hashable, Try] = {}
        self._listed: dict[WorkedPage, dict[Spot, Decimal]] = {}

    @property
    def slips(self) -> dict[Question, str]:
        """The last wrong answer to each question that was never got right."""
        return {
            work.question: str(last.value)
            for work in self.tries.values()
            for last in work.judgements[-1:]
            if last.outcome != "right"
        }

    def listed(self, page: WorkedPage) -> dict[Spot, Decimal]:
        if page not in self._listed:
            self._listed[page] = spots = dict(page.asked)
            for name, marks in self._ask.items():
                try:
                    spots |= page.spots({name: marks})
                except Refusal:  # this page has a network of its own, without that quantity
                    continue
        return self._listed[page]

    def work_on(self, question: Question) -> Try:
        return self.tries.setdefault(_identity(question), Try(question))

    def tried(self, page: Page, index: int) -> Try | None:
        question = self._at(page, index) if self.tries else None
        return self.tries.get(_identity(question)) if question else None

    def settle(self, question: Question) -> None:
        self.work_on(question).settled = True

    def unsettled(self, page: Page, index: int) -> Question | None:
        question = self._at(page, index)
        work = self.tries.get(_identity(question)) if question else None
        return None if work and work.settled else question

    def first_unsettled(self, page: Page, steps: range) -> int:
        """Where a stride over these steps must stop: at a question, or else at their end."""
        starts = [*steps[:_LONGEST_LOOK_AHEAD], *self._listed_starts(page, steps)]
        return min((index for index in starts if self.unsettled(page, index)), default=steps[-1])

    def lists_any(self, page: WorkedPage, steps: range) -> bool:
        return bool(self._listed_starts(page, steps))

    def _listed_starts(self, page: Page, steps: range) -> list[int]:
        if not isinstance(page, WorkedPage):
            return []
        spans = (page.steps_of(*spot) for spot in self.listed(page))
        return [span.start for span in spans if span and span.start in steps]

    def _at(self, page: Page, index: int) -> Question | None:
        if not isinstance(page, WorkedPage):
            return None
        question = page.question(index, self.asking or "listed", self.listed(page))
        if question and self.asking not in (None, "listed"):
            zeros = page.zeros(index)
            return (
                None
                if zeros and question.steps.start in zeros and question.steps[-1] in zeros
                else question
            )
        return question


def _identity(question: Question) -> Hashable:
    """A question stays the same one when the words change, and is new when its numbers do."""
    step = question.step
    return question.page.title, step.cell, question.update, step.line, step.spelt
