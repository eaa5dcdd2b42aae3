"""The verdict on one answer, and the sentences that go with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from tracer.content.blocks import Block
from tracer.core.numbers import pretty
from tracer.steps.words import speak
from tracer.tutor.asked import Asked
from tracer.tutor.card import Outcome, first_fitting
from tracer.tutor.diagnosis import Slip
from tracer.tutor.likely import side_by_side
from tracer.tutor.mistakes import NAMED
from tracer.tutor.near_misses import near_misses

TOO_FEW_DIGITS = "If you rounded that, give more digits. If not, check your working."
LONGEST_MESSAGE = 150
_MOST_SHOWN = 3


@dataclass(frozen=True)
class Judgement:
    """`coarse` and `unreadable` cost no attempt.

    `sources` are the student's own wrong answers that this one follows from. If it is `wrong`
    all the same, following from them took no work. `mistakes` of a carried answer are inherited.
    """

    outcome: Outcome
    value: Decimal | None = None
    mistakes: tuple[str, ...] = ()
    message: str = ""
    blocks: tuple[Block, ...] = ()
    sources: tuple[str, ...] = ()

    @property
    def is_slip(self) -> bool:
        """Whether this is where something went wrong."""
        return self.outcome == "wrong" and not self.sources


def right(asked: Asked, number: Decimal) -> Judgement:
    written = asked.answer.written
    aside = "" if number == written else f" The paper carries on with {pretty(written)}."
    return Judgement("right", number, message="Right." + aside)


def coarse(asked: Asked, number: Decimal) -> Judgement:
    advice = TOO_FEW_DIGITS
    if number == asked.before_update():
        advice = speak(
            "That is the old {dial}. Give enough digits to show its step.", asked.lesson.words
        )
    elif not number:
        advice = "A small number still counts. Give the first digits that are not zero."
    return Judgement("coarse", number, message=advice)


def wrong(asked: Asked, number: Decimal, slips: Sequence[Slip] = ()) -> Judgement:
    """With one of the slips for each mistake that would give the number."""
    found = one_of_each(slips)
    several = len(found) > 1
    blocks = [b for slip in found[:_MOST_SHOWN] for b in side_by_side(asked, slip, several)]
    mistakes = tuple(slip.mistake for slip in found)
    return Judgement("wrong", number, mistakes, feedback(asked, number, found), tuple(blocks))


def one_of_each(slips: Sequence[Slip]) -> list[Slip]:
    return list({slip.mistake: slip for slip in reversed(slips)}.values())[::-1]


def feedback(asked: Asked, number: Decimal, found: Sequence[Slip]) -> str:
    is_turned = number and number.copy_negate() in asked.answer
    is_doubtful = is_turned and found and all(slip.spots != {asked.spot} for slip in found)
    return _explain(asked, number, found) + " Or a minus went astray." * bool(is_doubtful)


def carried(
    number: Decimal, sources: Sequence[str], mistakes: Sequence[str], is_repeat: bool
) -> Judgement:
    said = f"This step is sound: it follows from your own {_some(sources)}. The slip was earlier."
    if is_repeat:
        said = f"This is the slip that you made in {sources[0]}, which costs marks only once."
    return Judgement("carried", number, tuple(mistakes), said, sources=tuple(sources))


def unearned(number: Decimal, sources: Sequence[str], why: str) -> Judgement:
    said = f"This follows from your own {_some(sources)}, but {why}."
    return Judgement("wrong", number, message=said, sources=tuple(sources))


def _some(names: Sequence[str]) -> str:
    return " and ".join(names[:2]) + (" and more" if len(names) > 2 else "")


def _explain(asked: Asked, number: Decimal, found: Sequence[Slip]) -> str:
    if not found:
        reply = first_fitting(number, near_misses(asked))
        return reply.said if reply else "Far too large. Redo it a line at a time."
    if len(found) == 1:
        return found[0].feedback
    deeds = ", or ".join(NAMED[slip.mistake].did for slip in found)
    said = speak(f"More than one slip gives this number: you {deeds}.", asked.lesson.words)
    brief = f"{len(found)} different slips give this number, so I cannot tell which it was."
    return said if len(said) <= LONGEST_MESSAGE else brief
