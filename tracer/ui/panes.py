"""Sharing the screen between the figures and the paper."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tracer.content.blocks import Prose
from tracer.content.figures import Figure
from tracer.render.terminal.shelves import draw_figures

NARROWEST_WITH_FIGURES = 70
_WIDEST_PAPER = 72


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Pane(NamedTuple):
    """Figures have no frame and no title: their lines fill the area."""

    area: Area
    lines: list[Prose]


class Arrangement(NamedTuple):
    """At most two panes. The paper's area includes its frame, and the sentence at its foot."""

    panes: tuple[Pane, ...]
    paper: Area


def arrange(figures: Sequence[Figure], width: int, height: int) -> Arrangement:
    """The first figure matters most, and the last is the first to be left out."""
    if not figures or width < NARROWEST_WITH_FIGURES:
        return Arrangement((), Area(0, 0, width, height))
    paper = min(_WIDEST_PAPER, (11 * width + 19) // 20)
    pane = Pane(Area(0, 0, width - paper, height), draw_figures(figures, width - paper, height))
    return Arrangement((pane,), Area(width - paper, 0, paper, height))
