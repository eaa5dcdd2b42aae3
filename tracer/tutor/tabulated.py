"""What `mark` would say to any one answer, as a card, for a judge that can only compare.

A verdict changes only at the edge of some band, so one number between two edges speaks for all.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from tracer.core.decimals import WIDE, brief, round_at
from tracer.core.numbers import pretty
from tracer.pages.posed import Posed
from tracer.pages.worked import Question
from tracer.refusal import Refusal
from tracer.tutor.asked import Asked
from tracer.tutor.bands import Band, within
from tracer.tutor.card import Card, Reply
from tracer.tutor.diagnosis import Slip, dropped_minuses, every_slip, foreseen
from tracer.tutor.evidence import rounding_reach
from tracer.tutor.hints import hints
from tracer.tutor.judgement import coarse, feedback, one_of_each
from tracer.tutor.key import Key
from tracer.tutor.kinds import card_of
from tracer.tutor.kinds.goal import Goal
from tracer.tutor.near_misses import near_misses
from tracer.tutor.right import Right

_DIGITS = 12  # of a number that speaks for others
_HALVINGS = 20


@dataclass
class Found:
    """The dear part of a card. It is only numbers, so it serves the question in any words."""

    roundings: list[list[Band]] = field(default_factory=list)
    of_goal: list[Reply] = field(default_factory=list)


def marking_card(question: Question | Posed, found: Found) -> Card:
    if isinstance(question, Question):
        asked = Asked.of_question(question)
        replies = (*_Verdicts(asked, found).replies(), *near_misses(asked))
        return Card("number", pretty(asked.answer.written), replies, hints=hints(question))
    card = card_of(question)
    if not question.beat.passage.turn:
        return card
    found.of_goal = found.of_goal or list(_goal_replies(card, Goal(question)))
    return replace(card, replies=tuple(found.of_goal))


class _Shown(NamedTuple):
    """A slip, and the numbers that show it."""

    slip: Slip
    bands: list[Band]


def _giving(number: Decimal, shown: Iterable[_Shown]) -> list[Slip]:
    return [slip for slip, bands in shown if within(number, bands)]


def _typical(band: Band, special: set[Decimal]) -> Decimal:
    middle = brief(WIDE.divide(WIDE.add(*band), 2), _DIGITS)
    return WIDE.divide(WIDE.add(middle, band.high), 2) if middle in special else middle


class _Verdicts:
    """The judge's order of reasoning, for an answer that has no others beside it."""

    def __init__(self, asked: Asked, found: Found) -> None:
        self._asked, self._key = asked, Key(asked)
        self._slips = sorted(every_slip(asked), key=lambda slip: slip.is_remote)
        self._named, self._minuses, self._foreseen = (
            [_Shown(slip, slip.bands(asked)) for slip in slips]
            for slips in (self._slips, dropped_minuses(asked), foreseen(asked))
        )
        likely = [slip for slip in self._slips if not slip.is_remote]
        found.roundings = found.roundings or list(map(self._rounded_otherwise, likely))
        self._rounded = list(map(_Shown, likely, found.roundings))

    def _rounded_otherwise(self, slip: Slip) -> list[Band]:
        written = slip.value.written
        reach = rounding_reach(slip, written, self._asked.lesson.digits)
        low, high = WIDE.subtract(written, reach), WIDE.add(written, reach)
        with suppress(Refusal):
            bands = Right(self._asked, slip.change).bands
            cut = (Band(max(low, band.low), min(high, band.high)) for band in bands)
            return [band for band in cut if band.low <= band.high]
        return []

    def replies(self) -> Iterator[Reply]:
        yield from (Reply(band, "right", "Right.") for band in self._key.right.bands)
        special = self._special_numbers()
        yield from filter(None, map(self._reply, sorted(special)))
        every = (*self._named, *self._rounded, *self._minuses, *self._foreseen)
        edges = sorted({edge for _, bands in every for band in bands for edge in band})
        between = [Band(*ends) for ends in pairwise(edges)]
        said = [self._reply(_typical(band, special)) for band in between]
        for verdict, run in groupby(zip(said, between, strict=True), lambda x: x[0] and x[0][1:]):
            bands = [band for _, band in run]
            if verdict:
                yield Reply(Band(bands[0].low, bands[-1].high), *verdict)

    def _special_numbers(self) -> set[Decimal]:
        """Those with a verdict of their own: too short, or the answer with its sign turned."""
        right = self._key.right
        places = range(right.precision.least, 1)
        short = {round_at(value, place) for value in right.value for place in places}
        old = self._asked.before_update() or Decimal(0)
        return {old, Decimal(0), *short, *(value.copy_negate() for value in right.value)}

    def _reply(self, number: Decimal) -> Reply | None:
        asked, here, slips = self._asked, Band(number, number), self._explanations(number)
        is_slip = any(number in slip.value for slip in slips if not slip.is_remote)
        if self._key.right.is_too_short(number) and (
            number == asked.before_update() or not is_slip
        ):
            return Reply(here, "coarse", coarse(asked, number).message)
        found, authors = one_of_each(slips), _giving(number, self._foreseen)
        if not (found or authors):
            return None
        said = authors[0].feedback if authors else feedback(asked, number, found)
        return Reply(here, "wrong", said, found[0].mistake if len(found) == 1 else "")

    def _explanations(self, number: Decimal) -> list[Slip]:
        found = _giving(number, self._named)
        if any(slip.is_remote for slip in found) and self._key.is_crowded(number, self._slips):
            found = [slip for slip in found if not slip.is_remote]
        if number and all(slip.is_remote for slip in found):
            found += _giving(number, self._rounded)
        return found or _giving(number, self._minuses)


def _goal_replies(card: Card, goal: Goal) -> Iterator[Reply]:
    """First some round numbers, each with what it gives; then the card's own bands.

    The search for those stopped at the paper's digits, and a student may type more.
    """
    step = WIDE.scaleb(2, goal.finest)

    def edge(inside: Decimal, outside: Decimal) -> Decimal:
        for _ in range(_HALVINGS):
            middle = WIDE.divide(WIDE.add(inside, outside), 2)
            is_met = goal.reply_to(middle).outcome == "right"
            inside, outside = (middle, outside) if is_met else (inside, middle)
        return inside

    yield from map(goal.reply_to, sorted(set(goal.samples())))
    for reply in card.replies:
        if reply.outcome == "right" and isinstance(reply.fits, Band):
            low, high = reply.fits
            reply = reply._replace(fits=Band(edge(low, low - step), edge(high, high + step)))
        yield reply
