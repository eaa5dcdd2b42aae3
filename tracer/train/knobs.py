"""Turning a knob: a line such as `clerks 32 16, step 0.01` makes a new lesson from an old one."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from tracer.core.numbers import read_number
from tracer.lesson.lesson import Layer, Lesson, Resume
from tracer.nn.optimisers import OPTIMISERS
from tracer.refusal import Refusal, suggestion

MOST_HIDDEN_LAYERS = 20
MOST_UNITS = 10_000
_NEW_ROOM = Layer(16, "relu")
_SETTING = re.compile(r"([a-z][a-z_ ]*?)(?:[\s=:]*([-−+.\d].*)|[\s=:]+([a-z]\w*))")
_FOR_LAYERS = ("rooms", "clerks", "dropout")
_ALIASES = {
    "layers": "rooms",
    "units": "clerks",
    "step size": "step",
    "rate": "step",
    "learning rate": "step",
    "coffee break": "dropout",
    "batch size": "batch",
    "optimiser": "optimizer",
    "weight decay": "decay",
    "shrinking": "decay",
    "coasting": "momentum",
}


def turned(lesson: Lesson, typed: str) -> Lesson:
    knobs = {name: x for name, x in _KNOBS.items() if lesson.layers or name not in _FOR_LAYERS}
    for part in re.split(r"[,;]\s*(?=[a-z])", typed.strip().lower()):
        if not (found := _SETTING.fullmatch(part.strip())):
            raise Refusal(f"type a setting and its value, as in `step 0.01`: {', '.join(knobs)}")
        name = found[1].replace("_", " ").strip()
        if (knob := _ALIASES.get(name, name)) not in _KNOBS:
            raise Refusal(f'there is no setting "{name[:40]}"; {suggestion(name, knobs)}')
        if knob not in knobs:
            raise Refusal(f"{name} is for `layers`; with a model, set {', '.join(knobs)}")
        try:
            lesson = knobs[knob](lesson, found[2] or found[3])
        except ValueError as error:
            raise Refusal(f"{name}: {error}") from None
    if misplaced := lesson.training.misplaced():
        raise Refusal(*misplaced.values())
    return lesson


def _whole(typed: str, least: int, most: int) -> int:
    value = read_number(typed)
    if value != int(value) or not least <= value <= most:
        raise ValueError(f"needs a whole number from {least} to {most:,}")
    return int(value)


def _share(typed: str) -> Decimal:
    if not 0 <= (share := read_number(typed)) < 1:
        raise ValueError("needs a number from 0 up to, but not including, 1")
    return share


def _rebuilt(lesson: Lesson, sizes: list[int]) -> Lesson:
    """New sizes need new weights. An added layer has the habits of the last hidden one."""
    *hidden, last = lesson.layers
    if len(sizes) > MOST_HIDDEN_LAYERS:
        raise ValueError(f"there may be at most {MOST_HIDDEN_LAYERS} hidden layers")
    hidden += [(hidden or [_NEW_ROOM])[-1]] * len(sizes)
    layers = (
        replace(layer, units=units, weights=None, biases=(Decimal(0),) * units)
        for layer, units in [*zip(hidden, sizes, strict=False), (last, last.units)]
    )
    return replace(lesson, layers=tuple(layers), resume=Resume())


def _rooms(lesson: Lesson, typed: str) -> Lesson:
    count = _whole(typed, 1, MOST_HIDDEN_LAYERS + 1) - 1
    sizes = [layer.units for layer in lesson.layers[:-1]]
    return _rebuilt(lesson, (sizes + (sizes or [_NEW_ROOM.units])[-1:] * count)[:count])


def _clerks(lesson: Lesson, typed: str) -> Lesson:
    """One size for every hidden layer, or a size for each."""
    sizes = [_whole(size, 1, MOST_UNITS) for size in re.split(r"(?<=\d)[\s,-]+(?=\d)", typed)]
    return _rebuilt(lesson, sizes * max(1, len(lesson.layers) - 1) if len(sizes) == 1 else sizes)


def _dropout(lesson: Lesson, typed: str) -> Lesson:
    *hidden, last = lesson.layers
    if not hidden:
        raise ValueError("there is no hidden layer to silence; add one with `rooms 2`")
    return replace(lesson, layers=(*(replace(x, dropout=_share(typed)) for x in hidden), last))


def _training(lesson: Lesson, **changes: Any) -> Lesson:
    return replace(lesson, training=replace(lesson.training, **changes))


def _size(typed: str) -> Decimal:
    if (size := read_number(typed)) < 0:
        raise ValueError("it cannot be negative")
    return size


def _betas(lesson: Lesson, typed: str) -> Lesson:
    if len(betas := re.split(r"[\s,]+", typed)) != 2:
        raise ValueError("needs two numbers, as in `betas 0.9 0.999`")
    return _training(lesson, betas=tuple(map(_share, betas)))


def _momentum(lesson: Lesson, typed: str) -> Lesson:
    """An optimiser that has no use for it gives way to plain descent."""
    if "momentum" not in OPTIMISERS[lesson.training.optimizer].takes:
        lesson = _optimizer(lesson, "sgd")
    return _training(lesson, momentum=_share(typed))


def _optimizer(lesson: Lesson, typed: str) -> Lesson:
    if typed not in OPTIMISERS:
        raise ValueError(suggestion(typed, OPTIMISERS))
    return replace(lesson, training=lesson.training.with_optimiser(typed))


_KNOBS: dict[str, Callable[[Lesson, str], Lesson]] = {
    "rooms": _rooms,
    "clerks": _clerks,
    "step": lambda lesson, typed: _training(lesson, learning_rate=_size(typed)),
    "dropout": _dropout,
    "epochs": lambda lesson, typed: _training(lesson, epochs=_whole(typed, 1, 10**6)),
    "batch": lambda lesson, typed: _training(
        lesson, batch_size=None if typed == "all" else _whole(typed, 1, 10**7)
    ),
    "optimizer": _optimizer,
    "momentum": _momentum,
    "decay": lambda lesson, typed: _training(lesson, weight_decay=_size(typed)),
    "betas": _betas,
    "alpha": lambda lesson, typed: _training(lesson, alpha=_share(typed)),
    "eps": lambda lesson, typed: _training(lesson, eps=_size(typed)),
}
