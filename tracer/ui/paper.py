"""The paper: drawn upward from the current step, so it costs the same however long the page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tracer.content.blocks import LIVE_TONES, Beat, Block, Line, Paragraph, Prose, Rows, Span
from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.pages.posed import Posed
from tracer.pages.worked import Question, WorkedPage
from tracer.render.terminal.blocks import block_lines, line_lines
from tracer.render.terminal.lines import gap, wrap
from tracer.ui.asking import (
    asked_line,
    earned_blocks,
    help_given,
    passed,
    posed_blocks,
    verdict_on,
)
from tracer.ui.cursor import Cursor

GUTTER = 2
_FAR_BACK = 60  # lines; further back than this, scrolling counts steps and lays none of them out


class PaperLine(NamedTuple):
    prose: Prose
    step: int


class Paper:
    def __init__(self, cursor: Cursor, width: int) -> None:
        self.cursor, self.page, self.width = cursor, cursor.page, width - GUTTER
        self.above = self.below = 0  # about how many lines the last drawing left out of sight
        self._prompt_rows = 0  # of a question just settled, which give way to its answer
        self._earliest = 0  # the first step that it laid out

    def visible(self, height: int) -> list[PaperLine]:
        """A step taller than the pane is shown from its top, and leaves `cursor.unread` lines."""
        cursor = self.cursor
        latest = question.steps.start if (question := cursor.question) else cursor.index
        skipped = max(0, min(-cursor.scroll, latest - height) - _FAR_BACK)
        entries = self._entries(latest - skipped if skipped else cursor.index)
        lines = next(entries)
        tall = 0 if question or skipped else max(0, len(lines) - height)
        cursor.scroll = min(cursor.scroll or self._prompt_rows, tall)
        cut = tall - cursor.scroll - skipped
        while len(lines) < height + cut and (entry := next(entries, None)):
            lines = entry + lines
        if len(lines) - cut < height:  # scrolled past the top
            cut = max(0, len(lines) - height)
            cursor.scroll = -max(cut, _FAR_BACK) - skipped if skipped else tall - cut
        cursor.unread = min(cut, max(1, height - 2)) if cursor.scroll >= 0 else 0
        top = max(0, len(lines) - cut - height)
        self.above, self.below = top + self._earliest, cut + skipped
        shown = lines[top : len(lines) - cut]
        return shown[1:] if shown and not shown[0].prose else shown

    def rows_to_ask(self) -> int:
        """What an open question among the prose takes up, with its hints."""
        question = self.cursor.question
        return len(self._question(question, True)) if isinstance(question, Posed) else 0

    def _entries(self, index: int) -> Iterator[list[PaperLine]]:
        """Each step's lines with whatever stands above it, from this one back."""
        cursor = self.cursor
        while index >= 0:
            is_current = index == cursor.index
            question = cursor.quiz.at(self.page, index)
            if question and (asked := self._question(question, is_current)):
                first, lines = question.steps.start, asked
            elif cursor.is_withheld(index):
                index = max((stop for stop in cursor.tour if stop < index), default=-1)
                continue
            elif run := cursor.fold(index):
                first, lines = run.start, self._fold(run, is_current)
            else:
                first, lines = index, self._beat(index, is_current)
            self._earliest = first
            yield [PaperLine(prose, index) for prose in (*self._above(first), *lines)]
            index = first - 1

    def _above(self, index: int) -> list[Prose]:
        beat, before = self.page[index], self.page[index - 1] if index else None
        if self.cursor.is_closed_book and beat.line:  # each question says what it is about
            return [()] if before and not before.line else []
        if beat.heading and (not before or before.heading != beat.heading):
            heading = wrap((Span(beat.heading, "strong"),), self.width + GUTTER)
            return [()] * bool(before) + heading
        return [()] if before and not (before.line and beat.line) else []

    def _beat(self, index: int, is_current: bool) -> list[Prose]:
        beat, old = self.page[index], self._old(index)
        if line := beat.line:
            shown = line if self.cursor.shows_symbols else replace(line, name=None)
            drawn = line_lines(shown, self.width, aside=self._aside(index, line, old))
            return self._marked(drawn, is_current)
        blocks = earned_blocks(self.cursor, index) or beat.blocks
        if old and len(old.blocks) == len(blocks):
            blocks = tuple(map(_with_changes, blocks, old.blocks))
        return self._prose(blocks, is_current)

    def _prose(self, blocks: tuple[Block, ...], is_current: bool) -> list[Prose]:
        lines = self._blocks(blocks, self.width + GUTTER)
        return lines if is_current else [tuple(map(_faded, line)) for line in lines]

    def _blocks(self, blocks: tuple[Block, ...], width: int) -> list[Prose]:
        lines: list[Prose] = []
        for before, block in zip((None, *blocks), blocks, strict=False):
            lines += [()] * (before is not None and not (_is_listed(before) and _is_listed(block)))
            lines += block_lines(block, width)
        return lines

    def _marked(self, lines: list[Prose], is_current: bool) -> list[Prose]:
        if not is_current:
            lines = [tuple(Span(s.text) if s.tone in LIVE_TONES else s for s in x) for x in lines]
        marker = Span("▶ ", "result") if is_current else gap(GUTTER)
        return [(gap(GUTTER) if k else marker, *line) for k, line in enumerate(lines)]

    def _old(self, index: int) -> Beat | None:
        before = self.cursor.before
        return before[before.index_of(self.page.place(index))] if before else None

    def _aside(self, index: int, line: Line, old: Beat | None) -> Prose:
        page, step, notes = self.page, line.step, []
        was = old.line if old else None
        if was and _identity(was) == _identity(line):
            notes += [Span(f"was {was.result}", "changed")] * (was.step.result != step.result)
        if self.cursor.habits.exact and isinstance(page, WorkedPage) and step.completes:
            exact = page.exact(page.place(index).update, step.cell)
            shown = pretty(brief(exact, max(6, page.lesson.digits + 3)))
            notes.append(Span("(exact)" if exact == step.result else f"exact {shown}", "term"))
        if (question := self.cursor.quiz.at(page, index)) and index == question.steps[-1]:
            notes += verdict_on(self.cursor.quiz.tried(question))
        return tuple(span for note in notes for span in (gap(1), note))[1:]

    def _fold(self, run: range, is_current: bool) -> list[Prose]:
        said = Span(f"{len(run):,} steps that only multiply by 0", "soft")
        return self._marked(wrap((Span("… ", "result"), said), self.width), is_current)

    def _question(self, question: Question | Posed, is_current: bool) -> list[Prose]:
        """Nothing, if its steps are to be written out as any others are."""
        cursor, work = self.cursor, self.cursor.quiz.tried(question)
        is_open = is_current and cursor.question is not None
        if isinstance(question, Posed):
            asked, answer = posed_blocks(cursor, question, is_open)
            if is_current and not is_open:
                above = self._above(question.index)
                self._prompt_rows = len(above) + len(self._prose(asked, True)) + 1
            return self._prose((*asked, *answer), is_current)
        if is_open:
            return self._open(question)
        if work.is_solved and cursor.is_closed_book:
            said = *asked_line(question, Span(pretty(question.step.result), "result")), gap(2)
            return self._marked(wrap((*said, *verdict_on(work)), self.width), is_current)
        if cursor.quiz.is_behind(question) or cursor.quiz.asking:
            return []
        said = *asked_line(question, Span("?", "soft")), gap(2)
        return self._marked(wrap((*said, *(verdict_on(work) or [passed(work)])), self.width), False)

    def _open(self, question: Question) -> list[Prose]:
        if self.cursor.quiz.asking != "operations":  # choosing the numbers is part of the question
            lines = wrap(asked_line(question, Span("?", "result")), self.width)
        else:
            line = self.page[question.steps[-1]].line
            assert line
            name = line.name if self.cursor.shows_symbols else None
            lines = line_lines(replace(line, note="", name=name), self.width, Span("?", "result"))
        extra = self._blocks(help_given(self.cursor, question), self.width + GUTTER)
        return [*self._marked(lines, True), *[()] * bool(extra), *extra]


def _identity(line: Line) -> object:
    return line.step.cell, line.step.line, line.step.op, line.step.role


def _is_listed(block: Block) -> bool:
    return isinstance(block, Line) or (isinstance(block, Paragraph) and block.style == "item")


def _faded(span: Span) -> Span:
    return Span(span.text, "past") if span.tone in ("plain", "term") else span


def _with_changes(block: Block, old: Block) -> Block:
    """Numbers that an edit changed are marked."""

    def marked(prose: Prose, was: Prose) -> Prose:
        if len(prose) != len(was):
            return prose
        return tuple(
            Span(new.text + "*", "changed") if new.tone == "strong" and new != before else new
            for new, before in zip(prose, was, strict=True)
        )

    if isinstance(block, Paragraph) and isinstance(old, Paragraph):
        return replace(block, prose=marked(block.prose, old.prose))
    if isinstance(block, Rows) and isinstance(old, Rows) and len(block.rows) == len(old.rows):
        return replace(block, rows=tuple(map(marked, block.rows, old.rows)))
    return block
