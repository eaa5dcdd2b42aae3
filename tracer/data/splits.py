"""Data ready for training: the training, validation and test splits."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np

from tracer.data.built_in import read_built_in
from tracer.data.classes import listed
from tracer.data.coding import FeatureColumn, fill_and_code, notes
from tracer.data.csv_file import read_csv
from tracer.data.dataset import Array, Dataset
from tracer.data.mnist import NotDownloaded, cache_file, download_mnist
from tracer.data.scaling import fit_scaler, scaled
from tracer.data.settings import Data, target_width
from tracer.refusal import Fault, Refusal, counted, harmless
from tracer.runtime.owner import remembered

__all__ = ["NotDownloaded", "Split", "Splits", "download_mnist", "load_splits"]

_MOST_DOUBLE_PRECISION_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Split:
    """`rows` holds each row's line in its file, or its position, from 1, in a built-in source.

    `cells` and `answers` are as read. `raw` is the cells filled and coded, `inputs` scaled too.
    """

    cells: Array
    raw: Array
    inputs: Array
    answers: Array
    targets: Array
    rows: Array

    def __post_init__(self) -> None:
        for array in (self.cells, self.raw, self.inputs, self.answers, self.targets, self.rows):
            array.flags.writeable = False  # Splits are cached, and so shared.

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Splits:
    """inputs = (raw − centre) ÷ spread. A regression has no `classes`.

    `target_scale` is the centre and spread of a regression's answer, if its targets are scaled.
    """

    train: Split
    validation: Split
    test: Split
    feature_names: tuple[str, ...]
    label_name: str
    classes: tuple[str, ...]
    centre: Array
    spread: Array
    picture: tuple[int, int] | None
    summary: tuple[str, ...]
    columns: tuple[FeatureColumn, ...] = ()
    target_scale: tuple[float, float] | None = None

    @property
    def by_name(self) -> dict[str, Split]:
        return {"train": self.train, "validation": self.validation, "test": self.test}

    def in_own_units(self, outputs: Array) -> Array:
        """Outputs or targets, as the file would have them."""
        centre, spread = self.target_scale or (0, 1)
        return np.asarray(outputs.astype(float) * spread + centre)


def load_splits(
    data: Data,
    *,
    seed: int,
    outputs: int | None,
    regression: bool,
    classes: tuple[str, ...] = (),
    shares: bool = False,
) -> Splits:
    """The data for a last layer of `outputs` units. Never downloads anything.

    With no `outputs`, the targets are as wide as the data asks: see `target_width`.
    """
    return _load(data, seed, outputs, regression, tuple(classes), shares, _version(data.source))


def _version(source: str | Path) -> tuple[int, ...]:
    """Changes whenever the file behind the source does."""
    file = cache_file() if source == "mnist" else source
    try:
        status = file.stat() if isinstance(file, Path) else None
    except OSError:
        return ()  # Reading it will say what is wrong.
    return (status.st_ino, status.st_mtime_ns, status.st_size) if status else ()


@remembered(3)
def _load(
    data: Data,
    seed: int,
    outputs: int | None,
    regression: bool,
    classes: tuple[str, ...],
    shares: bool,
    _file_version: tuple[int, ...],
) -> Splits:
    if isinstance(data.source, Path):
        dataset = read_csv(data, outputs=outputs, regression=regression, classes=classes)
    else:
        dataset = read_built_in(data.source, outputs=outputs, classes=classes)
    positions = _split(dataset, data.split, seed)
    cells = [dataset.features[chosen] for chosen in positions]
    raws, columns = fill_and_code(dataset, cells, data)
    is_switch = [column.is_one_hot for column in columns for _ in column.input_names]
    centre, spread = fit_scaler(raws[0], data.scale, np.array(is_switch))
    is_large = sum(raw.size for raw in raws) > _MOST_DOUBLE_PRECISION_CELLS
    precision = np.float32 if is_large else np.float64
    width = outputs or target_width(len(dataset.classes), shares)
    targets, target_scale = _targets(dataset, width), None
    if data.scale_target and not dataset.classes:
        (mean,), (deviation,) = fit_scaler(targets[positions[0]], "standard")
        targets, target_scale = (targets - mean) / deviation, (float(mean), float(deviation))
    targets = targets.astype(precision)
    train, validation, test = (
        Split(
            read,
            raw,
            scaled(raw, centre, spread, precision),
            dataset.answers[at],
            targets[at],
            dataset.rows[at],
        )
        for read, raw, at in zip(cells, raws, positions, strict=True)
    )
    return Splits(
        train,
        validation,
        test,
        feature_names=tuple(name for column in columns for name in column.input_names),
        label_name=harmless(dataset.label_name),
        classes=tuple(map(harmless, dataset.classes)),
        centre=centre,
        spread=spread,
        picture=dataset.picture,
        summary=tuple(map(harmless, _summary(dataset, columns, target_scale))),
        columns=columns,
        target_scale=target_scale,
    )


def _split(dataset: Dataset, shares: tuple[Decimal, ...], seed: int) -> tuple[Array, Array, Array]:
    """Row positions: the test share is drawn first, then validation from the rest."""
    from sklearn.model_selection import train_test_split

    train_share, validation_share, test_share = shares
    if min(train_share, test_share) <= 0 or validation_share < 0:
        problem = "the train and test shares must be above 0; try [0.6, 0.2, 0.2]"
        raise Refusal(Fault(problem, key=("data", "split")))
    total = len(dataset.rows)
    tested = math.ceil(total * test_share / sum(shares))
    validated = math.ceil((total - tested) * validation_share / (train_share + validation_share))
    if tested + validated >= total:
        problem = f"{dataset.name} has {counted(total, 'row')}, too few to leave any for training"
        raise Refusal(Fault(f"{problem}; add rows, or change the split", key=("data", "split")))

    state = seed % 2**32
    rest, test = train_test_split(np.arange(total), test_size=tested, random_state=state)
    if not validated:
        return rest, rest[:0], test
    train, validation = train_test_split(rest, test_size=validated, random_state=state)
    return train, validation, test


def _targets(dataset: Dataset, outputs: int) -> Array:
    column = dataset.answers[:, np.newaxis]
    return column if outputs == 1 else np.equal(column, np.arange(outputs))


def _summary(
    dataset: Dataset, columns: tuple[FeatureColumn, ...], target_scale: tuple[float, float] | None
) -> list[str]:
    rows, features = dataset.features.shape
    classes, answers = dataset.classes, dataset.answers
    if not classes:
        meaning = f"a number from {answers.min():g} to {answers.max():g}"
    elif len(classes) == 2:
        meaning = ", ".join(
            f"{code} = {classes[code]} ({counted(int(np.sum(answers == code)), 'row')})"
            for code in (1, 0)
        )
    else:
        meaning = f"{len(classes)} classes, in the order {listed(classes)}"
    size = f"{counted(rows, 'row')}, {counted(features, 'feature')}"
    if (inputs := sum(len(column.input_names) for column in columns)) != features:
        size += f", coded as {counted(inputs, 'input')}"
    lines = [f"{dataset.name}: {size}", f"Label: {dataset.label_name}; {meaning}"]
    if target_scale:
        rule = "less {:g}, over {:g}".format(*target_scale)
        lines.append(f"Scaled: {dataset.label_name}, {rule}; errors are in its own units")
    return [*lines, *dataset.notes, *notes(dataset, columns)]


@remembered(4)
def typed_splits(
    examples: tuple[tuple[Sequence[Decimal], ...], ...], classes: tuple[str, ...]
) -> Splits:
    """Pairs of inputs and targets, all for training and as they stand."""
    inputs = np.array([given for given, _ in examples], float)
    targets = np.array([target for _, target in examples], float)
    rows, features = np.arange(1, len(examples) + 1), inputs.shape[1]
    size = f"{counted(len(rows), 'example')}, {counted(features, 'feature')}"
    empty = Split(inputs[:0], inputs[:0], inputs[:0], targets[:0], targets[:0], rows[:0])
    return Splits(
        Split(inputs, inputs, inputs, targets, targets, rows),
        empty,
        empty,
        feature_names=(),
        label_name="target",
        classes=classes,
        centre=np.zeros(features),
        spread=np.ones(features),
        picture=None,
        summary=(size if features else "No examples: an epoch is one update",),
    )
