"""Passages as beats: plain prose, a question, or prose that waits on how the reader has done."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from tracer.content.blocks import Beat, Paragraph, paragraph
from tracer.pages.prose import paragraphs, paragraphs_of
from tracer.pages.scope import Scope
from tracer.pages.spec import Passage

Standing = Literal["solved", "partly", "watched"]
Key = tuple[str | int, ...]
_FIND_THE_LINE = "Somebody wrote this working. Which is the first line that goes wrong?"


@dataclass(frozen=True, kw_only=True)
class QuestionBeat(Beat):
    """Its blocks are only the prompt. The tutor makes the options and the answer."""

    blocks: tuple[Paragraph, ...]
    passage: Passage = field(compare=False)
    scope: Scope = field(compare=False)


@dataclass(frozen=True, kw_only=True)
class EarnedBeat(Beat):
    """Its blocks are for a reader who only watched, as the reader of an export does."""

    earned: Mapping[Standing, tuple[Paragraph, ...]] = field(compare=False)
    of_page: bool = False


@dataclass(frozen=True)
class ScoreBeat(Beat):
    """The app writes the page's score here."""


SCORE = ScoreBeat((paragraph("That was the last question."),))


def beat_of(passage: Passage, scope: Scope) -> Beat | None:
    blocks = paragraphs(passage, scope)
    if (passage.kind or passage.watched) and scope.holds(passage.when):
        return _question(passage, scope) if passage.kind else _earned(passage, scope)
    return Beat(blocks) if blocks else None


def _question(passage: Passage, scope: Scope) -> Beat:
    # All of its prose is filled now, so that a fault is found before any reader answers.
    for text in (passage.right, *passage.wrong.values(), *passage.hint):
        paragraphs_of(text, scope)
    for part in passage.explain:
        paragraphs(part, scope)
    prompt = paragraphs_of(passage.question, scope) or (paragraph(_FIND_THE_LINE),)
    return QuestionBeat(blocks=prompt, passage=passage, scope=scope)


def _earned(passage: Passage, scope: Scope) -> Beat | None:
    watched = paragraphs_of(passage.watched, scope)
    partly = paragraphs_of(passage.partly, scope) or watched
    solved = paragraphs_of(passage.solved, scope) or partly
    earned: dict[Standing, tuple[Paragraph, ...]]
    earned = {"solved": solved, "partly": partly, "watched": watched}
    return EarnedBeat(watched, earned=earned, of_page=passage.of == "page") if watched else None


def questions_in(keys: object, key: Key = ()) -> Iterator[tuple[Key, Passage]]:
    """Each question among some keys of a lesson file, and where it is."""
    if isinstance(keys, Passage):
        if keys.kind:
            yield key, keys
    elif isinstance(keys, BaseModel | Mapping):
        for name, value in dict(keys).items():
            yield from questions_in(value, (*key, name))
    elif type(keys) is tuple and keys and isinstance(keys[0], BaseModel):
        for number, value in enumerate(keys):
            yield from questions_in(value, (*key, number))
