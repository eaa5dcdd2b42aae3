"""Which question a heading, or a name on the command line, stands for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from tracer.course.document import Document
from tracer.lesson.lesson import optimiser_tables
from tracer.nn.custom import Custom
from tracer.nn.names import Quantity
from tracer.pages.posed import Posed
from tracer.pages.worked import Question, Spot
from tracer.refusal import Refusal, counted
from tracer.steps.run import run_of
from tracer.tutor.asked import Asked, spot_of

# A lesson's worksheet: each question in order, with the number of its page.
Worksheet = Callable[[Document], Sequence[tuple[int, Question | Posed]]]

_MEANT_AS_QUANTITY = re.compile(r"d?[xyzawb]\d.*|loss[#@].*")
_HEADING = re.compile(
    r"(?:(?:q|question)?\s?(?P<number>\d{1,3})[.:)]?(?:[\s_]+|$))?"
    r"(?P<name>.*?)\s*(?:\(page (?P<page>\d{1,4})\))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class AnswerColumn:
    """A `quantity` of the lesson's own network, or else a question on some other `page`."""

    name: str
    marks: Decimal
    quantity: Quantity | None = None
    page: int | None = None
    is_posed: bool = False  # among the prose, so that its answer need not be a number

    def __str__(self) -> str:
        return self.name if self.quantity else f"{self.name} (page {self.page})"


class Columns:
    """All that can be marked in a lesson."""

    def __init__(self, document: Document, worksheet: Worksheet) -> None:
        self._document, self._worksheet = document, worksheet

    @cached_property
    def numbered(self) -> list[AnswerColumn]:
        """The worksheet's questions."""
        own = self._document.lesson.unworded
        return [
            AnswerColumn(question.name, question.marks, question.quantity)
            if isinstance(question, Question)
            and question.quantity
            and question.page.lesson.unworded == own
            else AnswerColumn(
                question.name, question.marks, None, page, isinstance(question, Posed)
            )
            for page, question in self._worksheet(self._document)
        ]

    def headed(self, heading: str) -> AnswerColumn | None:
        """None for a heading such as `email`. A misspelt quantity is refused."""
        found = _HEADING.fullmatch(typed := " ".join(heading.split()))
        assert found
        name, number, page = found["name"].replace(" ", "_"), found["number"], found["page"]
        if self._entry_names and re.fullmatch(self._entry_names, typed):  # q1 may be an entry
            name, number = typed, None
        if page:
            return self._on_page(name, int(page))
        try:  # a name is surer than a number: a sheet made with --page counts differently
            column = self._named(name)
        except Refusal:
            if not self._elsewhere(name):
                raise
            column = None
        if column := column or self._only(self._elsewhere(name), name):
            return column
        return self._by_number(int(number)) if number else None

    def _named(self, name: str) -> AnswerColumn | None:
        lesson = self._document.lesson
        if self._entry_names and re.fullmatch(self._entry_names, name, re.IGNORECASE):
            quantity = run_of(lesson).quantity(self._as_spelt(name))
        elif Quantity.match(name.lower()) or _MEANT_AS_QUANTITY.fullmatch(name.lower()):
            quantity = Quantity.parse(name.lower())
        elif lesson.layers and (kept := run_of(lesson).memory(name.lower())):
            quantity = kept
        else:
            return None
        spot = spot_of(run_of(self._document.lesson), quantity)
        return AnswerColumn(str(quantity), self._stated_marks.get(spot, Decimal(1)), quantity)

    @cached_property
    def _entries(self) -> list[str]:
        """A model's names and its layers', with their gradients' and the optimiser's."""
        lesson = self._document.lesson
        own = [entry.name for entry in lesson.model]
        if own and isinstance(model := lesson.network, Custom):
            own += model.built(lesson.batch_size).inner
        memory = [table.name for table in optimiser_tables(lesson)] if own else []
        return [*own, *(f"d{name}" for name in own), *memory]

    @cached_property
    def _entry_names(self) -> str:
        """A pattern for those, and for their cells."""
        names = "|".join(map(re.escape, self._entries))
        return names and rf"({names})((?:_\d+)*(?:@\d+)?)"

    def _as_spelt(self, name: str) -> str:
        """Capitals count only where a model tells two names apart by them."""
        if re.fullmatch(self._entry_names, name):
            return name
        found = re.fullmatch(self._entry_names, name, re.IGNORECASE)
        assert found
        meant = sorted({x for x in self._entries if x.lower() == found[1].lower()})
        if len(meant) > 1:
            raise Refusal(f"{name} could be {' or '.join(meant)}; mind the capitals")
        return meant[0] + found[2] if meant else name

    def _elsewhere(self, name: str) -> list[AnswerColumn]:
        others = [x for x in self.numbered if not x.quantity] if name else []
        alike = [x for x in others if x.name.lower() == name.lower()]
        return [x for x in alike if x.name == name] or alike

    def _on_page(self, name: str, page: int) -> AnswerColumn:
        if column := self._only([x for x in self._elsewhere(name) if x.page == page], name):
            return column
        raise Refusal(f"page {page} does not ask for {name[:40]}")

    def _only(self, columns: Sequence[AnswerColumn], name: str) -> AnswerColumn | None:
        if len(columns) > 1:
            raise Refusal(f'{name} is asked more than once; say which, as in "{columns[0]}"')
        return columns[0] if columns else None

    def _by_number(self, number: int) -> AnswerColumn:
        if not 1 <= number <= len(self.numbered):
            has = counted(len(self.numbered), "question")
            raise Refusal(f"there is no question {number}; the worksheet has {has}")
        return self.numbered[number - 1]

    @cached_property
    def _stated_marks(self) -> dict[Spot, Decimal]:
        """Those under `ask`, for the lesson's own network. A page's come first."""
        document, lesson = self._document, self._document.lesson
        pages = (x for x in document.leaves if x.kind == "trace")
        asks = [x.spec.ask for x in pages if x.lesson.unworded == lesson.unworded]
        return {
            spot_of(run_of(lesson), quantity): marks
            for ask in (document.keys.ask, *asks)
            for name, marks in ask.items()
            for quantity in run_of(lesson).quantities(name)
        }

    def place(self, column: AnswerColumn) -> object:
        """The same for two names of one number, such as `z1_1` and `z1_1#1`."""
        return (
            spot_of(run_of(self._document.lesson), column.quantity) if column.quantity else column
        )

    def left_out(self, present: Iterable[AnswerColumn]) -> list[str]:
        """The worksheet's questions that are not among these."""
        places = set(map(self.place, present))
        return [f"Q{n} {x}" for n, x in enumerate(self.numbered, 1) if self.place(x) not in places]

    def asked(
        self, paper: Document, columns: Sequence[AnswerColumn]
    ) -> dict[AnswerColumn, Asked | Posed]:
        """The questions with the numbers of one student's `paper`."""
        found: dict[AnswerColumn, Asked | Posed]
        found = {x: Asked.of_quantity(paper.lesson, x.quantity) for x in columns if x.quantity}
        if len(found) < len(columns):
            sheet = {(page, question.name): question for page, question in self._worksheet(paper)}
            others = {x: sheet[x.page, x.name] for x in columns if x.page}
            found |= {
                x: q if isinstance(q, Posed) else Asked.of_question(q) for x, q in others.items()
            }
        return found
