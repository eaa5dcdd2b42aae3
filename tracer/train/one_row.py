"""From training to the pencil: one row, and the weights of one epoch, as a lesson to trace."""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from tracer.core.held import ArrayMatrix
from tracer.core.tree import Role
from tracer.data.splits import Splits
from tracer.lesson.edits import with_parameters
from tracer.lesson.lesson import Example, Lesson, Resume
from tracer.nn.custom import OWN
from tracer.nn.names import X, Y
from tracer.refusal import Refusal
from tracer.train.batches import entered
from tracer.train.fit import Fit
from tracer.train.jobs import fit_at, open_split
from tracer.train.measured import RAW, Measured, measure
from tracer.train.pictures import Image, image


@dataclass(frozen=True)
class Request:
    """With no `row`, the worst mistake. Only `update` brings the optimiser's memory along."""

    row: int | None
    epoch: int
    update: bool = False
    dropout: bool = False
    sealed: bool = False  # whether the test split's rows are out of bounds


@dataclass(frozen=True)
class OneRow:
    """`lesson` has the row as its one example. `measured` is what its inputs are scaled from."""

    lesson: Lesson
    row: int
    split: str
    epoch: int
    measured: Measured
    label: str
    image: Image | None


def one_row_of(lesson: Lesson, request: Request) -> OneRow:
    if not (lesson.data or lesson.examples) and lesson.has_network:
        raise Refusal("this lesson has no rows; give it `examples` or `data`")
    fit = fit_at(lesson, request.epoch)
    splits, digits = fit.splits, lesson.digits
    name, at = _worst(fit) if request.row is None else _find(splits, request.row, request.sealed)
    split = splits.by_name[name]
    if lesson.data:
        measured = measure(splits, split, at, lesson.data.scale, digits)
        scaled = measured.scaled_target(digits)
        targets = scaled.whole(Y) if scaled else entered([split.targets[at]], digits)
        example = Example(*measured.inputs(digits).whole(X), *targets)
    else:
        example = lesson.examples[at]
        measured = Measured("none", {RAW: (example.inputs,)})
    output = f"scaled {splits.label_name}" if measured.target else splits.label_name
    layers = (x if request.dropout else replace(x, dropout=Decimal(0)) for x in lesson.layers)
    one_row = replace(
        _as_trained(fit, request.update, replace(lesson, layers=tuple(layers))),
        examples=(example,),
        data=None,
        rounding="table" if lesson.follows_table_rule else lesson.rounding,
        loss=None if lesson.loss_in_force == OWN else lesson.loss_in_force,
        input_names=splits.feature_names,
        classes=splits.classes if lesson.data else lesson.classes,
        output_names=(output,) if lesson.data and not splits.classes else (),
    )
    drawn = image(splits, split.raw[at])
    return OneRow(
        one_row, int(split.rows[at]), name, request.epoch, measured, splits.label_name, drawn
    )


def _as_trained(fit: Fit, with_memory: bool, lesson: Lesson) -> Lesson:
    if not fit.updates:
        return lesson
    wanted = {t: rows for t, rows in fit.learnt.items() if with_memory or t.role is not Role.MEMORY}
    state = {
        table: ArrayMatrix(rows.copy())
        if lesson.follows_table_rule
        else entered(rows, lesson.digits)
        for table, rows in wanted.items()
    }
    memory = tuple((table, rows) for table, rows in state.items() if table.role is Role.MEMORY)
    return replace(with_parameters(lesson, state), resume=Resume(fit.trainer.updates, memory))


def _worst(fit: Fit) -> tuple[str, int]:
    name = open_split(fit.splits)
    return name, int(fit.own_losses(fit.splits.by_name[name]).argmax())


def _find(splits: Splits, row: int, sealed: bool) -> tuple[str, int]:
    for name, split in splits.by_name.items():
        if len(found := np.flatnonzero(split.rows == row)):
            if sealed and name == "test":
                others = np.concatenate([splits.train.rows, splits.validation.rows])
                nearest = others[np.abs(others - row).argmin()]
                raise Refusal(f"row {row} is sealed until the exam is opened; try row {nearest}")
            return name, int(found[0])
    every = np.concatenate([split.rows for split in splits.by_name.values()])
    raise Refusal(f"there is no row {row}; the examples are in rows {every.min()} to {every.max()}")
