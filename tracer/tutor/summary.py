"""The end of a practice: the score, what went wrong, and which lesson covers it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tracer.content.blocks import Block, Paragraph, Span, paragraph
from tracer.core.numbers import pretty
from tracer.lesson.lesson import Lesson
from tracer.pages.worked import Question
from tracer.refusal import counted
from tracer.steps.words import capital, speak
from tracer.tutor.judgement import Judgement
from tracer.tutor.mistakes import NAMED

_MOST_NAMES = 4


@dataclass(frozen=True)
class Attempt:
    """All that the student did with one question. With no judgements, it was skipped."""

    question: Question
    judgements: tuple[Judgement, ...]
    hints: int

    @property
    def outcomes(self) -> list[str]:
        """Those that cost an attempt."""
        return [j.outcome for j in self.judgements if j.outcome not in ("coarse", "unreadable")]

    @property
    def standing(self) -> str:
        match self.outcomes:
            case []:
                return "skipped"
            case ["right", *_]:
                return "right first time"
            case ["carried", *_]:
                return "sound, from an earlier slip"
        return "right on another try" if "right" in self.outcomes else "not solved"


def summary(attempts: Sequence[Attempt], lesson: Lesson) -> tuple[Block, ...]:
    if not attempts:
        return (paragraph("No questions were asked."),)
    standings = Counter(attempt.standing for attempt in attempts)
    first_time = standings.pop("right first time", 0)
    score = f"{first_time} of {len(attempts)} right first time"
    if any(attempt.question.marks != 1 for attempt in attempts):
        earned = [a for a in attempts if a.outcomes[:1] in (["right"], ["carried"])]
        score += f": {_marks(earned)} of {_marks(attempts)} marks"
    rest = [f"{count} {standing}" for standing, count in standings.items()]
    if hints := sum(attempt.hints for attempt in attempts):
        rest.append(f"{counted(hints, 'hint')} taken")
    return (
        Paragraph((Span(score + ".", "strong"),), "verdict"),
        paragraph("; ".join(rest) + "." if rest else "Not one slip. Well done."),
        *_slips(attempts, lesson),
    )


def _marks(attempts: Sequence[Attempt]) -> str:
    return pretty(sum((attempt.question.marks for attempt in attempts), Decimal(0)))


def _slips(attempts: Sequence[Attempt], lesson: Lesson) -> Iterator[Block]:
    """Commonest first. An answer that fitted several mistakes is not pinned on any one of them."""
    places: dict[tuple[str, ...], list[str]] = {}
    for attempt in attempts:
        for ids in dict.fromkeys(j.mistakes for j in attempt.judgements if j.is_slip):
            places.setdefault(ids, []).append(attempt.question.name)
    for ids, names in sorted(places.items(), key=lambda item: (not item[0], -len(item[1]))):
        names = list(dict.fromkeys(names))
        where = ", ".join(names[:_MOST_NAMES]) + ", …" * (len(names) > _MOST_NAMES)
        if not ids:
            yield Paragraph((Span(f"No known slip explains {where}: check the sums."),), "item")
            continue
        mistakes = [NAMED[name] for name in ids]
        did = speak("you " + ", or ".join(mistake.did for mistake in mistakes), lesson.words)
        remedy = speak(f" {mistakes[0].remedy}", lesson.words) if len(ids) == 1 else ""
        lessons = " and ".join(dict.fromkeys(mistake.lesson for mistake in mistakes))
        said = Span(capital(did), "strong"), Span(f" ({where}).{remedy} See ")
        yield Paragraph((*said, Span(lessons, "term"), Span(".")), "item")
