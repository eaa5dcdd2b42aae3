"""From cells as read to numbers: gaps filled and categories coded, by the training rows alone."""

from __future__ import annotations

import warnings
from dataclasses import dataclass

import numpy as np

from tracer.data.classes import listed
from tracer.data.dataset import Array, Dataset
from tracer.data.records import MOST_CELLS
from tracer.data.settings import Data
from tracer.refusal import Fault, Refusal, counted, harmless


@dataclass(frozen=True)
class FeatureColumn:
    """A column of the file, and the network's inputs that it becomes."""

    name: str
    input_names: tuple[str, ...]
    categories: tuple[str, ...] = ()  # a cell holds a position in these
    is_one_hot: bool = False
    fill: float | None = None  # what stands in for a missing cell, if the file has any
    filled_by: str = ""


def fill_and_code(
    dataset: Dataset, splits: list[Array], data: Data
) -> tuple[list[Array], tuple[FeatureColumn, ...]]:
    """Each split's cells as numbers. The first split is the training split."""
    splits, fills = _filled(dataset, splits, data)
    columns, parts = list[FeatureColumn](), []
    for at, name in enumerate(map(harmless, dataset.feature_names)):
        categories = tuple(map(harmless, dataset.categories.get(at, ())))
        is_one_hot = bool(categories) and data.coding == "one_hot"
        names: tuple[str, ...] = (name,)
        part = [split[:, at : at + 1] for split in splits]
        if is_one_hot:
            _check_size(dataset, sum(len(c.input_names) for c in columns) + len(categories))
            part, coded = _one_hot(part)
            names = tuple(f"{name} = {categories[code]}" for code in coded)
        columns.append(
            FeatureColumn(name, names, categories, is_one_hot, *fills.get(at, (None, "")))
        )
        parts.append(part)
    if any(column.is_one_hot for column in columns):
        splits = [np.hstack(side_by_side) for side_by_side in zip(*parts, strict=True)]
    return splits, tuple(columns)


def _filled(
    dataset: Dataset, splits: list[Array], data: Data
) -> tuple[list[Array], dict[int, tuple[float, str]]]:
    gappy = np.flatnonzero(np.isnan(dataset.features.min(axis=0))).tolist()
    if not gappy:
        return splits, {}
    from sklearn.impute import SimpleImputer

    splits, fills = [split.copy() for split in splits], dict[int, tuple[float, str]]()
    for at in gappy:
        strategy = "most_frequent" if at in dataset.categories else data.missing
        if np.isnan(splits[0][:, at]).all():
            problem = f"{dataset.feature_names[at]} is missing in every training row"
            raise Refusal(Fault(f"{problem}; name it under data.leave_out", key=("data",)))
        fill = float(SimpleImputer(strategy=strategy).fit(splits[0][:, [at]]).statistics_[0])
        for split in splits:
            np.nan_to_num(split[:, at], copy=False, nan=fill)
        fills[at] = fill, "commonest value" if at in dataset.categories else strategy
    return splits, fills


def _one_hot(splits: list[Array]) -> tuple[list[Array], list[int]]:
    """The splits' 0s and 1s, and the category that each of their columns stands for."""
    from sklearn.preprocessing import OneHotEncoder

    encoder = OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)
    seen = encoder.fit(splits[0]).categories_[0].astype(int).tolist()
    coded = seen[1:] if len(seen) == 2 else seen
    # It warns of a category that the training split lacks, which rightly becomes all 0s.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return [
            encoder.transform(p) if len(p) else np.empty((0, len(coded))) for p in splits
        ], coded


def _check_size(dataset: Dataset, inputs: int) -> None:
    if inputs * len(dataset.rows) > MOST_CELLS:
        problem = f"coded, {dataset.name} is over the limit of {MOST_CELLS:,} cells"
        raise Refusal(
            Fault(f"{problem}; leave columns out, or use `coding: ordinal`", key=("data",))
        )


def notes(dataset: Dataset, columns: tuple[FeatureColumn, ...]) -> list[str]:
    """What was coded and filled, column by column."""
    said = []
    for at, column in enumerate(columns):
        if column.is_one_hot and len(column.input_names) == 1:
            said.append(f"Coded: 1 for {column.input_names[0]}, or else 0")
        elif column.is_one_hot:
            inputs = counted(len(column.input_names), "input")
            said.append(
                f"Coded: {column.name}, as {inputs} of 0 or 1 ({listed(column.categories)})"
            )
        elif column.categories:
            said.append(f"Coded: {column.name}, counting from 0 ({listed(column.categories)})")
        if column.fill is not None:
            gaps = counted(int(np.isnan(dataset.features[:, at]).sum()), "missing cell")
            fill = column.categories[int(column.fill)] if column.categories else f"{column.fill:g}"
            said.append(
                f"Filled: {column.name}, {gaps}, with the training rows' {column.filled_by}, {fill}"
            )
    return said
