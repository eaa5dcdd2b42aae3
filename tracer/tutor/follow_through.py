"""When an answer that follows from a wrong one has still taken no work."""

from __future__ import annotations

from decimal import Decimal

from tracer.core.evaluate import viewed
from tracer.core.tree import Op, View
from tracer.nn.layers.layer import part_of
from tracer.tutor.asked import Asked
from tracer.tutor.rerun import UNCHANGED, Change
from tracer.tutor.roles import rule_of

_UNBOUNDED = Decimal("Infinity")
# What the last line of an activation can give, both ends left out.
_RANGES = {"sigmoid_divide": (0, 1), "softmax_share": (0, 1), "tanh": (-1, 1)}
_SIZES = ("variance", "spread", "exps", "totals")  # a layer's results that are never negative


def is_impossible(asked: Asked, number: Decimal) -> bool:
    """Whether no score could lead to it, as none leads to a chance of 7."""
    update, cell = asked.spot
    paper = asked.problem.passes(update, False)
    if cell.table not in paper.sheet or asked.line is not None:
        return False
    rule = paper.form(rule_of(paper, cell.table), cell.row, cell.column)
    if isinstance(rule, View) and (shown := viewed(rule, *cell[1:], paper.shapes)):  # a mask
        rule = shown[0]
    if (part := part_of(cell.table)) and not cell.table.of and part.kind in _SIZES:
        return number < 0
    role = rule.role if isinstance(rule, Op) else ""
    if role == "threshold":
        return number not in (0, 1)
    low, high = _RANGES.get(role, (-_UNBOUNDED, _UNBOUNDED))
    return number < 0 if role in ("relu", "hinge") else not low < number < high


def takes_no_arithmetic(asked: Asked, change: Change = UNCHANGED) -> bool:
    """Whether, in this working, it is 0 or a copy of one of its operands."""
    size = asked.worked_out(change).copy_abs()
    operands = asked.problem.operands(asked.spot)
    copies = (asked.problem.rerun(change, update)[cell].copy_abs() for update, cell in operands)
    return not size or size in copies
