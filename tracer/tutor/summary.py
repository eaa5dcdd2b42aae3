"""The end of a practice: the score, what went wrong, and which lesson covers it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from tracer.content.blocks import Block, Paragraph, Span, paragraph
from tracer.core.numbers import pretty
from tracer.lesson.lesson import Lesson
from tracer.pages.worked import Question
from tracer.refusal import counted
from tracer.steps.words import capital, speak
from tracer.tutor.attempt import Attempt
from tracer.tutor.mistakes import NAMED

_MOST_NAMES = 2


def _standing(attempt: Attempt) -> str:
    match attempt.outcomes:
        case []:
            return "skipped"
        case ["right", *_]:
            return "right first time"
        case ["carried", *_]:
            return "sound, from an earlier slip"
    return "right on another try" if "right" in attempt.outcomes else "not solved"


def summary(attempts: Sequence[Attempt], lesson: Lesson) -> tuple[Block, ...]:
    if not attempts:
        return (paragraph("No questions were asked."),)
    standings = Counter(map(_standing, attempts))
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
        *slips_made(attempts, lesson),
    )


def _marks(attempts: Sequence[Attempt]) -> str:
    return pretty(sum((attempt.question.marks for attempt in attempts), Decimal(0)))


def slips_made(attempts: Sequence[Attempt], lesson: Lesson) -> Iterator[Block]:
    """Commonest first. An answer that fitted several mistakes is not pinned on any one of them."""
    places: dict[tuple[str, ...], list[str]] = {}
    for attempt in attempts:
        question = attempt.question
        for ids in dict.fromkeys(j.mistakes for j in attempt.judgements if j.is_slip):
            if isinstance(question, Question):
                places.setdefault(ids, []).append(question.prompt)
            elif ids:
                places.setdefault(ids, []).append(f"step {question.index + 1}")
    for ids, names in sorted(places.items(), key=lambda item: (not item[0], -len(item[1]))):
        names = list(dict.fromkeys(names))
        where = "; ".join(names[:_MOST_NAMES]) + "; …" * (len(names) > _MOST_NAMES)
        if not ids:
            yield Paragraph((Span(f"Go over the sums for {where}."),), "item")
            continue
        mistakes = [NAMED[name] for name in ids]
        did = speak("you " + ", or ".join(mistake.did for mistake in mistakes), lesson.words)
        remedy = speak(f" {mistakes[0].remedy}", lesson.words) if len(ids) == 1 else ""
        lessons = " and ".join(dict.fromkeys(mistake.lesson for mistake in mistakes))
        said = Span(capital(did), "strong"), Span(f" ({where}).{remedy} See ")
        yield Paragraph((*said, Span(lessons, "term"), Span(".")), "item")
