"""A model as a circuit. Each value runs along a lane of its own until its last use."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from tracer.content.blocks import Span
from tracer.core.tree import Tensor

_NEVER = 10**9


@dataclass(eq=False)
class Node:
    """An operation and the wire that leaves it. A given number has no `sign`, only a `name`."""

    tensor: Tensor
    sign: str
    name: str
    sources: tuple[Node, ...] = field(default=(), repr=False)
    column: int = -1
    lane: int = -1
    end: int = -1  # the last column that reads it


Edge = tuple[Node, Node]  # from a source to an operation that reads it


class Circuit:
    """Operations are placed in the order of the working, and a given number at its first use."""

    def __init__(self, operations: Sequence[Node]) -> None:
        self.columns: list[list[Node]] = []
        self.lanes: list[list[Node]] = []
        self._uses_left = Counter(source for node in operations for source in node.sources)
        self._free_from: list[int] = []
        self._taken: dict[int, list[range]] = defaultdict(list)  # lanes, by a node or its upright
        column = 0
        for node in operations:
            first = max([column, *(max(0, source.column) + 1 for source in node.sources)])
            # Waiting one column for a lane keeps the picture flat.
            may_wait = any(source.column >= 0 for source in node.sources)
            tries = [(first, False), (first + 1, False)] if may_wait else []
            if not any(self._place(node, *attempt) for attempt in tries):
                next(c for c in count(first) if self._place(node, c, may_grow=True))
            column = node.column

    def wire(self, column: int, lane: int) -> Node | None:
        """The value that is in this lane as it leaves this column."""
        nodes = self.lanes[lane]
        if not (found := bisect_right(nodes, column, key=lambda node: node.column)):
            return None
        node = nodes[found - 1]
        return node if node.column == column or column < node.end else None

    def _place(self, node: Node, column: int, may_grow: bool) -> bool:
        lanes = {source: source.lane for source in node.sources if source.column >= 0}
        anchor, new = min(lanes.values(), default=0), count(len(self.lanes))

        def free(at: int) -> int:
            spare = (k for k, since in enumerate(self._free_from) if since <= at)
            usable = (k for k in spare if k not in lanes.values() and self._is_clear(at, k, k))
            nearest = min(usable, key=lambda k: abs(k - anchor), default=None)
            return next(new) if nearest is None else nearest

        for source in node.sources:
            if source not in lanes:
                lanes[source] = free(column - 1)
        spent = (x for x in node.sources if self._uses_left[x] == 1 and x.end < column)
        heir = next(spent, None)
        lanes[node] = lanes[heir] if heir else free(column)
        low, high = min(lanes.values()), max(lanes.values())
        if (high >= len(self.lanes) and not may_grow) or not self._is_clear(column, low, high):
            return False
        self._taken[column].append(range(low, high + 1))
        for source in node.sources:
            if source.column < 0:
                self._put(source, column - 1, lanes[source])
                self._taken[column - 1].append(range(source.lane, source.lane + 1))
            source.end = max(source.end, column)
            self._uses_left[source] -= 1
            if not self._uses_left[source]:
                self._free_from[source.lane] = source.end + 1
        self._put(node, column, lanes[node])
        return True

    def _is_clear(self, column: int, low: int, high: int) -> bool:
        return all(high < lanes.start or lanes.stop <= low for lanes in self._taken[column])

    def _put(self, node: Node, column: int, lane: int) -> None:
        node.column, node.lane, node.end = column, lane, column
        while len(self.columns) <= column:
            self.columns.append([])
        while len(self.lanes) <= lane:
            self.lanes.append([])
            self._free_from.append(0)
        self.columns[column].append(node)
        self.lanes[lane].append(node)
        self._free_from[lane] = _NEVER if self._uses_left[node] else column + 1


class Labels(NamedTuple):
    """What stands on a wire. `room` is the characters that they will need once worked out."""

    value: Span
    gradient: Span
    room: int


@dataclass(frozen=True)
class GraphFigure:
    """A circuit at one step. Its wires are labelled on request, so that it can be windowed."""

    circuit: Circuit
    labels: Callable[[Node], Labels]
    focus: Node
    has_gradients: bool = False
    live: Node | None = None
    lit: tuple[Edge, ...] = ()
    backward: bool = False
    title: str = ""
    legend: str = ""
    is_outline: bool = False  # it has shapes, and the numbers are in other figures

    def nodes(self, column: int, lanes: range, is_first: bool) -> Iterator[Node]:
        """A window's first column has every wire that comes in from the left, too."""
        for lane in lanes:
            node = self.circuit.wire(column, lane)
            if node and (is_first or node.column == column):
                yield node

    def columns_that_fit(self, room: float, width: Callable[[int, bool], float]) -> range:
        """Around the focus. `width` takes a column, and whether it is the window's first."""
        first, stop = max(0, self.focus.column - 1), self.focus.column + 1

        def fits(first: int, stop: int) -> bool:
            if first < 0 or stop > len(self.circuit.columns):
                return False
            return sum(width(column, column == first) for column in range(first, stop)) <= room

        while True:
            if grew := fits(first, stop + 1):
                stop += 1
            if fits(first - 1, stop):
                first -= 1
            elif not grew:
                return range(first, stop)
