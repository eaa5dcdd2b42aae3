"""Marking one student's work on paper."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from tracer.classroom.columns import AnswerColumn
from tracer.core.decimals import WIDE, round_at
from tracer.core.numbers import plain, pretty
from tracer.pages.posed import Posed
from tracer.tutor.asked import Asked
from tracer.tutor.judge import judge, judge_all
from tracer.tutor.judgement import Judgement
from tracer.tutor.kinds import card_of

_FEWEST_IDLE = 3  # answers that took no work, before a sheet is flagged for them


@dataclass(frozen=True)
class Marked:
    typed: str
    asked: Asked | Posed
    judgement: Judgement
    marks: Decimal

    @property
    def answer(self) -> str:
        if isinstance(self.asked, Posed):
            return card_of(self.asked).answer_in_words
        return pretty(self.asked.answer.written)


@dataclass(frozen=True)
class MarkedSheet:
    """The answers in the order that they are worked out; a blank one is not among them.

    A `flag` is why the instructor should look at it. Its slips then say nothing about the class.
    """

    answers: dict[AnswerColumn, Marked]
    flag: str = ""

    @property
    def total(self) -> Decimal:
        return sum((answer.marks for answer in self.answers.values()), Decimal(0))

    def from_other_numbers(self, flag: str) -> MarkedSheet:
        """Only what is right earns marks, and no slip is made up for the rest."""
        said = "This does not come from the numbers on your sheet."

        def doubted(answer: Marked) -> Marked:
            if answer.judgement.outcome in ("right", "unreadable"):
                return answer
            judgement = Judgement("wrong", answer.judgement.value, message=said)
            return replace(answer, judgement=judgement, marks=Decimal(0))

        return MarkedSheet({column: doubted(x) for column, x in self.answers.items()}, flag)


def shown(marks: Decimal) -> str:
    """To at most four places, with no trailing zero."""
    return plain(WIDE.normalize(round_at(marks, -4)))


def mark(
    asked: Mapping[AnswerColumn, Asked | Posed],
    typed: Mapping[AnswerColumn, str],
    follow_through: Decimal = Decimal(1),
) -> MarkedSheet:
    """A carried answer earns the share `follow_through` of its marks."""
    columns = {x: column for column in typed if isinstance(x := asked[column], Asked)}
    verdicts = judge_all({question: typed[column] for question, column in columns.items()})
    is_idle = _shows_no_work(verdicts)
    answers = {}
    for question, judgement in verdicts.items():
        if is_idle and judgement.is_slip and _is_idle(question, judgement, verdicts):
            said = "This is not the answer, and it shows no working."
            judgement = Judgement("wrong", judgement.value, message=said)
        column = columns[question]
        share = {"right": Decimal(1), "carried": follow_through}.get(judgement.outcome, Decimal(0))
        marks = WIDE.multiply(column.marks, share)
        answers[column] = Marked(typed[column], question, judgement, marks)
    for column in typed:
        if isinstance(posed := asked[column], Posed):
            judgement = judge(posed, typed[column])
            marks = column.marks if judgement.outcome == "right" else Decimal(0)
            answers[column] = Marked(typed[column], posed, judgement, marks)
    return MarkedSheet(answers, "many answers took no work" if is_idle else "")


def _shows_no_work(verdicts: Mapping[Asked, Judgement]) -> bool:
    idle = sum(_is_idle(asked, judgement, verdicts) for asked, judgement in verdicts.items())
    return idle >= max(_FEWEST_IDLE, len(verdicts) / 4)


def _is_idle(asked: Asked, judgement: Judgement, verdicts: Mapping[Asked, Judgement]) -> bool:
    """Whether it is a wrong 0, an old weight, a number given many times, or follows from one."""
    if judgement.outcome not in ("wrong", "coarse"):
        return False
    if judgement.sources or judgement.value in (0, asked.before_update()):
        return True
    same = (x for x in verdicts.values() if x.outcome == "wrong" and x.value == judgement.value)
    return sum(1 for _ in same) >= _FEWEST_IDLE
