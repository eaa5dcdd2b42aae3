"""A formula is an immutable tree over tensors, built with Python's own operators."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum, IntEnum, auto
from functools import cached_property
from math import prod
from typing import NamedTuple

from tracer.core.picks import PADDING as PADDING
from tracer.core.picks import has_padding

Shape = tuple[int, ...]  # a size for each axis
Layout = tuple[int, int]  # rows and columns


def layout_of(shape: Shape) -> Layout:
    """Paper is flat: the last axis runs across, and all the others run down, one after another."""
    return prod(shape[:-1]), prod(shape[-1:])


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

    @cached_property
    def height(self) -> int:
        return 1 + max((part.height for part in parts(self)), default=0)

    @cached_property
    def has_holes(self) -> bool:
        """Whether some cell of it may be padding, or may gather nothing."""
        match self:
            case View(sources, _, picks):
                return has_padding(picks) or any(source.has_holes for source in sources)
            case Transpose(of):
                return of.has_holes
            case Op(_, operands, "paths"):
                return all(operand.has_holes for operand in operands)
        return isinstance(self, Gather)

    @cached_property
    def holes(self) -> dict[tuple[Axis, int], set[int]]:
        """Those of each row or column that has been looked at."""
        return {}


Term = Formula | Decimal | int


@dataclass(frozen=True)
class Number(Formula):
    value: Decimal


class Role(Enum):
    NAME = auto()  # of no model: a letter in algebra, or an entry of a page of work
    BATCH = auto()  # inputs, targets and masks
    SETTING = auto()  # of the optimiser
    CONSTANT = auto()
    PARAMETER = auto()
    VALUE = auto()
    LOSS = auto()
    GRADIENT = auto()
    MEMORY = auto()


@dataclass(frozen=True, eq=False)
class Origin:
    """What the layer that made a tensor knows of it. A `symbol` stands for it in formulas."""

    symbol: str


@dataclass(frozen=True)
class Tensor(Formula):
    """A named array. Those of a built-in layer have its number as `layer`, and 0 around the layers.

    The fields after `role` are facts about it, and no part of its identity.
    """

    name: str
    layer: int | None = None
    updated: bool = False
    role: Role = Role.NAME
    of: Tensor | None = field(default=None, compare=False)  # whose gradient or memory it is
    shape: Shape | None = field(default=None, compare=False)  # left out, its rows and columns
    meaning: Formula | None = field(default=None, compare=False)  # of an unnamed part, as typed
    origin: Origin | None = field(default=None, compare=False, repr=False)

    def __getstate__(self) -> dict[str, object]:
        """An origin holds the whole graph behind it, and a worker builds its own."""
        return vars(self) | {"origin": None}

    def __hash__(self) -> int:
        return hash((self.name, self.layer, self.updated))

    @property
    def kind(self) -> str:
        """A built-in layer's word for it, such as `dw`. An author's own names mean nothing."""
        return "" if self.layer is None else self.name

    @property
    def in_model(self) -> bool:
        return self.role is not Role.NAME

    @property
    def phase(self) -> str:
        if self.updated or self.role in (Role.SETTING, Role.MEMORY):
            return "update"
        return {Role.LOSS: "loss", Role.GRADIENT: "backward"}.get(self.role, "forward")

    @property
    def is_parameter(self) -> bool:
        """Whether it has a cell for each of a model's given numbers, and none for each example."""
        return (self.of or self).role in (Role.PARAMETER, Role.CONSTANT)

    @property
    def is_gradient(self) -> bool:
        """Unlike a result on the way to one."""
        return self.role is Role.GRADIENT and self.of is not None

    @property
    def next(self) -> Tensor:
        """The same tensor once the update has been made."""
        return replace(self, updated=True)

    @property
    def gradient(self) -> Tensor:
        return Tensor("d" + self.name, self.layer, False, Role.GRADIENT, self, self.shape)

    def memory(self, letter: str) -> Tensor:
        """What an optimiser keeps for each cell of this parameter."""
        return Tensor(letter + self.name, self.layer, False, Role.MEMORY, self, self.shape)

    def aside(self, word: str) -> Tensor:
        """A result on the way to this one. A built-in layer has one of each word."""
        name = f"{self.name} {word}" if self.layer is None else word
        return Tensor(name, self.layer, role=self.role, origin=(self.of or self).origin)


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
    """Each side has so many `stacks`: matrices, one below another, which pair off."""

    left: Formula
    right: Formula
    stacks: int = 1

    @cached_property
    def plain(self) -> dict[int, Dot]:
        """The products of single matrices that it has been taken apart into."""
        return {}


@dataclass(frozen=True)
class Fold(Formula):
    """The total (`add`) or the largest (`max`) along an axis.

    Winners that tie share the blame, unless it goes to the `first` of a row, as in pooling.
    """

    op: str
    of: Formula
    axis: Axis
    first: bool = False


@dataclass(frozen=True)
class Transpose(Formula):
    of: Formula


@dataclass(frozen=True, eq=False)
class View(Formula):
    """Cells moved about, with no arithmetic: slices, reshaping, stacking, windows and padding.

    For each cell, row by row, `picks` has a position among the cells of the `sources` laid end to
    end, or `PADDING` for a 0.
    """

    sources: tuple[Formula, ...]
    layout: Layout
    picks: Sequence[int]
    typed: Formula | None = None  # how to write it


@dataclass(frozen=True)
class Count(Formula):
    """A row of the numbers from 1 to `last`."""

    last: int


@dataclass(frozen=True, eq=False)
class Gather(Formula):
    """The reverse of a view: each cell is the total, or the largest, of those that pick it."""

    op: str
    of: Formula
    spread: Layout  # of `of`, which may need stretching to it
    layout: Layout
    picks: Sequence[int]

    @cached_property
    def pickers(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for position, pick in enumerate(self.picks):
            found.setdefault(pick, []).append(position)
        return found


@dataclass(frozen=True)
class Call(Formula):
    """A function as it was typed, whose meaning waits on its operands' shapes."""

    name: str
    arguments: tuple[Formula, ...]
    options: tuple[tuple[str, Formula], ...] = ()


@dataclass(frozen=True)
class Aside(Formula):
    """A part that is worked out once, in a table of its own, and then referred to."""

    kind: str
    of: Formula


NEVER = Decimal("-Infinity")


@dataclass(frozen=True)
class Case(Formula):
    """`form` is the one to write where `relation(probe, bound)` holds.

    Fixed places lose large and small numbers sooner, so the table rule may have its own bound,
    or `NEVER` take this form.
    """

    probe: Formula
    relation: Callable[[Decimal, Decimal], bool]
    bound: Decimal
    form: Formula
    in_tables: Decimal | None = None


@dataclass(frozen=True)
class Forms(Formula):
    """One value with several ways to write it.

    Decimals take the first of the `cases` that applies, floats take `steady` if there is one,
    and everything else takes the `textbook` form.
    """

    textbook: Formula
    cases: tuple[Case, ...]
    steady: Formula | None = None

    @cached_property
    def table_cases(self) -> tuple[Case, ...]:
        taken = (case for case in self.cases if case.in_tables != NEVER)
        return tuple(replace(case, bound=case.in_tables or case.bound) for case in taken)


class Cell(NamedTuple):
    table: Tensor
    row: int = 0
    column: int = 0


Sheet = dict[Tensor, Formula]
ZERO, ONE = Number(Decimal(0)), Number(Decimal(1))


def term(value: Term) -> Formula:
    if isinstance(value, Formula):
        return value
    return Number(value if isinstance(value, Decimal) else Decimal(value))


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


def pick(cell: Cell, layout: Layout) -> View:
    """One cell of a tensor of this layout."""
    return View((cell.table,), (1, 1), (cell.row * layout[1] + cell.column,))


def is_view(formula: Formula) -> bool:
    """Whether it only shows numbers that stand elsewhere, so that there is nothing to work out."""
    return isinstance(formula, Tensor) or (
        isinstance(formula, Transpose | View) and all(map(is_view, parts(formula)))
    )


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
        case Fold(of=of) | Gather(of=of) | Transpose(of) | Aside(of=of):
            return (of,)
        case View(sources):
            return sources
        case Call(_, arguments, options):
            return *arguments, *(value for _, value in options)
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
        case Dot(left, right, stacks):
            formula = Dot(inner(left), inner(right), stacks)
        case Fold() | Gather() | Transpose() | Aside():
            formula = replace(formula, of=inner(formula.of))
        case View(sources):
            formula = replace(formula, sources=tuple(map(inner, sources)))
        case Call(name, arguments, options):
            named = tuple((option, inner(value)) for option, value in options)
            formula = Call(name, tuple(map(inner, arguments)), named)
        case Forms(textbook, cases, steady):
            cases = tuple(replace(c, probe=inner(c.probe), form=inner(c.form)) for c in cases)
            formula = Forms(inner(textbook), cases, steady and inner(steady))
    return change(formula)


def enter_rule(sheet: Sheet, table: Tensor, formula: Formula) -> None:
    """Add a rule to the sheet, after a rule for each of its asides."""

    def set_aside(node: Formula) -> Formula:
        if not isinstance(node, Aside):
            return node
        own = table.aside(node.kind)
        if not table.layer:  # a layer's formulas are not the author's, so it goes by its word
            own = replace(own, meaning=Tensor(node.kind) if own.origin else node.of)
        sheet.setdefault(own, node.of)
        return own

    has_asides = any(isinstance(node, Aside) for node in nodes(formula))
    sheet[table] = rewrite(formula, set_aside) if has_asides else formula
