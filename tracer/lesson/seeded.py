"""Random numbers that a seed fixes for good.

Only `Random.random` is used, the one stream that Python promises never to change.
"""

from __future__ import annotations

import math
from decimal import Decimal
from functools import cache, lru_cache
from random import Random

from tracer.core.evaluate import Matrix
from tracer.nn.network import Dense


def draw_weights(seed: int, layer: Dense, init: str | Decimal) -> Matrix:
    """Starting weights, to three significant digits, as if they had been typed."""
    return _draw_weights(f"{seed}:weights:{layer.number}", layer.units, layer.inputs, init)


@lru_cache(maxsize=16)
def _draw_weights(stream: str, units: int, inputs: int, init: str | Decimal) -> Matrix:
    uniform = Random(stream).random
    if isinstance(init, Decimal):
        reach = float(init)
    else:
        reach = math.sqrt(6 / (inputs if init == "he" else inputs + units))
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
