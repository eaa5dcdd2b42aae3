"""Values and gradients against PyTorch's: random models, with layers and without."""

from collections.abc import Iterator

import numpy as np
import torch
from graphs import Graph, in_decimals, in_floats
from layer_graphs import LayerGraph
from torch.nn import functional

from tracer.steps.run import Run

SEEDS = range(1000, 1200)
BAR = 1e-9
_FUNCTIONS = {
    "ln": torch.log,
    "softmax": lambda x: x.softmax(-1),
    "step": lambda x: x.sign().relu(),
    "gelu": functional.gelu,
    "gelu_tanh": lambda x: functional.gelu(x, approximate="tanh"),
    "leaky_relu": functional.leaky_relu,
}


class Torch:
    """The calls that a random graph makes, in PyTorch."""

    stack, concatenate = staticmethod(torch.stack), staticmethod(torch.concatenate)
    maximum, amax = staticmethod(torch.maximum), staticmethod(torch.amax)

    def array(self, numbers):
        return torch.tensor(numbers, dtype=torch.float64, requires_grad=True)

    def own(self, x):
        return x.clone()

    def whole(self, x):
        return x

    def call(self, name, x):
        return (_FUNCTIONS.get(name) or getattr(torch, name))(x)

    conv = staticmethod(functional.conv2d)

    def pool(self, name, x, size, stride):
        return getattr(functional, name + "2d")(x, size, stride)

    def norm(self, name, x, eps):
        if name == "layer_norm":
            return functional.layer_norm(x, x.shape[-1:], eps=eps)
        return functional.batch_norm(x, None, None, training=True, eps=eps)

    def attention(self, q, k, v, heads, causal, scale):
        split = (x.unflatten(-1, (heads, -1)).transpose(1, 2) for x in (q, k, v))
        out = functional.scaled_dot_product_attention(*split, is_causal=causal, scale=scale)
        return out.transpose(1, 2).flatten(2)

    def recurrent(self, name, x, w, u, bias):
        module = getattr(torch.nn, name.upper())(w.shape[1], u.shape[1], batch_first=True)
        zeros = torch.zeros(len(w), dtype=torch.float64)
        weights = {"weight_ih_l0": w, "weight_hh_l0": u, "bias_hh_l0": zeros}
        weights["bias_ih_l0"] = zeros if bias is None else bias
        return torch.func.functional_call(module, weights, x)[0]


def with_gradients(entries):
    slopes = torch.autograd.grad(entries["loss"], list(entries.values()), materialize_grads=True)
    both = entries | {"d" + name: slope for name, slope in zip(entries, slopes, strict=True)}
    return {name: array.detach().numpy().ravel() for name, array in both.items()}


def gap(ours, theirs):
    """The largest, relative to 1 + the size of the number."""
    pairs = ((np.array(ours[name], float).ravel(), cells) for name, cells in theirs.items())
    return np.max([np.max(abs(mine - cells) / (1 + abs(cells))) for mine, cells in pairs])


def lesson_gap(lesson, entries):
    run, theirs = Run(lesson), with_gradients(entries)
    return np.max([gap(work_out(run, theirs), theirs) for work_out in (in_decimals, in_floats)])


def measure() -> Iterator[tuple[str, str, str, str]]:
    for what, kind in (("models", Graph), ("models of layers", LayerGraph)):
        graphs = map(kind, SEEDS)
        worst = np.max([lesson_gap(g.document().lesson, g.worked(Torch())) for g in graphs])
        met = "met" if worst <= BAR else "missed"
        yield (
            f"{len(SEEDS)} random {what}: largest gap from PyTorch",
            f"{worst:.1e}",
            f"{BAR:g}",
            met,
        )
