"""Sequences whose items are made on request, so that a long trace costs only what is read."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Generic, TypeVar

T = TypeVar("T", covariant=True)


class Lazy(ABC, Generic[T]):
    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def make(self, index: int) -> T: ...

    def __getitem__(self, index: int) -> T:
        return self.make(range(len(self))[index])

    def __iter__(self) -> Iterator[T]:
        return map(self.make, range(len(self)))


class Made(Lazy[T]):
    def __init__(self, count: int, make: Callable[[int], T]) -> None:
        self._count, self._make = count, make

    def __len__(self) -> int:
        return self._count

    def make(self, index: int) -> T:
        return self._make(index)


class Chain(Lazy[T]):
    """Several sequences end to end."""

    def __init__(self, parts: Iterable[Lazy[T] | list[T]]) -> None:
        self.parts = list(parts)
        self.starts = list(accumulate(map(len, self.parts), initial=0))

    def __len__(self) -> int:
        return self.starts[-1]

    def part_at(self, index: int) -> int:
        return bisect_right(self.starts, index) - 1

    def make(self, index: int) -> T:
        part = self.part_at(index)
        return self.parts[part][index - self.starts[part]]
