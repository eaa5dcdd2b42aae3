"""The figures for a step of a layer, each drawn from the cells that the step reads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from tracer.content.blocks import LIVE_TONES, Span
from tracer.content.figures import HOLE, Bars, Equation, Figure
from tracer.core.evaluate import Pass
from tracer.core.tree import Axis, Cell, Op, Tensor, View, tensors_in
from tracer.nn.layers.attention import Attention
from tracer.nn.layers.convolution import Convolution
from tracer.nn.layers.embedding import Embedding
from tracer.nn.layers.layer import RESULT, LayerCall, Parts, part_of
from tracer.nn.layers.norms import Norm
from tracer.nn.layers.pooling import Pooling
from tracer.nn.layers.recurrent import Recurrent
from tracer.notation.typeset import inline
from tracer.pages.figures import windows
from tracer.pages.figures.matrices import MatrixView
from tracer.pages.figures.operands import Labels, Shown
from tracer.pages.figures.overviews import norm_table, unrolled
from tracer.pages.figures.pictures import bars_of
from tracer.runtime.owner import remembered
from tracer.steps.working import Step

_FARTHEST_BACK = 200  # tensors, in search of the tokens' names


def step_figures(step: Step, shown: Shown, labels: Labels) -> tuple[Figure, ...]:
    """The first has every number that the step needs."""
    worked = step.working.worked
    layer = _layer_of(worked, step.cell.table)
    if isinstance(layer, Attention):
        return _attention(step, layer, shown, labels)
    own = layer and _windowed(windows.Planes(worked, shown, step.cell, step), layer, labels)
    first = own or MatrixView(step, shown, labels=labels).figure()
    if isinstance(layer, Recurrent):
        return first, unrolled(step, _parts(layer), shown)
    if isinstance(layer, Norm) and (table := norm_table(step, _parts(layer), shown)):
        return first, table
    return first, *_share_bars(step, shown, labels)


def resting_figure(
    worked: Pass[Decimal], table: Tensor, shown: Shown, labels: Labels
) -> Equation | None:
    """Picking rows takes no steps, so its picture stands by the prose."""
    layer = _layer_of(worked, table)
    if not isinstance(layer, Embedding) or table.of:
        return None
    return _windowed(windows.Planes(worked, shown, Cell(table), None), layer, labels)


@remembered(32)
def _parts(layer: LayerCall) -> Parts:
    return layer.lowered()


def _layer_of(worked: Pass[Decimal], table: Tensor) -> LayerCall | None:
    """The layer that makes this tensor or, going back, that the blame comes out of."""
    if table.phase == "update" or table not in worked.sheet:
        return None
    if (part := part_of(table)) and not (table.of and part.kind == RESULT):
        return part.layer
    blames = (part_of(x) for x in worked.links.sources[table] if x.of)
    return next((x.layer for x in blames if x and table.of in x.layer.inputs), None)


def _windowed(planes: windows.Planes, layer: LayerCall, labels: Labels) -> Equation | None:
    """Blame that also arrives by another path is more than these pictures show."""
    result, table = _parts(layer).result, planes.cell.table
    blames = {x for x in planes.worked.links.sources[table] if x.of}
    if table.of and (blames != {result.gradient} or layer.inputs.count(table.of) != 1):
        return None
    match layer:
        case Convolution():
            return windows.convolution(planes, layer, result)
        case Pooling():
            return windows.pooling(planes, layer, result)
        case Embedding():
            return windows.embedding(planes, layer, result, labels)
    return None


def _attention(step: Step, layer: Attention, shown: Shown, labels: Labels) -> tuple[Figure, ...]:
    """The usual matrices, with tokens along the sides of the grid and the mask over it."""
    worked, queries = step.working.worked, layer.grid[-2]
    result = _parts(layer).result
    asking = _tokens(worked, [*tensors_in(layer.queries.formula), result], queries, labels)
    asked = _tokens(worked, [*tensors_in(layer.keys.formula), result], layer.grid[-1], labels)

    def is_own(table: Tensor) -> bool:
        return bool((part := part_of(table)) and part.layer is layer and part.kind != "root")

    def is_grid(table: Tensor) -> bool:
        return is_own(table) and (table.of or table) != result and table.shape == layer.grid

    def names(table: Tensor, axis: int) -> Callable[[int], str] | None:
        if axis:
            return asked if is_grid(table) else labels(table, axis)
        if is_own(table) or (table.of or table) in tensors_in(layer.queries.formula):
            return lambda row: asking(row % queries)
        return labels(table, axis)

    def masked(cell: Cell) -> Span:
        span = shown(cell)
        is_hidden = is_grid(cell.table) and layer.hides(cell.row, cell.column)
        return Span(HOLE, "soft") if is_hidden and span.tone not in LIVE_TONES else span

    figure = MatrixView(step, masked, labels=names).figure()
    if layer.causal and any(
        map(is_grid, (step.cell.table, *worked.links.sources[step.cell.table]))
    ):
        figure = replace(figure, title=f"{figure.title}, mask {HOLE}")
    return figure, *_share_bars(step, masked, names)


def _share_bars(step: Step, shown: Shown, labels: Labels) -> tuple[Bars, ...]:
    """The row of a softmax that the step is sharing out."""
    table, row, _ = step.cell
    worked = step.working.worked
    rule = worked.sheet[table]
    rule = (
        rule.sources[0] if isinstance(rule, View) and rule.layout == worked.shapes[table] else rule
    )
    if not (isinstance(rule, Op) and rule.role == "softmax_share"):
        return ()
    name, whose = labels(table, 1) or (lambda k: str(k + 1)), labels(table, 0)
    title = inline(table) + (f"  {whose(row)}" if whose else "")
    shares = worked.line(table, Axis.ACROSS, row)
    return (
        bars_of(title, shares, name, lambda k: shown(Cell(table, row, k)), live=step.cell.column),
    )


def _tokens(
    worked: Pass[Decimal], start: list[Tensor], count: int, labels: Labels
) -> Callable[[int], str]:
    """The nearest labels that an author gave to so many rows, or to the rows that were picked."""
    waiting = list(start)
    for _, table in zip(range(_FARTHEST_BACK), waiting, strict=False):
        if (table.shape or ())[-2:-1] != (count,):
            continue
        if name := labels(table, 0):
            return name
        part = part_of(table)
        if part and isinstance(part.layer, Embedding) and (rows := part.layer.rows):
            word = labels(part.layer.inputs[0], 0)
            if word:
                return [word(row) for row in rows].__getitem__
        if table in worked.sheet:
            waiting += [x for x in worked.links.sources[table] if x not in waiting]
    return lambda k: f"t{k + 1}"
