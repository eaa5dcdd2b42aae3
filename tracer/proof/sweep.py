"""The chain rule, composed from sympy's slopes of the forward formulas alone.

The forward sheet is cut into links, each a cell-by-cell formula, a product of matrices or a
total. sympy differentiates each link once, whatever its size, and the slopes become a second
sheet that runs from the loss back. The engine's own backward rules are never read.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property, reduce

from tracer.core.decimals import Exact
from tracer.core.evaluate import Pass
from tracer.core.shapes import shape_of
from tracer.core.tree import (
    ONE,
    Axis,
    Cell,
    Dot,
    Fold,
    Forms,
    Formula,
    Sheet,
    Tensor,
    Transpose,
    rewrite,
    tensors_in,
    total,
)
from tracer.nn.names import LOSS, X, Y
from tracer.nn.network import Network
from tracer.proof import ask

_VASTEST_POWER = Decimal("1e15")
_LEFT, _RIGHT = Tensor("left"), Tensor("right")
# Fifty digits leave each link unsure by far less than this, however small the link is.
_BLUR, _AGREEMENT = Decimal("1e-15"), Decimal("1e-25")


class Bounded(Exact):
    """Exact, except that e^x stops where decimals would; no slope changes that far out."""

    met_corner = False

    def apply(self, op: str, operands: Sequence[Decimal], near_one: bool = False) -> Decimal:
        if op == "exp":
            operands = [max(-_VASTEST_POWER, min(operands[0], _VASTEST_POWER))]
        self.met_corner |= op in ("gate", "sign") and not operands[0]
        return super().apply(op, operands)


def _textbook(formula: Formula) -> Formula:
    return rewrite(formula, lambda node: node.textbook if isinstance(node, Forms) else node)


def _links(network: Network, examples: int) -> Sheet:
    sheet: Sheet = {}

    def cut(node: Formula) -> Formula:
        if isinstance(node, Fold) and not isinstance(node.of, Tensor):
            node = Fold(node.op, part(node.of), node.axis)
        return part(node) if isinstance(node, Dot | Fold) else node

    def part(node: Formula) -> Tensor:
        sheet[table := Tensor("part", len(sheet))] = node
        return table

    def steady(node: Formula) -> Formula:
        return (node.steady or node.textbook) if isinstance(node, Forms) else node

    for table, rule in network.forward().items():
        sheet[table] = rewrite(rewrite(rule, steady), cut)
    # Cross-entropy and its activation are one link, or a chance of exactly 1 would break it.
    outputs = network.layers[-1].table("a")
    inner = sheet[outputs] if network.loss == "cross_entropy" else outputs
    for table, rule in network.losses(examples).items():
        joined = rewrite(_textbook(rule), lambda node: inner if node == outputs else node)
        sheet[table] = rewrite(joined, cut)
    return sheet


def _by(table: Tensor) -> Tensor:
    return Tensor("by " + table.name, table.layer)


def _ones(table: Tensor) -> Tensor:
    return Tensor("ones for " + table.name, table.layer)


class Sweep:
    """The slope of the batch's loss by any cell of the forward pass."""

    def __init__(self, network: Network, exact: Pass[Decimal]) -> None:
        self.network, self._exact, self.arithmetic = network, exact, Bounded()
        self._links = _links(network, exact.shapes[X][0])
        self._shapes = Pass(self._links, exact.given, self.arithmetic).shapes
        pairs: dict[tuple[Formula, Tensor], None]
        pairs = {(_LEFT * _RIGHT, side): None for side in (_LEFT, _RIGHT)}
        for rule in self._links.values():
            if not isinstance(rule, Dot | Fold):
                pairs |= {(rule, source): None for source in tensors_in(rule) if _varies(source)}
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

    def _compose(self, dress: Callable[[Formula], Formula]) -> Pass[Decimal]:
        paths: dict[Tensor, list[Formula]] = defaultdict(list, {LOSS: [ONE]})
        back: Sheet = {}
        for table in (*reversed(self._links), *self.network.parameters):
            if table in paths:
                back[_by(table)] = reduce(operator.add, paths[table])
                for source, path in self._paths(table, dress) if table in self._links else ():
                    paths[source].append(path)
        scores = [layer.table("z") for layer in self.network.layers]
        given = self._exact.given | {z: self._exact.whole(z) for z in scores}
        for table, (rows, columns) in self._shapes.items():
            given[_ones(table)] = ((ONE.value,) * columns,) * rows
        forward = {table: rule for table, rule in self._links.items() if table not in scores}
        worked = Pass(forward | back, given, self.arithmetic)
        worked.settle(map(_by, reversed(scores)))
        return worked

    def _paths(
        self, table: Tensor, dress: Callable[[Formula], Formula]
    ) -> list[tuple[Tensor, Formula]]:
        """What this link hands back to each table that it reads."""
        blame = _by(table)
        match rule := self._links[table]:
            case Dot(Tensor() as left, Transpose(Tensor() as right)):

                def link(side: Tensor) -> Formula:
                    sides: dict[Formula, Formula] = {_LEFT: left, _RIGHT: right}
                    found = self._slopes[_LEFT * _RIGHT, side]
                    return dress(rewrite(found, lambda node: sides.get(node, node)))

                return [(left, blame @ link(_LEFT)), (right, blame.T @ link(_RIGHT))]
            case Fold("add", Tensor() as of):
                return [(of, blame * _ones(of))]  # each term of a total has slope 1
            case Fold("max"):
                return []  # softmax's shift: moving every score alike changes no share
        sources = filter(_varies, tensors_in(rule))
        return [(x, self._gathered(blame * dress(self._slopes[rule, x]), x, rule)) for x in sources]

    def _gathered(self, path: Formula, source: Tensor, rule: Formula) -> Formula:
        """A cell that was stretched over a row or a column has a path through each place."""
        for axis in Axis:
            if self._shapes[source][axis] < shape_of(rule, self._shapes)[axis]:
                path = total(path, axis)
        return path


def _varies(table: Tensor) -> bool:
    return table not in (X, Y) and table.kind != "keep"
