"""The sources that a lesson names without a file."""

from __future__ import annotations

import numpy as np

from tracer.data.classes import class_count, class_key, lesson_order, misfit
from tracer.data.dataset import Array, Dataset
from tracer.data.mnist import cached_mnist
from tracer.data.settings import BUILT_IN
from tracer.refusal import Fault, Refusal, suggestion


def read_built_in(source: str, *, outputs: int | None, classes: tuple[str, ...] = ()) -> Dataset:
    if source not in BUILT_IN:
        problem = f'there is no built-in data called "{source}"; {suggestion(source, BUILT_IN)}'
        raise Refusal(Fault(problem, key=("data", "source")))
    own = BUILT_IN[source].classes
    if outputs and len(own) != class_count(outputs):
        raise Refusal(Fault(f"in {source}, {misfit(own, outputs)}", key=("data", "source")))

    if source == "breast_cancer":
        features, answers, names = _breast_cancer()
        label, picture = "diagnosis", None
    else:
        (features, answers), side = (cached_mnist(), 28) if source == "mnist" else (_digits(), 8)
        names = tuple(f"pixel{at + 1}" for at in range(side * side))
        label, picture = "label", (side, side)

    keys = [class_key(name) for name in own]
    if order := lesson_order(keys, classes):
        answers, own = np.array([order.index(key) for key in keys])[answers], classes
    rows = np.arange(1, len(answers) + 1)
    return Dataset(source, features, answers, rows, names, label, own, picture)


def _breast_cancer() -> tuple[Array, Array, tuple[str, ...]]:
    from sklearn.datasets import load_breast_cancer

    loaded = load_breast_cancer()
    malignant = 1 - loaded.target  # scikit-learn has it the other way round.
    return loaded.data, malignant, tuple(map(str, loaded.feature_names))


def _digits() -> tuple[Array, Array]:
    from sklearn.datasets import load_digits

    loaded = load_digits()
    return loaded.data, loaded.target
