"""Any figure in characters, and the room that it needs."""

from __future__ import annotations

from tracer.content.blocks import Prose
from tracer.content.figures import Bars, Equation, Figure, Gallery, Grid, Pixels, Plot, gallery_of
from tracer.content.graph import GraphFigure
from tracer.content.network import Picture
from tracer.render.terminal.bars import bars_heights, bars_widths, draw_bars
from tracer.render.terminal.equation import draw_equation, equation_heights, equation_widths
from tracer.render.terminal.graph import draw_graph, graph_height, graph_width
from tracer.render.terminal.grid import draw_grid, grid_heights, grid_widths
from tracer.render.terminal.images import draw_gallery, gallery_heights, gallery_widths
from tracer.render.terminal.network import draw_picture, picture_heights, picture_widths
from tracer.render.terminal.plot import draw_plot

_TALLEST_PLOT, _WIDEST = 48, 200


def draw_figure(figure: Figure, width: int, height: int) -> list[Prose]:
    match figure:
        case Picture():
            return draw_picture(figure, width, height)
        case GraphFigure():
            return draw_graph(figure, width, height)
        case Grid():
            return draw_grid(figure, width, height)
        case Plot():
            return draw_plot(figure, width, height)
        case Equation():
            return draw_equation(figure, width, height)
        case Bars():
            return draw_bars(figure, width, height)
        case Pixels() | Gallery():
            return draw_gallery(gallery_of(figure), width, height)


def heights(figure: Figure, width: int) -> tuple[int, int]:
    """The least that it can do with, and the most that it can use."""
    match figure:
        case Picture():
            return picture_heights(figure, width)
        case GraphFigure():
            return min(6, graph_height(figure)), graph_height(figure, airy=True)
        case Grid():
            return grid_heights(figure, width)
        case Plot():
            return 12, max(12, min(_TALLEST_PLOT, width // 2))
        case Equation():
            return equation_heights(figure, width)
        case Bars():
            return bars_heights(figure)
        case Pixels() | Gallery():
            return gallery_heights(gallery_of(figure), width)


def widths(figure: Figure) -> tuple[int, int]:
    """The least that it can do with, and the most that it can use."""
    match figure:
        case Picture():
            return picture_widths(figure)
        case GraphFigure():
            return 30, graph_width(figure) or _WIDEST
        case Grid():
            return grid_widths(figure)
        case Plot():
            return 30, _WIDEST
        case Equation():
            return equation_widths(figure)
        case Bars():
            return bars_widths(figure)
        case Pixels() | Gallery():
            return gallery_widths(gallery_of(figure))
