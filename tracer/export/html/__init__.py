"""One web page that teaches like the app. All is worked out and drawn here; the browser shows it.

The file holds the lesson twice: whole, for print and for a browser without scripts, and as packed
steps for the script.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from html import escape

from tracer.course.document import Document
from tracer.export.html.editions import editions
from tracer.export.html.pieces import Pieces
from tracer.export.html.shell import Link, asset, filled, link_html
from tracer.export.html.steps import page_data
from tracer.export.html.whole import whole_page
from tracer.export.options import USUAL, Options
from tracer.export.printout import variant_words
from tracer.steps.words import GLOSSARY
from tracer.tutor.tabulated import Found

_SCRIPTS = ("judge.js", "quiz.js", "figures.js", "paper.js", "moving.js", "page.js")


def render(
    document: Document, options: Options = USUAL, menu: str = "", onward: Link | None = None
) -> Iterator[str]:
    """In a site, `menu` is the address of its first page, and `onward` is the next lesson."""
    pieces, whole, found = Pieces(), list[str](), defaultdict[Hashable, Found](Found)
    every = list(editions(document, options))
    pages: list[dict[str, dict[str, object]]] = [{} for _ in every[0].outlines]
    for edition in every:
        for place, outline in edition.outlines.items():
            printed = list(whole_page(outline))
            whole += printed if edition is every[0] else ()
            data = page_data(edition, place, pieces, found) | {"whole": pieces.numbered(printed)}
            pages[place].setdefault(edition.words, {})[edition.variant] = data
    titles = (escape(outline.title) for outline in every[0].outlines.values())
    paper, variant = "".join(whole), variant_words(document)
    yield filled(
        "page.html",
        document.title,
        "\n".join(map(asset, _SCRIPTS)),
        variant=escape(variant),
        credit=escape(document.keys.credit),
        menu=link_html(Link(menu, "Lessons"), "menu") if menu else "",
        onward=link_html(onward, "onward", "Next lesson: ") if onward else "",
        pages="".join(f"<option>{title}</option>" for title in titles),
        glossary="".join(_glossary(paper.lower())),
        whole=paper,
        lesson=pieces.packed({"words": every[0].words, "variant": variant, "pages": pages}),
    )


def _glossary(text: str) -> Iterator[str]:
    for pencil, standard, meaning in GLOSSARY:
        if pencil != standard and (pencil.lower() in text or standard.lower() in text):
            term = f'<span class="term">{escape(pencil)}</span> · {escape(standard)}'
            yield f"<dt>{term}</dt><dd>{escape(meaning)}</dd>"
