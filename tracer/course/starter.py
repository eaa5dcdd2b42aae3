"""A first lesson for a table, with layers and a loss that fit it."""

from __future__ import annotations

import json
import math
import os
from contextlib import suppress
from pathlib import Path

from tracer.course.data_keys import is_built_in
from tracer.data.task import task_of

_BATCH = 32
_UPDATES = 400  # enough to settle on a few hundred rows, and too few to learn them by heart
_FEWEST_EPOCHS, _MOST_EPOCHS = 5, 300

_LESSON = """\
# A Pencil Trace lesson. Change anything and save: an open lesson redraws itself.
#
#   tracer FILE          watch it train, and trace a row by pencil
#   tracer train FILE    the result, beside the baseline

title: {title}

data:
  source: {source}
  label: {label}
  scale: {scale}
  # columns: [a, b]     the only features to use
  # leave_out: [a]      or the ones not to use
  # categories: [a]     numbers that stand for categories
  # missing: median     or mean, drop, refuse

layers:
  - {{units: {hidden}, activation: relu}}
  - {{units: {units}, activation: {activation}}}   # {meaning}
loss: {loss}

training: {{optimizer: adam, learning_rate: 0.01, batch_size: {batch}, epochs: {epochs}}}

pages:
  - train: {{}}
  - title: The worst mistake
    row: worst
"""


def lesson_for(data: Path, label: str | None, folder: Path) -> str:
    """The text of a lesson file that is to be kept in `folder`."""
    task = task_of(data, label)
    if not task.classes:
        units, activation, meaning = 1, "linear", "the number to predict"
    elif task.classes <= 2:
        units, activation, meaning = 1, "sigmoid", "the chance of the second class"
    else:
        units, activation, meaning = task.classes, "softmax", "a chance for each class"
    epochs = round(_UPDATES / max(1, math.ceil(0.6 * task.rows / _BATCH)))
    return _LESSON.format(
        title=_quoted(data.name.partition(".")[0] or data.name),
        source=_quoted(_from_folder(data, folder)),
        label=_quoted(task.label),
        scale="max" if task.has_pixels else "standard",
        hidden=max(8, min(4 * units, 128)),
        units=units,
        activation=activation,
        meaning=meaning,
        loss="cross_entropy" if task.classes else "mean_squared_error",
        batch=_BATCH,
        epochs=min(max(epochs, _FEWEST_EPOCHS), _MOST_EPOCHS),
    )


def _from_folder(data: Path, folder: Path) -> str:
    source = data.resolve()
    with suppress(ValueError):  # On Windows, no path leads from one drive to another.
        source = Path(os.path.relpath(source, folder.resolve()))
    return f"./{source}" if is_built_in(str(source)) else source.as_posix()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
