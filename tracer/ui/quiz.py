"""Which steps are put to the reader, and how their answers have gone."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

from tracer.pages.page import Page
from tracer.pages.posed import Posed, posed_on
from tracer.pages.worked import Asking, Question, Spot, WorkedPage
from tracer.refusal import Refusal
from tracer.tutor.attempt import Attempt

if TYPE_CHECKING:
    from tracer.tutor.card import Card

_LONGEST_LOOK_AHEAD = 40
_PAGES_KEPT = 64


@dataclass
class _OnPage:
    """What a page lists, and what its author wrote among its prose."""

    listed: dict[Spot, Decimal]
    posed: dict[int, Posed]
    every: list[Question | Posed] | None = None
    cards: dict[Posed, Card | None] = field(default_factory=dict)


class Quiz:
    """Outside practice, only a page's own questions are put. In practice, the reader chooses."""

    def __init__(self, asking: Asking | None = None, ask: Mapping[str, Decimal] | None = None):
        self.asking, self._ask = asking, ask or {}
        self.tries: dict[Hashable, Attempt] = {}
        self.solved_before: set[tuple[int, str]] = set()  # by page number and question's name
        self._pages: dict[Page, _OnPage] = {}

    @property
    def slips(self) -> dict[Question, str]:
        """The last wrong answer to each question that was never got right."""
        return {
            work.question: str(last.value)
            for work in self.tries.values()
            for last in work.judgements[-1:]
            if last.outcome != "right" and isinstance(work.question, Question)
        }

    def _on(self, page: Page) -> _OnPage:
        if page not in self._pages:
            if len(self._pages) == _PAGES_KEPT:  # each edit makes new pages
                self._pages.clear()
            posed = {question.index: question for question in posed_on(page)}
            self._pages[page] = _OnPage(self._spots(page), posed)
        return self._pages[page]

    def _spots(self, page: Page) -> dict[Spot, Decimal]:
        if not isinstance(page, WorkedPage):
            return {}
        spots = dict(page.asked)
        for name, marks in self._ask.items():
            try:
                spots |= page.spots({name: marks})
            except Refusal:  # this page has a network of its own, without that quantity
                continue
        return spots

    def listed(self, page: WorkedPage) -> dict[Spot, Decimal]:
        return self._on(page).listed

    def questions_on(self, page: Page) -> list[Question | Posed]:
        """Those that are listed or written, in order, less any known not to fit the numbers."""
        on = self._on(page)
        if on.every is None:
            listed = page.questions("listed", on.listed) if isinstance(page, WorkedPage) else ()
            every: list[Question | Posed] = [*listed, *on.posed.values()]
            on.every = sorted(every, key=lambda question: question.steps.start)
        return [x for x in on.every if isinstance(x, Question) or on.cards.get(x, True)]

    def card(self, posed: Posed) -> Card | None:
        """None if it has no answer with these numbers, as when an edit has met its goal."""
        from tracer.tutor.kinds import card_of

        cards = self._on(posed.page).cards
        if posed not in cards:
            try:
                cards[posed] = card_of(posed)
            except Refusal:
                cards[posed] = None
        return cards[posed]

    def work_on(self, question: Question | Posed) -> Attempt:
        return self.tries.setdefault(self._identity(question), Attempt(question))

    def tried(self, question: Question | Posed) -> Attempt:
        """As `work_on`, but a question that was not begun is not noted."""
        return self.tries.get(self._identity(question)) or Attempt(question)

    def is_behind(self, question: Question | Posed) -> bool:
        """Whether its answer may be written: it is settled, or was solved in an earlier sitting."""
        page = question.page
        is_old = page.variant is None and (page.number, question.name) in self.solved_before
        return is_old or self.tried(question).is_settled

    def unsettled(self, page: Page, index: int) -> Question | Posed | None:
        question = self.at(page, index)
        if not question or self.tried(question).is_settled:
            return None
        return None if isinstance(question, Posed) and not self.card(question) else question

    def pass_by(self, page: Page, index: int) -> None:
        """From this step, the answers to those before it may be seen."""
        for question in () if self.asking not in (None, "listed") else self.questions_on(page):
            if question.steps.stop <= index and not self.tried(question).is_settled:
                self.work_on(question).was_passed = True

    def take_over(self, practice: Quiz) -> None:
        """A page's own question is not put again after it has been settled in practice."""
        for work in practice.tries.values():
            question = work.question
            is_own = self.at(question.page, question.steps.start) == question
            if is_own and work.is_settled and not self.tried(question).is_settled:
                work.was_passed |= bool(self.tried(question).outcomes)
                self.tries[self._identity(question)] = work

    def first_unsettled(self, page: Page, steps: range) -> int:
        """Where a stride over these steps must stop: at a question, or else at their end."""
        starts = [*steps[:_LONGEST_LOOK_AHEAD], *self._listed_starts(page, steps)]
        return min((index for index in starts if self.unsettled(page, index)), default=steps[-1])

    def lists_any(self, page: WorkedPage, steps: range) -> bool:
        return bool(self._listed_starts(page, steps))

    def _listed_starts(self, page: Page, steps: range) -> list[int]:
        return [x.steps.start for x in self.questions_on(page) if x.steps.start in steps]

    def at(self, page: Page, index: int) -> Question | Posed | None:
        """The question that a step belongs to, settled or not."""
        on = self._on(page)
        if index in on.posed or not isinstance(page, WorkedPage) or not (self.asking or on.listed):
            return on.posed.get(index)
        question = page.question(index, self.asking or "listed", on.listed)
        if question and self.asking not in (None, "listed"):
            zeros = page.zeros(index)
            if zeros and question.steps.start in zeros and question.steps[-1] in zeros:
                return None
        return question

    def _identity(self, question: Question | Posed) -> Hashable:
        """A question is new in each variant. In practice, it is new after an edit too."""
        page = question.page
        home = page.title if page.number is None else page.number
        if isinstance(question, Posed):
            return page.variant, home, question.name
        step = question.step
        place = step.cell, question.update, None if question.is_whole else step.line
        return page.variant, home, place, step.spelt if self.asking else None
