"""How the tensors of an author's model, their cells and their unnamed parts are called."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tracer.core.tree import Call, Dot, Formula, Number, Op, Role, Tensor, nodes, rewrite, slope
from tracer.nn.names import LOSS

_MOST_NODES_IN_A_NAME = 12


def as_authors(typed: Formula) -> Formula:
    """A model's formula as it was typed, in which no name is taken for a dense network's."""

    def own(node: Formula) -> Formula:
        if isinstance(node, Tensor) and not node.in_model:
            return replace(node, role=Role.VALUE)
        return node

    return rewrite(typed, own)


def cell_of(table: Tensor, indices: Sequence[int]) -> Formula:
    """How one cell of an author's tensor is written."""
    if table.role is Role.GRADIENT and table.of:
        return slope(LOSS, cell_of(table.of, indices))
    if table.meaning and indices:
        return Call("cell", (table, *(Number(Decimal(index)) for index in indices)))
    stem = (table.origin and table.origin.symbol) or table.name
    return replace(table, name="_".join([stem, *map(str, indices)]), origin=None)


def abridged(meaning: Formula) -> Formula:
    """A part stands for itself, so it stays on one line, and a long one is cut short."""

    def cut(node: Formula, depth: int) -> Formula:
        if isinstance(node, Tensor | Number):
            return node
        match node:
            case _ if not depth:
                return Tensor("…")
            case Op(name, operands, role):
                inner = tuple(cut(x, depth - 1) for x in operands)
                return Op("over" if name == "divide" else name, inner, role)
            case Call(name, arguments) if name != "index":
                return replace(node, arguments=tuple(cut(x, depth - 1) for x in arguments))
            case Dot(left, right):
                return Dot(cut(left, depth - 1), cut(right, depth - 1))
        return node

    for depth in range(min(meaning.height, 6), 0, -1):
        if len(list(nodes(short := cut(meaning, depth)))) <= _MOST_NODES_IN_A_NAME:
            break
    return short
