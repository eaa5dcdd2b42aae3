"""A question's key: the numbers that are right, and the numbers that each slip would give.

Every judge uses this. The app and `mark` ask it about one number; a quiz takes its bands along.
"""

from __future__ import annotations

from decimal import Decimal

from tracer.core.decimals import WIDE, round_at
from tracer.tutor.asked import Asked
from tracer.tutor.bands import Band, Precision, gap, within
from tracer.tutor.diagnosis import Slip, dropped_minuses, every_slip, foreseen
from tracer.tutor.rerun import UNCHANGED, Change
from tracer.tutor.right import Right

_CROWD = 25  # slips among the hundred numbers nearest to the one typed


class Key:
    """`own` is the working to start from, if it is the student's and not the paper's."""

    def __init__(self, asked: Asked, own: Change = UNCHANGED) -> None:
        self.asked, self.own, self.right = asked, own, Right(asked, own)

    def slips(self) -> list[tuple[Slip, list[Band]]]:
        """The wrong answers to expect: each mistake, made throughout or in this very cell."""
        asked, own = self.asked, self.own
        known = (*every_slip(asked, own, remote=False), *dropped_minuses(asked, own))
        distinct = {(slip.mistake, slip.value.written): slip for slip in known}
        return [(slip, slip.bands(asked)) for slip in (*foreseen(asked), *distinct.values())]

    def slips_near(self, number: Decimal) -> list[Slip]:
        """Those whose answer is close to this number, the remote ones last."""
        near = every_slip(self.asked, self.own, near=number)
        return sorted(near, key=lambda slip: slip.is_remote)

    def slips_giving(self, number: Decimal, near: list[Slip] | None = None) -> list[Slip]:
        near = self.slips_near(number) if near is None else near
        crowded = self.is_crowded(number, near)
        likely = (slip for slip in near if not (crowded and slip.is_remote))
        return [slip for slip in likely if within(number, slip.bands(self.asked))]

    def minuses_giving(self, number: Decimal) -> list[Slip]:
        slips = dropped_minuses(self.asked, self.own)
        return [slip for slip in slips if within(number, slip.bands(self.asked))]

    def foreseen_giving(self, number: Decimal) -> list[Slip]:
        return [slip for slip in foreseen(self.asked) if within(number, slip.bands(self.asked))]

    def is_crowded(self, number: Decimal, near: list[Slip]) -> bool:
        """Whether slips lie so thick around this number that one might fit it by chance."""
        own_place = int(WIDE.normalize(number).as_tuple().exponent)
        place = min(own_place, Precision(number, self.asked.lesson.digits).asked)
        around = {round_at(slip.value.written, place) for slip in near}
        return sum(gap(value, number) <= WIDE.scaleb(50, place) for value in around) > _CROWD
