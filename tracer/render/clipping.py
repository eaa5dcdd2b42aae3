"""Points as shares of a plot's axes, from 0 to 1, and lines cut to that frame."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from tracer.content.figures import Point

_FARTHEST = 1e12  # in frames; past this a float cannot say where a line crosses the frame


def share_of(value: float, bounds: Point) -> float:
    """Halved first, so that the widest span does not overflow."""
    return (value / 2 - bounds[0] / 2) / (bounds[1] / 2 - bounds[0] / 2)


def is_inside(share: Point) -> bool:
    return -1e-9 <= share[0] <= 1 + 1e-9 and -1e-9 <= share[1] <= 1 + 1e-9


def within_the_axes(shares: list[Point]) -> Iterator[list[Point]]:
    """The stretches of a curve that lie inside the frame, cut where they cross it."""
    run: list[Point] = []
    for start, end in pairwise(shares):
        if run and is_inside(end):
            run.append(end)
            continue
        enters, leaves = 0.0, 1.0
        for a, b in zip(start, end, strict=True):
            if not abs(b - a) < _FARTHEST:
                leaves = -1.0
            elif a != b:
                low, high = sorted((-a / (b - a), (1 - a) / (b - a)))
                enters, leaves = max(enters, low), min(leaves, high)
            elif not 0 <= a <= 1:
                leaves = -1.0
        if enters <= leaves:
            (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
            run = run or [(x + enters * dx, y + enters * dy)]
            run.append((x + leaves * dx, y + leaves * dy))
        if run and leaves < 1:
            yield run
            run = []
    if run:
        yield run
