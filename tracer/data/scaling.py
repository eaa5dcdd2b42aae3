"""Scaling: input = (raw − centre) ÷ spread, with both figures taken from the training split."""

from __future__ import annotations

import numpy as np

from tracer.data.dataset import Array
from tracer.data.settings import Scale

_BLOCK_CELLS = 500_000


def fit_scaler(raw: Array, scale: Scale, exempt: Array | None = None) -> tuple[Array, Array]:
    """Each feature's centre and spread: 0 and 1 if it is `exempt`. A constant's spread is 1."""
    from sklearn.preprocessing import MaxAbsScaler, StandardScaler

    centre, spread = np.zeros(raw.shape[1]), np.ones(raw.shape[1])
    wanted = np.full(raw.shape[1], True) if exempt is None else ~exempt
    if scale == "none" or not wanted.any():
        return centre, spread
    scaler = StandardScaler() if scale == "standard" else MaxAbsScaler()
    for block in _blocks(raw):
        scaler.partial_fit(raw[block].astype(float))
    if scale == "standard":
        centre[wanted], spread[wanted] = scaler.mean_[wanted], scaler.scale_[wanted]
    else:
        spread[wanted] = scaler.max_abs_[wanted].max() or 1
    return centre, spread


def scaled(raw: Array, centre: Array, spread: Array, precision: type[np.floating]) -> Array:
    inputs = np.empty(raw.shape, precision)
    for block in _blocks(raw):
        inputs[block] = (raw[block] - centre) / spread
    return inputs


def _blocks(raw: Array) -> list[slice]:
    """A few rows at a time, so that a large table is never copied whole in double precision."""
    step = max(1, _BLOCK_CELLS // raw.shape[1])
    return [slice(start, start + step) for start in range(0, len(raw), step)]
