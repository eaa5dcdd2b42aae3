"""A lesson's network in training, and how well it does on each split."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tracer.core.arrays import Array
from tracer.core.tree import Tensor
from tracer.data.splits import Split
from tracer.lesson.checks import check_shapes, check_trainable, predicts_targets
from tracer.lesson.lesson import Lesson, splits_of, starting_state
from tracer.nn.custom import OWN
from tracer.refusal import Fault, Refusal
from tracer.train.batches import Batches, tables_of
from tracer.train.trainer import Answers, Trainer

MOST_UPDATES = 20_000_000
MOST_MULTIPLICATIONS = 50 * 10**12
_FEWEST_WEIGHTS_IN_SINGLE_PRECISION = 2000
_RUNAWAY = 1e6  # times the starting loss


class Diverged(Refusal):
    """Training has run away."""


@dataclass(frozen=True)
class Score:
    """`measure` is the share of right answers or, with no classes, the root mean squared error.

    The error is in the answer's own units. The loss is of the targets as the network sees them.
    A model that does not predict the targets has only a loss, and a measure of 0.
    """

    loss: float
    measure: float
    dead: int = 0  # ReLU units that no row of the split wakes


def amount(number: float) -> str:
    """Four figures, with prices and the like written out in full."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e9 else f"{number:.4g}"


def classes_of(rows: Array) -> Array:
    return np.asarray(rows[:, 0] >= 0.5 if rows.shape[1] == 1 else rows.argmax(1), int)


class Fit:
    """Seeded throughout: the same lesson gives the same weights, however its epochs are spaced."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.splits = lesson, splits_of(lesson)
        check_trainable(lesson, "trained")
        check_shapes(lesson)
        is_large = lesson.network.weight_count >= _FEWEST_WEIGHTS_IN_SINGLE_PRECISION
        dtype = np.float32 if lesson.data and is_large else np.float64
        self._start = {t: np.array(rows, float) for t, rows in starting_state(lesson).items()}
        self.trainer = Trainer(
            lesson.network, lesson.training, self._start, lesson.resume.updates, dtype
        )
        self.batches, self._in_epoch = Batches(lesson, dtype), lesson.batches_in_epoch
        self._answers: dict[Split, Answers] = {}

    @property
    def updates(self) -> int:
        return self.trainer.updates - self.lesson.resume.updates

    @property
    def epoch(self) -> int:
        return self.updates // self._in_epoch

    @property
    def state(self) -> dict[Tensor, Array]:
        """The given numbers and the optimiser's memory, as they stand."""
        return {table: self.trainer.tables[table] for table in self._start}

    @property
    def learnt(self) -> dict[Tensor, Array]:
        """The part of the `state` that updates change. The rest stays as it was typed."""
        moving = set(self.lesson.network.moving(self.lesson.training))
        return {table: rows for table, rows in self.state.items() if (table.of or table) in moving}

    @cached_property
    def measure(self) -> str:
        """The name of a score's measure, if it has one."""
        if not predicts_targets(self.lesson):
            return ""
        return "accuracy" if self.splits.classes else "error"

    def allow(self, epochs: int) -> None:
        """Refuses, before any of it is done, more work than the limits allow."""
        size = self.lesson.batch_size
        cost = self.lesson.network.products(size) * len(self.splits.train) // size
        if epochs > (most := min(MOST_UPDATES // self._in_epoch, MOST_MULTIPLICATIONS // cost)):
            message = f"{epochs:,} epochs are over the limit of {most:,} for this network and data"
            raise Refusal(Fault(message, key=("training", "epochs")))

    def train(self, until_epoch: int) -> None:
        trainer = self.trainer
        with np.errstate(all="ignore"):
            while self.epoch < until_epoch:
                self.advance(self._in_epoch)
                if not trainer.is_finite:
                    raise self._diverged("its numbers grew too large to hold")

    def advance(self, updates: int, losses: list[float] | None = None) -> None:
        """Make these updates. `losses`, if given, gains the loss before each."""
        trainer, resumed = self.trainer, self.lesson.resume.updates
        self._answers.clear()
        for batch in self.batches.between(trainer.updates, trainer.updates + updates):
            if losses is None:
                trainer.learn(batch)
            else:
                losses.append(trainer.step(batch))
            if (trainer.updates - resumed) % 64 == 0:
                trainer.flush()

    def answers(self, split: Split) -> Answers:
        if split not in self._answers:
            self._answers[split] = self.trainer.answer(tables_of(split), self.lesson.batch_size)
        return self._answers[split]

    def own_losses(self, split: Split) -> Array:
        """Each row's. An author's own loss is given one row at a time, if it can take that."""
        if self.lesson.network.loss == OWN:
            with suppress(Refusal):
                return self.trainer.answer(tables_of(split), 1).losses
        return self.answers(split).losses

    def scores(self, *names: str) -> dict[str, Score]:
        """For those of the named splits that have rows."""
        splits = {name: self.splits.by_name[name] for name in names}
        scores = {name: self._score(split) for name, split in splits.items() if len(split)}
        if not all(math.isfinite(score.loss + score.measure) for score in scores.values()):
            raise self._diverged("its loss grew too large to hold")
        if "train" in scores and scores["train"].loss > _RUNAWAY * max(1, self._starting_loss):
            raise self._diverged("its loss is over a million times what it was")
        return scores

    @cached_property
    def _starting_loss(self) -> float:
        untrained = Trainer(self.lesson.network, self.lesson.training, self._start)
        answers = untrained.answer(tables_of(self.splits.train), self.lesson.batch_size)
        return float(answers.losses.mean())

    def _score(self, split: Split) -> Score:
        outputs, losses, dead = self.answers(split)
        with np.errstate(all="ignore"):
            if not self.measure:
                measure = 0.0
            elif self.splits.classes:
                measure = float(np.mean(self.verdicts(outputs) == self.verdicts(split.targets)))
            else:
                misses = outputs - split.targets if split.targets.size else outputs
                _, spread = self.splits.target_scale or (0, 1)
                measure = spread * np.sqrt(np.mean(np.square(misses, dtype=float)))
            loss = losses.mean(dtype=float)
        return Score(float(loss), float(measure), dead)

    def verdicts(self, outputs: Array) -> Array:
        """The class that each row of outputs, or of targets, stands for."""
        is_signed = self.lesson.loss == "hinge" and outputs.shape[1] == 1
        return classes_of(outputs > 0 if is_signed else outputs)

    def _diverged(self, sign: str) -> Diverged:
        data, rate = self.lesson.data, self.lesson.training.learning_rate
        remedy = f"each step overshoots, so lower the learning rate from {rate}"
        if not self.updates:
            remedy = "start from smaller weights or inputs"
        if self.updates and self.lesson.training.eps == 0:
            remedy = f"with eps 0, a gradient of 0 is divided by 0; otherwise {remedy}"
        if data and data.scale == "none":
            remedy += ", or scale the data"
        message = f"training diverged by epoch {self.epoch:,}: {sign}; {remedy}"
        return Diverged(Fault(message, key=("training", "learning_rate")))
