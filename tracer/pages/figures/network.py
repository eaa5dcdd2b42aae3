"""The picture of the network and a layer's grid of weights, lit for one step."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from tracer.content.blocks import OPERAND_TONES, Span, Tone
from tracer.content.figures import Bars, Figure, Final, Grid
from tracer.content.network import Picture
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Tensor
from tracer.nn.network import Dense
from tracer.notation.typeset import inline
from tracer.pages.figures.activation import activation_plot
from tracer.pages.figures.pass_state import PassState
from tracer.pages.figures.pictures import chance_bars
from tracer.pages.figures.wiring import Wiring
from tracer.steps.working import Step

if TYPE_CHECKING:
    from tracer.pages.figures.model import ModelPicture


_MOST_GRIDS, _MOST_BARS = 3, 26


def tones_of(step: Step) -> dict[Cell, Tone]:
    """The cells that a step reads and writes."""
    read = zip(step.operands, OPERAND_TONES, strict=False)
    return {operand.cell: tone for operand, tone in read if operand.cell} | {step.cell: "result"}


@dataclass(frozen=True)
class Moment(PassState):
    """The figures of a pass as it stands."""

    model: ModelPicture | None = None  # in place of the layers' picture
    resting_at: Tensor | None = None  # in the model, when there is no step

    def figures(self) -> tuple[Figure, ...]:
        if self.model:
            return self.model.figures(self.shown, self.tones, self.step, self.resting_at)
        layers, (layer, unit, source) = self.network.layers, self.focus
        grids: list[Figure] = [self.weights(layer, unit, source)]
        if self.phase == "backward" and self.step and self.step.cell.table.is_parameter:
            grids.insert(0, self.weights(layer, unit, source, "d"))
        first = max(0, min(layer.number - 2, len(layers) - _MOST_GRIDS))
        picture = self.picture()
        near = (
            x for x in layers[first : first + _MOST_GRIDS] if x is not layer and picture.is_small
        )
        curve = activation_plot(self, layer, picture.columns[layer.number].title)
        grids = [*self._chances(), *grids] if layer is layers[-1] else grids
        return picture, *grids, *map(self.weights, near), *filter(None, [curve])

    def picture(self) -> Picture:
        return Wiring(self).picture()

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

        @cache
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
            Final(
                (self.worked, layer, prefix),
                lambda row, column: self.worked[weight_cell(layer, row, column, prefix)],
            ),
        )

    def _chances(self) -> list[Bars]:
        """A softmax's shares, each with its bar once it is worked out."""
        last = self.network.layers[-1]
        if last.activation != "softmax" or last.units > _MOST_BARS or self.phase == "update":
            return []
        return [chance_bars(self, last.table("a"))]


def weight_cell(layer: Dense, row: int, column: int, prefix: str = "") -> Cell:
    """The cell at a place in a layer's grid, whose last column is the biases."""
    if column == layer.inputs:
        return Cell(layer.table(prefix + "b"), 0, row)
    return Cell(layer.table(prefix + "w"), row, column)
