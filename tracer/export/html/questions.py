"""Questions as data for the script, which has only to find the first reply that fits an answer."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Hashable, Iterator
from contextlib import suppress
from decimal import Decimal
from html import unescape

from tracer.content.blocks import Paragraph, Span
from tracer.core.decimals import WIDE
from tracer.core.numbers import pretty
from tracer.export.html.pieces import Pieces, blocks_html, figures_at, svg_of
from tracer.pages.at_hand import at_hand
from tracer.pages.page import Page
from tracer.pages.posed import Posed, posed_on
from tracer.pages.worked import Question, WorkedPage
from tracer.refusal import Refusal
from tracer.render.markup import prose_html
from tracer.steps.words import heading_of, speak
from tracer.tutor.card import Card, Reply
from tracer.tutor.kinds.goal import Goal
from tracer.tutor.mistakes import NAMED
from tracer.tutor.tabulated import Found, marking_card

_TEXT_IN_SVG = re.compile(r">([^<]+)</text>")


def questions_on(
    page: Page, found: defaultdict[Hashable, Found]
) -> Iterator[tuple[Question | Posed, Card]]:
    listed = page.questions() if isinstance(page, WorkedPage) else ()
    every: list[Question | Posed] = [*listed, *posed_on(page)]
    for question in sorted(every, key=lambda question: question.steps.start):
        with suppress(Refusal):  # it does not fit these numbers, as `check` will say
            yield question, marking_card(question, found[page.variant, page.number, question.steps])


def question_data(
    question: Question | Posed, card: Card, pieces: Pieces, keys: Container[str], symbols: bool
) -> dict[str, object]:
    is_plain = isinstance(question, Question) and not symbols
    hints = card.hints[::2] if is_plain else card.hints  # the second is the formula in letters
    named = (NAMED[reply.mistake] for reply in card.replies if reply.mistake)
    words = question.page.lesson.words
    advice = {x.id: speak(f"You {x.did}. {x.remedy}", words) for x in named}
    return {
        "name": question.name,
        "entry": card.entry,
        "options": list(map(pieces.text, card.options)),
        "replies": [_reply(reply, pieces) for reply in card.replies],
        "otherwise": pieces.text(card.otherwise),
        "hints": pieces.numbered(filter(None, (blocks_html([hint], keys) for hint in hints))),
        "advice": {name: pieces.text(said) for name, said in advice.items()},
        "answer": pieces.text(card.options[int(card.answer) - 1] if card.options else card.answer),
    } | (
        _written(question, card, pieces, keys)
        if isinstance(question, Posed)
        else _hidden_working(question, pieces)
    )


def _reply(reply: Reply, pieces: Pieces) -> list[object]:
    fits = reply.fits if isinstance(reply.fits, str) else list(map(_as_float, reply.fits))
    return [fits, reply.outcome, pieces.text(reply.said), reply.mistake]


def _as_float(number: Decimal) -> float:
    return max(-1e308, min(1e308, float(f"{number:.15g}")))


def _hidden_working(question: Question, pieces: Pieces) -> dict[str, object]:
    figures = list(map(svg_of, figures_at(question.page, question.steps.start, hidden=True)))
    drawn = _TEXT_IN_SVG.findall("".join(figures[0])) if figures else []  # the rest may be unseen
    return {
        "asks": pieces.text(heading_of(question.prompt)),
        "atHand": pieces.markup(prose_html(at_hand(question, set(), map(unescape, drawn)))),
        "figures": list(map(pieces.numbered, figures)),
    }


def _written(posed: Posed, card: Card, pieces: Pieces, keys: Container[str]) -> dict[str, object]:
    passage, settled = posed.beat.passage, list(posed.beat.blocks)
    data: dict[str, object] = {}
    if passage.wrong_line:
        lines = "\n".join(f"{n}  {line}" for n, line in enumerate(card.options, 1))
        settled.append(Paragraph((Span(lines),), "display"))
        data["answer"] = pieces.text(f"Line {card.answer}: {card.options[int(card.answer) - 1]}")
    if passage.turn:
        data["dial"] = _dial(Goal(posed))
    return data | {
        "prompt": pieces.markup(blocks_html(card.prompt, keys)),
        "settled": pieces.markup(blocks_html(settled, keys)),
        "explanation": pieces.markup(blocks_html(card.explanation, keys)),
    }


def _dial(goal: Goal) -> dict[str, object]:
    """Numbers to turn through. The card says what each of them gives."""
    numbers = sorted(set(goal.samples()))
    return {
        "start": min(range(len(numbers)), key=lambda k: abs(numbers[k] - goal.start)),
        "turns": [pretty(WIDE.normalize(number) + 0) for number in numbers],
    }
