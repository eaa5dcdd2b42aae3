"""A model: forward rules and a loss. Its backward pass is derived, and its update follows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from tracer.core.backward import Declared, backward
from tracer.core.shapes import shapes_of
from tracer.core.tree import ONE, ZERO, Formula, Layout, Sheet, Tensor
from tracer.nn.optimisers import Training, update_rules


@dataclass
class Graph:
    """A model's rules for a batch of one size, in order, and the shapes of what they are given."""

    given: dict[Tensor, Layout] = field(default_factory=dict)
    rules: Sheet = field(default_factory=dict)
    declared: dict[Tensor, Declared] = field(default_factory=dict)

    def phase(self, phase: str) -> Sheet:
        return {tensor: rule for tensor, rule in self.rules.items() if tensor.phase == phase}

    def backward(
        self, loss: Tensor, start: Formula = ONE, mean_over: int = 1, also: tuple[Tensor, ...] = ()
    ) -> Sheet:
        """Parameters' gradients are divided by `mean_over`. Those in `also` exist even if 0."""

        def finish(tensor: Tensor, gradient: Formula) -> Formula:
            is_mean = tensor.is_parameter and mean_over > 1
            return (gradient / mean_over).named("batch_mean") if is_mean else gradient

        shapes = shapes_of(self.rules, self.given)
        sheet = backward(self.rules, shapes, self.declared, loss, start, finish)
        return sheet | {x.gradient: ZERO for x in also if x.gradient not in sheet}


class Model(ABC):
    """`loss` is None for a model that only runs forward."""

    loss: str | None
    reduction: str
    # If so, a batch can be worked in parts. An author's formulas may mix its rows.
    has_independent_rows: ClassVar[bool] = False

    @property
    @abstractmethod
    def parameters(self) -> list[Tensor]:
        """What is learnt."""

    @property
    @abstractmethod
    def weight_count(self) -> int:
        """About how many products one example takes, and at least 1."""

    @abstractmethod
    def graph(self, rows: int, examples: int | None = None) -> Graph:
        """For `rows` of a batch of `examples`, which are all of it unless they are said."""

    @abstractmethod
    def backward(self, rows: int, examples: int | None = None) -> Sheet: ...

    @abstractmethod
    def prediction(self, rows: int) -> Tensor | None:
        """The tensor that answers a batch of this many rows."""

    def products(self, rows: int) -> int:
        """About how many a forward pass takes, and at least 1."""
        return self.weight_count * rows

    def without_dropout(self) -> Model:
        return self

    def relu_scores(self) -> list[Tensor]:
        """The scores of units that can die: a row for each example, a column for each unit."""
        return []

    def forward(self, rows: int = 1) -> Sheet:
        return self.graph(rows).phase("forward")

    def losses(self, rows: int, examples: int | None = None) -> Sheet:
        return self.graph(rows, examples).phase("loss")

    def moving(self, training: Training) -> list[Tensor]:
        """The parameters that an update changes."""
        return self.parameters

    def update(self, training: Training) -> Sheet:
        sheet: Sheet = {}
        for parameter in self.moving(training):
            sheet |= update_rules(parameter, training)
        return sheet

    def sheet(self, examples: int, training: Training) -> Sheet:
        """Every rule, for a batch of this many examples."""
        rules = self.graph(examples).rules
        return rules | self.backward(examples) | self.update(training) if self.loss else rules
