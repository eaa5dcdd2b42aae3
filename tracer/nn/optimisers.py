"""Optimisers: how a weight or bias moves, given its gradient."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from tracer.core.tree import Formula, Number, Op, Role, Sheet, Tensor, nodes, op, tensors_in
from tracer.nn.names import RATE, UPDATE_NUMBER, built_in

BETA_1, BETA_2, EPSILON = Decimal("0.9"), Decimal("0.999"), Decimal("1e-8")
MEAN_CORRECTION, SIZE_CORRECTION = built_in("c1"), built_in("c2")


@dataclass(frozen=True)
class Training:
    learning_rate: Decimal = Decimal("0.1")
    optimizer: str = "sgd"
    momentum: Decimal = Decimal(0)
    batch_size: int | None = None  # None: all the examples at once
    epochs: int = 1
    freeze_biases: bool = False


def _descend(parameter: Tensor, direction: Formula) -> Formula:
    return (parameter - (RATE * direction).named("stride")).named("descend")


def sgd(w: Tensor, training: Training) -> Sheet:
    """w − rate·g. With momentum, the velocity v = μ·v + g takes the place of g."""
    g, v = w.gradient, w.memory("v")
    if not training.momentum:
        return {w.next: _descend(w, g)}
    return {
        v.next: ((Number(training.momentum) * v).named("coast") + g).named("push"),
        w.next: _descend(w, v.next),
    }


def adam(w: Tensor, training: Training) -> Sheet:
    """Step by the running mean of g over its running size, each corrected for starting at 0."""
    g, m, v = w.gradient, w.memory("m"), w.memory("v")

    def running(old: Tensor, kept: Decimal, new: Formula) -> Formula:
        return ((kept * old).named("keep_old") + ((1 - kept) * new).named("let_in")).named("blend")

    def correction(kept: Decimal) -> Formula:
        return (1 - op("power", kept, UPDATE_NUMBER).named("fade", near_one=True)).named("correct")

    mean = (m.next / MEAN_CORRECTION).named("unbias")
    size = op("sqrt", (v.next / SIZE_CORRECTION).named("unbias")).named("root")
    return {
        MEAN_CORRECTION: correction(BETA_1),
        SIZE_CORRECTION: correction(BETA_2),
        m.next: running(m, BETA_1, g),
        v.next: running(v, BETA_2, (g * g).named("square_slope")),
        w.next: _descend(w, (mean / (size + EPSILON).named("epsilon")).named("normalise")),
    }


OPTIMISERS: dict[str, Callable[[Tensor, Training], Sheet]] = {"sgd": sgd, "adam": adam}


def update_rules(parameter: Tensor, training: Training) -> Sheet:
    return OPTIMISERS[training.optimizer](parameter, training)


def memory_letters(training: Training) -> list[str]:
    """For `Tensor.memory`: what the optimiser keeps for each parameter between updates."""
    nameless = Tensor("", role=Role.PARAMETER)
    return [x.name for x in update_rules(nameless, training) if x.role is Role.MEMORY]


def is_mean_of_squares(memory: Tensor, training: Training) -> bool:
    """Whether the update takes its root, so that it can never be negative."""
    rules = update_rules(memory.of, training).values() if memory.of else ()
    roots = (x for rule in rules for x in nodes(rule) if isinstance(x, Op) and x.op == "sqrt")
    return any(memory.next in tensors_in(root) for root in roots)
