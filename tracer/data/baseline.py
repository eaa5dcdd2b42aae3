"""What a network has to beat on the same splits: no hidden layer, and no inputs at all."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tracer.data.dataset import Array
from tracer.data.splits import Split, Splits


@dataclass(frozen=True)
class Baseline:
    """`scores` is keyed by train, validation and test; an empty split has no score."""

    name: str
    measure: Literal["accuracy", "mean_squared_error"]
    scores: dict[str, float]

    @property
    def measures(self) -> dict[str, float]:
        """As a network is scored: the share that is right, or the root mean squared error."""
        if self.measure == "accuracy":
            return self.scores
        return {name: mean**0.5 for name, mean in self.scores.items()}


def fit_baseline(splits: Splits) -> Baseline:
    from sklearn.dummy import DummyClassifier
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LinearRegression, LogisticRegression

    filled = {name: split for name, split in splits.by_name.items() if len(split)}
    if not splits.classes:
        line = LinearRegression().fit(splits.train.inputs, splits.train.targets)
        errors = {
            name: _squared_error(splits, split, line.predict(split.inputs))
            for name, split in filled.items()
        }
        return Baseline("linear regression", "mean_squared_error", errors)

    labels = _labels(splits.train)
    # A tiny training split may hold one class only, which logistic regression will not take.
    model = LogisticRegression() if np.ptp(labels) else DummyClassifier()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(splits.train.inputs, labels)
    scores = {
        name: float(model.score(split.inputs, _labels(split))) for name, split in filled.items()
    }
    return Baseline("logistic regression", "accuracy", scores)


def fit_guess(splits: Splits) -> Baseline:
    """The same answer for every row: the training split's mean, or its commonest class."""
    filled = {name: split for name, split in splits.by_name.items() if len(split)}
    if not splits.classes:
        mean = splits.train.targets.mean(axis=0, dtype=float)
        errors = {name: _squared_error(splits, split, mean) for name, split in filled.items()}
        return Baseline("the mean", "mean_squared_error", errors)
    commonest = np.bincount(_labels(splits.train)).argmax()
    scores = {name: float(np.mean(_labels(split) == commonest)) for name, split in filled.items()}
    return Baseline("the commonest class", "accuracy", scores)


def _squared_error(splits: Splits, split: Split, outputs: Array) -> float:
    return float(np.mean((splits.in_own_units(outputs) - splits.in_own_units(split.targets)) ** 2))


def _labels(split: Split) -> Array:
    targets = split.targets
    return np.asarray(targets[:, 0] if targets.shape[1] == 1 else targets.argmax(axis=1), int)
