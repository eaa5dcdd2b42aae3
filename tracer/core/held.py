"""Numbers that stay in a numpy array, and become decimals one at a time, as they are read.

This file never imports numpy, so a lesson that holds no array does without it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from math import isfinite, prod
from typing import TYPE_CHECKING, Any

from tracer.core.decimals import at_place
from tracer.refusal import Refusal

if TYPE_CHECKING:
    from tracer.core.arrays import Array


class Held:
    """With `places`, its numbers are the array's as they are written to that many.

    Two are equal if they have one `key`. Left out, that is a digest of the array.
    """

    def __init__(self, array: Array, places: int | None = None, key: Hashable = None) -> None:
        self.array, self.places, self._key = array, places, key

    @cached_property
    def key(self) -> Hashable:
        from hashlib import sha1

        digest = self._key or sha1(self.array.tobytes(), usedforsecurity=False).hexdigest()
        return digest, self.array.shape, self.places

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Held) and self.key == other.key)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self.key}"

    def __len__(self) -> int:
        return len(self.array)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        floats = self.array if self.places is None else self.units() / 10.0**self.places
        return floats.astype(dtype or floats.dtype, copy=bool(copy))

    def units(self, at: Any = ...) -> Array:
        """The written numbers, each as a whole count of the last place."""
        assert self.places is not None
        scaled: Array = self.array[at].astype(float) * 10.0**self.places
        return scaled.round()

    def _decimal(self, number: float) -> Decimal:
        if not isfinite(number):
            raise Refusal("the numbers grow too large to write down; use smaller ones")
        if self.places is not None:
            return from_units(round(number * 10.0**self.places), self.places)
        is_whole = number.is_integer() and abs(number) < 1e12
        return Decimal(int(number) if is_whole else repr(number))


def from_units(units: int, places: int) -> Decimal:
    return at_place(units, -places) if units else Decimal(0)


class ArrayRow(Held, Sequence[Decimal]):
    @cached_property
    def integers(self) -> tuple[Array, float]:
        """Its units in int64, and the length of that vector, which bounds any sum of products."""
        units = self.units()
        return units.clip(-(2**62), 2**62).astype("int64"), float((units * units).sum()) ** 0.5 + 1

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return ArrayRow(self.array[index], self.places)
        return self._decimal(float(self.array[index]))

    def __iter__(self) -> Iterator[Decimal]:
        return map(self._decimal, self.array.astype(float).tolist())


class ArrayMatrix(Held, Sequence[Sequence[Decimal]]):
    """A tensor's cells, in its layout of rows and columns."""

    def __getitem__(self, index: Any) -> Any:
        kind = ArrayMatrix if isinstance(index, slice) else ArrayRow
        return kind(self.array[index], self.places)

    def cell(self, row: int, column: int) -> Decimal:
        return self._decimal(self.array.item(row, column))

    def column(self, index: int) -> ArrayRow:
        return ArrayRow(self.array[:, index], self.places)

    def written(self, places: int) -> ArrayMatrix:
        return ArrayMatrix(self.array, places, self._key)

    def with_cell(self, row: int, column: int, value: Decimal) -> ArrayMatrix:
        changed = self.__array__(float, copy=True)
        changed[row, column] = value
        return ArrayMatrix(changed, key=(self.key, row, column, value))

    @cached_property
    def largest(self) -> float:
        """The size of its largest cell."""
        return max(float(self.array.max()), -float(self.array.min()))


def largest_first(factors: Sequence[Sequence[Decimal]], most: int) -> list[int]:
    """The places where the product of these rows is largest in size."""
    held = [row.__array__(float) for row in factors if isinstance(row, Held)]
    if len(held) < len(factors):
        sizes = [prod(abs(float(x)) for x in each) for each in zip(*factors, strict=True)]
        return sorted(range(len(sizes)), key=lambda k: -sizes[k])[:most]
    ranks = -abs(prod(held, start=held[0] * 0 + 1))
    some = ranks.argpartition(most)[:most].tolist() if most < len(ranks) else range(len(ranks))
    return sorted(some, key=lambda k: (ranks[k], k))


def as_matrix(row: Sequence[Decimal]) -> Sequence[Sequence[Decimal]]:
    """A matrix of this one row."""
    return ArrayMatrix(row.array[None], row.places) if isinstance(row, Held) else (row,)
