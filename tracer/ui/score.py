"""How the reader has done on a lesson's own questions."""

from __future__ import annotations

from collections.abc import Iterator

from tracer.pages.page import Page
from tracer.pages.posed import asks
from tracer.refusal import Refusal
from tracer.tutor.attempt import Attempt, Score
from tracer.ui.page_cache import PageCache
from tracer.ui.quiz import Quiz


def attempts_on(quiz: Quiz, page: Page, before: int | None = None) -> list[Attempt]:
    """With the numbers that the page has now."""
    questions = quiz.questions_on(page)
    return [quiz.tried(x) for x in questions if before is None or x.steps.start < before]


def solved_unaided(quiz: Quiz) -> set[tuple[int, str]]:
    """By page number and name, with any numbers, in this sitting or an earlier one."""
    solved = (x.question for x in quiz.tries.values() if x.is_unaided)
    return quiz.solved_before | {
        (x.page.number, x.name) for x in solved if x.page.number is not None
    }


def lesson_score(quiz: Quiz, pages: PageCache, until: tuple[int, int] | None = None) -> Score:
    """Up to a page and a step. Each question counts by its best attempt, with any numbers."""
    best: dict[tuple[int | None, str], Attempt] = {}
    for work in sorted(quiz.tries.values(), key=lambda x: (x.is_solved, bool(x.outcomes))):
        best[work.question.page.number, work.question.name] = work
    done, unaided, unknown, others = solved_unaided(quiz), 0, 0, []
    for number, page in _asking(pages, until[0] + 1 if until else len(pages)):
        before = until[1] if until and until[0] == number else None
        unknown += page is None
        for work in attempts_on(quiz, page, before) if page else ():
            if (name := (number, work.question.name)) in done:
                unaided += 1
            else:
                others.append(best.get(name, work))
    rest = Score.of(others)
    return rest._replace(unaided=unaided, unanswered=rest.unanswered + unknown)


def _asking(pages: PageCache, count: int) -> Iterator[tuple[int, Page | None]]:
    """A slow page that was never opened is not waited for: it has at least one question."""
    for number, leaf in enumerate(pages.document.leaves[:count]):
        if not asks(leaf.spec, leaf.lesson):
            continue
        if number not in pages.pages and not pages.is_slow(number):
            try:
                pages.pages[number] = pages.document.page(number)
            except Refusal as refusal:
                pages.pages[number] = refusal
        if not isinstance(page := pages.pages.get(number), Refusal):
            yield number, page
