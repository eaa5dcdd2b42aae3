"""A network's tables, and the names such as `dw2_1_3#2@10` by which people call their cells."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache
from math import prod

from tracer.core.tree import Cell, Role, Shape, Tensor, layout_of
from tracer.core.views import MOST_AXES
from tracer.nn.layers.layer import shown_as
from tracer.refusal import Refusal


class Counts(Enum):
    """What the numbers in a name count."""

    SINGLE = ()
    OUTSIDE = ("column",)
    PER_UNIT = ("layer", "unit")
    PER_BIAS = ("layer", "its unit")
    PER_WEIGHT = ("layer", "unit", "input")


COUNTS = {
    **dict.fromkeys(["loss", "dloss", "own_loss", "rate"], Counts.SINGLE),
    **dict.fromkeys(["x", "y", "dx"], Counts.OUTSIDE),
    **dict.fromkeys(["z", "a", "dz", "da", "e", "keep", "h", "dh"], Counts.PER_UNIT),
    **dict.fromkeys(["b", "db", "vb", "mb"], Counts.PER_BIAS),
    **dict.fromkeys(["w", "dw", "vw", "mw"], Counts.PER_WEIGHT),
}
_NAME = re.compile(r"([a-z]+)(\d{1,9}(?:_\d{1,9})*)?(?:#(\d{1,9}))?(?:@(\d{1,9}))?", re.ASCII)
_MATRIX = re.compile(r"(d?)(?:([XY])|([ZAWB])(\d{1,9}))(?:@(\d{1,9}))?", re.ASCII)


_ROLES = {
    **dict.fromkeys(["x", "y", "keep"], Role.BATCH),
    **dict.fromkeys(["w", "b"], Role.PARAMETER),
    **dict.fromkeys(["loss", "own_loss"], Role.LOSS),
    **dict.fromkeys(["rate", "t", "c1", "c2"], Role.SETTING),
}
_GRADIENTS = ("dloss", "dx", "dz", "da", "dh", "dw", "db")


def decayed_gradient(parameter: Tensor) -> Tensor:
    """Its gradient with weight decay added: `gw1_1_1` or `gK`. An update keeps none of it."""
    return replace(parameter.memory("g"), role=Role.SETTING)


@cache
def built_in(kind: str, layer: int | None = 0) -> Tensor:
    """The tensor that a dense layer, or the batch around the layers, calls by this word."""
    if kind in _GRADIENTS:
        return built_in(kind[1:], layer).gradient
    if kind in ("gw", "gb"):
        return decayed_gradient(built_in(kind[1:], layer))
    if kind[1:] in ("w", "b"):  # with the letter by which some optimiser remembers it
        return built_in(kind[1:], layer).memory(kind[0])
    return Tensor(kind, layer, role=_ROLES.get(kind, Role.VALUE))


# Examples are rows, so X is examples × inputs. Weights have one row for each unit.
X, Y, DX = built_in("x"), built_in("y"), built_in("dx")
LOSS, OWN_LOSS = built_in("loss"), built_in("own_loss")
RATE, UPDATE_NUMBER = built_in("rate"), built_in("t")


def counts_of(tensor: Tensor) -> Counts | None:
    """None for an author's tensor, or for a result on the way that has no name."""
    return COUNTS.get((tensor.of if tensor.of and tensor.is_parameter else tensor).kind)


@dataclass(frozen=True)
class Quantity:
    """One number of a model. `indices` and `example` count from 1, as they are typed.

    It has a built-in `kind`, or else it is a cell of an author's `entry`.
    """

    kind: str
    indices: tuple[int, ...] = ()
    example: int | None = None
    update: int = 0
    entry: Tensor | None = None

    @staticmethod
    def match(name: str) -> Quantity | None:
        """A built-in name. `Run.quantity` knows an author's too."""
        if not (found := _NAME.fullmatch(name)) or found[1] not in COUNTS:
            return None
        kind, numbers, example, update = found.groups()
        indices = tuple(map(int, numbers.split("_"))) if numbers else ()
        if len(indices) != len(COUNTS[kind].value):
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
        """The name of a cell, if its tensor is one that people name."""
        table, row, column = shown_as(cell)
        update += table.updated
        if table.layer is None:
            if not is_entry(table.of or table):
                return None
            assert table.shape is not None
            indices = indices_of(table.shape, row, column) if prod(table.shape) > 1 else ()
            return Quantity("", indices, None, update, replace(table, updated=False))
        example = row + 1 if examples > 1 and not table.is_parameter else None
        match counts_of(table):
            case None:
                return None
            case Counts.SINGLE if table == OWN_LOSS:
                return Quantity("loss", (), example, update)
            case Counts.SINGLE:
                return Quantity(table.kind, (), None, update)
            case Counts.OUTSIDE:
                return Quantity(table.kind, (column + 1,), example, update)
            case Counts.PER_WEIGHT:
                return Quantity(table.kind, (table.layer, row + 1, column + 1), None, update)
        return Quantity(table.kind, (table.layer, column + 1), example, update)

    def cell(self, examples: int = 1) -> Cell:
        """Where it is in the pass that follows `update` updates, on a batch of `examples`."""
        if self.entry:
            return Cell(self.entry, *place_of(self.entry.shape or (), self.indices))
        row = 0 if self.example is None else self.example - 1
        match self.indices:
            case (layer, unit, source):
                return Cell(built_in(self.kind, layer), unit - 1, source - 1)
            case (layer, unit):
                return Cell(built_in(self.kind, layer), row, unit - 1)
            case (column,):
                return Cell(built_in(self.kind), row, column - 1)
        own = self.kind == "loss" and self.example is not None and examples > 1
        return Cell(OWN_LOSS if own else built_in(self.kind), row)

    @property
    def bare(self) -> Quantity:
        return Quantity(self.kind, self.indices, None, 0, self.entry)

    def __str__(self) -> str:
        example = "" if self.example is None else f"#{self.example}"
        update = f"@{self.update}" if self.update else ""
        indices = list(map(str, self.indices))
        name = (
            "_".join([self.entry.name, *indices]) if self.entry else self.kind + "_".join(indices)
        )
        return name + example + update


def is_entry(tensor: Tensor) -> bool:
    """Whether an author named it in a model, unlike a part of a formula."""
    return tensor.in_model and tensor.shape is not None and tensor.meaning is None


def indices_of(shape: Shape, row: int, column: int) -> tuple[int, ...]:
    """A cell's index along each axis, counted from 1."""
    position, indices = row * layout_of(shape)[1] + column, []
    for size in reversed(shape):
        position, index = divmod(position, size)
        indices.append(index + 1)
    return tuple(reversed(indices))


def place_of(shape: Shape, indices: Sequence[int]) -> tuple[int, int]:
    """The row and column of the cell with these indices, counted from 1."""
    position = 0
    for size, index in zip(shape, indices, strict=False):
        position = position * size + index - 1
    return divmod(position, layout_of(shape)[1])


def entry_cell(name: str, shapes: Mapping[str, Shape]) -> tuple[str, tuple[int, ...]] | None:
    """`grid_1_3` as `grid` and its indices, counted from 0. An axis of size 1 needs none."""
    for cuts in range(1, MOST_AXES + 1):
        entry, *typed = name.rsplit("_", cuts)
        if entry not in shapes or not all(
            x.isascii() and x.isdecimal() and len(x) < 9 for x in typed
        ):
            continue
        shape, given = shapes[entry], (int(index) - 1 for index in typed)
        if len(typed) in (len(shape), sum(size > 1 for size in shape)):
            at = tuple(next(given) if size > 1 or len(typed) == len(shape) else 0 for size in shape)
            if all(0 <= index < size for index, size in zip(at, shape, strict=True)):
                return entry, at
    return None


def match_matrix(name: str) -> tuple[Tensor, int] | None:
    """A whole table and its update, from a name with a capital: `X`, `W1`, `dZ2`, `B1@3`."""
    if not (found := _MATRIX.fullmatch(name)):
        return None
    d, outside, inside, layer, update = found.groups()
    return built_in(d + (outside or inside).lower(), int(layer or 0)), int(update or 0)
