"""A window that slides over the last two axes of a tensor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from tracer.core.picks import OUTSIDE, Lattice, strided
from tracer.core.tree import Shape
from tracer.core.views import Shaped, allowed, view
from tracer.nn.layers.arguments import Arguments

Pair = tuple[int, ...]  # down, and across


@dataclass(frozen=True)
class Window:
    """It stops at so many `places`. With another stride or padding, it reads 0 past the edge."""

    size: Pair
    stride: Pair
    padding: Pair
    places: Pair

    @staticmethod
    def read(given: Arguments, x: Shape, size: Pair, stride: Pair) -> Window:
        """On a list, which is one row, the options are for across."""
        sides, axes = plane_of(x), min(len(x), 2)
        stride = (1, *given.counts("stride", stride[-axes:]))[-2:]
        padding = (0, *given.counts("padding", (0,) * axes, least=0))[-2:]
        room = [side + 2 * margin for side, margin in zip(sides, padding, strict=True)]
        if any(need > have for need, have in zip(size, room, strict=True)):
            small, large = ("×".join(map(str, pair[-axes:])) for pair in (size, room))
            padded = ", with its padding" if any(padding) else ""
            raise given.refusal(f"a window of {small} does not fit in {large}{padded}")
        places = tuple((n - k) // step + 1 for n, k, step in zip(room, size, stride, strict=True))
        return Window(size, stride, padding, places)

    def covers(self, place: Sequence[int]) -> tuple[range, ...]:
        """The rows and the columns under it, counted from 0. Padding lies outside the picture."""
        firsts = (k * s - p for k, s, p in zip(place, self.stride, self.padding, strict=True))
        return tuple(range(first, first + n) for first, n in zip(firsts, self.size, strict=True))

    def over(self, x: Shaped, channels: int = 1) -> Shaped:
        """A row for each place in each picture, with the cells under the window in all channels."""
        x = self._padded(x)
        height, width = plane_of(x.shape)
        plane = height * width
        pictures = x.size // (channels * plane)
        (down, across), (tall, wide) = self.places, self.size
        moves = (down, self.stride[0] * width), (across, self.stride[1])
        inside = (channels, plane), (tall, width), (wide, 1)
        shape = pictures * down * across, channels * tall * wide
        return view([x], shape, strided([(pictures, channels * plane), *moves, *inside]))

    def _padded(self, x: Shaped) -> Shaped:
        sides, last = plane_of(x.shape), self.covers([n - 1 for n in self.places])
        spans = [range(-margin, end.stop) for margin, end in zip(self.padding, last, strict=True)]
        if all(span.start >= 0 and span.stop <= n for span, n in zip(spans, sides, strict=True)):
            return x
        shape = allowed((x.size // prod(sides), *map(len, spans)))
        offsets = (
            tuple(k * step if 0 <= k < n else OUTSIDE for k in span)
            for span, n, step in zip(spans, sides, (sides[1], 1), strict=True)
        )
        return view([x], shape, Lattice((range(0, x.size, prod(sides)), *offsets)))


def plane_of(shape: Shape) -> Pair:
    """Its height and width."""
    return (1, 1, *shape)[-2:]
