"""Time steps side by side: a card for each, its state handed on and its blame handed back."""

from __future__ import annotations

from typing import TypeVar

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span, Tone
from tracer.content.figures import Unrolled, window
from tracer.render.terminal.digits import Column, Digits, measure, widest
from tracer.render.terminal.grid import caption
from tracer.render.terminal.lines import fit

T = TypeVar("T")
_SHORTEST_LINK, _LONGEST_LINK, _MOST_STEPS = 2, 6, 12
_LABEL = Column(1, 0, 5)  # room for "step 12"


def unrolled_heights(figure: Unrolled, width: int) -> tuple[int, int]:
    lines = figure.grid.shape[0] + 4
    return lines, lines


def _sizes(figure: Unrolled) -> tuple[int, Column]:
    """Of the rows' names, and of every card."""
    grid = figure.grid
    rows, near = range(grid.shape[0]), window(grid.shape[1], grid.focus[1], _MOST_STEPS)
    margin = 1 + max(cell_len(grid.row_name(row)) for row in rows) if grid.row_name else 0
    return margin, widest([_LABEL, *(measure(grid, rows, step) for step in near)])


def unrolled_widths(figure: Unrolled) -> tuple[int, int]:
    margin, size = _sizes(figure)
    steps = min(_MOST_STEPS, figure.grid.shape[1])
    most = margin + steps * (size.width + 2 + _LONGEST_LINK) - _LONGEST_LINK + 2
    return min(30, most), most


def draw_unrolled(figure: Unrolled, width: int, height: int) -> list[Prose]:
    grid, (margin, size) = figure.grid, _sizes(figure)
    room, card = width - margin - 1, size.width + 2
    count = min(_MOST_STEPS, (room + _SHORTEST_LINK) // (card + _SHORTEST_LINK))
    steps = window(grid.shape[1], grid.focus[1], count)
    link = max(
        _SHORTEST_LINK, min(_LONGEST_LINK, (room - card * len(steps)) // max(1, len(steps) - 1))
    )
    names = [
        Span(grid.row_name(row) if grid.row_name else "", "soft") for row in range(grid.shape[0])
    ]
    lines = [fit([name], margin) for name in _with_edges(figure, names, [Span("")] * 3)]
    if steps.start:
        lines[0] = fit([Span("⋯".rjust(margin), "soft")], margin)
    for step in steps:
        if step != steps.start:
            lines = [(*line, x) for line, x in zip(lines, _links(figure, link), strict=True)]
        lines = [line + part for line, part in zip(lines, _card(figure, step, size), strict=True)]
    if steps.stop < grid.shape[1]:
        lines[0] += (Span("⋯", "soft"),)
    return [caption(grid.title, width), *lines][:height]


def _with_edges(figure: Unrolled, rows: list[T], edges: list[T]) -> list[T]:
    """The heading, the inputs, the card between its top and bottom, and the blame."""
    (heading, top, bottom), first, stop = edges, figure.inside.start, figure.inside.stop
    return [heading, *rows[:first], top, *rows[first:stop], bottom, *rows[stop:]]


def _links(figure: Unrolled, length: int) -> list[Span]:
    blank, on, back = " " * length, "─" * (length - 1) + "▶", "◀" + "─" * (length - 1)
    rows = [
        Span(back, "gradient")
        if row >= figure.inside.stop
        else Span(on if row in figure.carried else blank, "soft")
        for row in range(figure.grid.shape[0])
    ]
    return _with_edges(figure, rows, [Span(blank)] * 3)


def _card(figure: Unrolled, step: int, size: Column) -> list[Prose]:
    grid, is_live = figure.grid, step == figure.grid.focus[1]
    tone: Tone = "result" if is_live else "soft"
    top, side, bottom = ("┏━┓▼", "┃", "┗━┛") if is_live else ("╭─╮▼", "│", "╰─╯")
    heading, *cells = Digits(grid, range(grid.shape[0]), {step: size}).lines()
    edges = (Span(side if row in figure.inside else " ", tone) for row in range(grid.shape[0]))
    rows: list[Prose] = [(edge, *cell, edge) for edge, cell in zip(edges, cells, strict=True)]
    name = heading[-1].text.strip().center(size.width + 2)
    ends = top[0] + top[3].center(size.width, top[1]) + top[2]
    under = bottom[0] + bottom[1] * size.width + bottom[2]
    return _with_edges(figure, rows, [(Span(text, tone),) for text in (name, ends, under)])
