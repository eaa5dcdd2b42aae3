"""Turning one given number until a goal is met."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import ROUND_CEILING, Decimal
from itertools import groupby, pairwise

from tracer.content.blocks import paragraph
from tracer.core.decimals import WIDE, round_at
from tracer.core.numbers import pretty
from tracer.core.tree import Tensor, tensors_in
from tracer.pages.posed import Posed
from tracer.pages.scope import Scope, read_comparison
from tracer.refusal import Refusal
from tracer.tutor.bands import Band, gap, within
from tracer.tutor.card import FAR, Card, Reply

_MOST_SAMPLES = 100
_REACH = 5  # either way, in units of the number's own size
Sides = tuple[int, ...] | None  # how each comparison's two sides compare, if they have values


class Goal:
    def __init__(self, posed: Posed) -> None:
        self._passage, self._scope = posed.beat.passage, posed.beat.scope
        self._comparisons = [read_comparison(text) for text in self._passage.goal]
        sides = (side for comparison in self._comparisons for side in comparison.operands)
        self.watched = [*dict.fromkeys(side for side in sides if tensors_in(side))]
        if not self.watched:
            raise Refusal("the goal names nothing that could change")
        self.start = self._scope.evaluate(Tensor(self._passage.turn))
        reach = _REACH * max(Decimal(1), abs(self.start).to_integral_value(ROUND_CEILING))
        centre = self.start.to_integral_value()
        least = Decimal(0) if self._passage.turn == "rate" else centre - reach
        self.between = Band(*(self._passage.between or (least, centre + reach)))
        self.finest = min(0, gap(*self.between).adjusted()) - self._scope.lesson.digits  # a place

    @property
    def limits(self) -> str:
        return "Give a number from {} to {}.".format(*map(pretty, self.between))

    def reply_to(self, number: Decimal) -> Reply:
        """By trying it, which is surer than the card's bands."""
        here = Band(number, number)
        if not within(number, [self.between]):
            return Reply(here, "unreadable", self.limits)
        try:
            scope = self._turned(number)
            is_met = scope.holds(self._passage.goal)
            moves = [(self._scope.evaluate(x), scope.evaluate(x)) for x in self.watched]
        except Refusal as refusal:
            return Reply(here, "unreadable", f"That cannot be worked out: {refusal}.")
        gives = f"That gives {' and '.join(pretty(new) for _, new in moves[:3])}."
        if is_met:
            return Reply(here, "right", f"{gives} The goal is met.")
        if all(old == new for old, new in moves):
            return Reply(here, "wrong", f"{gives} Nothing has moved yet: try a larger turn.")
        return Reply(here, "wrong", f"{gives} The goal is not met yet.")

    def _turned(self, number: Decimal) -> Scope:
        return self._scope.with_number(self._passage.turn, number)

    def _try(self, number: Decimal) -> tuple[bool, Sides]:
        try:
            scope = self._turned(number)
            sides = (map(scope.evaluate, c.operands) for c in self._comparisons)
            return scope.holds(self._passage.goal), tuple(int(a.compare(b)) for a, b in sides)
        except Refusal:
            return False, None

    def solutions(self) -> list[Band]:
        """Round numbers are tried first, and then more wherever a comparison turns over."""
        if self._turned(self.start).holds(self._passage.goal):
            raise Refusal("the goal is met before anything is turned; make it harder")
        tried = {number: self._try(number) for number in self.samples()}
        gaps = list(pairwise(sorted(tried)))
        while gaps and len(tried) < 4 * _MOST_SAMPLES:
            low, high = gaps.pop()
            middle = round_at(WIDE.divide(WIDE.add(low, high), 2), self.finest)
            if tried[low] != tried[high] and low < middle < high:
                tried[middle] = self._try(middle)
                gaps += (low, middle), (middle, high)
        runs = (list(run) for met, run in groupby(sorted(tried), lambda x: tried[x][0]) if met)
        return [Band(run[0], run[-1]) for run in runs]

    def samples(self) -> Iterator[Decimal]:
        (low, high), width = self.between, gap(*self.between)
        steps = (WIDE.scaleb(size, width.adjusted() - 2) for size in (1, 2, 5, 10))
        step = next(step for step in steps if WIDE.divide(width, step) <= _MOST_SAMPLES)
        first = WIDE.divide(low, step).to_integral_value(ROUND_CEILING)
        inside = (WIDE.multiply(WIDE.add(first, k), step) for k in range(_MOST_SAMPLES + 1))
        yield from (low, high, *(number for number in inside if number < high))


def goal(posed: Posed) -> Card:
    aim = Goal(posed)
    if not (solutions := aim.solutions()):
        low, high = map(pretty, aim.between)
        turn = posed.beat.passage.turn
        raise Refusal(
            f"no {turn} tried from {low} to {high} meets the goal; ease it, or set `between`"
        )
    nearest = min(solutions, key=lambda band: min(gap(end, aim.start) for end in band))
    example = _roundest(nearest, aim.start)
    replies = (
        *(Reply(band, "right", "The goal is met.") for band in solutions),
        Reply(aim.between, "wrong", "The goal is not met yet."),
        Reply(Band(-FAR, FAR), "unreadable", aim.limits),
    )
    spans = (
        " to ".join(dict.fromkeys(pretty(WIDE.normalize(x) + 0) for x in b)) for b in solutions[:3]
    )
    return Card(
        "number",
        pretty(example),
        replies,
        prompt=(paragraph(f"It is {pretty(aim.start)} now. {aim.limits}", "soft"),),
        hints=(
            paragraph("Turn it a little, and see whether that helps. If not, go the other way."),
            paragraph(f"Turn it {'up' if example > aim.start else 'down'}."),
        ),
        explanation=(paragraph(f"What meets the goal: about {', or '.join(spans)}."),),
    )


def _roundest(band: Band, start: Decimal) -> Decimal:
    """The number in the band that is shortest to write, and of those the nearest to the start."""
    end = min(band, key=lambda x: gap(x, start))
    for place in range(0, int(end.as_tuple().exponent), -1):
        near, step = round_at(end, place), WIDE.scaleb(1, place)
        for number in (near, WIDE.add(near, step), WIDE.subtract(near, step)):
            if within(number, [band]):
                return number
    return end
