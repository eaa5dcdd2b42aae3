"""What one student's answers, taken together, say about how they worked."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cache

from tracer.formula.names import Y
from tracer.pages.worked import Spot
from tracer.refusal import Refusal
from tracer.tutor.asked import Asked
from tracer.tutor.bands import within
from tracer.tutor.diagnosis import Slip
from tracer.tutor.key import Key
from tracer.tutor.rerun import UNCHANGED, Change


class Evidence:
    """The numbers given for the questions of one problem. `start` pins any that it borrows."""

    def __init__(self, numbers: Mapping[Asked, Decimal], start: Change = UNCHANGED) -> None:
        self.numbers, self.key = numbers, cache(self._key)
        self._typed = {asked.spot: n for asked, n in numbers.items() if asked.line is None}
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

    def slips_behind(
        self, asked: Asked, workings: Iterable[Change], made: Collection[str]
    ) -> list[tuple[Slip, set[Asked]]]:
        """The slips that best explain an answer, each with all the wrong answers that it explains.

        None is at odds with any answer given. Those already `made` need no further proof.
        """
        number, keys = self.numbers[asked], [self.key(asked, x) for x in dict.fromkeys(workings)]
        for key in filter(None, keys):
            near = key.slips_near(number)
            giving = key.slips_giving(number, near)
            found = []
            for slip in near:
                if slip not in giving and not self._may_give(asked, slip):
                    continue
                explained = self._explained(asked, slip)
                is_borne_out = slip.mistake in made or not slip.is_remote or len(explained) > 1
                if (slip in giving or is_borne_out) and not self._is_at_odds(asked, slip):
                    found.append((slip, explained))
            if most := max((len(explained) for _, explained in found), default=0):
                return [(slip, explained) for slip, explained in found if len(explained) == most]
        return [(slip, {asked}) for key in keys if key for slip in key.minuses_giving(number)]

    def _may_give(self, asked: Asked, slip: Slip) -> bool:
        """With other rounding along the way."""
        return asked.line is None and self.fits(asked, slip.change)

    def _explained(self, asked: Asked, slip: Slip) -> set[Asked]:
        """A slip that is seen here may have been made in cells that this answer does not use."""
        wider = [slip.change]
        if slip.spots == {asked.spot} or not slip.is_remote:
            wider.append(replace(slip.change, everywhere=slip.rule))
        others = [other for other in self.numbers if other not in self.right and other is not asked]
        explained = (
            {other for other in others if self._is_changed_to_fit(other, change)}
            for change in wider
        )
        return {asked, *max(explained, key=len)}

    def _is_changed_to_fit(self, asked: Asked, change: Change) -> bool:
        """Going on from the wrong numbers alone would fit any slip, and so speaks for none."""
        without = self.key(asked, self.as_typed)
        if without and within(self.numbers[asked], without.right.plain):
            return False
        return self.follows(asked, change) is not None

    def _is_at_odds(self, asked: Asked, slip: Slip) -> bool:
        """Whether some other answer is sound as it stands, and would not be after this slip."""
        assert slip.rule
        change = replace(slip.change, everywhere=None).slipping(slip.rule, slip.spots)
        for other in self.numbers:
            if other is asked or slip.spots.isdisjoint(self._work_for(other)):
                continue
            is_sound = other in self.right or self.fits(other, self.as_typed)
            if is_sound and not self.follows(other, change):
                return True
        return False

    def _work_for(self, asked: Asked) -> set[Spot]:
        behind = asked.problem.behind(asked.spot, self._typed)
        return {spot for spot in behind if spot == asked.spot or spot not in self._typed}

    def shows_work(self, asked: Asked, explained: Collection[Asked]) -> bool:
        """Whether its number could not have been got without arithmetic.

        That rules out 0, a target, the old weight, and a number also given with no reason.
        """
        number, paper = self.numbers[asked], asked.problem.passes(asked.spot[0], False)
        targets = (target for row in paper.given.get(Y, ()) for target in row)
        guesses = (n for x, n in self.numbers.items() if x not in explained and x not in self.right)
        return number not in (0, asked.before_update(), *targets, *guesses)
