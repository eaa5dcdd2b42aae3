"""A run goes on in another thread while its page is drawn."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from tracer.course.load import read
from tracer.pages.training import train_page
from tracer.pages.training.report import TrainingReport
from tracer.pages.training.runs import TrainingRun

LESSON = """
data: {source: breast_cancer}
layers: [{units: 2, activation: relu}, {units: 1, activation: sigmoid}]
training: {epochs: 5000}
pages:
  - train:
"""


@pytest.mark.parametrize("panel", train_page.PANELS)
def test_a_step_is_drawn_from_one_moment_of_a_run(panel, monkeypatch):
    page = read(LESSON, Path("lesson.yaml")).page(0)
    runs = page.runs
    run = runs.current = runs.attempts[0] = TrainingRun(runs.current.lesson, until=1)
    run.go_on(watched=False)
    first, epochs = run.progress, count(1)

    def until(epoch):
        return replace(first, scores=dict.fromkeys(range(epoch + 1), first.scores[1]))

    def drawn():
        report = TrainingReport(runs, "standard")
        return panel.beat(report), panel.figures(report)

    class Racing(TrainingRun):
        """An epoch ends whenever the live run is looked at."""

        def __getattribute__(self, name):
            return until(next(epochs)) if name == "progress" else super().__getattribute__(name)

        def __new__(cls, *fields, **named):
            return TrainingRun(*fields, **named)

    run.progress = until(1)
    at_rest = drawn()
    monkeypatch.setattr(run, "__class__", Racing)
    assert drawn() == at_rest
