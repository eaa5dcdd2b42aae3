"""A page from top to bottom, with its figures and answers: for print, and for no scripts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape

from tracer.content.blocks import Paragraph, Rows, paragraph
from tracer.content.figures import Figure
from tracer.export.html.outline import Outline
from tracer.export.html.pieces import blocks_html, svg_of
from tracer.export.stills import Stills
from tracer.export.summary import printed
from tracer.render.markup import block_html


def whole_page(outline: Outline) -> Iterator[str]:
    """Each reason is given once, where it first applies."""
    page, stills, heading, said = outline.page, Stills(outline.page), "", {""}
    variant = f' <span class="soft">· variant {escape(page.variant)}</span>' if page.variant else ""
    yield f"<section><h2>{escape(outline.title)}{variant}</h2>\n"
    if outline.note:
        yield f'<p class="note">{escape(outline.note)}</p>\n'
    for span, beat in outline.stops:
        yield from _stills(stills.before(span))
        if beat.heading and beat.heading != heading:
            yield f"<h3>{escape(beat.heading)}</h3>\n"
        heading = beat.heading
        yield blocks_html((printed(page, span[0]) if len(span) == 1 else beat).blocks)
        if beat.why not in said and (why := blocks_html([paragraph(beat.why)])):
            said.add(beat.why)
            yield f'<div class="reason">{why}</div>\n'
        yield from _stills(stills.after(span))
    yield "</section>\n"


def _stills(stills: Iterable[Figure | Rows | Paragraph]) -> Iterator[str]:
    parts = [
        part
        for still in stills
        for part in ([block_html(still)] if isinstance(still, Rows | Paragraph) else svg_of(still))
    ]
    yield from ("<figure>", *parts, "</figure>\n") if parts else ()
