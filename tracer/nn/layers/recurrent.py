"""Recurrent layers: the same few rules for each time step, from a state of 0."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar, TypeVar

from tracer.core.shapes import spoken
from tracer.core.tree import Cell, Formula, Tensor
from tracer.core.views import Shaped, permuted, reshaped, selected, stacked
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import RESULT, LayerCall, Part, Parts, Place, Spot, numbered, whole
from tracer.refusal import counted

MOST_STEPS = 1000

_TITLES = {"z": "{raw score}", "h": "{running note}"}
_PHRASES = {
    "z.product": ("times", "Multiply {first} by the {dial} {second}."),
    "z.sum": ("add", "The products are added into one running total."),
    "z.feedback": ("add", "What comes in now is added to what the last {time step} left."),
    "z.bias": ("{nudge}", "The {nudge} is added, the same at every {time step}."),
    "h.tanh": ("tanh", "tanh squeezes it to between −1 and 1. This is the new {running note}."),
    "result.copy": ("pass", "Each row of the result is one {time step}'s {running note}."),
    "result>h.copy": ("pass", "No {time step} came after this, so none sends {blame} back to it."),
    "z>h.product": (
        "path",
        "The next {time step} read it by {second}, so the {blame} comes back by it.",
    ),
    "z>h.sum": ("paths", "It fed several scores, so the {blame} from each is summed."),
    ">h.paths": ("paths", "It is a result, and is read again: add the {blame} from both."),
    "z>x.product": ("path", "This input was read by {second}, so the {blame} comes back by it."),
    "z>x.sum": ("paths", "It fed several scores, so the {blame} from each is summed."),
    "z>.product": (
        "times",
        "That {time step}'s {blame}, times what the {dial} met then: {second}.",
    ),
    "z>.sum": ("add", "Every {patient} went through this {dial}, so their pulls are summed."),
    "z>bias.copy": (
        "{nudge}",
        "{A nudge} is multiplied by 1, so it takes its score's {blame} whole.",
    ),
    **dict.fromkeys(
        ["z>weights.paths", "z>feedback.paths", "z>bias.paths"],
        ("shared", "The same number served every {time step}, so the {blame} from each is summed."),
    ),
}
_LSTM_TITLES = {
    "z": "{raw score}",
    "i": "{input gate}",
    "f": "{forget gate}",
    "g": "{candidate}",
    "o": "{output gate}",
    "c": "{long memory}",
    "s": "squeezed {long memory}",
    "h": "{running note}",
}
_LSTM_PHRASES = _PHRASES | {
    "i.sigmoid_divide": ("divide", "From 0 to 1, the {input gate} says how much to write down."),
    "f.sigmoid_divide": ("divide", "From 0 to 1, the {forget gate} says how much to keep."),
    "o.sigmoid_divide": ("divide", "From 0 to 1, the {output gate} says how much to show."),
    **dict.fromkeys(
        ["i.sigmoid_flip", "f.sigmoid_flip", "o.sigmoid_flip"],
        ("flip", "The {S-curve} turns a score into a share. First, flip its sign."),
    ),
    "g.tanh": ("tanh", "The {candidate}, from −1 to 1, is what might be written down."),
    "c.keep": ("keep", "The {forget gate} keeps this much of the old {long memory}."),
    "c.write": ("write", "The {input gate} lets in this much of the {candidate}."),
    "c.add": ("add", "What is kept, plus what is written, is the new {long memory}."),
    "s.tanh": ("tanh", "The {long memory} can grow, so tanh squeezes a copy to between −1 and 1."),
    "h.multiply": ("show", "The {output gate} shows this much of it: the new {running note}."),
    ">z.nothing": ("none", "There was nothing to forget yet, so this gate's {blame} is 0."),
    "c>c.swap": (
        "keep",
        "The {blame} goes back along the {long memory}, times only the {forget gate}.",
    ),
    ">c.paths": (
        "paths",
        "It was shown now and kept for later, so the {blame} from both is summed.",
    ),
}


@dataclass(frozen=True, eq=False)
class Recurrent(LayerCall):
    """`x` has a row for each time step, or is a batch of such. Each step has its own tensors."""

    x: Shaped
    weights: Shaped
    feedback: Shaped
    bias: Shaped | None

    titles, phrases = _TITLES, _PHRASES
    scores_per_unit: ClassVar[int] = 1

    @property
    def steps(self) -> int:
        return self.x.shape[-2]

    @property
    def units(self) -> int:
        return self.weights.shape[0] // self.scores_per_unit

    def place(self, spot: Spot) -> Place:
        if spot.step is None:
            return [], []
        return [f"{{time step}} {spot.step + 1}"], self._whose(spot)[1:]

    def describe(self, spot: Spot) -> str:
        if spot.step is None:
            return ""
        title, *whose = self._whose(spot)
        return " of ".join([title, *whose[::-1]]) + f" at {{time step}} {spot.step + 1}"

    def _whose(self, spot: Spot) -> list[str]:
        """What a cell is, and its example and its unit where there are several."""
        batch = self.x.shape[:-2]
        example = numbered("{patient}", spot.indices[0], batch[0]) if batch else []
        unit = (spot.indices[-1] - 1) % self.units + 1
        return [self._title(spot), *example, *numbered("{clerk}", unit, self.units)]

    def _title(self, spot: Spot) -> str:
        return f"the {self.titles[spot.kind]}"

    def shown_as(self, kind: str, step: int | None, cell: Cell) -> Cell:
        if kind != "h" or step is None or self.naming.result.meaning:
            return cell
        shape = *self.x.shape[:-1], self.units
        result = replace(self.naming.result, shape=shape, origin=Part("", self, RESULT))
        return Cell(result, cell.row * self.steps + step, cell.column)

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

    titles, phrases = _LSTM_TITLES, _LSTM_PHRASES
    scores_per_unit = 4

    def _title(self, spot: Spot) -> str:
        if spot.kind != "z":
            return super()._title(spot)
        return f"the {self.titles[self.order[(spot.indices[-1] - 1) // self.units]]}'s score"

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
