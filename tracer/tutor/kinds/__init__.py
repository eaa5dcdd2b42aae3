"""The kinds of question. Each is a function from what the author wrote to a card."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tracer.pages.page import under
from tracer.pages.posed import Posed
from tracer.pages.prose import paragraphs, paragraphs_of
from tracer.pages.worked import Question
from tracer.runtime.owner import remembered
from tracer.tutor.asked import Asked
from tracer.tutor.card import Card
from tracer.tutor.hints import hints
from tracer.tutor.kinds import choices, goal, numbers, sizes, wrong_line

_MAKERS: dict[str, Callable[[Posed], Card]] = {
    "right": choices.choice,
    "predict": choices.prediction,
    "number": numbers.number,
    "turn": goal.goal,
    "wrong_line": wrong_line.wrong_line,
    "shape": sizes.shape,
    "count": sizes.count,
}


def card_of(question: Question | Posed) -> Card:
    """A question that does not work with these numbers is refused."""
    if isinstance(question, Posed):
        return _written(question)
    return replace(numbers.quantity(Asked.of_question(question)), hints=hints(question))


@remembered(64)
def _written(posed: Posed) -> Card:
    passage, scope = posed.beat.passage, posed.beat.scope
    with under(*posed.key, passage.kind):
        card = _MAKERS[passage.kind](posed)
    own_hints = tuple(block for hint in passage.hint for block in paragraphs_of(hint, scope))
    explained = (block for part in passage.explain for block in paragraphs(part, scope))
    return replace(
        card,
        prompt=(*posed.beat.blocks, *card.prompt),
        hints=own_hints or card.hints,
        explanation=(*card.explanation, *explained),
    )
