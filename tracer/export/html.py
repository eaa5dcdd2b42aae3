"""One web page that steps like the app. Every step is drawn here; the browser only shows them."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template

from tracer.content.blocks import Beat, Paragraph
from tracer.course.document import Document
from tracer.export.options import USUAL, Options
from tracer.export.printout import variant_words
from tracer.export.summary import beats, stride_for
from tracer.pages.page import Page
from tracer.pages.passages import QuestionBeat
from tracer.pages.worked import WorkedPage
from tracer.render.markup import block_html, mathml
from tracer.render.svg import draw

MOST_STEPS = 2_000
_KEYS = ("space", "home", "end", "backspace", *"←→↑↓[]wbs?")  # those of page.js


class _Pieces(dict[str, int]):
    """Pieces of markup, each stored once: most of a figure is the same from step to step."""

    def numbered(self, pieces: Iterable[str]) -> list[int]:
        return [self.setdefault(piece, len(self)) for piece in pieces]


def render(document: Document, options: Options = USUAL) -> Iterator[str]:
    pieces, sections, menu, steps = _Pieces(), [], [], []
    for number, page in options.built(document):
        shown = beats(page, stride_for(page, options.stride, MOST_STEPS), _KEYS)
        stops = [(span, part) for span, beat in shown for part in _asked_first(beat)]
        title = escape(f"{number}. {page.title}")
        menu.append(f"<option>{title}</option>")
        sections.append(f"<section><h2>{title}</h2>\n{''.join(_paper(stops))}</section>")
        position = {span[-1]: k for k, (span, _) in enumerate(stops)}
        tour = set(page.tour) if isinstance(page, WorkedPage) and page.spec.tour else set()
        steps.append([_step(page, span, beat, pieces, position, tour) for span, beat in stops])
    style, script = _asset("page.css"), _asset("page.js")
    yield Template(_asset("page.html")).substitute(
        title=escape(document.title),
        variant=escape(variant_words(document)),
        credit=escape(document.keys.credit),
        menu="".join(menu),
        paper="\n".join(sections),
        steps=json.dumps(
            {"pieces": list(pieces), "pages": steps}, ensure_ascii=False, separators=(",", ":")
        ).replace("<", r"\u003c"),
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def _asked_first(beat: Beat) -> list[Beat]:
    """A question's answer takes a press of its own, so that there is time to think."""
    ends = (
        k for k, x in enumerate(beat.blocks) if isinstance(x, Paragraph) and x.style == "verdict"
    )
    if not (isinstance(beat, QuestionBeat) and (end := next(ends, 0))):
        return [beat]
    return [replace(beat, blocks=blocks) for blocks in (beat.blocks[:end], beat.blocks[end:])]


def _asset(name: str) -> str:
    return (files("tracer.export") / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return b64encode(sha256(text.encode()).digest()).decode()


def _paper(stops: list[tuple[range, Beat]]) -> Iterator[str]:
    for heading, under in groupby((beat for _, beat in stops), lambda beat: beat.heading):
        for k, beat in enumerate(under):
            title = f"<h3>{escape(heading)}</h3>" if heading and not k else ""
            yield f'<div class="step">{title}{"".join(map(block_html, beat.blocks))}</div>\n'


def _step(
    page: Page, span: range, beat: Beat, pieces: _Pieces, position: dict[int, int], tour: set[int]
) -> dict[str, object]:
    index = span[-1]
    drawn = (element for figure in page.figures(index) for element in draw(figure).elements())
    why = [f"<p>{escape(beat.why)}</p>", mathml(beat.formula) if beat.formula else ""]
    origins = []
    if isinstance(page, WorkedPage) and beat.line and len(span) == 1:
        origins = [page.origin(index, operand) for operand in beat.line.step.operands]
    return {
        "figures": pieces.numbered(drawn),
        "why": pieces.numbered(why),
        "phase": beat.phase,
        "origins": [position[origin] for origin in origins if origin in position],
        "skipped": bool(tour) and tour.isdisjoint(span),
        "ends": [page.stops(index, stride)[-1] == index for stride in ("unit", "layer", "pass")],
    }
