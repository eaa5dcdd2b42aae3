"""Choosing among reasons, and predicting up, down or no change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tracer.content.blocks import Paragraph, Span, paragraph
from tracer.core.decimals import WIDE, brief
from tracer.core.numbers import pretty
from tracer.pages.posed import Posed
from tracer.pages.prose import fill_plainly
from tracer.pages.scope import Scope, read_formula
from tracer.refusal import Refusal, suggestion
from tracer.steps.run import Value
from tracer.tutor.bands import gap
from tracer.tutor.card import Card, Reply

_DIRECTIONS = {"up": "Up", "down": "Down", "same": "No change"}
_FOLLOW = "Follow the change one line at a time. Only the signs matter."
_NOISE = -20  # exact values that agree to this many digits are the same


def offered(options: Sequence[str], right: int, replies: Sequence[str]) -> Card:
    """`right` counts from 0."""
    verdicts = (
        Reply(str(k + 1), "right", "Right.") if k == right else Reply(str(k + 1), "wrong", said)
        for k, said in enumerate(replies)
    )
    return Card("option", str(right + 1), tuple(verdicts), options=tuple(options))


def one_line(text: str, scope: Scope) -> str:
    return " ".join(fill_plainly(text, scope).split())


def choice(posed: Posed) -> Card:
    passage, scope = posed.beat.passage, posed.beat.scope
    typed = sorted([passage.right, *passage.wrong], key=posed.lot)
    options = [one_line(text, scope) for text in typed]
    if twice := next((option for option in options if options.count(option) > 1), None):
        raise Refusal(f'two options read "{twice[:40]}"; change one')
    replies = [one_line(passage.wrong.get(text, ""), scope) or "Not that one." for text in typed]
    return offered(options, typed.index(passage.right), replies)


def prediction(posed: Posed) -> Card:
    passage, scope = posed.beat.passage, posed.beat.scope
    if stray := next((name for name in passage.wrong if name not in _DIRECTIONS), None):
        raise Refusal(f'"{stray[:40]}" is not an answer here; {suggestion(stray, _DIRECTIONS)}')
    changed = scope
    for name, value in passage.set.items():
        changed = changed.with_number(name, scope.evaluate(read_formula(value)))
    before = value_of(passage.from_ or passage.predict, scope)
    after = value_of(passage.predict, changed)
    noise = WIDE.scaleb(max(Decimal(1), before.exact.copy_abs()), _NOISE)
    way = "up" if after.exact > before.exact else "down"
    way = "same" if gap(before.exact, after.exact) <= noise else way
    replies = [one_line(passage.wrong.get(x, ""), scope) or _reply(x) for x in _DIRECTIONS]
    card = offered(list(_DIRECTIONS.values()), list(_DIRECTIONS).index(way), replies)
    return replace(card, hints=(paragraph(_FOLLOW),), explanation=(_told(before, after, way),))


def value_of(text: str, scope: Scope) -> Value:
    formula = read_formula(text)
    return Value(scope.evaluate(formula), scope.evaluate(formula, exact=True))


def _reply(way: str) -> str:
    return f"It does move. {_FOLLOW}" if way == "same" else f"It does not go {way}. {_FOLLOW}"


def _told(before: Value, after: Value, way: str) -> Paragraph:
    """With as many digits as it takes to show the change."""
    if way == "same":
        return Paragraph((Span("It stays at "), Span(pretty(before.written), "strong"), Span(".")))
    finer = ((brief(before.exact, n), brief(after.exact, n)) for n in range(4, 40))
    pairs = ((before.written, after.written), *finer, (before.exact, after.exact))
    shown = next((a, b) for a, b in pairs if (a < b if way == "up" else a > b))
    first, second = (Span(pretty(number), "strong") for number in shown)
    return Paragraph((Span("It goes from "), first, Span(" to "), second, Span(".")))
