"""Values and gradients against PyTorch's: random models, a convolution and attention."""

import json
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from pathlib import Path

import numpy as np
import torch
from graphs import Graph, in_decimals, in_floats
from torch.nn import functional

from tracer.core.arrays import Program
from tracer.core.backward import backward
from tracer.core.decimals import Exact
from tracer.core.evaluate import Pass
from tracer.core.shapes import shapes_of
from tracer.core.tree import PADDING, Axis, Tensor, View, op, total
from tracer.course.load import read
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


def random_models():
    return np.max([lesson_gap(g.document().lesson, g.worked(Torch())) for g in map(Graph, SEEDS)])


def convolution(channels=2, side=7, filters=3, size=3, stride=2, padding=1):
    """A view lays each window out as a row, and a product meets the rows with the filters."""
    draw = np.random.default_rng(0)
    x = Torch().array(draw.normal(size=(channels, side, side)).round(3))
    k = Torch().array(draw.normal(size=(filters, channels, size, size)).round(3))
    z = functional.conv2d(x, k, stride=stride, padding=padding)
    theirs = with_gradients({"x": x, "K": k, "z": z, "loss": z.sin().sum()})

    starts = range(-padding, side + padding - size + 1, stride)
    picks = [
        (channel * side + top + down) * side + left + across
        if 0 <= top + down < side and 0 <= left + across < side
        else PADDING
        for top, left in product(starts, starts)
        for channel, down, across in product(range(channels), range(size), range(size))
    ]
    image, kernel, windows, scores, loss = map(Tensor, ("x", "K", "windows", "z", "loss"))
    arrays = {image: x.detach().numpy().reshape(-1, side)}
    arrays[kernel] = k.detach().numpy().reshape(filters, -1)
    rules = {
        windows: View((image,), (len(starts) ** 2, channels * size * size), picks),
        scores: kernel @ windows.T,
        loss: total(total(op("sin", scores)), Axis.DOWN),
    }
    shapes = shapes_of(rules, {table: array.shape for table, array in arrays.items()})
    sheet = rules | backward(rules, shapes, {}, loss)
    wanted = [loss, *(t for own in (image, kernel, scores) for t in (own, own.gradient))]
    del theirs["dloss"]
    program = Program(sheet, arrays, wanted)
    program.run()
    given = {table: [list(map(Decimal, row)) for row in rows] for table, rows in arrays.items()}
    exact = Pass(sheet, given, Exact())
    ways = (program.__getitem__, exact.whole)
    return np.max([gap({table.name: way(table) for table in wanted}, theirs) for way in ways])


def attention(tokens=4, width=6):
    """Two heads, typed as an author would type them."""
    draw = np.random.default_rng(0)
    model = {"x": draw.normal(size=(tokens, width)).round(3).tolist()}
    model |= {name: draw.normal(size=(width, width)).round(3).tolist() for name in "QKV"}
    entries = {name: Torch().array(numbers) for name, numbers in model.items()}
    heads = [(entries["x"] @ entries[x]).reshape(tokens, 2, -1).transpose(0, 1) for x in "QKV"]
    out = functional.scaled_dot_product_attention(*heads).transpose(0, 1).reshape(tokens, width)
    entries |= {"out": out, "loss": out.sin().sum()}
    half = width // 2
    for name in "QKV":
        model[name.lower()] = f"stack((x @ {name})[:, :{half}], (x @ {name})[:, {half + 1}:])"
    model["mixed"] = f"softmax(q @ transpose(k) / sqrt({half})) @ v"
    model |= {"out": "join(mixed[1], mixed[2])", "loss": "sum(sin(out))"}
    return lesson_gap(read(json.dumps({"model": model}), Path("heads.yaml")).lesson, entries)


def measure() -> Iterator[tuple[str, str, str, str]]:
    for what, trial in (
        (f"{len(SEEDS)} random models", random_models),
        ("A strided, padded convolution", convolution),
        ("Attention with two heads", attention),
    ):
        worst = trial()
        met = "met" if worst <= BAR else "missed"
        yield f"{what}: largest gap from PyTorch", f"{worst:.1e}", f"{BAR:g}", met
