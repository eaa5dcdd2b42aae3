"""What one student's answers, taken together, say about how they worked."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from tracer.core.decimals import WIDE
from tracer.nn.names import Y
from tracer.pages.worked import Spot
from tracer.refusal import Refusal
from tracer.tutor.asked import Asked
from tracer.tutor.bands import Precision, gap, within
from tracer.tutor.diagnosis import Slip
from tracer.tutor.key import Key
from tracer.tutor.rerun import UNCHANGED, Change, tables_revised

_ROUNDING_REACH = 3


class Explanation(NamedTuple):
    """A slip, all the `spots` where it seems to have been made, and the answers that show it."""

    slip: Slip
    spots: frozenset[Spot]
    answers: set[Asked]

    @property
    def is_slight(self) -> bool:
        return self.slip.is_remote and len(self.answers) == 1


def rounding_reach(slip: Slip, number: Decimal, digits: int) -> Decimal:
    last_place = WIDE.scaleb(1, Precision(number, digits).asked)
    return WIDE.multiply(_ROUNDING_REACH, WIDE.add(last_place, gap(*slip.value)))


class Evidence:
    """The numbers given for the questions of one problem. `start` pins any that it borrows."""

    def __init__(self, numbers: Mapping[Asked, Decimal], start: Change = UNCHANGED) -> None:
        self.numbers, self.key = numbers, cache(self._key)
        self._typed = {asked.spot: n for asked, n in numbers.items() if asked.line is None}
        self._work_for = cache(self._own_work)
        self.right = {asked for asked in numbers if self.fits(asked, UNCHANGED)}
        self.as_typed = start.pinning(self._typed)

    def _key(self, asked: Asked, working: Change) -> Key | None:
        try:
            return Key(asked, working)
        except Refusal:  # such as ln of a negative number: this working leads nowhere
            return None

    def fits(self, asked: Asked, working: Change) -> bool:
        """Whether this working leads to the number that was given."""
        key = self.key(asked, working)
        return key is not None and self.numbers[asked] in key.right

    def typed(self, working: Change) -> Change:
        """The same slips, going on at each question from the number written down for it."""
        return replace(working, pins=self.as_typed.pins)

    def follows(self, asked: Asked, working: Change) -> Change | None:
        """The working that gives the answer: with the digits that were written, or with all."""
        return next((x for x in (self.typed(working), working) if self.fits(asked, x)), None)

    def explanations(
        self, asked: Asked, workings: Iterable[Change], made: Collection[str]
    ) -> list[Explanation]:
        """The slips that give this answer and account for most of the others, at odds with none.

        A mistake that is already `made` needs no further proof.
        """
        number = self.numbers[asked]
        keys = [key for x in dict.fromkeys(workings) if (key := self.key(asked, x))]
        for key in keys:
            near = key.slips_near(number)
            giving = key.slips_giving(number, near)
            found = self._weighed(asked, giving)
            almost = (x for x in near if x not in giving and self._may_give(asked, x))
            if all(x.is_slight for x in found):
                weighed = self._weighed(asked, almost)
                found += (x for x in weighed if x.slip.mistake in made or not x.is_slight)
            elif asked.lesson.model and all(len(x.answers) == 1 for x in found):
                # Going back through one operation gives several gradients at once.
                found += (x for x in self._weighed(asked, almost) if len(x.answers) > 1)
            if most := max((len(x.answers) for x in found), default=0):
                return [x for x in found if len(x.answers) == most]
        minuses = (slip for key in keys for slip in key.minuses_giving(number))
        return [Explanation(slip, slip.spots, {asked}) for slip in minuses]

    def _weighed(self, asked: Asked, slips: Iterable[Slip]) -> list[Explanation]:
        found = []
        for slip in slips:
            extents = (x for x in self._extents(asked, slip) if not self._is_at_odds(slip, x))
            each = (Explanation(slip, x, self._explained(asked, slip, x)) for x in extents)
            if widest := max(each, key=lambda x: len(x.answers), default=None):
                found.append(widest)
        return found

    def _extents(self, asked: Asked, slip: Slip) -> list[frozenset[Spot]]:
        """A slip seen here may also have been made in cells that this answer does not use."""
        assert slip.rule
        rule, passes, own = slip.rule, asked.problem.passes, self._work_for(asked)
        tables = {cell.table for _, cell in slip.spots}
        layers = {table.layer for table in tables}
        others = {spot for other in self.numbers for spot in self._work_for(other)} - own
        open_to_it = {
            (k, x) for k, x in others if x.table in tables_revised(passes(k, False), rule)
        }
        wider = (
            (),
            (spot for spot in open_to_it if spot[1].table in tables),
            (spot for spot in open_to_it if spot[1].table.layer in layers),
            open_to_it,
        )
        return list(dict.fromkeys(asked.problem.widened(rule, slip.spots.union(x)) for x in wider))

    def _may_give(self, asked: Asked, slip: Slip) -> bool:
        """With other rounding along the way, which moves only the last place."""
        number, written = self.numbers[asked], slip.value.written
        reach = rounding_reach(slip, number, asked.lesson.digits)
        if len(self.numbers) > 1:  # small terms that cancel move it more; the others will tell
            reach = WIDE.add(reach, WIDE.scaleb(1, -asked.lesson.digits))
        is_near = bool(number) and gap(number, written) <= reach
        return asked.line is None and is_near and self.fits(asked, slip.change)

    def _explained(self, asked: Asked, slip: Slip, spots: frozenset[Spot]) -> set[Asked]:
        change = slip.made_at(spots)
        others = (x for x in self.numbers if x not in self.right and x is not asked)
        return {asked, *(other for other in others if self._is_changed_to_fit(other, change))}

    def _is_changed_to_fit(self, asked: Asked, change: Change) -> bool:
        """Going on from the wrong numbers alone would fit any slip, and so speaks for none."""
        without = self.key(asked, self.as_typed)
        if without and within(self.numbers[asked], without.right.plain):
            return False
        return self.follows(asked, change) is not None

    def _is_at_odds(self, slip: Slip, spots: frozenset[Spot]) -> bool:
        """Whether some answer is sound as it stands, and would not be after this slip."""
        change = slip.made_at(spots)
        for other in (x for x in self.numbers if not spots.isdisjoint(self._work_for(x))):
            is_sound = other in self.right or self.fits(other, self.as_typed)
            if is_sound and not self.follows(other, change):
                return True
        return False

    def _own_work(self, asked: Asked) -> set[Spot]:
        """The cells between an answer and the answers before it."""
        if asked.on_screen:
            return {asked.spot}
        behind = asked.problem.behind(asked.spot, self._typed)
        return {spot for spot in behind if spot == asked.spot or spot not in self._typed}

    def proves(self, explanation: Explanation) -> bool:
        """Whether some wrong answer that it leads to took real work."""
        slip, answers = explanation.slip, explanation.answers
        if any(self.shows_work(asked, answers) for asked in answers):
            return True
        change = slip.made_at(explanation.spots) if slip.rule else self.as_typed
        later = {x for x in self.numbers if x not in self.right and self.follows(x, change)}
        if any(self.numbers[asked] in self._guesses(answers | later) for asked in answers):
            return False
        return any(self.shows_work(asked, answers | later) for asked in later)

    def _guesses(self, explained: Collection[Asked]) -> set[Decimal]:
        return {n for x, n in self.numbers.items() if x not in explained and x not in self.right}

    def shows_work(self, asked: Asked, explained: Collection[Asked]) -> bool:
        """Whether its number could not have been got without arithmetic.

        That rules out 0, a target, the old weight, and a number also given with no reason.
        """
        number, paper = self.numbers[asked], asked.problem.passes(asked.spot[0], False)
        targets = (target for row in paper.given.get(Y, ()) for target in row)
        if asked.lesson.model and number.copy_abs() == 1:  # the slope of any sum or difference
            return False
        return number not in (0, asked.before_update(), *targets, *self._guesses(explained))
