"""Rows as a source gives them, before they are split or scaled."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Dataset:
    """`answers` are positions in `classes` or, if there are no classes, the numbers to predict.

    A missing feature is NaN. A feature that has `categories` holds positions in them.
    """

    name: str
    features: Array
    answers: Array
    rows: Array
    feature_names: tuple[str, ...]
    label_name: str
    classes: tuple[str, ...]
    picture: tuple[int, int] | None = None
    notes: tuple[str, ...] = ()
    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)
