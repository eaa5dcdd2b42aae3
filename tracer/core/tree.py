"""A formula is an immutable tree over tables of numbers, built with Python's own operators."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple


class Axis(IntEnum):
    DOWN = 0
    ACROSS = 1


class Formula:
    def __add__(self, other: Term) -> Op:
        return op("add", self, other)

    def __radd__(self, other: Term) -> Op:
        return op("add", other, self)

    def __sub__(self, other: Term) -> Op:
        return op("subtract", self, other)

    def __rsub__(self, other: Term) -> Op:
        return op("subtract", other, self)

    def __mul__(self, other: Term) -> Op:
        return op("multiply", self, other)

    def __rmul__(self, other: Term) -> Op:
        return op("multiply", other, self)

    def __truediv__(self, other: Term) -> Op:
        return op("divide", self, other)

    def __rtruediv__(self, other: Term) -> Op:
        return op("divide", other, self)

    def __pow__(self, other: Term) -> Op:
        return op("power", self, other)

    def __neg__(self) -> Op:
        return op("negate", self)

    def __abs__(self) -> Op:
        return op("abs", self)

    def __matmul__(self, other: Formula) -> Dot:
        return Dot(self, other)

    @property
    def T(self) -> Formula:
        return self.of if isinstance(self, Transpose) else Transpose(self)


Term = Formula | Decimal | int


@dataclass(frozen=True)
class Number(Formula):
    value: Decimal


@dataclass(frozen=True)
class Tensor(Formula):
    """A named matrix. A network's tables have a `layer`; an author's own names have none."""

    kind: str
    layer: int | None = None
    updated: bool = False

    @property
    def next(self) -> Tensor:
        """The same table once the update has been made."""
        return replace(self, updated=True)


@dataclass(frozen=True)
class Op(Formula):
    """One operation, cell by cell. Its `role` is what the wording and the tutor know it by."""

    op: str
    operands: tuple[Formula, ...]
    role: str = ""
    near_one: bool = False  # on paper, round the gap to 1 and not the number itself

    def named(self, role: str, *, near_one: bool = False) -> Op:
        return replace(self, role=role, near_one=near_one)


@dataclass(frozen=True)
class Dot(Formula):
    left: Formula
    right: Formula


@dataclass(frozen=True)
class Fold(Formula):
    """The total (`add`) or the largest (`max`) along an axis."""

    op: str
    of: Formula
    axis: Axis


@dataclass(frozen=True)
class Transpose(Formula):
    of: Formula


@dataclass(frozen=True)
class Aside(Formula):
    """A part that is worked out once, in a table of its own, and then referred to."""

    kind: str
    of: Formula


@dataclass(frozen=True)
class Case(Formula):
    """`form` is the one to write where `relation(probe, bound)` holds."""

    probe: Formula
    relation: Callable[[Decimal, Decimal], bool]
    bound: Decimal
    form: Formula


@dataclass(frozen=True)
class Forms(Formula):
    """One value with several ways to write it.

    Decimals take the first of the `cases` that applies, floats take `steady` if there is one,
    and everything else takes the `textbook` form.
    """

    textbook: Formula
    cases: tuple[Case, ...]
    steady: Formula | None = None


class Cell(NamedTuple):
    table: Tensor
    row: int = 0
    column: int = 0


@dataclass(frozen=True)
class Pick(Formula):
    """One cell of a table."""

    cell: Cell


Sheet = dict[Tensor, Formula]
ZERO, ONE = Number(Decimal(0)), Number(Decimal(1))


def term(value: Term) -> Formula:
    return value if isinstance(value, Formula) else Number(Decimal(value))


def op(name: str, *operands: Term) -> Op:
    return Op(name, tuple(map(term, operands)))


def exp(x: Term) -> Op:
    return op("exp", x)


def ln(x: Term) -> Op:
    return op("ln", x)


def larger(a: Term, b: Term) -> Op:
    return op("max", a, b)


def gate(x: Term) -> Op:
    return op("gate", x)


def total(of: Formula, axis: Axis = Axis.ACROSS) -> Fold:
    return Fold("add", of, axis)


def largest(of: Formula, axis: Axis = Axis.ACROSS) -> Fold:
    return Fold("max", of, axis)


def equals(left: Term, right: Term) -> Op:
    return op("equals", left, right)


def slope(of: Formula, by: Formula) -> Op:
    """∂of/∂by. Like `equals`, it is for algebra and display, not for arithmetic."""
    return op("slope", of, by)


def parts(formula: Formula) -> tuple[Formula, ...]:
    match formula:
        case Op(_, operands):
            return operands
        case Dot(left, right) | Case(left, _, _, right):
            return left, right
        case Fold(of=of) | Transpose(of) | Aside(of=of):
            return (of,)
        case Forms(textbook, cases, steady):
            return (textbook, *cases, steady) if steady else (textbook, *cases)
    return ()


def nodes(formula: Formula) -> Iterator[Formula]:
    waiting = [formula]
    while waiting:
        yield (node := waiting.pop())
        waiting.extend(reversed(parts(node)))


def tensors_in(formula: Formula) -> list[Tensor]:
    return list(dict.fromkeys(node for node in nodes(formula) if isinstance(node, Tensor)))


def rewrite(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """The formula with `change` applied to every node, leaves first."""

    def inner(part: Formula) -> Formula:
        return rewrite(part, change)

    match formula:
        case Op():
            formula = replace(formula, operands=tuple(map(inner, formula.operands)))
        case Dot(left, right):
            formula = Dot(inner(left), inner(right))
        case Fold() | Transpose() | Aside():
            formula = replace(formula, of=inner(formula.of))
        case Forms(textbook, cases, steady):
            cases = tuple(replace(c, probe=inner(c.probe), form=inner(c.form)) for c in cases)
            formula = Forms(inner(textbook), cases, steady and inner(steady))
    return change(formula)


def enter_rule(sheet: Sheet, table: Tensor, formula: Formula) -> None:
    """Add a rule to the sheet, after a rule for each of its asides."""

    def set_aside(node: Formula) -> Formula:
        if not isinstance(node, Aside):
            return node
        sheet.setdefault(own := Tensor(node.kind, table.layer), node.of)
        return own

    sheet[table] = rewrite(formula, set_aside)
