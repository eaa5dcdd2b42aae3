"""One example in place of a lesson's data, so that its network's gradients can be proved."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from random import Random

from tracer.data.splits import NotDownloaded
from tracer.lesson.lesson import Example, Lesson, splits_of
from tracer.train.batches import entered


def with_one_row(lesson: Lesson) -> Lesson:
    """The first training row or, where the data is not downloaded, a random one of its shape."""
    if not lesson.data:
        return lesson
    try:
        split = splits_of(lesson).train
        example = Example(
            *entered([split.inputs[0]], lesson.digits), *entered([split.targets[0]], lesson.digits)
        )
    except NotDownloaded:
        uniform = Random(lesson.seed).random
        inputs = tuple(Decimal(f"{uniform():.2f}") for _ in range(lesson.input_count))
        example = Example(inputs, tuple(Decimal(not k) for k in range(lesson.output_count)))
    return replace(lesson, data=None, examples=(example,))
