"""`tracer train LESSON`"""

from __future__ import annotations

import json
import sys
import time
from argparse import ArgumentParser, Namespace

from rich.console import Console
from rich.progress import track

from tracer.cli.lesson_options import add_lesson, open_lesson
from tracer.data.baseline import Baseline, fit_baseline, fit_guess
from tracer.data.splits import download_mnist
from tracer.refusal import counted
from tracer.train.fit import Fit, Score, amount

_MOST_CELLS_FOR_BASELINE = 2_000_000  # past this, it can take longer than the network


def add_arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--download", action="store_true", help="fetch MNIST if the lesson needs it"
    )
    parser.add_argument(
        "--baseline", action="store_true", help="fit the one-layer baseline on a large table too"
    )


def run(options: Namespace) -> int:
    document = open_lesson(options)
    lesson, epochs = document.lesson, document.lesson.training.epochs
    if options.download and lesson.data and lesson.data.source == "mnist":
        print("Fetching MNIST from openml.org, unless it is already saved…", file=sys.stderr)
        download_mnist()
    with document.placing():
        fit = Fit(lesson)
        fit.allow(epochs)
        if not options.json:
            print(*fit.splits.summary, sep="\n", flush=True)
        seconds = _train(fit, epochs, watched=sys.stderr.isatty() and not options.json)
        scores = fit.scores(*fit.splits.by_name)
    rivals = _rivals(fit, options.baseline)
    print((_as_json if options.json else _as_table)(fit, scores, rivals, seconds))
    return 0


def _train(fit: Fit, epochs: int, watched: bool) -> float:
    """Returns the seconds that it took."""
    started = time.perf_counter()
    if watched:
        for epoch in track(range(epochs), "Training", console=Console(stderr=True), transient=True):
            fit.train(epoch + 1)
    fit.train(epochs)
    return time.perf_counter() - started


def _rivals(fit: Fit, at_any_size: bool) -> dict[str, Baseline]:
    """What the result is set beside. Typed examples hold nothing back to be compared on."""
    if not (fit.lesson.data and fit.measure):
        return {}
    rivals = {"guess": fit_guess(fit.splits)}
    if at_any_size or fit.splits.train.inputs.size <= _MOST_CELLS_FOR_BASELINE:
        return {"baseline": fit_baseline(fit.splits)} | rivals
    return rivals


def _as_json(
    fit: Fit, scores: dict[str, Score], rivals: dict[str, Baseline], seconds: float
) -> str:
    splits = fit.splits.by_name
    empty = dict.fromkeys(splits)
    measures = {name: score.measure for name, score in scores.items()}
    return json.dumps(
        {
            "rows": {name: len(split) for name, split in splits.items()},
            **({fit.measure: empty | measures} if fit.measure else {}),
            "loss": empty | {name: score.loss for name, score in scores.items()},
            "seconds": round(seconds, 6),
            "baseline": empty,
            "guess": empty,
        }
        | {name: empty | rival.measures for name, rival in rivals.items()}
    )


def _as_table(
    fit: Fit, scores: dict[str, Score], rivals: dict[str, Baseline], seconds: float
) -> str:
    def shown(measure: float) -> str:
        return f"{measure:.1%}" if fit.splits.classes else amount(measure)

    rows = [["", "rows", "loss", fit.measure, *rivals]]
    for name, score in scores.items():
        measures = score.measure, *(rival.measures[name] for rival in rivals.values())
        size = len(fit.splits.by_name[name])
        rows.append([name, f"{size:,}", f"{score.loss:.4g}", *map(shown, measures)])
    if not fit.measure:
        rows = [row[:3] for row in rows]
    lines = [f"{a:10}{b:>10}" + "".join(f"{cell:>12}" for cell in rest) for a, b, *rest in rows]
    done = f"{counted(fit.epoch, 'epoch')}, {counted(fit.updates, 'update')}, in {seconds:.2f} s"
    if dead := scores["train"].dead:
        done += f"; {counted(dead, 'dead ReLU unit')}"
    if "baseline" in rivals:
        done += f"\nThe baseline is {rivals['baseline'].name}; the guess is {rivals['guess'].name}"
    elif rivals:
        done += f"\nThe guess is {rivals['guess'].name}; --baseline fits one layer too, slowly"
    return "\n".join(["", *lines, "", done])
