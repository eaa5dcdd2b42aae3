"""Where a model's graph goes on the screen, and what its pane is called."""

from __future__ import annotations

from tracer.content.graph import GraphFigure
from tracer.lesson.lesson import Words
from tracer.render.terminal.graph import graph_height, graph_width
from tracer.steps.words import speak

_LOWEST_PAPER, _LOWEST_WITH_GRIDS = 6, 9  # rows, under a graph
_TALL_ENOUGH_TO_SHARE = 24  # rows of one pane, for a graph and its grids


def graph_title(graph: GraphFigure, width: int, words: Words) -> str:
    legend = speak("Values above, {slopes} below", words)
    return legend if graph.has_gradients and len(legend) <= width - 6 else "Graph"


def rows_on_top(graph: GraphFigure, has_grids: bool, beside: int, height: int) -> int:
    """A graph too wide to stand beside the paper goes above it, if there are rows to spare."""
    whole = graph_width(graph)
    if whole and whole <= beside and not (has_grids and height < _TALL_ENOUGH_TO_SHARE):
        return 0
    spare = height - max(_LOWEST_WITH_GRIDS if has_grids else _LOWEST_PAPER, height // 3)
    rows = [rows + 2 for rows in (graph_height(graph, airy=True), graph_height(graph), 9, 6)]
    return next((count for count in rows if count <= min(spare, rows[0])), 0)
