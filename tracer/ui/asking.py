"""What the paper says of a question: while it is open, once it is settled, and if it is passed."""

from __future__ import annotations

from tracer.content.blocks import Block, Paragraph, Prose, Span, paragraph
from tracer.core.numbers import pretty
from tracer.pages.passages import EarnedBeat, ScoreBeat
from tracer.pages.posed import Posed
from tracer.pages.worked import Question
from tracer.steps.words import heading_of
from tracer.tutor.attempt import Attempt, Score
from tracer.ui.cursor import Cursor
from tracer.ui.score import attempts_on

Blocks = tuple[Block, ...]


def hints_for(cursor: Cursor, question: Question | Posed) -> tuple[Block, ...]:
    if isinstance(question, Posed):
        return card.hints if (card := cursor.quiz.card(question)) else ()
    from tracer.tutor.hints import hints

    plan, formula, with_numbers = hints(question)
    return (plan, formula, with_numbers) if cursor.shows_symbols else (plan, with_numbers)


def help_given(cursor: Cursor, question: Question | Posed) -> tuple[Block, ...]:
    """The hints taken so far, and what the tutor made of the last answer to these numbers.

    That gives way to a later hint, which a small paper would have no room for.
    """
    work = cursor.quiz.tried(question)
    hints = hints_for(cursor, question)[: work.hints] if work.hints else ()
    is_current = work.judgements and work.question == question and not work.is_hinted_since
    return (*hints, *(work.judgements[-1].blocks if is_current else ()))


def asked_line(question: Question, result: Span) -> Prose:
    return Span(heading_of(question.prompt)), Span(" = ", "soft"), result


def verdict_on(work: Attempt) -> Prose:
    if not work.judgements:
        return ()
    last = work.judgements[-1]
    if last.outcome == "wrong":
        return (Span("✗" if last.value is None else f"✗ {pretty(last.value)}", "bad"),)
    return (Span("✓ carried" if last.outcome == "carried" else "✓", "good"),)


def passed(work: Attempt) -> Span:
    return Span("not solved" if work.judgements else "not answered", "soft")


def posed_blocks(cursor: Cursor, posed: Posed, is_open: bool) -> tuple[Blocks, Blocks]:
    """What is asked, and what follows. Nothing of the answer is written until it is settled."""
    work = cursor.quiz.tried(posed)
    if not (is_open or cursor.quiz.is_behind(posed) or cursor.index == posed.index):
        return posed.beat.blocks, (Paragraph((passed(work),), "item"),)
    if not (card := cursor.quiz.card(posed)):
        return posed.beat.blocks, (paragraph("With these numbers, that is no question.", "soft"),)
    if is_open:
        return card.prompt, help_given(cursor, posed)
    answer = card.options[int(card.answer) - 1] if card.options else card.answer
    if posed.beat.passage.turn and work.is_solved and work.question == posed:
        answer = work.typed[-1]
    working: list[Paragraph] = []
    if posed.beat.passage.wrong_line:
        answer = f"Line {card.answer}: {answer}"
        lines = "\n".join(f"{n}  {line}" for n, line in enumerate(card.options, 1))
        working = [Paragraph((Span(lines),), "display")]
    verdict = (
        Span(answer, "strong"),
        *(x for span in verdict_on(work) for x in (Span("  "), span)),
    )
    if card.options and not work.is_solved:
        verdict = verdict[:1]  # a cross beside the right option would seem to be about it
    return (*posed.beat.blocks, *working), (Paragraph(verdict, "verdict"), *card.explanation)


def earned_blocks(cursor: Cursor, index: int) -> tuple[Block, ...] | None:
    """If this step depends on how the reader has done."""
    beat, page = cursor.page[index], cursor.page
    if isinstance(beat, ScoreBeat):
        from tracer.tutor.summary import slips_made

        attempts = attempts_on(cursor.quiz, page, index)
        score = Paragraph((Span(str(Score.of(attempts)), "strong"),), "verdict")
        return score, *slips_made(attempts, page.lesson)
    if not isinstance(beat, EarnedBeat):
        return None
    if beat.of_page or not cursor.lesson_score:
        return beat.earned[Score.of(attempts_on(cursor.quiz, page, index)).standing]
    return beat.earned[cursor.lesson_score(index).standing]
