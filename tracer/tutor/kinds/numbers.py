"""A typed number: a quantity of the working, or whatever an author's formula gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from tracer.core.decimals import WIDE, round_at
from tracer.core.numbers import pretty
from tracer.core.tree import Tensor
from tracer.pages.posed import Posed
from tracer.pages.scope import read_formula
from tracer.steps.run import Value
from tracer.tutor.asked import Asked
from tracer.tutor.bands import Band, Precision, gap
from tracer.tutor.card import ANY_NUMBER, Card, Reply, is_covered
from tracer.tutor.diagnosis import Slip
from tracer.tutor.judgement import TOO_FEW_DIGITS
from tracer.tutor.key import Key
from tracer.tutor.kinds.choices import one_line, value_of
from tracer.tutor.mistakes import DROPPED_MINUS
from tracer.tutor.near_misses import bands_of, by_size, near_misses, wrong_value


def number(posed: Posed) -> Card:
    passage, scope = posed.beat.passage, posed.beat.scope
    value, digits = value_of(passage.number, scope), scope.lesson.digits
    foreseen = [
        (value_of(x, scope), one_line(said, scope) or "Not that.")
        for x, said in passage.wrong.items()
    ]
    if (asked := quantity_asked(posed)) and passage.within is None:
        return quantity(replace(asked, foreseen=tuple(foreseen)))
    right = bands_of(value, digits)
    if reach := passage.within:
        right.append(Band(WIDE.subtract(value.written, reach), WIDE.add(value.written, reach)))
    replies = (
        *(Reply(band, "right", "Right.") for band in right),
        *(x for slip, said in foreseen for x in wrong_value(slip, digits, said)),
        *_too_short(value, digits),
        *by_size(value, digits, "Write down each line of your working, and check it."),
    )
    return Card("number", pretty(value.written), replies)


def quantity_asked(posed: Posed) -> Asked | None:
    """If its formula is only a name."""
    typed = posed.beat.passage.number
    formula = read_formula(typed) if typed else None
    return Asked.of_name(posed.beat.scope, formula.name) if isinstance(formula, Tensor) else None


def quantity(asked: Asked) -> Card:
    """With every slip that the tutor knows."""
    key = Key(asked)
    right = key.right.bands
    replies = (
        *(Reply(band, "right", "Right.") for band in right),
        *_slips(key, right),
        *_too_short(asked.answer, asked.lesson.digits),
        *near_misses(asked),
    )
    return Card("number", pretty(key.right.value.written), replies)


def _too_short(value: Value, digits: int) -> Iterator[Reply]:
    least = Precision(value.written.copy_abs(), digits).least
    places = range(least + 1, min(0, value.written.adjusted()) + 1)
    for short in sorted({round_at(x, place) for x in value for place in places} - {Decimal(0)}):
        yield Reply(Band(short, short), "coarse", TOO_FEW_DIGITS)


def _slips(key: Key, right: Sequence[Band]) -> Iterator[Reply]:
    """The author's own slips come first and a dropped minus last, each from its narrowest band."""
    slips, taken = key.slips(), list(right)
    for rank in range(3):
        peers = [(slip, bands) for slip, bands in slips if _rank(slip) == rank]
        for band in sorted({x for _, bands in peers for x in bands}, key=lambda x: (gap(*x), x)):
            if is_covered(band, [ANY_NUMBER]) and not is_covered(band, taken):
                said = {x.feedback: x.mistake for x, bands in peers if is_covered(band, bands)}
                several = "More than one slip gives this number. " if len(said) > 1 else ""
                taken.append(band)
                mistake = "" if several else next(iter(said.values()))
                yield Reply(band, "wrong", several + " Or: ".join(said), mistake)


def _rank(slip: Slip) -> int:
    return {"": 0, DROPPED_MINUS.id: 2}.get(slip.mistake, 1)
