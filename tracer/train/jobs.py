"""What the training page asks of its worker. Each job takes a lesson and returns plain records."""

from __future__ import annotations

import time
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tracer.core.arrays import Array
from tracer.data.baseline import fit_baseline
from tracer.data.splits import Piles
from tracer.lesson.lesson import Lesson, piles_of
from tracer.train.fit import Diverged, Fit, Score, amount

Image = tuple[tuple[float, ...], ...]
_MOST_POINTS = 250  # on a curve
_WORST_LISTED = 4


@dataclass(frozen=True)
class Survey:
    """What was read. `fingerprint` changes when the numbers in the file do."""

    summary: tuple[str, ...]
    rows: tuple[int, int, int]
    features: int
    classes: tuple[str, ...]
    fingerprint: float


class Mistake(NamedTuple):
    row: int
    truth: str
    said: str
    loss: float


@dataclass(frozen=True)
class Progress:
    """Scores by epoch, for the study and practice piles, and the latest epoch's worst rows."""

    scores: dict[int, dict[str, Score]]
    worst: tuple[Mistake, ...] = ()
    worst_image: Image | None = None
    divergence: str = ""


@dataclass(frozen=True)
class Exam:
    """`confusion` has a row for each true class and a column for each answer given."""

    epoch: int
    score: Score
    confusion: tuple[tuple[int, ...], ...]


_fits: dict[tuple[Lesson, Piles, bool], Fit] = {}


def fit_at(lesson: Lesson, epoch: int) -> Fit:
    """Training repeats exactly, so the past is reached by starting again beside the present."""
    under_way = _fits.get((lesson, piles_of(lesson), False))
    key = lesson, piles_of(lesson), bool(under_way and under_way.epoch > epoch)
    if key not in _fits or _fits[key].epoch > epoch:
        _fits[key] = Fit(lesson)
    fit = _fits[key] = _fits.pop(key)
    if len(_fits) > 3:
        del _fits[next(iter(_fits))]
    fit.allow(epoch)
    fit.train(epoch)
    return fit


def survey(lesson: Lesson) -> Survey:
    fit = fit_at(lesson, 0)
    fit.allow(lesson.training.epochs)
    piles = fit.piles
    rows = len(piles.train), len(piles.validation), len(piles.test)
    sums = (x.raw.sum(dtype=float) + x.rows @ x.targets.sum(1) for x in piles.by_name.values())
    return Survey(piles.summary, rows, lesson.input_count, piles.classes, float(sum(sums)))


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
                return Progress(scores, *_worst(fit))
            fit.train(fit.epoch + 1)
    except Diverged as divergence:
        return Progress(scores, divergence=str(divergence))


def open_pile(piles: Piles) -> str:
    """The pile whose mistakes may be looked at without spoiling the exam."""
    return "validation" if len(piles.validation) else "train"


def _worst(fit: Fit) -> tuple[tuple[Mistake, ...], Image | None]:
    piles = fit.piles
    pile = piles.by_name[open_pile(piles)]
    outputs, losses, _ = fit.answers(pile)
    worst = np.argsort(-losses, kind="stable")[:_WORST_LISTED]

    def told(rows: Array) -> list[str]:
        if piles.classes:
            return [piles.classes[k] for k in fit.verdicts(rows)]
        return [" ".join(map(amount, row[:2])) for row in piles.in_own_units(rows)]

    columns = pile.rows[worst].tolist(), told(pile.targets[worst]), told(outputs[worst])
    return tuple(map(Mistake, *columns, losses[worst].tolist())), image(piles, pile.raw[worst[0]])


def image(piles: Piles, raw: Array) -> Image | None:
    if not piles.picture:
        return None
    shades = raw.reshape(piles.picture) / (raw.max() or 1)
    return tuple(map(tuple, shades.tolist()))


def sit_exam(lesson: Lesson, epoch: int) -> Exam:
    fit = fit_at(lesson, epoch)
    pile, count = fit.piles.test, len(fit.piles.classes)
    confusion = np.zeros((count, count), int)
    if count:
        pairs = fit.verdicts(pile.targets), fit.verdicts(fit.answers(pile).outputs)
        np.add.at(confusion, pairs, 1)
    return Exam(epoch, fit.scores("test")["test"], tuple(map(tuple, confusion.tolist())))


def baseline(lesson: Lesson) -> dict[str, float]:
    """The one-room machine's `Score.measure` on each pile."""
    return _baseline(piles_of(lesson))


@lru_cache(maxsize=1)
def _baseline(piles: Piles) -> dict[str, float]:
    return fit_baseline(piles).measures
