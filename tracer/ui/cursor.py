"""Where the reader is on one page, and how they move about it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass

from tracer.pages.page import Page, Stride
from tracer.pages.posed import Posed
from tracer.pages.worked import Question, WorkedPage
from tracer.tutor.attempt import Score
from tracer.ui.quiz import Quiz


@dataclass
class Habits:
    """How the reader likes to see things. These outlast any page."""

    stride: Stride = "operation"
    view: str | None = None  # None: as the page's author chose
    exact: bool = False
    skip_zeros: bool = False
    largest_first: bool = False
    symbols: bool | None = None  # None: as the author chose
    seconds_a_step: float = 0.7


class Cursor:
    def __init__(
        self, page: Page, habits: Habits, quiz: Quiz, on_close: Callable[[], None] | None = None
    ) -> None:
        self.page, self.habits, self.quiz, self.on_close = page, habits, quiz, on_close
        self.index = 0
        self.scroll = 0  # lines down from where the paper would rest; negative is further back
        self.unread = 0  # lines of a tall step that the last drawing had no room for
        self.before: Page | None = None  # the same page before the last edit
        self.trail: list[int] = []  # on a page opened aside, where each "why?" was asked from
        self.is_nudged = False  # the last press stayed at the open question, to say so
        self.author_shows_symbols = True
        self.lesson_score: Callable[[int], Score] | None = None  # up to a step of this page
        self._opened: set[range] = set()
        self._last_run = range(0)

    @property
    def question(self) -> Question | Posed | None:
        return self.quiz.unsettled(self.page, self.index)

    @property
    def at_end(self) -> bool:
        return self.index == len(self.page) - 1

    @property
    def shows_symbols(self) -> bool:
        choices = self.habits.symbols, self.page.spec.symbols, self.author_shows_symbols
        return next(choice for choice in choices if choice is not None)

    @property
    def tour(self) -> list[int]:
        """Practice goes by its own questions."""
        return self.page.tour if isinstance(self.page, WorkedPage) and not self.quiz.asking else []

    @property
    def is_closed_book(self) -> bool:
        return self.page.spec.closed_book and not self.quiz.asking

    @property
    def is_sealed(self) -> bool:
        """Whether the book is closed, and some question is still to be answered unaided."""
        tries = map(self.quiz.tried, self.quiz.questions_on(self.page))
        return self.is_closed_book and not all(x.is_settled or x.was_passed for x in tries)

    def is_withheld(self, index: int) -> bool:
        """With the book closed, the working of what is not asked is never written."""
        is_line = self.is_closed_book and self.page[index].line
        return bool(is_line and not self.quiz.at(self.page, index))

    def fold(self, index: int) -> range | None:
        """The steps around this one that the paper shows as one line."""
        page = self.page
        if not isinstance(page, WorkedPage) or self.is_closed_book:
            return None
        run = (
            self._last_run if index in self._last_run else page.zeros(index, self.habits.skip_zeros)
        )
        if not run or run in self._opened or self.quiz.lists_any(page, run):
            return None
        self._last_run = run
        return run

    def unfold(self) -> bool:
        """Open the fold under the cursor, or else close the one that it is in."""
        if run := self.fold(self.index):
            self._opened.add(run)
            self.index = run.start
            return True
        inside = [run for run in self._opened if self.index in run]
        for run in inside:
            self._opened.remove(run)
            self.index = run[-1]
        return bool(inside)

    def forget_folds(self) -> None:
        self._last_run = range(0)

    def go(self, index: int, open_fold: bool = False) -> None:
        self.index, self.scroll, self.unread = max(0, min(index, len(self.page) - 1)), 0, 0
        self.is_nudged = False
        if self.is_withheld(self.index):
            self.index = self.tour[bisect_left(self.tour, self.index)]  # the score is the last
        if (run := self.fold(self.index)) and open_fold:
            self._opened.add(run)
        elif run:
            self.index = run[-1]
        self.quiz.pass_by(self.page, self.index)

    def settle(self, question: Question | Posed) -> None:
        self.quiz.work_on(question).is_settled = True
        self.go(question.steps[-1])

    def forward(self, stride: Stride | None) -> bool:
        """With no stride, by the tour or else the reader's own. Returns False at the page's end.

        A press that is only habit neither passes a question nor shows its answer.
        """
        question, last = self.question, self.index
        if question and not self.is_nudged:
            self.is_nudged = True
            return True
        if question and self.quiz.asking:
            self.settle(question)
            return True
        if question:
            self.quiz.work_on(question).was_passed, last = True, question.steps[-1]
        elif self.unread:
            self.scroll += self.unread
            self.unread = 0
            return True
        if (goal := self._next(last, stride)) is None:
            return False
        self.go(self.quiz.first_unsettled(self.page, range(last + 1, goal + 1)))
        return True

    def _next(self, index: int, stride: Stride | None) -> int | None:
        is_touring = not stride and self.habits.stride == "operation"
        if (tour := self.tour) and (is_touring or self.is_closed_book):
            return next(iter(tour[bisect_right(tour, index) :]), None)
        if index == len(self.page) - 1:
            return None
        return self.page.stops(index + 1, stride or self.habits.stride)[-1]

    @property
    def at_last_stop(self) -> bool:
        return self._next(self.index, None) is None

    def back(self, stride: Stride) -> bool:
        """Returns False at the page's start."""
        question = self.quiz.at(self.page, self.index) if self.is_closed_book else self.question
        here = (
            question.steps
            if question
            else self.fold(self.index) or range(self.index, self.index + 1)
        )
        first = min(here.start, self.page.stops(self.index, stride).start)
        if self.is_closed_book:
            first = max((stop + 1 for stop in self.tour if stop < first), default=0)
        if not first:
            return False
        self.go(first - 1)
        return True
