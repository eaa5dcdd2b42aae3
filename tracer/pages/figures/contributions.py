"""A long sum's products, largest first: which inputs a unit really listens to."""

from __future__ import annotations

from tracer.content.blocks import Span
from tracer.content.figures import Grid
from tracer.core.held import largest_first
from tracer.core.numbers import pretty
from tracer.runtime.owner import remembered
from tracer.steps.wording import Wording
from tracer.steps.working import Working

_MOST_LISTED = 60


@remembered(4)
def contributions(working: Working, wording: Wording) -> Grid | None:
    worked, table = working.worked, working.target.table
    if not working.dots or (table.layer and table.phase not in ("forward", "loss")):
        return None
    left, right = next(iter(working.dots.values()))
    order = largest_first((left, right), _MOST_LISTED)

    def cell(rank: int, side: int) -> Span:
        pair = left[order[rank]], right[order[rank]]
        number = (*pair, worked.arithmetic.apply("multiply", pair))[side]
        return Span(pretty(number), "strong" if side == 2 else "plain")

    def source(rank: int) -> str:
        k = order[rank]
        if table.layer == 1 and wording.lesson.input_names:
            return wording.input_name(k)
        return {0: "pair ", 1: "x"}.get(table.layer or 0, "in") + str(k + 1)

    sides = ("in", wording.say("{dial}")) if table.layer else ("left", "right")
    headings = *sides, "product"
    shape = len(order), 3
    return Grid("Largest first", shape, cell, source, headings.__getitem__, (0, 2))
