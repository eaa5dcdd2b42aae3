"""The order in which a pass is written: forward, loss, backward, update."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from tracer.core.evaluate import Pass
from tracer.core.tree import Tensor, is_view
from tracer.nn.layers.layer import RESULT, LayerCall, part_of
from tracer.steps.run import Run
from tracer.steps.stretch import Stretch, Workings

PHASES = ("forward", "loss", "backward", "update")


def trace(
    run: Run, update: int = 0, phases: Collection[str] = PHASES, also: Collection[Tensor] = ()
) -> list[Stretch]:
    """The stretches of one update. Slopes that no weight needs are left out, unless in `also`."""
    worked, network = run.written(update), run.network
    wanted = {tensor for tensor in worked.sheet if tensor.phase == "backward"}
    if network.parameters and network.loss != "output":
        wanted = {*(parameter.gradient for parameter in network.parameters), *also}
    needed = {*wanted, *worked.links.behind(*wanted)}
    has_layers = any(tensor.origin for tensor in worked.sheet)

    def is_written(tensor: Tensor) -> bool:
        if tensor.phase == "backward" and tensor not in needed:
            return False
        is_copy = tensor.layer is None and is_view(worked.sheet[tensor])
        return not is_copy or _is_worth_copying(tensor, worked, also, has_layers)

    workings, stretches = Workings(worked), list[Stretch]()
    in_order = _by_unit if run.lesson.layers else _one_by_one
    if run.lesson.model and run.lesson.follows_table_rule:
        in_order = _whole_tables
    for phase in (phase for phase in PHASES if phase in phases):
        tables = [x for x in worked.sheet if x.phase == phase and is_written(x)]
        tables = _layer_by_layer(tables) if has_layers and phase == "backward" else tables
        stretches += filter(None, in_order(workings, tables, phase, update))
    return stretches


def _is_worth_copying(
    tensor: Tensor, worked: Pass[Decimal], asked: Collection[Tensor], has_layers: bool
) -> bool:
    """Cells that only move have no lines, unless they are asked for or the move is the lesson."""
    part = part_of(tensor)
    if tensor in asked:
        return True
    if not tensor.of:
        return part is not None and not part.layer.kinds
    is_by_addition = isinstance(worked.sheet[tensor], Tensor) and not (part and part.kind != RESULT)
    return not has_layers or tensor.is_parameter or is_by_addition


def _layer_by_layer(gradients: list[Tensor]) -> list[Tensor]:
    """A weight's gradient waits until the blame has gone back through all of its layer."""
    done: dict[LayerCall, int] = {
        part.layer: k for k, tensor in enumerate(gradients) if (part := part_of(tensor))
    }
    waits = {x.gradient: k + 1 for layer, k in done.items() for x in layer.inputs if x.is_parameter}
    turns = {tensor: max(k, waits.get(tensor, 0) - 0.5) for k, tensor in enumerate(gradients)}
    return sorted(gradients, key=turns.__getitem__)


def _one_by_one(
    workings: Workings, tables: Sequence[Tensor], phase: str, update: int
) -> Iterator[Stretch]:
    for table in tables:
        for row in range(workings.worked.shapes[table][0]):
            yield Stretch(workings, [table], row, phase, update)


def _whole_tables(
    workings: Workings, tables: Sequence[Tensor], phase: str, update: int
) -> Iterator[Stretch]:
    from tracer.steps.whole_table import WholeTable  # numpy

    return (WholeTable(workings, table, phase, update) for table in tables)


def _by_unit(
    workings: Workings, tables: Sequence[Tensor], phase: str, update: int
) -> Iterator[Stretch]:
    """Neighbouring tables of one shape go unit by unit together, and one example at a time."""
    shapes = workings.worked.shapes

    def rows(table: Tensor) -> int | None:
        return None if table.is_parameter else shapes[table][0]

    def kin(table: Tensor) -> object:
        return table.layer, None if table.is_parameter else shapes[table]

    for count, neighbours in groupby(tables, rows):
        groups = [list(group) for _, group in groupby(neighbours, kin)]
        for row in range(count) if count else [None]:
            for group in groups:
                yield Stretch(workings, group, row, phase, update)
