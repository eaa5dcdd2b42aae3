"""A page's steps, taken a stride at a time where there are too many to show one by one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from tracer.content.blocks import Beat, Line, Rows, Span, paragraph
from tracer.pages.page import STRIDES, Page, Stride
from tracer.pages.worked import WorkedPage
from tracer.refusal import Refusal, counted
from tracer.steps.words import capital

MOST_RESULTS = 10
MOST_SPELT_OUT = 4  # so few lines take less room than their summary would


def strides(page: Page, stride: Stride) -> Iterator[range]:
    index = 0
    while index < len(page):
        steps = range(index, page.stops(index, stride).stop)
        yield steps
        index = steps.stop


def stride_for(page: Page, wanted: Stride | None, most: int | None) -> Stride:
    """The stride that was asked for, or else the finest that takes at most `most` stops."""
    if most is None:
        return wanted or "operation"
    coarser = STRIDES[STRIDES.index(wanted or "operation") :]
    fitting = next(
        (s for s in coarser if not any(islice(strides(page, s), most, None))), coarser[-1]
    )
    if wanted and fitting != wanted:
        raise Refusal(
            f'"{page.title}" has over {most:,} steps by {wanted}, the limit of this format; '
            f"use --stride {fitting}, or --format text for every step"
        )
    return fitting


def beats(page: Page, stride: Stride) -> Iterator[tuple[range, Beat]]:
    """A beat for each stop, with the steps that it stands for."""
    for steps in strides(page, stride):
        if len(steps) > 1 and isinstance(page, WorkedPage):
            yield steps, _summary(page, steps)
        else:
            yield from ((range(index, index + 1), page[index]) for index in steps)


def _summary(page: WorkedPage, steps: range) -> Beat:
    first, last = page[steps[0]], page[steps[-1]]
    heading = " … ".join(dict.fromkeys((first.heading, last.heading)))
    if len(steps) <= MOST_SPELT_OUT:
        blocks = tuple(block for index in steps for block in page[index].blocks)
        return Beat(blocks, heading, phase=last.phase)
    found = list(islice(_results_from_the_end(page, steps), MOST_RESULTS + 1))
    rows = tuple(
        (
            Span(capital(page.describe(line.step.cell))),
            Span(line.name or "", "soft"),
            Span(line.result, "strong"),
        )
        for line in reversed(found[:MOST_RESULTS])
    )
    said = counted(len(steps), "operation")
    if len(found) > MOST_RESULTS:
        said += f". The last {MOST_RESULTS} results"
    table = [Rows(("", "name", "result"), rows)] if rows else []
    return Beat((paragraph(f"{said}.", "soft"), *table), heading, phase=last.phase)


def _results_from_the_end(page: Page, steps: range) -> Iterator[Line]:
    index = steps[-1]
    while index in steps and (line := page[index].line):
        if line.name:
            yield line
        index -= line.step.line + 1
