"""All that a student did with one question, and what a set of those comes to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tracer.pages.passages import Standing
from tracer.pages.posed import Posed
from tracer.pages.worked import Question

if TYPE_CHECKING:
    from tracer.tutor.judgement import Judgement


@dataclass
class Attempt:
    """`question` has the numbers that it was last judged on."""

    question: Question | Posed
    judgements: list[Judgement] = field(default_factory=list)
    hints: int = 0
    typed: list[str] = field(default_factory=list)  # one for each judgement
    is_hinted_since: bool = False  # a hint was asked for after the last judgement
    is_settled: bool = False  # by a sound answer, or by being shown
    was_passed: bool = False  # the student read on beyond it first, where the answer may be seen

    @property
    def outcomes(self) -> list[str]:
        """Those that cost an attempt."""
        return [j.outcome for j in self.judgements if j.outcome not in ("coarse", "unreadable")]

    @property
    def is_solved(self) -> bool:
        return "right" in self.outcomes or "carried" in self.outcomes

    @property
    def is_unaided(self) -> bool:
        """Trying is how a goal is reached, so it may take any number of tries."""
        is_goal = isinstance(self.question, Posed) and self.question.beat.passage.turn
        is_first_time = is_goal or self.outcomes[:1] != ["wrong"]
        return bool(self.is_solved and is_first_time and not (self.hints or self.was_passed))


class Score(NamedTuple):
    unaided: int
    helped: int  # by a hint, another try, or a look ahead
    missed: int
    unanswered: int

    @staticmethod
    def of(attempts: Sequence[Attempt]) -> Score:
        unaided, solved = sum(x.is_unaided for x in attempts), sum(x.is_solved for x in attempts)
        tried = sum(bool(x.outcomes) for x in attempts)
        return Score(unaided, solved - unaided, tried - solved, len(attempts) - tried)

    @property
    def standing(self) -> Standing:
        if not (self.unaided or self.helped):
            return "watched"
        return "solved" if self.unaided == sum(self) else "partly"

    def __str__(self) -> str:
        if self.unanswered == sum(self):
            return f"You watched, and answered 0 of {sum(self)}."
        words = ("more with a hint or another try", "missed", "not answered")
        rest = (f"{count} {said}" for count, said in zip(self[1:], words, strict=True) if count)
        return "; ".join([f"You solved {self.unaided} of {sum(self)} unaided", *rest]) + "."
