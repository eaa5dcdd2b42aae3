"""Random numbers that a seed fixes for good.

They are those of `Random.random`, the one stream that Python promises never to change.
"""

from __future__ import annotations

import math
from decimal import Decimal
from functools import cache
from random import Random

from tracer.core.evaluate import Matrix
from tracer.core.held import ArrayMatrix
from tracer.core.tree import layout_of
from tracer.nn.custom import Entry
from tracer.nn.network import Dense
from tracer.runtime.owner import remembered

_DRAWN_AT_ONCE = 16_384  # so that they stay in the processor's cache


def draw_weights(seed: int, layer: Dense, init: str | Decimal, as_array: bool = False) -> Matrix:
    """Starting weights, to three significant digits, as if they had been typed."""
    reach = _reach(init, layer.inputs, layer.units)
    draw = _draw_array if as_array else _draw_weights
    return draw(f"{seed}:weights:{layer.number}", layer.units, layer.inputs, reach)


def draw_entry(seed: int, entry: Entry, as_array: bool = False) -> Matrix:
    """As in PyTorch, the first axis counts outputs, the second inputs, and any others a window."""
    outputs, inputs, *window = entry.shape if entry.shape[1:] else (math.prod(entry.shape),) * 2
    reach = _reach(entry.init, inputs * math.prod(window), outputs * math.prod(window))
    draw = _draw_array if as_array else _draw_weights
    return draw(f"{seed}:entry:{entry.name}", *layout_of(entry.shape), reach)


def _reach(init: str | Decimal, inputs: int, outputs: int) -> float:
    if isinstance(init, Decimal):
        return float(init)
    return math.sqrt(6 / (inputs if init == "he" else inputs + outputs))


@remembered(16)
def _draw_weights(stream: str, units: int, inputs: int, reach: float) -> Matrix:
    uniform = Random(stream).random
    typed = cache(lambda digits: Decimal(digits) or Decimal(0))  # few differ, so share them
    return tuple(
        tuple([typed(f"{(2 * uniform() - 1) * reach:.3g}") for _ in range(inputs)])
        for _ in range(units)
    )


@remembered(16)
def _draw_array(stream: str, units: int, inputs: int, reach: float) -> Matrix:
    """The same numbers. `random` takes 27 bits of one word and 26 of the next."""
    import numpy as np

    source, drawn = Random(stream), np.empty(units * inputs)
    for first in range(0, drawn.size, _DRAWN_AT_ONCE):
        part = drawn[first : first + _DRAWN_AT_ONCE]
        words = np.frombuffer(source.randbytes(8 * part.size), "<u4")
        uniform = ((words[::2] >> 5) * 2.0**26 + (words[1::2] >> 6)) / 2.0**53
        true = (2 * uniform - 1) * reach
        places = 2 - np.floor(np.log10(np.maximum(abs(true), 1e-99))).astype(int)
        scale = np.array([float(10**k) for k in range(23)]).take(places, mode="clip")
        units_of = true * scale
        part[:] = (rounded := np.rint(units_of)) / scale + 0.0
        unsure = (abs(units_of - rounded) > 0.499999) | (places < 0) | (places > 22)
        part[unsure] = [float(f"{number:.3g}") for number in true[unsure]]
    return ArrayMatrix(drawn.reshape(units, inputs), key=(stream, reach))


def draw_mask(seed: int, layer: Dense, update: int, examples: int) -> Matrix:
    """1 for each output that this update keeps, 0 for each that it silences."""
    uniform, share = Random(f"{seed}:dropout:{layer.number}:{update}").random, float(layer.dropout)
    return tuple(
        tuple(Decimal(uniform() >= share) for _ in range(layer.units)) for _ in range(examples)
    )
