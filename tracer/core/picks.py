"""Which cell each place of a view shows. A regular pattern is kept as a rule, and not listed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

PADDING = -1
OUTSIDE = -(2**40)  # an offset that no others bring back inside


@dataclass(frozen=True)
class Lattice(Sequence[int]):
    """Each pick is the sum of one offset from each axis, and the last axis runs fastest."""

    offsets: tuple[Sequence[int], ...]

    def __len__(self) -> int:
        return prod(map(len, self.offsets))

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return list(self)[position]
        pick = 0
        for along in reversed(self.offsets):
            position, index = divmod(position, len(along))
            pick += along[index]
        if position:
            raise IndexError(position)
        return max(pick, PADDING)

    def __iter__(self) -> Iterator[int]:
        return (max(sum(each), PADDING) for each in product(*self.offsets))


def strided(axes: Sequence[tuple[int, int]]) -> Lattice:
    """From each axis's length, and how many cells one step along it moves."""
    return Lattice(tuple(range(0, length * stride, stride) for length, stride in axes))


def has_padding(picks: Sequence[int]) -> bool:
    if isinstance(picks, Lattice):
        return any(min(along) < 0 for along in picks.offsets)
    return PADDING in picks


def inverse(picks: Sequence[int], cells: int) -> Sequence[int] | None:
    """The picks that undo a reshaping, a reordering of axes or a mask, of so many cells."""
    if len(picks) != cells:
        return None
    if not isinstance(picks, Lattice):
        stays = isinstance(picks, range) or all(x in (k, PADDING) for k, x in enumerate(picks))
        return picks if stays else None
    long = [along for along in picks.offsets if len(along) > 1]
    axes, covered = [], 1
    for k in sorted(range(len(long)), key=lambda k: long[k][1]):
        if long[k] != range(0, covered * len(long[k]), covered):
            return None
        axes.append((len(long[k]), prod(map(len, long[k + 1 :]))))
        covered *= len(long[k])
    return strided(axes[::-1])
