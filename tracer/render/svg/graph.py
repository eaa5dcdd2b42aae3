"""A model's graph: values above its wires, gradients below, and the live wires as arrows."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import accumulate

from tracer.content.figures import Point, window
from tracer.content.graph import GraphFigure, Node
from tracer.render.svg.canvas import QUIET, SMALL, Canvas, width_of

WIDEST, MOST_LANES = 640, 7
_MOST_LANES_IN_BANDS = 12
_PITCH, _HALF, _BEND, _BETWEEN_BANDS = 62, 13, 9, 16
Widths = Callable[[int, bool], tuple[float, float]]


def draw_graph(graph: GraphFigure) -> Canvas:
    circuit = graph.circuit
    lanes = window(len(circuit.lanes), (graph.live or graph.focus).lane, MOST_LANES)
    widths = cache(partial(_widths, graph, lanes))
    spans = _wrapped(graph, widths)
    is_whole = bool(spans) and len(lanes) == len(circuit.lanes)
    spans = spans or [graph.columns_that_fit(WIDEST, lambda *column: sum(widths(*column)))]
    if not is_whole:  # lanes that are empty in this part take no room
        used = [x.lane for span in spans for k in span for x in graph.nodes(k, lanes, k == span[0])]
        lanes = range(min(used), max(used) + 1) if used else lanes
    pitch = _PITCH * len(lanes) + _BETWEEN_BANDS
    bands = [_Band(graph, lanes, span, widths, pitch * k) for k, span in enumerate(spans)]
    legend = ["values above, gradients below"] if graph.has_gradients else []
    if not is_whole:
        legend.append("part of the graph")
    nodes = dict.fromkeys(node for band in bands for _, node in band.shown)
    width = max(250, *(band.right + 4 for band in bands))
    canvas = Canvas(width, bands[-1].bottom + 20, _spoken(graph, nodes))
    for band in bands:
        band.draw(canvas)
    canvas.text((2, bands[-1].bottom + 10), "; ".join(legend), "soft", "start", SMALL)
    return canvas


def _wrapped(graph: GraphFigure, widths: Widths) -> list[range]:
    """All its columns in a few bands, each taking up the last one's end. None if it is too long."""
    spans, start, used = list[range](), 0, 0.0
    for column in range(len(graph.circuit.columns)):
        used += sum(widths(column, column == start))
        if used > WIDEST and column > start + 1:
            spans.append(range(start, column))
            start = column - 1
            used = sum(widths(start, True)) + sum(widths(column, False))
        if (len(spans) + 1) * len(graph.circuit.lanes) > _MOST_LANES_IN_BANDS:
            return []
    return [*spans, range(start, len(graph.circuit.columns))]


def _widths(graph: GraphFigure, lanes: range, column: int, is_first: bool) -> tuple[float, float]:
    """Of a column's nodes, and of the wires that leave them."""
    face, wire = 2.0 * _HALF, 26.0
    for node in graph.nodes(column, lanes, is_first):
        face = max(face, 2 * _half_width(node, column))
        name = width_of(node.name) + 14 if node.sign else 0
        wire = max(wire, name, width_of("0" * graph.labels(node).room, 12))
    return face, wire + 18


def _spoken(graph: GraphFigure, nodes: Iterable[Node]) -> str:
    said = []
    for node in nodes:
        value, gradient, _ = graph.labels(node)
        below = f", gradient {gradient.text}" if gradient.text else ""
        said.append(f"{node.name or node.sign}: {value.text}{below}")
    return f"The model's graph. {'. '.join(said)}."


def _face(node: Node, column: int) -> str:
    if node.column < column:
        return "…" + ("" if node.sign else node.name)
    return node.sign or node.name


def _half_width(node: Node, column: int) -> float:
    return max(_HALF, width_of(_face(node, column)) / 2 + 7)


class _Band:
    """Some columns of the graph, side by side."""

    canvas: Canvas

    def __init__(
        self, graph: GraphFigure, lanes: range, columns: range, widths: Widths, top: float
    ) -> None:
        self.graph, self.lanes, self.columns, first = graph, lanes, columns, columns.start
        self.sizes = {column: widths(column, column == first) for column in columns}
        *lefts, self.right = accumulate(map(sum, self.sizes.values()), initial=3.0)
        self.lefts = dict(zip(columns, lefts, strict=True))
        self.shown = [(k, x) for k in columns for x in graph.nodes(k, lanes, k == first)]
        self.top, self.bottom = top, top + _PITCH * len(lanes)

    def x(self, column: int) -> float:
        if column >= self.columns.stop:
            return self.right
        column = max(column, self.columns.start)
        return self.lefts[column] + self.sizes[column][0] / 2

    def y(self, lane: int) -> float:
        return max(self.top, min(self.bottom, self.top + _PITCH * (lane - self.lanes.start + 0.5)))

    def draw(self, canvas: Canvas) -> None:
        self.canvas, graph, first = canvas, self.graph, self.columns.start
        if self.top:
            y = self.top - _BETWEEN_BANDS / 2
            canvas.line([(0, y), (canvas.width, y)], dashes="2 4")
        for column, node in self.shown:
            if node.end == node.column or node.end >= self.columns.stop:
                is_last = node.end == node.column
                stop = self.lefts[column] + sum(self.sizes[column]) - 6 if is_last else self.right
                self._wire(node, [self._start(node), (stop, self.y(node.lane))], "soft", 1)
        for column in self.columns[1:]:
            for node in graph.circuit.columns[column]:
                for source in node.sources:
                    if (source, node) not in graph.lit:
                        self._edge(source, node, is_lit=False)
        for source, node in graph.lit:
            if first < node.column < self.columns.stop:
                self._edge(source, node, is_lit=True)
        for column, node in self.shown:
            self._node(node, column)

    def _start(self, node: Node) -> Point:
        column = max(node.column, self.columns.start)
        return self.x(column) + _half_width(node, column), self.y(node.lane)

    def _edge(self, source: Node, node: Node, is_lit: bool) -> None:
        x, (start, y), end = self.x(node.column), self._start(source), self.y(node.lane)
        is_inside = node.lane in self.lanes
        if source.lane == node.lane:
            points = [(start, y), (x - _half_width(node, node.column), y)] if is_inside else []
        else:
            down = 1 if node.lane > source.lane else -1
            bend = [
                (x - _BEND, y),
                (x - 0.3 * _BEND, y + 0.3 * _BEND * down),
                (x, y + _BEND * down),
            ]
            points = [(start, y), *bend] if source.lane in self.lanes else [(x, y)]
            points.append((x, end - _HALF * down if is_inside else end))
        if len(points) < 2 or points[0] == points[-1]:
            return
        tone, is_back = "second" if is_lit else "soft", is_lit and self.graph.backward
        self._wire(source, points, tone, 2.4 if is_lit else 1)
        tip, before = points[:2] if is_back else points[:-3:-1]
        self._arrowhead(tip, before, tone, 9 if is_lit else 6)

    def _wire(self, node: Node, points: list[Point], tone: str, weight: float) -> None:
        """It breaks for its name, which stands in it."""
        if node.sign and node.name and node.lane in self.lanes:
            middle, half = self._middle(node), width_of(node.name) / 2 + 3
            y = points[0][1]
            self.canvas.line([points[0], (middle - half, y)], tone, weight)
            points = [(middle + half, y), *points[1:]]
        self.canvas.line(points, tone, weight)

    def _arrowhead(self, tip: Point, before: Point, tone: str, size: float) -> None:
        dx, dy = (size * ((a > b) - (a < b)) for a, b in zip(tip, before, strict=True))
        x, y = tip[0] - dx, tip[1] - dy
        self.canvas.solid([tip, (x - dy / 2, y + dx / 2), (x + dy / 2, y - dx / 2)], tone)

    def _middle(self, node: Node) -> float:
        column = max(node.column, self.columns.start)
        face, wire = self.sizes[column]
        return self.lefts[column] + face + wire / 2 - 2

    def _node(self, node: Node, column: int) -> None:
        canvas, graph, half = self.canvas, self.graph, _half_width(node, column)
        x, y, middle = self.x(column), self.y(node.lane), self._middle(node)
        is_live = node is graph.focus and bool(graph.lit)
        if node.column == column:
            tone, fill, weight = ("result", 0.12, 2.2) if is_live else ("soft", 0.05, 1)
            corner, size = (x - half, y - _HALF), (2 * half, 2 * _HALF)
            canvas.box(corner, size, tone, fill, weight, _HALF if node.sign else 4)
        canvas.text((x, y), _face(node, column), "result" if is_live else "plain")
        if node.sign:
            canvas.text((middle, y), node.name, "strong")
        sides = (-1, 1) if graph.has_gradients else (-1,)
        for (text, shade), side in zip(graph.labels(node)[:2], sides, strict=False):
            at = middle, y + 15 * side
            if shade not in (*QUIET, "gradient"):
                across = width_of(text, 12) + 6
                canvas.box((middle - across / 2, at[1] - 8), (across, 16), shade, 0.12, 1.2, 4)
            canvas.text(at, text, shade, size=12)
