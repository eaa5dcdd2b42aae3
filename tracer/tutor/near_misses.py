"""What to say to a wrong number that no named slip explains."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

from tracer.content.blocks import Line, text_of
from tracer.core.decimals import WIDE
from tracer.steps.run import Value
from tracer.steps.working import Step, Working
from tracer.tutor.asked import Asked
from tracer.tutor.bands import Band, Precision
from tracer.tutor.card import FAR, Reply
from tracer.tutor.miscalculation import miscalculations
from tracer.tutor.mix_ups import mix_ups

_MOST_LINES = 12  # in a longer working, so many slips are possible that one would fit by chance
_LONGEST_QUOTE, _LONGEST_NAMED = 40, 95


def bands_of(value: Value, digits: int) -> list[Band]:
    return list(Precision(value.written.copy_abs(), digits).bands(value))


def wrong_value(value: Value, digits: int, said: str, mistake: str = "") -> Iterator[Reply]:
    return (Reply(band, "wrong", said, mistake) for band in bands_of(value, digits))


def by_size(value: Value, digits: int, advice: str) -> Iterator[Reply]:
    """Every number fits one of these."""
    right, zero = value.written, Decimal(0)
    if right:
        turned = Value(*(x.copy_negate() for x in value))
        yield from wrong_value(turned, digits, "The size is right, but not the sign.")
        for shift in (1, -1, 2, -2):
            moved = Value(*(WIDE.scaleb(x, shift) for x in value))
            yield from wrong_value(moved, digits, "The digits are right. Check the decimal point.")
        reach = WIDE.scaleb(right.copy_abs(), -2)
        close = Band(WIDE.subtract(right, reach), WIDE.add(right, reach))
        yield Reply(close, "wrong", "Close. Check the last digits, and do not round early.")
        yield Reply(Band(zero, zero), "wrong", f"It is not 0. {advice}")
        other_side = Band(-FAR, zero) if right > 0 else Band(zero, FAR)
        yield Reply(other_side, "wrong", f"The sign is wrong, and the digits too. {advice}")
    above, below = ("Too large", "Too small") if right >= 0 else ("Too near 0", "Too far below 0")
    yield Reply(Band(right, FAR), "wrong", f"{above}. {advice}")
    yield Reply(Band(-FAR, right), "wrong", f"{below}. {advice}")


def near_misses(asked: Asked) -> Iterator[Reply]:
    """Which line to redo, if the number tells; else which way it is out, and where to start."""
    digits, paper, cell = asked.lesson.digits, asked.rerun(), asked.spot[1]
    if cell.table not in paper.sheet:
        yield from by_size(asked.answer, digits, "It is one of the given numbers.")
        return
    working = paper.working(cell)
    for value, said in mix_ups(asked):
        yield from wrong_value(value, digits, said)
    if asked.line is not None or len(working) <= 1:
        yield from by_size(asked.answer, digits, _what_goes_in(asked, working))
        return
    steps = list(working) if len(working) <= _MOST_LINES else []
    for step in reversed(steps[:-1]):
        if step.result and step.result != asked.answer.written:
            said = f"That is {_quoted(step)}, which is only part of the way. Carry on from it."
            yield from wrong_value(Value(step.result, step.result), digits, said)
    for line, carried, what in miscalculations(steps):
        said = (
            f"One line gone wrong would give that. Redo {_quoted(steps[line])}, and watch {what}."
        )
        yield from wrong_value(Value(carried[-1].result, carried[-1].result), digits, said)
    advice = f"Redo it a line at a time, starting with {_quoted(working[0])}."
    yield from by_size(asked.answer, digits, advice)


def _what_goes_in(asked: Asked, working: Working) -> str:
    operands = working[asked.line or 0].operands if len(working) else ()
    named = " and ".join(asked.describe(x.cell) for x in operands if x.cell)
    is_telling = named and all(x.line is None for x in operands) and len(named) <= _LONGEST_NAMED
    return (
        f"Look again at {named}." if is_telling else "Check which numbers go in, and their signs."
    )


def _quoted(step: Step) -> str:
    left = text_of(Line(step, "").left)
    return left if len(left) <= _LONGEST_QUOTE else f"line {step.line + 1}"
