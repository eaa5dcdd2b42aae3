"""The training page: a few steps whose content follows the bench, and the keys that work it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from tracer.content.blocks import Beat, paragraph
from tracer.content.figures import Figure
from tracer.core.decimals import Pencil
from tracer.core.tree import Tensor
from tracer.data.splits import NotDownloaded, download_mnist
from tracer.lesson.lesson import Lesson
from tracer.pages.page import Action, Page, under
from tracer.pages.scope import Scope
from tracer.pages.spec import PageSpec
from tracer.pages.training.report import PILES, Report
from tracer.pages.training.row_page import read_request, requested_row
from tracer.pages.training.runs import SLICE_SECONDS, Bench, ask, bare
from tracer.refusal import Refusal
from tracer.runtime.lazy import Made
from tracer.steps.words import capital, speak
from tracer.train import jobs


class Stage(NamedTuple):
    beat: Callable[[Report], Beat]
    figures: Callable[[Report], tuple[Figure, ...]]
    awaited: str = ""  # what is said in its place while there is no data


READING, TRAINING, COMPARING, MISTAKES, EXAM = STAGES = (
    Stage(Report.reading, lambda report: ()),
    Stage(Report.training, Report.curves, "With the data, training runs here."),
    Stage(Report.comparison, Report.compared_curves, "Here you compare runs."),
    Stage(Report.mistakes, Report.worst_picture, "Here you trace the worst mistakes."),
    Stage(Report.exam, Report.confusion, "Here you open the exam."),
)
_KNOBS = (
    "Change what? For example: {rooms} 2, {clerks} 32, step 0.01, dropout 0.5, epochs 50, "
    "batch 8. Or go back to run 1."
)
_ROWS = "Trace which row? Type its number, or worst. You may add: epoch 0, update, dropout."
# A page is built again when the words are switched or the file is saved; its runs outlast that.
_kept_bench = lru_cache(maxsize=8)(Bench)


class TrainPage(Page):
    def __init__(self, spec: PageSpec, lesson: Lesson, changes: tuple[str, ...] = ()) -> None:
        self.lesson, self._changes = lesson, changes
        self.bench: Bench | None = None
        try:
            self._load()
        except NotDownloaded as refusal:
            self.missing = str(refusal)
        self._stages = STAGES if lesson.data else STAGES[:-1]
        body = Made(len(self._stages), self._beat)
        super().__init__(spec, Scope(lesson), "Training", [body])

    def _load(self) -> None:
        lesson = bare(self.lesson)
        survey = ask(jobs.survey, lesson)
        with under("train", "compare"):
            self.bench = _kept_bench(lesson, survey, self._changes)

    def _beat(self, step: int) -> Beat:
        if self.bench:
            return self._stages[step].beat(Report(self.bench, self.lesson.words))
        why = "Press y to download it. Or try the digits lesson, which needs no download."
        said = self._stages[step].awaited or f"{capital(self.missing)}."
        return Beat((paragraph(said),), "The data is not here yet", why)

    def _reached(self, index: int, stage: Stage) -> bool:
        return index - self.body.start >= STAGES.index(stage)

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        if not self.bench or index < self.body.start:
            return ()
        stage = self._stages[min(index, self.body[-1]) - self.body.start]
        return stage.figures(Report(self.bench, self.lesson.words))

    def is_running(self, index: int) -> bool:
        if not (self.bench and self._reached(index, TRAINING)):
            return False
        return self.bench.is_running(comparing=self._reached(index, COMPARING))

    def go_on(self) -> None:
        assert self.bench
        due = time.monotonic() + SLICE_SECONDS
        self.bench.go_on()
        time.sleep(max(0, due - time.monotonic()))

    def finish(self) -> None:
        """Every run to its end, then the exam: on a bench of its own, to leave the reader's be."""
        if not self.bench:
            return
        bench = self.bench = Bench(bare(self.lesson), self.bench.survey, self._changes)
        while bench.is_running(comparing=True):
            bench.go_on(watched=False)
        if self.lesson.data and not bench.current.progress.divergence:
            bench.sit_exam()
        enter = Pencil(self.lesson.digits).enter
        results = {Tensor(name): ((enter(value),),) for name, value in _results(bench).items()}
        self.scope = Scope(self.lesson, given=results)

    def actions(self, index: int) -> tuple[Action, ...]:
        if not self.bench:
            question = "Fetch MNIST, about 15 MB, from openml.org? Type yes"
            return (Action("y", "download MNIST", self._download, question),)
        return tuple(self._offers(index)) if self._reached(index, TRAINING) else ()

    def _offers(self, index: int) -> Iterator[Action]:
        """The most pressing first, as a narrow screen drops the last."""
        now, words = self._bench.current, self.lesson.words
        if not now.progress.divergence:
            is_sat = now.exam and now.exam.epoch == now.epoch
            if self.lesson.data and self._reached(index, EXAM) and not (now.is_running or is_sat):
                yield Action("o", "exam", self._open_exam)
            if now.is_running or now.epoch < now.lesson.training.epochs:
                yield Action("p", "pause" if now.is_running else "resume", self._pause)
            yield Action("n", "epoch", self._one_epoch)
        yield Action("k", "knob" if words == "pencil" else "tune", self._turn, speak(_KNOBS, words))
        yield Action("w", "worst", lambda _: self._trace("worst"))
        yield Action("r", "row", self._trace, _ROWS)

    @property
    def _bench(self) -> Bench:
        assert self.bench
        return self.bench

    def _download(self, answer: str) -> str:
        if answer.strip().lower() not in ("y", "yes"):
            return "Nothing was downloaded."
        ask(download_mnist)
        self._load()
        return "MNIST is saved for next time too."

    def _pause(self, _: str) -> None:
        now = self._bench.current
        now.until = now.epoch if now.is_running else now.lesson.training.epochs

    def _one_epoch(self, _: str) -> None:
        self._bench.current.until = self._bench.current.epoch + 1

    def _turn(self, typed: str) -> None:
        self._bench.turn(typed)

    def _open_exam(self, _: str) -> None:
        self._bench.sit_exam()

    def _trace(self, typed: str) -> Page:
        bench, now = self._bench, self._bench.current
        request = read_request(typed, now.epoch, sealed=not bench.exams_sat)
        if request.epoch > now.epoch:
            raise Refusal(
                f"this run has reached epoch {now.epoch:,}; choose that or an earlier one"
            )
        return requested_row(now.lesson, request, self.lesson)


def _results(bench: Bench) -> dict[str, float]:
    """What a train page's `expect` can name. The scores are those of its last run."""
    now, measure = bench.current, "accuracy" if bench.survey.classes else "error"
    results = {f"{pile}_rows": float(n) for pile, n in zip(PILES, bench.survey.rows, strict=True)}
    for pile, score in (now.scores | ({"test": now.exam.score} if now.exam else {})).items():
        results |= {f"{pile}_loss": score.loss, f"{pile}_{measure}": score.measure}
    return results | {f"{pile}_baseline": x for pile, x in (bench.baseline or {}).items()}
