"""The order in which a pass is written: forward, loss, backward, update."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from tracer.core.tree import Tensor
from tracer.nn.names import DX, is_parameter
from tracer.steps.run import Run
from tracer.steps.stretch import Stretch, Workings

PHASES = ("forward", "loss", "backward", "update")


def trace(
    run: Run, update: int = 0, phases: Collection[str] = PHASES, also: Collection[Tensor] = ()
) -> list[Stretch]:
    """The stretches of one update. Slopes that no weight needs are left out, unless in `also`."""
    network, examples = run.network, run.examples(update)
    tables = {"forward": list(network.forward())}
    if network.loss:
        needless = {DX} if network.loss != "output" else set()
        if network.loss_rule.shortcut:
            needless.add(network.layers[-1].table("da"))
        backward = network.backward(examples)
        tables["loss"] = list(network.losses(examples))
        tables["backward"] = [t for t in backward if t not in needless or t in also]
        tables["update"] = list(network.update(run.lesson.training))
    workings = Workings(run.written(update))
    return [
        stretch
        for phase, in_order in tables.items()
        if phase in phases
        for stretch in _stretches(workings, in_order, phase, update)
        if stretch
    ]


def _stretches(
    workings: Workings, tables: Sequence[Tensor], phase: str, update: int
) -> Iterator[Stretch]:
    """Neighbouring tables of one shape go unit by unit together, and one example at a time."""
    shapes = workings.worked.shapes

    def rows(table: Tensor) -> int | None:
        return None if is_parameter(table) else shapes[table][0]

    def kin(table: Tensor) -> object:
        return table.layer, None if is_parameter(table) else shapes[table]

    for count, neighbours in groupby(tables, rows):
        groups = [list(group) for _, group in groupby(neighbours, kin)]
        for row in range(count) if count else [None]:
            for group in groups:
                yield Stretch(workings, group, row, phase, update)
