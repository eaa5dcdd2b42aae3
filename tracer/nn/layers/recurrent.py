"""Recurrent layers: the same few rules for each time step, from a state of 0."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, TypeVar

from tracer.core.shapes import spoken
from tracer.core.tree import Formula, Tensor
from tracer.core.views import Shaped, permuted, reshaped, selected, stacked
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import RESULT, LayerCall, Parts, whole
from tracer.refusal import counted

MOST_STEPS = 1000


@dataclass(frozen=True, eq=False)
class Recurrent(LayerCall):
    """`x` has a row for each time step, or is a batch of such. Each step has its own tensors."""

    x: Shaped
    weights: Shaped
    feedback: Shaped
    bias: Shaped | None

    kinds: ClassVar[tuple[str, ...]] = ("z", "h")
    scores_per_unit: ClassVar[int] = 1

    @property
    def steps(self) -> int:
        return self.x.shape[-2]

    @property
    def units(self) -> int:
        return self.weights.shape[0] // self.scores_per_unit

    def build(self, parts: Parts) -> None:
        states: list[Shaped] = []
        batch = self.x.shape[:-2]
        for step in range(self.steps):
            now = selected(self.x, [*map(range, batch), step])
            z: Formula = now.formula @ self.weights.formula.T
            if states:
                z = (z + states[-1].formula @ self.feedback.formula.T).named("feedback")
            if self.bias:
                z = (z + self.bias.formula).named("bias")
            scores = parts.add("z", Shaped(z, (*batch, self.weights.shape[0])), step)
            states.append(whole(self.state(parts, whole(scores), step)))
        parts.add(RESULT, permuted(stacked(states), (1, 0, 2)) if batch else stacked(states))

    def state(self, parts: Parts, z: Shaped, step: int) -> Tensor:
        return parts.activate("h", "tanh", z, step)


@dataclass(frozen=True, eq=False)
class LSTM(Recurrent):
    """`order` is that of the gates' rows in the weights."""

    order: str = "ifgo"

    kinds = ("z", "i", "f", "g", "o", "c", "s", "h")
    scores_per_unit = 4

    def state(self, parts: Parts, z: Shaped, step: int) -> Tensor:
        def gate(kind: str) -> Tensor:
            first = self.order.index(kind) * self.units
            own = selected(z, [*map(range, z.shape[:-1]), range(first, first + self.units)])
            return parts.activate(kind, "tanh" if kind == "g" else "sigmoid", own, step)

        i, f, g, o = map(gate, "ifgo")
        shape, memory = whole(i).shape, (i * g).named("write")
        if step:
            memory = (f * parts.tensors["c", step - 1]).named("keep") + memory
        c = parts.add("c", Shaped(memory, shape), step)
        squashed = parts.activate("s", "tanh", whole(c), step)
        return parts.add("h", Shaped(o * squashed, shape), step)


R = TypeVar("R", bound=Recurrent)


def _read(kind: type[R], given: Arguments) -> R:
    x, w, u, bias = given["X"], given["W"], given["U"], given.optional("b")
    if len(x.shape) not in (2, 3):
        raise given.refusal(
            f"X is {spoken(x.shape)}; it needs a row for each time step, or a batch of such"
            + ", so stand a list up with transpose(…)" * (len(x.shape) == 1)
        )
    if x.shape[-2] > MOST_STEPS:
        raise given.refusal(f"X has {x.shape[-2]:,} time steps, past the limit of {MOST_STEPS:,}")
    w, u = (reshaped(m, (1, *(m.shape or (1,)))) if len(m.shape) < 2 else m for m in (w, u))
    rows, inputs, each = w.shape[0], x.shape[-1], kind.scores_per_unit
    if len(w.shape) > 2 or w.shape[1] != inputs or rows % each:
        per_unit = "a row for each unit" if each == 1 else "4 rows for each unit (i, f, g, o)"
        raise given.refusal(
            f"W is {spoken(given['W'].shape)}; it needs {per_unit}, "
            f"and {counted(inputs, 'column')} as X has"
        )
    if u.shape != (rows, rows // each):
        has = f"with {counted(rows // each, 'unit')} it needs to be {rows}×{rows // each}"
        raise given.refusal(f"U is {spoken(given['U'].shape)}; {has}")
    if bias and bias.size != rows:
        raise given.refusal(f"b is {spoken(bias.shape)}; it needs {rows}, one for each row of W")
    return kind(x, w, u, bias and reshaped(bias, (rows,)))


def rnn(given: Arguments) -> Recurrent:
    return _read(Recurrent, given)


def lstm(given: Arguments) -> LSTM:
    return _read(LSTM, given)
