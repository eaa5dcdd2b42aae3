"""One call of a layer, as a record from which its rules follow, and the facts about its tensors."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from functools import partial
from operator import eq
from typing import ClassVar, NamedTuple

from tracer.core.backward import Declared, Path
from tracer.core.tree import ZERO, Case, Cell, Forms, Formula, Origin, Sheet, Tensor, tensors_in
from tracer.core.views import Shaped, allowed
from tracer.nn.activations import ACTIVATIONS

RESULT = "result"
Phrase = tuple[str, str]  # a label for a line, and why it is done
Place = tuple[list[str], list[str]]  # what a heading says before the title of a result, and after


class Spot(NamedTuple):
    """A cell of one of a call's results, with its `indices` counted from 1."""

    kind: str
    step: int | None
    indices: tuple[int, ...]
    token: Callable[[list[Tensor], int], str]  # what to call a row of these tensors


@dataclass(frozen=True)
class Naming:
    """What a call's tensors are called: its `result`, and `stem_scores` and the like."""

    result: Tensor
    stem: str
    taken: Collection[str] = ()  # the author's names, which a symbol must not be mistaken for


_UNNAMED = Naming(Tensor(""), "")


@dataclass(frozen=True, eq=False, kw_only=True)
class LayerCall(ABC):
    """A variation of it is `replace(layer, option=…)`, whose rules are for the same tensors."""

    naming: Naming = _UNNAMED
    titles: ClassVar[Mapping[str, str]] = {}  # of each kind of inner result, in order
    bypassed: ClassVar[tuple[str, ...]] = ()  # the kinds that its declared slopes go past
    # By `kind.role` going forward. Going back, by `kind>target.role`, for the blame that comes
    # through a result of that kind to an argument or another result. Either may be left out.
    phrases: ClassVar[Mapping[str, Phrase]] = {}

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.titles)

    @abstractmethod
    def build(self, parts: Parts) -> None:
        """Add its inner results, and last of all its `RESULT`."""

    def spares(self, kind: str, cell: Cell) -> bool:
        """Whether this cell, if it takes no arithmetic, is not even written down."""
        return False

    def looks_up(self) -> tuple[Shaped, int] | None:
        """Numbers of the batch that it takes for tokens, and the highest that they may be."""
        return None

    def phrase(self, key: str) -> Phrase | None:
        return self.phrases.get(key)

    def place(self, spot: Spot) -> Place:
        return [], []

    def describe(self, spot: Spot) -> str:
        """A cell in words, or nothing if its symbol says it better."""
        return ""

    def shown_as(self, kind: str, step: int | None, cell: Cell) -> Cell:
        """The cell of the result that an inner cell is, or else that cell itself."""
        return cell

    def role_of(self, tensor: Tensor) -> str:
        """Its kind, if it is one of this call's results, or the argument that reads it."""
        if (part := part_of(tensor)) and part.layer is self:
            return part.kind
        return next((name for name, read in self._reads().items() if tensor in read), "")

    def lowered(self) -> Parts:
        self.build(parts := Parts(self))
        return parts

    @property
    def inputs(self) -> list[Tensor]:
        """The tensors that its arguments read."""
        return [tensor for read in self._reads().values() for tensor in read]

    def _reads(self) -> dict[str, list[Tensor]]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: tensors_in(x.formula) for name, x in values.items() if isinstance(x, Shaped)}


@dataclass(frozen=True, eq=False)
class Part(Origin):
    """Which of a call's results a tensor is and, in a recurrent layer, at which `step` from 0."""

    layer: LayerCall
    kind: str
    step: int | None = None


def part_of(tensor: Tensor) -> Part | None:
    """A gradient has its tensor's, and so has a result on the way to the gradient."""
    origin = (tensor.of or tensor).origin
    return origin if isinstance(origin, Part) else None


def shown_as(cell: Cell) -> Cell:
    """A recurrent layer's state goes by the name of the cell of its result that it is."""
    part = None if cell.table.of else part_of(cell.table)
    return part.layer.shown_as(part.kind, part.step, cell) if part else cell


def numbered(noun: str, number: int, count: int) -> list[str]:
    """Nothing, if it is the only one."""
    return [f"{noun} {number}"] if count > 1 else []


class Parts:
    """A call's rules in order, its declared slopes, and each tensor by its kind and step."""

    def __init__(self, layer: LayerCall) -> None:
        self.layer = layer
        self.rules: Sheet = {}
        self.declared: dict[Tensor, Declared] = {}
        self.tensors: dict[tuple[str, int | None], Tensor] = {}

    @property
    def result(self) -> Tensor:
        return self.tensors[RESULT, None]

    @property
    def inner(self) -> Mapping[str, Tensor]:
        return {x.name: x for (kind, _), x in self.tensors.items() if kind != RESULT}

    def add(self, kind: str, rule: Shaped, step: int | None = None) -> Tensor:
        naming, short = self.layer.naming, kind if step is None else f"{kind}_{step + 1}"
        tensor, symbol = naming.result, ""
        if kind != RESULT:
            tensor = Tensor(f"{naming.stem}_{short}", role=tensor.role)
            symbol = "" if kind in naming.taken else short
        part = Part(symbol, self.layer, kind, step)
        tensor = self.tensors[kind, step] = replace(tensor, shape=allowed(rule.shape), origin=part)
        self.rules[tensor] = rule.formula
        return tensor

    def activate(self, kind: str, activation: str, z: Shaped, step: int | None = None) -> Tensor:
        a = self.add(kind, Shaped(ACTIVATIONS[activation].forward(z.formula), z.shape), step)
        self.declared[a] = partial(back_through, activation, z.formula, a)
        return a


def back_through(activation: str, z: Formula, a: Tensor, blame: Formula) -> list[Path]:
    return [(z, ACTIVATIONS[activation].backward(blame, z, a))]


def whole(tensor: Tensor) -> Shaped:
    assert tensor.shape is not None
    return Shaped(tensor, tensor.shape)


def routed(value: Formula, chosen: Formula) -> Forms:
    """The value where `chosen` is 1, and nothing where it is 0. Paper multiplies by neither."""
    cases = Case(chosen, eq, Decimal(0), ZERO), Case(chosen, eq, Decimal(1), value)
    return Forms((value * chosen).named("routed"), cases)
