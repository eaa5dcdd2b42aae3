"""Which of a page's steps are written in full. A long trace keeps what is taught, and samples."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from tracer.content.blocks import Beat, paragraph
from tracer.export.summary import MOST_SPELT_OUT, stride_for, strides, summary
from tracer.pages.page import Page, Stride
from tracer.pages.worked import WorkedPage
from tracer.refusal import counted

MOST_STEPS = 2_000
MOST_STEPS_OF_TABLES = 300  # nobody typed these numbers, and nobody will redo them all
_MOST_SAMPLED, _MOST_GUIDED, _MOST_SUMMARIES = 260, 1_000, 40
_LONGEST_IN_FULL, _HEAD, _TAIL = 70, 7, 4  # lines of one cell


class Outline:
    """Each of its `stops` is one step, or a summary of several."""

    def __init__(self, number: int, page: Page, stride: Stride | None) -> None:
        self.page, self.title = page, f"{number}. {page.title}"
        self._is_counted = stride is not None
        self.spans = list(_spans(page, stride))
        self.stops = [(span, _beat(page, span)) for span in self.spans]
        self.count = self.number_of(len(page) - 1)

    def number_of(self, index: int) -> int:
        """As in the app, unless a stride was chosen: then the stops are counted."""
        at = bisect_left(self.spans, index, key=lambda span: span[-1])
        return at + 1 if self._is_counted else self.spans[at].stop

    @property
    def note(self) -> str:
        left_out = sum(len(span) for span in self.spans if len(span) > 1)
        if self._is_counted or not left_out:
            return ""
        return (
            f"This page has {len(self.page):,} steps, and {left_out:,} are summarised here. "
            "The terminal app shows every one."
        )


def _beat(page: Page, span: range) -> Beat:
    if not isinstance(page, WorkedPage) or len(span) == 1:
        return page[span[0]]
    if page.lesson.is_vast:  # each result that a summary lists is a long sum
        first, last = page[span[0]], page[span[-1]]
        said = paragraph(f"⋯ {counted(len(span), 'step')} ⋯", "soft")
        return Beat((said,), last.heading * (first.heading == last.heading), phase=last.phase)
    return summary(page, span)


def _spans(page: Page, stride: Stride | None) -> Iterator[range]:
    most = MOST_STEPS_OF_TABLES if page.lesson.follows_table_rule else MOST_STEPS
    if not isinstance(page, WorkedPage) or (not stride and len(page) <= most):
        return _parted([range(len(page))], [], len(page))
    asked = [question.steps for question in page.questions()]
    if stride:
        return _parted(strides(page, stride_for(page, stride, MOST_STEPS)), asked, 1)
    kept = [*asked, *_within(_guided(page), _MOST_GUIDED)]
    prose = [range(index, index + 1) for index, _ in page.prose()]
    if page.lesson.is_vast and page.tour:
        return _parted([range(len(page))], [*kept, *prose], MOST_SPELT_OUT)
    coarse = strides(page, stride_for(page, None, len(prose) + _MOST_SUMMARIES))
    return _parted(coarse, [*kept, *_within(_samples(page), _MOST_SAMPLED)], MOST_SPELT_OUT)


def _guided(page: WorkedPage) -> Iterator[range]:
    """A stop at a whole matrix shows its first cell and its last."""
    for stop in page.spec.tour:
        spots = page.named(stop.at)
        yield from filter(None, (page.steps_of(*spot) for spot in {spots[0], spots[-1]}))


def _samples(page: WorkedPage) -> Iterator[range]:
    """Of each kind of stretch, the first: all of it if it is short, and else one unit."""
    seen = set()
    for stretch in filter(None, page.stretches.values()):
        cell, _ = stretch.locate(0)
        kind = stretch.phase, cell.table.layer, len(stretch.span(stretch.unit_at(0)))
        if kind not in seen and (steps := page.steps_of(stretch.update, cell)):
            seen.add(kind)
            layer = page.stops(steps.start, "layer")
            yield layer if len(layer) <= _LONGEST_IN_FULL else page.stops(steps.start, "unit")


def _lines(steps: range) -> Sequence[int]:
    return steps if len(steps) <= _LONGEST_IN_FULL else [*steps[:_HEAD], *steps[-_TAIL:]]


def _within(runs: Iterable[range], most: int) -> Iterator[range]:
    for steps in runs:
        if len(_lines(steps)) <= most:
            most -= len(_lines(steps))
            yield steps


def _parted(spans: Iterable[range], kept: Iterable[range], fewest: int) -> Iterator[range]:
    """The lines that are kept stand alone, and so do any in a run of no more than `fewest`."""
    cuts = {0, *(span.stop for span in spans)}
    cuts.update(cut for steps in kept for line in _lines(steps) for cut in (line, line + 1))
    for start, stop in pairwise(sorted(cuts)):
        if stop - start > fewest:
            yield range(start, stop)
        else:
            yield from (range(index, index + 1) for index in range(start, stop))
