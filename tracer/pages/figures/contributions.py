"""A long sum's products, largest first: which inputs a unit really listens to."""

from __future__ import annotations

from tracer.content.blocks import Span
from tracer.content.figures import Grid
from tracer.core.numbers import pretty
from tracer.runtime.owner import remembered
from tracer.steps.wording import Wording
from tracer.steps.working import Working

_MOST_LISTED = 60


@remembered(4)
def contributions(working: Working, wording: Wording) -> Grid | None:
    worked, table = working.worked, working.target.table
    if not working.dots or table.phase not in ("forward", "loss"):
        return None
    pairs = list(zip(*next(iter(working.dots.values())), strict=True))
    products = [worked.arithmetic.apply("multiply", pair) for pair in pairs]
    order = sorted(range(len(pairs)), key=lambda k: products[k].copy_abs(), reverse=True)

    def cell(rank: int, side: int) -> Span:
        number = (*pairs[order[rank]], products[order[rank]])[side]
        return Span(pretty(number), "strong" if side == 2 else "plain")

    def source(rank: int) -> str:
        k = order[rank]
        if table.layer == 1 and wording.lesson.input_names:
            return wording.input_name(k)
        return {0: "pair ", 1: "x"}.get(table.layer or 0, "in") + str(k + 1)

    sides = ("in", wording.say("{dial}")) if table.layer else ("left", "right")
    headings = *sides, "product"
    shape = min(_MOST_LISTED, len(pairs)), 3
    return Grid("Largest first", shape, cell, source, headings.__getitem__, (0, 2))
