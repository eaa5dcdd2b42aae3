"""Recognising a network's operations in an author's own formulas, by their structure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from tracer.core.evaluate import Pass
from tracer.core.shapes import shape_of
from tracer.core.tree import (
    ONE,
    ZERO,
    Dot,
    Fold,
    Formula,
    Number,
    Op,
    Tensor,
    Transpose,
    View,
    nodes,
    parts,
    tensors_in,
)
from tracer.nn.names import Quantity, match_matrix
from tracer.runtime.owner import remembered


@remembered(1024)
def rule_of(worked: Pass[Decimal], table: Tensor) -> Formula:
    """The table's formula, with the role that the engine would give each operation."""
    rule = worked.sheet[table]
    is_typed = reading_of(worked).is_authored and table.phase in ("forward", "loss")
    return reading_of(worked).named(rule) if is_typed or not table.in_model else rule


@remembered(64)
def reading_of(worked: Pass[Decimal]) -> Reading:
    return Reading(worked)


class Reading:
    """What a sheet's parts are for, going by what they are made of and what is done with them."""

    def __init__(self, worked: Pass[Decimal]) -> None:
        self._worked = worked
        # Whether it is an author's model, whose backward pass and update are never typed.
        self.is_authored = any(x.in_model and x.layer is None for x in worked.shapes)
        self.is_dense = any(x.layer for x in worked.sheet)

    @cached_property
    def roles(self) -> set[str]:
        return {x.role for x in self._operations()}

    @cached_property
    def _subtracted(self) -> set[Formula]:
        return {self.meant(x.operands[1]) for x in self._operations() if x.op == "subtract"}

    @cached_property
    def _squared(self) -> set[Formula]:
        return {self.meant(x.operands[0]) for x in self._operations() if x.op in ("power", "abs")}

    def _operations(self) -> Iterator[Op]:
        every = (node for rule in self._worked.sheet.values() for node in nodes(rule))
        return (node for node in every if isinstance(node, Op))

    def named(self, node: Formula) -> Formula:
        if isinstance(node, Fold):
            return replace(node, of=self.named(node.of))
        if not isinstance(node, Op):
            return node
        operands = tuple(map(self.named, node.operands))
        return replace(node, operands=operands, role=node.role or self._role(node))

    def is_given(self, formula: Formula) -> bool:
        meant = self.meant(formula)
        if isinstance(meant, View):
            return all(map(self.is_given, meant.sources))
        return isinstance(meant.of if isinstance(meant, Transpose) else meant, Tensor | Number)

    def is_small_factor(self, formula: Formula) -> bool:
        """Whether it is one given number between 0 and 1, as a learning rate or a wiggle is."""
        number = self._single(formula)
        return number is not None and 0 < number < 1

    def gathers_blame(self, table: Tensor) -> bool:
        """Whether its sums are of paths back. A dense layer's weights only sum over the batch."""
        if table.in_model:
            return table.is_gradient and (self.is_authored or not table.is_parameter)
        return any(self._network_kind(x) == "dz" for x in tensors_in(self._worked.sheet[table]))

    def _role(self, node: Op) -> str:
        first, last = self.meant(node.operands[0]), self.meant(node.operands[-1])
        match node.op:
            case "add" if self._is_bias(*node.operands) or self._is_bias(*node.operands[::-1]):
                return "bias"
            case "max" if ZERO in node.operands:
                return "relu"
            case "exp" if _is_op(first, "negate"):
                return "sigmoid_exp"
            case "negate" if any(_is_op(part, "ln") for part in _across_parts(first)):
                return "log_flip"
            case "divide" if self._is_count(last, first):
                return "batch_mean"
            case "subtract" if self.is_authored:
                is_miss = node in self._squared and self.is_given(node.operands[1])
                return "miss" if is_miss else ""
            case _ if self.is_authored:
                return ""
            case "subtract" if self._is_stride(last) and not isinstance(first, Number):
                return "descend"
            case "subtract" if self._is_target(node.operands[1], node) and first != ONE:
                return "shortcut"
            case "multiply" if node in self._subtracted and self._is_stride(node):
                return "stride"
            case "multiply" if _is_op(last, "subtract", ONE, node.operands[0]):
                return "sigmoid_slope"
            case "divide" if _is_op(first, "subtract") and self.is_small_factor(last):
                return "wiggle"
        return ""

    def meant(self, formula: Formula) -> Formula:
        """The formula behind a name, through any names that only rename."""
        while isinstance(formula, Tensor) and formula in self._worked.sheet:
            formula = self._worked.sheet[formula]
        return formula

    def behind_views(self, formula: Formula) -> Formula:
        """The same, and through any rearranging of one tensor."""
        while isinstance(formula := self.meant(formula), View | Transpose):
            if len(sources := parts(formula)) > 1:
                break
            (formula,) = sources
        return formula

    def _single(self, formula: Formula) -> Decimal | None:
        is_single = shape_of(formula, self._worked.shapes) == (1, 1)
        return self._worked.evaluate(formula) if is_single and self.is_given(formula) else None

    def _network_kind(self, formula: Formula) -> str:
        """What kind of the network's numbers it is, if it is borrowed from there."""
        meant = self.meant(formula)
        meant = self.meant(meant.of) if isinstance(meant, Transpose) else meant
        if not isinstance(meant, Tensor):
            return ""
        quantity, matrix = Quantity.match(meant.name), match_matrix(meant.name)
        return quantity.kind if quantity else matrix[0].kind if matrix else ""

    def _is_bias(self, products: Formula, added: Formula) -> bool:
        """A given number that is added to products, and is no factor of them."""
        meant = self.meant(products)
        return self._is_products(meant) and self.is_given(added) and added not in nodes(meant)

    def _is_products(self, formula: Formula) -> bool:
        if isinstance(formula, Op) and formula.op == "add":
            return all(self._is_products(self.meant(term)) for term in formula.operands)
        return isinstance(formula, Dot) or _is_op(formula, "multiply")

    def _is_stride(self, formula: Formula) -> bool:
        is_product = isinstance(formula, Op) and formula.op == "multiply"
        return is_product and any(map(self.is_small_factor, formula.operands))  # type: ignore[attr-defined]

    def _is_target(self, formula: Formula, difference: Op) -> bool:
        """A named given that is all 0s and 1s, or whose miss is squared, or the network's own."""
        meant = self.meant(formula)
        if self._network_kind(meant) == "y":
            return True
        if not isinstance(meant, Tensor):
            return False
        numbers = {number for row in self._worked.whole(meant) for number in row}
        return numbers <= {0, 1} or difference in self._squared

    def _is_count(self, divisor: Formula, summed: Formula) -> bool:
        count = self._single(divisor)
        if count is None or count < 2 or count != count.to_integral_value():
            return False
        terms = sum(_is_op(part, "add") for part in nodes(summed)) + 1
        return isinstance(summed, Dot | Fold) or (_is_op(summed, "add") and terms == count)


def _across_parts(formula: Formula) -> Iterator[Formula]:
    """Its nodes, with those of any part that was split off into a table of its own."""
    for node in nodes(formula):
        yield from nodes(node.meaning) if isinstance(node, Tensor) and node.meaning else [node]


def _is_op(formula: Formula, name: str, *operands: Formula) -> bool:
    return isinstance(formula, Op) and formula.op == name and operands in ((), formula.operands)
