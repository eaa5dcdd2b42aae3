"""Every route from one given number to the loss, read off the backward pass cell by cell.

Each backward rule is a sum of terms, and each term has one gradient from further on in it. A route
takes one term of each rule that it meets.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial
from typing import NamedTuple

from tracer.core.evaluate import Pass, Walk
from tracer.core.tree import ZERO, Cell, Dot, Fold, Formula, Gather, Number, Op, Tensor
from tracer.refusal import Refusal

MOST_PATHS = 200
MOST_LAYERS, MOST_OPERATIONS = 8, 40  # along one route


class Route(NamedTuple):
    """`product` takes the gradient at the last of the `stops` back to the route's start."""

    stops: tuple[Cell, ...]  # gradients, from the start onward
    product: Callable[[Formula], Formula]

    def inside(self, outer: Callable[[Formula], Formula]) -> Route:
        return Route(self.stops, lambda blame: outer(self.product(blame)))


class _Bundled(Exception):
    """From here on the routes are too many, or cannot be told apart."""


Terms = Formula | list[Route]


class Routes(Walk[Terms]):
    """`symbol` names each number that a product reads."""

    def __init__(self, worked: Pass[Decimal], symbol: Callable[[Cell], Formula]) -> None:
        self._worked, self.shapes, self._symbol = worked, worked.shapes, symbol
        self._onward = cache(self._next_stops)
        self._role = ""

    def to_loss(self, gradient: Cell, rule: Formula | None = None) -> list[Route]:
        """As far on as they can be listed. A route's last gradient sums all that is beyond it."""
        try:
            routes = self._next_stops(gradient, rule) or []
        except _Bundled:
            raise Refusal(f"over {MOST_PATHS} paths leave this number, too many to list") from None
        for _ in range(MOST_LAYERS if gradient.table.layer else MOST_OPERATIONS):
            longer: list[Route] = []
            for route in routes:
                if len(longer := longer + self._continued(route)) > MOST_PATHS:
                    return routes
            routes = longer
        return routes

    def _continued(self, route: Route) -> list[Route]:
        last, onward = route.stops[-1], None
        with suppress(_Bundled):
            onward = self._onward(last, None)
        if onward is None:
            return [route]
        return [Route(route.stops + x.stops, x.inside(route.product).product) for x in onward]

    def _next_stops(self, cell: Cell, rule: Formula | None) -> list[Route] | None:
        """None at the end of a route. In dense layers, only a score is a stop."""
        table = cell.table
        self._role = "swap" if not table.layer else "input" if table.is_parameter else "wire"
        terms = self.evaluate(rule or self._worked.sheet[table], cell.row, cell.column)
        if not isinstance(terms, list):
            return [] if terms == ZERO else None
        routes = []
        for route in terms:
            (stop,) = route.stops
            if not stop.table.layer or stop.table.kind == "dz":
                routes.append(route)
            elif (onward := self._onward(stop, None)) is None:
                return None
            else:
                routes += [further.inside(route.product) for further in onward]
        return routes

    def number(self, value: Decimal) -> Terms:
        return Number(value)

    def cell(self, table: Tensor, row: int = 0, column: int = 0) -> Terms:
        if table.is_gradient:
            return [Route((Cell(table, row, column),), lambda blame: blame)]
        if any(x.is_gradient for x in self._worked.links.sources.get(table, ())):
            raise _Bundled  # such as a softmax's average, in which its routes are already mixed
        return self._symbol(Cell(table, row, column))

    def form(self, formula: Formula, row: int, column: int) -> Formula:
        return self._worked.form(formula, row, column)

    def apply(self, node: Op | Fold | Gather, operands: Sequence[Terms]) -> Terms:
        node = node if isinstance(node, Op) else Op(node.op, ())
        routes = [route for terms in operands if isinstance(terms, list) for route in terms]
        if len(routes) > MOST_PATHS:
            raise _Bundled
        if not any(isinstance(terms, list) for terms in operands):
            is_nothing = node.op == "add" and all(terms == ZERO for terms in operands)
            return ZERO if is_nothing else _with(node, operands, ZERO)
        if node.op == "add":
            return routes
        return [route.inside(partial(_with, node, operands)) for route in routes]

    def dot(self, node: Dot, row: int, column: int) -> Terms:
        routes, times = list[Route](), Op("multiply", (), self._role)
        for k in self.terms(node, row, column):
            pair = self.evaluate(node.left, row, k), self.evaluate(node.right, k, column)
            terms = self.apply(times, pair if isinstance(pair[0], list) else pair[::-1])
            routes += terms if isinstance(terms, list) else []
            if len(routes) > MOST_PATHS:
                raise _Bundled
        return routes


def _with(node: Op, operands: Sequence[Terms], blame: Formula) -> Formula:
    return replace(node, operands=tuple(blame if isinstance(x, list) else x for x in operands))
