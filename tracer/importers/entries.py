"""The entries of a model that is being imported, whatever its framework.

Every cell of every entry has a number of its own, its label. However a framework moves cells
about, it moves their labels too, and so one rule can say what any tensor is a view of.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha1
from itertools import pairwise
from math import prod

import numpy as np

from tracer.core.arrays import Array
from tracer.core.tree import Shape
from tracer.course.tensors import as_floats
from tracer.importers.moves import regular_move

FIXED = 0  # the label of a cell that rests on no input and no parameter
REFERENCE = re.compile(r"§(\d+)§")  # to an entry, in a formula: names are settled last of all
_LONGEST_VIEW = 32  # characters; a longer one is an entry
_MOST_JOINED = 12
_MOST_TYPED_DIGITS = 6


@dataclass(frozen=True)
class Origin:
    """One call of a part of the user's model. A `leaf` is made of no other parts."""

    path: str = ""
    call: str = ""
    is_leaf: bool = False


@dataclass(eq=False)
class Item:
    """An entry with a `formula`, or with `numbers`. One with neither has a `fault`."""

    number: int
    first: int  # its first cell's label
    shape: Shape
    word: str
    origin: Origin
    formula: str = ""
    numbers: Array | None = None
    learn: bool = False
    is_view: bool = False
    known_as: list[str] = field(default_factory=list)
    fault: str = ""
    as_loss: str = ""  # a formula that reads better, but that only the loss itself may have

    def __str__(self) -> str:
        return f"§{self.number}§"

    @property
    def labels(self) -> Array:
        return np.arange(self.first, self.first + prod(self.shape)).reshape(self.shape)


class Entries:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.origin = Origin()  # of those that are added now
        self._firsts = [FIXED + 1]
        self._alike: dict[object, Item] = {}

    def add(self, word: str, shape: Sequence[int], formula: str = "") -> Item:
        item = Item(len(self.items), self._firsts[-1], tuple(shape), word, self.origin, formula)
        self.items.append(item)
        self._firsts.append(item.first + prod(shape))
        return item

    def given(self, word: str, numbers: Array, *, learn: bool = False) -> Item:
        item = self.add(word, numbers.shape)
        item.numbers, item.learn = as_floats(numbers).copy(), learn
        return item

    def fixed(self, word: str, numbers: Array) -> Item:
        """Numbers that were met before under this word have one entry."""
        if (key := (word, _digest(numbers))) not in self._alike:
            self._alike[key] = self.given(word, numbers)
        return self._alike[key]

    def number(self, value: float, word: str = "constant") -> str:
        """A long one is an entry, so that the paper rounds it."""
        if float(typed := f"{value:.{_MOST_TYPED_DIGITS}g}") != value:
            return str(self.fixed(word, np.array(float(value))))
        return f"({typed})" if value < 0 else typed.lstrip("-")

    def read_by(self, item: Item) -> Iterator[Item]:
        return (self.items[int(number)] for number in REFERENCE.findall(item.formula))

    def behind(self, *results: Item) -> list[Item]:
        """They, and all that they rest on, in order."""
        needed = set(results)
        for item in reversed(self.items):
            needed.update(self.read_by(item) if item in needed else ())
        return [item for item in self.items if item in needed]

    def whole(self, formula: str, shape: Shape, word: str) -> Item:
        """The entry that a name or a view is."""
        found = REFERENCE.fullmatch(formula)
        return self.items[int(found[1])] if found else self._as_entry(formula, shape, word)

    def _as_entry(self, view: str, shape: Shape, word: str) -> Item:
        if view not in self._alike:
            self._alike[view] = self.add(word, shape, view)
            self._alike[view].is_view = True
        return self._alike[view]

    def view(self, labels: Array, values: Array | None = None) -> str:
        """A formula for the cells that have these labels. Fixed ones have these `values`."""
        labels = np.asarray(labels, np.int64)
        if values is not None and (is_fixed := (labels == FIXED) & (values != 0)).any():
            distinct, which = np.unique(values[is_fixed], return_inverse=True)
            labels = labels.copy()
            labels[is_fixed] = self.fixed("fill", distinct).first + which
        formula = self._move(labels)
        if len(formula) <= _LONGEST_VIEW and not formula.startswith("take"):
            return formula
        return str(self._as_entry(formula, labels.shape, "view"))

    def _move(self, labels: Array) -> str:
        lowest, highest = (bisect_right(self._firsts, x) - 1 for x in (labels.min(), labels.max()))
        if lowest == highest >= 0:
            item = self.items[lowest]
            move = regular_move(str(item), item.shape, labels - item.first)
            return move or self._taken(str(item), labels - item.first + 1)
        owners = np.searchsorted(self._firsts, labels, "right") - 1
        if lowest >= 0 and (joined := self._joined(labels, owners)):
            return joined
        sources = [self.items[number] for number in np.unique(owners[owners >= 0])]
        places, before = np.zeros(labels.shape), 0
        for item in sources:
            places += (owners == item.number) * (labels - item.first + 1 + before)
            before += prod(item.shape)
        if len(sources) == 1:
            return self._taken(str(sources[0]), places)
        every = np.concatenate([item.labels.ravel() for item in sources])
        return self._taken(self.view(every), places)

    def _taken(self, source: str, places: Array) -> str:
        return f"take({source}, {self.fixed('places', places)})"

    def _joined(self, labels: Array, owners: Array) -> str | None:
        """Along an axis on which the entry that is read changes, and only there."""
        for axis in range(labels.ndim):
            slabs = np.moveaxis(owners, axis, 0).reshape(labels.shape[axis], -1)
            cuts = np.flatnonzero((slabs[1:] != slabs[:-1]).all(1)) + 1
            if not len(cuts) or len(cuts) >= 2 * len(np.unique(owners)):
                continue
            ends = [0, *cuts[:: len(cuts) // _MOST_JOINED + 1], labels.shape[axis]]
            parts = [labels.take(range(*span), axis) for span in pairwise(ends)]
            if len(parts) == len(labels) and not axis:
                return f"stack({', '.join(self.view(part[0]) for part in parts)})"
            along = "" if axis == labels.ndim - 1 else f", axis={axis}"
            return f"join({', '.join(map(self.view, parts))}{along})"
        return None


def _digest(numbers: Array) -> object:
    return numbers.shape, numbers.dtype, sha1(numbers.tobytes(), usedforsecurity=False).digest()
