"""What if? Each change is a function from a lesson to a new lesson."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from tracer.core.decimals import WIDE
from tracer.core.evaluate import Matrix, with_cell
from tracer.core.held import ArrayMatrix
from tracer.core.numbers import Ratio
from tracer.core.tree import Cell, Tensor
from tracer.lesson.lesson import Example, Lesson, Row
from tracer.nn.losses import loss_names
from tracer.nn.names import RATE, built_in
from tracer.refusal import Refusal


def target_fault(target: Row, loss: str | None, activation: str) -> str | None:
    """Why the loss cannot be taken against this target, if it cannot."""
    if loss == "hinge" and not set(target) <= {-1, 0, 1}:
        return "the hinge needs a target of 1 or −1, for which 0 will do"
    if activation == "step" and loss in loss_names() and not set(target) <= {0, 1}:
        return "a step answers 0 or 1, so its target must be one of those; write 0 for −1"
    if loss != "cross_entropy":
        return None
    if not all(0 <= share <= 1 for share in target):
        return "cross-entropy needs a target from 0 to 1; change it, or choose another loss"
    if activation == "softmax" and sum(map(Fraction, target)) != 1:
        return "after softmax, a target's shares must add up to 1, as in [0, 1, 0]"
    return None


def with_parameters(lesson: Lesson, tables: Mapping[Tensor, Matrix]) -> Lesson:
    layers = []
    for number, layer in enumerate(lesson.layers, 1):
        biases = tables.get(built_in("b", number), (layer.biases,))[0]
        weights = tables.get(built_in("w", number), layer.weights)
        layers.append(replace(layer, weights=weights, biases=biases))
    model = (
        replace(entry, numbers=tables.get(entry.tensor, entry.numbers)) for entry in lesson.model
    )
    return replace(lesson, layers=tuple(layers), model=tuple(model)).by_rule_of(lesson)


def with_entry(lesson: Lesson, cell: Cell, value: Decimal) -> Lesson:
    """The lesson with one input, target, weight, bias or the learning rate set.

    For inputs and targets, the cell's row counts all the examples, not only one batch's.
    """
    table, row, column = cell
    if table == RATE:
        if value < 0:
            raise Refusal("the learning rate cannot be negative")
        return replace(lesson, training=replace(lesson.training, learning_rate=value))
    if table.is_parameter:
        if isinstance(rows := lesson.parameters[table], ArrayMatrix):
            return with_parameters(lesson, {table: rows.with_cell(row, column, value)})
        rows = with_cell(rows, row, column, value)
        return with_parameters(lesson, {table: tuple(map(tuple, rows))})
    edited = _edit_example(lesson, lesson.examples[row], table.kind, column, value)
    return replace(lesson, examples=(*lesson.examples[:row], edited, *lesson.examples[row + 1 :]))


def _edit_example(lesson: Lesson, old: Example, kind: str, column: int, value: Decimal) -> Example:
    if kind == "x":
        return replace(old, inputs=tuple(with_cell([old.inputs], 0, column, value)[0]))
    assert old.target
    loss, activation = lesson.network.loss, lesson.last_activation
    target = list(old.target)
    if (loss, activation) == ("cross_entropy", "softmax") and len(target) > 1:
        # The shares must still add up to 1, so the largest of the others takes what is left.
        heir = max((k for k in range(len(target)) if k != column), key=target.__getitem__)
        target = [Decimal(0)] * len(target)
        is_fraction = isinstance(value, Ratio)
        target[heir] = Ratio(1 - Fraction(value)) if is_fraction else WIDE.subtract(1, value)
    target[column] = value
    if fault := target_fault(tuple(target), loss, activation):
        raise Refusal(fault)
    return replace(old, target=tuple(target))
