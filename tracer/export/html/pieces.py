"""Markup for the script. Most of a figure is the same from step to step, and is stored once."""

from __future__ import annotations

import json
import re
import zlib
from base64 import b64encode
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from html import escape
from itertools import groupby

from tracer.content.blocks import Block, Paragraph, Prose, Span, text_of
from tracer.content.figures import Figure
from tracer.content.graph import GraphFigure
from tracer.pages.page import Page
from tracer.pages.prose import ABOUT_A_KEY, for_keys
from tracer.render.markup import block_html
from tracer.render.svg import draw

# The style sheet sets these. A lesson's own text cannot match, as its quotes are escaped.
_PAINT = re.compile(
    r' (?:color|xmlns|font-family|stroke-linejoin|stroke)="[^"]*"| fill="(?:currentColor|none)"'
)


class Pieces:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {"": 0}  # so that the script finds nothing to be falsy

    def markup(self, piece: str) -> int:
        return self._numbers.setdefault(piece, len(self._numbers))

    def text(self, text: str) -> int:
        return self.markup(escape(text))

    def numbered(self, pieces: Iterable[str]) -> list[int]:
        return list(map(self.markup, pieces))

    def figures(self, figures: Iterable[Figure]) -> list[list[int]]:
        return [self.numbered(svg_of(figure)) for figure in figures]

    def packed(self, lesson: dict[str, object]) -> str:
        data = json.dumps(lesson | {"pieces": list(self._numbers)}, separators=(",", ":"))
        return b64encode(zlib.compress(data.encode())).decode()


def figures_at(page: Page, index: int, hidden: bool = False) -> list[Figure]:
    """The first is always in view, and an outline of the graph has none of a line's numbers."""
    figures = list(page.figures(index, hidden))
    if page.is_arithmetic(index):
        figures.sort(key=lambda figure: isinstance(figure, GraphFigure) and figure.is_outline)
    return figures


def svg_of(figure: Figure) -> list[str]:
    return _PAINT.sub("", "\0".join(draw(figure).elements())).split("\0")


def blocks_html(blocks: Iterable[Block], keys: Container[str] = ()) -> str:
    return "".join(map(block_html, true_with(blocks, keys)))


def true_with(blocks: Iterable[Block], keys: Container[str] = ()) -> tuple[Block, ...]:
    """Without the sentences that name other keys, or that name keys in plain words."""
    marked = (
        replace(block, prose=tuple(_with_keys_marked(block.prose)))
        if isinstance(block, Paragraph)
        else block
        for block in blocks
    )
    return for_keys(marked, keys)


def _with_keys_marked(prose: Prose) -> Iterator[Span]:
    for tone, spans in groupby(prose, lambda span: span.tone):
        text, done = text_of(tuple(spans)), 0
        for found in ABOUT_A_KEY.finditer(text) if tone == "plain" else ():
            yield from (Span(text[done : found.start()]), Span(found[0], "key"))
            done = found.end()
        yield Span(text[done:], tone)
