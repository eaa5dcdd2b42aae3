"""The numbers that an open question needs, wherever the figures do not show them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tracer.content.blocks import Prose, Span, text_of
from tracer.core.numbers import pretty
from tracer.core.tree import Cell
from tracer.notation.typeset import inline
from tracer.pages.worked import Question
from tracer.steps.words import heading_of
from tracer.ui.panes import Pane

_LONGEST_WORKING, _MOST_NAMED = 60, 3  # lines; cells of one of an author's matrices
_NUMBER = re.compile(r"−?\d[\d./]*(?:e−?\d+)?")


def at_hand(question: Question, panes: Sequence[Pane]) -> Prose:
    """A question about one line shows that line, and so has its numbers already."""
    if not question.is_whole or len(question.steps) > _LONGEST_WORKING:
        return ()
    worked = question.step.working.worked
    spots = {cell for pane in panes for cell in pane.spots}
    lines = () if spots else (text_of(line) for pane in panes for line in pane.lines)
    drawn = {number for line in lines for number in _NUMBER.findall(line)}
    said: list[Span] = []
    for what, cells in _grouped(question).items():
        numbers = [pretty(worked[cell]) for cell in cells]
        if not (spots.issuperset(cells) or drawn.issuperset(numbers)):
            said += Span(f" {heading_of(what)}: ", "soft"), Span(", ".join(numbers), "strong")
            said.append(Span(".", "soft"))
    return tuple(said)


def _grouped(question: Question) -> dict[str, list[Cell]]:
    """What it reads, in order. One number in each example of a batch has one description."""
    page, working = question.page, question.step.working
    read = dict.fromkeys(x.cell for step in working for x in step.operands if x.cell)
    cells = [cell for cell in read if not page.is_secret(question.update, cell)]
    groups: dict[str, list[Cell]] = {}
    for cell in cells:
        fellows = sum(other.table == cell.table for other in cells)
        is_listed = cell.table.layer is None and fellows > _MOST_NAMED
        what = f"from {inline(cell.table)}, in turn" if is_listed else page.describe(cell)
        groups.setdefault(what, []).append(cell)
    return groups
