"""From training to the pencil: one row, and the weights of one epoch, as a lesson to trace."""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from tracer.core.tree import Role
from tracer.data.splits import Piles
from tracer.lesson.edits import with_parameters
from tracer.lesson.lesson import Example, Lesson, Resume
from tracer.nn.names import X, Y
from tracer.refusal import Refusal
from tracer.train.batches import entered
from tracer.train.fit import Fit
from tracer.train.jobs import Image, fit_at, image, open_pile
from tracer.train.measured import RAW, Measured, measure


@dataclass(frozen=True)
class Request:
    """With no `row`, the worst mistake. Only `update` brings the optimiser's memory along."""

    row: int | None
    epoch: int
    update: bool = False
    dropout: bool = False
    sealed: bool = False  # whether the exam pile's rows are out of bounds


@dataclass(frozen=True)
class Case:
    """`lesson` has the row as its one example. `measured` is what its inputs are scaled from."""

    lesson: Lesson
    row: int
    pile: str
    epoch: int
    measured: Measured
    label: str
    image: Image | None


def case_of(lesson: Lesson, request: Request) -> Case:
    fit = fit_at(lesson, request.epoch)
    piles, digits = fit.piles, lesson.digits
    name, at = _worst(fit) if request.row is None else _find(piles, request.row, request.sealed)
    pile = piles.by_name[name]
    if lesson.data:
        measured = measure(piles, pile, at, lesson.data.scale, digits)
        scaled = measured.scaled_target(digits)
        targets = scaled.whole(Y) if scaled else entered([pile.targets[at]], digits)
        example = Example(*measured.inputs(digits).whole(X), *targets)
    else:
        example = lesson.examples[at]
        measured = Measured("none", {RAW: (example.inputs,)})
    output = f"scaled {piles.label_name}" if measured.target else piles.label_name
    layers = (x if request.dropout else replace(x, dropout=Decimal(0)) for x in lesson.layers)
    one_row = replace(
        _as_trained(fit, request.update, replace(lesson, layers=tuple(layers))),
        examples=(example,),
        data=None,
        loss=lesson.loss_in_force,
        input_names=piles.feature_names,
        classes=piles.classes if lesson.data else lesson.classes,
        output_names=(output,) if lesson.data and not piles.classes else (),
    )
    drawn = image(piles, pile.raw[at])
    return Case(one_row, int(pile.rows[at]), name, request.epoch, measured, piles.label_name, drawn)


def _as_trained(fit: Fit, with_memory: bool, lesson: Lesson) -> Lesson:
    if not fit.updates:
        return lesson
    wanted = {t: rows for t, rows in fit.learnt.items() if with_memory or t.role is not Role.MEMORY}
    state = {table: entered(rows, lesson.digits) for table, rows in wanted.items()}
    memory = tuple((table, rows) for table, rows in state.items() if table.role is Role.MEMORY)
    return replace(with_parameters(lesson, state), resume=Resume(fit.trainer.updates, memory))


def _worst(fit: Fit) -> tuple[str, int]:
    name = open_pile(fit.piles)
    return name, int(fit.answers(fit.piles.by_name[name]).losses.argmax())


def _find(piles: Piles, row: int, sealed: bool) -> tuple[str, int]:
    for name, pile in piles.by_name.items():
        if len(found := np.flatnonzero(pile.rows == row)):
            if sealed and name == "test":
                others = np.concatenate([piles.train.rows, piles.validation.rows])
                nearest = others[np.abs(others - row).argmin()]
                raise Refusal(f"row {row} is sealed until the exam is opened; try row {nearest}")
            return name, int(found[0])
    every = np.concatenate([pile.rows for pile in piles.by_name.values()])
    raise Refusal(f"there is no row {row}; the examples are in rows {every.min()} to {every.max()}")
