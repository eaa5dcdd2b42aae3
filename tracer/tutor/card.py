"""A question of any kind as plain data. To judge an answer is only to compare."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple
from unicodedata import normalize

from tracer.content.blocks import Block, Paragraph, paragraph
from tracer.tutor.bands import Band, within

Outcome = Literal["right", "wrong", "carried", "coarse", "unreadable"]
Entry = Literal["number", "option", "shape"]  # what the student gives

FAR = Decimal("1e300")
ANY_NUMBER = Band(-FAR, FAR)
_SHAPE = re.compile(r"[(\[]?\s*\d{1,9}(?:\s*(?:[x×*,\s]|by)\s*\d{1,9})*,?\s*[)\]]?")


class Reply(NamedTuple):
    """To numbers in a band, or else to one text: an option's number, or a shape such as 2×3."""

    fits: Band | str
    outcome: Outcome
    said: str
    mistake: str = ""


@dataclass(frozen=True)
class Card:
    """The first reply that fits an answer is its verdict. If none does, it is wrong."""

    entry: Entry
    answer: str  # as it would be typed
    replies: tuple[Reply, ...]
    otherwise: str = "Not that."
    prompt: tuple[Paragraph, ...] = ()
    options: tuple[str, ...] = ()  # numbered from 1
    hints: tuple[Block, ...] = ()
    explanation: tuple[Block, ...] = ()

    @property
    def answer_in_words(self) -> str:
        return (
            f"({self.answer}) {self.options[int(self.answer) - 1]}" if self.options else self.answer
        )

    @property
    def listed(self) -> tuple[Paragraph, ...]:
        """The options, for print."""
        return tuple(paragraph(f"({n}) {option}") for n, option in enumerate(self.options, 1))

    def reply_to(self, answer: Decimal | str) -> Reply:
        return first_fitting(answer, self.replies) or Reply("", "wrong", self.otherwise)


def first_fitting(answer: Decimal | str, replies: Iterable[Reply]) -> Reply | None:
    def fits(reply: Reply) -> bool:
        if isinstance(reply.fits, str) or isinstance(answer, str):
            return reply.fits == answer
        return within(answer, [reply.fits])

    return next(filter(fits, replies), None)


def is_covered(band: Band, others: Iterable[Band]) -> bool:
    return any(low <= band.low and band.high <= high for low, high in others)


def spell_shape(shape: Iterable[int]) -> str:
    return "×".join(map(str, shape)) or "1"


def read_shape(typed: str) -> str | None:
    """`2x3`, `(2, 3)` and `2 by 3` are all 2×3."""
    text = normalize("NFKC", typed[:100]).lower().strip()
    return spell_shape(map(int, re.findall(r"\d+", text))) if _SHAPE.fullmatch(text) else None


def read_option(typed: str, card: Card) -> str | None:
    """By its number or, if it has them to itself, by the word that it starts with."""
    text = normalize("NFKC", typed[:100]).casefold().strip(" .()")
    numbers = [str(n) for n in range(1, len(card.options) + 1)]
    if (number := text.removesuffix(".0")) in numbers:
        return number
    pairs = zip(numbers, card.options, strict=True)
    named = [n for n, option in pairs if f"{option.casefold().rstrip('.')} ".startswith(f"{text} ")]
    return named[0] if len(named) == 1 and text[:1].isalpha() else None
