"""Rules for RNN, LSTM and GRU: layer by layer, and direction by direction."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from tracer.importers.pytorch.writer import Rule, Unsupported, Writer

State = Sequence[Tensor]  # h, and then an LSTM's c
_LAYERS = {"rnn_tanh": "rnn", "lstm": "lstm"}


def _recurrent(kind: str, w: Writer, x: Tensor, hx: Any, params: State, **options: Any) -> State:
    if "batch_sizes" in options:
        raise Unsupported("with a packed sequence")
    starts, ways = hx if kind == "lstm" else [hx], 1 + options["bidirectional"]
    each = len(params) // len(starts[0])
    if each != 2 + 2 * options["has_biases"]:
        raise Unsupported("with projections")
    x, ends = x if options["batch_first"] else x.transpose(0, 1), []
    for layer in range(options["num_layers"]):
        if layer and options["train"]:  # PyTorch draws the mask with time as the first axis
            x = functional.dropout(x.transpose(0, 1).contiguous(), options["dropout"]).transpose(
                0, 1
            )
        outputs = []
        for k in range(layer * ways, (layer + 1) * ways):
            weights, start = params[k * each : (k + 1) * each], [state[k] for state in starts]
            states, end = _through_time(kind, w, x.flip(1) if k % ways else x, start, weights)
            outputs.append(states.flip(1) if k % ways else states)
            ends.append(end)
        x = torch.cat(outputs, -1)
    return x if options["batch_first"] else x.transpose(0, 1), *map(
        torch.stack, zip(*ends, strict=True)
    )


def _through_time(
    kind: str, w: Writer, x: Tensor, state: State, weights: State
) -> tuple[Tensor, State]:
    """The lesson's own layers start from 0. Any other is written out, step by step."""
    w_ih, w_hh, b_ih, b_hh = (*weights, None, None)[:4]
    assert w_ih is not None and w_hh is not None
    if kind in _LAYERS and not any(w.is_live(part) or part.any() for part in state):
        given = [x, w_ih, w_hh] + ([] if b_ih is None else [w.cells("bias", "{} + {}", b_ih, b_hh)])
        formula = f"{_LAYERS[kind]}({', '.join(map(w.of, given))})"
        layer = w.entries.add(_LAYERS[kind], (*x.shape[:2], w_hh.shape[1]), formula)
        states = w.tensor(layer, x)
        memories = [w.entry("c", f"{layer}_c_{x.shape[1]}", c) for c in state[1:]]
        return states, [states[:, -1], *memories]
    steps = []
    for number, scores in enumerate(functional.linear(x, w_ih, b_ih).unbind(1), 1):
        state = _step(kind, w, scores, state, w_hh, b_hh, f"_t{number}")
        steps.append(state[0])
    return torch.stack(steps, 1), state


def _step(
    kind: str, w: Writer, scores: Tensor, state: State, w_hh: Tensor, b_hh: Any, time: str = ""
) -> State:
    """The `scores` are the input's share of them."""
    h, *c = state
    w.call_it(h, "start")
    fed_back = f"{w.of(h)} @ {w.of(w_hh.T)}" + ("" if b_hh is None else f" + {w.of(b_hh)}")
    if kind == "gru":
        hidden = w.entry(f"hidden{time}", fed_back, scores).chunk(3, -1)
        now = scores.chunk(3, -1)
        reset = w.cells(f"reset{time}", "sigmoid({} + {})", now[0], hidden[0])
        update = w.cells(f"update{time}", "sigmoid({} + {})", now[1], hidden[1])
        new = w.cells(f"new{time}", "tanh({} + {} * {})", now[2], reset, hidden[2])
        return [w.cells(f"h{time}", "(1 - {0}) * {1} + {0} * {2}", update, new, h)]
    if kind != "lstm":
        return [w.entry(f"h{time}", f"{kind[4:]}({w.of(scores)} + {fed_back})", scores, h.shape)]
    i, f, g, o = w.entry(f"z{time}", f"{w.of(scores)} + {fed_back}", scores).chunk(4, -1)
    memory = w.cells(f"c{time}", "sigmoid({}) * {} + sigmoid({}) * tanh({})", f, *c, i, g)
    return [w.cells(f"h{time}", "sigmoid({}) * tanh({})", o, memory), memory]


def _cell(
    kind: str, w: Writer, x: Tensor, hx: Any, w_ih: Tensor, w_hh: Tensor, b_ih: Any, b_hh: Any
) -> State:
    state = hx if kind == "lstm" else [hx]
    return _step(kind, w, functional.linear(x, w_ih, b_ih), state, w_hh, b_hh)


_KINDS = ("rnn_tanh", "rnn_relu", "lstm", "gru")
RULES: dict[str, Rule] = {
    **{kind: partial(_recurrent, kind) for kind in _KINDS},
    **{f"{kind}_cell": partial(_cell, kind) for kind in _KINDS},
}
