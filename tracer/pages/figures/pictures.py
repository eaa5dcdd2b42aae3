"""Numbers as bars and as images."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from math import isqrt

from tracer.content.blocks import Span
from tracer.content.figures import BLANKS, Bar, Bars, Gallery, Pixels
from tracer.core.held import largest_first
from tracer.core.numbers import pretty
from tracer.core.tree import Axis, Cell, Shape, Tensor
from tracer.nn.names import Y
from tracer.pages.figures.pass_state import PassState
from tracer.refusal import Refusal

_MOST_IMAGES = 64
_MOST_BARS, _FEW_BARS = 100, 10  # past the first, only the longest few are made


def bars_of(
    title: str,
    numbers: Sequence[Decimal],
    name: Callable[[int], str],
    shown: Callable[[int], Span] | None = None,
    truth: int | None = None,
    live: int | None = None,
) -> Bars:
    """Shares of 1 or, if any number is larger, of the largest. A blank has no bar."""
    places: Sequence[int] = range(len(numbers))
    if len(numbers) > _MOST_BARS:
        wanted = (k for k in (truth, live) if k is not None)
        places = [*dict.fromkeys([*largest_first([numbers], _FEW_BARS), *wanted])]
    whole = max(Decimal(1), *(numbers[k] for k in places))

    def bar(k: int) -> Bar:
        span = shown(k) if shown else Span(pretty(numbers[k]))
        share = 0 if span.text in BLANKS else float(numbers[k] / whole)
        return Bar(name(k), span, share, "truth" * (k == truth))

    return Bars(title, tuple(map(bar, places)))


def chance_bars(state: PassState, output: Tensor) -> Bars:
    """A classifier's outputs for the example in hand, with the true class marked."""
    worked, row, wording = state.worked, state.example, state.wording
    target = worked.line(Y, Axis.ACROSS, row) if Y in worked.given else ()
    truth = target.index(1) if sum(map(bool, target)) == 1 and 1 in target else None
    return bars_of(
        "Chances",
        worked.line(output, Axis.ACROSS, row),
        wording.output_name,
        lambda k: state.shown(Cell(output, row, k)),
        truth,
    )


def pixels_of(title: str, numbers: Sequence[Decimal], width: int, signed: bool = True) -> Pixels:
    """Row by row, with the largest of them at full strength."""
    largest = max(map(abs, numbers)) or 1
    shades = [float(number / largest) for number in numbers]
    rows = tuple(tuple(shades[k : k + width]) for k in range(0, len(shades), width))
    return Pixels(title, rows, signed=signed)


def pictures_of(name: str, numbers: Sequence[Decimal], shape: Shape) -> Gallery:
    """Its last two axes make each picture."""
    if len(shape) < 2:
        if (side := isqrt(len(numbers))) ** 2 != len(numbers):
            raise Refusal(f"{name} has {len(numbers):,} numbers in a line, which make no square")
        shape = side, side
    size, signed = shape[-2] * shape[-1], min(numbers) < 0
    starts = range(0, len(numbers), size)[:_MOST_IMAGES]
    images = (
        pixels_of(str(k) * (len(starts) > 1), numbers[start : start + size], shape[-1], signed)
        for k, start in enumerate(starts, 1)
    )
    return Gallery(name, tuple(images))
