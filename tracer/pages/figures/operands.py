"""The tensors that a step reads, seen through any views of them, as grids."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from math import prod

from tracer.content.blocks import Span
from tracer.content.figures import HOLE, Final, Grid
from tracer.core.evaluate import Pass, viewed
from tracer.core.shapes import shape_of
from tracer.core.tree import Cell, Formula, Layout, Tensor, Transpose, View
from tracer.nn.names import indices_of
from tracer.notation.typeset import inline
from tracer.steps.working import Step

Shown = Callable[[Cell], Span]
Labels = Callable[[Tensor, int], Callable[[int], str] | None]  # a table's names along an axis
Place = tuple[int, int]

NEAR = 8  # lines of a working
_MOST_SEARCHED = 5000  # cells of a view


def home_of(view: Formula, row: int, column: int, shapes: Mapping[Tensor, Layout]) -> Cell | None:
    """The tensor's cell that stands at this place, unless it is padding."""
    match view:
        case Tensor():
            return Cell(view, row, column)
        case Transpose(of):
            return home_of(of, column, row, shapes)
    assert isinstance(view, View)
    found = viewed(view, row, column, shapes)
    return found and home_of(*found, shapes)


def place_of(view: Formula, cell: Cell, shapes: Mapping[Tensor, Layout]) -> Place | None:
    """The first place that shows this cell."""
    match view:
        case Tensor():
            return cell[1:] if cell.table == view else None
        case Transpose(of):
            return (at := place_of(of, cell, shapes)) and at[::-1]
    assert isinstance(view, View)
    first, picks = 0, view.picks
    for source in view.sources if isinstance(picks, range) or len(picks) <= _MOST_SEARCHED else ():
        layout = shape_of(source, shapes)
        if (at := place_of(source, cell, shapes)) and first + at[0] * layout[1] + at[1] in picks:
            return divmod(picks.index(first + at[0] * layout[1] + at[1]), view.layout[1])
        first += prod(layout)
    return None


def cells_near(step: Step) -> Iterator[Cell]:
    """Those that it reads, then those of the steps just before it, and then just after."""
    back = range(step.line, max(-1, step.line - NEAR), -1)
    for line in (*back, *range(step.line + 1, min(len(step.working), step.line + NEAR))):
        yield from (x.cell for x in reversed(step.working[line].operands) if x.cell)


def grid_of(
    title: str,
    shape: Layout,
    home: Callable[[int, int], Cell | None],
    shown: Shown,
    worked: Pass[Decimal],
) -> Grid:
    """A matrix of the cells that `home` finds."""

    def cell(row: int, column: int) -> Span:
        return shown(at) if (at := home(row, column)) else Span(HOLE, "soft")

    def number(row: int, column: int) -> Decimal:
        return worked[at] if (at := home(row, column)) else Decimal(0)

    # Views are made afresh for each step, so one is known by the cells that it shows.
    marks = (home(k * (shape[0] - 1) // 3, k * k * (shape[1] - 1) // 9) for k in range(4))
    final = Final((worked, title, shape, *marks, home(0, shape[1] - 1)), number)
    return Grid(title, shape, cell, final=final, is_matrix=True)


def stressed(grid: Grid) -> Grid:
    """The cells that its sum runs over stand out from the rest."""
    if not (summed := set(grid.read) if grid.along is None else grid.summed):
        return grid

    def cell(row: int, column: int) -> Span:
        span = grid.cell(row, column)
        if span.tone != "plain":
            return span
        return span._replace(tone="strong" if (row, column) in summed else "soft")

    return replace(grid, cell=cell)


def named_block(
    name: str,
    labels: Labels,
    shapes: Mapping[Tensor, Layout],
    shape: Layout,
    home: Callable[[int, int], Cell | None],
) -> tuple[str, Callable[[int], str] | None, Callable[[int], str] | None]:
    """A view that is a block of one matrix is named as one, and has that matrix's labels."""
    first, last = home(0, 0), home(shape[0] - 1, shape[1] - 1)
    if not (first and last and first.table == last.table):
        return name, None, None
    spans = range(first.row, last.row + 1), range(first.column, last.column + 1)
    is_turned = (second := home(0, 1) if shape[1] > 1 else None) and second.row != first.row
    turn = -1 if is_turned else 1
    if tuple(map(len, spans))[::turn] != shape or home(shape[0] - 1, 0) not in (
        Cell(first.table, last.row, first.column),
        Cell(first.table, first.row, last.column),
    ):
        return name, None, None
    sizes = shapes[first.table]
    sides = (labels(first.table, axis) for axis in (0, 1))
    down, across = [
        x and partial(counted_from, x, s.start) for x, s in zip(sides, spans, strict=True)
    ][::turn]
    return (
        inline(first.table) + _slice(first.table, spans, sizes) + "ᵀ" * bool(is_turned),
        down,
        across,
    )


def counted_from(name: Callable[[int], str], first: int, index: int) -> str:
    return name(first + index)


def _slice(table: Tensor, spans: Sequence[range], sizes: Layout) -> str:
    """As an author would index it."""

    def written(span: range, size: int) -> str:
        if len(span) == size:
            return ":"
        return f"{span.start + 1}:{span.stop}" if len(span) > 1 else str(span.stop)

    indices = [written(*each) for each in zip(spans, sizes, strict=True)]
    if (axes := table.shape or sizes) and len(axes) > 2:
        indices[0] = ",".join(map(str, indices_of(axes, spans[0].start, 0)[:-2]))
        return f"[{indices[0]}]" if len(spans[0]) == axes[-2] else ""
    inner = ",".join(indices[-len(axes) :]).removesuffix(",:")
    return "" if inner == ":" else f"[{inner}]"
