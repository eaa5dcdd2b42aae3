"""How many rows and columns a formula has."""

from __future__ import annotations

from collections.abc import Mapping

from tracer.core.tree import (
    Aside,
    Axis,
    Call,
    Count,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Layout,
    Op,
    Role,
    Shape,
    Sheet,
    Tensor,
    Transpose,
    View,
)
from tracer.refusal import Refusal


class Mismatch(Refusal):
    """Two shapes that do not fit."""


def shape_of(formula: Formula, shapes: Mapping[Tensor, Layout]) -> Layout:
    """Rows and columns. As in numpy, a side of 1 stretches to fit the other operand."""
    match formula:
        case Tensor():
            return shapes[formula]
        case Transpose(of):
            return shape_of(of, shapes)[::-1]
        case Aside(_, of) | Forms(of):
            return shape_of(of, shapes)
        case Fold(_, of, axis):
            rows, columns = shape_of(of, shapes)
            return (rows, 1) if axis is Axis.ACROSS else (1, columns)
        case Dot(left, right, stacks):
            (rows, across), (down, columns) = shape_of(left, shapes), shape_of(right, shapes)
            if across * stacks != down:
                raise Mismatch(f"rows of {across} cannot be paired with columns of {down}")
            return rows, columns
        case View() | Gather():
            return formula.layout
        case Count(last):
            return 1, last
        case Call(name):
            raise Refusal(f"{name} is for tensors, and this takes single numbers")
        case Op(_, operands):
            sides = [shape_of(operand, shapes) for operand in operands]
            rows, columns = map(max, zip(*sides, strict=True))
            if any(r not in (1, rows) or c not in (1, columns) for r, c in sides):
                raise Mismatch(" does not fit ".join(f"{r}×{c}" for r, c in sides))
            return rows, columns
    return 1, 1


def shapes_of(sheet: Sheet, given: Mapping[Tensor, Layout]) -> dict[Tensor, Layout]:
    """A gradient has a cell for each of its tensor's, even if one number serves for them all."""
    shapes = dict(given)
    for tensor, rule in sheet.items():
        like = shapes.get(tensor.of) if tensor.of and tensor.role is Role.GRADIENT else None
        shapes[tensor] = like or shape_of(rule, shapes)
    return shapes


def spoken(shape: Shape) -> str:
    if len(shape) < 2:
        return f"a list of {shape[0]}" if shape else "one number"
    return "×".join(map(str, shape))
