"""What each of PyTorch's tensors is in the lesson, and how a rule writes an entry."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor

from tracer.core.arrays import Array
from tracer.importers.entries import FIXED, Entries, Item

# From the writer and an operation's arguments, by their names in its schema, to its results.
# It may write entries, and call simpler operations. None says that it has no way to do this one.
Rule: TypeAlias = Callable[..., Any]

# A mask hides a score with −∞, or something as vast. In floats, e to this power is 0 as well.
HIDDEN, _VAST = -10_000.0, -1e8


class Unsupported(Exception):
    """An operation cannot be written. The message, if there is one, says in which case."""


class Writer:
    """Labels are kept by storage, so PyTorch's own views of a tensor are views of its labels."""

    def __init__(self) -> None:
        self.entries = Entries()
        self._labels: dict[int, Tensor] = {}
        self._names: dict[int, str] = {}
        self._alive: list[Tensor] = []  # or another could come to lie at the same address

    def is_live(self, x: object) -> bool:
        """Whether any cell of it rests on an input or a parameter."""
        has_labels = isinstance(x, Tensor) and address(x) in self._labels
        return has_labels and bool(self.labels(x).any())

    def labels(self, x: Tensor) -> Tensor:
        """In float64, which every operation that moves cells takes."""
        if address(x) not in self._labels:
            return torch.full(x.shape, FIXED, dtype=torch.float64)
        return self._labels[address(x)].as_strided(x.shape, x.stride(), x.storage_offset())

    def label(self, x: Tensor, labels: Tensor | Array) -> Tensor:
        if x.numel():
            if address(x) not in self._labels:
                cells = x.untyped_storage().nbytes() // x.element_size()
                self._labels[address(x)] = torch.zeros(cells, dtype=torch.float64)
                self._alive.append(x)
            self.labels(x).copy_(torch.as_tensor(labels).reshape(x.shape))
        return x

    def same_as(self, x: Tensor, copy: Tensor) -> None:
        if x.untyped_storage().nbytes() == copy.untyped_storage().nbytes():
            self._labels[address(x)] = self._labels[address(copy)]

    def call_it(self, x: Tensor, name: str) -> None:
        """For a fixed tensor, such as a buffer."""
        self._names.setdefault(address(x), name)
        self._alive.append(x)

    def name_of(self, x: Tensor, otherwise: str) -> str:
        return self._names.get(address(x), otherwise)

    def of(self, x: Tensor | float, word: str = "constant") -> str:
        """A formula for it that needs no brackets."""
        if isinstance(x, Tensor) and self.is_live(x):
            labels = self.labels(x).numpy()
            return self.entries.view(labels, _fixed(x, labels) if FIXED in labels else None)
        if isinstance(x, Tensor) and x.dim():
            return str(self.entries.fixed(self.name_of(x, word), _fixed(x)))
        if not isfinite(number := HIDDEN if x <= _VAST else float(x)):
            raise Unsupported("with an infinity or a NaN")
        return self.entries.number(number, word)

    def name_view(self, x: Tensor, word: str) -> None:
        if (item := self.item(x, word)).is_view:
            item.word = word

    def item(self, x: Tensor, word: str) -> Item:
        return self.entries.whole(self.of(x), tuple(x.shape), word)

    def tensor(self, item: Item, like: Tensor) -> Tensor:
        """Its labels count, and not its numbers: PyTorch works out the real ones."""
        return self.label(like.new_zeros(item.shape), item.labels)

    def entry(
        self, word: str, formula: str, like: Tensor, shape: Sequence[int] | None = None
    ) -> Tensor:
        shape = like.shape if shape is None else shape
        return self.tensor(self.entries.add(word, shape, formula), like)

    def cells(self, word: str, template: str, *operands: Tensor | float | None) -> Tensor:
        """Cell by cell. What was only repeated to fit is left to stretch by itself."""
        tensors = [x for x in operands if isinstance(x, Tensor)]
        shape = torch.broadcast_shapes(*(x.shape for x in tensors))
        if any(x.shape == shape == unrepeated(x).shape for x in tensors):
            operands = tuple(unrepeated(x) if isinstance(x, Tensor) else x for x in operands)
        formula = template.format(*(None if x is None else self.of(x) for x in operands))
        like = next((x for x in tensors if x.is_floating_point()), tensors[0].float())
        return self.entry(word, formula, like, shape)


def unrepeated(x: Tensor) -> Tensor:
    sizes = [size if stride else 1 for size, stride in zip(x.shape, x.stride(), strict=True)]
    return x.as_strided(sizes, x.stride(), x.storage_offset())


def address(x: Tensor) -> int:
    return int(x.untyped_storage().data_ptr())


def as_array(x: Tensor) -> Array:
    """Floats of 16 bits are held in 32, which changes none of them."""
    is_single = x.is_floating_point() and x.element_size() <= 4
    return np.asarray(x.detach().to(torch.float32 if is_single else torch.float64).numpy())


def _fixed(x: Tensor, labels: Array | None = None) -> Array:
    if x.is_complex():
        raise Unsupported("with complex numbers")
    cells = as_array(x) if labels is None else np.where(labels == FIXED, as_array(x), 0)
    if not np.isfinite(cells := np.where(cells <= _VAST, HIDDEN, cells)).all():
        raise Unsupported("with an infinity or a NaN")
    return np.asarray(cells)
