"""Page content as lines of characters, for the app and for the formats that are plain text."""

from tracer.render.terminal.blocks import block_lines, rows_lines
from tracer.render.terminal.figures import draw_figure
from tracer.render.terminal.shelves import draw_figures

__all__ = ["block_lines", "draw_figure", "draw_figures", "rows_lines"]
