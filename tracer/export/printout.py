"""A lesson laid out to be read from top to bottom. Text, Markdown and PDF all draw this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from tracer.content.blocks import Beat, Line, Maths, Paragraph, Rows, paragraph
from tracer.content.figures import Figure
from tracer.core.tree import Formula
from tracer.course.document import Document
from tracer.export.options import Options
from tracer.export.stills import Stills
from tracer.export.summary import beats, stride_for
from tracer.pages.kinds.trace import TracePage
from tracer.pages.kinds.work import WorkPage
from tracer.pages.page import Page, Stride


@dataclass(frozen=True)
class Heading:
    text: str
    phase: str = ""


@dataclass(frozen=True)
class WorkedLine:
    """A line of arithmetic, and the same in symbols."""

    line: Line
    formula: Formula | None


@dataclass(frozen=True)
class Reasoned:
    maths: Maths
    why: str = ""


@dataclass(frozen=True)
class Task:
    """A numbered question. With no `answer` it is printed with a blank."""

    number: int
    description: str
    name: str
    symbol: Formula
    marks: str
    answer: str = ""
    exact: str = ""
    is_gradient: bool = False
    steps: int = 0  # of arithmetic, since the question before


Item = Heading | WorkedLine | Reasoned | Task | Paragraph | Rows | Figure
Notes = dict[tuple[int, str], str]  # by page, and the name that a line completes


@dataclass(frozen=True)
class Section:
    title: str
    items: Iterable[Item]


@dataclass(frozen=True)
class Printout:
    title: str
    byline: str
    sections: list[Section]
    credit: str = ""
    student: str = ""  # with their variant
    is_key: bool = False


def worked_solution(
    document: Document, options: Options, most: int | None = None, notes: Notes | None = None
) -> Printout:
    """Every page in full. A page of over `most` steps is summarised."""
    sections = [
        Section(
            f"{number}. {page.title}",
            _noted(_items(page, stride_for(page, options.stride, most)), number, notes or {}),
        )
        for number, page in options.built(document)
    ]
    return Printout(document.title, variant_words(document), sections, document.keys.credit)


def _noted(items: Iterable[Item], page: int, notes: Notes) -> Iterator[Item]:
    for item in items:
        if isinstance(item, WorkedLine) and (note := notes.get((page, item.line.name or ""))):
            yield replace(item, line=replace(item.line, note=f"{item.line.note} {note}".strip()))
        else:
            yield item


def variant_words(document: Document) -> str:
    return "" if document.variant is None else f"Variant {document.variant}"


def block_items(beat: Beat) -> Iterator[Item]:
    """The beat's reason goes beside its first line of algebra."""
    why = beat.why
    for block in beat.blocks:
        if isinstance(block, Line):
            yield WorkedLine(block, beat.formula)
        elif isinstance(block, Maths):
            yield Reasoned(block, why)
            why = ""
        else:
            yield block


def _items(page: Page, stride: Stride) -> Iterator[Item]:
    stills, heading, said = Stills(page), "", ""
    for steps, beat in beats(page, stride):
        yield from stills.before(steps)
        if beat.heading and beat.heading != heading:
            yield Heading(beat.heading, beat.phase)
        heading = beat.heading
        if (why := _authors_why(page, beat)) and why != said:
            yield paragraph(said := why, "soft")
        yield from block_items(beat)
        yield from stills.after(steps)


def _authors_why(page: Page, beat: Beat) -> str:
    """In print a line's formula does the job of the program's sentence, but not of an author's."""
    if isinstance(page, TracePage) and beat.line:
        return page.advice(beat.line.step.cell)
    if not isinstance(page, WorkPage):
        return ""
    return "" if beat.line and beat.why == page.wording.sentence(beat.line.step) else beat.why
