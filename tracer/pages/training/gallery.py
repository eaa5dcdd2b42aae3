"""Some of the data's rows, as pictures."""

from __future__ import annotations

from tracer.content.figures import Gallery, Pixels
from tracer.data.splits import NotDownloaded
from tracer.lesson.lesson import Lesson
from tracer.pages.training.runs import SIDE, ask, bare
from tracer.train.pictures import examples


def data_gallery(lesson: Lesson) -> tuple[Gallery, ...]:
    """Nothing, while the data is not downloaded."""

    try:
        found = ask(examples, bare(lesson), worker=SIDE)
    except NotDownloaded:
        return ()
    images = (Pixels(label or f"row {row}", image) for row, label, image in found)
    return (Gallery("Pictures and their answers", tuple(images)),)
