"""Figures as SVG. The web page and the PDF show the same drawing."""

from __future__ import annotations

from tracer.content.figures import (
    Bars,
    Equation,
    Figure,
    Gallery,
    Grid,
    Pixels,
    Unrolled,
)
from tracer.content.graph import GraphFigure
from tracer.content.network import Picture
from tracer.render.svg.canvas import Canvas
from tracer.render.svg.graph import draw_graph
from tracer.render.svg.grids import draw_equation, draw_grid
from tracer.render.svg.images import draw_bars, draw_gallery
from tracer.render.svg.network import draw_network
from tracer.render.svg.plot import draw_plot
from tracer.render.svg.unrolled import draw_unrolled


def draw(figure: Figure) -> Canvas:
    match figure:
        case Picture():
            return draw_network(figure)
        case GraphFigure():
            return draw_graph(figure)
        case Grid():
            return draw_grid(figure)
        case Equation():
            return draw_equation(figure)
        case Unrolled():
            return draw_unrolled(figure)
        case Bars():
            return draw_bars(figure)
        case Gallery():
            return draw_gallery(figure)
        case Pixels():
            return draw_gallery(Gallery("", (figure,)))
    return draw_plot(figure)
