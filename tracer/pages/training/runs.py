"""The reader's training runs. The numbers are made in another process; only records are kept."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from threading import Thread
from typing import TypeVar, TypeVarTuple

from tracer.lesson.lesson import Lesson
from tracer.refusal import Refusal
from tracer.runtime.owner import runtime
from tracer.runtime.worker import Stopped
from tracer.train import jobs
from tracer.train.fit import Score
from tracer.train.jobs import Exam, Progress, Survey
from tracer.train.knobs import turned

R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")

SLICE_SECONDS = 0.1
_FEWEST_SLICES = 30  # so that even a quick run can be watched
# The baseline and an author's rows can take a minute; the reader's run must not wait for them.
_MAIN, SIDE = "training", "beside training"


def ask(job: Callable[[*Arguments], R], *arguments: *Arguments, worker: str = _MAIN) -> R:
    try:
        return runtime().worker(worker).call(job, *arguments)
    except Stopped:
        raise Refusal(
            "training was cut off, for lack of time or memory; use a smaller network or file"
        ) from None


def bare(lesson: Lesson) -> Lesson:
    """Only what the worker needs, with nothing cached on it to be sent along."""
    return replace(lesson.unworded)


@dataclass(eq=False)
class TrainingRun:
    """One run, trained `until` an epoch. `change` is how it differs from the run it came from."""

    lesson: Lesson
    change: str = ""
    until: int = 0
    progress: Progress = field(default_factory=lambda: Progress({}))
    exam: Exam | None = None

    @property
    def epoch(self) -> int:
        return max(self.progress.scores, default=0)

    @property
    def scores(self) -> dict[str, Score]:
        return self.progress.scores.get(self.epoch, {})

    @property
    def is_running(self) -> bool:
        return not self.progress.divergence and (self.epoch < self.until or not self.scores)

    def go_on(self, watched: bool) -> None:
        first, last, seconds = self.epoch, self.until, 60.0
        if watched:
            stride = -(-self.lesson.training.epochs // _FEWEST_SLICES)
            last, seconds = min(last, first + stride), SLICE_SECONDS
        try:
            new = ask(jobs.train, self.lesson, first, last, seconds)
        except Refusal as refusal:
            new = Progress({}, divergence=str(refusal))
        self.progress = replace(new, scores=self.progress.scores | new.scores)


class Runs:
    """The runs on one set of splits, oldest first, and a single layer's scores on them."""

    def __init__(self, lesson: Lesson, survey: Survey, changes: Iterable[str] = ()) -> None:
        self.survey = survey
        self.current = TrainingRun(lesson, until=lesson.training.epochs)
        self.attempts = [self.current]
        self.baseline: dict[str, float] | None = None if lesson.data and survey.measure else {}
        self._baseline_work = Thread(target=self._fit_baseline, daemon=True)
        self.exams_sat = 0
        self._queue = [self._attempt(lesson, change) for change in changes]

    def snapshot(self) -> Runs:
        """A copy to draw from, which stands still while another thread trains."""
        still = copy(self)
        frozen = {attempt: replace(attempt) for attempt in tuple(still.attempts)}
        still.current, still.attempts = frozen[still.current], list(frozen.values())
        return still

    def is_running(self, comparing: bool) -> bool:
        """The author's further runs and the baseline wait until the reader comes to compare."""
        has_more = self.baseline is None or self._is_next_due()
        return self.current.is_running or (comparing and has_more)

    def _is_next_due(self) -> bool:
        now = self.current
        is_over = now.epoch >= now.lesson.training.epochs or now.progress.divergence
        return bool(self._queue and is_over)

    def go_on(self, watched: bool = True) -> None:
        if self.current.is_running:
            self.current.go_on(watched)
        elif self._is_next_due():
            self._start(self._queue.pop(0))
        elif self.baseline is None:
            if not self._baseline_work.ident:
                self._baseline_work.start()
            self._baseline_work.join(SLICE_SECONDS)

    def _fit_baseline(self) -> None:
        scores: dict[str, float] = {}  # if it fails, the runs are compared without it
        try:
            with suppress(Refusal, ValueError):
                scores = ask(jobs.baseline, self.attempts[0].lesson, worker=SIDE)
        finally:
            self.baseline = scores

    def turn(self, change: str) -> None:
        """Start a run with the current one's settings, so changed. `run 2` goes back to one."""
        if not (found := re.fullmatch(r"run *(\d{1,9})", change.strip().lower())):
            self._start(self._attempt(self.current.lesson, change))
        elif 1 <= int(found[1]) <= len(self.attempts):
            self.current = self.attempts[int(found[1]) - 1]
        else:
            raise Refusal(f"there is no run {found[1]}; the last is run {len(self.attempts)}")

    def _start(self, attempt: TrainingRun) -> None:
        self.attempts.append(attempt)
        self.current = attempt

    def _attempt(self, lesson: Lesson, change: str) -> TrainingRun:
        lesson = turned(lesson, change)
        ask(jobs.survey, lesson)  # refuses a run that is past the limits
        return TrainingRun(lesson, " ".join(change.split()), lesson.training.epochs)

    def sit_exam(self) -> None:
        attempt = self.current
        attempt.until = attempt.epoch
        attempt.exam = ask(jobs.sit_exam, attempt.lesson, attempt.epoch)
        self.exams_sat += 1
