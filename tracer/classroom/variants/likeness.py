"""Version 2: whether new numbers teach what the author's do. Frozen, like all of this package.

Every bound gives way to the author's own number, so the author's numbers always pass.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import product

from tracer.core.decimals import WIDE, Exact
from tracer.core.evaluate import Matrix, Pass
from tracer.core.shapes import shape_of
from tracer.core.tree import Fold, Forms, Formula, Gather, Number, Op, Role, Tensor, View, op, parts
from tracer.nn.names import LOSS, X, is_entry
from tracer.refusal import Refusal

Bound = Callable[[Decimal, Decimal], bool]  # the author's number, and the new one

_CLEAR = Decimal("0.1")  # of a corner, a tie or a pole, so that no rounding crosses it
_LEAST_SLOPE = Decimal("0.002")
_MOST_GROWTH = 20
_SATURATED = {"exp": Decimal(3), "tanh": Decimal("1.6"), "erf": Decimal("1.4")}


class Likeness:
    """`size` counts the numbers that the author has named, as a measure of one trial's work."""

    def __init__(self, authors: Pass[Decimal]) -> None:
        self._authors = authors
        self._batch = len(authors.given.get(X, ()))
        self._checks: list[tuple[Formula, int, int, Decimal, Bound]] = []
        self.size = sum(len(rows) * len(rows[0]) for rows in authors.given.values())
        for table, rule in authors.sheet.items():
            if table.phase in ("forward", "loss"):
                for formula, bound in _hazards(rule):
                    self._hold(formula, bound)
                if _is_named(table):
                    self._hold(table, _of_like_size)
                    self.size += authors.shapes[table][0] * authors.shapes[table][1]
            elif table.role is Role.GRADIENT and table.of and _is_named(table.of):
                self._hold(table, _still_learns)
        self._must_improve = False
        with suppress(Refusal):
            self._must_improve = _improves(authors)

    def _hold(self, formula: Formula, bound: Bound) -> None:
        """As with dense layers, only the first example's gates are the same for everyone."""
        rows, columns = shape_of(formula, self._authors.shapes)
        is_batch = rows == self._batch and not (
            isinstance(formula, Tensor) and formula.is_parameter
        )
        for row, column in product(range(rows), range(columns)):
            own = _FOR_LATER_EXAMPLES.get(bound, bound) if is_batch and row else bound
            with suppress(Refusal):  # a gradient that nothing needs may have no value
                authors = self._authors.evaluate(formula, row, column)
                self._checks.append((formula, row, column, authors, own))

    def holds_for(self, tables: Mapping[Tensor, Matrix]) -> bool:
        worked = with_given(self._authors, tables)
        try:
            return all(
                bound(authors, worked.evaluate(formula, row, column))
                for formula, row, column, authors, bound in self._checks
            ) and (not self._must_improve or _improves(worked))
        except Refusal:
            return False


def with_given(worked: Pass[Decimal], tables: Mapping[Tensor, Matrix]) -> Pass[Decimal]:
    return Pass(worked.sheet, {**worked.given, **tables}, Exact())


def _improves(worked: Pass[Decimal]) -> bool:
    moved = {x: worked.whole(x.next) for x in worked.given if x.next in worked.sheet}
    return bool(moved) and with_given(worked, moved).cell(LOSS) < worked.cell(LOSS)


def _is_named(table: Tensor) -> bool:
    return table == LOSS or (is_entry(table) if table.in_model else table.name.isidentifier())


def _hazards(formula: Formula) -> Iterator[tuple[Formula, Bound]]:
    """What must stay on its own side of 0, and what must stay small."""
    if isinstance(formula, Forms):
        if not isinstance(formula.textbook, Fold | Gather):  # softmax's shift changes no share
            yield from _hazards(formula.textbook)
        return
    for part in parts(formula):
        yield from _hazards(part)
    match formula:
        case Op("max" | "min", (a, b), role) if role != "leaky_relu":
            yield a - b, _on_the_same_side
        case Op("max" | "gate" | "abs" | "sign" | "ln" | "sqrt" | "divide", (*_, last)):
            yield last, _on_the_same_side if formula.op != "divide" else _clear_of_zero
        case Op("power", (base, exponent)) if not _is_count(exponent):
            yield base, _on_the_same_side
        case Op("floor" | "ceil", (a,)):
            yield op("min", a - op("floor", a), op("ceil", a) - a), _clear_of_zero
        case Op(name, (a,)) if name in _SATURATED:
            yield a, partial(_unsaturated, _SATURATED[name])
        case Fold("max", of):
            yield formula - of, _clear_of_zero  # so the losers still lose
        case Gather("max", of, spread, _, picks):
            yield View((formula,), spread, picks) - of, _clear_of_zero


def _is_count(exponent: Formula) -> bool:
    return isinstance(exponent, Number) and 0 <= exponent.value == int(exponent.value)


def _clear_of_zero(authors: Decimal, new: Decimal) -> bool:
    return new.copy_abs() >= min(_CLEAR, authors.copy_abs())


def _on_the_same_side(authors: Decimal, new: Decimal) -> bool:
    return not authors or ((new > 0) == (authors > 0) and _clear_of_zero(authors, new))


def _unsaturated(most: Decimal, authors: Decimal, new: Decimal) -> bool:
    return new.copy_abs() <= max(most, authors.copy_abs())


def _not_vast(authors: Decimal, new: Decimal) -> bool:
    return new.copy_abs() <= WIDE.multiply(_MOST_GROWTH, max(Decimal(1), authors.copy_abs()))


def _of_like_size(authors: Decimal, new: Decimal) -> bool:
    return _not_vast(authors, new) and bool(new or not authors)


def _still_learns(authors: Decimal, new: Decimal) -> bool:
    if authors.copy_abs() < _LEAST_SLOPE:
        return bool(new or not authors)
    return new.copy_abs() >= _LEAST_SLOPE


_FOR_LATER_EXAMPLES: dict[Bound, Bound] = {
    _on_the_same_side: _clear_of_zero,
    _of_like_size: _not_vast,
    _still_learns: lambda authors, new: True,
}
