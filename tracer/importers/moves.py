"""From which cells of a tensor are read, in what order, to the plainest formula that says so."""

from __future__ import annotations

from itertools import pairwise
from math import prod

import numpy as np

from tracer.core.arrays import Array
from tracer.core.tree import Shape
from tracer.core.views import MOST_AXES

Run = tuple[int, int]  # how many cells, and how far apart


def reshaped(formula: str, old: Shape, new: Shape) -> str:
    if old == new:
        return formula
    if not new:
        return f"{formula}[{', '.join('1' * len(old))}]"
    return f"reshape({formula}, {_listed(new)})" if len(new) > 1 else f"flatten({formula})"


def regular_move(name: str, shape: Shape, picks: Array) -> str | None:
    """As a reshaping, a slice and an order of axes, if that is what the `picks` come to."""
    flat = picks.ravel()
    if len(flat) == prod(shape) and (flat == np.arange(len(flat))).all():
        return reshaped(name, shape, picks.shape)
    if (runs := _runs(flat)) is None:
        return None
    own = {prod(shape[axis:]) for axis in range(len(shape) + 1)}
    for cuts in (own, {1, prod(shape)}):
        if found := _along_axes(name, shape, int(flat[0]), runs, cuts):
            return reshaped(*found, picks.shape)
    return None


def _runs(flat: Array) -> list[Run] | None:
    """The nested loops that would count through them, outermost first."""
    runs: list[Run] = []
    while len(flat) > 1:
        gaps = np.diff(flat)
        stride, breaks = int(gaps[0]), np.flatnonzero(gaps != gaps[0])
        count = int(breaks[0]) + 1 if len(breaks) else len(flat)
        if stride < 1 or len(flat) % count or (np.diff(flat.reshape(-1, count)) != stride).any():
            return None
        runs, flat = [(count, stride), *runs], flat[::count]
    return runs


def _along_axes(
    name: str, shape: Shape, first: int, runs: list[Run], cuts: set[int]
) -> tuple[str, Shape] | None:
    """The tensor is split into axes at the `cuts`, and wherever else a run needs one."""
    strides = sorted(cuts | {stride for _, stride in runs}, reverse=True)
    if len(strides) > MOST_AXES + 1 or any(outer % inner for outer, inner in pairwise(strides)):
        return None
    sizes = {inner: outer // inner for outer, inner in pairwise(strides)}
    counts = _counts(runs, sizes)
    starts = {stride: first // stride % size for stride, size in sizes.items()}
    if counts is None or any(starts[x] + count > sizes[x] for x, count in counts.items()):
        return None
    split = tuple(sizes.values())
    indices = [_index(starts[x], counts.get(x), size) for x, size in sizes.items()]
    if split == tuple(size for size in shape if size > 1):  # axes of 1 need no reshaping
        each = iter(indices)
        split, indices = shape, [next(each) if size > 1 else "1" for size in shape]
    while indices[-1:] == [":"]:
        indices.pop()
    formula = reshaped(name, shape, split) + (f"[{', '.join(indices)}]" if indices else "")
    kept = [stride for stride in sizes if stride in counts]
    order = [kept.index(stride) for stride in counts]
    if order[:-2] == sorted(order)[:-2] and order != sorted(order):
        formula = f"transpose({formula})"
    elif order != sorted(order):
        formula = f"permute({formula}, {_listed(tuple(order))})"
    return formula, tuple(counts.values())


def _counts(runs: list[Run], sizes: dict[int, int]) -> dict[int, int] | None:
    """How many cells are read along each axis, by its stride. A run may cover several axes."""
    counts: list[tuple[int, int]] = []
    for count, stride in reversed(runs):
        while count > sizes.get(stride, count):
            if count % sizes[stride]:
                return None
            counts.append((stride, sizes[stride]))
            count, stride = count // sizes[stride], stride * sizes[stride]
        counts.append((stride, count))
    found = dict(reversed(counts))
    return found if len(found) == len(counts) and found.keys() <= sizes.keys() else None


def _index(start: int, count: int | None, size: int) -> str:
    if count is None:
        return str(start + 1)
    return ":" if count == size else f"{start + 1}:{start + count}"


def _listed(numbers: Shape) -> str:
    return ", ".join(map(str, numbers))
