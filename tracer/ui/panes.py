"""Sharing the screen between the figures and the paper."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tracer.content.blocks import Prose
from tracer.content.figures import Equation, Figure, Plot
from tracer.content.graph import GraphFigure
from tracer.content.network import Picture
from tracer.core.tree import Cell
from tracer.render.terminal.figures import heights, widths
from tracer.render.terminal.network import diagram_of, whole_height
from tracer.render.terminal.network.one_unit import LOWEST, highest
from tracer.render.terminal.shelves import Sized, draw_placed, place_figures, sized

NARROWEST_WITH_FIGURES = 70
_NARROWEST_PAPER, _USUAL_PAPER, _WIDEST_PAPER, _LOWEST_PAPER = 44, 72, 104, 9
_ROOMY_BESIDE, _NARROWEST_FOR_EXTRAS = 100, 36
_CAPTION, _LOWEST_FOR_A_CAPTION, _LOW_WINDOW = 5, 30, 13
_MARGIN, _LESS_BY_A_PLOT = 1, 8
_LOWEST_UNDER_OUTLINE = 22


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Pane(NamedTuple):
    """Figures have no frame. `spots` says where in the pane the network's numbers stand."""

    area: Area
    lines: list[Prose]
    spots: dict[Cell, Area]


class Arrangement(NamedTuple):
    """At most two panes. The paper's area includes its frame, and the sentence at its foot."""

    panes: tuple[Pane, ...]
    paper: Area


def arrange(
    figures: Sequence[Figure],
    width: int,
    height: int,
    are_needed: bool = False,
    paper_rows: int = 0,
) -> Arrangement:
    """The first figure matters most, and the last is the first to be left out.

    Figures that `are_needed` are what the reader is working with, so the paper gives way.
    `paper_rows` is what the paper needs, if that is more than usual.
    """
    if not figures or (width < NARROWEST_WITH_FIGURES and not are_needed):
        return Arrangement((), _centred(Area(0, 0, width, height)))
    if width < NARROWEST_WITH_FIGURES:
        rows = height - min(_LOWEST_PAPER, height // 2)
        pane = _pane(sized(figures), Area(0, 0, width, rows))
        return Arrangement((pane,), Area(0, rows, width, height - rows))
    paper = max(_NARROWEST_PAPER, min(_USUAL_PAPER, 9 * width // 20))
    if are_needed and isinstance(figures[-1], Plot):
        paper -= _LESS_BY_A_PLOT
    first = figures[0]
    is_outline = isinstance(first, GraphFigure) and first.is_outline
    if is_outline and not are_needed and height - heights(first, width)[1] < _LOWEST_UNDER_OUTLINE:
        return _side_by_side([*figures[1:], first], Area(0, 0, width, height), paper)
    for figure in figures[: 1 if isinstance(first, Equation) else 2]:
        room = height - max(0, paper_rows - _LOWEST_PAPER)
        if rows := _rows_on_top(figure, width - paper - 2 * _MARGIN, width - 2 * _MARGIN, room):
            below = Area(0, rows, width, height - rows)
            others = [other for other in figures if other is not figure]
            is_extra = isinstance(figure, Picture) and figure is figures[0] and not are_needed
            if is_extra and width - _USUAL_PAPER < _NARROWEST_FOR_EXTRAS:
                others = []
            panes, area = _side_by_side(others, below, _USUAL_PAPER if is_extra else paper)
            return Arrangement((_pane(sized([figure]), Area(0, 0, width, rows)), *panes), area)
    return _side_by_side(figures, Area(0, 0, width, height), paper)


def with_a_caption(figures: Sequence[Figure], width: int, height: int) -> Arrangement:
    """For when the paper has only a sentence on it, which goes beneath if the screen is tall."""
    if height < _LOWEST_FOR_A_CAPTION:
        return arrange(figures, width, height, are_needed=True)
    rows = height - _CAPTION
    pane = _pane(sized(figures), Area(0, 0, width, rows))
    return Arrangement((pane,), _centred(Area(0, rows, width, _CAPTION)))


def _rows_on_top(figure: Figure, beside: int, width: int, height: int) -> int:
    """A figure that is wider than it is tall goes above the paper, unless it fits beside it."""
    spare = height - max(_LOWEST_PAPER, 9 * height // 20)
    if isinstance(figure, Picture):
        if beside >= _ROOMY_BESIDE:
            return 0
        if rows := whole_height(figure, width, spare):
            return rows
        if whole_height(figure, beside, height):
            return 0
        rows = whole_height(figure, width, height - _LOWEST_PAPER)
        return rows or min(spare, max(_LOW_WINDOW, height // 3), highest(figure)) * (
            spare >= LOWEST
        )
    needed = widths(figure)[0]
    if isinstance(figure, GraphFigure):
        from tracer.render.terminal.graph import graph_width  # a dense first frame does without

        needed = graph_width(figure) or width
    if needed <= beside:
        return 0
    least, most = heights(figure, width)
    return min(most, spare) if least <= spare else 0


def _side_by_side(figures: Sequence[Figure], area: Area, paper: int) -> Arrangement:
    """Figures that need little leave the rest to the paper."""
    if not figures:
        return Arrangement((), _centred(area))
    measured = sized(figures)
    useful = sum(one.most + 4 * _MARGIN for one in measured)
    left = min(area.width - paper, max(useful, _NARROWEST_FOR_EXTRAS))
    paper = min(_WIDEST_PAPER, area.width - left)
    x = (area.width - left - paper) // 2
    pane = _pane(measured, area._replace(x=x, width=left))
    return Arrangement((pane,), area._replace(x=x + left, width=paper))


def _centred(area: Area) -> Area:
    width = min(area.width, _WIDEST_PAPER)
    return area._replace(x=(area.width - width) // 2, width=width)


def _pane(figures: Sequence[Sized], area: Area) -> Pane:
    placed = place_figures(figures, area.width - 2 * _MARGIN, area.height)
    placed = [place._replace(x=place.x + _MARGIN) for place in placed]
    lines, corners = draw_placed(placed, area.height)
    spots = {
        cell: Area(x + across.start, y + row, len(across), 1)
        for (figure, _, _, width, height), (x, y) in zip(placed, corners, strict=True)
        if isinstance(figure, Picture)
        for cell, (across, row) in diagram_of(figure, width, height).spots.items()
    }
    return Pane(area, lines, spots)
