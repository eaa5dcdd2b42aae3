"""A page's steps, taken a stride at a time where there are too many to show one by one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from tracer.content.blocks import Beat, Block, Line, Paragraph, Rows, Span, paragraph
from tracer.pages.page import STRIDES, Page, Stride
from tracer.pages.passages import ScoreBeat
from tracer.pages.posed import Posed, posed_at
from tracer.pages.prose import for_keys
from tracer.pages.worked import WorkedPage
from tracer.refusal import Refusal, counted
from tracer.steps.words import capital

MOST_RESULTS = 10
MOST_SPELT_OUT = 4  # so few lines take less room than their summary would


def strides(page: Page, stride: Stride) -> Iterator[range]:
    """A vast model has billions of steps, so only the stops of its tour are taken."""
    if isinstance(page, WorkedPage) and page.lesson.is_vast and page.tour:
        yield from (
            range(index, index + 1)
            for index in sorted({*page.tour, *map(page.pictured, page.tour)})
        )
        return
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
            yield steps, summary(page, steps)
        else:
            shown = ((index, printed(page, index)) for index in steps)
            yield from ((range(index, index + 1), beat) for index, beat in shown if beat.blocks)


def printed(page: Page, index: int) -> Beat:
    """A beat for a reader who cannot answer: a question comes with its answer."""
    beat = page[index]
    if beat.line:
        return beat
    blocks = () if isinstance(beat, ScoreBeat) else beat.blocks
    if posed := posed_at(page, index):
        blocks = _answered(posed)
    return replace(beat, blocks=for_keys(blocks))


def _answered(posed: Posed) -> tuple[Block, ...]:
    from tracer.tutor.kinds import card_of

    try:
        card = card_of(posed)
    except Refusal:  # it does not fit these numbers, as `check` will say
        return ()
    answer = Paragraph((Span("Answer: "), Span(card.answer_in_words, "strong")), "verdict")
    return *card.prompt, *card.listed, answer, *card.explanation


def summary(page: WorkedPage, steps: range) -> Beat:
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


def _results_from_the_end(page: WorkedPage, steps: range) -> Iterator[Line]:
    index = steps[-1]
    while index in steps and (line := page[index].line):
        if line.name:
            yield line
        index -= line.step.line + 1
        found = page.stretch_at(index + 1)
        if not line.name and found and len(found[0].tables) == 1:  # so no cell of it has a name
            index = min(index, page.starts[page.part_at(index + 1)] - 1)
