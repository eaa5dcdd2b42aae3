"""Lines of equal height through a grid of heights, by marching squares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tracer.content.figures import Point
from tracer.core.arrays import Array

_Corner = tuple[int, int]
_Edge = tuple[_Corner, _Corner]
# The share of the plot that lies below each line. Round a bowl, these are evenly spaced.
_SHARES = [(k / 6) ** 2 for k in range(1, 6)]


def contours(xs: Sequence[float], ys: Sequence[float], heights: Array) -> Iterator[list[Point]]:
    """`heights[i, j]` is at `xs[i]`, `ys[j]`. Lines stop where it has no value."""
    known = heights[np.isfinite(heights)]
    for level in np.unique(np.quantile(known, _SHARES)) if known.size else ():
        for line in _joined(_crossings(heights, level)):
            points = []
            for a, b in line:
                share = float((level - heights[a]) / (heights[b] - heights[a]))
                (x0, y0), (x1, y1) = ((xs[i], ys[j]) for i, j in (a, b))
                points.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
            yield points


def _crossings(heights: Array, level: float) -> dict[_Edge, list[_Edge]]:
    """Each edge of the grid that the level crosses, with those to which its line goes on."""
    above, known = (heights > level).tolist(), np.isfinite(heights).tolist()
    onward: dict[_Edge, list[_Edge]] = defaultdict(list)
    for i, j in np.ndindex(len(above) - 1, len(above[0]) - 1):
        a, b, c, d = corners = (i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)
        edges = (a, b), (b, c), (d, c), (a, d)
        crossed = [(p, q) for p, q in edges if above[p[0]][p[1]] != above[q[0]][q[1]]]
        if crossed and all(known[p][q] for p, q in corners):
            for first, second in zip(crossed[::2], crossed[1::2], strict=True):
                onward[first].append(second)
                onward[second].append(first)
    return onward


def _joined(onward: dict[_Edge, list[_Edge]]) -> Iterator[list[_Edge]]:
    """Lines with two ends first, and then the loops."""
    for start in sorted(onward, key=lambda edge: len(onward[edge])):
        line = [start]
        while onward[line[-1]]:
            line.append(onward[line[-1]].pop())
            onward[line[-1]].remove(line[-2])
        if len(line) > 1:
            yield line
