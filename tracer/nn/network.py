"""Dense layers, which is what `layers` in a lesson file is shorthand for.

Examples are rows. For one layer, with A the outputs of the layer before:

    Z = A·Wᵀ + B        dW = dZᵀ·A / m        dB = the column totals of dZ, over m
    A′ = f(Z)           dZ = dA′ ⊙ f′(Z)      dA = dZ·W
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import Decimal

from tracer.core.tree import ONE, Axis, Formula, Sheet, Tensor, enter_rule, total
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.losses import Exit, Loss, loss_for
from tracer.nn.model import Graph, Model
from tracer.nn.names import LOSS, OWN_LOSS, X, Y, built_in
from tracer.nn.optimisers import Training


@dataclass(frozen=True)
class Dense:
    """One layer's shape and habits, without its numbers."""

    number: int
    inputs: int
    units: int
    activation: str = "linear"
    biased: bool = True
    dropout: Decimal = Decimal(0)

    def table(self, kind: str) -> Tensor:
        return built_in(kind, self.number)

    @property
    def output(self) -> Tensor:
        """What the next layer receives."""
        return self.table("h" if self.dropout else "a")

    @property
    def parameters(self) -> list[Tensor]:
        return [self.table(kind) for kind in ("wb" if self.biased else "w")]

    def drop(self, formula: Formula) -> Formula:
        """Silence the units whose `keep` is 0, and raise the survivors to make up for them."""
        kept = (formula * self.table("keep")).named("mask")
        return (kept / (1 - self.dropout)).named("rescale")

    def enter(self, graph: Graph, source: Tensor, rows: int) -> None:
        w, b, z, a = map(self.table, "wbza")
        activation = ACTIVATIONS[self.activation]
        graph.given[w], graph.rules[z] = (self.units, self.inputs), source @ w.T
        if self.biased:
            graph.given[b], graph.rules[z] = (1, self.units), (graph.rules[z] + b).named("bias")
        enter_rule(graph.rules, a, activation.forward(z))
        graph.declared[a] = lambda blame: [(z, activation.backward(blame, z, a))]
        if self.dropout:
            graph.given[self.table("keep")] = rows, self.units
            graph.rules[self.output] = self.drop(a)
            graph.declared[self.output] = lambda blame: [(a, self.drop(blame))]


@dataclass(frozen=True)
class Network(Model):
    """Only parameters take the batch's mean, so other gradients are of an example's own loss."""

    layers: tuple[Dense, ...]
    loss: str | None = None  # None: forward only
    reduction: str = "mean"
    has_independent_rows = True

    @property
    def parameters(self) -> list[Tensor]:
        return [table for layer in self.layers for table in layer.parameters]

    @property
    def weight_count(self) -> int:
        return sum(layer.inputs * layer.units for layer in self.layers)

    @property
    def exit(self) -> Exit:
        last = self.layers[-1]
        return Exit(last.table("z"), last.table("a"), Y, last.units)

    @property
    def loss_rule(self) -> Loss:
        assert self.loss
        return loss_for(self.loss, self.layers[-1].activation)

    def prediction(self, rows: int) -> Tensor:
        return self.layers[-1].output

    def without_dropout(self) -> Network:
        return replace(self, layers=tuple(replace(x, dropout=Decimal(0)) for x in self.layers))

    def relu_scores(self) -> list[Tensor]:
        return [layer.table("z") for layer in self.layers if layer.activation == "relu"]

    def source(self, layer: Dense) -> Tensor:
        """What the layer receives."""
        return self.layers[layer.number - 2].output if layer.number > 1 else X

    def graph(self, rows: int, examples: int | None = None) -> Graph:
        graph, last = Graph({X: (rows, self.layers[0].inputs)}), self.layers[-1]
        for layer in self.layers:
            layer.enter(graph, self.source(layer), rows)
        if not self.loss:
            return graph
        graph.given[Y], examples = (rows, last.units), examples or rows
        own = LOSS if examples == 1 else OWN_LOSS
        # Entered at the last layer, so that its asides are the ones that layer already has.
        scratch: Sheet = {}
        enter_rule(scratch, last.output, self.loss_rule.value(self.exit))
        graph.rules[own] = scratch[last.output]
        graph.declared |= self.loss_rule.declared(self.exit, own, ONE)
        if examples > 1:
            graph.rules[LOSS] = self.reduce(total(OWN_LOSS, Axis.DOWN), examples)
        return graph

    def backward(self, rows: int, examples: int | None = None) -> Sheet:
        examples = examples or rows
        own, mean_over = (
            LOSS if examples == 1 else OWN_LOSS,
            examples if self.reduction == "mean" else 1,
        )
        return self.graph(rows, examples).backward(own, mean_over=mean_over)

    def moving(self, training: Training) -> list[Tensor]:
        """The parameters that an update changes."""
        return [p for p in self.parameters if not (training.freeze_biases and p.kind == "b")]

    def reduce(self, summed: Formula, examples: int) -> Formula:
        if self.reduction == "sum" or examples == 1:
            return summed
        return (summed / examples).named("batch_mean")
