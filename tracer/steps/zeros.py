"""Runs of steps that only multiply by zero, which the paper can fold into one line."""

from __future__ import annotations

from collections.abc import Callable

from tracer.core.tree import Cell, Dot, nodes
from tracer.steps.stretch import Stretch

_LONGEST_SEARCH = 2000  # cells or pairs each way, so that finding a run never holds up a key


def zero_run(stretch: Stretch, index: int) -> range | None:
    """The run of two or more such steps that holds this one."""
    cell, line = stretch.locate(index)
    if cell.table.kind == "dw":
        run = _dead_weights(stretch, cell)
    elif stretch.workings.of(cell)[line].term is not None:
        run = _dead_pairs(stretch, cell, line)
    else:
        return None
    return run if len(run) > 1 and index in run else None


def _spread(at: int, count: int, is_dead: Callable[[int], bool]) -> range:
    if not is_dead(at):
        return range(0)
    floor = at - at % _LONGEST_SEARCH
    first = next((k + 1 for k in range(at, floor - 1, -1) if not is_dead(k)), floor)
    ceiling = min(count, floor + _LONGEST_SEARCH)
    return range(first, next((k for k in range(at, ceiling) if not is_dead(k)), ceiling))


def _dead_weights(stretch: Stretch, cell: Cell) -> range:
    dot = next(node for node in nodes(stretch.worked.sheet[cell.table]) if isinstance(node, Dot))

    def is_dead(source: int) -> bool:
        blames, inputs = stretch.worked.pairs(dot, cell.row, source)
        return not any(a and b for a, b in zip(blames, inputs, strict=True))

    is_blameless = not any(stretch.worked.pairs(dot, cell.row, cell.column)[0])
    dead = range(stretch.inputs) if is_blameless else _spread(cell.column, stretch.inputs, is_dead)
    if not dead:
        return dead
    first, last = (stretch.lines_of(cell._replace(column=k)) for k in (dead[0], dead[-1]))
    return range(first.start, last.stop)


def _dead_pairs(stretch: Stretch, cell: Cell, line: int) -> range:
    """Products with a zero, and the lines that add them. The line that ends a cell stays."""
    dots = stretch.workings.of(cell).dots
    first = max(start for start in dots if start <= line)
    left, right = dots[first]
    if not (
        dead := _spread((line - first + 1) // 2, len(left), lambda k: not (left[k] and right[k]))
    ):
        return dead
    lines = stretch.lines_of(cell)
    return lines[first:-1][max(0, 2 * dead[0] - 1) : 2 * dead[-1] + 1]
