"""Any figure in characters, and the room that it needs."""

from __future__ import annotations

from tracer.content.blocks import Prose
from tracer.content.figures import Figure, Grid, Pixels, Plot
from tracer.content.graph import GraphFigure
from tracer.content.network import Picture
from tracer.render.terminal.graph import draw_graph, graph_height, graph_width
from tracer.render.terminal.grid import draw_grid, grid_height
from tracer.render.terminal.network import draw_picture, picture_heights, picture_widths
from tracer.render.terminal.plot import draw_pixels, draw_plot

_TALLEST_PLOT, _WIDEST = 26, 200


def draw_figure(figure: Figure, width: int, height: int) -> list[Prose]:
    match figure:
        case Picture():
            return draw_picture(figure, width, height)
        case GraphFigure():
            return draw_graph(figure, width, height)
        case Grid():
            return draw_grid(figure, width, height)
        case Plot():
            return draw_plot(figure, width, min(height, _TALLEST_PLOT))
        case Pixels():
            return draw_pixels(figure, width, height)


def heights(figure: Figure, width: int) -> tuple[int, int]:
    """The least that it can do with, and the most that it can use."""
    match figure:
        case Picture():
            return picture_heights(figure, width)
        case GraphFigure():
            return min(6, graph_height(figure)), graph_height(figure, airy=True)
        case Grid():
            return grid_height(figure) - figure.shape[0] + 1, grid_height(figure)
        case Plot():
            return 12, _TALLEST_PLOT
        case Pixels():
            return 1 + min(8, len(figure.rows)), 1 + min(14, len(figure.rows))


def widths(figure: Figure) -> tuple[int, int]:
    """The least that it can do with, and the most that it can use."""
    match figure:
        case Picture():
            return picture_widths(figure)
        case GraphFigure():
            return 30, graph_width(figure) or _WIDEST
        case Grid():
            return 20, min(_WIDEST, 14 + 9 * figure.shape[1])
        case Plot():
            return 30, _WIDEST
        case Pixels():
            return 16, 28
