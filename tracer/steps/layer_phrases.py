"""Which of a layer's own words fit a step. The words themselves stand beside the layer."""

from __future__ import annotations

from collections.abc import Callable

from tracer.core.tree import Cell, Number, Tensor, tensors_in
from tracer.lesson.lesson import Lesson
from tracer.nn.layers.layer import RESULT, Part, Phrase, Spot, part_of
from tracer.nn.names import indices_of
from tracer.steps.working import Step

AVERAGE = "average {blame}"  # the one result on the way to a layer's gradient
_LONGEST_SLOPE = 8  # lines, before the one that multiplies the blame by it


def layer_phrase(step: Step) -> Phrase | None:
    table, does = step.cell.table, step.role or step.op
    if step.op == "copy" and isinstance(step.operands[0].symbol, Number):
        does = "nothing"
    if table.phase != "backward":
        part = part_of(table) if table.phase != "update" else None
        return part.layer.phrase(f"{part.kind}.{does}") if part else None
    blames = _blames_of(step)
    through = part_of(blames[0]) if blames else None
    if not through or any(_layer_of(x) is not through.layer for x in blames):
        return None
    target = through.layer.role_of(table.of) if table.of else ""
    keys = f"{through.kind}>{target}.{does}", f"{through.kind}>.{does}", f">{target}.{does}"
    return next(filter(None, map(through.layer.phrase, keys)), None)


def _layer_of(tensor: Tensor) -> object:
    return (part := part_of(tensor)) and part.layer


def _blames_of(step: Step) -> list[Tensor]:
    """The gradient that a line hands back. Where paths meet, those of the two last."""
    if step.role == "paths":
        return [x for side in (1, 0) if (x := _carried(step, (side,)))]
    ahead = range(step.line, min(len(step.working), step.line + _LONGEST_SLOPE))
    if found := next(filter(None, (_carried(step.working[line]) for line in ahead)), None):
        return [found]
    return [x for x in tensors_in(step.working.worked.sheet[step.cell.table]) if x.is_gradient]


def _carried(step: Step, sides: tuple[int, ...] = (-1, 0)) -> Tensor | None:
    for operand in (step.operands[side] for side in sides):
        if operand.cell and operand.cell.table.is_gradient:
            return operand.cell.table
        if operand.line is not None and (found := _carried(step.working[operand.line])):
            return found
    return None


def spot_in(part: Part, cell: Cell, lesson: Lesson) -> Spot:
    shape = cell.table.shape or ()
    return Spot(part.kind, part.step, indices_of(shape, cell.row, cell.column), _token(lesson))


def _token(lesson: Lesson) -> Callable[[list[Tensor], int], str]:
    """By the author's label for that row of any of these entries, or else by its number."""

    def called(tensors: list[Tensor], number: int) -> str:
        entries = (lesson.captions.get(x.name) for x in tensors if x.in_model)
        labels = next((x.rows for x in entries if x and len(x.rows) >= number), ())
        is_plain = labels and not {"{", "}"} & set(labels[number - 1])
        return f"“{labels[number - 1]}”" if is_plain else f"{{token}} {number}"

    return called


def layer_place(cell: Cell, lesson: Lesson) -> list[str]:
    """What follows the name of its entry in a heading."""
    if not (part := part_of(cell.table)) or cell.table.phase == "update":
        return []
    if cell.table.shape is None:
        return [AVERAGE]
    title = [] if part.kind == RESULT else [part.layer.titles[part.kind]]
    before, after = part.layer.place(spot_in(part, cell, lesson))
    return [*before, *title, *after]
