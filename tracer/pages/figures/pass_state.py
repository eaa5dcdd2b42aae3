"""How far a pass has got, and which of its numbers the reader may see."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from tracer.content.blocks import Span, Tone
from tracer.core.evaluate import Pass
from tracer.core.numbers import pretty
from tracer.core.tree import Cell
from tracer.nn.names import X
from tracer.nn.network import Dense, Network
from tracer.steps.wording import Wording
from tracer.steps.working import Step


@dataclass(frozen=True)
class PassState:
    """A pass, part of the way through. `known` says which cells have been worked out."""

    wording: Wording
    worked: Pass[Decimal]
    known: Callable[[Cell], bool] = lambda cell: False
    step: Step | None = None
    example: int = 0
    phase: str = "forward"
    tones: Mapping[Cell, Tone] = field(default_factory=dict)
    resting: int = 1  # the layer on show when there is no step; 0 is the last
    picked: Cell | None = None  # a number in hand, when there is no step
    hidden: bool = False  # whether the step itself is still to be worked out

    @property
    def network(self) -> Network:
        return self.wording.lesson.dense

    @property
    def unit_words(self) -> tuple[str, str, str]:
        """For a unit's score, its output and the score's gradient."""
        is_pencil = self.wording.lesson.words == "pencil"
        return ("score", "says", "blame") if is_pencil else ("z", "a", "dz")

    def shown(self, cell: Cell) -> Span:
        """A cell's value, if the reader may see it yet."""
        tone = self.tones.get(cell, "plain")
        if cell.table in self.worked.given or self.known(cell):
            return Span(pretty(self.worked[cell]), tone)
        return Span("?", "soft") if tone == "plain" else Span("…", tone)

    @property
    def focus(self) -> tuple[Dense, int, int | None]:
        """The layer and unit at work, and the input on its live wire."""
        layers, step = self.network.layers, self.step
        if not (cell := step.cell if step else self.picked):
            return layers[self.resting - 1], 0, None
        (table, row, column), term = cell, step.term if step else None
        if term is not None and table.kind in ("da", "dh", "dx"):
            return layers[table.layer or 0], term, column
        if table == X:
            return layers[0], 0, column
        if not table.layer:
            return layers[-1], 0, None
        if table.is_parameter and table.kind.endswith("w"):
            return layers[table.layer - 1], row, column
        return layers[table.layer - 1], column, term if table.kind == "z" else None
