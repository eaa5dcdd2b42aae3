"""The paper: drawn upward from the current step, so it costs the same however long the page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tracer.content.blocks import LIVE_TONES, Beat, Block, Line, Paragraph, Prose, Rows, Span
from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.pages.worked import Question, WorkedPage
from tracer.render.terminal.blocks import block_lines, line_lines
from tracer.render.terminal.lines import gap, wrap
from tracer.steps.words import heading_of
from tracer.ui.cursor import Cursor

GUTTER = 2
_FAR_BACK = 60  # lines; further back than this, scrolling counts steps and lays none of them out
_OUTCOMES = {"right": Span("✓", "good"), "carried": Span("✓ carried", "good")}


class PaperLine(NamedTuple):
    prose: Prose
    step: int


class Paper:
    def __init__(self, cursor: Cursor, width: int) -> None:
        self.cursor, self.page, self.width = cursor, cursor.page, width - GUTTER
        self.above = self.below = 0  # about how many lines the last drawing left out of sight
        self._earliest = 0  # the first step that it laid out

    def visible(self, height: int) -> list[PaperLine]:
        """A step taller than the pane is shown from its top, and leaves `cursor.unread` lines."""
        cursor = self.cursor
        latest = question.steps.start if (question := cursor.question) else cursor.index
        skipped = max(0, min(-cursor.scroll, latest - height) - _FAR_BACK)
        entries = self._entries(latest - skipped if skipped else cursor.index)
        lines = next(entries)
        tall = 0 if question or skipped else max(0, len(lines) - height)
        cursor.scroll = min(cursor.scroll, tall)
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

    def _entries(self, index: int) -> Iterator[list[PaperLine]]:
        """Each step's lines with whatever stands above it, from this one back."""
        cursor = self.cursor
        while index >= 0:
            is_current = index == cursor.index
            if is_current and (question := cursor.question):
                first, lines = question.steps.start, self._question(question)
            elif run := cursor.fold(index):
                first, lines = run.start, self._fold(run, is_current)
            else:
                first, lines = index, self._beat(index, is_current)
            self._earliest = first
            yield [PaperLine(prose, index) for prose in (*self._above(first), *lines)]
            index = first - 1

    def _above(self, index: int) -> list[Prose]:
        beat, before = self.page[index], self.page[index - 1] if index else None
        if beat.heading and (not before or before.heading != beat.heading):
            heading = wrap((Span(beat.heading, "strong"),), self.width + GUTTER)
            return [()] * bool(before) + heading
        return [()] if before and not (before.line and beat.line) else []

    def _beat(self, index: int, is_current: bool) -> list[Prose]:
        beat, old = self.page[index], self._old(index)
        if line := beat.line:
            drawn = line_lines(line, self.width, aside=self._aside(index, line, old))
            return self._marked(drawn, is_current)
        blocks = beat.blocks
        if old and len(old.blocks) == len(blocks):
            blocks = tuple(map(_with_changes, blocks, old.blocks))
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
        work = self.cursor.quiz.tried(page, index)
        if work and work.judgements and index == work.question.steps[-1]:
            last = work.judgements[-1]
            said = f"✗ {pretty(last.value)}" if last.value is not None else "✗"
            notes.append(_OUTCOMES.get(last.outcome, Span(said, "bad")))
        return tuple(span for note in notes for span in (gap(1), note))[1:]

    def _fold(self, run: range, is_current: bool) -> list[Prose]:
        said = Span(f"{len(run):,} steps that only multiply by 0", "soft")
        return self._marked(wrap((Span("… ", "result"), said), self.width), is_current)

    def _question(self, question: Question) -> list[Prose]:
        work = self.cursor.quiz.work_on(question)
        if self.cursor.quiz.asking != "operations":  # choosing the numbers is part of the question
            asked = Span(heading_of(question.description)), Span(" = ", "soft"), Span("?", "result")
            lines = wrap(asked, self.width)
        else:
            line = self.page[question.steps[-1]].line
            assert line
            lines = line_lines(replace(line, note=""), self.width, Span("?", "result"))
        blocks: tuple[Block, ...] = ()
        if work.hints:
            from tracer.tutor.hints import hints

            blocks += hints(question)[: work.hints]
        blocks += work.judgements[-1].blocks if work.judgements else ()
        extra = self._blocks(blocks, self.width + GUTTER)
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
