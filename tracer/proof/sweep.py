"""The chain rule, composed from sympy's slopes of the forward formulas alone.

The forward sheet is cut into links, each a cell-by-cell formula, a product of matrices, a fold or
a view. sympy differentiates each kind of link once, whatever its size, and the slopes become a
second sheet that runs from the loss back. The engine's own backward rules are never read.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import product

from tracer.core.decimals import Exact
from tracer.core.evaluate import Pass, viewed
from tracer.core.links import Links
from tracer.core.shapes import shape_of, shapes_of
from tracer.core.tree import (
    ONE,
    PADDING,
    ZERO,
    Axis,
    Cell,
    Count,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Layout,
    Number,
    Op,
    Role,
    Sheet,
    Tensor,
    Transpose,
    View,
    nodes,
    op,
    rewrite,
    total,
)
from tracer.core.views import each_turned
from tracer.nn.model import Model
from tracer.nn.names import LOSS
from tracer.proof import ask
from tracer.proof.spelling import filled, in_halves, output_of, slot, slotted

_VASTEST_POWER = Decimal("1e15")
_PRODUCT = slot(0) * slot(1)
# Fifty digits leave each link unsure by far less than this, however small the link is.
_BLUR, _AGREEMENT = Decimal("1e-15"), Decimal("1e-25")

Dress = Callable[[Formula], Formula]  # what is made of each link's slope before it is used


class Bounded(Exact):
    """Exact, except that e^x stops where decimals would; no slope changes that far out."""

    def apply(self, op: str, operands: Sequence[Decimal], near_one: bool = False) -> Decimal:
        if op == "exp":
            operands = [max(-_VASTEST_POWER, min(operands[0], _VASTEST_POWER))]
        return super().apply(op, operands)


def with_ties_settled(node: Formula) -> Formula:
    """The same value, written so that its slope at a tie is the one that convention gives.

    sympy's slope there is the first operand's. So a plain number goes first, and two values of
    their own take turns.
    """
    match node:
        case Op("max" | "min", (first, Number() as second)):
            return replace(node, operands=(second, first))
        case Op("max" | "min", (first, second)) if not (
            isinstance(first, Number | Op) or isinstance(second, Op)
        ):
            return (node + replace(node, operands=(second, first))) / 2
    return node


def _links(model: Model, examples: int) -> Sheet:
    sheet: Sheet = {}

    def part(node: Formula) -> Formula:
        if isinstance(node.of if isinstance(node, Transpose) else node, Tensor):
            return node
        sheet[table := Tensor("part", len(sheet))] = node
        return table

    def cut(node: Formula) -> Formula:
        match node:
            case Dot(left, right, stacks):
                return part(Dot(part(left), part(right), stacks))
            case Fold() | Gather():
                return part(replace(node, of=part(node.of)))
            case View(sources):
                return part(replace(node, sources=tuple(map(part, sources))))
            case Transpose(of):
                return part(of).T
        return with_ties_settled(node)

    def steady(node: Formula) -> Formula:
        return (node.steady or node.textbook) if isinstance(node, Forms) else node

    def joined(node: Formula) -> Formula:
        """Cross-entropy and its activation are one link, or a chance of 1 would break it."""
        if node == (output := output_of(model, examples)):
            return sheet[output]
        return node.textbook if isinstance(node, Forms) else node

    for table, rule in model.graph(examples).rules.items():
        is_named_loss = table.phase == "loss" and model.loss == "cross_entropy"
        sheet[table] = rewrite(rewrite(rule, joined if is_named_loss else steady), cut)
    return sheet


def _by(table: Tensor) -> Tensor:
    return Tensor("by " + table.name, table.layer, role=Role.GRADIENT, of=table)


class Sweep:
    """The slope of the batch's loss by any cell that is `moved`, or that rests on one."""

    def __init__(
        self, model: Model, exact: Pass[Decimal], examples: int, moved: Iterable[Tensor]
    ) -> None:
        self._exact, self._moved, self.arithmetic = exact, list(moved), Bounded()
        self._links = _links(model, examples)
        self._shapes = shapes_of(self._links, {x: exact.shapes[x] for x in exact.given})
        self._varying = Links(self._links).reached_from(self._moved)
        pairs: dict[tuple[Formula, Tensor], None]
        pairs = {(_PRODUCT, slot(side)): None for side in (0, 1)}
        for table, rule in self._links.items():
            if table in self._varying and not isinstance(rule, Dot | Fold | Gather | View):
                kind, operands = slotted(rule)
                pairs |= {(kind, slot(k)): None for k, x in enumerate(operands) if self._varies(x)}
        self._slopes = dict(zip(pairs, ask.slopes(*pairs), strict=True))
        self._worked = self._compose(lambda link: link)

    def __getitem__(self, cell: Cell) -> Decimal:
        return self._worked[cell._replace(table=_by(cell.table))]

    def agrees(self, cell: Cell, other: Decimal) -> bool:
        """To 25 digits of the slope or, where paths cancel, of the paths' own sizes."""
        gap = self.arithmetic.apply("subtract", [self[cell], other]).copy_abs()
        if gap <= self.arithmetic.apply("multiply", [_AGREEMENT, other.copy_abs()]):
            return True
        size = self._sizes[cell._replace(table=_by(cell.table))]
        return gap <= self.arithmetic.apply("multiply", [_AGREEMENT, size])

    @cached_property
    def _sizes(self) -> Pass[Decimal]:
        return self._compose(lambda link: abs(link) + _BLUR)

    def _varies(self, operand: Formula) -> bool:
        return (operand.of if isinstance(operand, Transpose) else operand) in self._varying

    def _compose(self, dress: Dress) -> Pass[Decimal]:
        paths: dict[Formula, list[Formula]] = defaultdict(list, {LOSS: [ONE]})
        back: Sheet = {}
        for table in (*reversed(self._links), *self._moved):
            back[_by(table)] = in_halves(paths[table]) if table in paths else ZERO
            if table in paths and table in self._links and table in self._varying:
                for operand, path in self._paths(table, dress, back):
                    if isinstance(operand, Transpose):
                        operand, path = operand.of, path.T
                    paths[operand].append(path)
        # Values are taken from the forward pass, but for powers of e, which may have sunk to 0.
        exact = self._exact
        kept = (x for x, rule in self._links.items() if x in exact.sheet and not _has_exp(rule))
        given = exact.given | {table: exact.whole(table) for table in kept}
        forward = {table: rule for table, rule in self._links.items() if table not in given}
        return Pass(forward | back, given, self.arithmetic)

    def _paths(self, table: Tensor, dress: Dress, back: Sheet) -> Iterator[tuple[Formula, Formula]]:
        """What this link hands back to each operand. Its working goes on the sheet `back`."""
        blame = _by(table)
        match rule := self._links[table]:
            case Dot(left, right, stacks):
                rates = [filled(self._slopes[_PRODUCT, slot(k)], (left, right)) for k in (0, 1)]
                turned = [each_turned(dress(x), shape_of(x, self._shapes), stacks) for x in rates]
                yield left, Dot(blame, turned[0], stacks)
                yield right, Dot(turned[1], blame, stacks)
            case Fold("add") | Gather("add"):  # each term of a total has slope 1
                yield rule.of, _spread(blame, rule)
            case Fold(of=terms, first=True):  # a winner with no other before it has slope 1
                places = Count(shape_of(terms, self._shapes)[1])
                back[ties := table.aside("ties")] = op("equal", terms, table)
                earlier = ties @ op("gate", places - places.T)
                yield terms, ties * op("equal", earlier, 0) * blame
            case Fold() | Gather():  # the largest has slope 1, which a tie shares
                wins = op("equal", rule.of, _spread(table, rule))
                back[winners := table.aside("winners")] = replace(rule, op="add", of=wins)
                yield rule.of, wins * _spread(blame / winners, rule)
            case View():
                yield from _shown(blame, rule, self._shapes)
            case _:
                kind, operands = slotted(rule)
                for k, operand in enumerate(operands):
                    if self._varies(operand) and (rate := self._slopes[kind, slot(k)]) != ZERO:
                        path = blame * dress(filled(rate, operands))
                        yield operand, self._gathered(path, operand, table)

    def _gathered(self, path: Formula, operand: Formula, table: Tensor) -> Formula:
        """A cell that was stretched over a row or a column has a path through each place."""
        for axis in Axis:
            if shape_of(operand, self._shapes)[axis] < self._shapes[table][axis]:
                path = total(path, axis)
        return path


def _has_exp(rule: Formula) -> bool:
    return any(isinstance(node, Op) and node.op == "exp" for node in nodes(rule))


def _spread(folded: Formula, fold: Fold | Gather) -> Formula:
    """At each term's place, the cell that it was folded into."""
    return View((folded,), fold.spread, fold.picks) if isinstance(fold, Gather) else folded


def _shown(
    blame: Formula, view: View, shapes: Mapping[Tensor, Layout]
) -> Iterator[tuple[Formula, Formula]]:
    """A cell has a path, of slope 1, through each place where the forward pass shows it."""
    rows, columns = view.layout
    places = {source: [PADDING] * (rows * columns) for source in view.sources}
    for position, at in enumerate(product(range(rows), range(columns))):
        if found := viewed(view, *at, shapes):
            source, row, column = found
            places[source][position] = row * shape_of(source, shapes)[1] + column
    for source, picks in places.items():
        yield source, Gather("add", blame, view.layout, shape_of(source, shapes), picks)
