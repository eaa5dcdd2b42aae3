"""Rows of the data, and learnt weights, as images."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tracer.core.arrays import Array
from tracer.core.tree import Tensor
from tracer.data.splits import Splits
from tracer.lesson.lesson import Lesson, splits_of
from tracer.refusal import Refusal

Image = tuple[tuple[float, ...], ...]
_MOST_IMAGES, _MOST_EXAMPLES = 64, 20


class Labelled(NamedTuple):
    row: int
    label: str
    image: Image


def image(splits: Splits, raw: Array) -> Image | None:
    return _scaled(raw.reshape(splits.picture)) if splits.picture else None


def _scaled(pixels: Array) -> Image:
    return tuple(map(tuple, (pixels / (np.abs(pixels).max() or 1)).tolist()))


def examples(lesson: Lesson) -> list[Labelled]:
    """From the training split: the first of each class, then the second of each, and so on."""
    splits = splits_of(lesson)
    if not splits.picture:
        raise Refusal("a gallery needs `data` whose rows are square pictures, as `digits` has")
    split = splits.train
    classes = np.zeros(len(split), int)
    if splits.classes:
        is_one_column = split.targets.shape[1] == 1
        classes = (
            (split.targets[:, 0] > 0).astype(int) if is_one_column else split.targets.argmax(1)
        )
    turns = np.zeros(len(split), int)
    for label in np.unique(classes):
        turns[classes == label] = np.arange(np.count_nonzero(classes == label))
    return [
        Labelled(
            int(split.rows[k]),
            splits.classes[classes[k]] if splits.classes else "",
            _scaled(split.raw[k].reshape(splits.picture)),
        )
        for k in np.lexsort((classes, turns))[:_MOST_EXAMPLES]
    ]


def weight_images(splits: Splits, tensors: Mapping[Tensor, Array]) -> dict[str, tuple[Image, ...]]:
    """Of each tensor that holds filters, or a weight for every pixel. Each has its own scale."""
    found = {}
    for tensor, cells in tensors.items():
        if not tensor.of and (stack := _as_images(tensor, cells, splits.picture)) is not None:
            name = tensor.name if tensor.layer is None else f"W{tensor.layer}"
            found[name] = tuple(map(_scaled, stack[:_MOST_IMAGES]))
    return found


def _as_images(tensor: Tensor, cells: Array, picture: tuple[int, int] | None) -> Array | None:
    if tensor.shape and len(tensor.shape) == 4:
        return cells.reshape(-1, *tensor.shape[2:])
    if not picture or (tensor.layer is not None and (tensor.layer, tensor.kind) != (1, "w")):
        return None
    by_unit = (rows for rows in (cells, cells.T) if rows.shape[1] == picture[0] * picture[1])
    return next((rows.reshape(-1, *picture) for rows in by_unit), None)
