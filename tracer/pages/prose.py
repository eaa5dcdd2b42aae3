"""An author's prose, with its placeholders filled. Nothing else in it has a special meaning."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from textwrap import dedent
from typing import TypeVar

from tracer.content.blocks import Block, Paragraph, Prose, Span, text_of
from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.pages.question_keys import Conditional
from tracer.pages.scope import Scope
from tracer.refusal import Refusal, suggestion
from tracer.steps.wording import percent
from tracer.steps.words import vocabulary

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{key ([^\s{}]+)\}|\{([^\W\d][\w #@-]*)(?::([a-z]+|%|,))?\}")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?=\n)")
# A key that is named in plain words, without `{key x}`.
ABOUT_A_KEY = re.compile(
    r"\b[Pp]ress\s+(?:space|enter|esc|tab|[b-z?\[\]←→↑↓])(?![\w^])|^\s*[←→↑↓] [a-z]{2}"
)
_KEYS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "esc"} | {
    name: name for name in ("space", "enter", "esc", "tab", "home", "end", "backspace")
}
B = TypeVar("B", bound=Block)
_WHOLE_PART = re.compile(r"\d+")
_MOST_LISTED = 40
_FORMS: dict[str | None, Callable[[Decimal], str]] = {
    None: pretty,
    "exact": lambda number: pretty(brief(number)),
    "size": lambda number: pretty(number.copy_abs()),
    "%": percent,
    ",": lambda number: _WHOLE_PART.sub(lambda whole: f"{int(whole[0]):,}", pretty(number), 1),
}


def fill(text: str, scope: Scope) -> Prose:
    """`{loss}`, `{loss:exact}` and `{a2_1:%}` become numbers; `{clerk}` becomes a word."""
    spans, done = [], 0
    for found in _PLACEHOLDER.finditer(text):
        spans += [Span(text[done : found.start()]), *_stand_in(found, scope)]
        done = found.end()
    return tuple(span for span in (*spans, Span(text[done:])) if span.text)


def fill_plainly(text: str, scope: Scope) -> str:
    """The same, for a title or a label, which has no tones."""
    return text_of(fill(text, scope))


def _stand_in(found: re.Match[str], scope: Scope) -> Prose:
    key, name, form = found.groups()
    if key:
        return (Span(_key(key), "key"),)
    if not name:
        return (Span(found[0][0]),)
    try:
        is_entry = name in scope.own or name in scope.lesson.captions
        is_word = name in vocabulary("pencil") and (form == "both" or not is_entry)
        return _word(name, form, scope) if is_word else (_numbers(name, form, scope),)
    except Refusal as refusal:
        raise Refusal(f"{found[0]}: {refusal}. For a plain brace, double it") from None


def _key(name: str) -> str:
    if len(name) > 1 and name.lower() not in _KEYS:
        raise Refusal(f'there is no key "{name[:40]}"; {suggestion(name, _KEYS)}')
    return _KEYS.get(name.lower(), name)


def for_keys(blocks: Iterable[B], working: Container[str] = ()) -> tuple[B | Paragraph, ...]:
    """Without the sentences that name any key but these."""
    kept: list[B | Paragraph] = []
    for block in blocks:
        if not isinstance(block, Paragraph) or all(x.tone != "key" for x in block.prose):
            kept.append(block)
            continue
        sentences: list[list[Span]] = [[]]
        for span in block.prose:
            first, *rest = _SENTENCE_END.split(span.text) if span.tone == "plain" else [span.text]
            sentences[-1].append(Span(first, span.tone))
            sentences += ([Span(text)] for text in rest)
        true = (s for s in sentences if all(x.tone != "key" or x.text in working for x in s))
        if spans := [span for sentence in true for span in sentence if span.text]:
            opening = spans[0]._replace(text=spans[0].text.lstrip())
            kept.append(replace(block, prose=(opening, *spans[1:])))
    return tuple(kept)


def _word(name: str, form: str | None, scope: Scope) -> Prose:
    if form not in (None, "both"):
        raise Refusal(f"a word takes no :{form}, only :both")
    word, standard = vocabulary(scope.lesson.words)[name], vocabulary("standard")[name]
    if not form or word == standard:
        return (Span(word, "term"),)
    return Span(word, "term"), Span(f" ({standard})", "soft")


def _numbers(name: str, form: str | None, scope: Scope) -> Span:
    if form not in _FORMS:
        raise Refusal(f"a number takes :exact, :size, :% or :, and not :{form}")
    matrix = scope.matrix(name, exact=form == "exact")
    if len(matrix) * len(matrix[0]) > _MOST_LISTED:
        raise Refusal(f"it has over {_MOST_LISTED} numbers, too many for a sentence")
    rows = [", ".join(map(_FORMS[form], row)) for row in matrix]
    if len(matrix[0]) > 1:
        rows = [f"[{row}]" for row in rows]
    return Span(rows[0] if len(rows) == 1 else f"[{', '.join(rows)}]", "strong")


def paragraphs(passage: Conditional, scope: Scope) -> tuple[Paragraph, ...]:
    # Both are filled, so that a fault in either is found before the numbers ever change.
    shown, other = (paragraphs_of(t, scope) for t in (passage.text, passage.otherwise))
    return shown if scope.holds(passage.when) else other


def paragraphs_of(text: str, scope: Scope) -> tuple[Paragraph, ...]:
    return tuple(_paragraphs(text, scope))


def _paragraphs(text: str, scope: Scope) -> Iterator[Paragraph]:
    for block in re.split(r"\n\s*?\n", text.strip("\n")):
        if not block.strip():
            continue
        if block.startswith("  "):
            yield Paragraph(fill(dedent(block).rstrip(), scope), "display")
            continue
        lead, *items = re.split(r"(?m)^- ", block)
        if lead.strip():
            yield Paragraph(fill(" ".join(lead.split()), scope))
        for item in items:
            yield Paragraph(fill(" ".join(item.split()), scope), "item")
