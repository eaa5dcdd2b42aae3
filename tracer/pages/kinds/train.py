"""A page that trains the network while the reader watches, and lets them turn its knobs."""

from __future__ import annotations

from typing import ClassVar

from tracer.lesson.lesson import Lesson
from tracer.pages.fields import Keys, Name, Several, key
from tracer.pages.page import Page, PageSpec


class TrainKeys(Keys):
    compare: Several[Name] = key(
        "Further runs to set beside the first, each with knobs turned: `clerks 100, step 0.01`.",
        (),
        max_length=8,
    )
    show: Several[Name] = key(
        "Weights to draw as pictures while they learn: `W1` on images, or a model's filters.",
        (),
        max_length=4,
    )


class Spec(PageSpec):
    slow: ClassVar[bool] = True

    train: TrainKeys = key(
        "A page that trains the network. It needs no settings.", TrainKeys.model_construct()
    )

    def build(self, lesson: Lesson) -> Page:
        from tracer.pages.training.train_page import TrainPage

        return TrainPage(self, lesson, self.train.compare, self.train.show)
