"""A network's tables, and the names such as `dw2_1_3#2@10` by which people call their cells."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum

from tracer.core.tree import Cell, Tensor
from tracer.refusal import Refusal

# Examples are rows, so X is examples × inputs. Weights have one row for each unit.
X, Y, DX = Tensor("x", 0), Tensor("y", 0), Tensor("dx", 0)
LOSS, OWN_LOSS = Tensor("loss", 0), Tensor("own_loss", 0)
RATE, UPDATE_NUMBER = Tensor("rate", 0), Tensor("t", 0)


class Layout(Enum):
    """What the numbers in a name count."""

    SINGLE = ()
    OUTSIDE = ("column",)
    PER_UNIT = ("layer", "unit")
    PER_BIAS = ("layer", "its unit")
    PER_WEIGHT = ("layer", "unit", "input")


LAYOUTS = {
    **dict.fromkeys(["loss", "own_loss", "rate"], Layout.SINGLE),
    **dict.fromkeys(["x", "y", "dx"], Layout.OUTSIDE),
    **dict.fromkeys(["z", "a", "dz", "da", "e", "keep", "h", "dh"], Layout.PER_UNIT),
    **dict.fromkeys(["b", "db", "vb", "mb"], Layout.PER_BIAS),
    **dict.fromkeys(["w", "dw", "vw", "mw"], Layout.PER_WEIGHT),
}
_NAME = re.compile(r"([a-z]+)(\d{1,9}(?:_\d{1,9})*)?(?:#(\d{1,9}))?(?:@(\d{1,9}))?", re.ASCII)
_MATRIX = re.compile(r"(d?)(?:([XY])|([ZAWB])(\d{1,9}))(?:@(\d{1,9}))?", re.ASCII)


def is_parameter(table: Tensor) -> bool:
    """Whether it has a cell for each weight or bias, and so none for each example."""
    return LAYOUTS.get(table.kind) in (Layout.PER_WEIGHT, Layout.PER_BIAS)


@dataclass(frozen=True)
class Quantity:
    """One number of a network. `indices` and `example` count from 1, as they are typed."""

    kind: str
    indices: tuple[int, ...] = ()
    example: int | None = None
    update: int = 0

    @staticmethod
    def match(name: str) -> Quantity | None:
        if not (found := _NAME.fullmatch(name)) or found[1] not in LAYOUTS:
            return None
        kind, numbers, example, update = found.groups()
        indices = tuple(map(int, numbers.split("_"))) if numbers else ()
        if len(indices) != len(LAYOUTS[kind].value):
            return None
        return Quantity(kind, indices, int(example) if example else None, int(update or 0))

    @staticmethod
    def parse(name: str) -> Quantity:
        if quantity := Quantity.match(name.strip()):
            return quantity
        raise Refusal(
            f'"{name[:40]}" is not a quantity; names look like x1, y1, w1_2_1, b1_2, z1_2, a1_2, '
            "loss, dw1_2_1 or dz1_2, with #2 for an example and @10 for an update"
        )

    @staticmethod
    def of(cell: Cell, examples: int = 1, update: int = 0) -> Quantity | None:
        """The name of a cell, if its table is one that people name."""
        table, row, column = cell
        if table.layer is None or table.kind not in LAYOUTS:
            return None
        example = row + 1 if examples > 1 and not is_parameter(table) else None
        update += table.updated
        match LAYOUTS[table.kind]:
            case Layout.SINGLE if table == OWN_LOSS:
                return Quantity("loss", (), example, update)
            case Layout.SINGLE:
                return Quantity(table.kind, (), None, update)
            case Layout.OUTSIDE:
                return Quantity(table.kind, (column + 1,), example, update)
            case Layout.PER_WEIGHT:
                return Quantity(table.kind, (table.layer, row + 1, column + 1), None, update)
        return Quantity(table.kind, (table.layer, column + 1), example, update)

    def cell(self, examples: int = 1) -> Cell:
        """Where it is in the pass that follows `update` updates, on a batch of `examples`."""
        row = 0 if self.example is None else self.example - 1
        match self.indices:
            case (layer, unit, source):
                return Cell(Tensor(self.kind, layer), unit - 1, source - 1)
            case (layer, unit):
                return Cell(Tensor(self.kind, layer), row, unit - 1)
            case (column,):
                return Cell(Tensor(self.kind, 0), row, column - 1)
        own = self.kind == "loss" and self.example is not None and examples > 1
        return Cell(OWN_LOSS if own else Tensor(self.kind, 0), row)

    @property
    def bare(self) -> Quantity:
        return replace(self, example=None, update=0)

    def __str__(self) -> str:
        example = "" if self.example is None else f"#{self.example}"
        update = f"@{self.update}" if self.update else ""
        return f"{self.kind}{'_'.join(map(str, self.indices))}{example}{update}"


def match_matrix(name: str) -> tuple[Tensor, int] | None:
    """A whole table and its update, from a name with a capital: `X`, `W1`, `dZ2`, `B1@3`."""
    if not (found := _MATRIX.fullmatch(name)):
        return None
    d, outside, inside, layer, update = found.groups()
    return Tensor(d + (outside or inside).lower(), int(layer or 0)), int(update or 0)
