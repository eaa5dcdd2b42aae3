"""The numbers that an open question needs, wherever the figures do not show them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set

from tracer.content.blocks import Prose, Span
from tracer.core.numbers import pretty
from tracer.core.tree import Cell
from tracer.notation.typeset import inline
from tracer.pages.worked import Question
from tracer.steps.words import heading_of

_LONGEST_WORKING, _MOST_NAMED = 60, 3  # lines; cells of one of an author's matrices
_NUMBER = re.compile(r"−?\d[\d./]*(?:e−?\d+)?")


def at_hand(question: Question, spots: Set[Cell], texts: Iterable[str]) -> Prose:
    """The figures show the cells in `spots` or, if they do not say which, the numbers in `texts`.

    A question about one line shows that line, and so has its numbers already.
    """
    if not question.is_whole or len(question.steps) > _LONGEST_WORKING:
        return ()
    worked = question.step.working.worked
    drawn = {number for text in (() if spots else texts) for number in _NUMBER.findall(text)}
    said: list[Span] = []
    for what, cells in _grouped(question).items():
        numbers = [pretty(worked[cell]) for cell in cells]
        if not (spots >= set(cells) or drawn.issuperset(numbers)):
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
