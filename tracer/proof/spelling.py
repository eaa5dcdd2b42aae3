"""One cell of a rule, spelt out in single numbers and letters, as a person would write it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import reduce
from math import prod

from tracer.core.evaluate import Walk
from tracer.core.shapes import shape_of
from tracer.core.tree import (
    ONE,
    ZERO,
    Axis,
    Cell,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Layout,
    Number,
    Op,
    Tensor,
    is_view,
    nodes,
    op,
    rewrite,
)
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.custom import Custom
from tracer.nn.layers.layer import part_of
from tracer.nn.model import Model
from tracer.nn.names import LOSS, OWN_LOSS, is_entry
from tracer.nn.network import Network

REST = Tensor("rest")
LONGEST_SUM = 3
_MOST_CELLS_SPELT = 8
_MARK = Tensor("mark", 0)


class Spelling(Walk[Formula]):
    """`leaf` says what to write for a cell. A long sum keeps its terms in `focus`, plus `rest`."""

    def __init__(
        self,
        shapes: Mapping[Tensor, Layout],
        leaf: Callable[[Cell], Formula],
        focus: Collection[int] = (0, 1),
        steady: bool = False,
        tidy: bool = True,
    ) -> None:
        self.shapes, self.leaf, self.focus = shapes, leaf, focus
        self.steady, self.tidy = steady, tidy

    def number(self, value: Decimal) -> Formula:
        return Number(value)

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> Formula:
        return self.leaf(Cell(table, row, column))

    def apply(self, node: Op | Fold | Gather, operands: Sequence[Formula]) -> Formula:
        return _tidied(op(node.op, *operands)) if self.tidy else op(node.op, *operands)

    def dot(self, node: Dot, row: int, column: int) -> Formula:
        def term(k: int) -> Formula:
            pair = self.evaluate(node.right, k, column), self.evaluate(node.left, row, k)
            return self.apply(op("multiply"), pair)

        return self._sum([term(k) for k in range(shape_of(node.left, self.shapes)[1])])

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        if not isinstance(formula, Forms):
            return formula
        return (self.steady and formula.steady) or formula.textbook

    def evaluate(self, formula: Formula, row: int = 0, column: int = 0) -> Formula:
        if not (isinstance(formula, Fold) and formula.op == "add"):
            return super().evaluate(formula, row, column)
        count, across = shape_of(formula.of, self.shapes)[formula.axis], formula.axis is Axis.ACROSS
        places = ((row, k) if across else (k, column) for k in range(count))
        return self._sum([self.evaluate(formula.of, *at) for at in places])

    def _sum(self, terms: list[Formula]) -> Formula:
        kept = [term for term in terms if term != ZERO]
        if len(kept) > LONGEST_SUM:
            kept = [t for k, t in enumerate(terms) if k in self.focus and t != ZERO] + [REST]
        return reduce(operator.add, kept) if kept else ZERO


class InFull(Spelling):
    """No term of a sum is left out, and nor is what happens at a tie, as in a textbook form."""

    def _sum(self, terms: list[Formula]) -> Formula:
        return in_halves(terms)

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        if isinstance(formula, Forms) and any(x.relation is operator.eq for x in formula.cases):
            return formula.steady or formula.textbook
        return super().form(formula, row, column)


class Around(Spelling):
    """A long sum or largest keeps the terms that hold one letter. The rest gets a `meaning`."""

    def __init__(
        self,
        shapes: Mapping[Tensor, Layout],
        leaf: Callable[[Cell], Formula],
        letter: Tensor,
        meanings: dict[Formula, Formula],
    ) -> None:
        super().__init__(shapes, leaf)
        self._letter, self._meanings = letter, meanings
        self._rests: dict[Formula, Tensor] = {}

    def _sum(self, terms: list[Formula]) -> Formula:
        return self._shortened("add", [term for term in terms if term != ZERO] or [ZERO])

    def _fold(self, node: Fold | Gather, places: Iterable[tuple[int, int]]) -> Formula:
        return self._shortened(node.op, [self.evaluate(node.of, *at) for at in places])

    def _shortened(self, name: str, terms: list[Formula]) -> Formula:
        others = [term for term in terms if self._letter not in nodes(term)]
        if len(others) > 1 and (len(terms) > LONGEST_SUM or name == "max"):
            numbered = Tensor(f"{REST.name}_{len(self._rests) + 1}") if self._rests else REST
            rest = self._rests.setdefault(meant := in_halves(others, name), numbered)
            self._meanings[rest] = meant
            terms = [*(term for term in terms if self._letter in nodes(term)), rest]
        return in_halves(terms, name)


def _tidied(node: Op) -> Formula:
    """Without the products by 0 and 1, and the sums with 0, that a general rule leaves behind."""
    first, last = node.operands[0], node.operands[-1]
    match node.op:
        case "multiply" if ZERO in (first, last):
            return ZERO
        case "multiply" if ONE in (first, last):
            return last if first == ONE else first
        case "add" if ZERO in (first, last):
            return last if first == ZERO else first
        case "subtract" if first == last:
            return ZERO
        case "subtract" if ZERO in (first, last):
            return first if last == ZERO else -last
        case "power" if last == ZERO:
            return ONE
    return node


def slot(number: int) -> Tensor:
    """A letter for an operand, so that sympy's answer serves for every formula of one kind."""
    return Tensor(f"operand {number}")


def slotted(formula: Formula) -> tuple[Formula, list[Formula]]:
    """A cell-by-cell formula with a slot for each thing that it reads, and those things."""
    slots: dict[Formula, Tensor] = {}

    def walk(node: Formula) -> Formula:
        if isinstance(node, Op):
            return op(node.op, *map(walk, node.operands))
        return node if isinstance(node, Number) else slots.setdefault(node, slot(len(slots)))

    return walk(formula), list(slots)


def filled(formula: Formula, operands: Sequence[Formula]) -> Formula:
    slots = {slot(number): operand for number, operand in enumerate(operands)}
    return rewrite(formula, lambda x: slots.get(x, x) if isinstance(x, Tensor) else x)


def in_halves(terms: Sequence[Formula], joined_by: str = "add") -> Formula:
    """Their sum, or their largest, as a shallow tree however many there are."""
    if len(terms) == 1:
        return terms[0]
    half = (len(terms) + 1) // 2
    return op(joined_by, in_halves(terms[:half], joined_by), in_halves(terms[half:], joined_by))


def mixes(activation: str) -> bool:
    """Whether each output depends on every score of its layer, as softmax's do."""
    return any(isinstance(node, Fold) for node in nodes(ACTIVATIONS[activation].forward(_MARK)))


def output_of(model: Model, examples: int) -> Tensor:
    """The prediction, of a model that has one."""
    if isinstance(model, Custom):
        return model.built(examples).entries["output"]
    assert isinstance(model, Network)
    return model.exit.a


def is_stage(table: Tensor, rule: Formula) -> bool:
    """Whether algebra stops at it. Any other is spelt out inside the formulas that read it."""
    if table.layer is not None:
        return table.kind in ("z", "a", "h") or table in (LOSS, OWN_LOSS)
    part = part_of(table)
    if part and part.layer.kinds and (part.kind in part.layer.bypassed or is_view(rule)):
        return False
    is_summed = any(isinstance(node, Dot | Fold | Gather) for node in nodes(rule))
    return is_entry(table) or prod(table.shape or ()) > (1 if is_summed else _MOST_CELLS_SPELT)


def engine_slope(spelling: Spelling, activation: str, output: Cell, score: Cell) -> Formula:
    """The engine's rule for ∂output/∂score: what it hands back if only that output is blamed."""

    def leaf(cell: Cell) -> Formula:
        if cell.table == _MARK:
            return ONE if cell.column == output.column else ZERO
        return spelling.leaf(cell)

    shapes = {**spelling.shapes, _MARK: spelling.shapes[output.table]}
    rule = ACTIVATIONS[activation].backward(_MARK, score.table, output.table)
    return Spelling(shapes, leaf, spelling.focus).evaluate(rule, score.row, score.column)
