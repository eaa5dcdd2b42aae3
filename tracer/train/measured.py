"""One row's way from the file to the network by pencil, and its answer's way back."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate
from operator import eq

import numpy as np

from tracer.core.decimals import Pencil
from tracer.core.evaluate import Matrix, Pass
from tracer.core.tree import ONE, Case, Forms, Formula, Sheet, Tensor
from tracer.data.coding import FeatureColumn
from tracer.data.splits import Split, Splits
from tracer.nn.names import X, Y
from tracer.train.batches import entered

RAW, CENTRE, SPREAD, LARGEST, CODED = map(Tensor, ("raw", "mean", "spread", "largest", "coded"))
TRUTH, OUTPUT, PREDICTION, ERROR = map(Tensor, ("truth", "output", "prediction", "error"))

_SCALINGS: dict[str, Formula] = {
    "standard": ((RAW - CENTRE).named("centre") / SPREAD).named("spread"),
    "max": (RAW / LARGEST).named("shrink"),
}
_TARGET: Sheet = {Y: ((TRUTH - CENTRE).named("centre") / SPREAD).named("target")}
_OWN_UNITS: Sheet = {
    PREDICTION: ((OUTPUT * SPREAD).named("stretch") + CENTRE).named("shift"),
    ERROR: (PREDICTION - TRUTH).named("miss"),
}


@dataclass(frozen=True)
class Preparation:
    """A cell that had to be filled or coded. `category` is its own, or the one that fills it."""

    column: FeatureColumn
    inputs: range
    is_missing: bool
    category: str


@dataclass(frozen=True)
class Measured:
    """The figures that scale a row's features and, if it is scaled too, its target."""

    scale: str
    features: dict[Tensor, Matrix]
    target: dict[Tensor, Matrix] | None = None
    preparations: tuple[Preparation, ...] = ()

    def inputs(self, digits: int) -> Pass[Decimal]:
        if self.scale == "none":
            return Pass({}, self.features | {X: self.features[RAW]}, Pencil(digits))
        rule = _SCALINGS[self.scale]
        if any(self.features[CODED][0]):
            rule = Forms(rule, (Case(CODED, eq, ONE.value, RAW),))
        return Pass({X: rule}, self.features, Pencil(digits))

    def scaled_target(self, digits: int) -> Pass[Decimal] | None:
        return Pass(_TARGET, self.target, Pencil(digits)) if self.target else None

    def own_units(self, output: Decimal, digits: int) -> Pass[Decimal]:
        assert self.target
        return Pass(_OWN_UNITS, self.target | {OUTPUT: ((output,),)}, Pencil(digits))


def measure(splits: Splits, split: Split, at: int, scale: str, digits: int) -> Measured:
    coded = np.array([column.is_one_hot for column in splits.columns for _ in column.input_names])
    rows = {RAW: split.raw[at], CENTRE: splits.centre, SPREAD: splits.spread, CODED: coded}
    rows[LARGEST] = splits.spread[~coded][:1] if not coded.all() else splits.spread[:1]
    target = None
    if splits.target_scale:
        centre, spread = splits.target_scale
        figures = {TRUTH: split.answers[at], CENTRE: centre, SPREAD: spread}
        target = {table: entered([np.array([x])], digits) for table, x in figures.items()}
    features = {table: entered([row], digits) for table, row in rows.items()}
    return Measured(
        scale, features, target, _preparations(splits.columns, split.cells[at].tolist())
    )


def _preparations(
    columns: tuple[FeatureColumn, ...], cells: list[float]
) -> tuple[Preparation, ...]:
    starts = accumulate((len(column.input_names) for column in columns), initial=0)
    found = []
    for column, cell, start in zip(columns, cells, starts, strict=False):
        is_missing = bool(np.isnan(cell))
        if is_missing or column.categories:
            value = (column.fill or 0) if is_missing else cell
            category = column.categories[int(value)] if column.categories else ""
            inputs = range(start, start + len(column.input_names))
            found.append(Preparation(column, inputs, is_missing, category))
    return tuple(found)
