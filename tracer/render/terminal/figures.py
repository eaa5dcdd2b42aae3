"""Any figure in characters, and the room that it needs."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from tracer.content.blocks import Prose
from tracer.content.figures import Bars, Equation, Figure, Gallery, Grid, Pixels, Plot, Unrolled
from tracer.content.graph import GraphFigure
from tracer.content.network import Picture

# The module for each kind, and the word in the names of its three functions, such as `draw_grid`,
# `grid_heights` and `grid_widths`. A first frame loads only those that it draws.
_RENDERERS = {
    Picture: ("network", "picture"),
    GraphFigure: ("graph", "graph"),
    Grid: ("grid", "grid"),
    Equation: ("equation", "equation"),
    Unrolled: ("unrolled", "unrolled"),
    Bars: ("bars", "bars"),
    Plot: ("plot", "plot"),
    Pixels: ("images", "gallery"),
    Gallery: ("images", "gallery"),
}


def _call(name: str, figure: Figure, *room: int) -> Any:
    module, word = _RENDERERS[type(figure)]
    function = getattr(import_module(f"tracer.render.terminal.{module}"), name.format(word))
    return function(Gallery("", (figure,)) if isinstance(figure, Pixels) else figure, *room)


def draw_figure(figure: Figure, width: int, height: int) -> list[Prose]:
    return list(_call("draw_{}", figure, width, height))


def heights(figure: Figure, width: int) -> tuple[int, int]:
    """The least that it can do with, and the most that it can use."""
    least, most = _call("{}_heights", figure, width)
    return least, most


def widths(figure: Figure) -> tuple[int, int]:
    """The least that it can do with, and the most that it can use."""
    least, most = _call("{}_widths", figure)
    return least, most
