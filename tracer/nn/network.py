"""A network as a sheet: one rule for each table, forward, then the loss, then backward.

Examples are rows. For one layer, with A the outputs of the layer before:

    Z = A·Wᵀ + B        dW = dZᵀ·A / m        dB = the column totals of dZ, over m
    A′ = f(Z)           dZ = dA′ ⊙ f′(Z)      dA = dZ·W
"""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from tracer.core.tree import Axis, Formula, Sheet, Tensor, enter_rule, total
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.losses import Exit, Loss, loss_for
from tracer.nn.names import LOSS, OWN_LOSS, X, Y
from tracer.nn.optimisers import Training, companion, update_rules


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
        return Tensor(kind, self.number)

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


@dataclass(frozen=True)
class Network:
    layers: tuple[Dense, ...]
    loss: str | None = None  # None: forward only
    reduction: str = "mean"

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

    def source(self, layer: Dense) -> Tensor:
        """What the layer receives."""
        return self.layers[layer.number - 2].output if layer.number > 1 else X

    def forward(self) -> Sheet:
        sheet: Sheet = {}
        for layer in self.layers:
            w, b, z, a = map(layer.table, "wbza")
            score = self.source(layer) @ w.T
            sheet[z] = (score + b).named("bias") if layer.biased else score
            enter_rule(sheet, a, ACTIVATIONS[layer.activation].forward(z))
            if layer.dropout:
                sheet[layer.output] = layer.drop(a)
        return sheet

    def losses(self, examples: int) -> Sheet:
        # Entered at the last layer, so that its asides are the ones that layer already has.
        scratch: Sheet = {}
        enter_rule(scratch, self.layers[-1].output, self.loss_rule.value(self.exit))
        own = scratch[self.layers[-1].output]
        if examples == 1:
            return {LOSS: own}
        return {OWN_LOSS: own, LOSS: self.reduce(total(OWN_LOSS, Axis.DOWN), examples)}

    def backward(self, examples: int) -> Sheet:
        rule = self.loss_rule
        sheet: Sheet = {self.layers[-1].table("da"): rule.slope(self.exit)}
        for layer in reversed(self.layers):
            w, z, a, dw, db, dz, da = map(layer.table, ["w", "z", "a", "dw", "db", "dz", "da"])
            if layer.dropout:
                sheet[da] = layer.drop(layer.table("dh"))
            if rule.shortcut and layer is self.layers[-1]:
                sheet[dz] = rule.shortcut(self.exit)
            else:
                enter_rule(sheet, dz, ACTIVATIONS[layer.activation].backward(da, z, a))
            sheet[dw] = self.reduce(dz.T @ self.source(layer), examples)
            if layer.biased:
                sheet[db] = self.reduce(total(dz, Axis.DOWN), examples)
            sheet[companion("d", self.source(layer))] = dz @ w
        return sheet

    def moving(self, training: Training) -> list[Tensor]:
        """The parameters that an update changes."""
        return [p for p in self.parameters if not (training.freeze_biases and p.kind == "b")]

    def update(self, training: Training) -> Sheet:
        sheet: Sheet = {}
        for parameter in self.moving(training):
            sheet |= update_rules(parameter, training)
        return sheet

    def sheet(self, examples: int, training: Training) -> Sheet:
        """Every rule, for a batch of this many examples."""
        if not self.loss:
            return self.forward()
        learning = self.losses(examples) | self.backward(examples) | self.update(training)
        return self.forward() | learning

    def reduce(self, summed: Formula, examples: int) -> Formula:
        if self.reduction == "sum" or examples == 1:
            return summed
        return (summed / examples).named("batch_mean")
