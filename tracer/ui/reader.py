"""Reading a lesson: which page is open, what lies on top of it, and the lesson's edits."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from tracer.content.blocks import Beat, Prose, Span, Tone, paragraph
from tracer.course.catalogue import following, listing
from tracer.course.document import Document
from tracer.lesson.lesson import Lesson
from tracer.pages.page import Page, Place, Stride, Unwritten
from tracer.pages.passages import EarnedBeat
from tracer.pages.posed import Posed, asks
from tracer.pages.scope import Scope
from tracer.pages.worked import Question, WorkedPage
from tracer.refusal import Refusal
from tracer.steps.words import capital, speak
from tracer.tutor.attempt import Score
from tracer.ui.cursor import Cursor, Habits
from tracer.ui.edits import Edits
from tracer.ui.host import Host
from tracer.ui.modes import Mode, nothing
from tracer.ui.page_cache import PageCache
from tracer.ui.quiz import Quiz
from tracer.ui.score import lesson_score

if TYPE_CHECKING:
    from tracer.tutor.judgement import Judgement

T = TypeVar("T")
# An edit is marked and can be undone. After a renewal every number is new, so none is marked.
Change = Literal["edit", "renewal", "undo", "view"]
FIRST, LAST = Place(0), Place(0, from_end=1)
A_FRAME = 0.008  # seconds that a key may wait for quick work
_WAITING = {
    "algebra": "sympy is working this page out. It will appear in a moment.",
    "": "This page is being worked out. It will appear in a moment.",
}


def note_page(lesson: Lesson, title: str, *beats: Beat) -> Page:
    return Page(Unwritten.model_construct(), Scope(lesson), title, [list(beats)])


class Reader:
    def __init__(self, host: Host, document: Document, page: int = 0, step: int = 0) -> None:
        self.host, self.habits, self.quiz = host, Habits(), Quiz()
        self.record = self.quiz  # the lesson's own questions, also while `quiz` is a practice
        self.page_cache = self.bind(document)
        self.before: PageCache | None = None  # the pages as they were before the last edit
        self.edits = Edits(host, document)
        self.trail: list[tuple[int, Place]] = []  # where each "why?" was asked from
        self.detours = 0  # how many of those the reader has not yet read on from
        self.is_explaining = False  # the notice is the answer to a "why?"
        self.cursors: list[Cursor] = []  # the lesson's page, then any opened on top of it
        self._mode: Mode | None = None
        self.is_at_end = False  # the last key tried to go on from the lesson's last step
        self.notice: Prose = ()
        self.answer = ""
        self.playing = 0
        self.is_busy = False  # while it is, keys are kept for when it is not
        self.on_judged: Callable[[Question | Posed, Judgement], None] = lambda *_: None
        self.on_turn: Callable[[], None] = lambda: None
        self.on_outdated: Callable[[], None] = lambda: None
        self._awaited: Place | None = None
        self._presses_ahead = 0
        self._running: set[Page] = set()
        self.open_page(min(page, len(self.page_cache) - 1), Place(step), patience=30)

    @property
    def mode(self) -> Mode | None:
        return None if self._mode and self._mode.is_over else self._mode

    @mode.setter
    def mode(self, mode: Mode | None) -> None:
        self._mode = mode

    @property
    def document(self) -> Document:
        return self.page_cache.document

    @property
    def cursor(self) -> Cursor:
        return self.cursors[-1]

    @property
    def page(self) -> Page:
        return self.cursor.page

    @property
    def lesson(self) -> Lesson:
        """The lesson of the document's open page, whatever lies on top of it."""
        return self.document.leaves[self.number].lesson

    @property
    def can_edit(self) -> bool:
        leaf = self.document.leaves[self.number]
        return bool(leaf.spec.typed) or (leaf.lesson.has_network and not leaf.lesson.data)

    @property
    def is_aside(self) -> bool:
        return len(self.cursors) > 1

    @property
    def is_waiting(self) -> bool:
        return self._awaited is not None and not self.is_aside

    @property
    def place(self) -> Place:
        return self._awaited or self.cursors[0].page.place(self.cursors[0].index)

    def score(self, until: tuple[int, int] | None = None) -> Score:
        return lesson_score(self.record, self.page_cache, until)

    def tell(self, template: str, tone: Tone = "term", **fields: object) -> None:
        self.notice = (Span(speak(template, self.lesson.words, **fields), tone),)

    def refuse(self, refusal: Refusal) -> None:
        self.notice = (Span(capital(refusal.faults[0].message) + ".", "bad"),)

    # Pages

    def bind(self, document: Document) -> PageCache:
        return PageCache(document, self.host, self._page_ready)

    def open_page(self, number: int, place: Place = FIRST, patience: float = A_FRAME) -> None:
        self.number, self._awaited, self._presses_ahead = number, place, 0
        said = _WAITING.get(self.document.leaves[number].kind, _WAITING[""])
        waiting = note_page(self.lesson, "", Beat((paragraph(said, "soft"),)))
        self.cursors = [Cursor(waiting, self.habits, self.quiz)]
        self.page_cache.request(number, patience)
        self._page_ready(number)

    def _page_ready(self, number: int) -> None:
        if number != self.number or not self._awaited or number not in self.page_cache.pages:
            return
        page, place, self._awaited = self.page_cache.pages[number], self._awaited, None
        if isinstance(page, Refusal):
            page = faults_page(self.lesson, "This page cannot be shown", page)
        self.cursors[0] = cursor = Cursor(page, self.habits, self.quiz)
        before = self.before.pages.get(number) if self.before else None
        cursor.before = before if isinstance(before, Page) else None
        cursor.author_shows_symbols = self.document.keys.symbols
        cursor.lesson_score = lambda step: self.score((number, step))
        cursor.go(page.index_of(place) + self._presses_ahead)
        self.on_turn()
        self.keep_running()

    def open_aside(self, page: Page, on_close: Callable[[], None] | None = None) -> None:
        self.cursors.append(Cursor(page, self.habits, self.quiz, on_close))
        self.keep_running()

    def close_aside(self) -> None:
        if on_close := self.cursors.pop().on_close:
            on_close()

    def turn(self, pages: int, place: Place = FIRST) -> None:
        if self.is_aside:
            self.close_aside()
            return
        if pages > 0 and self.trail and self.number >= self.trail[-1][0]:
            self.detours = 0
        if 0 <= self.number + pages < len(self.page_cache):
            self.open_page(self.number + pages, place)
        elif pages > 0:
            self.playing, self.is_at_end = 0, True
            if onward := following(self.document.path):
                said = "That is the whole lesson. Try p to practise it. Enter opens the next: {it}"
                self.tell(said, it=listing(onward).title)
            else:
                self.tell("That is the whole lesson. Try p to practise it, or esc for the menu.")
            if sum(score := self.score()):
                tone: Tone = "good" if score.standing == "solved" else "strong"
                self.notice = (Span(f"{score} ", tone), *self.notice)

    def forward(self, stride: Stride | None = None) -> None:
        if self.is_waiting:
            self._presses_ahead += 1
        elif not self.cursor.forward(stride):
            self.turn(+1)

    def back(self, stride: Stride | None = None) -> None:
        if self.is_waiting and (self._presses_ahead or self.place.step):
            self._presses_ahead -= 1
        elif not self.cursor.back(stride or self.habits.stride):
            self.turn(-1, LAST)

    def keep_running(self) -> None:
        """While the page on show has work going on, do the next piece of it."""
        page = self.page
        if page in self._running or not page.is_running(self.cursor.index):
            return

        def done(outcome: Refusal | None) -> None:
            self._running.remove(page)
            if outcome:
                self.refuse(outcome)
            elif self.page_cache.is_current and page.is_outdated:
                self.on_outdated()
            elif self.page_cache.is_current:
                self.host.after(0.03, self.keep_running)

        self._running.add(page)
        self.host.later(page.go_on, done)

    # Changes

    def at_once(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Quick work whose outcome the next key depends on."""

        def done(outcome: T | Refusal) -> None:
            self.is_busy = False
            if isinstance(outcome, Refusal):
                self.refuse(outcome)
            else:
                then(outcome)

        self.is_busy = True
        self.host.later(work, done, A_FRAME)

    def change(
        self,
        how: Callable[[Document], Document],
        said: str = "",
        kind: Change = "edit",
        then: Callable[[], object] = nothing,
    ) -> None:
        """Go on from the same place in a changed document, unless its page cannot be built."""
        old, number = self.page_cache, self.number

        def prepare() -> PageCache:
            page_cache = self.bind(how(old.document))
            if number < len(page_cache) and not page_cache.is_slow(number):
                page_cache.pages[number] = page_cache.document.page(number)
            return page_cache

        def adopt(page_cache: PageCache) -> None:
            if kind == "undo":
                self.edits.history.pop()
            elif kind != "view":
                self.edits.history.append(old.document)
            self.adopt(page_cache, old if kind == "edit" else None, afresh=kind == "renewal")
            self.notice = (Span(said, "term"),) if said else ()
            then()

        self.at_once(prepare, adopt)

    def adopt(
        self, page_cache: PageCache, marks: PageCache | None = None, afresh: bool = False
    ) -> None:
        place, shape, self.page_cache.is_current = self.place, self._shape(), False
        if afresh:
            self.number, place = self._fresh_start() or (self.number, place)
        self.page_cache, self.before = page_cache, marks
        self.edits.note_shown(page_cache.document)
        self.trail = [(number, at) for number, at in self.trail if number < len(page_cache)]
        self.open_page(min(self.number, len(page_cache) - 1), place)
        if self._shape() != shape:  # an open editor's cell may be gone
            self.mode = None
        self.host.after(0.2, partial(page_cache.build_ahead, self.number))

    def _fresh_start(self) -> tuple[int, Place] | None:
        """New numbers start at the page's first question, since later steps show the answers.

        From the closing words of a lesson that is not yet solved, they start all of it again.
        """
        page, index = self.cursors[0].page, self.cursors[0].index
        beat, is_last = page[index], self.number == len(self.page_cache) - 1
        is_closing = is_last and isinstance(beat, EarnedBeat) and not beat.of_page
        if is_closing and not self.quiz.asking and self.score().standing != "solved":
            leaves = enumerate(self.document.leaves)
            first = next((n for n, leaf in leaves if asks(leaf.spec, leaf.lesson)), self.number)
            if first < self.number:
                return first, FIRST
        questions: Iterable[Question | Posed] = self.quiz.questions_on(page)
        if self.quiz.asking and isinstance(page, WorkedPage):
            questions = page.questions(self.quiz.asking, self.quiz.listed(page))
        return next(((self.number, page.place(x.steps.start)) for x in questions), None)

    def _shape(self) -> object:
        """What the editor's grids are laid out by."""
        lesson, typed = self.lesson, self.document.leaves[self.number].spec.typed
        entries = [(x.name, x.shape, x.learn, x.formula) for x in lesson.model]
        own = [(name, numbers.shape) for name, numbers in typed.items()]
        return lesson.layers and lesson.network, entries, own, len(lesson.examples), lesson.data

    def edit_lesson(
        self, how: Callable[[Lesson], Lesson], said: str = "", kind: Change = "edit"
    ) -> None:
        lesson = self.lesson
        self.change(lambda document: document.edited(lesson, how(lesson)), said, kind)

    def undo(self) -> None:
        if not self.edits.history:
            self.tell("There is no edit to undo.")
            return
        earlier, words = self.edits.history[-1], self.lesson.words
        self.change(lambda _: earlier.in_words(words), "Undone.", "undo")

    def set_quiz(self, quiz: Quiz) -> None:
        self.quiz, self.answer = quiz, ""
        for cursor in self.cursors:
            cursor.quiz = quiz


def faults_page(lesson: Lesson, title: str, refusal: Refusal) -> Page:
    faults = (replace(fault, file=fault.file and Path(fault.file).name) for fault in refusal.faults)
    return note_page(lesson, title, Beat(tuple(paragraph(str(fault), "bad") for fault in faults)))
