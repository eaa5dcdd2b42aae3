"""One call of a layer, as a record from which its rules follow, and the facts about its tensors."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from functools import partial
from operator import eq
from typing import ClassVar

from tracer.core.backward import Declared, Path
from tracer.core.tree import ZERO, Case, Cell, Forms, Formula, Origin, Sheet, Tensor, tensors_in
from tracer.core.views import Shaped, allowed
from tracer.nn.activations import ACTIVATIONS

RESULT = "result"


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
    # Its inner results, and those of them that its declared slopes go past.
    kinds: ClassVar[tuple[str, ...]] = ()
    bypassed: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def build(self, parts: Parts) -> None:
        """Add its inner results, and last of all its `RESULT`."""

    def spares(self, kind: str, cell: Cell) -> bool:
        """Whether this cell, if it takes no arithmetic, is not even written down."""
        return False

    def lowered(self) -> Parts:
        self.build(parts := Parts(self))
        return parts

    @property
    def inputs(self) -> list[Tensor]:
        """The tensors that its arguments read."""
        values = (getattr(self, field.name) for field in fields(self))
        return [x for value in values if isinstance(value, Shaped) for x in tensors_in(value[0])]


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
