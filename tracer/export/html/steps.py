"""A page's steps as data for the script: what each writes, what stands beside it, and why."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator
from functools import cache, partial
from html import escape

from tracer.content.blocks import Beat, Line, Prose, Span, paragraph
from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.export.html.editions import Edition
from tracer.export.html.pieces import Pieces, blocks_html, figures_at
from tracer.export.html.questions import question_data, questions_on
from tracer.pages.origins import origin_of, place_of
from tracer.pages.page import STRIDES
from tracer.pages.passages import EarnedBeat, ScoreBeat
from tracer.pages.worked import WorkedPage
from tracer.render.markup import block_html, mathml
from tracer.tutor.tabulated import Found

KEYS = frozenset(("space", "enter", "home", "end", "backspace", *"←→↑↓[]wbsh!xtfdv?"))  # page.js
Data = dict[str, object]


def page_data(
    edition: Edition, place: int, pieces: Pieces, found: defaultdict[Hashable, Found]
) -> Data:
    outline = edition.outlines[place]
    page, keys = outline.page, KEYS | {"n"} if place in edition.varied else KEYS
    symbols = edition.symbols if page.spec.symbols is None else page.spec.symbols
    questions = list(questions_on(page, found))
    writer = _Writer(edition, place, pieces, keys)
    steps = []
    for span, beat in outline.stops:
        asked = next((k for k, (x, _) in enumerate(questions) if span[0] in x.steps), None)
        is_withheld = page.spec.closed_book and asked is None and page.is_arithmetic(span[0])
        step = {} if is_withheld else writer.step(span, beat)
        if step.get("text") or asked is not None:
            steps.append(step | ({} if asked is None else {"question": asked}))
    return {
        "count": outline.count,
        "note": pieces.text(outline.note),
        "symbols": symbols,
        "isClosedBook": page.spec.closed_book,
        "steps": steps or [{"number": 1, "figures": [], "ends": 3, "isStop": True}],
        "questions": [question_data(*each, pieces, keys, symbols) for each in questions],
    }


class _Writer:
    def __init__(self, edition: Edition, place: int, pieces: Pieces, keys: Container[str]) -> None:
        self._outlines, self._place, self._pieces = edition.outlines, place, pieces
        self._keys, self._page = keys, edition.outlines[place].page
        pages = {k: x.page for k, x in edition.outlines.items() if not x.page.spec.closed_book}
        self._find = cache(partial(place_of, number=place, here=self._page, pages=pages))
        self._tour = self._page.tour if isinstance(self._page, WorkedPage) else []

    def step(self, span: range, beat: Beat) -> Data:
        page, pieces, index = self._page, self._pieces, span[-1]
        line = beat.line if len(span) == 1 else None
        text = block_html(line, self._exact(index, line)) if line else self._prose(beat)
        why = blocks_html([paragraph(beat.why)] if beat.why else [], self._keys)
        step: Data = {
            "number": self._outlines[self._place].number_of(index),
            "heading": pieces.text(beat.heading),
            "text": pieces.markup(text),
            "why": pieces.numbered([why, mathml(beat.formula) if beat.formula else ""]),
            "figures": pieces.figures(figures_at(page, index)),
            "phase": beat.phase,
            "ends": sum(page.stops(index, stride)[-1] == index for stride in STRIDES[1:]),
            "isStop": not self._tour or any(stop in span for stop in self._tour),
        }
        if line:
            step["operands"] = list(self._operands(index, line))
        if isinstance(beat, EarnedBeat):
            earned = {name: blocks_html(blocks, self._keys) for name, blocks in beat.earned.items()}
            step["earned"] = {name: pieces.markup(text) for name, text in earned.items()}
            step["ofPage"] = beat.of_page
        return step | ({"isScore": True} if isinstance(beat, ScoreBeat) else {})

    def _prose(self, beat: Beat) -> str:
        """An earned passage may be there for one reader and not for another."""
        return blocks_html(beat.blocks, self._keys) or " " * isinstance(beat, EarnedBeat)

    def _exact(self, index: int, line: Line) -> Prose:
        page, step = self._page, line.step
        if not (isinstance(page, WorkedPage) and step.completes and page.stretch_at(index)):
            return ()
        exact = page.exact(page.place(index).update, step.cell)
        shown = pretty(brief(exact, max(6, page.lesson.digits + 3)))
        return (Span("(exact)" if exact == step.result else f"exact {shown}", "term"),)

    def _operands(self, index: int, line: Line) -> Iterator[Data]:
        page = self._page
        if page.spec.closed_book or not isinstance(page, WorkedPage):
            return
        for operand in line.step.operands:
            found = origin_of(operand, self._place, page, index, self._find)
            data: Data = {"value": escape(pretty(operand.value))}
            if isinstance(found, str):
                is_of_the_rule = operand.cell is None and operand.line is None
                yield data | {"said": self._pieces.text(found), "isOfTheRule": is_of_the_rule}
            else:
                number = self._outlines[found.number].number_of(found.step)
                yield data | {"page": found.number, "number": number}
