"""A lesson's rows as piles: its data, once it is known to fit the network, or its examples."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from tracer.data.piles import Pile, Piles, load_piles
from tracer.lesson.lesson import MOST_WEIGHTS, Example, Lesson
from tracer.refusal import Fault, Refusal, counted


def piles_of(lesson: Lesson) -> Piles:
    """Never downloads anything. Typed examples are all for study, as they stand."""
    if not lesson.layers:
        raise Refusal("this lesson has no network; give it layers, and examples or data")
    regression = lesson.loss_in_force != "cross_entropy"
    outputs = lesson.layers[-1].units
    if not lesson.data:
        numbered = () if regression else tuple(map(str, range(max(2, outputs))))
        return _typed_piles(lesson.examples, lesson.classes or numbered)
    data = lesson.data
    if data.scale_target is None:
        # A scaled target is often negative or past 1, where other activations cannot follow.
        suits = regression and data.scale != "none" and lesson.layers[-1].activation == "linear"
        data = replace(data, scale_target=suits)
    piles = load_piles(
        data,
        seed=lesson.seed,
        outputs=outputs,
        regression=regression,
        classes=lesson.classes,
    )
    _check_width(lesson, len(piles.feature_names))
    return piles


def _check_width(lesson: Lesson, features: int) -> None:
    has, faults = f"the data has {counted(features, 'feature')}", []
    if (typed := lesson.layers[0].weights) and len(typed[0]) != features:
        takes = f"each unit has {counted(len(typed[0]), 'weight')}"
        message = f"{has}, but {takes}; give one for each, or use `units`"
        faults.append(Fault(message, key=("layers", 0, "weights")))
    if (names := len(lesson.input_names)) not in (0, features):
        message = f"{has}, but input_names has {names}; leave it out to use the data's own"
        faults.append(Fault(message, key=("input_names",)))
    sizes = [layer.units for layer in lesson.layers]
    if sum(a * b for a, b in zip([features, *sizes], sizes, strict=False)) > MOST_WEIGHTS:
        message = f"{has}, so the network passes the limit of {MOST_WEIGHTS:,} weights"
        faults.append(Fault(f"{message}; use fewer units", key=("layers",)))
    if faults:
        raise Refusal(*faults)


@lru_cache(maxsize=4)
def _typed_piles(examples: tuple[Example, ...], classes: tuple[str, ...]) -> Piles:
    inputs = np.array([example.inputs for example in examples], float)
    targets = np.array([example.target or () for example in examples], float)
    rows, features = np.arange(1, len(examples) + 1), inputs.shape[1]
    empty = Pile(inputs[:0], inputs[:0], inputs[:0], targets[:0], targets[:0], rows[:0])
    return Piles(
        Pile(inputs, inputs, inputs, targets, targets, rows),
        empty,
        empty,
        feature_names=(),
        label_name="target",
        classes=classes,
        centre=np.zeros(features),
        spread=np.ones(features),
        picture=None,
        summary=(f"{counted(len(rows), 'example')}, {counted(features, 'feature')}",),
    )
