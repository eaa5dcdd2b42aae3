"""The order in which a pass is written: forward, loss, backward, update."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from tracer.core.evaluate import Pass
from tracer.core.tree import Tensor, is_view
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
    workings, stretches = Workings(worked), list[Stretch]()
    for phase in (phase for phase in PHASES if phase in phases):
        tables = [x for x in worked.sheet if x.phase == phase and _is_written(x, worked, needed)]
        in_order = _by_unit if run.lesson.layers else _one_by_one
        stretches += filter(None, in_order(workings, tables, phase, update))
    return stretches


def _is_written(tensor: Tensor, worked: Pass[Decimal], needed: Collection[Tensor]) -> bool:
    if tensor.phase == "backward":
        return tensor in needed
    return tensor.layer is not None or not is_view(worked.sheet[tensor])


def _one_by_one(
    workings: Workings, tables: Sequence[Tensor], phase: str, update: int
) -> Iterator[Stretch]:
    for table in tables:
        for row in range(workings.worked.shapes[table][0]):
            yield Stretch(workings, [table], row, phase, update)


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
