"""What a network has to beat on the same piles: no hidden layer, and no inputs at all."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tracer.data.dataset import Array
from tracer.data.splits import Pile, Piles


@dataclass(frozen=True)
class Baseline:
    """`scores` is keyed by train, validation and test; an empty pile has no score."""

    name: str
    measure: Literal["accuracy", "mean_squared_error"]
    scores: dict[str, float]

    @property
    def measures(self) -> dict[str, float]:
        """As a network is scored: the share that is right, or the root mean squared error."""
        if self.measure == "accuracy":
            return self.scores
        return {name: mean**0.5 for name, mean in self.scores.items()}


def fit_baseline(piles: Piles) -> Baseline:
    from sklearn.dummy import DummyClassifier
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LinearRegression, LogisticRegression

    filled = {name: pile for name, pile in piles.by_name.items() if len(pile)}
    if not piles.classes:
        line = LinearRegression().fit(piles.train.inputs, piles.train.targets)
        errors = {
            name: _squared_error(piles, pile, line.predict(pile.inputs))
            for name, pile in filled.items()
        }
        return Baseline("linear regression", "mean_squared_error", errors)

    labels = _labels(piles.train)
    # A tiny study pile may hold one class only, which logistic regression will not take.
    model = LogisticRegression() if np.ptp(labels) else DummyClassifier()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(piles.train.inputs, labels)
    scores = {name: float(model.score(pile.inputs, _labels(pile))) for name, pile in filled.items()}
    return Baseline("logistic regression", "accuracy", scores)


def fit_guess(piles: Piles) -> Baseline:
    """The same answer for every row: the study pile's mean, or its commonest class."""
    filled = {name: pile for name, pile in piles.by_name.items() if len(pile)}
    if not piles.classes:
        mean = piles.train.targets.mean(axis=0, dtype=float)
        errors = {name: _squared_error(piles, pile, mean) for name, pile in filled.items()}
        return Baseline("the mean", "mean_squared_error", errors)
    commonest = np.bincount(_labels(piles.train)).argmax()
    scores = {name: float(np.mean(_labels(pile) == commonest)) for name, pile in filled.items()}
    return Baseline("the commonest class", "accuracy", scores)


def _squared_error(piles: Piles, pile: Pile, outputs: Array) -> float:
    return float(np.mean((piles.in_own_units(outputs) - piles.in_own_units(pile.targets)) ** 2))


def _labels(pile: Pile) -> Array:
    targets = pile.targets
    return np.asarray(targets[:, 0] if targets.shape[1] == 1 else targets.argmax(axis=1), int)
