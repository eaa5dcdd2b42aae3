"""The links between one weight or bias and the loss, for one example, each derived by sympy."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from tracer.core.decimals import WIDE, Exact, brief
from tracer.core.evaluate import Pass
from tracer.core.tree import ONE, Cell, Formula, Number, Tensor, equals, rewrite, slope
from tracer.nn.names import LOSS, Quantity, Y
from tracer.proof import ask
from tracer.proof.gradients import sweep_of
from tracer.proof.model import letter
from tracer.proof.records import Statement, Status
from tracer.proof.spelling import Spelling, engine_slope, forward_rule, mixes
from tracer.proof.sweep import Bounded, Sweep
from tracer.steps.run import Run

_SATURATED = 50  # past this score, fifty digits keep too little of a chance's gap to 0 or 1


@dataclass(frozen=True)
class Link:
    """∂reader/∂source: `derived` by sympy, and `tidy` as the engine has it, if it has a rule."""

    reader: Cell
    source: Cell
    forward: Formula
    derived: Formula
    tidy: Formula
    status: Status
    value: Decimal


class Links:
    """`stages` are the cells that the change passes through, from `start` to the loss."""

    def __init__(self, run: Run, start: Cell) -> None:
        self.run, self.network, self.start = run, run.lesson.dense, start
        self._unit = start.row if start.table.kind == "w" else start.column
        self._layer = self.network.layers[(start.table.layer or 1) - 1]
        self.example = next((k for k in range(run.examples()) if self.share(k)), 0)
        self.worked = self._alone(self.example)
        self._sweep = Sweep(self.network, self.worked, 1, [start.table])
        scores = self.worked.whole(self.network.layers[-1].table("z"))[0]
        logged = self.network.loss == "cross_entropy"
        self.saturated = logged and any(score.copy_abs() > _SATURATED for score in scores)
        self.stages = self._stages()

    def _alone(self, example: int) -> Pass[Decimal]:
        exact = self.run.exact()
        given = {
            table: rows if table.is_parameter else rows[example : example + 1] or rows
            for table, rows in exact.given.items()
        }
        worked = Pass(self.network.forward(), given, Exact())
        worked.settle(worked.sheet)
        return worked

    def _stages(self) -> list[list[Cell]]:
        stages, units = [[self.start]], range(self._unit, self._unit + 1)
        for layer in self.network.layers[self._layer.number - 1 :]:
            for table in dict.fromkeys((layer.table("z"), layer.table("a"), layer.output)):
                if table.kind == "a" and mixes(layer.activation):
                    units = range(layer.units)
                stages.append([Cell(table, 0, unit) for unit in units])
            units = range(self.network.layers[layer.number % len(self.network.layers)].units)
        return [*stages[: -1 if self.saturated else None], [Cell(LOSS)]]

    def readers(self, cell: Cell, later: list[Cell]) -> list[Cell]:
        """The cells of the next stage that this one moves; its own unit's comes first."""
        table = later[0].table
        if table.kind in ("z", LOSS.kind):
            return later
        own = cell._replace(table=table)
        mixed = table.kind == "a" and mixes(self._activation(table))
        return [own, *(other for other in later if other != own)] if mixed else [own]

    @property
    def path_count(self) -> int:
        count = 1
        for stage, later in pairwise(self.stages):
            count *= len(self.readers(stage[0], later))
        return count

    def share(self, example: int) -> Decimal:
        """The gradient of one example's own loss."""
        run = self.run
        blame = sweep_of(run)[Cell(self._layer.table("z"), example, self._unit)]
        scale = run.examples() if self.network.reduction == "mean" else 1
        source = Cell(self.network.source(self._layer), example, self.start.column)
        rate = run.exact()[source] if self.start.table.kind == "w" else ONE.value
        return Exact().dot([WIDE.multiply(blame, scale)], [rate])

    def blame(self, cell: Cell) -> Decimal:
        """∂loss/∂cell, for this example."""
        if cell.table == self.network.exit.a and self.network.loss == "cross_entropy":
            return self.link(Cell(LOSS), cell).value
        return self._sweep[cell]

    def link(self, reader: Cell, source: Cell) -> Link:
        def leaf(cell: Cell) -> Formula:
            fixed = cell.table == Y or cell.table.kind == "keep"
            return Number(self.worked[cell]) if fixed else letter(cell)

        activated = reader.table.kind == "a"
        focus = {source.column, reader.column} if activated else {source.column}
        spelling = Spelling(self.worked.shapes, leaf, focus)

        def spelt(cell: Cell) -> Formula:
            return spelling.evaluate(forward_rule(self.network, cell.table), 0, cell.column)

        forward = spelt(reader)
        (derived,) = ask.slopes((forward, letter(source)))
        tidy = derived
        status: Status = "verified"
        if activated:
            tidy = engine_slope(spelling, self._activation(reader.table), reader, source)
            outputs = (reader._replace(column=column) for column in sorted(focus))
            lines = [Statement(equals(letter(a), spelt(a)), "", "given") for a in outputs]
            lines.append(Statement(equals(slope(letter(reader), letter(source)), tidy)))
            status = ask.verify(tuple(lines))[-1].status
        value = Pass[Decimal]({}, {}, Bounded()).evaluate(self.put_in(tidy))
        return Link(reader, source, forward, derived, tidy, status, value)

    def put_in(self, formula: Formula, digits: int | None = None) -> Formula:
        """The formula with this example's numbers for its letters."""

        def number(node: Formula) -> Formula:
            if not isinstance(node, Tensor):
                return node
            value = self.worked[Quantity.parse(node.name).cell()]
            return Number(brief(value, digits) if digits else value)

        return rewrite(formula, number)

    def _activation(self, table: Tensor) -> str:
        return self.network.layers[(table.layer or 1) - 1].activation
