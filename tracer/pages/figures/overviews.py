"""Where a step stands in its layer: among the time steps, or in the working of a norm's group."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from math import prod

from tracer.content.blocks import Span
from tracer.content.figures import Grid, Unrolled, window
from tracer.core.evaluate import Pass
from tracer.core.tree import Cell, Tensor, layout_of, tensors_in
from tracer.nn.layers.layer import RESULT, Parts, part_of
from tracer.nn.layers.norms import Norm
from tracer.nn.layers.recurrent import LSTM, Recurrent
from tracer.notation.typeset import inline
from tracer.pages.figures.operands import Shown, cells_near, grid_of, home_of, place_of
from tracer.steps.working import Step

_MOST_INPUTS, _MOST_UNITS = 3, 2
Row = tuple[str, Callable[[int], Cell | None]]  # its name, and its cell in each column


def _table(
    title: str, rows: Sequence[Row], columns: int, shown: Shown, worked: Pass[Decimal]
) -> Grid:
    def tinted(cell: Cell) -> Span:
        span = shown(cell)
        return span._replace(tone="gradient") if cell.table.of and span.tone == "plain" else span

    grid = grid_of(title, (len(rows), columns), lambda r, c: rows[r][1](c), tinted, worked)
    return replace(grid, row_name=lambda row: rows[row][0], is_matrix=False)


def unrolled(step: Step, parts: Parts, shown: Shown) -> Unrolled:
    """An LSTM has too many results to show for more than the live unit."""
    layer, worked = parts.layer, step.working.worked
    assert isinstance(layer, Recurrent)
    own = (
        x for x in (step.cell, *cells_near(step)) if (p := part_of(x.table)) and p.layer is layer
    )
    timed = ((x, part.step) for x in own if (part := part_of(x.table)) and part.step is not None)
    (_, example, column), now = next(timed, (Cell(parts.result), 0))
    is_lstm = isinstance(layer, LSTM)
    units = window(layer.units, column % layer.units, 1 if is_lstm else _MOST_UNITS)

    def name(symbol: str, index: int, count: int) -> str:
        return symbol + f"[{index + 1}]" * (count > 1)

    def given(k: int) -> Row:
        first = example * layer.steps
        label = name("x", k, layer.x.shape[-1])
        return label, lambda t: home_of(layer.x.formula, first + t, k, worked.shapes)

    def result(kind: str, unit: int, is_blame: bool = False) -> Row:
        def cell(t: int) -> Cell:
            tensor = parts.tensors[kind, t]
            return Cell(tensor.gradient if is_blame else tensor, example, unit)

        return name("d" * is_blame + kind, unit, layer.units), cell

    inputs = [given(k) for k in range(min(_MOST_INPUTS, layer.x.shape[-1]))]
    kinds, carried = ("ifgoch", "ch") if is_lstm else ("zh", "h")
    inside = [(kind, unit) for kind in kinds for unit in units]
    rows = [*inputs, *(result(*each) for each in inside)]
    if step.cell.table.phase == "backward":
        blames = (result(kind, unit, True) for kind in carried[::-1] for unit in units)
        rows += [row for row in blames if (last := row[1](layer.steps - 1)) and last in worked]
    grid = _table(f"{inline(parts.result)}  through time", rows, layer.steps, shown, worked)
    return Unrolled(
        replace(grid, column_name=lambda t: f"step {t + 1}", focus=(len(rows) - 1, now)),
        range(len(inputs), len(inputs) + len(inside)),
        tuple(k for k, (kind, _) in enumerate(inside, len(inputs)) if kind in carried),
    )


def norm_table(step: Step, parts: Parts, shown: Shown) -> Grid | None:
    """The cells that share a mean, with each stage of their working in a row."""
    layer, worked, table = parts.layer, step.working.worked, step.cell.table
    assert isinstance(layer, Norm)
    shape, part = layer.x.shape, part_of(table)
    width, inner = layout_of(shape)[1], prod(shape[2:])
    groups = layer.x.size // layer.count
    position = step.cell.row * worked.shapes[table][1] + step.cell.column
    if not (part and part.layer is layer):
        at = place_of(layer.x.formula, step.cell._replace(table=table.of or table), worked.shapes)
        if not at:
            return None
        position = at[0] * width + at[1]
    if part and part.layer is layer and part.kind in ("mean", "variance", "spread"):
        group, live = position, 0
    elif layer.by_channel:
        example, rest = divmod(position, groups * inner)
        group, live = rest // inner, example * inner + rest % inner
    else:
        group, live = divmod(position, width)

    def place(k: int) -> tuple[int, int]:
        if not layer.by_channel:
            return group, k
        return divmod((k // inner * groups + group) * inner + k % inner, width)

    def row(name: str, tensor: Tensor) -> Row:
        if tensor.shape == shape:
            return name, lambda k: Cell(tensor, *place(k))
        return name, lambda _: Cell(tensor, *divmod(group, worked.shapes[tensor][1]))

    def shared(cell: Cell) -> Span:
        span = shown(cell)
        return span if cell.table.shape == shape else span._replace(tone="soft")

    stages = {kind: parts.tensors[kind, None] for kind in layer.kinds}
    stages[inline(parts.result)] = parts.tensors[RESULT, None]
    source = inline(layer.x.formula)
    rows = [(source, lambda k: home_of(layer.x.formula, *place(k), worked.shapes))]
    rows += [row(*stage) for stage in stages.items()]
    if table.phase == "backward":
        back = [*reversed(stages.items()), *((source, x) for x in tensors_in(layer.x.formula)[:1])]
        wanted = ((name, x.gradient) for name, x in back if x.shape == shape)
        rows += [row(f"d{name}", x) for name, x in wanted if x in worked.shapes]
    what = ("Channel" if len(shape) > 2 else "Column") if layer.by_channel else "Row"
    title = f"{what} {group + 1} of {source}" if groups > 1 else source
    # Without a size in its title, a clipped table would give its own, and not the source's.
    title += "  " + "×".join(map(str, shape if len(shape) > 1 else (1, *shape)))
    return replace(_table(title, rows, layer.count, shared, worked), focus=(0, live))
