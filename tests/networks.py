"""Lessons for tests: the toy patient, and seeded random networks of every kind."""

from itertools import pairwise
from pathlib import Path
from random import Random

import yaml

from tracer.core.numbers import plain
from tracer.course.load import read
from tracer.nn.names import Quantity
from tracer.steps.run import run_of

TOY = """\
title: Toy
layers:
  - activation: relu
    weights: [[2.0, 1.0], [-1.0, 0.5]]
    biases: [0.1, -0.2]
  - activation: sigmoid
    weights: [[3.0, -2.0]]
    biases: [0.5]
examples:
  - inputs: [0.5, -1.2]
    target: 1
"""
SECOND_PATIENT = TOY.replace("[0.5, -1.2]", "[-0.5, 1.2]")
ACTIVATIONS = ["linear", "relu", "leaky_relu", "sigmoid", "tanh", "softmax"]
REGRESSIONS = ["half_squared_error", "mean_squared_error", "mean_absolute_error"]


def document(text):
    return read(
        text if isinstance(text, str) else yaml.safe_dump(text, sort_keys=False),
        Path("lesson.yaml"),
    )


def value(text, name):
    return run_of(document(text).lesson).value(Quantity.parse(name))


def written(text, names):
    return [plain(value(text, name).written) for name in names.split()]


def random_network(seed, scale=1.5, dropout=False):
    random = Random(seed)

    def numbers(count):
        return [
            round(random.uniform(-scale, scale), random.choice((1, 2, 4))) for _ in range(count)
        ]

    sizes = [random.randint(1, 4) for _ in range(random.randint(2, 4))]
    layers = [
        {"activation": random.choice(ACTIVATIONS), "weights": [numbers(n) for _ in range(units)]}
        | ({"biases": numbers(units)} if random.random() < 0.8 else {})
        for n, units in pairwise(sizes)
    ]
    for layer in layers[:-1] if dropout else ():
        layer["dropout"] = random.choice((0, 0.2, 0.5))
    gives_chances = layers[-1]["activation"] in ("sigmoid", "softmax")
    loss = (
        "cross_entropy" if gives_chances and random.random() < 0.7 else random.choice(REGRESSIONS)
    )

    def target():
        if loss != "cross_entropy":
            return numbers(sizes[-1])
        if layers[-1]["activation"] == "sigmoid":
            return [random.choice((0, 1, 0.3)) for _ in range(sizes[-1])]
        shares = random.choice(([1], [0.25, 0.75])) if sizes[-1] > 1 else [1]
        return random.sample(shares + [0] * (sizes[-1] - len(shares)), sizes[-1])

    count = random.randint(1, 3)
    return {
        "layers": layers,
        "examples": [{"inputs": numbers(sizes[0]), "target": target()} for _ in range(count)],
        "loss": loss,
        "reduction": random.choice(("mean", "sum")),
        "training": random.choice(({}, {"momentum": 0.9}, {"optimizer": "adam"})),
        "pages": [{"trace": "all", "updates": 2}],
    }


def wide_network(inputs=784, hidden=100, outputs=10):
    random = Random(inputs)
    pixels = [round(random.random(), 3) if random.random() < 0.3 else 0 for _ in range(inputs)]
    return (
        f"title: Wide\nlayers: [{{units: {hidden}, activation: relu}}, "
        f"{{units: {outputs}, activation: softmax}}]\n"
        f"examples: [{{inputs: {pixels}, target: {[1] + [0] * (outputs - 1)}}}]\n"
    )
