"""A network of dense layers at one step. Units and wires are given on request, to be windowed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tracer.content.blocks import LIVE_TONES, Tone
from tracer.core.tree import Cell

MOST_DRAWN_WHOLE = 6  # units in a layer, and layers


class Reading(NamedTuple):
    """A number, as far as the reader may know it. Room is kept for its `final` text."""

    text: str
    tone: Tone
    final: str
    cell: Cell | None = None

    @property
    def is_live(self) -> bool:
        return self.tone in LIVE_TONES


Labelled = tuple[str, Reading]


class Parameter(NamedTuple):
    """A weight or a bias. `beneath` it is its product going forward, and its gradient after."""

    number: float
    value: Reading
    beneath: Reading | None = None
    new: Reading | None = None

    @property
    def tone(self) -> Tone:
        return "positive" if self.number > 0 else "negative" if self.number else "soft"


class Unit(NamedTuple):
    """The wire leaves at the row `output`, and `arriving` is the gradient that comes back on it."""

    name: str
    rows: tuple[Labelled, ...]
    output: int = 0
    bias: Parameter | None = None
    arriving: Reading | None = None
    note: str = ""


@dataclass(frozen=True)
class Column:
    """The inputs, or one layer. `weight` takes a unit, and a unit of the column before."""

    title: str
    size: int
    unit: Callable[[int], Unit]
    weight: Callable[[int, int], Parameter] | None = None
    focus: int = 0


@dataclass(frozen=True)
class Outcome:
    """A row for each output, which sets the guess against the truth, and what they come to."""

    headings: tuple[str, ...]
    row: Callable[[int], tuple[Reading, ...]]
    totals: tuple[Labelled, ...]


@dataclass(frozen=True, eq=False)
class Picture:
    """`lit` says whether the wire into a column, from a source to a unit, is live.

    The outcome counts as one more column, of one unit.
    """

    columns: tuple[Column, ...]
    outcome: Outcome | None
    lit: Callable[[int, int, int], bool]
    backward: bool
    focus: int
    weight_name: str
    bias_name: str
    beneath_name: str  # empty where a wire has its product beneath it
    notes: tuple[Labelled, ...] = ()

    @property
    def is_small(self) -> bool:
        sizes = [len(self.columns) - 1, *(column.size for column in self.columns)]
        return max(sizes) <= MOST_DRAWN_WHOLE

    @property
    def beneath_mark(self) -> str:
        return "◂" if self.beneath_name else "="

    @property
    def legend(self) -> str:
        return self.weight_name + f" ◂{self.beneath_name}" * bool(self.beneath_name)
