"""A model's graph in characters: values above its wires, gradients below, the live wire heavy."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len

from tracer.content.blocks import LIVE_TONES, Prose, Span, Tone
from tracer.content.figures import window
from tracer.content.graph import GraphFigure, Node
from tracer.render.terminal.canvas import Canvas
from tracer.render.terminal.lines import clip
from tracer.render.terminal.wires import ROUNDED, Arms, box_characters
from tracer.runtime.owner import remembered

_BOX, _WIDEST_SPARE = 2, 9  # more cells for each node and each wire, where there is room
_BOXED_PITCH = 5
_MOST_LANES, _MOST_OUTLINE_LANES, _MOST_MEASURED = 12, 4, 40


class _Widths(NamedTuple):
    node: int
    wire: int


def _rows_of_a_lane(graph: GraphFigure) -> int:
    return 3 if graph.has_gradients else 2


def graph_widths(graph: GraphFigure) -> tuple[int, int]:
    return 30, graph_width(graph, roomy=True) or 200


def graph_heights(graph: GraphFigure, width: int) -> tuple[int, int]:
    """At the most, with a line between its lanes, and its legend. An outline stays small."""
    lanes, rows = min(_MOST_LANES, len(graph.circuit.lanes)), _rows_of_a_lane(graph)
    least = min(6, lanes * rows)
    if graph.is_outline:
        return least, min(_MOST_OUTLINE_LANES, lanes) * rows + 1
    pitch, rows = (_BOXED_PITCH, 3) if _has_boxes(graph, width) else (rows + 1, rows)
    return least, pitch * (lanes - 1) + rows + 2 * bool(graph.legend)


def _has_boxes(graph: GraphFigure, width: int) -> bool:
    whole = None if graph.is_outline else graph_width(graph)
    return bool(whole and whole + (_BOX + 2) * len(graph.circuit.columns) <= width)


@remembered(4)
def graph_width(graph: GraphFigure, roomy: bool = False) -> int | None:
    """Of the whole of it, unless it is too long for any terminal."""
    circuit = graph.circuit
    if len(circuit.columns) > _MOST_MEASURED or len(circuit.lanes) > _MOST_LANES:
        return None
    lanes = range(len(circuit.lanes))
    more = roomy * (_BOX + _WIDEST_SPARE)
    return sum(more + sum(_widths(graph, k, lanes, False)) for k in range(len(circuit.columns)))


def _face(node: Node, column: int) -> str:
    if node.column < column:
        return "…" + ("" if node.sign else node.name)
    return f"({node.sign})" if node.sign else node.name


def _widths(graph: GraphFigure, column: int, lanes: range, is_first: bool) -> _Widths:
    face, wire = 1, 3
    for node in graph.nodes(column, lanes, is_first):
        face = max(face, cell_len(_face(node, column)))
        wire = max(wire, graph.labels(node).room, cell_len(node.name) + 2 if node.sign else 0)
    return _Widths(face, wire + 1)


def draw_graph(graph: GraphFigure, width: int, height: int) -> list[Prose]:
    lines = _Drawing(graph, width, height).lines()
    if not graph.legend or graph.is_outline or len(lines) + 2 > height:
        return lines
    return [*lines, (), (Span(clip(graph.legend, width).center(width), "soft"),)]


class _Drawing:
    def __init__(self, graph: GraphFigure, width: int, height: int) -> None:
        self.graph, rows, every = graph, _rows_of_a_lane(graph), len(graph.circuit.lanes)
        self.pitch = rows + (every * (rows + 1) - 1 <= height and not graph.is_outline)
        self.has_boxes = _has_boxes(graph, width) and 4 * every - 1 <= height
        if self.has_boxes:
            rows, self.pitch = 3, 4 + (_BOXED_PITCH * (every - 1) + 5 <= height)
        ends = [node.lane for node in graph.lit[0]] if graph.lit else [graph.focus.lane]
        room = max(1, (height + self.pitch - rows) // self.pitch)
        near = (min(ends) + max(ends) + 1) // 2 if max(ends) - min(ends) < room else None
        lanes = window(every, (graph.live or graph.focus).lane if near is None else near, room)
        widths = cache(lambda column, is_first: _widths(graph, column, lanes, is_first))
        columns = graph.columns_that_fit(width, lambda *column: sum(widths(*column)))
        sizes = [widths(column, column == columns.start) for column in columns]
        sizes = [_Widths(node + _BOX * self.has_boxes, wire) for node, wire in sizes]
        spare = max(0, width - sum(map(sum, sizes)))
        extra = min(_WIDEST_SPARE, spare // len(columns))
        self.sizes = {k: _Widths(n, w + extra) for k, (n, w) in zip(columns, sizes, strict=True)}
        margin = (spare - extra * len(columns)) // 2
        *lefts, self.right = accumulate(map(sum, self.sizes.values()), initial=margin)
        self.lefts, self.lanes, self.columns = (
            dict(zip(columns, lefts, strict=True)),
            lanes,
            columns,
        )
        self.canvas = Canvas(width, self.pitch * (len(lanes) - 1) + rows)
        self.arms: dict[tuple[int, int], Arms] = defaultdict(dict)

    def x(self, column: int) -> int:
        """Where a column's upright runs."""
        if column >= self.columns.stop:
            return self.right
        column = max(column, self.columns.start)
        return self.lefts[column] + self.sizes[column].node // 2

    def y(self, lane: int) -> int:
        return max(-1, min(self.canvas.height, 1 + self.pitch * (lane - self.lanes.start)))

    def lines(self) -> list[Prose]:
        graph, first = self.graph, self.columns.start
        shown = [(k, x) for k in self.columns for x in graph.nodes(k, self.lanes, k == first)]
        for column, node in shown:
            tail = self.lefts[column] + sum(self.sizes[column]) - 1
            self._along(node, self.x(node.end) if node.end > node.column else tail, "LIGHT")
        for column in self.columns[1:]:
            for node in graph.circuit.columns[column]:
                for source in node.sources:
                    self._upright(source, node, "LIGHT")
        for source, node in graph.lit:
            if node.column > first and source.column < self.columns.stop:
                self._along(source, self.x(node.column), "HEAVY")
                self._upright(source, node, "HEAVY")
        self._draw_wires()
        for column, node in shown:
            self._draw_node(node, column)
        return self.canvas.lines()

    def _along(self, node: Node, stop: int, weight: str) -> None:
        for x in range(self.x(node.column), stop) if node.lane in self.lanes else ():
            y = self.y(node.lane)
            self.arms[x, y]["RIGHT"] = self.arms[x + 1, y]["LEFT"] = weight

    def _upright(self, source: Node, node: Node, weight: str) -> None:
        if node.column in self.columns:
            x, (top, bottom) = self.x(node.column), sorted(map(self.y, (source.lane, node.lane)))
            for y in range(top, bottom):
                self.arms[x, y]["DOWN"] = self.arms[x, y + 1]["UP"] = weight

    def _draw_wires(self) -> None:
        """An upright passes over a wire that it does not join."""
        joins = {
            (self.x(column), self.y(source.lane))
            for column in self.columns[1:]
            for node in self.graph.circuit.columns[column]
            for source in node.sources
        }
        for (x, y), arms in self.arms.items():
            if len(arms) == 4 and (x, y) not in joins:
                arms = {"UP": arms["UP"], "DOWN": arms["DOWN"]}
            character = box_characters()[frozenset(arms.items())].translate(ROUNDED)
            if x == self.right:
                x, character = x - 1, "…"
            self.canvas.put(x, y, character, "result" if "HEAVY" in arms.values() else "soft")
        for lane in self.lanes:
            if "LEFT" in self.arms.get((self.right, self.y(lane)), ()):
                self.canvas.put(self.right - 1, self.y(lane), "…", "soft")

    def _draw_node(self, node: Node, column: int) -> None:
        graph, put, y = self.graph, self.canvas.put, self.y(node.lane)
        face, size = _face(node, column), self.sizes[column]
        left = self.lefts[column] + size.node // 2 - cell_len(face) // 2
        is_live = node is graph.focus and bool(graph.lit) and node.column == column
        put(left, y, f"[{node.sign}]" if is_live else face, "result" if is_live else "strong")
        if self.has_boxes and node.sign:
            self._box(node, left - 1, is_live)
            left, face = left - 1, f" {face} "
        start, (value, gradient, _) = self.lefts[column] + size.node, graph.labels(node)
        self._label(start, size.wire, y - 1, value)
        if graph.has_gradients:
            self._label(start, size.wire, y + 1, gradient)
        if node.sign and node.name:
            self.canvas.centre(start, size.wire - 1, y, node.name, "strong")
        for source, target in graph.lit:
            if graph.backward and source is node:
                put(left + cell_len(face), y, "◀", "result")
            elif not graph.backward and target is node and is_live:
                side = (source.lane > node.lane) - (source.lane < node.lane)
                at = (self.x(column), y + side) if side else (left - 1, y)
                put(*at, "▶▲▼"[side], "result")

    def _box(self, node: Node, left: int, is_live: bool) -> None:
        """Round an operation, with a joint wherever a wire meets it."""
        x, y, inner = self.x(node.column), self.y(node.lane), cell_len(node.sign) + 2
        tone: Tone = "result" if is_live else "soft"
        top, sides, bottom = ("┏━┓┻", "┫┣┃", "┗━┛┳") if is_live else ("╭─╮┴", "┤├│", "╰─╯┬")
        for row, (first, along, last, joint) in ((y - 1, tuple(top)), (y + 1, tuple(bottom))):
            self.canvas.put(left, row, first + along * inner + last, tone)
            if (x, row) in self.arms:
                self.canvas.put(x, row, joint, tone)
        before = sides[0] if (left - 1, y) in self.arms else sides[2]
        self.canvas.put(left, y, before + " " * inner + sides[1], tone)
        self.canvas.put(left + 2, y, node.sign, "result" if is_live else "strong")

    def _label(self, start: int, room: int, y: int, label: Span) -> None:
        """A live number is bracketed, where the brackets would hide no wire."""
        text, tone = label
        left = start + (room - cell_len(text)) // 2
        ends = (left - 1, y), (left + cell_len(text), y)
        if tone in LIVE_TONES and not any(end in self.arms for end in ends):
            left, text = left - 1, f"[{text}]"
        self.canvas.put(left, y, text, tone)
