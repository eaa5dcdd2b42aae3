"""What the training page shows at each of its steps, from the runs as they stand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

from tracer.content.blocks import Beat, Block, Paragraph, Rows, Span, Tone, paragraph
from tracer.content.figures import Figure, Gallery, Grid, Pixels, Plot, Series
from tracer.core.numbers import pretty
from tracer.lesson.lesson import Words
from tracer.nn.optimisers import optimiser_words
from tracer.pages.training.runs import Runs, TrainingRun
from tracer.refusal import counted, harmless
from tracer.steps.words import capital, speak
from tracer.train.fit import Score, amount

SPLIT_WORDS = {"train": "{study pile}", "validation": "{practice pile}", "test": "{exam pile}"}
_BAR_WIDTH = 20
_RUNS_COMPARED = 5
_MOST_NAMED = 6
_RUN_TONES: tuple[Tone, ...] = ("first", "second", "result", "bad", "plain")


class TrainingReport:
    def __init__(self, runs: Runs, words: Words, pictured: Sequence[str] = ()) -> None:
        self.runs, self.words, self.pictured = runs.snapshot(), words, pictured
        self.survey, self.now = self.runs.survey, self.runs.current
        self.open_splits = ["train", "validation"][: 1 + bool(self.survey.rows[1])]
        self.measure = {"accuracy": "right", "": self.say("{wrongness}")}.get(
            self.survey.measure, "error"
        )

    def say(self, template: str, **fields: object) -> str:
        return speak(template, self.words, **fields)

    def split(self, name: str) -> str:
        return self.say(SPLIT_WORDS[name]).split()[0]

    def shown(self, measure: float) -> str:
        return f"{measure:.1%}" if self.survey.classes else _error(measure)

    def mark(self, score: Score) -> str:
        """What a run is judged by."""
        return self.shown(score.measure) if self.survey.measure else _figure(score.loss)

    def _beat(self, heading: str, why: str, *blocks: Block) -> Beat:
        return Beat(blocks, self.say(heading), self.say(why))

    def reading(self) -> Beat:
        jobs = "sets the {dials}", "picks the best run", "marks the result"
        rows = tuple(
            (Span(self.split(name)), Span(f"{count:,}", "strong"), Span(self.say(job), "soft"))
            for name, count, job in zip(SPLIT_WORDS, self.survey.rows, jobs, strict=True)
            if count
        )
        why = "Check that this is what you meant to read. The next step starts the training."
        summary = [Paragraph((Span(line),), "item") for line in self.survey.summary]
        return self._beat("What was read", why, *summary, Rows(("", "rows", ""), rows))

    def training(self) -> Beat:
        now, rows = self.now, []
        width = 2 if self.survey.measure else 1
        for name, score in now.scores.items():
            cells = _figure(score.loss), self.shown(score.measure)
            rows.append((Span(self.split(name)), *(Span(cell, "strong") for cell in cells[:width])))
        blocks: list[Block] = [paragraph(self._recipe(now), "soft"), self._bar(now)]
        if rows:
            blocks.append(
                Rows(("", self.say("{wrongness}"), self.measure)[: 1 + width], tuple(rows))
            )
        blocks += self._health(now)
        return self._beat(
            f"Training, run {self.runs.attempts.index(now) + 1}", self._advice(now), *blocks
        )

    def _recipe(self, attempt: TrainingRun) -> str:
        lesson, training = attempt.lesson, attempt.lesson.training
        sizes = [self.survey.features, *(layer.units for layer in lesson.layers)]
        pairs = zip(sizes, lesson.layers, strict=False)
        numbers = sum((inputs + (x.biases is not None)) * x.units for inputs, x in pairs)
        numbers += sum(prod(entry.shape) for entry in lesson.model if entry.learn)
        learnt = [entry.name for entry in lesson.model if entry.learn]
        parts = [
            f"Learning {_some(learnt)}" if lesson.model else "-".join(map(str, sizes)),
            counted(numbers, "number"),
            *optimiser_words(training, self.say("{shrinking}")),
            self.say("{step size} {rate}", rate=pretty(training.learning_rate)),
        ]
        if dropout := max((layer.dropout for layer in lesson.layers), default=0):
            parts.append(self.say("{coffee break} {share}", share=dropout))
        return ", ".join(parts)

    def _bar(self, attempt: TrainingRun) -> Paragraph:
        epochs = max(attempt.lesson.training.epochs, attempt.epoch)
        done = _BAR_WIDTH * attempt.epoch // epochs
        is_paused = not attempt.is_running and attempt.epoch < epochs
        state = "stopped" if attempt.progress.divergence else "paused" if is_paused else "epoch"
        bar = Span("━" * done, "result"), Span("─" * (_BAR_WIDTH - done), "soft")
        return Paragraph((*bar, Span(f" {state} {attempt.epoch:,}/{epochs:,}")))

    def _health(self, attempt: TrainingRun) -> Iterator[Paragraph]:
        if divergence := attempt.progress.divergence:
            yield paragraph(capital(divergence) + ".", "bad")
        elif attempt.scores and (
            bent := sum(x.units for x in attempt.lesson.layers if x.activation == "relu")
        ):
            dead = attempt.scores["train"].dead
            yield paragraph(self.say("Dead {clerks}: {n} of {all}", n=dead, all=bent))

    def _advice(self, attempt: TrainingRun) -> str:
        if attempt.progress.divergence:
            return (
                "Each step jumped past the valley to somewhere higher. Try a smaller {step size}."
            )
        history = attempt.progress.scores
        losses = {e: s["validation"].loss for e, s in history.items() if "validation" in s}
        if losses and losses[attempt.epoch] > 1.2 * min(losses.values()):
            best = min(losses, key=losses.__getitem__)
            if history[attempt.epoch]["train"].loss < history[best]["train"].loss:
                return (
                    f"The {{practice pile}} did best at epoch {best:,}. Since then only the "
                    "{study pile} has gained: it is being learnt by heart, or overfitted."
                )
        said = "An epoch is one trip through the {study pile}."
        if any(layer.activation == "relu" for layer in attempt.lesson.layers):
            said += (
                " A dead {clerk} hands on 0 for every row of it, so no {blame} reaches its {dials}."
            )
        return said

    def curves(self) -> tuple[Figure, ...]:
        series = [
            Series(self.split(name), _curve(self.now, name), tone=tone)
            for name, tone in zip(self.open_splits, _RUN_TONES, strict=False)
        ]
        return (self._plot("{Wrongness}", series, [self.now]),)

    def _plot(self, title: str, series: list[Series], attempts: list[TrainingRun]) -> Plot:
        epochs = max(max(x.lesson.training.epochs, x.epoch) for x in attempts)
        losses = [loss for line in series for _, loss in line.points] or [1.0]
        start = max((line.points[0][1] for line in series if line.points), default=1.0)
        # A run that shoots up must not flatten the others.
        top = min(max(losses), 4 * start) if len(attempts) > 1 else max(losses)
        span = min(0.0, *losses), top
        return Plot(self.say(title), "epoch", "", tuple(series), (0, epochs), span)

    def _compared(self) -> list[tuple[int, TrainingRun]]:
        """The current run and the latest others."""
        numbered = sorted(enumerate(self.runs.attempts, 1), key=lambda run: run[1] is self.now)
        return sorted(numbered[-_RUNS_COMPARED:])

    def comparison(self) -> Beat:
        rows, baseline = [], self.runs.baseline
        for number, attempt in self._compared():
            name = harmless(attempt.change) or "as written"
            name = name if len(name) <= 15 else name[:14] + "…"
            cells = [self._cell(attempt, attempt.scores.get(split)) for split in self.open_splits]
            rows.append((Span(f"{number}{'▸' if attempt is self.now else ' '}{name}"), *cells))
        why = "Change {a knob} with k, and judge the new run by the {practice pile}."
        if len(self.open_splits) == 1:
            why = "With no {practice pile}, nothing here shows which run does best on new rows."
        if baseline != {}:
            shown = (self.shown(baseline[split]) if baseline else "…" for split in self.open_splits)
            rows.append((Span(self.say("one {room}")), *map(Span, shown)))
            kind = "logistic" if self.survey.classes else "linear"
            why += f" Books call one {{room}} alone {kind} regression."
        header = self.measure, *map(self.split, self.open_splits)
        return self._beat("Runs compared", why, Rows(header, tuple(rows)))

    def _cell(self, attempt: TrainingRun, score: Score | None) -> Span:
        if attempt.progress.divergence:
            return Span("diverged", "bad")
        tone: Tone = "strong" if attempt is self.now else "plain"
        return Span(self.mark(score) if score else "…", tone)

    def compared_curves(self) -> tuple[Figure, ...]:
        split, compared = self.open_splits[-1], self._compared()
        series = [
            Series(f"run {number} {self.split(split)}", _curve(attempt, split), tone=tone)
            for (number, attempt), tone in zip(compared, _RUN_TONES, strict=False)
        ]
        if split != "train":  # overfitting shows as a gap between a run's two curves
            name = f"run {self.runs.attempts.index(self.now) + 1} {self.split('train')}"
            series.append(Series(name, _curve(self.now, "train"), tone="changed"))
        return (self._plot("{Wrongness}", series, [attempt for _, attempt in compared]),)

    def mistakes(self) -> Beat:
        rows = tuple(
            (
                Span(f"row {row}"),
                Span(truth[:12]),
                Span(said[:12], "plain" if said == truth else "bad"),
            )
            for row, truth, said, *_ in self.now.progress.worst
        )
        table = (
            Rows(("", "truth", "said"), rows) if rows else paragraph("None to show yet.", "soft")
        )
        if rows and not self.survey.measure:
            losses = (
                (Span(f"row {x.row}"), Span(_figure(x.loss))) for x in self.now.progress.worst
            )
            table = Rows(("", self.measure), tuple(losses))
        why = (
            "These rows have the most {wrongness}. Trace the worst with w, or any with r: it is "
            "the same arithmetic, only more of it."
        )
        return self._beat(f"Worst of the {SPLIT_WORDS[self.open_splits[-1]]}", why, table)

    def worst_picture(self) -> tuple[Figure, ...]:
        images = tuple(
            Pixels(f"row {x.row}", x.image, note=_answers(x.truth, x.said))
            for x in self.now.progress.worst
            if x.image
        )
        return (Gallery("The worst rows", images),) if images else self.curves()

    def learnt(self) -> Beat:
        what = "one {clerk}'s {dials}, each where its pixel is"
        if self.now.lesson.model:
            what = "one filter, or one set of {dials} with each where its pixel is"
        said = (
            f"Each picture is {what}. Ink on a positive {{dial}} raises the score, and ink on a "
            "negative one lowers it."
        )
        why = "They began at random. Nobody drew these: each is what training found useful."
        return self._beat("What it looks for", why, paragraph(self.say(said)), self._bar(self.now))

    def learnt_pictures(self) -> tuple[Figure, ...]:
        weights, is_dense = self.now.progress.weights, bool(self.now.lesson.layers)
        galleries = (
            Gallery(
                self.say("{Room} 1 {dials}  by {clerk}") if is_dense else name,
                tuple(Pixels(str(k), x, signed=True) for k, x in enumerate(weights[name], 1)),
            )
            for name in self.pictured
            if name in weights
        )
        return tuple(galleries) or self.curves()

    def exam(self) -> Beat:
        exam, rows = self.now.exam, self.survey.rows[2]
        if not exam:
            sealed = f"Sealed: {counted(rows, 'row')} that no run has learnt from."
            why = "Press o to open it, once the {knobs} are settled. It is a fair test only once."
            return self._beat("The {exam pile}", why, paragraph(sealed))
        right = sum(row[k] for k, row in enumerate(exam.confusion))
        said = f"{self.shown(exam.score.measure)} right: {right:,} of {rows:,}"
        why = "Each row of the grid is a truth and each column an answer. The diagonal is right."
        if not self.survey.measure:
            said = self.say("{Wrongness} {loss}", loss=self.mark(exam.score))
            why = "This model does not predict the answer column, so only its loss is scored."
        elif not exam.confusion:
            said = f"An error of {self.shown(exam.score.measure)}"
            why = "The error is the root of the mean squared miss, in the answer's own units."
        after = f", after {counted(exam.epoch, 'epoch')}."
        blocks = [Paragraph((Span(said, "strong"), Span(after)), "verdict")]
        if baseline := self.runs.baseline:
            blocks.append(paragraph(self._against(exam.score.measure, baseline["test"])))
        if self.runs.exams_sat > 1:
            again = f"The exam has been opened {self.runs.exams_sat} times: trust it less."
            blocks.append(paragraph(again, "bad"))
        return self._beat("The {exam pile}", why, *blocks)

    def _against(self, ours: float, theirs: float) -> str:
        outcome = "the same"
        if self.shown(ours) != self.shown(theirs):
            outcome = "better" if (theirs > ours) == bool(self.survey.classes) else "worse"
        return self.say("One {room} alone does {x}: {score}.", x=outcome, score=self.shown(theirs))

    def confusion(self) -> tuple[Figure, ...]:
        if not (self.now.exam and (counts := self.now.exam.confusion)):
            return self.compared_curves()

        def cell(truth: int, said: int) -> Span:
            count = counts[truth][said]
            return Span(str(count), "strong" if truth == said else "plain" if count else "soft")

        name = self.survey.classes.__getitem__
        return (Grid("Truth ↓, said →", (len(counts), len(counts)), cell, name, name),)


def _answers(truth: str, said: str) -> Span:
    if truth == said:
        return Span(truth and f"{truth}, right", "soft")
    return Span(f"{truth}, said {said}", "bad")


def _some(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        return f"{len(names):,} entries"
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _curve(attempt: TrainingRun, split: str) -> tuple[tuple[float, float], ...]:
    return tuple((epoch, scores[split].loss) for epoch, scores in attempt.progress.scores.items())


def _error(number: float) -> str:
    return amount(number) if number >= 1000 else _figure(number)


def _figure(number: float) -> str:
    return f"{number:.3f}" if 0.1 <= abs(number) < 1e4 else f"{number:.3g}"
