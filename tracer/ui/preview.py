"""A look inside a lesson, for a menu that has room: how it opens, its picture and its pages."""

from __future__ import annotations

from typing import NamedTuple

from tracer.content.blocks import Block, Paragraph, Prose, Span
from tracer.content.figures import Figure
from tracer.course.catalogue import Listing
from tracer.course.document import Leaf
from tracer.course.load import load
from tracer.pages.page import Page
from tracer.pages.posed import asks
from tracer.render.terminal.blocks import block_lines
from tracer.render.terminal.figures import draw_figure, heights
from tracer.render.terminal.lines import beside, fit, gap
from tracer.steps.words import capital

_PAGE_COLUMN, _PAGES_LOOKED_AT = 32, 3


class Preview(NamedTuple):
    opening: tuple[Block, ...]
    figure: Figure | None
    pages: list[tuple[str, bool]]  # each one's title, and whether it asks


def page_name(leaf: Leaf, built: object = None) -> str:
    return built.title if isinstance(built, Page) else leaf.spec.title or capital(leaf.kind)


def preview_of(lesson: Listing) -> Preview:
    """Only pages that need no data, training or algebra are built."""
    document = load(lesson.path)
    leaves = document.leaves
    quick = [k for k, leaf in enumerate(leaves) if not (leaf.spec.slow or leaf.lesson.data)]
    quick = [k for k in quick if leaves[k].kind == "text" or not leaves[k].lesson.is_vast]
    built = {number: document.page(number) for number in quick[:_PAGES_LOOKED_AT]}
    opening = built[0][0].blocks if 0 in built else ()
    figures = (figure for page in built.values() for figure in page.figures(0, hidden=True))
    pages = [(page_name(x, built.get(k)), asks(x.spec, x.lesson)) for k, x in enumerate(leaves)]
    prose = tuple(block for block in opening if isinstance(block, Paragraph))
    return Preview(prose[:2], next(figures, None), pages)


def preview_lines(preview: Preview, width: int, height: int) -> list[Prose]:
    """The pages always, then as much of the opening and the picture as there is room for."""
    rows = [
        (Span(f"{number:>2}  ", "soft"), Span(title), Span(" ?" * does_ask, "term"))
        for number, (title, does_ask) in enumerate(preview.pages, 1)
    ]
    across = max(1, min(width // _PAGE_COLUMN, (len(rows) + 3) // 4))
    down = -(-len(rows) // across)
    fitted = [fit(row, width // across - 2) for row in rows]
    legend = (
        Span("Pages", "strong"),
        gap(2),
        Span("? has questions" * any(x for _, x in preview.pages), "soft"),
    )
    pages = [legend, *beside([fitted[k : k + down] for k in range(0, len(rows), down)])]
    prose: list[Prose] = []
    for block in preview.opening:
        if len(more := [*prose, *block_lines(block, width), ()]) + len(pages) <= height:
            prose = more
    drawn: list[Prose] = []
    if figure := preview.figure:
        (least, most), room = heights(figure, width), height - len(prose) - len(pages) - 1
        if least <= room:
            drawn = [*draw_figure(figure, width, min(most, room)), ()]
    return [*drawn, *prose, *pages]
