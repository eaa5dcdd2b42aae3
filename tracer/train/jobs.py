"""What the training page asks of its worker. Each job takes a lesson and returns plain records."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tracer.core.arrays import Array
from tracer.data.baseline import fit_baseline
from tracer.data.splits import Splits
from tracer.lesson.lesson import Lesson, splits_of
from tracer.runtime.owner import remembered
from tracer.train.fit import Diverged, Fit, Score, amount
from tracer.train.pictures import Image, image, weight_images

_MOST_POINTS = 250  # on a curve
_WORST_LISTED = 4


@dataclass(frozen=True)
class Survey:
    """What was read. `fingerprint` changes when the numbers in the file do."""

    summary: tuple[str, ...]
    rows: tuple[int, int, int]
    features: int
    classes: tuple[str, ...]
    measure: str
    fingerprint: float
    pictured: tuple[str, ...] = ()  # the weights that can be drawn as images


class WorstRow(NamedTuple):
    row: int
    truth: str
    said: str
    loss: float
    image: Image | None = None


@dataclass(frozen=True)
class Progress:
    """Training and validation scores by epoch, and the latest epoch's worst rows and weights."""

    scores: dict[int, dict[str, Score]]
    worst: tuple[WorstRow, ...] = ()
    weights: dict[str, tuple[Image, ...]] = field(default_factory=dict)
    divergence: str = ""


@dataclass(frozen=True)
class Exam:
    """`confusion` has a row for each true class and a column for each answer given."""

    epoch: int
    score: Score
    confusion: tuple[tuple[int, ...], ...]


@remembered(3)
def _fits(lesson: Lesson, splits: Splits) -> list[Fit]:
    """The furthest run on these splits, and perhaps one that is behind it."""
    return [Fit(lesson)]


def fit_at(lesson: Lesson, epoch: int) -> Fit:
    """Training repeats exactly, so the past is reached by starting again beside the present."""
    fits = _fits(lesson, splits_of(lesson))
    if all(fit.epoch > epoch for fit in fits):
        fits[1:] = [Fit(lesson)]
    fit = next(fit for fit in fits if fit.epoch <= epoch)
    fit.allow(epoch)
    fit.train(epoch)
    return fit


def survey(lesson: Lesson) -> Survey:
    fit = fit_at(lesson, 0)
    fit.allow(lesson.training.epochs)
    splits = fit.splits
    rows = len(splits.train), len(splits.validation), len(splits.test)
    sums = (x.raw.sum(dtype=float) + x.rows @ x.targets.sum(1) for x in splits.by_name.values())
    return Survey(
        splits.summary,
        rows,
        lesson.input_count,
        splits.classes,
        fit.measure,
        float(sum(sums)),
        tuple(weight_images(splits, fit.learnt)),
    )


def train(lesson: Lesson, first: int, last: int, seconds: float) -> Progress:
    """From epoch `first` towards `last`, for about this long."""
    deadline, scores = time.monotonic() + seconds, {}
    stride = -(-lesson.training.epochs // _MOST_POINTS)
    try:
        fit = fit_at(lesson, first)
        while True:
            is_over = fit.epoch >= last or time.monotonic() > deadline
            if is_over or not fit.epoch % stride:
                scores[fit.epoch] = fit.scores("train", "validation")
            if is_over:
                return Progress(scores, _worst(fit), weight_images(fit.splits, fit.learnt))
            fit.train(fit.epoch + 1)
    except Diverged as divergence:
        return Progress(scores, divergence=str(divergence))


def open_split(splits: Splits) -> str:
    """The split whose mistakes may be looked at without spoiling the exam."""
    return "validation" if len(splits.validation) else "train"


def _worst(fit: Fit) -> tuple[WorstRow, ...]:
    splits = fit.splits
    split = splits.by_name[open_split(splits)]
    outputs, losses = fit.answers(split).outputs, fit.own_losses(split)
    worst = np.argsort(-losses, kind="stable")[:_WORST_LISTED]

    def told(rows: Array) -> list[str]:
        if not fit.measure:
            return [""] * len(rows)
        if splits.classes:
            return [splits.classes[k] for k in fit.verdicts(rows)]
        return [" ".join(map(amount, row[:2])) for row in splits.in_own_units(rows)]

    columns = split.rows[worst].tolist(), told(split.targets[worst]), told(outputs[worst])
    images = (image(splits, split.raw[k]) for k in worst)
    return tuple(map(WorstRow, *columns, losses[worst].tolist(), images))


def sit_exam(lesson: Lesson, epoch: int) -> Exam:
    fit = fit_at(lesson, epoch)
    split, count = fit.splits.test, len(fit.splits.classes) if fit.measure else 0
    confusion = np.zeros((count, count), int)
    if count:
        pairs = fit.verdicts(split.targets), fit.verdicts(fit.answers(split).outputs)
        np.add.at(confusion, pairs, 1)
    return Exam(epoch, fit.scores("test")["test"], tuple(map(tuple, confusion.tolist())))


def baseline(lesson: Lesson) -> dict[str, float]:
    """A single layer's `Score.measure` on each split."""
    return _baseline(splits_of(lesson))


@remembered(1)
def _baseline(splits: Splits) -> dict[str, float]:
    return fit_baseline(splits).measures
