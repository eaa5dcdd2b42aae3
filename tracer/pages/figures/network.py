"""The picture of the network and a layer's grid of weights, lit for one step."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

from tracer.content.blocks import OPERAND_TONES, Span, Tone
from tracer.content.figures import Figure, Grid
from tracer.content.network import Column, Picture
from tracer.core.evaluate import Pass
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Tensor
from tracer.nn.names import X, built_in
from tracer.nn.network import Dense, Network
from tracer.notation.typeset import inline
from tracer.steps.wording import Wording
from tracer.steps.working import Step

if TYPE_CHECKING:
    from tracer.pages.figures.model import ModelPicture

_ACTIVATION_WORDS = {"relu": "{bend}", "leaky_relu": "leaky", "sigmoid": "{S-curve}"}


def tones_of(step: Step) -> dict[Cell, Tone]:
    """The cells that a step reads and writes."""
    read = zip(step.operands, OPERAND_TONES, strict=False)
    return {operand.cell: tone for operand, tone in read if operand.cell} | {step.cell: "result"}


@dataclass(frozen=True)
class Moment:
    """A pass, part of the way through. `known` says which cells have been worked out."""

    wording: Wording
    worked: Pass[Decimal]
    known: Callable[[Cell], bool] = lambda cell: False
    step: Step | None = None
    example: int = 0
    phase: str = "forward"
    tones: Mapping[Cell, Tone] = field(default_factory=dict)
    resting: int = 1  # the layer on show when there is no step; 0 is the last
    model: ModelPicture | None = None  # in place of the layers' picture
    resting_at: Tensor | None = None  # in the model, when there is no step

    @property
    def network(self) -> Network:
        return self.wording.lesson.dense

    def shown(self, cell: Cell) -> Span:
        """A cell's value, if the reader may see it yet."""
        tone = self.tones.get(cell, "plain")
        if cell.table in self.worked.given or self.known(cell):
            return Span(pretty(self.worked[cell]), tone)
        return Span("?", "soft") if tone == "plain" else Span("…", tone)

    def figures(self) -> tuple[Figure, ...]:
        if self.model:
            return self.model.figures(self.shown, self.tones, self.step, self.resting_at)
        layer, unit, source = self.focus
        grids = [self.weights(layer, unit, source)]
        if self.phase == "backward" and self.step and self.step.cell.table.is_parameter:
            grids.insert(0, self.weights(layer, unit, source, "d"))
        return self.picture(), *grids

    def neighbours(self) -> Iterator[Grid]:
        """The other layers' weights, nearest first, for where there is room."""
        if self.model:
            return iter(())
        live = self.focus[0]
        others = sorted(self.network.layers, key=lambda layer: abs(layer.number - live.number))
        return map(self.weights, others[1:])

    @property
    def focus(self) -> tuple[Dense, int, int | None]:
        """The layer and unit at work, and the input on its live wire."""
        layers, step = self.network.layers, self.step
        if not step:
            return layers[self.resting - 1], 0, None
        table, row, column = step.cell
        if step.term is not None and table.kind in ("da", "dh", "dx"):
            return layers[table.layer or 0], step.term, column
        if not table.layer:
            return layers[-1], 0, None
        if table.is_parameter and table.kind.endswith("w"):
            return layers[table.layer - 1], row, column
        return layers[table.layer - 1], column, step.term if table.kind == "z" else None

    def picture(self) -> Picture:
        wording, network = self.wording, self.network
        live, unit, source = self.focus
        inputs = Column(
            wording.say("{patient}"),
            f"no. {self.example + 1}" if self.worked.shapes[X][0] > 1 else "",
            network.layers[0].inputs,
            lambda k: wording.input_name(k) if wording.lesson.input_names else "",
            lambda k: self._node(0, k),
            (source or 0) if live.number == 1 else 0,
        )
        focus = {live.number: unit, live.number - 1: source or 0}
        columns = [self._column(layer, focus.get(layer.number, 0)) for layer in network.layers]
        wire = (live.number, source, unit)
        return Picture(
            (inputs, *columns), lambda *w: w == wire, self.phase == "backward", live.number
        )

    def _column(self, layer: Dense, focus: int) -> Column:
        wording, lesson = self.wording, self.wording.lesson
        is_named = layer.number == len(lesson.layers) and (lesson.output_names or lesson.classes)
        return Column(
            wording.say("{room} {n}", n=layer.number),
            wording.say(_ACTIVATION_WORDS.get(layer.activation, layer.activation)),
            layer.units,
            lambda k: wording.output_name(k) if is_named else "",
            lambda k: self._node(layer.number, k),
            focus,
        )

    def _node(self, layer: int, unit: int) -> Span:
        """Whichever of a unit's numbers is in use; else its blame going back, or its output."""
        kinds = ["h", "a", "e", "z"] if layer else ["x"]
        if self.phase == "backward":
            kinds = [*(["dz", "da", "dh"] if layer else ["dx"]), *kinds]
        cells = [Cell(built_in(kind, layer), self.example, unit) for kind in kinds]
        cells = [cell for cell in cells if cell in self.worked]
        lit = (cell for cell in cells if cell in self.tones)
        known = (cell for cell in cells if self.known(cell))
        cell = next(lit, None) or next(known, cells[-1])
        text, tone = self.shown(cell)
        is_blame = cell.table.phase == "backward"
        if self.phase == "backward" and tone == "plain" and not is_blame:
            tone = "soft"
        return Span("∂" * is_blame + text, tone)

    def weights(
        self, layer: Dense, unit: int = 0, source: int | None = 0, prefix: str = ""
    ) -> Grid:
        """A row for each unit, with its bias last. With the prefix `d`, their gradients."""
        wording = self.wording

        def cell(row: int, column: int) -> Span:
            at = weight_cell(layer, row, column, prefix)
            new = at._replace(table=at.table.next)
            if self.phase == "update" and new in self.worked and self.known(new):
                return Span(pretty(self.worked[new]), self.tones.get(new, "strong"))
            if new in self.tones:
                return Span(pretty(self.worked[at]), self.tones.get(at, "result"))
            return self.shown(at)

        def column_name(column: int) -> str:
            if column == layer.inputs:
                return wording.say("{nudge}")
            if layer.number == 1 and wording.lesson.input_names:
                return wording.input_name(column)
            return inline(Tensor(f"{'x' if layer.number == 1 else 'in'}_{column + 1}"))

        title = "{Room} {n} {slopes}" if prefix else "{Room} {n} {dials}"
        last = layer.inputs + layer.biased - 1
        return Grid(
            wording.say(title, n=layer.number),
            (layer.units, last + 1),
            cell,
            lambda row: wording.say("{clerk} {n}", n=row + 1),
            column_name,
            (unit, (last if self.step else 0) if source is None else source),
        )


def weight_cell(layer: Dense, row: int, column: int, prefix: str = "") -> Cell:
    """The cell at a place in a layer's grid, whose last column is the biases."""
    if column == layer.inputs:
        return Cell(layer.table(prefix + "b"), 0, row)
    return Cell(layer.table(prefix + "w"), row, column)
