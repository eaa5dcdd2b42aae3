"""The training page: a few steps whose content follows the runs, and the keys that work them."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tracer.content.blocks import Beat, paragraph
from tracer.content.figures import Figure
from tracer.core.decimals import Pencil
from tracer.core.tree import Tensor
from tracer.data.splits import NotDownloaded, download_mnist
from tracer.lesson.lesson import Lesson
from tracer.pages.page import Action, Page, PageSpec, under
from tracer.pages.scope import Scope
from tracer.pages.training.report import SPLIT_WORDS, TrainingReport
from tracer.pages.training.row_page import read_request, requested_row
from tracer.pages.training.runs import SLICE_SECONDS, Runs, ask, bare
from tracer.refusal import Refusal
from tracer.runtime.lazy import Made
from tracer.runtime.owner import remembered
from tracer.steps.words import capital, speak
from tracer.train import jobs


class TrainStep(NamedTuple):
    beat: Callable[[TrainingReport], Beat]
    figures: Callable[[TrainingReport], tuple[Figure, ...]]
    awaited: str = ""  # what is said in its place while there is no data


READING, TRAINING, LEARNT, COMPARING, MISTAKES, EXAM = PANELS = (
    TrainStep(TrainingReport.reading, lambda report: ()),
    TrainStep(TrainingReport.training, TrainingReport.curves, "With the data, training runs here."),
    TrainStep(TrainingReport.learnt, TrainingReport.learnt_pictures, "Here you see the weights."),
    TrainStep(TrainingReport.comparison, TrainingReport.compared_curves, "Here you compare runs."),
    TrainStep(
        TrainingReport.mistakes, TrainingReport.worst_picture, "Here you trace the worst mistakes."
    ),
    TrainStep(TrainingReport.exam, TrainingReport.confusion, "Here you open the exam."),
)
_KNOBS = (
    "Change what? For example: {rooms} 2, {clerks} 32, step 0.01, dropout 0.5, epochs 50, "
    "batch 8. Or go back to run 1."
)
_MODEL_KNOBS = "Change what? For example: step 0.01, epochs 50, batch 8. Or go back to run 1."
_ROWS = "Trace which row? Type its number, or worst. You may add: epoch 0, update, dropout."
# A page is built again when the words are switched or the file is saved; its runs outlast that.
_kept_runs = remembered(8)(Runs)


class TrainPage(Page):
    def __init__(
        self,
        spec: PageSpec,
        lesson: Lesson,
        changes: tuple[str, ...] = (),
        show: tuple[str, ...] = (),
    ) -> None:
        self.lesson, self._changes, self._show = lesson, changes, show
        self.runs: Runs | None = None
        try:
            self._load()
        except NotDownloaded as refusal:
            self.missing = str(refusal)
        left_out = {LEARNT: not show, EXAM: not lesson.data}
        self._panels = [panel for panel in PANELS if not left_out.get(panel)]
        body = Made(len(self._panels), self._beat)
        super().__init__(spec, Scope(lesson), "Training", [body])

    def _load(self) -> None:
        lesson = bare(self.lesson)
        survey = ask(jobs.survey, lesson)
        with under("train", "show"):
            for name in set(self._show) - set(survey.pictured):
                able = " or ".join(survey.pictured)
                raise Refusal(
                    f"{name} cannot be drawn as pictures; "
                    + (f"try {able}" if able else "only filters, or weights on pixels, can")
                )
        with under("train", "compare"):
            self.runs = _kept_runs(lesson, survey, self._changes)

    def _beat(self, step: int) -> Beat:
        if self.runs:
            return self._panels[step].beat(TrainingReport(self.runs, self.lesson.words))
        why = "Press y to download it. Or try the digits lesson, which needs no download."
        said = self._panels[step].awaited or f"{capital(self.missing)}."
        return Beat((paragraph(said),), "The data is not here yet", why)

    def _reached(self, index: int, panel: TrainStep) -> bool:
        return index - self.body.start >= self._panels.index(panel)

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        if not self.runs or index < self.body.start:
            return ()
        panel = self._panels[min(index, self.body[-1]) - self.body.start]
        return panel.figures(TrainingReport(self.runs, self.lesson.words, self._show))

    def is_running(self, index: int) -> bool:
        if not (self.runs and self._reached(index, TRAINING)):
            return False
        return self.runs.is_running(comparing=self._reached(index, COMPARING))

    def go_on(self) -> None:
        assert self.runs
        due = time.monotonic() + SLICE_SECONDS
        self.runs.go_on()
        time.sleep(max(0, due - time.monotonic()))

    def finish(self) -> None:
        """Every run to its end, then the exam: in runs of its own, to leave the reader's be."""
        if not self.runs:
            return
        runs = self.runs = Runs(bare(self.lesson), self.runs.survey, self._changes)
        while runs.is_running(comparing=True):
            runs.go_on(watched=False)
        if self.lesson.data and not runs.current.progress.divergence:
            runs.sit_exam()
        enter = Pencil(self.lesson.digits).enter
        results = {Tensor(name): ((enter(value),),) for name, value in _results(runs).items()}
        self.scope = Scope(self.lesson, given=results)

    def actions(self, index: int) -> tuple[Action, ...]:
        if not self.runs:
            question = "Fetch MNIST, about 15 MB, from openml.org? Type yes"
            return (Action("y", "download MNIST", self._download, question),)
        return tuple(self._offers(index)) if self._reached(index, TRAINING) else ()

    def _offers(self, index: int) -> Iterator[Action]:
        """The most pressing first, as a narrow screen drops the last."""
        now, words = self._runs.current, self.lesson.words
        if not now.progress.divergence:
            is_sat = now.exam and now.exam.epoch == now.epoch
            if self.lesson.data and self._reached(index, EXAM) and not (now.is_running or is_sat):
                yield Action("o", "exam", self._open_exam)
            if now.is_running or now.epoch < now.lesson.training.epochs:
                yield Action("p", "pause" if now.is_running else "resume", self._pause)
            yield Action("n", "epoch", self._one_epoch)
        knobs = speak(_KNOBS, words) if self.lesson.layers else _MODEL_KNOBS
        yield Action("k", "knob" if words == "pencil" else "tune", self._turn, knobs)
        if not (self.lesson.data or self.lesson.examples):
            return
        yield Action("w", "worst", lambda _: self._trace("worst"))
        yield Action("r", "row", self._trace, _ROWS)

    @property
    def _runs(self) -> Runs:
        assert self.runs
        return self.runs

    def _download(self, answer: str) -> str:
        if answer.strip().lower() not in ("y", "yes"):
            return "Nothing was downloaded."
        ask(download_mnist)
        self._load()
        return "MNIST is saved for next time too."

    def _pause(self, _: str) -> None:
        now = self._runs.current
        now.until = now.epoch if now.is_running else now.lesson.training.epochs

    def _one_epoch(self, _: str) -> None:
        self._runs.current.until = self._runs.current.epoch + 1

    def _turn(self, typed: str) -> None:
        self._runs.turn(typed)

    def _open_exam(self, _: str) -> None:
        self._runs.sit_exam()

    def _trace(self, typed: str) -> Page:
        runs, now = self._runs, self._runs.current
        request = read_request(typed, now.epoch, sealed=not runs.exams_sat)
        if request.epoch > now.epoch:
            raise Refusal(
                f"this run has reached epoch {now.epoch:,}; choose that or an earlier one"
            )
        return requested_row(now.lesson, request, self.lesson)


def _results(runs: Runs) -> dict[str, float]:
    """What a train page's `expect` can name. The scores are those of its last run."""
    now, measure = runs.current, runs.survey.measure
    results = {
        f"{split}_rows": float(n) for split, n in zip(SPLIT_WORDS, runs.survey.rows, strict=True)
    }
    for split, score in (now.scores | ({"test": now.exam.score} if now.exam else {})).items():
        results[f"{split}_loss"] = score.loss
        if measure:
            results[f"{split}_{measure}"] = score.measure
    return results | {f"{split}_baseline": x for split, x in (runs.baseline or {}).items()}
