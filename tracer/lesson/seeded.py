"""Random numbers that a seed fixes for good.

Only `Random.random` is used, the one stream that Python promises never to change.
"""

from __future__ import annotations

import math
from decimal import Decimal
from functools import cache
from random import Random

from tracer.core.evaluate import Matrix
from tracer.core.tree import layout_of
from tracer.nn.custom import Entry
from tracer.nn.network import Dense
from tracer.runtime.owner import remembered


def draw_weights(seed: int, layer: Dense, init: str | Decimal) -> Matrix:
    """Starting weights, to three significant digits, as if they had been typed."""
    reach = _reach(init, layer.inputs, layer.units)
    return _draw_weights(f"{seed}:weights:{layer.number}", layer.units, layer.inputs, reach)


def draw_entry(seed: int, entry: Entry) -> Matrix:
    """As in PyTorch, the first axis counts outputs, the second inputs, and any others a window."""
    outputs, inputs, *window = entry.shape if entry.shape[1:] else (math.prod(entry.shape),) * 2
    reach = _reach(entry.init, inputs * math.prod(window), outputs * math.prod(window))
    return _draw_weights(f"{seed}:entry:{entry.name}", *layout_of(entry.shape), reach)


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


def draw_mask(seed: int, layer: Dense, update: int, examples: int) -> Matrix:
    """1 for each output that this update keeps, 0 for each that it silences."""
    uniform, share = Random(f"{seed}:dropout:{layer.number}:{update}").random, float(layer.dropout)
    return tuple(
        tuple(Decimal(uniform() >= share) for _ in range(layer.units)) for _ in range(examples)
    )
