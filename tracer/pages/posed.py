"""The questions that an author wrote among a page's prose."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from hashlib import sha256

from tracer.lesson.lesson import Lesson
from tracer.pages.page import Page, PageSpec
from tracer.pages.passages import Key, QuestionBeat, questions_in

_NAMES = {"right": "choice", "turn": "goal"}
_NUMBERS_OF_A_TABLE = 50  # enough to tell one variant from another


@dataclass(frozen=True)
class Posed:
    """Its `name` counts the page's questions as they are typed, so it outlasts any edit."""

    page: Page
    index: int
    name: str
    key: Key  # within the page
    beat: QuestionBeat = field(compare=False, repr=False)

    @property
    def steps(self) -> range:
        return range(self.index, self.index + 1)

    @property
    def marks(self) -> Decimal:
        return self.beat.passage.marks

    @cached_property
    def numbers(self) -> str:
        """A digest of the numbers that the page starts from."""
        scope = self.beat.scope
        lesson, own = scope.lesson, scope.own.values()
        tables = [rows for table, rows in scope.written.given.items() if table in own]
        if lesson.has_network and not lesson.data:
            tables += (*lesson.parameters.values(), tuple(x.inputs for x in lesson.examples))
        rows = (row for rows in tables for row in rows[:_NUMBERS_OF_A_TABLE])
        spelt = (str(x.as_integer_ratio()) for row in rows for x in row[:_NUMBERS_OF_A_TABLE])
        return sha256(" ".join(spelt).encode()).hexdigest()

    def lot(self, text: str) -> bytes:
        """For a shuffle that differs between variants. Printed sheets need it never to change."""
        return sha256(f"{self.numbers} {self.name} {text}".encode()).digest()


def posed_at(page: Page, index: int) -> Posed | None:
    beat = None if page.is_arithmetic(index) else page[index]
    if not isinstance(beat, QuestionBeat):
        return None
    typed = (*questions_in(page.spec), *questions_in(page.lesson.captions, ("model",)))
    found = ((n, key) for n, (key, passage) in enumerate(typed, 1) if passage is beat.passage)
    number, key = next(found, (0, ()))
    kind = beat.passage.kind
    return Posed(page, index, f"{_NAMES.get(kind, kind)}-{number}", key, beat)


def posed_on(page: Page) -> list[Posed]:
    indices = (index for index, beat in page.prose() if isinstance(beat, QuestionBeat))
    return [posed for index in indices if (posed := posed_at(page, index))]


def asks(spec: PageSpec, lesson: Lesson) -> bool:
    """Whether a page has questions of its author's, told without building it."""
    captions = lesson.captions if hasattr(spec, "trace") else {}
    return bool(
        spec.ask or spec.closed_book or any(questions_in(spec)) or any(questions_in(captions))
    )
