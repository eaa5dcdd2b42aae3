"""The questions among a page's prose, as a worksheet or a quiz sets them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tracer.content.blocks import Paragraph, text_of
from tracer.export.spoilers import Secrets, secrets_of
from tracer.pages.posed import Posed
from tracer.pages.prose import for_keys
from tracer.pages.worked import Question, Spot
from tracer.tutor.answers import readings
from tracer.tutor.asked import Asked
from tracer.tutor.card import Card
from tracer.tutor.kinds import card_of
from tracer.tutor.kinds.numbers import quantity_asked
from tracer.tutor.kinds.wrong_line import cells_of
from tracer.tutor.problem import Problem


def telling(posed: Iterable[Posed], questions: Sequence[Question]) -> list[Posed]:
    """The wrong-line questions whose working would print the answer to another question."""
    workings = [x for x in posed if x.beat.passage.wrong_line]
    if not workings:
        return []
    asked = (*map(Asked.of_question, questions), *filter(None, map(quantity_asked, posed)))
    answers = {(x.problem, x.spot) for x in asked}
    return [x for x in workings if not answers.isdisjoint(_printed(x))]


def _printed(posed: Posed) -> Iterator[tuple[Problem, Spot]]:
    for cell in cells_of(posed):
        yield from ((cell.problem, x) for x in (cell.spot, *cell.problem.operands(cell.spot)))


def all_secrets(questions: Sequence[Question | Posed]) -> Secrets:
    secrets = secrets_of([x for x in questions if isinstance(x, Question)])
    posed = [x for x in questions if isinstance(x, Posed)]
    typed = (card_of(x).answer for x in posed if x.beat.passage.kind in ("number", "count"))
    answers = (number.copy_abs() for answer in typed for number in readings(answer))
    return replace(secrets, answers=secrets.answers.union(answers))


def without_answers(posed: Posed, secrets: Secrets) -> Card:
    """Its card, with dots for any answer in the author's words, and no word of the app's keys."""
    card, own = card_of(posed), len(posed.beat.blocks)
    prompt = (*(_masked(x, secrets) for x in card.prompt[:own]), *card.prompt[own:])
    options = map(secrets.masked, card.options) if posed.beat.passage.right else card.options
    return replace(card, prompt=for_keys(prompt), options=tuple(options))


def _masked(block: Paragraph, secrets: Secrets) -> Paragraph:
    """A filled placeholder states its number, even a lone digit."""
    spans = (
        x._replace(
            text=secrets.masked(f"={x.text}")[1:] if x.tone == "strong" else secrets.masked(x.text)
        )
        for x in block.prose
    )
    return replace(block, prose=tuple(spans))


def words_of(card: Card) -> str:
    return "\n".join(text_of(block.prose) for block in card.prompt)
